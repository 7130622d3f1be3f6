#ifndef ISOBENCH_PATH_AGS_FAST_H
#define ISOBENCH_PATH_AGS_FAST_H

#include "path/ags/rules.h"
#include "path/region.h"

// Both searches return false if they ran out of memory, or of the distance that AGS can store.

// Leaves the engine's path to a pixel of the region in finder->pixels.
bool iso_ags_fast_find(iso_path_finder *finder, const path_region *region, iso_point start, iso_point goal);

// Of the pixels as near to the goal as region->end, finds the one that the engine meets first.
bool iso_ags_fast_break_tie(iso_path_finder *finder, const path_region *region, const iso_path_query *query,
                            iso_point *end);

// From finder->pixels to finder->waypoints.
void iso_ags_fast_smooth(iso_path_finder *finder, const path_region *region);

#endif
