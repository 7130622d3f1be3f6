#include "harness/measure/rounds.h"

#include "datasets/common/number.h"
#include "harness/measure/machine.h"
#include "harness/results/gate.h"
#include "harness/system/clock.h"
#include "harness/system/quantile.h"
#include "harness/system/terminal.h"

#include <math.h>

static bool is_timed_by_call(const TimedVariant *timed) {
    return timed->trial.variant->origin != ORIGIN_COMMAND;
}

// Timed answers, each held to one that is judged.

void timed_record(TimedVariant *timed) {
    Measurement *measurement = timed->measurement;
    measurement->check = finding_without_cases(timed->finding);
    measurement->passed = timed->finding.passed;
    if (!is_timed(timed)) {
        g_array_set_size(measurement->prepare, 0);
        g_array_set_size(measurement->query, 0);
        g_clear_pointer(&timed->worker, worker_free);
    }
}

static bool blame(const TimedCase *all, TimedVariant *timed, FaultKind kind, const char *detail) {
    Fault fault;
    fault_set(&fault, kind, "while it was timed, %s", detail);
    if (timed->finding.passed && fault_verdict(kind) > VERDICT_INVALID) {
        timed->death = fault;
    }
    if (timed->death.kind != FAULT_NONE && timed->trial.standard.sets_aside &&
        timed->trial.variant == timed->trial.standard.reference) {
        trial_set_aside(&timed->trial, &fault, &timed->finding);
    }
    trial_blame(&timed->trial, all->referee, &fault, &timed->finding);
    timed_record(timed);
    return false;
}

// Records the fault of its worker. Returns false.
static bool timed_fail(TimedCase *all, TimedVariant *timed) {
    const Fault fault = *worker_fault(timed->worker);
    if (fault.kind == FAULT_HARNESS && all->error == NULL) {
        set_error(&all->error, "%s: %s: %s", all->measured->input, timed->measurement->variant, fault.detail);
    }
    return blame(all, timed, fault.kind, fault.detail);
}

void timed_warn(const TimedVariant *timed, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    list_add_new(timed->measurement->warnings, keep_text(g_strdup_vprintf(format, arguments)));
    va_end(arguments);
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
    if (is_timed(timed)) {
        digest_new_answers(timed);
    }
    // Those that fail are kept for a picture.
    if (!finding_fails(&timed->finding) && timed->finding.checked == all->workload->queries.count) {
        g_clear_pointer(&timed->answers, answers_free);
    }
}

// How many of the first queries can be judged. Tries to make that `wanted`.
static size_t timed_extend_pool(const TimedCase *all, const TimedVariant *timed, size_t wanted) {
    const size_t judged = timed->measurement->check.checked;
    wanted = MIN(wanted, all->workload->queries.count);
    if (wanted <= judged) {
        return judged;
    }
    const Trial *trial = &timed->trial;
    // A gate cannot hold on few queries, so for those a slow reference has its patience.
    if (gate_has_limits(all->benchmark->limits)) {
        referee_set_budget(all->referee, all->pace->patience);
        referee_ask(all->referee, trial->standard.reference, trial->variant,
                    MIN(wanted, (size_t)2 * ENOUGH_TIMED_QUERIES), false);
        referee_set_budget(all->referee, all->pace->check_seconds);
    }
    const ReferenceAnswers more = referee_ask(all->referee, trial->standard.reference, trial->variant, wanted, true);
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
    const char *detail = textf("answered differently than before: %s", workload_describe_query(workload, query));
    return blame(all, timed, FAULT_UNREPEATABLE, detail);
}

