// Branch and bound over a tile index: children are visited by the distance to their boxes, nearest first, until the
// next lies beyond the best pixel. A tile that is seen from outside and counts as a whole is settled by the 64 pixels
// of one outline; any other by its rows of bits. With AVX2, a node or an outline takes eight multiply-adds, or fewer.
#include "common/pixel_bits.h"
#include "walkable/tile_index/tiles.h"

// A key is a lower bound of the squared distance, with a child's number in place of the lowest bits.
#define CHILD_BITS (NODE_CHILDREN - 1)
// Its square is above NOTHING_FOUND.
#define OUT_OF_REACH (1 << 21)

static ISO_ALWAYS_INLINE void offer_pixel(tile_search *search, iso_point pixel) {
    pixel_search *pixels = &search->pixels;
    const int64_t d2 = iso_squared_distance(pixels->start, pixel);
    if (d2 == pixels->best_d2) {
        const int32_t rings_out = search->inner_ring_wins
                                      ? ring_between(pixels->start, pixel) - ring_between(pixels->start, pixels->best)
                                      : 0;
        if (rings_out < 0 || (rings_out == 0 && comes_before(pixel, pixels->best))) {
            pixels->best = pixel;
        }
    } else if (d2 < pixels->best_d2) {
        pixels->best = pixel;
        pixels->best_d2 = d2;
    }
}

// The hidden part of a row, which is often empty. It only grows from row to row.
static ISO_ALWAYS_INLINE iso_rect hidden_span(const tile_search *search, int32_t y) {
    const pixel_search *pixels = &search->pixels;
    const int32_t depth = y < search->first_hidden_row ? 0 : y - pixels->start.y;
    return (iso_rect){greatest(pixels->start.x - depth, pixels->window.left) + 1, y,
                      least(pixels->start.x + depth, pixels->window.right) - 1, y};
}

static ISO_ALWAYS_INLINE bool is_wholly_hidden(const tile_search *search, iso_rect box) {
    if (box.top < search->first_hidden_row) {
        return false;
    }
    const iso_rect span = hidden_span(search, box.top);
    return span.left <= box.left && box.right <= span.right;
}

static ISO_ALWAYS_INLINE bool is_partly_hidden(const tile_search *search, iso_rect box) {
    return box.bottom >= search->first_hidden_row &&
           !iso_rect_is_empty(iso_rect_intersect(box, hidden_span(search, box.bottom)));
}

static ISO_ALWAYS_INLINE bool encloses(iso_rect outer, iso_rect inner) {
    return (outer.left <= inner.left) & (outer.top <= inner.top) & (inner.right <= outer.right) &
           (inner.bottom <= outer.bottom);
}

// The rows of a tile's box within the window, as the search sees them.
typedef struct tile_rows {
    const uint64_t *bits;
    int32_t left;           // of the tile
    uint64_t before, after; // the columns that count, up to the start and beyond it
    int64_t least_dx2;      // over those columns
} tile_rows;

// Returns false if this row, and so every row beyond it, is too far.
static ISO_ALWAYS_INLINE bool scan_tile_row(tile_search *search, const tile_rows *rows, int32_t y) {
    const iso_point start = search->pixels.start;
    if (rows->least_dx2 + square(y - start.y) > search->pixels.best_d2) {
        return false;
    }
    uint64_t bits = rows->bits[y];
    if (bits != 0 && y >= search->first_hidden_row) {
        const iso_rect span = hidden_span(search, y);
        const int32_t low = greatest(span.left - rows->left, 0);
        const int32_t high = least(span.right - rows->left, TILE_SIDE - 1);
        bits &= low <= high ? ~bit_span(low, high) : UINT64_MAX;
    }
    if ((bits & rows->before) != 0) {
        offer_pixel(search, (iso_point){rows->left + iso_highest_bit(bits & rows->before), y});
    }
    if ((bits & rows->after) != 0) {
        offer_pixel(search, (iso_point){rows->left + iso_lowest_bit(bits & rows->after), y});
    }
    return true;
}

