/* A page of the manual, taken apart into its prose and its fenced examples. */
#ifndef TESTS_PAGE_H
#define TESTS_PAGE_H

#include <check.h>
#include <stdbool.h>
#include <stddef.h>

enum { MAX_EXAMPLES = 64 };

struct page {
    char *path;
    char *prose; /* with empty lines in place of the examples, so that line numbers hold */
    struct example {
        char *language, *text;
    } examples[MAX_EXAMPLES];
    size_t example_count;
};

/* The folder of README.md, in the source tree or in a bundle. */
const char *manual_top(void);

/* A relative path counts from manual_top(). */
struct page page_read(const char *path);
void page_free(struct page *page);

/* The text of the page's one example that has these words. It is valid until the next call. */
const char *page_example(const char *path, const char *words);

bool starts_with(const char *text, const char *start);

#endif
