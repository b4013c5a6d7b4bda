/* bench/publish.py, on runs that are made up, and on a real one. */
#include "tests/bench/lines.h"

#define PUBLISH "\"$PYTHON\" -B \"$LK_TEST_FILES/../bench/publish.py\" "
#define MADE_UP "\"$LK_TEST_FILES/bench/made_up_run.json\" "
#define LINE(name, device, rest) "{\"case\": \"" name "\", \"device\": \"" device "\", " rest "}\n"

static const char table[] =
    "Card. Times are in µs: medians, or 99th percentiles where a case's name ends in `-p99`.\n\n"
    "| Case | lkd | Fastest peer | Ratio | Goals | lkd on the CPU | Remark |\n"
    "|---|---|---|---|---|---|---|\n"
    "| `a/won` | 9.88 | 19,900, cuBLAS | 2,010× | 2.2×, met | 0.0400 |  |\n"
    "| `a/close` | 100 | 130, CUB | 1.2995× | 1,000 µs, met; 1.3×, **missed** |  |  |\n"
    "| `b/alone` beside `a/won` | 5.00 |  |  | `share` 0.800 (goal 0.85), **missed**; 4×, not measured |  |  "
    "|\n"
    "| `idle/cpu` | 1,000 |  |  |  |  | 0.1% of a core |\n";

START_TEST(the_table_shows_each_goal_and_never_rounds_a_miss_up_to_it)
{
    struct outcome outcome = shell(PUBLISH MADE_UP);
    ck_assert_msg(outcome.status == 0, "%.2000s", outcome.err);
    ck_assert_str_eq(outcome.out, table);
}
END_TEST

START_TEST(neither_the_way_of_saving_a_run_nor_the_locale_changes_the_table)
{
    ck_assert_str_eq(shell("{ printf '\\357\\273\\277'; sed 's/$/ \\r\\n\\r/' " MADE_UP "; } > saved && "
                           "LC_ALL=C PYTHONUTF8=0 " PUBLISH "saved")
                         .out,
                     table);
}
END_TEST

START_TEST(a_run_that_cannot_be_published_is_refused_with_the_cause)
{
    static const char *const refusals[][2] = {
        {"\n", "there are no cases"},
        {LINE("a", "Card", "\"ours_us\": 1") "{\"case\": \"b\", \"dev", "line 2 is not a whole line"},
        {LINE("a", "Card", "\"ours_us\": null"), "line 1 is not a whole line"},
        {"a on Card: 1.00 us\n", "line 1 is not a whole line of lkbench --json"},
        {LINE("a", "Card", "\"ours_us\": 1, \"flaw\": \"no SM was lent\""), "a has a flaw: no SM was lent"},
        {LINE("a", "One", "\"ours_us\": 1") LINE("b", "CPU", "\"ours_us\": 1"), "several devices: One, CPU"},
        {LINE("a", "Card", "\"ours_us\": 1"), "no case has percentiles"},
    };
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        file_write_text("run", refusals[i][0]);
        struct outcome outcome = shell(PUBLISH "run picture.png");
        ck_assert_int_eq(outcome.status, 2);
        ck_assert_str_eq(outcome.out, "");
        assert_contains(outcome.err, refusals[i][1]);
    }
}
END_TEST

START_TEST(the_picture_has_the_cases_with_percentiles_and_their_peers)
{
    /* Matplotlib's SVG has each text in a comment. */
    struct outcome outcome = shell(PUBLISH MADE_UP "picture.svg > table && grep -F '<!--' picture.svg");
    ck_assert_msg(outcome.status == 0, "%.2000s", outcome.err);
    assert_contains(outcome.out, "Latency (Card)");
    assert_contains(outcome.out, "a/won");
    assert_contains(outcome.out, "The fastest peer");
    ck_assert_ptr_null(strstr(outcome.out, "a/close"));
}
END_TEST

START_TEST(what_lkbench_prints_can_be_published)
{
    struct outcome outcome = shell(QUICK_ON_CPU "throughput/empty spmv/small > run && " PUBLISH "run");
    ck_assert_msg(outcome.status == 0, "%.2000s", outcome.err);
    assert_contains(outcome.out, "CPU. Times are");
    assert_contains(outcome.out, "| Case | lkd | Goals | Remark |\n");
    assert_contains(outcome.out, "| 2.5 µs, ");
    assert_contains(outcome.out, "\n| `spmv/small` | ");
    assert_contains(outcome.out, "| 2.2×, not measured |");
}
END_TEST

SUITE(lkbench_publish)
{
    unsigned needs = NEEDS_SOURCE | NEEDS_MATPLOTLIB;
    suite_add(the_table_shows_each_goal_and_never_rounds_a_miss_up_to_it, needs);
    suite_add(neither_the_way_of_saving_a_run_nor_the_locale_changes_the_table, needs);
    suite_add(a_run_that_cannot_be_published_is_refused_with_the_cause, needs);
    suite_add(the_picture_has_the_cases_with_percentiles_and_their_peers, needs);
    suite_add(what_lkbench_prints_can_be_published, needs);
}
