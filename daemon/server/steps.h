/* Decodes the steps of a plan. */
#ifndef DAEMON_STEPS_H
#define DAEMON_STEPS_H

#include "daemon/server/arguments.h"

/* Either may be NULL, which leaves that part of `range` as it is. */
lk_status range_decode(const msgpack_object *bounds, const msgpack_object *tiling, struct range *range,
                       struct cause *cause);

/* Fills a recipe that is zeros but for the plan's range. request->object uses all that the step names. */
lk_status step_decode(struct request *request, const msgpack_object *map, struct recipe *recipe);

#endif
