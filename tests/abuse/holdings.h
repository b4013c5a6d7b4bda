/* What lkd holds, by its own account and by the system's, to be compared before and after a soak. */
#ifndef ABUSE_HOLDINGS_H
#define ABUSE_HOLDINGS_H

#include "tests/abuse/abuse.h"

enum { HOLDINGS = 13 };

/* Each is -1 where it cannot be known. */
struct holdings {
    int64_t of[HOLDINGS];
};

struct holdings holdings_take(lk_client *observer, bool gpu);

/* The name of the first that is not back, or NULL. */
const char *holdings_first_out(const struct holdings *before, const struct holdings *after);

/* Raises each of `most` to what lkd holds now, where that is quick to find out. */
void holdings_note_most(lk_client *observer, struct holdings *most);

void holdings_print(const struct holdings *before, const struct holdings *most, const struct holdings *after);

#endif
