#include "harness/worker/sanitizer.h"

#include "harness/system/heap.h"
#include "harness/system/process.h"

// gcc leaves the conversion of floats out of "undefined".
const char *const sanitizer_flags[] = {"-O1", "-fsanitize=address,undefined,float-cast-overflow",
                                       "-fno-sanitize-recover=all", "-fno-omit-frame-pointer", NULL};

const char *clang_runtime(const char *name, const char *extension) {
    g_autofree char *folder = NULL;
    g_autofree char *target = NULL;
    if (!process_run((const char *[]){"clang", "-print-runtime-dir", NULL}, NULL, NULL, &folder, NULL) ||
        !process_run((const char *[]){"clang", "-dumpmachine", NULL}, NULL, NULL, &target, NULL)) {
        return NULL;
    }
    // Newer versions have a folder for each target, where older ones had a suffix.
    g_autofree char *plain = g_strdup_printf("%s/libclang_rt.%s%s", g_strchomp(folder), name, extension);
    g_autofree char *suffixed =
        g_strdup_printf("%s/libclang_rt.%s-%.*s%s", folder, name, (int)strcspn(target, "-"), target, extension);
    const char *path = g_file_test(plain, G_FILE_TEST_EXISTS) ? plain : suffixed;
    return g_file_test(path, G_FILE_TEST_EXISTS) ? g_intern_string(path) : NULL;
}

typedef struct Needs {
    bool sanitized;
    const char *runtime;
} Needs;

#define FIND(file, text) \
    ((const char *)memmem(g_mapped_file_get_contents(file), g_mapped_file_get_length(file), text, sizeof(text) - 1))

// By the names that it imports. gcc links a library to its runtimes, and clang leaves that to the program.
static Needs find_needs(const char *plugin) {
    g_autoptr(GMappedFile) file = *plugin != '\0' ? g_mapped_file_new(plugin, FALSE, NULL) : NULL;
    if (file == NULL || g_mapped_file_get_length(file) == 0 ||
        (FIND(file, "\0__asan_init\0") == NULL && FIND(file, "\0__ubsan_handle_") == NULL)) {
        return (Needs){false, NULL};
    }
    const char *linked = FIND(file, "\0libasan.so.");
    if (linked != NULL) {
        return (Needs){true, g_intern_string(linked + 1)};
    }
    return (Needs){true, FIND(file, "\0libubsan.so.") != NULL ? NULL : clang_runtime("asan", ".so")};
}

// A plug-in's private copy never changes.
static const Needs *needs_of(const char *plugin) {
    static GHashTable *known;
    known = known != NULL ? known : g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(known, plugin)) {
        const Needs needs = find_needs(plugin);
        g_hash_table_insert(known, g_strdup(plugin), g_memdup2(&needs, sizeof needs));
    }
    return g_hash_table_lookup(known, plugin);
}

const char *sanitizer_runtime(const char *plugin) {
    return plugin == NULL || BUILT_WITH_SANITIZER ? NULL : needs_of(plugin)->runtime;
}

bool is_sanitized(const char *plugin) {
    return needs_of(plugin)->sanitized;
}

// What the user has set comes later, and so prevails.
static GStrv prepend(GStrv environment, const char *name, const char *value) {
    g_autofree char *joined = g_strjoin(":", value, g_environ_getenv(environment, name), NULL);
    return g_environ_setenv(environment, name, joined, TRUE);
}

GStrv sanitizer_environment(GStrv environment, const char *preloaded, bool names_places) {
    const char *places =
        names_places ? "symbolize=1:allow_addr2line=1" : "symbolize=0:malloc_context_size=0:quarantine_size_mb=16";
    environment = prepend(prepend(environment, "ASAN_OPTIONS", places), "UBSAN_OPTIONS", places);
    environment = prepend(environment, "UBSAN_OPTIONS", "halt_on_error=1:print_stacktrace=1");
    if (preloaded == NULL) {
        return environment;
    }
    return prepend(prepend(environment, "LD_PRELOAD", preloaded), "ASAN_OPTIONS",
                   "detect_leaks=0:allocator_may_return_null=1:detect_stack_use_after_return=1:"
                   "verify_asan_link_order=0");
}

static const char *after(const char *line, const char *marker) {
    const char *found = strstr(line, marker);
    return found != NULL ? found + strlen(marker) : NULL;
}

static const char *file_name(const char *place, const char *end) {
    const char *slash = memrchr(place, '/', (size_t)(end - place));
    return slash != NULL ? slash + 1 : place;
}

// Such as "    #1 0x7f3c in unpack /src/unpack.c:12:5". Frames without a source file end with a bracket.
static void hear_frame(SanitizerReport *report, const char *line) {
    const char *function = after(line, " in ");
    const char *place = strrchr(line, ' ');
    const char *const foreign[] = {"libsanitizer/", "compiler-rt/", "/include/isobench/", "/usr/include/", "/bits/"};
    for (size_t i = 0; i < G_N_ELEMENTS(foreign); i++) {
        function = strstr(line, foreign[i]) != NULL ? NULL : function;
    }
    if (function != NULL && function < place && !g_str_has_suffix(line, ")")) {
        g_snprintf(report->where, sizeof report->where, "%s", file_name(place + 1, strchr(place, '\0')));
    }
}

void sanitizer_hear(SanitizerReport *report, const char *line) {
    const char *undefined = after(line, ": runtime error: ");
    const char *address = after(line, "ERROR: AddressSanitizer: ");
    if (*report->what == '\0' && undefined != NULL) {
        const char *end = undefined - strlen(": runtime error: ");
        const char *place = file_name(line, end);
        g_snprintf(report->what, sizeof report->what, "UndefinedBehaviorSanitizer: %s", undefined);
        g_snprintf(report->where, sizeof report->where, "%.*s", (int)(end - place), place);
    } else if (*report->what == '\0' && address != NULL) {
        address += g_str_has_prefix(address, "attempting ") ? strlen("attempting ") : 0;
        const bool is_fence = g_str_has_prefix(address, "use-after-poison"); // nothing else is poisoned by hand
        const char *kind = is_fence ? "it read or wrote outside its input" : address;
        g_snprintf(report->what, sizeof report->what, "AddressSanitizer: %.*s",
                   (int)strcspn(kind, is_fence ? "" : " :"), kind);
    } else if (*report->what != '\0' && *report->where == '\0' && !report->first_stack_ended) {
        report->first_stack_ended = strstr(line, " is located ") != NULL;
        if (line[strspn(line, " ")] == '#') {
            hear_frame(report, line);
        }
    }
}

void sanitizer_explain(const SanitizerReport *report, Fault *fault) {
    if (*report->what != '\0') {
        fault_set(fault, FAULT_SANITIZER, "was stopped%s%s by %s", *report->where != '\0' ? " at " : "", report->where,
                  report->what);
    }
}
