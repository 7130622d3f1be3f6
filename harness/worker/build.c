#include "harness/worker/build.h"

#include "datasets/common/output.h"
#include "datasets/common/source.h"
#include "harness/system/build_info.h"
#include "harness/system/process.h"
#include "harness/system/words.h"
#include "harness/worker/libraries.h"
#include "harness/worker/revision.h"
#include "harness/worker/sanitizer.h"

#include <glob.h>
#include <unistd.h>

// Contracts round after every operation, which a fused multiply-add does not. Code that no variant reaches is dropped,
// with all that it calls.
static const char *const usual_flags[] = {"-O2", "-g", "-ffp-contract=off", "-ffunction-sections", "-Wl,--gc-sections",
                                          NULL};
static const char *const library_flags[] = {"-shared", "-fPIC", "-fvisibility=hidden", "-Wl,-Bsymbolic", NULL};

static GPtrArray *all_plugins;

// Where a plug-in is built.
typedef struct Site {
    const char *folder;
    const char *flag; // that compiling there needs; may be NULL
} Site;

static bool is_cxx_file(const char *path) {
    const char *extension = strrchr(path, '.');
    return extension != NULL && g_strv_contains((const char *[]){".cpp", ".cc", ".cxx", ".c++", ".C", NULL}, extension);
}

bool is_source_file(const char *path) {
    return g_str_has_suffix(path, ".c") || is_cxx_file(path);
}

// The flags, with patterns such as src/*.c matched in the folder.
static bool add_user_flags(GStrvBuilder *builder, const char *cflags, const char *folder, GError **error) {
    g_auto(GStrv) words = NULL;
    if (cflags != NULL && cflags[strspn(cflags, " \t\n")] != '\0' && !g_shell_parse_argv(cflags, NULL, &words, error)) {
        g_prefix_error(error, "--cflags: ");
        return false;
    }
    g_autoptr(GString) prefix = g_string_new(NULL);
    for (const char *letter = folder; *letter != '\0'; letter++) {
        g_string_append_printf(prefix, "%s%c", strchr("*?[\\", *letter) != NULL ? "\\" : "", *letter);
    }
    for (char **word = words; word != NULL && *word != NULL; word++) {
        const bool relative = !g_path_is_absolute(*word);
        g_autofree char *pattern = relative ? g_strconcat(prefix->str, "/", *word, NULL) : g_strdup(*word);
        glob_t found = {0};
        if (**word == '-' || strpbrk(*word, "*?[") == NULL || glob(pattern, 0, NULL, &found) != 0) {
            g_strv_builder_add(builder, *word);
        }
        for (size_t i = 0; i < found.gl_pathc; i++) {
            g_strv_builder_add(builder, found.gl_pathv[i] + (relative ? strlen(folder) + 1 : 0));
        }
        globfree(&found);
    }
    return true;
}

// The source and what follows it: libraries must come after the code that needs them.
static GStrv list_operands(const char *path, const Guests *guests, const char *folder, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *no_flag = g_strconcat(*path == '-' || *path == '@' ? "./" : "", path, NULL);
    g_strv_builder_add(builder, no_flag);
    if (guests->sanitize) {
        g_strv_builder_addv(builder, (const char **)sanitizer_flags);
    }
    if (!add_user_flags(builder, guests->cflags, folder, error)) {
        return NULL;
    }
    if (guests->extra_flags != NULL) {
        g_strv_builder_addv(builder, (const char **)guests->extra_flags);
    }
    g_strv_builder_add(builder, "-lm");
    return g_strv_builder_end(builder);
}

static GStrv choose_compiler(const Guests *guests, bool cxx, GError **error) {
    const char *variable = cxx ? "CXX" : "CC";
    const char *line = cxx ? guests->cxx_compiler : guests->c_compiler;
    line = line != NULL ? line : g_getenv(variable);
    line = line != NULL && *line != '\0' ? line : cxx ? "c++" : "cc";
    GStrv words = NULL;
    if (!g_shell_parse_argv(line, NULL, &words, error)) {
        g_prefix_error(error, "%s: ", variable);
    }
    return words;
}

