/* What a file format supplies. A new one is a file and a row in the table of formats.c. */
#ifndef FORMATS_FORMAT_H
#define FORMATS_FORMAT_H

#include <stdio.h>

#include "client/formats/input.h"

/* Readers get a zeroed result, which the caller frees if they fail. The caller checks a writer's stream. */
struct format {
    /* Whether a file that starts so is of this format. NULL where nothing marks it. */
    bool (*recognises)(const char *start);
    bool (*read_sparse)(struct input *input, struct sparse *matrix); /* NULL where it holds no matrices */
    bool (*read_array)(struct input *input, struct array *array);
    void (*write_array)(FILE *file, const struct array *array, lk_element precision);
};

extern const struct format format_mtx, format_npy, format_text;

#endif
