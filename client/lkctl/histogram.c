#include "client/lkctl/histogram.h"

#include <math.h>

enum { STEPS = 1 << HISTOGRAM_BITS };

/* As in a floating-point number: an exponent, and the bits after the leading one. */
static int bucket_of(int64_t ns)
{
    int shift = 0;
    while (ns >> shift >= 2 * STEPS)
        shift++;
    return shift * STEPS + (int)(ns >> shift);
}

static int64_t middle_of(int bucket)
{
    int shift = bucket < 2 * STEPS ? 0 : bucket / STEPS - 1;
    return ((int64_t)(bucket - shift * STEPS) << shift) + ((int64_t)1 << shift) / 2;
}

void histogram_add(struct histogram *histogram, int64_t ns)
{
    ns = ns < 0 ? 0 : ns;
    if (histogram->count++ == 0 || ns < histogram->min_ns)
        histogram->min_ns = ns;
    if (ns > histogram->max_ns)
        histogram->max_ns = ns;
    histogram->buckets[bucket_of(ns)]++;
}

double histogram_us(const struct histogram *histogram, int per_mille)
{
    if (histogram->count == 0)
        return NAN;
    int64_t rank = (histogram->count * per_mille + 999) / 1000;
    int bucket = 0;
    for (int64_t seen = histogram->buckets[0]; seen < rank; seen += histogram->buckets[bucket])
        bucket++;
    int64_t ns = middle_of(bucket);
    if (ns > histogram->max_ns || rank == histogram->count)
        ns = histogram->max_ns;
    return (double)(ns < histogram->min_ns ? histogram->min_ns : ns) / 1e3;
}

int64_t histogram_below(const struct histogram *histogram, int64_t ns)
{
    if (ns > histogram->max_ns)
        return histogram->count;
    int64_t count = 0;
    for (int bucket = bucket_of(ns); bucket-- > 0;)
        count += histogram->buckets[bucket];
    return count;
}
