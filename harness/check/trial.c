#include "harness/check/trial.h"

#include "harness/worker/roster.h"

#include <math.h>

bool standard_for(const GPtrArray *roster, const Variant *variant, const Criteria *criteria, Standard *standard,
                  GError **error) {
    const Problem *problem = variant->problem;
    const bool approximate = variant->contract->reference == NULL;
    const Contract *claimed = approximate ? problem->contracts : variant->contract;
    const char *name = criteria->against != NULL ? criteria->against : claimed->name;
    const Variant *reference = roster_find_reference(roster, name, error);
    if (reference == NULL) {
        return false;
    }
    const Contract *contract = find_contract(problem, name, NULL);
    const bool by_contract = contract != NULL && contract->reference != NULL && *contract->reference != '\0';
    const bool ours = variant->origin == ORIGIN_BUILT_IN && contract == variant->contract;
    *standard = (Standard){.reference = reference,
                           .name = by_contract ? contract->name : reference->name,
                           .tolerance = criteria->tolerance,
                           .strict = criteria->strict || ours,
                           .binding = !approximate || criteria->against != NULL,
                           .sets_aside = problem->sets_aside && roster->len > 1};
    return true;
}

Finding trial_begin(const Trial *trial, const char *input, double scale) {
    return (Finding){.problem = g_strdup(trial->variant->problem->name),
                     .variant = g_strdup(trial->variant->name),
                     .against = g_strdup(trial->standard.name),
                     .input = g_strdup(input),
                     .scale = scale,
                     .strict = trial->standard.strict,
                     .tolerance = trial->standard.tolerance,
                     .set_aside = true};
}

void trial_run_clear(TrialRun *run) {
    g_clear_pointer(&run->answers, answers_free);
}

// What happens on one workload, until it is added to the finding.
typedef struct Attempt {
    const Trial *trial;
    Referee *referee;
    ReferenceAnswers reference;
    const Answers *answers;
    Verdicts verdicts;
    size_t first, end; // the queries that were judged
    Fault fault;       // of the variant
    size_t query;      // at which that showed
    bool needs_reruns;
} Attempt;

static bool ask_reference(Attempt *attempt, size_t wanted) {
    const Trial *trial = attempt->trial;
    attempt->reference =
        referee_ask(attempt->referee, trial->standard.reference, trial->variant, wanted, !trial->cursory);
    return attempt->reference.culprit == NULL;
}

static void judge(Attempt *attempt, const Answers *answers) {
    attempt->answers = answers;
    if (ask_reference(attempt, answers_count(answers))) {
        attempt->end = MAX(MIN(attempt->reference.count, answers_count(answers)), attempt->first);
        Comparison comparison = attempt->reference.comparison;
        comparison.answers = answers;
        attempt->verdicts =
            judge_answers(&comparison, attempt->first, attempt->end, attempt->trial->standard.tolerance);
    }
}

static bool answers_fail(const Attempt *attempt) {
    const Standard *standard = &attempt->trial->standard;
    return standard->binding && !verdict_passes(verdicts_gravest(&attempt->verdicts), standard->strict);
}

// The first case of each kind is kept, as early ones are the simplest. A fault says more than a wrong answer.
static void add_difference(const Attempt *attempt, Finding *finding, Verdict verdict, uint64_t count, size_t query,
                           const Fault *fault) {
    Difference *difference = &finding->differences[verdict];
    const uint64_t before = difference->count;
    if (before == 0 || (fault != NULL && difference->fault == FAULT_NONE)) {
        const Workload *workload = referee_workload(attempt->referee);
        difference_clear(difference);
        *difference = (Difference){.fault = fault != NULL ? fault->kind : FAULT_NONE,
                                   .detail = fault != NULL ? g_strdup(fault->detail) : NULL,
                                   .workload = workload_slice(workload, 0, workload->queries.count),
                                   .query = query,
                                   .checked = attempt->end,
                                   .needs_reruns = fault == &attempt->fault && attempt->needs_reruns};
    }
    difference->count = before + count;
    finding->verdict = MAX(finding->verdict, verdict);
}

static void note_unjudged(Finding *finding, Verdict verdict, const Variant *reference, const Fault *fault) {
    Difference *difference = &finding->differences[verdict];
    difference_clear(difference);
    difference->fault = fault->kind;
    difference->detail = g_strdup_printf("not judged: the reference %s %s", reference->name, fault->detail);
    difference->count = verdict != VERDICT_IDENTICAL;
    finding->verdict = MAX(finding->verdict, verdict);
}

// A sanitizer's report about the reference is a verdict where the reference itself is on trial.
static bool is_excused(const Trial *trial, const ReferenceAnswers *reference) {
    const FaultKind kind = reference->fault->kind;
    return kind == FAULT_REJECTED ||
           (trial->standard.sets_aside && (kind != FAULT_SANITIZER || reference->culprit != trial->variant));
}

