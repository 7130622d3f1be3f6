// The processors that this process may use, and pinning to them. The topology is read once, at the first call.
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

// Pins the threads of an OpenMP team, to separate and to faster cores first, and returns how many there really are. Pin
// again after any change of size: new threads start on the primary thread's processor.
int32_t topology_pin_team(int32_t threads);

// Lets the calling thread, and the threads and processes that it starts, use the processors of such a team. With 1,
// this pins it as the primary thread again.
void topology_confine(int32_t threads);

// Reads enough other memory to push everything out of the calling thread's caches.
void topology_empty_caches(void);

#endif
