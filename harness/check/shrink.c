// This is delta debugging (Zeller and Hildebrandt, 2002) over the queries and over each of the problem's reductions.
#include "harness/check/shrink.h"

#include "harness/check/counterexample.h"
#include "harness/problems/problems.h"
#include "harness/system/clock.h"
#include "harness/system/terminal.h"

#include <math.h>

// A hang is met again and again, so each gets this share of the usual wait. Other failures allow more, as a candidate
// that merely takes long must not be mistaken for one that passes.
#define HANG_PATIENCE 0.015
#define OTHER_PATIENCE 0.2
#define CONFIRMATION_SECONDS 5.0
#define REPETITION_SECONDS 1.0

enum {
    MOST_STEPS_LISTED = 8,
    MOST_EARLIER_SHOWN = 3,
    MOST_QUERIES_IN_ONE_GO = 128,
};

typedef struct Shrinker {
    Trial trial;
    Worker *worker;
    Referee *referee;
    Verdict verdict;
    FaultKind fault;
    double patience, given_timeout, deadline;
    GPtrArray *cases; // the failing one, after any that it needs before it
    guint slot;       // of the one that is being reduced
    bool is_careful;  // each attempt gets a new process
    unsigned attempts;
} Shrinker;

static bool has_time(const Shrinker *shrinker) {
    return clock_seconds() < shrinker->deadline;
}

static const Workload *best(const Shrinker *shrinker) {
    return shrinker->cases->pdata[shrinker->slot];
}

// Whether the last of the cases shows the difference that the original did.
static bool still_fails(Shrinker *shrinker, const GPtrArray *cases) {
    Workload *workload = workloads_last(cases);
    Trial *trial = &shrinker->trial;
    const double starting_up = worker_start_seconds(shrinker->worker);
    trial->timeout = fmin(default_timeout(workload) * shrinker->patience + starting_up, shrinker->given_timeout);
    trial->budget = fmax(shrinker->deadline - clock_seconds(), 1);
    if (shrinker->is_careful) {
        worker_reset(shrinker->worker);
        trial_precede(trial, shrinker->worker, cases, cases->len - 1);
    }
    // A crash or a hang shows without the reference's answers.
    const bool is_mended = shrinker->verdict == VERDICT_MENDS;
    const bool needs_answers = !fault_is_death(shrinker->fault) || is_mended || !trial->single_run;
    referee_turn_to(shrinker->referee, workload, needs_answers ? trial->budget : 0.01, is_mended ? trial->timeout : 0);
    const size_t expected = workload->queries.count <= MOST_QUERIES_IN_ONE_GO && starting_up == 0;
    referee_expect(shrinker->referee, &workload, expected);
    trial_expect(trial, shrinker->worker, &workload, expected);
    g_auto(Finding) finding = trial_begin(trial, "", 1);
    trial_run(trial, shrinker->worker, shrinker->referee, &finding, NULL, NULL);
    const Difference *difference = &finding.differences[shrinker->verdict];
    return difference->workload != NULL && difference->fault == shrinker->fault;
}

// Takes over the candidate, and keeps it in the place of the best if the failure stays.
static bool try_candidate(Shrinker *shrinker, Workload *candidate) {
    if (candidate == NULL || candidate->queries.count == 0) {
        workload_free(candidate);
        return false;
    }
    void **place = &shrinker->cases->pdata[shrinker->slot];
    Workload *before = *place;
    *place = candidate;
    const bool fails = still_fails(shrinker, shrinker->cases);
    *place = fails ? candidate : before;
    workload_free(fails ? before : candidate);
    if (++shrinker->attempts % 64 == 0 || fails) {
        progress_show("%s: shrinking the failure: %" G_GUINT64_FORMAT " %ss", shrinker->trial.variant->name,
                      workload_size(best(shrinker)), best(shrinker)->problem->kind->size_unit);
    }
    return fails;
}