static void add_attempt(const Attempt *attempt, Finding *finding) {
    static const Fault rejection = {FAULT_REJECTED, "rejected the input"};
    const Trial *trial = attempt->trial;
    const ReferenceAnswers *reference = &attempt->reference;
    const Verdicts *verdicts = &attempt->verdicts;
    const bool has_fault = attempt->fault.kind != FAULT_NONE;
    if (reference->culprit != NULL ? is_excused(trial, reference)
                                   : !has_fault && verdicts->set_aside == attempt->end - attempt->first) {
        if (finding->set_aside && finding->differences[VERDICT_IDENTICAL].detail == NULL) {
            note_unjudged(finding, VERDICT_IDENTICAL, trial->standard.reference,
                          reference->culprit != NULL ? reference->fault : &rejection);
        }
        finding->cases_set_aside++;
        return;
    }
    if (finding->set_aside) {
        difference_clear(&finding->differences[VERDICT_IDENTICAL]);
    }
    finding->passed = !finding_fails(finding) && !has_fault && reference->culprit == NULL && !answers_fail(attempt);
    finding->set_aside = false;
    finding->checked += attempt->end - attempt->first;
    tally_merge(&finding->tally, &verdicts->tally);
    for (Verdict verdict = VERDICT_TIE; (int)verdict < ALL_VERDICTS; verdict++) {
        if (verdicts->counts[verdict] > 0) {
            const size_t query = verdicts->queries[verdict];
            const bool rejected = answer_fault(answers_at(attempt->answers, query)) != FAULT_NONE;
            add_difference(attempt, finding, verdict, verdicts->counts[verdict], query, rejected ? &rejection : NULL);
        }
    }
    if (reference->culprit == trial->variant) {
        add_difference(attempt, finding, fault_verdict(reference->fault->kind), 1, 0, reference->fault);
    } else if (reference->culprit != NULL) {
        note_unjudged(finding, fault_verdict(reference->fault->kind), reference->culprit, reference->fault);
    } else if (has_fault) {
        add_difference(attempt, finding, fault_verdict(attempt->fault.kind), 1, attempt->query, &attempt->fault);
    }
    if (reference->deputy != NULL && finding->deputy == NULL) {
        finding->deputy = g_strdup(reference->deputy->name);
        finding->sampled = reference->sampled;
    }
}

void trial_judge(const Trial *trial, Referee *referee, const Answers *answers, Finding *finding) {
    Attempt attempt = {.trial = trial, .referee = referee, .first = finding->checked, .end = finding->checked};
    judge(&attempt, answers);
    if (attempt.end > attempt.first || attempt.reference.culprit != NULL) {
        add_attempt(&attempt, finding);
    }
}

void trial_blame(const Trial *trial, Referee *referee, const Fault *fault, Finding *finding) {
    add_attempt(&(Attempt){trial, referee, .first = finding->checked, .end = finding->checked, .fault = *fault,
                           .needs_reruns = true},
                finding);
}

// Of the queries that both have answered.
static bool find_difference(const Answers *first, const Answers *second, size_t *query) {
    for (size_t index = 0; index < MIN(answers_count(first), answers_count(second)); index++) {
        const Answer a = answers_at(first, index);
        const Answer b = answers_at(second, index);
        if (a.size != b.size || memcmp(a.bytes, b.bytes, a.size) != 0) {
            *query = index;
            return true;
        }
    }
    return false;
}

// Asks again, after preparing again unless `threads` is 0. Updates have changed the input, which is loaded anew.
static bool rerun(Attempt *attempt, Worker *worker, int32_t threads) {
    const Trial *trial = attempt->trial;
    const Workload *workload = referee_workload(attempt->referee);
    Fault *fault = &attempt->fault;
    g_autoptr(Answers) answers = answers_new();
    const bool reloads = workload_has_updates(workload);
    if ((reloads && !worker_load(worker, workload, trial->timeout)) ||
        ((reloads || threads > 0) && !worker_prepare(worker, threads > 0 ? threads : trial->threads[0])) ||
        !worker_answer(worker, attempt->end, trial->budget / 4, answers)) {
        *fault = *worker_fault(worker);
        return threads > 1 && fault_set(fault, fault->kind, "on %d threads, %s", threads, worker_fault(worker)->detail);
    }
    if (!trial->standard.binding || !find_difference(attempt->answers, answers, &attempt->query)) {
        return true;
    }
    if (threads == 0) {
        return fault_set(fault, FAULT_UNREPEATABLE, "answered differently on a second run of the same queries");
    }
    return fault_set(fault, FAULT_THREADS, "answered differently on %d threads than on %d", threads, trial->threads[0]);
}

