// The values of Godot's text format.
#include "datasets/godot/file.h"

void godot_skip_space(Span *rest) {
    while (rest->length > 0 && (is_blank(rest->text[0]) || rest->text[0] == ';')) {
        if (span_take(rest, 1).text[0] == ';') {
            take_line(rest);
        }
    }
}

static bool skip_string(Span *rest, GError **error) {
    for (size_t i = 1; i < rest->length; i += rest->text[i] == '\\' ? 2 : 1) {
        if (rest->text[i] == '"') {
            span_take(rest, i + 1);
            return true;
        }
    }
    return FAIL(error, "a string is not closed before the file ends");
}

static char closer_of(char c) {
    return (char)(c == '(' ? ')' : c == '[' ? ']' : c == '{' ? '}' : '\0');
}

static bool skip_brackets(Span *rest, GError **error) {
    const Span start = *rest;
    char closers[GODOT_MAX_DEPTH];
    size_t depth = 0;
    while (rest->length > 0) {
        const char c = rest->text[0];
        if (c == ';') {
            take_line(rest);
            continue;
        }
        if (c == '"') {
            if (!skip_string(rest, error)) {
                return false;
            }
            continue;
        }
        if (closer_of(c) != '\0') {
            if (depth == GODOT_MAX_DEPTH) {
                return FAIL(error, "brackets are nested deeper than the limit of %d", GODOT_MAX_DEPTH);
            }
            closers[depth++] = closer_of(c);
        } else if (depth > 0 && (c == ')' || c == ']' || c == '}') && c != closers[--depth]) {
            return FAIL(error, "expected %c, not %c", closers[depth], c);
        }
        span_take(rest, 1);
        if (depth == 0) {
            return true;
        }
    }
    *rest = start;
    return FAIL(error, "a %c is not closed before the file ends", start.text[0]);
}

static bool is_word_character(char c) {
    return g_ascii_isalnum(c) || c == '_' || c == '.' || c == '-' || c == '+' || c == '#' || c == '&' || c == '^' ||
           c == '@';
}

// A value is a word, such as a number or a type, then a string or any brackets. Each part is optional.
bool godot_take_value(Span *rest, Span *value, GError **error) {
    const char *start = rest->text;
    while (rest->length > 0 && is_word_character(rest->text[0])) {
        span_take(rest, 1);
    }
    if (span_starts_with(*rest, "\"") && !skip_string(rest, error)) {
        return false;
    }
    while (rest->length > 0 && closer_of(rest->text[0]) != '\0') {
        if (!skip_brackets(rest, error)) {
            return false;
        }
    }
    *value = (Span){start, (size_t)(rest->text - start)};
    return value->length > 0 || FAIL(error, "a value is missing");
}

static bool is_enclosed(Span value, char open, char close, Span *inside) {
    if (value.length < 2 || value.text[0] != open || value.text[value.length - 1] != close) {
        return false;
    }
    *inside = (Span){value.text + 1, value.length - 2};
    return true;
}

Span godot_unquoted(Span value) {
    Span string = value;
    if (span_starts_with(string, "&") || span_starts_with(string, "@")) {
        span_take(&string, 1);
    }
    return is_enclosed(string, '"', '"', &string) ? string : value;
}

// `rest` starts after the backslash.
static void append_escape(GString *text, Span *rest) {
    const char letter = span_take(rest, 1).text[0];
    const char *letters = "btnfr";
    const char *known = strchr(letters, letter);
    if (letter != 'u' && letter != 'U') {
        g_string_append_c(text, (char)(known != NULL ? "\b\t\n\f\r"[known - letters] : letter));
        return;
    }
    gunichar code = 0;
    for (int digits = letter == 'u' ? 4 : 6; digits > 0 && rest->length > 0 && g_ascii_isxdigit(*rest->text);
         digits--) {
        code = code * 16 + (gunichar)g_ascii_xdigit_value(span_take(rest, 1).text[0]);
    }
    g_string_append_unichar(text, code != 0 && g_unichar_validate(code) ? code : 0xfffd);
}

char *godot_string(Span value) {
    Span rest = godot_unquoted(value);
    if (rest.length == value.length || rest.length > GODOT_MAX_STRING) {
        return NULL;
    }
    GString *text = g_string_sized_new(rest.length);
    while (rest.length > 0) {
        const char c = span_take(&rest, 1).text[0];
        if (c == '\\' && rest.length > 0) {
            append_escape(text, &rest);
        } else {
            g_string_append_c(text, c);
        }
    }
    return g_string_free(text, false);
}

char *godot_quoted(const char *text) {
    GString *quoted = g_string_new("\"");
    for (; *text != '\0'; text++) {
        if (g_ascii_iscntrl(*text)) {
            g_string_append_printf(quoted, "\\u%04x", (unsigned)*text);
        } else {
            g_string_append_c(g_string_append(quoted, *text == '"' || *text == '\\' ? "\\" : ""), *text);
        }
    }
    return g_string_free(g_string_append_c(quoted, '"'), false);
}

bool godot_call(Span value, const char *name, Span *items) {
    return span_skip(&value, name) && is_enclosed(value, '(', ')', items);
}

bool godot_list(Span value, Span *items) {
    if (is_enclosed(value, '[', ']', items)) {
        return true;
    }
    Span arguments;
    Span list;
    return span_skip(&value, "Array") && span_starts_with(value, "[") && skip_brackets(&value, NULL) &&
           is_enclosed(value, '(', ')', &arguments) && godot_next_item(&arguments, &list) &&
           is_enclosed(list, '[', ']', items);
}

bool godot_next_item(Span *items, Span *item) {
    godot_skip_space(items);
    if (items->length == 0) {
        return false;
    }
    Span whole = *items;
    const bool is_value = godot_take_value(items, item, NULL);
    godot_skip_space(items);
    if (!is_value || (items->length > 0 && span_take(items, 1).text[0] != ',')) {
        *item = span_take(&whole, whole.length);
        *items = whole;
    }
    return true;
}

double godot_next_number(Span *items) {
    Span item;
    return godot_next_item(items, &item) ? span_number(item) : NAN;
}

bool godot_floats(Span items, float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const double number = godot_next_number(&items);
        if (isnan(number)) {
            return false;
        }
        numbers[i] = (float)number;
    }
    return !godot_next_item(&items, &(Span){0});
}

bool godot_point(Span value, float xyz[3]) {
    Span items;
    float flat[2];
    if (godot_call(value, "Vector2", &items) && godot_floats(items, flat, 2)) {
        xyz[0] = flat[0];
        xyz[2] = flat[1];
        return true;
    }
    return godot_call(value, "Vector3", &items) && godot_floats(items, xyz, 3);
}
