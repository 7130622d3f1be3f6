#include "harness/check/check.h"

#include "datasets/common/number.h"
#include "harness/check/print.h"
#include "harness/check/shrink.h"
#include "harness/system/clock.h"
#include "harness/system/terminal.h"

#include <malloc.h>
#include <math.h>

// Seconds for one variant, or one reference, on an input's seeded queries.
#define INPUT_BUDGET 5.0
// Seconds for one variant on the least number of cases, beside so many starts of a program.
#define CASES_BUDGET 20.0
#define FREE_STARTS 8
// Until then there are more cases than the least.
#define MORE_CASES_SECONDS 3.0

enum {
    SEEDED_QUERIES = 10000,
    MOST_CASES = 100000,
    MOST_MUTATED_CASES = 300000, // a format with a header rejects the two in three that are excerpts
    // Cases are made in growing batches, which a worker answers in one go.
    FIRST_BATCH = 16,
    BATCH_GROWTH = 8,
    LARGEST_BATCH = 1024,
    // In the problem's unit: what a processor's cache holds, and what is worth the start of a program.
    BATCH_SIZE = 1 << 21,
    COMMAND_BATCH_SIZE = 1 << 24,
    // Where each run starts a program, only one case in so many is run again.
    RERUN_INTERVAL = 8,
    // Each costs a new process.
    MOST_FAULTS = 50,
    // Until the cases have this size together, all are kept for faults that need an earlier one.
    HISTORY_SIZE = 1 << 24,
};

// An odd count, so that work does not split evenly.
static const int32_t default_threads[] = {1, 3};

void checker_clear(Checker *checker) {
    g_clear_pointer(&checker->given, g_ptr_array_unref);
}

bool check_plan(const Checker *checker, const Variant *variant, double budget, Trial *trial, GError **error) {
    const Selection *selection = checker->selection;
    const bool given = selection->threads->len > 0;
    *trial = (Trial){.variant = variant,
                     .threads = given ? &g_array_index(selection->threads, int32_t, 0) : default_threads,
                     .thread_counts = given ? selection->threads->len : G_N_ELEMENTS(default_threads),
                     .timeout = selection->timeout,
                     .budget = budget};
    if (!standard_for(selection->roster, variant, &checker->criteria, &trial->standard, error)) {
        return false;
    }
    trial->standard.sets_aside = trial->standard.sets_aside && selection->variants->len > 1;
    trial_keep_to_one_thread(trial);
    return true;
}

bool check_conclude(const Checker *checker, const Trial *trial, Referee *of_input, const Answers *answers,
                    Finding *finding, GError **error) {
    trial_summarise(trial, finding);
    const FaultKind mended = finding->differences[VERDICT_MENDS].fault;
    if ((mended == FAULT_CRASH || mended == FAULT_STRAY_ACCESS) && finding_fails_by(finding, VERDICT_WORSE) &&
        trial->standard.reference->plugin != NULL && !trial->standard.reference->plugin->sanitized) {
        warn_user("%s crashes on some cases, so its answers to others may be undefined; --sanitize tells them apart",
                  trial->standard.reference->name);
    }
    bool fair = true;
    for (int i = 0; i < ALL_VERDICTS; i++) {
        const Verdict verdict = verdicts_by_gravity[i];
        const bool is_shown = finding_fails_by(finding, verdict) || (trial->standard.shown & VERDICT_BIT(verdict)) != 0;
        if (fair && is_shown && checker->folder != NULL && finding->differences[verdict].workload != NULL) {
            fair = shrink_difference(checker, trial, of_input, answers, finding, verdict, error);
        }
    }
    for (int verdict = 0; verdict < ALL_VERDICTS; verdict++) {
        difference_drop_case(&finding->differences[verdict]);
    }
    return fair;
}

static void publish(const Checker *checker, const Trial *trial, Finding *finding) {
    const GPtrArray *variants = checker->selection->variants;
    long name_width = 0;
    FOR_EACH (Variant, variant, variants) {
        name_width = MAX(name_width, g_utf8_strlen(shown(variant->name), -1));
    }
    if (checker->text != NULL) {
        finding_print(finding, trial, (int)name_width, checker->text);
    }
    findings_add(checker->findings, finding);
}

