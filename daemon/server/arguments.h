/* Decodes a map of arguments by its declaration. */
#ifndef DAEMON_ARGUMENTS_H
#define DAEMON_ARGUMENTS_H

#include "daemon/chain/recipe.h"
#include "daemon/server/connection.h"

/*
 * Makes request->object use each object that the map names. For a step, `recipe` gets the inputs and
 * formulas, and else it is NULL.
 */
lk_status arguments_decode(struct request *request, const struct declaration *declaration,
                           const msgpack_object *map, union value *values, struct recipe *recipe);

/* The text stays valid until the request is answered. */
lk_status text_decode(const char *what, const msgpack_object *given, struct text *text, struct cause *cause);

#endif
