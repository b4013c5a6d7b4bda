/* Plans of several steps, jobs' inputs and order, and the workers' log. */
#include <stdlib.h>

#include "tests/daemon/scene.h"

/* With this 1 x 1 matrix and an x of 1, an SpMV step makes y = alpha + beta y. */
struct counter {
    lk_client *client;
    lk_arg a, x, y;
    double *value;
};

static struct counter counter_make(const char *transport)
{
    lk_client *client = client_connect(transport);
    lk_matrix *a = NULL;
    lk_csr one = {1, 1, (int64_t[]){0, 1}, (int32_t[]){0}, .values = (double[]){1}};
    assert_ok(client, lk_matrix_from_csr(client, &one, &a));
    lk_buffer *y = buffer_new(client, LK_SHARED, LK_F64, 1, NULL);
    return (struct counter){client, lk_arg_matrix("a", a),
                            lk_arg_buffer("x", buffer_new(client, LK_DEVICE, LK_F64, 1, one.values)),
                            lk_arg_buffer("y", y), lk_buffer_data(y)};
}

/* Appends a decimal digit to the counter's value. */
#define DIGIT(c, digit) \
    STEP("spmv", (c).a, (c).x, (c).y, lk_arg_real("alpha", digit), lk_arg_real("beta", 10))

START_TEST(steps_and_loops_run_in_their_order)
{
    pid_t daemon = daemon_start("");
    struct counter c = counter_make("ring");
    lk_arg y_as_x = c.y;
    y_as_x.name = "x";
    lk_step steps[] = {{DIGIT(c, 1)},
                       lk_step_loop(2),
                       {DIGIT(c, 2)},
                       {DIGIT(c, 3)},
                       lk_step_end(),
                       {DIGIT(c, 4), .repeat = 3},
                       {STEP("dot", y_as_x, c.y)}};
    lk_plan *plan = NULL;
    assert_ok(c.client, lk_plan_create(c.client, lk_policy_default(), steps, 7, &plan));
    for (int run = 0; run < 3; run++) {
        *c.value = 0;
        lk_completion completion;
        assert_ok(c.client, lk_run(plan, &completion));
        ck_assert_double_eq(*c.value, 12323444);
        ck_assert_double_eq(completion.results[0].real, 12323444.0 * 12323444.0);
    }
    lk_disconnect(c.client);
    daemon_stop(daemon);
}
END_TEST

/* Hundreds of jobs ahead, each with its own inputs, and each result depending on the one before. */
START_TEST(queued_jobs_keep_their_order_and_their_inputs)
{
    pid_t daemon = daemon_start("");
    for (int transport = 0; transport < 2; transport++) {
        struct counter c = counter_make(transport ? "socket" : "ring");
        lk_step step = {STEP("spmv", c.a, c.x, c.y, lk_arg_input("alpha", 2), lk_arg_input("beta", 0))};
        lk_plan *plan = NULL;
        assert_ok(c.client, lk_plan_create(c.client, lk_policy_default(), &step, 1, &plan));
        double expected = 0;
        for (int job = 0; job < 900; job++) {
            double alpha = job * job % 1009, beta = job % 3 ? -1 : 1;
            expected = alpha + beta * expected;
            assert_ok(c.client, lk_plan_set_input(plan, 2, alpha));
            assert_ok(c.client, lk_plan_set_input(plan, 0, beta));
            assert_ok(c.client, lk_submit(plan, NULL));
        }
        for (int job = 0; job < 900; job++)
            assert_ok(c.client, lk_wait(c.client, LK_ANY_JOB, LK_FOREVER, NULL));
        ck_assert_double_eq(*c.value, expected);
        lk_disconnect(c.client);
    }
    daemon_stop(daemon);
}
END_TEST

