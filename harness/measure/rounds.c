#include "harness/measure/rounds.h"

#include "harness/measure/details.h"
#include "harness/measure/machine.h"
#include "harness/measure/sampling.h"
#include "harness/measure/schedule.h"
#include "harness/system/clock.h"
#include "harness/system/terminal.h"

#include <math.h>

#define NANOSECOND 1e-9
// Starting a program takes long, and only a large batch shows what its queries cost.
#define PROCESS_STRETCH 25.0
// About what it takes to empty the caches.
#define COLD_SECONDS 0.004

enum {
    // Fewer would say more about the queries drawn, and about threads waiting for the last one, than about the variant.
    LEAST_QUERIES_PER_THREAD = 24,
    MOST_OPENING_QUERIES = 16,
    LEAST_FIRST_PASS = 48,
    PREPARATION_ROUNDS = 2,
    MOST_PREPARATIONS = 200,
};

static bool is_timed_by_call(const TimedVariant *timed) {
    return timed->trial.variant->timing == TIMING_CALLS;
}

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
    double elapsed = timed->opening_ns * NANOSECOND;
    for (size_t end = sample.first_query; elapsed < (by_call ? round / 2 : longest_round(all, timed)) &&
                                          sample.queries * sample.iterations < query_count + (by_call ? 1000 : 0);) {
        sample.iterations *= sample.queries == query_count ? 4 : 1;
        sample.queries = (uint32_t)fmin(fmax(sample.queries * (by_call ? 3 : 8), threads), (double)query_count);
        end = sample.first_query = (uint32_t)(end >= sample.queries ? end : query_count) - sample.queries;
        if (!timed_batch(all, timed, 0, &sample)) {
            return false;
        }
        elapsed = sample.nanoseconds * NANOSECOND * sample.queries * (double)sample.iterations;
    }
    timed->query_seconds = fmax(elapsed / sample.queries / (double)sample.iterations, NANOSECOND);
    timed->query_seconds += all->cold ? COLD_SECONDS : 0;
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

// A group gets only queries that can be judged for all its members. One that is slow even on its least batch sits out
// the later rounds of a process.
static void plan_group(const TimedCase *all, Group *group, uint32_t process) {
    const uint32_t query_count = (uint32_t)all->workload->queries.count;
    uint32_t pool = query_count;
    double rounds = all->pace->rounds;
    for (const TimedVariant *timed = all->variants; timed < all->variants + all->count; timed++) {
        if (timed->group == group && timed->worker != NULL) {
            const size_t wanted = group->end + (size_t)(all->pace->rounds + 1) * group->batch;
            pool = (uint32_t)fmin(pool, (double)timed_extend_pool(all, timed, wanted));
            const double seconds = timed->query_seconds * MIN(group->batch, pool);
            rounds = fmin(rounds, 1 + all->pace->rounds * longest_round(all, timed) / seconds);
        }
    }
    group->pool = MAX(group->pool, pool);
    if (process == 0) {
        group->batch = group->batch > pool / 2 ? pool : group->batch;
        group->rounds = (uint32_t)rounds;
    }
}

static void time_first_pass(TimedCase *all, TimedVariant *timed, uint32_t process) {
    const Group *group = timed->group;
    const size_t query_count = all->workload->queries.count;
    const size_t unseen = MIN(group->pool, query_count - MIN(query_count / 16, MOST_OPENING_QUERIES));
    Sample sample = {.process = process, .queries = (uint32_t)unseen, .iterations = 1};
    if (is_timed_by_call(timed) && !all->cold && unseen >= LEAST_FIRST_PASS &&
        (size_t)(group->rounds + 1) * group->batch > group->pool && timed_batch(all, timed, 0, &sample)) {
        g_array_append_val(timed->first_passes, sample);
    }
}

static void time_batch(TimedCase *all, TimedVariant *timed, uint32_t process, uint32_t round) {
    const Pace *pace = all->pace;
    const Group *group = timed->group;
    const uint32_t threads = all->workload->problem->query_uses_team ? 1 : (uint32_t)timed->measurement->threads;
    Sample sample = {process, round, group->first, group->end - group->first, .iterations = 1};
    const double seconds = timed->query_seconds * sample.queries;
    // Only a batch of the whole pool is repeated; a branch predictor could learn a smaller one.
    if (2 * group->batch > group->pool) {
        sample.iterations = (uint64_t)fmax(pace->round_seconds * (all->cold ? pace->stretch : 1) / seconds, 1);
    }
    if (sample.queries < threads) {
        sample.iterations = (sample.iterations + threads - 1) / threads * threads;
    }
    const double warm_up = fmin(pace->round_seconds / 4 / timed->query_seconds, sample.queries);
    const bool warms = all->cold || timed->query_seconds < pace->round_seconds;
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
        TimedVariant *timed = &all->variants[schedule_turn(turn, all->count, process * all->pace->rounds + round)];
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
        if (timed->measurement->passed && (process == 0 || !timed->group->rests)) {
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
    for (TimedVariant *timed = all->variants; timed < end; timed++) {
        if (timed->worker != NULL && is_timed_by_call(timed)) {
            time_details(all, timed, opening_of(all, timed), process);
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
    for (TimedVariant *timed = all->variants; timed < all->variants + all->count; timed++) {
        timed_judge(all, timed);
    }
    warn_of_samples(all);
}
