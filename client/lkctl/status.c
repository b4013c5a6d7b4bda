#include <stdio.h>

#include "client/lkctl/commands.h"

static void print_status(json_t *answer)
{
    report_fields(answer);
    putchar('\n');
    partitions_print(answer);
}

enum exit_status command_status(struct session *session)
{
    return session_show(session, "status", print_status);
}
