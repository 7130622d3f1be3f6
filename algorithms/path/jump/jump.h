#ifndef ISOBENCH_PATH_JUMP_H
#define ISOBENCH_PATH_JUMP_H

#include "path/region.h"

// Leaves the turns of a shortest path by steps to the region's end in finder->waypoints.
void iso_jump_search(iso_path_finder *finder, const path_region *region, iso_point start);

// A corridor is the spans that a walk passes, from the end's back to the start's. It is in finder->places.
// This replaces finder->waypoints with the taut string through its `count` spans.
void iso_jump_pull_tight(iso_path_finder *finder, const path_region *region, iso_point start, size_t count);

#endif
