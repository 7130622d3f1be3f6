// The benchmarks that a repository names in its isobench.ini.
#ifndef HARNESS_CLI_PROJECT_H
#define HARNESS_CLI_PROJECT_H

#include "harness/cli/settings.h"

typedef struct Section {
    char *name; // NULL for the one benchmark that a command line spells out
    Settings settings;
} Section;

// The Sections that a command line asks for: those that it names, all if it names nothing, or else itself. Those of the
// file have the line's flags too, and a folder each under its -o. Their paths start from the file's folder, so this
// makes that the current one, and adapts the line's -o.
GPtrArray *project_sections(Settings *given, GError **error);

// Runs those, and for the file's writes one summary.
ExitCode project_run(Settings *given, GError **error);

#endif
