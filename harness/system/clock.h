// The clock for deadlines, budgets and single queries. Batches are timed by stopwatch.h.
#ifndef HARNESS_SYSTEM_CLOCK_H
#define HARNESS_SYSTEM_CLOCK_H

#include <stdint.h>
#include <sys/resource.h>
#include <time.h>

static inline int64_t clock_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

// The calling thread's processor time.
static inline double clock_thread_nanoseconds(void) {
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec * 1e9 + (double)used.tv_nsec;
}

// How often it has given up its processor of its own accord.
static inline long clock_thread_sleeps(void) {
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
}

static inline double clock_seconds(void) {
    return (double)clock_nanoseconds() * 1e-9;
}

#endif
