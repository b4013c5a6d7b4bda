/* lkd's log: a line on standard error. */
#ifndef DAEMON_LOG_H
#define DAEMON_LOG_H

#include <stdio.h>

/* One call to fprintf(), so lines from different threads do not mix. */
#define log_line(format, ...) fprintf(stderr, "lkd: " format "\n" __VA_OPT__(, ) __VA_ARGS__)

#endif
