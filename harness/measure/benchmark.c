#include "harness/measure/benchmark.h"

#include "datasets/common/number.h"
#include "harness/measure/machine.h"
#include "harness/measure/rounds.h"
#include "harness/system/terminal.h"
#include "harness/worker/callgrind.h"

#include <math.h>

#define SANITIZED_SECONDS 5.0

enum {
    // Several times what a branch predictor can learn.
    SEEDED_QUERIES = 32768,
    MOST_RATED_QUERIES = 2000,
    LEAST_LEAK = 8,
    LEAK_CALLS = 1024,
    LEAK_ANSWER_BYTES = 1 << 22,
    // Less than this is the odd page, and no index.
    LEAST_GROWTH = 16384,
};

static void shuffle(Array *queries, uint64_t seed) {
    Random random = {seed};
    const size_t size = queries->item_size;
    g_autofree char *spare = g_malloc(size);
    for (size_t count = queries->count; count > 1; count--) {
        char *last = (char *)queries->items + (count - 1) * size;
        char *drawn = (char *)queries->items + random_below(&random, (uint32_t)count) * size;
        memcpy(spare, last, size);
        memmove(last, drawn, size);
        memcpy(drawn, spare, size);
    }
}

Workload *benchmark_load(const Selection *selection, const Job *job, GError **error) {
    Workload *workload = selection_load(selection, job, SEEDED_QUERIES, error);
    if (workload != NULL && selection->query_file != NULL) {
        shuffle(&workload->queries, selection->seed);
    }
    return workload;
}

static Case *describe_case(const Job *job, const Workload *workload) {
    const Problem *problem = job->problem;
    Case *measured = case_new();
    measured->problem = problem->name;
    measured->problem_summary = problem->summary;
    measured->input = job->name;
    measured->description = workload_describe(workload);
    measured->series = job->generated != NULL ? job->generated->series : NULL;
    measured->checksum = workload_checksum(workload);
    measured->scale = job->scale;
    measured->scaled = problem->kind->scaled;
    measured->single_use = problem->single_use;
    measured->trivial = problem->kind->why_trivial != NULL ? problem->kind->why_trivial(workload->input) : NULL;
    measured->size = workload_size(workload);
    measured->query_count = workload->queries.count;
    measured->size_unit = problem->kind->size_unit;
    measured->answer_noun = problem->answers.noun;
    measured->error_unit = problem->answers.error_unit;
    measured->quality_name = problem->answers.quality_name;
    measured->classic_old = problem->classic[0];
    measured->classic_new = problem->classic[1];
    measured->classic_fair = problem->classic[2];
    return measured;
}

// Where a suite leaves out the first variant as too slow, the old side of the classic comparison stands in for it.
static const char *choose_baseline(const Benchmark *benchmark, const Case *measured) {
    if (measured->measurements->len == 0) {
        return "";
    }
    const Variant *usual = benchmark->selection->variants->pdata[0];
    const Measurement *first = measured->measurements->pdata[0];
    if (benchmark->baseline != NULL && case_find(measured, benchmark->baseline->name, first->threads) != NULL) {
        return benchmark->baseline->name;
    }
    const bool stands_in =
        !g_str_equal(first->variant, usual->name) && case_find(measured, measured->classic_old, first->threads) != NULL;
    return stands_in ? measured->classic_old : first->variant;
}

static void timed_variant_clear(void *data) {
    TimedVariant *timed = data;
    worker_free(timed->worker);
    answers_free(timed->answers);
    finding_clear(&timed->finding);
    GArray *arrays[] = {timed->digests,  timed->preparations, timed->batches,
                        timed->openings, timed->first_passes, timed->singles};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) {
        g_array_unref(arrays[i]);
    }
}

