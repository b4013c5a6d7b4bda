/* When gaps in the relay's running are taken for another process on the card. */
#include "daemon/server/slicing.h"

#include "tests/support/runner.h"

enum { SAMPLE_NS = 100000000 };

static struct slicing slicing;
static uint64_t now, stalled_ns;

/* Takes samples in which others had so much of the time, and returns what is shown after them. */
static unsigned sample(unsigned samples, double percent)
{
    for (; samples; samples--) {
        now += SAMPLE_NS;
        stalled_ns += (uint64_t)(SAMPLE_NS * percent / 100);
        slicing_sample(&slicing, stalled_ns, now);
    }
    return slicing_percent(&slicing, now);
}

START_TEST(small_or_isolated_gaps_are_not_shown)
{
    ck_assert_uint_eq(sample(20, SLICED_PERCENT - 0.5), 0);
    for (unsigned i = 0; i < 5; i++) {
        ck_assert_uint_eq(sample(SLICED_SAMPLES - 1, 90), 0);
        ck_assert_uint_eq(sample(1, 0), 0);
    }
}
END_TEST

START_TEST(steady_gaps_are_shown_with_their_share_until_a_while_after_they_end)
{
    ck_assert_uint_eq(sample(SLICED_SAMPLES, 50.5), 50);
    ck_assert_uint_eq(sample(SLICING_SHOWN_NS / SAMPLE_NS - 1, 0), 50);
    ck_assert_uint_eq(sample(1, 0), 0);
}
END_TEST

START_TEST(a_gap_that_began_before_the_last_sample_is_no_more_than_all_of_the_time)
{
    ck_assert_uint_eq(sample(SLICED_SAMPLES, 250), 100);
}
END_TEST

SUITE(slicing)
{
    suite_add(small_or_isolated_gaps_are_not_shown, ONCE);
    suite_add(steady_gaps_are_shown_with_their_share_until_a_while_after_they_end, ONCE);
    suite_add(a_gap_that_began_before_the_last_sample_is_no_more_than_all_of_the_time, ONCE);
}
