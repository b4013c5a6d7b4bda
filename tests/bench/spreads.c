/* From samples to the percentiles in lkbench's JSON, with times that are made up here. */
#include <stdio.h>

#include "bench/report.h"
#include "protocol/clock.h"
#include "tests/bench/lines.h"

/* Of 0, 1, 2 and so on times `step_us`, in falling order. */
static struct spread ramp(size_t count, uint64_t step_us)
{
    uint64_t samples[2000];
    for (size_t i = 0; i < count; i++)
        samples[i] = (count - 1 - i) * step_us * 1000;
    return spread_of(samples, count);
}

static json_t *line_of(const struct figures *figures)
{
    ck_assert_ptr_nonnull(freopen("line", "w", stdout));
    report_case_json(&(struct bench_case){.name = "a"}, figures, &(struct setting){.device = "Card"});
    fflush(stdout);
    json_t *line = json_load_file("line", 0, NULL);
    ck_assert_ptr_nonnull(line);
    return line;
}

static void assert_json(const json_t *line, const char *key, const char *text)
{
    json_t *wanted = json_loads(text, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
    ck_assert_msg(json_equal(json_object_get(line, key), wanted), "%s is not %s in %s", key, text,
                  json_dumps(line, 0));
    json_decref(wanted);
}

START_TEST(a_line_has_the_percentiles_of_the_two_ways_that_count)
{
    static struct figures figures;
    figures_add(&figures, ASIDE, "lkd", "only shown", ramp(1000, 1));
    figures_add(&figures, OURS, "lkd", "on the GPU", ramp(2000, 1));
    figures_add(&figures, PEER, "peer", "slow", ramp(1000, 7));
    figures_add(&figures, PEER, "peer", "fast", ramp(1000, 3));
    figures_add(&figures, CPU_ASIDE, "lkd", "on the CPU", ramp(1000, 9));
    json_t *line = line_of(&figures);
    assert_json(line, "percentiles_us",
                "{\"1\": 20, \"25\": 500, \"50\": 1000, \"75\": 1500, \"99\": 1980, \"99.9\": 1998}");
    assert_json(line, "peer_percentiles_us",
                "{\"1\": 30, \"25\": 750, \"50\": 1500, \"75\": 2250, \"99\": 2970, \"99.9\": 2997}");
    assert_json(line, "cpu_us", "4500");
    json_decref(line);
}
END_TEST

static void take_a_microsecond(void *context)
{
    (void)context;
    spin_until(clock_ns() + 1000);
}

START_TEST(means_and_few_samples_give_no_percentiles)
{
    const struct spread spreads[] = {ramp(999, 1), spread_over(ramp(1000, 1), 10),
                                     measure_turns(take_a_microsecond, NULL, 2, 0.1)};
    for (size_t i = 0; i < sizeof spreads / sizeof *spreads; i++) {
        static struct figures figures;
        figures.count = 0;
        figures_add(&figures, OURS, "lkd", "on the GPU", spreads[i]);
        json_t *line = line_of(&figures);
        ck_assert_ptr_null(json_object_get(line, "percentiles_us"));
        json_decref(line);
    }
}
END_TEST

SUITE(lkbench_spreads)
{
    suite_add(a_line_has_the_percentiles_of_the_two_ways_that_count, ONCE);
    suite_add(means_and_few_samples_give_no_percentiles, ONCE);
}
