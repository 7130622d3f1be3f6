// The flags that `solve`, `verify` and `bench` share, and what they select.
#ifndef HARNESS_CLI_SELECTION_H
#define HARNESS_CLI_SELECTION_H

#include "harness/cli/cli.h"
#include "harness/model/selection.h"

// Parses PROBLEM INPUT..., the shared flags, each problem's flags and the command's own.
bool selection_parse(Selection *selection, const Command *command, const GOptionEntry *own_flags, int argc, char **argv,
                     unsigned least_inputs, unsigned most_inputs, GError **error);

// The same for a command that has an argument before PROBLEM, and with it edits the guests before any is built.
typedef bool GuestEditor(Guests *guests, const char *argument, void *user, GError **error);
bool selection_parse_after(Selection *selection, const Command *command, const GOptionEntry *own_flags, int argc,
                           char **argv, GuestEditor *edit, void *user, GError **error);

// Every variant of the problem, with nothing else given.
bool selection_of_all(Selection *selection, const Problem *problem, uint64_t seed, GError **error);

// Guests are brought to be run: if none is among the variants or is `used` in another role, this adds them all.
void selection_add_unnamed_guests(Selection *selection, const Variant *used);

void selection_clear(Selection *selection);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Selection, selection_clear)

// A NULL text gives 1 of 1.
bool parse_shard(const char *text, Shard *shard, GError **error);

#endif
