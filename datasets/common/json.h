// Reads and writes JSON. Half a surrogate pair reads as U+FFFD. Errors name the file, the line and the column.
#ifndef DATASETS_COMMON_JSON_H
#define DATASETS_COMMON_JSON_H

#include "datasets/common/error.h"
#include "datasets/common/span.h"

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
    JSON_OBJECT,
    JSON_ARRAY,
    JSON_END, // no value has it
} JsonKind;

// A value of a file that is read in one pass. What a reader does not enter is passed over:
//
//     for (Json member = json_enter(object, JSON_OBJECT); json_next(&member);) {
//         if (json_key_is(&member, "x")) {
//             x = json_number(&member);
//         }
//     }
//
// The first fault sticks and ends all such loops, so a reader needs no checks of its own.
typedef struct Json {
    struct JsonFile *file;
    const struct Json *parent;
    unsigned depth;
    JsonKind kind;
    Span text;      // of a number or a string, until the file is read further
    size_t index;   // among the values of its parent; after the last, their count
    char key[64];   // empty for one that does not fit
    size_t met_end; // in the file's stack of the keys that json_key_is has met, after those of its parent
} Json;

// The outermost value. Only the file's longest string, of up to 128 MiB, needs memory.
Json json_open(const char *path);

// Passes over the rest, and hands over any fault.
bool json_close(const Json *root, GError **error);

// The place before the first value of an object or an array. A value of another kind is a fault.
Json json_enter(const Json *parent, JsonKind kind);
bool json_next(Json *value);

// Notes a fault such as "must be text", after the way to the value, as in "worlds[2].name".
void json_fail(const Json *value, const char *format, ...) G_GNUC_PRINTF(2, 3);

// A key that is met twice is a fault, and gives false.
bool json_key_is(Json *member, const char *key);

// After the last member: it is a fault if json_key_is has not met this key.
void json_require(Json *member, const char *key);

// Any other value is a fault, and gives 0.
double json_number(const Json *value);
uint32_t json_whole(const Json *value, uint32_t most);

// An array of exactly so many numbers.
void json_numbers(const Json *array, double *numbers, size_t count);

// Whether the file is readable, and starts with something other than a JSON object or array.
bool is_other_than_json(const char *path);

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
void json_write_integer(JsonWriter *writer, const char *key, int64_t value);
void json_write_bool(JsonWriter *writer, const char *key, bool value);
void json_write_float(JsonWriter *writer, const char *key, float value);
void json_write_doubles(JsonWriter *writer, const char *key, const double *values, size_t count);

#endif
