// Turns what --plugin names into a library that workers can load.
#ifndef HARNESS_WORKER_BUILD_H
#define HARNESS_WORKER_BUILD_H

#include "harness/model/variant.h"

// Whether isobench would compile this file, by its name.
bool is_source_file(const char *path);

// Compiles a source file, or runs the guests' own build, or takes a library as it is. The same request gives the same
// Plugin again. The path is relative to the guests' folder. What the compiler prints goes to standard error.
const Plugin *plugin_build(const char *path, const Guests *guests, GError **error);

#endif
