#include "client/formats/columns.h"

#include <ctype.h>
#include <string.h>

#include "client/formats/cells.h"
#include "client/formats/csr.h"
#include "client/formats/error.h"
#include "client/formats/grid.h"

enum { MAX_NAME = 24, MAX_HEADING = 1024 };

/* A line with so many names is about the columns, however many other words it has. */
enum { TELLING_NAMES = 3 };

static size_t count_columns(const struct column *columns)
{
    size_t count = 0;
    while (columns[count].name)
        count++;
    return count;
}

/* The longest run of a cell's first words that is a name counts, so "V_x (m/s)" is vx. NULL if none is. */
static const struct column *column_of(const struct column *columns, const char *cell)
{
    const struct column *found = NULL;
    char name[MAX_NAME + sizeof "  "] = " ";
    for (size_t length = 0; *cell && length < MAX_NAME; cell++) {
        if (!isalnum((unsigned char)*cell))
            continue;
        name[++length] = (char)tolower((unsigned char)*cell);
        name[length + 1] = ' ';
        for (const struct column *each = columns; each->name && !isalnum((unsigned char)cell[1]); each++)
            if (strstr(each->aliases, name))
                found = each;
    }
    return found;
}

/* Leaves out the marks of a comment, a lead such as "columns:", and units in brackets. Bytes outside ASCII,
 * such as those of a no-break space, become blanks. */
static void copy_names(const char *text, char names[MAX_HEADING])
{
    size_t length = 0, lead = strcspn(text, ":,;([");
    text += text[lead] == ':' && !strchr(text + lead + 1, ':') && text[lead + 1] ? lead + 1 : 0;
    text += strspn(text, "#%" BLANKS);
    for (int depth = 0; *text && length + 1 < MAX_HEADING; text++) {
        depth += *text == '(' || *text == '[';
        if (depth == 0)
            names[length++] = (char)(isascii(*text) ? *text : ' ');
        depth -= depth > 0 && (*text == ')' || *text == ']');
    }
    names[length] = '\0';
}

/* Uses up the names. Gives the number of cells. */
static size_t find_places(char *names, char separator, struct column_names *found)
{
    size_t cells = 0;
    for (char *rest = names; rest;) {
        const struct column *column = column_of(found->columns, cells_next(&rest, separator));
        cells++;
        if (column && !found->places[column - found->columns]) {
            found->places[column - found->columns] = cells;
            found->named++;
        }
    }
    return cells;
}

static bool starts_with_name(const struct column_names *found)
{
    for (size_t i = 0; i < MAX_NAMED_COLUMNS; i++)
        if (found->places[i] == 1)
            return true;
    return false;
}

void column_names_note(struct column_names *best, const char *text, int64_t line)
{
    if (!best)
        return;
    struct column_names found = {best->columns, line, .is_comment = cells_are_comment(text)},
                        by_words = found;
    char names[MAX_HEADING];
    copy_names(text, names);
    char separator = strchr(names, ';') ? ';' : strchr(names, ',') ? ',' : strchr(names, '\t') ? '\t' : ' ';
    size_t count = count_columns(found.columns), cells = find_places(names, separator, &found);
    /* Commas may only group the names, as in "m, x y z, vx vy vz". */
    copy_names(text, names);
    for (char *mark = names; (mark = strpbrk(mark, ",;"));)
        *mark = ' ';
    find_places(names, ' ', &by_words);
    if (found.named < count && by_words.named == count)
        found = by_words;
    /* A title may happen to have a word for each column, and a name among them. */
    bool is_header = cells == count && (separator != ' ' || starts_with_name(&found));
    bool is_better =
        found.named > best->named || (found.named == best->named && (best->is_comment || !found.is_comment));
    if (found.named > 0 && is_better && (is_header || found.named >= TELLING_NAMES))
        *best = found;
}

void columns_write_header(FILE *file, const struct column *columns, char separator)
{
    for (; columns->name; columns++)
        fprintf(file, "%s%c", columns->name, columns[1].name ? separator : '\n');
}

struct names {
    char text[MAX_NAMED_COLUMNS * MAX_NAME];
};

static struct names names_of(const struct column *columns)
{
    struct names names = {""};
    for (size_t i = 0, used = 0; columns[i].name; i++)
        used += (size_t)snprintf(names.text + used, sizeof names.text - used, "%s%s", i ? "," : "",
                                 columns[i].name);
    return names;
}

/* Gives each column's index, if the line names them all side by side. Prose may use the names in other ways.
 */
static bool find_order(const struct column_names *best, size_t count, size_t *from)
{
    size_t first = SIZE_MAX;
    for (size_t i = 0; i < count; i++)
        first = best->places[i] < first ? best->places[i] : first;
    for (size_t i = 0; i < count; i++)
        if ((from[i] = best->places[i] - first) >= count)
            return false;
    return best->named == count;
}

/* Gives whether any column moved. */
static bool reorder(const size_t *from, size_t count, struct array *array)
{
    size_t width = width_of(array->is_complex);
    bool moves = false;
    for (size_t i = 0; i < count; i++)
        moves |= from[i] != i;
    for (size_t first = 0; moves && first < array->length; first += count) {
        double *row = array->values + first * width, old[2 * MAX_NAMED_COLUMNS];
        memcpy(old, row, count * width * sizeof *row);
        for (size_t i = 0; i < count; i++)
            memcpy(row + i * width, old + from[i] * width, width * sizeof *row);
    }
    return moves;
}

bool column_names_apply(const struct column_names *best, const char *name, struct grid *grid,
                        struct format_error *error)
{
    const struct column *columns = best->columns;
    size_t count = count_columns(columns);
    if (grid->shape.axes == 1 && grid->array.length == count)
        grid->shape = (struct shape){2, .sides = {1, count}};
    size_t cols = shape_columns(&grid->shape);
    if (grid->shape.axes > 2)
        return FAIL(error, name, "the shape is %s, but a table of %zu columns is needed: %s",
                    shape_text(&grid->shape).text, count, names_of(columns).text);
    if (cols != count)
        return FAIL(error, name, "%zu column%s, but %zu are needed: %s", cols, cols == 1 ? "" : "s", count,
                    names_of(columns).text);
    size_t from[MAX_NAMED_COLUMNS];
    bool has_order = find_order(best, count, from), moved = has_order && reorder(from, count, &grid->array);
    for (size_t i = 0; !has_order && i < count; i++) {
        if (best->places[i] && best->places[i] != i + 1) {
            error_set(error, name, best->line,
                      "%s seems to be column %zu, and the order of the others is unclear: head them with "
                      "just the names %s, in any order",
                      columns[i].name, best->places[i], names_of(columns).text);
            return false;
        }
    }
    /* A comment may name only some, but a header has a word for each. */
    for (size_t i = 0; !has_order && !best->is_comment && best->named >= TELLING_NAMES && i < count; i++) {
        if (!best->places[i]) {
            error_set(error, name, best->line, "no column is named %s: head them with the names %s",
                      columns[i].name, names_of(columns).text);
            return false;
        }
    }
    grid->header = moved || (best->named > 0 && !best->is_comment) ? columns : NULL;
    return true;
}