static void scan_rows(const iso_tile_index *index, tile_search *search, int32_t column, iso_rect box) {
    box = iso_rect_intersect(box, search->pixels.window);
    const iso_point near = nearest_in_rect(box, search->pixels.start);
    const int32_t left = column * TILE_SIDE;
    const uint64_t before = bit_span(box.left - left, near.x - left);
    const tile_rows rows = {tile_column_bits(index, column), left, before,
                            bit_span(box.left - left, box.right - left) & ~before,
                            square(near.x - search->pixels.start.x)};
    bool upwards = true;
    bool downwards = true;
    for (int32_t up = near.y, down = near.y + 1; upwards || downwards; up--, down++) {
        upwards = upwards && up >= box.top && scan_tile_row(search, &rows, up);
        downwards = downwards && down <= box.bottom && scan_tile_row(search, &rows, down);
    }
}

// One outline as the start sees it: pixel i lies `across + depth` away on one axis and `along + i` on the other.
typedef struct outline_view {
    const uint8_t *depths;
    tile_side side;
    int32_t across, along;
} outline_view;

// Returns false if no outline will do for this tile. A plain search has the whole mask for its window, and hides none.
static ISO_ALWAYS_INLINE bool view_outline(const iso_tile_index *index, const tile_search *search, iso_point tile,
                                           iso_rect box, bool plain, outline_view *view) {
    const iso_point start = search->pixels.start;
    const unsigned sides = (unsigned)(start.x <= box.left) << SIDE_LEFT |
                           (unsigned)(start.x >= box.right) << SIDE_RIGHT | (unsigned)(start.y <= box.top) << SIDE_TOP |
                           (unsigned)(start.y >= box.bottom) << SIDE_BOTTOM;
    if (sides == 0 || (!plain && (!encloses(search->pixels.window, box) || is_partly_hidden(search, box)))) {
        return false;
    }
    const tile_side side = (tile_side)iso_lowest_bit(sides);
    const iso_point offset = {tile.x * TILE_SIDE - start.x, tile.y * TILE_SIDE - start.y};
    const int32_t across[] = {offset.x, 1 - TILE_SIDE - offset.x, offset.y, 1 - TILE_SIDE - offset.y};
    const int32_t along[] = {offset.y, offset.y, offset.x, offset.x};
    *view = (outline_view){tile_outline_at(index, tile)->depths[side], side, across[side], along[side]};
    return true;
}

// A table, as a branch on the side could not be predicted.
static ISO_ALWAYS_INLINE iso_point outline_pixel(const outline_view *view, iso_point start, int32_t i) {
    const int32_t across = view->across + view->depths[i];
    const int32_t along = view->along + i;
    const iso_point offsets[] = {{across, along}, {-across, along}, {along, across}, {along, -across}};
    return (iso_point){start.x + offsets[view->side].x, start.y + offsets[view->side].y};
}

static ISO_ALWAYS_INLINE iso_point child_position(iso_point node, int32_t child) {
    return (iso_point){node.x * NODE_SIDE + child % NODE_SIDE, node.y * NODE_SIDE + child / NODE_SIDE};
}

static void visit_tile(const iso_tile_index *index, tile_search *search, iso_point tile, iso_rect box) {
    outline_view view;
    if (!view_outline(index, search, tile, box, false, &view)) {
        scan_rows(index, search, tile.x, box);
        return;
    }
    int64_t distances[TILE_SIDE];
    int64_t nearest = NOTHING_FOUND;
    for (int32_t i = 0; i < TILE_SIDE; i++) {
        const int32_t across = view.depths[i] == NO_DEPTH ? OUT_OF_REACH : view.across + view.depths[i];
        distances[i] = square(across) + square(view.along + i);
        nearest = distances[i] < nearest ? distances[i] : nearest;
    }
    for (int32_t i = 0; i < TILE_SIDE && nearest <= search->pixels.best_d2; i++) {
        if (distances[i] == nearest) {
            offer_pixel(search, outline_pixel(&view, search->pixels.start, i));
        }
    }
}

