/* The protocol's methods. docs/protocol.md describes each. */
#ifndef DAEMON_METHODS_H
#define DAEMON_METHODS_H

#include "daemon/server/connection.h"

lk_status method_call(struct request *request, const msgpack_object *name);

/* query_methods.c */
request_fn method_version, method_status, method_kinds, method_partitions, method_objects, method_log;

/* object_methods.c */
request_fn method_create, method_free, method_keep, method_open, method_drop;

/* Packs an object's type, size and properties, under a name or a handle; the other is NULL or 0. */
void pack_object(msgpack_packer *packer, const struct object *object, const char *name, uint64_t handle);

/* buffer_methods.c */
request_fn method_write, method_read, method_map;

/* job_methods.c */
request_fn method_plan, method_run, method_ring;

#endif
