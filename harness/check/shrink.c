// This is delta debugging (Zeller and Hildebrandt, 2002) over the queries and over each of the problem's reductions.
#include "harness/check/shrink.h"

#include "harness/check/counterexample.h"
#include "harness/problems/pictures.h"
#include "harness/system/clock.h"
#include "harness/system/terminal.h"

#include <math.h>

// A hang is met again and again, so each gets this share of the usual wait. Other failures allow more, as a candidate
// that merely takes long must not be mistaken for one that passes.
#define HANG_PATIENCE 0.015
#define OTHER_PATIENCE 0.2
#define CONFIRMATION_SECONDS 5.0

enum {
    MOST_STEPS_LISTED = 8,
    MOST_QUERIES_IN_ONE_GO = 128,
};

typedef struct Shrinker {
    Trial trial;
    Worker *worker;
    int32_t *runs;
    size_t run_count;
    Referee *referee;
    Verdict verdict;
    FaultKind fault;
    double patience, given_timeout, deadline;
    Workload *best;
    unsigned attempts;
} Shrinker;

static bool has_time(const Shrinker *shrinker) {
    return clock_seconds() < shrinker->deadline;
}

// Takes over the candidate, and keeps it if it fails as the original did.
static bool try_candidate(Shrinker *shrinker, Workload *candidate) {
    if (candidate == NULL || candidate->queries.count == 0) {
        workload_free(candidate);
        return false;
    }
    Trial *trial = &shrinker->trial;
    const double starting_up = worker_start_seconds(shrinker->worker);
    trial->timeout = fmin(default_timeout(candidate) * shrinker->patience + starting_up, shrinker->given_timeout);
    trial->budget = fmax(shrinker->deadline - clock_seconds(), 1);
    // A crash or a hang shows without the reference's answers.
    const bool needs_answers = shrinker->fault == FAULT_NONE || !trial->single_run;
    referee_turn_to(shrinker->referee, candidate, needs_answers ? trial->budget : 0.01, 0);
    const size_t expected = candidate->queries.count <= MOST_QUERIES_IN_ONE_GO && starting_up == 0;
    referee_expect(shrinker->referee, &candidate, expected);
    worker_expect(shrinker->worker, &candidate, expected, shrinker->runs, shrinker->run_count, trial->timeout);
    g_auto(Finding) finding = trial_begin(trial, "", 1);
    trial_run(trial, shrinker->worker, shrinker->referee, &finding, NULL, NULL);
    const Difference *difference = &finding.differences[shrinker->verdict];
    const bool fails = difference->workload != NULL && difference->fault == shrinker->fault;
    workload_free(fails ? shrinker->best : candidate);
    shrinker->best = fails ? candidate : shrinker->best;
    if (++shrinker->attempts % 64 == 0 || fails) {
        const Problem *problem = shrinker->best->problem;
        progress_show("%s: shrinking the failure: %" G_GUINT64_FORMAT " %ss", trial->variant->name,
                      workload_size(shrinker->best), problem->kind->size_unit);
    }
    return fails;
}

static size_t count_queries(const Workload *workload) {
    return workload->queries.count;
}

static Workload *drop_queries(const Workload *workload, size_t first, size_t count) {
    Workload *fewer = workload_slice(workload, 0, first);
    const size_t rest = workload->queries.count - first - count;
    if (!array_append(&fewer->queries, workload_query(workload, first + count), rest, NULL)) {
        g_clear_pointer(&fewer, workload_free);
    }
    return fewer;
}

// Cuts the parts into so many ranges and tries each, from the back, so that a success does not move those still to be
// tried.
static bool reduce(Shrinker *shrinker, const Reduction *reduction, size_t pieces, bool *at_finest) {
    size_t end = reduction->count_parts(shrinker->best);
    const size_t length = (end + pieces - 1) / pieces;
    *at_finest = *at_finest && length <= 1;
    bool reduced = false;
    while (end > 0 && has_time(shrinker)) {
        const size_t first = end - MIN(end, length);
        reduced = try_candidate(shrinker, reduction->apply(shrinker->best, first, end - first)) || reduced;
        const size_t parts = reduction->count_parts(shrinker->best);
        end = MIN(first, parts);
    }
    return reduced;
}

