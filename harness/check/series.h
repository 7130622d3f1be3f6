// Checks variants on a series of small cases, and reports the gravest failure of each.
#ifndef HARNESS_CHECK_SERIES_H
#define HARNESS_CHECK_SERIES_H

#include "harness/check/verify.h"

enum {
    DEFAULT_RANDOM_CASES = 1000
};

typedef struct Series {
    const char *name;   // stands for the input in findings: "random"
    const char *source; // follows the number of cases in the heading: ", seed 1"
    uint32_t count;
    bool exhaustive; // else a slow variant gets fewer cases
    // NULL without an error leaves the case out.
    Workload *(*make)(const void *user, Random *random, uint32_t number, GError **error);
    const void *user;
    Reach reach;
} Series;

bool verify_series(const Verification *verification, const Series *series, GError **error);

// The problem's own hard cases, and mutations of the inputs that were given.
bool verify_random(const Verification *verification, uint32_t cases, bool exhaustive, GError **error);

#endif
