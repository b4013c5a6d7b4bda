/* The modules that a configuration lists: their names and their sources. */
#ifndef DAEMON_MODULE_FILES_H
#define DAEMON_MODULE_FILES_H

#include "daemon/config/configuration.h"

/* For `load = written` on that line. Reads the file, and compiles nothing. */
lk_status module_files_add(struct configuration *configuration, const char *written, unsigned line,
                           struct cause *cause);

/* NULL if none has that name. */
const struct wanted_module *module_files_find(const struct configuration *configuration, const char *name);

#endif
