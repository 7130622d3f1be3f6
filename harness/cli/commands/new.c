#include "datasets/common/output.h"
#include "harness/cli/commands/commands.h"
#include "harness/model/variant.h"
#include "harness/problems/problems.h"
#include "harness/system/assets.h"
#include "harness/system/build_info.h"
#include "harness/worker/roster.h"

// The name goes into C, CMake and file names.
static bool check_name(const Problem *problem, const char *name, GError **error) {
    if (!g_ascii_isalpha(name[0]) || name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_")] != '\0') {
        return FAIL(error, "\"%s\" cannot be a variant's name: start with a letter, and use A-Z, 0-9, - and _", name);
    }
    g_autoptr(GPtrArray) roster = roster_new(problem, &(Guests){0}, error);
    return roster != NULL && (roster_find(roster, name, NULL) == NULL ||
                              FAIL(error, "%s already has a variant called %s", problem->name, name));
}

static bool write_template(const char *asset, const char *name, const char *path, GError **error) {
    g_autofree char *headers = include_folder();
    g_autoptr(GString) text = g_string_new(asset_text(asset));
    g_string_replace(text, "@NAME@", name, 0);
    g_string_replace(text, "@INCLUDE_DIR@", headers, 0);
    return write_file(path, text->str, text->len, error);
}

static bool write_plugin(const Problem *problem, const char *name, const char *folder, GError **error) {
    g_autofree char *template = g_strconcat("templates/", problem->name, ".c", NULL);
    g_autofree char *source = g_strdup_printf("%s/%s.c", folder, name);
    g_autofree char *project = g_build_filename(folder, "CMakeLists.txt", NULL);
    const char *const paths[] = {source, project};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        if (g_file_test(paths[i], G_FILE_TEST_EXISTS)) {
            return FAIL(error, "%s exists; choose another folder", paths[i]);
        }
    }
    if (!make_folder(folder, error) || !write_template(template, name, source, error)) {
        return false;
    }
    if (!write_template("templates/CMakeLists.txt", name, project, error)) {
        remove(source);
        return false;
    }
    return true;
}

static void print_step(const char *const *words) {
    g_autofree char *line = quote_words(words);
    printf("  %s\n", line);
}

static ExitCode run(const Command *command, int argc, char **argv, GError **error) {
    g_autofree char *given_folder = NULL;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &given_folder, "Write into this folder (default: NAME)", "DIR"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) arguments = cli_parse(command, entries, argc, argv, 2, 2, error);
    const Problem *problem = arguments != NULL ? find_problem(arguments[0], error) : NULL;
    if (problem == NULL || !check_name(problem, arguments[1], error)) {
        return EXIT_BAD_INPUT;
    }
    const char *name = arguments[1];
    const char *folder = given_folder != NULL ? given_folder : name;
    if (!write_plugin(problem, name, folder, error)) {
        return EXIT_BAD_INPUT;
    }
    g_autofree char *build = g_build_filename(folder, "build", NULL);
    g_autofree char *plugin = g_strdup_printf("%s/%s.so", build, name);
    printf("Put your code into %s.c, then:\n", name);
    print_step((const char *[]){"cmake", "-S", folder, "-B", build, NULL});
    print_step((const char *[]){"cmake", "--build", build, NULL});
    print_step((const char *[]){"isobench", "verify", problem->name, "--plugin", plugin, NULL});
    return EXIT_FINE;
}

const Command new_command = {
    .name = "new",
    .arguments = "PROBLEM NAME [-o DIR]",
    .summary = "Write a working plug-in to put your own code into",
    .example = "isobench new walkable mine -o mine",
    .run = run,
};
