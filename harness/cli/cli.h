// What all commands share: parsing flags, and help.
#ifndef HARNESS_CLI_CLI_H
#define HARNESS_CLI_CLI_H

#include "harness/results/gate.h"
#include "harness/system/words.h"

typedef struct Command Command;
struct Command {
    const char *name;      // "map", or "generate room"
    const char *arguments; // "INPUT [OPTION...]"
    const char *summary;   // one line
    const char *example;   // one or more lines, each a whole command
    // argv[0] is the command's last word.
    ExitCode (*run)(const Command *command, int argc, char **argv, GError **error);
    unsigned preset; // for a `run` that serves several commands
};

// Parses the flags, handles --help, and returns the other arguments, of which there must be from `least` to `most`.
// Take paths and names as G_OPTION_ARG_FILENAME, which leaves their bytes alone in every locale. `entries` may be NULL.
GStrv cli_parse(const Command *command, const GOptionEntry *entries, int argc, char **argv, unsigned least,
                unsigned most, GError **error);

// The same, where entries have callbacks. They get `user`.
GStrv cli_parse_into(void *user, const Command *command, const GOptionEntry *entries, int argc, char **argv,
                     unsigned least, unsigned most, GError **error);

#endif
