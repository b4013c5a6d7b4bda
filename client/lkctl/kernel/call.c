#include "client/lkctl/kernel/call.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "client/formats/decimal.h"
#include "client/lkctl/convert.h"
#include "protocol/element.h"

static bool has_type(const struct argument *argument, const char *type)
{
    return strcmp(string_of(argument->declared, "type"), type) == 0;
}

/* The range gives the size of a buffer that is only written, at each point. */
static bool is_needed(const struct argument *argument)
{
    return json_is_true(json_object_get(argument->declared, "required")) &&
           (argument->is_read || !argument->per_point);
}

static const char *placeholder_of(const struct argument *argument)
{
    if (has_type(argument, "buffer"))
        return argument->is_read ? "FILE" : ZEROS "N";
    return has_type(argument, "real") ? "REAL" : has_type(argument, "integer") ? "INTEGER" : "CHOICE";
}

/* Ends the message with what the kernel takes. */
__attribute__((format(printf, 2, 3))) static enum exit_status refuse(const struct call *call,
                                                                     const char *format, ...)
{
    char cause[256], usage[768] = "";
    va_list list;
    va_start(list, format);
    vsnprintf(cause, sizeof cause, format, list);
    va_end(list);
    for (const struct argument *each = call->arguments; each < call->arguments + call->count; each++)
        snprintf(usage + strlen(usage), sizeof usage - strlen(usage), is_needed(each) ? " %s=%s" : " [%s=%s]",
                 each->name, placeholder_of(each));
    return FAIL_WITH(EXIT_USAGE, "%s: %s takes%s", cause, call->name, *usage ? usage : " no arguments");
}

static struct argument declare(json_t *declared, lk_element precision)
{
    const char *access = string_of(declared, "access"), *type = string_of(declared, "element");
    int element = 0;
    return (struct argument){
        declared,
        string_of(declared, "name"),
        .is_read = strstr(access, "read"),
        .is_written = strstr(access, "write"),
        .per_point = json_is_true(json_object_get(declared, "per_point")),
        .element = value_take_choice(&type, "", element_names, &element) ? (lk_element)element : precision};
}

static enum exit_status find_kind(const struct session *session, struct call *call)
{
    enum exit_status status = session_query(session, "kinds", &call->kinds);
    if (status)
        return status;
    if (!(call->kind = item_named(call->kinds, "kinds", call->name)))
        return FAIL_WITH(
            EXIT_USAGE,
            "there is no kernel \"%s\": see `lkctl kinds`, or load it with `lkctl module load FILE`",
            call->name);
    call->axes = (int)integer_of(call->kind, "axes");
    json_t *list = json_object_get(call->kind, "arguments");
    for (; call->count < json_array_size(list) && call->count < MAX_ARGUMENTS; call->count++) {
        struct argument *argument = &call->arguments[call->count];
        *argument = declare(json_array_get(list, call->count), session->options.precision);
        if (has_type(argument, "object"))
            return FAIL_WITH(
                EXIT_USAGE,
                "%s takes a %s, and `kernel` gives only buffers and numbers: see the other kinds "
                "in `lkctl --help`",
                call->name, string_of(argument->declared, "object"));
    }
    return EXIT_DONE;
}

static enum exit_status take_integer(const struct call *call, struct argument *argument)
{
    long long least = integer_of(argument->declared, "min"), most = integer_of(argument->declared, "max");
    const char *text = argument->text;
    int64_t value = 0;
    if (!value_take_integer(&text, &value) || *text || value < least || value > most)
        return refuse(call, "%s is a whole number from %lld to %lld, not \"%.40s\"", argument->name, least,
                      most, argument->text);
    argument->value = lk_arg_integer(argument->name, value);
    return EXIT_DONE;
}

/* A built-in kind computes in the precision of its buffers. A module's buffers have types, and its reals are
 * doubles. */
static bool computes_in_single(const struct call *call)
{
    for (const struct argument *each = call->arguments; each < call->arguments + call->count; each++)
        if (has_type(each, "buffer") && each->element == LK_F32 && !*string_of(each->declared, "element"))
            return true;
    return false;
}

static enum exit_status take_real(const struct call *call, struct argument *argument)
{
    double value = 0;
    errno = 0;
    const char *end = decimal_read(strdupa(argument->text), &value);
    if (*end || (errno == ERANGE && isinf(value)))
        return refuse(call, "%s is a number, such as -0.5, not \"%.40s\"%s", argument->name, argument->text,
                      value_advice(&real_type, argument->text, &value));
    argument->value = lk_arg_real(argument->name, value);
    return computes_in_single(call) ? convert_check_single(&(struct array){1, &value, false}, argument->name)
                                    : EXIT_DONE;
}

static enum exit_status take_buffer(const struct call *call, struct argument *argument)
{
    const char *name = argument->name, *text = argument->text;
    if (strncmp(text, ZEROS, strlen(ZEROS)) != 0)
        return argument->is_read
                   ? EXIT_DONE
                   : refuse(call, "%s is only written, so its file is given as -o %s=FILE", name, name);
    if (shape_parse(text + strlen(ZEROS), &argument->shape))
        return EXIT_DONE;
    return refuse(call, "%s=%.40s needs sides from 1 up, as in " ZEROS "64x64", name, text);
}

static enum exit_status take_word(struct call *call, const char *word)
{
    size_t length = strcspn(word, "=");
    if (!word[length] || !word[length + 1])
        return refuse(call, "\"%.80s\" is not NAME=VALUE", word);
    struct argument *argument = call->arguments, *end = argument + call->count;
    while (argument < end && (strncmp(argument->name, word, length) != 0 || argument->name[length]))
        argument++;
    if (argument == end)
        return refuse(call, "\"%.*s\" is unknown", length < 80 ? (int)length : 80, word);
    if (argument->text)
        return refuse(call, "%s is given twice", argument->name);
    argument->text = word + length + 1;
    if (has_type(argument, "choice")) {
        argument->value = lk_arg_text(argument->name, argument->text);
        return EXIT_DONE;
    }
    return (has_type(argument, "buffer") ? take_buffer
            : has_type(argument, "real") ? take_real
                                         : take_integer)(call, argument);
}

enum exit_status call_match(const struct session *session, struct call *call)
{
    *call = (struct call){.name = session->operands[0]};
    enum exit_status status = find_kind(session, call);
    for (const char *const *word = session->operands + 1; !status && *word; word++)
        status = take_word(call, *word);
    for (size_t i = 0; !status && i < call->count; i++)
        if (!call->arguments[i].text && is_needed(&call->arguments[i]))
            status = refuse(call, "%s is missing", call->arguments[i].name);
    return status;
}

void call_free(struct call *call)
{
    for (size_t i = 0; i < call->count; i++)
        free(call->arguments[i].elements);
    json_decref(call->kinds);
}
