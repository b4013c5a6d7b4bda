/* What a connection may do, by its credentials and the configuration. */
#ifndef DAEMON_RIGHTS_H
#define DAEMON_RIGHTS_H

#include "daemon/server/connection.h"

/* For a new connection: whether it is an administrator's, and its user's limits. */
void rights_grant(struct connection *connection);

/* Judges every user and connection anew. That holds for later jobs of plans that exist, too. */
void rights_review(struct server *server);

/* Lets the connection make a plan with that policy, or says why not. */
lk_status rights_check_policy(struct request *request, const struct policy *policy);

/* Lets it load and unload modules, or says why not. */
lk_status rights_check_modules(struct request *request);

/* Whether it may see and change what that user has. NULL stands for the configuration. */
static inline bool rights_cover(const struct connection *connection, const struct account *account)
{
    return connection->is_admin || connection->account == account;
}

#endif
