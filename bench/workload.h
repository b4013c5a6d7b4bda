/* The work that a case times alone, and that a neighbour repeats: one problem, or one for each of some files.
 */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "bench/problem.h"

#ifdef __cplusplus
extern "C" {
#endif

enum workload_name {
    NO_WORKLOAD,
    SPMV_SMALL, /* the control job's, and so no neighbour's */
    SPMV_STENCIL,
    SPMV_FEM,
    SPMV_RANDOM,
    SPMV_POWERLAW,
    SPMV_COO,
    SPMV_REAL,
    SPMV_DENSE,
    BFS_ROAD,
    BFS_SMALL,
    BFS_KRONECKER,
    POISSON_63_2D,
    POISSON_255_2D,
    POISSON_1023_2D,
    POISSON_4095_2D,
    POISSON_63_3D,
    POISSON_255_3D,
    POISSON_1000_2D,
    GA_SMALL,
    GA_LARGE,
    GA_ISLAND,
    GA_GENOMES,
    GA_MUTANTS,
    GA_TOURS_1000,
    GA_TOURS_8192,
    GA_PCB442,
    GA_GR666,
    KERNEL_SMALL,
    CHAIN_TEN,
    CG_SMALL,
    CG_LARGE,
    SORT_SMALL,
    SORT_LARGE,
    SAXPY_LARGE,
    TRANSPOSE_LARGE,
    NBODY_SMALL,
    NBODY_LARGE,
    WORKLOADS
};

enum { MOST_PROBLEMS = 32 };

/* At most, in a job on the CPU back end. They are slow enough there to hide what a job costs. */
enum { CPU_GENERATIONS = 8 };

struct workload {
    void (*pose)(struct problem *problem, const char *source);
    const char *source;      /* NULL for public data */
    const char *cpu_source;  /* a smaller one for a host without a GPU, or NULL */
    const char *public_file; /* within the public data, or NULL for all its matrices */
    lk_format format;
    bool on_host;
    unsigned steps;        /* of a kernel or of bodies, or iterations of a system */
    bool light;            /* its jobs leave most of a card idle */
    bool slow_on_cpu;      /* so beside a GPU the CPU back end times one job, of one step */
    double recall_goal_us; /* beside it, if not the usual one */

    /* A population. Its source completes `ga`. */
    lk_ga_problem ga;
    int64_t generations; /* in a job */
    double optimum;      /* as TSPLIB publishes it */

    /* From workloads_prepare(). */
    const char *input; /* the source, file or folder that was used */
    struct problem *problems;
    unsigned count; /* 0 if the files are absent */
};

/* Poses the problems of those that are wanted, each workload in a thread of its own. Returns when all have.
 */
void workloads_prepare(const bool wanted[WORKLOADS], bool gpu);

const struct workload *workload_get(enum workload_name name);

#ifdef __cplusplus
}
#endif

#endif