// By thread count, then in the order of the variants.
static GArray *line_up(const Benchmark *benchmark, Case *measured) {
    const Selection *selection = benchmark->selection;
    GArray *lined_up = g_array_new(FALSE, FALSE, sizeof(TimedVariant));
    g_array_set_clear_func(lined_up, timed_variant_clear);
    FOR_VALUES (int32_t, each, selection->threads) {
        FOR_EACH (Variant, variant, selection->variants) {
            if (!selection->variants_named && variant != benchmark->baseline &&
                job_leaves_out(benchmark->job, variant->name)) {
                continue;
            }
            const int32_t threads = *each;
            const char *label = variant->name;
            for (unsigned number = 2; case_find(measured, label, threads) != NULL; number++) {
                label = textf("%s#%u", variant->name, number);
            }
            Measurement *measurement = measurement_new();
            measurement->variant = label;
            measurement->contract = variant->contract->name;
            measurement->origin = variant->origin;
            measurement->threads = threads;
            measurement->given_queries =
                selection->query_file != NULL || measured->query_count == 1 ? measured->query_count : 0;
            if (variant->plugin != NULL) {
                const Plugin *plugin = variant->plugin;
                measurement->plugin = (PluginBuild){plugin->checksum, plugin->recipe, plugin->compiler};
            }
            list_add(measured->measurements, measurement);
            const TimedVariant timed = {.trial = {variant, .threads = &measurement->threads, .thread_counts = 1},
                                        .measurement = measurement,
                                        .digests = NEW_GARRAY(uint64_t),
                                        .preparations = NEW_GARRAY(Sample),
                                        .batches = NEW_GARRAY(Sample),
                                        .openings = NEW_GARRAY(Sample),
                                        .first_passes = NEW_GARRAY(Sample),
                                        .singles = NEW_GARRAY(QueryTime)};
            g_array_append_val(lined_up, timed);
        }
    }
    measured->baseline = choose_baseline(benchmark, measured);
    return lined_up;
}

// How the variant's answers differ from those of the problem's other contracts.
static void compare_with_contracts(const GPtrArray *roster, const Trial *own, Referee *referee, const Answers *answers,
                                   Measurement *measurement) {
    for (const Contract *contract = own->variant->problem->contracts; contract->name != NULL; contract++) {
        Trial trial = *own;
        trial.cursory = true;
        if (contract->reference == NULL || g_str_equal(contract->name, own->standard.name) ||
            !standard_for(roster, own->variant, &(Criteria){.against = contract->name}, &trial.standard, NULL)) {
            continue;
        }
        g_auto(Finding) finding = trial_begin(&trial, "", 1);
        trial_judge(&trial, referee, answers, &finding);
        if (finding_gravest(&finding)->fault == FAULT_NONE) {
            findings_add(measurement->differences, &finding);
        }
    }
}

// For one query. What the first run leaves allocated is kept, unless the second run leaves as much again.
static int64_t leak_between(Footprint first, Footprint second) {
    const int64_t leak = (second.grown - first.grown) / MAX(second.answered - first.answered, 1);
    return leak >= LEAST_LEAK && first.grown >= leak * first.answered / 2 ? leak : 0;
}

// A few calls do not show a leak that comes now and then, or one of single pages, and they take a library's settling
// for one. So few queries are repeated, and what they `seem` to leak must show again.
static int64_t leak_of_many_calls(const TimedCase *all, const TimedVariant *timed, Worker *worker, size_t answer_size,
                                  int64_t seems) {
    const Workload *workload = all->workload;
    const size_t calls = MIN(LEAK_CALLS, LEAK_ANSWER_BYTES / MAX(answer_size, 1));
    const bool are_few = 2 * workload->queries.count <= (seems > 0 ? LEAK_CALLS : calls);
    // On several threads, a query may meet another thread's buffers the second time, and make them grow.
    const bool is_doubted = seems > 0 && timed->measurement->threads > 1;
    if (!(are_few || is_doubted) || (seems == 0 && timed->trial.variant->origin != ORIGIN_PLUGIN)) {
        return seems;
    }
    g_autoptr(Workload) many = workload_copy(workload);
    for (size_t copies = 1; copies < calls / workload->queries.count; copies++) {
        array_append(&many->queries, workload->queries.items, workload->queries.count, NULL);
    }
    g_autoptr(Answers) once = answers_new(), twice = answers_new();
    const double budget =
        isnan(all->benchmark->limits->memory_growth) ? all->pace->round_seconds : all->pace->check_seconds;
    const bool lives = worker_load(worker, many, timed->trial.timeout) && worker_prepare(worker, 1) &&
                       worker_answer(worker, many->queries.count, budget, once);
    const Footprint first = worker_footprint(worker);
    return lives && worker_answer(worker, answers_count(once), INFINITY, twice)
               ? leak_between(first, worker_footprint(worker))
               : seems;
}

