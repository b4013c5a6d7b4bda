/* The lines that a transform has in the work area at one time. */

struct round {
    const struct stage *stage;
    uint32_t first;
    bool is_loose; /* a constant: the lines are not those of the tile in hand */
};

/* 0 at the end. It is worked out where it is needed, since a GPU thread has no register to keep it in. */
TEAM uint32_t round_lines(struct round round)
{
    const struct stage *stage = round.stage;
    uint32_t end = round.is_loose ? UINT32_MAX : (stage->tile + 1) * stage->transform.tile_lines;
    return lesser(stage->transform.round_lines, lesser(end, stage->lines.count) - round.first);
}

/* A round that is short of lines loads its last one again, so that all columns hold numbers. */
TEAM real *round_line(struct round round, uint32_t line)
{
    const struct lines *lines = &round.stage->lines;
    return FAR_AT(real, lines->data, line_start(lines, round.first + lesser(line, round_lines(round) - 1)));
}

TEAM real *round_target(struct round round, uint32_t line)
{
    const struct lines *lines = &round.stage->transform.to;
    return FAR_AT(real, lines->data, line_start(lines, round.first + line));
}

TEAM struct round first_round(const struct stage *stage)
{
    struct round round = {stage, stage->tile * stage->transform.tile_lines, false};
    return round;
}
