/*
 * Follows docs/tutorial.md. A `c` block is saved under the name in its first line. In a `console` block each
 * "$ " starts a command, and the lines after it are what that prints.
 */
#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/manual/page.h"
#include "tests/manual/pkg_config.h"
#include "tests/support/client.h"

/* For fnmatch(). "..." stands for anything, and so does each number in a line of times. */
static void write_pattern(FILE *pattern, const char *line)
{
    bool has_times = strstr(line, " us") || strstr(line, "_us ");
    for (const char *at = line; *at;) {
        bool varies = starts_with(at, "...") || (has_times && isdigit((unsigned char)*at));
        size_t loose = varies ? strspn(at, "0123456789.") : 0;
        loose ? fputs("?*", pattern) : fprintf(pattern, "\\%c", *at);
        at += loose ? loose : 1;
    }
    fputc('\n', pattern);
}

static void assert_prints(const char *command, struct outcome got, char *shown)
{
    char *pattern = NULL;
    size_t bytes = 0;
    FILE *stream = open_memstream(&pattern, &bytes);
    for (char *line; (line = strsep(&shown, "\n")) && shown;)
        write_pattern(stream, line);
    fclose(stream);
    ck_assert_msg(got.status == 0 && fnmatch(pattern, got.out, 0) == 0,
                  "%s ends with %d, and prints:\n%.1500s%.1500s", command, got.status, got.out, got.err);
    free(pattern);
}

/* Compilers differ in their words, but all give the place and the name that the page has in quotes. */
static void assert_blames(const char *command, struct outcome got, char *shown)
{
    const char *place = strsep(&shown, "'"), *name = strsep(&shown, "'");
    ck_assert_msg(got.status != 0 && name, "%s prints:\n%.2000s", command, got.err);
    assert_contains(got.err, place);
    assert_contains(got.err, name);
}

struct reader {
    pid_t daemon;
    int files, commands;
};

static void type(struct reader *reader, const char *command, char *shown)
{
    reader->commands++;
    if (starts_with(command, "lkd ")) {
        /* The page takes for granted that a core is left for `shared`. */
        reader->daemon = daemon_start_as(command, strcmp(test_backend(), "cpu") == 0 ? "--sms 2" : "");
        return;
    }
    struct outcome got = shell("PATH=$PWD:$PATH; %s", command);
    (starts_with(shown, "lkctl: ") ? assert_blames : assert_prints)(command, got, shown);
}

static void follow_console(struct reader *reader, const char *block)
{
    while (*block) {
        ck_assert_msg(starts_with(block, "$ "), "no command starts \"%.80s\"", block);
        const char *next = strstr(block, "\n$ ");
        size_t length = next ? (size_t)(next + 1 - block) : strlen(block);
        char *shown = strndup(block, length), *prompted = strsep(&shown, "\n");
        type(reader, prompted + strlen("$ "), shown);
        free(prompted);
        block += length;
    }
}

static void save(struct reader *reader, const char *block)
{
    char name[64];
    ck_assert_msg(sscanf(block, "/* %63s */", name) == 1, "no file's name starts \"%.80s\"", block);
    file_write_text(name, block);
    reader->files++;
}

START_TEST(each_step_of_the_tutorial_prints_what_the_page_shows)
{
    stand_in_for_pkg_config();
    struct page page = page_read("docs/tutorial.md");
    struct reader reader = {0};
    for (const struct example *each = page.examples; each < page.examples + page.example_count; each++)
        (strcmp(each->language, "c") == 0 ? save : follow_console)(&reader, each->text);
    ck_assert(reader.daemon && reader.files >= 2 && reader.commands >= 9);
    daemon_stop(reader.daemon);
    page_free(&page);
}
END_TEST

SUITE(tutorial)
{
    suite_add(each_step_of_the_tutorial_prints_what_the_page_shows, EACH_BACKEND);
}
