#include "tests/bench/lines.h"

json_t *lines_of(struct outcome run)
{
    ck_assert_msg(run.status == 0, "%.2000s", run.err);
    json_t *lines = json_array();
    for (const char *line = run.out, *end; (end = strchr(line, '\n')); line = end + 1)
        ck_assert_int_eq(json_array_append_new(lines, json_loadb(line, (size_t)(end - line), 0, NULL)), 0);
    return lines;
}

const char *line_text(const json_t *array, size_t index, const char *key)
{
    return json_string_value(json_object_get(json_array_get(array, index), key));
}

double line_number(const json_t *array, size_t index, const char *key)
{
    return json_number_value(json_object_get(json_array_get(array, index), key));
}

double line_way_us(const json_t *lines, size_t index, const char *way)
{
    const json_t *all = json_object_get(json_array_get(lines, index), "all");
    for (size_t i = 0; i < json_array_size(all); i++)
        if (strcmp(line_text(all, i, "way"), way) == 0)
            return line_number(all, i, "us");
    return 0;
}
