/* Reading the times that a Poisson job leaves for its phases. */
#include <stdio.h>
#include <stdlib.h>

#include "client/client.h"
#include "protocol/clock.h"

/* The mark after the last phase does no work, and its start is the job's end. */
struct mark {
    uint64_t work; /* a bit for each of work_names */
    int64_t tiles;
    uint64_t start_ns;
};

static const char *const work_names[] = {
    "copy in",     "boundary", "transform",         "reduction",         "mean",
    "tridiagonal", "products", "back substitution", "inverse transform", "copy out"};

static lk_phase_time phase_between(const struct mark *mark, const struct mark *next)
{
    lk_phase_time phase = {.tiles = mark->tiles,
                           .us = (double)ns_since(mark->start_ns, next->start_ns) / 1000};
    size_t used = 0;
    for (size_t bit = 0; bit < sizeof work_names / sizeof *work_names && used < sizeof phase.name; bit++)
        if (mark->work >> bit & 1)
            used += (size_t)snprintf(phase.name + used, sizeof phase.name - used, "%s%s", used ? " + " : "",
                                     work_names[bit]);
    return phase;
}

lk_status lk_poisson_times(lk_buffer *times, lk_phase_time *phases, size_t room, size_t *count)
{
    struct cause *cause = &((struct held *)times)->client->cause;
    size_t length = lk_buffer_size(times) / sizeof(struct mark);
    *count = 0;
    if ((lk_buffer_element(times) != LK_I64 && lk_buffer_element(times) != LK_BYTES) || !length)
        return fail(cause, LK_ERR_ARGUMENT, "times must hold lk_solver_times_length() elements of LK_I64");
    struct mark *marks = calloc(length, sizeof *marks);
    if (!marks)
        return out_of_memory(cause);
    lk_status status = lk_buffer_read(times, 0, marks, length * sizeof *marks);
    for (; status == LK_OK && *count + 1 < length && marks[*count].work; ++*count)
        if (*count < room)
            phases[*count] = phase_between(&marks[*count], &marks[*count + 1]);
    free(marks);
    return status;
}
