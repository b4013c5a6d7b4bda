#include <assert.h>

#include "kernels/buffer/buffer.h"
#include "kernels/sums/plan.h"
#include "kernels/vector/tile.h"
#include "protocol/element.h"

static_assert(sizeof(struct vector_params) <= STEP_PARAMS, "the params lie in the step");
static_assert(2 * MOST_AXPYS <= STEP_BINDINGS, "each alpha and beta of a joined step may be an input");

enum { X, Y, D, ALPHA, BETA };

static const void *address_of(const union value *argument)
{
    return argument->body ? ((const struct buffer *)argument->body)->block->address : NULL;
}

static lk_status check_vectors(const union value *arguments, struct vector_params *vector,
                               struct cause *cause)
{
    const struct buffer *x = arguments[X].body, *y = arguments[Y].body, *d = arguments[D].body;
    lk_element element = buffer_element(x, y->element == LK_BYTES ? d : y);
    if (element != LK_F32 && element != LK_F64)
        return fail(cause, LK_ERR_ARGUMENT, "x and y must hold f32 or f64, not %s", element_names[element]);
    if (buffer_count(x, "x", element, &vector->length, cause) ||
        buffer_expect(y, "y", element, vector->length, "as many as x", cause) ||
        (d && buffer_expect(d, "d", element, vector->length, "as many as x", cause)))
        return cause->status;
    vector->single = element == LK_F32;
    vector->remote = x->block->remote || y->block->remote || (d && d->block->remote);
    vector->tile = vector->length > SHORT_VECTOR ? VECTOR_TILE : SHORT_VECTOR_TILE;
    return LK_OK;
}

/* Dots come last in a tile, so no axpy may follow one. */
static bool join(void *before, const void *params, struct joint *joint)
{
    struct vector_params *both = before;
    const struct vector_params *later = params;
    if (both->length != later->length || both->single != later->single || both->remote || later->remote)
        return false;
    if (later->axpy_count) {
        if (both->dot_count || both->axpy_count == MOST_AXPYS)
            return false;
        joint->params = both->axpy_count * sizeof(struct axpy);
        both->axpys[both->axpy_count++] = later->axpys[0];
        return true;
    }
    if (both->dot_count == SUMS)
        return false;
    joint->results = both->dot_count;
    both->dots[both->dot_count++] = later->dots[0];
    both->sums = later->sums;
    return true;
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
    if (check_vectors(arguments, vector, maker->cause) != LK_OK)
        return maker->cause->status;
    vector->dots[vector->dot_count++] =
        (struct dot){address_of(&arguments[X]), address_of(&arguments[D]), address_of(&arguments[Y])};
    *tiles = tiles_for(vector->length, vector->tile);
    vector->tiles = (uint32_t)*tiles;
    return (vector->sums = sums_place(maker, *tiles)) ? LK_OK : maker->cause->status;
}

const struct kind dot_kind = {
    .declaration = {"dot", "the dot product of x and y", DECLARE_ARGUMENTS(dot_fields),
                    DECLARE_RESULTS(dot_results)},
    .next_only_reads = true,
    .plan = plan_dot,
    .join = join,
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
    if (check_vectors(arguments, vector, maker->cause) != LK_OK)
        return maker->cause->status;
    vector->axpys[vector->axpy_count++] = (struct axpy){address_of(&arguments[X]), address_of(&arguments[D]),
                                                        .y = (void *)address_of(&arguments[Y])};
    if (vector->remote)
        vector->tile = REMOTE_VECTOR_TILE;
    *tiles = tiles_for(vector->length, vector->tile);
    vector->tiles = (uint32_t)*tiles;
    return LK_OK;
}

const struct kind axpy_kind = {
    .declaration = {"axpy", "y = alpha x + beta y", DECLARE_ARGUMENTS(axpy_fields)},
    .runs_as = &dot_kind,
    .in_place = true,
    .next_only_reads = true,
    .plan = plan_axpy,
    .join = join,
    .tile = dot_tile,
};
