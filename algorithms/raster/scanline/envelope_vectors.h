// The envelope of a row, a vector of parabolas at a time. In place of a stack, whose branches no processor predicts,
// each pass tests every parabola against its two neighbours and packs the survivors.
//
// This is a filter in front of the doubles of envelope.c. Sites are fixed-point, off by at most half a unit, so that
// their differences are exact; the rest is float. A test decides only what its own error cannot reverse. In units:
//
// - A gap between two sites is off by at most 1.
// - A depth d is off by at most d * 2^-21 + 2^19.1 from the sites' rounding, and by 3 * 2^-24 * d from its own.
// - The trace's tolerance is at most 2^17. With the constant errors of two depths, that is less than DEPTH_MARGIN.
//
// Loops run over whole vectors. Integers are unsigned, as the lanes beyond a list's end hold anything.

// For each mask, the order that packs its lanes to the front.
static const uint64_t V(packings)[][VEC_BY_WIDTH(1, 2)] = {VEC_BY_WIDTH(LANE_ORDERS, BYTE_ORDERS)};

static VEC_INLINE void V(pack_lanes)(void *to, vec_u32 values, uint32_t mask) {
    vec_at(vec_u32, to) = vec_reorder(values, V(packings)[mask]);
}

// How many entries the last vector has packed from beyond the end.
static VEC_INLINE ptrdiff_t V(surplus)(uint32_t last_mask, ptrdiff_t count) {
    return iso_count_bits(last_mask >> ((size_t)(count - 1) % VEC_LANES + 1));
}

static VEC_TARGET void V(locate)(const iso_trace *trace, const iso_located_list *shared) {
    const iso_located_list list = *shared;
    if (list.count == 0) {
        return;
    }
    const iso_vec2 *sites = trace->diagram->sites;
    const double scale = trace->scale;
    // Adding this rounds to a unit, and leaves the integer in the low half of the double.
    const double rounder = 0x1.8p52 / (1 << trace->fraction_bits);
    const iso_vec2 shift = {rounder, rounder - trace->rows.first};
    const vec_f64 shifts = vec_load_halves(vec_f64, &shift, &shift);
    // The last vector needs cells that exist.
    vec_at(vec_i32, list.cells + list.count) = vec_all(vec_i32, list.cells[list.count - 1]);
    for (ptrdiff_t k = 0; k < list.count; k += VEC_LANES) {
        vec_f64 at[4];
        ISO_UNROLL(4)
        for (ptrdiff_t i = 0; i < 4; i++) {
            at[i] = vec_load_halves(vec_f64, &sites[list.cells[k + i]], &sites[list.cells[k + i + 4]]) * scale + shifts;
        }
        const vec_i32 front = vec_even_lanes(at[0], at[1]);
        const vec_i32 back = vec_even_lanes(at[2], at[3]);
        vec_at(vec_i32, list.x + k) = vec_even_lanes(front, back);
        vec_at(vec_i32, list.y + k) = vec_odd_lanes(front, back);
    }
}

static VEC_INLINE coarse_row V(project_row)(const iso_trace *trace, iso_cross_section section,
                                            const iso_workspace *work) {
    const iso_located_list list = *section.list;
    const coarse_row all = {work->coarse_x, work->coarse_depth, work->tags, list.count};
    const uint32_t row = (uint32_t)fixed_row(trace, section.y);
    vec_u32 places = vec_lane_numbers();
    for (ptrdiff_t k = 0; k < all.count; k += VEC_LANES, places += VEC_LANES) {
        const vec_f32 below = vec_to_float(vec_at(vec_u32, list.y + k) - row);
        vec_at(vec_u32, all.x + k) = vec_at(vec_u32, list.x + k);
        vec_at(vec_f32, all.depth + k) = below * below;
        vec_at(vec_u32, all.tags + k) = section.splits ? places : vec_at(vec_u32, list.cells + k);
    }
    return all;
}

static VEC_INLINE void V(place_sentinels)(const iso_trace *trace, coarse_row row) {
    const double units = 1 << trace->fraction_bits;
    row.x[-1] = (int32_t)(trace->low.x * units) - 1;
    row.depth[-1] = SENTINEL_DEPTH;
    vec_at(vec_i32, row.x + row.count) = vec_all(vec_i32, (int32_t)(trace->high.x * units) + 1);
    vec_at(vec_f32, row.depth + row.count) = vec_all(vec_f32, SENTINEL_DEPTH);
}

