// Exact walks, pulled tight. A flood over spans finds the end, so a blocked goal costs no more than an open one. If the
// line to it is not clear, the walk needs a corridor of spans: the flood's own where there is nothing to go round on
// either side, and otherwise that of a jump point search (search.c). A string is then pulled through it (tighten.c).
// Time grows with the rows that the start can reach, and with the corners on the way. It keeps 2 bits a pixel, and a
// little for each span and corner.
#include "path/jump/jump.h"

static void jump_add_span(iso_path_finder *finder, size_t *count, uint32_t span) {
    if (path_reserve(finder, &finder->places, *count + 1, sizeof span)) {
        ((uint32_t *)finder->places.data)[(*count)++] = span;
    }
}

static size_t jump_follow_steps(iso_path_finder *finder, iso_point pixel) {
    size_t count = 0;
    jump_add_span(finder, &count, path_span_at(finder, pixel.x, pixel.y));
    for (size_t i = finder->waypoints.count; i-- > 0;) {
        const iso_point turn = path_array(&finder->waypoints)[i];
        for (const iso_point step = path_heading(pixel, turn); pixel.y != turn.y;) {
            pixel = path_add(pixel, step);
            jump_add_span(finder, &count, path_span_at(finder, pixel.x, pixel.y));
        }
        pixel = turn;
    }
    return count;
}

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

static void jump_go_round(iso_path_finder *finder, const iso_mask *mask, path_region *region, iso_point start) {
    if (region->has_holes && iso_path_add_columns(finder, mask, region)) {
        iso_jump_search(finder, region, start);
    }
    if (!finder->out_of_memory) {
        const size_t count =
            region->has_holes ? jump_follow_steps(finder, region->end) : jump_follow_flood(finder, region->end);
        iso_jump_pull_tight(finder, region, start, count);
    }
}

static void jump_walk(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query) {
    path_region region = {.end = query->to};
    if (!iso_path_is_clear(mask, query, query->from, query->to)) {
        if (!iso_path_explore(finder, mask, query, &region)) {
            return;
        }
        iso_point obstacle = region.end;
        if (path_same(region.end, query->to) ||
            !iso_path_plane_is_clear(&region.rows, query->from, region.end, &obstacle)) {
            jump_go_round(finder, mask, &region, query->from);
            return;
        }
    }
    path_append(finder, &finder->waypoints, query->from);
    path_append(finder, &finder->waypoints, region.end);
}

static void jump_walk_by_steps(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query) {
    path_region region;
    if (iso_path_explore(finder, mask, query, &region) && iso_path_add_columns(finder, mask, &region)) {
        iso_jump_search(finder, &region, query->from);
    }
}

iso_status iso_path_jump_steps(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query,
                               iso_waypoints *walk) {
    return iso_path_answer(jump_walk_by_steps, finder, mask, query, walk);
}

iso_status iso_path_jump(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query,
                         iso_waypoints *walk) {
    return iso_path_answer(jump_walk, finder, mask, query, walk);
}
