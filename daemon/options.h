/* lkd's command line. */
#ifndef DAEMON_OPTIONS_H
#define DAEMON_OPTIONS_H

#include "daemon/partitions.h"

enum { EXIT_USAGE = 2 };

struct options {
    const char *backend, *device, *socket;
    unsigned sms; /* 0 for all */
    struct partitions partitions;
    char **command; /* or NULL */
};

/* Exits after --help, --version and mistakes. */
void options_parse(struct options *options, int argc, char **argv);

#endif
