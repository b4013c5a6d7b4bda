/*
 * Your own kernels for lkd. This header is their reference, and docs/tutorial.md the way in.
 *
 *     #include <lk_module.h>
 *
 *     LK_KERNEL(blend, (i), "y = a x + (1 - a) y",
 *               LK_READ(float, x, "the new samples"),
 *               LK_UPDATE(float, y, "the running mean"),
 *               LK_REAL_OR(a, 0.5, "the weight of x"))
 *     {
 *         y[i] = a * x[i] + (1 - a) * y[i];
 *     }
 *
 * lkd compiles the file as C for the CPU, and as CUDA C++ for a GPU, where LK_CUDA is defined. Write what is
 * both. It may have functions and constant tables of its own, and has <math.h>, <stdbool.h> and <stdint.h>.
 * Keep no state in variables outside functions: a kernel's memory is its buffers.
 */
#ifndef LK_MODULE_H
#define LK_MODULE_H

/*
 * ---- Kernels. Each macro stands where a function's head would, and takes 1 to 16 arguments. ----
 *
 * LK_KERNEL(name, (i, j, k), summary, arguments...)
 *     Runs once for each point of the range, in no order. It names one to three indices, of type int64_t, and
 *     the last runs fastest. A point must not read what another writes.
 *
 * LK_SUM_KERNEL(name, (i, j, k), summary, arguments...)
 *     The same, but returns a double. The step's result "sum" adds those up, in an order that only the
 *     range and the tiling decide.
 *
 * LK_TILE_KERNEL(name, axes, summary, arguments...)
 *     For CUDA only. All LK_TILE_THREADS threads of a block run it once for each tile, which they find in
 *     `const lk_tile *tile`. They may use threadIdx.x, warp functions and __syncthreads(), but none may
 *     return while others have a barrier ahead. No tile may wait for another.
 */

/*
 * ---- Arguments. A buffer's type is uint8_t, int32_t, uint32_t, int64_t, uint64_t, float or double. ----
 *
 * LK_READ(type, name, summary), LK_WRITE(...), LK_UPDATE(...)
 *     A buffer that is read, written, or both. It has an element for each point: lkd refuses one that is
 *     shorter than the product of the range's ends.
 *
 * LK_READ_ARRAY(type, name, summary), LK_WRITE_ARRAY(...), LK_UPDATE_ARRAY(...)
 *     A buffer of any length, which the kernel finds in `int64_t name_length`. It counts as two arguments.
 *
 * LK_REAL(name, summary), LK_REAL_OR(name, default, summary)
 *     A double. It may change from job to job, or come from a chain's scalars.
 *
 * LK_INTEGER(name, min, max, summary), LK_INTEGER_OR(name, min, max, default, summary)
 *     An int64_t within those bounds.
 */

#ifdef __CUDACC_RTC__
/* NVRTC has the functions of the C library's headers, but not their types and constants. */
typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned uint32_t;
typedef long int64_t;
typedef unsigned long uint64_t;
#define INT32_MAX 2147483647
#define INT32_MIN (-INT32_MAX - 1)
#define UINT32_MAX 4294967295U
#define INT64_MAX 9223372036854775807L
#define INT64_MIN (-INT64_MAX - 1)
#define UINT64_MAX 18446744073709551615UL
#define INT64_C(number) number##L
#define UINT64_C(number) number##UL
#define INFINITY __builtin_bit_cast(float, 0x7f800000)
#define NAN __builtin_bit_cast(float, 0x7fc00000)
#define HUGE_VAL ((double)INFINITY)
#define M_E 2.7182818284590452354
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 (M_PI / 2)
#define M_PI_4 (M_PI / 4)
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 (M_SQRT2 / 2)
#define FLT_EPSILON 0x1p-23F
#define FLT_MIN 0x1p-126F
#define FLT_MAX 0x1.fffffep127F
#define DBL_EPSILON 0x1p-52
#define DBL_MIN 0x1p-1022
#define DBL_MAX 0x1.fffffffffffffp1023
/* These would give loads that can return what an earlier job saw. */
#define restrict
#define __restrict
#define __restrict__
#define __ldg(pointer) (*(pointer))
/* Every worker would lose that much of its cache. */
#undef __shared__
#define __shared__ static_assert(false, "a module has no __shared__ variables: use tile->scratch");
#else
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#endif

