/* A Poisson solver's options in the file that --tune writes and --options reads. */
#ifndef LKCTL_TUNING_H
#define LKCTL_TUNING_H

#include <jansson.h>

#include "client/formats/formats.h"
#include "lk.h"

/* {"method", "transform", "tile"} */
json_t *tuning_describe(const lk_solver_options *options);

bool tuning_check_path(const char *path, struct format_error *error);

/* The file appears whole or not at all. */
bool tuning_save(const char *path, const lk_solver_options *options, struct format_error *error);

bool tuning_load(const char *path, lk_solver_options *options, struct format_error *error);

#endif
