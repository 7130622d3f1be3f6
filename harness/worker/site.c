#include "harness/worker/site.h"

#include "datasets/common/output.h"
#include "datasets/common/source.h"
#include "harness/system/assets.h"
#include "harness/system/build_info.h"
#include "harness/system/process.h"
#include "harness/system/words.h"
#include "harness/worker/revision.h"
#include "harness/worker/sanitizer.h"

#include <unistd.h>

// Else a hot loop's speed depends on the size of the code before it.
#define ALIGNMENT_FLAGS "-falign-functions=64 -falign-loops=64"

char *mirror_surroundings(const char *path, const char *root) {
    for (const char *slash = path; slash != NULL; slash = strchr(slash + 1, '/')) {
        g_autofree char *folder = g_strndup(path, (size_t)(slash - path) + 1);
        g_autofree char *mirror = g_build_filename(root, folder, NULL);
        g_autofree char *on_the_way = g_strndup(path, strlen(folder) + strcspn(slash + 1, "/"));
        g_autoptr(GPtrArray) entries = make_folder(mirror, NULL) ? list_folder(folder, NULL) : NULL;
        for (guint i = 0; entries != NULL && i < entries->len; i++) {
            g_autofree char *link = g_build_filename(root, entries->pdata[i], NULL);
            if (!g_str_equal(entries->pdata[i], on_the_way) && symlink(entries->pdata[i], link) != 0) {
                continue; // a build has made its own
            }
        }
    }
    return g_build_filename(root, path, NULL);
}

// Replaces a folder where it starts a path, also one that is joined to a flag.
static char *redirect(const char *text, const char *from, const char *to) {
    if (text == NULL || from == NULL) {
        return g_strdup(text);
    }
    g_autofree char *literal = g_regex_escape_string(from, -1);
    g_autofree char *pattern = g_strconcat("(?<![\\w./-])(?:-[A-Za-z]+)?\\K", literal, "(?![^/\\s'\"=:,;])", NULL);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(regex, text, -1, 0, to, 0, NULL);
}

char *site_translate(const Site *site, const Guests *guests, const char *text) {
    // The shell may know the current folder by way of a link.
    g_autofree char *alias = g_canonicalize_filename(guests->folder != NULL ? guests->folder : ".", NULL);
    g_autofree char *folder = site_translate_back(site, site->folder);
    g_autofree char *real = redirect(text, site->root != NULL ? alias : NULL, folder);
    return redirect(real, site->root, site->copy);
}

char *site_translate_back(const Site *site, const char *text) {
    return redirect(text, site->copy, site->root);
}

