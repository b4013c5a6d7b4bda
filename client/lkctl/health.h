/* The daemon's status, with a warning for each kernel whose tiles keep other jobs waiting. */
#ifndef LKCTL_HEALTH_H
#define LKCTL_HEALTH_H

#include "client/lkctl/session.h"

/* As session_ask() for "status". */
lk_status health_ask(const struct session *session, json_t **status);

#endif
