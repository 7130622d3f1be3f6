#include "harness/report/text.h"

#include "harness/system/terminal.h"

static const char *const placeholders[] = {
    [SPAN_PLAIN] = "{}",        [SPAN_NAME] = "{name}", [SPAN_VARIANT] = "{variant}",
    [SPAN_STRONG] = "{strong}", [SPAN_BAD] = "{bad}",   [SPAN_ASIDE] = "{aside}",
};

static void clear_span(void *span) {
    g_free(((Span *)span)->text);
}

Text *text_new(void) {
    Text *text = g_array_new(FALSE, FALSE, sizeof(Span));
    g_array_set_clear_func(text, clear_span);
    return text;
}

void text_free(Text *text) {
    if (text != NULL) {
        g_array_unref(text);
    }
}

static void add_span(Text *text, SpanKind kind, const char *content) {
    if (content != NULL && content[0] != '\0') {
        Span span = {kind, printable(content)};
        g_array_append_val(text, span);
    }
}

static SpanKind placeholder_at(const char *pattern) {
    for (size_t kind = 0; kind < G_N_ELEMENTS(placeholders); kind++) {
        if (g_str_has_prefix(pattern, placeholders[kind])) {
            return (SpanKind)kind;
        }
    }
    g_error("no placeholder at %s", pattern);
}

Text *text_fill(Text *text, const char *const *parts, size_t count) {
    const char *pattern = parts[0];
    for (size_t i = 1; i < count; i++) {
        size_t length = strcspn(pattern, "{");
        g_autofree char *literal = g_strndup(pattern, length);
        add_span(text, SPAN_PLAIN, literal);
        SpanKind kind = placeholder_at(pattern + length);
        add_span(text, kind, parts[i]);
        pattern += length + strlen(placeholders[kind]);
    }
    g_assert(strchr(pattern, '{') == NULL);
    add_span(text, SPAN_PLAIN, pattern);
    return text;
}

void text_append(Text *text, const Text *more) {
    for (guint i = 0; i < more->len; i++) {
        add_span(text, g_array_index(more, Span, i).kind, g_array_index(more, Span, i).text);
    }
}

char *text_to_plain(const Text *text) {
    GString *plain = g_string_new(NULL);
    for (guint i = 0; i < text->len; i++) {
        const Span *span = &g_array_index(text, Span, i);
        g_string_append_printf(plain, span->kind == SPAN_ASIDE ? " (%s)" : "%s", span->text);
    }
    return g_string_free(plain, FALSE);
}

const char *list_separator(size_t index, size_t count) {
    return index == 0 ? "" : index + 1 == count ? " and " : ", ";
}

size_t display_width(const char *text) {
    size_t width = 0;
    for (const char *c = text; *c != '\0'; c = g_utf8_next_char(c)) {
        gunichar character = g_utf8_get_char(c);
        width += g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1;
    }
    return width;
}

char *shorten(const char *text, long longest) {
    long length = g_utf8_strlen(text, -1);
    long width = (long)display_width(text);
    longest = width > length && width > 0 ? longest * length / width : longest;
    if (length <= longest) {
        return g_strdup(text);
    }
    g_autofree char *head = g_utf8_substring(text, 0, longest / 2);
    return g_strconcat(head, "…", g_utf8_offset_to_pointer(text, length - (longest - 1) / 2), NULL);
}
