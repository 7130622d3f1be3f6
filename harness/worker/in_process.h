#ifndef HARNESS_WORKER_IN_PROCESS_H
#define HARNESS_WORKER_IN_PROCESS_H

#include "harness/model/fault.h"
#include "harness/model/variant.h"

// Runs a variant that is no command in this very process, where a debugger sees it and a crash ends everything.
// NULL with the fault set if it gives no answers.
Answers *answer_in_process(const Variant *variant, const Workload *workload, int32_t threads, Fault *fault);

#endif
