// What a worker times, and results keep.
#ifndef HARNESS_MODEL_SAMPLE_H
#define HARNESS_MODEL_SAMPLE_H

#include <stdint.h>

// One timed batch. Samples of two variants with the same process and round were taken back to back.
typedef struct Sample {
    uint32_t process, round;
    uint32_t first_query, queries; // the batch; both 0 for a preparation
    uint64_t iterations;           // passes over the batch, or preparations
    double nanoseconds;            // what one query, or one preparation, is charged: see stopwatch_read
    double wall_ns, cpu_ns;        // the clocks that this comes from; the latter, of all threads, may be NAN
    double faults, untimed_ns;     // not stored: its page faults, and the time of its set-up and clean-up
} Sample;

#endif
