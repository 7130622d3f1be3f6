#include "harness/worker/libraries.h"

#include "harness/system/build_info.h"
#include "harness/system/process.h"
#include "harness/worker/sanitizer.h"

#include <fcntl.h>
#include <unistd.h>

enum {
    MOST_NAMES_LISTED = 12
};

char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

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

// LD_PRELOAD has no way to quote.
static void add_preloaded(GString *list, const char *path) {
    g_string_append(list, list->len > 0 ? ":" : "");
    if (strpbrk(path, " :") == NULL) {
        g_string_append(list, path);
        return;
    }
    g_autofree char *folder = g_path_get_dirname(path);
    g_string_append_printf(list, "/proc/%d/fd/%d%s", (int)getpid(), open(folder, O_PATH | O_CLOEXEC),
                           strrchr(path, '/'));
}

// What the loader would bring into a worker with these libraries, and what it would miss.
static char *trace_loading(const char *preloaded) {
    g_autofree char *worker = own_file("worker");
    const char *script = "LD_TRACE_LOADED_OBJECTS=1 LD_WARN=1 LD_BIND_NOW=1 LD_PRELOAD=$1 exec \"$0\" 2>&1";
    char *trace = NULL;
    process_run((const char *[]){"sh", "-c", script, worker, preloaded, NULL}, NULL, NULL, &trace, NULL);
    return trace != NULL ? trace : g_strdup("");
}

// A program's libraries come before the C library, and may replace its allocator. So a plug-in and its own go first.
bool list_libraries(Plugin *plugin, GError **error) {
    g_autoptr(GString) list = g_string_new(NULL);
    add_preloaded(list, plugin->library);
    g_autofree char *trace = trace_loading(list->str);
    plugin->sanitized = g_regex_match_simple("\\blib(a|ub)san\\.so|symbol: __(a|ub)san_", trace, G_REGEX_RAW, 0);
    // clang leaves its sanitizers' runtime to the program.
    if (g_regex_match_simple("symbol: __(a|ub)san_", trace, G_REGEX_RAW, 0) && clang_runtime("asan", ".so") != NULL) {
        add_preloaded(list, clang_runtime("asan", ".so"));
        g_free(trace);
        trace = trace_loading(list->str);
    }
    // The worker's own end with the C library.
    const char *rest = strstr(trace, "\tlibc.so.");
    g_auto(GStrv) lines = g_strsplit(rest != NULL ? rest + strcspn(rest, "\n") : "", "\n", -1);
    for (char **line = lines; *line != NULL; line++) {
        const char *arrow = strstr(*line, " => "), *address = g_strrstr(*line, " (0x");
        if (arrow != NULL && address == NULL) {
            return FAIL(error, "it needs %.*s, which is not found", (int)(arrow - *line) - 1, *line + 1);
        }
        if (**line == '\t' && address != NULL && strstr(*line, "/ld-linux") == NULL) {
            const char *start = arrow != NULL ? arrow + strlen(" => ") : *line + 1;
            g_autofree char *path = g_strndup(start, (size_t)(address - start));
            add_preloaded(list, path);
        }
    }
    g_autofree char *undefined = list_undefined(trace);
    plugin->preloaded = g_strdup(list->str);
    return undefined == NULL || FAIL(error, "nothing defines %s; link it with the source or the library", undefined);
}
