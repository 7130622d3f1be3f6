// The processors that this process may use. The topology is read at the first call; only then can workers be pinned.
#ifndef HARNESS_SYSTEM_TOPOLOGY_H
#define HARNESS_SYSTEM_TOPOLOGY_H

#include <stdint.h>

// Call this first in main. OMP_PROC_BIND makes OpenMP pin the process to one processor before main, and workers would
// inherit that.
void topology_restore_mask(void);

int32_t topology_cores(void);
int32_t topology_hardware_threads(void);

// For g_free; "unknown" if the system does not say.
char *topology_processor(void);
char *topology_describe(void);

#endif
