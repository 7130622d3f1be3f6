// What a command is asked to do, and the one table of flags that says it.
#ifndef HARNESS_CLI_SETTINGS_H
#define HARNESS_CLI_SETTINGS_H

#include "harness/check/trial.h"
#include "harness/model/job.h"
#include "harness/results/gate.h"
#include "harness/results/results.h"

// A bit each, so that a flag can name those that take it.
typedef enum Preset {
    PRESET_SOLVE = 1,
    PRESET_PROFILE = 2,
    PRESET_VERIFY = 4,
    PRESET_BENCH = 8,
    PRESET_AB = 16,
    PRESET_RUN = 32,
    PRESET_HISTORY = 64, // goes with PRESET_AB
    PRESET_REPLAY = 128,
    PRESET_LIST = 256,
    PRESET_OTHER = 512, // a command that runs no variant, and has flags of its own
} Preset;

// Nothing that runs it changes it, so a shallow copy may differ in a few members.
typedef struct Settings {
    Preset preset;
    const GArray *options; // the flags that it knows
    Words arguments;       // all that is no flag
    const char *section;   // of isobench.ini; NULL for a benchmark that a command line spells out
    const char
        *command;     // the line that repeats the run, without the flags that say where it goes and which part this is
    GPtrArray *flags; // as they were given: each name, and then its value or NULL
    bool quiet;       // nothing goes to standard output

    const char *problem; // NULL for all those of the suite
    Words inputs;
    GHashTable *other_flags; // the values of a problem's flags, or a command's own, by name; "" for a switch
    const char *query_file;
    GArray *scales;  // double
    GArray *threads; // int32_t, ascending
    uint64_t seed;

    Guests guests;
    guint first_places[2]; // of a --cflags and a --cc that have been given just once
    Words variants;
    const char *baseline;
    const char *base, *head; // the revisions of `ab`; no head is the working tree

    Criteria criteria;
    bool sanitize;
    int64_t random;                 // cases; -1 for the usual number
    double guided, shrink, timeout; // seconds

    Limits limits;
    double patience;
    bool must_decide, quick, full, instructions, cold;
    bool perf, prepare, in_process;

    const char *output;
    Shard shard;
    bool json, resume, force, every;

    // One of many runs: it does not check or time two sides that are the same code, and passes over limits that have
    // nothing to hold.
    bool in_batch;
    bool searching; // a step of `history`, which needs neither a report nor the coverage of changed lines
} Settings;

typedef struct Command {
    const char *name;      // "map", or "generate room"
    const char *arguments; // "INPUT [OPTION...]"
    const char *summary;   // one line
    const char *example;   // one or more lines, each a whole command
    ExitCode (*run)(Settings *settings, GError **error);
    struct {
        unsigned least, most;
    } count; // of the arguments; for `ab` they are BASE, PROBLEM and the inputs
    Preset preset;
    const Flag *flags; // in place of a preset; ends with a NULL name
} Command;

Settings settings_new(Preset preset);

// Takes one flag, by its name without dashes. A switch has no value. One that the preset has no use for is refused.
bool settings_set(Settings *settings, const char *flag, const char *value, GError **error);

// Starts the settings from a command's words, of which the first is its name. Handles --help.
bool settings_parse(Settings *settings, const Command *command, int argc, char **argv, GError **error);
// The value of one of a command's own flags; NULL if it was not given.
static inline const char *flag_value(const Settings *settings, const char *flag) {
    return g_hash_table_lookup(settings->other_flags, flag);
}

bool settings_has(const Settings *settings, const char *flag);

// The Presets that take a flag; none if there is no such flag.
unsigned flag_presets(const char *flag, bool *is_switch);

// The command for these settings with other revisions, which may be NULL. Paths in the folder `top`, unless that is
// NULL, start from the current one.
const char *settings_line(const Settings *settings, const char *base, const char *head, const char *top);

// The command that repeats a run of `ab` in any clone, from its top.
const char *portable_line(const Settings *settings, const Change *change);

// Refuses flags that contradict each other, or that would do nothing without another.
bool settings_check(const Settings *settings, GError **error);

#endif
