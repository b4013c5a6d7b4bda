#include <assert.h>
#include <inttypes.h>

#include "kernels/buffer/buffer.h"
#include "kernels/sort/cut.h"
#include "kernels/sort/tile.h"
#include "protocol/element.h"

static_assert(sizeof(struct sort_params) <= STEP_PARAMS, "the params lie in the step");

enum { KEYS, VALUES, SORTED_KEYS, SORTED_VALUES, DESCENDING };

static const struct field fields[] = {
    [KEYS] = {"keys", "32- or 64-bit integers or floats", FIELD_BUFFER, .access = ACCESS_READ | ACCESS_WRITE},
    [VALUES] = {"values", "one for each key, of any type", FIELD_BUFFER, .optional = true,
                .access = ACCESS_READ | ACCESS_WRITE},
    [SORTED_KEYS] = {"sorted_keys", "gets the keys, which then stay as they are", FIELD_BUFFER,
                     .optional = true, .access = ACCESS_WRITE},
    [SORTED_VALUES] = {"sorted_values", "the same for the values; without any, gets each key's position",
                       FIELD_BUFFER, .optional = true, .access = ACCESS_WRITE},
    [DESCENDING] = {"descending", "whether the greatest comes first", FIELD_CHOICE, .optional = true,
                    .choices = no_yes_names},
};

static bool is_wide_integer(lk_element element)
{
    return element == LK_I32 || element == LK_U32 || element == LK_I64 || element == LK_U64;
}

static lk_status check_keys(const union value *arguments, struct sort_params *sort, struct cause *cause)
{
    const struct buffer *keys = arguments[KEYS].body, *sorted = arguments[SORTED_KEYS].body;
    lk_element element = buffer_element(keys, sorted);
    uint64_t length = 0;
    sort->is_float = element == LK_F32 || element == LK_F64;
    if (!sort->is_float && !is_wide_integer(element))
        return fail(cause, LK_ERR_ARGUMENT, "keys must hold i32, u32, i64, u64, f32 or f64, not %s",
                    element_names[element]);
    if (buffer_count(keys, "keys", element, &length, cause) ||
        (sorted && buffer_expect(sorted, "sorted_keys", element, length, "as many as keys", cause)))
        return cause->status;
    if (length > INT32_MAX)
        return fail(cause, LK_ERR_LIMIT, "keys has %" PRIu64 " elements, but may have at most %d", length,
                    INT32_MAX);
    sort->length = (uint32_t)length;
    sort->key_bytes = (uint8_t)element_size(element);
    sort->flip = element == LK_I32 || element == LK_I64 ? UINT64_C(1) << (8 * sort->key_bytes - 1) : 0;
    sort->flip ^= arguments[DESCENDING].integer ? UINT64_MAX : 0;
    return LK_OK;
}

static lk_status check_values(const union value *arguments, struct sort_params *sort, struct cause *cause)
{
    const struct buffer *values = arguments[VALUES].body, *sorted = arguments[SORTED_VALUES].body;
    if (!values && !sorted)
        return LK_OK;
    lk_element element = values ? buffer_element(values, sorted) : sorted->element;
    if (!values && !is_wide_integer(element))
        return fail(
            cause, LK_ERR_ARGUMENT,
            "without values, sorted_values gets positions, so it must hold i32, u32, i64 or u64, not %s",
            element_names[element]);
    if ((values && buffer_expect(values, "values", element, sort->length, "one for each key", cause)) ||
        (sorted && buffer_expect(sorted, "sorted_values", element, sort->length, "one for each key", cause)))
        return cause->status;
    sort->value_bytes = (uint8_t)element_size(element);
    return LK_OK;
}

/* Only the first pass reads the inputs, and it writes only scratch. So an output may be either input. */
static lk_status find_buffers(const union value *arguments, struct sort_params *sort, bool *is_remote,
                              struct cause *cause)
{
    unsigned keys_to = arguments[SORTED_KEYS].body ? SORTED_KEYS : KEYS;
    unsigned values_to = arguments[SORTED_VALUES].body ? SORTED_VALUES : VALUES;
    if (arguments[keys_to].body == arguments[values_to].body)
        return fail(cause, LK_ERR_ARGUMENT, "%s and %s are one buffer, and both are written",
                    fields[keys_to].name, fields[values_to].name);
    char *addresses[SORTED_VALUES + 1] = {0};
    for (unsigned i = KEYS; i <= SORTED_VALUES; i++) {
        const struct buffer *buffer = arguments[i].body;
        addresses[i] = buffer ? buffer->block->address : NULL;
        *is_remote |= buffer && buffer->block->remote;
    }
    sort->given = (struct sort_side){addresses[KEYS], addresses[VALUES]};
    sort->sorted = (struct sort_side){addresses[keys_to], addresses[values_to]};
    return LK_OK;
}

/* So that each part of the scratch begins on a sector of the GPU's memory. */
static size_t padded(size_t bytes)
{
    return divide_up(bytes, 32) * 32;
}

static lk_status plan(struct maker *maker, const union value *arguments, void *params, uint64_t *tiles)
{
    struct sort_params *sort = params;
    bool is_remote = false;
    if (check_keys(arguments, sort, maker->cause) || check_values(arguments, sort, maker->cause) ||
        find_buffers(arguments, sort, &is_remote, maker->cause))
        return maker->cause->status;
    size_t count_bytes = sort_cut(sort, maker->workers, is_remote);
    *tiles = (uint64_t)sort->count_tiles * sort->series;

    size_t key_bytes = padded((size_t)sort->length * sort->key_bytes),
           value_bytes = padded((size_t)sort->length * sort->value_bytes);
    char *scratch = maker_scratch(maker, key_bytes + value_bytes + count_bytes);
    if (!scratch)
        return maker->cause->status;
    sort->counts = scratch;
    sort->spare = (struct sort_side){scratch + count_bytes,
                                     sort->value_bytes ? scratch + count_bytes + key_bytes : NULL};
    return LK_OK;
}

static bool has_series(const void *params)
{
    return ((const struct sort_params *)params)->series > 1;
}

const struct kind sort_kind = {
    .declaration = {"sort", "a stable sort of keys, and of values with them", DECLARE_ARGUMENTS(fields)},
    .in_place = true,
    .next_only_reads = true,
    .plan = plan,
    .has_series = has_series,
    .tile = sort_tile,
};
