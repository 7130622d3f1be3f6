#include "harness/system/words.h"

#include "datasets/common/number.h"

bool word_to_integer(const char *flag, const char *text, int64_t low, int64_t high, int64_t *value, GError **error) {
    return text == NULL || g_ascii_string_to_signed(text, 10, low, high, value, NULL) ||
           FAIL(error, "%s: \"%s\" is not a whole number from %lld to %lld", flag, text, (long long)low,
                (long long)high);
}

bool word_to_number(const char *flag, const char *text, double low, double high, double *value, GError **error) {
    return text == NULL || (parse_double(text, strlen(text), value) && *value >= low && *value <= high) ||
           FAIL(error, "%s: \"%s\" is not a number from %g to %g", flag, text, low, high);
}

bool word_to_seed(const char *text, uint64_t *seed, GError **error) {
    return text == NULL || g_ascii_string_to_unsigned(text, 10, 0, UINT64_MAX, seed, NULL) ||
           FAIL(error, "--seed: \"%s\" is not a whole number from 0 to 2^64 - 1", text);
}

bool word_to_size(const char *flag, const char *text, int32_t most, int32_t *width, int32_t *height, GError **error) {
    if (text == NULL) {
        return true;
    }
    g_auto(GStrv) parts = g_strsplit_set(text, "xX", -1);
    int64_t sides[2] = {0, 0};
    if (g_strv_length(parts) != 2 || !word_to_integer(flag, g_strstrip(parts[0]), 1, most, &sides[0], NULL) ||
        !word_to_integer(flag, g_strstrip(parts[1]), 1, most, &sides[1], NULL)) {
        return FAIL(error, "%s: \"%s\" is not WIDTHxHEIGHT with sides from 1 to %d", flag, text, most);
    }
    *width = (int32_t)sides[0];
    *height = (int32_t)sides[1];
    return true;
}

bool word_to_choice(const char *what, const char *text, Words names, size_t *index, GError **error) {
    // The exact spelling comes first, as two names may differ in case alone.
    int (*const comparisons[])(const char *, const char *) = {strcmp, g_ascii_strcasecmp};
    for (size_t pass = 0; pass < G_N_ELEMENTS(comparisons); pass++) {
        for (*index = 0; names[*index] != NULL; (*index)++) {
            if (comparisons[pass](text, names[*index]) == 0) {
                return true;
            }
        }
    }
    return FAIL(error, "unknown %s \"%s\"; choose from: %s", what, text, join_words(", ", names));
}

const char *count_text(uint64_t count) {
    return keep_copy(format_count(count).text);
}

const char *counted(uint64_t count, const char *noun) {
    return JOIN(count_text(count), " ", noun, count == 1 ? "" : "s");
}

const char *quote_words(Words words) {
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.,/=:+";
    GString *line = g_string_new(NULL);
    for (Words word = words; word != NULL && *word != NULL; word++) {
        const char *quoted =
            **word == '\0' || (*word)[strspn(*word, plain)] != '\0' ? keep_text(g_shell_quote(*word)) : NULL;
        g_string_append_printf(line, "%s%s", word > words ? " " : "", quoted != NULL ? quoted : *word);
    }
    return keep_string(line);
}
