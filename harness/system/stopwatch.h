// Google Benchmark's timing loop, for C.
#ifndef HARNESS_SYSTEM_STOPWATCH_H
#define HARNESS_SYSTEM_STOPWATCH_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// The wall time of one call of `body` in nanoseconds, as the mean of `iterations` calls. `between`, unless NULL, runs
// between two calls with the clock stopped; stopping it costs about a microsecond.
double stopwatch_time(void (*body)(void *user), void (*between)(void *user), void *user, uint64_t iterations);

#ifdef __cplusplus
}
#endif

#endif
