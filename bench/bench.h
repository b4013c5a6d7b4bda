/* What lkbench's cases are written with. A case that meets an error or a wrong answer ends the program. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct spread {
    double p50_us, p99_us;
};

/* The fastest PEER counts. An ASIDE is only shown. */
enum role { OURS, PEER, ASIDE };

struct figures {
    struct figure {
        enum role role;
        const char *name; /* of a peer, whichever way it was run */
        char way[64];
        struct spread spread;
    } list[24];
    unsigned count;
    char remark[96];
};

void figures_add(struct figures *figures, enum role role, const char *name, const char *way,
                 struct spread spread);

/* Warms `once` up, and then times each call on the host's clock, for about a second. */
struct spread measure(void (*once)(void *context), void *context);

__attribute__((noreturn, format(printf, 1, 2))) void die(const char *format, ...);

/* Zeroed memory. */
void *allocate(size_t count, size_t size);

/* The cases. `gpu` says whether there is one. */
void bench_roundtrip(struct figures *figures, bool gpu);
void bench_throughput(struct figures *figures, bool gpu);
void bench_idle(struct figures *figures, bool gpu);
void bench_spmv_small(struct figures *figures, bool gpu);
void bench_spmv_stencil(struct figures *figures, bool gpu);

#ifdef __cplusplus
}
#endif

#endif