bool check_workload(const Checker *checker, const Job *job, Referee *referee, double budget, GError **error) {
    const Selection *selection = checker->selection;
    for (guint i = 0; i < selection->variants->len; i++) {
        Trial trial;
        if (!check_plan(checker, selection->variants->pdata[i], budget, &trial, error)) {
            return false;
        }
        progress_show("checking %s on %s", trial.variant->name, job->name);
        g_auto(Finding) finding = trial_begin(&trial, job->name, job->scale);
        g_auto(TrialRun) run = {0};
        Worker *worker = worker_new(trial.variant, PURPOSE_CHECK);
        const bool held = trial_run(&trial, worker, referee, &finding, &run, error);
        worker_free(worker);
        if (!held || !check_conclude(checker, &trial, referee, run.answers, &finding, error)) {
            return false;
        }
        publish(checker, &trial, &finding);
    }
    return true;
}

bool check_input(Checker *checker, const Job *job, GError **error) {
    const Selection *selection = checker->selection;
    g_autoptr(Workload) workload = selection_load(selection, job, SEEDED_QUERIES, error);
    if (workload == NULL) {
        return false;
    }
    print_heading(job_title(job), workload_describe(workload), checker->text);
    // Queries that the user chose are all checked, however long that takes.
    const double budget = selection->query_file != NULL ? INFINITY : INPUT_BUDGET;
    g_autoptr(Referee) referee = referee_new(selection->roster, PURPOSE_CHECK);
    referee_turn_to(referee, workload, budget, selection->timeout);
    if (!check_workload(checker, job, referee, budget, error)) {
        return false;
    }
    if (job->problem->cases->mutate != NULL) {
        checker->given = checker->given != NULL ? checker->given : workloads_new();
        list_add(checker->given, g_steal_pointer(&workload));
    }
    return true;
}

const GPtrArray *checker_given(Checker *checker, GError **error) {
    const Selection *selection = checker->selection;
    if (checker->given != NULL) {
        return checker->given;
    }
    checker->given = workloads_new();
    for (guint i = 0; selection->problem->cases->mutate != NULL && i < selection->jobs->len; i++) {
        const Job *job = selection->jobs->pdata[i];
        if (job->generated != NULL) {
            continue;
        }
        Workload *workload = selection_load(selection, job, 1, error);
        if (workload == NULL) {
            return NULL;
        }
        list_add(checker->given, workload);
    }
    return checker->given;
}

// One variant's way through the cases.
typedef struct Candidate {
    Trial trial;
    Finding finding;
    Worker *worker;
    bool is_ahead; // it is a command that answers the whole batch in one start
    uint64_t tried;
    double seconds;
} Candidate;

static void candidate_clear(void *data) {
    Candidate *candidate = data;
    worker_free(candidate->worker);
    finding_clear(&candidate->finding);
}

typedef struct Series {
    const Checker *checker;
    const Cases *cases;
    GArray *candidates;
    GPtrArray *history; // the batch, after the cases of at least one other
    Random seeds;
    uint32_t least;  // of the cases
    uint32_t number; // of the next to be made
    uint64_t size;   // of all so far
    bool is_extra;   // the batch is beyond the least
    double deadline; // for those
} Series;

static bool goes_on(const Series *series, const Candidate *candidate) {
    const bool has_failed = finding_fails(&candidate->finding);
    const double start_seconds = worker_start_seconds(candidate->worker);
    const Finding *finding = &candidate->finding;
    if (has_failed && !finding_can_be_timed(finding) &&
        (start_seconds > 0 || finding_gravest(finding)->workload == NULL || finding->verdict == VERDICT_TIMEOUT ||
         finding->differences[VERDICT_CRASHED].count + finding->differences[VERDICT_INVALID].count >= MOST_FAULTS)) {
        return false;
    }
    if (series->is_extra) {
        return (!has_failed || candidate->trial.standard.same_bytes) && start_seconds == 0 &&
               clock_seconds() < series->deadline;
    }
    // Once a slow variant has failed, more cases would only refine the counts.
    const double budget = has_failed ? CASES_BUDGET / 5 : CASES_BUDGET + FREE_STARTS * start_seconds;
    return series->cases->exhaustive || candidate->is_ahead || candidate->seconds < budget;
}

static bool try_case(Candidate *candidate, Referee *referee, bool is_last, GError **error) {
    if (trial_keep_to_one_thread(&candidate->trial)) {
        worker_reset(candidate->worker);
    }
    Trial trial = candidate->trial;
    const bool is_costly = worker_start_seconds(candidate->worker) > 0;
    trial.single_run = candidate->is_ahead ? !is_last : is_costly && candidate->tried % RERUN_INTERVAL != 0;
    const double start = clock_seconds();
    const bool held = trial_run(&trial, candidate->worker, referee, &candidate->finding, NULL, error);
    candidate->seconds += clock_seconds() - start;
    candidate->tried++;
    return held;
}

