// The plug-ins, flags and commands in a counterexample. They hold no path of their maker's machine, and whoever reads
// them runs only what they have given themselves.
#ifndef HARNESS_CHECK_STORED_GUESTS_H
#define HARNESS_CHECK_STORED_GUESTS_H

#include "datasets/common/json.h"
#include "harness/model/variant.h"

// The text with names in place of this machine's folders. For g_free.
char *without_paths(const char *text);

// As members of an open object.
void guests_store(const Guests *guests, JsonWriter *json);

// What is `given` replaces what is stored. If anything else is not this user's, the error has the whole line that would
// replay `counterexample`.
bool guests_restore(JsonValue *root, const Guests *given, const char *counterexample, Guests *guests, GError **error);

#endif
