/* lkabuse kinds: checked jobs of every kind that a running lkd has, for a tool that watches that lkd. */
#include <stdio.h>
#include <string.h>

#include "tests/abuse/work.h"

/* The larger grids have several tiles in most kinds, and a short last one. lkd pads memory, which hides a
 * small overrun, so the last grid's arrays end where no padding follows. */
static const struct setting {
    lk_place place;
    size_t rows, cols;
} settings[] = {{LK_SHARED, 7, 5}, {LK_DEVICE, 131, 67}, {LK_DEVICE, 128, 67}};

/* The second job finds what the first left behind. */
enum { JOBS = 2 };

static void check_jobs(struct work *work)
{
    for (unsigned job = 0; job < JOBS; job++) {
        double posed = work_pose(work);
        lk_completion completion;
        must(work->client, lk_run(work->plan, &completion));
        work_check(work, posed, &completion);
    }
}

static const char *kind_name(const lk_info *listed, size_t index)
{
    return lk_info_text(lk_info_get(lk_info_at(listed, index), "name"));
}

/* `used` has a flag for each of the listed kinds. */
static void mark_steps(const struct work *work, const lk_info *listed, bool *used)
{
    for (size_t step = 0; step < MOST_STEPS; step++)
        for (size_t k = 0; work->steps[step] && k < lk_info_count(listed); k++)
            used[k] |= strcmp(work->steps[step], kind_name(listed, k)) == 0;
}

static bool all_are_used(const lk_info *listed, const bool *used)
{
    bool all = true;
    for (size_t k = 0; k < lk_info_count(listed); k++) {
        if (!used[k])
            fprintf(stderr, "lkabuse: no work in work_kinds.c has a step of the kind %s\n",
                    kind_name(listed, k));
        all &= used[k];
    }
    return all;
}

bool kinds(const struct options *options)
{
    (void)options;
    if (!getenv("LK_SOCKET"))
        die("kinds needs a daemon of its own: try `lkd -- lkabuse kinds`");
    lk_client *client = NULL;
    must(NULL, lk_connect(NULL, &client));
    work_load_module(client);

    /* On a connection of its own, since making a plan may replace a client's last answer. */
    lk_client *asker = NULL;
    const lk_info *answer = NULL;
    must(NULL, lk_connect(NULL, &asker));
    must(asker, lk_query(asker, "kinds", &answer));
    const lk_info *listed = lk_info_get(answer, "kinds");
    bool *used = allocate(lk_info_count(listed), sizeof *used);

    unsigned answers = 0;
    lk_policy policy = lk_on_partition(lk_policy_default(), "shared");
    for (const struct work_kind *kind = work_kinds; kind < work_kinds + WORK_KINDS; kind++)
        for (const struct setting *s = settings; !kind->endless && s < settings + COUNT(settings); s++) {
            struct work *work = work_make(client, policy, kind, s->place, s->rows, s->cols);
            check_jobs(work);
            answers += work->jobs;
            mark_steps(work, listed, used);
            work_free(work);
        }
    printf("%u right answers, of %zu kinds\n", answers, lk_info_count(listed));

    bool all = all_are_used(listed, used);
    free(used);
    lk_disconnect(asker);
    lk_disconnect(client);
    return all;
}
