// The four commands that are presets of the pipeline.
#include "harness/cli/pipeline.h"
#include "harness/cli/project.h"
#include "harness/cli/settings.h"

#define DEFAULT_FOLDER "isobench-results"

// The first of isobench-results, isobench-results-2 and so on that is free, or with `taken` the last that exists.
static const char *default_folder(bool taken) {
    const char *last = DEFAULT_FOLDER, *next = DEFAULT_FOLDER;
    for (unsigned number = 2; g_file_test(next, G_FILE_TEST_EXISTS); number++) {
        last = next;
        next = textf(DEFAULT_FOLDER "-%u", number);
    }
    return taken ? last : next;
}

static ExitCode run(Settings *settings, GError **error) {
    settings->output =
        settings->output != NULL ? settings->output : default_folder(settings->resume || settings->force);
    return pipeline_run(settings, NULL, error);
}

const Command verify_command = {
    .name = "verify",
    .arguments = "[PROBLEM [INPUT...] | BENCHMARK...]",
    .summary = "Check variants' answers, and shrink any failure to a small example",
    .example = "isobench verify walkable --variant ags362 --against exact\n"
               "isobench verify raster map.json --plugin mine.so --scale 0.1,1\n"
               "isobench verify function --plugin unpack.c --sanitize --guided 30",
    .run = project_run,
    .count = {0, G_MAXUINT},
    .preset = PRESET_VERIFY,
};

const Command bench_command = {
    .name = "bench",
    .arguments = "[PROBLEM [INPUT...] | BENCHMARK...] -o DIR",
    .summary = "Check variants, measure their time and memory, and write a report",
    .example = "isobench bench walkable room.png --variant ags362,row-sweep,tile-index -o results\n"
               "isobench bench route world/ --plugin mine.so --baseline packed --max-slowdown 5 -o results",
    .run = project_run,
    .count = {0, G_MAXUINT},
    .preset = PRESET_BENCH,
};

const Command ab_command = {
    .name = "ab",
    .arguments = "BASE [PROBLEM [INPUT...] --plugin FILE | BENCHMARK...] -o DIR",
    .summary = "Build a plug-in at two git revisions, demand the same answers, and compare their speed",
    .example = "isobench ab main walkable game/ --plugin tests/nearest.cpp --max-slowdown 5 -o evidence\n"
               "isobench ab v1.2 function samples/ --plugin unpack.c --cflags '-Isrc src/lzw.c' -o evidence\n"
               "isobench ab main -o evidence    # all the benchmarks of isobench.ini",
    .run = project_run,
    .count = {1, G_MAXUINT},
    .preset = PRESET_AB,
};

const Command run_command = {
    .name = "run",
    .arguments = "[--quick|--full] [-o DIR]",
    .summary = "Verify, measure and report on generated inputs, for all problems",
    .example = "isobench run --quick\n"
               "isobench run --full -o results --resume",
    .run = run,
    .preset = PRESET_RUN,
};
