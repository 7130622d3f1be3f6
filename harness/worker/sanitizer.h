// Runs plug-ins that were built with AddressSanitizer or UndefinedBehaviorSanitizer, and reads their reports.
#ifndef HARNESS_WORKER_SANITIZER_H
#define HARNESS_WORKER_SANITIZER_H

#include "harness/model/fault.h"

// For the compiler; ends with NULL.
extern const char *const sanitizer_flags[];

// The library that a process must start with if it is to load this plug-in; NULL if it needs none, or has it already.
const char *sanitizer_runtime(const char *plugin);

bool is_sanitized(const char *plugin);

// The path of one of clang's run-time libraries, such as "asan" and ".so"; NULL if it is not installed.
const char *clang_runtime(const char *name, const char *extension);

// Adds what a process needs to run these libraries first, which have colons between them. Frees the old environment.
GStrv sanitizer_environment(GStrv environment, const char *preloaded, bool names_places);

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
