#include "bench/workload.h"

#include <dirent.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "bench/bench.h"
#include "bench/pose.h"

static struct workload workloads[WORKLOADS] = {
    [SPMV_SMALL] = {pose_sparse, "grid:64x64", .on_host = true},
    [SPMV_STENCIL] = {pose_sparse, "grid:4096x4096", .cpu_source = "grid:512x512"},
    [SPMV_FEM] = {pose_sparse, "fem:60x60x60", .cpu_source = "fem:18x18x18"},
    [SPMV_RANDOM] = {pose_sparse, "random:4000000", .cpu_source = "random:80000"},
    [SPMV_POWERLAW] = {pose_sparse, "kronecker:21", .cpu_source = "kronecker:15"},
    [SPMV_COO] = {pose_sparse, "kronecker:21", .cpu_source = "kronecker:15", .format = LK_FORMAT_COO},
    [SPMV_REAL] = {pose_sparse, .light = true},
    [SPMV_DENSE] = {pose_dense, "dense:1024x2048", .on_host = true, .light = true},
    [BFS_ROAD] = {pose_central_search, "road:1400x1400", .cpu_source = "road:256x256", .light = true},
    [BFS_SMALL] = {pose_central_search, "road:64x64", .light = true},
    [BFS_KRONECKER] = {pose_random_searches, "kronecker:21", .cpu_source = "kronecker:15"},
    [POISSON_63_2D] = {pose_grid, "63x63"},
    [POISSON_255_2D] = {pose_grid, "255x255"},
    [POISSON_1023_2D] = {pose_grid, "1023x1023", .cpu_source = "127x127"},
    [POISSON_4095_2D] = {pose_grid, "4095x4095", .cpu_source = "255x255", .recall_goal_us = 40},
    [POISSON_63_3D] = {pose_grid, "63x63x63", .cpu_source = "15x15x15"},
    [POISSON_255_3D] = {pose_grid, "255x255x255", .cpu_source = "31x31x31", .recall_goal_us = 40},
    [POISSON_1000_2D] = {pose_grid, "1000x1000", .cpu_source = "142x142"},
    [GA_SMALL] = {pose_numbers, "1024 of 32 genes", .light = true, .recall_goal_us = 40,
                  .ga = {LK_FITNESS_RASTRIGIN, .precision = LK_F32}, .generations = 256},
    [GA_LARGE] = {pose_numbers, "65536 of 32 genes", .cpu_source = "2048 of 32 genes", .recall_goal_us = 40,
                  .ga = {LK_FITNESS_RASTRIGIN, .precision = LK_F32}, .generations = 128},
    [GA_ISLAND] = {pose_numbers, "65536 of 32 genes", .cpu_source = "8192 of 32 genes", .recall_goal_us = 40,
                   .ga = {LK_FITNESS_RASTRIGIN, .precision = LK_F32, .options = {.elites = 32, .islands = 1}},
                   .generations = 16},
    [GA_GENOMES] = {pose_numbers, "256 of 16384 genes", .cpu_source = "64 of 2048 genes",
                    .recall_goal_us = 40,
                    .ga = {LK_FITNESS_ACKLEY, .precision = LK_F64, .options = {.elites = 32}},
                    .generations = 16},
    [GA_MUTANTS] = {pose_numbers, "65536 of 1024 genes", .cpu_source = "128 of 1024 genes",
                    .recall_goal_us = 40,
                    .ga = {LK_FITNESS_ACKLEY, .precision = LK_F32,
                           .options = {.tournament = 16,
                                       .elites = 32,
                                       .mutation = LK_MUTATION_GAUSSIAN,
                                       .mutation_rate = 0.3}},
                    .generations = 4},
    [GA_TOURS_1000] = {pose_random_tours, "1024 of cities:1000", .cpu_source = "16 of cities:1000",
                       .recall_goal_us = 40, .generations = 1},
    [GA_TOURS_8192] = {pose_random_tours, "128 of cities:8192", .cpu_source = "4 of cities:2048",
                       .recall_goal_us = 40, .generations = 1},
    [GA_PCB442] = {pose_cities, .public_file = "tsp/pcb442.tsp", .ga = {.size = 256}, .optimum = 50778},
    [GA_GR666] = {pose_cities, .public_file = "tsp/gr666.tsp", .ga = {.size = 256}, .optimum = 294358},
    [KERNEL_SMALL] = {pose_kernel, "4096 points", .on_host = true, .steps = 1},
    [CHAIN_TEN] = {pose_kernel, "1024 points", .steps = 10},
    [CG_SMALL] = {pose_system, "grid:128x128", .steps = 200},
    [CG_LARGE] = {pose_system, "grid:2048x2048", .cpu_source = "grid:256x256", .steps = 50},
    [SORT_SMALL] = {pose_keys, "65536 keys", .light = true, .recall_goal_us = 40},
    [SORT_LARGE] = {pose_keys, "67108864 keys", .cpu_source = "524288 keys", .slow_on_cpu = true,
                    .recall_goal_us = 40},
    [SAXPY_LARGE] = {pose_saxpy, "67108864 numbers", .cpu_source = "4194304 numbers", .recall_goal_us = 40},
    [TRANSPOSE_LARGE] = {pose_transpose, "8192x8192", .cpu_source = "1024x1024", .recall_goal_us = 40},
    [NBODY_SMALL] = {pose_bodies, "1024 bodies", .steps = 100, .light = true, .recall_goal_us = 40},
    [NBODY_LARGE] = {pose_bodies, "65536 bodies", .cpu_source = "2048 bodies", .steps = 4,
                     .slow_on_cpu = true, .recall_goal_us = 40},
};

