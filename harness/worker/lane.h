// What one thread of a batch has to itself: its scratch, and a fenced buffer for its answers.
#ifndef HARNESS_WORKER_LANE_H
#define HARNESS_WORKER_LANE_H

#include "harness/worker/fence.h"
#include "isobench/function.h"

typedef struct Lane {
    _Alignas(128) iso_output output; // no two lanes share a cache line
    void *scratch;
    Fence buffer;    // the output's memory, with a margin on either side
    size_t promised; // the capacity that it was opened with
    size_t kept;     // the bytes of earlier answers, before the output
    bool has_scratch, watched, overran;
} Lane;

// Touches the memory, so that no query pays for its page faults. The output grows beyond it where a variant asks.
bool lane_open(Lane *lane, size_t capacity);

// Makes room for an answer of this size after `spare` bytes of earlier ones.
bool lane_widen(Lane *lane, size_t answer, size_t spare);

// Moves the output on, so that the next answer leaves this one as it is. Rewind before more than `spare` are kept.
static inline size_t lane_keep(Lane *lane, size_t bytes) {
    lane->output.data += bytes;
    lane->output.capacity -= bytes;
    return lane->kept += bytes;
}

// Returns the first of the answers that were kept.
uint8_t *lane_rewind(Lane *lane);

// For one answer that is not timed: poisons the margins around `capacity` bytes, and those too if `whole`. What the
// variant reserves beyond them is poisoned as it goes, so that a byte that it leaves unwritten shows.
void lane_watch(Lane *lane, size_t capacity, bool whole);

// Replaces the output by the answer that stands for a rejection.
void lane_reject(Lane *lane);

// Ends the watch.
bool lane_stayed_inside(Lane *lane);

#endif