static void visit_node(const iso_tile_index *index, tile_search *search, int32_t level, iso_point at) {
    const tile_node *node = tile_node_at(index, level, at);
    const iso_point start = search->pixels.start;
    uint64_t keys[NODE_CHILDREN];
    int32_t count = 0;
    for (uint64_t rest = node->occupied; rest != 0; rest &= rest - 1) {
        const int32_t child = iso_lowest_bit(rest);
        const iso_rect box = iso_rect_intersect(tile_child_box(node, child), search->pixels.window);
        const int64_t bound = iso_squared_distance(start, nearest_in_rect(box, start));
        keys[count] = (uint64_t)((bound & ~CHILD_BITS) | child);
        count += !iso_rect_is_empty(box) && bound <= search->pixels.best_d2;
    }
    for (uint64_t floor = 0; count > 0;) {
        // Keys below the floor wrap around, and so come last.
        uint64_t above = UINT64_MAX;
        for (int32_t i = 0; i < count; i++) {
            above = keys[i] - floor < above ? keys[i] - floor : above;
        }
        const uint64_t key = floor + above;
        if (key < floor || (int64_t)key - CHILD_BITS > search->pixels.best_d2) {
            return;
        }
        floor = key + 1;
        const int32_t child = (int32_t)(key & CHILD_BITS);
        const iso_rect box = tile_child_box(node, child);
        if (is_wholly_hidden(search, box)) {
            continue;
        }
        if (level > 0) {
            visit_node(index, search, level - 1, child_position(at, child));
        } else {
            visit_tile(index, search, child_position(at, child), box);
        }
    }
}

#if ISO_HAS_AVX2
enum {
    VECTORS = 8, // of eight 32-bit lanes, for a node or an outline
    FEW_VECTORS = FEW_CHILDREN / 8,
    // The lanes hold 16-bit offsets, of which INT16_MAX stands for "nothing here". While no real offset is above
    // this, every real squared distance is below FAR_D2.
    SHORT_REACH = 23000,
    FAR_D2 = 32700 * 32700,
};

typedef struct lanes_64 {
    __m256i vectors[VECTORS];
} lanes_64;

static ISO_ALWAYS_INLINE ISO_AVX2 __m256i spread_point(int32_t x, int32_t y) {
    return _mm256_set1_epi32((int32_t)((uint32_t)y << 16 | (uint16_t)x));
}

// The least of `lanes - floor` over the first vectors, unsigned, in every lane.
static ISO_ALWAYS_INLINE ISO_AVX2 __m256i least_above(const lanes_64 *lanes, int vectors, __m256i floor) {
    __m256i even = _mm256_sub_epi32(lanes->vectors[0], floor);
    __m256i odd = _mm256_sub_epi32(lanes->vectors[1], floor);
    for (int i = 2; i < vectors; i += 2) {
        even = _mm256_min_epu32(even, _mm256_sub_epi32(lanes->vectors[i], floor));
        odd = _mm256_min_epu32(odd, _mm256_sub_epi32(lanes->vectors[i + 1], floor));
    }
    __m256i all = _mm256_min_epu32(even, odd);
    all = _mm256_min_epu32(all, _mm256_permute2x128_si256(all, all, 1));
    all = _mm256_min_epu32(all, _mm256_shuffle_epi32(all, _MM_SHUFFLE(1, 0, 3, 2)));
    return _mm256_min_epu32(all, _mm256_shuffle_epi32(all, _MM_SHUFFLE(2, 3, 0, 1)));
}