// Times the sample's queries. A batch that leaves a gap after the known answers is not checked, and gives no figure.
// In a cold run, only a batch with a warm-up is cold. False if the variant has failed, which is then recorded.
static bool timed_batch(TimedCase *all, TimedVariant *timed, size_t warm_up, Sample *sample) {
    const size_t first = sample->first_query;
    const size_t known = timed->digests->len;
    g_autofree uint64_t *digests = first <= known ? g_new(uint64_t, sample->queries) : NULL;
    g_autoptr(Answers) answers = first <= known && first + sample->queries > known ? answers_new() : NULL;
    const TimedBatch batch = {warm_up, all->benchmark->cold && warm_up > 0, timed->largest_answer, digests, answers};
    if (!worker_time_queries(timed->worker, &batch, sample)) {
        return timed_fail(all, timed);
    }
    for (size_t query = known; answers != NULL && query < first + sample->queries; query++) {
        if (!answers_append(timed->answers, answers_at(answers, query - first),
                            all->error == NULL ? &all->error : NULL)) {
            return blame(all, timed, FAULT_HARNESS, "out of memory");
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

// Which queries each variant gets, and when.

static int by_threads_and_batch(const void *first, const void *second) {
    const TimedVariant *a = *(TimedVariant *const *)first;
    const TimedVariant *b = *(TimedVariant *const *)second;
    if (a->measurement->threads != b->measurement->threads) {
        return a->measurement->threads - b->measurement->threads;
    }
    return (a->wanted_batch > b->wanted_batch) - (a->wanted_batch < b->wanted_batch);
}

// A group shares its slowest member's batch. One that is too wide for that is split at its widest gap.
static void share_batches(TimedVariant **sorted, size_t count) {
    if (sorted[count - 1]->wanted_batch <= sorted[0]->wanted_batch * BATCH_SPREAD) {
        sorted[0]->own_group =
            (Group){.batch = (uint32_t)ceil(sorted[0]->wanted_batch), .query_seconds = sorted[0]->query_seconds};
        for (size_t i = 0; i < count; i++) {
            sorted[i]->group = &sorted[0]->own_group;
        }
        return;
    }
    size_t split = 1;
    for (size_t i = 2; i < count; i++) {
        if (sorted[i]->wanted_batch / sorted[i - 1]->wanted_batch >
            sorted[split]->wanted_batch / sorted[split - 1]->wanted_batch) {
            split = i;
        }
    }
    share_batches(sorted, split);
    share_batches(sorted + split, count - split);
}

void schedule_groups(TimedVariant *variants, size_t count) {
    g_autoptr(GPtrArray) running = g_ptr_array_new();
    for (size_t i = 0; i < count; i++) {
        if (is_timed(&variants[i])) {
            list_add(running, &variants[i]);
        }
    }
    g_ptr_array_sort(running, by_threads_and_batch);
    TimedVariant **sorted = (TimedVariant **)running->pdata;
    for (size_t first = 0, end = 1; first < running->len; end++) {
        if (end == running->len || sorted[end]->measurement->threads != sorted[first]->measurement->threads) {
            share_batches(sorted + first, end - first);
            first = end;
        }
    }
}

void schedule_next_batch(Group *group, size_t query_count) {
    group->first = group->end + group->batch <= group->pool ? group->end : 0;
    group->end = group->first + group->batch;
    if (group->pool == query_count && group->end + group->batch > query_count) {
        group->end = group->pool;
    }
}

size_t schedule_turn(size_t turn, size_t count, uint32_t round) {
    return ((round % 2 == 0 ? turn : count - 1 - turn) + round / 2) % count;
}

// Which samples count, and whether there are enough.

// A new process's page faults and cold caches explain this much, and this share of its first queries.
#define USUAL_OPENING_NS 1e5
#define USUAL_OPENING_SHARE 0.3
// The processor's own caches explain this factor between a new query and a repeated one, and this much time.
#define USUAL_REPEAT_GAIN 3.0
#define USUAL_REPEAT_NS 300.0
#define LIKELY_STRETCH 4

static double quantile_of(const GArray *samples, double share) {
    g_autofree double *times = g_new(double, samples->len);
    for (guint i = 0; i < samples->len; i++) {
        times[i] = g_array_index(samples, Sample, i).nanoseconds;
    }
    return samples->len > 0 ? quantile(times, samples->len, share) : 0;
}

// Whether the first queries of its processes take longer than cold caches explain; `share` scales that bound.
static bool prepares_lazily(const TimedVariant *timed, double share) {
    return quantile_of(timed->openings, 0.25) > share * fmax(USUAL_OPENING_NS, USUAL_OPENING_SHARE * timed->opening_ns);
}

// How many times as fast it answers a query again; 0 unless that takes a memory of its own.
static double repeat_gain(const TimedVariant *timed) {
    const double first = timed->first_passes->len > 1 ? quantile_of(timed->first_passes, 0) : 0;
    const double again = quantile_of(timed->batches, 0.5);
    return first > USUAL_REPEAT_GAIN * again && first > again + USUAL_REPEAT_NS ? first / again : 0;
}

static double mean_faults(const GArray *samples) {
    double sum = 0;
    FOR_VALUES (Sample, sample, samples) {
        sum += sample->faults;
    }
    return samples->len > 0 ? sum / samples->len : NAN;
}

static void replace(GArray *samples, const GArray *with) {
    g_array_append_vals(g_array_set_size(samples, 0), with->data, with->len);
}

static void charge_openings(GArray *preparations, const GArray *openings) {
    for (guint i = 0; i < preparations->len * openings->len; i++) {
        Sample *sample = &g_array_index(preparations, Sample, i / openings->len);
        const Sample *opening = &g_array_index(openings, Sample, i % openings->len);
        if (opening->process == sample->process) {
            sample->nanoseconds += opening->nanoseconds;
            sample->wall_ns += opening->wall_ns;
            sample->cpu_ns += opening->cpu_ns;
        }
    }
}

// What one variant shows is applied to all that come near it, so that two alike never fall on both sides of a bound.
// Gives the measurements their samples, from all that were taken so far.
static void settle_samples(const TimedCase *all) {
    bool any_lazy = false;
    bool any_remembers = false;
    for (const TimedVariant *timed = all->variants; timed < all->variants + all->count; timed++) {
        any_lazy = any_lazy || prepares_lazily(timed, 1);
        any_remembers = any_remembers || repeat_gain(timed) > 0;
    }
    for (const TimedVariant *timed = all->variants; timed < all->variants + all->count; timed++) {
        Measurement *measurement = timed->measurement;
        if (is_timed(timed)) {
            replace(measurement->query,
                    any_remembers && timed->first_passes->len > 0 ? timed->first_passes : timed->batches);
            measurement->page_faults = is_timed_by_call(timed) ? mean_faults(measurement->query) : NAN;
            replace(measurement->prepare, timed->preparations);
            if (any_lazy && prepares_lazily(timed, 0.5)) {
                charge_openings(measurement->prepare, timed->openings);
            }
        }
    }
}

static void warn_of_samples(const TimedCase *all) {
    for (const TimedVariant *timed = all->variants; timed < all->variants + all->count; timed++) {
        const double opening = quantile_of(timed->openings, 0.25);
        if (opening > fmax(10 * USUAL_OPENING_NS, timed->opening_ns) &&
            opening > quantile_of(timed->preparations, 0.5)) {
            timed_warn(timed, "does %s of work in its first queries, which counts as preparation",
                       format_duration(opening).text);
        }
        if (repeat_gain(timed) > 0) {
            timed_warn(
                timed,
                "answers a repeated query %.0f times as fast as a new one, as a cache would; only new queries count",
                repeat_gain(timed));
        }
    }
}

static bool is_wider(Estimate estimate, double share) {
    return estimate.high > estimate.value * (1 + share);
}

static bool lacks_queries(const TimedVariant *timed) {
    const size_t count = count_timed_queries(timed->measurement);
    return count < ENOUGH_TIMED_QUERIES && count + timed->group->batch <= timed->group->pool;
}

static void wake(const TimedCase *all, const Measurement *measurement, double unless_within) {
    for (const TimedVariant *timed = all->variants; timed < all->variants + all->count; timed++) {
        if (timed->measurement == measurement && is_timed(timed) &&
            is_wider(estimate_time(measurement, compared_phase(all->measured)), unless_within)) {
            timed->group->rests = false;
        }
    }
}

// Lets those groups rest that need no further process, after so many have taken so long. False if all do.
static bool choose_groups(const TimedCase *all, uint32_t processes, double seconds) {
    // How far a case may overrun its time and still start each of the first processes: an interval from few is wide.
    static const double overruns[] = {INFINITY, INFINITY, 4, 2};
    const Pace *pace = all->pace;
    const bool has_time = seconds < pace->case_seconds * (processes < G_N_ELEMENTS(overruns) ? overruns[processes] : 1);
    const TimedVariant *const end = all->variants + all->count;
    for (const TimedVariant *timed = all->variants; timed < end; timed++) {
        if (is_timed(timed)) {
            timed->group->rests = !has_time || processes >= pace->processes;
        }
    }
    for (const TimedVariant *timed = all->variants; timed < end; timed++) {
        const Measurement *variant = timed->measurement;
        const Measurement *baseline = baseline_of(all->measured, variant);
        if (!is_timed(timed)) {
            continue;
        }
        const GateOutcome doubt =
            gate_doubt(all->measured, variant, all->benchmark->limits, all->benchmark->comparisons);
        // A likely slowdown fails the run, so it gets more than its share of a large run's time to show what it is.
        const bool presses = doubt == GATE_LIKELY && processes < LIKELY_STRETCH * pace->processes;
        const bool undecided = doubt != GATE_NONE && seconds < (presses ? pace->whole_patience : pace->patience);
        const Estimate speedup = estimate_speedup(variant, baseline, compared_phase(all->measured), 1);
        if (undecided || (has_time && variant != baseline && is_wider(speedup, pace->precision))) {
            wake(all, variant, undecided ? 0 : pace->precision / 2);
            wake(all, baseline, undecided ? 0 : pace->precision / 2);
        }
        if (has_time && lacks_queries(timed)) {
            wake(all, variant, 0);
        }
    }
    bool any = false;
    for (const TimedVariant *timed = all->variants; timed < end; timed++) {
        any = any || (is_timed(timed) && !timed->group->rests);
    }
    return any;
}

// Single queries, after the rounds of a process.

enum {
    PERCENTILE_QUERIES = 100, // a slow variant gets more time to reach so many
    LATENCY_PASSES = 3,
    LEAST_PER_BIN = 3,
    DIFFICULTY_BINS = 40,
};

// Bin k has the difficulties from 2^k up to 2^(k + 1).
static void chart_difficulty(Exhibit *chart, const char *variant, const QueryTime *times, size_t count) {
    g_autofree double *nanoseconds = g_new(double, count);
    for (int bin = 0; bin < DIFFICULTY_BINS; bin++) {
        size_t members = 0;
        for (size_t i = 0; i < count; i++) {
            if (times[i].difficulty >= 1 && ilogb(times[i].difficulty) == bin) {
                nanoseconds[members++] = times[i].nanoseconds;
            }
        }
        if (members >= LEAST_PER_BIN) {
            exhibit_add_point(chart, variant, ldexp(M_SQRT2, bin), quantile(nanoseconds, members, 0.5));
        }
    }
}

static Latency summarise(const Workload *workload, const QueryTime *times, size_t count) {
    g_autofree double *nanoseconds = g_new(double, count);
    size_t slowest = 0;
    for (size_t i = 0; i < count; i++) {
        nanoseconds[i] = times[i].nanoseconds;
        slowest = times[i].nanoseconds > times[slowest].nanoseconds ? i : slowest;
    }
    Latency latency = {.queries = (uint32_t)count, .slowest_ns = times[slowest].nanoseconds};
    latency.median_ns = quantile(nanoseconds, count, 0.5);
    latency.p99_ns = quantile(nanoseconds, count, 0.99);
    latency.slowest_query = workload_describe_query(workload, slowest);
    return latency;
}

// Each pass is in another process, so that none is a repeat. A query keeps its least time: a slow one is slow each
// time, an interrupt comes once. The opening goes first, as the variant's state may be new.
static void time_singly(TimedCase *all, TimedVariant *timed, Sample opening) {
    progress_show("%s: single queries of %s", all->title, timed->measurement->variant);
    const double affordable =
        ceil(all->pace->latency_seconds / LATENCY_PASSES / timed->query_seconds / timed->measurement->threads);
    const double wanted = fmax(affordable, fmin(PERCENTILE_QUERIES, affordable * all->pace->stretch));
    const size_t known = timed->singles->len;
    const size_t count = known > 0 ? known : (size_t)fmin(wanted, MIN(timed->digests->len, timed->group->pool));
    g_autofree QueryTime *times = g_new(QueryTime, count);
    if (!timed_batch(all, timed, 0, &opening)) {
        return;
    }
    if (!worker_time_each_query(timed->worker, count, times)) {
        timed_fail(all, timed);
        return;
    }
    g_array_append_vals(timed->singles, times, (guint)(count - known));
    for (size_t i = 0; i < count; i++) {
        double *least = &g_array_index(timed->singles, QueryTime, i).nanoseconds;
        *least = fmin(*least, times[i].nanoseconds);
        if (!timed_confirm(all, timed, i, times[i].digest)) {
            return;
        }
    }
}

void summarise_details(const TimedCase *all) {
    const Problem *problem = all->workload->problem;
    const char *label = problem->answers.difficulty_label != NULL ? problem->answers.difficulty_label : "";
    Exhibit *chart = case_add_exhibit(all->measured, EXHIBIT_CHART, JOIN("Query time against ", label),
                                      "Medians of queries timed one by one, on one thread.");
    exhibit_set_axes(chart, label, true, "query time (ns)", true);
    for (const TimedVariant *timed = all->variants; timed < all->variants + all->count; timed++) {
        const QueryTime *times = (const QueryTime *)(void *)timed->singles->data;
        if (is_timed(timed) && timed->singles->len > 0) {
            timed->measurement->latency = summarise(all->workload, times, timed->singles->len);
            chart_difficulty(chart, timed->measurement->variant, times, timed->singles->len);
        }
    }
    if (chart->series->len == 0) {
        g_ptr_array_remove(all->measured->exhibits, chart);
    }
}

// The processes and their rounds.

#define NANOSECOND 1e-9
// Starting a program takes long, and only a large batch shows what its queries cost.
#define PROCESS_STRETCH 25.0
// About what it takes to empty the caches.
#define COLD_SECONDS 0.004

enum {
    // Fewer would say more about the queries drawn, and about threads waiting for the last one, than about the variant.
    LEAST_QUERIES_PER_THREAD = 24,
    LEAST_BATCHES = 4,
    MOST_OPENING_QUERIES = 16,
    LEAST_FIRST_PASS = 48,
    PREPARATION_ROUNDS = 2,
    MOST_PREPARATIONS = 200,
};

static double longest_round(const TimedCase *all, const TimedVariant *timed) {
    return all->pace->round_seconds * (is_timed_by_call(timed) ? all->pace->stretch : PROCESS_STRETCH);
}

// These are the last queries, which the rounds reach last. A variant that its check found slow gets fewer.
static Sample opening_of(const TimedCase *all, const TimedVariant *timed) {
    const uint32_t count = CLAMP(timed->digests->len / 64, 1, MOST_OPENING_QUERIES);
    return (Sample){.first_query = (uint32_t)all->workload->queries.count - count, .queries = count, .iterations = 1};
}

// Asks the first queries of a process twice: what they take longer the first time may be preparation.
static bool time_opening(TimedCase *all, TimedVariant *timed, uint32_t process) {
    if (process > 0 && timed->opening_ns * NANOSECOND > longest_round(all, timed) && !prepares_lazily(timed, 1)) {
        return true;
    }
    Sample first = opening_of(all, timed);
    Sample again = first;
    if (!timed_batch(all, timed, 0, &first) || !timed_batch(all, timed, 0, &again)) {
        return false;
    }
    const double count = first.queries;
    const Sample excess = {process, .nanoseconds = fmax(first.nanoseconds - again.nanoseconds, 0) * count,
                           fmax(first.wall_ns - again.wall_ns, 0) * count,
                           fmax(first.cpu_ns - again.cpu_ns, 0) * count};
    g_array_append_val(timed->openings, excess);
    timed->opening_untimed_ns = again.untimed_ns * count;
    timed->opening_ns = process > 0 ? fmin(timed->opening_ns, again.nanoseconds * count) : again.nanoseconds * count;
    return true;
}

// Times ever larger batches, backwards from the last query, until one takes a fair part of a round.
static bool calibrate(TimedCase *all, TimedVariant *timed) {
    const double round = all->pace->round_seconds;
    const bool by_call = is_timed_by_call(timed);
    const double threads = timed->measurement->threads;
    const size_t query_count = all->workload->queries.count;
    Sample sample = by_call ? opening_of(all, timed) : (Sample){.iterations = 1};
    double elapsed = (timed->opening_ns + timed->opening_untimed_ns) * NANOSECOND;
    for (size_t end = sample.first_query; elapsed < (by_call ? round / 2 : longest_round(all, timed)) &&
                                          sample.queries * sample.iterations < query_count + (by_call ? 1000 : 0);) {
        sample.iterations *= sample.queries == query_count ? 4 : 1;
        sample.queries = (uint32_t)fmin(fmax(sample.queries * (by_call ? 3 : 8), threads), (double)query_count);
        end = sample.first_query = (uint32_t)(end >= sample.queries ? end : query_count) - sample.queries;
        if (!timed_batch(all, timed, 0, &sample)) {
            return false;
        }
        elapsed = (sample.nanoseconds + sample.untimed_ns) * NANOSECOND * sample.queries * (double)sample.iterations;
    }
    timed->query_seconds = fmax(elapsed / sample.queries / (double)sample.iterations, NANOSECOND);
    timed->query_seconds += all->benchmark->cold ? COLD_SECONDS : 0;
    const double fitting = round / timed->query_seconds;
    const double wanted = fmax(fitting, fmin(LEAST_QUERIES_PER_THREAD * threads, fitting * all->pace->stretch));
    timed->wanted_batch = fmin(fmax(by_call ? wanted : sample.queries, threads), 1e9);
    return true;
}

static bool repeats_preparation(const TimedCase *all, const TimedVariant *timed) {
    return is_timed_by_call(timed) && timed->prepare_seconds > 0 && timed->prepare_seconds <= longest_round(all, timed);
}

static void start_worker(TimedCase *all, TimedVariant *timed, uint32_t process) {
    timed->worker = worker_new(timed->trial.variant, PURPOSE_TIME);
    Sample sample = {.process = process, .iterations = 1};
    if (!worker_load(timed->worker, all->workload, timed->trial.timeout) ||
        !worker_time_preparation(timed->worker, timed->measurement->threads, &sample)) {
        timed_fail(all, timed);
        return;
    }
    timed->prepare_seconds = process == 0 ? sample.nanoseconds * NANOSECOND : timed->prepare_seconds;
    if (is_timed_by_call(timed) && !repeats_preparation(all, timed)) {
        g_array_append_val(timed->preparations, sample);
    }
    if ((!is_timed_by_call(timed) || time_opening(all, timed, process)) && process == 0) {
        calibrate(all, timed);
    }
}

// The luck of which queries were drawn shows only between batches, so a pool is parted if each part has this many.
static double least_part_of(const TimedVariant *timed) {
    if (!is_timed_by_call(timed) || timed->measurement->given_queries > 0) {
        return INFINITY;
    }
    return fmax(LEAST_QUERIES_PER_THREAD * timed->measurement->threads, timed->wanted_batch / BATCH_SPREAD);
}

// A group gets only queries that can be judged for all its members. One that is slow even on its least batch sits out
// the later rounds of a process.
static void plan_group(const TimedCase *all, Group *group, uint32_t process) {
    const uint32_t query_count = (uint32_t)all->workload->queries.count;
    uint32_t pool = query_count;
    double rounds = all->pace->rounds, least_part = 0;
    for (const TimedVariant *timed = all->variants; timed < all->variants + all->count; timed++) {
        if (timed->group == group && timed->worker != NULL) {
            const size_t wanted = group->end + (size_t)(all->pace->rounds + 1) * group->batch;
            pool = (uint32_t)fmin(pool, (double)timed_extend_pool(all, timed, wanted));
            const double seconds = timed->query_seconds * MIN(group->batch, pool);
            rounds = fmin(rounds, 1 + all->pace->rounds * longest_round(all, timed) / seconds);
            least_part = fmax(least_part, least_part_of(timed));
        }
    }
    group->pool = MAX(group->pool, pool);
    if (process == 0) {
        const uint32_t part = pool / LEAST_BATCHES;
        group->batch = part >= least_part ? MIN(group->batch, part) : group->batch > pool / 2 ? pool : group->batch;
        group->rounds = (uint32_t)rounds;
    }
}

static void time_first_pass(TimedCase *all, TimedVariant *timed, uint32_t process) {
    const Group *group = timed->group;
    const size_t query_count = all->workload->queries.count;
    const size_t unseen = MIN(group->pool, query_count - MIN(query_count / 16, MOST_OPENING_QUERIES));
    Sample sample = {.process = process, .queries = (uint32_t)unseen, .iterations = 1};
    if (is_timed_by_call(timed) && !all->benchmark->cold && unseen >= LEAST_FIRST_PASS &&
        (size_t)(group->rounds + 1) * group->batch > group->pool && timed_batch(all, timed, 0, &sample)) {
        g_array_append_val(timed->first_passes, sample);
    }
}

static void time_batch(TimedCase *all, TimedVariant *timed, uint32_t process, uint32_t round) {
    const Pace *pace = all->pace;
    const Group *group = timed->group;
    const uint32_t threads = all->workload->problem->calls.query_uses_team ? 1 : (uint32_t)timed->measurement->threads;
    Sample sample = {process, round, group->first, group->end - group->first, .iterations = 1};
    const double seconds = group->query_seconds * sample.queries;
    // Only a batch of the whole pool is repeated; a branch predictor could learn a smaller one. All of a group repeat
    // it equally often, or one that seemed slow at first would get shorter turns, warm up less and stay slow.
    if (2 * group->batch > group->pool) {
        sample.iterations =
            (uint64_t)fmax(pace->round_seconds * (all->benchmark->cold ? pace->stretch : 1) / seconds, 1);
    }
    if (sample.queries < threads) {
        sample.iterations = (sample.iterations + threads - 1) / threads * threads;
    }
    const double warm_up = fmin(pace->round_seconds / 4 / timed->query_seconds, sample.queries);
    const bool warms = all->benchmark->cold || timed->query_seconds < pace->round_seconds;
    if (timed_batch(all, timed, (size_t)fmax(warm_up, warms), &sample)) {
        g_array_append_val(timed->batches, sample);
        timed->measurement->own_times = worker_reports_own_times(timed->worker);
    }
}

static void time_preparation(TimedCase *all, TimedVariant *timed, uint32_t process, uint32_t round) {
    const double fitting = all->pace->round_seconds / 2 / timed->prepare_seconds;
    Sample sample = {process, round, .iterations = (uint64_t)fmin(ceil(fitting), MOST_PREPARATIONS)};
    if (!worker_time_preparation(timed->worker, timed->measurement->threads, &sample)) {
        timed_fail(all, timed);
    } else if (!isnan(sample.nanoseconds)) {
        g_array_append_val(timed->preparations, sample);
    }
}

static void run_round(TimedCase *all, uint32_t process, uint32_t round) {
    progress_show("%s: process %u: round %u", all->title, process + 1, round + 1);
    for (TimedVariant *timed = all->variants; timed < all->variants + all->count; timed++) {
        if (timed->group == &timed->own_group && !timed->group->rests && round < timed->group->rounds) {
            schedule_next_batch(timed->group, all->workload->queries.count);
        }
    }
    for (size_t turn = 0; turn < all->count; turn++) {
        TimedVariant *timed = &all->variants[schedule_turn(turn, all->count, process + round)];
        if (timed->worker != NULL && round < timed->group->rounds) {
            time_batch(all, timed, process, round);
        } else if (timed->worker != NULL && round >= all->pace->rounds &&
                   (repeats_preparation(all, timed) || (timed->measurement->own_times && round == all->pace->rounds))) {
            time_preparation(all, timed, process, round - all->pace->rounds);
        }
    }
}

static void run_process(TimedCase *all, uint32_t process) {
    TimedVariant *const end = all->variants + all->count;
    machine_choose_waiting(end[-1].measurement->threads);
    for (size_t turn = 0; turn < all->count; turn++) {
        TimedVariant *timed = &all->variants[schedule_turn(turn, all->count, process)];
        if (is_timed(timed) && (process == 0 || !timed->group->rests)) {
            progress_show("%s: process %u: preparing %s", all->title, process + 1, timed->measurement->variant);
            start_worker(all, timed, process);
        }
    }
    if (process == 0) {
        schedule_groups(all->variants, all->count);
    }
    for (TimedVariant *timed = all->variants; timed < end; timed++) {
        if (timed->group == &timed->own_group && !timed->group->rests) {
            plan_group(all, timed->group, process);
        }
    }
    for (TimedVariant *timed = all->variants; timed < end && process > 0; timed++) {
        if (timed->worker != NULL) {
            time_first_pass(all, timed, process);
        }
    }
    for (uint32_t round = 0; round < all->pace->rounds + PREPARATION_ROUNDS; round++) {
        run_round(all, process, round);
    }
    // The rounds have given the time of a rendering, or of an only query.
    const bool has_singles = process < LATENCY_PASSES && !all->benchmark->cold &&
                             !all->workload->problem->calls.query_uses_team && all->workload->queries.count > 1;
    const int32_t fewest_threads = ((const Measurement *)all->measured->measurements->pdata[0])->threads;
    for (TimedVariant *timed = all->variants; timed < end; timed++) {
        if (has_singles && timed->worker != NULL && is_timed_by_call(timed) &&
            timed->measurement->threads == fewest_threads) {
            time_singly(all, timed, opening_of(all, timed));
        }
        g_clear_pointer(&timed->worker, worker_free);
    }
}

void time_in_rounds(TimedCase *all) {
    const double start = clock_seconds();
    uint32_t process = 0;
    do {
        run_process(all, process++);
        settle_samples(all);
    } while (all->error == NULL && choose_groups(all, process, clock_seconds() - start));
    // Answers that were first given while it was timed are still to be judged.
    for (TimedVariant *timed = all->variants; timed < all->variants + all->count; timed++) {
        if (is_timed(timed) && timed->digests->len > timed->measurement->check.checked) {
            trial_judge(&timed->trial, all->referee, timed->answers, &timed->finding);
            timed_record(timed);
        }
    }
    warn_of_samples(all);
}
