/* Has kinds and object types make plans and objects, and lends them the daemon's memory for it. Slow. */
#ifndef DAEMON_MAKER_H
#define DAEMON_MAKER_H

#include "daemon/chain/recipe.h"
#include "daemon/objects/object.h"

/* What making them would take, as effort_fn counts it. These are quick. */
uint64_t object_effort(const struct object_type *type, const union value *arguments);
uint64_t plan_effort(const struct recipe *recipes, size_t count);

/* Afterwards the object's program, if it has one, must run once before anything else uses the object. */
lk_status make_object(struct object *object, const union value *arguments, struct cause *cause);

/* `name` is what its jobs are called. With NULL or "" that is its last kind. */
lk_status make_plan(struct object *plan, const char *name, const struct recipe *recipes, size_t count,
                    struct cause *cause);

#endif
