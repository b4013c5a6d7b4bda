/*
 * A chain's script: its scalars, and the code for what happens between its steps. Whoever finishes a step
 * runs it as far as the next, so arithmetic and loops cost no phase. Every way round a loop runs a step,
 * which is where a cancel takes hold.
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
};

enum operation {
    /* These set `to`. */
    OP_COPY,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_LESS,
    OP_AT_MOST,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_AND,
    OP_OR,
    OP_MIN,
    OP_MAX,
    OP_ABS,
    OP_SQRT,
    OP_CHOOSE,       /* a if the scalar `operand` is true, else b */
    OP_TAKE,         /* the step's result `operand` */
    OP_TAKE_INTEGER, /* the same, for one that is no real */
    OP_INPUT,        /* the job's input `operand` */
    OP_ELAPSED,
    OP_COUNT, /* a - 1, and a jump by `operand` unless that is 0 */
    /* These do not. */
    OP_PUT,     /* a goes into a step's params, `operand` bytes from the script */
    OP_JUMP,    /* by `operand` cells, from the next one */
    OP_JUMP_IF, /* a is true */
    OP_RUN,     /* the step that is a + 256 b before the script. It has `operand` tiles */
    OP_END,     /* with the results to, a and b. `operand` is a status, and above it a bit for each integer */
};

enum { END_STATUS_BITS = 8 };

struct instruction {
    alignas(8) uint8_t operation;
    uint8_t to, a, b;
    int32_t operand;
};

/* The scalars come first. */
union cell {
    double scalar;
    struct instruction instruction;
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
PORTABLE uint64_t one_of(const uint64_t *three, int32_t index)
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

PORTABLE double script_value(const struct passage *passage, struct instruction now, double a, double b,
                             const uint64_t *results)
{
    uint64_t inputs[SCALARS];
    switch (now.operation) {
    case OP_ADD:
        return a + b;
    case OP_SUBTRACT:
        return a - b;
    case OP_MULTIPLY:
        return a * b;
    case OP_DIVIDE:
        return a / b;
    case OP_LESS:
        return a < b;
    case OP_AT_MOST:
        return a <= b;
    case OP_EQUAL:
        return a == b;
    case OP_UNEQUAL:
        return a != b;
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
        return passage->near[now.operand].scalar != 0 ? a : b;
    case OP_TAKE:
        return real_of(one_of(results, now.operand));
    case OP_TAKE_INTEGER:
        return (double)(int64_t)one_of(results, now.operand);
    case OP_INPUT:
        inputs_read(passage->notes, *passage->job, inputs);
        return real_of(one_of(inputs, now.operand));
    case OP_ELAPSED:
        return (double)((worker_clock_ns() - *passage->arrived_ns) & CONTENT_MASK) * 1e-3;
    case OP_COUNT:
        return a - 1;
    default:
        return a;
    }
}

/* Runs from the cell `at`, given the results of the step before. Returns the next step's tiles, or at the
 * job's end none, and then gives its results. */
PORTABLE uint32_t script_run(struct passage *passage, uint32_t at, uint64_t *results)
{
    union cell *cells = (union cell *)step_at(passage->script), *near = passage->near;
    NO_UNROLL
    for (;;) {
        struct instruction now = at < AHEAD_CELLS ? near[at].instruction : cells[at].instruction;
        double a = near[now.operation == OP_RUN ? 0 : now.a].scalar, b = near[now.b].scalar;
        at++;
        if (now.operation <= OP_COUNT) {
            double value = script_value(passage, now, a, b, results);
            cells[now.to].scalar = near[now.to].scalar = value;
            at += now.operation == OP_COUNT && value > 0 ? now.operand : 0;
        } else if (now.operation == OP_PUT) {
            *(double *)((char *)cells + now.operand) = a;
        } else if (now.operation == OP_RUN) {
            passage->back = now.a + 256U * now.b;
            return (uint32_t)now.operand;
        } else if (now.operation == OP_END) {
            passage->status = now.operand & ((1 << END_STATUS_BITS) - 1);
            results[0] = result_of(near[now.to].scalar, now.operand >> END_STATUS_BITS & 1);
            results[1] = result_of(a, now.operand >> END_STATUS_BITS & 2);
            results[2] = result_of(b, now.operand >> END_STATUS_BITS & 4);
            return 0;
        } else if (now.operation == OP_JUMP || a != 0) {
            at += now.operand;
        }
    }
}

#endif
