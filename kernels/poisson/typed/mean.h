/*
 * The means of a singular problem. After the transforms only the constant mode's line has one.
 *
 * Rounding leaves that line's right-hand side a small sum, which the solve drains through the first node,
 * and which is then that node's value. Left there, it would be a residual that grows with the length. Taking
 * the response to an even load off u spreads it: that is the bow i * (bow_end - i) / 2.
 */

TEAM void report_mean(const struct report *report, uint32_t which, double mode)
{
    if (which == 0)
        *FAR(double, report->first) = mode * report->gain;
    if (report->all)
        FAR(double, report->all)[which] = mode * report->gain;
}

/* Kahan's, since on the CPU one thread adds up a whole tile. */
struct total {
    double sum, lost;
};

TEAM void total_add(struct total *total, double term)
{
    double before = total->sum;
    term += total->lost;
    total->sum += term;
    total->lost = term - (total->sum - before);
}

TEAM void sum_tile(const struct stage *stage, uint32_t tile, double *work)
{
    const struct lines *lines = &stage->lines;
    struct split piece = divide(tile, &stage->mean.pieces);
    if (piece.quotient >= lines->count)
        return;
    const real *line = FAR(const real, lines->data) + line_start(lines, piece.quotient);
    double *sums = FAR(double, stage->mean.sums) + (tile + piece.quotient);
    struct total total = {0, 0};
    EACH (i, piece.remainder * MEAN_TILE, lesser((piece.remainder + 1) * MEAN_TILE, lines->length))
        total_add(&total, line[i * lines->stride]);
    double sum = team_sum(total.sum, work);
    if (team_leads())
        sums[0] = sum;
    if (team_leads() && piece.remainder == 0)
        sums[stage->mean.pieces.value] = line[0];
}

TEAM void centre_tile(const struct stage *stage, uint32_t tile, double *work)
{
    const struct lines *lines = &stage->lines;
    const struct mean *centre = &stage->mean;
    struct split piece = divide(tile, &centre->pieces);
    if (piece.quotient >= lines->count)
        return;
    real *line = FAR(real, lines->data) + line_start(lines, piece.quotient);
    const double *sums = FAR(const double, centre->sums) + piece.quotient * (centre->pieces.value + 1);
    struct total total = {0, 0};
    double load = centre->bow_end > 0 ? sums[centre->pieces.value] * centre->per_point : 0;
    EACH (i, 0, centre->pieces.value)
        total_add(&total, sums[i]);
    double mean = team_sum(total.sum, work) * centre->per_point;
    EACH (i, piece.remainder * MEAN_TILE, lesser((piece.remainder + 1) * MEAN_TILE, lines->length)) {
        double bow = i * (centre->bow_end - i) / 2 - centre->bow_mean;
        line[i * lines->stride] = (real)(line[i * lines->stride] - mean - load * bow);
    }
    if (team_leads() && piece.remainder == 0 && centre->report.first)
        report_mean(&centre->report, piece.quotient, mean);
}

TEAM void no_means_tile(const struct stage *stage)
{
    EACH (i, stage->tile * MEAN_TILE, lesser((stage->tile + 1) * MEAN_TILE, stage->lines.count))
        FAR(double, stage->mean.report.all)[i] = 0;
}
