/* A population of any size for the tests of its kernels, with a copy on the host whose genes are doubles. */
#ifndef TESTS_GA_HERD_H
#define TESTS_GA_HERD_H

#include "tests/client/census.h"

/* For loops over genes: unlike ck_assert_msg(), it costs nothing while the condition holds. */
#define require(condition, ...)        \
    do {                               \
        if (!(condition))              \
            ck_abort_msg(__VA_ARGS__); \
    } while (0)

enum { HERD_ROWS = 64 };

struct herd {
    lk_client *client;
    lk_population *population;
    lk_ga_problem problem; /* as it is in force, with the bounds and distances that were given */
    size_t genes, size;
    char name[160]; /* for messages */

    double *genomes, *fitness, *best_genome;
    lk_ga_statistics history[HERD_ROWS];
    size_t history_count;
    int64_t generation, best_generation;
    double best_fitness;
};

/* The problem's arrays must outlive the herd. Its copy is all zeros until it is read. */
struct herd *herd_create(lk_client *client, lk_ga_problem problem);
void herd_free(struct herd *herd);

double *herd_genome(const struct herd *herd, size_t individual);

void herd_read(struct herd *herd);

/* Runs one job of so many generations, and reads. */
void herd_advance(struct herd *herd, int64_t generations);

/* These take `genomes` and `fitness` from the copy, or give them to it. A put replaces every individual. */
void herd_ask(struct herd *herd);
void herd_tell(struct herd *herd);
void herd_put(struct herd *herd);

/* Makes the copy generation 0 of an own fitness, and asks for its children. */
void herd_breed(struct herd *herd);

/* Every gene of the copy is within the bounds that were given, and every permutation is one. */
void herd_assert_valid(const struct herd *herd);

/* The copies have the same bits. */
void herd_assert_same(const struct herd *herd, const struct herd *other);

/* The length of a closed tour, by the problem's distances. */
int64_t herd_tour_length(const struct herd *herd, const double *tour);

/* Seeded distances from `least` to `most`, on the diagonal too, for the caller to free. */
int32_t *random_distances(size_t cities, int64_t least, int64_t most, bool is_symmetric);

#endif
