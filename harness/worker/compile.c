#include "harness/worker/compile.h"

#include "harness/system/build_info.h"
#include "harness/system/words.h"
#include "harness/worker/sanitizer.h"

#include <fcntl.h>
#include <glob.h>
#include <unistd.h>

enum {
    MOST_NAMES_LISTED = 12
};

char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

// Contracts round after every operation, which a fused multiply-add does not. Code that no variant reaches is dropped,
// with all that it calls.
static const char *const usual_flags[] = {"-O2", "-g", "-ffp-contract=off", "-ffunction-sections", "-Wl,--gc-sections",
                                          NULL};
static const char *const library_flags[] = {"-shared", "-fPIC", "-fvisibility=hidden", "-Wl,-Bsymbolic", NULL};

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
static GStrv list_words(const Plugin *plugin, const char *word, const char *path, const Guests *guests,
                        GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)usual_flags);
    if (!plugin->is_program) {
        g_strv_builder_addv(builder, (const char **)library_flags);
    }
    g_autofree char *no_flag = g_strconcat(*path == '-' || *path == '@' ? "./" : "", path, NULL);
    g_strv_builder_add(builder, no_flag);
    if (guests->sanitize) {
        g_strv_builder_addv(builder, (const char **)sanitizer_flags);
    }
    const char *const given[] = {guests->cflags, guests_own(guests, guests->own_cflags, word)};
    for (size_t i = 0; i < G_N_ELEMENTS(given); i++) {
        g_autofree char *flags = site_translate(plugin->site, guests, given[i]);
        if (!add_user_flags(builder, flags, plugin->site->folder, error)) {
            return NULL;
        }
    }
    if (guests->extra_flags != NULL) {
        g_strv_builder_addv(builder, (const char **)guests->extra_flags);
    }
    g_strv_builder_add(builder, "-lm");
    return g_strv_builder_end(builder);
}

// The first word is a flag.
static bool is_source(char *const *word) {
    return **word != '-' && (is_source_file(*word) || g_regex_match_simple("\\.[sS]$", *word, G_REGEX_RAW, 0)) &&
           !g_str_equal(word[-1], "-include");
}

// A source takes neither what only the linker reads, nor the other language's standard.
static GStrv compile_command(GStrv words, const char *source, const char *object) {
    g_autofree char *headers = include_folder();
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    // A C++ compiler would take a .c file for C++.
    g_strv_builder_add_many(builder, "cc", g_str_has_suffix(source, ".c") ? "-xc" : NULL, NULL);
    for (char **word = words; *word != NULL; word++) {
        const bool is_foreign =
            g_str_has_prefix(*word, "-std=") && (strstr(*word, "++") != NULL) != is_cxx_file(source);
        if (!is_source(word) && !is_foreign &&
            !g_regex_match_simple("^[^-].*\\.(o|a|so[.0-9]*)$", *word, G_REGEX_RAW, 0)) {
            g_strv_builder_add(builder, *word);
        }
    }
    g_strv_builder_add_many(builder, "-I", headers, "-c", source, "-o", object, NULL);
    return g_strv_builder_end(builder);
}

// A shared library is loaded from where it was linked, also if the system has one of its name.
static void add_run_path(GStrvBuilder *link, char *const *word, const char *folder) {
    g_autofree char *given = g_str_has_prefix(*word, "-L") ? g_strdup((*word)[2] != '\0' ? *word + 2 : word[1])
                             : g_regex_match_simple("^[^-].*\\.so[.0-9]*$", *word, G_REGEX_RAW, 0)
                                 ? g_path_get_dirname(*word)
                                 : NULL;
    if (given != NULL) {
        g_autofree char *place = g_canonicalize_filename(given, folder), *flag = g_strconcat("-rpath=", place, NULL);
        g_strv_builder_add_many(link, "-Wl,--disable-new-dtags", "-Xlinker", flag, NULL);
    }
}

