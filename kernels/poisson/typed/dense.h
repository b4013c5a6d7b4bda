/*
 * A transform as a matrix product. The work area holds reals, padded with zeros to `size` places. The input
 * port's weights are the matrix, `size` square, with a row for each input.
 */

TEAM void dense_load(struct round round, real *work)
{
    const struct transform *transform = &round.stage->transform;
    const struct deal *deal = &transform->in.deal;
    uint32_t length = round.stage->lines.length, stride = round.stage->lines.stride;
    EACH (item, 0, deal->items) {
        struct spot spot = deal_item(deal, item);
        const real *line = round_line(round, spot.line);
        real values[PLAIN_SHARE];
        FLATTEN
        for (unsigned i = 0; i < PLAIN_SHARE; i++)
            values[i] = spot.at + i * deal->each < length ? line[(spot.at + i * deal->each) * stride] : 0;
        FLATTEN
        for (unsigned i = 0; i < PLAIN_SHARE; i++)
            work[(spot.at + i * deal->each) * transform->width.value + spot.line] = values[i];
    }
}

/* An item is DENSE_OUTPUTS outputs of one line. */
TEAM void dense_multiply(struct round round, const real *work)
{
    const struct transform *transform = &round.stage->transform;
    uint32_t length = round.stage->lines.length;
    EACH (item, 0, transform->out.deal.items) {
        struct spot spot = deal_item(&transform->out.deal, item);
        if (spot.line >= round_lines(round))
            continue;
        uint32_t first = spot.at * DENSE_OUTPUTS;
        const real *weights = FAR(const real, transform->in.weights) + first;
        real sums[DENSE_OUTPUTS] = {0}, *line = round_target(round, spot.line);
        NO_UNROLL
        for (uint32_t j = 0; j < length; j++, weights += transform->size) {
            real value = work[j * transform->width.value + spot.line];
            FLATTEN
            for (unsigned i = 0; i < DENSE_OUTPUTS; i++)
                sums[i] += weights[i] * value;
        }
        FLATTEN
        for (unsigned i = 0; i < DENSE_OUTPUTS; i++)
            if (first + i < length)
                line[(first + i) * round.stage->lines.stride] = sums[i];
    }
}

TEAM void dense_tile(const struct stage *stage, real *work)
{
    NO_UNROLL
    for (struct round round = first_round(stage); round_lines(round); round.first += round_lines(round)) {
        dense_load(round, work);
        team_sync();
        if (!TENSOR_MULTIPLY(stage, round.first, round_lines(round), work))
            dense_multiply(round, work);
        team_sync();
    }
}
