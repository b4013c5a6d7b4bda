#include "tests/kernels/triplets.h"

#include <math.h>
#include <stdlib.h>

#include "client/choices.h"
#include "protocol/element.h"

static int32_t below(unsigned short *random, int32_t bound)
{
    return (int32_t)(erand48(random) * bound);
}

static double complex draw_number(unsigned short *random, lk_element precision)
{
    int32_t draw = below(random, 256), real = draw % 16 - 8, imaginary = draw / 16 - 8;
    return (real + (real >= 0)) + (precision >= LK_C64 ? imaginary + (imaginary >= 0) : 0) * I;
}

static void add(struct triplets *a, int32_t row, int32_t column)
{
    if (column < 0 || column >= a->outline.cols)
        return;
    if (a->count == a->room) {
        a->room *= 2;
        a->row_indices = reallocarray(a->row_indices, a->room, sizeof row);
        a->columns = reallocarray(a->columns, a->room, sizeof column);
    }
    a->row_indices[a->count] = row;
    a->columns[a->count++] = column;
}

static void stencil_row(struct triplets *a, int32_t row)
{
    int32_t side = a->outline.reach;
    add(a, row, row - side);
    for (int32_t column = row - (row % side > 0); column <= row + (row % side + 1 < side); column++)
        add(a, row, column);
    add(a, row, row + side);
}

static void blocks_row(struct triplets *a, int32_t row)
{
    int32_t side = a->outline.reach;
    for (int32_t k = 0; k < 81; k++)
        add(a, row, 3 * (row / 3 + ((k / 27 - 1) * side + k / 9 % 3 - 1) * side + k / 3 % 3 - 1) + k % 3);
}

static void add_rising(struct triplets *a, int32_t row, int32_t length, int32_t reach)
{
    int32_t step = (reach ? reach : a->outline.cols) / length;
    for (int32_t k = 0; k < length; k++)
        add(a, row, (reach ? row : 0) + k * step + below(a->random, step));
}

static void add_scattered(struct triplets *a, int32_t row, int32_t length, int32_t reach)
{
    while (length--)
        add(a, row, reach ? row + below(a->random, reach) : below(a->random, a->outline.cols));
}

static int32_t uneven_length(struct triplets *a)
{
    return below(a->random, below(a->random, 16) ? 5 : a->outline.length + 1);
}

static void even_row(struct triplets *a, int32_t row)
{
    add_rising(a, row, a->outline.length, a->outline.reach);
}

static void uneven_row(struct triplets *a, int32_t row)
{
    add_scattered(a, row, uneven_length(a), a->outline.reach);
}

static void power_law_row(struct triplets *a, int32_t row)
{
    double rank = (double)((int64_t)row * 7919 % a->outline.rows + 1) / a->outline.rows;
    int32_t length = (int32_t)(a->outline.length / 4.0 * pow(rank, -0.75) * 2 * erand48(a->random));
    while (length--) {
        double draw = erand48(a->random);
        add(a, row,
            (int32_t)((int64_t)(draw * draw * draw * draw * a->outline.cols) * 7919 % a->outline.cols));
    }
}

static void long_row(struct triplets *a, int32_t row)
{
    add_scattered(a, row, row == a->outline.rows / 2 ? a->outline.length : 2, 0);
}

static void gaps_row(struct triplets *a, int32_t row)
{
    if (row % (a->outline.reach + 5) >= a->outline.reach)
        add_scattered(a, row, a->outline.length, 0);
}

static void full_row(struct triplets *a, int32_t row)
{
    for (int32_t column = 0; column < a->outline.cols; column++)
        add(a, row, column);
}

static void mixed_row(struct triplets *a, int32_t row)
{
    int32_t stretch = row / a->outline.reach % 4;
    if (stretch == 0)
        add_rising(a, row, 6, 0);
    else if (stretch == 1)
        add_scattered(a, row, uneven_length(a), 0);
    else if (stretch == 3 && row % a->outline.reach < 9)
        full_row(a, row);
}

