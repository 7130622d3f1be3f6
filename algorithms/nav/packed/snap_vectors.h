// snap.c's measures of the eight boxes of a branch and the sixteen points of a leaf.

static VEC_INLINE vec_u32 V(squared_lengths)(vec_f32 x, vec_f32 y, vec_f32 z) {
    return (vec_u32)(x * x + y * y + z * z);
}

static VEC_INLINE vec_f32 V(gaps)(const iso_branch *branch, int axis, int first, float value) {
    const vec_f32 values = vec_all(vec_f32, value);
    const vec_f32 above_low = vec_max_f32(vec_at(vec_f32, branch->low[axis] + first), values);
    return vec_min_f32(vec_at(vec_f32, branch->high[axis] + first), above_low) - values;
}

static inline VEC_TARGET void V(measure_boxes)(const iso_branch *branch, iso_vec3 to, BoxKeys *restrict keys) {
    ISO_UNROLL(2)
    for (int i = 0; i < ISO_FANOUT; i += VEC_LANES) {
        const vec_u32 distances =
            V(squared_lengths)(V(gaps)(branch, 0, i, to.x), V(gaps)(branch, 1, i, to.y), V(gaps)(branch, 2, i, to.z));
        vec_at(vec_u32, keys->lanes + i) = (distances & ~(uint32_t)LANE_MASK) | (vec_lane_numbers() + (uint32_t)i);
    }
}

// Front and back are the same where one vector holds all keys.
static inline VEC_TARGET uint32_t V(take_least)(BoxKeys *keys) {
    const vec_u32 front = vec_at(vec_u32, keys->lanes);
    const vec_u32 back = vec_at(vec_u32, keys->lanes + ISO_FANOUT - VEC_LANES);
    vec_u32 least = VEC_BY_WIDTH(front, vec_min_u32(front, back));
    vec_spread_least(least);
    vec_at(vec_u32, keys->lanes) = front | (vec_u32)(front == least);
    vec_at(vec_u32, keys->lanes + ISO_FANOUT - VEC_LANES) = back | (vec_u32)(back == least);
    return least[0];
}

static inline VEC_TARGET Nearest V(search_leaf)(const iso_leaf *leaf, iso_vec3 to) {
    vec_u32 distances[ISO_LEAF_SLOTS / VEC_LANES];
    vec_u32 least = {0};
    ISO_UNROLL(4)
    for (int i = 0; i < ISO_LEAF_SLOTS; i += VEC_LANES) {
        const vec_u32 some = distances[i / VEC_LANES] =
            V(squared_lengths)(vec_at(vec_f32, leaf->at[0] + i) - to.x, vec_at(vec_f32, leaf->at[1] + i) - to.y,
                               vec_at(vec_f32, leaf->at[2] + i) - to.z);
        least = i == 0 ? some : vec_min_u32(least, some);
    }
    vec_spread_least(least);
    uint32_t lanes = 0;
    ISO_UNROLL(4)
    for (int i = 0; i < ISO_LEAF_SLOTS; i += VEC_LANES) {
        lanes |= vec_lane_bits(distances[i / VEC_LANES] == least) << i;
    }
    return (Nearest){least[0], (uint32_t)iso_lowest_bit(lanes)};
}
