// Old against new, for any function from bytes to bytes. This is a whole plug-in, in C or C++:
//
//     #include <isobench/function.h>
//     ISO_FUNCTION(old_crc, input, output) { uint32_t crc = old_crc(input.data, input.size); ISO_WRITE(output, crc); }
//     ISO_FUNCTION(new_crc, input, output) { uint32_t crc = new_crc(input.data, input.size); ISO_WRITE(output, crc); }
//
// `isobench verify function [FILE...] --plugin crc.c` holds each to the first. It links against nothing.
// For a function that takes sizes, pitches or modes, see problem.h.
#ifndef ISOBENCH_FUNCTION_H
#define ISOBENCH_FUNCTION_H

#include "isobench/variant.h"

#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct iso_bytes {
    const uint8_t *data;
    size_t size;
} iso_bytes;

// Where an answer goes. It starts empty, at an address aligned to 64 bytes. Only isobench makes one.
typedef struct iso_output iso_output;
struct iso_output {
    uint8_t *data;
    size_t size; // lower it to give back what was reserved and not used
    size_t capacity;
    bool rejected;
    void (*grow)(iso_output *output, size_t more);
    iso_status status; // set it if the variant could not do its work, as for lack of memory
};

// Adds `size` bytes to the answer and returns them, for you to write every one. The next addition may move them.
static inline uint8_t *iso_reserve(iso_output *output, size_t size) {
    if (size > output->capacity - output->size) {
        output->grow(output, size);
    }
    output->size += size;
    return output->data + output->size - size;
}

// Adds a copy of these bytes, and returns it.
static inline uint8_t *iso_write(iso_output *output, const void *bytes, size_t size) {
    uint8_t *copy = iso_reserve(output, size);
    return size > 0 ? (uint8_t *)memcpy(copy, bytes, size) : copy;
}

// Adds the bytes of a variable, which must have no padding.
#define ISO_WRITE(output, variable) iso_write(output, &(variable), sizeof(variable))

// Says that the input is malformed. What both sides reject is set aside; if only one does, that is a difference.
static inline void iso_reject(iso_output *output) {
    output->rejected = true;
}

// Defines a variant of the problem `function`. A body follows, in which `input` is an iso_bytes and `output` an
// iso_output pointer.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define ISO_FUNCTION(name, input, output)                                                                              \
    static void iso_function_##name(iso_bytes input, iso_output *output);                                              \
    static void iso_answer_function_##name(const void *iso_state, void *iso_scratch ISO_UNUSED, const void *iso_query, \
                                           iso_output *iso_answer) {                                                   \
        iso_function_##name(iso_input_of(iso_state, iso_query), iso_answer);                                           \
    }                                                                                                                  \
    ISO_ENTER_VARIANT(function, name, )                                                                                \
    static void iso_function_##name(iso_bytes input ISO_UNUSED, iso_output *output ISO_UNUSED)

// For a function that works in place. In its body, `bytes` points to a fresh copy of the input's `size` bytes, and what
// it leaves there is its answer. Neither copying is timed.
#define ISO_FUNCTION_IN_PLACE(name, bytes, size)                                                                  \
    static void iso_function_##name(uint8_t *bytes, size_t size);                                                 \
    static void iso_answer_function_##name(const void *iso_state ISO_UNUSED, void *iso_made,                      \
                                           const void *iso_query ISO_UNUSED, iso_output *iso_answer ISO_UNUSED) { \
        iso_function_##name(((iso_copy *)iso_made)->iso_data, ((iso_copy *)iso_made)->iso_size);                  \
    }                                                                                                             \
    ISO_ENTER_VARIANT(function, name, .set_up = iso_copy_input, .clean_up = iso_write_copy, )                     \
    static void iso_function_##name(uint8_t *bytes ISO_UNUSED, size_t size ISO_UNUSED)
// NOLINTEND(bugprone-macro-parentheses)

static inline iso_bytes iso_input_of(const void *state, const void *query) {
    const iso_bytes input = {((const iso_bytes *)state)->data + *(const size_t *)query,
                             ((const iso_bytes *)state)->size};
    return input;
}

typedef struct iso_copy {
    uint8_t *iso_data;
    size_t iso_size;
} iso_copy;

// The copy is as far from a multiple of 64 as the input is.
static inline void *iso_copy_input(const void *state, const void *query) {
    const iso_bytes input = iso_input_of(state, query);
    const size_t start = 64 + (uintptr_t)input.data % 64;
    void *made = aligned_alloc(64, (start + input.size + 63) / 64 * 64);
    if (made == NULL) {
        abort();
    }
    ((iso_copy *)made)->iso_data = (uint8_t *)memcpy((uint8_t *)made + start, input.data, input.size);
    ((iso_copy *)made)->iso_size = input.size;
    return made;
}

static inline void iso_write_copy(void *made, const void *query, iso_output *output) {
    (void)query;
    iso_write(output, ((iso_copy *)made)->iso_data, ((iso_copy *)made)->iso_size);
    free(made);
}

// ---- What all the macros of a plug-in come to: entries, which join a list as it is loaded.

#define ISO_PLUGIN_VERSION 2

typedef struct iso_entry {
    uint32_t version; // first in every version
    const struct iso_problem *problem;
    const iso_variant *variants;
    size_t variant_count, variant_size;
    const char *identifier; // names a variant that has no name
    const char *file;
    int place; // in that file
    struct iso_entry *next;
} iso_entry;

// Protected, so that two plug-ins in one process keep a list each.
__attribute__((weak, used, visibility("protected"))) iso_entry *isobench_registry;

#define ISO_UNUSED __attribute__((unused))

#define ISO_ENTER(tag, problem, variants, count, identifier)                                             \
    __attribute__((constructor)) static void iso_enter_##tag(void) {                                     \
        static iso_entry entry = {ISO_PLUGIN_VERSION, problem,  variants,    count, sizeof(iso_variant), \
                                  identifier,         __FILE__, __COUNTER__, 0};                         \
        entry.next = isobench_registry;                                                                  \
        isobench_registry = &entry;                                                                      \
    }

// C++ compilers would warn of every option that is left out.
#define ISO_WITH_DEFAULTS(...)                                                                        \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"") \
        __VA_ARGS__ _Pragma("GCC diagnostic pop")

// The options end with a comma, if there are any. C++ wants members in their order, so `answer` is not among them.
#define ISO_ENTER_VARIANT(of, called, ...)                                                             \
    ISO_WITH_DEFAULTS(static iso_variant iso_variant_##of##_##called = {.problem = #of, __VA_ARGS__};) \
    __attribute__((constructor)) static void iso_complete_##of##_##called(void) {                      \
        iso_variant_##of##_##called.answer = iso_answer_##of##_##called;                               \
    }                                                                                                  \
    ISO_ENTER(of##_##called, 0, &iso_variant_##of##_##called, 1, #called)

#ifdef __cplusplus
}
#endif

#endif
