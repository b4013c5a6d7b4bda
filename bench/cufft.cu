/* A peer of a Poisson solve: two half-length real FFTs by cuFFT, and three kernels around them. */
#include <cufft.h>

#include "bench/refold.cuh"

static void must(cufftResult result)
{
    if (result != CUFFT_SUCCESS)
        throw std::runtime_error("cuFFT's error " + std::to_string(result));
}

namespace
{

/* So many entries of the spectrum make a cache line. */
enum { LINE_ENTRIES = 128 / sizeof(double2) };

struct kernels {
    void (*fold)(folding), (*refold)(folding), (*unfold)(folding);
    dim3 tile;
    size_t tile_bytes;
};

template <int DIMS, int ODD> kernels kernels_for()
{
    using shape = tile<DIMS, ODD>;
    return {fold_f<DIMS>, refold<shape>, unfold_u<DIMS>, {shape::X, shape::Y, shape::Z}, shape::BYTES};
}

class fft_plan
{
    cufftHandle handle = 0;

  public:
    fft_plan(const folding &grid, int dims, cudaStream_t stream)
    {
        int sides[3] = {grid.steps, grid.steps, grid.steps}, room[3] = {grid.steps, grid.steps, grid.steps};
        room[dims - 1] = grid.pitch;
        /* The basic layout is asked for as such, so that cuFFT has all its kernels to choose from. */
        bool basic = grid.pitch == grid.steps / 2 + 1;
        int rows = dims == 2 ? grid.steps : grid.steps * grid.steps;
        must(cufftPlanMany(&handle, dims, sides, basic ? nullptr : sides, 1, rows * grid.steps,
                           basic ? nullptr : room, 1, rows * grid.pitch, CUFFT_D2Z, 1));
        must(cufftSetStream(handle, stream));
    }

    fft_plan(const fft_plan &) = delete;

    ~fft_plan()
    {
        cufftDestroy(handle);
    }

    void transform(const folding &grid) const
    {
        must(cufftExecD2Z(handle, grid.folded, grid.spectrum));
    }
};

class placed_ffts : public placed_grid
{
    const int pitch = steps / 2 + 1, padded_pitch = (pitch + LINE_ENTRIES - 1) / LINE_ENTRIES * LINE_ENTRIES;
    folding arrays{};
    kernels chosen{};

    /* X is 0 on the walls, so there any eigenvalue but 0 will do. The rest make up for unfold()'s factor. */
    wave wave_of(int k) const
    {
        if (k == 0)
            return {0, 0, {1, 1}};
        double sine = 2 * k == steps ? 0 : k < 0 || 2 * k > steps ? -0.5 : 0.5, factor = pow(4, dims - 1);
        return {1 / (4 * sin(M_PI * k / steps)),
                sine,
                {factor * scaled_eigenvalue(k), factor * scaled_eigenvalue(steps - k)}};
    }

    action solver(int row_pitch, cudaStream_t stream) const
    {
        folding grid = arrays;
        grid.pitch = row_pitch;
        auto plan = std::make_shared<fft_plan>(grid, dims, stream);
        must(cudaFuncSetAttribute(chosen.refold, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                  chosen.tile_bytes));
        return [this, grid, plan, stream] {
            launch(chosen.fold, pitch, stream, grid);
            plan->transform(grid);
            chosen.refold<<<cover(pitch, chosen.tile), BLOCK_THREADS, chosen.tile_bytes, stream>>>(grid);
            must(cudaGetLastError());
            plan->transform(grid);
            launch(chosen.unfold, steps / 2, stream, grid);
        };
    }

  public:
    explicit placed_ffts(const problem &posed) : placed_grid(posed, "cuFFT")
    {
        const kernels table[2][2] = {{kernels_for<2, 0>(), kernels_for<2, 1>()},
                                     {kernels_for<3, 0>(), kernels_for<3, 1>()}};
        chosen = table[dims - 2][steps % 2];
        std::vector<wave> waves;
        for (int k = -1; k <= steps / 2 + 1; k++)
            waves.push_back(wave_of(k));
        size_t rows = dims == 2 ? steps : steps * steps;
        arrays = {steps,
                  f,
                  static_cast<double *>(place_bytes(nullptr, rows * steps * sizeof(double))),
                  static_cast<double2 *>(place_bytes(nullptr, rows * padded_pitch * sizeof(double2))),
                  pitch,
                  place_vector(waves) + 1};
    }

    std::vector<way> all_ways(cudaStream_t stream, bool) override
    {
        std::vector<way> ways;
        add_ways(ways, "half-length", stream, [&] { return solver(pitch, stream); });
        add_ways(ways, "half-length, padded", stream, [&] { return solver(padded_pitch, stream); });
        return ways;
    }

    batch as_neighbour(cudaStream_t stream) override
    {
        return {1, solver(pitch, stream)};
    }
};

} // namespace

std::shared_ptr<placed_problem> place_grid_for_cufft(const problem &posed)
{
    return std::make_shared<placed_ffts>(posed);
}
