// aabb_fast.c's boxes, in tiles that are one vector of ids wide.

// A cell and its neighbours, with the two terms of their distances to a tile of pixels. The columns are ordered so that
// the even lanes of two comparisons are a mask for a row.
typedef struct V(candidates) {
    vec_f64 columns[GATHERED][2];
    double rows[GATHERED][TILE_ROWS];
    iso_vec2 sites[GATHERED];
    int32_t ids[GATHERED];
    size_t count;
} V(candidates);

static VEC_INLINE void V(measure_across)(V(candidates) * all, int32_t left) {
    const vec_f64 first = vec_at(vec_f64, ((const double[]){0, 1, 4, 5})) + (double)left;
    for (size_t k = 0; k < all->count; k++) {
        const vec_f64 dx[2] = {first - all->sites[k].x, first + 2 - all->sites[k].x};
        all->columns[k][0] = dx[0] * dx[0];
        all->columns[k][1] = dx[1] * dx[1];
    }
}

static VEC_INLINE void V(measure_down)(V(candidates) * all, int32_t top) {
    const vec_f64 first = vec_at(vec_f64, ((const double[]){0, 1, 2, 3})) + (double)top;
    for (size_t k = 0; k < all->count; k++) {
        ISO_UNROLL(4)
        for (int32_t i = 0; i < TILE_ROWS; i += VEC_DOUBLES) {
            const vec_f64 dy = first + (double)i - all->sites[k].y;
            vec_at(vec_f64, &all->rows[k][i]) = dy * dy;
        }
    }
}

// Of several rows, which share the loads of a candidate.
static VEC_INLINE void V(find_nearest)(const V(candidates) * all, ptrdiff_t row, vec_i32 nearest[ROWS_AT_ONCE]) {
    vec_f64 least[ROWS_AT_ONCE][2];
    ISO_UNROLL(4)
    for (ptrdiff_t i = 0; i < ROWS_AT_ONCE; i++) {
        least[i][0] = all->columns[0][0] + all->rows[0][row + i];
        least[i][1] = all->columns[0][1] + all->rows[0][row + i];
        nearest[i] = vec_all(vec_i32, all->ids[0]);
    }
    for (size_t k = 1; k < all->count; k++) {
        ISO_UNROLL(4)
        for (ptrdiff_t i = 0; i < ROWS_AT_ONCE; i++) {
            const vec_f64 one = all->columns[k][0] + all->rows[k][row + i];
            const vec_f64 other = all->columns[k][1] + all->rows[k][row + i];
            const vec_i32 nearer = vec_even_lanes(one < least[i][0], other < least[i][1]);
            nearest[i] = vec_if_negative_i32(nearer, vec_all(vec_i32, all->ids[k]), nearest[i]);
            least[i][0] = vec_min_f64(one, least[i][0]);
            least[i][1] = vec_min_f64(other, least[i][1]);
        }
    }
}

// The tile starts at the box's corner.
static VEC_INLINE void V(fill_tile)(const canvas *target, const V(candidates) * all, iso_cell_box box) {
    const ptrdiff_t width = target->rows.width;
    const ptrdiff_t height = box.bottom - box.top < TILE_ROWS ? box.bottom - box.top : TILE_ROWS;
    const vec_i32 inside = (vec_i32)vec_lane_numbers() - (box.right - box.left);
    int32_t *pixels = iso_row_of(target->cells, target->rows, box.top) + box.left;
    for (ptrdiff_t row = 0; row < height; row += ROWS_AT_ONCE) {
        vec_i32 nearest[ROWS_AT_ONCE];
        V(find_nearest)(all, row, nearest);
        ISO_UNROLL(4)
        for (ptrdiff_t i = 0; i < ROWS_AT_ONCE; i++) {
            // The row belongs to this thread, so pixels beside the box can be written back.
            if (row + i < height) {
                int32_t *line = pixels + (row + i) * width;
                ISO_PREFETCH((const void *)((uintptr_t)line + PREFETCHED_BYTES));
                vec_at(vec_i32, line) = vec_if_negative_i32(inside, nearest[i], vec_at(vec_i32, line));
            }
        }
    }
}

static VEC_TARGET void V(fill_box)(const canvas *target, uint32_t cell, iso_cell_box box) {
    const iso_diagram *diagram = target->diagram;
    const uint32_t *neighbours = diagram->neighbours + diagram->neighbour_starts[cell];
    V(candidates) all;
    all.count = (size_t)(diagram->neighbour_starts[cell + 1] - diagram->neighbour_starts[cell]) + 1;
    // A tile may not reach past the end of a row.
    const int32_t overhang = box.right - (box.right - box.left) % VEC_LANES;
    if (all.count > GATHERED || (overhang < box.right && overhang + VEC_LANES > target->rows.width)) {
        const int32_t left = all.count > GATHERED ? box.left : overhang;
        fill_box_portable(target, cell, (iso_cell_box){left, box.top, box.right, box.bottom});
        if (left == box.left) {
            return;
        }
        box.right = left;
    }
    for (size_t k = 0; k < all.count; k++) {
        all.ids[k] = (int32_t)(k == 0 ? cell : neighbours[k - 1]);
        all.sites[k] = iso_scaled(diagram->sites[all.ids[k]], target->scale);
    }
    for (; box.top < box.bottom; box.top += TILE_ROWS) {
        V(measure_down)(&all, box.top);
        for (int32_t left = box.left; left < box.right; left += VEC_LANES) {
            V(measure_across)(&all, left);
            V(fill_tile)(target, &all, (iso_cell_box){left, box.top, box.right, box.bottom});
        }
    }
}
