/*
 * liblk: run jobs on lkd's resident workers. This header is the reference.
 *
 * Connect, make buffers and other objects, prepare a plan once, then run it as often as you like. All
 * checking and allocation happen when the plan is made.
 *
 * A function that can fail returns an lk_status, and lk_last_error() then gives the cause. Functions that
 * free accept NULL. A client, with all that was made through it, serves one thread at a time; separate
 * clients are independent. The library never prints, exits or touches signals, and no call hangs on a dead
 * daemon. Leave `reserved` fields zero, as a designated initialiser does: later versions give them meaning.
 */
#ifndef LK_H
#define LK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lk_codes.h"

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef struct lk_client lk_client;
typedef struct lk_buffer lk_buffer;
typedef struct lk_matrix lk_matrix;
typedef struct lk_graph lk_graph;
typedef struct lk_solver lk_solver;
typedef struct lk_population lk_population;
typedef struct lk_plan lk_plan;
typedef struct lk_info lk_info;

/* ---- Connecting ---- */

/*
 * Connects to the socket at `path`. NULL means $LK_SOCKET, else the daemon of GPU $LK_GPU, else the user's
 * own daemon if one runs, else the system's. Jobs go through a shared ring unless $LK_TRANSPORT is "socket".
 * If systemd is starting the daemon, this waits for up to 30 s. On failure *client is NULL.
 */
lk_status lk_connect(const char *path, lk_client **client);

/* Connects to the daemon of the GPU with that index: the user's own if one runs, else the system's. */
lk_status lk_connect_gpu(unsigned gpu, lk_client **client);

/*
 * Whether a call or a job failed because the daemon is stopping, has died, or exits after a fault. All that
 * it held is then gone, named objects too: disconnect, connect again, and make everything anew, as
 * examples/reconnect.c does. No other failure is mended by that.
 */
bool lk_is_restart(lk_status status);

/*
 * Cancels the client's jobs, and frees it with all its buffers, matrices, graphs, solvers, populations,
 * plans and partitions. Named objects, detached jobs and partitions that were asked to stay remain.
 */
void lk_disconnect(lk_client *client);

/*
 * Closes the client's descriptors, so the daemon sees it leave, but frees nothing yet: shared buffers keep
 * their memory, and calls fail as LK_ERR_DISCONNECTED. lk_disconnect() must still follow. After a fork(), the
 * child can do this without harm to its parent's connection.
 */
void lk_hang_up(lk_client *client);

/* Why the client's last failed call failed. With NULL: why this thread's last lk_connect() did. */
const char *lk_last_error(const lk_client *client);

/* A status in a word or two, such as "late". */
const char *lk_status_name(lk_status status);

/* ---- Buffers ---- */

/* Makes a buffer of `bytes` zero bytes, of type LK_BYTES. */
lk_status lk_buffer_create(lk_client *client, lk_place place, size_t bytes, lk_buffer **buffer);

/* Makes a buffer of `length` zeros. Plans then refuse it where they need another type. */
lk_status lk_buffer_create_typed(lk_client *client, lk_place place, lk_element element, size_t length,
                                 lk_buffer **buffer);

/* A shared buffer's memory, valid until the buffer is freed. NULL for any other. */
void *lk_buffer_data(const lk_buffer *buffer);

lk_element lk_buffer_element(const lk_buffer *buffer);
size_t lk_buffer_length(const lk_buffer *buffer); /* in elements */
size_t lk_buffer_size(const lk_buffer *buffer);   /* in bytes */

/*
 * Copy to and from a buffer in any place. They do not wait for jobs that use it. A GPU reads 16 KiB or more
 * of a shared buffer faster after lk_buffer_write() than after memcpy(), which leaves the bytes in this
 * core's cache.
 */
lk_status lk_buffer_write(lk_buffer *buffer, size_t offset_bytes, const void *data, size_t bytes);
lk_status lk_buffer_read(lk_buffer *buffer, size_t offset_bytes, void *data, size_t bytes);

/* Gives the buffer up. Plans and jobs that use it keep it alive in the daemon. */
void lk_buffer_free(lk_buffer *buffer);

/* An LK_EXPORTABLE buffer's memory, ready to be mapped. docs/gpu-memory.md gives the rules. */
typedef struct lk_export {
    int memory; /* for cuMemImportFromShareableHandle(), or on the CPU back end for mmap() */
    /* Keep this open for as long as the memory is mapped. Until then the daemon keeps the buffer and charges
     * you for it, also after lk_buffer_free() and lk_disconnect(). */
    int lease;
    size_t bytes; /* to map: whole pages, with the buffer at their start. Jobs may write past its end */
    bool on_gpu;
    unsigned char gpu_uuid[LK_UUID_BYTES];
    uint64_t reserved[4];
} lk_export;

/* Both descriptors are yours to close. <lk_cuda.h> maps them. */
lk_status lk_buffer_export(lk_buffer *buffer, lk_export *exported);

/* ---- Matrices ---- */

/* How the daemon stores a matrix. */
typedef enum lk_format {
    LK_FORMAT_AUTO, /* in whichever layout suits each stretch of rows */
    LK_FORMAT_CSR,  /* compressed rows throughout */
    LK_FORMAT_COO   /* coordinates throughout */
} lk_format;

/*
 * Rows and columns count from 0, and there are fewer than 2^31 of each. `values` are of the type `precision`:
 * LK_F32, LK_F64, LK_C64 or LK_C128; left zero, LK_F64. Entries that repeat add up. A symmetric or Hermitian
 * matrix is given with both of its triangles.
 */

/* Compressed sparse rows. Within a row columns may come in any order, though rising ones are the fastest. */
typedef struct lk_csr {
    int64_t rows, cols;
    const int64_t *offsets; /* rows + 1 of them, rising from 0; the last is the number of entries */
    const int32_t *columns;
    const void *values;
    lk_element precision;
    lk_format format;
    uint64_t reserved[4];
} lk_csr;

