#include "datasets/common/output.h"
#include "harness/cli/settings.h"
#include "harness/model/variant.h"
#include "harness/problems/problems.h"
#include "harness/system/assets.h"
#include "harness/system/build_info.h"
#include "harness/worker/roster.h"

// Templates that define a problem, which takes the plug-in's name.
static const char *const own_problems[] = {"arguments", "problem", NULL};
static const char *const small_problems[] = {"distances", "lookup", "update", NULL};

// The name goes into C, CMake and file names. `problem` is NULL if it is to name a problem.
static bool check_name(const Problem *problem, const char *name, GError **error) {
    if (!g_ascii_isalpha(name[0]) || name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_")] != '\0') {
        return FAIL(error, "\"%s\" cannot be a variant's name: start with a letter, and use A-Z, 0-9, - and _", name);
    }
    if (problem == NULL) {
        return find_problem(name, NULL) == NULL || FAIL(error, "there already is a problem called %s", name);
    }
    const GPtrArray *roster = roster_new(problem, &(Guests){0}, error);
    return roster != NULL && (roster_find(roster, name, NULL) == NULL ||
                              FAIL(error, "%s already has a variant called %s", problem->name, name));
}

static const char *identifier_of(const char *name) {
    return keep_text(g_strdelimit(g_strdup(name), "-", '_'));
}

static bool write_template(const char *asset, const char *name, const char *path, GError **error) {
    g_autoptr(GString) text = g_string_new(asset_text(asset));
    g_string_replace(text, "@NAME@", name, 0);
    g_string_replace(text, "NEW_NAME", identifier_of(name), 0);
    g_string_replace(text, "@INCLUDE_DIR@", include_folder(), 0);
    return write_file(path, text->str, text->len, error);
}

static bool write_plugin(const char *kind, const char *name, const char *folder, GError **error) {
    const char *template = JOIN("templates/", kind, ".c");
    if (g_strv_contains(small_problems, kind)) {
        return FAIL(error, "%s has no template: start from a variant in harness/problems/%s.c", kind, kind);
    }
    const char *source = textf("%s/%s.c", folder, name);
    const char *project = PATH(folder, "CMakeLists.txt");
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

static ExitCode run(Settings *settings, GError **error) {
    Words arguments = settings->arguments;
    const bool is_own = g_strv_contains(own_problems, arguments[0]);
    const Problem *problem = is_own ? NULL : find_problem(arguments[0], error);
    const char *name = arguments[1];
    const char *folder = flag_value(settings, "output") != NULL ? flag_value(settings, "output") : name;
    if ((!is_own && problem == NULL) || !check_name(problem, name, error) ||
        !write_plugin(is_own ? arguments[0] : problem->name, name, folder, error)) {
        return EXIT_BAD_INPUT;
    }
    const char *identifier = identifier_of(name);
    const char *source = textf("%s/%s.c", folder, name);
    printf("Put your code into %s.c, then:\n  %s\nThe CMakeLists.txt beside it is a start for a build of your own.\n",
           name, quote_words(WORDS("isobench", "verify", is_own ? identifier : problem->name, "--plugin", source)));
    printf("To run it with the repository's other benchmarks, add this to isobench.ini:\n\n"
           "[%s]\nproblem = %s\nplugin = %s\n",
           name, is_own ? identifier : problem->name, source);
    return EXIT_FINE;
}

const Command new_command = {
    .name = "new",
    .arguments = "PROBLEM NAME [-o DIR]",
    .summary = "Write a working plug-in to put your own code into",
    .example = "isobench new function mine     # old against new, from bytes to bytes\n"
               "isobench new arguments mine    # a function with sizes, pitches or modes\n"
               "isobench new problem mine      # with preparation, queries and a judge\n"
               "isobench new walkable mine     # a variant of a built-in problem",
    .run = run,
    .count = {2, 2},
    .flags = (const Flag[]){{"output", "DIR", .help = "Write into this folder (default: NAME)"}, {0}},
};
