#include "harness/cli/settings.h"
#include "harness/report/report.h"
#include "harness/report/text.h"
#include "harness/results/store.h"

static ExitCode run_merge(Settings *settings, GError **error) {
    const char *folder = flag_value(settings, "output"), *force = flag_value(settings, "force");
    g_autoptr(Results) results = merge_shards(settings->arguments, error);
    if (results == NULL || !results_own_folder(folder, force != NULL ? NULL : "--force", error) ||
        !results_save(results, folder, error) || !report_write(results, folder, false, error)) {
        return EXIT_BAD_INPUT;
    }
    printf("Merged %s from %s into %s\n", counted(results->cases->len, "case"),
           counted(words_count(settings->arguments), "shard"), shown(folder));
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
    .count = {1, G_MAXUINT},
    .flags = (const Flag[]){{"output", "DIR", .help = "The folder for the merged results and their report"},
                            {"force", .help = "Replace results that are already in that folder"},
                            {0}},
};