static char *compiler_version(GStrv compiler, const char *folder, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)compiler);
    g_strv_builder_add(builder, "--version");
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_autofree char *text = NULL;
    const bool ran = process_run((const char *const *)argv, folder, NULL, &text, error);
    g_prefix_error(error, "it needs a compiler, which CC or CXX can name: ");
    return ran ? g_strndup(text, strcspn(text, "\n")) : NULL;
}

static bool compile(Plugin *plugin, const char *path, const Guests *guests, Site site, GError **error) {
    g_auto(GStrv) operands = list_operands(path, guests, site.folder, error);
    bool cxx = false;
    for (char **word = operands; word != NULL && *word != NULL; word++) {
        cxx = cxx || (**word != '-' && is_cxx_file(*word));
    }
    g_auto(GStrv) compiler = operands != NULL ? choose_compiler(guests, cxx, error) : NULL;
    plugin->compiler = compiler != NULL ? compiler_version(compiler, site.folder, error) : NULL;
    if (plugin->compiler == NULL) {
        return false;
    }
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)compiler);
    g_strv_builder_addv(builder, (const char **)usual_flags);
    if (!plugin->is_program) {
        g_strv_builder_addv(builder, (const char **)library_flags);
    }
    for (char **word = operands; *word != NULL; word++) {
        const char *previous = word > operands ? word[-1] : "";
        if (word > operands && g_str_equal(*word, operands[0])) {
            continue; // a pattern matched the plug-in itself
        }
        plugin->sanitized = plugin->sanitized || g_str_has_prefix(*word, "-fsanitize=");
        // A C++ compiler would take a .c file for C++.
        if (cxx && **word != '-' && g_str_has_suffix(*word, ".c") && !g_str_equal(previous, "-include")) {
            g_strv_builder_add_many(builder, "-xc", *word, "-xnone", NULL);
        } else {
            g_strv_builder_add(builder, *word);
        }
    }
    g_auto(GStrv) recipe = g_strv_builder_end(builder);
    plugin->recipe = quote_words((const char *const *)recipe);
    // Where this machine keeps things is no part of the recipe.
    g_autofree char *headers = include_folder();
    g_autofree char *worker = own_file("worker.o");
    g_auto(GStrv) runtimes = g_strsplit(build_info.worker_libraries, ";", -1);
    g_strv_builder_add_many(builder, "sh", "-c", "LC_ALL=C exec \"$@\" 2>&1", "sh", NULL);
    g_strv_builder_addv(builder, (const char **)recipe);
    g_strv_builder_add_many(builder, "-I", headers, "-o", plugin->library, site.flag, NULL);
    if (plugin->is_program) {
        // The user's sources may have a main of their own.
        g_strv_builder_add_many(builder, "-xnone", worker, "-Wl,--wrap=main,--export-dynamic-symbol=isobench_*", NULL);
        g_strv_builder_addv(builder, (const char **)runtimes);
    }
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_autofree char *messages = NULL;
    const bool made = process_run((const char *const *)argv, site.folder, NULL, &messages, NULL);
    fputs(messages != NULL ? messages : "", stderr);
    g_autofree char *undefined = messages != NULL ? list_undefined(messages) : NULL;
    return made ||
           (undefined != NULL ? FAIL(error, "nothing defines %s; add the source or the library to --cflags", undefined)
                              : FAIL(error, "it does not compile with: %s", plugin->recipe));
}

static bool run_own_build(const char *command, const char *folder, GError **error) {
    g_autofree char *headers = include_folder();
    const char *const settings[] = {"ISOBENCH_INCLUDE_DIR", headers, NULL};
    return process_run((const char *[]){"sh", "-c", command, NULL}, folder, settings, NULL, NULL) ||
           FAIL(error, "--build failed: %s", command);
}

// A library that finds others through $ORIGIN needs its surroundings. This links to them from `root`, and returns the
// library's place among the links.
static char *mirror_surroundings(const char *path, const char *root) {
    for (const char *slash = path; slash != NULL; slash = strchr(slash + 1, '/')) {
        g_autofree char *folder = g_strndup(path, (size_t)(slash - path) + 1);
        g_autofree char *mirror = g_build_filename(root, folder, NULL);
        g_autofree char *on_the_way = g_strndup(path, strlen(folder) + strcspn(slash + 1, "/"));
        g_autoptr(GPtrArray) entries = make_folder(mirror, NULL) ? list_folder(folder, NULL) : NULL;
        for (guint i = 0; entries != NULL && i < entries->len; i++) {
            g_autofree char *link = g_build_filename(root, entries->pdata[i], NULL);
            if (!g_str_equal(entries->pdata[i], on_the_way) && symlink(entries->pdata[i], link) != 0) {
                break; // loading will name what is missing
            }
        }
    }
    return g_build_filename(root, path, NULL);
}

