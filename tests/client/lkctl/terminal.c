#include "tests/client/lkctl/terminal.h"

#include <fcntl.h>
#include <unistd.h>

#include "tests/client/lkctl/lkctl.h"

#define ERASE "\r\033[K"

const char *on_terminal(const char *command, int status)
{
    static char sent[4096];
    int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    ck_assert(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    ck_assert_int_eq(shell("export TERM=xterm; %s 2> %s", command, ptsname(terminal)).status, status);
    size_t length = 0;
    for (ssize_t got; (got = read(terminal, sent + length, sizeof sent - 1 - length)) > 0;)
        length += (size_t)got;
    sent[length] = '\0';
    close(terminal);
    return sent;
}

const char *after_bar(const char *words, const char *sent)
{
    assert_contains(sent, words);
    const char *rest = sent;
    for (const char *next; (next = strstr(rest, ERASE));)
        rest = next + strlen(ERASE);
    ck_assert_ptr_null(memchr(sent, '\n', (size_t)(rest - sent)));
    return rest;
}
