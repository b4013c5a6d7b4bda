/*
 * What a kind or an object type supplies on the host, and what it may ask of the daemon.
 *
 * A kind called K has a folder, which close kin may share: step.h, its params and K_next(); plan.c, its
 * declaration and K_kind; tile.cuh, K_tile() for CUDA; and tile.c, the same for the CPU, unless that is short
 * enough for plan.c. With team.h both can share one body. kinds.h lists it.
 */
#ifndef KERNELS_KIND_H
#define KERNELS_KIND_H

#include "kernels/worker/step.h"
#include "kernels/worker/traits.h"
#include "protocol/declaration.h"

/* Memory that workers can reach. It is aligned to STEP_BYTES, and padded to a multiple of that. */
struct block {
    void *address; /* as workers see it */
    void *host;    /* as the daemon sees it; NULL on a GPU's device memory */
    size_t bytes;
    size_t extent;   /* with the padding */
    lk_place place;  /* LK_SHARED or LK_DEVICE */
    bool exportable; /* device memory that a client may map, padding and all, and rewrite at any moment */
    bool remote;     /* workers reach it over a bus, slowly */
    int fd;          /* of a shared or an exportable block */
};

/* The same memory, with its padding counted among its bytes. */
static inline struct block block_with_padding(const struct block *block)
{
    struct block whole = *block;
    whole.bytes = whole.extent;
    return whole;
}

struct kind;

/* The points of a kernel, and how many of them a tile has along each axis. Either count of axes may be 0. */
struct range {
    unsigned axes, tiled_axes;
    int64_t begin[LK_MAX_AXES], end[LK_MAX_AXES], tile[LK_MAX_AXES];
};

/*
 * The daemon's services while an object or a plan is made, on a thread where slow work is fine. What is
 * allocated belongs to that object or plan and ends with it. A call that fails has set the cause.
 */
struct maker {
    struct cause *cause;
    struct traits workers;
    /* A shared block starts as zeros; a device block holds anything. */
    const struct block *(*allocate)(struct maker *maker, lk_place place, size_t bytes);
    /* Zeroed host memory that lasts until it is given back, or the kind's or type's function returns. */
    void *(*borrow)(struct maker *maker, size_t bytes);
    /* Takes what borrow() gave, or NULL. Worth it for what is large, and ends before more is borrowed. */
    void (*give_back)(struct maker *maker, const void *borrowed);
    lk_status (*upload)(struct maker *maker, const struct block *to, size_t offset, const void *from,
                        size_t bytes);
    lk_status (*download)(struct maker *maker, void *to, const struct block *from, size_t offset,
                          size_t bytes);
    /* Adds a step to a job that runs before the object is handed out. */
    lk_status (*set_up)(struct maker *maker, const struct kind *kind, const union value *arguments);
    /* Of the step that is being planned. */
    const struct kind *kind;
    const struct range *range;
    const void *params_before; /* of the step before it, if that runs as the same kind; else NULL */
};

/* A new device block that holds a copy of `data`, or NULL. */
static inline const struct block *maker_place(struct maker *maker, const void *data, size_t bytes)
{
    const struct block *block = maker->allocate(maker, LK_DEVICE, bytes);
    return block && maker->upload(maker, block, 0, data, bytes) == LK_OK ? block : NULL;
}

/*
 * The same with zeros in its padding, for what tiles copy into a buffer. They take some padding along, which
 * the buffer's owner can map, and which would hold what another user left.
 */
static inline const struct block *maker_place_padded(struct maker *maker, const void *data, size_t bytes)
{
    static const char zeros[STEP_BYTES] = {0};
    const struct block *block = maker_place(maker, data, bytes);
    if (!block)
        return NULL;
    struct block whole = block_with_padding(block);
    return maker->upload(maker, &whole, bytes, zeros, whole.bytes - bytes) == LK_OK ? block : NULL;
}

/* The address of such a copy, or NULL. */
static inline const void *maker_table(struct maker *maker, const void *data, size_t bytes)
{
    const struct block *block = maker_place(maker, data, bytes);
    return block ? block->address : NULL;
}

/* A borrowed copy of a block, or NULL. */
static inline void *maker_fetch(struct maker *maker, const struct block *block)
{
    void *copy = maker->borrow(maker, block->bytes);
    return copy && maker->download(maker, copy, block, 0, block->bytes) == LK_OK ? copy : NULL;
}

/* The address of new device memory that holds anything, or NULL. */
static inline void *maker_scratch(struct maker *maker, size_t bytes)
{
    const struct block *block = maker->allocate(maker, LK_DEVICE, bytes);
    return block ? block->address : NULL;
}

/*
 * About how many bytes the host must work through to make an object or a step. Only a few that take long are
 * made at once. It must be quick, and bear arguments that only the declaration has checked.
 */
typedef uint64_t effort_fn(const union value *arguments);

/* Where a step is within one that it has joined: how much further its varying params and its results are. */
struct joint {
    unsigned params, results;
};

struct kind {
    struct declaration declaration; /* without a name, it is only there for others to run as */
    const struct kind *runs_as;     /* NULL, or the kind whose tiles and `next` it shares */
    bool in_place;                  /* an output may also be an input */
    bool next_only_reads;           /* which saves a fence between its phases */
    /* Checks what the declaration cannot, fills the zeroed params, and counts the tiles of phase 0. */
    lk_status (*plan)(struct maker *maker, const union value *arguments, void *params, uint64_t *tiles);
    effort_fn *effort; /* NULL if it is always slight */
    /* May be NULL. Phases with lower ids than this write no host memory, and need no fence towards it. */
    uint8_t (*inner_phases)(const void *params);
    bool (*has_series)(const void *params); /* NULL if it never has: see series.h */
    /*
     * May be NULL. Has the tiles of the step `before`, which runs as the same kind, do this step's work after
     * their own, if that gives the same bits. It saves a phase, and what they share is read once.
     */
    bool (*join)(void *before, const void *params, struct joint *joint);
    void (*tile)(const void *params, uint32_t phase, uint32_t tile);
};

struct object_type {
    struct declaration declaration; /* its results are the object's properties */
    size_t body_size;
    /* Fills the zeroed body, which from then on is constant, and the properties. */
    lk_status (*create)(struct maker *maker, const union value *arguments, void *body,
                        union value *properties);
    effort_fn *effort; /* NULL if it is always slight */
    /* May be NULL. Frees what the body has beside its blocks, also if it was never filled. */
    void (*destroy)(void *body);
};

/* Indexed by a step's `kind`. Both end with NULL. */
extern const struct kind *const kinds[];
extern const struct object_type *const object_types[];

#endif
