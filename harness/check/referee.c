#include "harness/check/referee.h"

#include "harness/system/clock.h"
#include "harness/system/topology.h"
#include "harness/worker/roster.h"

#include <math.h>

// Below this input size, waking threads costs more than they save.
#define THREADED_INPUT_SIZE 2000
// Of the budget, for a reference that has a deputy.
#define SAMPLE_SHARE 0.25
#define OVERDRAFT_SECONDS 4.0
#define OVERDRAFT_BUDGETS 8
#define ENOUGH_QUERIES 2048U

// One variant's answers, by which others are judged.
typedef struct Reference {
    const Variant *variant;
    Worker *worker;
    unsigned hints;   // the referee's count of them, when the worker got its last
    Answers *answers; // NULL until asked for
    double seconds;   // spent on them
    size_t sampled;   // of a deputy: the answers that were found to be the reference's
    Fault fault;
} Reference;

struct Referee {
    const GPtrArray *roster;
    const Workload *workload;
    double budget, timeout;
    Reference *references; // one for each variant of the roster
    Workload *sequence;    // of updates and queries; NULL until asked for
    Referee *of_sequence;
    Workload *const *expected;
    size_t expected_count;
    unsigned hints;
};

Referee *referee_new(const GPtrArray *roster) {
    Referee *referee = g_new(Referee, 1);
    *referee = (Referee){.roster = roster, .references = g_new0(Reference, roster->len)};
    return referee;
}

void referee_free(Referee *referee) {
    while (referee != NULL) {
        for (guint i = 0; i < referee->roster->len; i++) {
            worker_free(referee->references[i].worker);
            answers_free(referee->references[i].answers);
        }
        g_free(referee->references);
        workload_free(referee->sequence);
        g_autofree const Referee *spent = referee;
        referee = spent->of_sequence;
    }
}

void referee_turn_to(Referee *referee, const Workload *workload, double budget, double timeout) {
    referee->workload = workload;
    referee->budget = budget;
    referee->timeout = timeout;
    g_clear_pointer(&referee->sequence, workload_free);
    for (guint i = 0; i < referee->roster->len; i++) {
        g_clear_pointer(&referee->references[i].answers, answers_free);
    }
}

void referee_set_budget(Referee *referee, double budget) {
    referee->budget = budget;
}

const Workload *referee_workload(const Referee *referee) {
    return referee->workload;
}

Referee *referee_of_updates(Referee *referee) {
    if (referee->sequence == NULL) {
        const Workload *workload = referee->workload;
        g_autoptr(GBytes) queries =
            g_bytes_new_static(workload->queries.items, workload->queries.count * workload->queries.item_size);
        referee->sequence = workload->problem->updates->draw_sequence(workload, &(Random){g_bytes_hash(queries)});
        referee->of_sequence = referee->of_sequence != NULL ? referee->of_sequence : referee_new(referee->roster);
        referee_turn_to(referee->of_sequence, referee->sequence, referee->budget, referee->timeout);
    }
    return referee->of_sequence;
}

void referee_expect(Referee *referee, Workload *const *workloads, size_t count) {
    referee->expected = workloads;
    referee->expected_count = count;
    referee->hints++;
}

// Goes on until there are `count` answers, or `budget` seconds have been spent on all of them.
static void extend(Reference *reference, size_t count, double budget) {
    if (reference->fault.kind == FAULT_NONE && reference->seconds < budget) {
        const double start = clock_seconds();
        if (!worker_answer(reference->worker, count, budget - reference->seconds, reference->answers)) {
            reference->fault = *worker_fault(reference->worker);
        }
        reference->seconds += clock_seconds() - start;
    }
}

static Reference *start(Referee *referee, const Variant *variant, size_t count, double budget) {
    guint index = 0;
    g_ptr_array_find((GPtrArray *)referee->roster, variant, &index);
    Reference *reference = &referee->references[index];
    if (reference->answers != NULL) {
        return reference;
    }
    const Workload *workload = referee->workload;
    const bool guest = variant_is_guest(variant);
    const bool large = workload_size(workload) >= THREADED_INPUT_SIZE;
    const double timeout = guest ? referee->timeout : fmax(referee->timeout, default_timeout(workload));
    Worker *worker = reference->worker != NULL ? reference->worker : worker_new(variant, PURPOSE_CHECK);
    if (reference->hints != referee->hints) {
        static const int32_t one_run[] = {1};
        worker_expect(worker, referee->expected, referee->expected_count, one_run, 1, timeout);
    }
    *reference = (Reference){variant, worker, referee->hints, .answers = answers_new()};
    const bool ready = worker_load(reference->worker, workload, timeout) &&
                       worker_prepare(reference->worker, large && !guest ? topology_cores() : 1);
    const double begun = clock_seconds();
    if (!ready || !worker_answer_sample(reference->worker, count, budget, reference->answers)) {
        reference->fault = *worker_fault(reference->worker);
    }
    reference->seconds = clock_seconds() - begun;
    return reference;
}

