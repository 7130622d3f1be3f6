// The values of made-up cases. Random ones favour where functions go wrong: the ends of ranges, powers of two, runs and
// repeats.
#ifndef HARNESS_PROBLEMS_VALUES_H
#define HARNESS_PROBLEMS_VALUES_H

#include "datasets/common/random.h"
#include "isobench/function.h"

#include <glib.h>
#include <math.h>

// How all the values under one name are drawn. A sum overflows only if all are large, and ties need equal ones.
typedef enum Habit {
    HABIT_EVEN,
    HABIT_MIXED,
    HABIT_SAME, // the caller repeats the first
    HABIT_ENDS,
    HABIT_FEW,
    HABIT_REPEATS, // the caller mostly repeats an earlier one, as the keys of a sequence of operations do
} Habit;

Habit random_habit(Random *random);

// Both ends are included.
int64_t random_integer(Random *random, Habit habit, int64_t low, int64_t high);
double random_real(Random *random, Habit habit, double low, double high);

void random_even_bytes(Random *random, uint8_t *bytes, size_t count);
void random_hard_bytes(Random *random, uint8_t *bytes, size_t count);

// For some numbers of a case, a power of two, one beside it or a round number, each in turn. For the others, 0.
int64_t classic_case_size(uint32_t number, int64_t largest);

// The size of the random case of this number: tiny at first, then mostly small, and now and then up to `largest`.
int64_t random_case_size(Random *random, uint32_t number, int64_t largest);

// ---- From any bytes, for CaseKind.from_bytes. Values are taken as they stand wherever they fit, so that a search
// which sees a variant compare one with a constant can write that constant in its place.

// Returns how many there were, and leaves the rest of the target as it is.
static inline size_t take_bytes(iso_bytes *unread, void *target, size_t count) {
    const size_t taken = MIN(count, unread->size);
    if (taken > 0) {
        memcpy(target, unread->data, taken);
        *unread = (iso_bytes){unread->data + taken, unread->size - taken};
    }
    return taken;
}

// The bound is at most 256.
static inline uint32_t take_below(iso_bytes *unread, uint32_t bound) {
    uint8_t byte = 0;
    take_bytes(unread, &byte, 1);
    return byte % bound;
}

// Up to `most` either way. What does not fit becomes a number from 0 to `usual` - 1.
static inline int32_t take_integer(iso_bytes *unread, int32_t most, int32_t usual) {
    int32_t value = 0;
    take_bytes(unread, &value, sizeof value);
    return value >= -most && value <= most ? value : (int32_t)((uint32_t)value % (uint32_t)usual);
}

// Up to a million either way. What does not fit becomes a multiple of a half below 16, where ties are likely.
static inline float take_real(iso_bytes *unread) {
    uint32_t bits = 0;
    float value = 0;
    take_bytes(unread, &bits, sizeof bits);
    memcpy(&value, &bits, sizeof value);
    return fabsf(value) >= 1e-3F && fabsf(value) <= 1e6F ? value : (float)(bits % 32) / 2;
}

#endif
