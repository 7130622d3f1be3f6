// Random values that favour where functions go wrong: the ends of ranges, powers of two, runs and repeats.
#ifndef HARNESS_PROBLEMS_VALUES_H
#define HARNESS_PROBLEMS_VALUES_H

#include "datasets/common/random.h"

#include <stddef.h>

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

// For some numbers of a case, a power of two or one beside it, each in turn. For the others, 0.
int64_t classic_case_size(uint32_t number, int64_t largest);

// The size of the random case of this number: tiny at first, then mostly small, and now and then up to `largest`.
int64_t random_case_size(Random *random, uint32_t number, int64_t largest);

#endif
