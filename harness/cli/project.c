#include "harness/cli/project.h"

#include "datasets/common/source.h"
#include "datasets/common/span.h"
#include "harness/cli/pipeline.h"
#include "harness/problems/problems.h"
#include "harness/report/report.h"
#include "harness/results/store.h"
#include "harness/system/terminal.h"
#include "harness/worker/revision.h"

#include <errno.h>
#include <glob.h>
#include <unistd.h>

#define PROJECT_FILE "isobench.ini"
#define FOR_ALL "all"

// A line of the file. GKeyFile would know no line numbers, and lose the order of repeated keys, which --cc needs.
typedef struct Entry {
    const char *section, *key, *value; // a switch that is on has no value
    size_t line;
    unsigned presets; // that take it; none for a switch that is off
} Entry;

typedef struct Project {
    const char *path;
    GArray *entries;  // Entry
    GPtrArray *names; // of the sections, without FOR_ALL
} Project;

static bool has_section(const Project *project, const char *name) {
    return list_has(project->names, name);
}

// A name becomes that of a folder.
static bool read_heading(Project *project, char *line, Entry *entry, GError **error) {
    char *end = strchr(line, ']');
    if (end == NULL || strchr("#;", *g_strchug(end + 1)) == NULL) {
        return FAIL(error, "a section starts with a line such as [inflate]");
    }
    *end = '\0';
    char *name = g_strstrip(line + 1);
    if (!g_ascii_isalnum(*name) || name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_")] != '\0') {
        return FAIL(error, "\"%.40s\" cannot be a benchmark's name: use A-Z, 0-9, - and _", name);
    }
    if (has_section(project, name)) {
        return FAIL(error, "there already is a section [%s]", name);
    }
    entry->section = g_ascii_strcasecmp(name, FOR_ALL) == 0 ? FOR_ALL : name;
    if (entry->section == name) {
        list_add(project->names, name);
    }
    return true;
}

static bool add_inputs(Settings *settings, const char *value, GError **error) {
    g_auto(GStrv) patterns = NULL;
    if (!g_shell_parse_argv(value, NULL, &patterns, NULL)) {
        return *value == '\0' || FAIL(error, "inputs: a quote is never closed");
    }
    for (char **pattern = patterns; *pattern != NULL; pattern++) {
        glob_t found = {0};
        if (glob(*pattern, GLOB_NOCHECK, NULL, &found) == 0) {
            words_add(&settings->inputs, keep(g_strdupv(found.gl_pathv)));
        }
        globfree(&found);
    }
    return true;
}

static bool apply(const Entry *entry, Settings *settings, GError **error) {
    if (g_str_equal(entry->key, "problem")) {
        settings->problem = entry->value;
        return true;
    }
    return g_str_equal(entry->key, "inputs")
               ? add_inputs(settings, entry->value, error)
               : (entry->presets & settings->preset) == 0 || settings_set(settings, entry->key, entry->value, error);
}

static bool read_switch(Entry *entry, GError **error) {
    static const char *const on[] = {"true", "yes", "on", "1", NULL}, *const off[] = {"false", "no", "off", "0", NULL};
    const char *word = keep_text(g_ascii_strdown(entry->value != NULL ? entry->value : "true", -1));
    entry->presets = g_strv_contains(on, word) ? entry->presets : 0;
    entry->value = NULL;
    return entry->presets != 0 || g_strv_contains(off, word) || FAIL(error, "%s must be true or false", entry->key);
}

static const char *unquote(char *value) {
    const size_t length = strlen(value);
    if (length >= 2 && strchr("'\"", *value) != NULL && strchr(value + 1, *value) == value + length - 1) {
        value[length - 1] = '\0';
        return value + 1;
    }
    return value;
}

