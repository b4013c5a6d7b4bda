/*
 * The dispatcher's side of clients' rings.
 *
 * A ring that has been quiet for a while goes cold: it is looked at only in its turn among the cold ones, and
 * its client is told to ring the bell. So idle connections cost a busy one nothing, whether the dispatcher
 * spins or sleeps.
 */
#ifndef DAEMON_RINGS_H
#define DAEMON_RINGS_H

#include "daemon/scheduler/session.h"

void rings_watch(struct session *session);
void rings_unwatch(struct session *session);

/* Takes some submissions. False if there were none. */
bool rings_poll(struct dispatcher *dispatcher);

/* Takes some from one ring. True once it has all that were there when it was first called. */
bool rings_drain(struct session *session);

/* Lets every ring go cold. False if there is already something to take. */
bool rings_doze(struct dispatcher *dispatcher);

/* The session's bell has rung. */
void rings_hush(struct session *session);

/* Hands the job's completion to its client, and keeps the job for another. */
void rings_complete(struct job *job);

#endif
