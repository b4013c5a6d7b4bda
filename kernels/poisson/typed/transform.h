/*
 * A transform by FFT. But for the folded one, each is the same: element j goes to a place with a complex
 * weight, and output k is the real part of another place times another weight. tables.c works those out.
 */

TEAM void weighted_load(struct round round, struct pair *work, struct turn turn)
{
    const struct transform *transform = &round.stage->transform;
    const struct port *port = &transform->in;
    uint32_t length = round.stage->lines.length, stride = round.stage->lines.stride;
    EACH_IN (turn) {
        struct spot spot = deal_item(&port->deal, turn_item(turn));
        const real *line = round_line(round, spot.line);
        struct pair values[WEIGHTED_SHARE];
        uint32_t places[WEIGHTED_SHARE];
        FLATTEN
        for (unsigned i = 0; i < WEIGHTED_SHARE; i++) {
            uint32_t j = spot.at + i * port->deal.each;
            places[i] = j < length ? FAR(const uint32_t, port->places)[j] : j;
            values[i] = j < length ? scaled(FAR(const struct pair, port->weights)[j], line[j * stride])
                                   : pair_of(0, 0);
        }
        if (!turn_await(turn))
            continue;
        FLATTEN
        for (unsigned i = 0; i < WEIGHTED_SHARE; i++)
            if (places[i] < transform->size)
                work[places[i] * transform->width.value + spot.line] = values[i];
    }
}

TEAM void weighted_store(struct round round, const struct pair *work, struct turn turn)
{
    const struct transform *transform = &round.stage->transform;
    const struct port *port = &transform->out;
    uint32_t length = round.stage->lines.length, stride = round.stage->lines.stride;
    EACH_IN (turn) {
        struct spot spot = deal_item(&port->deal, turn_item(turn));
        bool has_line = spot.line < round_lines(round);
        real *line = round_target(round, has_line ? spot.line : 0);
        struct pair weights[WEIGHTED_SHARE];
        uint32_t places[WEIGHTED_SHARE];
        FLATTEN
        for (unsigned i = 0; i < WEIGHTED_SHARE; i++) {
            uint32_t k = lesser(spot.at + i * port->deal.each, length - 1);
            places[i] = FAR(const uint32_t, port->places)[k];
            weights[i] = FAR(const struct pair, port->weights)[k];
        }
        if (!turn_await(turn) || !has_line)
            continue;
        FLATTEN
        for (unsigned i = 0; i < WEIGHTED_SHARE; i++) {
            struct pair value = work[places[i] * transform->width.value + spot.line];
            /* A convolution leaves the conjugate of its result. */
            value = times(transform->kernel ? conjugate(value) : value, weights[i]);
            if (spot.at + i * port->deal.each < length)
                line[(spot.at + i * port->deal.each) * stride] = value.re;
        }
    }
}

/* Conjugating lets the merging passes stand in for an inverse transform. */
TEAM void convolve(struct round round, struct pair *work, struct turn turn)
{
    const struct transform *transform = &round.stage->transform;
    const struct pair *kernel = FAR(const struct pair, transform->kernel);
    EACH_IN (turn) {
        struct pair factors[WEIGHTED_SHARE];
        uint32_t places = transform->size * transform->width.value;
        uint32_t each = (places + WEIGHTED_SHARE - 1) / WEIGHTED_SHARE, item = turn_item(turn);
        FLATTEN
        for (unsigned i = 0; i < WEIGHTED_SHARE; i++)
            factors[i] = kernel[divide(lesser(item + i * each, places - 1), &transform->width).quotient];
        if (!turn_await(turn))
            continue;
        FLATTEN
        for (unsigned i = 0; i < WEIGHTED_SHARE; i++)
            if (item + i * each < places)
                work[item + i * each] = conjugate(times(work[item + i * each], factors[i]));
    }
}

TEAM void transform_move(struct round round, struct pair *work, struct turn turn)
{
    const struct transform *transform = &round.stage->transform;
    switch (turn.share->tag & ACTION_MASK) {
    case DO_LOAD:
        weighted_load(round, work, turn);
        break;
    case DO_NARROW_FOLD:
        fold_load(round, work, turn, NARROW_FOLD);
        break;
    case DO_WIDE_FOLD:
        fold_load(round, work, turn, WIDE_FOLD);
        break;
    case DO_RADIX_2:
        fft_pass(transform, work, turn, 2);
        break;
    case DO_RADIX_3:
        fft_pass(transform, work, turn, 3);
        break;
    case DO_RADIX_4:
        fft_pass(transform, work, turn, 4);
        break;
    case DO_RADIX_5:
        fft_pass(transform, work, turn, 5);
        break;
    case DO_RADIX_8:
        fft_pass(transform, work, turn, 8);
        break;
    case DO_LARGE_RADIX:
        fft_pass(transform, work, turn, 0);
        break;
    case DO_CONVOLVE:
        convolve(round, work, turn);
        break;
    case DO_STORE:
        weighted_store(round, work, turn);
        break;
    case DO_UNFOLD:
        fold_store(round, work, turn, false);
        break;
    case DO_UNFOLD_IN_STEP:
        fold_store(round, work, turn, true);
        break;
    }
}

/* One move of lines too long for the arena. */
TEAM void transform_far(const struct stage *stage)
{
    const struct transform *transform = &stage->transform;
    struct round round = {stage, transform->first_line, true};
    struct turn turn = turn_alone(transform->moves, stage->tile);
    if (turn_is_mine(turn))
        transform_move(round, FAR(struct pair, transform->work), turn);
}

/* Asks for a round's lines to be brought into the L2 cache. The threads that load have nothing else left to
 * do. */
TEAM void fetch_round(const struct stage *stage, uint32_t first)
{
    struct round round = {stage, lesser(first, stage->lines.count), true};
    const uint32_t apart = CACHE_LINE / sizeof(real);
    const struct lines *lines = &round.stage->lines;
    bool across = round.stage->transform.in.deal.across;
    uint32_t stretch = across ? round_lines(round) : lines->length,
             stretches = across ? lines->length : round_lines(round);
    /* A request for each cache line or so, the last of them for the stretch's end. */
    uint32_t bits = highest_bit((stretch + apart - 2) / apart | 1) + 1;
    uint32_t threads = round.stage->transform.moves[0].warps * WARP_THREADS,
             count = round_lines(round) ? stretches << bits : 0;
    NO_UNROLL
    for (uint32_t item = team_member() < threads ? team_member() : count; item < count; item += threads) {
        uint32_t which = item >> bits, at = (item - (which << bits)) * apart;
        if (at >= stretch + apart - 1)
            continue;
        at = lesser(at, stretch - 1);
        fetch_later(round_line(round, across ? at : which) + (across ? which : at) * lines->stride);
    }
}

TEAM void transform_near(const struct stage *stage, struct pair *work)
{
    const struct transform *transform = &stage->transform;
    NO_UNROLL
    for (struct round round = first_round(stage); round_lines(round); round.first += round_lines(round)) {
        NO_UNROLL
        for (const struct share *move = transform->moves; move->items; move++) {
            round.stage = anew(round.stage);
            move = anew(move);
            struct turn turn = turn_of(move);
            if (turn_is_mine(turn))
                transform_move(round, work, turn);
        }
    }
    if (TEAM_FETCHES && transform->fetch_ahead)
        fetch_round(stage, (stage->tile + transform->fetch_ahead) * transform->tile_lines);
}
