/* What can be fuzzed. docs/fuzzing.md describes each target's input. */
#ifndef FUZZ_TARGETS_H
#define FUZZ_TARGETS_H

#include <err.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

struct span {
    const char *at;
    size_t size;
};

/*
 * Tries one input, with its files in the working directory, and says whether the product took all of it.
 * `file` is the name under which a reader gets it. A finding ends the process.
 */
typedef bool target_fn(struct span input, const char *file);

struct target {
    const char *name;
    target_fn *try;
    const char *file;
};

/* One without a name ends it. */
extern const struct target targets[];

/* Exits if there is none. */
const struct target *target_named(const char *name);

target_fn try_requests;                               /* requests.c */
target_fn try_data, try_tsp, try_tour;                /* readers.c */
target_fn try_npy, try_npz, try_tar, try_checkpoint;  /* packed.c */
target_fn try_configuration, try_tuning, try_formula; /* settings.c */

/*
 * How long a request may wait for a job before the input goes on, or -1 for as long as it takes. A mutant's
 * job may well be endless, which is no finding.
 */
extern int patience_ms;
enum { PATIENCE_FOR_MUTANTS_MS = 20 };

#define require(condition) \
    ((condition) ? (void)0 : (warnx("%s:%d: false: %s", __FILE__, __LINE__, #condition), abort()))

/* Cuts the next line off, without its end. False if there is none. */
bool span_line(struct span *rest, struct span *line);

#endif
