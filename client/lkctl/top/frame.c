#include "client/lkctl/top/frame.h"

#include <math.h>
#include <string.h>

#include "client/lkctl/answer.h"
#include "client/lkctl/report.h"

static json_t *find_by(json_t *list, const char *key, json_t *like)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_equal(json_object_get(json_array_get(list, i), key), json_object_get(like, key)))
            return json_array_get(list, i);
    return NULL;
}

/* `before` is NULL for what is new, and that has counted from 0. */
static int64_t growth(json_t *before, json_t *after, const char *key)
{
    return integer_of(after, key) - integer_of(before, key);
}

static json_t *workers_between(json_t *before, json_t *after, double interval_ns)
{
    size_t i = 0;
    json_t *workers = json_array(), *worker = NULL;
    json_array_foreach (after, i, worker) {
        if (!*string_of(worker, "partition"))
            continue;
        /* A tile counts when it ends, so a long one may seem to overfill its interval. */
        double busy = (double)growth(find_by(before, "worker", worker), worker, "busy_ns") / interval_ns;
        json_array_append_new(workers,
                              json_pack("{sO sO sO sf}", "worker", json_object_get(worker, "worker"),
                                        "partition", json_object_get(worker, "partition"), "lent",
                                        json_object_get(worker, "lent"), "busy", fmin(fmax(busy, 0), 1)));
    }
    return workers;
}

static int64_t bound_at(json_t *buckets, size_t index)
{
    return json_integer_value(json_array_get(json_array_get(buckets, index), 0));
}

static int64_t count_at(json_t *buckets, size_t index)
{
    return json_integer_value(json_array_get(json_array_get(buckets, index), 1));
}

static int64_t total_of(json_t *buckets)
{
    int64_t total = 0;
    for (size_t i = 0; i < json_array_size(buckets); i++)
        total += count_at(buckets, i);
    return total;
}

/* The upper bound of the bucket that holds it, among the times that were added. null if there are none. */
static json_t *percentile_us(json_t *before, json_t *after, int percent)
{
    int64_t rank = ((total_of(after) - total_of(before)) * percent + 99) / 100, seen = 0;
    for (size_t i = 0, old = 0; rank > 0 && i < json_array_size(after); i++) {
        seen += count_at(after, i);
        for (; old < json_array_size(before) && bound_at(before, old) <= bound_at(after, i); old++)
            seen -= count_at(before, old);
        if (seen >= rank)
            return report_us(bound_at(after, i));
    }
    return json_null();
}

static json_t *jobs_between(json_t *before, json_t *after, double interval_ns)
{
    json_t *ended_before = json_object_get(before, "ended"), *ended = json_object_get(after, "ended");
    json_t *times_before = json_object_get(before, "latency"), *times = json_object_get(after, "latency");
    json_int_t late = growth(ended_before, ended, "late"), jobs = growth(ended_before, ended, "done") + late;
    return json_pack("{sI sf so so sI}", "jobs", jobs, "jobs_per_s", (double)jobs * 1e9 / interval_ns,
                     "p50_us", percentile_us(times_before, times, 50), "p99_us",
                     percentile_us(times_before, times, 99), "missed",
                     late + growth(ended_before, ended, "refused"));
}

static json_t *describe_partition(json_t *partition, json_t *workers)
{
    const char *name = string_of(partition, "name");
    size_t i = 0;
    json_t *worker = NULL;
    int sms = 0, lent = 0;
    double busy = 0;
    json_array_foreach (workers, i, worker) {
        if (strcmp(string_of(worker, "partition"), name) != 0)
            continue;
        sms++;
        lent += json_is_true(json_object_get(worker, "lent"));
        busy += real_of(worker, "busy");
    }
    return json_pack("{ss si si sf sI sn sn sn sn sn}", "name", name, "sms", sms, "lent", lent, "busy",
                     sms ? busy / sms : 0, "queue", (json_int_t)integer_of(partition, "active"), "jobs",
                     "jobs_per_s", "p50_us", "p99_us", "missed");
}

json_t *frame_between(json_t *before, json_t *after, json_t *status)
{
    static const char *const kept[] = {"gpu",      "backend",      "device",       "pid",     "sms",
                                       "resident", "device_bytes", "shared_bytes", "warnings"};
    json_t *frame = json_object(), *partitions = json_array(), *partition = NULL;
    for (size_t i = 0; i < sizeof kept / sizeof *kept; i++)
        json_object_set(frame, kept[i], json_object_get(status, kept[i]));

    double interval_ns = fmax((double)growth(before, after, "now_ns"), 1);
    bool collecting = json_is_true(json_object_get(after, "collecting"));
    json_t *workers =
        workers_between(json_object_get(before, "workers"), json_object_get(after, "workers"), interval_ns);
    size_t i = 0;
    json_array_foreach (json_object_get(after, "partitions"), i, partition) {
        json_t *row = describe_partition(partition, workers);
        json_t *earlier = find_by(json_object_get(before, "partitions"), "name", partition);
        if (growth(earlier, partition, "serial") != 0)
            earlier = NULL;
        if (collecting)
            json_object_update_new(row, jobs_between(earlier, partition, interval_ns));
        json_array_append_new(partitions, row);
    }
    json_object_update_new(frame, json_pack("{sf sb so so}", "interval_s", interval_ns / 1e9, "collecting",
                                            collecting, "workers", workers, "partitions", partitions));
    return frame;
}
