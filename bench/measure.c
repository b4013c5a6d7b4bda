/* Taking times. */
#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "bench/bench.h"
#include "protocol/clock.h"

enum { WARM_NS = 200000000, LEAST_CALLS = 20, LEAST_ROUNDS = 3, MOST_SAMPLES = 200000 };

void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vwarnx(format, arguments);
    va_end(arguments);
    /* CUDA's exit handlers must run neither in a forked child nor beside a thread that uses it. */
    _exit(EXIT_FAILURE);
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory)
        die("out of memory");
    return memory;
}

void figures_add(struct figures *figures, enum role role, const char *name, const char *way,
                 struct spread spread)
{
    if (figures->count == sizeof figures->list / sizeof *figures->list)
        die("a case has too many figures");
    struct figure *figure = &figures->list[figures->count++];
    *figure = (struct figure){.role = role, .name = name, .spread = spread};
    snprintf(figure->way, sizeof figure->way, "%s", way);
}

const struct figure *figures_fastest(const struct figures *figures, enum role role, bool p99)
{
    const struct figure *best = NULL;
    for (const struct figure *figure = figures->list; figure < figures->list + figures->count; figure++)
        if (figure->role == role && (!best || (p99 ? figure->spread.p99_us < best->spread.p99_us
                                                   : figure->spread.p50_us < best->spread.p50_us)))
            best = figure;
    return best;
}

static int ascending(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static double quantile_us(const uint64_t *sorted_ns, size_t count, unsigned thousandths)
{
    size_t index = count * thousandths / 1000;
    return (double)sorted_ns[index] / 1000;
}

struct spread spread_of(uint64_t *samples_ns, size_t count)
{
    qsort(samples_ns, count, sizeof *samples_ns, ascending);
    struct spread spread = {.p50_us = quantile_us(samples_ns, count, 500),
                            .p99_us = quantile_us(samples_ns, count, 990)};
    if (count >= 1000)
        spread.tails =
            (struct tails){quantile_us(samples_ns, count, 10), quantile_us(samples_ns, count, 250),
                           quantile_us(samples_ns, count, 750), quantile_us(samples_ns, count, 999)};
    return spread;
}

struct spread spread_over(struct spread whole, int64_t count)
{
    return (struct spread){.p50_us = whole.p50_us / (double)count, .p99_us = whole.p99_us / (double)count};
}

void spin_until(uint64_t time_ns)
{
    while (clock_ns() < time_ns)
        spin_turn(0, NEVER);
}

static double scale = 1;

void measure_scale(double factor)
{
    scale = factor;
}

uint64_t scaled_ns(double seconds)
{
    return ns_from_us(seconds * scale * 1e6);
}

/* What one sample times. */
struct round {
    void (*once)(void *context);
    void *context;
    unsigned turns;
    uint64_t period_ns;
};

static uint64_t samples[MOST_SAMPLES];

static size_t take_samples(struct round round, uint64_t span_ns, size_t least)
{
    size_t count = 0;
    for (uint64_t began = clock_ns(), after = began;
         count < least || (count < MOST_SAMPLES && after - began < span_ns);) {
        if (round.period_ns)
            spin_until(after - after % round.period_ns + round.period_ns);
        uint64_t before = clock_ns();
        for (unsigned turn = 0; turn < round.turns; turn++)
            round.once(round.context);
        after = clock_ns();
        samples[count++] = (after - before) / round.turns;
    }
    return count;
}

static struct spread measure_rounds(struct round round, double seconds)
{
    uint64_t span_ns = scaled_ns(seconds);
    take_samples(round, span_ns / 4 < WARM_NS ? span_ns / 4 : WARM_NS, 1);
    bool is_mean = round.turns > 1;
    struct spread spread =
        spread_of(samples, take_samples(round, span_ns, is_mean ? LEAST_ROUNDS : LEAST_CALLS));
    if (is_mean)
        spread.tails = (struct tails){0};
    return spread;
}

struct spread measure_periodic(void (*once)(void *context), void *context, uint64_t period_ns, double seconds)
{
    return measure_rounds((struct round){once, context, 1, period_ns}, seconds);
}

struct spread measure_turns(void (*once)(void *context), void *context, unsigned turns, double seconds)
{
    return measure_rounds((struct round){once, context, turns, 0}, seconds);
}

struct spread measure(void (*once)(void *context), void *context)
{
    return measure_turns(once, context, 1, 1);
}

struct spread measure_single(void (*once)(void *context), void *context)
{
    once(context);
    return spread_of(samples, take_samples((struct round){once, context, 1, 0}, 0, 1));
}