#define LK_TILE_THREADS 1024
#define LK_SCRATCH_BYTES (60 * 1024)

typedef struct lk_tile {
    int64_t begin[3], end[3]; /* its part of the range; axes that the kernel lacks go from 0 to 1 */
    uint32_t index;           /* among the step's tiles, from 0 */
    void *scratch;            /* LK_SCRATCH_BYTES of shared memory, aligned to 16, which hold anything */
} lk_tile;

/* ---- The rest is between these macros and lkd, which compiles modules against its own copy. ---- */

enum { LK_ARGUMENT_WORDS = 16 };

/* A step of a kernel. */
struct lk_call {
    uint64_t words[LK_ARGUMENT_WORDS];
    struct {
        int64_t begin;
        uint32_t extent, tile;
    } axes[3];
    uint32_t across[2]; /* tiles along the last two axes */
} __attribute__((aligned(16)));

enum lk_kernel_form { LK_FORM_POINTS, LK_FORM_SUM, LK_FORM_TILE };
enum lk_argument_form { LK_FORM_NONE, LK_FORM_BUFFER, LK_FORM_ARRAY, LK_FORM_REAL, LK_FORM_INTEGER };

#define LK_RECORD_MARK "\177lk kernel\177\001\002\003"

/* What a kernel declares. It holds no pointer, so lkd reads it from the compiled file. */
struct lk_record {
    char mark[16], name[64], summary[160];
    int32_t form, axes;
    struct lk_record_argument {
        char name[64], summary[160];
        int32_t form, access, optional;
        int32_t size, is_real, is_signed; /* of a buffer's elements */
        double real;                      /* the default, if it is one */
        int64_t integer, min, max;
    } arguments[LK_ARGUMENT_WORDS];
};

// clang-format off
#define LK_READ(type, name, summary) (LK_FORM_BUFFER, const type, name, summary, 1, 0, 0, 0, 0, 0)
#define LK_WRITE(type, name, summary) (LK_FORM_BUFFER, type, name, summary, 2, 0, 0, 0, 0, 0)
#define LK_UPDATE(type, name, summary) (LK_FORM_BUFFER, type, name, summary, 3, 0, 0, 0, 0, 0)
#define LK_READ_ARRAY(type, name, summary) (LK_FORM_ARRAY, const type, name, summary, 1, 0, 0, 0, 0, 0)
#define LK_WRITE_ARRAY(type, name, summary) (LK_FORM_ARRAY, type, name, summary, 2, 0, 0, 0, 0, 0)
#define LK_UPDATE_ARRAY(type, name, summary) (LK_FORM_ARRAY, type, name, summary, 3, 0, 0, 0, 0, 0)
#define LK_REAL(name, summary) (LK_FORM_REAL, double, name, summary, 0, 0, 0, 0, 0, 0)
#define LK_REAL_OR(name, value, summary) (LK_FORM_REAL, double, name, summary, 0, 1, value, 0, 0, 0)
#define LK_INTEGER(name, min, max, summary) (LK_FORM_INTEGER, int64_t, name, summary, 0, 0, 0, 0, min, max)
#define LK_INTEGER_OR(name, min, max, value, summary) (LK_FORM_INTEGER, int64_t, name, summary, 0, 1, 0, value, min, max)

#define LK_PASTE(a, b) a##b
#define LK_JOIN(a, b) LK_PASTE(a, b)
#define LK_APPLY(m, ...) m(__VA_ARGS__)
#define LK_SECOND(a, b, ...) b
/* With more than 16 arguments `count` is one of them, and so in parentheses. They then count as 17. */
#define LK_IF_ARGUMENT(...) , 17
#define LK_NTH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, count, ...) \
    LK_APPLY(LK_SECOND, LK_IF_ARGUMENT count, count, 0)
