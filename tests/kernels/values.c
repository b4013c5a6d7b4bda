/* A matrix's values: setting them, reading them back, and permuting. */
#include <stdlib.h>

#include "protocol/element.h"
#include "tests/kernels/triplets.h"

static const struct outline squares[] = {
    {"nothing", FULL, .rows = 0},
    {"no entries", GAPS, 100, 100, .reach = 100},
    {"one entry", FULL, 1, .cols = 1},
    {"dense", FULL, 131, .cols = 131},
    {"stencil", STENCIL, 3721, 3721, .reach = 61},
    {"uneven", UNEVEN, 3001, 3001, .length = 200},
    {"long row", LONG_ROW, 301, 301, .length = 30001},
    {"mixed", MIXED, 1601, 1601, 300, .reach = 400},
};

/* Each square in each input form, but that only full ones can be dense: the others come as sorted
 * coordinates. */
enum { FORMS = 3, CASES = FORMS * sizeof squares / sizeof *squares };

struct uploaded {
    struct triplets triplets;
    lk_matrix *matrix;
};

static struct uploaded upload_case(lk_client *client, unsigned i)
{
    struct triplets a = triplets_make(squares[i / FORMS], (lk_element)(LK_F32 + i % 4));
    enum input_form form = (enum input_form)(i % FORMS);
    if (form == AS_COO)
        triplets_shuffle(&a);
    if (form == AS_DENSE && a.outline.structure != FULL)
        form = AS_COO;
    return (struct uploaded){a, triplets_upload(client, &a, form, (lk_format)((i + i / FORMS) % 3))};
}

static void uploaded_free(struct uploaded *uploaded)
{
    lk_matrix_free(uploaded->matrix);
    triplets_free(&uploaded->triplets);
}

/* A plan that gives the matrix the values that the triplets have now. */
static lk_plan *setting_plan(lk_client *client, lk_matrix *matrix, const struct triplets *a, unsigned turn)
{
    lk_buffer *values = buffer_new(client, (lk_place)(turn % 2), a->precision, a->count, NULL);
    lk_plan *plan = NULL;
    numbers_write(client, values, a->values);
    assert_ok(client, lk_plan_set_values(client, lk_policy_default(), matrix, values, &plan));
    lk_buffer_free(values);
    return plan;
}

static void set_new_values(lk_client *client, struct uploaded *a, unsigned turn)
{
    triplets_renew(&a->triplets, a->triplets.precision);
    lk_plan *plan = setting_plan(client, a->matrix, &a->triplets, turn);
    run_patiently(client, plan);
    lk_plan_free(plan);
}

static void assert_holds(lk_client *client, lk_buffer *buffer, const void *expected, const char *what,
                         const struct triplets *a)
{
    if (!buffer)
        return;
    void *got = buffer_contents(client, buffer);
    ck_assert_msg(memcmp(got, expected, lk_buffer_size(buffer)) == 0, "%s in %s gives other %s back",
                  a->outline.name, element_names[a->precision], what);
    free(got);
    lk_buffer_free(buffer);
}

/* Bits of `omitted` leave out the rows and the columns. */
static void check_entries(lk_client *client, const struct uploaded *uploaded, lk_place place,
                          unsigned omitted)
{
    const struct triplets *a = &uploaded->triplets;
    lk_buffer *row_indices = omitted & 1 ? NULL : buffer_new(client, place, LK_I32, a->count, NULL);
    lk_buffer *columns = omitted & 2 ? NULL : buffer_new(client, place, LK_I32, a->count, NULL);
    lk_buffer *values = buffer_new(client, place, a->precision, a->count, NULL);
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_entries(client, lk_policy_default(), uploaded->matrix, row_indices, columns,
                                      values, &plan));
    run_patiently(client, plan);
    lk_plan_free(plan);
    void *expected = numbers_as(a->precision, a->values, a->count);
    assert_holds(client, row_indices, a->row_indices, "rows", a);
    assert_holds(client, columns, a->columns, "columns", a);
    assert_holds(client, values, expected, "values", a);
    free(expected);
}

CLIENT_TEST(entries_come_back_as_they_were_given_or_last_set, "")
{
    for (unsigned i = 0; i < CASES; i++) {
        struct uploaded a = upload_case(client, i);
        check_entries(client, &a, (lk_place)(i % 2), 0);
        set_new_values(client, &a, i);
        check_entries(client, &a, (lk_place)(~i % 2), 1 + i / 2 % 3);
        uploaded_free(&a);
    }
}

