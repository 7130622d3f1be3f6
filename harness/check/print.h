// Findings as `verify` prints them: as text, and as JSON.
#ifndef HARNESS_CHECK_PRINT_H
#define HARNESS_CHECK_PRINT_H

#include "datasets/common/json.h"
#include "harness/check/trial.h"

// `stream` may be NULL.
void print_heading(const char *title, const char *description, FILE *stream);

// A row of a table whose names are `name_width` wide, and under it any counterexamples.
void finding_print(const Finding *finding, const Trial *trial, int name_width, FILE *stream);

void findings_write_json(const GPtrArray *findings, uint64_t seed, FILE *stream);

// The members "verdict", "counts", "fault" and "detail".
void verdict_write_json(const Finding *finding, const char *detail, JsonWriter *json);

#endif