#define LK_COUNT(...) LK_NTH(__VA_ARGS__, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define LK_EACH(m, ...) LK_JOIN(LK_EACH_, LK_COUNT(__VA_ARGS__))(m, __VA_ARGS__)
#define LK_EACH_1(m, a) m a
#define LK_EACH_2(m, a, ...) m a LK_EACH_1(m, __VA_ARGS__)
#define LK_EACH_3(m, a, ...) m a LK_EACH_2(m, __VA_ARGS__)
#define LK_EACH_4(m, a, ...) m a LK_EACH_3(m, __VA_ARGS__)
#define LK_EACH_5(m, a, ...) m a LK_EACH_4(m, __VA_ARGS__)
#define LK_EACH_6(m, a, ...) m a LK_EACH_5(m, __VA_ARGS__)
#define LK_EACH_7(m, a, ...) m a LK_EACH_6(m, __VA_ARGS__)
#define LK_EACH_8(m, a, ...) m a LK_EACH_7(m, __VA_ARGS__)
#define LK_EACH_9(m, a, ...) m a LK_EACH_8(m, __VA_ARGS__)
#define LK_EACH_10(m, a, ...) m a LK_EACH_9(m, __VA_ARGS__)
#define LK_EACH_11(m, a, ...) m a LK_EACH_10(m, __VA_ARGS__)
#define LK_EACH_12(m, a, ...) m a LK_EACH_11(m, __VA_ARGS__)
#define LK_EACH_13(m, a, ...) m a LK_EACH_12(m, __VA_ARGS__)
#define LK_EACH_14(m, a, ...) m a LK_EACH_13(m, __VA_ARGS__)
#define LK_EACH_15(m, a, ...) m a LK_EACH_14(m, __VA_ARGS__)
#define LK_EACH_16(m, a, ...) m a LK_EACH_15(m, __VA_ARGS__)
#define LK_EACH_17(m, a, ...) m a /* enough to reach the assertion */

/* NOLINTBEGIN(bugprone-macro-parentheses): these are types and names */
#define LK_DESCRIBE(form, type, name, summary, access, optional, real, integer, min, max) \
    {#name, summary, form, access, optional, (int32_t)sizeof(type), LK_AS(type, 0.5) > 0, \
     !(LK_AS(type, -1) > 0), \
     (double)(real), (int64_t)(integer), (int64_t)(min), (int64_t)(max)},

#define LK_MEASURE(form, type, name, summary, ...) LK_FITS(#name, summary)
#define LK_FITS(name, summary) \
    LK_ASSERT(sizeof name <= 64 && sizeof summary <= 160, "a name has at most 63 bytes, and a summary 159");

#define LK_MEMBER(form, type, name, ...) form##_MEMBER(type, name)
#define LK_FORM_BUFFER_MEMBER(type, name) type *name;
#define LK_FORM_ARRAY_MEMBER(type, name) type *name; int64_t name##_length;
#define LK_FORM_REAL_MEMBER(type, name) type name;
#define LK_FORM_INTEGER_MEMBER LK_FORM_REAL_MEMBER

#define LK_PARAMETER(form, type, name, ...) form##_PARAMETER(type, name)
#define LK_FORM_BUFFER_PARAMETER(type, name) , type *name
#define LK_FORM_ARRAY_PARAMETER(type, name) , type *name, int64_t name##_length __attribute__((unused))
#define LK_FORM_REAL_PARAMETER(type, name) , type name
#define LK_FORM_INTEGER_PARAMETER LK_FORM_REAL_PARAMETER

#define LK_PASS(form, type, name, ...) form##_PASS(name)
#define LK_FORM_BUFFER_PASS(name) , lk_given.name
#define LK_FORM_ARRAY_PASS(name) , lk_given.name, lk_given.name##_length
#define LK_FORM_REAL_PASS LK_FORM_BUFFER_PASS
#define LK_FORM_INTEGER_PASS LK_FORM_BUFFER_PASS

