/* Percentiles of any number of times in fixed memory, within 0.2% or a nanosecond. Start it as zeros. */
#ifndef LKCTL_HISTOGRAM_H
#define LKCTL_HISTOGRAM_H

#include <stdint.h>

/* Each doubling of the time has 2^HISTOGRAM_BITS buckets: a bit more halves the error and doubles the size.
 */
enum { HISTOGRAM_BITS = 8, HISTOGRAM_BUCKETS = (64 - HISTOGRAM_BITS) << HISTOGRAM_BITS };

struct histogram {
    int64_t count, min_ns, max_ns;
    int64_t buckets[HISTOGRAM_BUCKETS];
};

void histogram_add(struct histogram *histogram, int64_t ns);

/* The least time that `per_mille` thousandths of the times do not exceed. 1000 is the exact maximum. NaN if
 * there are none. */
double histogram_us(const struct histogram *histogram, int per_mille);

/* How many of the times are less than `ns`. */
int64_t histogram_below(const struct histogram *histogram, int64_t ns);

#endif
