/* NVRTC and nvJitLink, found when the first module needs them. Neither needs a GPU. Any thread may call
 * these. */
#ifndef DAEMON_JIT_H
#define DAEMON_JIT_H

#include "daemon/backend/code.h"

/* `architecture` is as in sm_90. It gives the code a relocatable image. */
lk_status jit_compile(int architecture, const char *text, struct code *code, struct cause *cause);

/* The number by which the resident kernel calls a module's. */
static inline uint32_t jit_entry(const struct code *code, unsigned kernel)
{
    return code->id * MAX_KERNELS + kernel;
}

/* Links a list of modules into the resident kernel, and blames the last for a failure. Free `*image`. */
lk_status jit_link(int architecture, const struct code *codes, void **image, struct cause *cause);

#endif
