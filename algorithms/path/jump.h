// What the two searches share: nodes, and a queue in finder->queue.
#ifndef ISOBENCH_PATH_JUMP_H
#define ISOBENCH_PATH_JUMP_H

#include "path/region.h"

typedef struct jump_entry {
    int64_t estimate; // of the whole path
    uint32_t node;
    uint32_t cone; // see jump.c; 0 for the node itself
} jump_entry;

// What a corner of a kept mask sees, for all strings that come to it upwards, along its row or downwards.
typedef struct jump_view {
    enum {
        JUMP_UNSEEN,
        JUMP_LISTED,
        JUMP_TOO_WIDE
    } state;
    uint32_t first, end; // in kept->sights
    iso_rect box;        // around all that it sees
} jump_view;

typedef struct jump_search {
    iso_path_finder *finder;
    const path_region *region;
    path_nodes nodes;
    size_t queued;
    // For jump.c.
    uint32_t cone_count, tie_count;
    jump_view *listing; // if set, corners go into this view and not into the queue
} jump_search;

// The newest of equal entries comes first, which keeps to one of many equal paths.
static inline void jump_push(jump_search *search, jump_entry entry) {
    if (path_reserve(search->finder, &search->finder->queue, search->queued + 1, sizeof entry)) {
        jump_entry *heap = search->finder->queue.items;
        size_t hole = search->queued++;
        for (; hole > 0 && heap[(hole - 1) / 2].estimate >= entry.estimate; hole = (hole - 1) / 2) {
            heap[hole] = heap[(hole - 1) / 2];
        }
        heap[hole] = entry;
    }
}

static inline jump_entry jump_pop(jump_search *search) {
    jump_entry *heap = search->finder->queue.items;
    const jump_entry top = heap[0];
    const size_t count = --search->queued;
    size_t hole = 0;
    for (size_t child = 1; child < count; child = 2 * hole + 1) {
        child += heap[child + 1].estimate < heap[child].estimate;
        if (heap[child].estimate >= heap[count].estimate) {
            break;
        }
        heap[hole] = heap[child];
        hole = child;
    }
    heap[hole] = heap[count];
    return top;
}

// Returns the pixel's node if this is the cheapest way to it so far, and else 0. The start has the parent 0.
static inline uint32_t jump_improve(jump_search *search, uint32_t parent, iso_point pixel, int64_t cost) {
    const uint32_t index = path_node_at(search->finder, &search->nodes, pixel);
    if (index == 0 || cost >= search->nodes.array[index].cost) {
        return 0;
    }
    search->nodes.array[index].parent = parent != 0 ? parent : index;
    search->nodes.array[index].cost = cost;
    return index;
}

#endif