static void record_memory(const TimedCase *all, const TimedVariant *timed, Worker *worker, const TrialRun *run) {
    const Footprint first = run->first, second = run->repeated;
    const int64_t seems = leak_between(first, second);
    const int64_t leak = second.answered > first.answered
                             ? leak_of_many_calls(all, timed, worker, answers_at(run->answers, 0).size, seems)
                             : seems;
    const int64_t late = first.grown - MIN(leak, seems) * first.answered;
    Measurement *measurement = timed->measurement;
    measurement->team = (int32_t)first.team;
    measurement->kept_bytes = first.kept + (late >= LEAST_GROWTH ? late : 0);
    measurement->peak_bytes = first.peak;
    measurement->scratch_bytes = first.scratch;
    measurement->resident_bytes = first.resident;
    const double repeats = (double)(second.answered - first.answered);
    if (repeats > 0 && first.allocations >= 0) {
        measurement->allocations = (double)(second.allocations - first.allocations) / repeats;
        measurement->allocated_bytes = (double)(second.allocated - first.allocated) / repeats;
    }
    measurement->leaked_bytes = repeats > 0 ? (double)leak : NAN;
    if (leak > 0) {
        timed_warn(timed, "leaks about %s with every query", format_bytes((double)leak).text);
    }
    Trial trial = timed->trial;
    if (measurement->team > 0 && measurement->team != measurement->threads && !trial_keep_to_one_thread(&trial)) {
        warn_user("OpenMP gave %d threads where %d were asked for; see OMP_THREAD_LIMIT", measurement->team,
                  measurement->threads);
    }
}

// Checks a variant at each of its thread counts, which are `stride` apart.
static bool check_variant(const TimedCase *all, size_t first, size_t stride, GError **error) {
    const Benchmark *benchmark = all->benchmark;
    const GPtrArray *roster = benchmark->selection->roster;
    for (size_t i = first; i < all->count; i += stride) {
        TimedVariant *timed = &all->variants[i];
        Trial *trial = &timed->trial;
        trial->timeout = benchmark->selection->timeout;
        trial->budget = all->pace->check_seconds;
        trial->earlier = i > first ? all->variants[first].answers : NULL;
        standard_for(roster, trial->variant, &benchmark->criteria, &trial->standard, NULL);
        progress_show("%s: checking %s", all->title, timed->measurement->variant);
        g_autoptr(Worker) worker = worker_new(trial->variant, PURPOSE_TIME);
        g_auto(TrialRun) run = {0};
        timed->finding = trial_begin(trial, benchmark->job->name, benchmark->job->scale);
        if (!trial_run(trial, worker, all->referee, &timed->finding, &run, error)) {
            return false;
        }
        record_memory(all, timed, worker, &run);
        timed_record(timed);
        if (i == first && run.answers != NULL) {
            compare_with_contracts(roster, trial, all->referee, run.answers, timed->measurement);
        }
        timed->answers = g_steal_pointer(&run.answers);
    }
    return true;
}

static bool all_have_answered(const GPtrArray *answers, size_t query) {
    bool all = true;
    for (guint i = 0; all && i < answers->len; i++) {
        const Answers *own = answers->pdata[i];
        all = own == NULL || (query < answers_count(own) && answers_at(own, query).size > 0 &&
                              answer_fault(answers_at(own, query)) == FAULT_NONE);
    }
    return all;
}

// Adds a table of the mean of AnswerKind.quality, over the queries that all variants answered. `answers` has those of
// each variant, in the case's order; NULL leaves one out.
static void add_quality_table(const Workload *workload, const GPtrArray *answers, Case *measured) {
    const Problem *problem = workload->problem;
    size_t rated[MOST_RATED_QUERIES], shared = 0;
    for (size_t query = 0; query < workload->queries.count && shared < MOST_RATED_QUERIES; query++) {
        rated[shared] = query;
        shared += all_have_answered(answers, query);
    }
    if (problem->answers.quality == NULL || shared == 0) {
        return;
    }
    const char *caption = textf("Over the same %s queries.", count_text(shared));
    Exhibit *table = case_add_exhibit(measured, EXHIBIT_TABLE, JOIN("Mean ", problem->answers.quality_name), caption);
    exhibit_add_row(table, WORDS("variant", problem->answers.quality_name));
    for (guint i = 0; i < answers->len; i++) {
        if (answers->pdata[i] != NULL) {
            double sum = 0;
            for (size_t at = 0; at < shared; at++) {
                sum += problem->answers.quality(workload, answers->pdata[i], rated[at]);
            }
            Measurement *measurement = measured->measurements->pdata[i];
            measurement->quality = isfinite(sum) ? sum / (double)shared : NAN;
            exhibit_add_row(table, WORDS(measurement->variant, textf("%.7g", sum / (double)shared)));
        }
    }
    if (table->rows->len == 1) {
        g_ptr_array_remove(measured->exhibits, table);
    }
}

