#include "harness/report/text.h"

#include "harness/system/terminal.h"

#include <math.h>

static void add_part(GString *text, const char *placeholder, const char *content) {
    static const char *const placeholders[] = {"{text}", "{}", "{name}", "{variant}", "{strong}", "{bad}", "{aside}"};
    int kind = 0;
    while (kind < SPAN_ASIDE && !g_str_has_prefix(placeholder, placeholders[kind])) {
        kind++;
    }
    g_assert(g_str_has_prefix(placeholder, placeholders[kind]));
    if (!text_is_empty(content)) {
        const char *safe = kind == 0 ? content : shown(content);
        g_string_append_printf(text, "%c%s", MAX(kind, SPAN_PLAIN), safe);
    }
}

Text text_fill(Words parts, size_t count) {
    GString *text = g_string_new(NULL);
    const char *pattern = parts[0];
    for (size_t i = 1; i < count; i++) {
        const char *literal = text_start(pattern, strcspn(pattern, "{"));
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
    const char *content = text_start(*text, strcspn(*text, "\1\2\3\4\5\6"));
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
                             : textf("%s…%s", keep_text(g_utf8_substring(string, 0, longest / 2)),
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
    return textf("%s×", format_rounded(ratio).text);
}

const char *share_text(double share) {
    // Nearly all must not read as all.
    const double percent = share < 1 ? fmin(100 * share, 99.9) : 100 * share;
    return percent >= 1 && percent <= 100 ? textf("%.3g%%", percent) : textf("%s%%", format_rounded(percent).text);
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
    return estimate.high <= 1000 * estimate.low ? textf("%s–%s", low.text, high.text) : "very noisy";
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
                                     textf("%s%s", interval_text(ratio, format_rounded),
                                           conclusion == CONCLUSION_UNDECIDED ? ", undecided" : ""));
}
