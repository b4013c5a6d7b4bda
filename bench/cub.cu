/* The peer of a sort: CUB's radix sort, which leaves its input as it is. */
#include <cub/device/device_radix_sort.cuh>

#include "bench/placed.cuh"

namespace
{

class placed_keys : public placed_problem
{
    placed_vectors operands;
    size_t scratch_bytes = 0;
    void *scratch = nullptr;

    /* Without scratch, this only finds how much it needs. */
    void sort(cudaStream_t stream)
    {
        constexpr int KEY_BITS = 32;
        must(cub::DeviceRadixSort::SortKeys(
            scratch, scratch_bytes, static_cast<const uint32_t *>(operands.device.x),
            static_cast<uint32_t *>(operands.device.y), static_cast<int>(posed.rows), 0, KEY_BITS, stream));
    }

  public:
    explicit placed_keys(const problem &posed) : placed_problem(posed, "CUB"), operands(posed)
    {
        sort(nullptr);
        scratch = place_bytes(nullptr, scratch_bytes);
        answer = operands.device.y;
    }

    std::vector<way> all_ways(cudaStream_t stream, bool) override
    {
        return both_ways("DeviceRadixSort", stream, [this, stream] { sort(stream); });
    }

    batch as_neighbour(cudaStream_t stream) override
    {
        return {1, [this, stream] { sort(stream); }};
    }
};

} // namespace

std::shared_ptr<placed_problem> place_keys(const problem &posed)
{
    return std::make_shared<placed_keys>(posed);
}
