// The nearest walkable pixel of a room. Coordinates count pixels from the top left, with y growing downwards.
#ifndef ISOBENCH_WALKABLE_H
#define ISOBENCH_WALKABLE_H

#include "isobench/variant.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ISO_MAX_MASK_SIDE 32768
#define ISO_MAX_START 65536      // both coordinates of a start lie within plus or minus this
#define ISO_MAX_RESOLUTION 32767 // of a room
#define ISO_BARRED_ROWS 14

typedef struct iso_point {
    int32_t x, y;
} iso_point;

// Includes all four sides. Empty if right < left or bottom < top.
typedef struct iso_rect {
    int32_t left, top, right, bottom;
} iso_rect;

// Area n is in the set if bit n % 8 of bits[n / 8] is 1.
typedef struct iso_area_set {
    uint8_t bits[32];
} iso_area_set;

// A byte for each pixel: the number of its area. With the last two members zero, as in the input of a variant, rows
// have no padding, 0 is blocked and all else is walkable.
typedef struct iso_mask {
    const uint8_t *pixels; // the top row
    int32_t width, height; // from 1 to ISO_MAX_MASK_SIDE
    ptrdiff_t pitch;       // bytes from a row to the one below: at least the width, or negative for a bottom-up bitmap
    const iso_area_set *areas; // the walkable ones; whatever borrows the pixels borrows this too
} iso_mask;

// What placing a character needs to know of a room, in room coordinates.
typedef struct iso_room {
    int32_t resolution;    // room pixels along one mask pixel, from 1 to ISO_MAX_RESOLUTION
    int32_t width, height; // from 1 to ISO_MAX_MASK_SIDE; only ags361 reads them
    iso_rect edges;        // may lie outside the room
} iso_room;

// Zero turns each option off, so `{.start = {x, y}}` searches the whole mask. The comments give the meaning for the
// exact contract; docs/walkable.md has that for the legacy ones.
typedef struct iso_walkable_query {
    iso_point start; // may lie outside the mask
    iso_rect limits; // with `limited`, only pixels in here count
    int32_t range;   // if above 0, only pixels at most this far from the start along each axis count
    int32_t step;    // if above 1, lets ags362 skip pixels; an exact search skips none
    iso_room room;   // for `place`
    bool limited;
    bool bar_top; // the first ISO_BARRED_ROWS rows of the mask do not count
    // Places a character. The start and the answer are in room coordinates, a walkable start stays where it is, and
    // only pixels strictly inside the edges that the start has not reached count. Limits, range and step do not apply.
    bool place;
} iso_walkable_query;

// The `calls` of a variant. Without `prepare`, the state is the `const iso_mask *`.
typedef struct iso_walkable_calls {
    // Returns whether there is an answer. The exact one has the least squared distance, then x, then y.
    bool (*nearest)(const void *state, void *scratch, const iso_walkable_query *query, iso_point *found);
    // Optional: catches up with a change to these pixels of the mask. Never runs beside a query.
    void (*update)(void *state, iso_rect changed);
} iso_walkable_calls;

static inline iso_rect iso_rect_intersect(iso_rect a, iso_rect b) {
    const iso_rect both = {a.left > b.left ? a.left : b.left, a.top > b.top ? a.top : b.top,
                           a.right < b.right ? a.right : b.right, a.bottom < b.bottom ? a.bottom : b.bottom};
    return both;
}

static inline bool iso_rect_is_empty(iso_rect rect) {
    return rect.right < rect.left || rect.bottom < rect.top;
}

static inline bool iso_rect_contains(iso_rect rect, iso_point point) {
    return point.x >= rect.left && point.x <= rect.right && point.y >= rect.top && point.y <= rect.bottom;
}

static inline int64_t iso_squared_distance(iso_point a, iso_point b) {
    const int64_t dx = (int64_t)a.x - b.x;
    const int64_t dy = (int64_t)a.y - b.y;
    return dx * dx + dy * dy;
}

