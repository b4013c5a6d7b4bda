/* Turns a request's map of arguments into values, as a declaration says. */
#ifndef DAEMON_ARGUMENTS_H
#define DAEMON_ARGUMENTS_H

#include "daemon/server/connection.h"

/*
 * The objects among the arguments become uses of request->object. `inputs` gets, for each argument given as
 * {"input": i}, i + 1; it is NULL where there are no jobs to supply inputs.
 */
lk_status arguments_decode(struct request *request, const struct declaration *declaration,
                           const msgpack_object *map, union value *values, uint8_t *inputs);

#endif
