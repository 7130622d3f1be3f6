// What a worker times, and results keep.
#ifndef HARNESS_MODEL_SAMPLE_H
#define HARNESS_MODEL_SAMPLE_H

#include <stdint.h>

// One timed round. Samples of two variants with the same process and round were taken back to back: they are a pair.
typedef struct Sample {
    uint32_t process, round;
    uint32_t first_query, queries; // the batch; both 0 for a preparation
    uint64_t iterations;           // passes over the batch, or preparations
    double nanoseconds;            // wall time of one query, or of one preparation
} Sample;

#endif
