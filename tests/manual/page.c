#include "tests/manual/page.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/client.h"

#define FENCE "```"

bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

const char *manual_top(void)
{
    static char top[PATH_MAX];
    snprintf(top, sizeof top, "%s/..", getenv("LK_TEST_FILES"));
    return top;
}

static FILE *begin_example(struct page *page, const char *language, size_t *bytes)
{
    ck_assert_uint_lt(page->example_count, MAX_EXAMPLES);
    struct example *example = &page->examples[page->example_count++];
    example->language = strdup(language);
    return open_memstream(&example->text, bytes);
}

struct page page_read(const char *path)
{
    struct page page = {0};
    ck_assert_int_ge(asprintf(&page.path, "%s/%s", *path == '/' ? "" : manual_top(), path), 0);
    char *text = file_read(page.path, NULL);
    size_t bytes = 0;
    FILE *prose = open_memstream(&page.prose, &bytes), *example = NULL;
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        const char *start = line + strspn(line, " ");
        bool is_fence = starts_with(start, FENCE);
        fprintf(prose, "%s\n", is_fence || example ? "" : line);
        if (is_fence && example) {
            fclose(example);
            example = NULL;
        } else if (is_fence) {
            example = begin_example(&page, start + strlen(FENCE), &bytes);
        } else if (example) {
            fprintf(example, "%s\n", line);
        }
    }
    ck_assert_msg(!example, "%s ends within an example", path);
    fclose(prose);
    free(text);
    return page;
}

void page_free(struct page *page)
{
    for (size_t i = 0; i < page->example_count; i++)
        free(page->examples[i].language), free(page->examples[i].text);
    free(page->prose);
    free(page->path);
}

const char *page_example(const char *path, const char *words)
{
    static char *found;
    struct page page = page_read(path);
    int count = 0;
    for (size_t i = 0; i < page.example_count; i++) {
        if (strstr(page.examples[i].text, words) && count++ == 0) {
            free(found);
            found = strdup(page.examples[i].text);
        }
    }
    ck_assert_msg(count == 1, "%d examples in %s have \"%s\"", count, path, words);
    page_free(&page);
    return found;
}
