// Results for people to read.
#ifndef HARNESS_REPORT_REPORT_H
#define HARNESS_REPORT_REPORT_H

#include "harness/results/results.h"

#include <stdio.h>

// Writes report.html, report.md and plots/ into the folder.
bool report_write(const Results *results, const char *folder, GError **error);

// A table per case, for a terminal or a log.
void report_print(const Results *results, FILE *stream);

// The exports and the reports.
bool report_publish(const Results *results, const char *folder, GError **error);

#endif
