/*
 * A thread takes 16 bytes of every vector at a time. An instruction that all of a block's warps run takes as
 * long as three of a lone one, so these are few.
 */
#ifndef KERNELS_VECTOR_TILE_CUH
#define KERNELS_VECTOR_TILE_CUH

#include "kernels/sums/tile.h"
#include "kernels/vector/step.h"

template <typename T> struct alignas(16) piece {
    static constexpr unsigned LENGTH = 16 / sizeof(T);
    T at[LENGTH];
};

/* Leaves the piece as it is unless it is wanted. With a branch the compiler would wait for each load in turn.
 */
template <typename T> PORTABLE void piece_load(piece<T> *to, const char *from, bool is_wanted)
{
    auto *halves = reinterpret_cast<uint64_t *>(to);
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %3, 0; @p ld.global.v2.u64 {%0, %1}, [%2]; }"
                 : "+l"(halves[0]), "+l"(halves[1])
                 : "l"(from), "r"(uint32_t{is_wanted})
                 : "memory");
}

template <typename T> PORTABLE void piece_weigh(piece<T> *x, const piece<T> &d)
{
    UNROLL
    for (unsigned i = 0; i < piece<T>::LENGTH; i++)
        x->at[i] *= d.at[i];
}

/* Returns the vector that is kept. With beta 0, y is not even read: it may hold NaN. */
template <typename T>
PORTABLE piece<T> vector_axpys(const vector_params *vector, uint32_t traits, uint64_t offset,
                               const piece<T> &d)
{
    piece<T> x[MOST_AXPYS] = {}, y[MOST_AXPYS] = {}, kept = {};
    UNROLL
    for (unsigned k = 0; k < MOST_AXPYS; k++) {
        /* The params of an axpy that is not there are zeros. */
        piece_load(&x[k], vector->axpys[k].x + offset,
                   vector_has(traits, k, VECTOR_THERE) && !vector_has(traits, k, VECTOR_KEPT_X));
        piece_load(&y[k], vector->axpys[k].y + offset, T(vector->axpys[k].beta) != 0);
    }
    UNROLL
    for (unsigned k = 0; k < MOST_AXPYS; k++) {
        if (k > 0 && vector_has(traits, k, VECTOR_KEPT_X))
            x[k] = kept;
        if (vector_has(traits, k, VECTOR_WEIGHED))
            piece_weigh(&x[k], d);
        auto alpha = T(vector->axpys[k].alpha), beta = T(vector->axpys[k].beta);
        UNROLL
        for (unsigned i = 0; i < piece<T>::LENGTH; i++)
            y[k].at[i] = fma(alpha, x[k].at[i], beta * y[k].at[i]);
        if (k == 0 || vector_has(traits, k, VECTOR_THERE))
            *global<piece<T>>(vector->axpys[k].y + offset) = y[k];
        if (k == 0 || vector_has(traits, k, VECTOR_KEPT_Y))
            kept = y[k];
    }
    return kept;
}

/* `left` counts the vector's bytes from this piece on. Past them lies padding, which holds anything. */
template <typename T>
PORTABLE void vector_dots(const vector_params *vector, uint32_t traits, uint64_t offset, uint32_t left,
                          const piece<T> &d, const piece<T> &kept, struct sum *share)
{
    piece<T> x[SUMS] = {kept, kept}, y[SUMS] = {kept, kept};
    UNROLL
    for (unsigned k = 0; k < SUMS; k++) {
        bool is_there = k == 0 || vector_has(traits, MOST_AXPYS + k, VECTOR_THERE);
        piece_load(&x[k], vector->dots[k].x + offset,
                   is_there && !vector_has(traits, MOST_AXPYS + k, VECTOR_KEPT_X));
        piece_load(&y[k], vector->dots[k].y + offset,
                   is_there && !vector_has(traits, MOST_AXPYS + k, VECTOR_KEPT_Y));
    }
    UNROLL
    for (unsigned k = 0; k < SUMS; k++) {
        UNROLL
        for (unsigned i = 0; i < piece<T>::LENGTH; i++) {
            double term = x[k].at[i];
            if (vector_has(traits, MOST_AXPYS + k, VECTOR_WEIGHED))
                term *= d.at[i];
            if (i == 0 || i * sizeof(T) < left)
                share->of[k] = fma(term, double{y[k].at[i]}, share->of[k]);
        }
    }
}

/* Prefetching the rest of a tile into L2 makes it slower. */
template <typename T> PORTABLE struct sum vector_share(const vector_params *vector, uint32_t stretch)
{
    uint32_t bytes = tile_share(vector->bytes, vector->tile_bytes, stretch);
    uint64_t first = uint64_t{stretch} * vector->tile_bytes;
    struct sum share = {{0, 0}};
    NO_UNROLL
    for (uint32_t at = thread_index() * sizeof(uint4); team_goes_on(at, bytes);
         at += BLOCK_THREADS * sizeof(uint4)) {
        /* The traits are read anew for each part, or their tests would be spilt. */
        piece<T> d = {}, kept = {};
        uint32_t traits = afresh(&vector->traits);
        piece_load(&d, vector->d + first + at, traits & VECTOR_ALL * VECTOR_WEIGHED);
        if (vector_has(traits, 0, VECTOR_THERE))
            kept = vector_axpys<T>(vector, traits, first + at, d);
        traits = afresh(&vector->traits);
        if (vector_has(traits, MOST_AXPYS, VECTOR_THERE))
            vector_dots<T>(vector, traits, first + at, bytes - at, d, kept, &share);
    }
    return share;
}

PORTABLE void dot_tile(const void *params, uint32_t phase, uint32_t tile, void *arena)
{
    auto *vector = static_cast<const vector_params *>(params);
    auto *storage = static_cast<struct sum *>(arena);
    if (phase > 0) {
        sums_tile(vector->sums, vector->tiles, phase, tile, storage);
        return;
    }
    uint32_t stretch = vector_stretch(vector, tile);
    struct sum share =
        vector->single ? vector_share<float>(vector, stretch) : vector_share<double>(vector, stretch);
    if (vector->sums)
        sums_leave(vector->sums + stretch, share, storage);
}

#endif
