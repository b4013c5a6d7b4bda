/* Sorts, against qsort. */
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "kernels/sort/arena.h"
#include "kernels/sort/cut.h"
#include "protocol/element.h"
#include "tests/kernels/sample.h"
#include "tests/kernels/steps.h"

static const lk_element key_types[] = {LK_U32, LK_I32, LK_F32, LK_U64, LK_I64, LK_F64};
enum { KEY_TYPES = sizeof key_types / sizeof *key_types };

/* Exact for every type. */
static long double key_at(const void *keys, lk_element type, size_t i)
{
    switch (type) {
    case LK_U32:
        return ((const uint32_t *)keys)[i];
    case LK_I32:
        return ((const int32_t *)keys)[i];
    case LK_F32:
        return ((const float *)keys)[i];
    case LK_U64:
        return ((const uint64_t *)keys)[i];
    case LK_I64:
        return ((const int64_t *)keys)[i];
    default:
        return ((const double *)keys)[i];
    }
}

struct entry {
    long double key;
    size_t position;
};

static int compare(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    if (!isnan(a->key) != !isnan(b->key))
        return isnan(a->key) ? 1 : -1;
    if (a->key < b->key || a->key > b->key)
        return a->key < b->key ? -1 : 1;
    return a->position < b->position ? -1 : 1;
}

static struct entry *sorted_by_qsort(const void *keys, lk_element type, size_t length, bool descending)
{
    struct entry *entries = calloc(length + 1, sizeof *entries);
    for (size_t i = 0; i < length; i++)
        entries[i] = (struct entry){(descending ? -1 : 1) * key_at(keys, type, i), i};
    qsort(entries, length, sizeof *entries, compare);
    return entries;
}

enum spread { ANY_BITS, FEW_KEYS, SMALL_KEYS, SPREADS };

/* Those of few keys are the extremes of each type: the zeros, infinities and NaNs of either sign. */
static char *make_keys(size_t length, lk_element type, enum spread spread, unsigned seed)
{
    size_t size = element_size(type);
    uint64_t sign = UINT64_C(1) << (8 * size - 1), infinity = size == 4 ? 0x7f800000 : UINT64_C(0x7ff) << 52;
    const uint64_t extremes[] = {0, 1, infinity - 1, infinity, infinity + 1, sign - 1};
    char *keys = sample_bytes(length * size, seed);
    for (size_t i = 0; spread != ANY_BITS && i < length; i++) {
        uint8_t draw = (uint8_t)keys[i * size];
        uint64_t key = spread == FEW_KEYS ? extremes[draw / 2 % 6] | (draw % 2 ? sign : 0) : draw * 3U;
        memcpy(keys + i * size, &key, size);
    }
    return keys;
}

struct trial {
    size_t length;
    lk_element key_type, value_type; /* the second is LK_BYTES for none */
    enum spread spread;
    lk_place place;
    bool descending, in_place, positions;
};

static void assert_moved(lk_client *client, lk_buffer *buffer, const char *given, const struct entry *order,
                         const struct trial *trial)
{
    size_t size = element_size(lk_buffer_element(buffer));
    char *got = buffer_contents(client, buffer);
    for (size_t i = 0; i < trial->length; i++) {
        size_t from = order ? order[i].position : i;
        if (memcmp(got + i * size, given ? given + from * size : (const char *)&from, size) != 0)
            ck_abort_msg("element %zu of %zu %s is wrong, with keys of %s and values of %s", i, trial->length,
                         element_names[lk_buffer_element(buffer)], element_names[trial->key_type],
                         element_names[trial->value_type]);
    }
    free(got);
}

