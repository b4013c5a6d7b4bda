/* `submit poisson --tune` and `--options`. */
#include "tests/client/lkctl/lkctl.h"

#define HEAD "{\"format\": \"lkd poisson options\", \"version\": 1, "

START_TEST(saved_options_give_the_same_bits_on_another_partition)
{
    pid_t daemon = daemon_start("--partition one=1");
    json_t *tuned = json_incref(lkctl_json("submit poisson random:31x63 --tune t.json -o tuned.npy"));
    json_t *again = lkctl_json("submit poisson random:31x63 --options t.json --partition one -o again.npy");
    ck_assert(json_equal(json_object_get(tuned, "result"), json_object_get(again, "result")));
    ck_assert_int_eq(shell("cmp tuned.npy again.npy").status, 0);
    json_decref(tuned);
    lkctl_json("submit poisson random:31x63 --tune t.json --method bcr2");
    ck_assert_str_eq(text_in(parse_report(shell("cat t.json").out), "method"), "bcr2");
    expect_failure("submit poisson grid:3x3 --options t.json --method bcr4", 2,
                   "is for the method bcr2, not bcr4");
    daemon_stop(daemon);
}
END_TEST

START_TEST(bad_files_and_paths_are_refused_before_the_grid_is_read)
{
    static const struct refusal cases[] = {
        {HEAD "\n\"method\": \"bc", "t.json:2: not JSON"},
        {"{\"method\": \"bcr2\"}", "it lacks \"format\""},
        {"{\"format\": \"lkd poisson options\", \"version\": 2}",
         "version 2, but this lkctl reads version 1"},
        {HEAD "\"method\": \"bcr8\"}", "\"method\" is auto, transform, bcr2 or bcr4, not \"bcr8\""},
        {HEAD "\"method\": \"bcr2\", \"tile\": 3}", "\"tile\" is from 256 to 32768, not 3"},
        {HEAD "\"method\": \"bcr2\", \"tiles\": 512}", "tiles"},
    };
    pid_t daemon = daemon_start("");
    for (size_t i = 0; i < COUNT(cases); i++) {
        file_write_text("t.json", cases[i].content);
        expect_failure("submit poisson absent.txt --options t.json", 2, cases[i].message);
    }
    expect_failure("submit poisson absent.txt --tune nowhere/t.json", 2, "nowhere/t.json: cannot write");
    expect_failure("submit poisson absent.txt --tune u.txt -o u.txt", 2, "would overwrite u.txt");
    expect_failure("submit poisson absent.txt --tune a.json --options t.json", 2, "give only one");
    daemon_stop(daemon);
}
END_TEST

SUITE(lkctl_tuning)
{
    suite_add(saved_options_give_the_same_bits_on_another_partition, EACH_BACKEND);
    suite_add(bad_files_and_paths_are_refused_before_the_grid_is_read, ONCE);
}
