#include "harness/check/diagnosis.h"

#include "harness/check/counterexample.h"
#include "harness/check/shrink.h"

#include <math.h>

#define CONFIRMATION_SECONDS 5.0

enum {
    MOST_STEPS_LISTED = 8
};

// Some of the queries with both sides' answers, on the input as the updates before them have left it.
typedef struct Excerpt {
    Comparison comparison;
    Workload *workload;
    Answers *answers[3];
} Excerpt;

static void excerpt_clear(Excerpt *excerpt) {
    workload_free(excerpt->workload);
    for (size_t i = 0; i < G_N_ELEMENTS(excerpt->answers); i++) {
        answers_free(excerpt->answers[i]);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Excerpt, excerpt_clear)

// The telling query alone, or else all that were answered. False if the reference has failed, or memory.
static bool make_excerpt(const Trial *trial, Referee *referee, const Outcome *outcome, bool alone, Excerpt *excerpt) {
    const size_t first = alone ? outcome->telling_query : 0;
    const Consultation consultation =
        referee_consult(referee, trial->standard.reference, trial->variant, MAX(outcome->checked, first + 1), true);
    if (consultation.culprit != NULL || consultation.count <= first) {
        return false;
    }
    const size_t count = alone ? 1 : outcome->answers != NULL ? outcome->checked : consultation.count;
    g_autoptr(Workload) updated = workload_updated(referee_workload(referee), 0, first);
    excerpt->comparison = consultation.comparison;
    excerpt->comparison.workload = excerpt->workload = workload_slice(updated, first, count);
    excerpt->comparison.answers = outcome->answers;
    const Answers **sides[] = {&excerpt->comparison.answers, &excerpt->comparison.reference,
                               &excerpt->comparison.exact};
    for (size_t i = 0; first > 0 && i < G_N_ELEMENTS(sides); i++) {
        if (*sides[i] != NULL) {
            const Answer answer = answers_at(*sides[i], first);
            *sides[i] = excerpt->answers[i] = answers_new();
            if (!answers_append(excerpt->answers[i], answer, NULL)) {
                return false;
            }
        }
    }
    return !workload_is_update(excerpt->workload, 0);
}

static Picture *draw_differences(const Trial *trial, Referee *referee, const Outcome *outcome) {
    const Workload *workload = referee_workload(referee);
    g_auto(Excerpt) excerpt = {0};
    return workload->problem->picture != NULL &&
                   make_excerpt(trial, referee, outcome, workload_has_updates(workload), &excerpt)
               ? workload->problem->picture(&excerpt.comparison, NULL)
               : NULL;
}

char *sketch_differences(const Trial *trial, Referee *referee, const Outcome *outcome) {
    const Workload *workload = referee_workload(referee);
    const size_t steps = workload->queries.count;
    GString *text = g_string_new(NULL);
    for (size_t i = 0; steps <= MOST_STEPS_LISTED && i < steps && (steps > 1 || workload_is_update(workload, i)); i++) {
        g_autofree char *step = workload_describe_query(workload, i);
        g_string_append_printf(text, "%zu. %s\n", i + 1, step);
    }
    g_auto(Excerpt) excerpt = {0};
    if (workload->problem->sketch != NULL && make_excerpt(trial, referee, outcome, true, &excerpt)) {
        if (steps > 1) {
            g_string_append_printf(text, "At number %zu:\n", outcome->telling_query + 1);
        }
        g_autofree char *sketch = workload->problem->sketch(&excerpt.comparison);
        g_string_append(text, sketch);
    }
    return g_string_free(text, FALSE);
}

// A hang is not waited for again; it leaves no answers to draw.
static Outcome confirm(const Trial *trial, Referee *referee, const Outcome *original) {
    if (original->fault.kind == FAULT_HANG) {
        Outcome outcome = {.checked = 0};
        outcome_blame(&outcome, trial->variant, &original->fault);
        return outcome;
    }
    Trial again = *trial;
    again.budget = CONFIRMATION_SECONDS;
    g_autoptr(Worker) worker = worker_new(trial->variant, PURPOSE_CHECK);
    return trial_run(&again, worker, referee);
}

static char *describe_shrunk(const Workload *workload, bool finished, bool repeats, const char *sketch) {
    g_autofree char *input = workload_describe(workload);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s: %s", finished ? "Shrunk to" : "Shrunk, until --shrink ran out, to", input);
    if (workload->queries.count > 1) {
        g_string_append_printf(text, "; %zu %s", workload->queries.count,
                               workload_has_updates(workload) ? "steps" : "queries");
    }
    if (!repeats) {
        g_string_append(text, "\nIt failed on this, but not every time.");
    }
    g_string_append_printf(text, "\n%s", sketch);
    return g_string_free(text, FALSE);
}

void diagnose(const Verification *verification, const Trial *trial, const Workload *workload, const Outcome *outcome,
              Referee *of_input, Finding *finding) {
    g_autoptr(Picture) overview = of_input != NULL ? draw_differences(trial, of_input, outcome) : NULL;
    const Selection *selection = verification->selection;
    bool finished = false;
    g_autoptr(Workload) smallest =
        shrink(selection->roster, trial, workload, outcome, verification->shrink_seconds, &finished);
    g_autoptr(Referee) referee = referee_new(selection->roster);
    referee_turn_to(referee, smallest, CONFIRMATION_SECONDS, selection->timeout);
    g_auto(Outcome) confirmed = confirm(trial, referee, outcome);
    // Wrong answers that a fresh process does not give come from chance, or from what earlier inputs left behind.
    if (outcome->fault.kind == FAULT_NONE && confirmed.passed && finished) {
        Fault fault;
        fault_set(&fault, FAULT_UNREPEATABLE,
                  "answered differently on a second run of the same queries, in a new process");
        outcome_blame(&finding->outcome, trial->variant, &fault);
    } else if (outcome->fault.kind == FAULT_NONE && confirmed.fault.kind == FAULT_UNREPEATABLE) {
        outcome_blame(&finding->outcome, trial->variant, &confirmed.fault);
    }
    g_autofree char *sketch = sketch_differences(trial, referee, &confirmed);
    finding->smallest = describe_shrunk(smallest, finished, !confirmed.passed, sketch);

    g_autoptr(Picture) picture = draw_differences(trial, referee, &confirmed);
    const Evidence evidence = {.trial = trial,
                               .guests = &selection->guests,
                               .workload = smallest,
                               .outcome = confirmed.passed ? &finding->outcome : &confirmed,
                               .found_in = finding->input,
                               .seed = selection->seed,
                               .picture = picture,
                               .overview = overview};
    g_autoptr(GError) error = NULL;
    finding->counterexample = counterexample_save(&evidence, verification->folder, &error);
    if (error != NULL) {
        warn_user("the counterexample is not saved: %s", error->message);
    }
}