struct triplets triplets_make(struct outline outline, lk_element precision)
{
    static void (*const add_row[])(struct triplets *, int32_t) = {
        [STENCIL] = stencil_row, [BLOCKS] = blocks_row,       [EVEN] = even_row,
        [UNEVEN] = uneven_row,   [POWER_LAW] = power_law_row, [LONG_ROW] = long_row,
        [GAPS] = gaps_row,       [FULL] = full_row,           [MIXED] = mixed_row};
    struct triplets a = {outline, .room = 1, .row_indices = malloc(sizeof(int32_t)),
                         .columns = malloc(sizeof(int32_t)), .random = {3, 1, 4}};
    for (int32_t row = 0; row < outline.rows; row++)
        add_row[outline.structure](&a, row);
    triplets_renew(&a, precision);
    return a;
}

void triplets_free(struct triplets *triplets)
{
    free(triplets->row_indices);
    free(triplets->columns);
    free(triplets->values);
}

void triplets_renew(struct triplets *triplets, lk_element precision)
{
    triplets->precision = precision;
    triplets->values = reallocarray(triplets->values, triplets->count + 1, sizeof *triplets->values);
    for (size_t i = 0; i < triplets->count; i++)
        triplets->values[i] = draw_number(triplets->random, precision);
}

void triplets_shuffle(struct triplets *triplets)
{
    for (size_t i = 0, count = triplets->count; i < count; i += 11)
        add(triplets, triplets->row_indices[i], triplets->columns[i]);
    for (size_t left = triplets->count; left > 1; left--) {
        int32_t i = below(triplets->random, (int32_t)left);
        int32_t row = triplets->row_indices[i], column = triplets->columns[i];
        triplets->row_indices[i] = triplets->row_indices[left - 1];
        triplets->columns[i] = triplets->columns[left - 1];
        triplets->row_indices[left - 1] = row;
        triplets->columns[left - 1] = column;
    }
    triplets_renew(triplets, triplets->precision);
}

static lk_status upload_rows(lk_client *client, const struct triplets *a, const void *values,
                             lk_format format, lk_matrix **matrix)
{
    int64_t *offsets = calloc((size_t)a->outline.rows + 1, sizeof *offsets);
    for (size_t i = 0; i < a->count; i++)
        offsets[a->row_indices[i] + 1]++;
    for (int32_t row = 0; row < a->outline.rows; row++)
        offsets[row + 1] += offsets[row];
    lk_csr csr = {a->outline.rows, a->outline.cols, offsets,         a->columns,
                  values,          a->precision,    .format = format};
    lk_status status = lk_matrix_from_csr(client, &csr, matrix);
    free(offsets);
    return status;
}

lk_matrix *triplets_upload(lk_client *client, const struct triplets *triplets, enum input_form form,
                           lk_format format)
{
    void *values = numbers_as(triplets->precision, triplets->values, triplets->count);
    lk_dense dense = {triplets->outline.rows, triplets->outline.cols, values,
                      .precision = triplets->precision};
    lk_coo coo = {dense.rows,        dense.cols, (int64_t)triplets->count, triplets->row_indices,
                  triplets->columns, values,     dense.precision,          .format = format};
    lk_matrix *matrix = NULL;
    assert_ok(client, form == AS_CSR   ? upload_rows(client, triplets, values, format, &matrix)
                      : form == AS_COO ? lk_matrix_from_coo(client, &coo, &matrix)
                                       : lk_matrix_from_dense(client, &dense, &matrix));
    free(values);
    ck_assert_int_eq(lk_matrix_entries(matrix), triplets->count);
    return matrix;
}

static bool is_single(lk_element precision)
{
    return precision == LK_F32 || precision == LK_C64;
}

void *numbers_as(lk_element precision, const double complex *numbers, size_t count)
{
    size_t parts = precision >= LK_C64 ? 2 : 1;
    void *elements = malloc(count * element_size(precision) + 1);
    for (size_t i = 0; i < count * parts; i++) {
        double part = ((const double *)numbers)[parts == 2 ? i : 2 * i];
        if (is_single(precision))
            ((float *)elements)[i] = (float)part;
        else
            ((double *)elements)[i] = part;
    }
    return elements;
}

void numbers_write(lk_client *client, lk_buffer *buffer, const double complex *numbers)
{
    void *elements = numbers_as(lk_buffer_element(buffer), numbers, lk_buffer_length(buffer));
    assert_ok(client, lk_buffer_write(buffer, 0, elements, lk_buffer_size(buffer)));
    free(elements);
}

