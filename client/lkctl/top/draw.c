#include "client/lkctl/top/draw.h"

#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "client/lkctl/answer.h"
#include "client/lkctl/report.h"

#define HOME "\033[H"
#define ERASE_LINE "\033[K"
#define ERASE_BELOW "\033[J"

/* Parameters of the terminal's "select graphic rendition". RED is the first colour. */
enum style { PLAIN = 0, BOLD = 1, FAINT = 2, REVERSE = 7, RED = 31 };

enum {
    LABEL_WIDTH = 4,   /* of the number that starts a row of the map */
    GROUP = 5,         /* SMs between the map's gaps */
    LEAST_NAME = 9,    /* of the table's column of names */
    FIGURES_WIDTH = 58 /* of the table's other columns */
};

/* `shared` is the first partition. */
static const char letters[] = "SABCDEFGHIJKLMNOPQRTUVWXYZ";
enum { LETTER_COUNT = sizeof letters - 1 };

struct page {
    FILE *file;
    struct view view;
    int column, row;
    json_t *partitions;
    int key_width; /* letters that stand for a partition */
};

static int rows_left(const struct page *page)
{
    return page->view.rows ? page->view.rows - page->row : INT_MAX;
}

/* What goes past the screen's edge is dropped. */
__attribute__((format(printf, 2, 3))) static void put(struct page *page, const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    int edge = page->view.rows ? page->view.columns : INT_MAX;
    for (const char *next = text; *next && page->column < edge && rows_left(page) > 0; next++, page->column++)
        putc(*next >= ' ' && *next <= '~' ? *next : '?', page->file);
}

static void set_style(const struct page *page, int style)
{
    if (page->view.colour)
        fprintf(page->file, "\033[%dm", style);
}

static void end_line(struct page *page)
{
    /* Erasing from the last column would take its character, and a newline in the last row would scroll. */
    if (page->view.rows && rows_left(page) > 0 && page->column < page->view.columns)
        fputs(ERASE_LINE, page->file);
    if (rows_left(page) > 1)
        putc('\n', page->file);
    page->column = 0;
    page->row++;
}

/* Sets the partition's colour, which is never red, and puts its letters. */
static void put_key(struct page *page, size_t partition, bool lent)
{
    static const int colours[] = {36, 32, 33, 35, 34};
    char key[3] = {letters[partition / LETTER_COUNT % LETTER_COUNT], letters[partition % LETTER_COUNT]};
    for (int i = 0; lent && i < 2; i++)
        key[i] += 'a' - 'A';
    set_style(page, colours[partition % (sizeof colours / sizeof *colours)]);
    put(page, "%s", key + 2 - page->key_width);
}

static void put_cell(struct page *page, json_t *worker)
{
    size_t partition = 0;
    while (partition < json_array_size(page->partitions) &&
           strcmp(string_of(json_array_get(page->partitions, partition), "name"),
                  string_of(worker, "partition")) != 0)
        partition++;
    double busy = real_of(worker, "busy");
    set_style(page, busy >= 0.5 ? REVERSE : busy > 0 ? BOLD : FAINT);
    put_key(page, partition, json_is_true(json_object_get(worker, "lent")));
    put(page, "%c", busy > 0 ? "0123456789#"[lround(busy * 10)] : '.');
    set_style(page, PLAIN);
}

static void put_map(struct page *page, json_t *workers)
{
    int cell_width = page->key_width + 2;
    int groups = (page->view.columns - LABEL_WIDTH) / (GROUP * cell_width + 1);
    int64_t per_row = GROUP * (groups > 1 ? groups : 1), number = 0;
    size_t i = 0;
    json_t *worker = NULL;
    /* On the CPU there may be numbers that no worker has. */
    json_array_foreach (workers, i, worker)
        for (int64_t its = integer_of(worker, "worker"); number <= its; number++) {
            if (number > 0 && number % per_row == 0)
                end_line(page);
            if (number % per_row == 0)
                put(page, "%*d", LABEL_WIDTH, (int)number);
            put(page, "%*s", 1 + (number % GROUP == 0) + (number < its ? cell_width - 1 : 0), "");
            if (number == its)
                put_cell(page, worker);
        }
    end_line(page);
    put(page, "Letter: partition, in lower case if lent. Then busy: . idle, 0-9 tenths, # full");
    end_line(page);
}

static void put_bytes(struct page *page, json_t *frame, const char *key, const char *what)
{
    json_t *size = report_bytes(integer_of(frame, key));
    put(page, ", %s %s", json_string_value(size), what);
    json_decref(size);
}

