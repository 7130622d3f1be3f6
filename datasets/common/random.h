// SplitMix64 (Steele, Lea and Flood, 2014): a seed gives the same numbers on every machine. C leaves the order of
// arguments and initialisers open, so draw once per statement.
#ifndef DATASETS_COMMON_RANDOM_H
#define DATASETS_COMMON_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

// Start one as `Random random = {seed};`.
typedef struct Random {
    uint64_t state;
} Random;

static inline uint64_t random_next(Random *random) {
    uint64_t bits = random->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

// From 0 to bound - 1.
static inline uint32_t random_below(Random *random, uint32_t bound) {
    return (uint32_t)(((random_next(random) >> 32) * bound) >> 32);
}

// One element of an array.
#define RANDOM_PICK(random, array) ((array)[random_below(random, sizeof(array) / sizeof((array)[0]))])

// From low to high, both included.
static inline int32_t random_between(Random *random, int32_t low, int32_t high) {
    return (int32_t)(low + (int64_t)random_below(random, (uint32_t)((int64_t)high - low + 1)));
}

// From 0 up to, and without, 1.
static inline double random_unit(Random *random) {
    return (double)(random_next(random) >> 11) * 0x1p-53;
}

// The same whenever it is asked for a purpose and a place, whose coordinates are below 2^28.
static inline double random_unit_at(uint64_t seed, uint64_t purpose, int64_t x, int64_t y) {
    Random mixer = {seed ^ purpose << 56 ^ (uint64_t)x << 28 ^ (uint64_t)y};
    return random_unit(&(Random){random_next(&mixer)});
}

static inline bool random_chance(Random *random, double probability) {
    return random_unit(random) < probability;
}

#endif
