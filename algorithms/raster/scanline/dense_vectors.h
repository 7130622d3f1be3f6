// dense.c's offer of a site to its window.

static inline VEC_TARGET void V(offer_site)(offer_column *columns, const double ys[WINDOW], iso_vec2 site,
                                            int32_t cell) {
    const int32_t left = window_left(site);
    const vec_i64 own = vec_all(vec_i64, (int64_t)cell);
    vec_f64 across[WINDOW / VEC_DOUBLES];
    vec_f64 down[WINDOW / VEC_DOUBLES];
    ISO_UNROLL(2)
    for (int32_t i = 0; i < WINDOW; i += VEC_DOUBLES) {
        const vec_f64 dx = vec_at(vec_f64, ((const double[]){0, 1, 2, 3}) + i) + (double)left - site.x;
        const vec_f64 dy = vec_at(vec_f64, ys + i) - site.y;
        across[i / VEC_DOUBLES] = dx * dx;
        down[i / VEC_DOUBLES] = dy * dy;
    }
    offer_column *window = columns + left;
    ISO_UNROLL(8)
    for (int32_t i = 0; i < WINDOW * WINDOW; i += VEC_DOUBLES) {
        const int32_t x = i / WINDOW;
        const int32_t lane = i % WINDOW;
        const vec_f64 distances = across[x / VEC_DOUBLES][x % VEC_DOUBLES] + down[lane / VEC_DOUBLES];
        const vec_f64 best = vec_at(vec_f64, window[x].distances + lane);
        const vec_i64 ids = vec_at(vec_i64, window[x].ids + lane);
        // Distances order as their bits do. A lower id takes one off, and so wins a tie.
        const vec_i64 lead = (vec_i64)distances - (vec_i64)best + (vec_i64)(ids > own);
        vec_at(vec_f64, window[x].distances + lane) = vec_min_f64(distances, best);
        vec_at(vec_i64, window[x].ids + lane) = vec_if_negative_i64(lead, own, ids);
    }
}
