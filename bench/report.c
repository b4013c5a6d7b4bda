#include "bench/report.h"

#include <jansson.h>
#include <stdio.h>

enum { MOST_FINDINGS = 2 + sizeof((struct figures *)NULL)->findings / sizeof(struct finding) };

static double time_of(const struct bench_case *bench_case, const struct figure *figure)
{
    return bench_case->p99 ? figure->spread.p99_us : figure->spread.p50_us;
}

static const struct figure *fastest(const struct bench_case *bench_case, const struct figures *figures,
                                    enum role role)
{
    return figures_fastest(figures, role, bench_case->p99);
}

/* Our time, the speed-up if there is a peer, and then the case's own. Returns how many. */
static unsigned list_findings(const struct bench_case *bench_case, const struct figures *figures,
                              struct finding list[MOST_FINDINGS])
{
    const struct figure *peer = fastest(bench_case, figures, PEER);
    double us = time_of(bench_case, fastest(bench_case, figures, OURS));
    double goal_us = figures->goal_us ? figures->goal_us : bench_case->goal_us;
    unsigned count = 0;
    list[count++] = (struct finding){"ours_us", " us", us, .at_most = goal_us};
    if (peer)
        list[count++] = (struct finding){"speedup", "x as fast as the peer", time_of(bench_case, peer) / us,
                                         .at_least = bench_case->goal_speedup};
    for (size_t i = 0; i < sizeof figures->findings / sizeof *figures->findings; i++)
        if (figures->findings[i].key)
            list[count++] = figures->findings[i];
    return count;
}

static double goal_of(const struct finding *finding)
{
    return finding->at_most ? finding->at_most : finding->at_least;
}

static bool is_met(const struct finding *finding)
{
    return finding->at_most ? finding->value <= finding->at_most : finding->value >= finding->at_least;
}

/* NULL, which leaves the key out, unless the figure had a neighbour. */
static json_t *json_rate(const struct figure *figure)
{
    return figure && figure->spread.neighbour_rate ? json_real(figure->spread.neighbour_rate) : NULL;
}

/* Likewise, unless it has a whole distribution. */
static json_t *json_percentiles(const struct figure *figure)
{
    if (!figure || !figure->spread.tails.p999_us)
        return NULL;
    const struct spread *at = &figure->spread;
    return json_pack("{sf sf sf sf sf sf}", "1", at->tails.p1_us, "25", at->tails.p25_us, "50", at->p50_us,
                     "75", at->tails.p75_us, "99", at->p99_us, "99.9", at->tails.p999_us);
}

static json_t *json_time(const struct bench_case *bench_case, const struct figure *figure)
{
    return figure ? json_real(time_of(bench_case, figure)) : NULL;
}

static void add_finding(json_t *line, const struct finding *finding)
{
    json_object_set_new(line, finding->key, json_real(finding->value));
    if (!goal_of(finding))
        return;
    char key[64];
    snprintf(key, sizeof key, "%s_goal", finding->key);
    json_object_set_new(line, key, json_real(goal_of(finding)));
    snprintf(key, sizeof key, "%s_met", finding->key);
    json_object_set_new(line, key, json_boolean(is_met(finding)));
}

void report_case_json(const struct bench_case *bench_case, const struct figures *figures,
                      const struct setting *setting)
{
    const struct figure *ours = fastest(bench_case, figures, OURS),
                        *peer = fastest(bench_case, figures, PEER);
    json_t *line = json_pack(
        "{ss ss ss* ss* sf ss? so? ss* ss* so* so* ss* so* so* so*}", "case", bench_case->name, "device",
        setting->device, "neighbour", setting->neighbour, "input", setting->input, "ours_us",
        time_of(bench_case, ours), "peer", peer ? peer->name : NULL, "peer_us", json_time(bench_case, peer),
        "remark", *figures->remark ? figures->remark : NULL, "flaw", figures->flaw, "neighbour_rate",
        json_rate(ours), "peer_neighbour_rate", json_rate(peer), "rate_unit", figures->rate_unit, "cpu_us",
        json_time(bench_case, fastest(bench_case, figures, CPU_ASIDE)), "percentiles_us",
        json_percentiles(ours), "peer_percentiles_us", json_percentiles(peer));
    struct finding findings[MOST_FINDINGS];
    for (unsigned i = 0, count = list_findings(bench_case, figures, findings); i < count; i++)
        add_finding(line, &findings[i]);
    if (!peer && bench_case->goal_speedup)
        json_object_set_new(line, "speedup_goal", json_real(bench_case->goal_speedup));
    json_t *all = json_array();
    for (const struct figure *figure = figures->list; figure < figures->list + figures->count; figure++)
        json_array_append_new(all, json_pack("{ss ss sf sf so*}", "name", figure->name, "way", figure->way,
                                             "us", time_of(bench_case, figure), "p50_us",
                                             figure->spread.p50_us, "neighbour_rate", json_rate(figure)));
    json_object_set_new(line, "all", all);
    json_dumpf(line, stdout, JSON_REAL_PRECISION(6));
    putchar('\n');
    json_decref(line);
}

static void print_figure(const struct bench_case *bench_case, const struct figures *figures,
                         const struct figure *figure)
{
    printf("  %10.2f", figure->spread.p50_us);
    if (bench_case->p99)
        printf("  %10.2f", figure->spread.p99_us);
    printf("  %s %s", figure->name, figure->way);
    if (figure->spread.neighbour_rate)
        printf(" (neighbour: %.1f %s)", figure->spread.neighbour_rate, figures->rate_unit);
    putchar('\n');
}

void report_case_text(const struct bench_case *bench_case, const struct figures *figures,
                      const struct setting *setting)
{
    struct finding findings[MOST_FINDINGS];
    printf("%s on %s", bench_case->name, setting->device);
    if (setting->neighbour)
        printf(" beside %s", setting->neighbour);
    if (setting->input)
        printf(" (%s)", setting->input);
    for (unsigned i = 0, count = list_findings(bench_case, figures, findings); i < count; i++) {
        printf("%s %.2f%s", i ? "," : ":", findings[i].value, findings[i].words);
        if (goal_of(&findings[i]))
            printf(" (goal %g: %s)", goal_of(&findings[i]), is_met(&findings[i]) ? "met" : "missed");
    }
    printf("%s%s\n", *figures->remark ? ", " : "", figures->remark);
    if (bench_case->p99)
        printf("  %10s  %10s\n", "p50", "p99");
    for (const struct figure *figure = figures->list; figure < figures->list + figures->count; figure++)
        if (figures->count > 1 || bench_case->p99)
            print_figure(bench_case, figures, figure);
}