static struct product product_of(lk_client *client, lk_matrix *a, unsigned transpose, unsigned places)
{
    return product_plan(client, lk_policy_default(),
                        (lk_spmv){a, .alpha = 1, .transpose = (lk_transpose)transpose}, places);
}

CLIENT_TEST(plans_made_before_see_new_values_in_every_direction, "")
{
    for (unsigned i = 0; i < CASES; i++) {
        struct uploaded a = upload_case(client, i);
        struct product products[3];
        for (unsigned k = 0; k < 3; k++)
            products[k] = product_of(client, a.matrix, k, i + k);
        /* One plan first runs after a change, and each misses one. */
        for (unsigned turn = 0; turn < 3; turn++) {
            for (unsigned k = 0; k < 3; k++)
                if (k != (i + turn) % 3)
                    product_check(&products[k], &a.triplets);
            if (turn < 2)
                set_new_values(client, &a, turn);
        }
        for (unsigned k = 0; k < 3; k++)
            product_free(&products[k]);
        uploaded_free(&a);
    }
}

TRANSPORT_TEST(new_values_take_effect_in_order_with_other_jobs, "")
{
    enum { TURNS = 6 };
    struct triplets versions[TURNS];
    struct product products[TURNS];
    lk_plan *setters[TURNS];
    lk_matrix *matrix = NULL;
    for (unsigned turn = 0; turn < TURNS; turn++) {
        versions[turn] = triplets_make(squares[CASES / FORMS - 1], LK_F64);
        if (!matrix)
            matrix = triplets_upload(client, &versions[turn], AS_CSR, LK_FORMAT_AUTO);
        versions[turn].random[2] = (unsigned short)turn;
        triplets_renew(&versions[turn], LK_F64);
        setters[turn] = setting_plan(client, matrix, &versions[turn], turn);
        products[turn] = product_of(client, matrix, turn % 2, turn);
        product_load(&products[turn]);
    }
    for (unsigned turn = 0; turn < TURNS; turn++) {
        submit(client, setters[turn]);
        submit(client, products[turn].plan);
    }
    for (unsigned job = 0; job < 2 * TURNS; job++)
        assert_ok(client, lk_wait(client, LK_ANY_JOB, PATIENCE_US, NULL));
    for (unsigned turn = 0; turn < TURNS; turn++) {
        product_compare(&products[turn], &versions[turn]);
        product_free(&products[turn]);
        triplets_free(&versions[turn]);
    }
}

