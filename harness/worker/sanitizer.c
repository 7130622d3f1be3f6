#include "harness/worker/sanitizer.h"

#include "harness/system/process.h"

// gcc leaves the conversion of floats out of "undefined".
const char *const sanitizer_flags[] = {"-O1", "-fsanitize=address,undefined,float-cast-overflow",
                                       "-fno-sanitize-recover=all", "-fno-omit-frame-pointer", NULL};

const char *clang_runtime(const char *name, const char *extension) {
    const char *target = process_output(WORDS("clang", "-dumpmachine"), NULL, NULL);
    if (target == NULL) {
        return NULL;
    }
    // Some installations have a folder for each target, and others a suffix.
    for (int suffix = (int)strcspn(target, "-"), attempt = 0; attempt < 2; attempt++, suffix = 0) {
        const char *question =
            textf("-print-file-name=libclang_rt.%s%s%.*s%s", name, suffix > 0 ? "-" : "", suffix, target, extension);
        const char *path = process_output(WORDS("clang", question), NULL, NULL);
        if (path != NULL && g_path_is_absolute(path)) {
            return path;
        }
    }
    return NULL;
}

// What the user has set comes later, and so prevails.
static GStrv prepend(GStrv environment, const char *name, const char *value) {
    const char *joined = join_words(":", WORDS(value, g_environ_getenv(environment, name)));
    return g_environ_setenv(environment, name, joined, TRUE);
}

GStrv sanitizer_environment(GStrv environment, bool sanitized, const char *preloaded, bool names_places) {
    const char *places =
        names_places ? "symbolize=1:allow_addr2line=1" : "symbolize=0:malloc_context_size=0:quarantine_size_mb=16";
    environment = prepend(prepend(environment, "ASAN_OPTIONS", places), "UBSAN_OPTIONS", places);
    environment = prepend(environment, "UBSAN_OPTIONS", "halt_on_error=1:print_stacktrace=1");
    environment = preloaded != NULL ? prepend(environment, "LD_PRELOAD", preloaded) : environment;
    // A plug-in may come before the sanitizer's library.
    environment = prepend(environment, "ASAN_OPTIONS", "verify_asan_link_order=0");
    return sanitized ? prepend(environment, "ASAN_OPTIONS",
                               "detect_leaks=0:allocator_may_return_null=1:detect_stack_use_after_return=1")
                     : environment;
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
