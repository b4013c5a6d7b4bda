#include "client/lkctl/ga/history.h"

#include <inttypes.h>
#include <stdlib.h>

#include "client/formats/number.h"
#include "client/lkctl/ga/population.h"

/* A new population's first job makes generation 0 too. */
int64_t history_reach(const lk_population *population)
{
    int64_t kept = lk_population_get_problem(population).options.history;
    return kept > 1 ? kept - 1 : 1;
}

static enum exit_status begin(struct history *history, const char *path)
{
    struct format_error error;
    if (!output_open(&history->output, path, &error))
        return FAIL_WITH(EXIT_USAGE, "%s", error.text);
    history->open = true;
    fputs("generation,best,mean,variance,worst\n", history->output.file);
    return EXIT_DONE;
}

static void add_row(struct history *history, const lk_ga_statistics *row)
{
    FILE *file = history->output.file;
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
    if (!history->open && begin(history, session->options.history))
        return EXIT_USAGE;
    size_t room = (size_t)history_reach(population) + 1;
    lk_ga_reading reading = {.history = calloc(room, sizeof *reading.history), .history_room = room};
    if (!reading.history)
        return FAIL_WITH(EXIT_REFUSED, "out of memory");
    enum exit_status status = population_read(session, population, &reading);
    for (size_t i = 0; !status && i < reading.history_count; i++)
        if (reading.history[i].generation >= history->next)
            add_row(history, &reading.history[i]);
    free(reading.history);
    return status;
}

enum exit_status history_save(const struct session *session, struct history *history,
                              lk_population *population)
{
    struct format_error error;
    enum exit_status status = history_add(session, history, population);
    if (status)
        return status;
    history->open = false;
    if (!output_commit(&history->output, &error))
        return FAIL_WITH(EXIT_USAGE, "%s", error.text);
    if (history->missing)
        report_error("%s lacks %" PRId64
                     " early generations: a checkpoint or a detached job keeps only the latest",
                     session->options.history, history->missing);
    return EXIT_DONE;
}

void history_discard(struct history *history)
{
    if (history->open)
        output_discard(&history->output);
    *history = (struct history){0};
}