static void check_sort(lk_client *client, const char *partition, struct trial trial)
{
    size_t length = trial.length;
    char *keys = make_keys(length, trial.key_type, trial.spread, (unsigned)length);
    char *values = trial.value_type && !trial.positions
                       ? sample_bytes(length * element_size(trial.value_type), 7)
                       : NULL;
    lk_sort sort = {buffer_new(client, trial.place, trial.key_type, length, keys),
                    .descending = trial.descending};
    if (values)
        sort.values = buffer_new(client, trial.place, trial.value_type, length, values);
    if (!trial.in_place)
        sort.sorted_keys = buffer_new(client, trial.place, trial.key_type, length, NULL);
    if (trial.positions || (values && !trial.in_place))
        sort.sorted_values = buffer_new(client, trial.place, trial.value_type, length, NULL);
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_sort(client, policy_on(partition), &sort, &plan));
    run_patiently(client, plan);
    /* A second job meets what the first has left in the scratch. */
    if (!trial.in_place)
        run_patiently(client, plan);

    struct entry *order = sorted_by_qsort(keys, trial.key_type, length, trial.descending);
    assert_moved(client, sort.keys, keys, trial.in_place ? order : NULL, &trial);
    if (sort.values)
        assert_moved(client, sort.values, values, trial.in_place ? order : NULL, &trial);
    if (sort.sorted_keys)
        assert_moved(client, sort.sorted_keys, keys, order, &trial);
    if (sort.sorted_values)
        assert_moved(client, sort.sorted_values, values, order, &trial);
    free(order), free(values), free(keys);
    lk_plan_free(plan);
    lk_buffer_free(sort.keys), lk_buffer_free(sort.values);
    lk_buffer_free(sort.sorted_keys), lk_buffer_free(sort.sorted_values);
}

/* The order is unique, so agreeing with qsort on one worker and on three is giving the same bits. */
CLIENT_TEST(every_type_and_length_sorts_as_qsort_does, "--sms 4 --partition one=1")
{
    static const size_t lengths[] = {0, 1, 2, 33, 1024, 2049, 4096, 4097, 20011, 65536};
    static const lk_element value_types[] = {LK_BYTES, LK_BYTES, LK_U8,  LK_F32,  LK_I64,
                                             LK_C128,  LK_I32,   LK_U64, LK_BYTES};
    unsigned short random[3] = {1, 2, 3};
    for (unsigned i = 0; i < sizeof lengths / sizeof *lengths * KEY_TYPES * SPREADS; i++) {
        lk_element value_type = value_types[nrand48(random) % 9];
        long draw = nrand48(random);
        check_sort(client, draw & 8 ? "one" : "shared",
                   (struct trial){lengths[i / KEY_TYPES / SPREADS], key_types[i % KEY_TYPES], value_type,
                                  i / KEY_TYPES % SPREADS, draw & 1 ? LK_SHARED : LK_DEVICE, draw & 2,
                                  draw & 4, .positions = value_type == LK_I32 || value_type == LK_U64});
    }
}

CLIENT_TEST(counts_are_scanned_in_one_level_or_two, "")
{
    check_sort(client, "shared", (struct trial){530001, LK_F32, .place = LK_DEVICE});
    check_sort(client, "shared", (struct trial){300001, LK_I32, .place = LK_DEVICE, .descending = true});
    check_sort(client, "shared",
               (struct trial){140001, LK_F64, LK_C128, FEW_KEYS, LK_SHARED, .in_place = true});
    check_sort(client, "shared",
               (struct trial){280001, LK_U64, LK_I32, .place = LK_DEVICE, .positions = true});
}

CLIENT_TEST(the_longest_stretches_sort_too, "")
{
    for (unsigned i = 0; i < KEY_TYPES; i++)
        check_sort(client, "shared",
                   (struct trial){3900001, key_types[i], i % 3 == 1 ? LK_F64 : LK_BYTES, i % SPREADS,
                                  LK_DEVICE, .in_place = i % 2});
    /* Three levels. */
    check_sort(client, "shared",
               (struct trial){17000001, LK_U32, LK_C128, .place = LK_SHARED, .in_place = true});
}

CLIENT_TEST(zeros_are_equal_and_nans_come_last, "")
{
    for (int descending = 0; descending < 2; descending++) {
        float keys[] = {NAN, 0.0F, -NAN, 1, -0.0F, -INFINITY, 0.0F};
        uint8_t values[] = "abcdefg";
        assert_ok(client,
                  lk_sort_once(client, lk_policy_default(), 7, LK_F32, keys, LK_U8, values, descending));
        ck_assert_str_eq((char *)values, descending ? "dbegfac" : "fbegdac");
        ck_assert(keys[2] == 0 && signbit(keys[2]) && isnan(keys[6]) && signbit(keys[6]));
    }
}

