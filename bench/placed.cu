#include "bench/placed.cuh"

static const std::vector<decltype(&place_sparse)> &placers(const problem *posed)
{
    static_assert(SPARSE == 0 && DENSE == 1 && GRAPH == 2 && GRID == 3 && KERNEL == 5 && SYSTEM == 6 &&
                      KEYS == 7 && VECTORS == 8 && SQUARE == 9 && BODIES == 10,
                  "the table follows enum shape");
    static const std::vector<decltype(&place_sparse)> by_shape[SHAPES] = {
        {place_sparse},
        {place_dense},
        {place_graph},
        {place_grid_for_cufft, place_grid_for_cublas},
        {},
        {place_kernel},
        {place_system},
        {place_keys},
        {place_saxpy},
        {place_square},
        {place_bodies}};
    return by_shape[posed->shape];
}

size_t peers_of(const problem *posed)
{
    return placers(posed).size();
}

std::shared_ptr<placed_problem> place_problem(const problem *posed, size_t peer)
{
    if (peer >= peers_of(posed))
        throw std::runtime_error(std::string("no peer can repeat ") + posed->name + " beside it");
    std::shared_ptr<placed_problem> placed = placers(posed)[peer](*posed);
    /* Peers' streams do not wait for the default one. */
    must(cudaDeviceSynchronize());
    return placed;
}

void *place_bytes(const void *data, size_t bytes, bool on_host)
{
    void *copy = nullptr;
    must(on_host ? cudaHostAlloc(&copy, bytes, cudaHostAllocMapped | cudaHostAllocPortable)
                 : cudaMalloc(&copy, bytes));
    if (data)
        must(cudaMemcpy(copy, data, bytes, cudaMemcpyDefault));
    return copy;
}

placed_rows::placed_rows(const problem &posed)
{
    int64_t entries = posed.offsets[posed.rows];
    if (entries > INT32_MAX)
        throw std::runtime_error("its entries are too many for 32-bit offsets");
    std::vector<int32_t> narrow(posed.offsets, posed.offsets + posed.rows + 1);
    offsets = static_cast<int32_t *>(place_bytes(narrow.data(), narrow.size() * sizeof(int32_t)));
    columns = static_cast<int32_t *>(place_bytes(posed.columns, entries * sizeof(int32_t)));
}

static __global__ void number_entries(const int32_t *offsets, unsigned rows, int32_t *row_of)
{
    unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < rows)
        for (int32_t i = offsets[row], end = offsets[row + 1]; i < end; i++)
            row_of[i] = row;
}

int32_t *placed_rows::expand(const problem &posed) const
{
    auto *row_of = static_cast<int32_t *>(place_bytes(nullptr, posed.offsets[posed.rows] * sizeof(int32_t)));
    number_entries<<<blocks_for(posed.rows), BLOCK_THREADS>>>(offsets, posed.rows, row_of);
    must(cudaGetLastError());
    return row_of;
}

placed_vectors::placed_vectors(const problem &posed)
    : x_bytes(posed.cols * problem_element_size(&posed)), y_bytes(posed.rows * problem_element_size(&posed))
{
    auto make = [&](bool on_host) {
        return vectors{place_bytes(posed.x, x_bytes, on_host),
                       place_bytes(std::vector<char>(y_bytes).data(), y_bytes, on_host)};
    };
    device = make(false);
    home = posed.on_host ? make(true) : device;
}

action placed_vectors::around(const action &product, vectors near, cudaStream_t stream) const
{
    return [*this, product, near, stream] {
        if (near.x != home.x)
            must(cudaMemcpyAsync(near.x, home.x, x_bytes, cudaMemcpyDefault, stream));
        product();
        if (near.y != home.y)
            must(cudaMemcpyAsync(home.y, near.y, y_bytes, cudaMemcpyDefault, stream));
    };
}

std::vector<std::pair<std::string, vectors>> placed_vectors::choices(bool may_copy) const
{
    if (home.x == device.x)
        return {{"", device}};
    if (!may_copy)
        return {{", on pinned vectors", home}};
    return {
        {", on pinned vectors", home}, {", copying x", {device.x, home.y}}, {", copying x and y", device}};
}

void add_ways(std::vector<way> &ways, const std::string &name, cudaStream_t stream,
              const std::function<action()> &prepare)
{
    attempt(name, [&] {
        for (const way &way : both_ways(name, stream, prepare()))
            ways.push_back(way);
    });
}

unsigned full_grid()
{
    return attribute(cudaDevAttrMultiProcessorCount) *
           (attribute(cudaDevAttrMaxThreadsPerMultiProcessor) / BLOCK_THREADS);
}