/* Coordinates, in any order. */
typedef struct lk_coo {
    int64_t rows, cols, entries;
    const int32_t *row_indices, *columns;
    const void *values;
    lk_element precision;
    lk_format format;
    uint64_t reserved[4];
} lk_coo;

/* Every entry, row after row. */
typedef struct lk_dense {
    int64_t rows, cols;
    const void *values;
    lk_element precision;
    uint64_t reserved[4];
} lk_dense;

/* Each uploads a matrix, which the daemon checks and converts once. The arrays are not needed afterwards. */
lk_status lk_matrix_from_csr(lk_client *client, const lk_csr *csr, lk_matrix **matrix);
lk_status lk_matrix_from_coo(lk_client *client, const lk_coo *coo, lk_matrix **matrix);
lk_status lk_matrix_from_dense(lk_client *client, const lk_dense *dense, lk_matrix **matrix);

/*
 * Makes B, with B[order[i], order[j]] = A[i, j], from a square A. `order` has each row's number once. B has
 * A's format, and its entries keep their order, so one array of new values suits both. It copies the values
 * without waiting for jobs that change them: lk_plan_permute() takes its turn.
 */
lk_status lk_matrix_permute(lk_matrix *a, const int32_t *order, lk_matrix **b);

int64_t lk_matrix_rows(const lk_matrix *matrix);
int64_t lk_matrix_cols(const lk_matrix *matrix);
int64_t lk_matrix_entries(const lk_matrix *matrix);
lk_element lk_matrix_precision(const lk_matrix *matrix);
lk_format lk_matrix_format(const lk_matrix *matrix);

/* The layout that holds most of its entries: "sliced", "csr", "coo" or "dense". */
const char *lk_matrix_layout(const lk_matrix *matrix);

/* Gives the matrix up. Plans and jobs that use it keep it alive in the daemon. */
void lk_matrix_free(lk_matrix *matrix);

/* ---- Graphs ---- */

/* Arcs between vertices that count from 0. They may repeat, and may be loops. */
typedef struct lk_arcs {
    int64_t vertices; /* below 2^31 */
    int64_t count;    /* below 2^33, once both directions of an undirected graph are counted */
    /* Arc k leads from from[k] to to[k]. Or give `offsets` as in lk_csr, and leave out `from` and `count`. */
    const int32_t *from, *to;
    const int64_t *offsets;
    bool undirected; /* each arc leads both ways */
    /* What people call the vertices. Jobs do not use it: vertex v is first_id + v, or else ids[v],
     * which must all differ. */
    int64_t first_id;
    const void *ids;
    lk_element id_type; /* LK_I64 or LK_U64; left zero, LK_I64 */
    uint64_t reserved[4];
} lk_arcs;

/* Uploads a graph, which the daemon checks and converts once. The arrays are not needed afterwards. */
lk_status lk_graph_from_arcs(lk_client *client, const lk_arcs *arcs, lk_graph **graph);

/* Makes a graph in which each of this one's arcs leads both ways. */
lk_status lk_graph_undirected(lk_graph *graph, lk_graph **undirected);

int64_t lk_graph_vertices(const lk_graph *graph);
int64_t lk_graph_arcs(const lk_graph *graph);     /* in each direction, less repeats and loops */
bool lk_graph_is_directed(const lk_graph *graph); /* some arc has none that leads back */
int64_t lk_graph_first_id(const lk_graph *graph);
lk_element lk_graph_id_type(const lk_graph *graph); /* LK_BYTES if it has no `ids` */

/* Gives the graph up. Plans and jobs that use it keep it alive in the daemon. */
void lk_graph_free(lk_graph *graph);

/* ---- Poisson solvers. docs/poisson.md gives the equations and the methods. ---- */

/* What a wall fixes: the value, or the slope along the axis. A periodic axis is so at both ends. */
typedef enum lk_boundary { LK_DIRICHLET, LK_NEUMANN, LK_PERIODIC } lk_boundary;

/*
 * A Dirichlet wall is one step outside the array on a node grid, and half a step on a cell grid. A Neumann
 * wall is half a step outside on both. Only on a cell grid may the two ends of an axis differ.
 */
typedef enum lk_grid { LK_NODE_GRID, LK_CELL_GRID } lk_grid;

typedef enum lk_method {
    LK_METHOD_AUTO,
    LK_METHOD_TRANSFORM, /* for any size and boundary */
    LK_METHOD_BCR2,      /* block cyclic reduction, for sides of 2^k - 1 and Dirichlet walls on a node grid */
    LK_METHOD_BCR4
} lk_method;

/* How LK_METHOD_TRANSFORM transforms an axis. */
typedef enum lk_transform {
    LK_TRANSFORM_AUTO, /* each axis as suits its length */
    LK_TRANSFORM_FFT,
    LK_TRANSFORM_DENSE /* as a matrix product, where the side is at most 512 */
} lk_transform;

/*
 * With the problem, these decide the bits of the result, and the partition does not. What is left zero
 * follows from the size. The numbers keep their meaning in later versions, so they can be saved.
 */
typedef struct lk_solver_options {
    lk_method method;
    lk_transform transform;
    int64_t tile; /* about how many points a worker takes at a time at most, from 256 to 32768 */
    uint64_t reserved[4];
} lk_solver_options;

/* (-Laplacian + shift) u = f, in second-order differences. All but `n` may be left zero. */
typedef struct lk_poisson_problem {
    int64_t n[3];  /* the sides, the slowest axis first; n[2] is 0 in two dimensions */
    int64_t count; /* right-hand sides in one job; 0 means 1. All together have fewer than 2^31 points */
    lk_element precision;       /* LK_F32 or LK_F64; left zero, LK_F64 */
    double spacing[3];          /* 0 means 1 */
    double shift;               /* at least 0 */
    lk_boundary boundary[3][2]; /* each axis's low and high end */
    lk_grid grid;
    lk_solver_options options;
    uint64_t reserved[4];
} lk_poisson_problem;

