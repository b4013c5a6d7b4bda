#include "client/lkctl/ga/history.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "client/formats/number.h"
#include "client/formats/output.h"
#include "client/lkctl/ga/population.h"

/* A new population's first job makes generation 0 too. */
int64_t history_reach(const lk_population *population)
{
    int64_t kept = lk_population_get_problem(population).options.history;
    return kept > 1 ? kept - 1 : 1;
}

static enum exit_status blame_rows(const char *path)
{
    return FAIL_WITH(EXIT_USAGE, "%s: cannot keep its rows in " P_tmpdir ": %s", path, strerror(errno));
}

static void add_row(struct history *history, const lk_ga_statistics *row)
{
    FILE *file = history->rows;
    const double cells[] = {row->best, row->mean, row->variance, row->worst};
    fprintf(file, "%" PRId64, row->generation);
    for (size_t i = 0; i < sizeof cells / sizeof *cells; i++) {
        putc(',', file);
        number_write(file, cells[i], LK_F64);
    }
    putc('\n', file);
    history->missing += row->generation - history->next;
    history->next = row->generation + 1;
}

enum exit_status history_add(const struct session *session, struct history *history,
                             lk_population *population)
{
    if (!history->rows && !(history->rows = tmpfile()))
        return blame_rows(session->options.history);
    size_t room = (size_t)history_reach(population) + 1;
    lk_ga_reading reading = {.history = calloc(room, sizeof *reading.history), .history_room = room};
    if (!reading.history)
        return FAIL_WITH(EXIT_REFUSED, "out of memory");
    enum exit_status status = population_read(session, population, &reading);
    for (size_t i = 0; !status && i < reading.history_count; i++)
        if (reading.history[i].generation >= history->next)
            add_row(history, &reading.history[i]);
    if (!status && (fflush(history->rows) != 0 || ferror(history->rows))) {
        status = blame_rows(session->options.history);
        history->broken = true;
    }
    free(reading.history);
    return status;
}

static bool write_file(FILE *rows, const char *path, struct format_error *error)
{
    struct output output;
    if (!output_open(&output, path, error))
        return false;
    fputs("generation,best,mean,variance,worst\n", output.file);
    bool copied = fseek(rows, 0, SEEK_SET) == 0;
    while (copied && !feof(rows)) {
        char block[BUFSIZ];
        size_t bytes = fread(block, 1, sizeof block, rows);
        copied = !ferror(rows) && fwrite(block, 1, bytes, output.file) == bytes;
    }
    return output_end(&output, copied, error);
}

enum exit_status history_save(const struct session *session, struct history *history,
                              lk_population *population)
{
    struct format_error error;
    enum exit_status status = history->broken ? EXIT_USAGE : history_add(session, history, population);
    if (history->broken || (status && history->next == 0))
        return status;
    if (!write_file(history->rows, session->options.history, &error))
        return FAIL_WITH(EXIT_USAGE, "%s", error.text);
    if (history->missing)
        report_error("%s lacks %" PRId64
                     " early generations: a checkpoint or a detached job keeps only the latest",
                     session->options.history, history->missing);
    return status;
}

void history_discard(struct history *history)
{
    if (history->rows)
        fclose(history->rows);
    *history = (struct history){0};
}
