// A piece of a text, and its lines and words.
#ifndef DATASETS_COMMON_SPAN_H
#define DATASETS_COMMON_SPAN_H

#include "datasets/common/number.h"

#include <math.h>
#include <string.h>

typedef struct Span {
    const char *text;
    size_t length;
} Span;

#define NO_SPAN ((Span){NULL, 0})

static inline Span span_of(const char *text) {
    return (Span){text, strlen(text)};
}

static inline bool span_equal(Span a, Span b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.text, b.text, a.length) == 0);
}

static inline bool span_is(Span span, const char *text) {
    return span_equal(span, span_of(text));
}

static inline bool span_starts_with(Span span, const char *prefix) {
    return span.length >= strlen(prefix) && memcmp(span.text, prefix, strlen(prefix)) == 0;
}

// NaN unless all of it spells a finite number.
static inline double span_number(Span span) {
    double number = 0;
    return parse_double(span.text, span.length, &number) ? number : NAN;
}

// FNV-1a, folded so that the low bits depend on all.
static inline uint64_t span_hash(Span span, uint32_t salt) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325) + salt * UINT64_C(0x9e3779b97f4a7c15);
    for (size_t i = 0; i < span.length; i++) {
        hash = (hash ^ (unsigned char)span.text[i]) * UINT64_C(0x100000001b3);
    }
    return hash ^ hash >> 32;
}

// For "%.*s" in a message.
#define SPAN_EXCERPT(span) (int)((span).length < 40 ? (span).length : 40), (span).text

static inline Span span_take(Span *rest, size_t length) {
    const Span taken = {rest->text, length};
    *rest = (Span){rest->text + length, rest->length - length};
    return taken;
}

// Takes the prefix off `rest`, if it is there.
static inline bool span_skip(Span *rest, const char *prefix) {
    return span_starts_with(*rest, prefix) && span_take(rest, strlen(prefix)).length > 0;
}

// Takes the text before the next separator off `rest`, and drops the separator.
static inline Span take_until(Span *rest, char separator) {
    const char *end = memchr(rest->text, separator, rest->length);
    const Span taken = span_take(rest, end != NULL ? (size_t)(end - rest->text) : rest->length);
    span_take(rest, end != NULL);
    return taken;
}

static inline bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

// Takes the next line off `rest`, with the LF, CRLF or CR that ends it.
static inline Span take_whole_line(Span *rest) {
    size_t length = 0;
    while (length < rest->length && rest->text[length] != '\n' && rest->text[length] != '\r') {
        length++;
    }
    const bool is_crlf = length + 1 < rest->length && rest->text[length] == '\r' && rest->text[length + 1] == '\n';
    return span_take(rest, length + (length < rest->length) + is_crlf);
}

static inline Span without_final_blanks(Span span) {
    while (span.length > 0 && is_blank(span.text[span.length - 1])) {
        span.length--;
    }
    return span;
}

static inline Span take_line(Span *rest) {
    return without_final_blanks(take_whole_line(rest));
}

// The number, from 1, of the line that holds the byte at `at`.
static inline size_t line_number(const char *text, const char *at) {
    size_t number = 0;
    for (Span rest = {text, (size_t)(at - text) + 1}; rest.length > 0; take_whole_line(&rest)) {
        number++;
    }
    return number;
}

// Takes the next word off `rest`. It is empty when there is none.
static inline Span take_word(Span *rest) {
    while (rest->length > 0 && is_blank(rest->text[0])) {
        span_take(rest, 1);
    }
    size_t length = 0;
    while (length < rest->length && !is_blank(rest->text[length])) {
        length++;
    }
    return span_take(rest, length);
}

// Takes the last word off `rest`. It is empty when there is none.
static inline Span take_last_word(Span *rest) {
    const Span whole = *rest = without_final_blanks(*rest);
    while (rest->length > 0 && !is_blank(rest->text[rest->length - 1])) {
        rest->length--;
    }
    return (Span){whole.text + rest->length, whole.length - rest->length};
}

#endif
