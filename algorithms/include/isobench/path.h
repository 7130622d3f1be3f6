// Walks across a mask, as a list of waypoints. docs/path.md has the rules for steps and straight lines.
//
// Each call reads the mask as it is then, so its pixels and its areas may change freely between calls, unless the
// finder keeps it.
#ifndef ISOBENCH_PATH_H
#define ISOBENCH_PATH_H

#include "isobench/walkable.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct iso_path_query {
    iso_point from, to;      // may lie outside the mask, with coordinates within plus or minus ISO_MAX_START
    const iso_rect *blocked; // cut out of the mask for this walk, such as other characters; may reach outside it
    size_t blocked_count;
} iso_path_query;

// From the start to the end. There are none if there is no walk, and otherwise at least two.
typedef struct iso_waypoints {
    const iso_point *points; // the finder's, until its next call
    size_t count;
} iso_waypoints;

// Working memory, for masks of any size and one thread at a time. It grows to what the hardest walk so far needed.
typedef struct iso_path_finder iso_path_finder;
iso_status iso_path_finder_create(const iso_context *context, iso_path_finder **finder);
void iso_path_finder_destroy(iso_path_finder *finder); // accepts NULL

// Reads a mask once, for all calls of iso_path_jump with it, which then also remember what its corners see. Call it
// again after changing a pixel, and with NULL before the pixels are freed. Any other mask, or this one with other areas
// switched, is read afresh by each call. It fails as a walk does, and then keeps nothing.
iso_status iso_path_finder_keep(iso_path_finder *finder, const iso_mask *mask);

// Each finder fails with ISO_OUT_OF_MEMORY, ISO_TOO_LARGE for a side above ISO_MAX_MASK_SIDE, or
// ISO_INVALID_ARGUMENT for a side below 1, rows that overlap or a coordinate out of range. There are then no waypoints,
// and the finder can still be used.
typedef iso_status iso_path_function(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query,
                                     iso_waypoints *walk);

// Exact: to the reachable pixel nearest to the goal, and no longer than the shortest path by steps. A start that is not
// open has no walk. Use `jump`, which also pulls the walk tight. The other two give the turns of a shortest path by
// steps: `jump_steps` for a game on tiles, and `flood` as the plain reference.
iso_path_function iso_path_jump, iso_path_jump_steps, iso_path_flood;

// The waypoints of Adventure Game Studio from 3.5.0, defects included. Use `ags_fast`; `ags` is the engine's method.
iso_path_function iso_path_ags_fast, iso_path_ags;

// Whether a pixel is walkable and in none of the query's rectangles.
bool iso_path_is_open(const iso_mask *mask, const iso_path_query *query, iso_point pixel);

// Whether the straight line from `a` to `b` can be walked. The line back may have other pixels.
bool iso_path_is_clear(const iso_mask *mask, const iso_path_query *query, iso_point a, iso_point b);

// How far that line can be walked, as by WalkStraight in AGS: `b` if it is clear. `b` may lie outside the mask. Returns
// false, and writes nothing, if `a` is not open or a coordinate of `b` is beyond plus or minus ISO_MAX_START.
bool iso_path_last_clear(const iso_mask *mask, const iso_path_query *query, iso_point a, iso_point b, iso_point *last);

// In pixels.
double iso_path_length(iso_waypoints walk);

#ifdef __cplusplus
}
#endif

#endif
