// The rules of a walk, written apart from the library's, and what the tests hold answers to.
#ifndef TESTS_ALGORITHMS_PATH_WALKS_H
#define TESTS_ALGORITHMS_PATH_WALKS_H

#include "isobench/path.h"
#include "tests/support/support.h"

#include <math.h>

static inline bool is_open(const iso_mask *mask, const iso_path_query *query, int32_t x, int32_t y) {
    bool open = iso_mask_is_walkable(mask, (iso_point){x, y});
    for (size_t i = 0; i < query->blocked_count; i++) {
        open = open && !iso_rect_contains(query->blocked[i], (iso_point){x, y});
    }
    return open;
}

// From an open pixel.
static inline iso_point last_clear(const iso_mask *mask, const iso_path_query *query, iso_point from, iso_point to) {
    const int32_t steps = MAX(ABS(to.x - from.x), ABS(to.y - from.y));
    iso_point at = from;
    for (int32_t i = 1; i <= steps; i++) {
        const int32_t x = (int32_t)floor(from.x + 0.5 + i * trunc((to.x - from.x) * 65536.0 / steps) / 65536);
        const int32_t y = (int32_t)floor(from.y + 0.5 + i * trunc((to.y - from.y) * 65536.0 / steps) / 65536);
        if (!is_open(mask, query, x, y) || !(is_open(mask, query, x, at.y) || is_open(mask, query, at.x, y))) {
            break;
        }
        at = (iso_point){x, y};
    }
    return at;
}

static inline bool is_clear(const iso_mask *mask, const iso_path_query *query, iso_point from, iso_point to) {
    return is_open(mask, query, from.x, from.y) && iso_squared_distance(last_clear(mask, query, from, to), to) == 0;
}

static inline iso_path_finder *new_finder(iso_cpu most) {
    iso_context context = iso_default_context();
    context.cpu = most == ISO_CPU_AVX2 || context.cpu == ISO_CPU_PORTABLE ? context.cpu : most;
    iso_path_finder *finder = NULL;
    g_assert_cmpint(iso_path_finder_create(&context, &finder), ==, ISO_OK);
    return finder;
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(iso_path_finder, iso_path_finder_destroy)

static inline iso_waypoints walk_with(iso_path_function *find, iso_path_finder *finder, const iso_mask *mask,
                                      const iso_path_query *query) {
    iso_waypoints walk;
    g_assert_cmpint(find(finder, mask, query, &walk), ==, ISO_OK);
    return walk;
}

// For g_free.
static inline char *walk_text(iso_waypoints walk) {
    GString *text = g_string_new("");
    for (size_t i = 0; i < walk.count; i++) {
        g_string_append_printf(text, "%s%d:%d", i > 0 ? " " : "", walk.points[i].x, walk.points[i].y);
    }
    return g_string_free(text, false);
}

static inline void assert_walk(iso_waypoints walk, const char *wanted) {
    g_autofree char *text = walk_text(walk);
    g_assert_cmpstr(text, ==, wanted);
}

static inline void assert_exact(const iso_mask *mask, const iso_path_query *query, iso_waypoints walk, iso_point end,
                                double longest) {
    g_assert_cmpuint(walk.count, >=, 2);
    g_assert_cmpint(iso_squared_distance(walk.points[0], query->from), ==, 0);
    g_assert_cmpint(iso_squared_distance(walk.points[walk.count - 1], end), ==, 0);
    for (size_t i = 1; i < walk.count; i++) {
        g_assert_true(is_clear(mask, query, walk.points[i - 1], walk.points[i]));
    }
    g_assert_cmpfloat(iso_path_length(walk), <=, longest);
}

#endif