/* B, with triplets of its own. */
static struct uploaded permute(lk_client *client, const struct uploaded *a)
{
    struct triplets b = a->triplets;
    int32_t *order = calloc((size_t)b.outline.rows + 1, sizeof *order);
    for (int32_t i = 0; i < b.outline.rows; i++) {
        long other = nrand48(b.random) % (i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    b.row_indices = calloc(b.room, sizeof *b.row_indices);
    b.columns = calloc(b.room, sizeof *b.columns);
    b.values = calloc(b.room, sizeof *b.values);
    for (size_t i = 0; i < b.count; i++) {
        b.row_indices[i] = order[a->triplets.row_indices[i]];
        b.columns[i] = order[a->triplets.columns[i]];
        b.values[i] = a->triplets.values[i];
    }
    lk_matrix *matrix = NULL;
    assert_ok(client, lk_matrix_permute(a->matrix, order, &matrix));
    ck_assert_int_eq(lk_matrix_format(matrix), lk_matrix_format(a->matrix));
    free(order);
    return (struct uploaded){b, matrix};
}

static void check_permuting(lk_client *client, struct uploaded *a, unsigned turn)
{
    set_new_values(client, a, turn);
    struct uploaded b = permute(client, a);
    struct product product = product_of(client, b.matrix, turn / 2 % 3, turn);
    product_check(&product, &b.triplets);

    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_permute(client, lk_policy_default(), a->matrix, b.matrix, &plan));
    set_new_values(client, &b, turn);
    product_check(&product, &b.triplets);
    check_entries(client, a, LK_DEVICE, 0);

    set_new_values(client, a, turn);
    run_patiently(client, plan);
    memcpy(b.triplets.values, a->triplets.values, b.triplets.count * sizeof *b.triplets.values);
    product_check(&product, &b.triplets);
    check_entries(client, &b, LK_SHARED, 0);
    lk_plan_free(plan);
    product_free(&product);
    uploaded_free(&b);
}

CLIENT_TEST(permuted_matrix_has_values_of_its_own_and_takes_the_originals_on_request, "")
{
    for (unsigned i = 0; i < CASES; i++) {
        struct uploaded a = upload_case(client, i);
        check_permuting(client, &a, i);
        uploaded_free(&a);
    }
}

CLIENT_TEST(renumbered_columns_stay_hidden, "")
{
    struct uploaded a = {.triplets = triplets_make(
                             (struct outline){"power law", POWER_LAW, 131101, 131101, .length = 18}, LK_F32)};
    a.matrix = triplets_upload(client, &a.triplets, AS_CSR, LK_FORMAT_COO);
    set_new_values(client, &a, 1);
    check_entries(client, &a, LK_SHARED, 0);
    struct uploaded b = permute(client, &a);
    product_check_once(client, (lk_spmv){b.matrix, .alpha = 1}, 0, &b.triplets);
    uploaded_free(&b);
    uploaded_free(&a);
}

static lk_matrix *zeros(lk_client *client, int64_t rows, int64_t cols)
{
    lk_matrix *matrix = NULL;
    assert_ok(client,
              lk_matrix_from_dense(client, &(lk_dense){rows, cols, .values = (double[9]){0}}, &matrix));
    return matrix;
}

CLIENT_TEST(what_is_no_permutation_is_refused_with_the_cause, "")
{
    static const struct {
        int32_t order[3];
        const char *cause;
    } cases[] = {
        {{0, 2, 2}, "not a permutation"},
        {{1, 2, 3}, "order[2] is 3, outside 0..2"},
        {{0, -1, 2}, "order[1] is -1, outside 0..2"},
    };
    lk_matrix *a = zeros(client, 3, 3), *b = NULL;
    for (unsigned i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(client, lk_matrix_permute(a, cases[i].order, &b), LK_ERR_ARGUMENT, cases[i].cause);
    assert_refused(client, lk_matrix_permute(a, NULL, &b), LK_ERR_ARGUMENT, "order is NULL");
    assert_refused(client, lk_matrix_permute(zeros(client, 2, 3), (int32_t[]){1, 0}, &b), LK_ERR_ARGUMENT,
                   "square");
    lk_plan *plan = NULL;
    assert_refused(client, lk_plan_permute(client, lk_policy_default(), a, a, &plan), LK_ERR_ARGUMENT,
                   "made by permuting a");
    assert_refused(client, lk_plan_permute(client, lk_policy_default(), a, zeros(client, 3, 3), &plan),
                   LK_ERR_ARGUMENT, "made by permuting a");
}

CLIENT_TEST(buffers_that_do_not_fit_the_entries_are_refused, "")
{
    lk_matrix *a = zeros(client, 2, 3);
    lk_policy policy = lk_policy_default();
    lk_buffer *values = buffer_new(client, LK_DEVICE, LK_F64, 6, NULL);
    lk_buffer *five = buffer_new(client, LK_DEVICE, LK_F64, 5, NULL);
    lk_buffer *indices = buffer_new(client, LK_DEVICE, LK_I32, 6, NULL);
    lk_buffer *few_indices = buffer_new(client, LK_DEVICE, LK_I32, 5, NULL);
    lk_plan *plan = NULL;
    assert_refused(client, lk_plan_set_values(client, policy, a, five, &plan), LK_ERR_ARGUMENT,
                   "values has 5 elements, but it needs 6");
    assert_refused(client, lk_plan_set_values(client, policy, a, indices, &plan), LK_ERR_ARGUMENT,
                   "values holds i32, but it needs f64");
    assert_refused(client, lk_plan_entries(client, policy, a, NULL, NULL, five, &plan), LK_ERR_ARGUMENT,
                   "values has 5 elements");
    assert_refused(client, lk_plan_entries(client, policy, a, indices, few_indices, values, &plan),
                   LK_ERR_ARGUMENT, "columns has 5 elements");
    assert_refused(client, lk_plan_entries(client, policy, a, indices, indices, values, &plan),
                   LK_ERR_ARGUMENT, "one buffer");
}

SUITE(values)
{
    suite_add(entries_come_back_as_they_were_given_or_last_set, EACH_BACKEND);
    suite_add(plans_made_before_see_new_values_in_every_direction, EACH_BACKEND);
    suite_add(new_values_take_effect_in_order_with_other_jobs, EACH_BACKEND);
    suite_add(permuted_matrix_has_values_of_its_own_and_takes_the_originals_on_request, EACH_BACKEND);
    suite_add(renumbered_columns_stay_hidden, EACH_BACKEND);
    suite_add(what_is_no_permutation_is_refused_with_the_cause, ONCE);
    suite_add(buffers_that_do_not_fit_the_entries_are_refused, ONCE);
}
