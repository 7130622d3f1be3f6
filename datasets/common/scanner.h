// Reads a file from front to back, by bytes or by lines. The first fault sticks, and every read then gives nothing or
// 0, so that only loops need to look at it.
#ifndef DATASETS_COMMON_SCANNER_H
#define DATASETS_COMMON_SCANNER_H

#include "datasets/common/error.h"
#include "datasets/common/span.h"

typedef struct Scanner {
    Span whole, rest;
    GError *error;
    const char *part; // of a binary file, for errors; may be NULL
    bool is_big_endian;
    // Only from scan_open:
    const char *path;
    Span line; // what is left of it, without its final blanks
    size_t line_number;
} Scanner;

static inline Scanner scanner_of(const void *bytes, size_t length) {
    return (Scanner){.whole = {bytes, length}, .rest = {bytes, length}};
}

// For a file of lines, whatever its encoding.
Scanner scan_open(const char *path);

// Hands over any fault.
bool scan_close(Scanner *scanner, GError **error);

// Takes the cause alone, and puts the byte, or the file and the line, before it.
void scan_fail(Scanner *scanner, const char *format, ...) G_GNUC_PRINTF(2, 3);

Span scan_bytes(Scanner *scanner, uint64_t count);

// Unsigned, of up to 8 bytes.
uint64_t scan_integer(Scanner *scanner, size_t size);

// Moves forwards to this byte of the file.
void scan_to(Scanner *scanner, uint64_t offset);

// False at the end.
bool scan_line(Scanner *scanner);

// Each takes a word off the line. `name` is for errors.
double scan_number(Scanner *scanner, const char *name);
uint32_t scan_whole(Scanner *scanner, const char *name, uint32_t least, uint32_t most);

#endif
