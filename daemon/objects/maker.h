/* Has kinds and object types make plans and objects, and lends them the daemon's memory for it. Slow. */
#ifndef DAEMON_MAKER_H
#define DAEMON_MAKER_H

#include "daemon/objects/object.h"

/* A step with its arguments decoded. */
struct recipe {
    const struct kind *kind;
    union value arguments[MAX_ARGUMENTS];
    uint8_t input[MAX_ARGUMENTS]; /* for an argument that is one of the job's inputs, its index + 1 */
    uint32_t repeat, span;        /* the `span` steps from this one on run `repeat` times; 0 means 1 */
};

/* What making them would take, as effort_fn counts it. These are quick. */
uint64_t object_effort(const struct object_type *type, const union value *arguments);
uint64_t plan_effort(const struct recipe *recipes, size_t count);

/* Afterwards the object's program, if it has one, must run once before anything else uses the object. */
lk_status make_object(struct object *object, const union value *arguments, struct cause *cause);

lk_status make_plan(struct object *plan, const struct recipe *recipes, size_t count, struct cause *cause);

/* Puts the step's number and kind in front of the cause. */
lk_status blame_step(const struct recipe *recipes, size_t index, size_t count, struct cause *cause);

#endif
