// A variant in a worker under callgrind, which counts its preparation and its queries and nothing else.
#ifndef HARNESS_WORKER_CALLGRIND_H
#define HARNESS_WORKER_CALLGRIND_H

#include "harness/worker/worker.h"

typedef struct Callgrind {
    Worker *worker;
    const char *folder;
    char *profile;       // of the last step, in callgrind's format
    double instructions; // of the last step, on all threads, without the harness's loop
} Callgrind;

bool callgrind_is_installed(GError **error);

// Loads and prepares on one thread, which is the first step.
bool callgrind_start(Callgrind *run, const Variant *variant, const Workload *workload, double timeout, GError **error);

// The digests may be NULL.
bool callgrind_answer(Callgrind *run, size_t first, size_t count, uint64_t *digests, GError **error);

void callgrind_clear(Callgrind *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Callgrind, callgrind_clear)

#endif
