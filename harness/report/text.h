// Text with emphasis but no markup: each renderer escapes every span in its own way, so outside text stays text.
#ifndef HARNESS_REPORT_TEXT_H
#define HARNESS_REPORT_TEXT_H

#include "datasets/common/number.h"
#include "harness/results/statistics.h"
#include "harness/system/terminal.h"

typedef enum SpanKind {
    SPAN_PLAIN = 1, // {}
    SPAN_NAME,      // {name}: of an input, a contract or a query
    SPAN_VARIANT,   // {variant}: a name with its colour
    SPAN_STRONG,    // {strong}
    SPAN_BAD,       // {bad}
    SPAN_ASIDE,     // {aside}: a lesser remark on what stands before it, such as an interval
    SPAN_KINDS,
} SpanKind;

// Spans of printable characters, each after a byte that holds its kind. A string literal is one plain span, and NULL
// is empty. Any other string must go through TEXT.
typedef const char *Text;

// TEXT("{variant} takes {strong}{text}", name, time, more). {text} takes a Text. NULL and "" add nothing.
#define TEXT(...) text_fill((const char *const[]){__VA_ARGS__}, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))
Text text_fill(Words parts, size_t count);

// Both, with the separator between them unless one is empty.
Text text_join(Text first, const char *separator, Text second);

static inline bool text_is_empty(Text text) {
    return text == NULL || *text == '\0';
}

// Takes the first span off a text that is not empty.
const char *text_take_span(Text *text, SpanKind *kind);

// Without emphasis, and with asides in parentheses.
const char *text_to_plain(Text text);

// In columns of a terminal. The string must be printable.
size_t display_width(const char *string);

// To `longest` columns. Cuts out the middle, since names tend to differ at their ends.
const char *shorten(const char *string, long longest);

// To three digits: "0.25", "41.7", "12,300"; "1.25×"; "21.3%" for 0.213.
NumberText format_rounded(double value);
const char *ratio_text(double ratio);
const char *share_text(double share);

// These are empty where there is nothing to show. An interval is an aside.
Text time_text(double nanoseconds);
Text bytes_text(int64_t bytes);
Text mean_text(double count);
Text mean_bytes_text(double bytes);
Text time_estimate_text(Estimate time);
Text speedup_text(Estimate speedup);

#endif
