// How much time a run spends on each part of a case.
#ifndef HARNESS_MEASURE_PACE_H
#define HARNESS_MEASURE_PACE_H

#include "harness/model/problem.h"

typedef struct Pace {
    Effort effort;
    uint32_t processes; // fresh workers per variant, unless more are needed or time runs out
    uint32_t rounds;    // in each of them
    double round_seconds;
    double stretch;         // a slow variant's round may last this many times as long, to hold enough queries
    double precision;       // further processes are started for a speed-up that is not known within this share
    double case_seconds;    // but not after this
    double patience;        // or, for a gate that cannot tell, after this
    double whole_patience;  // what `patience` was before the cases shared it
    double run_seconds;     // the cases of a large run share this instead, or twice this for a gate
    double check_seconds;   // for a reference, and for a variant's check
    double latency_seconds; // for timing a variant's queries one by one
    uint32_t random_cases;  // that `run` checks per problem
} Pace;

// --quick; `run`; `ab`; `bench` or `run --full`; and the latter's main cases, which do not share their time.
extern const Pace quick_pace, brisk_pace, waiting_pace, thorough_pace, headline_pace;

// For one of so many cases.
Pace pace_among(const Pace *pace, size_t cases);

#endif
