// What the fast variants work on: the open pixels of a mask, as bits and as spans.
#ifndef ISOBENCH_PATH_REGION_H
#define ISOBENCH_PATH_REGION_H

#include "path/finder.h"
#include "path/steps.h"

// ---- Bits, in lines that are either its rows or its columns, with a blocked border.

enum {
    PATH_BORDER = 64, // so that words and tiles of 64 by 64 bits line up with the mask
};

typedef struct path_plane {
    uint64_t *words;
    ptrdiff_t next_line, next_word;
} path_plane;

static inline uint64_t *path_word(const path_plane *plane, int32_t line, int32_t place) {
    return plane->words + (line + PATH_BORDER) * plane->next_line + ((place + PATH_BORDER) >> 6) * plane->next_word;
}

static inline int32_t path_bit(int32_t place) {
    return (place + PATH_BORDER) & 63;
}

static inline bool path_plane_has(const path_plane *plane, int32_t line, int32_t place) {
    return (*path_word(plane, line, place) >> path_bit(place) & 1) != 0;
}

// As path_has wants it.
static inline uint32_t path_plane_around(const path_plane *rows, iso_point pixel) {
    const uint64_t *word = path_word(rows, pixel.y - 1, pixel.x - 1);
    const int32_t bit = path_bit(pixel.x - 1);
    uint32_t around = 0;
    for (int32_t row = 0; row < 3; row++, word += rows->next_line) {
        const uint64_t bits = ISO_LIKELY(bit < 62) ? word[0] >> bit : word[0] >> bit | word[1] << (64 - bit);
        around |= (uint32_t)(bits & 7) << 3 * row;
    }
    return around;
}

typedef struct path_run {
    int32_t length;
    bool forced;   // a wall beside its last pixel ends there
    bool dead_end; // the pixel after its last is blocked
} path_run;

// Goes along a line, whose next pixel must be open, until it is forced or at a dead end.
static ISO_ALWAYS_INLINE path_run path_plane_run(const path_plane *plane, int32_t line, int32_t from, int32_t sign) {
    const ptrdiff_t side = plane->next_line;
    const int32_t first = from + 2 * sign;
    const uint64_t *word = path_word(plane, line, first);
    int32_t base = first - path_bit(first);
    if (sign > 0) {
        uint64_t wanted = UINT64_MAX << path_bit(first);
        uint64_t one = path_plane_has(plane, line - 1, first - 1);
        uint64_t other = path_plane_has(plane, line + 1, first - 1);
        for (;; word += plane->next_word, base += 64, wanted = UINT64_MAX) {
            const uint64_t gaps = (word[-side] & ~(word[-side] << 1 | one)) | (word[side] & ~(word[side] << 1 | other));
            const uint64_t stops = (gaps | ~*word) & wanted;
            if (stops != 0) {
                const int32_t bit = iso_lowest_bit(stops);
                return (path_run){base + bit - 1 - from, (gaps >> bit & 1) != 0, (*word >> bit & 1) == 0};
            }
            one = word[-side] >> 63;
            other = word[side] >> 63;
        }
    }
    uint64_t wanted = UINT64_MAX >> (63 - path_bit(first));
    uint64_t one = (uint64_t)path_plane_has(plane, line - 1, first + 1) << 63;
    uint64_t other = (uint64_t)path_plane_has(plane, line + 1, first + 1) << 63;
    for (;; word -= plane->next_word, base -= 64, wanted = UINT64_MAX) {
        const uint64_t gaps = (word[-side] & ~(word[-side] >> 1 | one)) | (word[side] & ~(word[side] >> 1 | other));
        const uint64_t stops = (gaps | ~*word) & wanted;
        if (stops != 0) {
            const int32_t bit = iso_highest_bit(stops);
            return (path_run){from - (base + bit + 1), (gaps >> bit & 1) != 0, (*word >> bit & 1) == 0};
        }
        one = word[-side] << 63;
        other = word[side] << 63;
    }
}

// Whether the line between two open pixels is clear. It looks first near `obstacle`, and moves that to what blocks the
// line, as the next line tried is mostly blocked by the same thing.
bool iso_path_plane_is_clear(const path_plane *rows, iso_point from, iso_point to, iso_point *obstacle);

// Whether the few steps of the line that pass this pixel are legal.
bool iso_path_plane_is_clear_near(const path_plane *rows, iso_point from, iso_point to, iso_point pixel);

// ---- Spans: open pixels side by side, with a blocked one at either end.

typedef struct path_span {
    int16_t left, right, y;
    bool reached;
    uint8_t on_the_way; // 0 in a dead end, after iso_path_mark_dead_ends
    // Once reached, the spans that touch it, in the row above and in the row below: the first, and how many.
    uint32_t beside[2];
    uint16_t beside_count[2];
    uint32_t parent; // towards the first span of the flood
    uint32_t part;   // in a kept mask, the number of its connected part
} path_span;

typedef struct path_row {
    uint32_t first, end; // of its spans
} path_row;

typedef struct path_region {
    path_region_store *store;
    path_span *spans;
    size_t span_count, reached_count;
    // Both are right within `bounds` and a pixel beyond. The columns are there after iso_path_add_columns.
    path_plane rows, columns;
    iso_rect window;  // all outside it counts as blocked
    iso_rect bounds;  // of the pixels that the start can reach
    iso_point end;    // as the exact contract has it
    bool end_is_tied; // another pixel is as near to the goal
} path_region;

// Floods what the start can reach within a window, which it may widen. It reads only those rows of the mask, each once.
// Both return false without memory.
bool iso_path_explore(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query, iso_rect window,
                      path_region *region);
bool iso_path_add_columns(iso_path_finder *finder, const iso_mask *mask, path_region *region);

// Finds the spans that lead to no loop. Must follow iso_path_explore before anything else uses the finder's queue.
void iso_path_mark_dead_ends(iso_path_finder *finder, const path_region *region);

// Opens the dead end that has this pixel, as far as the pixel, or closes it again.
void iso_path_switch_way_to(const path_region *region, iso_point pixel, bool open);

// Whether no way out of the window can lead to a better end. It may say false where it cannot tell.
bool iso_path_end_is_sure(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query,
                          path_region *region);

// The region without the query's rectangles, with its dead ends marked. Returns false if the mask is not kept.
bool iso_path_recall(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query, path_region *region);

static inline path_row path_row_at(const path_region *region, int32_t y) {
    return ((const path_row *)region->store->rows.items)[y + 1];
}

// The first span of a row that reaches as far right as x, or else the row's `end`.
static inline uint32_t path_span_at(const path_region *region, int32_t x, int32_t y) {
    const path_span *spans = region->spans;
    path_row row = path_row_at(region, y);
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
