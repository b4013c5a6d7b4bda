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

struct trial {
    struct work *works[WORK_KINDS * COUNT(settings)];
    size_t count;
};

static void check_jobs(struct work *work)
{
    for (unsigned job = 0; job < JOBS; job++) {
        double posed = work_pose(work);
        lk_completion completion;
        must(work->client, lk_run(work->plan, &completion));
        work_check(work, posed, &completion);
    }
}

static bool has_step(const struct trial *trial, const char *kind)
{
    for (size_t w = 0; w < trial->count; w++)
        for (const char *const *steps = trial->works[w]->steps, *const *step = steps;
             step < steps + MOST_STEPS; step++)
            if (*step && strcmp(*step, kind) == 0)
                return true;
    return false;
}

static bool covers_every_kind(const struct trial *trial, lk_client *client)
{
    const lk_info *answer = NULL;
    must(client, lk_query(client, "kinds", &answer));
    const lk_info *listed = lk_info_get(answer, "kinds");
    bool all = true;
    for (size_t k = 0; k < lk_info_count(listed); k++) {
        const char *kind = lk_info_text(lk_info_get(lk_info_at(listed, k), "name"));
        if (has_step(trial, kind))
            continue;
        fprintf(stderr, "lkabuse: no work in work_kinds.c has a step of the kind %s\n", kind);
        all = false;
    }
    printf("%zu right answers, of %zu kinds\n", JOBS * trial->count, lk_info_count(listed));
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

    struct trial trial = {0};
    lk_policy policy = lk_on_partition(lk_policy_default(), "shared");
    for (const struct work_kind *kind = work_kinds; kind < work_kinds + WORK_KINDS; kind++)
        for (const struct setting *s = settings; !kind->endless && s < settings + COUNT(settings); s++)
            check_jobs(trial.works[trial.count++] =
                           work_make(client, policy, kind, s->place, s->rows, s->cols));

    bool all = covers_every_kind(&trial, client);
    for (size_t w = 0; w < trial.count; w++)
        work_free(trial.works[w]);
    lk_disconnect(client);
    return all;
}
