// Reads a case from any bytes, for CaseKind.from_bytes. Values are taken as they stand wherever they fit, so that a
// search which sees a variant compare one with a constant can write that constant in its place.
#ifndef HARNESS_PROBLEMS_UNREAD_H
#define HARNESS_PROBLEMS_UNREAD_H

#include <glib.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

typedef struct Unread {
    const uint8_t *bytes;
    size_t size;
} Unread;

// Zeros follow the last byte.
static inline void take_bytes(Unread *unread, void *target, size_t count) {
    const size_t present = MIN(count, unread->size);
    memset(target, 0, count);
    if (present > 0) {
        memcpy(target, unread->bytes, present);
        *unread = (Unread){unread->bytes + present, unread->size - present};
    }
}

// The bound is at most 256.
static inline uint32_t take_below(Unread *unread, uint32_t bound) {
    uint8_t byte = 0;
    take_bytes(unread, &byte, 1);
    return byte % bound;
}

// Up to `most` either way. What does not fit becomes a number from 0 to `usual` - 1.
static inline int32_t take_integer(Unread *unread, int32_t most, int32_t usual) {
    int32_t value = 0;
    take_bytes(unread, &value, sizeof value);
    return value >= -most && value <= most ? value : (int32_t)((uint32_t)value % (uint32_t)usual);
}

// Up to a million either way. What does not fit becomes a multiple of a half below 16, where ties are likely.
static inline float take_real(Unread *unread) {
    uint32_t bits = 0;
    float value = 0;
    take_bytes(unread, &bits, sizeof bits);
    memcpy(&value, &bits, sizeof value);
    return fabsf(value) >= 1e-3F && fabsf(value) <= 1e6F ? value : (float)(bits % 32) / 2;
}

#endif
