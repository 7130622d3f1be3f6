// The very waypoints of `ags`, with less work.
// - The engine searches everything for a goal that it cannot reach, only to learn the nearest pixel. That search meets
//   every reachable pixel, so a flood over spans gives the same one. Only among equally near pixels does the order of
//   the search matter, and then it runs just until it meets the first.
// - Runs go 64 pixels at a time (search.c), and smoothing traces few of its lines (smooth.c).
// Time grows with the rows that the start can reach, and with the engine's nodes. It keeps 2 bits a pixel, and those.
#include "path/ags_fast/ags_fast.h"

// Returns false where the engine's limit on distance may have a say.
static bool ags_fast_try(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query) {
    path_region region;
    if (!iso_path_explore(finder, mask, query, &region)) {
        return false;
    }
    if (iso_squared_distance(query->from, query->to) == iso_squared_distance(region.end, query->to)) {
        return true;
    }
    iso_point end = region.end;
    const bool tied = region.end_is_tied;
    if (tied &&
        !(iso_path_add_columns(finder, mask, &region) && iso_ags_fast_break_tie(finder, &region, query, &end))) {
        return false;
    }
    iso_point obstacle = end;
    if (!path_same(end, query->to) && iso_path_plane_is_clear(&region.rows, query->from, end, &obstacle)) {
        if (3 * path_line_between(query->from, end).steps > AGS_MOST_HALVES) {
            return false;
        }
        if (tied) {
            iso_ags_go_straight(finder, query, end);
        } else {
            path_append(finder, &finder->waypoints, query->from);
            path_append(finder, &finder->waypoints, end);
        }
        return true;
    }
    if (!(tied || iso_path_add_columns(finder, mask, &region)) ||
        !iso_ags_fast_find(finder, &region, query->from, end)) {
        return false;
    }
    if (tied) {
        iso_ags_cut(finder, query->to);
    }
    iso_ags_fast_smooth(finder, &region);
    return true;
}

static void ags_fast_walk(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query) {
    if (iso_path_is_clear(mask, query, query->from, query->to)) {
        path_append(finder, &finder->waypoints, query->from);
        path_append(finder, &finder->waypoints, query->to);
    } else if (!ags_fast_try(finder, mask, query) && !finder->out_of_memory) {
        iso_ags_walk(finder, mask, query);
    }
}

iso_status iso_path_ags_fast(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query,
                             iso_waypoints *walk) {
    return iso_path_answer(ags_fast_walk, finder, mask, query, walk);
}
