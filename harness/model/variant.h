// Variants as the supervising process knows them: by name and origin. Only a worker ever loads one.
#ifndef HARNESS_MODEL_VARIANT_H
#define HARNESS_MODEL_VARIANT_H

#include "harness/model/problem.h"

typedef enum Origin {
    ORIGIN_BUILT_IN,
    ORIGIN_PEER,
    ORIGIN_PLUGIN,
    ORIGIN_COMMAND, // timed as a whole process, unless worker_reports_own_times
} Origin;

// One build of a plug-in.
typedef struct Plugin {
    const char *source;  // the absolute path of the source file or library that was given
    const char *library; // a private file, which no later build replaces: a worker that it is linked into, or a library
    bool is_program;     // the former
    bool sanitized;
    const char *preloaded; // for a library: it and those that it needs, for LD_PRELOAD
    const char *twin;      // for a program whose problem other plug-ins need: the same source as a library
    const char *checksum;  // of its code and of its own libraries', without what only a debugger reads
    const char *recipe;    // the command that built it; NULL if it came built
    const char *compiler;  // its name and version; NULL if that is unknown
    const struct Site *site;
    GError *failure;
} Plugin;

typedef struct Variant {
    const Problem *problem;
    const char *name;     // unique in its roster
    const char *own_name; // as its source calls it
    const char *summary;
    const Contract *contract;
    Origin origin;
    bool updates;         // it has an update function
    const char *source;   // the absolute path of a plug-in or peer, or a command line; NULL if built in
    const Plugin *plugin; // NULL for a built-in variant or a command
} Variant;

// What users bring. Either list may be NULL.
typedef struct Guests {
    Words plugins;                   // each FILE, LABEL=FILE, or LABEL@REVISION=FILE to build it as it is in git
    Words commands;                  // each may start with LABEL@REVISION= too
    const char *contract;            // of the commands; NULL for exact
    const char *cflags, *compiler;   // for all plug-ins; may be NULL
    Words own_cflags, own_compilers; // for each in its place; may be NULL or shorter
    const char *build;               // a shell command that makes the plug-ins; may be NULL
    const char *folder;              // in which both apply; NULL for the current one
    gboolean sanitize;               // source files are compiled with sanitizers
    // Mostly NULL: what a check needs of the compilation of source files.
    Words extra_flags;
    bool counts_lines;                     // the head is built for gcov
    bool sides_alike;                      // the base is built without ISOBENCH_BASE
    bool as_library;                       // to share a process with other plug-ins
    const char *c_compiler, *cxx_compiler; // in place of CC and CXX
} Guests;

// The FILE of one of the guests' plug-ins. It points into `word`, so that "LABEL=" is what comes before.
const char *plugin_file(const char *word);

// What one of the lists has for the plug-in in this place; "" for nothing.
const char *guests_own(Words list, size_t place);

static inline bool variant_is_guest(const Variant *variant) {
    return variant->origin == ORIGIN_PLUGIN || variant->origin == ORIGIN_COMMAND;
}

#endif
