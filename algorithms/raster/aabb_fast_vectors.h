// aabb_fast.c's boxes, a tile at a time.

// A cell and its neighbours, with the two terms of their distances to a tile of pixels. The columns are ordered so that
// the even lanes of two comparisons are a mask for a row.
typedef struct V(candidates) {
    vec_f64 columns[GATHERED][TILE_COLUMNS / VEC_DOUBLES];
    double rows[GATHERED][TILE_ROWS];
    double site_ys[GATHERED];
    int32_t ids[GATHERED];
    size_t count;
} V(candidates);

static VEC_INLINE void V(measure_across)(V(candidates) * all, size_t k, int32_t left, double site_x) {
    const vec_f64 first = vec_at(vec_f64, ((const double[]){0, 1, 4, 5})) + (double)left;
    ISO_UNROLL(4)
    for (int32_t i = 0; i < TILE_COLUMNS / VEC_DOUBLES; i++) {
        const vec_f64 dx = first + (double)(2 * i) - site_x;
        all->columns[k][i] = dx * dx;
    }
}

static VEC_INLINE void V(measure_down)(V(candidates) * all, size_t k, int32_t top, double site_y) {
    const vec_f64 first = vec_at(vec_f64, ((const double[]){0, 1, 2, 3})) + (double)top;
    ISO_UNROLL(4)
    for (int32_t i = 0; i < TILE_ROWS; i += VEC_DOUBLES) {
        const vec_f64 dy = first + (double)i - site_y;
        vec_at(vec_f64, &all->rows[k][i]) = dy * dy;
    }
}

// Lists the neighbours that may beat the cell itself somewhere in the tile. In a low one, trying all is cheaper.
static VEC_INLINE size_t V(list_rivals)(const V(candidates) * all, ptrdiff_t height, uint8_t *rivals) {
    const size_t part = TILE_COLUMNS / VEC_DOUBLES - 1;
    const size_t last = VEC_DOUBLES - 1;
    size_t count = 0;
    for (size_t k = 1; k < all->count; k++) {
        rivals[count] = (uint8_t)k;
        if (height < TILE_ROWS - 2) {
            count++;
            continue;
        }
        const double lead =
            least_lead(all->columns[k][0][0], all->columns[k][part][last], all->columns[0][0][0],
                       all->columns[0][part][last]) +
            least_lead(all->rows[k][0], all->rows[k][TILE_ROWS - 1], all->rows[0][0], all->rows[0][TILE_ROWS - 1]);
        count += !(lead > 0x1p-30);
    }
    return count;
}

static VEC_INLINE void V(find_nearest)(const V(candidates) * all, const uint8_t *rivals, size_t count, ptrdiff_t row,
                                       vec_i32 nearest[TILE_COLUMNS / VEC_LANES]) {
    vec_f64 least[TILE_COLUMNS / VEC_DOUBLES];
    ISO_UNROLL(4)
    for (size_t part = 0; part < TILE_COLUMNS / VEC_DOUBLES; part++) {
        least[part] = all->columns[0][part] + all->rows[0][row];
        nearest[part / 2] = vec_all(vec_i32, all->ids[0]);
    }
    for (size_t i = 0; i < count; i++) {
        const size_t k = rivals[i];
        ISO_UNROLL(2)
        for (size_t part = 0; part < TILE_COLUMNS / VEC_DOUBLES; part += 2) {
            const vec_f64 one = all->columns[k][part] + all->rows[k][row];
            const vec_f64 other = all->columns[k][part + 1] + all->rows[k][row];
            const vec_i32 nearer = vec_even_lanes(one < least[part], other < least[part + 1]);
            nearest[part / 2] = vec_if_negative_i32(nearer, vec_all(vec_i32, all->ids[k]), nearest[part / 2]);
            least[part] = vec_min_f64(least[part], one);
            least[part + 1] = vec_min_f64(least[part + 1], other);
        }
    }
}

// The tile starts at the box's corner.
static VEC_INLINE void V(fill_tile)(const canvas *target, const V(candidates) * all, iso_cell_box box) {
    const ptrdiff_t width = target->rows.width;
    const ptrdiff_t height = box.bottom - box.top < TILE_ROWS ? box.bottom - box.top : TILE_ROWS;
    const vec_i32 inside = (vec_i32)vec_lane_numbers() - (box.right - box.left);
    int32_t *first = iso_row_of(target->cells, target->rows, box.top) + box.left;
    uint8_t rivals[GATHERED] = {0};
    const size_t rival_count = V(list_rivals)(all, height, rivals);
    for (ptrdiff_t row = 0; row < height; row++) {
        int32_t *pixels = first + row * width;
        ISO_PREFETCH((const void *)((uintptr_t)pixels + PREFETCHED_BYTES));
        vec_i32 nearest[TILE_COLUMNS / VEC_LANES];
        V(find_nearest)(all, rivals, rival_count, row, nearest);
        // The row belongs to this thread, so pixels beside the box can be written back.
        if (ISO_LIKELY(box.left + TILE_COLUMNS <= width)) {
            ISO_UNROLL(2)
            for (int32_t x = 0; x < TILE_COLUMNS; x += VEC_LANES) {
                vec_at(vec_i32, pixels + x) =
                    vec_if_negative_i32(inside + x, nearest[x / VEC_LANES], vec_at(vec_i32, pixels + x));
            }
        } else {
            int32_t last[TILE_COLUMNS];
            memcpy(last, nearest, sizeof last);
            memcpy(pixels, last, (size_t)(box.right - box.left) * sizeof *pixels);
        }
    }
}

static VEC_TARGET void V(fill_box)(const canvas *target, uint32_t cell, iso_cell_box box) {
    const iso_diagram *diagram = target->diagram;
    const uint32_t *neighbours = diagram->neighbours + diagram->neighbour_starts[cell];
    V(candidates) all;
    all.count = (size_t)(diagram->neighbour_starts[cell + 1] - diagram->neighbour_starts[cell]) + 1;
    if (all.count > GATHERED) {
        fill_box_portable(target, cell, box);
        return;
    }
    for (; box.left < box.right; box.left += TILE_COLUMNS) {
        for (size_t k = 0; k < all.count; k++) {
            all.ids[k] = (int32_t)(k == 0 ? cell : neighbours[k - 1]);
            const iso_vec2 site = iso_scaled(diagram->sites[all.ids[k]], target->scale);
            all.site_ys[k] = site.y;
            V(measure_across)(&all, k, box.left, site.x);
            V(measure_down)(&all, k, box.top, site.y);
        }
        V(fill_tile)(target, &all, box);
        for (int32_t top = box.top + TILE_ROWS; top < box.bottom; top += TILE_ROWS) {
            for (size_t k = 0; k < all.count; k++) {
                V(measure_down)(&all, k, top, all.site_ys[k]);
            }
            V(fill_tile)(target, &all, (iso_cell_box){box.left, top, box.right, box.bottom});
        }
    }
}
