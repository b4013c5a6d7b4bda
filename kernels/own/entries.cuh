#ifndef KERNELS_OWN_ENTRIES_CUH
#define KERNELS_OWN_ENTRIES_CUH

#include "kernels/own/lk_module.h"

/* The kernels of all modules. The daemon writes this table anew for each set of them. */
using own_entry = double (*)(const lk_call *call, uint32_t tile, void *scratch);
extern "C" __constant__ own_entry lk_own_entries[];

#endif
