// A mask as bits, in lines that are either its rows or its columns, with a blocked border.
#ifndef ISOBENCH_PATH_PLANE_H
#define ISOBENCH_PATH_PLANE_H

#include "path/steps.h"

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

#endif
