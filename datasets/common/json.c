#include "datasets/common/json.h"

#include "datasets/common/array.h"
#include "datasets/common/source.h"

#include <yajl/yajl_parse.h>

// A tree of a large map needs a gigabyte, so YAJL streams. Its calls fill a queue of tokens, a chunk at a time.

enum {
    CHUNK_BYTES = 1 << 16,
    MAX_QUOTED_BYTES = 12,
    ESCAPE_BYTES = 6,
    PAIR_BYTES = 2 * ESCAPE_BYTES,
    MAX_TOKEN_MIB = 128, // YAJL keeps a token whole, and does not survive running out of memory
};

typedef struct Token {
    JsonKind kind;
    uint32_t end; // in the chunk
    Span text;
} Token;

typedef struct JsonFile {
    const char *path;
    Source *source;
    yajl_handle parser;
    GString *buffer;          // the chunk, and what waits for the next
    size_t start, length;     // of the chunk in the file
    size_t unfinished;        // bytes in chunks since the last token
    Array tokens;             // of the chunk
    GStringChunk *copies;     // of the texts that are not in it
    size_t taken, place;      // how many tokens, and where in the chunk the latest ends
    bool is_last, is_invalid; // the chunk
    bool is_unentered;        // the latest value is an object or an array, of which only the bracket is read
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
    const size_t last = MAX(file->start + file->place, 1) - 1;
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

static inline int queue(JsonFile *file, JsonKind kind, const char *text, size_t length) {
    Array *tokens = &file->tokens;
    const bool lasts = length == 0 || (uintptr_t)text - (uintptr_t)file->buffer->str < file->length;
    const Token token = {kind,
                         (uint32_t)yajl_get_bytes_consumed(file->parser),
                         {lasts ? text : g_string_chunk_insert_len(file->copies, text, (gssize)length), length}};
    if (tokens->count < tokens->capacity) {
        ARRAY_AT(tokens, Token, tokens->count++) = token;
        return true;
    }
    return array_append(tokens, &token, 1, &file->error);
}

static int on_null(void *file) {
    return queue(file, JSON_NULL, "", 0);
}

static int on_boolean(void *file, int value) {
    return queue(file, value ? JSON_TRUE : JSON_FALSE, "", 0);
}

static int on_number(void *file, const char *text, size_t length) {
    return queue(file, JSON_NUMBER, text, length);
}

static int on_string(void *file, const unsigned char *text, size_t length) {
    return queue(file, JSON_STRING, (const char *)text, length);
}

static int on_object(void *file) {
    return queue(file, JSON_OBJECT, "", 0);
}

static int on_array(void *file) {
    return queue(file, JSON_ARRAY, "", 0);
}

static int on_end(void *file) {
    return queue(file, JSON_END, "", 0);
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

// YAJL's own message does not show what it stumbled over, such as a NaN.
static void refuse_syntax(const Json *value) {
    JsonFile *file = value->file;
    file->place = CLAMP(yajl_get_bytes_consumed(file->parser), 1, file->length);
    Span rest = {file->buffer->str + file->place - 1, MIN(file->length - file->place + 1, MAX_QUOTED_BYTES)};
    const Span line = take_line(&rest);
    g_autofree char *quoted = g_utf8_make_valid(line.text, (gssize)line.length);
    unsigned char *cause = yajl_get_error(file->parser, 0, NULL, 0);
    json_fail(value, "is not valid JSON at `%s`: %s", quoted, g_strchomp((char *)cause));
    yajl_free_error(file->parser, cause);
}

static void parse_chunk(JsonFile *file) {
    g_string_erase(file->buffer, 0, (gssize)file->length);
    g_string_chunk_clear(file->copies);
    file->start += file->length;
    // YAJL scans an unfinished token anew with every chunk, so the chunks grow with it.
    const size_t waiting = file->buffer->len, wanted = MAX(file->unfinished, CHUNK_BYTES);
    char *text = g_string_set_size(file->buffer, waiting + wanted)->str;
    size_t got = 0;
    source_read(file->source, text + waiting, wanted, &got, &file->error);
    file->is_last = got < wanted;
    file->length = replace_lone_surrogates(text, waiting + got, file->is_last);
    file->is_invalid = file->error != NULL || yajl_parse(file->parser, (uint8_t *)text, file->length) != yajl_status_ok;
    file->unfinished = file->tokens.count > 0 ? 0 : file->unfinished + file->length;
}

static void refill(const Json *value) {
    JsonFile *file = value->file;
    file->taken = file->tokens.count = 0;
    file->place = file->length;
    if (file->is_invalid) {
        refuse_syntax(value);
    } else if (file->unfinished >= (size_t)MAX_TOKEN_MIB << 20) {
        json_fail(value, "is longer than the limit of %d MiB", MAX_TOKEN_MIB);
    } else if (!file->is_last) {
        parse_chunk(file);
    } else if (yajl_complete_parse(file->parser) == yajl_status_ok) {
        on_end(file);
    } else {
        json_fail(value, "ends too early: the JSON is empty or truncated");
    }
}

// A fault is the value's, and ends everything.
static inline Token take_token(const Json *value) {
    JsonFile *file = value->file;
    while (file->error == NULL && file->taken == file->tokens.count) {
        refill(value);
    }
    const Token token =
        file->error == NULL ? ARRAY_AT(&file->tokens, Token, file->taken++) : (Token){JSON_END, .text = {"", 0}};
    file->place = token.end;
    file->is_unentered = token.kind == JSON_OBJECT || token.kind == JSON_ARRAY;
    return token;
}

static inline bool take_value(Json *value) {
    const Token token = take_token(value);
    value->kind = token.kind;
    value->text = token.text;
    return token.kind != JSON_END;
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
    value->index++;
    if (value->parent->kind == JSON_OBJECT) {
        const Token key = take_token(value->parent);
        if (key.kind == JSON_END) {
            return false;
        }
        *(char *)mempcpy(value->key, key.text.text, key.text.length < sizeof value->key ? key.text.length : 0) = '\0';
    }
    return take_value(value);
}

Json json_open(const char *path) {
    static const yajl_callbacks callbacks = {
        on_null, on_boolean, .yajl_number = on_number, on_string, on_object, on_string, on_end, on_array, on_end};
    JsonFile *file = g_new(JsonFile, 1);
    *file = (JsonFile){path, .parser = yajl_alloc(&callbacks, NULL, file), g_string_new(NULL),
                       .tokens = ARRAY_OF(Token), g_string_chunk_new(CHUNK_BYTES)};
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
    take_token(root);
    g_clear_pointer(&file->source, source_close);
    yajl_free(file->parser);
    g_string_free(file->buffer, TRUE);
    array_clear(&file->tokens);
    g_string_chunk_free(file->copies);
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
