// How much time a run spends on each part of a case.
#ifndef HARNESS_MEASURE_PACE_H
#define HARNESS_MEASURE_PACE_H

#include "harness/model/problem.h"

typedef struct Pace {
    Effort effort;
    uint32_t processes; // fresh workers per variant
    uint32_t rounds;    // in each of them
    double round_seconds;
    double stretch;         // a slow variant's round may last this many times as long, to hold enough queries
    double case_seconds;    // after this, no further process is started once there are enough for an interval
    double check_seconds;   // for a reference, and for a variant's check
    double latency_seconds; // for timing a variant's queries one by one
    uint32_t random_cases;  // that `run` checks per problem
} Pace;

// --quick; `run`; and `bench` or `run --full`.
extern const Pace quick_pace, brisk_pace, thorough_pace;

#endif
