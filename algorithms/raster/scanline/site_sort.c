// Puts the sites of a band in the order that envelopes need.
// Two radix passes over a coarse x order nearly all sites of a map. Merge sort orders those that share a key, which
// keeps any map at n log n.
#include "raster/scanline/scanline.h"

#include <string.h>

enum {
    MOST_DIGIT_BITS = 11
};

typedef struct keyed_cell {
    uint32_t key;
    int32_t cell;
} keyed_cell;

static bool site_precedes(const iso_trace *trace, int32_t cell, int32_t other) {
    const iso_vec2 a = iso_traced_site(trace, cell);
    const iso_vec2 b = iso_traced_site(trace, other);
    if (a.x != b.x) {
        return a.x < b.x;
    }
    return a.y != b.y ? a.y < b.y : cell < other;
}

static void merge_sort_sites(const iso_trace *trace, keyed_cell *items, int32_t count, keyed_cell *spare) {
    const int32_t half = count / 2;
    if (half > 1) {
        merge_sort_sites(trace, items, half, spare);
    }
    if (count - half > 1) {
        merge_sort_sites(trace, items + half, count - half, spare);
    }
    memcpy(spare, items, (size_t)half * sizeof *items);
    for (int32_t left = 0, right = half, out = 0; left < half; out++) {
        const bool from_right = right < count && site_precedes(trace, items[right].cell, spare[left].cell);
        items[out] = from_right ? items[right++] : spare[left++];
    }
}

// Orders sites that share a key, writes their ids without duplicates, and counts them.
static int32_t order_exactly(const iso_trace *trace, keyed_cell *items, int32_t count, keyed_cell *spare,
                             int32_t *cells) {
    merge_sort_sites(trace, items, count, spare);
    int32_t kept = 1;
    cells[0] = items[0].cell;
    for (int32_t k = 1; k < count; k++) {
        const iso_vec2 site = iso_traced_site(trace, items[k].cell);
        const iso_vec2 previous = iso_traced_site(trace, items[k - 1].cell);
        if (site.x != previous.x || site.y != previous.y) {
            cells[kept++] = items[k].cell;
        }
    }
    return kept;
}

// One radix pass. `ends` has the end of each digit's part.
static void scatter(const keyed_cell *from, ptrdiff_t count, uint32_t shift, uint32_t mask, uint32_t *ends,
                    keyed_cell *to) {
    while (count-- > 0) {
        to[--ends[from[count].key >> shift & mask]] = from[count];
    }
}

// Keys are spread over the columns of the bitmap.
static ISO_NEVER_INLINE void radix_sort_sites(const iso_trace *trace, iso_site_list list, keyed_cell *items,
                                              keyed_cell *spare) {
    uint32_t bits = 2;
    while (bits < MOST_DIGIT_BITS && 1 << (2 * bits) < 64 * list.count) {
        bits++;
    }
    const uint32_t digits = 1U << bits;
    uint32_t lows[1 << MOST_DIGIT_BITS];
    uint32_t highs[1 << MOST_DIGIT_BITS];
    memset(lows, 0, digits * sizeof *lows);
    memset(highs, 0, digits * sizeof *highs);
    const double last_key = digits * digits - 1;
    const double keys_per_pixel = last_key / (trace->rows.width + 1);
    for (int32_t k = 0; k < list.count; k++) {
        const double x = iso_traced_site(trace, list.cells[k]).x;
        items[k] = (keyed_cell){(uint32_t)iso_clamped(x * keys_per_pixel, 0, last_key), list.cells[k]};
    }
    for (int32_t k = 0; k < list.count; k++) {
        const uint32_t key = items[k].key;
        lows[key & (digits - 1)]++;
        highs[key >> bits]++;
    }
    for (uint32_t digit = 1; digit < digits; digit++) {
        lows[digit] += lows[digit - 1];
        highs[digit] += highs[digit - 1];
    }
    scatter(items, list.count, 0, digits - 1, lows, spare);
    scatter(spare, list.count, bits, digits - 1, highs, items);
}

void iso_sort_sites(const iso_trace *trace, iso_site_list *list, iso_workspace *work) {
    const int32_t count = list->count;
    keyed_cell *items = (keyed_cell *)work->keys;
    radix_sort_sites(trace, *list, items, items + count);
    int32_t kept = 0;
    for (int32_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && items[end].key == items[first].key) {
            end++;
        }
        if (end - first == 1) {
            list->cells[kept++] = items[first].cell;
        } else {
            kept += order_exactly(trace, items + first, end - first, items + count, list->cells + kept);
        }
    }
    list->count = kept;
}

// Copies a list, with integers in the order of its x, between two sentinels. Integers compare in fewer cycles.
static void lay_out_keys(const iso_vec2 *sites, iso_site_list list, int64_t *keys, int32_t *cells) {
    keys[-1] = INT64_MIN;
    keys[list.count] = INT64_MAX;
    for (int32_t k = 0; k < list.count; k++) {
        const int32_t cell = cells[k] = list.cells[k];
        int64_t bits = 0;
        memcpy(&bits, &sites[cell].x, sizeof bits);
        keys[k] = bits < 0 ? bits ^ INT64_MAX : bits;
    }
}

// Without branches, and from both ends at once, since each step has to wait for the one before it.
iso_site_list iso_merge_sites(const iso_trace *trace, iso_site_list one, iso_site_list other, iso_workspace *work,
                              int32_t *cells) {
    int64_t *keys = work->keys;
    int32_t *from = work->cells;
    const ptrdiff_t count = one.count + other.count;
    ptrdiff_t low_one = 0;
    ptrdiff_t low_other = one.count + 2;
    ptrdiff_t high_one = one.count - 1;
    ptrdiff_t high_other = count + 1;
    lay_out_keys(trace->diagram->sites, one, keys, from);
    lay_out_keys(trace->diagram->sites, other, keys + low_other, from + low_other);
    for (ptrdiff_t low = 0, high = count - 1; low <= high; low++, high--) {
        const ptrdiff_t other_is_least = keys[low_other] < keys[low_one];
        cells[low] = from[low_one + ((low_other - low_one) & -other_is_least)];
        low_other += other_is_least;
        low_one += 1 - other_is_least;
        const ptrdiff_t one_is_most = keys[high_other] < keys[high_one];
        cells[high] = from[high_other + ((high_one - high_other) & -one_is_most)];
        high_one -= one_is_most;
        high_other -= 1 - one_is_most;
    }
    return (iso_site_list){cells, (int32_t)count};
}
