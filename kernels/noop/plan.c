#include "kernels/worker/kind.h"

static lk_status plan(struct maker *maker, const union value *arguments, void *params, uint64_t *tiles)
{
    (void)maker, (void)arguments, (void)params;
    *tiles = 1;
    return LK_OK;
}

static void noop_tile(const void *params, uint32_t phase, uint32_t tile)
{
    (void)params, (void)phase, (void)tile;
}

const struct kind noop_kind = {
    .declaration = {.name = "noop", .summary = "one empty tile"},
    .plan = plan,
    .tile = noop_tile,
};
