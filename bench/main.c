/* lkbench: the table of cases, and which to run. docs/benchmarks.md gives the method. */
#include <argp.h>
#include <stdlib.h>
#include <string.h>

#include "bench/peers.h"
#include "bench/report.h"
#include "bench/stage.h"

/* Cases that start an lkd of their own come first, since the others leave the stage's running. */
static const struct bench_case cases[] = {
    {"roundtrip/empty", bench_roundtrip, .goal_speedup = 2.3},
    {"roundtrip/empty-p99", bench_roundtrip, .goal_speedup = 3, .p99 = true},
    {"throughput/empty", bench_throughput, .goal_us = 2.5},
    {"idle/cpu", bench_idle, .goal_us = 10000, .always_cpu = true},
    {"spmv/small", bench_spmv_small, .goal_speedup = 2.2},
    {"spmv/stencil", bench_spmv_stencil, .goal_speedup = 1.25},
    {"isolation/guarded-p99", bench_guarded, .goal_speedup = 2.8, .p99 = true},
    {"isolation/lent-p99", bench_lent, .goal_speedup = 2, .p99 = true},
    {"isolation/upload-p99", bench_upload, .goal_speedup = 1.5, .p99 = true},
    {"preempt/urgent-p99", bench_urgent, .goal_speedup = 12, .p99 = true},
    {"preempt/recall-p99", bench_recall, .goal_us = 20, .p99 = true},
    {"partition/resize", bench_resize, .goal_speedup = 20, .goal_us = 80},
};
enum { CASES = sizeof cases / sizeof *cases, NO_PEERS = 0x100 };

struct options {
    bool json, no_peers, any_chosen, chosen[CASES];
};

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    struct options *options = state->input;
    if (key == 'j' || key == NO_PEERS) {
        *(key == 'j' ? &options->json : &options->no_peers) = true;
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
        {"json", 'j', NULL, 0, "Print a line of JSON for each case", 0},
        {"no-peers", NO_PEERS, NULL, 0, "Time lkd alone", 0},
        {0}};
    static const struct argp parser = {.options = table,
                                       .parser = parse_option,
                                       .args_doc = "[CASE-PREFIX...]",
                                       .doc = "Times lkd beside its peers, on the GPU if there is one."};
    struct options options = {0};
    argp_err_exit_status = 2;
    if (argp_parse(&parser, argc, argv, 0, NULL, &options) != 0)
        return argp_err_exit_status;

    const char *gpu = peers_gpu();
    struct mode mode = {.gpu = gpu != NULL, .peers = gpu && !options.no_peers};
    int status = EXIT_SUCCESS;
    const struct bench_case *last = NULL;
    struct figures figures;
    for (const struct bench_case *bench_case = cases; bench_case < cases + CASES; bench_case++) {
        if (options.any_chosen && !options.chosen[bench_case - cases])
            continue;
        if (!last || last->run != bench_case->run) {
            figures = (struct figures){0};
            bench_case->run(&figures, mode);
        }
        last = bench_case;
        (options.json ? report_json : report_text)(bench_case, &figures,
                                                   gpu && !bench_case->always_cpu ? gpu : "CPU");
        fflush(stdout);
        if (figures.flaw) {
            fprintf(stderr, "lkbench: %s does not count: %s\n", bench_case->name, figures.flaw);
            status = EXIT_FAILURE;
        }
    }
    stage_close();
    return status;
}
