#include "daemon/chain/formula.h"

#include <ctype.h>
#include <stdlib.h>

#include "protocol/name.h"

enum { DEEPEST = 32 }; /* parts of a formula inside each other */

/* In an instruction's pattern: its operands. */
enum { LEFT = MAX_SCALARS, RIGHT };

#define COMPARING(ways)                    \
    {                                      \
        .a = LEFT, RIGHT, ways, OP_COMPARE \
    }

static const struct infix {
    const char *sign;
    unsigned level; /* a higher one binds more tightly */
    struct instruction pattern;
} infixes[] = {
    {"||", 1, {.a = LEFT, RIGHT, .operation = OP_OR}},
    {"&&", 2, {.a = LEFT, RIGHT, .operation = OP_AND}},
    {"==", 3, COMPARING(IS_EQUAL)},
    {"!=", 3, COMPARING(IS_ANYHOW ^ IS_EQUAL)},
    {"<=", 4, COMPARING(IS_LESS | IS_EQUAL)},
    {">=", 4, COMPARING(IS_MORE | IS_EQUAL)},
    {"<", 4, COMPARING(IS_LESS)},
    {">", 4, COMPARING(IS_MORE)},
    {"+", 5, {.a = RIGHT, SCALAR_ONE, LEFT, OP_MULTIPLY_ADD}},
    {"-", 5, {.a = RIGHT, SCALAR_MINUS_ONE, LEFT, OP_MULTIPLY_ADD}},
    {"*", 6, {.a = LEFT, RIGHT, SCALAR_MINUS_ZERO, OP_MULTIPLY_ADD}},
    {"/", 6, {.a = LEFT, RIGHT, .operation = OP_DIVIDE}},
};

/* The names that a scalar cannot have. */
static const struct word {
    const char *name;
    enum operation operation;
    unsigned arguments;
    uint8_t c;
} words[] = {
    {"abs", OP_ABS, 1, 0},      {"sqrt", OP_SQRT, 1, 0},        {"min", OP_MIN, 2, 0},
    {"max", OP_MAX, 2, 0},      {"input0", OP_INPUT, 0, 0},     {"input1", OP_INPUT, 0, 1},
    {"input2", OP_INPUT, 0, 2}, {"inf", OP_MULTIPLY_ADD, 0, 0}, {"elapsed_us", OP_ELAPSED, 0, 0},
};

struct reader {
    struct assembly *assembly;
    char text[MAX_FORMULA + 1];
    const char *at, *end;
    unsigned depth, spares; /* the second are those in use */
};

static bool has_failed(const struct reader *reader)
{
    return reader->assembly->cause->status != LK_OK;
}

static void begin(struct reader *reader, struct assembly *assembly, struct text text)
{
    *reader = (struct reader){.assembly = assembly};
    reader->at = reader->end = reader->text;
    if (text.length > MAX_FORMULA)
        assembly_fail(assembly, LK_ERR_LIMIT, "a formula has at most %d bytes", MAX_FORMULA);
    else
        reader->end = mempcpy(reader->text, text.at, text.length);
}

static char peek(struct reader *reader)
{
    while (isspace((unsigned char)*reader->at))
        reader->at++;
    return *reader->at;
}

static bool take(struct reader *reader, const char *sign)
{
    peek(reader);
    bool is_there = !has_failed(reader) && strncmp(reader->at, sign, strlen(sign)) == 0;
    reader->at += is_there ? strlen(sign) : 0;
    return is_there;
}

static void miss(struct reader *reader, const char *expected)
{
    enum { SHOWN = 24 };
    char shown[SHOWN + 1] = "";
    peek(reader);
    for (size_t i = 0; i < SHOWN && reader->at + i < reader->end; i++)
        shown[i] = isprint((unsigned char)reader->at[i]) ? reader->at[i] : '?';
    bool in_number = *shown == ',' && isdigit((unsigned char)shown[1]) && reader->at > reader->text &&
                     isdigit((unsigned char)reader->at[-1]);
    if (*shown)
        assembly_fail(reader->assembly, LK_ERR_ARGUMENT, "expected %s at \"%s\"%s", expected, shown,
                      in_number ? ": " DECIMAL_COMMA_ADVICE : "");
    else
        assembly_fail(reader->assembly, LK_ERR_ARGUMENT, "expected %s at the end", expected);
}

static void expect(struct reader *reader, char sign)
{
    if (!take(reader, (char[]){sign, 0}))
        miss(reader, (char[]){'"', sign, '"', 0});
}

static void expect_end(struct reader *reader, const char *expected)
{
    peek(reader);
    if (reader->at != reader->end)
        miss(reader, expected);
}

