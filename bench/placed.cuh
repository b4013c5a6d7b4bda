/* A problem in memory that the card reaches, until the device is reset, and a peer's ways to solve it. */
#ifndef BENCH_PLACED_CUH
#define BENCH_PLACED_CUH

#include "bench/peer.cuh"

/* Work that is enqueued without waiting for any of it. */
struct batch {
    double worth; /* in jobs or GB */
    action enqueue;
};

struct placed_problem {
    const problem &posed;
    const char *peer;
    void *answer = nullptr;
    unsigned turn = 0; /* which one a way solves when it runs */

    placed_problem(const problem &posed, const char *peer) : posed(posed), peer(peer)
    {
    }

    virtual ~placed_problem() = default;

    /* These set a library up in the current context. What they return must not outlive it, the stream or
     * this. */
    virtual std::vector<way> all_ways(cudaStream_t stream, bool may_copy) = 0;

    virtual batch as_neighbour(cudaStream_t)
    {
        throw std::runtime_error(std::string(peer) + " is no neighbour");
    }

    /* Ways that are shown, but do not count. */
    virtual std::vector<way> asides(cudaStream_t)
    {
        return {};
    }
};

/* How many peers it has. */
size_t peers_of(const problem *posed);

/* For one of them. The first is also the one that a neighbour runs. */
std::shared_ptr<placed_problem> place_problem(const problem *posed, size_t peer = 0);

/* For each shape and peer. */
std::shared_ptr<placed_problem> place_sparse(const problem &posed);
std::shared_ptr<placed_problem> place_dense(const problem &posed);
std::shared_ptr<placed_problem> place_graph(const problem &posed);
std::shared_ptr<placed_problem> place_grid_for_cufft(const problem &posed);
std::shared_ptr<placed_problem> place_grid_for_cublas(const problem &posed);
std::shared_ptr<placed_problem> place_kernel(const problem &posed);
std::shared_ptr<placed_problem> place_system(const problem &posed);
std::shared_ptr<placed_problem> place_keys(const problem &posed);
std::shared_ptr<placed_problem> place_saxpy(const problem &posed);
std::shared_ptr<placed_problem> place_square(const problem &posed);
std::shared_ptr<placed_problem> place_bodies(const problem &posed);

/* On the device, or pinned. With null `data` it holds nothing yet. */
void *place_bytes(const void *data, size_t bytes, bool on_host = false);

/* A problem's rows with 32-bit offsets, as its peers prefer them. */
struct placed_rows {
    int32_t *offsets, *columns;

    explicit placed_rows(const problem &posed);

    /* The row of each entry. */
    int32_t *expand(const problem &posed) const;
};

struct vectors {
    void *x, *y;
};

/* A product's x and y. */
struct placed_vectors {
    size_t x_bytes, y_bytes;
    vectors device, home; /* the same, unless the problem's are on the host */

    explicit placed_vectors(const problem &posed);

    /* `product` works on `near`. Where that is not the vectors' home, this copies them there and back. */
    action around(const action &product, vectors near, cudaStream_t stream) const;

    /* Where a product may work on them, each with words for the name of its way. */
    std::vector<std::pair<std::string, vectors>> choices(bool may_copy) const;
};

/* cuSPARSE's direct ways from one device vector to another, for a peer that builds on them. */
struct sparse_products {
    vectors operands;
    std::vector<way> ways;
};

sparse_products prepare_products(const problem &posed, cudaStream_t stream, bool sliced_too);

/* Adds both_ways() of what `prepare` gives, unless that fails. */
void add_ways(std::vector<way> &ways, const std::string &name, cudaStream_t stream,
              const std::function<action()> &prepare);

/* The blocks that give each of `count` items a thread. */
constexpr unsigned BLOCK_THREADS = 256;

inline unsigned blocks_for(int64_t count)
{
    return count > 0 ? (count + BLOCK_THREADS - 1) / BLOCK_THREADS : 1;
}

/* The blocks of that size that the card holds at once. */
unsigned full_grid();

#endif