static bool make_library(Plugin *plugin, const char *path, const Guests *guests, Site site, GError **error) {
    const bool compiled = is_source_file(path);
    if (guests->build != NULL && compiled) {
        return FAIL(error, "with --build, --plugin names the library that the build makes, not a source file");
    }
    g_autofree char *file = g_canonicalize_filename(path, site.folder);
    if (!g_file_test(file, G_FILE_TEST_IS_REGULAR)) {
        return FAIL(error, "no such file%s", guests->build != NULL ? " after --build" : "");
    }
    g_autofree char *scratch = process_scratch_folder(error);
    if (scratch == NULL) {
        return false;
    }
    g_autofree char *name = g_path_get_basename(path);
    plugin->is_program = compiled && !guests->as_library;
    plugin->library = g_strconcat(scratch, "/", name, plugin->is_program ? ".worker" : compiled ? ".so" : "", NULL);
    g_autofree char *bytes = NULL;
    gsize length = 0;
    if ((compiled && !compile(plugin, path, guests, site, error)) ||
        !g_file_get_contents(compiled ? plugin->library : file, &bytes, &length, error)) {
        return false;
    }
    plugin->checksum = g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)bytes, length);
    if (compiled) {
        return true;
    }
    if (memmem(bytes, length, "$ORIGIN", 7) != NULL || memmem(bytes, length, "${ORIGIN}", 9) != NULL) {
        g_free(plugin->library);
        plugin->library = mirror_surroundings(file, scratch);
    }
    plugin->recipe = g_strdup(guests->build);
    return write_file(plugin->library, bytes, length, error) && list_libraries(plugin, error);
}

// Paths into the repository then lead into its copy.
static char *redirect(const char *text, const char *root, const char *copy) {
    if (text == NULL) {
        return NULL;
    }
    g_autofree char *literal = g_regex_escape_string(root, -1);
    g_autofree char *pattern = g_strconcat("(?:(?<![\\w./-])|(?<=-[A-Z]))", literal, "(?![^/\\s'\"=:,;])", NULL);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(regex, text, -1, 0, copy, 0, NULL);
}

// A copy of the first of these revisions, among links to what surrounds the repository. If it lacks the source file, it
// gets that of the next that has it, or else of the working tree.
static char *copy_revision(const char *root, GStrv revisions, const char *source, GError **error) {
    g_autofree char *scratch = process_scratch_folder(error);
    g_autofree char *copy = scratch != NULL ? mirror_surroundings(root, scratch) : NULL;
    if (copy == NULL || !revision_export(root, revisions[0], copy, error)) {
        return NULL;
    }
    g_autofree char *wanted = redirect(source, root, copy);
    if (!is_source_file(source) || g_file_test(wanted, G_FILE_TEST_EXISTS)) {
        return g_steal_pointer(&copy);
    }
    g_autofree char *next = revisions[1] != NULL ? copy_revision(root, revisions + 1, source, error) : g_strdup(root);
    g_autofree char *found = next != NULL ? redirect(source, root, next) : NULL;
    g_autofree char *folder = g_path_get_dirname(wanted);
    g_autofree char *text = NULL;
    gsize length = 0;
    return found != NULL && g_file_get_contents(found, &text, &length, error) && make_folder(folder, error) &&
                   write_file(wanted, text, length, error)
               ? g_steal_pointer(&copy)
               : NULL;
}

static bool build_in(Plugin *plugin, const char *path, const Guests *guests, Site site, GError **error) {
    static GHashTable *built; // the guests' own builds, which may make several plug-ins
    built = built != NULL ? built : g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return (guests->build == NULL || is_source_file(path) ||
            !g_hash_table_add(built, g_strjoin("\n", site.folder, guests->build, NULL)) ||
            run_own_build(guests->build, site.folder, error)) &&
           make_library(plugin, path, guests, site, error);
}