// The opposite of envelope.c's is_hidden, for the parabolas from k. Both gaps are taken at their largest, which adds at
// most twice the depth to each product. Lowering the depth by 2^-18 of itself covers all relative errors.
static VEC_INLINE uint32_t V(may_show)(coarse_row row, ptrdiff_t k) {
    const vec_u32 x = vec_at(vec_u32, row.x + k);
    const vec_f32 before = vec_to_float(x + 1 - vec_at(vec_u32, row.x + k - 1));
    const vec_f32 after = vec_to_float(vec_at(vec_u32, row.x + k + 1) + 1 - x);
    const vec_f32 depth = vec_at(vec_f32, row.depth + k);
    const vec_f32 lowered = depth * (1 - 0x1p-18F) - DEPTH_MARGIN;
    const vec_f32 excess = after * (lowered - vec_at(vec_f32, row.depth + k - 1)) +
                           before * (lowered - vec_at(vec_f32, row.depth + k + 1));
    return vec_lane_bits(excess <= before * after * (before + after) + 4 * depth);
}

// Tests and packing are separate loops, so that no load has to wait for the address of a store that a test decides.
static VEC_INLINE coarse_row V(sift_row)(coarse_row row, uint8_t *masks) {
    const ptrdiff_t vectors = (row.count + VEC_LANES - 1) / VEC_LANES;
    for (ptrdiff_t v = 0; v < vectors; v++) {
        masks[v] = (uint8_t)V(may_show)(row, v * VEC_LANES);
    }
    ptrdiff_t kept = 0;
    for (ptrdiff_t v = 0; v < vectors; v++) {
        const uint32_t shown = masks[v];
        const vec_u32 x = vec_at(vec_u32, row.x + v * VEC_LANES);
        const vec_u32 depth = vec_at(vec_u32, row.depth + v * VEC_LANES);
        const vec_u32 tags = vec_at(vec_u32, row.tags + v * VEC_LANES);
        V(pack_lanes)(row.x + kept, x, shown);
        V(pack_lanes)(row.depth + kept, depth, shown);
        V(pack_lanes)(row.tags + kept, tags, shown);
        kept += iso_count_bits(shown);
    }
    row.count = kept - V(surplus)(masks[vectors - 1], row.count);
    return row;
}

// The first pixel after each of the edges from k. `uncertain` marks the edges that are within their error of a pixel,
// as all are across a gap of a few units. The error has the depths' and the gap's part in the offset; the limit leaves
// two units for the middle's.
static VEC_INLINE vec_i32 V(pixels_after)(coarse_row row, ptrdiff_t k, int32_t bits, vec_i32 *uncertain) {
    const uint32_t pixel = 1U << bits;
    const vec_u32 x = vec_at(vec_u32, row.x + k);
    const vec_u32 gap = vec_at(vec_u32, row.x + k + 1) - x;
    const vec_f32 slope = 0.5F / (float)pixel / vec_to_float(vec_max_i32((vec_i32)gap, vec_all(vec_i32, 1)));
    const vec_f32 left = vec_at(vec_f32, row.depth + k);
    const vec_f32 right = vec_at(vec_f32, row.depth + k + 1);
    const vec_f32 offset = (right - left) * slope;
    const vec_f32 error =
        ((left + right) * 0x1p-19F + 2 * DEPTH_MARGIN + vec_magnitude(offset) * (4 * (float)pixel)) * slope;
    // Half a pixel on, the nearest integer is the ceiling. Whole pixels stay out of the floats.
    const vec_u32 middle = x + pixel / 2 + (gap >> 1);
    const vec_f32 rest = vec_to_float(middle & (pixel - 1)) * (1 / (float)pixel) + offset;
    const vec_u32 nearest = vec_round(rest);
    *uncertain = ~(vec_magnitude(rest - vec_to_float(nearest)) + error < 0.5F - 2 / (float)pixel);
    return (vec_i32)((vec_u32)((vec_i32)middle >> bits) + nearest);
}

