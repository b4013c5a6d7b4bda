#include <assert.h>

#include "kernels/buffer/buffer.h"
#include "kernels/sums/plan.h"
#include "kernels/vector/join.h"
#include "kernels/vector/tile.h"
#include "protocol/element.h"

static_assert(sizeof(struct vector_params) <= STEP_PARAMS, "the params lie in the step");
static_assert(2 * MOST_AXPYS <= STEP_BINDINGS, "each alpha and beta of a joined step may be an input");

/*
 * Of one vector. A tile is the least of these for as long as a card has a worker for each, and then grows,
 * which loses less between tiles. Only the length may decide a dot's tile, since that decides the sum's bits.
 */
enum { LEAST_TILE_BYTES = 16 * 1024, MOST_TILE_BYTES = 64 * 1024, REMOTE_AXPY_BYTES = 8 * 1024 };

enum { X, Y, D, ALPHA, BETA };

static char *address_of(const union value *argument)
{
    return argument->body ? ((const struct buffer *)argument->body)->block->address : NULL;
}

/* Fills all but the step's one operation, which is at `place`. */
static lk_status lay_out(struct maker *maker, const union value *arguments, unsigned place,
                         struct vector_params *vector, uint64_t *tiles)
{
    const struct buffer *x = arguments[X].body, *y = arguments[Y].body, *d = arguments[D].body;
    struct cause *cause = maker->cause;
    lk_element element = buffer_element(x, y->element == LK_BYTES ? d : y);
    uint64_t length = 0;
    if (element != LK_F32 && element != LK_F64)
        return fail(cause, LK_ERR_ARGUMENT, "x and y must hold f32 or f64, not %s", element_names[element]);
    if (buffer_count(x, "x", element, &length, cause) ||
        buffer_expect(y, "y", element, length, "as many as x", cause) ||
        (d && buffer_expect(d, "d", element, length, "as many as x", cause)))
        return cause->status;
    const struct vector_params *before = maker->params_before;
    *vector = (struct vector_params){
        .d = address_of(&arguments[D]),
        .bytes = x->block->bytes,
        .tile_bytes = LEAST_TILE_BYTES,
        .traits = (VECTOR_THERE | (d ? VECTOR_WEIGHED : 0)) << place * VECTOR_TRAIT_BITS,
        .single = element == LK_F32,
        .remote = x->block->remote || y->block->remote || (d && d->block->remote),
        .backwards = !before || !before->backwards};
    while (vector->tile_bytes < MOST_TILE_BYTES &&
           vector->bytes > (uint64_t)ENOUGH_TILES * vector->tile_bytes)
        vector->tile_bytes *= 2;
    if (vector->remote && place < MOST_AXPYS)
        vector->tile_bytes = REMOTE_AXPY_BYTES;
    *tiles = tiles_for(vector->bytes, vector->tile_bytes);
    vector->tiles = (uint32_t)*tiles;
    return LK_OK;
}

static const struct field dot_fields[] = {
    [X] = {"x", "f32 or f64", FIELD_BUFFER, .access = ACCESS_READ},
    [Y] = {"y", "of the same type and length", FIELD_BUFFER, .access = ACCESS_READ},
    [D] = {"d", "a weight for each product", FIELD_BUFFER, .optional = true, .access = ACCESS_READ},
};

static const struct field dot_results[] = {{"dot", "the sum, in double precision", .type = FIELD_REAL}};

static lk_status plan_dot(struct maker *maker, const union value *arguments, void *params, uint64_t *tiles)
{
    struct vector_params *vector = params;
    if (lay_out(maker, arguments, MOST_AXPYS, vector, tiles) != LK_OK)
        return maker->cause->status;
    vector->dots[0] = (struct dot){address_of(&arguments[X]), address_of(&arguments[Y])};
    return (vector->sums = sums_place(maker, *tiles)) ? LK_OK : maker->cause->status;
}

const struct kind dot_kind = {
    .declaration = {"dot", "the dot product of x and y", DECLARE_ARGUMENTS(dot_fields),
                    DECLARE_RESULTS(dot_results)},
    .next_only_reads = true,
    .plan = plan_dot,
    .join = vector_join,
    .tile = dot_tile,
};

#define FACTOR(member)                                                \
    FIELD_REAL, .optional = true, .fallback.real = 1, .varies = true, \
                .offset = offsetof(struct vector_params, axpys[0].member)

static const struct field axpy_fields[] = {
    [X] = {"x", "f32 or f64", FIELD_BUFFER, .access = ACCESS_READ},
    [Y] = {"y", "of the same type and length; it may be x", FIELD_BUFFER,
           .access = ACCESS_READ | ACCESS_WRITE},
    [D] = {"d", "a factor for each element of x", FIELD_BUFFER, .optional = true, .access = ACCESS_READ},
    [ALPHA] = {"alpha", "scales x", FACTOR(alpha)},
    [BETA] = {"beta", "scales what y held; 0 ignores it", FACTOR(beta)},
};

static lk_status plan_axpy(struct maker *maker, const union value *arguments, void *params, uint64_t *tiles)
{
    struct vector_params *vector = params;
    lk_status status = lay_out(maker, arguments, 0, vector, tiles);
    vector->axpys[0] = (struct axpy){.x = address_of(&arguments[X]), .y = address_of(&arguments[Y])};
    return status;
}

const struct kind axpy_kind = {
    .declaration = {"axpy", "y = alpha x + beta y: saxpy and daxpy", DECLARE_ARGUMENTS(axpy_fields)},
    .runs_as = &dot_kind,
    .in_place = true,
    .next_only_reads = true,
    .plan = plan_axpy,
    .join = vector_join,
    .tile = dot_tile,
};
