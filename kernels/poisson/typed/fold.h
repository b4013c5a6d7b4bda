/*
 * The sine transform for Dirichlet walls on a node grid, with N = length + 1 steps.
 *
 * It is the Fourier transform of the line's odd extension, of 2N points. Loading does that FFT's first pass,
 * of radix `fold`, which leaves a short FFT for each residue of the frequency. Residues past fold / 2 only
 * mirror the others, and each result is purely imaginary, so r and fold / 2 - r share one complex column.
 * At radix 16 that is 5N/8 complex points. The usual way to N/2 ends in a running sum, whose error grows
 * with N.
 */

/* The residues r and 8 - r, each doubled, of the 16 reals whose pairs have the transform `z`. */
TEAM void unzip(const struct pair *z, unsigned r, struct pair *low, struct pair *high)
{
    const real cosines[] = {1, (real)0.92387953251128675613, (real)M_SQRT1_2, (real)0.38268343236508977173,
                            0};
    struct pair even = z[r], odd = conjugate(z[(8 - r) % 8]);
    dft2(&even, &odd);
    odd = r == 0   ? turned(odd)
          : r == 4 ? turned(turned(odd))
                   : times(odd, pair_of(-cosines[4 - r], -cosines[r]));
    *low = plus(even, odd);
    *high = conjugate(minus(even, odd));
}

/* Elements j + q * size of the odd extension, in pairs. From the middle on they mirror those before. */
TEAM void load_extension(const struct stage *stage, const real *line, uint32_t j, unsigned fold,
                         struct pair *z)
{
    uint32_t stride = stage->lines.stride, apart = stage->transform.size * stride;
    uint32_t rising = (j - 1) * stride, falling = apart - (j + 1) * stride;
    real values[WIDE_FOLD];
    FLATTEN
    for (unsigned q = 0; q < fold / 2; q++) {
        values[q] = q > 0 || j ? line[rising + q * apart] : 0;
        values[fold - 1 - q] = q < fold / 2 - 1 || j ? -line[falling + q * apart] : 0;
    }
    FLATTEN
    for (unsigned q = 0; q < fold; q += 2)
        z[q / 2] = pair_of(values[q], values[q + 1]);
}

/* The port's weights are, for each j up to size / 2, exp(-i pi j / N) and its power fold / 2. */
TEAM void fold_load(struct round round, struct pair *work, struct turn turn, unsigned fold)
{
    const struct transform *transform = &round.stage->transform;
    EACH_IN (turn) {
        struct spot spot = deal_item(&transform->in.deal, turn_item(turn));
        uint32_t j = spot.at, column = spot.line * fold_parts(fold), width = transform->width.value;
        struct pair z[WIDE_FOLD / 2];
        load_extension(round.stage, round_line(round, spot.line), j, fold, z);
        const struct pair *roots = FAR(const struct pair, transform->in.weights) + 2 * j;
        struct pair root = roots[0], highest = roots[1], power = root;
        /* Place 0 is its own mirror image. */
        uint32_t own = prepared(j * width + column),
                 mirror = prepared((j ? transform->size - j : 0) * width + column);
        if (fold == WIDE_FOLD)
            dft8(z);
        if (!turn_await(turn))
            continue;
        FLATTEN
        for (unsigned r = 0; r < fold_parts(fold); r++) {
            struct pair low = pair_of(z[0].re + z[0].im, 0), high = pair_of(z[0].re - z[0].im, 0);
            if (fold == WIDE_FOLD)
                unzip(z, r, &low, &high);
            power = r > 1 ? times(power, root) : power;
            low = r ? times(low, power) : low;
            high = 2 * r == fold / 2 ? pair_of(0, 0)
                   : r               ? times(high, times(highest, conjugate(power)))
                                     : scaled(highest, high.re);
            work[mirror + r] = pair_of(-low.re - high.im, low.im - high.re);
            work[own + r] = pair_of(low.re - high.im, low.im + high.re);
        }
    }
}

/* `sign` is SLOT_NEGATED or 0. */
TEAM real negated_if(real value, uint32_t sign)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof value);
    bits ^= (uint64_t)sign << 8 * (sizeof value - sizeof sign);
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* The port's places have the slots of an item side by side. */
struct slots {
    alignas(16) uint32_t of[PLAIN_SHARE];
};

TEAM uint32_t slot_place(uint32_t slot, uint32_t width)
{
    return (slot << 1 >> (SLOT_REAL_BITS + 1)) * 2 * width + slot % (1 << SLOT_REAL_BITS);
}

/*
 * After the wide fold and a last pass of radix 8, an item's outputs may be `in_step`: they come in turn from
 * two butterflies, and have one sign. Then the first three slots give all.
 */
TEAM void fold_store(struct round round, const struct pair *work, struct turn turn, bool in_step)
{
    const struct transform *transform = &round.stage->transform;
    EACH_IN (turn) {
        struct spot spot = deal_item(&transform->out.deal, turn_item(turn));
        struct slots slots = FAR(const struct slots, transform->out.places)[spot.at];
        uint32_t each = transform->out.deal.each, stride = round.stage->lines.stride, places[PLAIN_SHARE];
        bool has_line = spot.line < round_lines(round);
        uint32_t left = round.stage->lines.length - spot.at, apart = prepared(each * stride);
        real *first = FAR_AT(real, round_target(round, has_line ? spot.line : 0), spot.at * stride),
             values[PLAIN_SHARE];
        FLATTEN
        for (unsigned i = 0; i < PLAIN_SHARE; i++)
            places[i] = in_step && i > 2 ? places[i - 2] + (places[2] - places[0])
                                         : prepared(slot_place(slots.of[i], transform->width.value) +
                                                    2 * spot.line * transform->parts);
        if (!turn_await(turn) || !has_line)
            continue;
        FLATTEN
        for (unsigned i = 0; i < PLAIN_SHARE; i++)
            values[i] = negated_if(((const real *)work)[places[i]], slots.of[in_step ? 0 : i] & SLOT_NEGATED);
        FLATTEN
        for (unsigned i = 0; i < PLAIN_SHARE; i++)
            if ((in_step && i + 1 < PLAIN_SHARE) || i * each < left)
                first[(size_t)i * apart] = values[i];
    }
}
