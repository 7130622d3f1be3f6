// The command `bench`, for other commands to build on.
#ifndef HARNESS_CLI_BENCH_H
#define HARNESS_CLI_BENCH_H

#include "harness/cli/campaign.h"
#include "harness/cli/criteria.h"

typedef struct BenchFlags {
    CampaignFlags campaign;
    CriteriaFlags criteria;
    char *baseline, *slowdown, *prepare_slowdown, *memory_growth, *patience;
    gboolean must_decide, instructions, cold;
} BenchFlags;

// Those flags and then the command's own, which may be NULL. For g_free.
GOptionEntry *bench_entries(BenchFlags *flags, const GOptionEntry *own);

void bench_flags_clear(BenchFlags *flags);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BenchFlags, bench_flags_clear)

// Completes the selection, and adds its cases to a campaign that starts zeroed.
bool bench_plan(Campaign *campaign, Selection *selection, const BenchFlags *flags, const char *command, GError **error);

// Measures an open campaign, publishes, and gates.
ExitCode bench_run(Campaign *campaign, const BenchFlags *flags, GError **error);

#endif
