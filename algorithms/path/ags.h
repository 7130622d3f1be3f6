// What decides the waypoints of AGS, whichever way the search runs: its arithmetic, and the order of its ties.
#ifndef ISOBENCH_PATH_AGS_H
#define ISOBENCH_PATH_AGS_H

#include "path/finder.h"
#include "path/steps.h"

#include <math.h>

enum {
    AGS_MOST_HALVES = 65535, // distances are stored as whole half pixels, in 16 bits
};

static inline float ags_distance(iso_point a, iso_point b) {
    return sqrtf((float)iso_squared_distance(a, b));
}

// ---- The binary heap of libstdc++, move for move, as that orders equal keys. It lives in finder->queue.

typedef struct ags_entry {
    float key;
    uint32_t node;
} ags_entry;

static inline void ags_rise(ags_entry *heap, size_t hole, ags_entry entry) {
    for (; hole > 0 && heap[(hole - 1) / 2].key > entry.key; hole = (hole - 1) / 2) {
        heap[hole] = heap[(hole - 1) / 2];
    }
    heap[hole] = entry;
}

static inline void ags_push(iso_path_finder *finder, size_t *queued, ags_entry entry) {
    if (path_reserve(finder, &finder->queue, *queued + 1, sizeof entry)) {
        ags_rise(finder->queue.data, (*queued)++, entry);
    }
}

static inline uint32_t ags_pop(iso_path_finder *finder, size_t *queued) {
    ags_entry *heap = finder->queue.data;
    const uint32_t node = heap[0].node;
    const size_t count = --*queued;
    size_t hole = 0;
    for (size_t right = 2; right < count; right = 2 * hole + 2) {
        const size_t child = right - (heap[right].key > heap[right - 1].key);
        heap[hole] = heap[child];
        hole = child;
    }
    if (2 * hole + 2 == count) {
        heap[hole] = heap[count - 1];
        hole = count - 1;
    }
    ags_rise(heap, hole, heap[count]);
    return node;
}

// ---- Paths of single pixels, in finder->pixels.

// Appends the pixels of a straight or diagonal run, without its last.
void iso_ags_append_run(iso_path_finder *finder, iso_point from, iso_point to);

// Appends the pixels of a line, without its first.
void iso_ags_append_line(iso_path_finder *finder, iso_point from, iso_point to);

// Ends the path at its first pixel that is nearest to the goal.
void iso_ags_cut(iso_path_finder *finder, iso_point goal);

// The answer where the line from the start to `end` is clear. The engine cuts that line too, and does not check the
// shorter one, which may have other pixels.
void iso_ags_go_straight(iso_path_finder *finder, const iso_path_query *query, iso_point end);

// Replaces the path with the lines between the waypoints. Returns each waypoint's place in it, or NULL without memory.
const size_t *iso_ags_retrace(iso_path_finder *finder);

// Removes each waypoint that is the same as the one before it.
void iso_ags_drop_repeats(iso_path_finder *finder);

// The whole of the engine's method.
path_method iso_ags_walk;

#endif
