#include "client/lkctl/summary.h"

#include "client/lkctl/answer.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

enum { BAR_WIDTH = 40, DATE_LENGTH = sizeof "YYYY-MM-DDT" - 1 };

static const struct {
    const char *name, *key;
} parts[PART_COUNT] = {
    [PART_BEHIND] = {"behind", "behind_us"}, [PART_RELEASE] = {"release", "release_us"},
    [PART_QUEUE] = {"queue", "queue_us"},    [PART_RUN] = {"run", "run_us"},
    [PART_REST] = {"rest", "rest_us"},       [PART_NOTICE] = {"notice", "notice_us"},
};

/* Round times, six to a decade: 100 ns, 150 ns, 200 ns and so on. */
static int64_t row_edge_ns(int row)
{
    static const int64_t steps[] = {100, 150, 200, 300, 500, 700};
    enum { STEP_COUNT = sizeof steps / sizeof *steps };
    int64_t ns = steps[row % STEP_COUNT];
    for (int decade = row / STEP_COUNT; decade > 0; decade--)
        ns *= 10;
    return ns;
}

/* The rows from the fastest job's to the slowest's. */
static json_t *histogram_rows(const struct histogram *times)
{
    json_t *rows = json_array();
    int64_t counted = 0;
    for (int row = 0; counted < times->count; row++) {
        int64_t below = histogram_below(times, row_edge_ns(row));
        if (below > 0)
            json_array_append_new(rows, json_pack("{so sI}", "below_us", report_us(row_edge_ns(row)), "jobs",
                                                  (json_int_t)(below - counted)));
        counted = below;
    }
    return rows;
}

/* Local time in ISO 8601, to hold against the system's logs. */
static json_t *calendar_time(int64_t ns)
{
    struct tm local = {0};
    char seconds[32];
    localtime_r(&(time_t){ns / 1000000000}, &local);
    strftime(seconds, sizeof seconds, "%Y-%m-%dT%H:%M:%S", &local);
    return json_sprintf("%s.%06d", seconds, (int)(ns % 1000000000 / 1000));
}

static json_t *worst_jobs(const struct measurement *measurement)
{
    const struct tally *tally = &measurement->tally;
    json_t *list = json_array();
    for (const struct sample *sample = tally->worst; sample < tally->worst + tally->worst_count; sample++) {
        json_t *job = json_pack("{sI sf so ss so}", "job", (json_int_t)sample->number, "at_s",
                                round((double)sample->due_ns / 1e3) / 1e6, "time",
                                calendar_time(measurement->started_ns + sample->due_ns), "status",
                                lk_status_name(sample->status), "latency_us", report_us(sample_ns(sample)));
        for (int part = 0; part < PART_COUNT; part++)
            json_object_set_new(job, parts[part].key, report_us(sample->parts_ns[part]));
        json_array_append_new(list, job);
    }
    return list;
}

static json_t *misses_by_part(const struct tally *tally)
{
    json_t *counts = json_object();
    for (int part = 0; part < PART_COUNT; part++)
        json_object_set_new(counts, parts[part].name, json_integer(tally->missed_in[part]));
    return counts;
}

static json_t *load_done(const struct measurement *measurement)
{
    double seconds = (double)measurement->elapsed_ns / 1e9;
    double jobs = (double)measurement->load.spmv_jobs,
           megabytes = (double)measurement->load.uploaded_bytes / 1e6;
    return json_pack("{sI so sI so}", "spmv_jobs", (json_int_t)measurement->load.spmv_jobs, "spmv_per_s",
                     report_number(round(jobs / seconds * 10) / 10), "upload_bytes",
                     (json_int_t)measurement->load.uploaded_bytes, "upload_mb_s",
                     report_number(round(megabytes / seconds * 10) / 10));
}

void summary_add(json_t *summary, const struct options *options, const struct measurement *measurement)
{
    const struct tally *tally = &measurement->tally;
    const struct {
        const char *key;
        json_t *value;
    } fields[] = {
        {"elapsed_s", json_real(round((double)measurement->elapsed_ns / 1e6) / 1e3)},
        {"interrupted", json_boolean(measurement->interrupted)},
        {"jobs", json_integer(tally->jobs)},
        {"missed", json_integer(tally->missed)},
        {"refused", json_integer(tally->refused)},
        {"timed_out", json_integer(tally->timed_out)},
        {"skipped", json_integer(measurement->skipped)},
        {"min_us", tally->times.count ? report_us(tally->times.min_ns) : json_null()},
        {"p50_us", report_number(histogram_us(&tally->times, 500))},
        {"p99_us", report_number(histogram_us(&tally->times, 990))},
        {"p999_us", report_number(histogram_us(&tally->times, 999))},
        {"max_us", report_number(histogram_us(&tally->times, 1000))},
        {"missed_in", misses_by_part(tally)},
        {"histogram", histogram_rows(&tally->times)},
        {"worst", worst_jobs(measurement)},
    };
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        json_object_set_new(summary, fields[i].key, fields[i].value);
    if (options->given[OPTION_LOAD])
        json_object_set_new(summary, "load", load_done(measurement));
}

/* The bars are logarithmic, so that one job in a million shows. */
static void print_histogram(json_t *rows, double jobs)
{
    size_t i = 0;
    json_t *row = NULL;
    printf("\n%12s %11s\n", "below_us", "jobs");
    json_array_foreach (rows, i, row) {
        printf("%12.10g %11.0f", real_of(row, "below_us"), real_of(row, "jobs"));
        int length = (int)ceil(BAR_WIDTH * log1p(real_of(row, "jobs")) / log1p(jobs));
        for (int column = 0; column < length; column++)
            fputs(column == 0 ? "  #" : "#", stdout);
        putchar('\n');
    }
}

static void print_worst(json_t *worst)
{
    enum { LEADING = 4 };
    const char *keys[LEADING + PART_COUNT + 1] = {"job", "at_s", "time", "latency_us"};
    for (int part = 0; part < PART_COUNT; part++)
        keys[LEADING + part] = parts[part].key;
    size_t i = 0;
    json_t *job = NULL;
    /* The date would make the lines too long for a terminal. */
    json_array_foreach (worst, i, job)
        json_object_set_new(job, "time",
                            json_string(json_string_value(json_object_get(job, "time")) + DATE_LENGTH));
    puts("\nThe worst jobs, and where their time went:");
    report_table(worst, keys, 0);
}

void summary_print(json_t *summary)
{
    json_t *fields = json_copy(summary), *worst = json_object_get(summary, "worst");
    json_object_del(fields, "missed_in");
    report_fields(fields);
    json_decref(fields);
    if (json_array_size(worst) == 0)
        return;
    print_histogram(json_object_get(summary, "histogram"), real_of(summary, "jobs"));
    print_worst(worst);
    if (real_of(summary, "missed") > real_of(summary, "refused")) {
        fputs("\nMisses by their longest part: ", stdout);
        report_value(json_object_get(summary, "missed_in"), 0);
        putchar('\n');
    }
}
