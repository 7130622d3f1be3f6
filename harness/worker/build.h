// Turns what --plugin names into a worker of its own, or into a library that a worker can load.
#ifndef HARNESS_WORKER_BUILD_H
#define HARNESS_WORKER_BUILD_H

#include "harness/worker/compile.h"

// Compiles a source file, or runs the guests' own build, or takes a library as it is. The same request gives the same
// Plugin again. It is the guests' plug-in in this place. What the compiler prints goes to standard error.
const Plugin *plugin_build(const Guests *guests, size_t place, GError **error);

// The plug-in with this `library`; NULL for NULL.
const Plugin *plugin_at(const char *library);

// Gives one of the guests' plug-ins its twin.
bool plugin_add_twin(const Plugin *plugin, const Guests *guests, GError **error);

#endif
