/* The protocol's methods. docs/protocol.md describes each. */
#ifndef DAEMON_METHODS_H
#define DAEMON_METHODS_H

#include "daemon/server/connection.h"

lk_status method_call(struct request *request, const msgpack_object *name);

/* query_methods.c */
request_fn method_version, method_status, method_kinds, method_partitions, method_objects;

/* watch_methods.c */
request_fn method_quotas, method_metrics, method_log;

/* Packs so many keys and their values, which are nil for NULL. */
enum { CLIENT_KEYS = 3 };
void pack_client(msgpack_packer *packer, const struct client *client);

/* reload.c */
request_fn method_reload;

/* module_methods.c */
request_fn method_load, method_unload, method_modules;

/* object_methods.c */
request_fn method_create, method_free, method_keep, method_open, method_drop;

/* Packs an object's type, size and properties, under a name or a handle; the other is NULL or 0. */
void pack_object(msgpack_packer *packer, const struct object *object, const char *name, uint64_t handle);

/* buffer_methods.c */
request_fn method_write, method_read, method_map, method_export;

/* plan_methods.c, job_methods.c, search_methods.c and detached.c */
request_fn method_plan;
request_fn method_run, method_ring;
request_fn method_cancel, method_jobs;
request_fn method_detach, method_wait, method_forget;

/* Answers each `run` that is outstanding, for a daemon that is about to exit. */
void socket_jobs_fail(struct connection *connection, const struct cause *why);

/* partition_methods.c */
request_fn method_reserve, method_resize, method_release;
lk_status find_partition(struct request *request, const msgpack_object *name, unsigned *index);
void release_partitions_of(struct connection *connection);

/* Moves the list to the partition, and leaves it empty. */
void partition_take_allow(struct server *server, unsigned index, struct allow *allow);

#endif
