// What a worker times, once its host is prepared.
#include "harness/system/clock.h"
#include "harness/system/pinning.h"
#include "harness/worker/host.h"

#include <math.h>
#include <omp.h>
#include <stdatomic.h>

enum {
    // Enough turns to even out the threads, few enough that taking one costs nothing.
    TURNS_PER_THREAD = 64,
    // Timed answers follow each other in their lane's buffer. When they fill so much, the clocks stop and they are
    // taken.
    LOG_BYTES = 1 << 18,
    CACHE_LINE = 64,
    LOG_ENTRIES = LOG_BYTES / CACHE_LINE,
    // Stopping the clocks takes longer than a short call, so calls are set up together, until they last so long between
    // two stops, or setting them up does.
    MOST_SET_UP = 256,
    ENOUGH_STRETCH_NS = 30000,
    LONGEST_SET_UP_NS = 1000000,
};

// The calls of a batch are numbered through all its passes.
typedef struct Log {
    _Alignas(2 * CACHE_LINE) uint64_t next, end; // the calls that this lane has taken on
    size_t count;
    struct Entry {
        const char *query;
        size_t size;
    } entries[LOG_ENTRIES];

    // For a variant with set-up or clean-up.
    void *made[MOST_SET_UP]; // the scratch of each entry, and of the calls that come next
    size_t ready, wanted;    // how many of those there are, and should be
    int64_t resumed;         // when they were made
    Lane whole;              // one answer at a time, with what its clean-up adds
} Log;

typedef struct Batch {
    Host *host;
    size_t first, count;
    uint64_t calls, turn;
    int32_t team;
    Fence pages; // of the logs: on the heap they would leave holes, in which a variant allocates for free
    Log *logs;
    bool cold, sets_up, unfinished;
    double untimed_ns;
    AnswerTaker take;
    void *user;
    SharedWork shared;
    _Atomic iso_status failure;
    _Atomic uint64_t taken;
} Batch;

static size_t logged_size(size_t size) {
    return (size + CACHE_LINE - 1) & ~(size_t)(CACHE_LINE - 1);
}

// Returns whether there is room for more. This is the timed loop.
__attribute__((always_inline)) static inline bool answer_turn(Batch *batch, Lane *lane, Log *log, bool sets_up) {
    const Host *host = batch->host;
    const size_t step = host->arguments.query_size;
    const char *const first = host_query(host, batch->first);
    const char *const end = first + batch->count * step;
    const char *query = first + log->next % batch->count * step;
    struct Entry *const begun = log->entries + log->count;
    const size_t room = batch->cold ? 1 : (sets_up ? log->ready : LOG_ENTRIES) - log->count;
    struct Entry *const last = begun + MIN(log->end - log->next, room);
    struct Entry *entry = begun;
    do {
        const iso_status status =
            host_ask(host, lane, sets_up ? log->made[entry - log->entries] : lane->scratch, query);
        if (G_UNLIKELY(status != ISO_OK)) {
            batch->failure = status;
        }
        *entry++ = (struct Entry){query, lane->output.size};
        query = query + step < end ? query + step : first;
    } while (lane_keep(lane, logged_size(lane->output.size)) < LOG_BYTES && entry < last);
    log->next += (size_t)(entry - begun);
    log->count += (size_t)(entry - begun);
    return lane->kept < LOG_BYTES && log->count < LOG_ENTRIES && !batch->cold;
}

// Returns whether the lane has calls to make.
static inline bool take_turn(Batch *batch, Log *log) {
    if (log->next == log->end) {
        const uint64_t first = atomic_fetch_add(&batch->taken, batch->turn);
        log->next = MIN(first, batch->calls);
        log->end = MIN(first + batch->turn, batch->calls);
    }
    return log->next < log->end;
}

// Until the batch is done, the lane's log is full, or no call is set up. Its place in a cache line is fixed, however
// much code of the user's is linked before it.
__attribute__((aligned(CACHE_LINE))) void isobench_counted_queries(void *data, int32_t thread) {
    Batch *batch = data;
    Log *log = &batch->logs[thread];
    Lane *lane = &batch->host->lanes[thread];
    if (log->ready > 0) {
        answer_turn(batch, lane, log, true);
    }
    while (!batch->sets_up && take_turn(batch, log) && answer_turn(batch, lane, log, false)) {
    }
}

void isobench_counted_end(void) {
    atomic_thread_fence(memory_order_seq_cst); // a body that no optimiser drops or shares
}

static void answer_until_full(void *data) {
    Batch *batch = data;
    if (batch->team == 1) {
        isobench_counted_queries(batch, 0);
    } else {
        double busy_ns = 0;
        long sleeps = 0;
#pragma omp parallel num_threads(batch->team) reduction(+ : busy_ns, sleeps)
        {
            sleeps -= clock_thread_sleeps();
            busy_ns -= clock_thread_nanoseconds();
            isobench_counted_queries(batch, omp_get_thread_num());
            busy_ns += clock_thread_nanoseconds();
            sleeps += clock_thread_sleeps();
        }
        batch->shared = (SharedWork){batch->shared.busy_ns + busy_ns, batch->shared.slept || sleeps > 0};
    }
    batch->unfinished = batch->taken < batch->calls;
    for (int32_t thread = 0; thread < batch->team; thread++) {
        batch->unfinished = batch->unfinished || batch->logs[thread].next < batch->logs[thread].end;
    }
}

