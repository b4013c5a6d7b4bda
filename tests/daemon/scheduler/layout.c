/* Which workers a partition gets, and what a request that cannot be met is told. */
#include "daemon/partitions.h"

#include <stdio.h>

#include "tests/support/runner.h"

static struct partitions partitions;
static struct cause cause;

static lk_status reserve(const char *name, struct size size)
{
    unsigned index;
    return partitions_reserve(&partitions, name, strlen(name), (struct terms){0}, &size, &index, &cause);
}

static unsigned index_of(const char *name)
{
    int index = partitions_find(&partitions, name, strlen(name));
    ck_assert_int_ge(index, 0);
    return (unsigned)index;
}

static lk_status resize(const char *name, struct size size)
{
    return partitions_resize(&partitions, index_of(name), &size, &cause);
}

/* For each worker the first letter of its partition's name, or a dot. */
static const char *picture(void)
{
    static char text[MAX_WORKERS + 1];
    memset(text, 0, sizeof text);
    for (unsigned worker = 0; worker < partitions.layout.workers; worker++) {
        unsigned index = partitions.layout.partition_of[worker];
        text[worker] = *(index == NO_PARTITION ? "." : partitions.list[index].name);
    }
    return text;
}

START_TEST(a_partition_keeps_its_lowest_workers_and_gets_the_lowest_free_ones)
{
    partitions_init(&partitions, 8, 8);
    reserve("a", (struct size){.workers = 3});
    reserve("b", (struct size){.workers = 2});
    ck_assert_str_eq(picture(), "aaabbsss");
    resize("a", (struct size){.workers = 1});
    resize("b", (struct size){.workers = 3});
    ck_assert_str_eq(picture(), "absbbsss");
    resize("a", (struct size){2, true, {[2] = true, [7] = true}});
    ck_assert_str_eq(picture(), "sbabbssa");
    partitions_release(&partitions, index_of("b"));
    ck_assert_str_eq(picture(), "ssassssa");
    ck_assert_int_eq(partitions_find(&partitions, "b", 1), -1);
    ck_assert_uint_eq(partitions_free(&partitions), 5);
}
END_TEST

START_TEST(workers_are_made_up_only_while_reservations_need_them)
{
    partitions_init(&partitions, 2, 8);
    ck_assert_str_eq(picture(), "ss");
    reserve("a", (struct size){.workers = 4});
    ck_assert_str_eq(picture(), "aaaas");
    partitions_release(&partitions, index_of("a"));
    ck_assert_str_eq(picture(), "ss...");
}
END_TEST

START_TEST(a_request_that_does_not_fit_is_told_how_many_are_free)
{
    partitions_init(&partitions, 8, 8);
    ck_assert_int_eq(reserve("vision", (struct size){.workers = 8}), LK_ERR_LIMIT);
    ck_assert_str_eq(cause.text,
                     "cannot reserve 8 SMs for \"vision\": 7 are free, since \"shared\" keeps one "
                     "(see `lkctl partition list`)");
    ck_assert_int_eq(reserve("vision", (struct size){.workers = 6}), LK_OK);
    ck_assert_int_eq(resize("vision", (struct size){.workers = 8}), LK_ERR_LIMIT);
    ck_assert_str_eq(
        cause.text,
        "cannot grow \"vision\" to 8 SMs: it has 6, and 1 more is free (see `lkctl partition list`)");
    ck_assert_str_eq(picture(), "vvvvvvss");
}
END_TEST

START_TEST(a_listed_worker_that_is_taken_is_named_with_its_partition)
{
    partitions_init(&partitions, 8, 8);
    reserve("arm", (struct size){.workers = 3});
    ck_assert_int_eq(reserve("leg", (struct size){2, true, {[2] = true, [3] = true}}), LK_ERR_LIMIT);
    ck_assert_str_eq(cause.text, "cannot reserve worker 2 for \"leg\": \"arm\" has it");
    ck_assert_str_eq(picture(), "aaasssss");
}
END_TEST

START_TEST(a_name_must_be_plain_and_new)
{
    struct size one = {.workers = 1};
    partitions_init(&partitions, 8, 8);
    ck_assert_int_eq(reserve("arm", one), LK_OK);
    ck_assert_int_eq(reserve("ar", one), LK_OK);
    ck_assert_int_eq(reserve("arm", one), LK_ERR_EXISTS);
    ck_assert_str_eq(cause.text, "there is already a partition \"arm\"");
    ck_assert_int_eq(reserve("shared", one), LK_ERR_EXISTS);
    ck_assert_str_eq(cause.text, "\"shared\" holds whatever is not reserved; pick another name");
    ck_assert_int_eq(reserve("", one), LK_ERR_ARGUMENT);
    ck_assert_int_eq(reserve("left arm", one), LK_ERR_ARGUMENT);
}
END_TEST

START_TEST(partitions_are_limited_in_number)
{
    partitions_init(&partitions, MAX_WORKERS, MAX_WORKERS);
    for (unsigned count = 1; count <= MAX_PARTITIONS; count++) {
        char name[LK_MAX_NAME];
        snprintf(name, sizeof name, "p%u", count);
        ck_assert_int_eq(reserve(name, (struct size){.workers = 1}),
                         count < MAX_PARTITIONS ? LK_OK : LK_ERR_LIMIT);
    }
    ck_assert_str_eq(cause.text, "there can be at most 128 partitions");
}
END_TEST

SUITE(layout)
{
    suite_add(a_partition_keeps_its_lowest_workers_and_gets_the_lowest_free_ones, ONCE);
    suite_add(workers_are_made_up_only_while_reservations_need_them, ONCE);
    suite_add(a_request_that_does_not_fit_is_told_how_many_are_free, ONCE);
    suite_add(a_listed_worker_that_is_taken_is_named_with_its_partition, ONCE);
    suite_add(a_name_must_be_plain_and_new, ONCE);
    suite_add(partitions_are_limited_in_number, ONCE);
}
