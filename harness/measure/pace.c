#include "harness/measure/benchmark.h"

#include <math.h>

const Pace quick_pace = {.effort = EFFORT_QUICK,
                         .processes = 4,
                         .rounds = 4,
                         .round_seconds = 0.003,
                         .stretch = 4,
                         .precision = 0.3,
                         .case_seconds = 3,
                         .patience = 10,
                         .run_seconds = 12,
                         .check_seconds = 0.1,
                         .latency_seconds = 0.02,
                         .random_cases = 100};

const Pace brisk_pace = {.effort = EFFORT_NORMAL,
                         .processes = 5,
                         .rounds = 4,
                         .round_seconds = 0.004,
                         .stretch = 5,
                         .precision = 0.2,
                         .case_seconds = 6,
                         .patience = 40,
                         .run_seconds = 70,
                         .check_seconds = 0.12,
                         .latency_seconds = 0.04,
                         .random_cases = 300};

// Somebody is waiting for the answer; --patience gives an undecided gate more time.
const Pace waiting_pace = {.effort = EFFORT_NORMAL,
                           .processes = 5,
                           .rounds = 4,
                           .round_seconds = 0.004,
                           .stretch = 5,
                           .precision = 0.2,
                           .case_seconds = 6,
                           .patience = 18,
                           .run_seconds = 55,
                           .check_seconds = 0.12,
                           .latency_seconds = 0.04};

const Pace thorough_pace = {.effort = EFFORT_FULL,
                            .processes = 6,
                            .rounds = 4,
                            .round_seconds = 0.008,
                            .stretch = 8,
                            .precision = 0.1,
                            .case_seconds = 20,
                            .patience = 60,
                            .run_seconds = 100,
                            .check_seconds = 0.3,
                            .latency_seconds = 0.1,
                            .random_cases = 1000};

// Only judged queries are timed, and a router that takes milliseconds needs hundreds for a narrow interval.
const Pace headline_pace = {.effort = EFFORT_FULL,
                            .processes = 6,
                            .rounds = 6,
                            .round_seconds = 0.008,
                            .stretch = 64,
                            .precision = 0.1,
                            .case_seconds = 240,
                            .run_seconds = INFINITY,
                            .check_seconds = 5,
                            .latency_seconds = 0.1};

Pace pace_among(const Pace *pace, size_t cases) {
    Pace own = *pace;
    own.case_seconds = fmin(pace->case_seconds, pace->run_seconds / (double)cases);
    own.whole_patience = pace->patience;
    own.patience = fmin(pace->patience, 2 * pace->run_seconds / (double)cases);
    return own;
}
