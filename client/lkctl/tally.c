#include "client/lkctl/tally.h"

int64_t sample_ns(const struct sample *sample)
{
    int64_t ns = 0;
    for (int part = 0; part < PART_COUNT; part++)
        ns += sample->parts_ns[part];
    return ns;
}

static int64_t own_ns(const struct sample *sample)
{
    return sample_ns(sample) - sample->parts_ns[PART_BEHIND];
}

static int longest_part(const struct sample *sample)
{
    int longest = 0;
    for (int part = 1; part < PART_COUNT; part++)
        if (sample->parts_ns[part] > sample->parts_ns[longest])
            longest = part;
    return longest;
}

static void rank(struct tally *tally, const struct sample *sample)
{
    int place = tally->worst_count;
    if (tally->worst_count < WORST_KEPT)
        tally->worst_count++;
    for (; place > 0 && own_ns(&tally->worst[place - 1]) < own_ns(sample); place--)
        if (place < WORST_KEPT)
            tally->worst[place] = tally->worst[place - 1];
    if (place < WORST_KEPT)
        tally->worst[place] = *sample;
}

void tally_add(struct tally *tally, const struct sample *sample, int64_t limit_ns)
{
    bool missed = sample->status != LK_OK || (limit_ns > 0 && sample_ns(sample) > limit_ns);
    tally->jobs++;
    tally->missed += missed;
    tally->refused += sample->status == LK_REFUSED;
    tally->timed_out += sample->status == LK_TIMED_OUT;
    tally->cancelled += sample->status == LK_CANCELLED;
    if (sample->status == LK_REFUSED)
        return;
    histogram_add(&tally->times, sample_ns(sample));
    tally->missed_in[longest_part(sample)] += missed;
    rank(tally, sample);
}