#define LK_PLACE(form, type, name, ...) form##_PLACE(lk_given.name)
#define LK_FORM_BUFFER_PLACE LK_IS_FAR
#define LK_FORM_ARRAY_PLACE LK_IS_FAR
#define LK_FORM_REAL_PLACE(value)
#define LK_FORM_INTEGER_PLACE(value)

#define LK_INDICES(...) LK_JOIN(LK_INDICES_, LK_COUNT(__VA_ARGS__))(__VA_ARGS__)
#define LK_INDICES_1(i) int64_t i __attribute__((unused))
#define LK_INDICES_2(i, j) LK_INDICES_1(i), LK_INDICES_1(j)
#define LK_INDICES_3(i, j, k) LK_INDICES_2(i, j), LK_INDICES_1(k)
#define LK_AT_1 lk_i
#define LK_AT_2 lk_i, lk_j
#define LK_AT_3 lk_i, lk_j, lk_k

#ifndef LK_MODULE_ID
#define LK_MODULE_ID 0
#endif

#ifdef __CUDACC__
#define LK_CUDA 1
#define LK_INLINE static __device__ __forceinline__
#define LK_EXPORT extern "C" __device__
#define LK_ASSERT static_assert
#define LK_AS(type, number) lk_as<type>(number)
template <typename T, typename From> constexpr __host__ __device__ double lk_as(From number) { return double(T(number)); }
/* Without these the compiler makes each access find out which memory it is to. */
#define LK_IS_NEAR(pointer) __builtin_assume(__isShared(pointer));
#define LK_IS_FAR(pointer) __builtin_assume(__isGlobal(pointer));
#define LK_HAS_TILES 1
/* All modules are linked together, so each has its own names. */
#define LK_MODULE_BEGIN namespace LK_JOIN(lk_module_, LK_MODULE_ID) {
#define LK_MODULE_END }
#define LK_EACH_POINT(axes, action) \
    uint32_t lk_width = (axes) > 2 ? (uint32_t)(lk_part.end[2] - lk_part.begin[2]) : 1; \
    uint32_t lk_height = (axes) > 1 ? (uint32_t)(lk_part.end[1] - lk_part.begin[1]) : 1; \
    uint32_t lk_points = (uint32_t)(lk_part.end[0] - lk_part.begin[0]) * lk_height * lk_width; \
    _Pragma("unroll 1") for (uint32_t lk_n = threadIdx.x; lk_n < lk_points; lk_n += LK_TILE_THREADS) { \
        [[maybe_unused]] int64_t lk_i = lk_part.begin[0] + lk_n / lk_width / lk_height, \
            lk_j = lk_part.begin[1] + lk_n / lk_width % lk_height, lk_k = lk_part.begin[2] + lk_n % lk_width; \
        action; \
    }
#else
#define LK_INLINE static inline
#define LK_EXPORT __attribute__((visibility("default")))
#define LK_ASSERT _Static_assert
#define LK_AS(type, number) ((type)(number))
#define LK_IS_NEAR(pointer)
#define LK_IS_FAR(pointer)
#define LK_HAS_TILES 0
#define LK_MODULE_BEGIN
#define LK_MODULE_END
#define LK_ALONG(index, axis, axes) \
    for (int64_t index = (axis) < (axes) ? lk_part.begin[axis] : 0; \
         index < ((axis) < (axes) ? lk_part.end[axis] : 1); index++)
#define LK_EACH_POINT(axes, action) LK_ALONG(lk_i, 0, axes) LK_ALONG(lk_j, 1, axes) LK_ALONG(lk_k, 2, axes) action;
#endif

#define LK_SYMBOL(prefix, name) LK_JOIN(LK_JOIN(prefix, LK_MODULE_ID), _##name)

