// The working memory that all variants share, and what each call starts and ends with.
#ifndef ISOBENCH_PATH_FINDER_H
#define ISOBENCH_PATH_FINDER_H

#include "common/platform.h"
#include "isobench/path.h"

typedef struct path_buffer {
    void *data;
    size_t bytes;
} path_buffer;

typedef struct path_points {
    path_buffer buffer;
    size_t count;
} path_points;

struct iso_path_finder {
    iso_context context;
    // Once set, a call only has to stay within its buffers and come to an end; its answer is dropped.
    bool out_of_memory;
    path_points waypoints, pixels;
    path_buffer queue, places;
    path_buffer mask_copy, costs, diagonal_queue, pixel_nodes; // of the plain variants
    uint16_t search_number;                                    // the latest in pixel_nodes
    path_buffer rows, columns, spans, row_spans, nodes, slots; // of the fast ones
};

// Keeps the contents and adds zeros.
bool iso_path_grow(iso_path_finder *finder, path_buffer *buffer, size_t count, size_t size);

static inline bool path_reserve(iso_path_finder *finder, path_buffer *buffer, size_t count, size_t size) {
    return ISO_LIKELY(count <= buffer->bytes / size) || iso_path_grow(finder, buffer, count, size);
}

static inline iso_point *path_array(const path_points *points) {
    return points->buffer.data;
}

static inline void path_append(iso_path_finder *finder, path_points *points, iso_point point) {
    if (path_reserve(finder, &points->buffer, points->count + 1, sizeof point)) {
        path_array(points)[points->count++] = point;
    }
}

void iso_path_reverse(path_points *points);

// Fills in finder->waypoints, which start empty, for an open start.
typedef void path_method(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query);

// Checks the arguments, runs the method and doubles a single waypoint.
iso_status iso_path_answer(path_method *method, iso_path_finder *finder, const iso_mask *mask,
                           const iso_path_query *query, iso_waypoints *walk);

// For the plain variants: the open pixels, as a copy unless the mask is just that.
iso_mask iso_path_cut_out(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query);

#endif