char *site_note(const Site *site, const char *name) {
    g_autofree char *path = g_build_filename(site->notes, name, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? g_strchomp(text) : NULL;
}

GStrv choose_compiler(const char *word, const Guests *guests, bool cxx, GError **error) {
    const char *given = guests_own(guests, guests->own_compilers, word);
    given = *given != '\0' ? given : guests->compiler;
    const char *forced = cxx ? guests->cxx_compiler : guests->c_compiler;
    given = forced != NULL ? forced : given != NULL ? given : g_getenv(cxx ? "CXX" : "CC");
    GStrv words = NULL;
    if (!g_shell_parse_argv(given != NULL && *given != '\0' ? given : cxx ? "c++" : "cc", NULL, &words, error)) {
        g_prefix_error(error, "the compiler \"%s\": ", given);
    }
    return words;
}

// The folder in which assets/compiler.sh stands under the names of the usual compilers.
static const char *make_stand_ins(GError **error) {
    static char *made;
    g_autofree char *folder = made == NULL ? process_scratch_folder(error) : NULL;
    const char *const names[] = {"cc", "c++", "gcc", "g++", "clang", "clang++"};
    for (size_t i = 0; folder != NULL && i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_build_filename(folder, names[i], NULL), *real = g_find_program_in_path(names[i]);
        if ((i < 2 || real != NULL) && !g_file_set_contents_full(path, asset_text("compiler.sh"), -1, 0, 0700, error)) {
            return NULL;
        }
    }
    return made = made != NULL ? made : g_steal_pointer(&folder);
}

bool site_run(const Site *site, const GStrv *commands, GStrv c, GStrv cxx, const char *last_flags, int output,
              GError **error) {
    const char *stand_ins = make_stand_ins(error), *path = g_getenv("PATH");
    if (stand_ins == NULL) {
        return false;
    }
    g_autofree char *headers = include_folder(), *worker = own_file("worker.o");
    g_autofree char *search = g_strconcat(stand_ins, ":", path, NULL), *scratch = g_path_get_dirname(stand_ins);
    g_autofree char *c_line = quote_words((const char *const *)c), *cxx_line = quote_words((const char *const *)cxx);
    // Debugging information names the real files, and the same code gives the same program.
    g_autofree char *map = site->root != NULL && !site->counts_lines
                               ? g_strdup_printf("-ffile-prefix-map=%s=%s", site->copy, site->root)
                               : NULL;
    g_autofree char *quoted = quote_words((const char *[]){map, NULL});
    g_autofree char *first = g_strjoin(" ", ALIGNMENT_FLAGS, site->is_base ? "-DISOBENCH_BASE" : "", quoted, NULL);
    g_autofree char *last =
        g_strconcat(last_flags, site->counts_lines ? " --coverage -fprofile-update=atomic -O0 -w" : "", NULL);
    const char *const settings[][2] = {
        {"ISOBENCH_INCLUDE_DIR", headers},
        {"ISOBENCH_BASE", site->is_base ? "1" : NULL},
        {"ASAN_OPTIONS", "detect_leaks=0"}, // for the programs that a build makes and runs
        {"CCACHE_DISABLE", site->root != NULL ? "1" : g_getenv("CCACHE_DISABLE")}, // it would go around the stand-ins
        {"ISOBENCH_PATH", path},
        {"ISOBENCH_CC", c_line},
        {"ISOBENCH_CXX", cxx_line},
        {"ISOBENCH_FIRST", first},
        {"ISOBENCH_LAST", last},
        {"ISOBENCH_TREE", site->root},
        {"ISOBENCH_HOME", site->home},
        {"ISOBENCH_NOTES", site->notes},
        {"ISOBENCH_SCRATCH", scratch},
        {"ISOBENCH_WORKER", worker},
        {"TMPDIR", site->notes},
        {"PATH", search},
        {"CC", "cc"},
        {"CXX", "c++"},
    };
    g_auto(GStrv) environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        environment = settings[i][1] != NULL ? g_environ_setenv(environment, settings[i][0], settings[i][1], TRUE)
                                             : g_environ_unsetenv(environment, settings[i][0]);
    }
    const bool ran = process_run_jobs(commands, site->folder, environment, output);
    g_autofree char *refusal = site_note(site, "refusal");
    return refusal != NULL ? FAIL(error, "%s", refusal) : ran;
}

// A build in the user's folder may remember its compiler, so only one in a copy gets the stand-ins.
static bool run_own_build(const Site *site, const char *word, const Guests *guests, GError **error) {
    g_auto(GStrv) c = choose_compiler(word, guests, false, error);
    g_auto(GStrv) cxx = c != NULL ? choose_compiler(word, guests, true, error) : NULL;
    if (cxx == NULL) {
        return false;
    }
    // --cc names a C compiler, whose sibling links C++.
    g_autoptr(GRegex) c_name = g_regex_new("(?:(clang)|(g)cc)(?!.*(?:/|\\+\\+))", G_REGEX_RAW, 0, NULL);
    for (char **part = cxx; *part != NULL && **part != '-'; part++) {
        g_autofree const char *given = *part;
        *part = g_regex_replace(c_name, given, -1, 0, "\\1\\2++", 0, NULL);
    }
    g_autofree char *line = site_translate(site, guests, guests->build);
    g_autofree char *sanitizers = guests->sanitize ? quote_words(sanitizer_flags) : g_strdup("");
    g_autofree char *flags = g_strconcat(sanitizers, guests->as_library ? " -fPIC" : "", NULL);
    const char *in_place = "PATH=$ISOBENCH_PATH CC=$ISOBENCH_CC CXX=$ISOBENCH_CXX exec sh -c \"$0\"";
    const char *const argv[] = {"sh", "-c", site->root != NULL ? line : in_place, site->root != NULL ? NULL : line,
                                NULL};
    g_autoptr(GError) cause = NULL;
    return site_run(site, (GStrv[]){(GStrv)argv, NULL}, c, cxx, flags, STDERR_FILENO, &cause) ||
           FAIL(error, "--build failed: %s%s", cause != NULL ? cause->message : guests->build,
                site->root != NULL && cause == NULL ? "; it runs in a copy of the repository, with nothing around it"
                                                    : "");
}