/* The entry runs a tile, and returns this thread's share of the sum. */
#define LK_DEFINE(name, form, axes, summary, result, first, work, ...) \
    LK_INLINE result lk_body_##name first; \
    struct lk_arguments_##name { LK_EACH(LK_MEMBER, __VA_ARGS__) }; \
    LK_ASSERT(LK_COUNT(__VA_ARGS__) <= LK_ARGUMENT_WORDS && \
              sizeof(struct lk_arguments_##name) <= LK_ARGUMENT_WORDS * sizeof(uint64_t), \
              "a kernel has at most 16 arguments, and an array counts as two"); \
    LK_FITS(#name, summary) LK_EACH(LK_MEASURE, __VA_ARGS__) \
    LK_EXPORT const struct lk_record LK_SYMBOL(lk_record_, name) = { \
        LK_RECORD_MARK, #name, summary, form, axes, {LK_EACH(LK_DESCRIBE, __VA_ARGS__)}}; \
    LK_EXPORT double LK_SYMBOL(lk_entry_, name)(const struct lk_call *lk_step, uint32_t lk_index, void *lk_arena) \
    { \
        LK_IS_NEAR(lk_step) LK_IS_NEAR(lk_arena) \
        const struct lk_arguments_##name lk_given = *(const struct lk_arguments_##name *)lk_step->words; \
        LK_EACH(LK_PLACE, __VA_ARGS__) \
        const lk_tile lk_part = lk_tile_of(lk_step, axes, lk_index, lk_arena); \
        double lk_sum = 0; \
        work \
        return lk_sum; \
    } \
    LK_INLINE result lk_body_##name first

#define LK_POINTS(name, form, indices, summary, result, keep, ...) \
    LK_ASSERT(LK_COUNT indices <= 3, "a kernel has one to three indices"); \
    LK_DEFINE(name, form, LK_COUNT indices, summary, result, (LK_INDICES indices LK_EACH(LK_PARAMETER, __VA_ARGS__)), \
              LK_EACH_POINT(LK_COUNT indices, \
                            keep lk_body_##name(LK_JOIN(LK_AT_, LK_COUNT indices) LK_EACH(LK_PASS, __VA_ARGS__))), \
              __VA_ARGS__)

#define LK_KERNEL(name, indices, summary, ...) LK_POINTS(name, LK_FORM_POINTS, indices, summary, void, , __VA_ARGS__)
#define LK_SUM_KERNEL(name, indices, summary, ...) \
    LK_POINTS(name, LK_FORM_SUM, indices, summary, double, lk_sum +=, __VA_ARGS__)
#define LK_TILE_KERNEL(name, axes, summary, ...) \
    LK_ASSERT(LK_HAS_TILES, "LK_TILE_KERNEL needs a GPU: put it between #ifdef LK_CUDA and #endif"); \
    LK_ASSERT((axes) >= 1 && (axes) <= 3, "a kernel has one to three axes"); \
    LK_DEFINE(name, LK_FORM_TILE, axes, summary, void, (const lk_tile *tile LK_EACH(LK_PARAMETER, __VA_ARGS__)), \
              lk_body_##name(&lk_part LK_EACH(LK_PASS, __VA_ARGS__));, __VA_ARGS__)
/* NOLINTEND(bugprone-macro-parentheses) */
// clang-format on

LK_INLINE lk_tile lk_tile_of(const struct lk_call *call, int axes, uint32_t index, void *scratch)
{
    uint32_t depth = axes > 2 ? call->across[1] : 1, width = axes > 1 ? call->across[0] : 1;
    uint32_t at[3] = {index / depth / width, index / depth % width, index % depth};
    lk_tile tile = {{0, 0, 0}, {1, 1, 1}, index, scratch};
    for (int axis = 0; axis < axes; axis++) {
        uint32_t before = at[axis] * call->axes[axis].tile, left = call->axes[axis].extent - before;
        tile.begin[axis] = call->axes[axis].begin + before;
        tile.end[axis] = tile.begin[axis] + (left < call->axes[axis].tile ? left : call->axes[axis].tile);
    }
    return tile;
}

#endif