static ISO_ALWAYS_INLINE ISO_AVX2 lanes_64 outline_distances(const outline_view *view) {
    const __m256i across = _mm256_set1_epi16((int16_t)view->across);
    __m256i along = _mm256_add_epi16(_mm256_set1_epi16((int16_t)view->along),
                                     _mm256_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
    lanes_64 distances;
    for (int i = 0; i < VECTORS; i += 2) {
        // NO_DEPTH widens to all ones, and so turns into INT16_MAX below.
        const __m256i depths = _mm256_cvtepi8_epi16(_mm_load_si128((const __m128i *)(view->depths + 8 * i)));
        const __m256i none = _mm256_srli_epi16(_mm256_srai_epi16(depths, 15), 1);
        const __m256i offsets = _mm256_max_epi16(_mm256_add_epi16(across, depths), none);
        const __m256i low = _mm256_unpacklo_epi16(offsets, along);
        const __m256i high = _mm256_unpackhi_epi16(offsets, along);
        distances.vectors[i] = _mm256_madd_epi16(low, low);
        distances.vectors[i + 1] = _mm256_madd_epi16(high, high);
        along = _mm256_add_epi16(along, _mm256_set1_epi16(16));
    }
    return distances;
}

// A bit for each pixel of the outline at this distance. Packing undoes the order that unpacking made.
static ISO_ALWAYS_INLINE ISO_AVX2 uint64_t outline_matches(const lanes_64 *distances, __m256i wanted) {
    uint64_t matches = 0;
    for (int i = 0; i < VECTORS; i += 4) {
        const __m256i *four = &distances->vectors[i];
        const __m256i low =
            _mm256_packs_epi32(_mm256_cmpeq_epi32(four[0], wanted), _mm256_cmpeq_epi32(four[1], wanted));
        const __m256i high =
            _mm256_packs_epi32(_mm256_cmpeq_epi32(four[2], wanted), _mm256_cmpeq_epi32(four[3], wanted));
        const __m256i bytes = _mm256_permute4x64_epi64(_mm256_packs_epi16(low, high), _MM_SHUFFLE(3, 1, 2, 0));
        matches |= (uint64_t)(uint32_t)_mm256_movemask_epi8(bytes) << (8 * i);
    }
    return matches;
}

static ISO_ALWAYS_INLINE ISO_AVX2 void visit_tile_avx2(const iso_tile_index *index, tile_search *search, iso_point tile,
                                                       iso_rect box, bool plain) {
    outline_view view;
    if (!view_outline(index, search, tile, box, plain, &view)) {
        scan_rows(index, search, tile.x, box);
        return;
    }
    const lanes_64 distances = outline_distances(&view);
    const __m256i nearest = least_above(&distances, VECTORS, _mm256_setzero_si256());
    if (_mm256_cvtsi256_si32(nearest) > search->pixels.best_d2) {
        return;
    }
    uint64_t rest = outline_matches(&distances, nearest);
    if (_mm256_cvtsi256_si32(nearest) < search->pixels.best_d2) {
        search->pixels.best_d2 = _mm256_cvtsi256_si32(nearest);
        search->pixels.best = outline_pixel(&view, search->pixels.start, iso_lowest_bit(rest));
        rest &= rest - 1;
    }
    for (; rest != 0; rest &= rest - 1) { // ties
        offer_pixel(search, outline_pixel(&view, search->pixels.start, iso_lowest_bit(rest)));
    }
}

// Constant arguments, which give each kind of search and of node its own copy of the code.
typedef struct node_walk {
    void (*visit)(const iso_tile_index *index, tile_search *search, int32_t level, iso_point at);
    bool plain;
    int vectors; // VECTORS, or FEW_VECTORS for the node's short list
} node_walk;

static ISO_ALWAYS_INLINE ISO_AVX2 void find_keys(const tile_node *node, const pixel_search *pixels, node_walk walk,
                                                 lanes_64 *keys) {
    const bool few = walk.vectors == FEW_VECTORS;
    const __m256i start = spread_point(pixels->start.x, pixels->start.y);
    for (int i = 0; i < walk.vectors; i++) {
        __m256i lows = load_vector((few ? node->few_lows : node->lows) + 8 * i);
        __m256i highs = load_vector((few ? node->few_highs : node->highs) + 8 * i);
        const __m256i numbers =
            few ? _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)(node->few_numbers + 8 * i)))
                : _mm256_add_epi32(_mm256_set1_epi32(8 * i), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
        __m256i floor = _mm256_setzero_si256();
        if (!walk.plain) {
            lows = _mm256_max_epi16(lows, spread_point(pixels->window.left, pixels->window.top));
            highs = _mm256_min_epi16(highs, spread_point(pixels->window.right, pixels->window.bottom));
            floor = _mm256_srli_epi16(_mm256_cmpgt_epi16(lows, highs), 1);
        }
        // One of the differences saturates for an empty box.
        const __m256i gaps =
            _mm256_max_epi16(_mm256_max_epi16(_mm256_subs_epi16(lows, start), _mm256_subs_epi16(start, highs)), floor);
        const __m256i bounds = _mm256_andnot_si256(_mm256_set1_epi32(CHILD_BITS), _mm256_madd_epi16(gaps, gaps));
        keys->vectors[i] = _mm256_or_si256(bounds, numbers);
    }
}

