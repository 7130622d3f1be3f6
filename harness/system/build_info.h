// How this program was built. CMake writes the definition.
#ifndef HARNESS_SYSTEM_BUILD_INFO_H
#define HARNESS_SYSTEM_BUILD_INFO_H

typedef struct BuildInfo {
    const char *version;
    const char *commit; // "unknown" outside a checkout; ends in "-dirty" with uncommitted changes
    const char *compiler;
    const char *flags;
    const char *peer_folder, *include_folder; // of an installation, relative to the program's folder
    const char *source_headers;               // the checkout's public headers
} BuildInfo;

extern const BuildInfo build_info;

// The absolute form of a path that is relative to the running program's folder. For g_free.
char *beside_program(const char *relative);

// The folder that holds isobench/plugin.h: of the installation that this program is part of, or else of the checkout
// that it was built from. For g_free.
char *include_folder(void);

#endif