const struct workload *workload_get(enum workload_name name)
{
    return &workloads[name];
}

static void add_problem(struct workload *workload, const char *name, const char *source)
{
    if (workload->count == MOST_PROBLEMS)
        die("%s has more than %d matrices", workload->input, MOST_PROBLEMS);
    struct problem *problem = &workload->problems[workload->count++];
    *problem = (struct problem){.format = workload->format,
                                .on_host = workload->on_host,
                                .steps = workload->steps,
                                .ga = workload->ga,
                                .generations = workload->generations};
    snprintf(problem->name, sizeof problem->name, "%.*s", (int)sizeof problem->name - 1, name);
    workload->pose(problem, source);
}

static int is_matrix_file(const struct dirent *file)
{
    return file->d_name[0] != '.' && strstr(file->d_name, ".mtx");
}

static void add_files(struct workload *workload)
{
    struct dirent **files = NULL;
    int count = scandir(workload->input, &files, is_matrix_file, alphasort);
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX + NAME_MAX + 2];
        snprintf(path, sizeof path, "%s/%s", workload->input, files[i]->d_name);
        const struct sparse *a = shared_matrix(path);
        /* Without entries there is no product to time. */
        if (a->offsets[a->rows])
            add_problem(workload, files[i]->d_name, path);
        free(files[i]);
    }
    free(files);
}

static void *prepare(void *context)
{
    struct workload *workload = context;
    workload->problems = allocate(workload->source ? 1 : MOST_PROBLEMS, sizeof *workload->problems);
    if (workload->source)
        add_problem(workload, workload->input, workload->input);
    else if (!workload->public_file)
        add_files(workload);
    else if (access(workload->input, F_OK) == 0)
        add_problem(workload, workload->public_file, workload->input);
    return NULL;
}

static const char *input_of(const struct workload *workload, bool gpu)
{
    if (workload->source)
        return gpu || !workload->cpu_source ? workload->source : workload->cpu_source;
    const char *data = getenv("LK_TEST_DATA");
    char *path = allocate(PATH_MAX, 1);
    snprintf(path, PATH_MAX, "%s/%s", data && *data ? data : "../shared/data",
             workload->public_file ? workload->public_file : "matrices");
    return path;
}

void workloads_prepare(const bool wanted[WORKLOADS], bool gpu)
{
    pthread_t threads[WORKLOADS];
    unsigned started = 0;
    for (unsigned i = NO_WORKLOAD + 1; i < WORKLOADS; i++) {
        if (!wanted[i])
            continue;
        workloads[i].input = input_of(&workloads[i], gpu);
        if (!gpu)
            workloads[i].generations = MIN(workloads[i].generations, CPU_GENERATIONS);
        if (pthread_create(&threads[started++], NULL, prepare, &workloads[i]) != 0)
            die("cannot start a thread");
    }
    while (started)
        pthread_join(threads[--started], NULL);
}
