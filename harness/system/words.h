// Words as users type them: values of flags, names from a list, and lines for a shell.
#ifndef HARNESS_SYSTEM_WORDS_H
#define HARNESS_SYSTEM_WORDS_H

#include "datasets/common/error.h"

#include <stdint.h>

// Values of flags. Errors name the flag and the allowed range. A NULL text leaves the value as it is.
bool word_to_integer(const char *flag, const char *text, int64_t low, int64_t high, int64_t *value, GError **error);
bool word_to_number(const char *flag, const char *text, double low, double high, double *value, GError **error);
bool word_to_seed(const char *text, uint64_t *seed, GError **error);
// "WxH", each from 1 to `most`.
bool word_to_size(const char *flag, const char *text, int32_t most, int32_t *width, int32_t *height, GError **error);

// Finds `text` in `names` (ending with NULL) in any letter case. The error lists them: `what` is such as "layer".
bool word_to_choice(const char *what, const char *text, const char *const *names, size_t *index, GError **error);

// The words (ending with NULL) as one line for a shell, in quotes where they need them. For g_free.
char *quote_words(const char *const *words);

#endif