static size_t count_droppable(const Workload *workload, unsigned way) {
    (void)way;
    return workload->queries.count;
}

static Workload *drop_queries(const Workload *workload, unsigned way, size_t first, size_t count) {
    (void)way;
    Workload *fewer = workload_slice(workload, 0, first);
    const size_t rest = workload->queries.count - first - count;
    if (!array_append(&fewer->queries, workload_query(workload, first + count), rest, NULL)) {
        g_clear_pointer(&fewer, workload_free);
    }
    return fewer;
}

// Cuts the parts into so many ranges and tries each, from the back, so that a success does not move those still to be
// tried.
static bool reduce(Shrinker *shrinker, const Reductions *reductions, unsigned way, size_t pieces, bool *at_finest) {
    size_t end = reductions->count_parts(best(shrinker), way);
    const size_t length = (end + pieces - 1) / pieces;
    *at_finest = *at_finest && length <= 1;
    bool reduced = false;
    while (end > 0 && has_time(shrinker)) {
        const size_t first = end - MIN(end, length);
        reduced = try_candidate(shrinker, reductions->apply(best(shrinker), way, first, end - first)) || reduced;
        const size_t parts = reductions->count_parts(best(shrinker), way);
        end = MIN(first, parts);
    }
    return reduced;
}

// All reductions get their turn at long ranges before any tries short ones: the cheap gains come first, and a large
// input is small before it is searched in detail.
static void reduce_to_fixed_point(Shrinker *shrinker, const Reductions *reductions) {
    bool reduced_in_sweep = false;
    for (size_t pieces = 1; has_time(shrinker);) {
        bool at_finest = true;
        bool reduced = false;
        for (unsigned way = 0; way < reductions->ways; way++) {
            reduced = reduce(shrinker, reductions, way, pieces, &at_finest) || reduced;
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

// On a smaller input, fewer queries may do, and the other way round.
static void reduce_case(Shrinker *shrinker) {
    static const Reductions fewer_queries = {1, count_droppable, drop_queries};
    size_t queries = 0;
    reduce_to_fixed_point(shrinker, &fewer_queries);
    do {
        queries = best(shrinker)->queries.count;
        reduce_to_fixed_point(shrinker, best(shrinker)->problem->cases->reductions);
        reduce_to_fixed_point(shrinker, &fewer_queries);
    } while (best(shrinker)->queries.count < queries);
}

static void drop_earlier_cases(Shrinker *shrinker) {
    GPtrArray *cases = shrinker->cases;
    for (guint length = cases->len / 2; length > 0; length /= 2) {
        for (guint first = 0; first + 1 < cases->len && has_time(shrinker);) {
            const guint count = MIN(length, cases->len - 1 - first);
            g_autoptr(GPtrArray) fewer = g_ptr_array_new();
            g_ptr_array_extend(fewer, cases, NULL, NULL);
            if (still_fails(shrinker, g_ptr_array_remove_range(fewer, first, count))) {
                g_ptr_array_remove_range(cases, first, count);
            } else {
                first += count;
            }
        }
    }
}

// The difference's case up to the last query that was judged, and before it, if asked for, its history.
static GPtrArray *cases_of(const Difference *difference, bool with_history) {
    GPtrArray *cases = workloads_new();
    for (guint i = 0; with_history && difference->history != NULL && i < difference->history->len; i++) {
        list_add(cases, workload_copy(difference->history->pdata[i]));
    }
    const size_t all = difference->workload->queries.count;
    list_add(cases, workload_slice(difference->workload, 0, difference->checked > 0 ? difference->checked : all));
    return cases;
}

static void reduce_cases(Shrinker *shrinker, const Difference *difference) {
    drop_earlier_cases(shrinker);
    shrinker->slot = shrinker->cases->len - 1;
    // Of queries that an input implies, a counterexample keeps only the first.
    if (best(shrinker)->queries.count > 1 && (has_time(shrinker) || !has_query_files(best(shrinker)->problem)) &&
        !try_candidate(shrinker, workload_slice(difference->workload, difference->query, 1))) {
        try_candidate(shrinker, workload_slice(difference->workload, 0, difference->query + 1));
    }
    for (guint slot = shrinker->cases->len; slot-- > 0;) {
        shrinker->slot = slot;
        reduce_case(shrinker);
    }
}

static bool fails_afresh(Shrinker *shrinker, const GPtrArray *cases) {
    shrinker->is_careful = true;
    return still_fails(shrinker, cases);
}

// Returns the smallest cases found within `budget` seconds, at worst copies. *finished tells whether nothing more could
// be taken away. One process for all attempts is quick, but may carry something from one to the next.
static GPtrArray *shrink(const GPtrArray *roster, const Trial *trial, Verdict verdict, const Difference *difference,
                         double budget, bool *finished) {
    g_autoptr(Worker) worker = worker_new(trial->variant, PURPOSE_SHRINK);
    g_autoptr(Referee) referee = referee_new(roster, PURPOSE_CHECK);
    Shrinker shrinker = {.trial = *trial,
                         .worker = worker,
                         .referee = referee,
                         .verdict = verdict,
                         .fault = difference->fault,
                         .patience = difference->fault == FAULT_HANG ? HANG_PATIENCE : OTHER_PATIENCE,
                         .given_timeout = trial->timeout > 0 ? trial->timeout : INFINITY,
                         .deadline = clock_seconds() + budget,
                         .cases = cases_of(difference, false)};
    shrinker.trial.single_run = !difference->needs_reruns;
    // A race comes and goes by itself, and a command is a new process anyway.
    const bool may_remember = trial->variant->origin != ORIGIN_COMMAND &&
                              (!difference->needs_reruns || difference->fault == FAULT_UNREPEATABLE);
    const bool needs_history = may_remember && difference->history != NULL && !fails_afresh(&shrinker, shrinker.cases);
    if (!needs_history) {
        shrinker.is_careful = false;
        reduce_cases(&shrinker, difference);
    }
    if (needs_history || (may_remember && !fails_afresh(&shrinker, shrinker.cases))) {
        g_autoptr(GPtrArray) cases = cases_of(difference, needs_history);
        shrinker.deadline = clock_seconds() + budget;
        if (fails_afresh(&shrinker, cases)) {
            g_ptr_array_unref(shrinker.cases);
            shrinker.cases = g_steal_pointer(&cases);
            reduce_cases(&shrinker, difference);
        }
    }
    *finished = has_time(&shrinker);
    return shrinker.cases;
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
    if (first >= count) {
        return false;
    }
    g_autoptr(Workload) updated = workload_updated(referee_workload(referee), 0, first);
    Comparison *comparison = &excerpt->comparison;
    *comparison = reference.comparison;
    comparison->workload = excerpt->workload = workload_slice(updated, first, alone ? 1 : count);
    comparison->same_bytes = trial->standard.same_bytes;
    comparison->answers = answers != NULL && answer_fault(answers_at(answers, first)) == FAULT_NONE ? answers : NULL;
    // Problems show an answer beside none, but not the other way round.
    if (answer_fault(answers_at(comparison->reference, first)) != FAULT_NONE) {
        *comparison = (Comparison){excerpt->workload, comparison->reference_name, comparison->variant_name,
                                   .reference = comparison->answers, .exact = comparison->answers};
    }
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
    return comparison->reference != NULL && !workload_is_update(excerpt->workload, 0);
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

// Without answers.
static void sketch_case(const Workload *workload, size_t query, GString *text) {
    g_autoptr(Marks) marks = marks_new();
    workload->problem->kind->sketch(workload, marks, text);
    if (has_query_files(workload->problem)) {
        g_string_append_printf(text, "%s\n", workload_describe_query(workload, query));
    }
}

const char *sketch_difference(const Trial *trial, Referee *referee, const Answers *answers,
                              const Difference *difference) {
    const Workload *workload = referee_workload(referee);
    const size_t steps = workload->queries.count;
    GString *text = g_string_new(NULL);
    for (size_t i = 0; steps <= MOST_STEPS_LISTED && i < steps && (steps > 1 || workload_is_update(workload, i)); i++) {
        g_string_append_printf(text, "%zu. %s\n", i + 1, workload_describe_query(workload, i));
    }
    g_auto(Excerpt) excerpt = {0};
    if (make_excerpt(trial, referee, answers, difference, true, &excerpt)) {
        if (steps > 1) {
            g_string_append_printf(text, "At number %zu:\n", difference->query + 1);
        }
        g_string_append(text, comparison_sketch(&excerpt.comparison));
    } else {
        sketch_case(workload, difference->query, text);
    }
    return keep_string(text);
}

// In a new process, on the last of the cases. A hang is not waited for again; it leaves no answers to draw.
static Finding confirm(const Trial *trial, Referee *referee, const GPtrArray *cases, const Difference *hang,
                       TrialRun *run) {
    Finding finding = trial_begin(trial, "", 1);
    if (hang != NULL) {
        Fault fault;
        fault_set(&fault, FAULT_HANG, "%s", hang->detail);
        trial_blame(trial, referee, &fault, &finding);
    } else {
        g_autoptr(Worker) worker = worker_new(trial->variant, PURPOSE_CHECK);
        trial_precede(trial, worker, cases, cases->len - 1);
        trial_run(trial, worker, referee, &finding, run, NULL);
    }
    trial_summarise(trial, &finding);
    return finding;
}

// Holds the reference to itself: asked twice, and in the place in its series where the difference showed.
static bool reference_repeats(const Selection *selection, const Trial *trial, const Difference *difference,
                              GError **error) {
    const Variant *reference = trial->standard.reference;
    Trial own = {reference,
                 .threads = &(int32_t){1},
                 1,
                 .skips_updates = true,
                 .timeout = trial->timeout,
                 .budget = REPETITION_SECONDS};
    own.standard = (Standard){reference, reference->name, .same_bytes = true, .binding = true, .sets_aside = true};
    g_autoptr(Referee) referee = referee_new(selection->roster, PURPOSE_CHECK);
    bool repeats = trial->variant != reference || difference->fault != FAULT_UNREPEATABLE;
    for (int round = 0; repeats && round < (difference->history != NULL && reference->plugin != NULL ? 2 : 1);
         round++) {
        g_autoptr(GPtrArray) cases = cases_of(difference, own.single_run = round > 0);
        referee_turn_to(referee, workloads_last(cases), REPETITION_SECONDS, trial->timeout);
        g_auto(Finding) finding = confirm(&own, referee, cases, NULL, NULL);
        repeats = tally_verdict(&finding.tally) == VERDICT_IDENTICAL &&
                  finding.differences[VERDICT_INVALID].fault != FAULT_UNREPEATABLE &&
                  finding.differences[VERDICT_WORSE].count + finding.differences[VERDICT_ACCEPTS].count == 0;
    }
    return repeats ||
           FAIL(error,
                "the reference %s is not repeatable, so it can judge nothing: it gives other answers to the same "
                "input%s. Look for rand(), a value that is not set, or something kept from an earlier call",
                reference->name,
                reference->problem->calls.redraw != NULL ? ", or the generator gives other arguments for the same draws"
                                                         : "");
}

static const char *describe_shrunk(const GPtrArray *cases, bool finished, bool repeats, const char *sketch) {
    const Workload *workload = workloads_last(cases);
    const char *input = workload_describe(workload);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s: %s", finished ? "Shrunk to" : "Shrunk, until --shrink ran out, to", input);
    if (workload->queries.count > 1) {
        g_string_append_printf(text, "; %zu %s", workload->queries.count,
                               workload_has_updates(workload) ? "steps" : "queries");
    }
    if (!repeats) {
        g_string_append(text,
                        "\nIn a new process it passes: the fault depends on chance, or on very many earlier calls.");
    }
    g_string_append_printf(text, "\n%s", sketch);
    const guint earlier = cases->len - 1;
    if (earlier > 0) {
        g_string_append_printf(text, "It shows only after %u earlier case%s in the same process%s\n", earlier,
                               earlier > 1 ? "s" : "", earlier <= MOST_EARLIER_SHOWN ? ":" : ".");
    }
    for (guint i = 0; earlier <= MOST_EARLIER_SHOWN && i < earlier; i++) {
        sketch_case(cases->pdata[i], 0, text);
    }
    return keep_string(text);
}

bool shrink_difference(const Checker *checker, const Trial *original, Referee *of_input, const Answers *answers,
                       Finding *finding, Verdict verdict, GError **error) {
    const Selection *selection = checker->selection;
    Difference *difference = &finding->differences[verdict];
    const Standard *standard = &original->standard;
    const bool is_of_answers = !fault_is_death(difference->fault) || difference->fault == FAULT_UNREPEATABLE;
    if (is_of_answers && variant_is_guest(standard->reference) &&
        (standard->reference != original->variant || standard->sets_aside) &&
        !reference_repeats(selection, original, difference, error)) {
        return false;
    }
    const bool shows_on_input =
        of_input != NULL && (answers != NULL || difference->fault != FAULT_NONE) &&
        workload_has_updates(difference->workload) == workload_has_updates(referee_workload(of_input));
    g_autoptr(Picture) overview = shows_on_input ? draw_difference(original, of_input, answers, difference) : NULL;
    Trial trial = *original;
    trial.skips_updates = true;
    trial.earlier = NULL;
    trial.history = NULL;
    trial.budget = CONFIRMATION_SECONDS;
    trial_keep_to_one_thread(&trial);
    bool finished = false;
    g_autoptr(GPtrArray) cases =
        shrink(selection->roster, &trial, verdict, difference, checker->shrink_seconds, &finished);
    g_autoptr(Referee) referee = referee_new(selection->roster, PURPOSE_CHECK);
    referee_turn_to(referee, workloads_last(cases), CONFIRMATION_SECONDS,
                    difference->fault == FAULT_HANG ? REPETITION_SECONDS : selection->timeout);
    g_auto(TrialRun) run = {0};
    g_auto(Finding) confirmed = confirm(&trial, referee, cases, verdict == VERDICT_TIMEOUT ? difference : NULL, &run);
    const bool repeats = confirmed.differences[verdict].count > 0 || finding_fails(&confirmed);
    const Difference *shown =
        &confirmed.differences[confirmed.differences[verdict].count > 0 ? verdict : confirmed.verdict];
    // Wrong answers that cannot be had again come from chance.
    if (difference->fault == FAULT_NONE && finding->differences[VERDICT_INVALID].fault == FAULT_NONE &&
        standard->binding && (repeats ? finding_gravest(&confirmed)->fault == FAULT_UNREPEATABLE : finished)) {
        Fault fault;
        fault_set(&fault, FAULT_UNREPEATABLE, "answered differently on a second run of the same queries%s",
                  repeats ? "" : ", in a new process");
        trial_blame(&trial, referee, &fault, finding);
        trial_summarise(&trial, finding);
        difference = &finding->differences[VERDICT_INVALID];
    }
    const char *sketch = sketch_difference(&trial, referee, run.answers, shown);
    difference->smallest = describe_shrunk(cases, finished, repeats, sketch);
    g_autoptr(Picture) picture = draw_difference(&trial, referee, run.answers, shown);
    const Evidence evidence = {&trial, cases, repeats ? &confirmed : finding, finding->input, picture, overview};
    g_autoptr(GError) cause = NULL;
    if ((difference->counterexample = counterexample_save(checker, &evidence, &cause)) == NULL) {
        warn_user("the counterexample is not saved: %s", cause->message);
    }
    return true;
}
