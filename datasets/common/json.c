#include "datasets/common/json.h"

#include "datasets/common/source.h"

// No library fits the reader: those that build a tree need a gigabyte for a map or refuse its lone surrogates, and
// those that stream call back, which makes a state machine of every format.

enum {
    CHUNK_BYTES = 1 << 16,
    MAX_QUOTED_BYTES = 12,
    MAX_TOKEN_MIB = 128,
};

typedef struct JsonFile {
    const char *path;
    Source *source;
    GString *buffer, *unescaped;
    Span rest;         // of the buffer
    size_t read_count; // the bytes of the file up to the buffer's end
    bool is_unentered; // the latest value is an object or an array, of which only the bracket is read
    const char *met[JSON_MAX_DEPTH];
    GError *error;
} JsonFile;

static GString *way_to(const Json *value) {
    GString *way = value->depth > 1 ? way_to(value->parent) : g_string_new(NULL);
    if (value->depth > 0 && value->parent->kind == JSON_ARRAY) {
        g_string_append_printf(way, "[%zu]", value->index);
    } else {
        g_string_append_printf(way, "%s%s", way->len > 0 ? "." : "", value->depth > 0 ? value->key : "the file");
    }
    return way;
}

// At the last byte that was taken. Lines are counted only now, for which the file is read again.
void json_fail(const Json *value, const char *format, ...) {
    JsonFile *file = value->file;
    if (file->error != NULL) {
        return;
    }
    const size_t last = MAX(file->read_count - file->rest.length, 1) - 1;
    g_autofree char *text = g_malloc0(last + 4);
    read_start(file->path, text, last + 4);
    size_t column = 1;
    while (column <= last && text[last - column] != '\n' && text[last - column] != '\r') {
        column++;
    }
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GString) way = way_to(value);
    set_error(&file->error, "%s: line %zu, column %zu: %.100s %s", file->path, line_number(text, text + last), column,
              way->str, cause);
}

// Keeps the rest of the buffer, and at least doubles it.
static bool read_more(const Json *value) {
    JsonFile *file = value->file;
    const size_t kept = file->rest.length, wanted = MAX(kept, CHUNK_BYTES);
    if (kept >= (size_t)MAX_TOKEN_MIB << 20) {
        json_fail(value, "is longer than the limit of %d MiB", MAX_TOKEN_MIB);
    }
    if (file->error != NULL) {
        return false;
    }
    g_string_erase(file->buffer, 0, file->rest.text - file->buffer->str);
    char *text = g_string_set_size(file->buffer, kept + wanted)->str;
    size_t got = 0;
    source_read(file->source, text + kept, wanted, &got, &file->error);
    file->rest = (Span){text, kept + got};
    file->read_count += got;
    return got > 0;
}

// The byte so far ahead, or 0 where the file ends.
static inline char peek(const Json *value, size_t offset) {
    return (char)(offset < value->file->rest.length || read_more(value) ? value->file->rest.text[offset] : 0);
}

static inline char peek_past_blanks(const Json *value) {
    while (is_blank(peek(value, 0))) {
        span_take(&value->file->rest, 1);
    }
    return peek(value, 0);
}

static inline bool accept(const Json *value, char wanted) {
    return peek_past_blanks(value) == wanted && span_take(&value->file->rest, 1).length > 0;
}

// At the byte so far ahead.
static void refuse_syntax(const Json *value, size_t offset, const char *expected) {
    Span *rest = &value->file->rest;
    if (offset >= rest->length) {
        span_take(rest, rest->length);
        json_fail(value, "ends too early: the JSON is empty or truncated");
    } else {
        const Span line = take_line(&(Span){rest->text + offset, MIN(rest->length - offset, MAX_QUOTED_BYTES)});
        g_autofree char *quoted = g_utf8_make_valid(line.text, (gssize)line.length);
        span_take(rest, offset + 1);
        json_fail(value, "is not valid JSON at `%s`: expected %s", quoted, expected);
    }
}

