#include "harness/report/report.h"
#include "harness/cli/commands/commands.h"
#include "harness/report/text.h"
#include "harness/results/store.h"

static ExitCode report(const Command *command, int argc, char **argv, GError **error) {
    gboolean trim = false;
    const GOptionEntry entries[] = {
        {"trim", 0, 0, G_OPTION_ARG_NONE, &trim, "Keep only the plots that report.md shows, as for publishing", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) arguments = cli_parse(command, entries, argc, argv, 1, 1, error);
    if (arguments == NULL) {
        return EXIT_BAD_INPUT;
    }
    const char *path = arguments[0];
    g_autoptr(Results) results = results_load(path, error);
    g_autofree char *folder = g_file_test(path, G_FILE_TEST_IS_DIR) ? g_strdup(path) : g_path_get_dirname(path);
    if (results == NULL || !report_write(results, folder, trim, error)) {
        return EXIT_BAD_INPUT;
    }
    printf("The report is %s\n", shown(keep(g_build_filename(folder, "report.html", NULL))));
    return EXIT_FINE;
}

const Command report_command = {
    .name = "report",
    .arguments = "DIR",
    .summary = "Write the reports, plots and tables of a stored run again, from its results.json alone",
    .example = "isobench report results",
    .run = report,
};
