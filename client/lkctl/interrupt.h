/* Ctrl-C, SIGTERM and SIGHUP as a request to stop and report. */
#ifndef LKCTL_INTERRUPT_H
#define LKCTL_INTERRUPT_H

#include "lk.h"

/* The longest that a wait goes without asking interrupted(): shorter stops sooner, and wakes more often. */
enum { INTERRUPT_CHECK_US = 100000 };

/* From now on, a signal that ends lkctl first removes its bar, and the file that it was writing. */
void interrupt_end_tidily(void);

/*
 * From now on the first signal only makes interrupted() true. One that comes a second later ends lkctl,
 * unless it is SIGHUP. Under nohup, SIGHUP stays ignored.
 */
void interrupt_catch(void);

bool interrupted(void);

/* As lk_run(), but an interrupt cancels a job that does not come back. */
lk_status interruptible_run(lk_client *client, lk_plan *plan, lk_completion *completion);

#endif
