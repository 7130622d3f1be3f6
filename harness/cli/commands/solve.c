#include "datasets/common/output.h"
#include "harness/cli/plan.h"
#include "harness/cli/settings.h"
#include "harness/system/terminal.h"
#include "harness/worker/worker.h"

#include <math.h>
#include <unistd.h>

enum {
    SEEDED_QUERIES = 1000
};

static bool check_selection(const Selection *selection, const char *path, GError **error) {
    if (selection->variants->len != 1) {
        return FAIL(error, "solve runs one variant: name it with --variant (see isobench list %s)",
                    selection->problem->name);
    }
    if (selection->scales->len > 1 || selection->threads->len > 1) {
        return FAIL(error, "solve takes one %s", selection->scales->len > 1 ? "--scale" : "--threads count");
    }
    if (selection->jobs->len != 1) {
        return FAIL(error, "solve takes one input, but the folder holds %u; name one of them", selection->jobs->len);
    }
    const Job *job = selection->jobs->pdata[0];
    if (!check_not_overwritten(job->name, path, error) || !check_not_overwritten(selection->query_file, path, error)) {
        return false;
    }
    return path != NULL || has_query_files(selection->problem) || !isatty(STDOUT_FILENO) ||
           FAIL(error, "the result is binary: give -o FILE, or a pipe");
}

static ExitCode report_fault(const Job *job, const Variant *variant, const Fault *fault, GError **error) {
    if (fault->kind == FAULT_HARNESS) {
        set_error(error, "%s: %s: %s", job->name, variant->name, fault->detail);
        return EXIT_BAD_INPUT;
    }
    print_notice("error", textf("%s: %s %s", job->name, variant->name, fault->detail));
    return EXIT_VARIANT_FAILED;
}

static ExitCode solve(Settings *settings, GError **error) {
    const char *path = settings->output;
    const Selection *selection = selection_open(settings, error);
    if (selection == NULL || !check_selection(selection, path, error)) {
        return EXIT_BAD_INPUT;
    }
    const Job *job = selection->jobs->pdata[0];
    const Variant *variant = selection->variants->pdata[0];
    const size_t seeded = !has_query_files(job->problem) ? 0 : SEEDED_QUERIES;
    g_autoptr(Workload) workload = job_load(job, selection->query_file, selection->seed, seeded, error);
    g_autoptr(Output) output = workload != NULL ? output_open(path, error) : NULL;
    if (output == NULL) {
        return EXIT_BAD_INPUT;
    }
    progress_show("solving with %s", variant->name);
    g_autoptr(Worker) worker = worker_new(variant, PURPOSE_SHOW);
    g_autoptr(Answers) answers = answers_new();
    const int32_t threads = selection->threads->len > 0 ? g_array_index(selection->threads, int32_t, 0) : 1;
    if (!worker_load(worker, workload, selection->timeout) || !worker_prepare(worker, threads) ||
        !worker_answer(worker, workload->queries.count, INFINITY, answers)) {
        return report_fault(job, variant, worker_fault(worker), error);
    }
    if (answers_find_fault(answers) < answers_count(answers)) {
        return report_fault(job, variant, &(Fault){FAULT_REJECTED, "rejected the input"}, error);
    }
    progress_clear();
    const bool written =
        job->problem->answers.write(workload, answers, output_stream(output), error) && output_commit(output, error);
    return written ? EXIT_FINE : EXIT_BAD_INPUT;
}

const Command solve_command = {
    .name = "solve",
    .arguments = "PROBLEM INPUT --variant V",
    .summary = "Print one variant's answers",
    .example = "isobench solve walkable room.png --variant row-sweep --queries clicks.csv\n"
               "isobench solve raster map.json --variant scanline --scale 2 -o cells.bin",
    .run = solve,
    .count = {2, 2},
    .preset = PRESET_SOLVE,
};
