/* What lkbench's cases are written with. An error, or a wrong answer of lkd's, ends the program. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Work that takes longer is stuck. */
#define PATIENCE_US 20e6

struct spread {
    double p50_us, p99_us;
    /* The rest of the distribution, or 0s unless there were 1,000 samples that each timed one call. */
    struct tails {
        double p1_us, p25_us, p75_us, p999_us;
    } tails;
    double neighbour_rate; /* meanwhile, or 0 */
};

/* The fastest PEER counts. The asides are only shown. */
enum role { OURS, PEER, ASIDE, CPU_ASIDE, PEER_ASIDE };

/* A further result of a case. It has a goal if one of its bounds is not 0. */
struct finding {
    const char *key, *words; /* for JSON, and for people */
    double value, at_least, at_most;
};

struct figures {
    struct figure {
        enum role role;
        const char *name; /* of a peer, whichever way it was run */
        char way[96];
        struct spread spread;
    } list[136];
    unsigned count;
    struct finding findings[2];
    double goal_us;        /* in place of the case's, unless it is 0 */
    const char *rate_unit; /* the neighbour's */
    char remark[96];
    const char *flaw; /* why the figures do not show what they should: lkbench goes on, but fails */
};

void figures_add(struct figures *figures, enum role role, const char *name, const char *way,
                 struct spread spread);

/* The role's figure with the lowest median or 99th percentile, or NULL if it has none. */
const struct figure *figures_fastest(const struct figures *figures, enum role role, bool p99);

/* Stretches every span of timing by this factor. scaled_ns() gives such a span. */
void measure_scale(double factor);
uint64_t scaled_ns(double seconds);

/* Warms `once` up, and then times each call on the host's clock, for about a second. */
struct spread measure(void (*once)(void *context), void *context);

/* The same for `seconds`, with a call at each multiple of `period_ns` that finds the last one ended. */
struct spread measure_periodic(void (*once)(void *context), void *context, uint64_t period_ns,
                               double seconds);

/* Times rounds of `turns` calls for `seconds`, and gives the mean call of each. */
struct spread measure_turns(void (*once)(void *context), void *context, unsigned turns, double seconds);

/* Calls `once` twice, and times the second call. */
struct spread measure_single(void (*once)(void *context), void *context);

/* Sorts the samples. There must be some. */
struct spread spread_of(uint64_t *samples_ns, size_t count);

/* The times of one of `count` equal parts. */
struct spread spread_over(struct spread whole, int64_t count);

void spin_until(uint64_t time_ns);

__attribute__((noreturn, format(printf, 1, 2))) void die(const char *format, ...);

/* Zeroed memory. */
void *allocate(size_t count, size_t size);

struct mode {
    bool gpu;                                    /* there is one */
    bool peers;                                  /* and they are wanted on it */
    bool cpu_aside;                              /* and so is the CPU back end */
    const struct workload *workload, *neighbour; /* the case's own, and the one that --neighbour names */
    unsigned peer_loads; /* a bit for each enum peer_load that some case will ask for with this neighbour */
};

/* The name of lkd's way on that back end. */
const char *backend_words(bool gpu);

/* Times the CPU back end and the peers, if the mode wants them. `each` has figures for each problem. */
void time_others(struct figures *each, struct mode mode, unsigned sms);

/* The cases. */
void bench_roundtrip(struct figures *figures, struct mode mode);
void bench_metrics(struct figures *figures, struct mode mode);
void bench_throughput(struct figures *figures, struct mode mode);
void bench_idle(struct figures *figures, struct mode mode);
void bench_alone(struct figures *figures, struct mode mode);
void bench_control_alone(struct figures *figures, struct mode mode);
void bench_levels(struct figures *figures, struct mode mode);
void bench_mean(struct figures *figures, struct mode mode);
void bench_both_places(struct figures *figures, struct mode mode);
void bench_iteration(struct figures *figures, struct mode mode);
void bench_step(struct figures *figures, struct mode mode);
void bench_sort(struct figures *figures, struct mode mode);
void bench_methods(struct figures *figures, struct mode mode);
void bench_generation(struct figures *figures, struct mode mode);
void bench_generation_with_peer(struct figures *figures, struct mode mode);
void bench_quality(struct figures *figures, struct mode mode);
void bench_slowdown(struct figures *figures, struct mode mode);
void bench_pause(struct figures *figures, struct mode mode);
void bench_guarded(struct figures *figures, struct mode mode);
void bench_lent(struct figures *figures, struct mode mode);
void bench_upload(struct figures *figures, struct mode mode);
void bench_urgent(struct figures *figures, struct mode mode);
void bench_recall(struct figures *figures, struct mode mode);
void bench_resize(struct figures *figures, struct mode mode);

/* Marks the workloads that bench_slowdown() times. */
void slowdown_wants(bool *wanted);

#ifdef __cplusplus
}
#endif

#endif
