// Runs one variant in this process: holds its input, its state and each thread's buffers.
#ifndef HARNESS_WORKER_HOST_H
#define HARNESS_WORKER_HOST_H

#include "harness/worker/lane.h"
#include "harness/worker/protocol.h"

#define OVER_THE_LIMIT "out of memory, under the limit that ulimit shows"

typedef struct Host {
    const Problem *problem;
    const char *library; // of the variant; NULL if it is built in
    Prepared prepared;
    iso_context context;
    bool pinned, has_state, input_revoked;
    bool counts_memory, counts_lines;
    bool is_plain;                // new blocks of memory are not filled
    Fence blocks[MAX_BLOCKS + 1]; // the last one holds the queries
    size_t block_count;
    void *view;
    Arena arena;
    Arguments arguments;
    Lane *lanes;
    int32_t lane_count;
    Footprint footprint;
    Elapsed elapsed;     // of the last timed preparation or batch
    int64_t ready_bytes; // what was allocated before the first query
    Fault fault;         // why the last call failed
} Host;

void host_init(Host *host, const Problem *problem, const char *library, const iso_variant *variant);
void host_clear(Host *host);

// Replaces the input by a copy of these blocks. With `receive`, only their sizes count, and that gives their bytes.
bool host_load(Host *host, const Block *blocks, size_t count, void (*receive)(void *bytes, size_t size));

// Replaces the state. With iterations above 0, it prepares so many times and sets `elapsed`; with 0, it counts memory
// from here on.
bool host_prepare(Host *host, int32_t threads, bool pinned, uint64_t iterations);

// The processors that the host's threads have between them.
int32_t host_cores(const Host *host);

// Pins the calling thread. If one query uses all threads, it may start them itself, and they get the team's processors.
void host_place_threads(const Host *host);

// Of the worker's own thread, callgrind counts what is within the first two. It writes its counts at the third.
G_GNUC_NO_INLINE void isobench_counted_preparation(void *data);
G_GNUC_NO_INLINE void isobench_counted_queries(void *data, int32_t thread);
G_GNUC_NO_INLINE void isobench_counted_end(void);

// Hands each answer to `take` before its buffer is used again, on several threads at once and in any order.
typedef void (*AnswerTaker)(size_t query, Answer answer, void *user);
bool host_answer(Host *host, size_t first, size_t count, AnswerTaker take, void *user);

// Sets `elapsed` to the time of one query of the request's batch, or else the fault. Every timed answer goes to `take`,
// unless that is NULL, one at a time and with the clocks stopped.
void time_batch(Host *host, const Request *request, AnswerTaker take, void *user);

// The first `count` queries, one by one on this thread.
void time_each_query(Host *host, size_t count, QueryTime *times);

// Where it counts lines, writes those that have run so far.
void host_save_lines(Host *host);

// What an access to this address did wrong; FAULT_NONE if it is not the host's. Safe in a signal handler.
FaultKind host_explain_access(const Host *host, const void *address, const char **detail);

// Returns false, with the fault set, unless the status is ISO_OK.
bool host_accept(Host *host, iso_status status);

static inline const void *host_query(const Host *host, size_t index) {
    return host->arguments.queries + index * host->arguments.query_size;
}

// The one place where a variant is asked. The answer is the lane's output.
static inline iso_status host_ask(const Host *host, Lane *lane, void *scratch, const void *query) {
    lane->output.size = 0;
    iso_status status = ISO_OK;
    if (host->problem->calls.answer != NULL) {
        status = host->problem->calls.answer(&host->prepared, scratch, query, &lane->output);
    } else {
        lane->output.status = ISO_OK;
        host->prepared.variant->answer(host->prepared.state, scratch, query, &lane->output);
        status = lane->output.status;
    }
    if (G_UNLIKELY(lane->output.rejected)) {
        lane_reject(lane);
    }
    return status;
}

// What comes before and after that, and is not timed. The first gives the call's scratch, and the second may add to the
// lane's output.
void *host_set_up(const Host *host, const Lane *lane, const void *query);
void host_clean_up(const Host *host, Lane *lane, void *scratch, const void *query);

#endif
