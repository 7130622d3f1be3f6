#ifndef HARNESS_WORKER_IN_PROCESS_H
#define HARNESS_WORKER_IN_PROCESS_H

#include "harness/model/fault.h"
#include "harness/model/variant.h"

static inline bool runs_in_process(const Variant *variant) {
    return variant->origin != ORIGIN_COMMAND;
}

// Runs code that is loaded already, from `library` or, if that is NULL, with the program. NULL with the fault set if it
// gives no answers.
Answers *answer_with_code(const char *library, const iso_variant *code, const Workload *workload, int32_t threads,
                          Fault *fault);

// Frees what that call held, after a jump out of it.
void abandon_answers(void);

#endif
