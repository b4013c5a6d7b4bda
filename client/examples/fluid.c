/*
 * A fluid in a closed box, stirred by a jet. Each step carries the velocity along with itself, and then takes
 * the divergence out of it with a pressure solve: one job, in place, against a deadline.
 *
 * The grid is staggered, and lengths are in cells. The pressure p[i][j] lies at the centre of cell (i, j),
 * and the velocity along each axis on the cell's low face across that axis.
 */
#include <lk.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 64, STEPS = 500, DEADLINE_US = 1000 };

/* In cells a step. The faces at 0 and N are walls, where it stays 0. */
struct velocity {
    double along[2][N + 1][N + 1];
};

static double clamp(double x, double most)
{
    return fmin(fmax(x, 0), most);
}

/* The velocity along `axis` at any place, between the four nearest faces. */
static double sample(const struct velocity *v, int axis, double x, double y)
{
    x = axis == 0 ? clamp(x, N) : clamp(x - 0.5, N - 1);
    y = axis == 1 ? clamp(y, N) : clamp(y - 0.5, N - 1);
    int i = (int)clamp(x, N - 1), j = (int)clamp(y, N - 1);
    const double *low = &v->along[axis][i][j], *high = &v->along[axis][i + 1][j];
    double s = x - i, t = y - j;
    return (1 - s) * ((1 - t) * low[0] + t * low[1]) + s * ((1 - t) * high[0] + t * high[1]);
}

/* What flows to (x, y) in one step. */
static double upstream(const struct velocity *v, int axis, double x, double y)
{
    return sample(v, axis, x - sample(v, 0, x, y), y - sample(v, 1, x, y));
}

static void advect(struct velocity *v)
{
    static struct velocity old;
    old = *v;
    for (int face = 1; face < N; face++) {
        for (int cell = 0; cell < N; cell++) {
            v->along[0][face][cell] = upstream(&old, 0, face, cell + 0.5);
            v->along[1][cell][face] = upstream(&old, 1, cell + 0.5, face);
        }
    }
}

static void stir(struct velocity *v)
{
    for (int i = N / 8; i < N / 4; i++)
        for (int j = N / 3; j < N / 3 + 4; j++)
            v->along[0][i][j] = 1;
}

static double divergence(const struct velocity *v, int i, int j)
{
    return v->along[0][i + 1][j] - v->along[0][i][j] + v->along[1][i][j + 1] - v->along[1][i][j];
}

/* Unlike fmax(), it does not hide a NaN. */
static double larger(double a, double b)
{
    return a > b || isnan(a) ? a : b;
}

static double largest_divergence(const struct velocity *v)
{
    double largest = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            largest = larger(largest, fabs(divergence(v, i, j)));
    return largest;
}

/* Solves -Laplacian p = -div v, so that v - grad p has no divergence. The workers use these very bytes. */
static lk_status project(struct velocity *v, lk_plan *plan, double p[N][N], lk_completion *timing)
{
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            p[i][j] = -divergence(v, i, j);
    lk_status status = lk_run(plan, timing);
    if (status != LK_OK && status != LK_LATE)
        return status;
    for (int face = 1; face < N; face++) {
        for (int cell = 0; cell < N; cell++) {
            v->along[0][face][cell] -= p[face][cell] - p[face - 1][cell];
            v->along[1][cell][face] -= p[cell][face] - p[cell][face - 1];
        }
    }
    return status;
}

static int by_value(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static lk_status simulate(lk_plan *plan, double p[N][N])
{
    static struct velocity v;
    double us[STEPS], before = 0, after = 0;
    int late = 0;
    for (int step = 0; step < STEPS; step++) {
        advect(&v);
        stir(&v);
        before = larger(before, largest_divergence(&v));
        lk_completion timing;
        lk_status status = project(&v, plan, p, &timing);
        if (status != LK_OK && status != LK_LATE)
            return status;
        after = larger(after, largest_divergence(&v));
        us[step] = timing.total_us;
        late += status == LK_LATE;
    }
    qsort(us, STEPS, sizeof *us, by_value);
    printf("pressure step on %dx%d: median %.1f us, p99 %.1f us, longest %.1f us\n", N, N, us[STEPS / 2],
           us[STEPS * 99 / 100], us[STEPS - 1]);
    printf("%d of %d were late for a deadline of %d us\n", late, STEPS, DEADLINE_US);
    printf("largest divergence: %.2g before, %.2g after\n", before, after);
    return LK_OK;
}

int main(void)
{
    /* Nothing flows through a wall, so the pressure has no slope there. */
    lk_poisson_problem box = {
        .n = {N, N}, .grid = LK_CELL_GRID, .boundary = {{LK_NEUMANN, LK_NEUMANN}, {LK_NEUMANN, LK_NEUMANN}}};
    lk_client *lk;
    lk_poisson pressure = {0};
    lk_plan *plan;
    bool failed =
        lk_connect(NULL, &lk) || lk_solver_create(lk, &box, &pressure.solver) ||
        lk_buffer_create_typed(lk, LK_SHARED, LK_F64, N * N, &pressure.f) ||
        lk_plan_poisson(lk, lk_with_deadline_us(lk_policy_default(), DEADLINE_US), &pressure, &plan) ||
        simulate(plan, lk_buffer_data(pressure.f));
    if (failed)
        fprintf(stderr, "%s\n", lk_last_error(lk));
    lk_disconnect(lk);
    return failed;
}