static double complex number_at(const void *elements, lk_element precision, size_t i)
{
    if (precision >= LK_C64)
        return is_single(precision) ? ((const float complex *)elements)[i]
                                    : ((const double complex *)elements)[i];
    return is_single(precision) ? ((const float *)elements)[i] : ((const double *)elements)[i];
}

struct product product_plan(lk_client *client, lk_policy policy, lk_spmv spmv, unsigned places)
{
    lk_element precision = lk_matrix_precision(spmv.a);
    size_t rows = (size_t)lk_matrix_rows(spmv.a), cols = (size_t)lk_matrix_cols(spmv.a);
    size_t x_length = spmv.transpose ? rows : cols, y_length = spmv.transpose ? cols : rows;
    spmv.x = buffer_new(client, (lk_place)(places % 2), precision, x_length, NULL);
    spmv.y = buffer_new(client, (lk_place)(places / 2 % 2), precision, y_length, NULL);
    struct product product = {client, spmv, .x = calloc(x_length + 1, sizeof(double complex)),
                              .before = calloc(y_length + 1, sizeof(double complex))};
    unsigned short random[3] = {1, 5, 9};
    for (size_t i = 0; i < x_length; i++)
        product.x[i] = draw_number(random, precision);
    for (size_t i = 0; i < y_length; i++)
        product.before[i] = spmv.beta || spmv.beta_imag ? draw_number(random, precision) : NAN * (1 + I);
    assert_ok(client, lk_plan_spmv(client, policy, &spmv, &product.plan));
    return product;
}

void product_free(struct product *product)
{
    lk_plan_free(product->plan);
    lk_buffer_free(product->spmv.x);
    lk_buffer_free(product->spmv.y);
    free(product->x);
    free(product->before);
}

void product_load(const struct product *product)
{
    numbers_write(product->client, product->spmv.x, product->x);
    numbers_write(product->client, product->spmv.y, product->before);
}

static double size_of(double complex number)
{
    return fabs(creal(number)) + fabs(cimag(number));
}

void product_compare(const struct product *product, const struct triplets *a)
{
    const lk_spmv *spmv = &product->spmv;
    size_t length = lk_buffer_length(spmv->y);
    struct {
        double complex sum;
        double size;
    } *rows = calloc(length + 1, sizeof *rows);
    const int32_t *into = spmv->transpose ? a->columns : a->row_indices;
    const int32_t *from = spmv->transpose ? a->row_indices : a->columns;
    for (size_t i = 0; i < a->count; i++) {
        double complex value = spmv->transpose == LK_CONJUGATE_TRANSPOSE ? conj(a->values[i]) : a->values[i];
        double complex term = value * product->x[from[i]];
        rows[into[i]].sum += term;
        rows[into[i]].size += size_of(term);
    }
    double complex alpha = spmv->alpha + spmv->alpha_imag * I, beta = spmv->beta + spmv->beta_imag * I;
    void *y = buffer_contents(product->client, spmv->y);
    for (size_t i = 0; i < length; i++) {
        double complex wanted = alpha * rows[i].sum + (beta != 0 ? beta * product->before[i] : 0);
        double complex got = number_at(y, a->precision, i);
        if (isfinite(size_of(wanted)) ? !(size_of(got - wanted) <= product->tolerance * rows[i].size)
                                      : isfinite(size_of(got)))
            ck_abort_msg("%s in %s, format %s, mostly %s, transpose %s, x %s, y %s: y[%zu] is %.17g%+gi, not "
                         "%.17g%+gi",
                         a->outline.name, element_names[a->precision],
                         format_names[lk_matrix_format(spmv->a)], lk_matrix_layout(spmv->a),
                         transpose_names[spmv->transpose], place_names[!lk_buffer_data(spmv->x)],
                         place_names[!lk_buffer_data(spmv->y)], i, creal(got), cimag(got), creal(wanted),
                         cimag(wanted));
    }
    free(y);
    free(rows);
}

void product_check(const struct product *product, const struct triplets *a)
{
    product_load(product);
    run_patiently(product->client, product->plan);
    product_compare(product, a);
}

void product_check_once(lk_client *client, lk_spmv spmv, unsigned places, const struct triplets *a)
{
    struct product product = product_plan(client, lk_policy_default(), spmv, places);
    product_check(&product, a);
    product_free(&product);
}
