/* A measurement as a report: in JSON, and from that for people. */
#ifndef LKCTL_SUMMARY_H
#define LKCTL_SUMMARY_H

#include "client/lkctl/measure.h"

/* Adds the measurement to an object that job_describe() began. */
void summary_add(json_t *summary, const struct options *options, const struct measurement *measurement);

void summary_print(json_t *summary);

#endif
