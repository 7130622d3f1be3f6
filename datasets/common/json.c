#include "datasets/common/json.h"

#include "datasets/common/source.h"

#include <math.h>
#include <yajl/yajl_parse.h>

enum {
    CHUNK_BYTES = 1 << 16,
    MAX_QUOTED_BYTES = 12,
    ESCAPE_BYTES = 6,
    PAIR_BYTES = 2 * ESCAPE_BYTES,
    MAX_TOKEN_MIB = 128, // YAJL keeps a token whole, and does not survive running out of memory
};

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(yajl_handle, yajl_free, NULL)

typedef struct Parser {
    JsonHandler handler;
    void *user;
    unsigned depth;
    unsigned told_depth; // of the last event that the handler got
    bool skipping;
    bool moved_on; // a token has ended in the current chunk
    GError *error;
} Parser;

static inline int emit(Parser *parser, JsonKind kind, const void *text, size_t length) {
    parser->moved_on = true;
    if (parser->skipping) {
        parser->skipping = parser->depth > parser->told_depth || kind == JSON_OBJECT_START || kind == JSON_ARRAY_START;
        return true;
    }
    parser->told_depth = parser->depth;
    const JsonEvent event = {kind, parser->depth, text, length, &parser->skipping};
    return parser->handler(&event, parser->user, &parser->error);
}

static int open_container(Parser *parser, JsonKind kind) {
    if (parser->depth == JSON_MAX_DEPTH) {
        return FAIL(&parser->error, "nested deeper than the limit of %d", JSON_MAX_DEPTH);
    }
    const int accepted = emit(parser, kind, "", 0);
    parser->depth++;
    return accepted;
}

static int close_container(Parser *parser, JsonKind kind) {
    parser->depth--;
    return emit(parser, kind, "", 0);
}

static int on_null(void *parser) {
    return emit(parser, JSON_NULL, "", 0);
}

static int on_boolean(void *parser, int value) {
    return emit(parser, value ? JSON_TRUE : JSON_FALSE, "", 0);
}

static int on_number(void *parser, const char *text, size_t length) {
    return emit(parser, JSON_NUMBER, text, length);
}

static int on_string(void *parser, const unsigned char *text, size_t length) {
    return emit(parser, JSON_STRING, text, length);
}

static int on_key(void *parser, const unsigned char *text, size_t length) {
    return emit(parser, JSON_KEY, text, length);
}

static int on_object_start(void *parser) {
    return open_container(parser, JSON_OBJECT_START);
}

static int on_object_end(void *parser) {
    return close_container(parser, JSON_OBJECT_END);
}

static int on_array_start(void *parser) {
    return open_container(parser, JSON_ARRAY_START);
}

static int on_array_end(void *parser) {
    return close_container(parser, JSON_ARRAY_END);
}

static const yajl_callbacks callbacks = {
    .yajl_null = on_null,
    .yajl_boolean = on_boolean,
    .yajl_number = on_number,
    .yajl_string = on_string,
    .yajl_map_key = on_key,
    .yajl_start_map = on_object_start,
    .yajl_end_map = on_object_end,
    .yajl_start_array = on_array_start,
    .yajl_end_array = on_array_end,
};

typedef struct Place {
    size_t line, column;
    bool follows_cr;
} Place;

static void advance(Place *place, const char *text, size_t length) {
    const char *end = text + length;
    if (place->follows_cr || memchr(text, '\r', length) != NULL) {
        for (; text < end; text++) {
            const bool ends_line = *text == '\r' || *text == '\n';
            const bool is_counted = *text == '\n' && place->follows_cr;
            *place =
                (Place){place->line + (ends_line && !is_counted), ends_line ? 0 : place->column + 1, *text == '\r'};
        }
        return;
    }
    for (const char *at = memchr(text, '\n', length); at != NULL; at = memchr(text, '\n', (size_t)(end - text))) {
        *place = (Place){.line = place->line + 1};
        text = at + 1;
    }
    place->column += (size_t)(end - text);
}

