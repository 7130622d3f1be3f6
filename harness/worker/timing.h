// What a worker times, once its host is prepared. A result of false comes with the host's fault set.
#ifndef HARNESS_WORKER_TIMING_H
#define HARNESS_WORKER_TIMING_H

#include "harness/worker/host.h"

// Sets the host's `elapsed` to the time of one query of the request's batch. Every timed answer goes to `take`, unless
// that is NULL, one at a time and with the clocks stopped.
bool time_batch(Host *host, const Request *request, AnswerTaker take, void *user);

// Of the worker's own thread, callgrind counts what is within the first and isobench_counted_preparation. It writes its
// counts at the second.
G_GNUC_NO_INLINE void isobench_counted_queries(void *data, int32_t thread);
G_GNUC_NO_INLINE void isobench_counted_end(void);

// The first `count` queries, one by one on this thread.
bool time_each_query(Host *host, const Request *request, QueryTime *times);

#endif
