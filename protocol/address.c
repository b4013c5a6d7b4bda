#include "protocol/address.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

void address_of_user(char *path, size_t size)
{
    const char *runtime = secure_getenv("XDG_RUNTIME_DIR");
    if (runtime && *runtime)
        snprintf(path, size, "%s/lkd.sock", runtime);
    else
        snprintf(path, size, "/tmp/lkd-%u.sock", (unsigned)geteuid());
}

lk_status address_from_path(const char *path, struct sockaddr_un *address, struct cause *cause)
{
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    size_t length = strlen(path);
    if (length == 0 || length >= sizeof address->sun_path)
        return fail(cause, LK_ERR_ARGUMENT, "a socket's path has 1 to %zu bytes, and \"%.150s\" has %zu",
                    sizeof address->sun_path - 1, path, length);
    memcpy(address->sun_path, path, length);
    return LK_OK;
}

int address_connect(const struct sockaddr_un *address)
{
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -1;
    if (TEMP_FAILURE_RETRY(connect(fd, (const struct sockaddr *)address, sizeof *address)) == 0)
        return fd;
    int error = errno;
    close(fd);
    errno = error;
    return -1;
}
