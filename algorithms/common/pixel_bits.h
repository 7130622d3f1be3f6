// Many pixels of a mask at once, as bits: bit i says whether pixel i is walkable.
#ifndef ISOBENCH_COMMON_PIXEL_BITS_H
#define ISOBENCH_COMMON_PIXEL_BITS_H

#include "common/platform.h"
#include "isobench/walkable.h"

#include <string.h>

// The mask's set, or NULL if only area 0 is blocked, so that a comparison can stand in for the set.
static inline const iso_area_set *unusual_areas(const iso_mask *mask) {
    const iso_area_set usual = iso_default_areas();
    return mask->areas == NULL || memcmp(mask->areas, &usual, sizeof usual) == 0 ? NULL : mask->areas;
}

static inline iso_status check_mask(const iso_mask *mask) {
    const ptrdiff_t pitch = iso_mask_pitch(mask);
    if (mask->pixels == NULL || mask->width < 1 || mask->height < 1 || (pitch < mask->width && pitch > -mask->width)) {
        return ISO_INVALID_ARGUMENT;
    }
    return mask->width > ISO_MAX_MASK_SIDE || mask->height > ISO_MAX_MASK_SIDE ? ISO_TOO_LARGE : ISO_OK;
}

// From bit `low` to bit `high`, both within 0 to 63.
static inline uint64_t bit_span(int32_t low, int32_t high) {
    return (UINT64_MAX << low) & (UINT64_MAX >> (63 - high));
}

// The top bit of each byte that is not zero.
static inline uint64_t walkable_bytes(uint64_t word) {
    const uint64_t low_bits = UINT64_C(0x7f7f7f7f7f7f7f7f);
    return (((word & low_bits) + low_bits) | word) & ~low_bits;
}

// Up to 64 pixels.
static inline uint64_t pixel_bits(const uint8_t *pixels, int32_t count, const iso_area_set *enabled) {
    uint64_t bits = 0;
    int32_t i = 0;
    for (; enabled == NULL && i + 8 <= count; i += 8) {
        // The product gathers the eight top bits in its highest byte.
        bits |= (walkable_bytes(iso_load_little_64(pixels + i)) * UINT64_C(0x0002040810204081)) >> 56 << i;
    }
    for (; i < count; i++) {
        bits |= (uint64_t)iso_area_is_walkable(enabled, pixels[i]) << i;
    }
    return bits;
}

enum {
    BLOCK_WIDTH = 64,
    BLOCK_ROWS = 8,
};

// Reads blocks of up to BLOCK_WIDTH by BLOCK_ROWS pixels, which keep more loads in flight than a single row can.
// Passed by value to functions that are always inlined, it costs nothing, and one source serves both code paths.
typedef struct block_reader {
    // How many of `count` blocks, side by side, are all zero before the first that is not. Where it pays, it also asks
    // the caches for the pixels that lie `ahead` bytes from each block, which must be in the mask; 0 asks for none.
    int32_t (*count_zero)(const uint8_t *pixels, ptrdiff_t pitch, iso_point size, int32_t count, ptrdiff_t ahead);
    uint64_t (*bits)(const uint8_t *pixels, int32_t width, const iso_area_set *enabled);
    const iso_area_set *enabled; // NULL if only area 0 is blocked
    iso_point size;
    int32_t spacing; // between its rows
} block_reader;

static inline bool is_all_zero(const uint8_t *pixels, ptrdiff_t pitch, iso_point size) {
    uint8_t columns[BLOCK_WIDTH] = {0};
    for (int32_t row = 0; row < size.y; row++) {
        for (int32_t x = 0; x < size.x; x++) {
            columns[x] |= pixels[row * pitch + x];
        }
    }
    uint64_t any = 0;
    for (int32_t x = 0; x < BLOCK_WIDTH; x += 8) {
        any |= iso_load_little_64(columns + x);
    }
    return any == 0;
}

