#include "client/lkctl/commands.h"
#include "client/lkctl/object.h"

enum exit_status command_drop(struct session *session)
{
    const char *name = object_name(session->operands[0]);
    enum exit_status status = session_check(session, lk_drop(session->client, name), NULL);
    return status ? status : report(json_pack("{ss}", "dropped", name), session->options.json, report_fields);
}
