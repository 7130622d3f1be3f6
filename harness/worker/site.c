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

const char *mirror_surroundings(const char *path, const char *root) {
    for (const char *slash = path; slash != NULL; slash = strchr(slash + 1, '/')) {
        const char *folder = text_start(path, (size_t)(slash - path) + 1);
        const char *on_the_way = text_start(path, strlen(folder) + strcspn(slash + 1, "/"));
        g_autoptr(GPtrArray) entries = make_folder(PATH(root, folder), NULL) ? list_folder(folder, NULL) : NULL;
        for (guint i = 0; entries != NULL && i < entries->len; i++) {
            const char *link = PATH(root, entries->pdata[i]);
            if (!g_str_equal(entries->pdata[i], on_the_way) && symlink(entries->pdata[i], link) != 0) {
                continue; // a build has made its own
            }
        }
    }
    return PATH(root, path);
}

// Replaces a folder where it starts a path, also one that is joined to a flag.
static const char *redirect(const char *text, const char *from, const char *to) {
    if (text == NULL || from == NULL) {
        return text;
    }
    const char *literal = keep_text(g_regex_escape_string(from, -1));
    const char *pattern = JOIN("(?<![\\w./-])(?:-[A-Za-z]+)?\\K", literal, "(?![^/\\s'\"=:,;])");
    return keep_text(g_regex_replace_literal(regex(pattern), text, -1, 0, to, 0, NULL));
}

const char *site_translate(const Site *site, const Guests *guests, const char *text) {
    // The shell may know the current folder by way of a link.
    const char *alias = path_from(guests->folder != NULL ? guests->folder : ".", NULL);
    const char *real = redirect(text, site->root != NULL ? alias : NULL, site_translate_back(site, site->folder));
    return redirect(real, site->root, site->copy);
}

const char *site_translate_back(const Site *site, const char *text) {
    return redirect(text, site->copy, site->root);
}

const char *site_note(const Site *site, const char *name) {
    const char *text = file_text(PATH(site->notes, name));
    return text != NULL ? keep_text(g_strchomp(g_strdup(text))) : NULL;
}

Words choose_compiler(const Guests *guests, bool cxx, GError **error) {
    const char *forced = cxx ? guests->cxx_compiler : guests->c_compiler;
    const char *given = forced != NULL             ? forced
                        : guests->compiler != NULL ? guests->compiler
                                                   : g_getenv(cxx ? "CXX" : "CC");
    GStrv words = NULL;
    if (!g_shell_parse_argv(given != NULL && *given != '\0' ? given : cxx ? "c++" : "cc", NULL, &words, error)) {
        g_prefix_error(error, "the compiler \"%s\": ", given);
    }
    return keep(words);
}

// The folder in which assets/compiler.sh stands under the names of the usual compilers.
static const char *make_stand_ins(GError **error) {
    static const char *made;
    const char *folder = made == NULL ? process_scratch_folder(error) : NULL;
    const char *const names[] = {"cc", "c++", "gcc", "g++", "clang", "clang++"};
    for (size_t i = 0; folder != NULL && i < G_N_ELEMENTS(names); i++) {
        const char *path = PATH(folder, names[i]), *real = keep_text(g_find_program_in_path(names[i]));
        if ((i < 2 || real != NULL) && !g_file_set_contents_full(path, asset_text("compiler.sh"), -1, 0, 0700, error)) {
            return NULL;
        }
    }
    return made = made != NULL ? made : folder;
}

