#include "path/ags/rules.h"

void iso_ags_append_run(iso_path_finder *finder, iso_point from, iso_point to) {
    const iso_point step = path_heading(from, to);
    for (; !path_same(from, to); from = path_add(from, step)) {
        path_append(finder, &finder->pixels, from);
    }
}

void iso_ags_append_line(iso_path_finder *finder, iso_point from, iso_point to) {
    const path_line line = path_line_between(from, to);
    for (int32_t step = 1; step <= line.steps; step++) {
        path_append(finder, &finder->pixels, path_line_pixel(&line, step));
    }
}

void iso_ags_cut(iso_path_finder *finder, iso_point goal) {
    const size_t count = finder->pixels.count;
    int64_t nearest = INT64_MAX;
    for (size_t i = 0; i < count; i++) {
        const int64_t distance = iso_squared_distance(path_array(&finder->pixels)[i], goal);
        if (distance < nearest) {
            nearest = distance;
            finder->pixels.count = i + 1;
        }
    }
}

void iso_ags_go_straight(iso_path_finder *finder, const iso_path_query *query, iso_point end) {
    finder->pixels.count = 0;
    path_append(finder, &finder->pixels, query->from);
    iso_ags_append_line(finder, query->from, end);
    iso_ags_cut(finder, query->to);
    if (!finder->out_of_memory) {
        path_append(finder, &finder->waypoints, query->from);
        path_append(finder, &finder->waypoints, path_array(&finder->pixels)[finder->pixels.count - 1]);
    }
}

const size_t *iso_ags_retrace(iso_path_finder *finder) {
    if (finder->out_of_memory || !path_reserve(finder, &finder->places, finder->waypoints.count, sizeof(size_t))) {
        return NULL;
    }
    const iso_point *waypoints = path_array(&finder->waypoints);
    size_t *places = finder->places.data;
    places[0] = 0;
    finder->pixels.count = 1;
    for (size_t i = 1; i < finder->waypoints.count; i++) {
        iso_ags_append_line(finder, waypoints[i - 1], waypoints[i]);
        places[i] = finder->pixels.count - 1;
    }
    return finder->out_of_memory ? NULL : places;
}

void iso_ags_drop_repeats(iso_path_finder *finder) {
    iso_point *waypoints = path_array(&finder->waypoints);
    size_t kept = 1;
    for (size_t i = 1; i < finder->waypoints.count; i++) {
        if (!path_same(waypoints[i], waypoints[kept - 1])) {
            waypoints[kept++] = waypoints[i];
        }
    }
    finder->waypoints.count = kept;
}