static bool build_at(Plugin *plugin, const char *revisions, const char *path, const Guests *guests, const char *folder,
                     GError **error) {
    g_autofree char *root = repository_root(folder, error);
    g_auto(GStrv) list = g_strsplit(revisions, ",", -1);
    g_autofree char *copy = root != NULL ? copy_revision(root, list, plugin->source, error) : NULL;
    if (copy == NULL) {
        return false;
    }
    // The shell may know the current folder by way of a link.
    g_autofree char *alias = g_canonicalize_filename(guests->folder != NULL ? guests->folder : ".", NULL);
    g_autofree char *its_folder = redirect(folder, root, copy);
    const char *const given[] = {path, guests->cflags, guests->build};
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(given); i++) {
        g_autofree char *real = redirect(given[i], alias, folder);
        g_ptr_array_add(texts, redirect(real, root, copy));
    }
    Guests moved = *guests;
    moved.cflags = texts->pdata[1];
    moved.build = texts->pdata[2];
    // Debugging information names the real files, and the same code gives the same library.
    g_autofree char *map = g_strdup_printf("-ffile-prefix-map=%s=%s", copy, root);
    const bool made =
        make_folder(its_folder, error) && build_in(plugin, texts->pdata[0], &moved, (Site){its_folder, map}, error);
    g_autofree char *recipe = plugin->recipe;
    plugin->recipe = redirect(recipe, copy, root);
    return made;
}

const Plugin *plugin_build(const char *word, const Guests *guests, GError **error) {
    static GHashTable *done; // by request
    done = done != NULL ? done : g_hash_table_new(g_str_hash, g_str_equal);
    const char *path = plugin_file(word), *at = memchr(word, '@', (size_t)(path - word));
    g_autofree char *revisions = at != NULL ? g_strndup(at + 1, (size_t)(path - at) - 2) : g_strdup("");
    g_autofree char *given = guests->folder != NULL ? realpath(guests->folder, NULL) : NULL;
    g_autofree char *folder = given != NULL ? g_steal_pointer(&given) : realpath(".", NULL);
    if (folder == NULL) {
        set_error(error, "%s: the current folder is gone", path);
        return NULL;
    }
    g_autofree char *extra = guests->extra_flags != NULL ? quote_words(guests->extra_flags) : g_strdup("");
    g_autofree char *request = g_strjoin("\n", path, revisions, folder, extra, guests->sanitize ? "sanitized" : "",
                                         guests->as_library ? "library" : "", guests->cflags, NULL);
    Plugin *plugin = g_hash_table_lookup(done, request);
    if (plugin == NULL) {
        plugin = g_new0(Plugin, 1);
        all_plugins = all_plugins != NULL ? all_plugins : g_ptr_array_new();
        g_ptr_array_add(all_plugins, plugin);
        plugin->source = g_canonicalize_filename(path, folder);
        const bool made = at != NULL ? build_at(plugin, revisions, path, guests, folder, error)
                                     : build_in(plugin, path, guests, (Site){folder, NULL}, error);
        g_prefix_error(error, "%s%s%.*s: ", path, at != NULL ? " of " : "", at != NULL ? (int)(at - word) : 0, word);
        if (!made) {
            g_clear_pointer(&plugin->checksum, g_free);
        }
        g_hash_table_insert(done, g_steal_pointer(&request), plugin);
    } else if (plugin->checksum == NULL) {
        set_error(error, "%s: it could not be built", path);
    }
    return plugin->checksum != NULL ? plugin : NULL;
}

const Plugin *plugin_at(const char *library) {
    for (guint i = 0; library != NULL && all_plugins != NULL && i < all_plugins->len; i++) {
        if (g_strcmp0(((const Plugin *)all_plugins->pdata[i])->library, library) == 0) {
            return all_plugins->pdata[i];
        }
    }
    return NULL;
}

bool plugin_add_twin(const Plugin *plugin, const Guests *guests, GError **error) {
    Guests shared = *guests;
    shared.as_library = true;
    char **word = guests->plugins;
    while (word[1] != NULL && plugin_build(*word, guests, NULL) != plugin) {
        word++;
    }
    const Plugin *twin = plugin_build(*word, &shared, error);
    ((Plugin *)plugin)->twin = twin != NULL ? twin->library : NULL;
    return twin != NULL;
}
