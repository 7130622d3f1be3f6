// Writes a compressed binary resource, as Godot 4 loads it: objects with scripts, numbers and packed arrays.
#ifndef DATASETS_GODOT_BINARY_WRITER_H
#define DATASETS_GODOT_BINARY_WRITER_H

#include "datasets/common/error.h"

#include <stdint.h>

// By Godot's own numbers.
typedef enum GodotType {
    GODOT_BOOL = 2,    // one int32_t
    GODOT_INTEGER = 3, // the same
    GODOT_FLOAT = 4,
    GODOT_OBJECT_ARRAY = 30, // of int32_t: the numbers of earlier objects, or -1 for null
    GODOT_INT32_ARRAY = 32,  // of int32_t
    GODOT_STRING_ARRAY = 34, // of char *, in UTF-8
    GODOT_VECTOR3_ARRAY = 35,
    GODOT_VECTOR2_ARRAY = 37,
    GODOT_INT64_ARRAY = 48,
    GODOT_FLOAT64_ARRAY = 49,
} GodotType;

// Its properties, in the order in which they were first put.
typedef GPtrArray GodotObject;

GodotObject *godot_object_new(void);

// Appends to the property of that name, and returns how many items it then has.
uint32_t godot_put(GodotObject *object, const char *name, GodotType type, const void *items, size_t count);
void godot_put_int(GodotObject *object, const char *name, int64_t item);

// The last of the objects is the resource, and the others are its parts. `scripts` has the res:// paths of the
// resource's script and of the parts', and `class_name` is the class that the former declares.
bool godot_write_resource(const char *path, const char *const scripts[2], const char *class_name,
                          const GPtrArray *objects, GError **error);

#endif
