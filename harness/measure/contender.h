// One variant at one thread count, while its case is measured.
#ifndef HARNESS_MEASURE_CONTENDER_H
#define HARNESS_MEASURE_CONTENDER_H

#include "harness/results/results.h"
#include "harness/worker/worker.h"

typedef struct Contender {
    const Variant *variant;
    Measurement *measurement; // belongs to the case
    Worker *worker;           // NULL unless it is being timed
    double query_seconds;     // a first estimate, which sizes the batches
    double prepare_seconds;   // likewise
    double wanted_batch;      // the queries that would fill a round
    uint32_t batch;           // those that it gets
} Contender;

// Records the fault of its worker as the verdict, drops its samples and ends the worker.
void contender_fail(Contender *contender);

#endif
