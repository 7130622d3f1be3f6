// What is timed after a process's rounds, on one thread: single queries, and the problem's probes.
#ifndef HARNESS_MEASURE_DETAILS_H
#define HARNESS_MEASURE_DETAILS_H

#include "harness/measure/timed.h"

// For a variant at the case's first thread count. The opening goes first, as its state may be new.
void time_details(TimedCase *all, TimedVariant *timed, Sample opening, uint32_t process);

// Gives the measurements their latencies, and the case a chart of time against difficulty, if the problem has that.
void summarise_details(const TimedCase *all);

#endif