// No variant vouches for itself.
static const Variant *find_deputy(const GPtrArray *roster, const Variant *reference, const Variant *variant) {
    const char *const *names =
        reference == roster_reference_of(roster, reference->contract) ? reference->problem->deputies : NULL;
    for (; names != NULL && *names != NULL; names++) {
        const Variant *deputy = roster_find(roster, *names, NULL);
        if (deputy != NULL && deputy != variant && deputy->contract == reference->contract) {
            return deputy;
        }
    }
    return NULL;
}

static Reference *start_deputy(Referee *referee, const Variant *variant, const Reference *reference) {
    const size_t sample = answers_count(reference->answers);
    Reference *deputy = start(referee, variant, sample, INFINITY);
    if (deputy->fault.kind == FAULT_NONE && deputy->sampled == 0) {
        deputy->sampled = MIN(sample, answers_count(deputy->answers));
        const Comparison comparison = {.workload = referee->workload,
                                       .variant_name = variant->name,
                                       .reference_name = reference->variant->name,
                                       .answers = deputy->answers,
                                       .reference = reference->answers,
                                       .exact = reference->answers};
        const Verdicts verdicts = judge_answers(&comparison, 0, deputy->sampled, 0);
        if (verdicts_gravest(&verdicts) != VERDICT_IDENTICAL) {
            fault_set(&deputy->fault, FAULT_HARNESS, "its answers differ");
        }
    }
    return deputy;
}

static void gather(Reference *reference, size_t wanted, double budget, bool overdraw) {
    extend(reference, wanted, budget);
    extend(reference, overdraw ? MIN(wanted, ENOUGH_QUERIES) : 0,
           budget + fmin(OVERDRAFT_SECONDS, OVERDRAFT_BUDGETS * budget));
}

// The reference itself, or its deputy.
static const Reference *choose_judge(Referee *referee, const Variant *named, const Variant *variant, size_t wanted,
                                     bool overdraw) {
    const Variant *substitute = find_deputy(referee->roster, named, variant);
    Reference *reference = start(referee, named, referee->workload->queries.count,
                                 referee->budget * (substitute != NULL ? SAMPLE_SHARE : 1));
    if (reference->fault.kind != FAULT_NONE || answers_count(reference->answers) >= wanted) {
        return reference;
    }
    if (substitute != NULL) {
        Reference *deputy = start_deputy(referee, substitute, reference);
        gather(deputy, wanted, referee->budget, overdraw);
        if (deputy->fault.kind == FAULT_NONE) {
            return deputy;
        }
        warn_user("%s cannot stand in for %s, so fewer queries are judged: %s", substitute->name, named->name,
                  deputy->fault.detail);
    }
    gather(reference, wanted, referee->budget, overdraw && named != variant);
    return reference;
}

ReferenceAnswers referee_ask(Referee *referee, const Variant *reference, const Variant *variant, size_t wanted,
                             bool overdraw) {
    const Reference *judge = choose_judge(referee, reference, variant, wanted, overdraw);
    const Reference *exact = judge;
    if (referee->workload->problem->answers.needs_exact && judge->fault.kind == FAULT_NONE) {
        exact = choose_judge(referee, roster_find_reference(referee->roster, "exact", NULL), variant,
                             MIN(wanted, answers_count(judge->answers)), overdraw);
    }
    return (ReferenceAnswers){.comparison = {.workload = referee->workload,
                                             .variant_name = variant->name,
                                             .reference_name = reference->name,
                                             .contract = reference->contract,
                                             .reference = judge->answers,
                                             .exact = exact->answers},
                              .count = MIN(answers_count(judge->answers), answers_count(exact->answers)),
                              .deputy = judge->variant != reference ? judge->variant : NULL,
                              .sampled = judge->sampled,
                              .culprit = exact->fault.kind != FAULT_NONE ? exact->variant : NULL,
                              .fault = &exact->fault};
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
            continue;
        }
        if (query < first) {
            continue;
        }
        if (answer_fault(answers_at(now.reference, query)) != FAULT_NONE) {
            verdicts.set_aside++;
            continue;
        }
        Tally one = {.tolerance = tolerance};
        uint64_t counts[ALL_VERDICTS] = {0};
        if (answer_fault(answers_at(now.answers, query)) != FAULT_NONE) {
            counts[VERDICT_WORSE] = 1;
        } else {
            now.workload->problem->answers.judge(&now, query, &one);
            tally_merge(&verdicts.tally, &one);
            memcpy(counts, one.counts, sizeof one.counts);
        }
        for (int verdict = 0; verdict < ALL_VERDICTS; verdict++) {
            if (counts[verdict] > 0 && (verdicts.counts[verdict] == 0 || one.error_max > largest[verdict])) {
                largest[verdict] = one.error_max;
                verdicts.queries[verdict] = query;
            }
            verdicts.counts[verdict] += counts[verdict];
        }
    }
    return verdicts;
}

Verdict verdicts_gravest(const Verdicts *verdicts) {
    int verdict = ALL_VERDICTS - 1;
    while (verdict > VERDICT_IDENTICAL && verdicts->counts[verdict] == 0) {
        verdict--;
    }
    return (Verdict)verdict;
}
