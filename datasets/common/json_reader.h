// Reads JSON, plain or gzipped, with or without a byte-order mark, nested up to 256 deep. Half a surrogate pair reads
// as U+FFFD. Errors name the file, the line and the column.
#ifndef DATASETS_COMMON_JSON_READER_H
#define DATASETS_COMMON_JSON_READER_H

#include "datasets/common/error.h"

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

#endif
