/* lkd's command line. */
#ifndef DAEMON_OPTIONS_H
#define DAEMON_OPTIONS_H

#include "daemon/partitions.h"
#include "daemon/scheduler/dispatcher.h"

enum { EXIT_USAGE = 2 };

struct options {
    const char *backend, *device, *socket;
    unsigned sms;                 /* 0 for all */
    struct partitions partitions; /* as they would be with MAX_WORKERS */
    struct dispatcher_options dispatcher;
    char **command; /* or NULL */
};

/* Exits after --help, --version and mistakes. */
void options_parse(struct options *options, int argc, char **argv);

#endif
