// The two sides of `ab`: one plug-in or command, at two revisions.
#ifndef HARNESS_CLI_SIDES_H
#define HARNESS_CLI_SIDES_H

#include "harness/check/guided.h"
#include "harness/cli/settings.h"

// Lines of the head.
typedef struct Hunk {
    guint first, count;
} Hunk;

typedef struct ChangedFile {
    const char *path; // from the repository's top
    GArray *hunks;    // where lines were only removed, the line that follows
} ChangedFile;

typedef struct Sides {
    const char *root;        // of the repository
    const char *base, *head; // commits, so that a counterexample outlasts a branch's moves; or WORKING_TREE
    const char *sentence;    // that names them
    const char *patch;       // from one to the other, without context
    GPtrArray *files;        // ChangedFile; NULL before sides_describe
} Sides;

// Puts them in the place of the guests' one. The sides start zeroed.
bool sides_open(Sides *sides, const Settings *settings, Guests *guests, GError **error);

// Sets the change's commits and files. A plug-in that only the head has, at `plugin`, is no part of it.
bool sides_describe(Sides *sides, const char *plugin, Change *change, GError **error);

// What the change itself says of the inputs that it is about: its literals, and the examples that it adds.
const GPtrArray *sides_find_clues(const Sides *sides);

// Repeats a check on `counted`, whose head is that build: its inputs, the cases of `guide`, which may be NULL, and up
// to so many random cases. Then sets the change's lines, from this and all earlier calls, if the build tells them.
void coverage_measure(const Sides *sides, Checker *counted, const Guide *guide, uint64_t random_cases, Change *change);

#endif
