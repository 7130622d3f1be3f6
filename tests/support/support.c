#include "tests/support/support.h"

#include "datasets/common/output.h"

#include <glib/gstdio.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>

enum {
    EXIT_SKIPPED = 77
};

static char *scratch_folder;
static char *real_data_folder;

static void remove_scratch_folder(void) {
    remove_folder(scratch_folder);
}

void test_init(int *argc, char ***argv) {
    g_test_init(argc, argv, NULL);
    scratch_folder = g_dir_make_tmp("isobench-test-XXXXXX", NULL);
    g_assert_nonnull(scratch_folder);
    g_autofree char *cache = g_build_filename(scratch_folder, ".cache", NULL);
    g_setenv("XDG_CACHE_HOME", cache, TRUE);
    g_assert_cmpint(g_chdir(scratch_folder), ==, 0);
    g_assert_cmpint(atexit(remove_scratch_folder), ==, 0);
}

void require_real_data(void) {
    const char *folder = g_getenv("ISOBENCH_REAL_DATA");
    if (folder == NULL || *folder == '\0') {
        puts("skipped: ISOBENCH_REAL_DATA is not set");
        exit(EXIT_SKIPPED);
    }
    real_data_folder = g_canonicalize_filename(folder, SOURCE_DIR);
}

static const char *lasting_path(const char *folder, const char *relative) {
    g_autofree char *path = g_build_filename(folder, relative, NULL);
    return g_intern_string(path);
}

const char *real_data_path(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *relative = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_assert_nonnull(real_data_folder);
    return lasting_path(real_data_folder, relative);
}

const char *source_path(const char *relative) {
    return lasting_path(SOURCE_DIR, relative);
}

const char *plugin_path(const char *name) {
    g_autofree char *relative = g_strdup_printf("tests/plugins/%s.so", name);
    return lasting_path(BINARY_DIR, relative);
}

const char *program_path(void) {
    return BINARY_DIR "/isobench";
}

const char *put_bytes(const char *name, const void *bytes, size_t length) {
    g_autofree char *folder = g_path_get_dirname(name);
    g_assert_true(make_folder(folder, NULL));
    remove(name); // written in place, an older and longer file would keep its tail
    g_assert_true(g_file_set_contents_full(name, bytes, (gssize)length, G_FILE_SET_CONTENTS_NONE, 0644, NULL));
    return name;
}

const char *put_text(const char *name, const char *text) {
    return put_bytes(name, text, strlen(text));
}

char *get_text(const char *path) {
    char *text = NULL;
    GError *error = NULL;
    g_file_get_contents(path, &text, NULL, &error);
    g_assert_no_error(error);
    return text;
}

Run *run_program(const char *const *argv) {
    Run *run = g_new0(Run, 1);
    int status = 0;
    GError *error = NULL;
    g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &run->out, &run->err, &status, &error);
    g_assert_no_error(error);
    run->exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return run;
}

Run *run_shell(const char *script) {
    g_autofree char *path = g_strconcat("PATH=" BINARY_DIR ":", g_getenv("PATH"), NULL);
    return run_program((const char *const[]){"env", path, "bash", "-o", "pipefail", "-c", script, NULL});
}

void run_free(Run *run) {
    g_free(run->out);
    g_free(run->err);
    g_free(run);
}

void assert_exit(const Run *run, int exit_code) {
    if (run->exit_code != exit_code) {
        g_error("exit code %d, not %d\n%s%s", run->exit_code, exit_code, run->out, run->err);
    }
}

void assert_contains(const char *text, const char *part) {
    if (strstr(text, part) == NULL) {
        g_error("\"%s\" is not in:\n%s", part, text);
    }
}

void assert_refused(const Run *run, const char *part) {
    assert_exit(run, 2);
    assert_contains(run->err, part);
    g_assert_cmpstr(strchr(run->err, '\n'), ==, "\n");
}

bool context_setting(size_t index, iso_context *context) {
    static const int32_t thread_counts[] = {1, 2, 5};
    *context = iso_default_context();
    const size_t paths = context->cpu == ISO_CPU_AVX2 ? 3 : context->cpu == ISO_CPU_SIMD128 ? 2 : 1;
    const size_t path = index / G_N_ELEMENTS(thread_counts);
    context->threads = thread_counts[index % G_N_ELEMENTS(thread_counts)];
    if (path > 0) {
        context->cpu = path == 1 ? ISO_CPU_PORTABLE : ISO_CPU_SIMD128;
    }
    return path < paths;
}

typedef struct FailingAllocator {
    iso_allocator real;
    long failing_call;
    atomic_long calls, live_blocks;
} FailingAllocator;

static void *failing_allocate(void *user, size_t size, size_t alignment) {
    FailingAllocator *allocator = user;
    if (allocator->calls++ == allocator->failing_call) {
        return NULL;
    }
    allocator->live_blocks++;
    return allocator->real.allocate(allocator->real.user, size, alignment);
}

static void failing_release(void *user, void *block) {
    FailingAllocator *allocator = user;
    allocator->live_blocks--;
    allocator->real.release(allocator->real.user, block);
}

static void fail_on_threads(int32_t threads, iso_status (*attempt)(const iso_context *context, void *user),
                            void *user) {
    for (long failing_call = 0;; failing_call++) {
        iso_context context = iso_default_context();
        context.threads = threads;
        FailingAllocator allocator = {.real = context.allocator, .failing_call = failing_call};
        context.allocator = (iso_allocator){failing_allocate, failing_release, &allocator};
        const iso_status status = attempt(&context, user);
        g_assert_cmpint(allocator.live_blocks, ==, 0);
        if (allocator.calls <= failing_call) {
            g_assert_cmpint(status, ==, ISO_OK);
            return;
        }
        g_assert_cmpint(status, ==, ISO_OUT_OF_MEMORY);
    }
}

void fail_each_allocation(iso_status (*attempt)(const iso_context *context, void *user), void *user) {
    fail_on_threads(1, attempt, user);
    fail_on_threads(3, attempt, user);
}
