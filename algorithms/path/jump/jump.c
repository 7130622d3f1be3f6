// Exact walks, pulled tight. A flood over spans finds the end, so a blocked goal costs no more than an open one. If the
// line to it is not clear, a search that jumps from corner to corner finds the shortest string (cones.c), and a last
// pass takes up the slack that whole pixels leave (polish.c). Time grows with the rows that the start can reach, and
// with the corners on the way. It keeps a bit a pixel, and a little for each span and corner.
#include "path/jump/jump.h"

static void jump_walk(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query) {
    path_region region = {.end = query->to};
    if (!iso_path_is_clear(mask, query, query->from, query->to)) {
        if (!iso_path_explore(finder, mask, query, &region)) {
            return;
        }
        iso_point obstacle = region.end;
        if (path_same(region.end, query->to) ||
            !iso_path_plane_is_clear(&region.rows, query->from, region.end, &obstacle)) {
            iso_jump_find_string(finder, &region, query->from);
            if (!finder->out_of_memory) {
                iso_jump_polish(&finder->waypoints, &region.rows);
            }
            return;
        }
    }
    path_append(finder, &finder->waypoints, query->from);
    path_append(finder, &finder->waypoints, region.end);
}

iso_status iso_path_jump(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query,
                         iso_waypoints *walk) {
    return iso_path_answer(jump_walk, finder, mask, query, walk);
}