struct vandal {
    volatile uint32_t *keys;
    size_t length;
    atomic_bool stop;
};

/* Each sweep gives all keys one digit, so that a stretch has far more of it than was counted. */
static void *rewrite(void *context)
{
    struct vandal *vandal = context;
    for (uint32_t sweep = 0; !vandal->stop; sweep++)
        for (size_t i = 0; i < vandal->length; i++)
            vandal->keys[i] = sweep % 2 ? UINT32_MAX : sweep * 0x01010101;
    return NULL;
}

/* Positions that are a permutation show that each place was written once, so none outside. */
static void check_rewritten(lk_client *client, size_t length, bool in_place)
{
    lk_sort sort = {buffer_new(client, LK_SHARED, LK_U32, length, NULL),
                    .sorted_keys = in_place ? NULL : buffer_new(client, LK_DEVICE, LK_U32, length, NULL),
                    .sorted_values = buffer_new(client, LK_SHARED, LK_U32, length, NULL)};
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_sort(client, lk_policy_default(), &sort, &plan));
    struct vandal vandal = {lk_buffer_data(sort.keys), length, false};
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, rewrite, &vandal), 0);
    const uint32_t *positions = lk_buffer_data(sort.sorted_values);
    for (int job = 0; job < 20; job++) {
        run_patiently(client, plan);
        bool *seen = calloc(length, sizeof *seen);
        for (size_t i = 0; i < length; seen[positions[i++]] = true)
            if (positions[i] >= length || seen[positions[i]])
                ck_abort_msg("position %u comes twice, or is not below %zu", positions[i], length);
        free(seen);
    }
    vandal.stop = true;
    pthread_join(thread, NULL);

    for (size_t i = 0; i < length; i++)
        vandal.keys[i] = (uint32_t)(length - i);
    run_patiently(client, plan);
    for (size_t i = 0; i < length; i++)
        if (positions[i] != length - 1 - i)
            ck_abort_msg("after the rewriting, place %zu has position %u", i, positions[i]);
}

CLIENT_TEST(keys_that_change_meanwhile_still_fill_each_place_once, "")
{
    static const size_t lengths[] = {3000, 30001, 150001};
    for (unsigned i = 0; i < 6; i++)
        check_rewritten(client, lengths[i / 2], i % 2);
}

CLIENT_TEST(scratch_is_at_most_a_fifth_more_than_the_input, "")
{
    static const size_t lengths[] = {8192, 8193, 12289, 65536, 262145, 1 << 22};
    for (unsigned i = 0; i < 4 * sizeof lengths / sizeof *lengths; i++) {
        size_t length = lengths[i / 4];
        lk_sort sort = {buffer_new(client, LK_DEVICE, i % 2 ? LK_F64 : LK_U32, length, NULL),
                        .values = i & 2 ? buffer_new(client, LK_SHARED, LK_U8, length, NULL) : NULL};
        size_t input = lk_buffer_size(sort.keys) + (sort.values ? length : 0);
        int64_t before = status_integer(client, "device_bytes");
        lk_plan *plan = NULL;
        assert_ok(client, lk_plan_sort(client, lk_policy_default(), &sort, &plan));
        int64_t taken = status_integer(client, "device_bytes") - before - STEP_BYTES;
        ck_assert_int_ge(taken, input);
        ck_assert_int_le(taken, input * 6 / 5);
    }
}