/* It is empty on failure. */
static struct text read_name(struct reader *reader, const char *expected)
{
    struct text name = {(peek(reader), reader->at), 0};
    while (isalpha((unsigned char)name.at[name.length]) || name.at[name.length] == '_' ||
           (name.length && isdigit((unsigned char)name.at[name.length])))
        name.length++;
    if (!name.length)
        miss(reader, expected);
    if (name.length > LK_MAX_NAME)
        assembly_fail(reader->assembly, LK_ERR_LIMIT, "a name has at most %d bytes", LK_MAX_NAME);
    reader->at += name.length;
    return has_failed(reader) ? (struct text){name.at, 0} : name;
}

static const struct word *find_word(struct text name)
{
    for (const struct word *word = words; word < words + sizeof words / sizeof *words; word++)
        if (name_equals(word->name, name.at, name.length))
            return word;
    return NULL;
}

static uint8_t scalar_to_read(struct reader *reader, struct text name)
{
    uint8_t scalar = assembly_find(reader->assembly, name);
    if (scalar == SCALAR_ZERO)
        assembly_fail(reader->assembly, LK_ERR_ARGUMENT, "%.*s has not been set", (int)name.length, name.at);
    return scalar;
}

static uint8_t scalar_to_set(struct reader *reader, struct text name)
{
    if (find_word(name))
        assembly_fail(reader->assembly, LK_ERR_ARGUMENT, "%.*s cannot be set", (int)name.length, name.at);
    return has_failed(reader) ? SCALAR_ZERO : assembly_name(reader->assembly, name);
}

/* Puts the outcome in a spare scalar, in place of the operands that were in those from `mark` on. */
static uint8_t compute(struct reader *reader, unsigned mark, struct instruction instruction)
{
    if (has_failed(reader))
        return SCALAR_ZERO;
    uint8_t *spare = &reader->assembly->spares[mark];
    *spare = *spare ? *spare : assembly_new(reader->assembly);
    reader->spares = mark + 1;
    assembly_set(reader->assembly, *spare, instruction);
    return *spare;
}

/* Takes back the instruction that gave the value, which was read from `mark` on, or gives one that copies it.
 */
static struct instruction reopen(struct reader *reader, unsigned mark, uint8_t value)
{
    if (reader->spares == mark || has_failed(reader))
        return copy_of(value);
    return reader->assembly->code[--reader->assembly->code_count];
}

/* The same, as the comparison that says whether the value's truth is `when`. */
static struct instruction reopen_as_test(struct reader *reader, unsigned mark, uint8_t value, bool when)
{
    const struct assembly *assembly = reader->assembly;
    bool is_one = reader->spares > mark && !has_failed(reader) &&
                  assembly->code[assembly->code_count - 1].operation == OP_COMPARE;
    struct instruction test =
        is_one ? reopen(reader, mark, value)
               : (struct instruction){.a = value, SCALAR_ZERO, IS_ANYHOW ^ IS_EQUAL, OP_COMPARE};
    test.c ^= when ? 0 : IS_ANYHOW;
    return test;
}

static uint8_t read_formula(struct reader *reader);

static uint8_t read_word(struct reader *reader, const struct word *word)
{
    if (word->operation == OP_MULTIPLY_ADD)
        return assembly_number(reader->assembly, INFINITY);
    unsigned mark = reader->spares;
    uint8_t arguments[2] = {0};
    for (unsigned i = 0; i < word->arguments; i++) {
        expect(reader, i ? ',' : '(');
        arguments[i] = read_formula(reader);
    }
    if (word->arguments)
        expect(reader, ')');
    return compute(reader, mark,
                   (struct instruction){.a = arguments[0], arguments[1], word->c, word->operation});
}

/* Takes what strtod() does, and Fortran's 1.0D+00. */
static double scan_number(char *text, char **end)
{
    double number = strtod(text, end);
    char *letter = *end, written = *letter;
    if (written != 'd' && written != 'D')
        return number;
    *letter = 'e';
    number = strtod(text, end);
    *letter = written;
    return number;
}

static uint8_t read_term(struct reader *reader)
{
    if (take(reader, "(")) {
        uint8_t inner = read_formula(reader);
        expect(reader, ')');
        return inner;
    }
    char *end = NULL;
    double number = isdigit((unsigned char)peek(reader)) || peek(reader) == '.'
                        ? scan_number(reader->text + (reader->at - reader->text), &end)
                        : 0;
    if (end && end != reader->at) {
        reader->at = end;
        return assembly_number(reader->assembly, number);
    }
    struct text name = read_name(reader, "a number or a name");
    const struct word *word = find_word(name);
    if (!word && peek(reader) == '(')
        assembly_fail(reader->assembly, LK_ERR_ARGUMENT,
                      "there is no function %.*s (there are: abs, sqrt, min, max)", (int)name.length,
                      name.at);
    return word ? read_word(reader, word) : scalar_to_read(reader, name);
}