// Empty if no variant goes on.
static GPtrArray *make_batch(Series *series, uint32_t most, GError **error) {
    const Cases *cases = series->cases;
    series->is_extra = series->number >= series->least;
    uint64_t most_size = 0;
    FOR_VALUES (Candidate, candidate, series->candidates) {
        candidate->is_ahead = false;
        if (goes_on(series, candidate)) {
            const bool starts_programs = candidate->trial.variant->origin == ORIGIN_COMMAND ||
                                         candidate->trial.standard.reference->origin == ORIGIN_COMMAND;
            most_size = MAX(most_size, starts_programs ? COMMAND_BATCH_SIZE : BATCH_SIZE);
        }
    }
    g_autoptr(GPtrArray) batch = g_ptr_array_new();
    const uint32_t end = series->is_extra ? cases->count : series->least;
    for (uint64_t size = 0; series->number < end && batch->len < most && size < most_size; series->number++) {
        Random random = {random_next(&series->seeds)};
        g_autoptr(GError) cause = NULL;
        Workload *workload = shard_takes(series->checker->shard, series->number)
                                 ? cases->make(series->checker, cases->user, &random, series->number, &cause)
                                 : NULL;
        if (cause != NULL) {
            set_error(error, "%s case %u: %s", cases->name, series->number + 1, cause->message);
            return NULL;
        }
        if (workload != NULL) {
            size += workload_size(workload);
            series->size += workload_size(workload);
            list_add(batch, workload);
            list_add(series->history, workload);
        }
    }
    return g_steal_pointer(&batch);
}

