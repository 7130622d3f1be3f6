// The two sides of `ab`: one plug-in or command, at two revisions.
#ifndef HARNESS_CLI_SIDES_H
#define HARNESS_CLI_SIDES_H

#include "harness/cli/settings.h"

typedef struct Sides {
    char *root;        // of the repository
    char *base, *head; // commits, so that a counterexample outlasts a branch's moves; or WORKING_TREE
    char *sentence;    // that names them
    GStrv words;       // for Guests.plugins or Guests.commands
} Sides;

// Puts them in the place of the guests' one. The sides start zeroed.
bool sides_open(Sides *sides, const Settings *settings, Guests *guests, GError **error);
void sides_clear(Sides *sides);

#endif
