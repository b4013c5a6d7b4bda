/* The clock that both ends read, and a polite way to spin on it. */
#ifndef PROTOCOL_CLOCK_H
#define PROTOCOL_CLOCK_H

#include <sched.h>
#include <stdint.h>
#include <time.h>

#define NEVER UINT64_MAX

static inline uint64_t clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* Microseconds as nanoseconds. Anything negative, or beyond a century, is NEVER. */
static inline uint64_t ns_from_us(double us)
{
    return us >= 0 && us < 3e15 ? (uint64_t)(us * 1000) : NEVER;
}

static inline uint64_t ns_after(uint64_t time, uint64_t span)
{
    return span > NEVER - time ? NEVER : time + span;
}

/* 0 if `then` is yet to come. */
static inline uint64_t ns_since(uint64_t then, uint64_t now)
{
    return now > then ? now - then : 0;
}

static inline uint64_t ns_least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t ns_apart(uint64_t a, uint64_t b)
{
    return a < b ? b - a : a - b;
}

/* For ppoll(): the time until `deadline`, or NULL for NEVER. */
static inline struct timespec *time_until(uint64_t deadline, struct timespec *left)
{
    uint64_t ns = ns_since(clock_ns(), deadline);
    *left = (struct timespec){(time_t)(ns / 1000000000), (long)(ns % 1000000000)};
    return deadline == NEVER ? NULL : left;
}

/*
 * One turn of a spin that has lasted `waited_ns`. Past `patience_ns` it offers the core to others, since the
 * thread that it waits for may need this very core.
 */
static inline void spin_turn(uint64_t waited_ns, uint64_t patience_ns)
{
    if (waited_ns >= patience_ns) {
        sched_yield();
        return;
    }
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* The patience for spin_turn() where a client, the dispatcher and a worker may all spin at once. */
uint64_t spin_patience_ns(void);

#endif
