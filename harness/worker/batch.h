// Many small cases for one request, in memory that a worker shares with the supervising process. The answers and the
// count of finished runs are there too, so they outlast a crash and tell which case caused it.
#ifndef HARNESS_WORKER_BATCH_H
#define HARNESS_WORKER_BATCH_H

#include "harness/worker/host.h"

typedef struct CaseBatch CaseBatch;

// NULL if the system refuses the memory.
CaseBatch *batch_new(void);
void batch_free(CaseBatch *batch);

// Takes as many of the first cases as fit, which may be none, and makes the request. See threads_of_run.
size_t batch_fill(CaseBatch *batch, Workload *const *cases, size_t count, const int32_t *threads, size_t runs,
                  Request *request);

// How many runs have ended, counted through all the cases.
const volatile uint64_t *batch_progress(const CaseBatch *batch);

// Appends a run's answers, up to the first that is missing. False for want of memory.
bool batch_read(const CaseBatch *batch, size_t number, size_t run, Answers *answers);

// The worker's part. It stops early at a fault, when the memory is full, and after a tenth of a second.
void batch_serve(Host *host, const Request *request);

#endif
