// How this program was built. CMake writes the definition.
#ifndef HARNESS_SYSTEM_BUILD_INFO_H
#define HARNESS_SYSTEM_BUILD_INFO_H

#include "harness/system/keep.h"

typedef struct BuildInfo {
    const char *version;
    const char *commit; // "unknown" outside a checkout; ends in "-dirty" with uncommitted changes
    const char *compiler;
    const char *flags;
    const char *library_folder, *include_folder; // of an installation, relative to the program's folder
    const char *worker_libraries;                // that worker.o is linked with, with semicolons between
} BuildInfo;

extern const BuildInfo build_info;

// Both are absolute, and: "worker", "worker.o" or "peers"; and the folder that holds isobench/plugin.h.
const char *own_file(const char *name);
const char *include_folder(void);

#endif
