#include "harness/worker/timing.h"

#include "harness/system/clock.h"
#include "harness/system/quantile.h"
#include "harness/system/topology.h"

#include <math.h>
#include <omp.h>
#include <stdatomic.h>

enum {
    // Enough turns to even out the threads, few enough that taking one costs nothing.
    TURNS_PER_THREAD = 64,
    PROBE_ROUNDS = 5,
    // Timed answers follow each other in their lane's buffer. When they fill so much, the clocks stop and they are
    // taken.
    LOG_BYTES = 1 << 18,
    CACHE_LINE = 64,
};

#define PROBE_ROUND_NANOSECONDS 5e6

// The calls of a batch are numbered through all its passes.
typedef struct Log {
    _Alignas(2 * CACHE_LINE) uint64_t next, end; // the calls that this lane has taken on
    size_t count;
    struct Entry {
        size_t query, size;
    } entries[LOG_BYTES / CACHE_LINE];
} Log;

typedef struct Batch {
    Host *host;
    size_t first, count;
    uint64_t calls, turn;
    int32_t team;
    Log *logs;
    bool cold, unfinished;
    AnswerTaker take;
    void *user;
    double useful_ns;
    _Atomic iso_status failure;
    atomic_bool full;
    _Alignas(2 * CACHE_LINE) _Atomic uint64_t taken;
} Batch;

static size_t logged_size(size_t size) {
    return size > 0 ? (size + CACHE_LINE - 1) & ~(size_t)(CACHE_LINE - 1) : CACHE_LINE;
}

// Returns whether there is room for more.
static inline bool answer_turn(Batch *batch, Lane *lane, Log *log) {
    const Host *host = batch->host;
    const size_t limit = batch->cold ? 1 : LOG_BYTES;
    struct Entry *entry = log->entries + log->count;
    size_t index = batch->first + log->next % batch->count;
    uint64_t left = log->end - log->next;
    bool room = true;
    do {
        const iso_status status = host_call(host, lane, host_query(host, index));
        if (G_UNLIKELY(status != ISO_OK)) {
            batch->failure = status;
        }
        *entry++ = (struct Entry){index, lane->output.size};
        lane_keep(lane, logged_size(lane->output.size));
        index = index + 1 < batch->first + batch->count ? index + 1 : batch->first;
        room = lane->kept < limit && !atomic_load_explicit(&batch->full, memory_order_relaxed);
    } while (--left > 0 && room);
    log->next = log->end - left;
    log->count = (size_t)(entry - log->entries);
    return room;
}

// Until the batch is done, or any log is full.
void isobench_counted_queries(void *data, int32_t thread) {
    Batch *batch = data;
    Log *log = &batch->logs[thread];
    do {
        if (log->next == log->end) {
            const uint64_t first = atomic_fetch_add(&batch->taken, batch->turn);
            if (first >= batch->calls) {
                return;
            }
            log->next = first;
            log->end = MIN(first + batch->turn, batch->calls);
        }
    } while (answer_turn(batch, &batch->host->lanes[thread], log));
    batch->full = true;
}

void isobench_counted_end(void) {
    atomic_thread_fence(memory_order_seq_cst); // a body that no optimiser drops or shares
}

static void answer_until_full(void *data) {
    Batch *batch = data;
    double useful_ns = 0;
    if (batch->team == 1) {
        isobench_counted_queries(batch, 0);
    } else {
#pragma omp parallel num_threads(batch->team) reduction(+ : useful_ns)
        {
            useful_ns -= clock_thread_nanoseconds();
            isobench_counted_queries(batch, omp_get_thread_num());
            useful_ns += clock_thread_nanoseconds();
        }
    }
    batch->useful_ns += useful_ns;
    batch->unfinished = batch->taken < batch->calls;
    for (int32_t thread = 0; thread < batch->team; thread++) {
        batch->unfinished = batch->unfinished || batch->logs[thread].next < batch->logs[thread].end;
    }
}

