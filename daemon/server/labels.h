/* What the plans' numbers stand for, since the workers know no more than those. One thread only. */
#ifndef DAEMON_LABELS_H
#define DAEMON_LABELS_H

#include "daemon/access/identity.h"
#include "daemon/hash.h"

struct label {
    uint64_t plan;
    char kind[64]; /* its steps' kinds, as in "fill+dot" */
    char partition[LK_MAX_NAME + 1];
    struct client client;
    UT_hash_handle hh;
    bool retired;
};

/* Starts as zeros. */
struct labels {
    struct label *all;
    /* Those whose plans have gone, round and round in one array. Left apart, each would hold a page of heap.
     */
    struct label *retired;
    unsigned next_retired;
};

/* Without memory the plan has no label, and this gives NULL. */
struct label *labels_add(struct labels *labels, uint64_t plan, const char *partition,
                         const struct client *client);

/* Adds the kind unless the label has it. It takes NULL. */
void label_add_kind(struct label *label, const char *kind);

/* The plan has gone. Its label stays for a while, as its runs do in the workers' log. */
void labels_retire(struct labels *labels, uint64_t plan);

const struct label *labels_find(const struct labels *labels, uint64_t plan);
void labels_destroy(struct labels *labels);

#endif