// Adds a command for each source, and returns that which links their objects.
static GStrv plan_commands(const Plugin *plugin, GStrv words, GPtrArray *commands) {
    g_autoptr(GStrvBuilder) link = g_strv_builder_new();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_strv_builder_add_many(link, "env", "LC_ALL=C", "cc", NULL);
    for (char **word = words; *word != NULL; word++) {
        if (!is_source(word)) {
            g_strv_builder_add(link, *word);
        } else if (g_hash_table_add(seen, g_canonicalize_filename(*word, plugin->site->folder))) {
            // A pattern may match the plug-in itself.
            g_autofree char *object = g_strdup_printf("%s-%u.o", plugin->library, commands->len);
            g_ptr_array_add(commands, compile_command(words, *word, object));
            g_strv_builder_add_many(link, "-xnone", object, NULL);
        }
    }
    for (char **word = words; *word != NULL; word++) {
        add_run_path(link, word, plugin->site->folder);
    }
    g_strv_builder_add_many(link, "-o", plugin->library, NULL);
    if (plugin->is_program) {
        g_autofree char *worker = own_file("worker.o");
        g_auto(GStrv) runtimes = g_strsplit(build_info.worker_libraries, ";", -1);
        // The user's sources may have a main of their own.
        g_strv_builder_add_many(link, "-xnone", worker, "-Wl,--wrap=main,--export-dynamic-symbol=isobench_*", NULL);
        g_strv_builder_addv(link, (const char **)runtimes);
    }
    return g_strv_builder_end(link);
}

char *list_undefined(const char *messages) {
    g_autoptr(GRegex) pattern = g_regex_new("undefined (?:reference to .|(?:hidden )?symbol: )(.*?)(?:'$|\\t|$)",
                                            G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(free);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(pattern, messages, 0, &match);
    for (; g_match_info_matches(match) && names->len <= MOST_NAMES_LISTED; g_match_info_next(match, NULL)) {
        g_autofree char *given = g_match_info_fetch(match, 1);
        g_autofree char *name = g_str_has_prefix(given, "_Z") ? __cxa_demangle(given, NULL, NULL, NULL) : NULL;
        name = name != NULL ? name : g_steal_pointer(&given);
        if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL)) {
            g_ptr_array_add(names, g_strdup(names->len < MOST_NAMES_LISTED ? name : "and more"));
        }
    }
    g_ptr_array_add(names, NULL);
    return names->len > 1 ? g_strjoinv(", ", (char **)names->pdata) : NULL;
}

static bool link_objects(const Plugin *plugin, GStrv compiler, GStrv command, GError **error) {
    g_autofree char *log = g_build_filename(plugin->site->notes, "messages", NULL);
    const int file = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    const bool linked = site_run(plugin->site, (GStrv[]){command, NULL}, compiler, compiler, "", file, error);
    close(file);
    g_autofree char *messages = site_note(plugin->site, "messages");
    if (messages != NULL && *messages != '\0') {
        fprintf(stderr, "%s\n", messages);
    }
    g_autofree char *undefined = !linked && messages != NULL ? list_undefined(messages) : NULL;
    return undefined != NULL ? FAIL(error, "nothing defines %s; add the source or the library to --cflags", undefined)
                             : linked;
}

bool compile(Plugin *plugin, const char *word, const char *path, const Guests *guests, GError **error) {
    g_auto(GStrv) words = list_words(plugin, word, path, guests, error);
    bool cxx = false;
    for (char **each = words; each != NULL && *each != NULL; each++) {
        cxx = cxx || (is_source(each) && is_cxx_file(*each));
        plugin->sanitized = plugin->sanitized || g_str_has_prefix(*each, "-fsanitize=");
    }
    g_auto(GStrv) compiler = words != NULL ? choose_compiler(word, guests, cxx, error) : NULL;
    if (compiler == NULL) {
        return false;
    }
    g_autofree char *program = strchr(*compiler, '/') != NULL ? g_strdup("") : g_find_program_in_path(*compiler);
    if (program == NULL) {
        return FAIL(error, "it needs a compiler, which --cc can name: %s is not installed", *compiler);
    }
    g_autofree char *start = quote_words((const char *const *)compiler),
                    *rest = quote_words((const char *const *)words);
    g_autofree char *recipe = g_strjoin(" ", start, rest, NULL);
    plugin->recipe = site_translate_back(plugin->site, recipe);
    g_autoptr(GPtrArray) commands = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_auto(GStrv) link = plan_commands(plugin, words, commands);
    g_ptr_array_add(commands, NULL);
    g_autoptr(GError) cause = NULL;
    return (site_run(plugin->site, (GStrv *)commands->pdata, compiler, compiler, "", STDERR_FILENO, &cause) &&
            link_objects(plugin, compiler, link, &cause)) ||
           (cause != NULL ? FAIL(error, "%s", cause->message)
                          : FAIL(error, "it does not compile with: %s", plugin->recipe));
}
