// Many pixels of a mask at once, as bits: bit i says whether pixel i is walkable.
#ifndef ISOBENCH_COMMON_PIXEL_BITS_H
#define ISOBENCH_COMMON_PIXEL_BITS_H

#include "common/vector.h"
#include "isobench/walkable.h"

#include <string.h>

static inline int32_t least(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static inline int32_t greatest(int32_t a, int32_t b) {
    return a > b ? a : b;
}

static inline int32_t clamp(int32_t value, int32_t low, int32_t high) {
    return least(greatest(value, low), high);
}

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
static inline uint64_t pixel_bits_portable(const uint8_t *pixels, int32_t count, const iso_area_set *enabled) {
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

// How many of `count` blocks, side by side, are all zero before the first that is not. Vector code also asks the caches
// for the pixels that lie `ahead` bytes from each block, which must be in the mask; 0 asks for none.
static inline int32_t count_zero_portable(const uint8_t *pixels, ptrdiff_t pitch, iso_point size, int32_t count,
                                          ptrdiff_t ahead) {
    (void)ahead;
    for (int32_t zero = 0; zero < count; zero++, pixels += BLOCK_WIDTH) {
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
        if (any != 0) {
            return zero;
        }
    }
    return count;
}

#define ISO_KERNELS "common/pixel_bits_vectors.h"
#include "common/each_width.h"

// Reads blocks of up to BLOCK_WIDTH by BLOCK_ROWS pixels, which keep more loads in flight than a single row can.
// Passed by value to functions that are always inlined, it costs nothing.
typedef struct block_reader {
    iso_cpu cpu;                 // portable unless blocks are BLOCK_WIDTH wide
    const iso_area_set *enabled; // NULL if only area 0 is blocked
    iso_point size;
    int32_t spacing; // between its rows
} block_reader;

// How many of `count` blocks are surely blocked, as count_zero counts them. The next may be blocked too.
static ISO_ALWAYS_INLINE int32_t skip_blocked(block_reader reader, const uint8_t *pixels, ptrdiff_t pitch,
                                              int32_t count, ptrdiff_t ahead) {
    const bool zero_is_walkable = reader.enabled != NULL && iso_area_set_has(reader.enabled, 0);
    return zero_is_walkable ? 0 : ISO_FOR_CPU(reader.cpu, count_zero)(pixels, pitch, reader.size, count, ahead);
}

static ISO_ALWAYS_INLINE uint64_t read_bits(block_reader reader, const uint8_t *pixels) {
    return ISO_FOR_CPU(reader.cpu, pixel_bits)(pixels, reader.size.x, reader.enabled);
}

#endif
