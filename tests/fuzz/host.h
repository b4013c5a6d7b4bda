/* lkd's own server, on a thread of this process: the CPU back end, small quotas, and no compiler. */
#ifndef FUZZ_HOST_H
#define FUZZ_HOST_H

/* In the working directory. */
#define HOST_SOCKET "lkd.sock"

void host_start(void);

/* Requires that all memory, objects and quotas have come back. */
void host_stop(void);

#endif
