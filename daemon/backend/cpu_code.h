/* The CPU back end's modules: the system's C compiler, and dlopen(). */
#ifndef DAEMON_CPU_CODE_H
#define DAEMON_CPU_CODE_H

#include "daemon/backend/backend.h"

lk_status cpu_compile(struct backend *backend, const char *text, struct code *code, struct cause *cause);
lk_status cpu_install(struct backend *backend, struct code *code, struct cause *cause);
void cpu_uninstall(struct backend *backend, struct code *code);

#endif
