#include "harness/measure/rounds.h"

#include "harness/measure/schedule.h"
#include "harness/system/clock.h"
#include "harness/system/terminal.h"

#include <math.h>

#define NANOSECOND 1e-9
// Starting a program takes long, and only a large batch shows what its queries cost.
#define COMMAND_STRETCH 25.0

enum {
    // Fewer would say more about the queries drawn, and about threads waiting for the last one, than about the variant.
    LEAST_QUERIES_PER_THREAD = 24,
    MOST_PREPARATIONS = 200,
};

static bool is_command(const Contender *contender) {
    return contender->variant->origin == ORIGIN_COMMAND;
}

// Doubles a batch until it takes a fair part of a round.
static bool calibrate(const Race *race, Contender *contender) {
    const double round = race->pace->round_seconds;
    const double enough = is_command(contender) ? round * COMMAND_STRETCH : round / 2;
    const size_t query_count = race->workload->queries.count;
    const double least = LEAST_QUERIES_PER_THREAD * contender->measurement->threads;
    Sample sample = {.queries = (uint32_t)MIN(query_count, (size_t)contender->measurement->threads), .iterations = 1};
    for (;;) {
        if (!worker_time_queries(contender->worker, 0, &sample)) {
            return false;
        }
        contender->query_seconds = fmax(sample.nanoseconds, 1) * NANOSECOND;
        const double elapsed = contender->query_seconds * sample.queries;
        if (sample.queries == query_count || elapsed > enough * (sample.queries < least ? race->pace->stretch : 1)) {
            break;
        }
        sample.queries = (uint32_t)MIN(query_count, (size_t)sample.queries * (is_command(contender) ? 8 : 2));
    }
    const double fitting = round / contender->query_seconds;
    const double wanted = fmax(fitting, fmin(least, fitting * race->pace->stretch));
    contender->wanted_batch = fmax(is_command(contender) ? sample.queries : wanted, contender->measurement->threads);
    return true;
}

// A preparation that is too slow to repeat in every round is timed once per process.
static bool prepares_each_round(const Race *race, const Contender *contender) {
    return contender->prepare_seconds <= race->pace->round_seconds * race->pace->stretch;
}

static bool start_worker(const Race *race, Contender *contender, uint32_t process) {
    Measurement *measurement = contender->measurement;
    contender->worker = worker_new(contender->variant, PURPOSE_TIME);
    Sample sample = {.process = process, .iterations = 1};
    if (!worker_load(contender->worker, race->workload, race->timeout) ||
        !worker_time_preparation(contender->worker, measurement->threads, 1, &sample.nanoseconds)) {
        return false;
    }
    if (process == 0) {
        contender->prepare_seconds = sample.nanoseconds * NANOSECOND;
    }
    if (!prepares_each_round(race, contender)) {
        g_array_append_val(measurement->prepare, sample);
    }
    return process > 0 || calibrate(race, contender);
}

static bool time_preparation(const Race *race, Contender *contender, Sample sample) {
    if (is_command(contender) || !prepares_each_round(race, contender)) {
        return true;
    }
    sample.iterations = 1;
    if (contender->prepare_seconds > 0) {
        const double fitting = race->pace->round_seconds / 2 / contender->prepare_seconds;
        sample.iterations = (uint64_t)fmin(ceil(fitting), MOST_PREPARATIONS);
        if (!worker_time_preparation(contender->worker, contender->measurement->threads, sample.iterations,
                                     &sample.nanoseconds)) {
            return false;
        }
    }
    g_array_append_val(contender->measurement->prepare, sample);
    return true;
}

static bool run_round(const Race *race, Contender *contender, uint32_t process, uint32_t round) {
    const Pace *pace = race->pace;
    const size_t query_count = race->workload->queries.count;
    const double batch_seconds = contender->query_seconds * contender->batch;
    // A variant that is slow even on its least batch sits out the later rounds of a process.
    const double allowance = pace->rounds * pace->round_seconds * pace->stretch;
    if (round > 0 &&
        batch_seconds * round > allowance * (is_command(contender) ? COMMAND_STRETCH / pace->stretch : 1)) {
        return true;
    }
    Sample sample = {.process = process, .round = round};
    if (!time_preparation(race, contender, sample)) {
        return false;
    }
    sample.first_query = schedule_window(contender->batch, query_count, process * pace->rounds + round);
    sample.queries = contender->batch;
    // Only a batch of all the queries is repeated; a branch predictor could learn a smaller one.
    sample.iterations = contender->batch == query_count ? (uint64_t)fmax(pace->round_seconds / batch_seconds, 1) : 1;
    const double warm_up = race->workload->problem->query_uses_team
                               ? batch_seconds < pace->round_seconds * pace->stretch
                               : fmin(pace->round_seconds / 2 / contender->query_seconds, contender->batch);
    if (!worker_time_queries(contender->worker, (size_t)warm_up, &sample)) {
        return false;
    }
    g_array_append_val(contender->measurement->query, sample);
    return true;
}

static void run_process(const Race *race, uint32_t process) {
    const Pace *pace = race->pace;
    for (size_t i = 0; i < race->count; i++) {
        g_clear_pointer(&race->contenders[i].worker, worker_free);
    }
    for (size_t turn = 0; turn < race->count; turn++) {
        Contender *contender = &race->contenders[schedule_turn(turn, race->count, process)];
        progress_show("%s: process %u of %u: preparing %s", race->title, process + 1, pace->processes,
                      contender->measurement->variant);
        if (contender->measurement->passed && !start_worker(race, contender, process)) {
            contender_fail(contender);
        }
    }
    if (process == 0) {
        schedule_batches(race->contenders, race->count, race->workload->queries.count);
    }
    for (uint32_t round = 0; round < pace->rounds; round++) {
        progress_show("%s: process %u of %u: round %u", race->title, process + 1, pace->processes, round + 1);
        for (size_t turn = 0; turn < race->count; turn++) {
            Contender *contender = &race->contenders[schedule_turn(turn, race->count, process * pace->rounds + round)];
            if (contender->worker != NULL && !run_round(race, contender, process, round)) {
                contender_fail(contender);
            }
        }
    }
}

void race_run(const Race *race) {
    // How far a case may overrun its time and still start each of the first processes: an interval from few is wide.
    static const double overruns[] = {INFINITY, INFINITY, 8, 2};
    const double start = clock_seconds();
    for (uint32_t process = 0; process < race->pace->processes; process++) {
        const double patience = process < G_N_ELEMENTS(overruns) ? overruns[process] : 1;
        if (clock_seconds() - start > race->pace->case_seconds * patience) {
            return;
        }
        run_process(race, process);
    }
}
