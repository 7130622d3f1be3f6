#include "harness/check/referee.h"

#include "harness/system/topology.h"

#include <math.h>

// Below this input size, waking threads costs more than they save.
#define THREADED_INPUT_SIZE 2000

typedef struct Opinion {
    Worker *worker;
    Answers *answers; // NULL until asked for
    Fault fault;
} Opinion;

struct Referee {
    const GPtrArray *roster;
    const Workload *workload;
    double budget, timeout;
    Opinion *opinions; // one per variant of the roster
};

Referee *referee_new(const GPtrArray *roster) {
    Referee *referee = g_new(Referee, 1);
    *referee = (Referee){.roster = roster, .opinions = g_new0(Opinion, roster->len)};
    return referee;
}

void referee_free(Referee *referee) {
    for (guint i = 0; i < referee->roster->len; i++) {
        worker_free(referee->opinions[i].worker);
        answers_free(referee->opinions[i].answers);
    }
    g_free(referee->opinions);
    g_free(referee);
}

void referee_turn_to(Referee *referee, const Workload *workload, double budget, double timeout) {
    referee->workload = workload;
    referee->budget = budget;
    referee->timeout = timeout;
    for (guint i = 0; i < referee->roster->len; i++) {
        g_clear_pointer(&referee->opinions[i].answers, answers_free);
    }
}

const Workload *referee_workload(const Referee *referee) {
    return referee->workload;
}

static const Opinion *get_opinion(Referee *referee, const Variant *reference) {
    guint index = 0;
    g_ptr_array_find((GPtrArray *)referee->roster, reference, &index);
    Opinion *opinion = &referee->opinions[index];
    if (opinion->answers != NULL) {
        return opinion;
    }
    const Workload *workload = referee->workload;
    const bool guest = variant_is_guest(reference);
    const bool large = workload->problem->input_size(workload->input) >= THREADED_INPUT_SIZE;
    const double timeout = guest ? referee->timeout : fmax(referee->timeout, default_timeout(workload));
    opinion->worker = opinion->worker != NULL ? opinion->worker : worker_new(reference, PURPOSE_CHECK);
    opinion->answers = answers_new();
    const bool answered =
        worker_load(opinion->worker, workload, timeout) &&
        worker_prepare(opinion->worker, large && !guest ? topology_cores() : 1) &&
        worker_answer_sample(opinion->worker, workload->queries.count, referee->budget, opinion->answers);
    opinion->fault = answered ? (Fault){.kind = FAULT_NONE} : *worker_fault(opinion->worker);
    return opinion;
}

const Variant *referee_consult(Referee *referee, const Variant *reference, Comparison *comparison, size_t *count,
                               Fault *fault) {
    const Problem *problem = referee->workload->problem;
    const Variant *exact = problem->judge_needs_exact ? roster_find_reference(referee->roster, "exact", NULL) : NULL;
    const Variant *consulted[] = {reference, exact};
    const Answers *answers[] = {NULL, NULL};
    *count = referee->workload->queries.count;
    for (size_t i = 0; i < (exact != NULL ? 2U : 1U); i++) {
        const Opinion *opinion = get_opinion(referee, consulted[i]);
        if (opinion->fault.kind != FAULT_NONE) {
            *fault = opinion->fault;
            return consulted[i];
        }
        answers[i] = opinion->answers;
        *count = MIN(*count, answers_count(answers[i]));
    }
    *comparison = (Comparison){
        .workload = referee->workload, .reference_name = reference->name, .reference = answers[0], .exact = answers[1]};
    return NULL;
}

size_t judge_answers(const Comparison *comparison, size_t count, Tally *tally) {
    *tally = (Tally){.sized = 0};
    Tally worst = {.sized = 0};
    size_t worst_query = 0;
    for (size_t query = 0; query < count; query++) {
        Tally one = {.sized = 0};
        comparison->workload->problem->judge(comparison, query, &one);
        tally_merge(tally, &one);
        const Verdict verdict = tally_verdict(&one);
        if (verdict > tally_verdict(&worst) || (verdict == tally_verdict(&worst) && one.error_max > worst.error_max)) {
            worst = one;
            worst_query = query;
        }
    }
    return worst_query;
}
