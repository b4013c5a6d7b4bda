/* `trace`: reads the workers' log, once or for a while, and writes its slices as they become final. */
#include <poll.h>
#include <string.h>

#include "client/formats/format.h"
#include "client/formats/output.h"
#include "client/lkctl/commands.h"
#include "client/lkctl/interrupt.h"
#include "client/lkctl/trace/events.h"
#include "protocol/clock.h"

/* Shorter misses fewer runs, and costs the daemon more: on a GPU each reading crosses PCIe. */
#define DEFAULT_PERIOD_US 1e4

struct trace {
    const struct session *session;
    struct output output;
    struct lanes lanes;
    json_int_t readings, slices, missed, gaps;
    int64_t span_ns;
};

static void write_slice(void *context, const struct slice *slice)
{
    struct trace *trace = context;
    events_put_slice(trace->output.file, slice);
    trace->slices += slice->run != NULL;
    trace->gaps += slice->run == NULL;
    trace->missed += slice->missed;
    if (slice->to_ns > trace->span_ns)
        trace->span_ns = slice->to_ns;
}

static int64_t number_at(const lk_info *entry, const char *key)
{
    return lk_info_integer(lk_info_get(entry, key));
}

static void read_run(const lk_info *entry, struct run *run)
{
    const lk_info *kind = lk_info_get(entry, "kind");
    *run = (struct run){.number = number_at(entry, "run"),
                        .began_ns = number_at(entry, "began_ns"),
                        .ended_ns = number_at(entry, "ended_ns"),
                        .plan = number_at(entry, "plan"),
                        .job = number_at(entry, "job"),
                        .tiles = number_at(entry, "tiles"),
                        .client = {lk_info_type_of(kind) == LK_INFO_TEXT, .user = number_at(entry, "user"),
                                   .pid = number_at(entry, "pid")}};
    struct client *client = &run->client;
    snprintf(client->kind, sizeof client->kind, "%s", lk_info_text(kind));
    snprintf(client->partition, sizeof client->partition, "%s",
             lk_info_text(lk_info_get(entry, "partition")));
    snprintf(client->program, sizeof client->program, "%s", lk_info_text(lk_info_get(entry, "program")));
}

static enum exit_status read_log(struct trace *trace)
{
    const lk_info *log = NULL;
    enum exit_status status =
        session_check(trace->session, lk_query(trace->session->client, "log", &log), NULL);
    trace->readings += !status;
    for (size_t i = 0; !status && i < lk_info_count(log);) {
        struct run runs[LOG_RUNS];
        size_t count = 0;
        int64_t worker = number_at(lk_info_at(log, i), "worker");
        while (i < lk_info_count(log) && count < LOG_RUNS &&
               number_at(lk_info_at(log, i), "worker") == worker)
            read_run(lk_info_at(log, i++), &runs[count++]);
        if (worker < 0 || worker >= MOST_LANES)
            status = FAIL_WITH(EXIT_REFUSED, "the log has a worker past %d: update lkctl", MOST_LANES - 1);
        else if (!lanes_add(&trace->lanes, (unsigned)worker, runs, count))
            status = FAIL_WITH(EXIT_REFUSED, "out of memory");
    }
    return status;
}

static void sleep_until(uint64_t due)
{
    struct timespec left;
    for (uint64_t now = clock_ns(); now < due && !interrupted(); now = clock_ns())
        ppoll(NULL, 0, time_until(ns_least(due, now + INTERRUPT_CHECK_US * 1000), &left), NULL);
}

/* The last reading comes after the end, or after the interrupt. */
static enum exit_status keep_reading(struct trace *trace)
{
    const struct options *options = &trace->session->options;
    uint64_t period = ns_from_us(options->given[OPTION_PERIOD] ? options->period_us : DEFAULT_PERIOD_US);
    uint64_t end = options->given[OPTION_DURATION] ? clock_ns() + ns_from_us(options->duration_us) : 0;
    for (;;) {
        uint64_t now = clock_ns();
        bool is_last = now >= end || interrupted();
        enum exit_status status = read_log(trace);
        if (status || is_last || ferror(trace->output.file))
            return status;
        sleep_until(ns_least(now + period, end));
    }
}