/* Checks the problem and makes its tables, which any number of plans can share. */
lk_status lk_solver_create(lk_client *client, const lk_poisson_problem *problem, lk_solver **solver);

/* The options in force, with the defaults filled in. */
lk_solver_options lk_solver_get_options(const lk_solver *solver);

size_t lk_solver_scratch_size(const lk_solver *solver);    /* in bytes; may be 0 */
size_t lk_solver_boundary_length(const lk_solver *solver); /* the boundary values of one right-hand side */
size_t lk_solver_times_length(const lk_solver *solver);    /* the elements of lk_poisson's `times` */

/* It has no shift and no Dirichlet wall. Jobs then take the mean out of f, and give the u whose mean is 0. */
bool lk_solver_is_singular(const lk_solver *solver);

/* Gives the solver up. Plans and jobs that use it keep it alive in the daemon. */
void lk_solver_free(lk_solver *solver);

/* ---- Named objects ---- */

/*
 * An object ends with its connection unless it is named: then it is the user's until it is dropped or the
 * daemon ends. A name is 1 to LK_MAX_NAME letters, digits, '.', '_' or '-'. A taken one is LK_ERR_EXISTS.
 */
lk_status lk_buffer_keep(lk_buffer *buffer, const char *name);
lk_status lk_matrix_keep(lk_matrix *matrix, const char *name);
lk_status lk_graph_keep(lk_graph *graph, const char *name);
lk_status lk_buffer_open(lk_client *client, const char *name, lk_buffer **buffer);
lk_status lk_matrix_open(lk_client *client, const char *name, lk_matrix **matrix);
lk_status lk_graph_open(lk_client *client, const char *name, lk_graph **graph);
lk_status lk_drop(lk_client *client, const char *name);

/* ---- Partitions. docs/scheduling.md says what they promise. ---- */

typedef struct lk_partition {
    unsigned sms;
    const unsigned *workers; /* the numbers of `sms` workers, or NULL for any */
    bool guard;              /* hold back neighbours' memory and PCIe traffic */
    bool lend;               /* let idle SMs work for `shared` */
    bool may_idle;           /* let the workers leave the GPU when there has been no job for a while */
    bool stay;               /* outlive this client */
    /* Who may submit, beside this user and administrators, and up to which priority: "alice:50, @robots,
     * *:0". */
    const char *allow;
    uint64_t reserved[4];
} lk_partition;

/*
 * Each returns once the workers have their new places. Running jobs go on, with the same results. SMs come
 * from and return to `shared`, which keeps at least one: asking for more is LK_ERR_LIMIT. Only the user who
 * made a partition, and administrators, may resize or delete it.
 */
lk_status lk_partition_create(lk_client *client, const char *name, const lk_partition *partition);
lk_status lk_partition_resize(lk_client *client, const char *name, unsigned sms, const unsigned *workers);

/* Its outstanding jobs finish on `shared`. Later jobs of its plans end as LK_ERR_NOT_FOUND. */
lk_status lk_partition_delete(lk_client *client, const char *name);

/* Stops this user's jobs on the partition, detached ones too. An administrator's call stops everyone's. */
lk_status lk_partition_cancel(lk_client *client, const char *name);

/* Has the daemon read its configuration again. For administrators. If that fails, nothing has changed. */
lk_status lk_reload(lk_client *client);

/* ---- Policies ---- */

/* Where and how a plan's jobs run. A value: extend it, pass it on. */
typedef struct lk_policy {
    char
        partition[LK_MAX_NAME + 2]; /* the spare byte keeps a name that is too long from passing as another */
    double deadline_us;
    double spin_us;
    double time_limit_us;
    int priority;
    bool refuse_late;
    char name[LK_MAX_NAME + 2];
    unsigned axes, tiled_axes; /* 0 where there is no range, or no tiling */
    int64_t begin[LK_MAX_AXES], end[LK_MAX_AXES], tile[LK_MAX_AXES];
    uint64_t reserved[16];
} lk_policy;

/* The partition $LK_PARTITION, else "shared"; no deadline; a wait spins for 200 us and then sleeps. */
lk_policy lk_policy_default(void);

lk_policy lk_on_partition(lk_policy policy, const char *name);

/* A higher priority runs first, and preempts. From -LK_MAX_PRIORITY to LK_MAX_PRIORITY; the default is 0. */
lk_policy lk_with_priority(lk_policy policy, int priority);

/*
 * Counts from submission; 0 is none. At equal priority the earliest deadline runs first. A job that misses
 * its deadline still runs, and ends as LK_LATE.
 */
lk_policy lk_with_deadline_us(lk_policy policy, double deadline_us);

/* A job that cannot meet its deadline, judged from recent runs and the jobs ahead, ends at once: LK_REFUSED.
 */
lk_policy lk_refusing_late(lk_policy policy);

/* A job that has not ended so long after it began to run is stopped: LK_TIMED_OUT. 0 is no limit. */
lk_policy lk_with_time_limit_us(lk_policy policy, double time_limit_us);

/* How long a wait spins before it sleeps: 0 saves the core, LK_FOREVER saves the time to wake up. */
lk_policy lk_with_spin_us(lk_policy policy, double spin_us);

/* What listings and traces call the plan's jobs, in place of their kinds. */
lk_policy lk_with_name(lk_policy policy, const char *name);

/*
 * The points of a module's kernel: along each of its 1 to LK_MAX_AXES axes, from `begin`, or 0 for NULL, up
 * to but without `end`. One axis needs no range where buffers with an element for each point give its length.
 */
lk_policy lk_with_range(lk_policy policy, unsigned axes, const int64_t *begin, const int64_t *end);

/* The points of a tile along each axis. Aim for 2 to 10 us. Without this a tile has 512 to 4,096 points. */
lk_policy lk_with_tiling(lk_policy policy, unsigned axes, const int64_t *tile);

#define LK_FOREVER (-1.0)

/* ---- Plans of the built-in kinds ---- */

