#include "harness/problems/values.h"

#include <float.h>

Habit random_habit(Random *random) {
    static const Habit habits[] = {HABIT_EVEN, HABIT_EVEN, HABIT_MIXED, HABIT_MIXED, HABIT_MIXED,   HABIT_MIXED,
                                   HABIT_SAME, HABIT_SAME, HABIT_ENDS,  HABIT_FEW,   HABIT_REPEATS, HABIT_REPEATS};
    return RANDOM_PICK(random, habits);
}

static int64_t even_integer(Random *random, int64_t low, int64_t high) {
    const uint64_t span = (uint64_t)high - (uint64_t)low + 1;
    const uint64_t bits = random_next(random);
    return (int64_t)((uint64_t)low + (span == 0 ? bits : bits % span));
}

// In turn, three times a power of two and a round decimal: 3, 10, 6, 20, 12, 50, 24, 100, ...
static int64_t round_number(uint32_t turn) {
    static const int64_t leading[] = {10, 20, 50};
    const uint32_t rank = turn / 2;
    const uint32_t zeros = rank / 3;
    return turn % 2 == 0 ? INT64_C(3) << rank : leading[rank % 3] * (int64_t)pow(10, zeros);
}

static int64_t edge_integer(Random *random, int64_t low, int64_t high) {
    const uint64_t reach = MAX((uint64_t)MAX(high, 0), -(uint64_t)MIN(low, 0));
    const uint64_t power = UINT64_C(1) << random_below(random, g_bit_storage(reach));
    const uint64_t below_power = random_next(random) % power;
    const uint64_t nudge = (uint64_t)random_between(random, -1, 1);
    const uint64_t round = (uint64_t)round_number(random_below(random, 2 * MIN(g_bit_storage(reach), 50)));
    const uint64_t edges[] = {(uint64_t)low, (uint64_t)high,      (uint64_t)low + 1, (uint64_t)high - 1,   nudge,
                              power + nudge, power + below_power, nudge - power,     -power - below_power, round};
    const int64_t edge = (int64_t)RANDOM_PICK(random, edges);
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
    const bool at_edge = habit == HABIT_SAME || (habit != HABIT_EVEN && random_chance(random, 0.6));
    return at_edge ? edge_integer(random, low, high) : even_integer(random, low, high);
}

// Each power of two is as likely as another: mostly from a trillionth to a trillion, or else down to the least.
static double any_magnitude(Random *random, double low, double high) {
    const int32_t most = ilogb(fmax(fmin(fmax(fabs(low), fabs(high)), DBL_MAX), DBL_MIN));
    const int32_t usual = MIN(most, 40);
    const int32_t power = random_chance(random, 0.8) ? random_between(random, MIN(usual - 20, -40), usual)
                                                     : random_between(random, DBL_MIN_EXP - DBL_MANT_DIG, most);
    const double size = ldexp(1 + random_unit(random), power);
    return high <= 0 || (low < 0 && random_chance(random, 0.5)) ? -size : size;
}

double random_real(Random *random, Habit habit, double low, double high) {
    const double share = random_unit(random);
    const double even = fmin(fmax(fmax(low, -DBL_MAX) * (1 - share) + fmin(high, DBL_MAX) * share, low), high);
    if (habit == HABIT_EVEN || (habit == HABIT_MIXED && random_chance(random, 0.3))) {
        return even;
    }
    if (habit == HABIT_ENDS) {
        return share < 0.5 ? low : high;
    }
    const double half = random_between(random, -8, 8) / 2.0;
    const double any = any_magnitude(random, low, high);
    const double edges[] = {low, high, 0, -0.0, 1, -1, half, round(even), FLT_MIN, FLT_TRUE_MIN,
                            // Where a difference loses its digits.
                            low + fabs(any), high - fabs(any), 1 + any};
    const double edge = habit == HABIT_FEW ? half : random_chance(random, 0.4) ? any : RANDOM_PICK(random, edges);
    return edge >= low && edge <= high ? edge : even;
}

