/* What never changes about a population, and the one table by which it is sent, received and saved. */
#ifndef CLIENT_TRAITS_H
#define CLIENT_TRAITS_H

#include "client/client.h"

struct traits {
    lk_ga_problem problem; /* as lk_population_get_problem() gives it */
    lk_element element;
    int64_t distances_checksum;
};

/* A problem's sizes, choices and options: all but its precision, bounds and distances. */
enum { SETTINGS = 20 };

/* Refuses choices that have no name to travel by, and sizes by which no array should be read. */
lk_status settings_check(struct cause *cause, const lk_ga_problem *problem);

/* For a problem that has passed. An option that asks for the default is nil. */
void settings_to_args(const lk_ga_problem *problem, lk_arg args[SETTINGS]);

/* Both use the map of a population's properties. Reading gives NULL, or the first that is absent or wrong. */
void traits_pack(msgpack_packer *packer, const struct traits *traits);
const char *traits_read(const msgpack_object *map, struct traits *traits);

#endif
