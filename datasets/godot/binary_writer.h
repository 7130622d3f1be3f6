// Writes a compressed binary resource, as Godot 4 loads it: one object with a script, numbers and packed arrays.
#ifndef DATASETS_GODOT_BINARY_WRITER_H
#define DATASETS_GODOT_BINARY_WRITER_H

#include "datasets/common/array.h"

// By Godot's own numbers.
typedef enum GodotType {
    GODOT_INTEGER = 3,       // one int32_t
    GODOT_INT32_ARRAY = 32,  // of int32_t
    GODOT_STRING_ARRAY = 34, // of char *, in UTF-8
    GODOT_VECTOR3_ARRAY = 35,
    GODOT_INT64_ARRAY = 48,
    GODOT_FLOAT64_ARRAY = 49,
} GodotType;

typedef struct GodotProperty {
    const char *name;
    GodotType type;
    const void *items;
    size_t count;
} GodotProperty;

// `script` is a res:// path, and `class_name` the class that the script declares.
bool godot_write_resource(const char *path, const char *script, const char *class_name, const GodotProperty *properties,
                          size_t count, GError **error);

#endif