static void set_up_calls(Batch *batch, const Lane *lane, Log *log, bool were_brief) {
    log->wanted = CLAMP(log->wanted * (were_brief && !batch->cold ? 2 : 1), 1, MOST_SET_UP);
    const int64_t start = clock_nanoseconds();
    while (take_turn(batch, log) && log->ready < MIN(log->wanted, log->end - log->next) &&
           (log->ready == 0 || clock_nanoseconds() - start < LONGEST_SET_UP_NS)) {
        const void *query = host_query(batch->host, batch->first + (log->next + log->ready) % batch->count);
        log->made[log->ready++] = host_set_up(batch->host, lane, query);
    }
    log->resumed = clock_nanoseconds();
}

static Answer clean_up_call(const Batch *batch, Log *log, size_t index, Answer answer) {
    log->whole.output.size = 0;
    iso_write(&log->whole.output, answer.bytes, answer.size);
    host_clean_up(batch->host, &log->whole, log->made[index], log->entries[index].query);
    return (Answer){log->whole.output.data, log->whole.output.size};
}

static void empty_log(Batch *batch, int32_t thread) {
    const Arguments *arguments = &batch->host->arguments;
    Log *log = &batch->logs[thread];
    const bool were_brief = log->count == log->wanted && clock_nanoseconds() - log->resumed < ENOUGH_STRETCH_NS;
    const double start = batch->sets_up ? clock_thread_nanoseconds() : 0;
    uint8_t *bytes = lane_rewind(&batch->host->lanes[thread]);
    for (size_t index = 0; index < log->count; index++) {
        const struct Entry *entry = &log->entries[index];
        const Answer own = {bytes, entry->size};
        const Answer answer = batch->sets_up ? clean_up_call(batch, log, index, own) : own;
        if (batch->take != NULL) {
            batch->take((size_t)(entry->query - arguments->queries) / arguments->query_size, answer, batch->user);
            memset(bytes, POISON, entry->size); // or a variant that writes nothing would find its answer there
        }
        bytes += logged_size(entry->size);
    }
    if (batch->sets_up) {
        log->ready -= log->count;
        memmove(log->made, log->made + log->count, log->ready * sizeof *log->made);
        set_up_calls(batch, &batch->host->lanes[thread], log, were_brief);
        batch->untimed_ns += clock_thread_nanoseconds() - start;
    }
    log->count = 0;
}

// Each thread empties its own, which so stays in its cache.
static void empty_logs(void *data) {
    Batch *batch = data;
    if (batch->team == 1) {
        empty_log(batch, 0);
    } else {
#pragma omp parallel num_threads(batch->team)
#pragma omp critical
        empty_log(batch, omp_get_thread_num());
    }
    if (batch->cold && batch->unfinished) {
        pinning_empty_caches();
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
    batch->shared = (SharedWork){0, false};
    batch->unfinished = count > 0;
    batch->untimed_ns = 0;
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
    if (!fence_open(&batch->pages, (size_t)batch->team * sizeof(Log))) {
        return fault_set(&host->fault, FAULT_HARNESS, "out of memory for its answers");
    }
    batch->logs = memset(batch->pages.bytes, 0, batch->pages.size);
    batch->sets_up = host->prepared.variant->set_up != NULL || host->prepared.variant->clean_up != NULL;
    for (int32_t thread = 0; thread < batch->team; thread++) {
        if (!lane_widen(&host->lanes[thread], request->largest_answer, LOG_BYTES + CACHE_LINE) ||
            (batch->sets_up && !lane_open(&batch->logs[thread].whole, request->largest_answer))) {
            return fault_set(&host->fault, FAULT_HARNESS, "out of memory for its answers");
        }
    }
    return true;
}

void time_batch(Host *host, const Request *request, AnswerTaker take, void *user) {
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
                                                   &batch.unfinished, batch.team > 1 ? &batch.shared : NULL});
        empty_logs(&batch);
        const double calls = (double)batch.calls;
        host->elapsed = (Elapsed){all.charged / calls, all.wall / calls, all.cpu / calls, all.faults / calls,
                                  batch.untimed_ns / calls};
        host_accept(host, batch.failure);
    }
    for (int32_t thread = 0; batch.sets_up && thread < batch.team; thread++) {
        fence_close(&batch.logs[thread].whole.buffer);
    }
    fence_close(&batch.pages);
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

void time_each_query(Host *host, size_t count, QueryTime *times) {
    const Problem *problem = host->problem;
    Lane *lane = host->lanes;
    const double overhead = clock_overhead();
    for (size_t index = 0; index < count; index++) {
        const void *query = host_query(host, index);
        void *scratch = host_set_up(host, lane, query);
        const int64_t start = clock_nanoseconds();
        const iso_status status = host_ask(host, lane, scratch, query);
        const double elapsed = fmax((double)(clock_nanoseconds() - start) - overhead, 1);
        host_clean_up(host, lane, scratch, query);
        if (!host_accept(host, status)) {
            return;
        }
        const Answer answer = {lane->output.data, lane->output.size};
        times[index] =
            (QueryTime){elapsed, problem->answers.difficulty ? problem->answers.difficulty(query, answer) : NAN,
                        answer_digest(answer)};
        memset(lane->output.data, POISON, answer.size);
    }
}