static inline iso_rect iso_mask_bounds(const iso_mask *mask) {
    const iso_rect bounds = {0, 0, mask->width - 1, mask->height - 1};
    return bounds;
}

static inline ptrdiff_t iso_mask_pitch(const iso_mask *mask) {
    return mask->pitch != 0 ? mask->pitch : mask->width;
}

static inline const uint8_t *iso_mask_row(const iso_mask *mask, int32_t y) {
    return mask->pixels + y * iso_mask_pitch(mask);
}

static inline bool iso_area_set_has(const iso_area_set *set, uint8_t area) {
    return (set->bits[area / 8] >> (area % 8) & 1) != 0;
}

static inline void iso_area_set_switch(iso_area_set *set, uint8_t area, bool on) {
    const unsigned bit = 1U << (area % 8);
    set->bits[area / 8] = (uint8_t)(on ? set->bits[area / 8] | bit : set->bits[area / 8] & ~bit);
}

// Every area but 0, which is what a mask without a set has.
static inline iso_area_set iso_default_areas(void) {
    iso_area_set set;
    for (size_t i = 0; i < sizeof set.bits; i++) {
        set.bits[i] = i == 0 ? 0xfe : 0xff;
    }
    return set;
}

// `areas` is a mask's, and may be NULL.
static inline bool iso_area_is_walkable(const iso_area_set *areas, uint8_t area) {
    return areas != NULL ? iso_area_set_has(areas, area) : area != 0;
}

// False outside the mask.
static inline bool iso_mask_is_walkable(const iso_mask *mask, iso_point pixel) {
    return iso_rect_contains(iso_mask_bounds(mask), pixel) &&
           iso_area_is_walkable(mask->areas, iso_mask_row(mask, pixel.y)[pixel.x]);
}

// An exact search honours every option in three steps: it looks for the pixel nearest to iso_walkable_start, inside
// iso_walkable_window, and hands it to iso_walkable_answer. Without options, these are the query's start, the whole
// mask and the pixel itself.

// The start in mask coordinates.
static inline iso_point iso_walkable_start(const iso_walkable_query *query) {
    iso_point start = query->start;
    if (query->place) {
        start.x /= query->room.resolution;
        start.y /= query->room.resolution;
    }
    return start;
}

// What the options other than `bar_top` leave of a rectangle.
static inline iso_rect iso_walkable_narrow(iso_rect window, const iso_walkable_query *query) {
    const iso_point start = iso_walkable_start(query);
    if (query->place) {
        const int32_t scale = query->room.resolution;
        const iso_rect room = query->room.edges;
        const iso_rect edges = {room.left / scale, room.top / scale, room.right / scale, room.bottom / scale};
        const iso_rect inside = {start.x > edges.left ? edges.left + 1 : 0, start.y > edges.top ? edges.top + 1 : 0,
                                 start.x < edges.right ? edges.right - 1 : INT32_MAX,
                                 start.y < edges.bottom ? edges.bottom - 1 : INT32_MAX};
        return iso_rect_intersect(window, inside);
    }
    if (query->range > 0 && query->range < ISO_MAX_START + ISO_MAX_MASK_SIDE) {
        const int32_t range = query->range;
        const iso_rect around = {start.x - range, start.y - range, start.x + range, start.y + range};
        window = iso_rect_intersect(window, around);
    }
    return query->limited ? iso_rect_intersect(window, query->limits) : window;
}

// The part of the mask whose pixels count. It may be empty.
static inline iso_rect iso_walkable_window(const iso_mask *mask, const iso_walkable_query *query) {
    iso_rect window = iso_mask_bounds(mask);
    if (query->bar_top && !(query->place && iso_mask_is_walkable(mask, iso_walkable_start(query)))) {
        window.top = ISO_BARRED_ROWS;
    }
    return iso_walkable_narrow(window, query);
}

