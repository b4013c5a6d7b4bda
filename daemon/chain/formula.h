/* Reads the texts of a chain, and writes their code. docs/chains.md gives the syntax. */
#ifndef DAEMON_FORMULA_H
#define DAEMON_FORMULA_H

#include "daemon/chain/assembly.h"

/* Its value goes to SCALAR_SINK, with `offset` as the operand. */
void formula_put(struct assembly *assembly, struct text text, size_t offset);

/* Jumps if its truth is `when`. Returns the jump's place in the code, whose operand is still to be set. */
unsigned formula_jump(struct assembly *assembly, struct text text, bool when);

/* As in "alpha = rho / pq; k = k + 1". */
void formula_assignments(struct assembly *assembly, struct text text);

/* A name alone, of a scalar that is to be set. */
uint8_t formula_target(struct assembly *assembly, struct text text);

struct chain_results {
    unsigned count;
    uint8_t scalars[LK_MAX_RESULTS];
    bool is_integer[LK_MAX_RESULTS];
};

/* As in "residual, int iterations". */
struct chain_results formula_results(struct assembly *assembly, struct text text);

#endif
