/* Putting a plan's program on the device. */
#include "kernels/poisson/place.h"

#include <assert.h>
#include <inttypes.h>
#include <sys/param.h>

#include "kernels/poisson/choose.h"
#include "kernels/poisson/tile.h"

/* A thread takes 2 us to work out a line's factors. In a phase of few tiles all else waits for that. */
static bool tabulate_factors(struct maker *maker, const struct solver *solver, struct stage *stage)
{
    enum { FEW_TILES = 256, PIECE = 16 };
    struct tridiagonal *solve = &stage->tridiagonal;
    if (stage->operation != OP_TRIDIAGONAL || solver->method != METHOD_TRANSFORM || solve->upper ||
        stage->tiles > FEW_TILES)
        return true;
    size_t reals = (FIRST_RULE + solve->levels * LEVEL_FACTORS) * solve->tile_lines.value;
    size_t bytes = roundup(reals * solver->real_size, PIECE);
    struct stage here = *stage;
    char *table = maker->borrow(maker, stage->tiles * bytes);
    if (!table ||
        !(here.tridiagonal.middle.values =
              maker_fetch(maker, solver->axes[middle_axis(solver->solved_axis)].spectrum)) ||
        !(here.tridiagonal.inner.values =
              maker_fetch(maker, solver->axes[inner_axis(solver->solved_axis)].spectrum)))
        return false;
    for (here.tile = 0; here.tile < here.tiles; here.tile++)
        (here.single ? poisson_factors_f32 : poisson_factors_f64)(&here, table + here.tile * bytes);

    solve->table = maker_table(maker, table, stage->tiles * bytes);
    solve->table_pieces = (uint32_t)(bytes / PIECE);
    return solve->table;
}

static bool link_phases(struct maker *maker, const struct stage *stages, size_t count,
                        struct poisson_params *poisson)
{
    struct phase *following = maker->borrow(maker, count * sizeof *following);
    if (!following)
        return false;
    for (uint32_t first = 0, i = 0; stages[i].tiles; i++) {
        if (stages[i].goes_on)
            continue;
        following[first] = phase_of(i + 1, stages[i + 1].tiles);
        first = i + 1;
    }
    memcpy(poisson->quick, following, MIN(count, POISSON_QUICK_PHASES) * sizeof *following);
    return (poisson->following = maker_table(maker, following, count * sizeof *following));
}

/* The tiles that open a step: those of as many phases as may form a series. Tiles over the bus are too slow.
 */
static uint32_t opening_tiles(const struct solver *solver, const struct operands *operands,
                              const struct phase *quick, uint32_t tiles)
{
    static_assert((SERIES_DEPTH - 1) * MOST_JOINED <= POISSON_QUICK_PHASES,
                  "the params have a series' phases");
    assert(tiles > 0);
    uint32_t fewest = tiles;
    if (solver->method != METHOD_TRANSFORM || operands->staging || tiles > SERIES_PHASE_TILES)
        return tiles;
    struct phase phase = {0};
    for (uint32_t length = 2; length <= SERIES_DEPTH; length++) {
        phase = quick[phase.id];
        if (!phase.tiles || phase.tiles > SERIES_PHASE_TILES)
            break;
        fewest = MIN(fewest, phase.tiles);
        uint32_t points = (uint32_t)divide_up(solver_points(solver) * solver->count, fewest);
        if (series_length(solver->workers, length, fewest, tiles_that_fit(solver, points)) < length)
            break;
        tiles += phase.tiles;
    }
    return tiles;
}

bool program_place(struct maker *maker, const struct solver *solver, const struct operands *operands,
                   struct poisson_params *poisson, uint64_t *tiles)
{
    /* A GPU tile copies MOST_JOINED stages, wherever its phase begins. */
    size_t count = solver->most_stages + MOST_JOINED;
    struct stage *stages = maker->borrow(maker, count * sizeof *stages);
    if (!stages)
        return false;
    uint32_t last = program_write(solver, operands, stages);
    for (struct stage *stage = stages; stage->tiles; stage++) {
        if (stage->tiles > MAX_TILES) {
            cause_set(maker->cause, LK_ERR_LIMIT,
                      "it has %" PRIu32 " tiles, and a phase at most %d: ask for larger ones", stage->tiles,
                      MAX_TILES);
            return false;
        }
        if (!tabulate_factors(maker, solver, stage))
            return false;
    }
    poisson->modes = solver->plane_modes;
    poisson->modes_bytes =
        solver->plane_modes ? (AXES - solver->first_axis) * sizeof *solver->plane_modes : 0;
    poisson->mean = operands->first_mean;
    poisson->is_short = !stages[MOST_JOINED].tiles;
    poisson->inner_phases = (uint8_t)MIN(last, UINT8_MAX);
    if (!link_phases(maker, stages, count, poisson))
        return false;
    *tiles = opening_tiles(solver, operands, poisson->quick, stages->tiles);
    poisson->series_first = *tiles > stages->tiles ? stages->tiles : 0;
    return (poisson->stages = maker_table(maker, stages, count * sizeof *stages));
}
