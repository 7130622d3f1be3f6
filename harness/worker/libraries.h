// What a built plug-in needs of other libraries, and what it lacks.
#ifndef HARNESS_WORKER_LIBRARIES_H
#define HARNESS_WORKER_LIBRARIES_H

#include "harness/model/variant.h"

// The names that a linker's or a loader's messages call undefined, as they stand in the source; NULL for none.
char *list_undefined(const char *messages);

// Fills in `preloaded`, `sanitized` and `checksum`. None of the plug-in's code runs.
bool list_libraries(Plugin *plugin, GError **error);

#endif
