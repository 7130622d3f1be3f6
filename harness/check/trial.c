#include "harness/check/trial.h"

#include <math.h>

bool standard_for(const GPtrArray *roster, const Variant *variant, const char *against, bool strict, Standard *standard,
                  GError **error) {
    const bool approximate = variant->contract->reference == NULL;
    const char *name = against != NULL ? against : approximate ? "exact" : variant->contract->name;
    const Variant *reference = roster_find_reference(roster, name, error);
    if (reference == NULL) {
        return false;
    }
    const Contract *contract = find_contract(variant->problem, name, NULL);
    *standard = (Standard){.reference = reference,
                           .name = contract != NULL ? contract->name : reference->name,
                           .strict = strict || (variant->origin == ORIGIN_BUILT_IN && contract == variant->contract),
                           .binding = !approximate || against != NULL};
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
        return tally_describe(&outcome->tally, variant->problem->answer_noun, variant->problem->error_unit);
    }
    if (outcome->culprit != variant) {
        return g_strdup_printf("not judged: the reference %s %s", outcome->culprit->name, outcome->fault.detail);
    }
    return g_strdup(outcome->fault.detail);
}

bool outcome_is_fair(const Outcome *outcome, const char *input, GError **error) {
    return outcome->fault.kind != FAULT_HARNESS ||
           FAIL(error, "%s: %s: %s", input, outcome->culprit->name, outcome->fault.detail);
}

static Outcome blamed(const Variant *culprit, const Fault *fault) {
    Outcome outcome = {.footprint = {-1, -1, -1, -1, 0}};
    outcome_blame(&outcome, culprit, fault);
    return outcome;
}

Outcome trial_judge(const Trial *trial, Referee *referee, const Answers *answers) {
    Outcome outcome = {.culprit = trial->variant};
    Comparison comparison;
    Fault fault;
    const Variant *culprit = referee_consult(referee, trial->standard.reference, &comparison, &outcome.checked, &fault);
    if (culprit != NULL) {
        outcome_blame(&outcome, culprit, &fault);
        return outcome;
    }
    comparison.variant_name = trial->variant->name;
    comparison.answers = answers;
    outcome.checked = MIN(outcome.checked, answers_count(answers));
    outcome.telling_query = judge_answers(&comparison, outcome.checked, &outcome.tally);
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

// Asks again, after preparing again unless `threads` is 0.
static bool rerun(const Trial *trial, Worker *worker, int32_t threads, Outcome *outcome, Fault *fault) {
    g_autoptr(Answers) answers = answers_new();
    if ((threads > 0 && !worker_prepare(worker, threads)) ||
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

static bool stays_the_same(const Trial *trial, Worker *worker, Outcome *outcome, Fault *fault) {
    if (trial->earlier != NULL && trial->standard.binding &&
        find_difference(trial->earlier, outcome->answers, &outcome->telling_query)) {
        return fault_set(fault, FAULT_THREADS, "answered differently on %d threads than on fewer", trial->threads[0]);
    }
    bool same = rerun(trial, worker, 0, outcome, fault);
    for (size_t i = 1; same && i < trial->thread_counts; i++) {
        same = rerun(trial, worker, trial->threads[i], outcome, fault);
    }
    return same;
}

Outcome trial_run(const Trial *trial, Worker *worker, Referee *referee) {
    Comparison comparison;
    size_t count = 0;
    Fault fault;
    const Variant *culprit = referee_consult(referee, trial->standard.reference, &comparison, &count, &fault);
    if (culprit != NULL) {
        return blamed(culprit, &fault);
    }
    g_autoptr(Answers) answers = answers_new();
    if (!worker_load(worker, referee_workload(referee), trial->timeout) || !worker_prepare(worker, trial->threads[0]) ||
        !worker_answer_sample(worker, count, trial->budget, answers)) {
        Outcome outcome = blamed(trial->variant, worker_fault(worker));
        outcome.telling_query = MIN(answers_count(answers), count - 1);
        return outcome;
    }
    Outcome outcome = trial_judge(trial, referee, answers);
    outcome.answers = g_steal_pointer(&answers);
    outcome.footprint = worker_footprint(worker);
    if (!trial->single_run && !stays_the_same(trial, worker, &outcome, &fault)) {
        outcome_blame(&outcome, trial->variant, &fault);
        outcome.needs_reruns = true;
    }
    return outcome;
}
