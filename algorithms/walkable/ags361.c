// The reference of the ags361 contract, which is how Adventure Game Studio placed characters up to 3.6.1: sample every
// second pixel near the start, and failing that every fifth of the room. It ignores limits, range, step and bar_top,
// but never samples the top 10 rows in the first pass, or the top 14 in the second.
// Time is at most a 25th of a full scan's; no memory.
#include "walkable/search.h"

enum {
    NEAR_REACH = 20,
    NEAR_TOP = 10,
    NEAR_STRIDE = 2,
    FAR_STRIDE = 5,
    HOPELESS_SCORE = 90000,
};

// The room in mask coordinates, without the edges that the start has reached.
static iso_room room_on_mask(const iso_mask *mask, const iso_walkable_query *query, iso_point start) {
    const iso_room whole = {1, mask->width, mask->height, {0, 0, mask->width, mask->height}};
    const iso_room given = query->place ? query->room : whole;
    const int32_t scale = given.resolution;
    iso_room room = {.resolution = scale, .width = given.width / scale, .height = given.height / scale};
    room.edges.left = start.x <= given.edges.left / scale ? 0 : given.edges.left / scale;
    room.edges.top = start.y <= given.edges.top / scale ? 0 : given.edges.top / scale;
    room.edges.right = start.x >= given.edges.right / scale ? room.width : given.edges.right / scale;
    room.edges.bottom = start.y >= given.edges.bottom / scale ? room.height : given.edges.bottom / scale;
    return room;
}

// Where the room is larger than its mask, the part without a mask passes for walkable.
static bool is_candidate(const iso_mask *mask, iso_rect edges, iso_point sample) {
    const bool blocked = iso_rect_contains(iso_mask_bounds(mask), sample) && !iso_mask_is_walkable(mask, sample);
    return !blocked && sample.x > edges.left && sample.x < edges.right && sample.y > edges.top &&
           sample.y < edges.bottom;
}

static bool sample_grid(const iso_mask *mask, iso_rect edges, iso_point start, iso_rect grid, int32_t stride,
                        iso_point *best) {
    int32_t best_score = HOPELESS_SCORE;
    for (int32_t x = grid.left; x <= grid.right; x += stride) {
        for (int32_t y = grid.top; y <= grid.bottom; y += stride) {
            const iso_point sample = {x, y};
            if (!is_candidate(mask, edges, sample)) {
                continue;
            }
            const int32_t score = floor_root(iso_squared_distance(start, sample));
            if (score < best_score) {
                best_score = score;
                *best = sample;
            }
        }
    }
    return best_score < HOPELESS_SCORE;
}

bool iso_walkable_ags361(const iso_mask *mask, const iso_walkable_query *query, iso_point *found) {
    const iso_point start = iso_walkable_start(query);
    if (iso_mask_is_walkable(mask, start)) {
        *found = query->start;
        return true;
    }
    const iso_room room = room_on_mask(mask, query, start);
    const iso_rect around = {start.x - NEAR_REACH, start.y - NEAR_REACH, start.x + NEAR_REACH - 1,
                             start.y + NEAR_REACH - 1};
    const iso_rect near_grid = iso_rect_intersect(around, (iso_rect){0, NEAR_TOP, room.width - 1, room.height - 1});
    const iso_rect far_grid = {0, ISO_BARRED_ROWS, room.width - 1, room.height - 1};
    iso_point best = start;
    if (!sample_grid(mask, room.edges, start, near_grid, NEAR_STRIDE, &best) &&
        !sample_grid(mask, room.edges, start, far_grid, FAR_STRIDE, &best)) {
        return false;
    }
    *found = (iso_point){best.x * room.resolution, best.y * room.resolution};
    return true;
}

ISO_DEFINE_SEARCH(ags361, "ags361", "ags361", "two sampled passes, as in AGS up to 3.6.1");
