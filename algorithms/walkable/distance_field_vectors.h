// distance_field.c's roots. Compilers vectorise those only if they are told to forget errno.

static inline VEC_TARGET void V(write_roots)(const int32_t *squares, const uint16_t *heights, int32_t count,
                                             float *distances) {
    int32_t x = 0;
    for (; x + FIELD_LANES <= count; x += FIELD_LANES) {
        ISO_PREFETCH((const void *)((uintptr_t)(distances + x) + 4096));
        ISO_UNROLL(2)
        for (int32_t i = 0; i < FIELD_LANES; i += VEC_LANES) {
            const vec_u32 height = vec_widen_u16(heights + x + i);
            const vec_u32 nearest = vec_min_u32(height * height, vec_at(vec_u32, squares + x + i));
            vec_at(vec_f32, distances + x + i) = vec_root(vec_to_float(nearest));
        }
    }
    write_roots_portable(squares + x, heights + x, count - x, distances + x);
}