// Answers can be large, so each variant's go as soon as nothing needs them.
static bool check_all(const TimedCase *all, size_t variants, GError **error) {
    const bool is_rated = all->workload->problem->answers.quality != NULL;
    g_autoptr(GPtrArray) rated = g_ptr_array_new();
    for (size_t first = 0; first < variants; first++) {
        if (!check_variant(all, first, variants, error)) {
            return false;
        }
        list_add(rated, is_rated && is_timed(&all->variants[first]) ? all->variants[first].answers : NULL);
        for (size_t i = first + (is_rated ? variants : 0); i < all->count; i += variants) {
            timed_digest(all, &all->variants[i]);
        }
    }
    add_quality_table(all->workload, rated, all->measured);
    for (size_t i = 0; is_rated && i < variants; i++) {
        timed_digest(all, &all->variants[i]);
    }
    return true;
}

// Nothing in counting instructions depends on a clock, so two runs count the same queries.
// A variant stops after so many instructions once it has answered enough queries, or else after the most.
#define USUAL_INSTRUCTIONS 2e8
#define MOST_INSTRUCTIONS 4e9
// The dynamic linker's work in a first call stays below this.
#define LEAST_LAZY_INSTRUCTIONS 2e4

enum {
    ENOUGH_QUERIES = 1024,
    OPENING_QUERIES = 4,
    MOST_STEPS = 33,
};

// Step k ends after 2^k queries, or after all.
typedef struct Counts {
    double totals[MOST_STEPS];
    size_t steps;
} Counts;

static size_t end_of_step(const TimedCase *all, size_t step) {
    return MIN((size_t)1 << step, all->workload->queries.count);
}

static bool count_preparation(const TimedCase *all, TimedVariant *timed, Callgrind *run, GError **error) {
    const size_t query_count = all->workload->queries.count;
    const size_t opening = MIN(query_count, OPENING_QUERIES);
    double counts[3];
    for (size_t step = 0; step < G_N_ELEMENTS(counts); step++) {
        if (step == 0 ? !callgrind_start(run, timed->trial.variant, all->workload, timed->trial.timeout, error)
                      : !callgrind_answer(run, query_count - opening, opening, NULL, error)) {
            return false;
        }
        counts[step] = run->instructions;
    }
    const double lazy = counts[1] - counts[2];
    timed->measurement->prepare_instructions = counts[0] + (lazy > LEAST_LAZY_INSTRUCTIONS ? lazy : 0);
    return true;
}

static bool count_variant(const TimedCase *all, TimedVariant *timed, Counts *counts, GError **error) {
    g_auto(Callgrind) run = {0};
    if (!count_preparation(all, timed, &run, error)) {
        return false;
    }
    double total = 0;
    for (size_t first = 0, end = 0; first < all->workload->queries.count && is_timed(timed) &&
                                    total < (first < ENOUGH_QUERIES ? MOST_INSTRUCTIONS : USUAL_INSTRUCTIONS);
         first = end) {
        end = end_of_step(all, counts->steps);
        g_autofree uint64_t *digests = g_new(uint64_t, end - first);
        if (!callgrind_answer(&run, first, end - first, digests, error)) {
            return false;
        }
        counts->totals[counts->steps++] = total += run.instructions;
        for (size_t query = first; query < MIN(end, timed->digests->len) && is_timed(timed); query++) {
            timed_confirm(all, timed, query, digests[query - first]);
        }
    }
    return true;
}

// For the variants that are timed, and are called in a worker.
static bool count_case(const TimedCase *all, GError **error) {
    g_autofree Counts *counts = g_new0(Counts, all->count);
    size_t common = MOST_STEPS;
    for (size_t i = 0; i < all->count; i++) {
        TimedVariant *timed = &all->variants[i];
        const Measurement *measurement = timed->measurement;
        if (!is_timed(timed) || timed->trial.variant->origin == ORIGIN_COMMAND) {
            continue;
        }
        progress_show("%s: counting the instructions of %s", all->title, measurement->variant);
        if (!count_variant(all, timed, &counts[i], error)) {
            g_prefix_error(error, "%s: %s: ", all->measured->input, measurement->variant);
            return false;
        }
        common = is_timed(timed) ? MIN(common, counts[i].steps) : common;
    }
    for (size_t i = 0; i < all->count; i++) {
        if (common > 0 && counts[i].steps >= common) {
            all->variants[i].measurement->query_instructions =
                counts[i].totals[common - 1] / (double)end_of_step(all, common - 1);
        }
    }
    return true;
}

