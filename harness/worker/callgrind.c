#include "harness/worker/callgrind.h"

#include "datasets/common/output.h"

#include <unistd.h>

#define SLOWDOWN 100

bool callgrind_is_installed(GError **error) {
    const char *path = keep_text(g_find_program_in_path("valgrind"));
    return path != NULL || FAIL(error, "valgrind is not installed; on Debian: apt-get install valgrind");
}

// A line of cost is "POSITION COUNT". It is the function's own unless it follows a "calls=".
static double own_cost(char *const *lines, const char *function) {
    double cost = 0;
    bool inside = false;
    for (char *const *line = lines + 1; *line != NULL; line++) {
        inside = g_str_has_prefix(*line, "fn=") ? g_str_equal(*line + strlen("fn="), function) : inside;
        if (inside && g_ascii_isdigit(**line) && !g_str_has_prefix(line[-1], "calls=") && strchr(*line, ' ') != NULL) {
            cost += g_ascii_strtod(strchr(*line, ' '), NULL);
        }
    }
    return cost;
}

static double variants_cost(const char *profile) {
    const char *totals = strstr(profile, "\ntotals:");
    if (totals == NULL) {
        return 0;
    }
    g_auto(GStrv) lines = g_strsplit(profile, "\n", -1);
    return g_ascii_strtod(totals + strlen("\ntotals:"), NULL) - own_cost(lines, "isobench_counted_preparation") -
           own_cost(lines, "isobench_counted_queries");
}

// Before each reply, callgrind has written a file with a new number.
static bool finish_step(Callgrind *run, bool done, GError **error) {
    if (!done) {
        return FAIL(error, "under valgrind, it %s", worker_fault(run->worker)->detail);
    }
    g_clear_pointer(&run->profile, g_free);
    g_autoptr(GDir) folder = g_dir_open(run->folder, 0, NULL);
    for (const char *name = NULL; folder != NULL && (name = g_dir_read_name(folder)) != NULL;) {
        const char *path = PATH(run->folder, name);
        if (g_str_has_prefix(name, "step.") && run->profile == NULL) {
            g_file_get_contents(path, &run->profile, NULL, NULL);
            unlink(path);
        }
    }
    run->instructions = run->profile != NULL ? variants_cost(run->profile) : 0;
    return run->profile != NULL || FAIL(error, "callgrind has written no counts");
}

bool callgrind_start(Callgrind *run, const Variant *variant, const Workload *workload, double timeout, GError **error) {
    if (variant->origin == ORIGIN_COMMAND) {
        return FAIL(error, "it is a program of its own; run that under valgrind");
    }
    run->folder = callgrind_is_installed(error) ? process_scratch_folder(error) : NULL;
    if (run->folder == NULL) {
        return false;
    }
    g_autoptr(GString) output = g_string_new(run->folder);
    g_string_replace(output, "%", "%%", 0);
    g_string_append(g_string_prepend(output, "--callgrind-out-file="), "/step");
    const char *const launcher[] = {
        "valgrind", "--tool=callgrind", "--quiet", "--vgdb=no", output->str, "--compress-strings=no",
        "--compress-pos=no", "--toggle-collect=isobench_counted_preparation",
        "--toggle-collect=isobench_counted_queries",
        // Every thread starts out counted, and the worker's own stops that as it serves.
        "--toggle-collect=isobench_serve", "--collect-atstart=yes", "--dump-before=isobench_counted_end", NULL};
    run->worker = worker_new(variant, PURPOSE_CHECK);
    worker_set_launcher(run->worker, launcher);
    const bool loaded =
        worker_load(run->worker, workload, SLOWDOWN * (timeout > 0 ? timeout : default_timeout(workload)));
    worker_set_launcher(run->worker, NULL);
    return finish_step(run, loaded, error) &&
           finish_step(run, worker_time_preparation(run->worker, 1, &(Sample){.iterations = 1}), error);
}

bool callgrind_answer(Callgrind *run, size_t first, size_t count, uint64_t *digests, GError **error) {
    Sample sample = {.first_query = (uint32_t)first, .queries = (uint32_t)count, .iterations = 1};
    return finish_step(run, worker_time_queries(run->worker, &(TimedBatch){.digests = digests}, &sample), error);
}

void callgrind_clear(Callgrind *run) {
    worker_free(run->worker);
    if (run->folder != NULL) {
        remove_folder(run->folder);
    }
    g_free(run->profile);
}
