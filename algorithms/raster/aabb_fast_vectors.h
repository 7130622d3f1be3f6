// aabb_fast.c's boxes, in tiles that are one vector of ids wide.

// A cell and its neighbours, with the two terms of their distances to a tile of pixels. The columns are ordered so that
// the even lanes of two comparisons are a mask for a row.
typedef struct V(candidates) {
    vec_f64 columns[GATHERED][2];
    double rows[GATHERED][TILE_ROWS];
    double site_ys[GATHERED];
    int32_t ids[GATHERED];
    size_t count;
} V(candidates);

static VEC_INLINE void V(measure_across)(V(candidates) * all, size_t k, int32_t left, double site_x) {
    const vec_f64 first = vec_at(vec_f64, ((const double[]){0, 1, 4, 5})) + (double)left;
    const vec_f64 dx[2] = {first - site_x, first + 2 - site_x};
    all->columns[k][0] = dx[0] * dx[0];
    all->columns[k][1] = dx[1] * dx[1];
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
    const size_t last = VEC_DOUBLES - 1;
    size_t count = 0;
    for (size_t k = 1; k < all->count; k++) {
        rivals[count] = (uint8_t)k;
        if (height < TILE_ROWS - 2) {
            count++;
            continue;
        }
        const double lead =
            least_lead(all->columns[k][0][0], all->columns[k][1][last], all->columns[0][0][0],
                       all->columns[0][1][last]) +
            least_lead(all->rows[k][0], all->rows[k][TILE_ROWS - 1], all->rows[0][0], all->rows[0][TILE_ROWS - 1]);
        count += !(lead > 0x1p-30);
    }
    return count;
}

static VEC_INLINE vec_i32 V(find_nearest)(const V(candidates) * all, const uint8_t *rivals, size_t count,
                                          ptrdiff_t row) {
    vec_f64 least[2] = {all->columns[0][0] + all->rows[0][row], all->columns[0][1] + all->rows[0][row]};
    vec_i32 nearest = vec_all(vec_i32, all->ids[0]);
    for (size_t i = 0; i < count; i++) {
        const size_t k = rivals[i];
        const vec_f64 one = all->columns[k][0] + all->rows[k][row];
        const vec_f64 other = all->columns[k][1] + all->rows[k][row];
        const vec_i32 nearer = vec_even_lanes(one < least[0], other < least[1]);
        nearest = vec_if_negative_i32(nearer, vec_all(vec_i32, all->ids[k]), nearest);
        least[0] = vec_min_f64(one, least[0]);
        least[1] = vec_min_f64(other, least[1]);
    }
    return nearest;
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
        const vec_i32 nearest = V(find_nearest)(all, rivals, rival_count, row);
        // The row belongs to this thread, so pixels beside the box can be written back.
        if (ISO_LIKELY(box.left + VEC_LANES <= width)) {
            vec_at(vec_i32, pixels) = vec_if_negative_i32(inside, nearest, vec_at(vec_i32, pixels));
        } else {
            int32_t last[VEC_LANES];
            vec_at(vec_i32, last) = nearest;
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
    for (; box.left < box.right; box.left += VEC_LANES) {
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
