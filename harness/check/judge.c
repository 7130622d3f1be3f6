#include "harness/check/judge.h"

#include <math.h>

// Where a side has no answer. `identical` stands for no verdict.
static Verdict judge_faults(FaultKind reference, FaultKind variant) {
    if (fault_is_death(variant)) {
        return fault_is_death(reference) ? VERDICT_IDENTICAL : fault_verdict(variant);
    }
    return fault_is_death(reference) ? VERDICT_MENDS
           : reference == variant    ? VERDICT_IDENTICAL
           : variant == FAULT_NONE   ? VERDICT_ACCEPTS
                                     : VERDICT_WORSE;
}

static void add_verdict(Verdicts *verdicts, double *largest, size_t query, int verdict, uint64_t count, double error) {
    if (count > 0 && (verdicts->counts[verdict] == 0 || error > largest[verdict])) {
        largest[verdict] = error;
        verdicts->queries[verdict] = query;
    }
    verdicts->counts[verdict] += count;
}

static void judge_query(const Comparison *comparison, size_t query, double tolerance, Verdicts *verdicts,
                        double *largest) {
    const Answer reference = answers_at(comparison->reference, query);
    const Answer answer = answers_at(comparison->answers, query);
    if (answer_fault(reference) != FAULT_NONE || answer_fault(answer) != FAULT_NONE) {
        const Verdict verdict = judge_faults(answer_fault(reference), answer_fault(answer));
        verdicts->set_aside += verdict == VERDICT_IDENTICAL;
        verdicts->lost += verdict == VERDICT_WORSE;
        add_verdict(verdicts, largest, query, (int)verdict, verdict != VERDICT_IDENTICAL, INFINITY);
        return;
    }
    Tally one = {.tolerance = tolerance};
    comparison->workload->problem->answers.judge(comparison, query, &one);
    if (comparison->same_bytes && tally_verdict(&one) == VERDICT_IDENTICAL && !answers_equal(answer, reference)) {
        one.counts[VERDICT_IDENTICAL] -= one.counts[VERDICT_IDENTICAL] > 0;
        one.counts[VERDICT_TIE]++;
    }
    tally_merge(&verdicts->tally, &one);
    verdicts->evidence += answer.size > 0 || reference.size > 0;
    const bool is_lost = answer.size == 0 && one.counts[VERDICT_WORSE] > 0;
    verdicts->lost += is_lost;
    for (int verdict = 0; verdict < ANSWER_VERDICTS; verdict++) {
        add_verdict(verdicts, largest, query, verdict, one.counts[verdict], is_lost ? INFINITY : one.error_max);
    }
}

Verdicts judge_answers(const Comparison *comparison, size_t first, size_t end, double tolerance) {
    Verdicts verdicts = {.set_aside = 0};
    double largest[ALL_VERDICTS] = {0};
    Comparison now = *comparison;
    g_autoptr(Workload) updated = NULL;
    for (size_t query = 0; query < end; query++) {
        if (workload_is_update(now.workload, query)) {
            Workload *next = workload_updated(now.workload, query, 1);
            workload_free(updated);
            now.workload = updated = next;
        } else if (query >= first) {
            judge_query(&now, query, tolerance, &verdicts, largest);
        }
    }
    return verdicts;
}

bool verdicts_pass(const Verdicts *verdicts, unsigned allowed) {
    bool passes = true;
    for (int verdict = 0; verdict < ALL_VERDICTS; verdict++) {
        passes = passes && (verdicts->counts[verdict] == 0 || (allowed & VERDICT_BIT(verdict)) != 0);
    }
    return passes;
}