static ISO_ALWAYS_INLINE ISO_AVX2 void visit_children_avx2(const iso_tile_index *index, tile_search *search,
                                                           int32_t level, iso_point at, node_walk walk) {
    const tile_node *node = tile_node_at(index, level, at);
    lanes_64 keys;
    find_keys(node, &search->pixels, walk, &keys);
    __m256i floor = _mm256_setzero_si256();
    for (int32_t turn = 0; turn < 8 * walk.vectors; turn++) {
        const __m256i next = _mm256_add_epi32(least_above(&keys, walk.vectors, floor), floor);
        floor = _mm256_add_epi32(next, _mm256_set1_epi32(1));
        const int32_t key = _mm256_cvtsi256_si32(next);
        if (key >= FAR_D2 || (key & ~CHILD_BITS) > search->pixels.best_d2) {
            return;
        }
        const int32_t child = key & CHILD_BITS;
        const iso_rect box = tile_child_box(node, child);
        if (!walk.plain && is_wholly_hidden(search, box)) {
            continue;
        }
        if (level > 0) {
            walk.visit(index, search, level - 1, child_position(at, child));
        } else {
            visit_tile_avx2(index, search, child_position(at, child), box, walk.plain);
        }
    }
}

static ISO_AVX2 void visit_plainly_avx2(const iso_tile_index *index, tile_search *search, int32_t level, iso_point at) {
    if (iso_count_bits(tile_node_at(index, level, at)->occupied) <= FEW_CHILDREN) {
        visit_children_avx2(index, search, level, at, (node_walk){visit_plainly_avx2, true, FEW_VECTORS});
    } else {
        visit_children_avx2(index, search, level, at, (node_walk){visit_plainly_avx2, true, VECTORS});
    }
}

static ISO_AVX2 void visit_node_avx2(const iso_tile_index *index, tile_search *search, int32_t level, iso_point at) {
    visit_children_avx2(index, search, level, at, (node_walk){visit_node_avx2, false, VECTORS});
}
#endif

// For a pixel of the mask. Unsigned division is a single shift.
static bool is_walkable(const iso_tile_index *index, uint32_t x, uint32_t y) {
    const uint32_t column = x / TILE_SIDE;
    const uint32_t row = y / TILE_SIDE;
    const tile_node *node = tile_node_at(index, 0, (iso_point){(int32_t)column / NODE_SIDE, (int32_t)row / NODE_SIDE});
    return (node->occupied >> (row % NODE_SIDE * NODE_SIDE + column % NODE_SIDE) & 1) != 0 &&
           (tile_column_bits(index, (int32_t)column)[y] >> (x % TILE_SIDE) & 1) != 0;
}

void iso_tile_search(const iso_tile_index *index, tile_search *search) {
    const iso_rect window = search->pixels.window;
    const iso_point start = search->pixels.start;
    const iso_point root = {0, 0};
    if (iso_rect_is_empty(window)) {
        return;
    }
    if (iso_rect_contains(window, start) && is_walkable(index, (uint32_t)start.x, (uint32_t)start.y)) {
        offer_pixel(search, start);
        return;
    }
#if ISO_HAS_AVX2
    const iso_rect bounds = iso_mask_bounds(&index->mask);
    if (index->context.cpu == ISO_CPU_AVX2 && last_ring(bounds, start) <= SHORT_REACH) {
        const bool plain = encloses(window, bounds) && search->first_hidden_row > bounds.bottom;
        (plain ? visit_plainly_avx2 : visit_node_avx2)(index, search, index->level_count - 1, root);
        return;
    }
#endif
    visit_node(index, search, index->level_count - 1, root);
}