/* Which product SpMV forms. */
typedef enum lk_transpose { LK_NO_TRANSPOSE, LK_TRANSPOSE, LK_CONJUGATE_TRANSPOSE } lk_transpose;

/* y = alpha A x + beta y. With beta 0, what y held is ignored, NaN included. x and y must differ. */
typedef struct lk_spmv {
    lk_matrix *a;
    lk_buffer *x, *y;
    double alpha, beta;
    /* A transposed plan holds a transposed copy of A, which its jobs bring up to date when A has changed. */
    lk_transpose transpose;
    double alpha_imag, beta_imag; /* for a complex matrix */
    uint64_t reserved[4];
} lk_spmv;

lk_status lk_plan_spmv(lk_client *client, lk_policy policy, const lk_spmv *spmv, lk_plan **plan);

/*
 * Gives the matrix the values that the buffer holds when the job runs, in the order in which its entries were
 * given. Plans of the matrix stay good. No job of any client overlaps this one, so each sees all the old
 * values or all the new. If it is cancelled while it runs, the matrix is left with some of each.
 */
lk_status lk_plan_set_values(lk_client *client, lk_policy policy, lk_matrix *a, lk_buffer *values,
                             lk_plan **plan);

/* Gives `b`, which lk_matrix_permute() made from `a`, the values that `a` has when the job runs. */
lk_status lk_plan_permute(lk_client *client, lk_policy policy, lk_matrix *a, lk_matrix *b, lk_plan **plan);

/* Reads the entries back, in the order in which they were given. The two LK_I32 buffers may be NULL. */
lk_status lk_plan_entries(lk_client *client, lk_policy policy, lk_matrix *a, lk_buffer *row_indices,
                          lk_buffer *columns, lk_buffer *values, lk_plan **plan);

/*
 * A breadth-first search. Its buffers hold LK_I32. A job's results[0].integer is how many vertices it
 * reached, and results[1].integer the greatest depth, or -1 if there was no source.
 */
typedef struct lk_bfs {
    lk_graph *graph;
    int64_t source;
    /* In place of `source`. Each job reads them afresh, and skips those that are no vertex, such as -1. */
    lk_buffer *sources;
    lk_buffer *depths;  /* for each vertex; -1 where it was not reached */
    lk_buffer *parents; /* or NULL. The lowest-numbered one; a source is its own, and -1 is none */
    bool limited;       /* to `max_depth` */
    int64_t max_depth;
    uint64_t reserved[4];
} lk_bfs;

lk_status lk_plan_bfs(lk_client *client, lk_policy policy, const lk_bfs *bfs, lk_plan **plan);

/* Writes what people call each vertex, as the graph's id type, or LK_I64 if it has none. */
lk_status lk_plan_vertex_ids(lk_client *client, lk_policy policy, lk_graph *graph, lk_buffer *ids,
                             lk_plan **plan);

/* One empty tile: the cost of getting a job there and back. */
lk_status lk_plan_noop(lk_client *client, lk_policy policy, lk_plan **plan);

/*
 * Sets every element of y. Integer types take the value rounded towards zero and held within their range, and
 * complex ones take it as their real part.
 */
lk_status lk_plan_fill(lk_client *client, lk_policy policy, lk_buffer *y, double value, lk_plan **plan);

/* Copies x to y, which has the same type and length. Either may be in any place. */
lk_status lk_plan_copy(lk_client *client, lk_policy policy, lk_buffer *x, lk_buffer *y, lk_plan **plan);

/* The dot product of x and y, summed in double precision, as results[0].real of each completion. */
lk_status lk_plan_dot(lk_client *client, lk_policy policy, lk_buffer *x, lk_buffer *y, lk_plan **plan);

/*
 * y = alpha x + beta y, for LK_F32 or LK_F64: with beta 1, BLAS's saxpy and daxpy. With beta 0, what y held
 * is ignored, NaN included.
 */
lk_status lk_plan_axpy(lk_client *client, lk_policy policy, double alpha, lk_buffer *x, double beta,
                       lk_buffer *y, lk_plan **plan);

/* y becomes the transpose of x, which holds `rows` rows of `cols` elements of any type. They must differ. */
lk_status lk_plan_transpose(lk_client *client, lk_policy policy, int64_t rows, int64_t cols, lk_buffer *x,
                            lk_buffer *y, lk_plan **plan);

/*
 * A stable sort of fewer than 2^31 keys: LK_I32, LK_U32, LK_I64, LK_U64, LK_F32 or LK_F64. -0 equals 0, and
 * NaNs come last in either direction. Every key keeps its bits. Only `keys` is required.
 */
typedef struct lk_sort {
    lk_buffer *keys;
    lk_buffer *values; /* one for each key, of any type. They move with their keys */
    /* Where the keys and the values go. With NULL they are sorted in place, and a job that is stopped may
     * lose some. */
    lk_buffer *sorted_keys;
    /* Without `values` this gets the position that each key had, from 0, as 32- or 64-bit integers. */
    lk_buffer *sorted_values;
    bool descending;
    uint64_t reserved[4];
} lk_sort;

lk_status lk_plan_sort(lk_client *client, lk_policy policy, const lk_sort *sort, lk_plan **plan);

/*
 * Moves bodies under each other's gravity by leapfrog steps: drift half a step, kick, drift half a step. The
 * bits do not depend on how jobs divide the steps. docs/blocks.md gives the formulas.
 */
typedef struct lk_nbody {
    lk_buffer *bodies; /* LK_F32 or LK_F64: up to LK_MAX_BODIES rows of x, y, z, vx, vy, vz and mass */
    int64_t steps;     /* in each job, at least 1 */
    double dt;
    double softening; /* a length. With 0, two bodies in one place give NaN */
    double gravity;   /* the constant G; 0 means 1 */
    uint64_t reserved[4];
} lk_nbody;

lk_status lk_plan_nbody(lk_client *client, lk_policy policy, const lk_nbody *nbody, lk_plan **plan);

