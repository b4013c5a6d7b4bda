/*
 * The passes of a complex FFT in place, on all columns of the work area at once. Splitting passes lead from
 * natural order to digit-reversed order. Merging passes are their transposes, and run last to first.
 *
 * A pass's roots are the powers of exp(-2 pi i / span). Before them an odd radix r has (cos - 1, sin) of
 * 2 pi j k / r, for j and k from 1 to MOST_HALF.
 */

/* The elements at[q * run], which are to be turned by roots[q * power] before or after they are mixed. */
struct butterfly {
    const struct transform *transform;
    const struct pass *pass;
    struct pair *at;
    const struct pair *roots;
    struct pair root; /* roots[power] */
    uint32_t run, power;
    uint32_t to_twin; /* 0 for one that is its own */
    enum turning turning;
};

/* Products are cheaper than loads. The odd powers come first, and then the even ones. */
TEAM void turn_by_powers(struct pair *v, unsigned radix, struct pair root)
{
    struct pair square = times(root, root);
    FLATTEN
    for (unsigned first = 1; first <= 2; first++) {
        struct pair power = first == 1 ? root : square;
        FLATTEN
        for (unsigned q = first; q < radix; q += 2) {
            v[q] = times(v[q], power);
            if (has_twins(radix))
                v[radix + q] = times(v[radix + q], power);
            power = times(power, square);
        }
    }
}

/* Addresses are worked out again from this, where there are no registers to keep them in. */
TEAM uint32_t run_afresh(struct butterfly butterfly)
{
    return afresh(&butterfly.pass->stride.value) * butterfly.transform->width.value;
}

TEAM void mix_even(struct butterfly butterfly, unsigned radix, enum turning turning)
{
    const unsigned count = has_twins(radix) ? 2 * radix : radix;
    struct pair v[8];
    FLATTEN
    for (unsigned q = 0; q < count; q++)
        v[q] = butterfly.at[q % radix * butterfly.run + q / radix * butterfly.to_twin];
    if (turning == TURNS_BEFORE)
        turn_by_powers(v, radix, butterfly.root);
    FLATTEN
    for (unsigned first = 0; first < count; first += radix) {
        if (radix == 8)
            dft8(v);
        else if (radix == 4)
            dft4(&v[first], &v[first + 1], &v[first + 2], &v[first + 3]);
        else
            dft2(&v[first], &v[first + 1]);
    }
    if (turning == TURNS_AFTER)
        turn_by_powers(v, radix, butterfly.root);
    uint32_t run = run_afresh(butterfly);
    FLATTEN
    for (unsigned q = 0; q < count; q++)
        butterfly.at[q % radix * run + q / radix * butterfly.to_twin] = v[q];
}

TEAM struct pair odd_take(struct butterfly butterfly, uint32_t q)
{
    struct pair value = butterfly.at[q * butterfly.run];
    return butterfly.turning == TURNS_BEFORE ? times(value, butterfly.roots[q * butterfly.power]) : value;
}

TEAM void odd_put(struct butterfly butterfly, uint32_t q, struct pair value)
{
    butterfly.at[q * butterfly.run] =
        butterfly.turning == TURNS_AFTER ? times(value, butterfly.roots[q * butterfly.power]) : value;
}

/* Output k is C - iS and output radix - k is C + iS: cosines of the sums, and sines of the gaps. */
TEAM void mix_small_odd(struct butterfly butterfly, unsigned radix)
{
    const struct pair *angles = butterfly.roots - ANGLES;
    const unsigned half = radix / 2;
    struct pair total = butterfly.at[0], sums[2], gaps[2];
    FLATTEN
    for (unsigned j = 0; j < half; j++) {
        sums[j] = odd_take(butterfly, j + 1);
        gaps[j] = odd_take(butterfly, radix - 1 - j);
        dft2(&sums[j], &gaps[j]);
        total = plus(total, sums[j]);
    }
    butterfly.at[0] = total;
    NO_UNROLL
    for (unsigned k = 0; k < half; k++) {
        struct pair cosines = total, sines = pair_of(0, 0);
        FLATTEN
        for (unsigned j = 0; j < half; j++) {
            cosines = plus(cosines, scaled(sums[j], angles[k * MOST_HALF + j].re));
            sines = plus(sines, scaled(gaps[j], angles[k * MOST_HALF + j].im));
        }
        odd_put(butterfly, k + 1, plus(cosines, turned(sines)));
        odd_put(butterfly, radix - 1 - k, minus(cosines, turned(sines)));
    }
}

