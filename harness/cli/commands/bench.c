#include "harness/cli/bench.h"

#include "harness/cli/commands/commands.h"

static ExitCode run(const Command *command, int argc, char **argv, GError **error) {
    g_auto(BenchFlags) flags = {0};
    g_autofree GOptionEntry *entries = bench_entries(&flags, NULL);
    g_auto(Selection) selection = {0};
    g_auto(Campaign) campaign = {0};
    if (!selection_parse(&selection, command, entries, argc, argv, 0, G_MAXINT, error) ||
        !bench_plan(&campaign, &selection, &flags, argv[0], error) || !campaign_open(&campaign, argv, error)) {
        return EXIT_BAD_INPUT;
    }
    return bench_run(&campaign, &flags, error);
}

const Command bench_command = {
    .name = "bench",
    .arguments = "PROBLEM [INPUT...] -o DIR",
    .summary = "Check variants, measure their time and memory, and write a report",
    .example = "isobench bench walkable room.png --variant ags362,row-sweep,tile-index -o results\n"
               "isobench bench route world/ --plugin mine.so --baseline packed --max-slowdown 5 -o results",
    .run = run,
};
