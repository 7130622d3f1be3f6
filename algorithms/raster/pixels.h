// The arithmetic and the argument checks that the raster variants share.
#ifndef ISOBENCH_RASTER_PIXELS_H
#define ISOBENCH_RASTER_PIXELS_H

#include "isobench/raster.h"

#include <float.h>

static inline iso_vec2 iso_scaled(iso_vec2 point, double scale) {
    return (iso_vec2){point.x * scale, point.y * scale};
}

// The distance of the contracts. A formula that is equal in algebra rounds differently and decides other pixels.
static inline double iso_site_distance(iso_vec2 scaled_site, double x, double y) {
    const double dx = x - scaled_site.x;
    const double dy = y - scaled_site.y;
    return dx * dx + dy * dy;
}

static inline bool iso_is_nearer(double distance, int32_t id, double other_distance, int32_t other_id) {
    return distance < other_distance || (distance == other_distance && id < other_id);
}

// Unlike fmin and fmax, each is one instruction.
static inline double iso_lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double iso_greater(double a, double b) {
    return a > b ? a : b;
}

// NaN gives `low`.
static inline double iso_clamped(double value, double low, double high) {
    return iso_lesser(iso_greater(value, low), high);
}

// The pixels with left <= x < right and top <= y < bottom.
typedef struct iso_cell_box {
    int32_t left, top, right, bottom;
} iso_cell_box;

static inline size_t iso_pixel_count(iso_rows rows) {
    return (size_t)rows.width * (size_t)rows.count;
}

// Past 24 MiB a bitmap leaves the caches, and streaming stores spare reading it in before it is written.
static inline bool iso_outgrows_caches(iso_rows rows) {
    return iso_pixel_count(rows) > (size_t)6 << 20;
}

// One thread for work so small that waking more would cost more than it saves. Storing one pixel is a unit of work.
static inline int32_t iso_threads_for(const iso_context *context, size_t work) {
    return work < 1 << 15 || context->threads < 1 ? 1 : context->threads;
}

// Where row `y` starts in a buffer for `rows`.
static inline int32_t *iso_row_of(int32_t *cells, iso_rows rows, int32_t y) {
    return cells + (size_t)(y - rows.first) * (size_t)rows.width;
}

// One of `parts` nearly equal bands.
static inline iso_rows iso_band_of(iso_rows rows, int32_t part, int32_t parts) {
    const int32_t begin = (int32_t)((int64_t)rows.count * part / parts);
    const int32_t end = (int32_t)((int64_t)rows.count * (part + 1) / parts);
    return (iso_rows){rows.width, rows.first + begin, end - begin};
}

static inline iso_status iso_check_rendering(const iso_diagram *diagram, double scale, iso_rows rows) {
    if (diagram->cell_count == 0 || !(scale > 0 && scale <= DBL_MAX) || rows.width < 0 || rows.first < 0 ||
        rows.count < 0) {
        return ISO_INVALID_ARGUMENT;
    }
    const bool too_large = diagram->cell_count > ISO_MAX_CELLS || rows.width > ISO_MAX_BITMAP_SIDE ||
                           rows.count > ISO_MAX_BITMAP_SIDE - rows.first;
    return too_large ? ISO_TOO_LARGE : ISO_OK;
}

#endif
