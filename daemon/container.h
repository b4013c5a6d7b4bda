/* From a member to the struct around it. */
#ifndef DAEMON_CONTAINER_H
#define DAEMON_CONTAINER_H

#include <stddef.h>

#define container_of(pointer, type, member) ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

#endif
