#include "harness/check/trial.h"

#include "datasets/common/number.h"
#include "harness/check/judge.h"
#include "harness/system/clock.h"
#include "harness/worker/roster.h"

#include <math.h>

// For provoking a race in a reference: in all, and for one run, which must outlast a thread's turn on a busy machine.
#define RACE_SECONDS 2.0
#define RACE_RUN_NS 5e7

enum {
    LEAST_RACE_RUNS = 4
};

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
    const unsigned others = VERDICT_BIT(VERDICT_TIE) | VERDICT_BIT(VERDICT_BETTER) | VERDICT_BIT(VERDICT_WORSE);
    const unsigned intended = criteria->allowed | (criteria->by_quality ? others : 0);
    *standard = (Standard){.reference = reference,
                           .name = by_contract ? contract->name : reference->name,
                           .tolerance = criteria->tolerance > 0 ? criteria->tolerance : problem->answers.tolerance,
                           .strict = criteria->strict || ours,
                           .same_bytes = criteria->same_bytes,
                           .shown = criteria->same_bytes ? ~0U : intended | VERDICT_BIT(VERDICT_MENDS),
                           .binding = (!approximate || criteria->against != NULL) && !criteria->is_undefined,
                           .sets_aside = variant_is_guest(reference) && roster->len > 1};
    standard->shown = criteria->is_undefined ? 0 : standard->shown;
    const bool ties_pass = !standard->strict || (standard->same_bytes && standard->tolerance > 0);
    standard->keeps_answers = standard->binding && (intended & ~criteria->allowed & VERDICT_BIT(VERDICT_WORSE)) != 0;
    standard->allowed = VERDICT_BIT(VERDICT_IDENTICAL) | VERDICT_BIT(VERDICT_MENDS) | intended |
                        (ties_pass ? VERDICT_BIT(VERDICT_TIE) : 0) |
                        (standard->strict ? 0 : VERDICT_BIT(VERDICT_BETTER)) |
                        (standard->binding ? 0 : VERDICT_BIT(ALL_VERDICTS) - 1);
    return true;
}

Finding trial_begin(const Trial *trial, const char *input, double scale) {
    return (Finding){.problem = trial->variant->problem->name,
                     .variant = trial->variant->name,
                     .against = trial->standard.name,
                     .input = input,
                     .scale = scale,
                     .strict = trial->standard.strict,
                     .allowed = trial->standard.allowed,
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
    bool needs_reruns, is_on_threads;
    bool has_died; // on a query on which the reference dies too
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
        comparison.same_bytes = attempt->trial->standard.same_bytes;
        attempt->verdicts =
            judge_answers(&comparison, attempt->first, attempt->end, attempt->trial->standard.tolerance);
    }
}

static bool attempt_fails(const Attempt *attempt) {
    return attempt->fault.kind != FAULT_NONE || !verdicts_pass(&attempt->verdicts, attempt->trial->standard.allowed);
}

// The first case of each kind is kept, as early ones are the simplest. A fault says more than a wrong answer.
static void add_difference(const Attempt *attempt, Finding *finding, Verdict verdict, uint64_t count, size_t query,
                           const Fault *fault) {
    Difference *difference = &finding->differences[verdict];
    const uint64_t before = difference->count;
    if (before == 0 || (fault->kind != FAULT_NONE && difference->fault == FAULT_NONE)) {
        const Workload *workload = referee_workload(attempt->referee);
        const GPtrArray *history = attempt->trial->history;
        difference_drop_case(difference);
        *difference = (Difference){.fault = fault->kind,
                                   .detail = *fault->detail != '\0' ? keep_copy(fault->detail) : NULL,
                                   .workload = workload_copy(workload),
                                   .query = query,
                                   .checked = attempt->end,
                                   .needs_reruns = fault == &attempt->fault && attempt->needs_reruns,
                                   .history = history != NULL ? workloads_new() : NULL};
        for (guint i = 0; history != NULL && i < history->len && history->pdata[i] != workload; i++) {
            list_add(difference->history, workload_copy(history->pdata[i]));
        }
    }
    difference->count = before + count;
}

