/* The four types of value, with the same few operations for each. */
#ifndef KERNELS_SPMV_SCALAR_CUH
#define KERNELS_SPMV_SCALAR_CUH

#include "kernels/worker/block.cuh"

#include <cuda/std/type_traits>

/* A complex number is CUDA's pair, which loads and stores in one go. */
template <typename T> constexpr bool is_complex = !cuda::std::is_floating_point_v<T>;

template <typename T> PORTABLE T scalar_from(const double *parts)
{
    if constexpr (is_complex<T>)
        return {decltype(T::x)(parts[0]), decltype(T::x)(parts[1])};
    else
        return T(parts[0]);
}

template <typename T> PORTABLE bool is_zero(T a)
{
    if constexpr (is_complex<T>)
        return a.x == 0 && a.y == 0;
    else
        return a == 0;
}

template <typename T> PORTABLE T conjugate(T a)
{
    if constexpr (is_complex<T>)
        a.y = -a.y;
    return a;
}

template <typename T> PORTABLE T plus(T a, T b)
{
    if constexpr (is_complex<T>)
        return {a.x + b.x, a.y + b.y};
    else
        return a + b;
}

/* a b + c */
template <typename T> PORTABLE T times_plus(T a, T b, T c)
{
    if constexpr (is_complex<T>)
        return {fma(a.x, b.x, fma(-a.y, b.y, c.x)), fma(a.x, b.y, fma(a.y, b.x, c.y))};
    else
        return fma(a, b, c);
}

/* The value of another lane. The whole warp calls it. */
template <typename T> PORTABLE T from_lane(T a, unsigned lane)
{
    if constexpr (is_complex<T>)
        return {from_lane(a.x, lane), from_lane(a.y, lane)};
    else
        return __shfl_sync(WHOLE_WARP, a, lane);
}

template <typename T> PORTABLE T scalar_lanes_sum(T a, unsigned lanes)
{
    if constexpr (is_complex<T>)
        return {lanes_sum(a.x, lanes), lanes_sum(a.y, lanes)};
    else
        return lanes_sum(a, lanes);
}

#endif
