// Results for people to read.
#ifndef HARNESS_REPORT_REPORT_H
#define HARNESS_REPORT_REPORT_H

#include "harness/results/statistics.h"

#include <stdio.h>

// Writes summary.md, report.html, report.md and plots/ into the folder. If `trimmed`, plots/ has only report.md's
// images.
bool report_write(const Results *results, const char *folder, bool trimmed, GError **error);

// A table per case, where the report is, and the summary: for a terminal or a log.
void report_print(const Results *results, const char *folder, FILE *stream);

// What a run of `ab` comes to.
typedef struct Gist {
    bool differs;     // in any answer, allowed or not
    Estimate speedup; // of the variant whose speed has changed most
} Gist;

Gist report_gist(const Results *results);

// The exports and the reports.
bool report_publish(const Results *results, const char *folder, GError **error);

#endif
