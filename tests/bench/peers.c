/* lkbench's peers, which need a GPU. */
#include "tests/bench/lines.h"

START_TEST(dense_product_and_search_have_their_own_peers)
{
    json_t *lines = lines_of(shell("lkbench --json --no-cpu --seconds 0.02 spmv/dense bfs/small"));
    ck_assert_pstr_eq(line_text(lines, 0, "peer"), "cuBLAS");
    ck_assert_pstr_eq(line_text(lines, 1, "peer"), "launch per level");
    json_decref(lines);
}
END_TEST

/* A way that cannot be set up, or that gives a wrong answer, is skipped. None may be. */
static struct outcome run_with_every_way(const char *cases)
{
    struct outcome run = shell("lkbench --no-cpu --seconds 0.02 %s", cases);
    ck_assert_msg(run.status == 0 && !strstr(run.err, "skipping"), "%.2000s", run.err);
    return run;
}

START_TEST(poisson_solve_has_both_peers_and_all_their_ways_are_right)
{
    struct outcome run = run_with_every_way("poisson/63x63 poisson/1000");
    assert_contains(run.out, "cuFFT half-length, in a graph");
    assert_contains(run.out, "cuBLAS padded, in a graph");
}
END_TEST

START_TEST(all_ways_of_the_genetic_peer_evolve_as_lkd_does)
{
    struct outcome run = run_with_every_way("ga/small ga/large");
    assert_contains(run.out, "CUDA graph ranking on a branch");
    assert_contains(run.out, "CUDA graph fused into one kernel");
}
END_TEST

START_TEST(all_ways_of_the_peers_of_kernels_and_gradients_are_right)
{
    struct outcome run = run_with_every_way("kernel/ chain/ cg/small");
    assert_contains(run.out, "launch blocks of 256, on pinned vectors, in a graph");
    assert_contains(run.out, "overlapping all, in a graph");
    assert_contains(run.out, "ALG2, geam, x on a branch, in a graph");
    assert_contains(run.out, "with fused kernels for cuBLAS, in a graph");
}
END_TEST

START_TEST(all_ways_of_the_peers_of_arrays_and_bodies_are_right)
{
    struct outcome run = run_with_every_way("sort/small saxpy/ transpose/ nbody/small");
    assert_contains(run.out, "CUB DeviceRadixSort, in a graph");
    assert_contains(run.out, "cuBLAS saxpy, in a graph");
    assert_contains(run.out, "cuBLAS geam of A, in a graph");
    assert_contains(run.out, "launch per step one thread a body, blocks of ");
}
END_TEST

SUITE(lkbench_peers)
{
    suite_add(dense_product_and_search_have_their_own_peers, GPU_ONLY);
    suite_add(poisson_solve_has_both_peers_and_all_their_ways_are_right, GPU_ONLY);
    suite_add(all_ways_of_the_genetic_peer_evolve_as_lkd_does, GPU_ONLY);
    suite_add(all_ways_of_the_peers_of_kernels_and_gradients_are_right, GPU_ONLY);
    suite_add(all_ways_of_the_peers_of_arrays_and_bodies_are_right, GPU_ONLY);
}
