#include "datasets/common/output.h"
#include "harness/cli/plan.h"
#include "harness/cli/settings.h"
#include "harness/system/terminal.h"
#include "harness/worker/callgrind.h"

#include <math.h>
#include <sys/wait.h>

#define PERF_SECONDS "3"
#define STEP_NANOSECONDS 1e8
#define ENOUGH_INSTRUCTIONS 5e8

typedef struct Subject {
    const Variant *variant;
    const Workload *workload;
    double timeout;
    bool preparation; // and not its queries
    const char *path;
} Subject;

static bool run_callgrind(const Subject *subject, GError **error) {
    g_auto(Callgrind) run = {0};
    const size_t all = subject->workload->queries.count;
    bool fine = callgrind_start(&run, subject->variant, subject->workload, subject->timeout, error);
    // The first query may hold what the preparation has left undone.
    for (size_t count = 1, step = 0; fine && !subject->preparation; count = MIN(8 * count, all), step++) {
        fine = callgrind_answer(&run, 0, count, NULL, error);
        if (step > 0 && (count == all || run.instructions > ENOUGH_INSTRUCTIONS)) {
            break;
        }
    }
    // Calls that began before this step are counted as none, and callgrind_annotate would take their cost for the
    // caller's.
    g_autoptr(GString) profile = g_string_new(run.profile);
    g_string_replace(profile, "\ncalls=0 ", "\ncalls=1 ", 0);
    return fine && write_file(subject->path, profile->str, profile->len, error);
}

// Repeats the work, and sizes the next step by how long this one took.
static bool take_step(const Subject *subject, Worker *worker, Sample *step) {
    const uint32_t all = (uint32_t)subject->workload->queries.count;
    if (subject->preparation ? !worker_time_preparation(worker, 1, step)
                             : !worker_time_queries(worker, &(TimedBatch){0}, step)) {
        return false;
    }
    const double fitting = fmax(STEP_NANOSECONDS / fmax(step->nanoseconds, 100), 1);
    const uint32_t next = step->first_query + step->queries;
    step->queries = subject->preparation ? 1 : (uint32_t)fmin(fitting, all);
    step->first_query = next + step->queries <= all ? next : 0;
    step->iterations = (uint64_t)(fitting / step->queries);
    return true;
}

// perf attaches to a worker that is ready, and so sees neither the loading nor this process.
static bool run_perf(const Subject *subject, GError **error) {
    if (subject->variant->origin == ORIGIN_COMMAND) {
        return FAIL(error, "it is a program of its own; run that under perf");
    }
    g_autoptr(Worker) worker = worker_new(subject->variant, PURPOSE_SHOW);
    Sample step = {.queries = 1, .iterations = 1};
    bool fine = worker_load(worker, subject->workload, subject->timeout) && worker_time_preparation(worker, 1, &step) &&
                take_step(subject, worker, &step);
    const char *process = textf("%d", (int)worker_process(worker));
    const char *argv[] = {"perf", "record", "--quiet", "-g",    "-o",         subject->path,
                          "-p",   process,  "--",      "sleep", PERF_SECONDS, NULL};
    GPid perf = 0;
    if (fine && !g_spawn_async(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
                               process_end_with_parent, NULL, &perf, NULL)) {
        return FAIL(error, "perf is not installed; on Debian: apt-get install linux-perf");
    }
    int status = 0;
    while (fine && waitpid(perf, &status, WNOHANG) == 0) {
        fine = take_step(subject, worker, &step);
    }
    if (!fine) {
        return FAIL(error, "it %s", worker_fault(worker)->detail);
    }
    return status == 0 || FAIL(error, "perf has failed; it may need kernel.perf_event_paranoid at 2 or less");
}

static ExitCode run(Settings *settings, GError **error) {
    const Selection *selection = selection_open(settings, error);
    if (selection == NULL) {
        return EXIT_BAD_INPUT;
    }
    if (selection->jobs->len == 0 && selection->problem->suite != NULL) {
        jobs_add_suite(selection->jobs, selection->problem, EFFORT_QUICK, selection->scales);
        g_ptr_array_set_size(selection->jobs, (gint)MIN(selection->jobs->len, 1));
    }
    if (selection->variants->len != 1 || selection->jobs->len != 1) {
        set_error(error, "profile takes one input and one --variant");
        return EXIT_BAD_INPUT;
    }
    const Job *job = selection->jobs->pdata[0];
    const bool perf = settings->perf;
    const char *path = settings->output != NULL ? settings->output : perf ? "perf.data" : "callgrind.out";
    if (!check_not_overwritten(job->name, path, error) || !check_not_overwritten(selection->query_file, path, error)) {
        return EXIT_BAD_INPUT;
    }
    g_autoptr(Workload) workload = benchmark_load(selection, job, error);
    if (workload == NULL) {
        return EXIT_BAD_INPUT;
    }
    const Subject subject = {selection->variants->pdata[0], workload, selection->timeout, settings->prepare, path};
    progress_show("profiling %s", subject.variant->name);
    if (!(perf ? run_perf : run_callgrind)(&subject, error)) {
        g_prefix_error(error, "%s: ", subject.variant->name);
        return EXIT_BAD_INPUT;
    }
    progress_clear();
    const char *const reader[] = {"perf", "report", "-i", path, NULL};
    printf("Read it with: %s\n", shown(quote_words(perf ? reader : WORDS("callgrind_annotate", path))));
    return EXIT_FINE;
}

const Command profile_command = {
    .name = "profile",
    .arguments = "PROBLEM [INPUT] --variant V",
    .summary = "Record where one variant spends its time, with callgrind or perf",
    .example = "isobench profile walkable room.png --variant row-sweep\n"
               "isobench profile route world/ --variant hierarchy --prepare --perf",
    .run = run,
    .count = {1, 2},
    .preset = PRESET_PROFILE,
};