static Span take_string(const Json *value) {
    JsonFile *file = value->file;
    size_t length = 0;
    bool is_plain = true;
    for (uint8_t byte; (byte = (uint8_t)peek(value, length)) != '"'; length++) {
        is_plain &= byte != '\\' && byte < 0x80;
        if (byte < ' ' || (byte == '\\' && peek(value, ++length) == '\0')) {
            refuse_syntax(value, length, "the end of the string");
            return span_of("");
        }
    }
    const Span text = {span_take(&file->rest, length + 1).text, length};
    if (!is_plain && !g_utf8_validate_len(text.text, text.length, NULL)) {
        json_fail(value, "is not UTF-8 text; save the file as UTF-8");
    }
    return is_plain ? text : unescape(text, file->unescaped);
}

// A number is checked only if somebody asks for it.
static void take_word_value(Json *value) {
    size_t length = 0;
    for (char c; g_ascii_isalnum(c = peek(value, length)) || c == '.' || c == '-' || c == '+';) {
        length++;
    }
    const Span word = value->text = (Span){value->file->rest.text, length};
    if (length > 0 && (g_ascii_isdigit(word.text[0]) || word.text[0] == '-')) {
        value->kind = JSON_NUMBER;
    } else if (span_is(word, "true") || span_is(word, "false") || span_is(word, "null")) {
        value->kind = word.text[0] == 't' ? JSON_TRUE : word.text[0] == 'f' ? JSON_FALSE : JSON_NULL;
    } else {
        refuse_syntax(value, length == value->file->rest.length ? length : 0, "a value");
        return;
    }
    span_take(&value->file->rest, length);
}

static void take_value(Json *value) {
    const char first = peek_past_blanks(value);
    value->file->is_unentered = first == '{' || first == '[';
    if (value->file->is_unentered) {
        value->kind = first == '{' ? JSON_OBJECT : JSON_ARRAY;
        value->text = span_take(&value->file->rest, 1);
    } else if (accept(value, '"')) {
        value->kind = JSON_STRING;
        value->text = take_string(value);
    } else {
        take_word_value(value);
    }
}

static void take_key(Json *member) {
    if (!accept(member, '"')) {
        refuse_syntax(member->parent, 0, "a key in quotes");
    }
    const Span key = take_string(member->parent);
    const size_t length = key.length < sizeof member->key ? key.length : 0;
    *(char *)mempcpy(member->key, key.text, length) = '\0';
    if (!accept(member, ':')) {
        refuse_syntax(member, 0, "a colon");
    }
}

Json json_enter(const Json *parent, JsonKind kind) {
    if (parent->kind != kind) {
        json_fail(parent, "must be %s", kind == JSON_OBJECT ? "an object" : "a list");
    } else if (parent->depth == JSON_MAX_DEPTH) {
        json_fail(parent, "is nested deeper than the limit of %d", JSON_MAX_DEPTH);
    }
    parent->file->is_unentered = false;
    return (Json){parent->file, parent, parent->depth + 1, .index = SIZE_MAX, .met_end = parent->met_end};
}

static void pass_over(const Json *container) {
    for (Json value = json_enter(container, container->kind); json_next(&value);) {
    }
}

bool json_next(Json *value) {
    if (value->file->is_unentered && value->file->error == NULL) {
        pass_over(value);
    }
    const bool is_member = value->parent->kind == JSON_OBJECT;
    value->index++;
    if (value->file->error != NULL || accept(value->parent, is_member ? '}' : ']')) {
        return false;
    }
    if (value->index > 0 && !accept(value->parent, ',')) {
        refuse_syntax(value->parent, 0, is_member ? "a comma or }" : "a comma or ]");
    } else if (is_member) {
        take_key(value);
    }
    take_value(value);
    return value->file->error == NULL;
}

Json json_open(const char *path) {
    JsonFile *file = g_new(JsonFile, 1);
    *file = (JsonFile){path, .buffer = g_string_new(NULL), .unescaped = g_string_new(NULL)};
    file->rest.text = file->buffer->str;
    file->source = source_open(path, &file->error);
    Json root = {.file = file};
    take_value(&root);
    return root;
}

