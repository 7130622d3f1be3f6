// The processors that this process may use. The topology is read at the first call; only then can workers be pinned.
#ifndef HARNESS_SYSTEM_TOPOLOGY_H
#define HARNESS_SYSTEM_TOPOLOGY_H

#include "harness/system/keep.h"

#include <stdint.h>

// Call this first in main. OMP_PROC_BIND makes OpenMP pin the process to one processor before main, and workers would
// inherit that.
void topology_restore_mask(void);

int32_t topology_cores(void);
int32_t topology_hardware_threads(void);

// This is "unknown" if the system does not say.
const char *topology_processor(void);
const char *topology_describe(void);

#endif
