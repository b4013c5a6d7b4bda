/* Where daemons listen, and reaching one. */
#ifndef PROTOCOL_ADDRESS_H
#define PROTOCOL_ADDRESS_H

#include <sys/un.h>

#include "protocol/cause.h"

#define SYSTEM_SOCKET "/run/lkd/lkd.sock"

/* The socket of the user's own daemon: in $XDG_RUNTIME_DIR, else in /tmp. */
void address_of_user(char *path, size_t size);

lk_status address_from_path(const char *path, struct sockaddr_un *address, struct cause *cause);

/* A connected socket, or -1 with errno set. */
int address_connect(const struct sockaddr_un *address);

#endif