// Thread counts are interleaved too, unless their workers would not fit in memory together.
static bool time_all(const TimedCase *all, size_t variants, GError **error) {
    double resident = 0;
    for (size_t i = 0; i < all->count; i++) {
        resident += (double)MAX(all->variants[i].measurement->resident_bytes, 0);
    }
    TimedCase part = *all;
    part.count = resident < (double)machine_memory_bytes() / 2 ? all->count : variants;
    for (; part.variants < all->variants + all->count; part.variants += part.count) {
        time_in_rounds(&part);
        if (part.error != NULL) {
            g_propagate_error(error, part.error);
            return false;
        }
    }
    summarise_details(all);
    return true;
}

static bool has_smallest(const GPtrArray *findings, const Finding *like, Verdict verdict) {
    FOR_EACH (Finding, finding, findings) {
        if (finding->differences[verdict].smallest != NULL && g_str_equal(finding->variant, like->variant) &&
            g_str_equal(finding->problem, like->problem)) {
            return true;
        }
    }
    return false;
}

// In a whole run, each kind of difference of a variant is shrunk once.
static bool conclude_checks(const Checker *checker, const TimedCase *all, GError **error) {
    for (TimedVariant *timed = all->variants; timed < all->variants + all->count; timed++) {
        Finding *finding = &timed->finding;
        for (int verdict = 0; verdict < ALL_VERDICTS; verdict++) {
            if (finding->differences[verdict].workload != NULL &&
                has_smallest(checker->findings, finding, (Verdict)verdict)) {
                difference_drop_case(&finding->differences[verdict]);
            }
        }
        if (!check_conclude(checker, &timed->trial, all->referee, timed->answers, finding, error)) {
            return false;
        }
        timed_record(timed);
        findings_add(checker->findings, finding);
    }
    return true;
}

// A variant is not failed for dying while it is timed if its reference has too.
static void excuse_shared_deaths(const TimedCase *all) {
    for (size_t i = 0; i < all->count * all->count; i++) {
        const TimedVariant *reference = &all->variants[i / all->count];
        TimedVariant *timed = &all->variants[i % all->count];
        if (reference->trial.variant == timed->trial.standard.reference && reference->finding.set_aside &&
            reference->death.kind != FAULT_NONE && timed->death.kind != FAULT_NONE) {
            trial_set_aside(&timed->trial, &reference->death, &timed->finding);
        }
    }
}

// An input that the reference rejects, or dies on, is nobody's failure.
static void drop_those_set_aside(const TimedCase *all) {
    Case *measured = all->measured;
    const char *why = NULL;
    for (const TimedVariant *timed = all->variants; timed < all->variants + all->count; timed++) {
        if (timed->finding.set_aside) {
            why = strstr(finding_gravest(&timed->finding)->detail, "the reference");
            g_ptr_array_remove(measured->measurements, timed->measurement);
        }
    }
    if (why != NULL && measured->measurements->len <= all->benchmark->selection->threads->len) {
        measured->trivial = why;
    }
    measured->baseline = choose_baseline(all->benchmark, measured);
}

// Whether it has turned out that a reference is not thread-safe, and so there are too many threads.
static bool has_too_many_threads(const TimedCase *all) {
    bool any = false;
    for (size_t i = 0; i < all->count; i++) {
        Trial trial = all->variants[i].trial;
        any = any || trial_keep_to_one_thread(&trial);
    }
    return any;
}

// NULL without an error if there are too many threads.
static Case *measure_workload(const Benchmark *benchmark, const Checker *checker, Referee *referee, GError **error) {
    const Selection *selection = benchmark->selection;
    const Workload *workload = referee_workload(referee);
    g_autoptr(Case) measured = describe_case(benchmark->job, workload);
    g_autoptr(GArray) lined_up = line_up(benchmark, measured);
    const char *title = job_title(benchmark->job);
    TimedVariant *first = &g_array_index(lined_up, TimedVariant, 0);
    const TimedCase all = {benchmark, &benchmark->pace, measured, workload, referee, title, first, lined_up->len, NULL};
    const size_t variants = lined_up->len / selection->threads->len;
    if (!check_all(&all, variants, error) || has_too_many_threads(&all) ||
        (benchmark->instructions && !count_case(&all, error)) || !time_all(&all, variants, error) ||
        has_too_many_threads(&all)) {
        return NULL;
    }
    excuse_shared_deaths(&all);
    if (!conclude_checks(checker, &all, error)) {
        return NULL;
    }
    drop_those_set_aside(&all);
    if (benchmark->studied) {
        progress_show("%s: exhibits for the report", title);
        study_case(benchmark, workload, measured);
    }
    return g_steal_pointer(&measured);
}

