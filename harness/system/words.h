// Words as users type them: values of flags, names from a list, and lines for a shell.
#ifndef HARNESS_SYSTEM_WORDS_H
#define HARNESS_SYSTEM_WORDS_H

#include "datasets/common/error.h"
#include "harness/system/keep.h"

#include <stdint.h>

// Values of flags. Errors name the flag and the allowed range. A NULL text leaves the value as it is.
bool word_to_integer(const char *flag, const char *text, int64_t low, int64_t high, int64_t *value, GError **error);
bool word_to_number(const char *flag, const char *text, double low, double high, double *value, GError **error);
bool word_to_seed(const char *text, uint64_t *seed, GError **error);
// "WxH", each from 1 to `most`.
bool word_to_size(const char *flag, const char *text, int32_t most, int32_t *width, int32_t *height, GError **error);

// Finds `text` in `names` in any letter case. The error lists them: `what` is such as "layer".
bool word_to_choice(const char *what, const char *text, Words names, size_t *index, GError **error);

// "1,250", and with a noun "1 thread" or "4 threads".
const char *count_text(uint64_t count);
const char *counted(uint64_t count, const char *noun);

// The words as one line for a shell, in quotes where they need them.
const char *quote_words(Words words);

#endif
