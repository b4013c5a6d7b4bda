/* How much of the host's memory a process can count on. Past it, malloc() succeeds and the kernel kills. */
#ifndef PROTOCOL_HOST_MEMORY_H
#define PROTOCOL_HOST_MEMORY_H

#include <stddef.h>

/*
 * The least memory limit of the control groups that the file `membership` lists and of those above them, or
 * SIZE_MAX. `mounts` is the folder of their file systems.
 */
size_t cgroup_memory_limit(const char *membership, const char *mounts);

/*
 * Two fifths of the machine's memory, or of the process's control group's if that is less. So much may go to
 * each of: lkd's shared buffers, the CPU's "device", and one input of lkctl.
 */
size_t host_memory_share(void);

#endif
