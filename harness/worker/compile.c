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
    return extension != NULL && g_strv_contains(WORDS(".cpp", ".cc", ".cxx", ".c++", ".C"), extension);
}

bool is_source_file(const char *path) {
    return g_str_has_suffix(path, ".c") || is_cxx_file(path);
}

// The flags, with patterns such as src/*.c matched in the folder.
static bool add_user_flags(Words *all, const char *cflags, const char *folder, GError **error) {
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
        const char *pattern = relative ? JOIN(prefix->str, "/", *word) : *word;
        glob_t found = {0};
        if (**word == '-' || strpbrk(*word, "*?[") == NULL || glob(pattern, 0, NULL, &found) != 0) {
            ADD_WORDS(all, keep_copy(*word));
        }
        for (size_t i = 0; i < found.gl_pathc; i++) {
            ADD_WORDS(all, keep_copy(found.gl_pathv[i] + (relative ? strlen(folder) + 1 : 0)));
        }
        globfree(&found);
    }
    return true;
}

// The source and what follows it: libraries must come after the code that needs them.
static Words list_words(const Plugin *plugin, const char *path, const Guests *guests, GError **error) {
    Words all = usual_flags;
    words_add(&all, plugin->is_program ? NULL : library_flags);
    ADD_WORDS(&all, JOIN(*path == '-' || *path == '@' ? "./" : "", path));
    words_add(&all, guests->sanitize ? sanitizer_flags : NULL);
    if (!add_user_flags(&all, site_translate(plugin->site, guests, guests->cflags), plugin->site->folder, error)) {
        return NULL;
    }
    words_add(&all, guests->extra_flags);
    ADD_WORDS(&all, "-lm");
    return all;
}

// The first word is a flag.
static bool is_source(Words word) {
    return **word != '-' && (is_source_file(*word) || matches("\\.[sS]$", *word)) && !g_str_equal(word[-1], "-include");
}

// A source takes neither what only the linker reads, nor the other language's standard.
static Words compile_command(Words words, const char *source, const char *object) {
    Words command = NULL;
    // A C++ compiler would take a .c file for C++.
    ADD_WORDS(&command, "cc", g_str_has_suffix(source, ".c") ? "-xc" : NULL);
    for (Words word = words; *word != NULL; word++) {
        const bool is_foreign =
            g_str_has_prefix(*word, "-std=") && (strstr(*word, "++") != NULL) != is_cxx_file(source);
        if (!is_source(word) && !is_foreign && !matches("^[^-].*\\.(o|a|so[.0-9]*)$", *word)) {
            ADD_WORDS(&command, *word);
        }
    }
    ADD_WORDS(&command, "-I", include_folder(), "-c", source, "-o", object);
    return command;
}

// A shared library is loaded from where it was linked, also if the system has one of its name.
static void add_run_path(Words *link, Words word, const char *folder) {
    const char *given = g_str_has_prefix(*word, "-L")            ? (*word)[2] != '\0' ? *word + 2 : word[1]
                                   : matches("^[^-].*\\.so[.0-9]*$", *word) ? folder_of(*word)
                                                                 : NULL;
    if (given != NULL) {
        ADD_WORDS(link, "-Wl,--disable-new-dtags", "-Xlinker", JOIN("-rpath=", path_from(given, folder)));
    }
}

// Adds a command for each source, and returns that which links their objects.
static Words plan_commands(const Plugin *plugin, Words words, GPtrArray *commands) {
    Words link = WORDS("env", "LC_ALL=C", "cc");
    GPtrArray *seen = kept_list();
    for (Words word = words; *word != NULL; word++) {
        if (!is_source(word)) {
            ADD_WORDS(&link, *word);
        } else if (list_add_new(seen, path_from(*word, plugin->site->folder))) {
            // A pattern may match the plug-in itself.
            const char *object = textf("%s-%u.o", plugin->library, commands->len);
            list_add(commands, compile_command(words, *word, object));
            ADD_WORDS(&link, "-xnone", object);
        }
    }
    for (Words word = words; *word != NULL; word++) {
        add_run_path(&link, word, plugin->site->folder);
    }
    ADD_WORDS(&link, "-o", plugin->library);
    if (plugin->is_program) {
        // The user's sources may have a main of their own.
        ADD_WORDS(&link, "-xnone", own_file("worker.o"), "-Wl,--wrap=main,--export-dynamic-symbol=isobench_registry");
        words_add(&link, keep(g_strsplit(build_info.worker_libraries, ";", -1)));
    }
    return link;
}

const char *list_undefined(const char *messages) {
    const GRegex *pattern = regex("(?m)undefined (?:reference to .|(?:hidden )?symbol: )(.*?)(?:'$|\\t|$)");
    GPtrArray *names = kept_list();
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(pattern, messages, 0, &match);
    for (; g_match_info_matches(match) && names->len <= MOST_NAMES_LISTED; g_match_info_next(match, NULL)) {
        const char *given = keep_text(g_match_info_fetch(match, 1));
        const char *name = g_str_has_prefix(given, "_Z") ? keep_text(__cxa_demangle(given, NULL, NULL, NULL)) : NULL;
        name = name != NULL ? name : given;
        if (!list_has(names, name)) {
            list_add(names, names->len < MOST_NAMES_LISTED ? name : "and more");
        }
    }
    return names->len > 0 ? join_words(", ", words_of(names)) : NULL;
}

static bool link_objects(const Plugin *plugin, Words compiler, Words command, GError **error) {
    const int file = open(PATH(plugin->site->notes, "messages"), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    const bool linked = site_run(plugin->site, (Words[]){command, NULL}, compiler, compiler, "", file, error);
    close(file);
    const char *messages = site_note(plugin->site, "messages");
    if (messages != NULL && *messages != '\0') {
        fprintf(stderr, "%s\n", messages);
    }
    const char *undefined = !linked && messages != NULL ? list_undefined(messages) : NULL;
    return undefined != NULL ? FAIL(error, "nothing defines %s; add the source or the library to --cflags", undefined)
                             : linked;
}

bool compile(Plugin *plugin, const char *path, const Guests *guests, GError **error) {
    Words words = list_words(plugin, path, guests, error);
    bool cxx = false;
    for (Words each = words; each != NULL && *each != NULL; each++) {
        cxx = cxx || (is_source(each) && is_cxx_file(*each));
        plugin->sanitized = plugin->sanitized || g_str_has_prefix(*each, "-fsanitize=");
    }
    Words compiler = words != NULL ? choose_compiler(guests, cxx, error) : NULL;
    if (compiler == NULL) {
        return false;
    }
    const char *program = strchr(*compiler, '/') != NULL ? "" : keep_text(g_find_program_in_path(*compiler));
    if (program == NULL) {
        return FAIL(error, "it needs a compiler, which --cc can name: %s is not installed", *compiler);
    }
    plugin->recipe = site_translate_back(plugin->site, JOIN(quote_words(compiler), " ", quote_words(words)));
    GPtrArray *commands = kept_list();
    Words link = plan_commands(plugin, words, commands);
    list_add(commands, NULL);
    g_autoptr(GError) cause = NULL;
    return (site_run(plugin->site, (Words *)commands->pdata, compiler, compiler, "", STDERR_FILENO, &cause) &&
            link_objects(plugin, compiler, link, &cause)) ||
           (cause != NULL ? FAIL(error, "%s", cause->message)
                          : FAIL(error, "it does not compile with: %s", plugin->recipe));
}
