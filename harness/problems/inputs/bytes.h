// Any file as an input. A recipe is a size, and variants get an iso_bytes.
#ifndef HARNESS_PROBLEMS_INPUTS_BYTES_H
#define HARNESS_PROBLEMS_INPUTS_BYTES_H

#include "harness/model/problem.h"

extern const InputKind bytes_kind;
extern const SuiteInput bytes_suite[];
extern const CaseKind bytes_cases;
// A file implies one query. A generated input has many, each with bytes of its own.
extern const QueryKind piece_queries;

#endif
