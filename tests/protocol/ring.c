/* The ring's sequences and bell, with both sides in one thread. */
#include "protocol/ring.h"

#include <unistd.h>

#include "tests/support/runner.h"

static struct ring ring;

/* Passes `count` entries through, `batch` at a time. */
static void pass(uint32_t start, uint32_t count, uint32_t batch)
{
    uint32_t put = start, taken = start;
    struct submission got;
    for (uint32_t done = 0; done < count; done += batch) {
        for (uint32_t i = 0; i < batch; i++)
            ring_put(ring.submissions, &put, &(struct submission){.tag = done + i, .flags = ~i});
        for (uint32_t i = 0; i < batch; i++)
            ck_assert(ring_take(ring.submissions, &taken, &got) == LK_OK && got.tag == done + i &&
                      got.flags == ~i);
        ck_assert(ring_take(ring.submissions, &taken, &got) == LK_PENDING && taken == put);
    }
}

START_TEST(entries_come_out_in_order_lap_after_lap)
{
    static const uint32_t batches[] = {1, 7, RING_ENTRIES};
    for (size_t i = 0; i < sizeof batches / sizeof *batches; i++) {
        ring_init(&ring);
        ck_assert_int_eq(ring_peek(ring.completions, 0), LK_PENDING);
        pass(0, 3 * RING_ENTRIES, batches[i]);
    }
}
END_TEST

START_TEST(positions_wrap_around_at_32_bits)
{
    uint32_t start = UINT32_MAX - 1500;
    for (uint32_t position = start - RING_ENTRIES; position != start;)
        ring_put(ring.submissions, &position, &(struct submission){0});
    pass(start, 4 * RING_ENTRIES, 100);
}
END_TEST

START_TEST(an_entry_that_was_overwritten_is_out_of_sequence)
{
    ring_init(&ring);
    uint32_t put = 0, taken = 0;
    while (put <= RING_ENTRIES)
        ring_put(ring.submissions, &put, &(struct submission){0});
    ck_assert_int_eq(ring_take(ring.submissions, &taken, &(struct submission){0}), LK_ERR_PROTOCOL);
    ck_assert_uint_eq(taken, 0);
}
END_TEST

START_TEST(the_bell_rings_once_and_only_for_a_sleeper)
{
    int bell[2];
    char rings[8];
    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, bell), 0);
    ring_wake(&ring.client_sleeps, bell[0]);
    ck_assert_int_eq(recv(bell[1], rings, sizeof rings, MSG_DONTWAIT), -1);

    ring_doze(&ring.client_sleeps);
    ring_wake(&ring.client_sleeps, bell[0]);
    ring_wake(&ring.client_sleeps, bell[0]);
    ck_assert_int_eq(recv(bell[1], rings, sizeof rings, MSG_DONTWAIT), 1);

    ck_assert(ring_hush(bell[1]));
    close(bell[0]);
    ck_assert(!ring_hush(bell[1]));
    close(bell[1]);
}
END_TEST

SUITE(protocol_ring)
{
    suite_add(entries_come_out_in_order_lap_after_lap, ONCE);
    suite_add(positions_wrap_around_at_32_bits, ONCE);
    suite_add(an_entry_that_was_overwritten_is_out_of_sequence, ONCE);
    suite_add(the_bell_rings_once_and_only_for_a_sleeper, ONCE);
}