static void add_verdicts(const Attempt *attempt, Finding *finding, Verdict verdict) {
    const size_t query = attempt->verdicts.queries[verdict];
    const char *reference = attempt->trial->standard.reference->name;
    const FaultKind own = answer_fault(answers_at(attempt->answers, query));
    Fault fault = {.kind = FAULT_NONE};
    if (verdict == VERDICT_MENDS) {
        const Fault *death = attempt->reference.fault;
        fault_set(&fault, death->kind, "survives where %s %s", reference, death->detail);
    } else if (verdict == VERDICT_ACCEPTS) {
        fault_set(&fault, FAULT_NONE, "accepts what %s rejects", reference);
    } else if (verdict == VERDICT_WORSE && attempt->verdicts.lost > 0 && attempt->trial->standard.keeps_answers) {
        fault_set(&fault, FAULT_REJECTED, "has no answer where %s has one", reference);
        finding->allowed &= ~VERDICT_BIT(VERDICT_WORSE);
    } else if (own != FAULT_NONE) {
        fault_set(&fault, own, "%s", own == FAULT_REJECTED ? "rejected the input" : fault_name(own));
    }
    add_difference(attempt, finding, verdict, attempt->verdicts.counts[verdict], query, &fault);
}

// Under `identical`, it says why a case is set aside.
static void note_unjudged(Finding *finding, Verdict verdict, const Variant *reference, const Fault *fault) {
    difference_drop_case(&finding->differences[verdict]);
    finding->differences[verdict] =
        (Difference){verdict != VERDICT_IDENTICAL, fault->kind,
                     .detail = textf("not judged: the reference %s %s", reference->name, fault->detail)};
}

// A sanitizer's report about the reference is a verdict where the reference itself is on trial.
static bool excuses(const Trial *trial, FaultKind kind) {
    const Standard *standard = &trial->standard;
    return kind != FAULT_HARNESS && variant_is_guest(standard->reference) &&
           (standard->reference != trial->variant || (standard->sets_aside && kind != FAULT_SANITIZER));
}

static void settle_verdict(Finding *finding) {
    finding->set_aside = false;
    finding->passed = true;
    finding->verdict = VERDICT_IDENTICAL;
    for (int i = ALL_VERDICTS; i-- > 0;) {
        const Verdict verdict = verdicts_by_gravity[i];
        const bool fails = finding->differences[verdict].count > 0 && finding_fails_by(finding, verdict);
        if (fails || (finding->passed && finding->differences[verdict].count > 0)) {
            finding->verdict = verdict;
            finding->passed = !fails;
        }
    }
}

static void add_attempt(const Attempt *attempt, Finding *finding) {
    static const Fault rejection = {FAULT_REJECTED, "rejected the input"};
    const Trial *trial = attempt->trial;
    const ReferenceAnswers *reference = &attempt->reference;
    const Verdicts *verdicts = &attempt->verdicts;
    const bool has_fault = attempt->fault.kind != FAULT_NONE;
    // A reference with undefined behaviour may die in one process or run, and not in another.
    const bool is_own_death = trial->variant == trial->standard.reference && !finding_fails(finding) &&
                              fault_verdict(attempt->fault.kind) > VERDICT_INVALID &&
                              excuses(trial, attempt->fault.kind);
    if (reference->culprit != NULL
            ? reference->culprit == trial->standard.reference && excuses(trial, reference->fault->kind)
            : is_own_death || (!has_fault && verdicts->set_aside == attempt->end - attempt->first)) {
        const Fault *cause = is_own_death ? &attempt->fault : reference->fault;
        if (finding->set_aside && finding->differences[VERDICT_IDENTICAL].detail == NULL) {
            note_unjudged(finding, VERDICT_IDENTICAL, trial->standard.reference,
                          cause != NULL && cause->kind != FAULT_NONE ? cause : &rejection);
        }
        finding->cases_set_aside++;
        return;
    }
    if (finding->set_aside) {
        finding->differences[VERDICT_IDENTICAL] = (Difference){.count = 0};
    }
    finding->checked += attempt->end - attempt->first;
    // Against itself, a variant is only watched for faults.
    finding->evidence += trial->variant == trial->standard.reference ? 1 : verdicts->evidence;
    tally_merge(&finding->tally, &verdicts->tally);
    for (Verdict verdict = VERDICT_TIE; (int)verdict < ALL_VERDICTS; verdict++) {
        if (verdicts->counts[verdict] > 0) {
            add_verdicts(attempt, finding, verdict);
        }
    }
    if (reference->culprit != NULL && reference->culprit == trial->variant) {
        add_difference(attempt, finding, fault_verdict(reference->fault->kind), 1, 0, reference->fault);
    } else if (reference->culprit != NULL) {
        note_unjudged(finding, fault_verdict(reference->fault->kind), reference->culprit, reference->fault);
    } else if (has_fault) {
        add_difference(attempt, finding, fault_verdict(attempt->fault.kind), 1, attempt->query, &attempt->fault);
    }
    if (reference->deputy != NULL && finding->deputy == NULL) {
        finding->deputy = reference->deputy->name;
        finding->sampled = reference->sampled;
    }
    settle_verdict(finding);
}

