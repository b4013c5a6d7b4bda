#include "kernels/poisson/choose.h"

#include <math.h>
#include <sys/param.h>

/* Default tiles. A grid or a plane up to the first is one tile, which saves phases. */
enum { WHOLE_TILE = 4096, SMALL_TILE = 1024, LARGE_TILE = 16384, CPU_TILE = 4096, WANTED_TILES = 128 };

/* A tile's points times their cost in passes: by default (about 25 us on an H100), and at most. */
enum { USUAL_WORK = 56000, MOST_WORK = 2 * USUAL_WORK };

static enum multiplier multiplier_of(const struct solver *solver)
{
    if (!solver->workers.on_gpu)
        return BY_CPU;
    return solver->workers.fast_doubles && solver->precision == LK_F64 ? BY_TENSOR_CORES : BY_GPU_THREADS;
}

static double cost_of(const struct solver *solver, unsigned axis)
{
    return axis_cost(&solver->axes[axis], solver->work_bytes / solver->real_size, multiplier_of(solver));
}

/*
 * The axis that would cost most to transform, of those that are not much shorter than the longest. Solves
 * along the last axis read memory less well, so that one has to be clearly dearer.
 */
static void choose_solved_axis(struct solver *solver, enum transform_way wanted)
{
    enum { SHORTER_AT_MOST = 4, LONGEST_TRANSFORM = (1 << 17) - 1 };
    uint32_t longest = MAX(MAX(solver->axes[0].length, solver->axes[1].length), solver->axes[2].length);
    double most = -1;
    for (unsigned i = solver->first_axis; i < AXES; i++) {
        struct axis *axis = &solver->axes[i];
        double cost = INFINITY;
        if (axis->length <= LONGEST_TRANSFORM) {
            axis_design(axis, wanted, multiplier_of(solver));
            cost = cost_of(solver, i) * (i == AXES - 1 ? 0.6 : 1);
        }
        if (axis->length >= divide_up(longest, SHORTER_AT_MOST) && cost > most) {
            most = cost;
            solver->solved_axis = i;
        }
    }
}

/* By default that takes tensor cores. */
static bool planes_suit(const struct solver *solver, enum transform_way wanted)
{
    uint64_t planes = (uint64_t)solver->count *
                      (solver->first_axis ? 1 : MAX(solver->axes[0].length, solver->axes[1].length));
    bool fits = planes <= MAX_TILES && sizeof(struct plane_arena) <= solver->work_bytes &&
                (solver->workers.fast_doubles || !solver->workers.on_gpu);
    for (const struct axis *axis = solver->axes; axis < solver->axes + AXES; axis++)
        fits &= axis->length <= PLANE_SIDE && axis->walls[0] == axis->walls[1];
    if (wanted != WAY_AUTO)
        return fits && wanted == WAY_DENSE;
    /* Each plane is a tile, however small it is, so many small ones would take longer. */
    enum { FEW_PLANES = 256, LARGE_PLANE = PLANE_HALF * PLANE_HALF };
    return fits && solver->workers.fast_doubles &&
           (planes <= FEW_PLANES || solver_points(solver) * solver->count / planes >= LARGE_PLANE);
}

/* The one way that gives what the default did, if there is one. */
static enum transform_way way_used(const struct solver *solver)
{
    struct solver again = *solver;
    for (enum transform_way way = WAY_FFT; way <= WAY_DENSE; way++) {
        choose_solved_axis(&again, way);
        bool same = again.solved_axis == solver->solved_axis;
        for (unsigned i = 0; i < AXES; i++)
            same &= i == solver->solved_axis || solver->axes[i].length == 1 ||
                    again.axes[i].way == solver->axes[i].way;
        if (same && !planes_suit(solver, way))
            return way;
    }
    return WAY_AUTO;
}

enum transform_way choose_ways(struct solver *solver, enum transform_way wanted)
{
    solver->solved_axis = AXES - 1;
    if (solver->method != METHOD_TRANSFORM)
        return WAY_AUTO;
    choose_solved_axis(solver, wanted);
    solver->in_planes = planes_suit(solver, wanted);
    return solver->in_planes ? WAY_DENSE : wanted ? wanted : way_used(solver);
}

static uint32_t default_tile(const struct solver *solver)
{
    if (!solver->workers.on_gpu)
        return CPU_TILE;
    uint64_t plane = (uint64_t)solver->axes[1].length * solver->axes[2].length;
    uint32_t tile = plane <= WHOLE_TILE ? WHOLE_TILE : SMALL_TILE;
    while (tile < LARGE_TILE && (uint64_t)tile * WANTED_TILES < solver_points(solver) * solver->count)
        tile *= 2;
    return tile;
}

/* Of the dearest phase. The axes whose lines lie within a tile's slab share one. */
static double tile_work(const struct solver *solver, uint32_t tile)
{
    enum { SOLVE_COST = 2, SLOW_DOUBLES = 8 };
    double shared = 0, most = 0;
    uint64_t block = 1;
    for (unsigned axis = AXES; axis-- > 0;) {
        bool is_solved = axis == solver->solved_axis || solver->method != METHOD_TRANSFORM;
        double cost = is_solved ? SOLVE_COST : cost_of(solver, axis);
        block *= solver->axes[axis].length;
        shared += block <= tile ? cost : 0;
        most = MAX(most, cost);
    }
    /* A tile that has whole grids also transforms them back. */
    double cost = MAX(most, block <= tile ? 2 * shared - SOLVE_COST : shared);
    bool is_slow = solver->workers.on_gpu && !solver->workers.fast_doubles && solver->precision == LK_F64;
    return cost * (double)MIN(tile, block * solver->count) * (is_slow ? SLOW_DOUBLES : 1);
}

static uint32_t within(const struct solver *solver, uint32_t tile, double work)
{
    while (tile >= 2 * LEAST_TILE && tile_work(solver, tile) > work)
        tile /= 2;
    return tile;
}

uint32_t choose_tile(struct solver *solver, uint32_t wanted)
{
    if (!wanted)
        wanted = solver->in_planes ? WHOLE_TILE : within(solver, default_tile(solver), USUAL_WORK);
    solver->tile = solver->in_planes ? wanted : within(solver, wanted, MOST_WORK);
    return wanted;
}

uint32_t tiles_that_fit(const struct solver *solver, uint32_t points)
{
    return (uint32_t)(USUAL_WORK / tile_work(solver, points));
}