// Every value is tried, so that a mistake shows whichever benchmark is run, and by whichever command.
static bool read_entry(char *line, Entry *entry, GError **error) {
    static const char *const of_a_run[] = {"output", "force", "resume", "shard", "head", "json", "every", NULL};
    char *equals = strchr(line, '='), *value = equals != NULL ? g_strstrip(equals + 1) : NULL;
    line[strcspn(line, "=")] = '\0';
    for (char *c = g_strdelimit(g_strchomp(line), "_", '-'); *c != '\0'; c++) {
        *c = g_ascii_tolower(*c);
    }
    entry->key = line + strspn(line, "-");
    const bool is_inputs = g_str_equal(entry->key, "inputs");
    entry->value = value != NULL && !is_inputs ? unquote(value) : value;
    bool is_switch = false;
    entry->presets = is_inputs || g_str_equal(entry->key, "problem") ? PRESET_AB : flag_presets(entry->key, &is_switch);
    entry->presets &= PRESET_VERIFY | PRESET_BENCH | PRESET_AB;
    if (entry->section == NULL) {
        return FAIL(error, "\"%.40s\" stands before any section, such as [" FOR_ALL "]", entry->key);
    }
    if (g_strv_contains(of_a_run, entry->key)) {
        return FAIL(error, "--%s belongs on the command line", entry->key);
    }
    if (entry->presets == 0) {
        return FAIL(
            error, "there is no key \"%.40s\"; the keys are problem, inputs and the long flags of ab, bench and verify",
            entry->key);
    }
    if (is_switch ? !read_switch(entry, error)
                  : value == NULL && !FAIL(error, "%s needs a value, after =", entry->key)) {
        return false;
    }
    Settings trial = settings_new((Preset)(entry->presets & -entry->presets));
    return apply(entry, &trial, error);
}

// As in a shell, a comment starts with a word, outside quotes.
static char *strip_comment(char *line) {
    char quote = '\0';
    char *c = line;
    for (; *c != '\0' && (quote != '\0' || *c != '#' || (c > line && !g_ascii_isspace(c[-1]))); c++) {
        if (quote == '\0' ? strchr("'\"", *c) != NULL : *c == quote) {
            quote = (char)(quote == '\0' ? *c : '\0');
        }
    }
    *c = '\0';
    return g_strstrip(line);
}

static bool read_project(Project *project, GError **error) {
    size_t length = 0;
    g_autofree char *text = read_text(project->path, &length, error);
    Entry entry = {0};
    for (Span rest = {text, length}; text != NULL && rest.length > 0;) {
        const Span span = take_line(&rest);
        char *line = strip_comment(keep(g_strndup(span.text, span.length)));
        const bool is_heading = *line == '[';
        entry.line++;
        if (*line == '\0' || *line == ';') {
            continue;
        }
        if (is_heading ? !read_heading(project, line, &entry, error) : !read_entry(line, &entry, error)) {
            g_prefix_error(error, "%s: line %zu: ", project->path, entry.line);
            return false;
        }
        g_array_append_vals(project->entries, &entry, !is_heading);
    }
    return text != NULL && (project->names->len > 0 || FAIL(error, "%s: it has no benchmark", project->path));
}

// A section's key replaces that of [all], and a flag on the command line replaces both. Only cflags add up.
static bool is_replaced(const Project *project, const Entry *entry, const char *name, const Settings *given) {
    bool replaced = settings_has(given, entry->key);
    for (guint i = 0; i < project->entries->len && !g_str_equal(entry->section, name); i++) {
        const Entry *other = &g_array_index(project->entries, Entry, i);
        replaced = replaced || (g_str_equal(other->section, name) && g_str_equal(other->key, entry->key));
    }
    return replaced && !g_str_equal(entry->key, "cflags");
}

static bool fill_section(Settings *settings, const Project *project, const char *name, const Settings *given,
                         GError **error) {
    bool fine = true;
    for (const char *const *section = WORDS(FOR_ALL, name); *section != NULL; section++) {
        for (guint i = 0; fine && i < project->entries->len; i++) {
            const Entry *entry = &g_array_index(project->entries, Entry, i);
            if (g_str_equal(entry->section, *section) && !is_replaced(project, entry, name, given)) {
                fine = apply(entry, settings, error);
            }
        }
    }
    for (guint i = 0; fine && i < given->flags->len; i += 2) {
        fine = settings_set(settings, given->flags->pdata[i], given->flags->pdata[i + 1], error);
    }
    settings->section = name;
    settings->base = given->base;
    settings->command = settings_line(settings, given->base, NULL, NULL);
    settings->in_batch = true;
    settings->output = given->output != NULL ? PATH(given->output, name) : NULL;
    return fine &&
           (settings->problem != NULL || FAIL(error, "it names no problem; add a line such as problem = function"));
}

// In the current folder, or else at the top of its repository.
static const char *find_project(void) {
    if (g_file_test(PROJECT_FILE, G_FILE_TEST_EXISTS)) {
        return PROJECT_FILE;
    }
    const char *top = repository_around(keep_text(g_get_current_dir()));
    return top != NULL && g_file_test(PATH(top, PROJECT_FILE), G_FILE_TEST_EXISTS) ? PATH(top, PROJECT_FILE) : NULL;
}

