/* What each release promised, as the folders beside this file record it. docs/compatibility.md has the rules.
 */
#include <dlfcn.h>
#include <stdlib.h>

#include "tests/support/process.h"
#include "tests/support/runner.h"

static void assert_holds(const char *file)
{
    struct outcome check = shell("\"$PYTHON\" -B \"$LK_TEST_FILES/frozen/frozen.py\" check %s", file);
    ck_assert_msg(check.status == 0, "this breaks a release (see docs/compatibility.md):\n%.3500s",
                  check.err);
}

#define FROZEN_TEST(name, file) \
    START_TEST(name)            \
    {                           \
        assert_holds(file);     \
    }                           \
    END_TEST

FROZEN_TEST(liblk_exports_each_released_symbol, "liblk.symbols")
FROZEN_TEST(abidiff_finds_only_additions, "liblk.abi")
FROZEN_TEST(the_headers_keep_their_types_layouts_and_values, "headers.inc")
FROZEN_TEST(the_cuda_header_keeps_its_types, "lk_cuda.inc")
FROZEN_TEST(a_released_module_builds_and_gives_the_same, "module.txt")
FROZEN_TEST(a_recorded_conversation_gets_the_same_answers, "protocol.txt")
FROZEN_TEST(the_kinds_take_and_give_what_they_did, "kinds.facts")
FROZEN_TEST(stored_checkpoints_and_tunings_open_whole, "stored.txt")
FROZEN_TEST(lkd_keeps_its_configuration_and_options, "configuration.txt")
FROZEN_TEST(a_users_daemon_is_found_where_it_was, "sockets.txt")
FROZEN_TEST(lkctls_commands_keep_their_options_and_json, "lkctl.txt")
FROZEN_TEST(lkctls_jobs_keep_their_options_json_and_files, "jobs.txt")
FROZEN_TEST(the_metrics_keep_their_names_and_labels, "metrics.txt")
FROZEN_TEST(the_python_package_keeps_its_names_and_signatures, "python.facts")

/* The one that this program runs with, be it in libtool's folder or a bundle's. */
static void name_the_library(void)
{
    Dl_info library;
    char *path = dladdr(dlsym(RTLD_NEXT, "lk_connect"), &library) ? realpath(library.dli_fname, NULL) : NULL;
    setenv("LK_TEST_LIBRARY", path ? path : "/nonexistent", 1);
    free(path);
}

SUITE(frozen)
{
    name_the_library();
    suite_add(liblk_exports_each_released_symbol, NEEDS_OBJDUMP);
    suite_add(abidiff_finds_only_additions, NEEDS_ABIDIFF);
    suite_add(the_headers_keep_their_types_layouts_and_values, ONCE);
    suite_add(the_cuda_header_keeps_its_types, NEEDS_CUDA_H);
    suite_add(a_released_module_builds_and_gives_the_same, EACH_BACKEND);
    suite_add(a_recorded_conversation_gets_the_same_answers, EACH_BACKEND | NEEDS_MSGPACK);
    suite_add(the_kinds_take_and_give_what_they_did, ONCE);
    suite_add(stored_checkpoints_and_tunings_open_whole, EACH_BACKEND);
    suite_add(lkd_keeps_its_configuration_and_options, ONCE);
    suite_add(a_users_daemon_is_found_where_it_was, NEEDS_NO_SERVICE);
    suite_add(lkctls_commands_keep_their_options_and_json, ONCE);
    suite_add(lkctls_jobs_keep_their_options_json_and_files, EACH_BACKEND);
    suite_add(the_metrics_keep_their_names_and_labels, ONCE);
    suite_add(the_python_package_keeps_its_names_and_signatures, NEEDS_NUMPY);
}
