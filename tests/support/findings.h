// Reads what `verify --json` printed.
#ifndef TESTS_SUPPORT_FINDINGS_H
#define TESTS_SUPPORT_FINDINGS_H

#include "datasets/common/json.h"
#include "tests/support/support.h"

// For yajl_tree_free.
JsonValue *parse_findings(const Run *run);

size_t count_findings(JsonValue *findings);
JsonValue *finding_at(JsonValue *findings, size_t index);

// The first about this variant, which must exist.
JsonValue *finding_of(JsonValue *findings, const char *variant);

// NULL for a null.
const char *finding_text(JsonValue *finding, const char *key);

int64_t finding_count(JsonValue *finding, const char *verdict);

// The text of a file of its counterexample, for g_free.
char *counterexample_file(JsonValue *finding, const char *name);

#endif
