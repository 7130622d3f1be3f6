#include "harness/problems/drawn/values.h"

#include <float.h>
#include <glib.h>
#include <math.h>
#include <string.h>

#define PICK(random, values) ((values)[random_below(random, G_N_ELEMENTS(values))])

Habit random_habit(Random *random) {
    static const Habit habits[] = {HABIT_EVEN,  HABIT_EVEN, HABIT_MIXED, HABIT_MIXED, HABIT_MIXED,
                                   HABIT_MIXED, HABIT_SAME, HABIT_SAME,  HABIT_ENDS,  HABIT_FEW};
    return PICK(random, habits);
}

static int64_t even_integer(Random *random, int64_t low, int64_t high) {
    const uint64_t span = (uint64_t)high - (uint64_t)low + 1;
    const uint64_t bits = random_next(random);
    return (int64_t)((uint64_t)low + (span == 0 ? bits : bits % span));
}

static int64_t edge_integer(Random *random, int64_t low, int64_t high) {
    const uint64_t reach = MAX((uint64_t)MAX(high, 0), -(uint64_t)MIN(low, 0));
    const uint64_t power = UINT64_C(1) << random_below(random, g_bit_storage(reach));
    const uint64_t below_power = random_next(random) % power;
    const uint64_t nudge = (uint64_t)random_between(random, -1, 1);
    const uint64_t edges[] = {(uint64_t)low, (uint64_t)high,      (uint64_t)low + 1, (uint64_t)high - 1,  nudge,
                              power + nudge, power + below_power, nudge - power,     -power - below_power};
    const int64_t edge = (int64_t)PICK(random, edges);
    return edge >= low && edge <= high ? edge : even_integer(random, low, high);
}

int64_t random_integer(Random *random, Habit habit, int64_t low, int64_t high) {
    if (habit == HABIT_ENDS) {
        return random_chance(random, 0.5) ? low : high;
    }
    if (habit == HABIT_FEW) {
        const int64_t simplest = CLAMP(0, low, high);
        return even_integer(random, (uint64_t)simplest - (uint64_t)low > 4 ? simplest - 4 : low,
                            (uint64_t)high - (uint64_t)simplest > 4 ? simplest + 4 : high);
    }
    const bool at_edge = habit == HABIT_SAME || (habit == HABIT_MIXED && random_chance(random, 0.6));
    return at_edge ? edge_integer(random, low, high) : even_integer(random, low, high);
}

double random_real(Random *random, Habit habit, double low, double high) {
    const double share = random_unit(random);
    const double even = fmin(fmax(fmax(low, -DBL_MAX) * (1 - share) + fmin(high, DBL_MAX) * share, low), high);
    if (habit == HABIT_EVEN || (habit == HABIT_MIXED && random_chance(random, 0.5))) {
        return even;
    }
    if (habit == HABIT_ENDS) {
        return share < 0.5 ? low : high;
    }
    const double half = random_between(random, -8, 8) / 2.0;
    const double tiny = ldexp(even, -random_between(random, 1, 30));
    const double edges[] = {low, high, 0, -0.0, 1, -1, half, tiny, round(even), FLT_MIN, FLT_TRUE_MIN};
    const double edge = habit == HABIT_FEW ? half : PICK(random, edges);
    return edge >= low && edge <= high ? edge : even;
}

void random_even_bytes(Random *random, uint8_t *bytes, size_t count) {
    for (size_t at = 0; at < count; at += sizeof(uint64_t)) {
        const uint64_t word = GUINT64_TO_LE(random_next(random));
        memcpy(bytes + at, &word, MIN(sizeof word, count - at));
    }
}

// Runs and copies of what came before, as a compressor looks for.
static void add_repeats(Random *random, uint8_t *bytes, size_t count) {
    for (size_t at = 1; at < count; at += random_below(random, 8)) {
        const size_t distance = (size_t)edge_integer(random, 1, (int64_t)at);
        for (const size_t end = at + (size_t)edge_integer(random, 1, 300); at < MIN(end, count); at++) {
            bytes[at] = bytes[at - distance];
        }
    }
}

void random_hard_bytes(Random *random, uint8_t *bytes, size_t count) {
    static const uint8_t edges[] = {0, 0, 0xff, 0xff, 0xff, 1, 0x7f, 0x80, 0xfe, 'a', '0', ' ', '\n'};
    static const uint8_t text[] = "aabcdeeefxyzAZ@[`{0123456789     \t\r\n\n.,,;:-+=/\\\"'<>&%";
    const uint8_t usual = PICK(random, edges);
    const uint32_t kind = random_below(random, 10);
    random_even_bytes(random, bytes, count);
    for (size_t at = 0; kind < 6 && at < count; at++) {
        const uint8_t noise = bytes[at];
        bytes[at] = kind < 2    ? usual
                    : kind == 2 ? (noise < 16 ? (uint8_t)random_below(random, 256) : usual)
                    : kind == 3 ? edges[noise % sizeof edges]
                                : text[noise % (sizeof text - 1)];
    }
    if (kind == 5 || kind == 6) {
        add_repeats(random, bytes, count);
    }
}

int64_t random_case_size(Random *random, uint32_t number, int64_t largest) {
    const double share = number < 100 ? 0 : random_unit(random);
    const int64_t size = share < 0.8    ? random_between(random, 1, (int32_t)MIN(2 + number / 2, 80))
                         : share < 0.95 ? (int64_t)pow((double)largest, 0.3 + 0.7 * random_unit(random))
                                        : largest;
    return MIN(size, largest);
}
