// A worker's threads and the processors that they run on.
#ifndef HARNESS_SYSTEM_PINNING_H
#define HARNESS_SYSTEM_PINNING_H

#include <stdint.h>

// From the supervising process, so that a worker needs no hwloc: the bytes of a core's caches, and then the processors
// in the order in which threads take them, separate and faster cores first.
#define PLACES_VARIABLE "ISOBENCH_PLACES"

int32_t pinning_places(void);

// Pins the threads of an OpenMP team, and returns how many there really are. Pin again after any change of size: new
// threads start on the primary thread's processor.
int32_t pinning_pin_team(int32_t threads);

// Lets the calling thread, and the threads and processes that it starts, use the processors of such a team. With 1,
// this pins it as the primary thread again.
void pinning_confine(int32_t threads);

// Reads enough other memory to push everything out of the calling thread's caches.
void pinning_empty_caches(void);

#endif
