// Progress, colour and outside text on a terminal.
#ifndef HARNESS_SYSTEM_TERMINAL_H
#define HARNESS_SYSTEM_TERMINAL_H

#include "harness/system/keep.h"
#include <stdbool.h>
#include <stdio.h>

// Replaces the status line on standard error, if that is a terminal.
void progress_show(const char *format, ...) G_GNUC_PRINTF(1, 2);
// Sets what stands before each status from now on, such as "[2/9] ".
void progress_set_stage(const char *stage);
// Call this before printing anything else.
void progress_clear(void);

typedef enum Style {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_GOOD,
    STYLE_BAD,
} Style;

// The escape sequence that starts a style, or "" for a pipe, a dumb terminal or NO_COLOR.
const char *style_code(FILE *stream, Style style);

// One line of valid UTF-8, with control characters spelled out. NULL gives "".
const char *shown(const char *text);

// "isobench: KIND: message" on standard error, as one line.
void print_notice(const char *kind, const char *message);

// Prints an error after which the work goes on. The program still ends with the code for bad input.
void print_deferred_error(const char *message);
GPtrArray *deferred_errors(void);

#endif