bool site_run(const Site *site, const Words *commands, Words c, Words cxx, const char *last_flags, int output,
              GError **error) {
    const char *stand_ins = make_stand_ins(error), *path = g_getenv("PATH");
    if (stand_ins == NULL) {
        return false;
    }
    // Debugging information names the real files, and the same code gives the same program.
    const char *map =
        site->root != NULL && !site->counts_lines ? textf("-ffile-prefix-map=%s=%s", site->copy, site->root) : NULL;
    const char *const settings[][2] = {
        {"ISOBENCH_INCLUDE_DIR", include_folder()},
        {"ISOBENCH_BASE", site->is_base ? "1" : NULL},
        {"ASAN_OPTIONS", "detect_leaks=0"}, // for the programs that a build makes and runs
        {"CCACHE_DISABLE", site->root != NULL ? "1" : g_getenv("CCACHE_DISABLE")}, // it would go around the stand-ins
        {"ISOBENCH_PATH", path},
        {"ISOBENCH_CC", quote_words(c)},
        {"ISOBENCH_CXX", quote_words(cxx)},
        {"ISOBENCH_FIRST", JOIN(ALIGNMENT_FLAGS, site->is_base ? " -DISOBENCH_BASE " : " ", quote_words(WORDS(map)))},
        {"ISOBENCH_LAST", JOIN(last_flags, site->counts_lines ? " --coverage -fprofile-update=atomic -O0 -w" : "")},
        {"ISOBENCH_TREE", site->root},
        {"ISOBENCH_HOME", site->home},
        {"ISOBENCH_NOTES", site->notes},
        {"ISOBENCH_SCRATCH", folder_of(stand_ins)},
        {"ISOBENCH_WORKER", own_file("worker.o")},
        {"TMPDIR", site->notes},
        {"PATH", JOIN(stand_ins, ":", path)},
        {"CC", "cc"},
        {"CXX", "c++"},
    };
    g_auto(GStrv) environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        environment = settings[i][1] != NULL ? g_environ_setenv(environment, settings[i][0], settings[i][1], TRUE)
                                             : g_environ_unsetenv(environment, settings[i][0]);
    }
    const bool ran = process_run_jobs(commands, site->folder, environment, output);
    const char *refusal = site_note(site, "refusal");
    return refusal != NULL ? FAIL(error, "%s", refusal) : ran;
}

// A build in the user's folder may remember its compiler, so only one in a copy gets the stand-ins.
static bool run_own_build(const Site *site, const Guests *guests, GError **error) {
    Words c = choose_compiler(guests, false, error);
    Words cxx = c != NULL ? choose_compiler(guests, true, error) : NULL;
    if (cxx == NULL) {
        return false;
    }
    // --cc names a C compiler, whose sibling links C++.
    GRegex *c_name = regex("(?:(clang)|(g)cc)(?!.*(?:/|\\+\\+))");
    Words sibling = NULL;
    for (; *cxx != NULL && **cxx != '-'; cxx++) {
        ADD_WORDS(&sibling, keep_text(g_regex_replace(c_name, *cxx, -1, 0, "\\1\\2++", 0, NULL)));
    }
    words_add(&sibling, cxx);
    const char *line = site_translate(site, guests, guests->build);
    const char *sanitizers = guests->sanitize ? quote_words(sanitizer_flags) : "";
    const char *flags = JOIN(sanitizers, guests->as_library ? " -fPIC" : "");
    const char *in_place = "PATH=$ISOBENCH_PATH CC=$ISOBENCH_CC CXX=$ISOBENCH_CXX exec sh -c \"$0\"";
    const char *const argv[] = {"sh", "-c", site->root != NULL ? line : in_place, site->root != NULL ? NULL : line,
                                NULL};
    g_autoptr(GError) cause = NULL;
    return site_run(site, (Words[]){argv, NULL}, c, sibling, flags, STDERR_FILENO, &cause) ||
           FAIL(error, "--build failed: %s%s", cause != NULL ? cause->message : guests->build,
                site->root != NULL && cause == NULL ? "; it runs in a copy of the repository, with nothing around it"
                                                    : "");
}

