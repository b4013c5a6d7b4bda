#include "tests/abuse/holdings.h"

#include <assert.h>
#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "tests/abuse/processes.h"

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED true
#else
#define SANITIZED false
#endif

/*
 * Each of the thread pool's seven heaps may keep 2 MiB. The rest is for the labels of the last 4,096 plans,
 * and for slots and stacks that a crowd is the first to touch.
 */
enum { MEMORY_SLACK_KIB = 22 << 10 };

/* The driver's pool grows and shrinks in such steps. */
enum { CARD_SLACK_MIB = 32 };

static int64_t count_entries(lk_client *observer, const char *folder)
{
    char pattern[64];
    snprintf(pattern, sizeof pattern, "/proc/%" PRId64 "/%s/*", status_integer(observer, "pid"), folder);
    glob_t found;
    if (glob(pattern, GLOB_NOSORT, NULL, &found) != 0)
        die("cannot list %s", pattern);
    int64_t count = (int64_t)found.gl_pathc;
    globfree(&found);
    return count;
}

static FILE *open_proc(lk_client *observer, const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%" PRId64 "/%s", status_integer(observer, "pid"), name);
    FILE *file = fopen(path, "re");
    if (!file)
        die("cannot read %s", path);
    return file;
}

static int64_t count_mappings(lk_client *observer, const char *name)
{
    FILE *file = open_proc(observer, "maps");
    int64_t count = 0;
    for (char line[256]; fgets(line, sizeof line, file);)
        count += strstr(line, name) != NULL;
    fclose(file);
    return count;
}

/* A sanitizer keeps freed memory to itself, and looks for leaks when lkd exits. */
static int64_t resident_kib(lk_client *observer, const char *key)
{
    if (SANITIZED)
        return -1;
    FILE *file = open_proc(observer, "status");
    int64_t kib = -1;
    for (char line[256]; fgets(line, sizeof line, file);)
        if (strncmp(line, key, strlen(key)) == 0)
            kib = strtoll(line + strlen(key), NULL, 10);
    fclose(file);
    return kib;
}

/* Of all processes, so the card must be lkd's alone. */
static int64_t card_mib(lk_client *observer, const char *key)
{
    char text[128];
    snprintf(text, sizeof text, "nvidia-smi --id=%" PRId64 " --query-gpu=%s --format=csv,noheader,nounits",
             status_integer(observer, "gpu"), key);
    FILE *answer = popen(text, "re");
    if (!answer)
        return -1;
    char *end = text;
    int64_t mib = fgets(text, sizeof text, answer) ? strtoll(text, &end, 10) : 0;
    return pclose(answer) == 0 && end != text ? mib : -1;
}

static const struct {
    const char *words;
    int64_t (*take)(lk_client *observer, const char *key);
    const char *key;
    int64_t slack; /* with some, less than before is as good */
} rows[] = {
    {"connections", status_integer, "connections", 0},
    {"jobs", status_integer, "jobs_active", 0},
    {"plans", status_integer, "plans", 0},
    {"objects", status_integer, "objects", 0},
    {"free SMs", status_integer, "free_sms", 0},
    {"device memory, bytes", status_integer, "device_bytes", 0},
    {"shared memory, bytes", status_integer, "shared_bytes", 0},
    {"descriptors", count_entries, "fd", 0},
    {"threads", count_entries, "task", 0},
    {"shared mappings", count_mappings, "memfd:lkd-", 0},
    {"resident private, KiB", resident_kib, "RssAnon:", MEMORY_SLACK_KIB},
    {"resident shared, KiB", resident_kib, "RssShmem:", MEMORY_SLACK_KIB},
    {"used on the card, MiB", card_mib, "memory.used", CARD_SLACK_MIB},
};
static_assert(COUNT(rows) == HOLDINGS, "every row is counted");

struct holdings holdings_take(lk_client *observer, bool gpu)
{
    struct holdings holdings;
    for (unsigned i = 0; i < HOLDINGS; i++)
        holdings.of[i] = gpu || rows[i].take != card_mib ? rows[i].take(observer, rows[i].key) : -1;
    return holdings;
}

static bool is_back(unsigned row, int64_t before, int64_t after)
{
    return rows[row].slack ? after <= before + rows[row].slack : after == before;
}

const char *holdings_first_out(const struct holdings *before, const struct holdings *after)
{
    for (unsigned i = 0; i < HOLDINGS; i++)
        if (!is_back(i, before->of[i], after->of[i]))
            return rows[i].words;
    return NULL;
}

void holdings_note_most(lk_client *observer, struct holdings *most)
{
    struct holdings now = holdings_take(observer, false);
    for (unsigned i = 0; i < HOLDINGS; i++)
        if (now.of[i] > most->of[i])
            most->of[i] = now.of[i];
}

void holdings_print(const struct holdings *before, const struct holdings *most, const struct holdings *after)
{
    printf("%-22s %10s %10s %10s\n", "lkd's", "before", "most seen", "after");
    for (unsigned i = 0; i < HOLDINGS; i++)
        if (before->of[i] >= 0)
            printf("%-22s %10" PRId64 " %10" PRId64 " %10" PRId64 "%s\n", rows[i].words, before->of[i],
                   most->of[i], after->of[i], is_back(i, before->of[i], after->of[i]) ? "" : "  NOT BACK");
}
