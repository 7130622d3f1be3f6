// Godot's binary resources and scenes (.res, .scn), respelled in its text format so that one parser serves both.
#ifndef DATASETS_GODOT_BINARY_H
#define DATASETS_GODOT_BINARY_H

#include "datasets/godot/value.h"

bool godot_is_binary(Span bytes);

// The text, for g_free. Objects and values of types that have no bearing on navigation come out empty. Errors are the
// cause alone.
char *godot_binary_to_text(Span bytes, size_t *length, GError **error);

// The file's "uid://...", for g_free, or NULL.
char *godot_binary_uid(Span bytes);

#endif
