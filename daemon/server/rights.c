#include "daemon/server/rights.h"

static void set_limits(const struct server *server, struct account *account)
{
    for (unsigned quota = 0; quota < QUOTAS; quota++)
        account->quotas.limit[quota] = configuration_limit(server->configuration, account->user, quota);
}

static void judge_admin(struct connection *connection)
{
    const struct identity *identity = &connection->identity;
    connection->is_admin =
        user_owns_daemon(identity->user) ||
        allow_priority(&connection->server->configuration->admins, identity) != DENIED_PRIORITY;
}

static int set_ceiling(struct connection *connection, unsigned index)
{
    const struct server *server = connection->server;
    int ceiling = rights_cover(connection, server->partitions.list[index].account)
                      ? LK_MAX_PRIORITY
                      : allow_priority(&server->allowed[index], &connection->identity);
    atomic_store_explicit(&connection->ceilings.on[index], (int8_t)ceiling, memory_order_relaxed);
    return ceiling;
}

void rights_grant(struct connection *connection)
{
    set_limits(connection->server, connection->account);
    judge_admin(connection);
    /* Jobs may be moved there. The others' are set when a plan first needs them. */
    set_ceiling(connection, SHARED_PARTITION);
}

void rights_review(struct server *server)
{
    for (struct account *account = server->memory.accounts; account; account = account->next)
        set_limits(server, account);
    for (struct connection *connection = server->connections; connection; connection = connection->next) {
        judge_admin(connection);
        for (unsigned index = 0; index < MAX_PARTITIONS; index++)
            if (server->partitions.layout.terms[index].serial)
                set_ceiling(connection, index);
    }
}

lk_status rights_check_policy(struct request *request, const struct policy *policy)
{
    const char *name = request->server->partitions.list[policy->partition].name;
    int ceiling = set_ceiling(request->connection, policy->partition);
    if (ceiling == DENIED_PRIORITY)
        return fail(&request->cause, LK_ERR_DENIED,
                    "you may not submit to \"%s\" (see `lkctl partition list`)", name);
    if (policy->priority > ceiling)
        return fail(&request->cause, LK_ERR_DENIED, "your priority on \"%s\" is at most %d, not %d", name,
                    ceiling, policy->priority);
    return LK_OK;
}

lk_status rights_check_modules(struct request *request)
{
    const struct connection *connection = request->connection;
    if (connection->is_admin || allow_priority(&request->server->configuration->module_loaders,
                                               &connection->identity) != DENIED_PRIORITY)
        return LK_OK;
    return fail(&request->cause, LK_ERR_DENIED,
                "a module is trusted code, so only administrators and module-loaders may load or unload one");
}
