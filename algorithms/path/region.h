// What the fast variants work on: the pixels that the start can reach, as spans and as bits. Only their rows of the
// mask are read, each once.
#ifndef ISOBENCH_PATH_REGION_H
#define ISOBENCH_PATH_REGION_H

#include "path/finder.h"
#include "path/plane.h"

// Open pixels side by side, with a blocked one at either end.
typedef struct path_span {
    int16_t left, right, y;
    bool reached;
    // The rest is for those that were reached.
    bool on_the_way;    // false in a dead end, after iso_path_mark_dead_ends
    uint32_t beside[2]; // the first span that may touch it, in the row above and in the row below
    uint32_t parent;    // towards the start
} path_span;

typedef struct path_region {
    // Both are right within `bounds` and a pixel beyond. The columns are there after iso_path_add_columns.
    path_plane rows, columns;
    iso_rect bounds;
    size_t span_count, reached_count;
    iso_point end;    // as the exact contract has it
    bool end_is_tied; // another pixel is as near to the goal
} path_region;

// Both return false without memory.
bool iso_path_explore(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query, path_region *region);
bool iso_path_add_columns(iso_path_finder *finder, const iso_mask *mask, path_region *region);

// Must follow iso_path_explore at once.
void iso_path_mark_dead_ends(iso_path_finder *finder, const path_region *region);

typedef struct path_row {
    uint32_t first, end; // in finder->spans
} path_row;

static inline path_row path_row_at(const iso_path_finder *finder, int32_t y) {
    return ((const path_row *)finder->row_spans.data)[y + 1];
}

// The first span of a row that reaches as far right as x, or else the row's `end`.
static inline uint32_t path_span_at(const iso_path_finder *finder, int32_t x, int32_t y) {
    const path_span *spans = finder->spans.data;
    path_row row = path_row_at(finder, y);
    while (row.end - row.first > 4) {
        const uint32_t middle = row.first + (row.end - row.first) / 2;
        row = spans[middle].right < x ? (path_row){middle + 1, row.end} : (path_row){row.first, middle};
    }
    while (row.first < row.end && spans[row.first].right < x) {
        row.first++;
    }
    return row.first;
}

// Runs from a pixel whose neighbour that way is open.
static ISO_ALWAYS_INLINE path_run path_region_run(const path_region *region, iso_point pixel, iso_point step) {
    return step.y == 0 ? path_plane_run(&region->rows, pixel.y, pixel.x, step.x)
                       : path_plane_run(&region->columns, pixel.x, pixel.y, step.y);
}

#endif
