/* The fuzzers' seeds, and the inputs that once showed a fault. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/process.h"
#include "tests/support/runner.h"

START_TEST(each_kept_input_is_taken_or_refused_as_its_name_says)
{
    struct outcome outcome = shell("for target in $(ls \"$LK_TEST_FILES/fuzz/inputs\"); do "
                                   "lkreplay $target || exit; done");
    size_t length = strlen(outcome.err);
    ck_assert_msg(outcome.status == 0, "after\n%.900s%s", outcome.out,
                  outcome.err + (length > 2000 ? length - 2000 : 0));
}
END_TEST

START_TEST(each_target_has_inputs)
{
    ck_assert(shell_succeeds(
        "test \"$(lkreplay --list | sort)\" = \"$(ls \"$LK_TEST_FILES/fuzz/inputs\" | sort)\""));
}
END_TEST

START_TEST(a_seed_that_has_gone_stale_is_named)
{
    struct outcome outcome =
        shell("mkdir -p fuzz/inputs/rpc && echo 'do [{kind nothing}]' >fuzz/inputs/rpc/old && "
              "LK_TEST_FILES=. lkreplay rpc");
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "rpc/old was refused");
}
END_TEST

SUITE(fuzz)
{
    suite_add(each_kept_input_is_taken_or_refused_as_its_name_says, ONCE);
    suite_add(each_target_has_inputs, ONCE);
    suite_add(a_seed_that_has_gone_stale_is_named, ONCE);
}
