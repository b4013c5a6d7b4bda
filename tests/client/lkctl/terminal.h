/* What lkctl shows on a terminal. */
#ifndef TESTS_LKCTL_TERMINAL_H
#define TESTS_LKCTL_TERMINAL_H

/* Runs a command with a terminal as its standard error, and returns what that was sent. */
const char *on_terminal(const char *command, int status);

/* A bar with `words` must have been drawn, on one line. Returns what came after it was last erased. */
const char *after_bar(const char *words, const char *sent);

#endif
