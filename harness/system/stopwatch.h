// Google Benchmark's timing loop, for C.
#ifndef HARNESS_SYSTEM_STOPWATCH_H
#define HARNESS_SYSTEM_STOPWATCH_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// What the threads of a team have spent on their shares, without waiting for each other.
typedef struct SharedWork {
    double busy_ns;
    bool slept;
} SharedWork;

typedef struct Work {
    void (*body)(void *user);
    void (*between)(void *user); // optional: runs between two calls of `body`, with the clocks stopped
    void *user;
    uint64_t iterations;
    int32_t cores;            // that its threads may use
    const bool *unfinished;   // optional: while this is set, an iteration goes on with another call
    const SharedWork *shared; // optional: `body` keeps it
} Work;

// In nanoseconds for one iteration, less the cost of stopping the clocks.
typedef struct Elapsed {
    double charged; // what it would have taken without other programs
    double wall, cpu;
    double faults;  // of pages, and a count
    double untimed; // left for the caller, who knows what of `between` belongs to the work
} Elapsed;

Elapsed stopwatch_read(const Work *work);

#ifdef __cplusplus
}
#endif

#endif
