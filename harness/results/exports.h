// Results for other programs to read. docs/results.md describes the columns.
#ifndef HARNESS_RESULTS_EXPORTS_H
#define HARNESS_RESULTS_EXPORTS_H

#include "harness/results/results.h"

#include <stdio.h>

void export_summary(const Results *results, FILE *stream);
void export_ratios(const Results *results, FILE *stream);
void export_google_benchmark(const Results *results, FILE *stream);

// Those three, as summary.csv, ratios.csv and benchmark.json.
bool results_export(const Results *results, const char *folder, GError **error);

#endif
