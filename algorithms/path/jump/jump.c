// Exact walks, pulled tight. A flood over spans finds the end, so a blocked goal costs no more than an open one. If the
// line to it is not clear, the walk needs a corridor of spans: the flood's own where there is nothing to go round on
// either side, and otherwise that of a jump point search (search.c). A string is then pulled through it (tighten.c).
// Time grows with the rows that the start can reach, and with the corners on the way. It keeps 2 bits a pixel, and a
// little for each span and corner.
#include "path/jump/jump.h"

static size_t jump_follow_flood(iso_path_finder *finder, iso_point end) {
    const path_span *spans = finder->spans.data;
    size_t count = 0;
    for (uint32_t span = path_span_at(finder, end.x, end.y);; span = spans[span].parent) {
        jump_add_span(finder, &count, span);
        if (spans[span].parent == span) {
            return count;
        }
    }
}

static void jump_walk(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query) {
    path_region region;
    iso_point end = query->to;
    if (!iso_path_is_clear(mask, query, query->from, end)) {
        if (!iso_path_explore(finder, mask, query, &region)) {
            return;
        }
        end = region.end;
        iso_point obstacle = end;
        if (path_same(end, query->to) || !iso_path_plane_is_clear(&region.rows, query->from, end, &obstacle)) {
            if (region.has_holes && !iso_path_add_columns(finder, mask, &region)) {
                return;
            }
            const size_t count =
                region.has_holes ? iso_jump_search(finder, &region, query->from) : jump_follow_flood(finder, end);
            if (!finder->out_of_memory) {
                iso_jump_pull_tight(finder, &region, query->from, count);
            }
            return;
        }
    }
    path_append(finder, &finder->waypoints, query->from);
    path_append(finder, &finder->waypoints, end);
}

iso_status iso_path_jump(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query,
                         iso_waypoints *walk) {
    return iso_path_answer(jump_walk, finder, mask, query, walk);
}
