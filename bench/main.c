/* lkbench: runs the chosen cases. docs/benchmarks.md gives the method. */
#include <stdio.h>
#include <stdlib.h>

#include "bench/options.h"
#include "bench/peers.h"
#include "bench/report.h"
#include "bench/stage.h"

/* The cases with a choice of neighbour run in a pass for each. The others run in the first pass. */
struct pass {
    const struct options *options;
    const char *gpu;
    const struct bench_case *neighbour;
    bool first;
};

static void prepare_inputs(const struct options *options, bool gpu)
{
    bool wanted[WORKLOADS] = {[SPMV_SMALL] = true}, neighbours = false;
    for (unsigned i = 0; i < CASES; i++) {
        wanted[cases[i].workload] |= options->chosen[i];
        if (options->chosen[i] && cases[i].wants)
            cases[i].wants(wanted);
        neighbours |= options->chosen[i] && cases[i].any_neighbour;
    }
    for (unsigned i = 0; i < CASES; i++)
        wanted[cases[i].workload] |= neighbours && options->neighbours[i];
    workloads_prepare(wanted, gpu);
}

static bool is_due(const struct pass *pass, unsigned index)
{
    return pass->options->chosen[index] && (pass->first || cases[index].any_neighbour);
}

static struct mode mode_of(const struct pass *pass)
{
    struct mode mode = {.gpu = pass->gpu != NULL,
                        .peers = pass->gpu && !pass->options->no_peers,
                        .cpu_aside = pass->gpu && !pass->options->no_cpu,
                        .neighbour = workload_get(pass->neighbour->workload)};
    for (unsigned i = 0; i < CASES; i++)
        if (is_due(pass, i))
            mode.peer_loads |= cases[i].peer_loads;
    return mode;
}

/* Returns whether all its figures count. */
static bool run_pass(const struct pass *pass)
{
    static struct figures figures;
    struct mode mode = mode_of(pass);
    const struct bench_case *last = NULL;
    bool good = true;
    for (unsigned i = 0; i < CASES; i++) {
        if (!is_due(pass, i))
            continue;
        const struct bench_case *bench_case = &cases[i];
        mode.workload = workload_get(bench_case->workload);
        const struct workload *work = bench_case->any_neighbour ? mode.neighbour : mode.workload;
        if (work->input && !work->count) {
            fprintf(stderr, "lkbench: skipping %s: %s %s (set LK_TEST_DATA)\n", bench_case->name, work->input,
                    work->public_file ? "does not exist" : "has no matrices");
            continue;
        }
        if (!last || last->run != bench_case->run || last->workload != bench_case->workload) {
            figures = (struct figures){0};
            bench_case->run(&figures, mode);
        }
        last = bench_case;
        struct setting setting = {.device = pass->gpu && !bench_case->always_cpu ? pass->gpu : "CPU",
                                  .input = work->input,
                                  .neighbour = bench_case->any_neighbour ? pass->neighbour->name : NULL};
        (pass->options->json ? report_case_json : report_case_text)(bench_case, &figures, &setting);
        fflush(stdout);
        if (figures.flaw) {
            fprintf(stderr, "lkbench: %s does not count: %s\n", bench_case->name, figures.flaw);
            good = false;
        }
    }
    stage_close();
    return good;
}

int main(int argc, char **argv)
{
    struct options options = options_parse(argc, argv);
    struct pass pass = {.options = &options, .gpu = peers_gpu(), .first = true};
    measure_scale(options.seconds);
    prepare_inputs(&options, pass.gpu != NULL);
    bool good = true;
    for (unsigned i = 0; i < CASES; i++) {
        if (!options.neighbours[i])
            continue;
        pass.neighbour = &cases[i];
        good &= run_pass(&pass);
        pass.first = false;
    }
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