/* Replaces `half` elements, from `at` on in steps of `run`, by their products with a matrix. */
TEAM void weigh(struct pair *at, int32_t run, uint32_t half, const real *weights)
{
    struct pair values[MOST_HALF];
    FLATTEN
    for (unsigned j = 0; j < MOST_HALF; j++)
        values[j] = at[(int32_t)j * run];
    NO_UNROLL
    for (uint32_t left = half; left; left--, at += run, weights += 2 * MOST_HALF) {
        struct pair sum = pair_of(0, 0);
        FLATTEN
        for (unsigned j = 0; j < MOST_HALF; j++)
            if (j < 3 || j < half)
                sum = plus(sum, scaled(values[j], weights[2 * j]));
        *at = sum;
    }
}

/* The same from radix 7. A thread has registers for half of the elements, so they wait in their places. */
TEAM void mix_large_odd(struct butterfly butterfly, uint32_t radix)
{
    const struct pair *angles = butterfly.roots - ANGLES;
    uint32_t run = butterfly.run;
    struct pair total = butterfly.at[0];
    NO_UNROLL
    for (uint32_t j = 1; j <= radix / 2; j++) {
        struct pair sum = odd_take(butterfly, j), gap = odd_take(butterfly, radix - j);
        dft2(&sum, &gap);
        butterfly.at[j * run] = sum;
        butterfly.at[(radix - j) * run] = turned(gap);
        total = plus(total, sum);
    }
    butterfly.at[0] = total;
    weigh(butterfly.at + run, (int32_t)run, radix / 2, &angles->re);
    run = butterfly.run = run_afresh(butterfly);
    weigh(butterfly.at + (radix - 1) * run, -(int32_t)run, radix / 2, &angles->im);
    NO_UNROLL
    for (uint32_t k = 1; k <= radix / 2; k++) {
        struct pair low = plus(butterfly.at[0], butterfly.at[k * run]),
                    high = butterfly.at[(radix - k) * run];
        dft2(&low, &high);
        odd_put(butterfly, k, low);
        odd_put(butterfly, radix - k, high);
    }
}

/* `known` is the radix, or 0 for a large odd one. */
TEAM void fft_pass(const struct transform *transform, struct pair *work, struct turn turn, unsigned known)
{
    EACH_IN (turn) {
        const struct pass *pass = &transform->passes[turn.share->tag >> PASS_SHIFT & PASS_MASK];
        uint32_t radix = known ? known : pass->radix;
        bool is_even = known && known % 2 == 0;
        uint32_t width = transform->width.value;
        struct split column =
            divide(turn_item(turn), has_twins(known) ? &transform->twins : &transform->width);
        struct split block = divide(column.quotient, &pass->stride);
        struct butterfly butterfly;
        butterfly.transform = transform;
        butterfly.pass = pass;
        butterfly.run = pass->stride.value * width;
        butterfly.at = work + prepared(block.quotient * radix * butterfly.run + block.remainder * width +
                                       column.remainder);
        butterfly.to_twin = column.remainder + transform->twins.value < width ? transform->twins.value : 0;
        butterfly.roots = FAR_AT(const struct pair, transform->tables, pass->roots_at);
        butterfly.power = block.remainder;
        butterfly.turning = pass->stride.value == 1         ? TURNS_NEVER
                            : turn.share->tag & MOVE_MERGES ? TURNS_BEFORE
                                                            : TURNS_AFTER;
        butterfly.root = is_even && butterfly.turning ? butterfly.roots[butterfly.power] : pair_of(1, 0);

        if (!turn_await(turn))
            continue;
        if (!known)
            mix_large_odd(butterfly, radix);
        else if (!is_even)
            mix_small_odd(butterfly, known);
        else if (butterfly.turning == TURNS_AFTER)
            mix_even(butterfly, known, TURNS_AFTER);
        else if (butterfly.turning == TURNS_BEFORE)
            mix_even(butterfly, known, TURNS_BEFORE);
        else
            mix_even(butterfly, known, TURNS_NEVER);
    }
}