static ISO_ALWAYS_INLINE int32_t count_zero(const uint8_t *pixels, ptrdiff_t pitch, iso_point size, int32_t count,
                                            ptrdiff_t ahead) {
    (void)ahead;
    int32_t zero = 0;
    while (zero < count && is_all_zero(pixels + zero * BLOCK_WIDTH, pitch, size)) {
        zero++;
    }
    return zero;
}

static ISO_ALWAYS_INLINE block_reader portable_reader(int32_t width, int32_t rows, const iso_area_set *enabled) {
    return (block_reader){count_zero, pixel_bits, enabled, {width, rows}, 1};
}

// How many of `count` blocks are surely blocked, as count_zero counts them. The next may be blocked too.
static ISO_ALWAYS_INLINE int32_t skip_blocked(block_reader reader, const uint8_t *pixels, ptrdiff_t pitch,
                                              int32_t count, ptrdiff_t ahead) {
    const bool zero_is_walkable = reader.enabled != NULL && iso_area_set_has(reader.enabled, 0);
    return zero_is_walkable ? 0 : reader.count_zero(pixels, pitch, reader.size, count, ahead);
}

static ISO_ALWAYS_INLINE uint64_t read_bits(block_reader reader, const uint8_t *pixels) {
    return reader.bits(pixels, reader.size.x, reader.enabled);
}

#if ISO_HAS_AVX2
static inline ISO_AVX2 __m256i load_vector(const void *bytes) {
    return _mm256_loadu_si256(bytes);
}

static inline ISO_AVX2 int32_t count_zero_avx2(const uint8_t *pixels, ptrdiff_t pitch, iso_point size, int32_t count,
                                               ptrdiff_t ahead) {
    int32_t zero = 0;
    for (; zero < count; zero++, pixels += BLOCK_WIDTH) {
        __m256i any = _mm256_setzero_si256();
        ptrdiff_t offset = 0;
        for (int32_t row = 0; row < size.y; row++, offset += pitch) {
            // Hides the offset from the optimiser, which would keep an address for every load, most on the stack.
            ISO_OPAQUE(offset);
            if (ahead != 0) {
                ISO_PREFETCH(pixels + ahead + offset);
            }
            any =
                _mm256_or_si256(any, _mm256_or_si256(load_vector(pixels + offset), load_vector(pixels + offset + 32)));
        }
        if (!_mm256_testz_si256(any, any)) {
            break;
        }
    }
    return zero;
}

// A bit for each of 32 pixels that is blocked.
static ISO_ALWAYS_INLINE ISO_AVX2 uint64_t blocked_bits_avx2(const uint8_t *pixels, const iso_area_set *enabled) {
    __m256i open = load_vector(pixels);
    if (enabled != NULL) {
        // A shuffle looks up 16 bytes, so the top bit of an area chooses between the halves of the set.
        const __m256i set = load_vector(enabled->bits);
        const __m256i place = _mm256_and_si256(_mm256_srli_epi16(open, 3), _mm256_set1_epi8(15));
        const __m256i low = _mm256_shuffle_epi8(_mm256_permute2x128_si256(set, set, 0x00), place);
        const __m256i high = _mm256_shuffle_epi8(_mm256_permute2x128_si256(set, set, 0x11), place);
        const __m256i powers = _mm256_set1_epi64x((int64_t)UINT64_C(0x8040201008040201));
        const __m256i bit = _mm256_shuffle_epi8(powers, _mm256_and_si256(open, _mm256_set1_epi8(7)));
        open = _mm256_and_si256(_mm256_blendv_epi8(low, high, open), bit);
    }
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(open, _mm256_setzero_si256()));
}

static inline ISO_AVX2 uint64_t pixel_bits_avx2(const uint8_t *pixels, int32_t width, const iso_area_set *enabled) {
    (void)width;
    return ~(blocked_bits_avx2(pixels, enabled) | blocked_bits_avx2(pixels + 32, enabled) << 32);
}

// For whole blocks only.
static ISO_ALWAYS_INLINE ISO_AVX2 block_reader avx2_reader(const iso_area_set *enabled) {
    return (block_reader){count_zero_avx2, pixel_bits_avx2, enabled, {BLOCK_WIDTH, BLOCK_ROWS}, 1};
}
#endif

#endif