START_TEST(bad_step_is_refused_with_its_number)
{
    pid_t daemon = daemon_start("");
    struct counter c = counter_make("ring");
    const struct {
        lk_step step;
        const char *cause;
    } cases[] = {
        {lk_step_loop(2), "step 3: the loop has no end"},
        {{STEP("fill", c.y, lk_arg_real("valeu", 1))},
         "step 3: fill: \"valeu\" is unknown (there are: y, value)"},
        {{STEP("fill", c.y, lk_arg_text("value", "1"))}, "value must be a number"},
        {{STEP("fill", c.y, c.y)}, "y is given twice"},
        {{STEP("fill", lk_arg_input("y", 0))}, "y cannot change from job to job"},
        {{STEP("fill", c.y, lk_arg_input("value", 3))}, "outside 0..2"},
        {{STEP("fill", lk_arg_integer("y", c.a.value.integer))}, "y is a matrix, but must be a buffer"},
    };
    lk_step steps[3] = {{.kind = "noop"}, {.kind = "noop"}};
    lk_plan *plan = NULL;
    for (unsigned i = 0; i < sizeof cases / sizeof *cases; i++) {
        steps[2] = cases[i].step;
        assert_refused(c.client, lk_plan_create(c.client, lk_policy_default(), steps, 3, &plan),
                       LK_ERR_ARGUMENT, cases[i].cause);
    }
    steps[0].kind = "nope";
    assert_refused(c.client, lk_plan_create(c.client, lk_policy_default(), steps, 1, &plan), LK_ERR_NOT_FOUND,
                   "no kind \"nope\"");
    await_status(c.client, "plans", 0);
    lk_disconnect(c.client);
    daemon_stop(daemon);
}
END_TEST

/* Sets owner[w] to the index of worker w's partition. */
static void read_owners(lk_client *client, size_t *owner)
{
    const lk_info *partitions = NULL;
    assert_ok(client, lk_query(client, "partitions", &partitions));
    for (size_t p = 0; p < lk_info_count(partitions); p++) {
        const lk_info *workers = lk_info_get(lk_info_at(partitions, p), "workers");
        for (size_t i = 0; i < lk_info_count(workers); i++)
            owner[lk_info_integer(lk_info_at(workers, i))] = p;
    }
}

/* Counts the plan's tiles in the log, each of which must have run on a worker of that partition. */
static int64_t logged_tiles(lk_client *client, const lk_plan *plan, const size_t *owner, size_t partition)
{
    const lk_info *log = NULL;
    assert_ok(client, lk_query(client, "log", &log));
    int64_t tiles = 0;
    for (size_t i = 0; i < lk_info_count(log); i++) {
        const lk_info *entry = lk_info_at(log, i);
        if ((uint64_t)integer_at(entry, "plan") != lk_plan_id(plan))
            continue;
        ck_assert_uint_eq(owner[integer_at(entry, "worker")], partition);
        ck_assert_int_le(integer_at(entry, "began_ns"), integer_at(entry, "ended_ns"));
        tiles += integer_at(entry, "tiles");
    }
    return tiles;
}

CLIENT_TEST(log_shows_tiles_on_their_partition_and_no_other, "--partition three=3 --partition two=2")
{
    enum { TILES = 64, REPEAT = 20, TILE_BYTES = 128 * 1024 };
    static const char *const names[] = {"shared", "three", "two"};
    lk_plan *plans[3];
    for (int p = 0; p < 3; p++) {
        lk_buffer *y = buffer_new(client, LK_DEVICE, LK_U8, (size_t)TILES * TILE_BYTES, NULL);
        lk_step step = {STEP("fill", lk_arg_buffer("y", y)), .repeat = REPEAT};
        assert_ok(client, lk_plan_create(client, lk_on_partition(lk_policy_default(), names[p]), &step, 1,
                                         &plans[p]));
    }
    for (int p = 0; p < 3; p++)
        assert_ok(client, lk_submit(plans[p], NULL));
    for (int p = 0; p < 3; p++)
        assert_ok(client, lk_wait(client, LK_ANY_JOB, LK_FOREVER, NULL));

    size_t owner[256] = {0};
    read_owners(client, owner);
    for (size_t p = 0; p < 3; p++) {
        /* A worker logs a tile just after it has given it up. */
        int64_t tiles = 0;
        for (int tries = 0; tiles < (int64_t)TILES * REPEAT && tries < 5000; tries++)
            tiles = logged_tiles(client, plans[p], owner, p);
        ck_assert_int_eq(tiles, (int64_t)TILES * REPEAT + 1); /* an empty one sets the counter */
    }
}

SUITE(plans)
{
    suite_add(steps_and_loops_run_in_their_order, EACH_BACKEND);
    suite_add(queued_jobs_keep_their_order_and_their_inputs, EACH_BACKEND);
    suite_add(bad_step_is_refused_with_its_number, ONCE);
    suite_add(log_shows_tiles_on_their_partition_and_no_other, EACH_BACKEND);
}
