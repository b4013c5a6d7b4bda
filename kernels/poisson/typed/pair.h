/* Complex numbers, and their smallest Fourier transforms. */

struct pair {
    alignas(2 * sizeof(real)) real re;
    real im;
};

TEAM struct pair pair_of(real re, real im)
{
    struct pair pair = {re, im};
    return pair;
}

TEAM struct pair plus(struct pair a, struct pair b)
{
    return pair_of(a.re + b.re, a.im + b.im);
}

TEAM struct pair minus(struct pair a, struct pair b)
{
    return pair_of(a.re - b.re, a.im - b.im);
}

TEAM struct pair times(struct pair a, struct pair b)
{
    return pair_of(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

TEAM struct pair scaled(struct pair a, real factor)
{
    return pair_of(a.re * factor, a.im * factor);
}

TEAM struct pair conjugate(struct pair a)
{
    return pair_of(a.re, -a.im);
}

/* Times -i. */
TEAM struct pair turned(struct pair a)
{
    return pair_of(a.im, -a.re);
}

TEAM void dft2(struct pair *a, struct pair *b)
{
    struct pair sum = plus(*a, *b);
    *b = minus(*a, *b);
    *a = sum;
}

TEAM void dft4(struct pair *a, struct pair *b, struct pair *c, struct pair *d)
{
    struct pair even_sum = plus(*a, *c), even_gap = minus(*a, *c);
    struct pair odd_sum = plus(*b, *d), odd_gap = turned(minus(*b, *d));
    *a = plus(even_sum, odd_sum);
    *b = plus(even_gap, odd_gap);
    *c = minus(even_sum, odd_sum);
    *d = minus(even_gap, odd_gap);
}

TEAM void dft8(struct pair *v)
{
    const real half_root = (real)M_SQRT1_2;
    dft4(&v[0], &v[2], &v[4], &v[6]);
    dft4(&v[1], &v[3], &v[5], &v[7]);
    struct pair even[] = {v[0], v[2], v[4], v[6]};
    struct pair odd[] = {v[1], scaled(plus(v[3], turned(v[3])), half_root), turned(v[5]),
                         scaled(minus(turned(v[7]), v[7]), half_root)};
    FLATTEN
    for (unsigned k = 0; k < 4; k++) {
        v[k] = plus(even[k], odd[k]);
        v[k + 4] = minus(even[k], odd[k]);
    }
}
