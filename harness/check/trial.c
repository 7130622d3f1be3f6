#include "harness/check/trial.h"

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

void outcome_clear(Outcome *outcome) {
    g_clear_pointer(&outcome->answers, answers_free);
}

void outcome_blame(Outcome *outcome, const Variant *culprit, const Fault *fault) {
    outcome->fault = *fault;
    outcome->culprit = culprit;
    outcome->verdict = fault_verdict(fault->kind);
    outcome->passed = false;
}

char *outcome_explain(const Outcome *outcome, const Variant *variant) {
    if (outcome->fault.kind == FAULT_NONE) {
        g_autofree char *tally =
            tally_describe(&outcome->tally, variant->problem->answer_noun, variant->problem->error_unit);
        const char *updates = outcome->passed ? "; its updates pass too" : "; this is after updates";
        return g_strconcat(tally, outcome->updates > 0 ? updates : NULL, NULL);
    }
    if (outcome->culprit != variant || outcome->set_aside) {
        return g_strdup_printf("not judged: the reference %s %s", outcome->culprit->name, outcome->fault.detail);
    }
    return g_strdup(outcome->fault.detail);
}

bool outcome_is_fair(const Outcome *outcome, const char *input, GError **error) {
    return outcome->fault.kind != FAULT_HARNESS ||
           FAIL(error, "%s: %s: %s", input, outcome->culprit->name, outcome->fault.detail);
}

static Outcome blamed(const Variant *culprit, const Fault *fault) {
    Outcome outcome = {.footprint = UNKNOWN_FOOTPRINT};
    outcome_blame(&outcome, culprit, fault);
    return outcome;
}

static Consultation consult(const Trial *trial, Referee *referee, size_t wanted) {
    return referee_consult(referee, trial->standard.reference, trial->variant, wanted, !trial->cursory);
}

// A sanitizer's report about the reference is a verdict where the reference itself is on trial.
static Outcome unjudged(const Trial *trial, const Consultation *consultation) {
    Outcome outcome = blamed(consultation->culprit, &consultation->fault);
    const FaultKind kind = outcome.fault.kind;
    const bool inexcusable = kind == FAULT_HARNESS || (kind == FAULT_SANITIZER && outcome.culprit == trial->variant);
    outcome.set_aside = kind == FAULT_REJECTED || (trial->standard.sets_aside && !inexcusable);
    return outcome;
}

Outcome trial_judge(const Trial *trial, Referee *referee, const Answers *answers) {
    Consultation consultation = consult(trial, referee, answers_count(answers));
    if (consultation.culprit != NULL) {
        return unjudged(trial, &consultation);
    }
    Outcome outcome = {.checked = MIN(consultation.count, answers_count(answers)),
                       .deputy = consultation.deputy,
                       .sampled = consultation.sampled,
                       .culprit = trial->variant};
    consultation.comparison.answers = answers;
    outcome.telling_query =
        judge_answers(&consultation.comparison, outcome.checked, trial->standard.tolerance, &outcome.tally);
    outcome.verdict = tally_verdict(&outcome.tally);
    outcome.passed = !trial->standard.binding || verdict_passes(outcome.verdict, trial->standard.strict);
    return outcome;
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
static bool rerun(const Trial *trial, Worker *worker, const Workload *workload, int32_t threads, Outcome *outcome,
                  Fault *fault) {
    g_autoptr(Answers) answers = answers_new();
    const bool reloads = workload_has_updates(workload);
    if ((reloads && !worker_load(worker, workload, trial->timeout)) ||
        ((reloads || threads > 0) && !worker_prepare(worker, threads > 0 ? threads : trial->threads[0])) ||
        !worker_answer(worker, outcome->checked, trial->budget / 4, answers)) {
        *fault = *worker_fault(worker);
        if (threads > 1) {
            fault_set(fault, fault->kind, "on %d threads, %s", threads, worker_fault(worker)->detail);
        }
        return false;
    }
    if (!trial->standard.binding || !find_difference(outcome->answers, answers, &outcome->telling_query)) {
        return true;
    }
    if (threads == 0) {
        return fault_set(fault, FAULT_UNREPEATABLE, "answered differently on a second run of the same queries");
    }
    return fault_set(fault, FAULT_THREADS, "answered differently on %d threads than on %d", threads, trial->threads[0]);
}

static bool stays_the_same(const Trial *trial, Worker *worker, const Workload *workload, Outcome *outcome,
                           Fault *fault) {
    if (trial->earlier != NULL && trial->standard.binding &&
        find_difference(trial->earlier, outcome->answers, &outcome->telling_query)) {
        return fault_set(fault, FAULT_THREADS, "answered differently on %d threads than on fewer", trial->threads[0]);
    }
    bool same = rerun(trial, worker, workload, 0, outcome, fault);
    for (size_t i = 1; same && i < trial->thread_counts; i++) {
        same = rerun(trial, worker, workload, trial->threads[i], outcome, fault);
    }
    return same;
}

Outcome trial_run(const Trial *trial, Worker *worker, Referee *referee) {
    const Consultation consultation = consult(trial, referee, 1);
    if (consultation.culprit != NULL) {
        return unjudged(trial, &consultation);
    }
    const Workload *workload = referee_workload(referee);
    g_autoptr(Answers) answers = answers_new();
    if (!worker_load(worker, workload, trial->timeout) || !worker_prepare(worker, trial->threads[0]) ||
        !worker_answer_sample(worker, workload->queries.count, trial->budget, answers)) {
        Outcome outcome = blamed(trial->variant, worker_fault(worker));
        outcome.telling_query = MIN(answers_count(answers), workload->queries.count - 1);
        return outcome;
    }
    Outcome outcome = trial_judge(trial, referee, answers);
    outcome.answers = g_steal_pointer(&answers);
    outcome.footprint = worker_footprint(worker);
    Fault fault;
    if (!trial->single_run && outcome.fault.kind == FAULT_NONE &&
        !stays_the_same(trial, worker, workload, &outcome, &fault)) {
        outcome_blame(&outcome, trial->variant, &fault);
        outcome.needs_reruns = true;
    }
    return outcome;
}

Referee *trial_add_updates(const Trial *trial, Worker *worker, Referee *referee, Outcome *outcome) {
    if (!trial->variant->updates || !outcome->passed || workload_has_updates(referee_workload(referee))) {
        return referee;
    }
    Referee *of_updates = referee_of_updates(referee);
    Trial sequence = *trial;
    sequence.earlier = NULL;
    sequence.single_run = true;
    g_auto(Outcome) updated = trial_run(&sequence, worker, of_updates);
    for (size_t step = 0; step < updated.checked; step++) {
        updated.updates += workload_is_update(referee_workload(of_updates), step);
    }
    outcome->updates = updated.updates;
    if (updated.passed || updated.set_aside) {
        return referee;
    }
    outcome_clear(outcome);
    *outcome = updated;
    updated.answers = NULL;
    return of_updates;
}
