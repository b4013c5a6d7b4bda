/* The lines that a transform has in the work area at one time. */

struct round {
    const struct stage *stage;
    uint32_t first_line, lines;
    uint32_t begin, end; /* which items of each step are this tile's */
};

TEAM uint32_t round_end(struct round round, const struct deal *deal)
{
    return lesser(round.end, round.stage->transform.round_lines * deal->each);
}

/* A round that is short of lines loads its last one again, so that all columns hold numbers. */
TEAM real *round_line(struct round round, uint32_t line)
{
    const struct lines *lines = &round.stage->lines;
    return FAR(real, lines->data) + line_start(lines, round.first_line + lesser(line, round.lines - 1));
}
