/* A script while it is being written: its scalars by name, and its code. */
#ifndef DAEMON_ASSEMBLY_H
#define DAEMON_ASSEMBLY_H

#include "daemon/chain/recipe.h"
#include "kernels/worker/script.h"

enum { MAX_CODE = MAX_CELLS - MAX_SCALARS, OWN_SCALARS = MAX_SCALARS - SCALAR_SINK - 1 };

/* After the first failure calls go on doing no harm, so the status in `cause` needs only an occasional look.
 */
struct assembly {
    struct cause *cause;
    unsigned scalar_count, code_count;
    struct scalar {
        char name[LK_MAX_NAME + 1]; /* may be empty */
        double value;               /* at first */
        bool is_number;             /* and so for good */
    } scalars[MAX_SCALARS];
    uint8_t spares[MAX_SCALARS]; /* for parts of formulas, by depth; 0 until one is needed */
    struct instruction code[MAX_CODE];
};

/* For a zeroed assembly. It sets the cause's status to LK_OK. */
void assembly_begin(struct assembly *assembly, struct cause *cause);

/* Returns the instruction's place in the code. */
unsigned assembly_emit(struct assembly *assembly, struct instruction instruction);

/* Emits an operation that sets a scalar, there and in its home. */
void assembly_set(struct assembly *assembly, uint8_t to, struct instruction instruction);

static inline struct instruction copy_of(uint8_t scalar)
{
    return (struct instruction){.a = scalar, SCALAR_ONE, SCALAR_MINUS_ZERO, OP_MULTIPLY_ADD};
}

/* Each gives a scalar. A new one has no name. */
uint8_t assembly_new(struct assembly *assembly);
uint8_t assembly_number(struct assembly *assembly, double number);

/* The scalar with that name, or SCALAR_ZERO if there is none. */
uint8_t assembly_find(const struct assembly *assembly, struct text name);

/* The same, but it adds one if need be. */
uint8_t assembly_name(struct assembly *assembly, struct text name);

/* Records a failure, unless there has been one. */
#define assembly_fail(assembly, failure, ...) \
    ((assembly)->cause->status == LK_OK ? cause_set((assembly)->cause, failure, __VA_ARGS__) : (void)0)

#endif
