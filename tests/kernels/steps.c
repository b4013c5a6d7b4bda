#include "tests/kernels/steps.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

lk_plan *chain_plan(lk_client *client, lk_policy policy, const lk_step *steps, size_t count)
{
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_create(client, policy, steps, count, &plan));
    return plan;
}

lk_completion chain_run(lk_client *client, lk_policy policy, const lk_step *steps, size_t count)
{
    lk_plan *plan = chain_plan(client, policy, steps, count);
    lk_completion completion = run_patiently(client, plan);
    lk_plan_free(plan);
    return completion;
}

void assert_chain_refused(lk_client *client, lk_policy policy, lk_status status, const char *words,
                          const lk_step *steps, size_t count)
{
    lk_plan *plan = NULL;
    lk_status got = lk_plan_create(client, policy, steps, count, &plan);
    ck_assert_msg(got == status && strstr(lk_last_error(client), words), "wanted %s, \"%s\", and got %s: %s",
                  lk_status_name(status), words, lk_status_name(got), lk_last_error(client));
}

const char *module_path(const char *name)
{
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/kernels/modules/%s.c", getenv("LK_TEST_FILES"), name);
    return path;
}

void load_samples(lk_client *client)
{
    assert_ok(client, lk_module_load(client, module_path("samples"), NULL, NULL));
}

int64_t logged_tiles(lk_client *client, const lk_plan *plan)
{
    const lk_info *runs = answer_to(client, "log");
    int64_t tiles = 0;
    for (size_t i = 0; i < lk_info_count(runs); i++)
        if (integer_at(lk_info_at(runs, i), "plan") == (int64_t)lk_plan_id(plan))
            tiles += integer_at(lk_info_at(runs, i), "tiles");
    return tiles;
}
