/* Taking times. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/bench.h"
#include "protocol/clock.h"

enum { WARM_NS = 200000000, MEASURE_NS = 1000000000, LEAST_SAMPLES = 20, MOST_SAMPLES = 200000 };

void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("lkbench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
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

static int ascending(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

struct spread measure(void (*once)(void *context), void *context)
{
    static uint64_t samples[MOST_SAMPLES];
    for (uint64_t began = clock_ns(); clock_ns() - began < WARM_NS;)
        once(context);

    size_t count = 0;
    for (uint64_t began = clock_ns(), after = began;
         count < LEAST_SAMPLES || (count < MOST_SAMPLES && after - began < MEASURE_NS);) {
        uint64_t before = clock_ns();
        once(context);
        after = clock_ns();
        samples[count++] = after - before;
    }
    qsort(samples, count, sizeof *samples, ascending);
    size_t median = count / 2, p99 = count * 99 / 100;
    return (struct spread){(double)samples[median] / 1000, (double)samples[p99] / 1000};
}
