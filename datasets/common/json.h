// Reads and writes JSON. Half a surrogate pair reads as U+FFFD. Errors name the file, the line and the column.
#ifndef DATASETS_COMMON_JSON_H
#define DATASETS_COMMON_JSON_H

#include "datasets/common/error.h"

#include <stdint.h>
#include <stdio.h>
#include <yajl/yajl_gen.h>
#include <yajl/yajl_tree.h>

enum {
    JSON_MAX_DEPTH = 256
};

typedef enum JsonKind {
    JSON_NULL,
    JSON_FALSE,
    JSON_TRUE,
    JSON_NUMBER,
    JSON_STRING,
    JSON_KEY,
    JSON_OBJECT_START,
    JSON_OBJECT_END,
    JSON_ARRAY_START,
    JSON_ARRAY_END,
} JsonKind;

typedef struct JsonEvent {
    JsonKind kind;
    unsigned depth;   // containers around it: 0 for the start and the end of the outermost, 1 for its keys and values
    const char *text; // of a number, string or key; not terminated, and gone after the call
    size_t length;
    bool *skip; // set it at a key, or at the start of a container, to hear no more of that value
} JsonEvent;

// An error needs only the cause; the file and the place are put before it.
typedef bool (*JsonHandler)(const JsonEvent *event, void *user, GError **error);

// Whether the file is readable, and starts with something other than a JSON object or array.
bool is_other_than_json(const char *path);

// Streams the file. Only its longest string, of up to 128 MiB, needs memory.
bool json_read_events(const char *path, JsonHandler handler, void *user, GError **error);

static inline bool json_text_is(const JsonEvent *event, const char *text) {
    return event->length == strlen(text) && memcmp(event->text, text, event->length) == 0;
}

// The whole file as a tree, for small files. Free it with yajl_tree_free.
typedef struct yajl_val_s JsonValue;
JsonValue *json_read_tree(const char *path, GError **error);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JsonValue, yajl_tree_free)

// NULL if `object` is no object, or has no such member of this type.
JsonValue *json_member(JsonValue *object, const char *key, yajl_type type);

// Writes valid JSON to a stream. Inside an object a value takes its key; elsewhere the key is NULL.
typedef struct yajl_gen_t JsonWriter;
JsonWriter *json_writer_new(FILE *stream, bool indented);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JsonWriter, yajl_gen_free)

void json_open_object(JsonWriter *writer, const char *key);
void json_close_object(JsonWriter *writer);
void json_open_array(JsonWriter *writer, const char *key);
void json_close_array(JsonWriter *writer);

// NULL becomes null; bytes that are not UTF-8 become U+FFFD.
void json_write_string(JsonWriter *writer, const char *key, const char *text);
// Reads back exactly; NaN and infinities become null.
void json_write_double(JsonWriter *writer, const char *key, double value);
void json_write_float(JsonWriter *writer, const char *key, float value);
void json_write_integer(JsonWriter *writer, const char *key, int64_t value);
void json_write_bool(JsonWriter *writer, const char *key, bool value);

#endif
