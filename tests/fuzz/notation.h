/*
 * MessagePack as text, in which any bytes mean something, so that a mutant is seldom lost to its syntax.
 *
 *     word "two\nlines" 3 -0.5 nan nil true [an array] {key value}
 *     <i32 1 2 3> (f64 1 2 * 100) (i64 0 3 + 100)
 *
 * <> is a bin of such elements, and () the same as an ext whose type is the lk_element. In either, `* N`
 * repeats the elements until there are N, and `+ N` goes on in steps of the last difference. The end closes
 * all brackets.
 */
#ifndef FUZZ_NOTATION_H
#define FUZZ_NOTATION_H

#include <msgpack.h>

#include "tests/fuzz/targets.h"

/* The values of a text. They lie in the zone. */
msgpack_object_array notation_read(struct span text, msgpack_zone *zone);

/* Each is 0 or empty where the value is missing or of another type. A number gives its bits. */
uint64_t word_at(msgpack_object_array values, size_t i);
struct span bytes_at(msgpack_object_array values, size_t i);

#endif