static void put_heading(struct page *page, json_t *frame)
{
    set_style(page, BOLD);
    put(page, "lkd %d, GPU %d (%s): %s", (int)integer_of(frame, "pid"), (int)integer_of(frame, "gpu"),
        string_of(frame, "backend"), string_of(frame, "device"));
    set_style(page, PLAIN);
    end_line(page);
    int sms = (int)integer_of(frame, "sms");
    put(page, "%d SM%s %s", sms, sms == 1 ? "" : "s",
        json_is_true(json_object_get(frame, "resident")) ? "resident" : "idle");
    put_bytes(page, frame, "device_bytes", "on the device");
    put_bytes(page, frame, "shared_bytes", "pinned");
    put(page, "; last %.3g s", real_of(frame, "interval_s"));
    end_line(page);

    size_t i = 0;
    json_t *warning = NULL;
    json_array_foreach (json_object_get(frame, "warnings"), i, warning) {
        put(page, "warning: %s", json_string_value(warning));
        end_line(page);
    }
    if (json_is_false(json_object_get(frame, "collecting"))) {
        put(page, "lkd counts no jobs or times, since it has `metrics = no`");
        end_line(page);
    }
}

/* Each unit is 1000 of the one before, and NULL ends them. */
static void put_figure(struct page *page, json_t *value, const char *const *unit)
{
    double number = json_number_value(value);
    char text[32] = "-";
    for (; number >= 999.5 && unit[1]; unit++)
        number /= 1000;
    if (json_is_number(value))
        snprintf(text, sizeof text, "%.3g%s", number, *unit);
    put(page, " %7s", text);
}

static void put_partition(struct page *page, size_t index, int name_width)
{
    static const char *const counts[] = {"", "k", "M", "G", NULL}, *const times[] = {"us", "ms", "s", NULL};
    json_t *partition = json_array_get(page->partitions, index);
    const char *name = string_of(partition, "name");
    bool cut = (int)strlen(name) > name_width;
    put_key(page, index, false);
    set_style(page, PLAIN);
    put(page, " %-*.*s%s %4d %5d %5.0f%%", name_width - cut, name_width - cut, name, cut ? "~" : "",
        (int)integer_of(partition, "sms"), (int)integer_of(partition, "lent"),
        100 * real_of(partition, "busy"));
    put_figure(page, json_object_get(partition, "jobs_per_s"), counts);
    put_figure(page, json_object_get(partition, "queue"), counts);
    put_figure(page, json_object_get(partition, "p50_us"), times);
    put_figure(page, json_object_get(partition, "p99_us"), times);
    set_style(page, integer_of(partition, "missed") ? RED : PLAIN);
    put_figure(page, json_object_get(partition, "missed"), counts);
    set_style(page, PLAIN);
    end_line(page);
}

static void put_table(struct page *page)
{
    size_t count = json_array_size(page->partitions);
    int room = page->view.rows ? page->view.columns - FIGURES_WIDTH - page->key_width - 1 : INT_MAX;
    int name_width = LEAST_NAME;
    for (size_t i = 0; i < count; i++)
        while (name_width < room &&
               name_width < (int)strlen(string_of(json_array_get(page->partitions, i), "name")))
            name_width++;
    set_style(page, BOLD);
    put(page, "%*s %-*s %4s %5s %6s %7s %7s %7s %7s %7s", page->key_width, "", name_width, "partition", "sms",
        "lent", "busy", "jobs/s", "queue", "p50", "p99", "missed");
    set_style(page, PLAIN);
    end_line(page);
    size_t shown = 0;
    for (; shown < count && (rows_left(page) > 1 || shown + 1 == count); shown++)
        put_partition(page, shown, name_width);
    if (shown < count) {
        put(page, "and %zu more partitions, for a taller window", count - shown);
        end_line(page);
    }
}

void draw_frame(FILE *file, json_t *frame, struct view view)
{
    struct page page = {file, view, .partitions = json_object_get(frame, "partitions")};
    page.key_width = json_array_size(page.partitions) > LETTER_COUNT ? 2 : 1;
    if (view.rows)
        fputs(HOME, file);
    if (*string_of(frame, "error")) {
        put(&page, "Waiting for lkd; q quits.");
        end_line(&page);
        put(&page, "%s", string_of(frame, "error"));
        end_line(&page);
    } else {
        put_heading(&page, frame);
        end_line(&page);
        put_map(&page, json_object_get(frame, "workers"));
        end_line(&page);
        put_table(&page);
    }
    if (view.rows && rows_left(&page) > 0)
        fputs(ERASE_BELOW, file);
}
