/* Each command has a file or a folder of its name and a row in main.c, which checks its arguments and
 * connects. */
#ifndef LKCTL_COMMANDS_H
#define LKCTL_COMMANDS_H

#include "client/lkctl/session.h"

enum exit_status command_cancel(struct session *session);
enum exit_status command_drop(struct session *session);
enum exit_status command_jobs(struct session *session);
enum exit_status command_kinds(struct session *session);
enum exit_status command_latency(struct session *session);
enum exit_status command_load(struct session *session);
enum exit_status command_metrics(struct session *session);
enum exit_status command_module_list(struct session *session);
enum exit_status command_module_load(struct session *session);
enum exit_status command_module_unload(struct session *session);
enum exit_status command_objects(struct session *session);
enum exit_status command_partition_create(struct session *session);
enum exit_status command_partition_delete(struct session *session);
enum exit_status command_partition_list(struct session *session);
enum exit_status command_partition_resize(struct session *session);
enum exit_status command_quotas(struct session *session);
enum exit_status command_reload(struct session *session);
enum exit_status command_status(struct session *session);
enum exit_status command_submit(struct session *session);
enum exit_status command_top(struct session *session);
enum exit_status command_trace(struct session *session);
enum exit_status command_wait(struct session *session);

/* Checks of the command line that need no daemon. */
enum exit_status check_latency(struct session *session);
enum exit_status check_load(struct session *session);
enum exit_status check_metrics(struct session *session);
enum exit_status check_module_load(struct session *session);
enum exit_status check_partition_size(struct session *session);
enum exit_status check_submit(struct session *session);
enum exit_status check_trace(struct session *session);

/* The table of an answer's "partitions". */
void partitions_print(json_t *answer);

#endif
