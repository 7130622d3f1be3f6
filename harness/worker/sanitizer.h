// Runs plug-ins that were built with AddressSanitizer or UndefinedBehaviorSanitizer, and reads their reports.
#ifndef HARNESS_WORKER_SANITIZER_H
#define HARNESS_WORKER_SANITIZER_H

#include "harness/model/fault.h"

// For the compiler; ends with NULL.
extern const char *const sanitizer_flags[];

// The path of one of clang's run-time libraries, such as "asan" and ".so"; NULL if it is not installed.
const char *clang_runtime(const char *name, const char *extension);

// Adds the sanitizers' options, and libraries to load first, with colons between, or NULL. Frees the old environment.
GStrv sanitizer_environment(GStrv environment, bool sanitized, const char *preloaded, bool names_places);

typedef struct SanitizerReport {
    char what[200];  // empty if there is no report
    char where[160]; // the innermost place in the user's code; may be empty
    bool first_stack_ended;
} SanitizerReport;

// Takes each line that a process prints.
void sanitizer_hear(SanitizerReport *report, const char *line);

// Replaces the fault of a process that has ended, if there was a report.
void sanitizer_explain(const SanitizerReport *report, Fault *fault);

#endif
