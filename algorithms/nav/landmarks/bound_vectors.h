// The landmarks' lower bound on the cost from a node to the goal.

static inline VEC_TARGET double V(lower_bound)(const iso_potentials *node, const iso_potentials *goal, bool two_way) {
    const int64_t kept_bits = two_way ? INT64_MAX : -1;
    vec_f64 most[2] = {{0}, {0}};
    ISO_UNROLL(8)
    for (size_t i = 0; i < ISO_POTENTIALS / VEC_DOUBLES; i++) {
        const vec_f64 rise =
            vec_at(vec_f64, goal->values + i * VEC_DOUBLES) - vec_at(vec_f64, node->values + i * VEC_DOUBLES);
        most[i % 2] = vec_max_f64((vec_f64)((vec_i64)rise & kept_bits), most[i % 2]);
    }
    const vec_f64 all = vec_max_f64(most[0], most[1]);
    const double low = all[0] > all[1] ? all[0] : all[1];
    const double high = all[VEC_DOUBLES - 2] > all[VEC_DOUBLES - 1] ? all[VEC_DOUBLES - 2] : all[VEC_DOUBLES - 1];
    return low > high ? low : high;
}