/* One-call forms on host arrays, which upload, plan, run and free. x and y have the matrix's precision. */
lk_status lk_spmv_once(lk_client *client, lk_policy policy, const lk_csr *a, double alpha, const void *x,
                       double beta, void *y);
lk_status lk_dot_once(lk_client *client, lk_policy policy, size_t length, const double *x, const double *y,
                      double *dot);
lk_status lk_axpy_once(lk_client *client, lk_policy policy, lk_element element, size_t length, double alpha,
                       const void *x, double beta, void *y);
lk_status lk_transpose_once(lk_client *client, lk_policy policy, lk_element element, size_t rows, size_t cols,
                            const void *x, void *y);
lk_status lk_sort_once(lk_client *client, lk_policy policy, size_t length, lk_element key_type, void *keys,
                       lk_element value_type, void *values, bool descending); /* `values` may be NULL */
lk_status lk_nbody_once(lk_client *client, lk_policy policy, lk_element element, size_t count, void *bodies,
                        const lk_nbody *nbody); /* it does not use nbody->bodies */
lk_status lk_bfs_once(lk_client *client, lk_policy policy, const lk_arcs *arcs, int64_t source,
                      int32_t *depths, int32_t *parents); /* `parents` may be NULL */

/* ---- Chains: plans of any steps. docs/chains.md gives the rules, and the syntax of formulas. ---- */

/* A named argument of a step. Make it with one of the functions below; `lkctl kinds` lists the names. */
typedef struct lk_arg {
    const char *name;
    int type;
    union {
        int64_t integer;
        double real;
        const char *text;
    } value;
} lk_arg;

lk_arg lk_arg_integer(const char *name, int64_t value);
lk_arg lk_arg_real(const char *name, double value);
lk_arg lk_arg_text(const char *name, const char *value);
lk_arg lk_arg_buffer(const char *name, const lk_buffer *buffer);
lk_arg lk_arg_matrix(const char *name, const lk_matrix *matrix);
lk_arg lk_arg_graph(const char *name, const lk_graph *graph);
lk_arg lk_arg_solver(const char *name, const lk_solver *solver);
lk_arg lk_arg_population(const char *name, const lk_population *population);

/* An argument that may change from job to job: it takes the plan's input `index`, below LK_MAX_INPUTS. */
lk_arg lk_arg_input(const char *name, unsigned index);

/* The same, but it is worked out from the chain's scalars just before the step, as in "-rho / pq". */
lk_arg lk_arg_formula(const char *name, const char *formula);

/* No argument: after the step, its result `name` goes into the chain's scalar `scalar`. */
lk_arg lk_arg_result(const char *name, const char *scalar);

typedef struct lk_step {
    const char *kind; /* built in, or a module's kernel */
    const lk_arg *args;
    size_t arg_count;
    uint32_t repeat; /* how often it runs; 0 means 1 */
    const lk_policy
        *policy; /* NULL, or one whose range and tiling hold for this step in place of the plan's */
    /* The functions below set these. */
    int statement;
    lk_status status;
    const char *text;
    uint64_t reserved[4];
} lk_step;

/* In C, a step with one or more arguments: LK_STEP("fill", lk_arg_buffer("y", y)). It lasts as its block
 * does. */
#define LK_STEP(name, ...)                            \
    ((lk_step){.kind = (name),                        \
               .args = (const lk_arg[]){__VA_ARGS__}, \
               .arg_count = sizeof((const lk_arg[]){__VA_ARGS__}) / sizeof(lk_arg)})

/* Arithmetic on scalars, which are doubles in device memory: "alpha = rho / pq; k = k + 1". */
lk_step lk_step_set(const char *assignments);

/* The steps up to the matching lk_step_end() run `times` times, or with 0 without end. Loops may nest. */
lk_step lk_step_loop(uint32_t times);
lk_step lk_step_end(void);

/* Leaves the innermost loop if the condition holds here: "residual < 1e-8". */
lk_step lk_step_until(const char *condition);

/* Ends the job if the condition holds here, as LK_OK, LK_NOT_CONVERGED or LK_BREAKDOWN. */
lk_step lk_step_stop_if(const char *condition, lk_status status);

/* Up to LK_MAX_RESULTS scalars that are the job's results, wherever it ends: "residual, int iterations". */
lk_step lk_step_results(const char *scalars);

/*
 * Prepares up to 256 steps that run one after another as one job, with one deadline. Unless a step names the
 * job's results, they are those of the last kind in the list.
 */
lk_status lk_plan_create(lk_client *client, lk_policy policy, const lk_step *steps, size_t step_count,
                         lk_plan **plan);

/* A plan of one step: a module's kernel, or any other kind. */
lk_status lk_plan_kernel(lk_client *client, lk_policy policy, const char *kernel, const lk_arg *args,
                         size_t arg_count, lk_plan **plan);

/* Sets an input for the jobs submitted from now on. Inputs start as 0. */
lk_status lk_plan_set_input(lk_plan *plan, unsigned index, double value);

/*
 * What a completion's results[index] is called, or NULL if the plan's jobs have no such result. It is valid
 * as long as the plan. *is_integer says which of its two members to read.
 */
const char *lk_plan_result(const lk_plan *plan, unsigned index, bool *is_integer);

/* The number by which the workers' log knows the plan. */
uint64_t lk_plan_id(const lk_plan *plan);

/* Gives the plan up. Jobs already submitted still run, and can be waited for. */
void lk_plan_free(lk_plan *plan);

/* ---- Modules: your own kernels. <lk_module.h> says how to write them. ---- */

/*
 * Compiles the file, of up to 256 KiB, and makes its kernels kinds for all users. The module replaces any
 * other of that name, which with NULL is the file's without its folder and extension. Plans keep the code
 * that they were made with. On a GPU all workers pause for some milliseconds. Only administrators and the
 * configuration's module-loaders may do this. A compiler's error is LK_ERR_ARGUMENT, with the file and line.
 *
 * `about` may be NULL. It gets the module's entry in the answer to "modules", valid as lk_query()'s answer
 * is.
 */