// The generator is copied, as any byte that is written might else be part of it.
void random_even_bytes(Random *random, uint8_t *bytes, size_t count) {
    Random own = *random;
    size_t at = 0;
    for (; at + sizeof(uint64_t) <= count; at += sizeof(uint64_t)) {
        memcpy(bytes + at, &(uint64_t){GUINT64_TO_LE(random_next(&own))}, sizeof(uint64_t));
    }
    if (at < count) {
        memcpy(bytes + at, &(uint64_t){GUINT64_TO_LE(random_next(&own))}, count - at);
    }
    *random = own;
}

// Runs and copies of what came before, as a compressor looks for.
static void add_repeats(Random *random, uint8_t *bytes, size_t count) {
    for (size_t at = 1; at < count; at += random_below(random, 8)) {
        const size_t distance = (size_t)edge_integer(random, 1, (int64_t)at);
        const size_t length = (size_t)edge_integer(random, 1, 300);
        const uint8_t *from = bytes + at - distance;
        for (const size_t end = MIN(at + length, count); at < end;) {
            const size_t piece = MIN(end - at, (size_t)(bytes + at - from));
            memcpy(bytes + at, from, piece);
            at += piece;
        }
    }
}

// From noise to one byte in sixteen that is not the usual one.
static void add_specks(Random *random, uint8_t *bytes, size_t count, uint8_t usual) {
    for (size_t at = 0; at < count; at++) {
        bytes[at] = bytes[at] < 16 ? 0 : 1;
    }
    uint8_t *const end = bytes + count;
    for (uint8_t *speck = NULL; (speck = memchr(bytes, 0, (size_t)(end - bytes))) != NULL; bytes = speck + 1) {
        memset(bytes, usual, (size_t)(speck - bytes));
        *speck = (uint8_t)random_below(random, 256);
    }
    memset(bytes, usual, (size_t)(end - bytes));
}

static void translate(uint8_t *bytes, size_t count, const uint8_t *alphabet, size_t letters) {
    uint8_t table[256];
    for (size_t first = 0; first < sizeof table; first += letters) {
        memcpy(table + first, alphabet, MIN(letters, sizeof table - first));
    }
    for (size_t at = 0; at < count; at++) {
        bytes[at] = table[bytes[at]];
    }
}

void random_hard_bytes(Random *random, uint8_t *bytes, size_t count) {
    static const uint8_t edges[] = {0, 0, 0xff, 0xff, 0xff, 1, 0x7f, 0x80, 0xfe, 'a', '0', ' ', '\n'};
    static const uint8_t text[] = "aabcdeeefxyzAZ@[`{0123456789     \t\r\n\n.,,;:-+=/\\\"'<>&%";
    const uint8_t usual = RANDOM_PICK(random, edges);
    const uint32_t kind = random_below(random, 10);
    random_even_bytes(random, bytes, count);
    if (kind < 2) {
        memset(bytes, usual, count);
    } else if (kind == 2) {
        add_specks(random, bytes, count, usual);
    } else if (kind < 6) {
        translate(bytes, count, kind == 3 ? edges : text, kind == 3 ? sizeof edges : sizeof text - 1);
    }
    if (kind == 5 || kind == 6) {
        add_repeats(random, bytes, count);
    }
}

int64_t classic_case_size(uint32_t number, int64_t largest) {
    const uint32_t period = number < 1000 ? 5 : 50;
    const uint32_t turn = number / period;
    const int64_t beside_power = (INT64_C(2) << turn / 3 % MIN(g_bit_storage((gulong)largest), 32)) + turn % 3 - 1;
    const int64_t size = number % period == 0                    ? beside_power
                         : number % period == 2 && number < 1000 ? round_number(turn % 40)
                                                                 : 0;
    return number >= 100 && size <= largest ? size : 0;
}

int64_t random_case_size(Random *random, uint32_t number, int64_t largest) {
    const double share = number < 100 ? 0 : random_unit(random);
    const int64_t size = share < 0.8    ? random_between(random, 1, (int32_t)MIN(2 + number / 2, 80))
                         : share < 0.95 ? (int64_t)pow((double)largest, 0.3 + 0.7 * random_unit(random))
                                        : largest;
    return MIN(size, largest);
}
