// pixel_bits.h's readers, for whole blocks only.

static inline VEC_TARGET int32_t V(count_zero)(const uint8_t *pixels, ptrdiff_t pitch, iso_point size, int32_t count,
                                               ptrdiff_t ahead) {
    int32_t zero = 0;
    for (; zero < count; zero++, pixels += BLOCK_WIDTH) {
        vec_u8 any = {0};
        ptrdiff_t offset = 0;
        for (int32_t row = 0; row < size.y; row++, offset += pitch) {
            // Hides the offset from the optimiser, which would keep an address for every load, most on the stack.
            ISO_OPAQUE(offset);
            if (ahead != 0) {
                ISO_PREFETCH(pixels + ahead + offset);
            }
            const uint8_t *line = pixels + offset;
            const vec_u8 ends = vec_at(vec_u8, line) | vec_at(vec_u8, line + BLOCK_WIDTH - VEC_BYTES);
            any |= VEC_BY_WIDTH(ends, ends | vec_at(vec_u8, line + 16) | vec_at(vec_u8, line + 32));
        }
        if (!vec_is_zero(any)) {
            break;
        }
    }
    return zero;
}

static inline VEC_TARGET uint64_t V(pixel_bits)(const uint8_t *pixels, int32_t count, const iso_area_set *areas) {
    (void)count;
    uint64_t blocked = 0;
    ISO_UNROLL(4)
    for (int32_t x = 0; x < BLOCK_WIDTH; x += VEC_BYTES) {
        vec_u8 open = vec_at(vec_u8, pixels + x);
        if (areas != NULL) {
            // A table has 16 bytes, so the top bit of an area switches one half of the set off.
            const vec_u8 place = ((vec_u8)((vec_u16)open >> 3) & 15) | (open & 128);
            const vec_u8 low = vec_load_halves(vec_u8, areas->bits, areas->bits);
            const vec_u8 high = vec_load_halves(vec_u8, areas->bits + 16, areas->bits + 16);
            open =
                (vec_look_up(low, place) | vec_look_up(high, place ^ 128)) & vec_look_up(vec_powers_of_two(), open & 7);
        }
        blocked |= (uint64_t)vec_byte_bits(open == 0) << x;
    }
    return ~blocked;
}
