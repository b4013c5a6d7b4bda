/*
 * Loops of a team that follow each other like a relay. A short loop spends most of its time on addresses and
 * tables, and keeps few warps busy. So each loop goes to other warps, which prepare while the loops before it
 * run, and then wait for their turn:
 *
 *     struct turn turn = turn_of(share);
 *     if (turn_is_mine(turn))
 *         EACH_IN(turn) {
 *             ... what depends on no earlier loop, for turn_item(turn) ...
 *             if (turn_await(turn))
 *                 ... the rest ...
 *         }
 *
 * The whole team goes through every turn. Each has a barrier of its own, which may be used again only after
 * one at which all have waited: team_sync(), or a turn whose barrier is ALL_WAIT.
 */
#ifndef KERNELS_TURN_H
#define KERNELS_TURN_H

#include "kernels/worker/share.h"
#include "kernels/worker/team.h"

struct turn {
    const struct share *share;
    uint32_t item, end;
    bool alone; /* a constant: it is the tile's only loop, and has at most an item for each thread */
};

#ifdef __CUDACC__

/* The share is in the arena, and is read anew where it is needed. That saves registers. */
PORTABLE turn turn_of(const share *share)
{
    return {share, team_member() - share->first_warp * WARP_THREADS, 0, false};
}

/* The `block`-th BLOCK_THREADS of the items. */
PORTABLE turn turn_alone(const share *share, uint32_t block)
{
    return {share, block * BLOCK_THREADS + team_member(), 0, true};
}

PORTABLE bool turn_is_first(turn turn)
{
    return turn.item < turn.share->warps * WARP_THREADS;
}

/* Whole warps go on, so that they can wait together. */
PORTABLE bool turn_goes_on(turn turn)
{
    return team_goes_on(turn.item & ~(WARP_THREADS - 1), turn.share->items);
}

PORTABLE void turn_wait(uint32_t barrier)
{
    asm volatile("bar.sync %0, %1;" : : "r"(barrier), "n"(+BLOCK_THREADS) : "memory");
}

PORTABLE bool turn_is_mine(turn turn)
{
    if (turn.alone)
        return turn_goes_on(turn);
    uint32_t barrier = turn.share->barrier;
    if (turn_is_first(turn))
        return true;
    if (LK_RACECHECK)
        turn_wait(barrier);
    else if (barrier == ALL_WAIT)
        turn_wait(ALL_WAIT);
    else
        asm volatile("bar.arrive %0, %1;" : : "r"(barrier), "n"(+BLOCK_THREADS) : "memory");
    return false;
}

PORTABLE bool turn_has_item(turn turn)
{
    return turn.item < turn.share->items;
}

/* A thread without an item prepares the last one, and gets false here. */
PORTABLE bool turn_await(turn turn)
{
    bool has_item = turn_has_item(turn);
    if (!turn.alone && turn_is_first(turn))
        turn_wait(turn.share->barrier);
    return has_item;
}

#define EACH_IN(turn)                                                                       \
    NO_UNROLL for (bool go_ = true; go_; (turn).item += (turn).share->warps * WARP_THREADS, \
                                         go_ = !(turn).alone && turn_goes_on(turn))

/* Has a number worked out before the wait, rather than where it is first used. */
PORTABLE uint32_t prepared(uint32_t value)
{
    asm volatile("" : "+r"(value));
    return value;
}

#else

TEAM struct turn turn_of(const struct share *share)
{
    return (struct turn){share, 0, share->items, false};
}

TEAM struct turn turn_alone(const struct share *share, uint32_t block)
{
    return (struct turn){share, block * BLOCK_THREADS, lesser((block + 1) * BLOCK_THREADS, share->items),
                         true};
}

#define turn_is_mine(turn) true
#define turn_has_item(turn) true
#define turn_await(turn) ((void)(turn), true)
#define EACH_IN(turn) for (; (turn).item < (turn).end; (turn).item++)
#define prepared(value) (value)

#endif

TEAM uint32_t turn_item(struct turn turn)
{
    return lesser(turn.item, turn.share->items - 1);
}

#endif