lk_status lk_module_load(lk_client *client, const char *path, const char *name, const lk_info **about);

/* The same for source in memory. `file` is what messages call it, and may be NULL. */
lk_status lk_module_load_source(lk_client *client, const char *name, const char *source, size_t bytes,
                                const char *file, const lk_info **about);

/* No new plan can use its kernels. It ends with the last that does. */
lk_status lk_module_unload(lk_client *client, const char *name);

/* ---- Jobs ---- */

/* One run of a plan. A client's jobs on one partition run in order, one after another. */
typedef uint64_t lk_job;

#define LK_ANY_JOB ((lk_job)0)

typedef struct lk_completion {
    lk_job job;
    double queue_us; /* waiting for the dispatcher, for earlier jobs and for a worker */
    double run_us;   /* from the start of the first tile to the end of the last */
    double total_us; /* from submission until the daemon had the result: the two above, and the way between */
    union {
        double real;
        int64_t integer;
    } results[LK_MAX_RESULTS];
    lk_status status; /* as the call returned it */
    uint64_t reserved[7];
} lk_completion;

/* Runs the plan and waits. LK_OK and LK_LATE mean that the output is valid. `completion` may be NULL. */
lk_status lk_run(lk_plan *plan, lk_completion *completion);

/*
 * The same, but it waits for at most `timeout_us`, and then gives LK_PENDING. It always sets the completion's
 * `status`, and its `job`, which is 0 if none was started. Collect a pending job as a submitted one.
 */
lk_status lk_run_for(lk_plan *plan, double timeout_us, lk_completion *completion);

/* Starts a job. Collect each with lk_poll() or lk_wait(); LK_MAX_JOBS may be outstanding. `job` may be NULL.
 */
lk_status lk_submit(lk_plan *plan, lk_job *job);

/*
 * Collects `job`, or with LK_ANY_JOB the one that finished first, and returns its status. LK_PENDING means
 * that it did not finish within `timeout_us`, which may be LK_FOREVER. `completion` may be NULL.
 */
lk_status lk_wait(lk_client *client, lk_job job, double timeout_us, lk_completion *completion);

/* lk_wait() with no time to wait. */
lk_status lk_poll(lk_client *client, lk_job job, lk_completion *completion);

/*
 * Stops `job`, queued or running, or with LK_ANY_JOB all of the client's. Collect each as usual: it ends as
 * LK_CANCELLED, unless it had got to its end first.
 */
lk_status lk_cancel(lk_client *client, lk_job job);

/*
 * A descriptor for an event loop. Once lk_poll(LK_ANY_JOB) has returned LK_PENDING, and until the next call
 * on this client, it turns readable when a job finishes or the daemon ends. Do not read or close it.
 */
int lk_descriptor(lk_client *client);

/* ---- Jobs beyond one client. An id is the daemon's number for a job, as `lkctl jobs` shows it. ---- */

/* Stops any job of this user, or for an administrator anyone's. LK_ERR_NOT_FOUND if there is none with that
 * id, or it has ended. */
lk_status lk_cancel_id(lk_client *client, uint64_t id);

/*
 * Starts a job that outlives the client, in no order with the client's other jobs. It takes the plan, which
 * must have no job under way: afterwards that is good only for lk_plan_free(). Until lk_detached_free() the
 * daemon keeps the job's outcome, its `outputs` (buffers, matrices, graphs or populations) and a `note`,
 * which may be NULL.
 */
lk_status lk_detach(lk_plan *plan, const lk_arg *outputs, size_t output_count, const char *note,
                    uint64_t *id);

/*
 * As lk_wait(), but the job stays, and the time counts in whole milliseconds. If the job was found, `about`
 * is the map {kind, partition, sms, note, ...}, valid as lk_query()'s answer is; else NULL. It may be NULL
 * too.
 */
lk_status lk_detached_wait(lk_client *client, uint64_t id, double timeout_us, lk_completion *completion,
                           const lk_info **about);

/* Opens one of the job's outputs. */
lk_status lk_detached_buffer(lk_client *client, uint64_t id, const char *name, lk_buffer **buffer);
lk_status lk_detached_matrix(lk_client *client, uint64_t id, const char *name, lk_matrix **matrix);
lk_status lk_detached_graph(lk_client *client, uint64_t id, const char *name, lk_graph **graph);

/* Has the daemon forget the job, and cancel it if it has not ended. */
lk_status lk_detached_free(lk_client *client, uint64_t id);

/* ---- Conjugate gradients ---- */

/*
 * Solves A x = b for a real, symmetric, positive definite A. A job ends as LK_OK or LK_LATE only if the
 * residual |b - A x| / |b|, worked out afresh in the matrix's precision, is within the tolerance. It ends as
 * LK_NOT_CONVERGED if the iterations run out or rounding bars the way. It ends as LK_BREAKDOWN if A proves
 * not to be positive definite or a number is not finite. In all these cases results[0].real is that residual,
 * and results[1].integer the iterations. Keep |A|, and |b| unless it is 0, between 1e-125 and 1e150.
 */
typedef struct lk_cg {
    lk_matrix *a;
    lk_buffer *b, *x;       /* in the matrix's precision, and in any place */
    double tolerance;       /* 0 means 1e-8, or 1e-5 in single precision, whose least is 1e-6. LK_NONE is 0 */
    int64_t max_iterations; /* 0 means ten for each row */
    bool jacobi;            /* scale by the diagonal, as it is when the job runs */
    bool from_x;            /* start from what x holds, not from 0 */
    uint64_t reserved[4];
} lk_cg;

lk_status lk_plan_cg(lk_client *client, lk_policy policy, const lk_cg *cg, lk_plan **plan);