void trial_judge(const Trial *trial, Referee *referee, const Answers *answers, Finding *finding) {
    Attempt attempt = {.trial = trial, .referee = referee, .first = finding->checked, .end = finding->checked};
    judge(&attempt, answers);
    if (attempt.end > attempt.first || attempt.reference.culprit != NULL) {
        add_attempt(&attempt, finding);
    }
}

// Of the queries that both have answered.
static bool find_difference(const Answers *first, const Answers *second, size_t *query) {
    for (size_t index = 0; index < MIN(answers_count(first), answers_count(second)); index++) {
        if (!answers_equal(answers_at(first, index), answers_at(second, index))) {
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

static size_t count_runs(const Trial *trial) {
    return trial->single_run ? 1 : trial->thread_counts + 1;
}

static bool stays_the_same(Attempt *attempt, Worker *worker) {
    const Trial *trial = attempt->trial;
    if (trial->earlier != NULL && trial->standard.binding &&
        find_difference(trial->earlier, attempt->answers, &attempt->query)) {
        return fault_set(&attempt->fault, FAULT_THREADS, "answered differently on %d threads than on fewer",
                         trial->threads[0]);
    }
    bool same = true;
    for (size_t run = 1; same && run < count_runs(trial); run++) {
        same = rerun(attempt, worker, threads_of_run(trial->threads, run));
        attempt->is_on_threads = !same && run > 1;
    }
    return same;
}

bool trial_expect(const Trial *trial, Worker *worker, Workload *const *workloads, size_t count) {
    return worker_expect(worker, workloads, count, trial->threads, count_runs(trial));
}

void trial_precede(const Trial *trial, Worker *worker, const GPtrArray *cases, guint count) {
    trial_expect(trial, worker, (Workload *const *)cases->pdata, count);
    for (guint i = 0; i < count; i++) {
        const Workload *workload = cases->pdata[i];
        bool lives = worker_load(worker, workload, trial->timeout);
        for (size_t run = 0; lives && run < count_runs(trial); run++) {
            const int32_t threads = threads_of_run(trial->threads, run);
            g_autoptr(Answers) answers = answers_new();
            lives = (threads == 0 || worker_prepare(worker, threads)) &&
                    worker_answer(worker, workload->queries.count, INFINITY, answers);
        }
    }
    trial_expect(trial, worker, NULL, 0);
}

// Each run is in a new process, as a race may be in what is set up once. The queries are repeated until the threads
// have time to meet.
static bool reference_races(const Trial *trial, const Workload *workload) {
    g_autoptr(Worker) worker = worker_new(trial->standard.reference, PURPOSE_SHRINK);
    g_autoptr(Answers) alone = answers_new();
    if (!worker_load(worker, workload, trial->timeout) || !worker_prepare(worker, 1) ||
        !worker_answer(worker, workload->queries.count, RACE_SECONDS / 8, alone)) {
        return false;
    }
    const int32_t threads = trial->threads[trial->thread_counts - 1];
    Sample sample = {.queries = (uint32_t)answers_count(alone), .iterations = (uint64_t)threads};
    g_autofree uint64_t *digests = g_new(uint64_t, sample.queries);
    bool same = true;
    const double end = clock_seconds() + RACE_SECONDS;
    for (int run = 0; same && (run < LEAST_RACE_RUNS || clock_seconds() < end); run++) {
        worker_reset(worker);
        same = worker_load(worker, workload, trial->timeout) && worker_prepare(worker, threads) &&
               worker_time_queries(worker, &(TimedBatch){.digests = digests}, &sample);
        for (size_t query = 0; same && query < sample.queries; query++) {
            same = digests[query] == answer_digest(answers_at(alone, query));
        }
        const double passes = RACE_RUN_NS / fmax(sample.nanoseconds + sample.untimed_ns, 10) / sample.queries;
        sample.iterations = (uint64_t)threads * (uint64_t)ceil(passes / threads);
    }
    return !same;
}

// Whether each reference that has been put to that test races, by its name and its code.
static GHashTable *races;

static const char *name_code(const Variant *variant) {
    return JOIN(variant->own_name, " ", variant->plugin != NULL ? variant->plugin->checksum : NULL);
}

// After a failure on several threads. If it was the reference's own, no more proof is needed.
static void test_reference_on_threads(const Trial *trial, const Workload *workload) {
    const Variant *reference = trial->standard.reference;
    const char *name = name_code(reference);
    races = races != NULL ? races : kept_table();
    if (reference->origin == ORIGIN_PLUGIN && (reference == trial->variant || !g_hash_table_contains(races, name))) {
        const bool found = reference == trial->variant || reference_races(trial, workload);
        g_hash_table_insert(races, (void *)name, GINT_TO_POINTER(found));
        if (found) {
            warn_user("%s is not thread-safe, so it and those that it judges get one thread", reference->name);
        }
    }
}

bool trial_keep_to_one_thread(Trial *trial) {
    static const int32_t one = 1;
    const char *name =
        races != NULL && trial->threads[trial->thread_counts - 1] > 1 ? name_code(trial->standard.reference) : NULL;
    if (name == NULL || g_hash_table_lookup(races, name) == NULL) {
        return false;
    }
    trial->threads = &one;
    trial->thread_counts = 1;
    return true;
}

void trial_blame(const Trial *trial, Referee *referee, const Fault *fault, Finding *finding) {
    if (trial->threads[0] > 1) {
        test_reference_on_threads(trial, referee_workload(referee));
    }
    add_attempt(&(Attempt){trial, referee, .first = finding->checked, .end = finding->checked, .fault = *fault,
                           .needs_reruns = true},
                finding);
}

void trial_set_aside(const Trial *trial, const Fault *death, Finding *finding) {
    g_auto(Finding) spent = *finding;
    *finding = trial_begin(trial, spent.input, spent.scale);
    note_unjudged(finding, VERDICT_IDENTICAL, trial->standard.reference, death);
}

// Goes on past the queries on which the reference dies too, as far as the reference has. False with the fault set.
static bool run_first(Attempt *attempt, Worker *worker, Answers *answers) {
    const Trial *trial = attempt->trial;
    const Workload *workload = referee_workload(attempt->referee);
    bool lives = worker_load(worker, workload, trial->timeout) && worker_prepare(worker, trial->threads[0]) &&
                 worker_answer_sample(worker, workload->queries.count, trial->budget, answers);
    while (!lives) {
        const Fault *fault = worker_fault(worker);
        const size_t first = answers_count(answers);
        const size_t suspects = worker_suspects(worker);
        if (!excuses(trial, fault->kind) ||
            !referee_dies_among(attempt->referee, trial->standard.reference, first, suspects)) {
            attempt->fault = *fault;
            attempt->query = MIN(first, workload->queries.count - 1);
            return false;
        }
        attempt->has_died = true;
        if (suspects == 1) {
            answers_append(answers, fault_answer(fault->kind), NULL);
        }
        ask_reference(attempt, 1);
        const size_t end = attempt->reference.count;
        lives = answers_count(answers) >= end ||
                (worker_resume(worker, trial->timeout) && worker_answer(worker, end, trial->budget, answers));
    }
    return true;
}

static void run_all(Attempt *attempt, Worker *worker, TrialRun *run) {
    trial_run_clear(run);
    *run = (TrialRun){.first = UNKNOWN_FOOTPRINT, .repeated = UNKNOWN_FOOTPRINT};
    *attempt = (Attempt){.trial = attempt->trial, .referee = attempt->referee};
    g_autoptr(Answers) answers = answers_new();
    if (ask_reference(attempt, 1) && run_first(attempt, worker, answers)) {
        run->answers = g_steal_pointer(&answers);
        run->first = worker_footprint(worker);
        judge(attempt, run->answers);
        attempt->needs_reruns = !attempt->trial->single_run && !attempt->has_died &&
                                attempt->reference.culprit == NULL && !stays_the_same(attempt, worker);
        run->repeated = attempt->needs_reruns ? run->first : worker_footprint(worker);
    }
}

// False with an error if the fault is no variant's.
static bool run_attempt(Attempt *attempt, Worker *worker, TrialRun *run, const char *input, GError **error) {
    const Trial *given = attempt->trial;
    Trial trial = *given;
    attempt->trial = &trial;
    ask_reference(attempt, 1);
    const double brief = trial.variant->origin != ORIGIN_COMMAND ? referee_brief_timeout(attempt->referee) : 0;
    trial.timeout = brief > 0 ? brief : given->timeout;
    run_all(attempt, worker, run);
    trial.timeout = given->timeout;
    if (brief > 0 && attempt->fault.kind == FAULT_HANG) {
        run_all(attempt, worker, run);
    }
    if (attempt->is_on_threads || (trial.threads[0] > 1 && attempt_fails(attempt))) {
        test_reference_on_threads(&trial, referee_workload(attempt->referee));
        if (trial_keep_to_one_thread(&trial)) {
            worker_reset(worker);
            run_all(attempt, worker, run);
        }
    }
    attempt->trial = given;
    const Variant *culprit = attempt->reference.culprit;
    const Fault *fault = culprit != NULL ? attempt->reference.fault : &attempt->fault;
    return fault->kind != FAULT_HARNESS ||
           FAIL(error, "%s: %s: %s", input, (culprit != NULL ? culprit : trial.variant)->name, fault->detail);
}

// Only a failure adds to the finding's answers.
static bool try_updates(const Trial *trial, Worker *worker, Referee *referee, Finding *finding, GError **error) {
    Trial once = *trial;
    once.single_run = true;
    once.history = NULL;
    Attempt attempt = {.trial = &once, .referee = referee_of_updates(referee)};
    g_auto(TrialRun) run = {0};
    if (!run_attempt(&attempt, worker, &run, finding->input, error)) {
        return false;
    }
    const Workload *sequence = referee_workload(attempt.referee);
    for (size_t step = 0; step < attempt.end; step++) {
        finding->updates += workload_is_update(sequence, step);
    }
    if (attempt_fails(&attempt)) {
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
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    for (int i = 0; i < ALL_VERDICTS; i++) {
        const Verdict verdict = verdicts_by_gravity[i];
        const Difference *difference = &finding->differences[verdict];
        const uint64_t times =
            difference->count - ((int)verdict < ANSWER_VERDICTS ? finding->tally.counts[verdict] : 0);
        if (difference->detail != NULL) {
            const bool is_counted = difference->count > 1 && times > 1;
            list_add(parts, JOIN(difference->detail, is_counted ? " (" : NULL, count_text(times), " times)"));
        }
    }
    if (parts->len == 0 || tally_verdict(&finding->tally) != VERDICT_IDENTICAL ||
        (finding_can_be_timed(finding) && tally_total(&finding->tally) > 0)) {
        g_ptr_array_insert(parts, gravest->detail == NULL ? 0 : -1,
                           (void *)tally_describe(&finding->tally, problem->answers.noun, problem->answers.error_unit));
    }
    if (finding->updates > 0 && finding->passed) {
        list_add(parts, "its updates pass too");
    } else if (finding->updates > 0 && gravest->workload != NULL && workload_has_updates(gravest->workload)) {
        list_add(parts, "this is after updates");
    }
    finding->summary = join_words("; ", words_of(parts));
}
