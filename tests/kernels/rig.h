/* For tests that stand where the dispatcher does, and drive a back end through one slot. */
#ifndef TESTS_RIG_H
#define TESTS_RIG_H

#include "daemon/objects/maker.h"

enum { RIG_SLOT = 5 };

extern struct rig {
    struct backend *backend;
    struct memory memory;
    struct object *made; /* all of them, as a list of the dead */
    uint64_t jobs;
    unsigned short random[3];
} rig;

void rig_open(void);
void rig_close(void);

/* These last until the rig closes. */
struct object *rig_object(const struct object_type *type, const union value *arguments);
struct object *rig_buffer(lk_element element, int64_t length, const void *data);
struct object *rig_plan(const struct recipe *recipes, size_t count);

void rig_write(const struct object *buffer, const void *data);
void rig_read(const struct object *buffer, void *data);

struct seat rig_post(const struct object *plan, bool idle);
struct report rig_await(struct seat seat);

/* Whether the job's end has been reported. It takes nothing, and the results may still be on their way. */
bool rig_has_report(struct seat seat);

/* Waits for a random time. */
void rig_dawdle(uint64_t most_ns);

void rig_order_all(void);

/* Leaves the job to a random range of workers, which have it at a random rank and pace among empty slots. */
void rig_change_orders(void);
void rig_restart_workers(void);

/* Runs two jobs, the second queued behind the first. Returns how often it called `disturb`, which may be
 * NULL. */
unsigned rig_run_twice(const struct object *plan, void (*disturb)(void));

#endif
