/* uthash, set not to exit when memory runs out. */
#ifndef DAEMON_HASH_H
#define DAEMON_HASH_H

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

/* Whether the item's last HASH_ADD() worked. */
#define HASH_ADDED(item) ((item)->hh.tbl != NULL)

#endif