static const char *partition_at(json_t *metrics, size_t worker)
{
    return string_of(json_array_get(json_object_get(metrics, "workers"), worker), "partition");
}

/* After the partitions at the start and at the end. `last` is NULL if the daemon has gone. */
static int name_lanes(struct trace *trace, json_t *first, json_t *last)
{
    int count = 0;
    for (unsigned lane = 0; lane < MOST_LANES; lane++) {
        const char *before = partition_at(first, lane), *after = partition_at(last, lane);
        bool moved = *before && *after && strcmp(before, after) != 0;
        if (!*before && !*after && !trace->lanes.each[lane])
            continue;
        char name[2 * LK_MAX_NAME + 32];
        snprintf(name, sizeof name, "SM %u (%s%s%s)", lane,
                 *before  ? before
                 : *after ? after
                          : "unused",
                 moved ? ", then " : "", moved ? after : "");
        events_name_lane(trace->output.file, lane, name);
        count++;
    }
    return count;
}

static void print_summary(json_t *summary)
{
    report_fields(summary);
    if (integer_of(summary, "missed_runs"))
        puts("\nSlices named \"missed\" mark where runs left the log unread. A shorter --period misses "
             "fewer.");
}

/* What has been read is worth its file even if the daemon has just gone. */
static enum exit_status record(struct trace *trace, json_t *daemon, json_t *first)
{
    const struct session *session = trace->session;
    char process[256];
    snprintf(process, sizeof process, "lkd on GPU %d: %s", (int)integer_of(daemon, "gpu"),
             string_of(daemon, "device"));
    events_begin(trace->output.file, process);
    json_t *last = NULL;
    enum exit_status status = keep_reading(trace);
    if (!status)
        status = session_query(session, "metrics", &last);
    int lanes = name_lanes(trace, first, last);
    json_decref(last);
    lanes_end(&trace->lanes);
    if (!trace->readings) {
        output_discard(&trace->output);
        return status;
    }

    json_t *summary = json_pack("{si sI sf sI sI sI sb}", "lanes", lanes, "slices", trace->slices, "span_s",
                                (double)trace->span_ns / 1e9, "readings", trace->readings, "missed_runs",
                                trace->missed, "gaps", trace->gaps, "interrupted", interrupted() || status);
    events_end(trace->output.file, summary);
    struct format_error error;
    if (!output_commit(&trace->output, &error)) {
        json_decref(summary);
        return FAIL_WITH(EXIT_USAGE, "%s", error.text);
    }
    enum exit_status reported = report(summary, session->options.json, print_summary);
    return status ? status : reported;
}

enum exit_status check_trace(struct session *session)
{
    const bool *given = session->options.given;
    struct format_error error;
    if (given[OPTION_PERIOD] && !given[OPTION_DURATION])
        return FAIL_WITH(EXIT_USAGE, "--period is the time between readings: give --duration T too");
    if (strcmp(session->operands[0], "-") == 0)
        return FAIL_WITH(EXIT_USAGE, "standard output is for the report: give a file, such as trace.json");
    if (path_has_format(session->operands[0]))
        return FAIL_WITH(EXIT_USAGE, "%s: a trace is JSON: end the name in .json", session->operands[0]);
    return output_check(session->operands[0], &error) ? EXIT_DONE : FAIL_WITH(EXIT_USAGE, "%s", error.text);
}

enum exit_status command_trace(struct session *session)
{
    struct trace trace = {session, .lanes = {write_slice, .context = &trace}};
    struct format_error error;
    json_t *daemon = NULL, *first = NULL;
    enum exit_status status = session_query(session, "status", &daemon);
    if (!status)
        status = session_query(session, "metrics", &first);
    interrupt_catch();
    if (!status)
        status = output_open(&trace.output, session->operands[0], &error)
                     ? record(&trace, daemon, first)
                     : FAIL_WITH(EXIT_USAGE, "%s", error.text);
    json_decref(first);
    json_decref(daemon);
    return status;
}
