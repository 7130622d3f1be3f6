#include "harness/check/referee.h"

#include "harness/check/judge.h"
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
// For starting a reference again and again on one input. A small case ends at its first death.
#define REVIVAL_SECONDS 5.0
#define BRIEF_SHARE 0.03

// One variant's answers, by which others are judged.
typedef struct Reference {
    const Variant *variant;
    Worker *worker;
    unsigned hints;   // the referee's count of them, when the worker got its last
    Answers *answers; // NULL until asked for
    double seconds;   // spent on them
    size_t sampled;   // of a deputy: the answers that were found to be the reference's
    Fault fault;
    Fault death; // the first
    bool is_down;
    double revived_until;
} Reference;

struct Referee {
    const GPtrArray *roster;
    Purpose purpose; // of its workers
    const Workload *workload;
    double budget, timeout;
    double brief_timeout;
    GPtrArray *references; // those that have been asked
    Workload *sequence;    // of updates and queries; NULL until asked for
    Referee *of_sequence;
    Workload *const *expected;
    size_t expected_count;
    unsigned hints;
};

static void reference_free(void *data) {
    Reference *reference = data;
    worker_free(reference->worker);
    answers_free(reference->answers);
    g_free(reference);
}

Referee *referee_new(const GPtrArray *roster, Purpose purpose) {
    Referee *referee = g_new(Referee, 1);
    *referee = (Referee){roster, purpose, .references = g_ptr_array_new_with_free_func(reference_free)};
    return referee;
}

void referee_free(Referee *referee) {
    if (referee != NULL) {
        g_ptr_array_unref(referee->references);
        workload_free(referee->sequence);
        referee_free(referee->of_sequence);
        g_free(referee);
    }
}

void referee_turn_to(Referee *referee, const Workload *workload, double budget, double timeout) {
    referee->workload = workload;
    referee->budget = budget;
    referee->timeout = timeout;
    g_clear_pointer(&referee->sequence, workload_free);
    FOR_EACH (Reference, reference, referee->references) {
        g_clear_pointer(&reference->answers, answers_free);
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
        referee->of_sequence =
            referee->of_sequence != NULL ? referee->of_sequence : referee_new(referee->roster, referee->purpose);
        referee_turn_to(referee->of_sequence, referee->sequence, referee->budget, referee->timeout);
    }
    return referee->of_sequence;
}

void referee_expect(Referee *referee, Workload *const *workloads, size_t count) {
    referee->expected = workloads;
    referee->expected_count = count;
    referee->hints++;
}

double referee_brief_timeout(const Referee *referee) {
    return referee->brief_timeout;
}

static double timeout_for(const Referee *referee, const Variant *variant) {
    return !variant_is_guest(variant)   ? fmax(referee->timeout, default_timeout(referee->workload))
           : referee->brief_timeout > 0 ? referee->brief_timeout
                                        : referee->timeout;
}

// A new process could not take up a sequence of updates.
static void note_fault(Referee *referee, Reference *reference) {
    const Fault *fault = worker_fault(reference->worker);
    const Workload *workload = referee->workload;
    if (!variant_is_guest(reference->variant) || fault->kind == FAULT_HARNESS || workload_has_updates(workload)) {
        reference->fault = *fault;
        return;
    }
    if (reference->death.kind == FAULT_NONE) {
        reference->death = *fault;
        reference->revived_until = referee->expected_count > 0 ? 0 : clock_seconds() + REVIVAL_SECONDS;
    }
    if (fault->kind == FAULT_HANG && reference->variant->origin != ORIGIN_COMMAND) {
        referee->brief_timeout =
            fmin(BRIEF_SHARE * default_timeout(workload), referee->timeout > 0 ? referee->timeout : INFINITY);
    }
    reference->is_down = true;
    if (worker_suspects(reference->worker) > 1) {
        reference->revived_until = fmax(reference->revived_until, clock_seconds() + REVIVAL_SECONDS);
    } else if (answers_count(reference->answers) < workload->queries.count) {
        answers_append(reference->answers, fault_answer(fault->kind), NULL);
    }
}

// Goes on until there are `count` answers, or `budget` seconds have been spent on all of them.
static void extend(Referee *referee, Reference *reference, size_t count, double budget) {
    for (bool died = true; died && reference->fault.kind == FAULT_NONE && answers_count(reference->answers) < count;) {
        const double start = clock_seconds();
        if (reference->is_down ? start > reference->revived_until : reference->seconds >= budget) {
            return;
        }
        died = (reference->is_down && !worker_resume(reference->worker, timeout_for(referee, reference->variant))) ||
               !worker_answer(reference->worker, count, budget - reference->seconds, reference->answers);
        reference->is_down = false;
        if (died) {
            note_fault(referee, reference);
        } else {
            reference->seconds += clock_seconds() - start;
        }
    }
}

