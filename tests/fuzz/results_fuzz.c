// results.json: whatever loads must also export, compare, print, and load again once it is saved.
#include "harness/cli/settings.h"
#include "harness/report/report.h"
#include "harness/results/exports.h"
#include "harness/results/store.h"
#include "tests/fuzz/fuzz.h"

extern const Command compare_command;

static void use(const Results *results, const char *path) {
    FILE *sink = freopen("/dev/null", "w", stdout);
    g_assert_nonnull(sink);
    export_summary(results, sink);
    export_ratios(results, sink);
    export_google_benchmark(results, sink);
    report_print(results, ".", sink);

    g_autofree char *folder = g_path_get_dirname(path);
    g_assert_true(results_save(results, folder, NULL));
    g_autoptr(Results) again = results_load(folder, NULL);
    g_assert_nonnull(again);
    Settings settings = settings_new(PRESET_OTHER);
    settings.arguments = WORDS(folder, folder);
    compare_command.run(&settings, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *path = fuzz_file("results.json", data, size);
    GError *error = NULL;
    g_autoptr(Results) results = results_load(path, &error);
    fuzz_check_outcome(results != NULL, &error);
    if (results != NULL) {
        use(results, path);
    }
    return 0;
}
