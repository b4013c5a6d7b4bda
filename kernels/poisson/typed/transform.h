/*
 * A transform by FFT. But for the folded one, each is the same: element j goes to a place with a complex
 * weight, and output k is the real part of another place times another weight. axis.c works those out.
 */

TEAM void weighted_load(struct round round, struct pair *work)
{
    const struct transform *transform = &round.stage->transform;
    const struct port *port = &transform->in;
    uint32_t length = round.stage->lines.length, stride = round.stage->lines.stride;
    EACH (item, round.begin, round_end(round, &port->deal)) {
        struct spot spot = deal_item(&port->deal, item);
        const real *line = round_line(round, spot.line);
        struct pair values[WEIGHTED_MOVES];
        uint32_t places[WEIGHTED_MOVES];
        FLAT for (unsigned i = 0; i < WEIGHTED_MOVES; i++)
        {
            uint32_t j = spot.at + i * port->deal.each;
            places[i] = j < length ? FAR(const uint32_t, port->places)[j] : j;
            values[i] = j < length ? scaled(FAR(const struct pair, port->weights)[j], line[j * stride])
                                   : pair_of(0, 0);
        }
        FLAT for (unsigned i = 0; i < WEIGHTED_MOVES; i++) if (places[i] < transform->size)
            work[places[i] * transform->width.value + spot.line] = values[i];
    }
}

TEAM void weighted_store(struct round round, const struct pair *work)
{
    const struct transform *transform = &round.stage->transform;
    const struct port *port = &transform->out;
    uint32_t length = round.stage->lines.length, stride = round.stage->lines.stride;
    EACH (item, round.begin, round_end(round, &port->deal)) {
        struct spot spot = deal_item(&port->deal, item);
        if (spot.line >= round.lines)
            continue;
        real *line = round_line(round, spot.line), values[WEIGHTED_MOVES];
        FLAT for (unsigned i = 0; i < WEIGHTED_MOVES; i++)
        {
            uint32_t k = lesser(spot.at + i * port->deal.each, length - 1);
            uint32_t place = FAR(const uint32_t, port->places)[k];
            struct pair value = work[place * transform->width.value + spot.line];
            /* A convolution leaves the conjugate of its result. */
            values[i] =
                times(transform->kernel ? conjugate(value) : value, FAR(const struct pair, port->weights)[k])
                    .re;
        }
        FLAT for (unsigned i = 0; i < WEIGHTED_MOVES; i++) if (spot.at + i * port->deal.each < length)
            line[(spot.at + i * port->deal.each) * stride] = values[i];
    }
}

/* Conjugating lets the merging passes stand in for an inverse transform. */
TEAM void convolve(struct round round, struct pair *work)
{
    const struct transform *transform = &round.stage->transform;
    const struct pair *kernel = FAR(const struct pair, transform->kernel);
    EACH (item, round.begin, lesser(round.end, transform->size * transform->width.value))
        work[item] = conjugate(times(work[item], kernel[divide(item, &transform->width).quotient]));
}

TEAM void transform_step(struct round round, struct pair *work, uint32_t step)
{
    const struct transform *transform = &round.stage->transform;
    struct sweep sweep = {transform, work, step, round.begin, round.end};
    if (step == STEP_LOAD && transform->fold == WIDE_FOLD)
        fold_load(round, work, WIDE_FOLD);
    else if (step == STEP_LOAD && transform->fold == NARROW_FOLD)
        fold_load(round, work, NARROW_FOLD);
    else if (step == STEP_LOAD)
        weighted_load(round, work);
    else if (step == STEP_CONVOLVE)
        convolve(round, work);
    else if (step == STEP_STORE && transform->fold)
        fold_store(round, work);
    else if (step == STEP_STORE)
        weighted_store(round, work);
    else
        fft_sweep(sweep);
}

/* One step of lines too long for the arena. */
TEAM void transform_far(const struct stage *stage, uint32_t tile)
{
    const struct transform *transform = &stage->transform;
    struct round round = {stage, transform->first_line, transform->tile_lines, tile * STEP_TILE_ITEMS,
                          (tile + 1) * STEP_TILE_ITEMS};
    transform_step(round, FAR(struct pair, transform->work), lowest_bit(transform->steps));
}

enum { CACHE_LINE = 128 };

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

TEAM void transform_near(const struct stage *stage, uint32_t tile, struct pair *work)
{
    const struct transform *transform = &stage->transform;
    EACH (i, 0, TEAM_FETCHES ? (transform->table_bytes + 31) / 32 : 0)
        fetch_soon(FAR(const char, transform->tables) + i * 32);
    NO_UNROLL
    for (uint32_t first = tile * transform->tile_lines;;) {
        uint32_t end = lesser((tile + 1) * transform->tile_lines, stage->lines.count);
        NO_UNROLL
        for (uint32_t steps = transform->steps; steps; steps &= steps - 1) {
            struct round round = {stage, first, lesser(transform->round_lines, end - first), 0, UINT32_MAX};
            transform_step(round, work, lowest_bit(steps));
            uint32_t next = first + transform->round_lines;
            if (TEAM_FETCHES && steps & 1 << STEP_LOAD && next < end)
                fetch_lines(stage, next, lesser(transform->round_lines, end - next));
            if (steps != 1 << STEP_STORE || next < end)
                team_sync();
        }
        first += transform->round_lines;
        if (first >= end)
            return;
    }
}
