/* How a job ended: from the daemon's words to the user's. */
#include <inttypes.h>
#include <string.h>

#include "client/client.h"
#include "protocol/clock.h"

static uint64_t nanoseconds(const msgpack_object *result, const char *key)
{
    double us = 0;
    value_real(value_get(result, key), &us);
    return ns_from_us(us + 0.0005);
}

struct completion completion_from_reply(const msgpack_object *result)
{
    int64_t status = LK_ERR_PROTOCOL;
    value_integer(value_get(result, "status"), &status);
    struct completion completion = {.queue_ns = nanoseconds(result, "queue_us"),
                                    .run_ns = nanoseconds(result, "run_us"),
                                    .total_ns = nanoseconds(result, "total_us"),
                                    .status = (uint32_t)status};
    const msgpack_object *results = value_get(result, "results");
    uint32_t count = results && results->type == MSGPACK_OBJECT_MAP ? results->via.map.size : 0;
    /* msgpack-c keeps an integer and a double in the same 64 bits. */
    for (uint32_t i = 0; i < count && i < LK_MAX_RESULTS; i++)
        memcpy(&completion.results[i], &results->via.map.ptr[i].val.via, sizeof completion.results[i]);
    return completion;
}

static lk_status explain(lk_status status, uint64_t total_ns, struct cause *cause)
{
    switch (status) {
    case LK_OK:
        return LK_OK;
    case LK_LATE:
        return fail(cause, status, "the job missed its deadline: it took %" PRIu64 " ns", total_ns);
    case LK_PENDING:
        return fail(cause, status, "the job has not finished");
    case LK_REFUSED:
        return fail(cause, status, "the job was refused: it could not have met its deadline");
    case LK_TIMED_OUT:
        return fail(cause, status, "the job was stopped at its time limit");
    case LK_NOT_CONVERGED:
        return fail(cause, status, "the method did not converge");
    case LK_BREAKDOWN:
        return fail(cause, status, "the method broke down");
    case LK_ERR_NOT_FOUND:
        return fail(cause, status, "the plan's partition has been deleted: make the plan again");
    case LK_ERR_HANDLE:
        return fail(cause, status, "the plan went to a detached job: make it again");
    case LK_ERR_FULL:
        return fail(cause, status, "lkd has too many queues with jobs: try again when some have ended");
    case LK_ERR_QUOTA:
        return fail(cause, status,
                    "your quota \"jobs\" is used up: wait for some to end (see `lkctl quotas`)");
    case LK_ERR_DENIED:
        return fail(cause, status, "you may no longer use the plan's partition at its priority");
    case LK_ERR_DISCONNECTED:
        return fail(cause, status, "lkd is stopping");
    default:
        return fail(cause, status, "the job did not run to its end: %s", status_name(status));
    }
}

lk_status completion_hand_over(lk_client *client, const struct completion *got, lk_job job,
                               lk_completion *completion)
{
    if (completion) {
        *completion = (lk_completion){.job = job,
                                      .queue_us = (double)got->queue_ns / 1000,
                                      .run_us = (double)got->run_ns / 1000,
                                      .total_us = (double)got->total_ns / 1000,
                                      .status = (lk_status)got->status};
        memcpy(completion->results, got->results, sizeof got->results);
    }
    return explain((lk_status)got->status, got->total_ns, &client->cause);
}