static bool stays_the_same(Attempt *attempt, Worker *worker) {
    const Trial *trial = attempt->trial;
    if (trial->earlier != NULL && trial->standard.binding &&
        find_difference(trial->earlier, attempt->answers, &attempt->query)) {
        return fault_set(&attempt->fault, FAULT_THREADS, "answered differently on %d threads than on fewer",
                         trial->threads[0]);
    }
    bool same = rerun(attempt, worker, 0);
    for (size_t i = 1; same && i < trial->thread_counts; i++) {
        same = rerun(attempt, worker, trial->threads[i]);
    }
    return same;
}

int32_t *trial_list_runs(const Trial *trial, size_t *count) {
    *count = trial->single_run ? 1 : trial->thread_counts + 1;
    int32_t *runs = g_new0(int32_t, trial->thread_counts + 1);
    runs[0] = trial->threads[0];
    memcpy(runs + 2, trial->threads + 1, (trial->thread_counts - 1) * sizeof *runs);
    return runs;
}

// False with an error if the fault is no variant's.
static bool run_attempt(Attempt *attempt, Worker *worker, TrialRun *run, const char *input, GError **error) {
    const Trial *trial = attempt->trial;
    const Workload *workload = referee_workload(attempt->referee);
    *run = (TrialRun){.first = UNKNOWN_FOOTPRINT, .repeated = UNKNOWN_FOOTPRINT};
    if (ask_reference(attempt, 1)) {
        g_autoptr(Answers) answers = answers_new();
        if (worker_load(worker, workload, trial->timeout) && worker_prepare(worker, trial->threads[0]) &&
            worker_answer_sample(worker, workload->queries.count, trial->budget, answers)) {
            run->answers = g_steal_pointer(&answers);
            run->first = worker_footprint(worker);
            judge(attempt, run->answers);
            attempt->needs_reruns =
                !trial->single_run && attempt->reference.culprit == NULL && !stays_the_same(attempt, worker);
            run->repeated = attempt->needs_reruns ? run->first : worker_footprint(worker);
        } else {
            attempt->fault = *worker_fault(worker);
            attempt->query = MIN(answers_count(answers), workload->queries.count - 1);
        }
    }
    const Variant *culprit = attempt->reference.culprit;
    const Fault *fault = culprit != NULL ? attempt->reference.fault : &attempt->fault;
    return fault->kind != FAULT_HARNESS ||
           FAIL(error, "%s: %s: %s", input, (culprit != NULL ? culprit : trial->variant)->name, fault->detail);
}

// Only a failure adds to the finding's answers.
static bool try_updates(const Trial *trial, Worker *worker, Referee *referee, Finding *finding, GError **error) {
    Trial once = *trial;
    once.single_run = true;
    Attempt attempt = {.trial = &once, .referee = referee_of_updates(referee)};
    g_auto(TrialRun) run = {0};
    if (!run_attempt(&attempt, worker, &run, finding->input, error)) {
        return false;
    }
    const Workload *sequence = referee_workload(attempt.referee);
    for (size_t step = 0; step < attempt.end; step++) {
        finding->updates += workload_is_update(sequence, step);
    }
    if (attempt.fault.kind != FAULT_NONE || answers_fail(&attempt)) {
        finding->queries += sequence->queries.count;
        add_attempt(&attempt, finding);
    }
    return true;
}

bool trial_run(const Trial *trial, Worker *worker, Referee *referee, Finding *finding, TrialRun *run, GError **error) {
    const Workload *workload = referee_workload(referee);
    Attempt attempt = {.trial = trial, .referee = referee};
    g_auto(TrialRun) unwanted = {0};
    if (!run_attempt(&attempt, worker, run != NULL ? run : &unwanted, finding->input, error)) {
        return false;
    }
    finding->queries += workload->queries.count;
    add_attempt(&attempt, finding);
    const bool wants_updates = trial->variant->updates && !trial->skips_updates && !workload_has_updates(workload);
    return !wants_updates || !finding->passed || try_updates(trial, worker, referee, finding, error);
}

void trial_summarise(const Trial *trial, Finding *finding) {
    const Problem *problem = trial->variant->problem;
    const Difference *gravest = finding_gravest(finding);
    g_autofree char *tally = tally_describe(&finding->tally, problem->answers.noun, problem->answers.error_unit);
    const char *updates = finding->updates == 0                     ? NULL
                          : finding->passed                         ? "; its updates pass too"
                          : gravest->workload == NULL               ? NULL
                          : workload_has_updates(gravest->workload) ? "; this is after updates"
                                                                    : NULL;
    g_free(finding->summary);
    finding->summary = gravest->detail != NULL ? g_strdup(gravest->detail) : g_strconcat(tally, updates, NULL);
}
