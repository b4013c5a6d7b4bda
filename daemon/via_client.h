/*
 * A client orders things in the daemon: it writes a buffer over the socket and then submits through the ring,
 * or takes a completion from the ring and then reads over the socket. ThreadSanitizer cannot see into the
 * client, so these tell it. In any other build they are nothing.
 */
#ifndef DAEMON_VIA_CLIENT_H
#define DAEMON_VIA_CLIENT_H

enum client_path { SOCKET_TO_RING, RING_TO_SOCKET };

#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>

__attribute__((weak)) long via_client_marks[2];
#define via_client_release(path) __tsan_release(&via_client_marks[path])
#define via_client_acquire(path) __tsan_acquire(&via_client_marks[path])
#else
#define via_client_release(path) ((void)(path))
#define via_client_acquire(path) ((void)(path))
#endif

#endif
