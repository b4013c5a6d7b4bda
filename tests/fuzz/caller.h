/*
 * One connection to the host, which says whatever it is told to. It requires that each request and each ring
 * entry is answered once, unless lkd closes the connection. Then all of these do nothing.
 */
#ifndef FUZZ_CALLER_H
#define FUZZ_CALLER_H

#include "protocol/message.h"
#include "protocol/ring.h"
#include "protocol/stream.h"
#include "tests/fuzz/targets.h"

enum { MOST_REQUESTS = 4096 };

struct caller {
    struct stream stream;
    struct descriptors received;
    bool open, refused;  /* lkd has refused something */
    bool may_be_blocked; /* by a request that waits for a job */

    uint32_t asked, answered;
    bool is_answered[MOST_REQUESTS];
    uint64_t made; /* the handle or id in the answer to the last request, or 0 */

    struct ring *ring;
    int bell;
    uint32_t submitted, completed;
    bool scribbled; /* so the ring proves nothing */
};

void caller_open(struct caller *caller);

/* Leaves as a killed client does. */
void caller_close(struct caller *caller);

/* Cancels the jobs, waits for all that is outstanding, and closes. */
void caller_finish(struct caller *caller);

void caller_ask(struct caller *caller, const msgpack_object *method, msgpack_object_array params);

/* Waits for the last request's answer. With patience_ms, if that depends on a job. */
void caller_await(struct caller *caller, bool depends_on_job);

/* Sends bytes as the connection's last, and reads what comes back. */
void caller_blurt(struct caller *caller, struct span bytes);

/* The rest open the ring when they first need it. */
void caller_submit(struct caller *caller, const struct submission *submission);
void caller_scribble(struct caller *caller, size_t offset, struct span bytes);

/* Waits with patience_ms for the ring's completions. */
void caller_collect(struct caller *caller);

#endif
