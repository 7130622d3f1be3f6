#include "harness/worker/timing.h"

#include "harness/system/clock.h"
#include "harness/system/quantile.h"
#include "harness/system/stopwatch.h"

#include <math.h>
#include <omp.h>

enum {
    // Enough turns to even out the threads, few enough that taking one costs nothing.
    TURNS_PER_THREAD = 64,
    PROBE_ROUNDS = 5,
};

#define PROBE_ROUND_NANOSECONDS 5e6

typedef struct Batch {
    Host *host;
    size_t first, count;
    _Atomic iso_status failure;
} Batch;

static void run_queries(Batch *batch, Lane *lane, size_t first, size_t end) {
    const Host *host = batch->host;
    const char *query = host_query(host, first);
    for (size_t index = first; index < end; index++, query += host->arguments.query_size) {
        const iso_status status = host_call(host, lane, query);
        if (G_UNLIKELY(status != ISO_OK)) {
            batch->failure = status;
        }
    }
}

static void run_batch(void *data) {
    Batch *batch = data;
    const Host *host = batch->host;
    const size_t end = batch->first + batch->count;
    if (host->lane_count == 1) {
        run_queries(batch, host->lanes, batch->first, end);
        return;
    }
    const size_t turn = 1 + batch->count / ((size_t)host->lane_count * TURNS_PER_THREAD);
#pragma omp parallel for num_threads(host->lane_count) schedule(dynamic)
    for (size_t first = batch->first; first < end; first += turn) {
        run_queries(batch, &host->lanes[omp_get_thread_num()], first, MIN(first + turn, end));
    }
}

bool time_batch(Host *host, const Request *request, double *nanoseconds) {
    // Other variants have had the caches since the last round. Warm up on the queries before the batch, or else on the
    // last ones, so that the batch's own stay unseen where there are enough.
    const size_t warm_up = MIN(request->warm_up, host->arguments.query_count);
    const size_t warm_up_end = request->first >= warm_up ? request->first : host->arguments.query_count;
    Batch batch = {.host = host, .first = warm_up_end - warm_up, .count = warm_up};
    run_batch(&batch);
    batch.first = request->first;
    batch.count = request->count;
    *nanoseconds = stopwatch_time(run_batch, NULL, &batch, request->iterations) / (double)request->count;
    return host_accept(host, batch.failure);
}

static double clock_overhead(void) {
    int64_t least = INT64_MAX;
    for (int attempt = 0; attempt < 100; attempt++) {
        const int64_t start = clock_nanoseconds();
        const int64_t elapsed = clock_nanoseconds() - start;
        least = MIN(least, elapsed);
    }
    return (double)least;
}

// The least of a few passes over all the queries: a slow query is slow each time, an interrupt comes once.
bool time_each_query(Host *host, size_t count, QueryTime *times) {
    const Problem *problem = host->problem;
    Lane *lane = host->lanes;
    const double overhead = clock_overhead();
    for (int pass = 0; pass < LATENCY_PASSES; pass++) {
        for (size_t index = 0; index < count; index++) {
            const void *query = host_query(host, index);
            const int64_t start = clock_nanoseconds();
            const iso_status status = host_call(host, lane, query);
            const double elapsed = fmax((double)(clock_nanoseconds() - start) - overhead, 1);
            if (!host_accept(host, status)) {
                return false;
            }
            if (pass == 0) {
                const Answer answer = {lane->output.data, lane->output.size};
                times[index] = (QueryTime){elapsed, problem->difficulty ? problem->difficulty(query, answer) : NAN};
            }
            times[index].nanoseconds = fmin(times[index].nanoseconds, elapsed);
        }
    }
    return true;
}

double time_probe(Host *host, const Probe *probe) {
    size_t operations = 0;
    void *running = probe->begin(&host->prepared, &operations);
    if (running == NULL) {
        return NAN;
    }
    const double once = stopwatch_time(probe->run, NULL, running, 1);
    const uint64_t iterations = (uint64_t)ceil(PROBE_ROUND_NANOSECONDS / fmax(once, 1));
    double rounds[PROBE_ROUNDS];
    for (int round = 0; round < PROBE_ROUNDS; round++) {
        rounds[round] = stopwatch_time(probe->run, NULL, running, iterations);
    }
    probe->end(running);
    return quantile(rounds, PROBE_ROUNDS, 0.5) / (double)operations;
}
