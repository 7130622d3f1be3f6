// tile_index.c's search, for starts within SHORT_REACH of every pixel. One multiply-add squares a vector of offsets.

// For the children of a node, or the pixels of an outline.
typedef struct V(lanes_64) {
    vec_u32 vectors[64 / VEC_LANES];
} V(lanes_64);

static VEC_INLINE vec_i16 V(spread_point)(int32_t x, int32_t y) {
    return (vec_i16)vec_all(vec_u32, (uint32_t)y << 16 | (uint16_t)x);
}

// The least of `lanes - floor` over the first `count`, in every lane.
static VEC_INLINE vec_u32 V(least_above)(const V(lanes_64) * lanes, int count, vec_u32 floor) {
    vec_u32 even = lanes->vectors[0] - floor;
    vec_u32 odd = lanes->vectors[1] - floor;
    for (int i = 2; i < count / VEC_LANES; i += 2) {
        even = vec_min_u32(even, lanes->vectors[i] - floor);
        odd = vec_min_u32(odd, lanes->vectors[i + 1] - floor);
    }
    vec_u32 all = vec_min_u32(even, odd);
    vec_spread_least(all);
    return all;
}

static VEC_INLINE void V(measure_outline)(const outline_view *view, V(lanes_64) * distances) {
    static const int16_t places[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const vec_i16 across = vec_all(vec_i16, (int16_t)view->across);
    vec_i16 along = vec_at(vec_i16, places) + (int16_t)view->along;
    for (int i = 0; i < TILE_SIDE / VEC_LANES; i += 2, along += VEC_SHORTS) {
        // NO_DEPTH widens to all ones, and so turns into INT16_MAX below.
        const vec_i16 depths = vec_widen_i8(view->depths + VEC_LANES * i);
        const vec_i16 offsets = vec_max_i16(across + depths, (vec_i16)((vec_u16)(depths >> 15) >> 1));
        const vec_i16 low = vec_zip_low(offsets, along);
        const vec_i16 high = vec_zip_high(offsets, along);
        distances->vectors[i] = vec_sums_of_squares(low);
        distances->vectors[i + 1] = vec_sums_of_squares(high);
    }
}

// A bit for each pixel of the outline at this distance.
static VEC_INLINE uint64_t V(outline_matches)(const V(lanes_64) * distances, vec_u32 wanted) {
    uint64_t matches = 0;
    for (int i = 0; i < TILE_SIDE / VEC_LANES; i += 4) {
        const vec_u32 *four = &distances->vectors[i];
        const vec_i16 low = vec_narrow_32(four[0] == wanted, four[1] == wanted);
        const vec_i16 high = vec_narrow_32(four[2] == wanted, four[3] == wanted);
        const vec_u8 bytes = vec_narrow_16(low, high);
        matches |= (uint64_t)vec_byte_bits(bytes) << (VEC_LANES * i);
    }
    return matches;
}

static VEC_INLINE void V(search_tile)(const iso_tile_index *index, tile_search *search, iso_point tile, iso_rect box,
                                      bool plain) {
    outline_view view;
    if (!view_outline(index, search, tile, box, plain, &view)) {
        scan_rows(index, search, tile.x, box);
        return;
    }
    V(lanes_64) distances;
    V(measure_outline)(&view, &distances);
    const vec_u32 nearest = V(least_above)(&distances, TILE_SIDE, (vec_u32){0});
    if (nearest[0] > search->pixels.best_d2) {
        return;
    }
    uint64_t rest = V(outline_matches)(&distances, nearest);
    if (nearest[0] < search->pixels.best_d2) {
        search->pixels.best_d2 = nearest[0];
        search->pixels.best = outline_pixel(&view, search->pixels.start, iso_lowest_bit(rest));
        rest &= rest - 1;
    }
    for (; rest != 0; rest &= rest - 1) { // ties
        offer_pixel(search, outline_pixel(&view, search->pixels.start, iso_lowest_bit(rest)));
    }
}

static VEC_INLINE void V(find_keys)(const tile_node *node, const pixel_search *pixels, node_walk walk,
                                    V(lanes_64) * keys) {
    const bool few = walk.children < NODE_CHILDREN;
    const vec_i16 start = V(spread_point)(pixels->start.x, pixels->start.y);
    for (int i = 0; i < walk.children; i += VEC_LANES) {
        vec_i16 lows = vec_at(vec_i16, (few ? node->few_lows : node->lows) + i);
        vec_i16 highs = vec_at(vec_i16, (few ? node->few_highs : node->highs) + i);
        const vec_u32 numbers = few ? vec_at(vec_u32, node->few_numbers + i) : vec_lane_numbers() + (uint32_t)i;
        vec_i16 floor = {0};
        if (!walk.plain) {
            lows = vec_max_i16(lows, V(spread_point)(pixels->window.left, pixels->window.top));
            highs = vec_min_i16(highs, V(spread_point)(pixels->window.right, pixels->window.bottom));
            floor = (vec_i16)((vec_u16)(lows > highs) >> 1);
        }
        // One of the differences saturates for an empty box.
        const vec_i16 gaps = vec_max_i16(
            vec_max_i16(vec_saturated_difference(lows, start), vec_saturated_difference(start, highs)), floor);
        keys->vectors[i / VEC_LANES] = (vec_sums_of_squares(gaps) & ~(uint32_t)CHILD_BITS) | numbers;
    }
}

static VEC_INLINE void V(search_children)(const iso_tile_index *index, tile_search *search, int32_t level, iso_point at,
                                          node_walk walk) {
    const tile_node *node = tile_node_at(index, level, at);
    V(lanes_64) keys;
    V(find_keys)(node, &search->pixels, walk, &keys);
    vec_u32 floor = {0};
    for (int32_t turn = 0; turn < walk.children; turn++) {
        const vec_u32 next = V(least_above)(&keys, walk.children, floor) + floor;
        floor = next + 1;
        const int32_t key = (int32_t)next[0];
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
            V(search_tile)(index, search, child_position(at, child), box, walk.plain);
        }
    }
}

static VEC_TARGET void V(search_plainly)(const iso_tile_index *index, tile_search *search, int32_t level,
                                         iso_point at) {
    if (iso_count_bits(tile_node_at(index, level, at)->occupied) <= FEW_CHILDREN) {
        V(search_children)(index, search, level, at, (node_walk){V(search_plainly), true, FEW_CHILDREN});
    } else {
        V(search_children)(index, search, level, at, (node_walk){V(search_plainly), true, NODE_CHILDREN});
    }
}

static VEC_TARGET void V(search_node)(const iso_tile_index *index, tile_search *search, int32_t level, iso_point at) {
    V(search_children)(index, search, level, at, (node_walk){V(search_node), false, NODE_CHILDREN});
}