static void empty_logs(void *data) {
    Batch *batch = data;
    for (int32_t thread = 0; thread < batch->team; thread++) {
        Log *log = &batch->logs[thread];
        uint8_t *bytes = lane_rewind(&batch->host->lanes[thread]);
        for (size_t i = 0; batch->take != NULL && i < log->count; bytes += logged_size(log->entries[i++].size)) {
            batch->take(log->entries[i].query, (Answer){bytes, log->entries[i].size}, batch->user);
            memset(bytes, POISON, log->entries[i].size); // or a variant that writes nothing would find its answer there
        }
        log->count = 0;
    }
    batch->full = false;
    if (batch->cold && batch->unfinished) {
        topology_empty_caches();
        // The harness's own way to the variant is not what is to be cold.
        const Log *log = batch->logs;
        (void)*(const volatile char *)host_query(batch->host, batch->first + log->next % batch->count);
        (void)*(const volatile uint8_t *)batch->host->lanes->output.data;
        clock_nanoseconds();
    }
}

static void begin(Batch *batch, size_t first, size_t count, uint64_t passes) {
    batch->first = first;
    batch->count = count;
    batch->calls = count * passes;
    batch->turn = batch->team == 1 ? batch->calls : 1 + batch->calls / ((uint64_t)batch->team * TURNS_PER_THREAD);
    batch->taken = 0;
    batch->useful_ns = 0;
    batch->unfinished = count > 0;
}

// Other variants have had the caches since the last round. This takes the queries before the batch, or else the last
// ones, so that the batch's own stay unseen where there are enough.
static void warm_up(Batch *batch, const Request *request) {
    const size_t all = batch->host->arguments.query_count;
    const size_t count = MIN(request->warm_up, all);
    begin(batch, (request->first >= count ? request->first : all) - count, count,
          count > 0 && count < (size_t)batch->team ? (uint64_t)batch->team : 1);
    while (batch->unfinished) {
        answer_until_full(batch);
        empty_logs(batch);
    }
}

static bool open_logs(Batch *batch, const Request *request) {
    Host *host = batch->host;
    batch->team = (int32_t)MIN(host->lane_count, host->footprint.team);
    batch->logs = g_aligned_alloc0((size_t)batch->team, sizeof(Log), _Alignof(Log));
    for (int32_t thread = 0; thread < batch->team; thread++) {
        if (!lane_widen(&host->lanes[thread], request->largest_answer, LOG_BYTES + CACHE_LINE)) {
            return fault_set(&host->fault, FAULT_HARNESS, "out of memory for its answers");
        }
    }
    return true;
}

bool time_batch(Host *host, const Request *request, AnswerTaker take, void *user) {
    Batch batch = {.host = host};
    if (open_logs(&batch, request)) {
        host_place_threads(host);
        warm_up(&batch, request);
        begin(&batch, request->first, request->count, request->iterations);
        batch.cold = request->cold;
        batch.take = take;
        batch.user = user;
        empty_logs(&batch);
        const Elapsed all = stopwatch_read(&(Work){answer_until_full, empty_logs, &batch, 1, host_cores(host),
                                                   &batch.unfinished, batch.team > 1 ? &batch.useful_ns : NULL});
        empty_logs(&batch);
        const double calls = (double)batch.calls;
        host->elapsed = (Elapsed){all.charged / calls, all.wall / calls, all.cpu / calls};
    }
    g_aligned_free(batch.logs);
    return host->fault.kind == FAULT_NONE && host_accept(host, batch.failure);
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

bool time_each_query(Host *host, const Request *request, QueryTime *times) {
    const Problem *problem = host->problem;
    Lane *lane = host->lanes;
    const double overhead = clock_overhead();
    for (size_t index = 0; index < request->count; index++) {
        const void *query = host_query(host, index);
        const int64_t start = clock_nanoseconds();
        const iso_status status = host_call(host, lane, query);
        const double elapsed = fmax((double)(clock_nanoseconds() - start) - overhead, 1);
        if (!host_accept(host, status)) {
            return false;
        }
        const Answer answer = {lane->output.data, lane->output.size};
        times[index] =
            (QueryTime){elapsed, problem->difficulty ? problem->difficulty(query, answer) : NAN, answer_digest(answer)};
        memset(lane->output.data, POISON, answer.size);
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
