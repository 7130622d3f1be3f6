// What `verify` found out about one variant on one input, as text and as JSON.
#ifndef HARNESS_CHECK_FINDING_H
#define HARNESS_CHECK_FINDING_H

#include "datasets/common/json_writer.h"
#include "harness/check/trial.h"

// How far a guided search got; all zero for any other check.
typedef struct Reach {
    uint64_t runs;
    uint64_t reached, branches; // in the user's source files
} Reach;

typedef struct Finding {
    char *input; // "random" for the adversarial cases
    double scale;
    const Variant *variant;
    Standard standard;
    Outcome outcome;    // without its answers
    uint32_t cases;     // random ones that were judged; 0 for an input
    uint32_t set_aside; // random ones that were not
    size_t queries;     // that there were; the outcome tells how many were checked
    Reach reach;
    char *smallest;       // a description and a drawing of the shrunk failure; may be NULL
    char *counterexample; // its folder; may be NULL
} Finding;

// An empty list of Findings.
GPtrArray *findings_new(void);

// Every variant has passed all that was judged, and something was.
bool findings_all_passed(const GPtrArray *findings);

// A row of a table whose names are `name_width` wide, and under it any counterexample.
void finding_print(const Finding *finding, int name_width, FILE *stream);

void findings_write_json(const GPtrArray *findings, uint64_t seed, FILE *stream);

// The members "verdict", "counts", "fault" and "detail".
void outcome_write_json(const Outcome *outcome, const Variant *variant, JsonWriter *json);

#endif