bool json_close(const Json *root, GError **error) {
    g_autofree JsonFile *file = root->file;
    if (file->is_unentered) {
        pass_over(root);
    }
    if (peek_past_blanks(root) != '\0' || file->rest.length > 0) {
        refuse_syntax(root, 0, "its end");
    }
    g_clear_pointer(&file->source, source_close);
    g_string_free(file->buffer, TRUE);
    g_string_free(file->unescaped, TRUE);
    if (file->error != NULL) {
        g_propagate_error(error, file->error);
    }
    return file->error == NULL;
}

static bool has_met(const Json *member, const char *key) {
    size_t i = member->parent->met_end;
    while (i < member->met_end && strcmp(member->file->met[i], key) != 0) {
        i++;
    }
    return i < member->met_end;
}

bool json_key_is(Json *member, const char *key) {
    if (member->key[0] != key[0] || strcmp(member->key, key) != 0) {
        return false;
    }
    if (has_met(member, key)) {
        json_fail(member, "appears twice");
        return false;
    }
    g_assert(member->met_end < G_N_ELEMENTS(member->file->met));
    member->file->met[member->met_end++] = key;
    return true;
}

void json_require(Json *member, const char *key) {
    if (!has_met(member, key)) {
        g_strlcpy(member->key, key, sizeof member->key);
        json_fail(member, "is missing");
    }
}

double json_number(const Json *value) {
    double number = 0;
    if (value->kind != JSON_NUMBER || !parse_double(value->text.text, value->text.length, &number)) {
        json_fail(value, "must be a finite number");
        return 0;
    }
    return number;
}

uint32_t json_whole(const Json *value, uint32_t most) {
    const double number = value->kind == JSON_NUMBER ? span_number(value->text) : NAN;
    if (!is_whole_between(number, 0, most)) {
        json_fail(value, "must be a whole number from 0 to %u", most);
        return 0;
    }
    return (uint32_t)number;
}

void json_numbers(const Json *array, double *numbers, size_t count) {
    Json item = json_enter(array, JSON_ARRAY);
    while (json_next(&item)) {
        numbers[MIN(item.index, count - 1)] = json_number(&item);
    }
    if (item.index != count) {
        json_fail(array, "must be a list of %zu numbers", count);
    }
}

bool is_other_than_json(const char *path) {
    char start[256];
    Span text = {start, read_start(path, start, sizeof start)};
    const Span word = take_word(&text);
    return word.length > 0 && word.text[0] != '{' && word.text[0] != '[';
}

JsonValue *json_read_tree(const char *path, GError **error) {
    // The tree parser has no depth limit, names no place and leaks after an error, so it gets only checked text.
    Json root = json_open(path);
    size_t length = 0;
    g_autofree char *text = json_close(&root, error) ? read_text(path, &length, error) : NULL;
    if (text == NULL) {
        return NULL;
    }
    JsonValue *tree = yajl_tree_parse(text, NULL, 0);
    if (tree == NULL) {
        set_error(error, "%s: not valid JSON", path);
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

static void write_number(JsonWriter *writer, bool is_finite, NumberText number) {
    const char *text = is_finite ? number.text : "null";
    yajl_gen_number(writer, text, strlen(text));
}

void json_write_double(JsonWriter *writer, const char *key, double value) {
    write_number(after_key(writer, key), isfinite(value), format_double(value));
}

void json_write_float(JsonWriter *writer, const char *key, float value) {
    write_number(after_key(writer, key), isfinite(value), format_float(value));
}

void json_write_integer(JsonWriter *writer, const char *key, int64_t value) {
    yajl_gen_integer(after_key(writer, key), value);
}

void json_write_bool(JsonWriter *writer, const char *key, bool value) {
    yajl_gen_bool(after_key(writer, key), value);
}

void json_write_doubles(JsonWriter *writer, const char *key, const double *values, size_t count) {
    json_open_array(writer, key);
    for (size_t i = 0; i < count; i++) {
        json_write_double(writer, NULL, values[i]);
    }
    json_close_array(writer);
}
