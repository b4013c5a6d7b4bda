/* A module's kernel as a kind. */
#ifndef KERNELS_OWN_KERNEL_H
#define KERNELS_OWN_KERNEL_H

#include "kernels/own/step.h"
#include "kernels/worker/kind.h"

struct kernel {
    struct kind kind;
    struct lk_record record;
    struct field fields[LK_ARGUMENT_WORDS];
    /* Whoever loads it sets these, as in its params. */
    uint64_t entry;
    struct own_watch *watch;
};

extern const struct kind own_kind;

/* The text of lk_module.h. */
extern const char module_header[];

/* The first kernel's record from `from` on in a compiled file that ends at `end`, or NULL. */
const char *kernel_find_record(const char *from, const char *end);

/* Fills a zeroed kernel, which must not move afterwards. */
lk_status kernel_declare(struct kernel *kernel, const char *record, struct cause *cause);

/* Where an argument lies among a call's words. */
unsigned kernel_word(const struct kernel *kernel, unsigned argument);

lk_status kernel_plan(struct maker *maker, const union value *arguments, void *params, uint64_t *tiles);

#endif