static bool make_site(Site *site, const char *revision, const Guests *guests, GError **error) {
    site->notes = process_scratch_folder(error);
    if (site->notes != NULL && revision != NULL) {
        site->root = repository_root(site->folder, error);
        site->home = site->root != NULL ? process_scratch_folder(error) : NULL;
        if (site->home == NULL) {
            return false;
        }
        site->copy = PATH(site->home, site->root);
        const char *folder = site->folder;
        site->folder = PATH(site->home, folder);
        if (!revision_export(site->root, revision, site->copy, error) || !make_folder(site->folder, error)) {
            return false;
        }
    }
    if (site->notes == NULL || (guests->build != NULL && !run_own_build(site, guests, error))) {
        return false;
    }
    // What the build has run itself is not what the cases reach.
    const char *const forget[] = {"find", site->home, "-name", "*.gcda", "-delete", NULL};
    if (site->counts_lines && !process_run(forget, NULL, NULL, error)) {
        return false;
    }
    // For flags such as -I../library. A build might have written through the links.
    if (site->root != NULL) {
        mirror_surroundings(site->root, site->home);
    }
    return true;
}

static GStrv list_revisions(const char *word) {
    const char *end = plugin_file(word), *at = memchr(word, '@', (size_t)(end - word));
    const char *list = at != NULL ? text_start(at + 1, (size_t)(end - at) - 2) : "";
    return g_strsplit(list, ",", -1);
}

const Site *site_open(const char *word, const Guests *guests, GError **error) {
    static GData *sites;
    g_auto(GStrv) revisions = list_revisions(word);
    const char *folder = guests->folder != NULL ? real_path(guests->folder) : NULL;
    folder = folder != NULL ? folder : real_path(".");
    if (folder == NULL) {
        set_error(error, "the current folder is gone");
        return NULL;
    }
    const bool is_labelled_base = g_str_has_prefix(word, "base@");
    const Site wanted = {.is_base = is_labelled_base && !guests->sides_alike,
                         .counts_lines = guests->counts_lines && !is_labelled_base,
                         .started = time(NULL)};
    Words compiler = guests->build != NULL ? choose_compiler(guests, false, NULL) : NULL;
    const char *how = compiler != NULL ? join_words(" ", compiler) : NULL;
    const int manner = how != NULL && *revisions != NULL ? guests->sanitize + 2 * guests->as_library : 0;
    const char *key =
        textf("%s\n%s\n%d%d%d\n%s\n%s", folder, *revisions != NULL ? *revisions : "", wanted.is_base,
              wanted.counts_lines, manner, how != NULL ? how : "", guests->build != NULL ? guests->build : "");
    Site *site = g_datalist_get_data(&sites, key);
    if (site == NULL) {
        site = g_memdup2(&wanted, sizeof wanted);
        g_datalist_set_data(&sites, key, site);
        site->folder = folder;
        make_site(site, *revisions, guests, &site->failure);
    }
    return site->failure == NULL || FAIL(error, "%s", site->failure->message) ? site : NULL;
}

bool site_borrow(const Site *site, const char *word, const char *path, bool *borrowed, GError **error) {
    static GHashTable *lent; // another word may need another revision's
    lent = lent != NULL ? lent : kept_table();
    const char *wanted = path_from(path, site->folder);
    *borrowed = site->root != NULL && g_str_has_prefix(wanted, site->copy) &&
                (g_hash_table_contains(lent, wanted) || !g_file_test(wanted, G_FILE_TEST_EXISTS));
    if (!*borrowed) {
        return true;
    }
    g_auto(GStrv) revisions = list_revisions(word);
    const char *own = site_translate_back(site, wanted), *folder = folder_of(wanted), *text = NULL;
    text = revisions[1] != NULL ? revision_file(site->root, revisions[1], own + strlen(site->root) + 1) : NULL;
    text = text != NULL ? JOIN(text, "\n") : file_text(own);
    set_add(lent, wanted);
    return (text != NULL || FAIL(error, "no such file")) && make_folder(folder, error) &&
           write_file(wanted, text, strlen(text), error);
}