// Sets the edges and counts the suspects. Sets `clear` to -1 where an edge is only a guess.
static VEC_INLINE int32_t V(cut_row)(const iso_trace *trace, coarse_row row, const iso_workspace *work) {
    int32_t *ends = work->ends;
    int32_t *clear = work->clear;
    uint8_t *masks = work->masks;
    const int32_t bits = trace->fraction_bits;
    const vec_i32 width = vec_all(vec_i32, trace->rows.width);
    vec_i32 before = {0};
    const ptrdiff_t last = row.count - 1;
    for (ptrdiff_t k = 0; k < last; k += VEC_LANES) {
        vec_i32 uncertain;
        const vec_i32 pixels = V(pixels_after)(row, k, bits, &uncertain);
        const vec_i32 edges = vec_min_i32(vec_max_i32(pixels, vec_all(vec_i32, 0)), width);
        vec_at(vec_i32, ends + k) = edges;
        vec_at(vec_i32, clear + k) = edges | uncertain;
        masks[(size_t)k / VEC_LANES] = (uint8_t)vec_lane_bits((vec_previous_lanes(before, edges) > edges) | uncertain);
        before = edges;
    }
    ends[last] = clear[last] = trace->rows.width;
    return list_set_bits(masks, VEC_LANES, last, work->suspects);
}

static VEC_TARGET iso_row_draft V(draft)(const iso_trace *trace, iso_cross_section section, iso_workspace *work) {
    if (section.list->count == 0) {
        return iso_draft_closely(trace, section, work);
    }
    coarse_row row = V(project_row)(trace, section, work);
    V(place_sentinels)(trace, row);
    for (int32_t hidden = section.hidden; !are_few(hidden, (int32_t)row.count);) {
        const ptrdiff_t count = row.count;
        row = V(sift_row)(row, work->masks);
        V(place_sentinels)(trace, row);
        hidden = (int32_t)(count - row.count) / 8; // about what the next pass would find
    }
    const int32_t count = (int32_t)row.count;
    const int32_t suspect_count = V(cut_row)(trace, row, work);
    // Sites that are too close together for the filter.
    if (suspect_count > 8 + count / 4) {
        return iso_draft_closely(trace, section, work);
    }
    const iso_row_draft found = {section.y, cells_of_tags(section, work, row.tags, count), count, suspect_count};
    for (int32_t i = 0; i < suspect_count; i++) {
        const int32_t k = work->suspects[i];
        if (work->clear[k] < 0) {
            const row_edge edge = edge_between(trace, &found, k, k + 1);
            work->ends[k] = edge.first;
            work->clear[k] = edge.end;
        }
    }
    return found;
}

static VEC_INLINE void V(pack_sites)(iso_located_list *to, vec_u32 cells, vec_u32 x, vec_u32 y, uint32_t mask) {
    V(pack_lanes)(to->cells + to->count, cells, mask);
    V(pack_lanes)(to->x + to->count, x, mask);
    V(pack_lanes)(to->y + to->count, y, mask);
    to->count += iso_count_bits(mask);
}

// A site that rounds onto the row goes both ways.
static VEC_TARGET void V(split)(const iso_trace *trace, int32_t y, const int32_t *shown, iso_located_list *list,
                                iso_located_list *upper) {
    const iso_located_list whole = *list;
    iso_located_list up = {upper->cells, upper->x, upper->y, 0};
    iso_located_list down = {whole.cells, whole.x, whole.y, 0};
    const int32_t row = fixed_row(trace, y);
    uint32_t upwards = 0;
    uint32_t downwards = 0;
    for (ptrdiff_t k = 0; k < whole.count; k += VEC_LANES) {
        const vec_u32 cells = vec_at(vec_u32, whole.cells + k);
        const vec_u32 xs = vec_at(vec_u32, whole.x + k);
        const vec_u32 ys = vec_at(vec_u32, whole.y + k);
        const vec_i32 both = vec_at(vec_i32, shown + k);
        upwards = vec_lane_bits(both | ((vec_i32)ys < row + 1));
        downwards = vec_lane_bits(both | ((vec_i32)ys > row - 1));
        V(pack_sites)(&up, cells, xs, ys, upwards);
        V(pack_sites)(&down, cells, xs, ys, downwards);
    }
    upper->count = up.count - (int32_t)V(surplus)(upwards, whole.count);
    list->count = down.count - (int32_t)V(surplus)(downwards, whole.count);
}
