/* A whole program: what comes before and after a method, and the transform method's outline. */
#include "kernels/poisson/program.h"

#include <math.h>
#include <sys/param.h>

#include "kernels/poisson/writer.h"

/* Points that a tile moves over the bus. It takes up to twice as many if that lets it share a phase. */
enum { BUS_TILE = 2048 };

static void write_copy(struct writer *writer, const struct array *from, const struct array *to,
                       enum purpose purpose)
{
    uint32_t slab = writer_slab(writer, from, AXES - 1), points = array_points(from);
    slab = slab <= 2 * BUS_TILE ? slab : 0;
    struct rows rows = {(void *)from->data,    (void *)to->data, divisor_of(from->sides[AXES - 1]),
                        from->strides[1],      to->strides[1],   points,
                        slab ? slab : BUS_TILE};
    struct stage stage = {.tiles = divide_up(points, rows.tile_points), .operation = OP_COPY, .rows = rows};
    writer_add(writer, stage, purpose, slab);
}

/* What a value on a wall adds to f beside it. A slope points along the axis at both ends. */
static double wall_factor(const struct axis *axis, unsigned end)
{
    if (axis->walls[end] == WALL_NEUMANN)
        return (end ? 1 : -1) / axis->spacing;
    return wall_ground(axis->walls[end]) / (axis->spacing * axis->spacing);
}

static void write_walls(struct writer *writer, const struct array *grid, const struct operands *operands)
{
    const struct solver *solver = writer->solver;
    uint32_t set = 0;
    struct walls walls = {
        .values = operands->wall_values, .grid = (void *)grid->data, .grid_stride = grid->stride};
    for (unsigned axis = 0; axis < AXES; axis++) {
        walls.row[axis] = divisor_of(grid->sides[inner_axis(axis)]);
        walls.sides[axis] = grid->sides[axis];
        walls.strides[axis] = grid->strides[axis];
        for (unsigned end = 0; end < 2; end++) {
            walls.factors[axis][end] = wall_factor(&solver->axes[axis], end);
            walls.first[axis][end] = set;
            set += (uint32_t)solver_wall_points(solver, axis);
        }
    }
    walls.set = divisor_of(set);
    walls.set_stride = operands->walls_differ ? set : 0;
    walls.items = set * grid->count;
    struct stage stage = {.tiles = divide_up(walls.items, WALL_TILE), .operation = OP_WALLS, .walls = walls};
    writer_add(writer, stage, FOR_BOUNDARY, 0);
}

/* Takes the mean out of the constant mode's lines. `mean` says where to report it, or has the bow. With
 * `shared_tiles` it is part of a phase of so many, of which only the first has work. */
static void write_centring(struct writer *writer, const struct array *grid, struct mean mean,
                           uint32_t shared_tiles)
{
    unsigned along = writer->solver->solved_axis;
    struct array constant = *grid;
    constant.sides[middle_axis(along)] = constant.sides[inner_axis(along)] = 1;
    uint32_t pieces = divide_up(grid->sides[along], MEAN_TILE);
    size_t used = writer->scratch_used;
    mean.sums = (double *)writer_scratch(writer, (size_t)grid->count * (pieces + 1) * sizeof(double));
    mean.pieces = divisor_of(pieces);
    mean.per_point = 1.0 / grid->sides[along];
    struct stage stage = {.tiles = shared_tiles ? shared_tiles : grid->count * pieces,
                          .lines = array_lines(&constant, along),
                          .mean = mean};
    uint32_t slab = pieces == 1 ? (uint32_t)solver_points(writer->solver) : 0;
    for (stage.operation = OP_SUM; stage.operation <= OP_CENTRE; stage.operation++) {
        writer_add(writer, stage, FOR_MEAN, shared_tiles > 1 ? 0 : slab);
        writer->shares_phase = shared_tiles;
    }
    writer->scratch_used = used;
}

/* The constant mode's coefficient is a sum over all but `left` of the points, with unit vectors. */
static struct report report_of(const struct solver *solver, const struct operands *operands, double left)
{
    return (struct report){operands->first_mean, operands->means, sqrt(left / (double)solver_points(solver))};
}

static void write_singular_solve(struct writer *writer, const struct array *grid,
                                 const struct spectrum *spectra, const struct operands *operands)
{
    const struct axis *axis = &writer->solver->axes[writer->solver->solved_axis];
    double length = axis->length, end = axis->walls[0] == WALL_PERIODIC ? length : 2 * length - 1;
    /* A lone constant line that is solved whole is the first tile's, which can then centre it too. */
    struct writer dry = {.solver = writer->solver};
    write_tridiagonal(&dry, grid, spectra, 1);
    uint32_t shared_tiles = grid->count == 1 && length <= MEAN_TILE && dry.count == 1 ? dry.head_tiles : 0;
    write_centring(writer, grid, (struct mean){.report = report_of(writer->solver, operands, length)},
                   shared_tiles);
    write_tridiagonal(writer, grid, spectra, 1);
    write_centring(writer, grid,
                   (struct mean){.bow_end = end, .bow_mean = (length - 1) * (3 * end - 2 * length + 1) / 12},
                   shared_tiles);
    writer->shares_phase = false;
}