static Reference *find_reference(Referee *referee, const Variant *variant) {
    FOR_EACH (Reference, each, referee->references) {
        if (each->variant == variant) {
            return each;
        }
    }
    Reference *reference = g_new(Reference, 1);
    *reference = (Reference){variant, .worker = worker_new(variant, referee->purpose)};
    list_add(referee->references, reference);
    return reference;
}

static Reference *start(Referee *referee, const Variant *variant, size_t count, double budget) {
    Reference *reference = find_reference(referee, variant);
    if (reference->answers != NULL) {
        return reference;
    }
    const Workload *workload = referee->workload;
    const bool threaded = !variant_is_guest(variant) && workload_size(workload) >= THREADED_INPUT_SIZE;
    const double timeout = timeout_for(referee, variant);
    Worker *worker = reference->worker;
    if (reference->hints != referee->hints) {
        static const int32_t one_run[] = {1};
        worker_expect(worker, referee->expected, referee->expected_count, one_run, 1);
    }
    *reference = (Reference){variant, worker, referee->hints, .answers = answers_new()};
    const bool ready =
        worker_load(worker, workload, timeout) && worker_prepare(worker, threaded ? topology_cores() : 1);
    const double begun = clock_seconds();
    if (ready && worker_answer_sample(worker, count, budget, reference->answers)) {
        reference->seconds = clock_seconds() - begun;
    } else {
        note_fault(referee, reference);
        extend(referee, reference, count, budget);
    }
    return reference;
}

bool referee_dies_among(Referee *referee, const Variant *variant, size_t first, size_t count) {
    if (!variant_is_guest(variant)) {
        return false;
    }
    const size_t end = MIN(first + count, referee->workload->queries.count);
    Reference *reference = start(referee, variant, end, referee->budget);
    const double usual = reference->revived_until;
    reference->revived_until = clock_seconds() + REVIVAL_SECONDS;
    extend(referee, reference, end, reference->seconds + REVIVAL_SECONDS);
    reference->revived_until = usual;
    bool dies = false;
    for (size_t query = first; query < MIN(end, answers_count(reference->answers)); query++) {
        dies = dies || fault_is_death(answer_fault(answers_at(reference->answers, query)));
    }
    return dies;
}

Workload *referee_survivors(Referee *referee, const Variant *variant) {
    const Workload *workload = referee->workload;
    const Reference *reference =
        variant_is_guest(variant) ? start(referee, variant, workload->queries.count, referee->budget) : NULL;
    if (reference == NULL || reference->death.kind == FAULT_NONE) {
        return NULL;
    }
    Workload *survivors = workload_slice(workload, 0, 0);
    for (size_t query = 0; query < answers_count(reference->answers); query++) {
        if (!fault_is_death(answer_fault(answers_at(reference->answers, query)))) {
            array_append(&survivors->queries, workload_query(workload, query), 1, NULL);
        }
    }
    return survivors;
}

// No variant vouches for itself.
static const Variant *find_deputy(const GPtrArray *roster, const Variant *reference, const Variant *variant) {
    Words names = reference == roster_reference_of(roster, reference->contract) ? reference->problem->deputies : NULL;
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
                                       .exact = reference->answers,
                                       .contract = variant->contract};
        const Verdicts verdicts = judge_answers(&comparison, 0, deputy->sampled, 0);
        if (!verdicts_pass(&verdicts, VERDICT_BIT(VERDICT_IDENTICAL))) {
            fault_set(&deputy->fault, FAULT_HARNESS, "its answers differ");
        }
    }
    return deputy;
}

static void gather(Referee *referee, Reference *reference, size_t wanted, double budget, bool overdraw) {
    extend(referee, reference, wanted, budget);
    extend(referee, reference, overdraw ? MIN(wanted, ENOUGH_QUERIES) : 0,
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
        gather(referee, deputy, wanted, referee->budget, overdraw);
        if (deputy->fault.kind == FAULT_NONE) {
            return deputy;
        }
        warn_user("%s cannot stand in for %s, so fewer queries are judged: %s", substitute->name, named->name,
                  deputy->fault.detail);
    }
    gather(referee, reference, wanted, referee->budget, overdraw && named != variant);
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
                              .fault = exact->fault.kind != FAULT_NONE ? &exact->fault : &judge->death};
}
