#include "harness/report/text.h"

#include "harness/system/terminal.h"

#include <math.h>

static GPtrArray *kept_blocks, *kept_lists, *kept_tables;

static void *keep_in(GPtrArray **pool, GDestroyNotify release, void *item) {
    *pool = *pool != NULL ? *pool : g_ptr_array_new_with_free_func(release);
    g_ptr_array_add(*pool, item);
    return item;
}

void *keep(void *allocated) {
    return keep_in(&kept_blocks, g_free, allocated);
}

const char *keep_string(GString *string) {
    return keep(g_string_free(string, FALSE));
}

GPtrArray *kept_list(void) {
    return keep_in(&kept_lists, (GDestroyNotify)g_ptr_array_unref, g_ptr_array_new());
}

GHashTable *kept_table(void) {
    return keep_in(&kept_tables, (GDestroyNotify)g_hash_table_unref, g_hash_table_new(g_str_hash, g_str_equal));
}

const char *words(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *string = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return keep(string);
}

const char *shown(const char *string) {
    return string != NULL ? keep(printable(string)) : "";
}

void release_kept(void) {
    g_clear_pointer(&kept_blocks, g_ptr_array_unref);
    g_clear_pointer(&kept_lists, g_ptr_array_unref);
    g_clear_pointer(&kept_tables, g_ptr_array_unref);
}

static void add_part(GString *text, const char *placeholder, const char *content) {
    static const char *const placeholders[] = {"{text}", "{}", "{name}", "{variant}", "{strong}", "{bad}", "{aside}"};
    int kind = 0;
    while (kind < SPAN_ASIDE && !g_str_has_prefix(placeholder, placeholders[kind])) {
        kind++;
    }
    g_assert(g_str_has_prefix(placeholder, placeholders[kind]));
    if (!text_is_empty(content)) {
        g_autofree char *safe = kind == 0 ? g_strdup(content) : printable(content);
        g_string_append_printf(text, "%c%s", MAX(kind, SPAN_PLAIN), safe);
    }
}

Text text_fill(const char *const *parts, size_t count) {
    GString *text = g_string_new(NULL);
    const char *pattern = parts[0];
    for (size_t i = 1; i < count; i++) {
        g_autofree char *literal = g_strndup(pattern, strcspn(pattern, "{"));
        add_part(text, "{}", literal);
        add_part(text, pattern + strlen(literal), parts[i]);
        pattern += strcspn(pattern, "}") + 1;
    }
    g_assert(strchr(pattern, '{') == NULL);
    add_part(text, "{}", pattern);
    return keep_string(text);
}

Text text_join(Text first, const char *separator, Text second) {
    return TEXT("{text}{}{text}", first, text_is_empty(first) || text_is_empty(second) ? "" : separator, second);
}

const char *text_take_span(Text *text, SpanKind *kind) {
    for (*kind = SPAN_PLAIN; **text > 0 && **text < SPAN_KINDS; ++*text) {
        *kind = (SpanKind)(*text)[0];
    }
    const char *content = keep(g_strndup(*text, strcspn(*text, "\1\2\3\4\5\6")));
    *text += strlen(content);
    return content;
}

const char *text_to_plain(Text text) {
    GString *plain = g_string_new(NULL);
    for (SpanKind kind = SPAN_PLAIN; !text_is_empty(text);) {
        const char *content = text_take_span(&text, &kind);
        g_string_append_printf(plain, kind == SPAN_ASIDE ? " (%s)" : "%s", content);
    }
    return keep_string(plain);
}

size_t display_width(const char *string) {
    size_t width = 0;
    for (const char *c = string; *c != '\0'; c = g_utf8_next_char(c)) {
        const gunichar character = g_utf8_get_char(c);
        width += g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1;
    }
    return width;
}

const char *shorten(const char *string, long longest) {
    const long length = g_utf8_strlen(string, -1), width = (long)display_width(string);
    longest = width > length && width > 0 ? longest * length / width : longest;
    return length <= longest ? string
                             : words("%s…%s", (char *)keep(g_utf8_substring(string, 0, longest / 2)),
                                     g_utf8_offset_to_pointer(string, length - (longest - 1) / 2));
}

NumberText format_rounded(double value) {
    NumberText number;
    if (value >= 999.5 && value < 1e15) {
        double last_digit = pow(10, floor(log10(value)) - 2);
        return format_count((unsigned long long)(round(value / last_digit) * last_digit));
    }
    if (value > 1e-9 && value < 1000) {
        int decimals = value < 0.0995 ? (int)ceil(-log10(value)) + 1 : value < 9.995 ? 2 : value < 99.95 ? 1 : 0;
        g_snprintf(number.text, sizeof number.text, "%.*f", decimals, value);
    } else {
        g_snprintf(number.text, sizeof number.text, "%.3g", value);
    }
    return number;
}

const char *ratio_text(double ratio) {
    return words("%s×", format_rounded(ratio).text);
}

const char *share_text(double share) {
    // Nearly all must not read as all.
    const double percent = share < 1 ? fmin(100 * share, 99.9) : 100 * share;
    return percent >= 1 && percent <= 100 ? words("%.3g%%", percent) : words("%s%%", format_rounded(percent).text);
}

const char *count_text(uint64_t count) {
    return shown(format_count(count).text);
}

const char *counted(uint64_t count, const char *noun) {
    return words("%s %s%s", count_text(count), noun, count == 1 ? "" : "s");
}

Text time_text(double nanoseconds) {
    return nanoseconds > 0 ? shown(format_duration(nanoseconds).text) : NULL;
}

Text bytes_text(int64_t bytes) {
    return bytes < 0 ? NULL : shown(format_bytes((double)bytes).text);
}

Text mean_text(double count) {
    return !(count >= 0)           ? NULL
           : count == floor(count) ? count_text((uint64_t)fmin(count, MOST_STORED))
                                   : shown(format_rounded(count).text);
}

Text mean_bytes_text(double bytes) {
    return bytes >= 0 ? shown(format_bytes(bytes).text) : NULL;
}

// The ends of a very wide one would be many digits that say nothing.
static const char *interval_text(Estimate estimate, NumberText (*format)(double value)) {
    NumberText low = format(estimate.low), high = format(estimate.high);
    char *unit = strchr(low.text, ' ');
    if (unit != NULL && g_str_has_suffix(high.text, unit)) {
        *unit = '\0';
    }
    return estimate.high <= 1000 * estimate.low ? words("%s–%s", low.text, high.text) : "very noisy";
}

Text time_estimate_text(Estimate time) {
    return time.value > 0 ? TEXT("{}{aside}", time_text(time.value), interval_text(time, format_duration)) : NULL;
}

Text speedup_text(Estimate speedup) {
    static const char *const patterns[] = {[CONCLUSION_UNDECIDED] = "{}{aside}",
                                           [CONCLUSION_FASTER] = "{strong}{aside}",
                                           [CONCLUSION_SLOWER] = "{} slower{aside}"};
    const Conclusion conclusion = conclude(speedup);
    const Estimate ratio =
        conclusion == CONCLUSION_SLOWER ? (Estimate){1 / speedup.value, 1 / speedup.high, 1 / speedup.low} : speedup;
    return isnan(ratio.value) ? NULL
                              : TEXT(patterns[conclusion], ratio_text(ratio.value),
                                     words("%s%s", interval_text(ratio, format_rounded),
                                           conclusion == CONCLUSION_UNDECIDED ? ", undecided" : ""));
}
