// Compiles a source plug-in, and links it with the worker as the user's own program would be.
#ifndef HARNESS_WORKER_COMPILE_H
#define HARNESS_WORKER_COMPILE_H

#include "harness/worker/site.h"

// Whether isobench would compile this file, by its name.
bool is_source_file(const char *path);

// Makes the plug-in's `library`, with the objects beside it. What the compiler prints goes to standard error.
bool compile(Plugin *plugin, const char *path, const Guests *guests, GError **error);

// The names that a linker's or a loader's messages call undefined, as they stand in the source; NULL for none.
const char *list_undefined(const char *messages);

#endif
