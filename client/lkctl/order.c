#include "client/lkctl/order.h"

#include <math.h>
#include <stdlib.h>

static bool counts_from_1(const struct array *array)
{
    for (size_t i = 0; i < array->length; i++)
        if (!(array->values[i] >= 1 && array->values[i] <= (double)array->length))
            return false;
    return true;
}

static enum exit_status check_values(const struct array *array, const char *source)
{
    for (size_t i = 0; i < array->length; i++) {
        double value = array->values[i];
        if (value != floor(value))
            return FAIL_WITH(EXIT_USAGE, "%s: order[%zu] is %.17g, which is not a whole number", source, i,
                             value);
        if (value < 0 || value >= (double)array->length)
            return FAIL_WITH(
                EXIT_USAGE, "%s: order[%zu] is %.17g, outside 0..%zu%s", source, i, value, array->length - 1,
                counts_from_1(array) ? ": it seems to count from 1, so subtract 1 from each" : "");
    }
    return EXIT_DONE;
}

/* `places` is scratch, all zeros at first. */
static enum exit_status check_repeats(const struct array *array, const char *source, int32_t *places)
{
    for (size_t i = 0; i < array->length; i++) {
        size_t row = (size_t)array->values[i];
        if (places[row])
            return FAIL_WITH(
                EXIT_USAGE,
                "%s: order[%d] and order[%zu] are both %zu: a permutation has each of 0..%zu once", source,
                places[row] - 1, i, row, array->length - 1);
        places[row] = (int32_t)i + 1;
    }
    return EXIT_DONE;
}

enum exit_status order_take(const struct session *session, struct operand *operand, size_t rows,
                            int32_t **order)
{
    if (operand_is_complex(operand))
        return FAIL_WITH(EXIT_USAGE, "%s is complex, but an order holds whole numbers", operand->source);
    enum exit_status status =
        operand_fetch(session, operand, &(struct vector){LK_I32, rows, false, "each row of the matrix"});
    if (!status)
        status = check_values(&operand->array, operand->source);
    if (status)
        return status;
    *order = calloc(rows + 1, sizeof **order);
    if (!*order)
        return FAIL_WITH(EXIT_REFUSED, "out of memory");
    status = check_repeats(&operand->array, operand->source, *order);
    for (size_t i = 0; i < rows; i++)
        (*order)[i] = (int32_t)operand->array.values[i];
    array_free(&operand->array);
    return status;
}
