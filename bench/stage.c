#include "bench/stage.h"

#include <string.h>

#include "bench/control.h"

enum { CPU_CONTROL_SMS = 2 };

static struct stage the_stage;

struct stage *stage_open(bool gpu)
{
    struct stage *stage = &the_stage;
    if (stage->client)
        return stage;
    *stage = (struct stage){.gpu = gpu, .control_sms = gpu ? CONTROL_SMS : CPU_CONTROL_SMS};
    stage->policy = daemon_start(&stage->daemon, gpu, 0);
    stage->client = daemon_connect(&stage->daemon, "ring");
    workload_load(workload_get(SPMV_SMALL), stage->client, stage->policy);
    return stage;
}

void stage_close(void)
{
    if (!the_stage.client)
        return;
    lk_disconnect(the_stage.client);
    the_stage.client = NULL;
    daemon_stop(&the_stage.daemon);
}

const lk_info *stage_query(const struct stage *stage, const char *topic)
{
    const lk_info *answer = NULL;
    must(stage->client, lk_query(stage->client, topic, &answer));
    return answer;
}

const lk_info *stage_partition(const struct stage *stage, const char *name)
{
    const lk_info *partitions = stage_query(stage, "partitions");
    for (size_t i = 0; i < lk_info_count(partitions); i++)
        if (strcmp(lk_info_text(lk_info_get(lk_info_at(partitions, i), "name")), name) == 0)
            return lk_info_at(partitions, i);
    die("lkd lists no partition \"%s\"", name);
}

static bool *place_of(struct worker_set *set, int64_t worker)
{
    if (worker < 0 || worker >= MOST_WORKERS)
        die("lkd has more than %d workers", MOST_WORKERS);
    return &set->has[worker];
}

struct worker_set stage_workers(const struct stage *stage, const char *partition)
{
    const lk_info *workers = lk_info_get(stage_partition(stage, partition), "workers");
    struct worker_set set = {0};
    for (size_t i = 0; i < lk_info_count(workers); i++)
        *place_of(&set, lk_info_integer(lk_info_at(workers, i))) = true;
    return set;
}

unsigned strike_logged(struct worker_set *set, const lk_info *log, uint64_t plan, int64_t from_ns,
                       int64_t to_ns)
{
    unsigned struck = 0;
    for (size_t i = 0; i < lk_info_count(log); i++) {
        const lk_info *entry = lk_info_at(log, i);
        int64_t began_ns = integer_at(entry, "began_ns");
        bool *place = place_of(set, integer_at(entry, "worker"));
        if (*place && (uint64_t)integer_at(entry, "plan") == plan && from_ns <= began_ns &&
            began_ns <= to_ns) {
            *place = false;
            struck++;
        }
    }
    return struck;
}
