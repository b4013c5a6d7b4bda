#include "bench/cases.h"

#include "bench/peers.h"

/* Cases that start an lkd of their own come first, since the others leave the stage's running. */
const struct bench_case cases[] = {
    {"roundtrip/empty", bench_roundtrip, .goal_speedup = 2.3},
    {"roundtrip/empty-p99", bench_roundtrip, .goal_speedup = 3, .p99 = true},
    {"throughput/empty", bench_throughput, .goal_us = 2.5},
    {"idle/cpu", bench_idle, .goal_us = 10000, .always_cpu = true},
    {"spmv/small", bench_control_alone, SPMV_SMALL, .goal_speedup = 2.2},
    {"spmv/stencil", bench_alone, SPMV_STENCIL, .goal_speedup = 1.5, .may_neighbour = true},
    {"spmv/fem", bench_alone, SPMV_FEM, .goal_speedup = 1.3, .may_neighbour = true},
    {"spmv/random", bench_alone, SPMV_RANDOM, .goal_speedup = 1, .may_neighbour = true},
    {"spmv/powerlaw", bench_alone, SPMV_POWERLAW, .goal_speedup = 1.1, .may_neighbour = true},
    {"spmv/coo", bench_alone, SPMV_COO, .goal_speedup = 1.1, .may_neighbour = true},
    {"spmv/real", bench_mean, SPMV_REAL, .goal_speedup = 1.7, .may_neighbour = true},
    {"spmv/dense", bench_alone, SPMV_DENSE, .goal_speedup = 1.5, .may_neighbour = true},
    {"bfs/road", bench_levels, BFS_ROAD, .goal_speedup = 1.3, .may_neighbour = true},
    {"bfs/small", bench_alone, BFS_SMALL, .goal_speedup = 2, .goal_us = 120, .may_neighbour = true},
    {"bfs/kronecker", bench_alone, BFS_KRONECKER, .goal_speedup = 4, .goal_us = 500, .may_neighbour = true},
    {"poisson/63x63", bench_methods, POISSON_63_2D, .goal_speedup = 1.8},
    {"poisson/255x255", bench_methods, POISSON_255_2D, .goal_speedup = 1.5},
    {"poisson/1023x1023", bench_methods, POISSON_1023_2D, .goal_speedup = 1.5},
    {"poisson/4095x4095", bench_methods, POISSON_4095_2D, .goal_speedup = 1.5, .goal_us = 600,
     .may_neighbour = true},
    {"poisson/63x63x63", bench_methods, POISSON_63_3D, .goal_speedup = 1.3},
    {"poisson/255x255x255", bench_methods, POISSON_255_3D, .goal_speedup = 1.5, .goal_us = 700,
     .may_neighbour = true},
    {"poisson/1000x1000", bench_methods, POISSON_1000_2D, .goal_speedup = 1},
    {"isolation/guarded-p99", bench_guarded, .goal_speedup = 2.8, .p99 = true, .any_neighbour = true,
     .peer_loads = 1 << GREEN_BESIDE_WORK},
    {"isolation/lent-p99", bench_lent, .goal_speedup = 2, .p99 = true, .any_neighbour = true,
     .peer_loads = 1 << GREEN_BESIDE_WORK},
    {"isolation/upload-p99", bench_upload, .goal_speedup = 1.5, .p99 = true,
     .peer_loads = 1 << GREEN_BESIDE_UPLOAD},
    {"preempt/urgent-p99", bench_urgent, .goal_speedup = 12, .p99 = true, .any_neighbour = true,
     .peer_loads = 1 << URGENT_BESIDE_WORK},
    {"preempt/recall-p99", bench_recall, .goal_us = 20, .p99 = true, .any_neighbour = true},
    {"partition/resize", bench_resize, SPMV_STENCIL, .goal_speedup = 20, .goal_us = 80},
};
_Static_assert(sizeof cases / sizeof *cases == CASES, "CASES counts the table's rows");
