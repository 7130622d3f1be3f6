// Where a guest is built: in the user's folder, or for a revision in a private copy of the repository.
#ifndef HARNESS_WORKER_SITE_H
#define HARNESS_WORKER_SITE_H

#include "harness/model/variant.h"

typedef struct Site {
    const char *folder;      // in which the guests' paths apply
    const char *root, *copy; // the repository and its copy; NULL without a revision
    const char *home;        // the private folder around the copy
    const char *notes;       // the folder of what assets/compiler.sh has to tell
    bool is_base, counts_lines;
    time_t started;
    GError *failure;
} Site;

// Makes the copy for a guest's LABEL@REVISION=, if it has one, and runs the guests' own build. Each is done once.
const Site *site_open(const char *word, const Guests *guests, GError **error);

// A copy that lacks this source file gets that of the word's next revision, or else of the working tree. Then
// `borrowed` is set.
bool site_borrow(const Site *site, const char *word, const char *path, bool *borrowed, GError **error);

// The text with its paths into the repository leading into the copy, or back again. NULL stays NULL.
const char *site_translate(const Site *site, const Guests *guests, const char *text);
const char *site_translate_back(const Site *site, const char *text);

// The C or C++ compiler for a guest, as words.
Words choose_compiler(const Guests *guests, bool cxx, GError **error);

// Runs commands (ending with NULL) there, several at once. In them, `cc` and `c++` are stand-ins for these compilers,
// which add the flags. What they print goes to `output`.
bool site_run(const Site *site, const Words *commands, Words c, Words cxx, const char *last_flags, int output,
              GError **error);

// One of the notes, such as "compiler", without its line end; NULL if there is none.
const char *site_note(const Site *site, const char *name);

// Links from `root` to all that surrounds the path, and returns the path's place among the links.
const char *mirror_surroundings(const char *path, const char *root);

#endif
