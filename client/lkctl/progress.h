/* A progress bar on standard error, while a file is read or a population evolves. */
#ifndef LKCTL_PROGRESS_H
#define LKCTL_PROGRESS_H

#include <stdbool.h>

/* Does nothing unless standard error is a terminal. From now on a file that is slow to read gets a bar. */
void progress_enable(void);
bool progress_is_enabled(void);

/* `part` is from 0 to 1, or negative if it is not known. An error hides the bar; before a report, hide it. */
void progress_draw(double part, const char *text);
/* A signal handler may call it. */
void progress_hide(void);

#endif
