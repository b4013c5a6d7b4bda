/*
 * A chain's script: its scalars, and the code for what happens between its steps. Whoever finishes a step
 * runs it as far as the next, so arithmetic and loops cost no phase. Where that is far, it takes breaks in
 * the empty step just before the script, so it never holds a worker for long, and a cancel takes hold.
 */
#ifndef KERNELS_SCRIPT_H
#define KERNELS_SCRIPT_H

#include <math.h>

#include "kernels/worker/board.h"
#include "kernels/worker/step.h"

enum {
    MAX_SCALARS = 128, /* with the numbers, the loops' counters and the places for parts of formulas */
    MAX_CELLS = 1 << 14,
    /* So much of a script, or the next step, is fetched while a GPU worker runs a tile. */
    AHEAD_CELLS = 144,
    /* Between two tiles: 3 to 13 us on a GPU. It is more than those that take a step's results. */
    MOST_OPERATIONS = 32,
};

/* The scalars that every script has. The results are those of the step before, and the sink is never read. */
enum {
    SCALAR_ZERO,
    SCALAR_ONE,
    SCALAR_MINUS_ONE,
    SCALAR_MINUS_ZERO,
    SCALAR_RESULTS,
    SCALAR_SINK = SCALAR_RESULTS + SCALARS
};

/* A lone GPU thread pays dearly for a branch, so a few operations do most of the work. */
enum operation {
    /* These set the scalar `to`, and the double that is `operand` bytes from the script: its home, or a
       param. */
    OP_MULTIPLY_ADD, /* a b + c. With 1, -1 or -0 for one of them it rounds as a sum or a product would */
    OP_DIVIDE,
    OP_COMPARE, /* whether a is to b in one of the ways in the set c */
    OP_AND,
    OP_OR,
    OP_MIN,
    OP_MAX,
    OP_ABS,
    OP_SQRT,
    OP_CHOOSE,  /* c ? a : b */
    OP_INTEGER, /* the integer whose bits a has */
    OP_INPUT,   /* the job's input number c */
    OP_ELAPSED,
    /* These do not. */
    OP_JUMP, /* by `operand` cells from the next one, if such a comparison holds */
    OP_RUN,  /* the step that is to + 256 a before the script. `operand` has its tiles, without a sign */
    OP_END,  /* with the results a, b and c. `to` has a bit for each integer, and `operand` is a status */
};

enum { IS_LESS = 1, IS_EQUAL = 2, IS_MORE = 4, IS_UNORDERED = 8, IS_ANYHOW = 15, OPERAND_BITS = 24 };

struct instruction {
    uint32_t to, a, b, c, operation; /* a byte each */
    int32_t operand;                 /* of OPERAND_BITS */
};

PORTABLE uint64_t instruction_pack(struct instruction parts)
{
    uint32_t low = parts.to | parts.a << 8 | parts.b << 16 | parts.c << 24;
    return (uint64_t)((uint32_t)parts.operand << 8 | parts.operation) << 32 | low;
}

PORTABLE struct instruction instruction_unpack(uint64_t word)
{
    uint32_t low = (uint32_t)word, high = (uint32_t)(word >> 32);
    struct instruction parts = {low & 0xff, low >> 8 & 0xff, low >> 16 & 0xff,
                                low >> 24,  high & 0xff,     (int32_t)high >> 8};
    return parts;
}

/* The scalars come first. */
union cell {
    double scalar;
    uint64_t instruction;
};

union ahead {
    union cell cells[AHEAD_CELLS];
    struct step step;
};

/* A job's way through its script, from one step to the next. */
struct passage {
    uint64_t script;          /* its address, in steps */
    union cell *near;         /* its first AHEAD_CELLS, or a copy of them */
    const struct line *notes; /* of the slot's jobs */
    const uint64_t *job, *arrived_ns;
    uint32_t back;   /* from the script to the next step, once that is known */
    uint32_t status; /* if there is none */
};

