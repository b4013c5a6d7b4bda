/* Follows the manual's relative links, to files and to headings. */
#include <ctype.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/manual/page.h"
#include "tests/support/client.h"

enum { MAX_ANCHOR = 256 };

/* As GitHub spells it, less what is not ASCII: there only a table of Unicode tells letters from signs. */
static void spell_anchor(const char *line, char *anchor)
{
    for (const char *end = anchor + MAX_ANCHOR - 1; *line && *line != '\n' && anchor < end; line++)
        if (isalnum((unsigned char)*line) || strchr(" -_", *line))
            *anchor++ = (char)(*line == ' ' ? '-' : tolower((unsigned char)*line));
    *anchor = '\0';
}

static bool has_heading(const char *path, const char *anchor)
{
    char wanted[MAX_ANCHOR], spelt[MAX_ANCHOR];
    spell_anchor(anchor, wanted);
    struct page page = page_read(path);
    bool found = false;
    for (const char *line = page.prose; *line && !found; line = strchr(line, '\n') + 1) {
        size_t level = strspn(line, "#");
        if (level == 0 || line[level] != ' ')
            continue;
        spell_anchor(line + level + 1, spelt);
        found = strcmp(spelt, wanted) == 0;
    }
    page_free(&page);
    return found;
}

static bool leads_somewhere(const struct page *from, const char *target)
{
    char path[2 * PATH_MAX];
    int length = (int)strcspn(target, "#"), folder = (int)(strrchr(from->path, '/') - from->path);
    snprintf(path, sizeof path, "%.*s/%.*s", folder, from->path, length, target);
    const char *file = length ? path : from->path;
    return access(file, F_OK) == 0 && (!target[length] || has_heading(file, target + length + 1));
}

/* Prints a line for each link that leads nowhere, and gives the number of all that it followed. */
static int follow_links(const char *path, FILE *broken)
{
    struct page page = page_read(path);
    int count = 0, line = 1;
    bool in_code = false;
    for (const char *at = page.prose; *at; at++) {
        line += *at == '\n';
        in_code = (in_code != (*at == '`')) && !starts_with(at, "\n\n");
        if (in_code || !starts_with(at, "]("))
            continue;
        char *target = strndup(at + 2, strcspn(at + 2, ") \n"));
        bool is_relative = !strchr(target, ':');
        if (is_relative && !leads_somewhere(&page, target))
            fprintf(broken, "%s:%d: %s\n", basename(path), line, target);
        count += is_relative;
        free(target);
    }
    page_free(&page);
    return count;
}

static int assert_broken_links(const char *folder, const char *wanted)
{
    ck_assert_int_eq(symlink(folder, "top"), 0);
    glob_t pages;
    ck_assert_int_eq(glob("top/{,docs/}*.md", GLOB_BRACE, NULL, &pages), 0);
    char *broken = NULL, path[PATH_MAX];
    size_t bytes = 0;
    FILE *stream = open_memstream(&broken, &bytes);
    int count = 0;
    for (size_t i = 0; i < pages.gl_pathc; i++) {
        ck_assert_ptr_nonnull(realpath(pages.gl_pathv[i], path));
        count += follow_links(path, stream);
    }
    fclose(stream);
    ck_assert_msg(strcmp(broken, wanted) == 0, "these links lead nowhere:\n%.3000s", broken);
    free(broken);
    globfree(&pages);
    return count;
}

START_TEST(every_relative_link_leads_to_a_file_and_its_heading)
{
    ck_assert_int_gt(assert_broken_links(manual_top(), ""), 100);
}
END_TEST

START_TEST(a_missing_file_or_heading_is_found_and_code_has_no_links)
{
    shell("mkdir -p sample/docs");
    file_write_text("sample/docs/b.md", "# B\n\n## `status --all`, too\n\n```sh\n# comment\nf[1](x)\n```\n"
                                        "[up](../a.md) [not up](a.md)\n");
    file_write_text("sample/a.md", "# A\n[1](docs/b.md#status---all-too) [2](#a) `g[2](y)` [3](https://x)\n"
                                   "[4](docs/c.md)\n![5](docs/b.md#comment) [6](#b)\n");
    ck_assert_int_eq(assert_broken_links("sample", "a.md:3: docs/c.md\na.md:4: docs/b.md#comment\n"
                                                   "a.md:4: #b\nb.md:9: a.md\n"),
                     7);
}
END_TEST

SUITE(manual_links)
{
    suite_add(a_missing_file_or_heading_is_found_and_code_has_no_links, ONCE);
    suite_add(every_relative_link_leads_to_a_file_and_its_heading, NEEDS_SOURCE);
}