// YAJL's own message does not show what it stumbled over, such as a NaN. `rest` starts at its last byte.
static void explain_syntax(yajl_handle handle, Span rest, GError **error) {
    unsigned char *cause = yajl_get_error(handle, 0, NULL, 0);
    rest.length = MIN(rest.length, MAX_QUOTED_BYTES);
    rest = take_line(&rest);
    g_autofree char *quoted = g_utf8_make_valid(rest.text, (gssize)rest.length);
    set_error(error, "not valid JSON at `%s`: %s", quoted, g_strchomp((char *)cause));
    yajl_free_error(handle, cause);
}

// The first or the second half of a surrogate pair, by the digit after "\ud".
static bool is_surrogate(const char *at, const char *end, const char *digits) {
    return end - at >= ESCAPE_BYTES && at[0] == '\\' && at[1] == 'u' && g_ascii_tolower(at[2]) == 'd' &&
           at[3] != '\0' && strchr(digits, at[3]) != NULL && g_ascii_isxdigit(at[4]) && g_ascii_isxdigit(at[5]);
}

// Real map exports hold lone surrogates, which YAJL garbles along with their neighbours. Returns how much of the text
// is settled: unless it is the last, an escape near its end must wait for more.
static size_t replace_lone_surrogates(char *text, size_t length, bool is_last) {
    const char *end = text + length;
    for (char *at = text; at < end && (at = memchr(at, '\\', (size_t)(end - at))) != NULL;) {
        if (!is_last && end - at < PAIR_BYTES) {
            return (size_t)(at - text);
        }
        if (is_surrogate(at, end, "89abAB") && is_surrogate(at + ESCAPE_BYTES, end, "cdefCDEF")) {
            at += PAIR_BYTES;
            continue;
        }
        if (is_surrogate(at, end, "89abcdefABCDEF")) {
            at[2] = at[3] = at[4] = 'f';
            at[5] = 'd';
        }
        at += MIN(end - at, 2);
    }
    return length;
}

static void parse_chunk(yajl_handle handle, Parser *parser, Span text, Place *place) {
    parser->moved_on = false;
    const bool parsed = yajl_parse(handle, (const unsigned char *)text.text, text.length) == yajl_status_ok;
    const size_t consumed = parsed ? text.length : MIN(yajl_get_bytes_consumed(handle), text.length);
    advance(place, text.text, consumed);
    if (!parsed && parser->error == NULL) {
        span_take(&text, MAX(consumed, 1) - 1);
        explain_syntax(handle, text, &parser->error);
    }
}

bool json_read_events(const char *path, JsonHandler handler, void *user, GError **error) {
    g_autoptr(Source) source = source_open(path, error);
    if (source == NULL) {
        return false;
    }
    Parser parser = {.handler = handler, .user = user};
    g_auto(yajl_handle) handle = yajl_alloc(&callbacks, NULL, &parser);
    g_autoptr(GString) buffer = g_string_new(NULL);
    Place place = {.line = 1};
    size_t unfinished = 0; // bytes in chunks since the last token
    for (bool is_last = false; !is_last && parser.error == NULL;) {
        // YAJL scans an unfinished token anew with every chunk, so the chunks grow with it.
        const size_t waiting = buffer->len, wanted = MAX(unfinished, CHUNK_BYTES);
        size_t got = 0;
        if (!source_read(source, g_string_set_size(buffer, waiting + wanted)->str + waiting, wanted, &got, error)) {
            return false;
        }
        is_last = got < wanted;
        const size_t length = replace_lone_surrogates(buffer->str, waiting + got, is_last);
        parse_chunk(handle, &parser, (Span){buffer->str, length}, &place);
        g_string_erase(buffer, 0, (gssize)length);
        unfinished = parser.moved_on ? 0 : unfinished + length;
        if (parser.error == NULL && unfinished >= (size_t)MAX_TOKEN_MIB << 20) {
            set_error(&parser.error, "a string or a gap is longer than the limit of %d MiB", MAX_TOKEN_MIB);
        }
    }
    if (parser.error == NULL && yajl_complete_parse(handle) != yajl_status_ok && parser.error == NULL) {
        set_error(&parser.error, "the JSON ends too early; the file is empty or truncated");
    }
    if (parser.error != NULL) {
        g_propagate_prefixed_error(error, parser.error, "%s: line %zu, column %zu: ", path, place.line,
                                   MAX(place.column, 1));
    }
    return parser.error == NULL;
}

