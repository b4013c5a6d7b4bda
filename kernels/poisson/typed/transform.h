/*
 * A transform by FFT. But for the folded one, each is the same: element j goes to a place with a complex
 * weight, and output k is the real part of another place times another weight. axis.c works those out.
 */

TEAM void weighted_load(struct round round, struct pair *work)
{
    const struct transform *transform = &round.stage->transform;
    const struct port *port = &transform->in;
    uint32_t length = round.stage->lines.length, stride = round.stage->lines.stride;
    EACH_ITEM (item, round, port->deal.items) {
        struct spot spot = deal_item(&port->deal, item);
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
        FLATTEN
        for (unsigned i = 0; i < WEIGHTED_SHARE; i++)
            if (places[i] < transform->size)
                work[places[i] * transform->width.value + spot.line] = values[i];
    }
}

TEAM void weighted_store(struct round round, const struct pair *work)
{
    const struct transform *transform = &round.stage->transform;
    const struct port *port = &transform->out;
    uint32_t length = round.stage->lines.length, stride = round.stage->lines.stride;
    EACH_ITEM (item, round, port->deal.items) {
        struct spot spot = deal_item(&port->deal, item);
        if (!round_has(round, spot.line))
            continue;
        real *line = round_line(round, spot.line), values[WEIGHTED_SHARE];
        FLATTEN
        for (unsigned i = 0; i < WEIGHTED_SHARE; i++) {
            uint32_t k = lesser(spot.at + i * port->deal.each, length - 1);
            uint32_t place = FAR(const uint32_t, port->places)[k];
            struct pair value = work[place * transform->width.value + spot.line];
            /* A convolution leaves the conjugate of its result. */
            values[i] =
                times(transform->kernel ? conjugate(value) : value, FAR(const struct pair, port->weights)[k])
                    .re;
        }
        FLATTEN
        for (unsigned i = 0; i < WEIGHTED_SHARE; i++)
            if (spot.at + i * port->deal.each < length)
                line[(spot.at + i * port->deal.each) * stride] = values[i];
    }
}

/* Conjugating lets the merging passes stand in for an inverse transform. */
TEAM void convolve(struct round round, struct pair *work)
{
    const struct transform *transform = &round.stage->transform;
    const struct pair *kernel = FAR(const struct pair, transform->kernel);
    EACH_ITEM (item, round, convolve_items(transform)) {
        struct pair values[WEIGHTED_SHARE];
        uint32_t places = transform->size * transform->width.value, each = convolve_items(transform);
        FLATTEN
        for (unsigned i = 0; i < WEIGHTED_SHARE; i++) {
            uint32_t at = item + i * each;
            values[i] =
                at < places ? times(work[at], kernel[divide(at, &transform->width).quotient]) : pair_of(0, 0);
        }
        FLATTEN
        for (unsigned i = 0; i < WEIGHTED_SHARE; i++)
            if (item + i * each < places)
                work[item + i * each] = conjugate(values[i]);
    }
}

TEAM void transform_move(struct round round, struct pair *work, struct move move)
{
    switch (move.action) {
    case DO_LOAD:
        weighted_load(round, work);
        break;
    case DO_NARROW_FOLD:
        fold_load(round, work, NARROW_FOLD);
        break;
    case DO_WIDE_FOLD:
        fold_load(round, work, WIDE_FOLD);
        break;
    case DO_RADIX_2:
        fft_pass(round, work, move, 2);
        break;
    case DO_RADIX_3:
        fft_pass(round, work, move, 3);
        break;
    case DO_RADIX_4:
        fft_pass(round, work, move, 4);
        break;
    case DO_RADIX_5:
        fft_pass(round, work, move, 5);
        break;
    case DO_RADIX_8:
        fft_pass(round, work, move, 8);
        break;
    case DO_LARGE_RADIX:
        fft_pass(round, work, move, 0);
        break;
    case DO_CONVOLVE:
        convolve(round, work);
        break;
    case DO_STORE:
        weighted_store(round, work);
        break;
    case DO_UNFOLD:
        fold_store(round, work);
        break;
    }
}

/* One move of lines too long for the arena. */
TEAM void transform_far(const struct stage *stage)
{
    struct round round = {stage, 0, true};
    transform_move(round, FAR(struct pair, stage->transform.work), stage->transform.moves[0]);
}

enum { CACHE_LINE = 128, SECTOR = 32 };

/* Asks for some lines to be brought into the L2 cache, a request for each cache line or so. */
TEAM void fetch_lines(const struct stage *stage, uint32_t first, uint32_t count)
{
    const uint32_t apart = CACHE_LINE / sizeof(real);
    const struct lines *lines = &stage->lines;
    const real *data = FAR(const real, lines->data);
    bool across = stage->transform.in.deal.across;
    /* The last request of each stretch is for its end. */
    uint32_t stretch = across ? count : lines->length, stretches = across ? lines->length : count;
    uint32_t bits = highest_bit((stretch + apart - 2) / apart | 1) + 1;
    EACH (item, 0, stretches << bits) {
        uint32_t which = item >> bits, at = (item - (which << bits)) * apart;
        if (at >= stretch + apart - 1)
            continue;
        at = lesser(at, stretch - 1);
        fetch_later(data + (line_start(lines, first + (across ? at : which)) +
                            (across ? which : at) * lines->stride));
    }
}

TEAM void transform_near(const struct stage *stage, struct pair *work)
{
    const struct transform *transform = &stage->transform;
    EACH (i, 0, TEAM_FETCHES ? (transform->table_bytes + SECTOR - 1) / SECTOR : 0)
        fetch_soon(FAR(const char, transform->tables) + i * SECTOR);
    /* The round over the move, in one register. */
    enum { MOVES = 32 };
    NO_UNROLL
    for (uint32_t at = 0;; team_sync()) {
        struct round round = {stage, at / MOVES, false}, next = {stage, at / MOVES + 1, false};
        transform_move(round, work, transform->moves[at % MOVES]);
        if (TEAM_FETCHES && at % MOVES == 0 && round_has(next, 0))
            fetch_lines(stage, round_first(next), round_lines(next));
        if (++at % MOVES < transform->move_count)
            continue;
        if (!round_has(next, 0))
            return;
        at = next.number * MOVES;
    }
}
