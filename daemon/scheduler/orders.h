/* Turns a partition's rota into its workers' orders. Lending and the guard's paces are decided here. */
#ifndef DAEMON_ORDERS_H
#define DAEMON_ORDERS_H

#include "daemon/scheduler/scheduler.h"

/* Gives the partition new orders, unless those that it has will do. */
void orders_refresh(struct scheduler *scheduler, unsigned partition);

#endif