/* The one-call form. It does not use the matrix and buffers in `cg`. `cg` and `completion` may be NULL. */
lk_status lk_cg_once(lk_client *client, lk_policy policy, const lk_csr *a, const void *b, void *x,
                     const lk_cg *cg, lk_completion *completion);

/* ---- Poisson solves ---- */

/*
 * A solve in place. Only `solver` is required, and the buffers have its precision unless they say otherwise.
 * A job's results[0].real is the mean that it took out of the first right-hand side, or 0.
 */
typedef struct lk_poisson {
    lk_solver *solver;
    /*
     * Holds f before a job and u after it: f[i * ldf + j], or f[(i * n[1] + j) * ldf + k], and one right-hand
     * side after another. Padding stays untouched. With NULL the plan has its own, for lk_poisson_solve().
     */
    lk_buffer *f;
    int64_t ldf; /* 0 means the length of a row */
    /*
     * NULL for zeros. Else the values or slopes on the walls, read afresh by each job: axis 0's low wall, its
     * high wall, then axis 1's and so on, each row-major without padding. A periodic axis's are there but
     * ignored. The buffer holds one such set for all right-hand sides, or one for each.
     */
    lk_buffer *boundary_values;
    lk_buffer *means;   /* LK_F64: gets the mean that was taken out of each right-hand side */
    lk_buffer *scratch; /* on the device, of any type; NULL to have lkd allocate it */
    lk_buffer *times;   /* LK_I64, for lk_poisson_times(). It adds a phase to each job */
    uint64_t reserved[4];
} lk_poisson;

lk_status lk_plan_poisson(lk_client *client, lk_policy policy, const lk_poisson *poisson, lk_plan **plan);

/*
 * Loads `array` into a plan from lk_plan_poisson(), runs it, and copies u back if that is valid. The array is
 * laid out as the plan's f, and holds `element`: LK_F32 or LK_F64, converted if the solver has the other.
 */
lk_status lk_poisson_solve(lk_plan *plan, lk_element element, void *array, lk_completion *completion);

/* The one-call form, with zeros on the walls. `f` has the problem's precision. `mean` may be NULL. */
lk_status lk_poisson_once(lk_client *client, lk_policy policy, const lk_poisson_problem *problem, void *f,
                          int64_t ldf, double *mean);

/*
 * Times the candidates on the policy's partition, on a grid of its own in `place`, and gives the fastest.
 * Options that the problem sets stay as they are. The policy's deadline and time limit do not apply.
 */
lk_status lk_poisson_tune(lk_client *client, lk_policy policy, const lk_poisson_problem *problem,
                          lk_place place, lk_solver_options *best);

typedef struct lk_phase_time {
    char name[128]; /* such as "tridiagonal", or "copy in + boundary" for a phase that does both */
    int64_t tiles;
    double us; /* from its start to that of the next */
    uint64_t reserved[2];
} lk_phase_time;

/* Reads the last job's phases from a plan's `times`. *count is their number, even if `room` is less. */
lk_status lk_poisson_times(lk_buffer *times, lk_phase_time *phases, size_t room, size_t *count);

/* ---- Genetic algorithms. docs/ga.md gives the operators and their defaults. ---- */

/* For an option in which 0 asks for the default: really none, or never. */
#define LK_NONE (-1)

/* With the problem, these decide every generation. The partition does not, nor how jobs divide the run. */
typedef struct lk_ga_options {
    int64_t seed;       /* 0 is one like any other */
    int64_t tournament; /* how many compete to be a parent, from 1 to 16 */
    int64_t elites;     /* each island's best, which live on unchanged: up to 32, or LK_NONE */
    lk_crossover crossover;
    lk_mutation mutation;
    double crossover_rate; /* the share of children that have two parents, or LK_NONE */
    double mutation_rate;  /* for each gene, or for each child that is a permutation; or LK_NONE */
    double crossover_eta, mutation_eta; /* of SBX and polynomial mutation: more stays nearer. Or LK_NONE */
    double sigma;                       /* of Gaussian mutation, as a share of a gene's range */
    int64_t islands;                    /* up to 1024, of up to 65536 individuals each */
    int64_t migrants;           /* each island's best, copied to the next in a ring: up to 32, or LK_NONE */
    int64_t migration_interval; /* in generations */
    lk_local_search local_search;
    int64_t history; /* how many of the latest generations' statistics are kept, at least */
    uint64_t reserved[8];
} lk_ga_options;

/* Only `genes` and `size` are required, and bounds for integers or reals with LK_FITNESS_OWN. */
typedef struct lk_ga_problem {
    lk_fitness fitness;
    lk_genome genome;
    int64_t genes;        /* up to 16384, or 8192 in a permutation */
    int64_t size;         /* individuals: from 2 to 2^20, with at most 2^28 genes in all */
    lk_element precision; /* of reals: LK_F32 or LK_F64; left zero, LK_F64 */
    lk_goal goal;
    double low, high;         /* of every gene, inclusive; both 0 for the fitness's usual ones */
    const double *bounds;     /* in place of those: a low and a high for each gene */
    const int32_t *distances; /* for LK_FITNESS_TSP: from city i to city j at [i * genes + j] */
    lk_ga_options options;
    uint64_t reserved[4];
} lk_ga_problem;

/*
 * Makes random individuals, as generation -1. The first job that advances them gives them a fitness, which
 * makes generation 0. Jobs on one population take turns, and one that is cancelled or stopped leaves the last
 * whole generation. The arrays are not needed afterwards.
 */
lk_status lk_population_create(lk_client *client, const lk_ga_problem *problem, lk_population **population);

/* With the defaults filled in, and without `low`, `high` and the arrays. */
lk_ga_problem lk_population_get_problem(const lk_population *population);

/* The type of its genes in buffers and arrays, where one genome follows another without padding. */
lk_element lk_population_element(const lk_population *population);

lk_status lk_population_keep(lk_population *population, const char *name);
lk_status lk_population_open(lk_client *client, const char *name, lk_population **population);
lk_status lk_detached_population(lk_client *client, uint64_t id, const char *name,
                                 lk_population **population);