bool is_other_than_json(const char *path) {
    char start[256];
    Span text = {start, read_start(path, start, sizeof start)};
    const Span word = take_word(&text);
    return word.length > 0 && word.text[0] != '{' && word.text[0] != '[';
}

static bool accept_event(G_GNUC_UNUSED const JsonEvent *event, G_GNUC_UNUSED void *user, G_GNUC_UNUSED GError **error) {
    return true;
}

JsonValue *json_read_tree(const char *path, GError **error) {
    // The tree parser has no depth limit, names no place and leaks after an error, so it gets only checked text.
    size_t length = 0;
    g_autofree char *text = json_read_events(path, accept_event, NULL, error) ? read_text(path, &length, error) : NULL;
    if (text == NULL) {
        return NULL;
    }
    replace_lone_surrogates(text, length, true);
    JsonValue *tree = yajl_tree_parse(text, NULL, 0);
    if (tree == NULL) {
        set_error(error, "%s: out of memory", path);
    }
    return tree;
}

JsonValue *json_member(JsonValue *object, const char *key, yajl_type type) {
    return yajl_tree_get(object, (const char *[]){key, NULL}, type);
}

static void print(void *stream, const char *text, size_t length) {
    fwrite_unlocked(text, 1, length, stream);
}

JsonWriter *json_writer_new(FILE *stream, bool indented) {
    JsonWriter *writer = yajl_gen_alloc(NULL);
    yajl_gen_config(writer, yajl_gen_print_callback, print, stream);
    yajl_gen_config(writer, yajl_gen_beautify, (int)indented);
    yajl_gen_config(writer, yajl_gen_indent_string, " ");
    return writer;
}

static void write_text(JsonWriter *writer, const char *text) {
    g_autofree char *repaired = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
    const char *valid = repaired != NULL ? repaired : text;
    yajl_gen_string(writer, (const unsigned char *)valid, strlen(valid));
}

static JsonWriter *after_key(JsonWriter *writer, const char *key) {
    if (key != NULL) {
        write_text(writer, key);
    }
    return writer;
}

void json_open_object(JsonWriter *writer, const char *key) {
    yajl_gen_map_open(after_key(writer, key));
}

void json_close_object(JsonWriter *writer) {
    yajl_gen_map_close(writer);
}

void json_open_array(JsonWriter *writer, const char *key) {
    yajl_gen_array_open(after_key(writer, key));
}

void json_close_array(JsonWriter *writer) {
    yajl_gen_array_close(writer);
}

void json_write_string(JsonWriter *writer, const char *key, const char *text) {
    if (text == NULL) {
        yajl_gen_null(after_key(writer, key));
    } else {
        write_text(after_key(writer, key), text);
    }
}

static void write_number(JsonWriter *writer, const char *key, bool finite, NumberText number) {
    if (finite) {
        yajl_gen_number(after_key(writer, key), number.text, strlen(number.text));
    } else {
        yajl_gen_null(after_key(writer, key));
    }
}

void json_write_double(JsonWriter *writer, const char *key, double value) {
    write_number(writer, key, isfinite(value), format_double(value));
}

void json_write_float(JsonWriter *writer, const char *key, float value) {
    write_number(writer, key, isfinite(value), format_float(value));
}

void json_write_integer(JsonWriter *writer, const char *key, int64_t value) {
    yajl_gen_integer(after_key(writer, key), value);
}

void json_write_bool(JsonWriter *writer, const char *key, bool value) {
    yajl_gen_bool(after_key(writer, key), value);
}