CLIENT_TEST(mismatches_are_refused_with_both_numbers, "")
{
    lk_buffer *keys = buffer_new(client, LK_DEVICE, LK_I32, 5, NULL),
              *four = buffer_new(client, LK_DEVICE, LK_I32, 4, NULL),
              *floats = buffer_new(client, LK_DEVICE, LK_F32, 5, NULL);
    const struct {
        lk_sort sort;
        const char *words;
    } cases[] = {
        {{keys, .values = four}, "values has 4 elements, but it needs 5"},
        {{keys, .sorted_keys = four}, "sorted_keys has 4 elements, but it needs 5"},
        {{keys, .sorted_values = four}, "sorted_values has 4 elements, but it needs 5"},
        {{keys, .sorted_keys = floats}, "sorted_keys holds f32, but it needs i32"},
        {{keys, .sorted_values = floats}, "gets positions"},
        {{keys, .values = keys}, "are one buffer"},
        {{.keys = buffer_new(client, LK_DEVICE, LK_U8, 5, NULL)}, "f32 or f64, not u8"},
    };
    lk_plan *plan = NULL;
    for (unsigned i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(client, lk_plan_sort(client, lk_policy_default(), &cases[i].sort, &plan),
                       LK_ERR_ARGUMENT, cases[i].words);
}

/* Being stable, a sort by x and then one by y order the points by both. */
CLIENT_TEST(sorts_follow_each_other_in_a_chain, "")
{
    lk_buffer *x = buffer_new(client, LK_DEVICE, LK_I32, 5, (int32_t[]){3, 4, -2, 0, 1}),
              *y = buffer_new(client, LK_SHARED, LK_F64, 5, (double[]){1, 2, 1, 2, 1});
    chain_run(client, lk_policy_default(),
              STEPS(LK_STEP("sort", lk_arg_buffer("keys", x), lk_arg_buffer("values", y)),
                    LK_STEP("sort", lk_arg_buffer("keys", y), lk_arg_buffer("values", x),
                            lk_arg_text("descending", "yes"))));
    int32_t *got = buffer_contents(client, x);
    ck_assert(memcmp(got, (int32_t[]){0, 4, -2, 1, 3}, 5 * sizeof *got) == 0);
    free(got);
}

CLIENT_TEST(keys_can_be_their_own_values, "")
{
    lk_buffer *keys = buffer_new(client, LK_DEVICE, LK_I32, 3, (int32_t[]){3, -1, 2});
    lk_sort sort = {keys, keys, .sorted_values = buffer_new(client, LK_SHARED, LK_I32, 3, NULL)};
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_sort(client, lk_policy_default(), &sort, &plan));
    run_patiently(client, plan);
    ck_assert(memcmp(lk_buffer_data(sort.sorted_values), (int32_t[]){-1, 2, 3}, 3 * sizeof(int32_t)) == 0);
}

/* No job shows this on a card with a larger arena. */
START_TEST(stretches_fit_the_least_arena)
{
    static const uint8_t value_bytes[] = {0, 1, 4, 8, 16};
    for (unsigned i = 0; i < 20; i++) {
        for (uint64_t length = 0; length <= INT32_MAX; length += length / 3 + 1) {
            struct sort_params sort = {
                .length = (uint32_t)length, .key_bytes = i % 2 ? 4 : 8, .value_bytes = value_bytes[i / 4]};
            sort_cut(&sort, (struct traits){.on_gpu = true, .arena_bytes = ARENA_BYTES}, i & 2);
            ck_assert_uint_le(sort_arena_bytes(sort.stretch.value, sort.key_bytes, sort.value_bytes),
                              ARENA_BYTES);
            ck_assert_uint_ge((uint64_t)sort.stretches * sort.stretch.value, length);
        }
    }
}
END_TEST

SUITE(sort)
{
    suite_add(every_type_and_length_sorts_as_qsort_does, EACH_BACKEND);
    suite_add(counts_are_scanned_in_one_level_or_two, EACH_BACKEND);
    suite_add(the_longest_stretches_sort_too, GPU_ONLY);
    suite_add(zeros_are_equal_and_nans_come_last, EACH_BACKEND);
    suite_add(keys_that_change_meanwhile_still_fill_each_place_once, EACH_BACKEND);
    suite_add(scratch_is_at_most_a_fifth_more_than_the_input, EACH_BACKEND);
    suite_add(mismatches_are_refused_with_both_numbers, ONCE);
    suite_add(keys_can_be_their_own_values, EACH_BACKEND);
    suite_add(stretches_fit_the_least_arena, ONCE);
    suite_add(sorts_follow_each_other_in_a_chain, EACH_BACKEND);
}