/* Gives the population up. Plans and jobs that use it keep it alive in the daemon. */
void lk_population_free(lk_population *population);

/*
 * Advances a population until one of the stops holds. With none it goes no further than generation 0. A job's
 * results[0].real is the best fitness so far, results[1].integer the generation, and results[2].integer an
 * lk_ga_stop.
 */
typedef struct lk_ga {
    lk_population *population;
    int64_t generations; /* further ones */
    bool has_target;
    double target; /* the best fitness is at least as good */
    int64_t stall; /* it has not improved for so many generations, those of earlier jobs included */
    /* The next generation would end later than this after the step's start. Generation 0 always ends. */
    double budget_us;
    /*
     * For LK_FITNESS_OWN, and else NULL: a module's kernel with one axis, over the individuals. The plan
     * gives it LK_READ_ARRAY(type, genomes, ...), in the type of lk_population_element(), and
     * LK_WRITE(double, fitness, ...), which may be float too. NaN ranks last. The policy's tiling applies,
     * and its range does not. Without a tiling a tile has 32 individuals, or up to 1,024 in a population of
     * more than 4,096.
     */
    const char *kernel;
    const lk_arg *args; /* the kernel's other arguments */
    size_t arg_count;
    uint64_t reserved[8];
} lk_ga;

lk_status lk_plan_ga(lk_client *client, lk_policy policy, const lk_ga *ga, lk_plan **plan);

/*
 * For LK_FITNESS_OWN. Asking writes all of the next generation's genomes, elites included, and asking again
 * gives the same. Telling takes their fitness, as LK_F64 or LK_F32, and makes them the population. NaN ranks
 * last. Results are as above, but a tell's third is 1 if it was ignored, since nothing had been asked.
 */
lk_status lk_plan_ga_ask(lk_client *client, lk_policy policy, lk_population *population, lk_buffer *genomes,
                         lk_plan **plan);
lk_status lk_plan_ga_tell(lk_client *client, lk_policy policy, lk_population *population, lk_buffer *fitness,
                          lk_plan **plan);

/* ---- Populations and host arrays. Each call runs a job by the policy, and waits for it. ---- */

/* A tell without an ask is LK_ERR_ARGUMENT. */
lk_status lk_population_ask(lk_population *population, lk_policy policy, void *genomes);
lk_status lk_population_tell(lk_population *population, lk_policy policy, const double *fitness);

/* Of one generation, over the individuals whose fitness is not NaN. */
typedef struct lk_ga_statistics {
    int64_t generation;
    double best, mean, variance, worst;
    uint64_t reserved[3];
} lk_ga_statistics;

/* A population at one moment. Set the arrays that you want, and leave the others NULL. */
typedef struct lk_ga_reading {
    void *best_genome; /* the best that it has ever had */
    void *genomes;
    double *fitness;
    double *bounds;            /* a low and a high for each gene */
    lk_ga_statistics *history; /* of the latest generations, the oldest first */
    size_t history_room;
    /* These are filled in. */
    size_t history_count;
    int64_t generation, best_generation; /* the second is when the best was found */
    double best_fitness;
    uint64_t reserved[4];
} lk_ga_reading;

lk_status lk_population_read(lk_population *population, lk_policy policy, lk_ga_reading *reading);

/*
 * Replaces `count` individuals from `first` on, or with LK_NONE the last ones, within the same generation.
 * `fitness` is for LK_FITNESS_OWN from generation 0 on, where NULL ranks them last; else it is NULL. If a
 * gene is out of its bounds, or a genome is no permutation, nothing is replaced. Either way, what had been
 * asked must be asked again.
 */
lk_status lk_population_put(lk_population *population, lk_policy policy, int64_t first, size_t count,
                            const void *genomes, const double *fitness);

/*
 * Writes a checkpoint, which appears whole or not at all. It holds all but a tour's distances, and
 * docs/checkpoints.md gives its format.
 */
lk_status lk_population_save(lk_population *population, lk_policy policy, const char *path);

/*
 * Makes a population that goes on as the saved one would have. For tours, give the `cities` x `cities`
 * distances that it was made with, and else NULL and 0. A file that cannot be read is LK_ERR_SYSTEM, and one
 * that is damaged or for other distances LK_ERR_ARGUMENT. What had been asked must be asked again.
 */
lk_status lk_population_load(lk_client *client, const char *path, const int32_t *distances, int64_t cities,
                             lk_population **population);

/* The one-call form. It does not use ga->population. */
lk_status lk_ga_once(lk_client *client, lk_policy policy, const lk_ga_problem *problem, const lk_ga *ga,
                     lk_ga_reading *reading);

/* ---- Asking the daemon ---- */

/*
 * Asks for "version", "status", "kinds", "partitions", "jobs", "objects", "modules", "quotas", "metrics" or
 * "log". The answer is a tree of maps, lists and scalars, laid out as docs/protocol.md says, and valid until
 * the client's next lk_query().
 */
lk_status lk_query(lk_client *client, const char *topic, const lk_info **answer);

typedef enum lk_info_type {
    LK_INFO_NONE,
    LK_INFO_BOOLEAN,
    LK_INFO_INTEGER,
    LK_INFO_REAL,
    LK_INFO_TEXT,
    LK_INFO_LIST,
    LK_INFO_MAP
} lk_info_type;

/* All of these take NULL or a node of another type, and then give NULL, 0 or "", so lookups can be chained.
 */
lk_info_type lk_info_type_of(const lk_info *info);
size_t lk_info_count(const lk_info *list_or_map);
const lk_info *lk_info_at(const lk_info *list_or_map, size_t index);
const char *lk_info_key(const lk_info *map, size_t index);
const lk_info *lk_info_get(const lk_info *map, const char *key);
int64_t lk_info_integer(const lk_info *integer_or_boolean);
double lk_info_real(const lk_info *number);
const char *lk_info_text(const lk_info *text);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