static bool enter_project(const Project *project, Settings *given, GError **error) {
    const char *folder = folder_of(project->path);
    if (g_str_equal(folder, ".")) {
        return true;
    }
    const char *output = given->output;
    given->output = output != NULL ? path_from(output, NULL) : NULL;
    const bool entered = chdir(folder) == 0 || FAIL(error, "%s: %s", folder, g_strerror(errno));
    g_setenv("PWD", folder, TRUE);
    return entered;
}

static bool add_sections(GPtrArray *sections, const Project *project, Settings *given, GError **error) {
    GPtrArray *names = given->problem != NULL ? kept_list() : project->names;
    for (const char *name = given->problem, *const *next = given->inputs; name != NULL; name = *next++) {
        if (!has_section(project, name)) {
            return FAIL(error, "%s has no benchmark [%s]; a problem of your own needs --plugin", project->path, name);
        }
        list_add_new(names, name);
    }
    if (!enter_project(project, given, error)) {
        return false;
    }
    FOR_EACH (char, name, names) {
        Settings *section = keep(g_new(Settings, 1));
        *section = settings_new(given->preset);
        list_add(sections, section);
        if (!fill_section(section, project, name, given, error)) {
            g_prefix_error(error, "%s: [%s]: ", project->path, name);
            return false;
        }
    }
    return true;
}

GPtrArray *project_sections(Settings *given, GError **error) {
    GPtrArray *sections = kept_list();
    const bool has_guests = given->guests.plugins != NULL || given->guests.commands != NULL;
    Project project = {has_guests ? NULL : find_project(), KEPT_ARRAY(Entry), kept_list()};
    if (given->problem == NULL && project.path == NULL) {
        set_error(error, "an argument is missing: name a problem%s", has_guests ? "" : ", or write an " PROJECT_FILE);
        return NULL;
    }
    // A fault in the file must not stop a command that has no use for it.
    const bool is_built_in = given->problem != NULL && find_problem(given->problem, NULL) != NULL;
    const bool is_read = project.path != NULL && read_project(&project, is_built_in ? NULL : error);
    const bool names_sections =
        is_read && (!is_built_in || (has_section(&project, given->problem) &&
                                     (given->inputs[0] == NULL || has_section(&project, given->inputs[0]))));
    if (names_sections ? !add_sections(sections, &project, given, error) : project.path != NULL && !is_built_in) {
        return NULL;
    }
    return sections;
}

// One that cannot be run does not keep the others from it.
static NamedRun *run_section(Settings settings, ExitCode *gravest) {
    static const int gravity[] = {
        [EXIT_UNDECIDED] = 1, [EXIT_TOO_SLOW] = 2, [EXIT_VARIANT_FAILED] = 3, [EXIT_BAD_INPUT] = 4};
    settings.quiet = settings.preset != PRESET_VERIFY;
    NamedRun *entrant = KEPT(NamedRun, .name = settings.section);
    g_autoptr(GError) error = NULL;
    progress_clear();
    fprintf(settings.quiet || settings.json ? stderr : stdout, "[%s]\n", settings.section);
    const ExitCode code = pipeline_run(&settings, &entrant->results, &error);
    if (error != NULL) {
        entrant->error = keep_copy(error->message);
        print_deferred_error(textf("[%s]: %s", settings.section, entrant->error));
    }
    *gravest = gravity[code] > gravity[*gravest] ? code : *gravest;
    return entrant;
}

ExitCode project_run(Settings *given, GError **error) {
    const GPtrArray *sections = project_sections(given, error);
    if (sections == NULL) {
        return EXIT_BAD_INPUT;
    }
    if (sections->len == 0) {
        return pipeline_run(given, NULL, error);
    }
    if ((given->json || given->shard.count > 1) && sections->len > 1) {
        set_error(error, "--json and --shard take one benchmark of " PROJECT_FILE "; name it");
        return EXIT_BAD_INPUT;
    }
    if (given->preset != PRESET_VERIFY) {
        if (!results_own_folder(given->output, given->force || given->resume ? NULL : "--resume or --force", error)) {
            return EXIT_BAD_INPUT;
        }
        if (given->force) {
            results_remove(given->output);
        }
    }
    GPtrArray *entrants = kept_list();
    ExitCode gravest = EXIT_FINE;
    const Change *change = NULL;
    FOR_EACH (Settings, section, sections) {
        NamedRun *entrant = run_section(*section, &gravest);
        list_add(entrants, entrant);
        change = entrant->results != NULL ? &entrant->results->change : change;
    }
    const char *command = change != NULL && change->base != NULL ? portable_line(given, change) : given->command;
    return given->preset == PRESET_VERIFY || report_project(entrants, command, given->output, stdout, error)
               ? gravest
               : EXIT_BAD_INPUT;
}
