#include "daemon/backend/code.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *code_wrap(const struct code *code, const char *source, size_t length, struct cause *cause)
{
    /* Compilers skip a byte-order mark only at the very start. */
    static const char mark[] = "\xef\xbb\xbf";
    size_t skipped = length >= strlen(mark) && memcmp(source, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
    char *text = NULL;
    if (memchr(source, 0, length))
        cause_set(cause, LK_ERR_ARGUMENT, "%s has a zero byte: give C source, saved as UTF-8", code->file);
    else if (asprintf(
                 &text,
                 "#define LK_MODULE_ID %u\n#include <lk_module.h>\nLK_MODULE_BEGIN\n#line 1 \"%s\"\n%.*s\n"
                 "LK_MODULE_END\n",
                 code->id, code->file, (int)(length - skipped), source + skipped) < 0)
        return out_of_memory(cause), NULL;
    return text;
}

struct symbol code_symbol(const struct code *code, unsigned kernel)
{
    struct symbol symbol;
    snprintf(symbol.text, sizeof symbol.text, "lk_entry_%u_%s", code->id, code->names[kernel]);
    return symbol;
}

static const char *next_line(const char *line)
{
    const char *end = strchrnul(line, '\n');
    return *end ? end + 1 : end;
}

/* What follows "error: " in the line, or NULL. NVIDIA's tools put a number or spaces before the colon. */
static const char *error_in(const char *line)
{
    size_t length = strcspn(line, "\n");
    const char *undefined = memmem(line, length, "undefined reference", strlen("undefined reference"));
    for (const char *at = line; !undefined && (at = memmem(at, length - (size_t)(at - line), "error", 5));) {
        at += strlen("error");
        at += strspn(at, " #0123456789-D");
        if (at[0] == ':' && at[1] == ' ')
            return at + 2;
    }
    return undefined;
}

/* An error within one of lkd's macros names the user's line further down. 0 if none does. */
static long line_number(const struct code *code, const char *line)
{
    size_t length = strlen(code->file);
    for (; *line; line = next_line(line))
        if (strncmp(line, code->file, length) == 0 && (line[length] == ':' || line[length] == '(') &&
            isdigit((unsigned char)line[length + 1]))
            return strtol(line + length + 1, NULL, 10);
    return 0;
}

static const char *hint_for(const char *words, size_t length)
{
    if (memmem(words, length, "stray '\\", strlen("stray '\\")))
        return " (look for a no-break space, a curly quote or the like)";
    bool names_ours = memmem(words, length, "LK_COUNT", strlen("LK_COUNT")) ||
                      memmem(words, length, "LK_FORM_", strlen("LK_FORM_"));
    return names_ours
               ? " (the form is LK_KERNEL(name, (i), \"summary\", LK_READ(type, name, \"summary\"), ...))"
               : "";
}

lk_status code_blame(const struct code *code, const char *log, struct cause *cause)
{
    const char *line = log;
    while (*line && (isspace((unsigned char)*line) || !error_in(line)))
        line = next_line(line);
    const char *words = *line ? error_in(line) : log;
    long number = line_number(code, line);
    int length = (int)strcspn(words, "\n");
    const char *hint = hint_for(words, (size_t)length);
    if (number)
        return fail(cause, LK_ERR_ARGUMENT, "%s:%ld: %.*s%s", code->file, number, length, words, hint);
    return fail(cause, LK_ERR_ARGUMENT, "%s: %.*s", code->file, length, words);
}
