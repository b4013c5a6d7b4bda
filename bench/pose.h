/*
 * Each of these completes a problem from a source, as docs/formats.md describes them, with what judges its
 * answer on the host. Threads may do so side by side.
 */
#ifndef BENCH_POSE_H
#define BENCH_POSE_H

#include "bench/problem.h"
#include "client/formats/formats.h"

/* In double precision, real or complex as the matrix is, with a random x. */
void pose_sparse(struct problem *problem, const char *source);

/* The same in single precision, for a real matrix that has all its entries. */
void pose_dense(struct problem *problem, const char *source);

/* Steps of bench/modules/limiter.c on a random x. The source gives its length: "4096 points". */
void pose_kernel(struct problem *problem, const char *source);

/* Iterations of conjugate gradients from 0, with a random right-hand side. */
void pose_system(struct problem *problem, const char *source);

/* A search of a square grid, from the vertex of its largest component that lies nearest to the centre. */
void pose_central_search(struct problem *problem, const char *source);

/* Searches of a matrix's pattern from random roots that have arcs, as in Graph500. */
void pose_random_searches(struct problem *problem, const char *source);

/* A Poisson solve of a random f, with zeros on the walls. The source is a square or cube: "63x63". */
void pose_grid(struct problem *problem, const char *source);

/* A population of real genes. The source gives its size and theirs: "1024 of 32 genes". */
void pose_numbers(struct problem *problem, const char *source);

/* A population of tours, whose size is set. */
void pose_cities(struct problem *problem, const char *source);

/* One that each job starts with random tours, so that local search never runs out: "128 of cities:8192". */
void pose_random_tours(struct problem *problem, const char *source);

/* A sort of random 32-bit keys into another array: "65536 keys". */
void pose_keys(struct problem *problem, const char *source);

/* y += SAXPY_ALPHA x in single precision: "65536 numbers". */
void pose_saxpy(struct problem *problem, const char *source);

/* The transpose of a square in single precision: "512x512". */
void pose_transpose(struct problem *problem, const char *source);

/* Leapfrog steps of random bodies in single precision: "1024 bodies". */
void pose_bodies(struct problem *problem, const char *source);

/* Numbers from -0.5 to 0.5, the same at each call. */
double *random_vector(size_t length);

/* Loaded once, however many problems ask for it. */
const struct sparse *shared_matrix(const char *source);

#endif
