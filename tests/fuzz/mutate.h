/* Changes to a text by words, numbers and lines, which get further than changes to its bytes. */
#ifndef FUZZ_MUTATE_H
#define FUZZ_MUTATE_H

#include "tests/fuzz/files.h"

/*
 * Makes a few, with words and lines from the seeds, and gives the new size, which is at most `room`. The
 * result depends on the arguments alone.
 */
size_t mutate(char *text, size_t size, size_t room, const struct seeds *seeds, unsigned chance);

#endif