/*
 * Stores that fill only part of a sector cost a GPU double. So where rows do not end with one, the modes go
 * to scratch memory, whose rows do. Its spare columns are solved along with the others, whatever they hold.
 */
static struct array place_modes(struct writer *writer, const struct array *grid)
{
    enum { SECTOR_BYTES = 32, LEAST_ROW = 100 };
    const struct solver *solver = writer->solver;
    uint32_t row = grid->sides[2],
             sides[] = {grid->sides[0], grid->sides[1], roundup(row, SECTOR_BYTES / solver->real_size)};
    uint64_t points = (uint64_t)array_points(grid) / row * sides[2];
    if (!solver->workers.on_gpu || !solver->axes[2].tables || sides[2] == row || row < LEAST_ROW ||
        writer_slab(writer, grid, 1) || points > INT32_MAX)
        return *grid;
    return array_of(writer_scratch(writer, points * solver->real_size), grid->count, sides);
}

static void write_transform_method(struct writer *writer, const struct array *grid,
                                   const struct spectrum *spectra, const struct operands *operands)
{
    const struct solver *solver = writer->solver;
    struct array modes = place_modes(writer, grid), rows = modes;
    rows.sides[2] = grid->sides[2];
    double gain = 1;
    for (unsigned axis = AXES; axis-- > 0;) {
        if (solver->axes[axis].tables) {
            write_transform(writer, axis == 2 ? grid : &modes, axis == 2 ? &rows : &modes, axis, false);
            gain *= solver->axes[axis].gain;
        }
    }
    if (solver->singular)
        write_singular_solve(writer, &modes, spectra, operands);
    else
        write_tridiagonal(writer, &modes, spectra, gain);
    for (unsigned axis = 0; axis < AXES; axis++)
        if (solver->axes[axis].tables)
            write_transform(writer, axis == 2 ? &rows : &modes, axis == 2 ? grid : &modes, axis, true);
}

static uint32_t write_program(struct writer *writer, const struct operands *operands)
{
    const struct solver *solver = writer->solver;
    uint32_t sides[AXES];
    struct spectrum spectra[AXES];
    for (unsigned axis = 0; axis < AXES; axis++) {
        const struct block *values = solver->axes[axis].spectrum;
        sides[axis] = solver->axes[axis].length;
        spectra[axis] = (struct spectrum){values ? values->address : NULL, divisor_of(sides[axis])};
    }
    struct array f =
        array_of((uintptr_t)operands->f, solver->count, (uint32_t[]){sides[0], sides[1], operands->ldf});
    f.sides[AXES - 1] = sides[AXES - 1];
    struct array grid = operands->staging ? array_of((uintptr_t)operands->staging, solver->count, sides) : f;
    if (operands->staging)
        write_copy(writer, &f, &grid, FOR_COPY_IN);
    if (operands->wall_values)
        write_walls(writer, &grid, operands);
    if (operands->means && !solver->singular)
        writer_add(writer,
                   (struct stage){.tiles = divide_up(grid.count, MEAN_TILE),
                                  .operation = OP_NO_MEANS,
                                  .lines.count = grid.count,
                                  .mean.report.all = operands->means},
                   FOR_MEAN, 0);
    if (solver->in_planes)
        write_planes(writer, &grid, report_of(solver, operands, 1));
    else if (solver->method == METHOD_TRANSFORM)
        write_transform_method(writer, &grid, spectra, operands);
    else
        write_reduction(writer, &grid, spectra);
    if (operands->staging)
        write_copy(writer, &grid, &f, FOR_COPY_OUT);
    uint32_t last = writer->head;
    /* Its start is the end of the phase before. */
    if (operands->timed)
        writer_add(writer, (struct stage){.tiles = 1, .operation = OP_NOTHING}, FOR_COPY_OUT, 0);
    return last;
}

void program_measure(const struct solver *solver, size_t *scratch_bytes, size_t *stages)
{
    enum { OPTIONAL_STAGES = 5 }; /* two copies, the walls, means of 0 and the clock */
    struct writer writer = {.solver = solver};
    write_program(&writer, &(struct operands){.ldf = solver->axes[AXES - 1].length});
    *scratch_bytes = writer.scratch_most;
    *stages = writer.count + OPTIONAL_STAGES;
}

uint32_t program_write(const struct solver *solver, const struct operands *operands, struct stage *stages)
{
    struct writer writer = {.solver = solver, .stages = stages, .scratch = (uintptr_t)operands->scratch};
    return write_program(&writer, operands);
}
