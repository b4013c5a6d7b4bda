/* The protocol's version and limits. docs/limits.md lists them; lk_codes.h has those that programs see. */
#ifndef PROTOCOL_BOUNDS_H
#define PROTOCOL_BOUNDS_H

enum {
    PROTOCOL_VERSION = 1,

    MAX_PIECE = 1 << 20,                  /* bytes in one read or write of a buffer */
    MAX_REQUEST_BYTES = MAX_PIECE + 4096, /* a piece and its envelope */
    MAX_REQUEST_ITEMS = 1 << 14,          /* each costs 24 bytes once unpacked */
    MAX_REPLY_BYTES = 1 << 26,
    MAX_DEPTH = 16, /* arrays and maps inside each other */

    MAX_STEPS = 256,
    MAX_FORMULA = 1024,     /* bytes in one text of a chain */
    MAX_SOURCE = 256 << 10, /* bytes in a module */
    MAX_MODULES = 64,       /* that are loaded */
    MAX_KERNELS = 32,       /* in a module */
    MAX_ARGUMENTS = 32,
    MAX_PROPERTIES = 24,
    MAX_HANDLES = 1 << 14,        /* objects and plans of one connection */
    MAX_NAMED = 1 << 14,          /* named objects of all users */
    MAX_SHARED_BUFFERS = 1 << 15, /* of all users: half of the mappings that Linux allows by default */
    MAX_DETACHED = 1024,          /* detached jobs of all users */
    MAX_LISTED = 1 << 14,         /* jobs in the answer to `jobs` */
    MAX_NOTE = 4096,              /* bytes in a detached job's note */
    MAX_PROGRAM = 31,             /* bytes that are kept of a client's name for itself */
    MAX_ALLOW = 4096,             /* bytes in a partition's `allow` */
};

#endif
