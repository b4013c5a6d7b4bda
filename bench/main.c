/* lkbench: the table of cases, and how their figures are shown. docs/benchmarks.md gives the method. */
#include <argp.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "bench/peers.h"

static const struct bench_case {
    const char *name;
    void (*run)(struct figures *figures, bool gpu); /* neighbours that share one share its figures */
    double goal_speedup, goal_us;                   /* one or the other */
    bool p99, always_cpu;
} cases[] = {
    {"roundtrip/empty", bench_roundtrip, .goal_speedup = 2.3},
    {"roundtrip/empty-p99", bench_roundtrip, .goal_speedup = 3, .p99 = true},
    {"throughput/empty", bench_throughput, .goal_us = 2.5},
    {"idle/cpu", bench_idle, .goal_us = 10000, .always_cpu = true},
    {"spmv/small", bench_spmv_small, .goal_speedup = 2.2},
    {"spmv/stencil", bench_spmv_stencil, .goal_speedup = 1.25},
};
enum { CASES = sizeof cases / sizeof *cases };

struct options {
    bool json, any_chosen, chosen[CASES];
};

static double time_of(const struct bench_case *bench_case, const struct figure *figure)
{
    return bench_case->p99 ? figure->spread.p99_us : figure->spread.p50_us;
}

static const struct figure *fastest(const struct bench_case *bench_case, const struct figures *figures,
                                    enum role role)
{
    const struct figure *best = NULL;
    for (const struct figure *figure = figures->list; figure < figures->list + figures->count; figure++)
        if (figure->role == role && (!best || time_of(bench_case, figure) < time_of(bench_case, best)))
            best = figure;
    return best;
}

static void print_json(const struct bench_case *bench_case, const struct figures *figures, const char *device)
{
    const struct figure *ours = fastest(bench_case, figures, OURS),
                        *peer = fastest(bench_case, figures, PEER);
    json_t *all = json_array();
    for (const struct figure *figure = figures->list; figure < figures->list + figures->count; figure++)
        json_array_append_new(all, json_pack("{ss ss sf}", "name", figure->name, "way", figure->way, "us",
                                             time_of(bench_case, figure)));
    json_t *line = json_pack("{ss ss sf ss? so? ss* so}", "case", bench_case->name, "device", device,
                             "ours_us", time_of(bench_case, ours), "peer", peer ? peer->name : NULL,
                             "peer_us", peer ? json_real(time_of(bench_case, peer)) : NULL, "remark",
                             *figures->remark ? figures->remark : NULL, "all", all);
    json_dumpf(line, stdout, JSON_REAL_PRECISION(6));
    putchar('\n');
    json_decref(line);
}

static void print_text(const struct bench_case *bench_case, const struct figures *figures, const char *device)
{
    const struct figure *ours = fastest(bench_case, figures, OURS),
                        *peer = fastest(bench_case, figures, PEER);
    double us = time_of(bench_case, ours);
    printf("%s on %s: %.2f us", bench_case->name, device, us);
    if (*figures->remark)
        printf(", %s", figures->remark);
    if (peer) {
        double speedup = time_of(bench_case, peer) / us;
        printf(", %.2fx as fast as %s (goal %gx: %s)", speedup, peer->name, bench_case->goal_speedup,
               speedup >= bench_case->goal_speedup ? "met" : "missed");
    } else if (bench_case->goal_us) {
        printf(" (goal %g us: %s)", bench_case->goal_us, us <= bench_case->goal_us ? "met" : "missed");
    }
    putchar('\n');
    for (const struct figure *figure = figures->list; figure < figures->list + figures->count; figure++)
        if (figures->count > 1)
            printf("  %10.2f  %s %s\n", time_of(bench_case, figure), figure->name, figure->way);
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    struct options *options = state->input;
    if (key == 'j') {
        options->json = true;
        return 0;
    }
    if (key != ARGP_KEY_ARG)
        return ARGP_ERR_UNKNOWN;
    bool found = false;
    for (unsigned i = 0; i < CASES; i++)
        if (strncmp(cases[i].name, text, strlen(text)) == 0)
            found = options->any_chosen = options->chosen[i] = true;
    if (found)
        return 0;
    fprintf(stderr, "lkbench: no case starts with \"%s\"; there are:", text);
    for (unsigned i = 0; i < CASES; i++)
        fprintf(stderr, " %s", cases[i].name);
    fputc('\n', stderr);
    return EINVAL;
}

int main(int argc, char **argv)
{
    static const struct argp_option table[] = {
        {"json", 'j', NULL, 0, "Print a line of JSON for each case", 0}, {0}};
    static const struct argp parser = {.options = table,
                                       .parser = parse_option,
                                       .args_doc = "[CASE-PREFIX...]",
                                       .doc = "Times lkd beside its peers, on the GPU if there is one."};
    struct options options = {0};
    argp_err_exit_status = 2;
    if (argp_parse(&parser, argc, argv, 0, NULL, &options) != 0)
        return argp_err_exit_status;

    const char *gpu = peers_gpu();
    const struct bench_case *last = NULL;
    struct figures figures;
    for (const struct bench_case *bench_case = cases; bench_case < cases + CASES; bench_case++) {
        if (options.any_chosen && !options.chosen[bench_case - cases])
            continue;
        if (!last || last->run != bench_case->run) {
            figures = (struct figures){0};
            bench_case->run(&figures, gpu != NULL);
        }
        last = bench_case;
        (options.json ? print_json : print_text)(bench_case, &figures,
                                                 gpu && !bench_case->always_cpu ? gpu : "CPU");
        fflush(stdout);
    }
    return 0;
}
