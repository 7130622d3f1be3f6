// A run of several cases into a results folder: saved case by case, resumable, and split into shards.
#ifndef HARNESS_CLI_CAMPAIGN_H
#define HARNESS_CLI_CAMPAIGN_H

#include "harness/cli/selection.h"
#include "harness/measure/benchmark.h"
#include "harness/results/gate.h"

// The flags that `run` and `bench` share.
typedef struct CampaignFlags {
    char *folder, *shard;
    gboolean quick, resume, force;
} CampaignFlags;

// For g_free. The second list may be NULL.
GOptionEntry *join_entries(const GOptionEntry *first, const GOptionEntry *second);

// Those flags and then the command's own, for g_free.
GOptionEntry *campaign_entries(CampaignFlags *flags, const GOptionEntry *own);

void campaign_flags_clear(CampaignFlags *flags);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CampaignFlags, campaign_flags_clear)

// Gives a selection without --threads one thread and all cores; with `sweep`, the powers of two between them too.
void default_thread_counts(Selection *selection, bool sweep);

typedef struct Campaign {
    const CampaignFlags *flags;
    const Pace *pace;
    Limits limits;      // where its benchmarks have any
    GArray *benchmarks; // Benchmark: the whole run, all shards together
    Shard shard;
    Results *results;
    uint32_t machine;
} Campaign;

// Checks the inputs and the folder, and starts results.json or takes it up again. argv starts at the command's name.
bool campaign_open(Campaign *campaign, char *const *argv, GError **error);

// Measures this shard's unfinished cases.
bool campaign_measure(Campaign *campaign, GError **error);

// Writes the reports, and prints the tables and the summary.
bool campaign_publish(const Campaign *campaign, GError **error);

// Prints what a gate has said, unless `lines` is NULL, and gives its exit code.
ExitCode gate_exit(GateOutcome outcome, const GPtrArray *lines, bool must_decide);

bool campaign_all_passed(const Campaign *campaign);

void campaign_clear(Campaign *campaign);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Campaign, campaign_clear)

#endif