PORTABLE void inputs_read(const struct line *notes, uint64_t job, uint64_t *inputs)
{
    uint64_t contents[SCALAR_WORDS];
    while (!words_read(&notes[job % SLOT_DEPTH].word[NOTE_SCALARS], contents, SCALAR_WORDS, job & TAG_MASK))
        ;
    scalars_gather(contents, inputs);
}

/* An index that is not a constant would keep the three out of registers. */
PORTABLE uint64_t one_of(const uint64_t *three, unsigned index)
{
    return index == 0 ? three[0] : index == 1 ? three[1] : three[2];
}

PORTABLE double real_of(uint64_t bits)
{
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

/* An integer is rounded towards zero, and is 0 if it would not fit. */
PORTABLE uint64_t result_of(double scalar, bool is_integer)
{
    uint64_t bits;
    memcpy(&bits, &scalar, sizeof bits);
    return !is_integer ? bits : fabs(scalar) < 0x1p63 ? (uint64_t)(int64_t)scalar : 0;
}

PORTABLE bool compares(double a, double b, unsigned ways)
{
    return ways & (a < b ? IS_LESS : a == b ? IS_EQUAL : a > b ? IS_MORE : IS_UNORDERED);
}

/* The operations that are seldom needed. */
PORTABLE double script_value(const struct passage *passage, struct instruction now, double a, double b,
                             double c)
{
    uint64_t inputs[SCALARS];
    switch (now.operation) {
    case OP_COMPARE:
        return compares(a, b, now.c);
    case OP_AND:
        return a != 0 && b != 0;
    case OP_OR:
        return a != 0 || b != 0;
    case OP_MIN:
        return fmin(a, b);
    case OP_MAX:
        return fmax(a, b);
    case OP_ABS:
        return fabs(a);
    case OP_SQRT:
        return sqrt(a);
    case OP_CHOOSE:
        return c != 0 ? a : b;
    case OP_INTEGER:
        return (double)(int64_t)result_of(a, false);
    case OP_INPUT:
        inputs_read(passage->notes, *passage->job, inputs);
        return real_of(one_of(inputs, now.c));
    default:
        return (double)((worker_clock_ns() - *passage->arrived_ns) & CONTENT_MASK) * 1e-3;
    }
}

PORTABLE void script_set(union cell *cells, union cell *near, struct instruction now, double value)
{
    near[now.to].scalar = value;
    far_store((double *)((char *)cells + now.operand), value);
}

/* Runs from the cell `at`, given the results of the step before. Returns the next step's tiles, or at the
 * job's end none, and then gives its results. */
PORTABLE uint32_t script_run(struct passage *passage, uint32_t at, uint64_t *results)
{
    union cell *cells = (union cell *)step_at(passage->script), *near = passage->near;
    UNROLL
    for (unsigned i = 0; i < SCALARS; i++)
        near[SCALAR_RESULTS + i].scalar = real_of(results[i]);
    NO_UNROLL
    for (unsigned left = MOST_OPERATIONS; left; left--) {
        struct instruction now =
            instruction_unpack(at < AHEAD_CELLS ? near[at].instruction : far_load(&cells[at].instruction));
        at++;
        double a = near[now.a].scalar, b = near[now.b].scalar, c = near[now.c].scalar;
        if (now.operation == OP_MULTIPLY_ADD) {
            script_set(cells, near, now, a * b + c);
        } else if (now.operation == OP_JUMP) {
            at += compares(a, b, now.c) ? now.operand : 0;
        } else if (now.operation == OP_RUN) {
            passage->back = now.to + 256U * now.a;
            return now.operand & ((1U << OPERAND_BITS) - 1);
        } else if (now.operation == OP_DIVIDE) {
            script_set(cells, near, now, a / b);
        } else if (now.operation != OP_END) {
            script_set(cells, near, now, script_value(passage, now, a, b, c));
        } else {
            passage->status = now.operand;
            results[0] = result_of(a, now.to & 1);
            results[1] = result_of(b, now.to & 2);
            results[2] = result_of(c, now.to & 4);
            return 0;
        }
    }
    passage->back = 1;
    step_at(passage->script - 1)->head.code = (uint16_t)at;
    return 1;
}

#endif
