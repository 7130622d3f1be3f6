// Linked with libFuzzer for `verify --guided`. libFuzzer remembers only the latest comparisons, which a loop soon fills
// with its counter. This keeps one for each place that compares with a constant, finds the compared value in the case
// and writes the constant there, as in Redqueen (Aschermann and others, 2019).
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum {
    PLACES = 1 << 16,
    MOST_MISSES = 1024,
};

typedef struct Miss {
    uint64_t constant, value;
    size_t width;
} Miss;

// Of the latest run, at places where the two have never been equal.
static Miss misses[MOST_MISSES];
static size_t miss_count;
static uint64_t run_number = 1, missed_in_run[PLACES];
static bool was_equal[PLACES];

static void note(uintptr_t address, Miss miss) {
    const size_t place = address % PLACES;
    was_equal[place] = was_equal[place] || miss.constant == miss.value;
    if (!was_equal[place] && missed_in_run[place] != run_number && miss_count < MOST_MISSES) {
        missed_in_run[place] = run_number;
        misses[miss_count++] = miss;
    }
}

// The plug-in is linked to call these. They end in a jump, so libFuzzer still sees where the call came from.
#define WATCH(width, Type)                                                            \
    void __sanitizer_cov_trace_const_cmp##width(Type constant, Type value);           \
    void __wrap___sanitizer_cov_trace_const_cmp##width(Type constant, Type value);    \
    void __wrap___sanitizer_cov_trace_const_cmp##width(Type constant, Type value) {   \
        note((uintptr_t)__builtin_return_address(0), (Miss){constant, value, width}); \
        __sanitizer_cov_trace_const_cmp##width(constant, value);                      \
    }
WATCH(1, uint8_t)
WATCH(2, uint16_t)
WATCH(4, uint32_t)
WATCH(8, uint64_t)

static size_t draw(uint64_t *state, size_t bound) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*state >> 33) % bound;
}

// Whether it may have been widened from so few bytes, with or without a sign.
static bool fits(uint64_t number, size_t width, size_t from) {
    const uint64_t all_ones = UINT64_MAX >> (64 - 8 * width);
    return number >> (8 * from - 1) <= 1 || (number ^ all_ones) >> (8 * from - 1) == 0;
}

static void spell(uint64_t number, size_t width, bool big_endian, uint8_t *bytes) {
    for (size_t i = 0; i < width; i++) {
        bytes[big_endian ? width - 1 - i : i] = (uint8_t)(number >> (8 * i));
    }
}

static bool write_constant(uint8_t *bytes, size_t size, uint64_t *random) {
    const Miss miss = misses[draw(random, miss_count)];
    size_t width = miss.width;
    while (width > 1 && fits(miss.constant, miss.width, width / 2) && fits(miss.value, miss.width, width / 2)) {
        width /= 2;
    }
    const bool big_endian = draw(random, 2) == 0;
    uint8_t value[sizeof miss.value] = {0};
    spell(miss.value, width, big_endian, value);
    uint8_t *chosen = NULL;
    for (size_t at = 0, found = 0; at + width <= size; at++) {
        if (bytes[at] == value[0] && memcmp(bytes + at, value, width) == 0 && draw(random, ++found) == 0) {
            chosen = bytes + at;
        }
    }
    if (chosen != NULL) {
        spell(miss.constant, width, big_endian, chosen);
    }
    return chosen != NULL;
}

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed);

// libFuzzer changes a case several times in a row and runs it after each, so the misses are mostly this case's.
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed) {
    uint64_t random = seed;
    const bool written = miss_count > 0 && draw(&random, 2) == 0 && write_constant(bytes, size, &random);
    miss_count = 0;
    run_number++;
    return written ? size : LLVMFuzzerMutate(bytes, size, most);
}
