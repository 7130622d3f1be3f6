// Turns what --plugin names into a library that workers can load.
#ifndef HARNESS_WORKER_BUILD_H
#define HARNESS_WORKER_BUILD_H

#include "harness/model/variant.h"

// Whether isobench would compile this file, by its name.
bool is_source_file(const char *path);

// Compiles a source file, or runs the guests' own build, or takes a library as it is. The same request gives the same
// Plugin again. `word` is one of the guests' plug-ins. What the compiler prints goes to standard error.
const Plugin *plugin_build(const char *word, const Guests *guests, GError **error);

#endif