static bool make_site(Site *site, const char *word, const char *revision, const Guests *guests, GError **error) {
    site->notes = process_scratch_folder(error);
    if (site->notes != NULL && revision != NULL) {
        site->root = repository_root(site->folder, error);
        site->home = site->root != NULL ? process_scratch_folder(error) : NULL;
        if (site->home == NULL) {
            return false;
        }
        site->copy = g_build_filename(site->home, site->root, NULL);
        g_autofree char *folder = site->folder;
        site->folder = g_build_filename(site->home, folder, NULL);
        if (!revision_export(site->root, revision, site->copy, error) || !make_folder(site->folder, error)) {
            return false;
        }
    }
    if (site->notes == NULL || (guests->build != NULL && !run_own_build(site, word, guests, error))) {
        return false;
    }
    // What the build has run itself is not what the cases reach.
    const char *const forget[] = {"find", site->home, "-name", "*.gcda", "-delete", NULL};
    if (site->counts_lines && !process_run(forget, NULL, NULL, error)) {
        return false;
    }
    // For flags such as -I../library. A build might have written through the links.
    g_free(site->root != NULL ? mirror_surroundings(site->root, site->home) : NULL);
    return true;
}

static GStrv list_revisions(const char *word) {
    const char *end = plugin_file(word), *at = memchr(word, '@', (size_t)(end - word));
    g_autofree char *list = at != NULL ? g_strndup(at + 1, (size_t)(end - at) - 2) : g_strdup("");
    return g_strsplit(list, ",", -1);
}

const Site *site_open(const char *word, const Guests *guests, GError **error) {
    static GData *sites;
    g_auto(GStrv) revisions = list_revisions(word);
    g_autofree char *folder = guests->folder != NULL ? realpath(guests->folder, NULL) : NULL;
    folder = folder != NULL ? folder : realpath(".", NULL);
    if (folder == NULL) {
        set_error(error, "the current folder is gone");
        return NULL;
    }
    const bool is_labelled_base = g_str_has_prefix(word, "base@");
    const Site wanted = {.is_base = is_labelled_base && !guests->sides_alike,
                         .counts_lines = guests->counts_lines && !is_labelled_base,
                         .started = time(NULL)};
    g_auto(GStrv) compiler = guests->build != NULL ? choose_compiler(word, guests, false, NULL) : NULL;
    g_autofree char *how = compiler != NULL ? g_strjoinv(" ", compiler) : NULL;
    const int manner = how != NULL && *revisions != NULL ? guests->sanitize + 2 * guests->as_library : 0;
    g_autofree char *key = g_strdup_printf("%s\n%s\n%d%d%d\n%s\n%s", folder, *revisions != NULL ? *revisions : "",
                                           wanted.is_base, wanted.counts_lines, manner, how != NULL ? how : "",
                                           guests->build != NULL ? guests->build : "");
    Site *site = g_datalist_get_data(&sites, key);
    if (site == NULL) {
        site = g_memdup2(&wanted, sizeof wanted);
        g_datalist_set_data(&sites, key, site);
        site->folder = g_steal_pointer(&folder);
        make_site(site, word, *revisions, guests, &site->failure);
    }
    return site->failure == NULL || FAIL(error, "%s", site->failure->message) ? site : NULL;
}

bool site_borrow(const Site *site, const char *word, const char *path, bool *borrowed, GError **error) {
    static GHashTable *lent; // another word may need another revision's
    lent = lent != NULL ? lent : g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *wanted = g_canonicalize_filename(path, site->folder);
    *borrowed = site->root != NULL && g_str_has_prefix(wanted, site->copy) &&
                (g_hash_table_contains(lent, wanted) || !g_file_test(wanted, G_FILE_TEST_EXISTS));
    if (!*borrowed) {
        return true;
    }
    g_auto(GStrv) revisions = list_revisions(word);
    g_autofree char *own = site_translate_back(site, wanted), *folder = g_path_get_dirname(wanted), *text = NULL;
    text = revisions[1] != NULL ? revision_file(site->root, revisions[1], own + strlen(site->root) + 1) : NULL;
    g_hash_table_add(lent, g_strdup(wanted));
    return (text != NULL || g_file_get_contents(own, &text, NULL, error)) && make_folder(folder, error) &&
           write_file(wanted, text, strlen(text), error);
}
