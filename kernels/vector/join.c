/* Which axpys and dots can share a tile: see step.h. */
#include "kernels/vector/join.h"

static unsigned count_from(const struct vector_params *vector, unsigned first, unsigned most)
{
    unsigned count = 0;
    while (count < most && vector_has(vector->traits, first + count, VECTOR_THERE))
        count++;
    return count;
}

/* The axpy that writes the vector, or MOST_AXPYS. */
static unsigned writer_of(const struct vector_params *vector, const char *address)
{
    for (unsigned k = 0; k < count_from(vector, 0, MOST_AXPYS); k++)
        if (vector->axpys[k].y == address)
            return k;
    return MOST_AXPYS;
}

/* Makes a vector that an axpy writes the one that is kept, unless another is. */
static bool keep(struct vector_params *vector, const char *address)
{
    unsigned writer = writer_of(vector, address);
    for (unsigned k = 0; k < MOST_AXPYS; k++)
        if (writer == MOST_AXPYS || (k != writer && vector_has(vector->traits, k, VECTOR_KEPT_Y)))
            return false;
    vector->traits |= VECTOR_KEPT_Y << writer * VECTOR_TRAIT_BITS;
    return true;
}

static bool join_axpy(struct vector_params *both, const struct vector_params *later, struct joint *joint)
{
    const struct axpy *axpy = &later->axpys[0];
    unsigned place = count_from(both, 0, MOST_AXPYS);
    bool is_written = writer_of(both, axpy->x) < MOST_AXPYS;
    if (both->sums || place == MOST_AXPYS || writer_of(both, axpy->y) < MOST_AXPYS ||
        (is_written && !keep(both, axpy->x)))
        return false;
    both->axpys[place] = *axpy;
    both->traits |= (later->traits | (is_written ? VECTOR_KEPT_X : 0)) << place * VECTOR_TRAIT_BITS;
    joint->params = place * sizeof *axpy;
    return true;
}

/* A dot reads what is not kept after the axpys have written it. */
static bool join_dot(struct vector_params *both, const struct vector_params *later, struct joint *joint)
{
    const struct dot *dot = &later->dots[0];
    unsigned place = count_from(both, MOST_AXPYS, SUMS);
    if (place == SUMS)
        return false;
    uint32_t kept = keep(both, dot->x) ? VECTOR_KEPT_X : 0;
    kept |= keep(both, dot->y) ? VECTOR_KEPT_Y : 0;
    both->dots[place] = *dot;
    both->traits |= (later->traits | kept << MOST_AXPYS * VECTOR_TRAIT_BITS) << place * VECTOR_TRAIT_BITS;
    both->sums = later->sums;
    joint->results = place;
    return true;
}

bool vector_join(void *before, const void *params, struct joint *joint)
{
    struct vector_params *both = before;
    const struct vector_params *later = params;
    if (both->bytes != later->bytes || both->single != later->single || both->remote || later->remote)
        return false;
    /* The weights too are loaded once, before any axpy. */
    if (later->d && ((both->d && both->d != later->d) || writer_of(both, later->d) < MOST_AXPYS))
        return false;
    if (!(later->sums ? join_dot : join_axpy)(both, later, joint))
        return false;
    both->d = later->d ? later->d : both->d;
    return true;
}
