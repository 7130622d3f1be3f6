// What one thread of a batch has to itself: its scratch, and a fenced buffer for its answers.
#ifndef HARNESS_WORKER_LANE_H
#define HARNESS_WORKER_LANE_H

#include "harness/worker/fence.h"
#include "isobench/function.h"

typedef struct Lane {
    _Alignas(128) iso_output output; // no two lanes share a cache line
    void *scratch;
    Fence buffer; // the output's memory, with a margin on either side
    bool has_scratch, watched, overran;
} Lane;

// Touches the memory, so that no query pays for its page faults. The output grows beyond it where a variant asks.
bool lane_open(Lane *lane, size_t capacity);

// For one answer that is not timed: poisons the margins around `capacity` bytes, and those too if `whole`. What the
// variant reserves beyond them is poisoned as it goes, so that a byte that it leaves unwritten shows.
void lane_watch(Lane *lane, size_t capacity, bool whole);

// Ends the watch.
bool lane_stayed_inside(Lane *lane);

#endif
