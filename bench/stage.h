/* The lkd of the cases with a neighbour. It stays from case to case, since a workload is slow to load. */
#ifndef BENCH_STAGE_H
#define BENCH_STAGE_H

#include "bench/daemon.h"
#include "bench/task.h"

/* The partition that a case makes, and deletes again. */
#define CONTROL "control"

struct stage {
    bool gpu;
    unsigned control_sms;
    struct daemon daemon;
    lk_policy policy; /* for `shared` */
    lk_client *client;
};

/* Starts it unless it runs. It has the control job's workload loaded. */
struct stage *stage_open(bool gpu);

/* Leaves the card to a peer. */
void stage_close(void);

/* The answer to a query, and one partition's part of the answer to "partitions". Valid until the next. */
const lk_info *stage_query(const struct stage *stage, const char *topic);
const lk_info *stage_partition(const struct stage *stage, const char *name);

/* Workers, by number. */
enum { MOST_WORKERS = 1024 };
struct worker_set {
    bool has[MOST_WORKERS];
};

struct worker_set stage_workers(const struct stage *stage, const char *partition);

/* Takes out of the set those that the log shows beginning tiles of `plan` in that time. Returns how many. */
unsigned strike_logged(struct worker_set *set, const lk_info *log, uint64_t plan, int64_t from_ns,
                       int64_t to_ns);

#endif