static bool go_deeper(struct reader *reader)
{
    if (++reader->depth > DEEPEST)
        assembly_fail(reader->assembly, LK_ERR_LIMIT, "a formula nests at most %d deep", DEEPEST);
    return !has_failed(reader);
}

static uint8_t read_signed(struct reader *reader)
{
    take(reader, "+");
    bool negates = take(reader, "-");
    if (!negates && !take(reader, "!"))
        return read_term(reader);
    unsigned mark = reader->spares;
    uint8_t a = go_deeper(reader) ? read_signed(reader) : SCALAR_ZERO;
    reader->depth--;
    struct instruction negation = {.a = a, SCALAR_MINUS_ONE, SCALAR_MINUS_ZERO, OP_MULTIPLY_ADD};
    return compute(reader, mark, negates ? negation : reopen_as_test(reader, mark, a, false));
}

static const struct infix *take_infix(struct reader *reader, unsigned level)
{
    for (const struct infix *infix = infixes; infix < infixes + sizeof infixes / sizeof *infixes; infix++)
        if (infix->level >= level && take(reader, infix->sign))
            return infix;
    return NULL;
}

/* As far as signs bind at least so tightly. */
static uint8_t read_level(struct reader *reader, unsigned level)
{
    unsigned mark = reader->spares;
    uint8_t left = read_signed(reader);
    for (const struct infix *infix; (infix = take_infix(reader, level));) {
        uint8_t right = read_level(reader, infix->level + 1);
        struct instruction instruction = infix->pattern;
        uint32_t *operands[] = {&instruction.a, &instruction.b, &instruction.c};
        for (size_t i = 0; i < sizeof operands / sizeof *operands; i++)
            *operands[i] = *operands[i] == LEFT ? left : *operands[i] == RIGHT ? right : *operands[i];
        left = compute(reader, mark, instruction);
    }
    return left;
}

static uint8_t read_formula(struct reader *reader)
{
    unsigned mark = reader->spares;
    uint8_t value = go_deeper(reader) ? read_level(reader, 1) : SCALAR_ZERO;
    if (take(reader, "?")) {
        uint8_t a = read_formula(reader);
        expect(reader, ':');
        uint8_t b = read_formula(reader);
        value = compute(reader, mark, (struct instruction){.a = a, b, value, OP_CHOOSE});
    }
    reader->depth--;
    return value;
}

static uint8_t read_whole(struct reader *reader, struct assembly *assembly, struct text text)
{
    begin(reader, assembly, text);
    uint8_t value = read_formula(reader);
    expect_end(reader, "an operator");
    return value;
}

void formula_put(struct assembly *assembly, struct text text, size_t offset)
{
    struct reader reader;
    struct instruction last = reopen(&reader, 0, read_whole(&reader, assembly, text));
    last.to = SCALAR_SINK;
    last.operand = (int32_t)offset;
    assembly_emit(assembly, last);
}

unsigned formula_jump(struct assembly *assembly, struct text text, bool when)
{
    struct reader reader;
    struct instruction jump = reopen_as_test(&reader, 0, read_whole(&reader, assembly, text), when);
    jump.operation = OP_JUMP;
    return assembly_emit(assembly, jump);
}

void formula_assignments(struct assembly *assembly, struct text text)
{
    struct reader reader;
    begin(&reader, assembly, text);
    do {
        struct text name = read_name(&reader, "a name");
        expect(&reader, '=');
        reader.spares = 0;
        uint8_t value = read_formula(&reader), to = scalar_to_set(&reader, name);
        assembly_set(assembly, to, reopen(&reader, 0, value));
    } while (take(&reader, ";") && peek(&reader));
    expect_end(&reader, "an operator or \";\"");
}

uint8_t formula_target(struct assembly *assembly, struct text text)
{
    struct reader reader;
    begin(&reader, assembly, text);
    struct text name = read_name(&reader, "a name");
    expect_end(&reader, "nothing but a name");
    return scalar_to_set(&reader, name);
}

struct chain_results formula_results(struct assembly *assembly, struct text text)
{
    struct reader reader;
    struct chain_results results = {0};
    begin(&reader, assembly, text);
    do {
        if (results.count == LK_MAX_RESULTS) {
            assembly_fail(assembly, LK_ERR_LIMIT, "a job has at most %d results", LK_MAX_RESULTS);
            break;
        }
        struct text name = read_name(&reader, "a name");
        if ((results.is_integer[results.count] = name_equals("int", name.at, name.length)))
            name = read_name(&reader, "a name");
        uint8_t scalar = scalar_to_read(&reader, name);
        if (memchr(results.scalars, scalar, results.count))
            assembly_fail(assembly, LK_ERR_ARGUMENT, "%.*s is there twice", (int)name.length, name.at);
        results.scalars[results.count++] = scalar;
    } while (take(&reader, ","));
    expect_end(&reader, "\",\"");
    return results;
}
