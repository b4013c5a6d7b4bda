#include "client/lkctl/commands.h"

void partitions_print(json_t *answer)
{
    static const char *const keys[] = {"name", "sms", "workers", "jobs_active", "jobs_done", NULL};
    report_table(json_object_get(answer, "partitions"), keys, 0);
}

enum exit_status command_partition_list(struct session *session)
{
    return session_show(session, "partitions", partitions_print);
}
