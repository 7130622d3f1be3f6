#include "harness/report/report.h"
#include "harness/cli/settings.h"
#include "harness/report/text.h"
#include "harness/results/store.h"

static ExitCode report(Settings *settings, GError **error) {
    const char *path = settings->arguments[0];
    g_autoptr(Results) results = results_load(path, error);
    const char *folder = g_file_test(path, G_FILE_TEST_IS_DIR) ? path : folder_of(path);
    if (results == NULL || !report_write(results, folder, flag_value(settings, "trim") != NULL, error)) {
        return EXIT_BAD_INPUT;
    }
    printf("The report is %s\n", shown(PATH(folder, "report.html")));
    return EXIT_FINE;
}

const Command report_command = {
    .name = "report",
    .arguments = "DIR",
    .summary = "Write the reports, plots and tables of a stored run again, from its results.json alone",
    .example = "isobench report results",
    .run = report,
    .count = {1, 1},
    .flags = (const Flag[]){{"trim", .help = "Keep only the plots that report.md shows, as for publishing"}, {0}},
};
