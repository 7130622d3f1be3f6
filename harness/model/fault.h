// What a variant can do wrong, other than giving a wrong answer.
#ifndef HARNESS_MODEL_FAULT_H
#define HARNESS_MODEL_FAULT_H

#include "harness/model/verdict.h"
#include "harness/model/workload.h"

#include <glib.h>

typedef enum FaultKind {
    FAULT_NONE,
    FAULT_CRASH,
    FAULT_EXIT,
    FAULT_HANG,
    FAULT_GAVE_UP, // returned a status other than ISO_OK
    FAULT_RUBBISH,
    FAULT_WROTE_INPUT,
    FAULT_STRAY_ACCESS,
    FAULT_UNREPEATABLE,
    FAULT_THREADS,
    FAULT_SANITIZER,
    FAULT_REJECTED, // said that the input is not one for it
    FAULT_HARNESS,  // not the variant's doing: no memory for the input, no such program
    FAULT_KINDS,
} FaultKind;

// Plain data, so that it can be copied and sent.
typedef struct Fault {
    FaultKind kind;
    char detail[400]; // completes a sentence about the variant: "exited with status 3"
} Fault;

// Returns false.
bool fault_set(Fault *fault, FaultKind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

// From the wait status of a process that has ended.
void fault_set_from_exit(Fault *fault, int status);

// For `verify --json` and case.json; NULL for none.
const char *fault_name(FaultKind kind);

Verdict fault_verdict(FaultKind kind);

// A rejection is a way to answer, and no other fault is.
static inline bool fault_is_death(FaultKind kind) {
    return kind != FAULT_NONE && kind != FAULT_REJECTED;
}

// Stands among a variant's answers for a query that it rejected, or died on. No problem's own code may be given one.
Answer fault_answer(FaultKind kind);

// FAULT_NONE for a real answer.
FaultKind answer_fault(Answer answer);

// The first query without a real answer, or else their number.
size_t answers_find_fault(const Answers *answers);

#endif
