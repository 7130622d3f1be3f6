// Results for people to read.
#ifndef HARNESS_REPORT_REPORT_H
#define HARNESS_REPORT_REPORT_H

#include "harness/results/statistics.h"

#include <stdio.h>

// Writes the exports, summary.md, report.html, report.md and plots/ into the folder. If `trimmed`, plots/ has only
// report.md's images.
bool report_write(const Results *results, const char *folder, bool trimmed, GError **error);

// A table per case, where the report is, and the summary: for a terminal or a log.
void report_print(const Results *results, const char *folder, FILE *stream);

// One of a project's benchmarks, with its results or else the error that stopped it.
typedef struct NamedRun {
    const char *name;
    Results *results;
    const char *error;
} NamedRun;

// Writes one summary.md with a row for each NamedRun, the worst first, and prints the same.
bool report_project(const GPtrArray *runs, const char *command, const char *folder, FILE *stream, GError **error);

typedef enum StepOutcome {
    STEP_UNTRIED,
    STEP_UNBUILT,
    STEP_SAME,
    STEP_UNDECIDED,
    STEP_FASTER,
    STEP_SLOWER,
    STEP_DIFFERENT,
} StepOutcome;

const char *step_outcome_name(StepOutcome outcome);

// A commit against the last one before it that was tried and builds.
typedef struct Step {
    StepOutcome outcome;
    Estimate speedup;
    Results *results; // of the run that confirmed a change
} Step;

// A benchmark along a line of commits.
typedef struct Trace {
    const char *name;
    Words ids; // the oldest first
    const char **subjects;
    guint count;
    Step *steps;
    Step ends;         // the last commit that builds against the first
    const Step *merge; // that brought this line, which then starts with the commit that it left; mostly NULL
} Trace;

// Writes history.csv, summary.md, report.html and plots/ for Traces, and prints the summary.
bool report_history(const GPtrArray *traces, const char *command, bool tried_all, const char *folder, FILE *stream,
                    GError **error);

#endif