// A pixel of the mask in the coordinates of the query.
static inline iso_point iso_walkable_answer(const iso_walkable_query *query, iso_point pixel) {
    if (!query->place) {
        return pixel;
    }
    const iso_point start = iso_walkable_start(query);
    const iso_point moved = {pixel.x * query->room.resolution, pixel.y * query->room.resolution};
    return pixel.x == start.x && pixel.y == start.y ? query->start : moved;
}

// Every search below returns whether it found a pixel, and only then writes *found. None allocates or fails, and any
// number of them may run at once, as long as the mask and the index stay as they are.

// Exact, without preparation. The row sweep is the one to use; take `cpu` from iso_default_context().
bool iso_walkable_full_scan(const iso_mask *mask, const iso_walkable_query *query, iso_point *found);
bool iso_walkable_row_scan(const iso_mask *mask, const iso_walkable_query *query, iso_point *found);
bool iso_walkable_spiral(const iso_mask *mask, const iso_walkable_query *query, iso_point *found);
bool iso_walkable_row_sweep(const iso_mask *mask, const iso_walkable_query *query, iso_cpu cpu, iso_point *found);

// The answers of Adventure Game Studio up to 3.6.1 and from 3.6.2, defects included.
bool iso_walkable_ags361(const iso_mask *mask, const iso_walkable_query *query, iso_point *found);
bool iso_walkable_ags362(const iso_mask *mask, const iso_walkable_query *query, iso_point *found);

// A small index that is quick to build and to update. It borrows the mask's pixels, which must outlive it.
// Creation fails with ISO_INVALID_ARGUMENT for a side below 1 or too short a pitch, ISO_TOO_LARGE or ISO_OUT_OF_MEMORY.
typedef struct iso_tile_index iso_tile_index;
iso_status iso_tile_index_create(const iso_mask *mask, const iso_context *context, iso_tile_index **index);
void iso_tile_index_destroy(iso_tile_index *index); // accepts NULL
// Call this after changing pixels of the mask, or switching areas whose pixels all lie in the rectangle. It may reach
// outside the mask. Allocates nothing.
void iso_tile_index_update(iso_tile_index *index, iso_rect changed);
bool iso_tile_index_nearest(const iso_tile_index *index, const iso_walkable_query *query, iso_point *found);
// The answers of iso_walkable_ags362. With a step above 1 it is no faster.
bool iso_tile_index_nearest_ags362(const iso_tile_index *index, const iso_walkable_query *query, iso_point *found);

// The exact answer for every pixel of a mask that does not change, computed on the context's threads. It borrows
// the pixels and fails as a tile index does.
typedef struct iso_feature_map iso_feature_map;
iso_status iso_feature_map_create(const iso_mask *mask, const iso_context *context, iso_feature_map **map);
void iso_feature_map_destroy(iso_feature_map *map); // accepts NULL
bool iso_feature_map_nearest(const iso_feature_map *map, const iso_walkable_query *query, iso_point *found);

// Writes every pixel's distance to the nearest walkable one, row after row without padding: sqrtf of the exact square
// as a float, or INFINITY if nothing is walkable. It uses the context's threads, and fails as a tile index does.
iso_status iso_distance_field(const iso_mask *mask, const iso_context *context, float *distances);

extern const iso_variant iso_walkable_full_scan_variant;
extern const iso_variant iso_walkable_row_scan_variant;
extern const iso_variant iso_walkable_spiral_variant;
extern const iso_variant iso_walkable_row_sweep_variant;
extern const iso_variant iso_walkable_tile_index_variant;
extern const iso_variant iso_walkable_feature_map_variant;
extern const iso_variant iso_walkable_ags361_variant;
extern const iso_variant iso_walkable_ags362_variant;
extern const iso_variant iso_walkable_ags362_fast_variant;

#ifdef __cplusplus
}
#endif

#endif