// All reductions get their turn at long ranges before any tries short ones: the cheap gains come first, and a large
// input is small before it is searched in detail.
static void reduce_to_fixed_point(Shrinker *shrinker, const Reduction *reductions) {
    bool reduced_in_sweep = false;
    for (size_t pieces = 1; has_time(shrinker);) {
        bool at_finest = true;
        bool reduced = false;
        for (const Reduction *reduction = reductions; reduction != NULL && reduction->apply != NULL; reduction++) {
            reduced = reduce(shrinker, reduction, pieces, &at_finest) || reduced;
        }
        reduced_in_sweep = reduced_in_sweep || reduced;
        if (reduced) {
            continue;
        }
        if (at_finest && !reduced_in_sweep) {
            return;
        }
        pieces = at_finest ? 1 : pieces * 2;
        reduced_in_sweep = reduced_in_sweep && !at_finest;
    }
}

// Returns the smallest found within `budget` seconds, at worst a copy. *finished tells whether nothing more could be
// taken away.
static Workload *shrink(const GPtrArray *roster, const Trial *trial, Verdict verdict, const Difference *difference,
                        double budget, bool *finished) {
    g_autoptr(Worker) worker = worker_new(trial->variant, PURPOSE_SHRINK);
    g_autoptr(Referee) referee = referee_new(roster);
    const Workload *workload = difference->workload;
    const size_t suspects = difference->checked > 0 ? difference->checked : workload->queries.count;
    Shrinker shrinker = {.trial = *trial,
                         .worker = worker,
                         .referee = referee,
                         .verdict = verdict,
                         .fault = difference->fault,
                         .patience = difference->fault == FAULT_HANG ? HANG_PATIENCE : OTHER_PATIENCE,
                         .given_timeout = trial->timeout > 0 ? trial->timeout : INFINITY,
                         .deadline = clock_seconds() + budget,
                         .best = workload_slice(workload, 0, suspects)};
    shrinker.trial.single_run = !difference->needs_reruns;
    shrinker.runs = trial_list_runs(&shrinker.trial, &shrinker.run_count);
    static const Reduction fewer_queries[] = {{count_queries, drop_queries}, {NULL, NULL}};
    if (shrinker.best->queries.count > 1 && has_time(&shrinker) &&
        !try_candidate(&shrinker, workload_slice(workload, difference->query, 1))) {
        try_candidate(&shrinker, workload_slice(workload, 0, difference->query + 1));
        reduce_to_fixed_point(&shrinker, fewer_queries);
    }
    // On a smaller input, fewer queries may do, and the other way round.
    size_t queries = 0;
    do {
        queries = count_queries(shrinker.best);
        reduce_to_fixed_point(&shrinker, workload->problem->cases->reductions);
        reduce_to_fixed_point(&shrinker, fewer_queries);
    } while (count_queries(shrinker.best) < queries);
    g_free(shrinker.runs);
    *finished = has_time(&shrinker);
    return shrinker.best;
}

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
static bool make_excerpt(const Trial *trial, Referee *referee, const Answers *answers, const Difference *difference,
                         bool alone, Excerpt *excerpt) {
    const ReferenceAnswers reference = referee_ask(referee, trial->standard.reference, trial->variant,
                                                   MAX(difference->checked, difference->query + 1), true);
    if (reference.culprit != NULL) {
        return false;
    }
    size_t count = answers != NULL ? MIN(answers_count(answers), reference.count) : reference.count;
    alone = alone || answers_find_fault(reference.comparison.reference) < count ||
            (answers != NULL && answers_find_fault(answers) < count);
    const size_t first = alone ? difference->query : 0;
    if (first >= count || answer_fault(answers_at(reference.comparison.reference, first)) != FAULT_NONE) {
        return false;
    }
    count = alone ? 1 : count;
    g_autoptr(Workload) updated = workload_updated(referee_workload(referee), 0, first);
    excerpt->comparison = reference.comparison;
    excerpt->comparison.workload = excerpt->workload = workload_slice(updated, first, count);
    excerpt->comparison.answers =
        answers != NULL && answer_fault(answers_at(answers, first)) == FAULT_NONE ? answers : NULL;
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

static Picture *draw_difference(const Trial *trial, Referee *referee, const Answers *answers,
                                const Difference *difference) {
    const Workload *workload = referee_workload(referee);
    g_auto(Excerpt) excerpt = {0};
    return workload->problem->answers.mark != NULL &&
                   make_excerpt(trial, referee, answers, difference, workload_has_updates(workload), &excerpt)
               ? comparison_picture(&excerpt.comparison)
               : NULL;
}

char *sketch_difference(const Trial *trial, Referee *referee, const Answers *answers, const Difference *difference) {
    const Workload *workload = referee_workload(referee);
    const size_t steps = workload->queries.count;
    GString *text = g_string_new(NULL);
    for (size_t i = 0; steps <= MOST_STEPS_LISTED && i < steps && (steps > 1 || workload_is_update(workload, i)); i++) {
        g_autofree char *step = workload_describe_query(workload, i);
        g_string_append_printf(text, "%zu. %s\n", i + 1, step);
    }
    g_auto(Excerpt) excerpt = {0};
    if (make_excerpt(trial, referee, answers, difference, true, &excerpt)) {
        if (steps > 1) {
            g_string_append_printf(text, "At number %zu:\n", difference->query + 1);
        }
        g_autofree char *sketch = comparison_sketch(&excerpt.comparison);
        g_string_append(text, sketch);
    }
    return g_string_free(text, FALSE);
}

// A hang is not waited for again; it leaves no answers to draw.
static Finding confirm(const Trial *trial, Referee *referee, const Difference *original, TrialRun *run) {
    Finding finding = trial_begin(trial, "", 1);
    if (original->fault == FAULT_HANG) {
        Fault fault;
        fault_set(&fault, FAULT_HANG, "%s", original->detail);
        trial_blame(trial, referee, &fault, &finding);
    } else {
        g_autoptr(Worker) worker = worker_new(trial->variant, PURPOSE_CHECK);
        trial_run(trial, worker, referee, &finding, run, NULL);
    }
    trial_summarise(trial, &finding);
    return finding;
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

void shrink_difference(const Checker *checker, const Trial *original, Referee *of_input, const Answers *answers,
                       Finding *finding, Verdict verdict) {
    const Selection *selection = checker->selection;
    Difference *difference = &finding->differences[verdict];
    const bool shows_on_input =
        of_input != NULL && (answers != NULL || difference->fault != FAULT_NONE) &&
        workload_has_updates(difference->workload) == workload_has_updates(referee_workload(of_input));
    g_autoptr(Picture) overview = shows_on_input ? draw_difference(original, of_input, answers, difference) : NULL;
    Trial trial = *original;
    trial.skips_updates = true;
    trial.earlier = NULL;
    trial.budget = CONFIRMATION_SECONDS;
    bool finished = false;
    g_autoptr(Workload) smallest =
        shrink(selection->roster, &trial, verdict, difference, checker->shrink_seconds, &finished);
    g_autoptr(Referee) referee = referee_new(selection->roster);
    referee_turn_to(referee, smallest, CONFIRMATION_SECONDS, selection->timeout);
    g_auto(TrialRun) run = {0};
    g_auto(Finding) confirmed = confirm(&trial, referee, difference, &run);
    const Difference *shown = finding_gravest(&confirmed);
    // Wrong answers that a fresh process does not give come from chance, or from what earlier inputs left behind.
    if (difference->fault == FAULT_NONE && (confirmed.passed ? finished : shown->fault == FAULT_UNREPEATABLE)) {
        Fault fault;
        fault_set(&fault, FAULT_UNREPEATABLE, "answered differently on a second run of the same queries%s",
                  confirmed.passed ? ", in a new process" : "");
        trial_blame(&trial, referee, &fault, finding);
        trial_summarise(&trial, finding);
        difference = &finding->differences[fault_verdict(fault.kind)];
    }
    g_autofree char *sketch = sketch_difference(&trial, referee, run.answers, shown);
    difference->smallest = describe_shrunk(smallest, finished, !confirmed.passed, sketch);
    g_autoptr(Picture) picture = draw_difference(&trial, referee, run.answers, shown);
    const Evidence evidence = {.trial = &trial,
                               .guests = &selection->guests,
                               .workload = smallest,
                               .finding = confirmed.passed ? finding : &confirmed,
                               .found_in = finding->input,
                               .seed = selection->seed,
                               .picture = picture,
                               .overview = overview};
    g_autoptr(GError) error = NULL;
    difference->counterexample = counterexample_save(&evidence, checker->folder, &error);
    if (error != NULL) {
        warn_user("the counterexample is not saved: %s", error->message);
    }
}
