// The relaxing of a row of witnesses' distances.

static VEC_TARGET void V(relax)(double *row, uint32_t width, const Feed *feeds, uint32_t feed_count) {
    for (size_t first = 0; first < width; first += LANE_BLOCK) {
        vec_f64 least[LANE_BLOCK / VEC_DOUBLES];
        ISO_UNROLL(4)
        for (size_t lane = 0; lane < LANE_BLOCK; lane += VEC_DOUBLES) {
            least[lane / VEC_DOUBLES] = vec_at(vec_f64, row + first + lane);
        }
        for (uint32_t i = 0; i < feed_count; i++) {
            ISO_UNROLL(4)
            for (size_t lane = 0; lane < LANE_BLOCK; lane += VEC_DOUBLES) {
                const vec_f64 distances = vec_at(vec_f64, feeds[i].row + first + lane) + feeds[i].cost;
                least[lane / VEC_DOUBLES] = vec_min_f64(distances, least[lane / VEC_DOUBLES]);
            }
        }
        ISO_UNROLL(4)
        for (size_t lane = 0; lane < LANE_BLOCK; lane += VEC_DOUBLES) {
            vec_at(vec_f64, row + first + lane) = least[lane / VEC_DOUBLES];
        }
    }
}
