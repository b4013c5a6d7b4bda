/* A control loop's core: y = A x a thousand times, on the default partition, with a deadline. */
#include <lk.h>
#include <stdio.h>

int main(void)
{
    /* A = [2 -1; -1 2], as compressed sparse rows. */
    lk_csr csr = {.rows = 2,
                  .cols = 2,
                  .offsets = (int64_t[]){0, 2, 4},
                  .columns = (int32_t[]){0, 1, 0, 1},
                  .values = (double[]){2, -1, -1, 2}};
    lk_client *lk;
    lk_spmv spmv = {.alpha = 1};
    lk_plan *plan;
    if (lk_connect(NULL, &lk) || lk_matrix_from_csr(lk, &csr, &spmv.a) ||
        lk_buffer_create(lk, LK_SHARED, 2 * sizeof(double), &spmv.x) ||
        lk_buffer_create(lk, LK_SHARED, 2 * sizeof(double), &spmv.y) ||
        lk_plan_spmv(lk, lk_with_deadline_us(lk_policy_default(), 50), &spmv, &plan))
        goto failed;

    double *x = lk_buffer_data(spmv.x), *y = lk_buffer_data(spmv.y);
    lk_completion timing;
    int late = 0;
    for (int tick = 1; tick <= 1000; tick++) {
        x[0] = tick; /* the workers read and write these very bytes */
        x[1] = 1;
        lk_status status = lk_run(plan, &timing);
        if (status != LK_OK && status != LK_LATE)
            goto failed;
        late += status == LK_LATE;
    }
    printf("y = (%g, %g) in %.1f us; %d of 1000 were late\n", y[0], y[1], timing.total_us, late);
    lk_disconnect(lk);
    return 0;

failed:
    fprintf(stderr, "%s\n", lk_last_error(lk));
    lk_disconnect(lk);
    return 1;
}
