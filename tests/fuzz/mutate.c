#include "tests/fuzz/mutate.h"

#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "client/formats/mix.h"

enum { MOST_CHANGES = 3, MOST_TRIES = 40 };

static const char *const edges[] = {"0",
                                    "1",
                                    "2",
                                    "3",
                                    "-1",
                                    "7",
                                    "31",
                                    "32",
                                    "33",
                                    "64",
                                    "255",
                                    "256",
                                    "1023",
                                    "1024",
                                    "1025",
                                    "4096",
                                    "32768",
                                    "65535",
                                    "65536",
                                    "16777216",
                                    "2147483647",
                                    "2147483648",
                                    "-2147483648",
                                    "4294967295",
                                    "4294967296",
                                    "1099511627776",
                                    "9007199254740993",
                                    "4611686018427387904",
                                    "9223372036854775807",
                                    "9223372036854775808",
                                    "-9223372036854775808",
                                    "18446744073709551615",
                                    "18446744073709551616",
                                    "0.5",
                                    "-0.0",
                                    "1e-320",
                                    "1e-40",
                                    "1e19",
                                    "1e39",
                                    "1.7e308",
                                    "-1.7e308",
                                    "1e999",
                                    "1.0D+00",
                                    "inf",
                                    "-inf",
                                    "nan",
                                    "nil"};

static const char *const marks[] = {" ", "\t", "\n", "\r", "\r\n", ",",
                                    ";", ":",  "#",  "%",  "\"",   "\xef\xbb\xbf"};

struct mutation {
    char *text;
    size_t size, room;
    const struct seeds *seeds;
    uint64_t state;
};

static size_t below(struct mutation *mutation, size_t bound)
{
    return bound ? mix(++mutation->state) % bound : 0;
}

#define ANY(mutation, list) (list)[below(mutation, sizeof(list) / sizeof *(list))]

static struct span whole(const struct mutation *mutation)
{
    return (struct span){mutation->text, mutation->size};
}

static struct span any_seed(struct mutation *mutation)
{
    return mutation->seeds->list[below(mutation, mutation->seeds->count)].bytes;
}

static bool in_word(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '.' || c == '-' || c == '+' || c == '@';
}

static bool in_line(char c)
{
    return c != '\n';
}

/* The run of such characters that is at `at`, or else the next. */
static struct span run_at(struct span text, const char *at, bool (*belongs)(char))
{
    const char *end = text.at + text.size;
    while (at < end && !belongs(*at))
        at++;
    const char *from = at;
    while (from > text.at && belongs(from[-1]))
        from--;
    while (at < end && belongs(*at))
        at++;
    return (struct span){from, (size_t)(at - from)};
}

static struct span any_run(struct mutation *mutation, struct span text, bool (*belongs)(char))
{
    return run_at(text, text.at + below(mutation, text.size), belongs);
}

static struct span word_after(struct span text, struct span word)
{
    return run_at(text, word.at + word.size, in_word);
}

static struct span span_of(const char *text)
{
    return (struct span){text, strlen(text)};
}

/* `part` is of the text, and `with` is not. */
static void replace(struct mutation *mutation, struct span part, struct span with)
{
    size_t start = (size_t)(part.at - mutation->text), size = mutation->size - part.size + with.size;
    if (size > mutation->room)
        return;
    memmove(mutation->text + start + with.size, part.at + part.size, mutation->size - start - part.size);
    memcpy(mutation->text + start, with.at, with.size);
    mutation->size = size;
}

static void insert(struct mutation *mutation, const char *at, struct span what, const char *then)
{
    replace(mutation, (struct span){at, 0}, span_of(then));
    replace(mutation, (struct span){at, 0}, what);
}

static struct span any_number(struct mutation *mutation)
{
    struct span word = any_run(mutation, whole(mutation), in_word);
    for (unsigned i = 0;
         i < MOST_TRIES && !(word.size && isdigit((unsigned char)word.at[word.size > 1 && *word.at == '-']));
         i++)
        word = any_run(mutation, whole(mutation), in_word);
    return word;
}

static void take_edge(struct mutation *mutation)
{
    struct span number = any_number(mutation);
    replace(mutation, number, span_of(ANY(mutation, edges)));
}

static void nudge_number(struct mutation *mutation)
{
    struct span number = any_number(mutation);
    char digits[32];
    snprintf(digits, sizeof digits, "%.*s", (int)number.size, number.at);
    uint64_t value = strtoull(digits, NULL, 10),
             near[] = {value + 1, value - 1, value * 2, value / 2, value * 10};
    snprintf(digits, sizeof digits, "%lld", (long long)ANY(mutation, near));
    replace(mutation, number, span_of(digits));
}

/* After a word goes one that follows it in some seed: another value of that key, for instance. */
static void swap_successor(struct mutation *mutation)
{
    struct span word = any_run(mutation, whole(mutation), in_word);
    for (unsigned i = 0; i < MOST_TRIES; i++) {
        struct span seed = any_seed(mutation);
        size_t from = below(mutation, seed.size);
        const char *found = memmem(seed.at + from, seed.size - from, word.at, word.size);
        if (!found)
            continue;
        replace(mutation, word_after(whole(mutation), word), word_after(seed, run_at(seed, found, in_word)));
        return;
    }
}

static void swap_word(struct mutation *mutation)
{
    struct span word = any_run(mutation, whole(mutation), in_word);
    replace(mutation, word, any_run(mutation, any_seed(mutation), in_word));
}

static struct span any_pair(struct mutation *mutation, struct span text)
{
    struct span first = any_run(mutation, text, in_word), second = word_after(text, first);
    struct span last = below(mutation, 4) ? second : first;
    return (struct span){first.at, (size_t)(last.at + last.size - first.at)};
}

static void add_pair(struct mutation *mutation)
{
    const char *at = any_run(mutation, whole(mutation), in_word).at;
    insert(mutation, at, any_pair(mutation, any_seed(mutation)), " ");
}

static void drop_pair(struct mutation *mutation)
{
    replace(mutation, any_pair(mutation, whole(mutation)), span_of(""));
}

static void add_line(struct mutation *mutation)
{
    const char *at = any_run(mutation, whole(mutation), in_line).at;
    insert(mutation, at, any_run(mutation, any_seed(mutation), in_line), "\n");
}

static void repeat_line(struct mutation *mutation)
{
    struct span line = any_run(mutation, whole(mutation), in_line);
    char *copy = strndup(line.at, line.size);
    require(copy);
    insert(mutation, any_run(mutation, whole(mutation), in_line).at, span_of(copy), "\n");
    free(copy);
}

static void drop_line(struct mutation *mutation)
{
    struct span line = any_run(mutation, whole(mutation), in_line);
    line.size += line.at + line.size < mutation->text + mutation->size;
    replace(mutation, line, span_of(""));
}

static void add_mark(struct mutation *mutation)
{
    const char *at = mutation->text + below(mutation, mutation->size + 1);
    insert(mutation, at, span_of(ANY(mutation, marks)), "");
}

size_t mutate(char *text, size_t size, size_t room, const struct seeds *seeds, unsigned chance)
{
    /* Those that come twice keep more of an input's sense. */
    static void (*const changes[])(struct mutation *) = {
        take_edge, take_edge, nudge_number, nudge_number, swap_successor, swap_successor, swap_word,
        add_pair,  drop_pair, add_line,     repeat_line,  drop_line,      add_mark};
    struct mutation mutation = {text, size, room, seeds, (uint64_t)chance << 32};
    for (size_t left = 1 + below(&mutation, MOST_CHANGES); left; left--)
        ANY(&mutation, changes)(&mutation);
    return mutation.size;
}
