// The values of Godot's text format. They stay text until somebody asks for a type; an absent one has no text.
#ifndef DATASETS_GODOT_VALUE_H
#define DATASETS_GODOT_VALUE_H

#include "datasets/common/array.h"
#include "datasets/common/span.h"

enum {
    GODOT_MAX_DEPTH = 256,
    GODOT_MAX_STRING = 4096, // bytes of a name or a path
};

// Skips blanks, line ends and comments.
void godot_skip_space(Span *rest);

// Takes a value of any type off `rest`, checking only that its strings and brackets close. After an error, which is the
// cause alone, `rest` starts at the fault.
bool godot_take_value(Span *rest, Span *value, GError **error);

// What is between the quotes of "text" or &"text", escapes and all. Any other value is returned as it is.
Span godot_unquoted(Span value);

// The text of a string, for g_free. NULL for any other value, and for one too long to be a name.
char *godot_string(Span value);

// The text in quotes, for g_free. It must be UTF-8.
char *godot_quoted(const char *text);

// Whether the value is `name(...)`. If so, *items is what the brackets hold.
bool godot_call(Span value, const char *name, Span *items);

// The same for `[...]` and `Array[T]([...])`.
bool godot_list(Span value, Span *items);

// Takes the next item and its comma, or returns false at the end. Malformed text is returned whole as the last item,
// which no type accepts.
bool godot_next_item(Span *items, Span *item);

// Whether the items are exactly `count` finite numbers.
bool godot_floats(Span items, float *numbers, size_t count);

// Whether the value is a Vector3, or a Vector2, which sets x and z alone.
bool godot_point(Span value, float xyz[3]);

#endif
