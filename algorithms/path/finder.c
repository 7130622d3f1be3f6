#include "path/finder.h"

#include "path/steps.h"

#include <math.h>

iso_status iso_path_finder_create(const iso_context *context, iso_path_finder **finder) {
    *finder = iso_object_create(context, sizeof **finder);
    if (*finder == NULL) {
        return ISO_OUT_OF_MEMORY;
    }
    (*finder)->cpu = context->cpu;
    return ISO_OK;
}

void iso_path_finder_destroy(iso_path_finder *finder) {
    iso_object_destroy(finder);
}

bool iso_path_grow_nodes(iso_path_finder *finder, path_nodes *nodes) {
    path_node_store *store = nodes->store;
    const int32_t shift = nodes->capacity == 0 ? 22 : nodes->shift - 2;
    const size_t slot_count = (size_t)(UINT32_MAX >> shift) + 1;
    const size_t capacity = slot_count / 4;
    finder->arena.failed |= shift == 0;
    const bool grown = shift > 0 && path_reserve(finder, &store->array, capacity + 1, sizeof(path_node)) &&
                       path_reserve(finder, &store->slots, slot_count, sizeof(uint32_t));
    nodes->array = store->array.items;
    if (!grown) {
        return false;
    }
    *nodes = (path_nodes){store, store->array.items, store->slots.items, nodes->count, (uint32_t)capacity, shift};
    memset(nodes->slots, 0, slot_count * sizeof(uint32_t));
    for (uint32_t i = 1; i <= nodes->count; i++) {
        *path_node_slot(nodes, path_node_pixel(nodes, i)) = i;
    }
    return true;
}

void iso_path_reverse(iso_list *points) {
    iso_point *array = path_array(points);
    for (size_t i = 0; i < points->count / 2; i++) {
        const iso_point kept = array[i];
        array[i] = array[points->count - 1 - i];
        array[points->count - 1 - i] = kept;
    }
}

static bool path_is_in_range(iso_point point) {
    return iso_rect_contains((iso_rect){-ISO_MAX_START, -ISO_MAX_START, ISO_MAX_START, ISO_MAX_START}, point);
}

iso_status iso_path_answer(path_method *method, iso_path_finder *finder, const iso_mask *mask,
                           const iso_path_query *query, iso_waypoints *walk) {
    *walk = (iso_waypoints){NULL, 0};
    const iso_status status =
        path_is_in_range(query->from) && path_is_in_range(query->to) ? check_mask(mask) : ISO_INVALID_ARGUMENT;
    if (status != ISO_OK) {
        return status;
    }
    finder->arena.failed = false;
    finder->waypoints.count = 0;
    if (iso_path_is_open(mask, query, query->from)) {
        method(finder, mask, query);
    }
    if (finder->waypoints.count == 1) {
        path_append(finder, &finder->waypoints, query->from);
    }
    if (finder->arena.failed) {
        return ISO_OUT_OF_MEMORY;
    }
    *walk = (iso_waypoints){path_array(&finder->waypoints), finder->waypoints.count};
    return ISO_OK;
}

iso_mask iso_path_cut_out(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query) {
    const size_t width = (size_t)mask->width;
    const iso_area_set *areas = unusual_areas(mask);
    if (areas == NULL && iso_mask_pitch(mask) == mask->width && query->blocked_count == 0) {
        return *mask;
    }
    if (!path_reserve(finder, &finder->mask_copy, width * (size_t)mask->height, 1)) {
        return (iso_mask){0};
    }
    uint8_t *pixels = finder->mask_copy.items;
    for (int32_t y = 0; y < mask->height; y++) {
        uint8_t *row = memcpy(pixels + (size_t)y * width, iso_mask_row(mask, y), width);
        for (size_t x = 0; areas != NULL && x < width; x++) {
            row[x] = iso_area_set_has(areas, row[x]);
        }
    }
    for (size_t i = 0; i < query->blocked_count; i++) {
        const iso_rect rect = iso_rect_intersect(query->blocked[i], iso_mask_bounds(mask));
        for (int32_t y = rect.top; y <= rect.bottom && rect.left <= rect.right; y++) {
            memset(pixels + (size_t)y * width + rect.left, 0, (size_t)(rect.right - rect.left) + 1);
        }
    }
    return (iso_mask){.pixels = pixels, .width = mask->width, .height = mask->height};
}

static inline bool path_is_open(const iso_mask *mask, const iso_path_query *query, int32_t x, int32_t y) {
    for (size_t i = 0; i < query->blocked_count; i++) {
        if (iso_rect_contains(query->blocked[i], (iso_point){x, y})) {
            return false;
        }
    }
    return iso_mask_is_walkable(mask, (iso_point){x, y});
}

bool iso_path_is_open(const iso_mask *mask, const iso_path_query *query, iso_point pixel) {
    return path_is_open(mask, query, pixel.x, pixel.y);
}

bool iso_path_last_clear(const iso_mask *mask, const iso_path_query *query, iso_point a, iso_point b, iso_point *last) {
    if (!path_is_in_range(b) || !iso_path_is_open(mask, query, a)) {
        return false;
    }
    // Most lines are nowhere near a rectangle.
    const iso_rect box = {least(a.x, b.x), least(a.y, b.y), greatest(a.x, b.x), greatest(a.y, b.y)};
    iso_path_query near = *query;
    while (near.blocked_count > 0 && iso_rect_is_empty(iso_rect_intersect(near.blocked[near.blocked_count - 1], box))) {
        near.blocked_count--;
    }
    const path_line line = path_line_between(a, b);
    for (int32_t step = 1; step <= line.steps; step++) {
        const iso_point next = path_line_pixel(&line, step);
        if (!path_is_open(mask, &near, next.x, next.y) ||
            !(path_is_open(mask, &near, next.x, a.y) || path_is_open(mask, &near, a.x, next.y))) {
            break;
        }
        a = next;
    }
    *last = a;
    return true;
}

bool iso_path_is_clear(const iso_mask *mask, const iso_path_query *query, iso_point a, iso_point b) {
    iso_point last;
    return iso_path_is_open(mask, query, b) && iso_path_last_clear(mask, query, a, b, &last) && path_same(last, b);
}

double iso_path_length(iso_waypoints walk) {
    double length = 0;
    for (size_t i = 1; i < walk.count; i++) {
        const double dx = (double)walk.points[i].x - walk.points[i - 1].x;
        const double dy = (double)walk.points[i].y - walk.points[i - 1].y;
        length += sqrt(dx * dx + dy * dy);
    }
    return length;
}
