#include "harness/cli/commands/commands.h"
#include "harness/report/report.h"
#include "harness/report/text.h"
#include "harness/results/store.h"

static ExitCode run_merge(const Command *command, int argc, char **argv, GError **error) {
    g_autofree char *folder = NULL;
    gboolean force = false;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &folder, "The folder for the merged results and their report", "DIR"},
        {"force", 0, 0, G_OPTION_ARG_NONE, &force, "Replace results that are already in that folder", NULL},
        {0},
    };
    g_auto(GStrv) shards = cli_parse(command, entries, argc, argv, 1, G_MAXUINT, error);
    if (shards == NULL) {
        return EXIT_BAD_INPUT;
    }
    g_autoptr(Results) results = merge_shards((const char *const *)shards, error);
    if (results == NULL || !results_own_folder(folder, force ? NULL : "--force", error) ||
        !results_save(results, folder, error) || !report_write(results, folder, false, error)) {
        return EXIT_BAD_INPUT;
    }
    printf("Merged %s from %s into %s\n", counted(results->cases->len, "case"), counted(g_strv_length(shards), "shard"),
           shown(folder));
    if (results->machines->len > 1) {
        warn_user("the shards ran on %u machines: ratios hold within each case, but times do not compare across them",
                  results->machines->len);
    }
    return EXIT_FINE;
}

const Command merge_command = {
    .name = "merge",
    .arguments = "DIR... -o DIR",
    .summary = "Join the shards of a run into one results folder",
    .example = "isobench merge shard-1 shard-2 shard-3 -o results",
    .run = run_merge,
};
