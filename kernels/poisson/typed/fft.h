/*
 * The passes of a complex FFT in place, on all columns of the work area at once. Splitting passes lead from
 * natural order to digit-reversed order. Merging passes are their transposes, and run last to first.
 *
 * A pass's roots are the powers of exp(-2 pi i / span). Before them an odd radix r has (cos, sin) of
 * 2 pi j k / r, for j and k from 1 to r / 2.
 */

/* The elements at[q * run], which are to be turned by roots[q * turn] before or after they are mixed. */
struct butterfly {
    struct pair *at;
    const struct pair *roots;
    uint32_t run, turn;
    bool before, after;
};

/* Products are cheaper than loads, and none is more than three deep. */
TEAM void turn_by_powers(struct pair *v, unsigned radix, struct pair root)
{
    struct pair powers[8] = {root, root};
    FLAT for (unsigned q = 1; q < radix; q++)
    {
        if (q > 1)
            powers[q] = times(powers[q / 2], powers[q - q / 2]);
        v[q] = times(v[q], powers[q]);
    }
}

TEAM void mix_even(struct butterfly butterfly, unsigned radix)
{
    struct pair v[8], root = butterfly.roots[butterfly.turn];
    FLAT for (unsigned q = 0; q < radix; q++) v[q] = butterfly.at[q * butterfly.run];
    if (butterfly.before)
        turn_by_powers(v, radix, root);
    if (radix == 8)
        dft8(v);
    else if (radix == 4)
        dft4(&v[0], &v[1], &v[2], &v[3]);
    else
        dft2(&v[0], &v[1]);
    if (butterfly.after)
        turn_by_powers(v, radix, root);
    FLAT for (unsigned q = 0; q < radix; q++) butterfly.at[q * butterfly.run] = v[q];
}

TEAM struct pair odd_take(struct butterfly butterfly, uint32_t q)
{
    struct pair value = butterfly.at[q * butterfly.run];
    return butterfly.before ? times(value, butterfly.roots[q * butterfly.turn]) : value;
}

TEAM void odd_put(struct butterfly butterfly, uint32_t q, struct pair value)
{
    butterfly.at[q * butterfly.run] =
        butterfly.after ? times(value, butterfly.roots[q * butterfly.turn]) : value;
}

/* Output k is C - iS and output radix - k is C + iS: cosines of the sums, and sines of the gaps. */
TEAM void mix_small_odd(struct butterfly butterfly, unsigned radix, const struct pair *angles)
{
    const unsigned half = radix / 2;
    struct pair first = butterfly.at[0], total = first, sums[2], gaps[2];
    FLAT for (unsigned j = 0; j < half; j++)
    {
        sums[j] = odd_take(butterfly, j + 1);
        gaps[j] = odd_take(butterfly, radix - 1 - j);
        dft2(&sums[j], &gaps[j]);
        total = plus(total, sums[j]);
    }
    butterfly.at[0] = total;
    FLAT for (unsigned k = 0; k < half; k++)
    {
        struct pair cosines = first, sines = pair_of(0, 0);
        FLAT for (unsigned j = 0; j < half; j++)
        {
            cosines = plus(cosines, scaled(sums[j], angles[k * half + j].re));
            sines = plus(sines, scaled(gaps[j], angles[k * half + j].im));
        }
        odd_put(butterfly, k + 1, plus(cosines, turned(sines)));
        odd_put(butterfly, radix - 1 - k, minus(cosines, turned(sines)));
    }
}

enum { MOST_HALF = LARGEST_RADIX / 2 };

TEAM struct pair weigh(struct pair sum, const struct pair *values, const real *weights, uint32_t half)
{
    FLAT for (unsigned j = 0; j < MOST_HALF; j++) if (j < half) sum =
        plus(sum, scaled(values[j], weights[2 * j]));
    return sum;
}

/* The same. A thread has registers for half of these elements, so the others wait in their places. */
TEAM void mix_large_odd(struct butterfly butterfly, uint32_t radix, const struct pair *angles)
{
    uint32_t half = radix / 2, run = butterfly.run;
    struct pair first = butterfly.at[0], total = first, values[MOST_HALF] = {{0, 0}};
    FLAT for (unsigned j = 0; j < MOST_HALF; j++)
    {
        if (j < half) {
            struct pair low = odd_take(butterfly, j + 1), high = odd_take(butterfly, radix - 1 - j);
            values[j] = plus(low, high);
            butterfly.at[(radix - 1 - j) * run] = minus(low, high);
            total = plus(total, values[j]);
        }
    }
    butterfly.at[0] = total;
    NO_UNROLL
    for (uint32_t k = 0; k < half; k++)
        butterfly.at[(k + 1) * run] = weigh(first, values, &angles[k * half].re, half);
    FLAT for (unsigned j = 0; j < MOST_HALF; j++) if (j < half) values[j] =
        butterfly.at[(radix - 1 - j) * run];
    NO_UNROLL
    for (uint32_t k = 0; k < half; k++) {
        struct pair sines = turned(weigh(pair_of(0, 0), values, &angles[k * half].im, half));
        struct pair cosines = butterfly.at[(k + 1) * run];
        odd_put(butterfly, k + 1, plus(cosines, sines));
        odd_put(butterfly, radix - 1 - k, minus(cosines, sines));
    }
}

/* Some butterflies of one pass. Those past the last are ignored. */
struct sweep {
    const struct transform *transform;
    struct pair *work;
    uint32_t step, begin, end;
};

/* `known` is the radix, or 0 for a large odd one. */
TEAM void sweep_with(struct sweep sweep, unsigned known)
{
    const struct transform *transform = sweep.transform;
    const struct pass *pass = &transform->passes[step_pass(sweep.step)];
    uint32_t radix = known ? known : pass->radix, run = pass->run.value;
    uint32_t end = lesser(sweep.end, transform->size * transform->width.value / radix);
    const struct pair *angles = FAR(const struct pair, transform->tables) + pass->roots_at;
    bool turns = run > transform->width.value, merges = sweep.step >= STEP_MERGE;
    EACH (item, sweep.begin, end) {
        struct split block = divide(item, &pass->run);
        struct butterfly butterfly = {sweep.work + (block.quotient * radix * run + block.remainder),
                                      angles + (known && known % 2 == 0 ? 0 : radix / 2 * (radix / 2)),
                                      run,
                                      divide(block.remainder, &transform->width).quotient,
                                      turns && merges,
                                      turns && !merges};
        if (!known)
            mix_large_odd(butterfly, radix, angles);
        else if (known % 2)
            mix_small_odd(butterfly, known, angles);
        else
            mix_even(butterfly, known);
    }
}

TEAM void fft_sweep(struct sweep sweep)
{
    uint32_t radix = sweep.transform->passes[step_pass(sweep.step)].radix;
    if (radix == 8)
        sweep_with(sweep, 8);
    else if (radix == 4)
        sweep_with(sweep, 4);
    else if (radix == 2)
        sweep_with(sweep, 2);
    else if (radix == 3)
        sweep_with(sweep, 3);
    else if (radix == 5)
        sweep_with(sweep, 5);
    else
        sweep_with(sweep, 0);
}
