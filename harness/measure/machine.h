// What results record of the machine.
#ifndef HARNESS_MEASURE_MACHINE_H
#define HARNESS_MEASURE_MACHINE_H

#include "harness/results/results.h"

uint64_t machine_memory_bytes(void);

// The processors' worth of time that a process's control groups and those above them allow, which hwloc does not see;
// 0 for no limit. `membership` is the text of /proc/self/cgroup.
double machine_quota(const char *membership, const char *mount);

// With warnings about what may spoil a measurement on up to `most_threads` threads.
Machine *describe_machine(int32_t most_threads);

// Lets the idle threads of workers that start from now on sleep at once, if other programs need their processors.
void machine_choose_waiting(int32_t threads);

#endif
