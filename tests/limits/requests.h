/*
 * Requests of a chosen size n, one a line: a method, and its params as wire_ask() takes them.
 *
 *     $        n
 *     `text`   the text n times, with ~ counting from 0
 *     ^1       the handle in the answer to the first line, and so on up to ^9; ^0 is the line before's
 *     &method  is not to be answered
 */
#ifndef TESTS_LIMITS_REQUESTS_H
#define TESTS_LIMITS_REQUESTS_H

#include "protocol/cause.h"

/* Sends them on a new connection, and gives how the last one ended. The test fails if an earlier one does. */
struct cause requests_send(const char *script, long n);

#endif
