/*
 * How a kind or an object type declares its arguments and results. Decoding, range checks, references and
 * the answer to `kinds` all derive from this.
 */
#ifndef PROTOCOL_DECLARATION_H
#define PROTOCOL_DECLARATION_H

#include <msgpack.h>
#include <stdbool.h>

#include "protocol/cause.h"

enum field_type { FIELD_INTEGER, FIELD_REAL, FIELD_CHOICE, FIELD_BUFFER, FIELD_OBJECT };
enum field_access { ACCESS_READ = 1, ACCESS_WRITE = 2 };

union value {
    int64_t integer; /* also the index of a choice */
    double real;
    const void *body; /* of a buffer or another object; NULL where an optional one is left out */
};

/* An argument or a result. */
struct field {
    const char *name, *summary;
    enum field_type type;
    bool optional;
    union value fallback;       /* of an optional argument */
    int64_t min, max;           /* of an integer */
    const char *const *choices; /* ends with NULL */
    unsigned access;            /* to a buffer; or to another object, if jobs can change its type */
    const char *object;         /* the type of another object */
    lk_element element;         /* of a buffer that takes only one type; else LK_BYTES */
    bool per_point;             /* such a buffer has an element for each point of the range */
    /* A real that may differ from job to job. `plan` ignores it; lkd stores it at `offset` in the params. */
    bool varies;
    size_t offset;
};

struct declaration {
    const char *name, *summary;
    const struct field *arguments, *results;
    unsigned argument_count, result_count;
    unsigned axes; /* of its range; 0 if it takes none */
};

#define DECLARE_ARGUMENTS(list) .arguments = (list), .argument_count = sizeof(list) / sizeof *(list)
#define DECLARE_RESULTS(list) .results = (list), .result_count = sizeof(list) / sizeof *(list)

/* Sets given[i] to the map's value for the i-th argument, or NULL. Refuses unknown, twin and missing ones. */
lk_status declaration_match(const struct declaration *declaration, const msgpack_object *map,
                            const msgpack_object **given, struct cause *cause);

/* Reads an integer, a real or a choice. */
lk_status field_decode(const struct field *field, const msgpack_object *given, union value *value,
                       struct cause *cause);

/* Reads a boolean, which is false where it is left out. */
lk_status flag_decode(const struct field *field, const msgpack_object *given, bool *flag,
                      struct cause *cause);

void declaration_pack(msgpack_packer *packer, const struct declaration *declaration);

/* Packs a map from the names of the declared results to `values`. */
void declaration_pack_results(msgpack_packer *packer, const struct declaration *declaration,
                              const union value *values);

#endif
