/*
 * A transform as a matrix product. The work area holds reals, padded with zeros to `size` places. The input
 * port's weights are the matrix, `size` square, with a row for each input.
 */

TEAM void dense_load(struct round round, real *work)
{
    const struct transform *transform = &round.stage->transform;
    const struct deal *deal = &transform->in.deal;
    uint32_t length = round.stage->lines.length, stride = round.stage->lines.stride;
    EACH (item, 0, round_end(round, deal)) {
        struct spot spot = deal_item(deal, item);
        const real *line = round_line(round, spot.line);
        real values[PLAIN_MOVES];
        FLAT for (unsigned i = 0; i < PLAIN_MOVES; i++) values[i] =
            spot.at + i * deal->each < length ? line[(spot.at + i * deal->each) * stride] : 0;
        FLAT for (unsigned i = 0; i < PLAIN_MOVES; i++)
            work[(spot.at + i * deal->each) * transform->width.value + spot.line] = values[i];
    }
}

/* An item is DENSE_OUTPUTS outputs of one line. */
TEAM void dense_multiply(struct round round, const real *work)
{
    const struct transform *transform = &round.stage->transform;
    uint32_t length = round.stage->lines.length;
    EACH (item, 0, round_end(round, &transform->out.deal)) {
        struct spot spot = deal_item(&transform->out.deal, item);
        if (spot.line >= round.lines)
            continue;
        uint32_t first = spot.at * DENSE_OUTPUTS;
        const real *weights = FAR(const real, transform->in.weights) + first;
        real sums[DENSE_OUTPUTS] = {0}, *line = round_line(round, spot.line);
        NO_UNROLL
        for (uint32_t j = 0; j < length; j++, weights += transform->size) {
            real value = work[j * transform->width.value + spot.line];
            FLAT for (unsigned i = 0; i < DENSE_OUTPUTS; i++) sums[i] += weights[i] * value;
        }
        FLAT for (unsigned i = 0; i < DENSE_OUTPUTS; i++) if (first + i < length)
            line[(first + i) * round.stage->lines.stride] = sums[i];
    }
}

TEAM void dense_tile(const struct stage *stage, uint32_t tile, real *work)
{
    const struct transform *transform = &stage->transform;
    uint32_t end = lesser((tile + 1) * transform->tile_lines, stage->lines.count);
    NO_UNROLL
    for (uint32_t first = tile * transform->tile_lines; first < end; first += transform->round_lines) {
        struct round round = {stage, first, lesser(transform->round_lines, end - first), 0, UINT32_MAX};
        dense_load(round, work);
        team_sync();
        if (!TENSOR_MULTIPLY(stage, round.first_line, round.lines, work))
            dense_multiply(round, work);
        team_sync();
    }
}
