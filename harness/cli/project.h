// The benchmarks that a repository names in its isobench.ini.
#ifndef HARNESS_CLI_PROJECT_H
#define HARNESS_CLI_PROJECT_H

#include "harness/cli/settings.h"

// The Settings of the sections that a command line asks for: those that it names, all if it names nothing, or none if
// it spells out a benchmark itself. They have the line's flags too, and a folder each under its -o. Their paths start
// from the file's folder, so this makes that the current one, and adapts the line's -o.
GPtrArray *project_sections(Settings *given, GError **error);

// Runs those and writes one summary, or else runs the line itself.
ExitCode project_run(Settings *given, GError **error);

#endif
