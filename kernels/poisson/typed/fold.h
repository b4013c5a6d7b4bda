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

/* Element j + q * size of the odd extension. */
TEAM real extended(const real *line, uint32_t stride, uint32_t size, uint32_t j, unsigned q, unsigned fold)
{
    if (q % (fold / 2) == 0 && j == 0)
        return 0;
    return q < fold / 2 ? line[(q * size + j - 1) * stride] : -line[((fold - q) * size - j - 1) * stride];
}

/* The port's weights are, for each j up to size / 2, exp(-i pi j / N) and its power fold / 2. */
TEAM void fold_load(struct round round, struct pair *work, unsigned fold)
{
    const struct transform *transform = &round.stage->transform;

    EACH_ITEM (item, round, transform->in.deal.items) {
        struct spot spot = deal_item(&transform->in.deal, item);
        const real *line = round_line(round, spot.line);
        uint32_t j = spot.at, size = transform->size, stride = round.stage->lines.stride;

        struct pair z[WIDE_FOLD / 2];
        FLATTEN
        for (unsigned q = 0; q < fold; q += 2)
            z[q / 2] = pair_of(extended(line, stride, size, j, q, fold),
                               extended(line, stride, size, j, q + 1, fold));
        if (fold == WIDE_FOLD)
            dft8(z);
        const struct pair *roots = FAR(const struct pair, transform->in.weights) + 2 * j;
        struct pair *column = work + spot.line * fold_parts(fold), root = roots[0], power = root;
        uint32_t width = afresh(&transform->width.value);
        FLATTEN
        for (unsigned r = 0; r < fold_parts(fold); r++) {
            struct pair low = pair_of(z[0].re + z[0].im, 0), high = pair_of(z[0].re - z[0].im, 0);
            if (fold == WIDE_FOLD)
                unzip(z, r, &low, &high);
            power = r > 1 ? times(power, root) : power;
            low = r ? times(low, power) : low;
            high =
                2 * r == fold / 2 ? pair_of(0, 0) : times(r ? times(high, conjugate(power)) : high, roots[1]);
            column[j * width + r] = pair_of(low.re - high.im, low.im + high.re);
            if (j)
                column[(afresh(&transform->size) - j) * width + r] =
                    pair_of(-low.re - high.im, low.im - high.re);
        }
    }
}

TEAM void fold_store(struct round round, const struct pair *work)
{
    const struct transform *transform = &round.stage->transform;
    const uint32_t *slots = FAR(const uint32_t, transform->out.places);
    uint32_t length = round.stage->lines.length, stride = round.stage->lines.stride;
    uint32_t each = transform->out.deal.each, width = 2 * transform->width.value;
    EACH_ITEM (item, round, transform->out.deal.items) {
        struct spot spot = deal_item(&transform->out.deal, item);
        if (!round_has(round, spot.line))
            continue;
        const real *column = (const real *)(work + spot.line * fold_parts(transform->fold));
        real *line = round_line(round, spot.line), values[PLAIN_SHARE];
        FLATTEN
        for (unsigned i = 0; i < PLAIN_SHARE; i++) {
            uint32_t slot = slots[lesser(spot.at + i * each, length - 1)];
            real value =
                column[(slot >> SLOT_PLACE_SHIFT) * width + (slot >> SLOT_REAL_SHIFT & SLOT_REAL_MASK)];
            values[i] = slot & SLOT_NEGATED ? -value : value;
        }
        FLATTEN
        for (unsigned i = 0; i < PLAIN_SHARE; i++)
            if (spot.at + i * each < length)
                line[(spot.at + i * each) * stride] = values[i];
    }
}
