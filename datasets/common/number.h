// Numbers to and from text, the same in every locale.
#ifndef DATASETS_COMMON_NUMBER_H
#define DATASETS_COMMON_NUMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Returned by value, so that a call can stand in an argument list: printf("%s", format_double(x).text).
typedef struct NumberText {
    char text[40];
} NumberText;

// Few digits that read back as exactly this value.
NumberText format_double(double value);
NumberText format_float(float value);
NumberText format_integer(int64_t value);

// For people, to three digits: "1.25 ms", "3.40 MiB". Counts get separators: "1,250,000".
NumberText format_duration(double nanoseconds);
NumberText format_bytes(double bytes);
NumberText format_count(unsigned long long count);

// Whether all `length` bytes spell a finite decimal number. Correctly rounded; no terminator is needed.
bool parse_double(const char *text, size_t length, double *value);

// Likewise for a terminated number as people and spreadsheets write it, where `decimal_mark` is '.' or ','. The other
// mark, a space or an apostrophe may stand between groups of three digits, and the minus may be U+2212.
bool parse_written_number(const char *text, char decimal_mark, double *value);

// False for NaN. The bounds must fit an int64_t.
static inline bool is_whole_between(double number, double least, double most) {
    return number >= least && number <= most && number == (double)(int64_t)number;
}

#endif
