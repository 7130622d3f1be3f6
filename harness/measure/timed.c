#include "harness/measure/timed.h"

#include "harness/results/gate.h"

static GArray *samples_new(void) {
    return g_array_new(false, false, sizeof(Sample));
}

TimedVariant timed_variant_new(const Variant *variant, Measurement *measurement) {
    return (TimedVariant){.trial = {variant, .threads = &measurement->threads, .thread_counts = 1},
                          .measurement = measurement,
                          .digests = g_array_new(false, false, sizeof(uint64_t)),
                          .preparations = samples_new(),
                          .batches = samples_new(),
                          .openings = samples_new(),
                          .first_passes = samples_new(),
                          .singles = g_array_new(false, false, sizeof(QueryTime))};
}

void timed_variant_clear(void *data) {
    TimedVariant *timed = data;
    worker_free(timed->worker);
    answers_free(timed->answers);
    GArray *arrays[] = {timed->digests,  timed->preparations, timed->batches,
                        timed->openings, timed->first_passes, timed->singles};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) {
        g_array_unref(arrays[i]);
    }
}

Judgement judgement_of(const Outcome *outcome, const Trial *trial) {
    return (Judgement){.against = g_strdup(trial->standard.name),
                       .strict = trial->standard.strict,
                       .tolerance = trial->standard.tolerance,
                       .verdict = outcome->verdict,
                       .tally = outcome->tally,
                       .queries = outcome->checked,
                       .detail = outcome->fault.kind != FAULT_NONE ? outcome_explain(outcome, trial->variant) : NULL};
}

void timed_record(TimedVariant *timed, const Outcome *outcome) {
    Measurement *measurement = timed->measurement;
    g_free(measurement->check.against);
    g_free(measurement->check.detail);
    measurement->check = judgement_of(outcome, &timed->trial);
    measurement->passed = outcome->passed;
    if (!outcome->passed) {
        g_array_set_size(measurement->prepare, 0);
        g_array_set_size(measurement->query, 0);
        g_clear_pointer(&timed->worker, worker_free);
    }
}

static bool blame(TimedVariant *timed, FaultKind kind, const char *detail) {
    Outcome outcome = {.tally = timed->measurement->check.tally, .checked = timed->measurement->check.queries};
    Fault fault;
    fault_set(&fault, kind, "while it was timed, %s", detail);
    outcome_blame(&outcome, timed->trial.variant, &fault);
    timed_record(timed, &outcome);
    return false;
}

bool timed_fail(TimedCase *all, TimedVariant *timed) {
    const Fault fault = *worker_fault(timed->worker);
    if (fault.kind == FAULT_HARNESS && all->error == NULL) {
        set_error(&all->error, "%s: %s: %s", all->measured->input, timed->measurement->variant, fault.detail);
    }
    return blame(timed, fault.kind, fault.detail);
}

void timed_warn(const TimedVariant *timed, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *warning = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!g_ptr_array_find_with_equal_func(timed->measurement->warnings, warning, g_str_equal, NULL)) {
        g_ptr_array_add(timed->measurement->warnings, g_steal_pointer(&warning));
    }
}

static void digest_new_answers(TimedVariant *timed) {
    while (timed->digests->len < answers_count(timed->answers)) {
        const Answer answer = answers_at(timed->answers, timed->digests->len);
        const uint64_t digest = answer_digest(answer);
        g_array_append_val(timed->digests, digest);
        timed->largest_answer = MAX(timed->largest_answer, answer.size);
    }
}

void timed_digest(const TimedCase *all, TimedVariant *timed) {
    if (timed->measurement->passed) {
        digest_new_answers(timed);
    }
    if (!timed->measurement->passed || timed->measurement->check.queries == all->workload->queries.count) {
        g_clear_pointer(&timed->answers, answers_free);
    }
}

size_t timed_extend_pool(const TimedCase *all, const TimedVariant *timed, size_t wanted) {
    const size_t judged = timed->measurement->check.queries;
    wanted = MIN(wanted, all->workload->queries.count);
    if (wanted <= judged) {
        return judged;
    }
    const Trial *trial = &timed->trial;
    // A gate cannot hold on few queries, so for those a slow reference has its patience.
    if (all->limits != NULL && gate_has_limits(all->limits)) {
        referee_set_budget(all->referee, all->pace->patience);
        referee_consult(all->referee, trial->standard.reference, trial->variant,
                        MIN(wanted, (size_t)2 * ENOUGH_TIMED_QUERIES), false);
        referee_set_budget(all->referee, all->pace->check_seconds);
    }
    const Consultation more = referee_consult(all->referee, trial->standard.reference, trial->variant, wanted, true);
    return more.culprit == NULL ? MAX(more.count, judged) : judged;
}

bool timed_confirm(const TimedCase *all, TimedVariant *timed, size_t query, uint64_t digest) {
    if (digest == g_array_index(timed->digests, uint64_t, query)) {
        return true;
    }
    if (!timed->trial.standard.binding) {
        timed_warn(timed, "gave other answers while it was timed than those whose errors are shown");
        return true;
    }
    const Workload *workload = all->workload;
    g_autofree char *which = workload->problem->describe_query(workload->input, workload_query(workload, query));
    g_autofree char *detail = g_strdup_printf("answered differently than before: %s", which);
    return blame(timed, FAULT_UNREPEATABLE, detail);
}

bool timed_batch(TimedCase *all, TimedVariant *timed, size_t warm_up, Sample *sample) {
    const size_t first = sample->first_query;
    const size_t known = timed->digests->len;
    g_autofree uint64_t *digests = first <= known ? g_new(uint64_t, sample->queries) : NULL;
    g_autoptr(Answers) answers = first <= known && first + sample->queries > known ? answers_new() : NULL;
    const TimedBatch batch = {warm_up, all->cold && warm_up > 0, timed->largest_answer, digests, answers};
    if (!worker_time_queries(timed->worker, &batch, sample)) {
        return timed_fail(all, timed);
    }
    for (size_t query = known; answers != NULL && query < first + sample->queries; query++) {
        if (!answers_append(timed->answers, answers_at(answers, query - first),
                            all->error == NULL ? &all->error : NULL)) {
            return blame(timed, FAULT_HARNESS, "out of memory");
        }
        digest_new_answers(timed);
    }
    for (size_t i = 0; digests != NULL && i < sample->queries; i++) {
        if (!timed_confirm(all, timed, first + i, digests[i])) {
            return false;
        }
    }
    return true;
}

void timed_judge(const TimedCase *all, TimedVariant *timed) {
    if (timed->measurement->passed && timed->digests->len > timed->measurement->check.queries) {
        const Outcome outcome = trial_judge(&timed->trial, all->referee, timed->answers);
        timed_record(timed, &outcome);
    }
}
