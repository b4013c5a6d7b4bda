/* From the record in a compiled module to a kind's declaration. */
#include <inttypes.h>

#include "kernels/own/kernel.h"
#include "protocol/embed.h"

EMBED(module_header, SRCDIR "/kernels/own/lk_module.h");

const char *kernel_find_record(const char *from, const char *end)
{
    const char *record = memmem(from, (size_t)(end - from), LK_RECORD_MARK, sizeof LK_RECORD_MARK);
    return record && (size_t)(end - record) >= sizeof(struct lk_record) ? record : NULL;
}

unsigned kernel_word(const struct kernel *kernel, unsigned argument)
{
    unsigned word = argument;
    for (unsigned i = 0; i < argument; i++)
        word += kernel->record.arguments[i].form == LK_FORM_ARRAY;
    return word;
}

/* LK_BYTES if buffers have no such type. */
static lk_element element_of(const struct lk_record_argument *argument)
{
    if (argument->size == sizeof(uint8_t))
        return argument->is_signed ? LK_BYTES : LK_U8;
    if (argument->size == sizeof(uint32_t))
        return argument->is_real ? LK_F32 : argument->is_signed ? LK_I32 : LK_U32;
    if (argument->size == sizeof(uint64_t))
        return argument->is_real ? LK_F64 : argument->is_signed ? LK_I64 : LK_U64;
    return LK_BYTES;
}

/* The macros see to the end, unless a module writes a record by itself. */
static const char *terminated(char *text, size_t size)
{
    text[size - 1] = '\0';
    text_make_plain(text);
    return text;
}

static lk_status declare_argument(struct kernel *kernel, unsigned index, struct cause *cause)
{
    struct lk_record_argument *argument = &kernel->record.arguments[index];
    struct field *field = &kernel->fields[index];
    *field = (struct field){terminated(argument->name, sizeof argument->name),
                            terminated(argument->summary, sizeof argument->summary),
                            .optional = argument->optional};
    if (argument->form == LK_FORM_REAL) {
        field->type = FIELD_REAL;
        field->fallback.real = argument->real;
        field->varies = true;
        field->offset =
            offsetof(struct own_params, call.words) + kernel_word(kernel, index) * sizeof(uint64_t);
    } else if (argument->form == LK_FORM_INTEGER) {
        field->type = FIELD_INTEGER;
        field->min = argument->min;
        field->max = argument->max;
        field->fallback.integer = field->optional ? argument->integer : field->min;
        if (field->fallback.integer < field->min || field->fallback.integer > field->max)
            return fail(cause, LK_ERR_ARGUMENT, "%s cannot be %" PRId64 " and within %" PRId64 "..%" PRId64,
                        field->name, field->fallback.integer, field->min, field->max);
    } else {
        field->type = FIELD_BUFFER;
        field->access = (unsigned)argument->access & (ACCESS_READ | ACCESS_WRITE);
        field->element = element_of(argument);
        field->per_point = argument->form == LK_FORM_BUFFER;
        if (field->element == LK_BYTES)
            return fail(cause, LK_ERR_ARGUMENT,
                        "%s must hold uint8_t, int32_t, uint32_t, int64_t, uint64_t, float or double",
                        field->name);
    }
    return LK_OK;
}

lk_status kernel_declare(struct kernel *kernel, const char *record, struct cause *cause)
{
    static const struct field sum = {"sum", "of what the points returned", .type = FIELD_REAL};
    struct lk_record *own = memcpy(&kernel->record, record, sizeof kernel->record);
    struct declaration *declaration = &kernel->kind.declaration;
    kernel->kind =
        (struct kind){.declaration = {terminated(own->name, sizeof own->name),
                                      terminated(own->summary, sizeof own->summary), kernel->fields, &sum,
                                      .result_count = own->form == LK_FORM_SUM, .axes = (unsigned)own->axes},
                      .runs_as = &own_kind,
                      .next_only_reads = true,
                      .plan = kernel_plan};
    for (unsigned i = 0; i < LK_ARGUMENT_WORDS && own->arguments[i].form != LK_FORM_NONE; i++) {
        if (declare_argument(kernel, declaration->argument_count++, cause) != LK_OK)
            return fail(cause, cause->status, "%s: %s", own->name, cause->text);
    }
    return LK_OK;
}
