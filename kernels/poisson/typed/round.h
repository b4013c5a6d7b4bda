/*
 * The lines that a transform has in the work area at one time. What follows from a round is worked out where
 * it is needed, since a GPU thread has no registers to keep it in.
 */

struct round {
    const struct stage *stage;
    uint32_t number; /* in the tile */
    bool far;        /* the work area is in scratch memory, and the tile has only some items of one move */
};

TEAM uint32_t round_first(struct round round)
{
    const struct transform *transform = &round.stage->transform;
    return round.far ? transform->first_line
                     : round.stage->tile * transform->tile_lines + round.number * transform->round_lines;
}

/* Not above 0 for a round past the tile's last. */
TEAM int32_t round_lines(struct round round)
{
    const struct transform *transform = &round.stage->transform;
    if (round.far)
        return (int32_t)transform->round_lines;
    uint32_t before = round.stage->tile * transform->tile_lines, done = round.number * transform->round_lines;
    uint32_t in_tile = lesser(transform->tile_lines, round.stage->lines.count - before);
    return (int32_t)(lesser(in_tile, done + transform->round_lines) - done);
}

TEAM bool round_has(struct round round, uint32_t line)
{
    return (int32_t)line < round_lines(round);
}

/* A round that is short of lines loads its last one again, so that all columns hold numbers. */
TEAM real *round_line(struct round round, uint32_t line)
{
    const struct lines *lines = &round.stage->lines;
    return FAR_AT(real, lines->data,
                  line_start(lines, round_first(round) + lesser(line, round_lines(round) - 1)));
}

#define EACH_ITEM(item, round, items) EACH_OR_BLOCK(item, items, (round).far, (round).stage->tile)
