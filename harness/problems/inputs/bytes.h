// Any file as an input. An input is an iso_bytes, and a recipe is a size.
#ifndef HARNESS_PROBLEMS_INPUTS_BYTES_H
#define HARNESS_PROBLEMS_INPUTS_BYTES_H

#include "harness/model/problem.h"

extern const InputKind bytes_kind;
extern const SuiteInput bytes_suite[];
extern const CaseKind bytes_cases;
// An input implies one query.
extern const QueryKind whole_input;

#endif
