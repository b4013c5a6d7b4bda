/* NVRTC and nvJitLink, found when the first module needs them. Neither needs a GPU. Any thread may call
 * these. */
#ifndef DAEMON_JIT_H
#define DAEMON_JIT_H

#include "daemon/backend/code.h"

/* `architecture` is as in sm_90. It gives the code a relocatable image. */
lk_status jit_compile(int architecture, const char *text, struct code *code, struct cause *cause);

/* Gives a module's kernels places in the resident kernel's table that none in the list has. False if it is
 * full. */
bool jit_place(const struct code *codes, struct code *code);

/* Links a list of modules into the resident kernel, and blames the last for a failure. Free `*image`. */
lk_status jit_link(int architecture, const struct code *codes, void **image, struct cause *cause);

#endif
