/* Prints what the kernel of squares.c gives over 0..9. */
#include <lk.h>
#include <stdio.h>

int main(void)
{
    lk_client *client = NULL;
    lk_plan *plan = NULL;
    lk_completion done;
    lk_policy policy = lk_with_range(lk_policy_default(), 1, NULL, &(int64_t){10});
    int failed = lk_connect(NULL, &client) || lk_plan_kernel(client, policy, "squares", NULL, 0, &plan) ||
                 lk_run(plan, &done);
    if (failed)
        fprintf(stderr, "%s\n", lk_last_error(client));
    else
        printf("%g\n", done.results[0].real);
    lk_disconnect(client);
    return failed;
}
