/* What the C library's headers give a module. Each point checks one fact, and returns 1 if it holds. */
#include <float.h>
#include <lk_module.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static bool is_near(double a, double b)
{
    return fabs(a - b) <= 4 * DBL_EPSILON;
}

static uint64_t bits_of(const double *restrict number)
{
    uint64_t bits;
    memcpy(&bits, number, sizeof bits);
    return bits;
}

LK_SUM_KERNEL(facts, (i), "1 if the fact holds",
              LK_REAL_OR(endless, INFINITY, "a default that is not finite"), LK_REAL_OR(none, NAN, "another"))
{
    const double most = DBL_MAX, least = DBL_MIN;
    const bool facts[] = {
        isinf(endless) && endless == HUGE_VAL && endless > 0,
        isnan(none) && isnan(NAN) && !isfinite(INFINITY),
        is_near(M_PI, acos(-1.0)) && is_near(M_PI_2, asin(1.0)) && is_near(M_PI_4, atan(1.0)),
        is_near(M_E, exp(1.0)) && is_near(M_LN2, log(2.0)) && is_near(M_LN10, log(10.0)),
        is_near(M_SQRT2, sqrt(2.0)) && is_near(M_SQRT1_2, sqrt(0.5)),
        bits_of(&most) == UINT64_C(0x7fefffffffffffff) && bits_of(&least) == (uint64_t)INT64_C(1) << 52,
        nextafter(1.0, 2.0) == 1 + DBL_EPSILON && nextafterf(1.0F, 2.0F) == 1 + FLT_EPSILON,
        nextafterf(FLT_MAX, INFINITY) == INFINITY && FLT_MIN == ldexpf(1.0F, -126),
        (uint32_t)INT32_MAX + 1 == (uint32_t)INT32_MIN && UINT32_MAX + (int64_t)1 == (int64_t)1 << 32,
        (uint64_t)INT64_MAX + 1 == (uint64_t)INT64_MIN && UINT64_MAX == ~(uint64_t)0,
        sizeof(int8_t) + sizeof(uint16_t) + sizeof(int16_t) == 5 && sizeof(size_t) == sizeof(ptrdiff_t),
    };
    return facts[i];
}
