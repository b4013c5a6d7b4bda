/*
 * A peer of a Poisson solve: the sine transform of each axis as a product by cuBLAS, whose default mode takes
 * the FP64 tensor cores.
 */
#include "bench/cublas.cuh"
#include "bench/grid.cuh"

namespace
{

/* Sides of a multiple of this get cuBLAS's aligned kernels. */
enum { PADDED_MULTIPLE = 32 };

/* It has `pitch` elements along every axis. Those past the side are 0, and stay so. */
struct cube {
    double *data;
    int pitch;
};

__global__ void copy_points(cube from, cube to, int side)
{
    point p = point_of_thread();
    if (p.within(side))
        to.data[p.index(to.pitch)] = from.data[p.index(from.pitch)];
}

__global__ void divide_modes(cube modes, const double *__restrict__ eigenvalues, int side, int dims)
{
    point p = point_of_thread();
    if (p.within(side))
        modes.data[p.index(modes.pitch)] /=
            eigenvalues[p.at[0]] + eigenvalues[p.at[1]] + (dims == 3 ? eigenvalues[p.at[2]] : 0);
}

struct layout {
    const char *name;
    int pitch;
    const double *sines;
    cube stages[2]; /* the transforms go back and forth between them */
    bool copies;    /* f to a stage and back, so that no product meets its odd pitch */
};

/* The sines are symmetric, so `operation` only picks another of cuBLAS's kernels. */
struct recipe : layout {
    owned<cublasHandle_t> handle;
    cublasOperation_t operation;
};

struct factor {
    const double *data;
    cublasOperation_t operation;
    int pitch;
    int64_t batch_stride;
};

/* The batch of `product`, m by n, is that of a, m by k, times that of b. All are stored by columns. */
void multiply(cublasHandle_t handle, int m, int n, int k, factor a, factor b, double *product, int pitch,
              int batch)
{
    static const double one = 1, zero = 0;
    must(batch == 1 ? cublasDgemm(handle, a.operation, b.operation, m, n, k, &one, a.data, a.pitch, b.data,
                                  b.pitch, &zero, product, pitch)
                    : cublasDgemmStridedBatched(handle, a.operation, b.operation, m, n, k, &one, a.data,
                                                a.pitch, a.batch_stride, b.data, b.pitch, b.batch_stride,
                                                &zero, product, pitch, int64_t{pitch} * pitch, batch));
}

class placed_products : public placed_grid
{
    const double *eigenvalues;
    std::vector<layout> layouts;

    int planes(int pitch) const
    {
        return dims == 3 ? pitch : 1;
    }

    layout make_layout(const char *name, int pitch) const
    {
        std::vector<double> sines(size_t(pitch) * pitch), zeros(sines.size() * planes(pitch));
        for (int64_t i = 0; i < side; i++)
            for (int64_t j = 0; j < side; j++)
                sines[i * pitch + j] = sin(M_PI * double((i + 1) * (j + 1) % (2 * steps)) / steps);
        return {name,
                pitch,
                place_vector(sines),
                {{place_vector(zeros), pitch}, {place_vector(zeros), pitch}},
                false};
    }

    /* Between two pitches, the rows of different planes are not evenly spaced on both sides. */
    void transform_rows(const recipe &how, cube from, cube to) const
    {
        bool alike = from.pitch == to.pitch;
        multiply(how.handle.get(), to.pitch, alike ? to.pitch * planes(to.pitch) : side, from.pitch,
                 {how.sines, how.operation, how.pitch, 0},
                 {from.data, CUBLAS_OP_N, from.pitch, int64_t{from.pitch} * from.pitch}, to.data, to.pitch,
                 alike ? 1 : planes(side));
    }

    /* Axis 1 plane by plane, or axis 2 with each plane as a column. */
    void transform_across(const recipe &how, int axis, cube from, cube to) const
    {
        int pitch = how.pitch, stride = axis == 1 ? pitch : pitch * pitch;
        multiply(how.handle.get(), stride, pitch, pitch,
                 {from.data, CUBLAS_OP_N, stride, int64_t{pitch} * pitch},
                 {how.sines, how.operation, pitch, 0}, to.data, stride, axis == 1 ? planes(side) : 1);
    }

    void solve(const recipe &how, cudaStream_t stream) const
    {
        cube grid{f, side}, ends = how.copies ? how.stages[1] : grid;
        if (how.copies)
            launch(copy_points, side, stream, grid, ends, side);
        transform_rows(how, ends, how.stages[0]);
        for (int axis = 1; axis < dims; axis++)
            transform_across(how, axis, how.stages[(axis - 1) % 2], how.stages[axis % 2]);
        launch(divide_modes, side, stream, how.stages[(dims - 1) % 2], eigenvalues, side, dims);
        for (int axis = dims - 1; axis > 0; axis--)
            transform_across(how, axis, how.stages[axis % 2], how.stages[(axis - 1) % 2]);
        transform_rows(how, how.stages[0], ends);
        if (how.copies)
            launch(copy_points, side, stream, ends, grid, side);
    }

    action solver(const recipe &how, cudaStream_t stream) const
    {
        return [this, how, stream] { solve(how, stream); };
    }

  public:
    explicit placed_products(const problem &posed) : placed_grid(posed, "cuBLAS")
    {
        std::vector<double> along_axis(side);
        for (int i = 0; i < side; i++)
            along_axis[i] = scaled_eigenvalue(i + 1);
        eigenvalues = place_vector(along_axis);
        layout padded =
                   make_layout("padded", (side + PADDED_MULTIPLE - 1) / PADDED_MULTIPLE * PADDED_MULTIPLE),
               copied = padded;
        copied.name = "on a padded copy";
        copied.copies = true;
        layouts = {make_layout("unpadded", side), padded, copied};
    }

    std::vector<way> all_ways(cudaStream_t stream, bool) override
    {
        owned<cublasHandle_t> handle = make_cublas(stream);
        std::vector<way> ways;
        for (const layout &layout : layouts)
            for (cublasOperation_t operation : {CUBLAS_OP_N, CUBLAS_OP_T})
                add_ways(ways, layout.name + std::string(operation == CUBLAS_OP_T ? ", transposed" : ""),
                         stream, [&] {
                             return solver({layout, handle, operation}, stream);
                         });
        return ways;
    }
};

} // namespace

std::shared_ptr<placed_problem> place_grid_for_cublas(const problem &posed)
{
    return std::make_shared<placed_products>(posed);
}
