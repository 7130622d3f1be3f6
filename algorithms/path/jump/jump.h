#ifndef ISOBENCH_PATH_JUMP_H
#define ISOBENCH_PATH_JUMP_H

#include "path/region.h"

// A corridor is the spans that a walk passes, from the end's back to the start's. It is in finder->places.
static inline void jump_add_span(iso_path_finder *finder, size_t *count, uint32_t span) {
    if (path_reserve(finder, &finder->places, *count + 1, sizeof span)) {
        ((uint32_t *)finder->places.data)[(*count)++] = span;
    }
}

// Finds the corridor of a shortest path by steps, and returns its count.
size_t iso_jump_search(iso_path_finder *finder, const path_region *region, iso_point start);

// From the corridor to finder->waypoints.
void iso_jump_pull_tight(iso_path_finder *finder, const path_region *region, iso_point start, size_t count);

#endif
