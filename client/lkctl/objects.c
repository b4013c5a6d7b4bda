#include "client/lkctl/commands.h"

static void print_objects(json_t *answer)
{
    static const char *const keys[] = {"name", "type", "bytes", "properties", NULL};
    report_table(json_object_get(answer, "objects"), keys, 0);
}

enum exit_status command_objects(struct session *session)
{
    return session_show(session, "objects", print_objects);
}