static Workload *list_survivors(const Selection *selection, const Criteria *criteria, Referee *referee) {
    Standard standard;
    standard_for(selection->roster, selection->variants->pdata[selection->variants->len - 1], criteria, &standard,
                 NULL);
    return referee_survivors(referee, standard.reference);
}

// Where a sanitizer stops the reference, its plain build may answer anything. NULL if there is no sign of that.
static Workload *list_defined_queries(const Benchmark *benchmark, const Checker *checker, const Workload *workload) {
    bool stops = false;
    for (guint i = 0; benchmark->sanitized != NULL && i < checker->findings->len; i++) {
        const Finding *finding = checker->findings->pdata[i];
        stops = stops || finding->differences[VERDICT_MENDS].fault == FAULT_SANITIZER;
    }
    if (!stops) {
        return NULL;
    }
    g_autoptr(Referee) referee = referee_new(benchmark->sanitized->roster, PURPOSE_CHECK);
    referee_turn_to(referee, workload, SANITIZED_SECONDS, benchmark->sanitized->timeout);
    return list_survivors(benchmark->sanitized, &benchmark->criteria, referee);
}

// The measurements' own checks have not met what the whole input shows to be mended.
static void add_mends(Case *measured, const Finding *whole) {
    const Difference *mends = &whole->differences[VERDICT_MENDS];
    Measurement *first = measured->measurements->len > 0 ? measured->measurements->pdata[0] : NULL;
    Measurement *own = first != NULL ? (Measurement *)case_find(measured, whole->variant, first->threads) : NULL;
    if (own != NULL && mends->count > 0) {
        own->check.differences[VERDICT_MENDS] = *mends;
        own->check.verdict = own->check.verdict == VERDICT_IDENTICAL ? VERDICT_MENDS : own->check.verdict;
    }
}

Case *benchmark_measure(const Benchmark *given, const Checker *checker, GError **error) {
    Selection selection = *given->selection;
    Benchmark benchmark = *given;
    benchmark.selection = &selection;
    g_autoptr(Workload) workload = benchmark_load(&selection, benchmark.job, error);
    if (workload == NULL) {
        return NULL;
    }
    const double budget = benchmark.pace.check_seconds;
    g_autoptr(Workload) defined = list_defined_queries(&benchmark, checker, workload);
    const bool has_defined = defined != NULL && defined->queries.count > 0;
    // The sanitized build has judged it, and the times are still wanted.
    benchmark.criteria.is_undefined = defined != NULL && !has_defined;
    g_autoptr(Referee) referee = referee_new(selection.roster, PURPOSE_PLAIN);
    referee_turn_to(referee, has_defined ? defined : workload, budget, selection.timeout);
    // Queries on which the reference dies cannot be timed. If there are any, they are checked first, with the others.
    g_autoptr(Workload) survivors = list_survivors(&selection, &benchmark.criteria, referee);
    const guint first_of_whole = checker->findings->len;
    if (survivors != NULL && survivors->queries.count > 0) {
        if (!check_workload(checker, benchmark.job, referee, budget, error)) {
            return NULL;
        }
        referee_turn_to(referee, survivors, budget, selection.timeout);
    }
    const guint end_of_whole = checker->findings->len;
    Case *measured = measure_workload(&benchmark, checker, referee, error);
    if (measured == NULL && *error == NULL) {
        g_autoptr(GArray) one = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(int32_t)), &(int32_t){1}, 1);
        selection.threads = one;
        measured = measure_workload(&benchmark, checker, referee, error);
    }
    for (guint i = first_of_whole; measured != NULL && i < end_of_whole; i++) {
        add_mends(measured, checker->findings->pdata[i]);
    }
    // It tells a resumed run that the input is the same.
    if (measured != NULL && referee_workload(referee) != workload) {
        measured->checksum = workload_checksum(workload);
    }
    return measured;
}
