#include "client/lkctl/commands.h"

enum exit_status command_cancel(struct session *session)
{
    enum exit_status status =
        session_check(session, lk_cancel_id(session->client, (uint64_t)session->id), NULL);
    if (status)
        return status;
    return report(json_pack("{sI}", "cancelled", (json_int_t)session->id), session->options.json,
                  report_fields);
}
