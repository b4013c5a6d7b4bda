/* What the tests of lkd as a service share: a configuration, other users, and the log. */
#ifndef TESTS_SERVICE_H
#define TESTS_SERVICE_H

#include "tests/daemon/scene.h"

/* Linux needs no names for them. All are in the socket's group but the stranger, and only Bob in ROBOTS. */
enum { ALICE = 61001, BOB = 61002, CAROL = 61003, STRANGER = 61004, MEMBERS = 62000, ROBOTS = 62001 };

/* Writes lkd.conf, and starts a daemon of four SMs on it. */
pid_t service_start(const char *configuration);

/* The same, with a socket for MEMBERS. It needs root. */
pid_t service_start_shared(const char *configuration);

/* Rewrites lkd.conf, and has an administrator reload it. */
lk_status service_reload(lk_client *admin, const char *configuration);

/* Connects with that user's credentials. The connection keeps them. */
lk_status connect_as(uid_t user, lk_client **client);
lk_client *client_of(uid_t user);

/* How many lines of lkd.log have these words in them. */
int log_count(const char *words);

#define await_log(words) await_that(log_count(words))

/* Of the first user in the answer to "quotas". */
int64_t used_by(lk_client *client, const char *quota);

/* A partition in the answer to "partitions", or NULL. */
const lk_info *partition_called(lk_client *client, const char *name);

#endif