static bool try_batch(const Series *series, Referee *referee, const GPtrArray *batch, GError **error) {
    const double timeout = series->checker->selection->timeout;
    Workload *const *workloads = (Workload *const *)batch->pdata;
    referee_expect(referee, workloads, batch->len);
    FOR_VALUES (Candidate, candidate, series->candidates) {
        candidate->is_ahead =
            trial_expect(&candidate->trial, candidate->worker, workloads, batch->len) && goes_on(series, candidate);
    }
    double shown = 0;
    for (guint index = 0; index < batch->len; index++) {
        if (clock_seconds() > shown + 0.1) {
            shown = clock_seconds();
            progress_show("%s: %s case %u", series->checker->selection->problem->name, series->cases->name,
                          series->number - batch->len + index + 1);
        }
        referee_turn_to(referee, workloads[index], INFINITY, timeout);
        const bool is_last = series->number == series->least && index + 1 == batch->len;
        FOR_VALUES (Candidate, candidate, series->candidates) {
            if (goes_on(series, candidate) && !try_case(candidate, referee, is_last, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool run_series(Series *series, GError **error) {
    // Else the C library gives each batch's memory back to the system, and takes it again page by page.
    mallopt(M_MMAP_THRESHOLD, 1 << 22);
    mallopt(M_TRIM_THRESHOLD, 1 << 24);
    g_autoptr(Referee) referee = referee_new(series->checker->selection->roster, PURPOSE_CHECK);
    for (uint32_t most = FIRST_BATCH, latest = 0;; most = MIN(most * BATCH_GROWTH, LARGEST_BATCH)) {
        const uint32_t before = series->number;
        g_ptr_array_remove_range(series->history, 0, series->history->len - MIN(series->history->len, latest));
        g_autoptr(GPtrArray) batch = make_batch(series, most, error);
        if (batch == NULL || series->number == before) {
            return batch != NULL;
        }
        latest = !series->is_extra && series->size < HISTORY_SIZE ? series->history->len : batch->len;
        if (!try_batch(series, referee, batch, error)) {
            return false;
        }
    }
}

static bool conclude_series(const Series *series, GError **error) {
    const Checker *checker = series->checker;
    const Cases *cases = series->cases;
    uint64_t fewest = UINT64_MAX;
    uint64_t most = 0;
    FOR_VALUES (Candidate, candidate, series->candidates) {
        fewest = MIN(fewest, candidate->tried);
        most = MAX(most, candidate->tried);
        g_clear_pointer(&candidate->worker, worker_free);
    }
    const char *description =
        textf("%s%s%s %s case%s%s", fewest < most ? count_text(fewest) : "", fewest < most ? " to " : "",
              count_text(most), cases->name, most == 1 ? "" : "s", cases->origin);
    print_heading(checker->selection->problem->name, description, checker->text);
    const Shard shard = checker->shard;
    const uint32_t planned = series->least / shard.count + (shard.number <= series->least % shard.count);
    for (guint i = 0; most > 0 && i < series->candidates->len; i++) {
        Candidate *candidate = &g_array_index(series->candidates, Candidate, i);
        Finding *finding = &candidate->finding;
        finding->cases = candidate->tried - finding->cases_set_aside;
        finding->queries = finding->checked;
        finding->reach = cases->reach;
        const bool is_slow = !cases->exhaustive && !finding_fails(finding) && candidate->tried < planned;
        if (!check_conclude(checker, &candidate->trial, NULL, NULL, finding, error)) {
            return false;
        }
        publish(checker, &candidate->trial, finding);
        if (is_slow) {
            warn_user("checking %s is slow, so it got only %u of the %u cases; --random %u runs them all",
                      candidate->trial.variant->name, (unsigned)candidate->tried, planned, series->least);
        }
    }
    return true;
}

bool check_cases(const Checker *checker, const Cases *cases, GError **error) {
    const Selection *selection = checker->selection;
    g_autoptr(GArray) candidates = g_array_new(FALSE, TRUE, sizeof(Candidate));
    g_array_set_clear_func(candidates, candidate_clear);
    g_autoptr(GPtrArray) history = workloads_new();
    Series series = {.checker = checker,
                     .cases = cases,
                     .candidates = g_array_set_size(candidates, selection->variants->len),
                     .history = history,
                     .seeds = {selection->seed},
                     .least = cases->exhaustive ? cases->count : MIN(cases->count, DEFAULT_RANDOM_CASES),
                     .deadline = clock_seconds() + MORE_CASES_SECONDS};
    for (guint i = 0; i < candidates->len; i++) {
        Candidate *candidate = &g_array_index(candidates, Candidate, i);
        if (!check_plan(checker, selection->variants->pdata[i], INFINITY, &candidate->trial, error)) {
            return false;
        }
        candidate->finding = trial_begin(&candidate->trial, cases->name, 1);
        candidate->worker = worker_new(candidate->trial.variant, PURPOSE_CHECK);
        candidate->trial.history = history;
    }
    return run_series(&series, error) && conclude_series(&series, error);
}

// With inputs to mutate, one case in four is still made up. With clues alone, four in five are.
static Workload *make_random_case(const Checker *checker, const void *user, Random *random, uint32_t number,
                                  GError **error) {
    const Problem *problem = checker->selection->problem;
    const GPtrArray *given = user;
    const GPtrArray *clues = checker->selection->clues;
    const bool mutates =
        given->len > 0 ? number % 4 != 0 : problem->cases->mutate != NULL && clues->len > 0 && number % 5 == 4;
    Workload *workload =
        mutates ? problem->cases->mutate(problem, given, clues, random) : problem->cases->draw(problem, random, number);
    if (workload == NULL) {
        set_error(error, "out of memory");
    }
    return workload;
}

bool check_random(Checker *checker, uint32_t cases, GError **error) {
    const char *origin = textf(", seed %" G_GUINT64_FORMAT, checker->selection->seed);
    const GPtrArray *given = checker_given(checker, error);
    const uint32_t most = given != NULL && given->len > 0 ? MOST_MUTATED_CASES : MOST_CASES;
    const Cases random = {"random", origin, cases > 0 ? cases : most, cases > 0, make_random_case, .user = given};
    return given != NULL && check_cases(checker, &random, error);
}

static bool is_proven(const GPtrArray *findings, const Finding *finding) {
    FOR_EACH (Finding, other, findings) {
        if ((other->evidence > 0 || finding_fails(other)) && g_str_equal(other->variant, finding->variant) &&
            g_str_equal(other->problem, finding->problem)) {
            return true;
        }
    }
    return false;
}

bool findings_have_evidence(const GPtrArray *findings, GError **error) {
    for (guint i = findings->len; i-- > 0;) {
        const Finding *finding = findings->pdata[i];
        if (finding->evidence == 0 && !is_proven(findings, finding)) {
            return FAIL(
                error,
                tally_total(&finding->tally) > 0
                    ? "every answer of %s and %s is empty, so %s has passed nothing; write the result to the output"
                    : "no case is answered by both %s and %s, so %s has passed nothing; give inputs that they accept",
                finding->variant, finding->against, finding->variant);
        }
    }
    return true;
}

bool findings_all_passed(const GPtrArray *findings) {
    bool passed = true;
    for (guint i = 0; i < findings->len; i++) {
        passed = passed && !finding_fails(findings->pdata[i]);
    }
    return passed;
}
