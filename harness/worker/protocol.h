// What the supervising process and a worker say to each other over a socket.
#ifndef HARNESS_WORKER_PROTOCOL_H
#define HARNESS_WORKER_PROTOCOL_H

#include "harness/model/fault.h"
#include "harness/model/problem.h"
#include "harness/system/process.h"
#include "harness/system/stopwatch.h"

// A worker is started with: WORKER_FLAG PROBLEM VARIANT PLUGIN LIBRARY, where the last three may be empty.
// LIBRARY defines the problem.
#define WORKER_FLAG "--worker"
// Set for a worker that takes the place of a replay which has failed, and must exit as that would.
#define FAILED_VARIABLE "ISOBENCH_FAILED"
// Set for a worker whose plug-in was built for gcov.
#define COUNTING_VARIABLE "ISOBENCH_COUNTS_LINES"
#define REPLY_MARK UINT64_C(0x68636e65626f7369)

enum {
    DESCRIPTION_FIELDS = 4, // name, contract, summary, and "updates" or nothing
};

typedef enum RequestKind {
    REQUEST_DESCRIBE, // -> the fields of each of the plug-in's variants, each terminated
    REQUEST_PROBLEMS, // -> the name of each problem that the plug-in defines, likewise
    REQUEST_SERVE,    // with blocks -> what Caller.serve replies
    REQUEST_LOAD,     // with blocks, of which the last holds the queries
    REQUEST_PREPARE,  // timed if `iterations` is above 0, else its memory is counted
    REQUEST_ANSWER,   // -> the size of each answer as uint64_t, then the answers
    REQUEST_TIME,     // `iterations` passes over the queries, after `warm_up` others -> `digests`, then `answers`
    REQUEST_LATENCY,  // -> a QueryTime for each query
    REQUEST_COMMAND,  // with a command line -> its output, up to `count` bytes; with 0, that is thrown away
    REQUEST_CASES,    // runs each of `count` cases `iterations` times; see batch.h
} RequestKind;

// A case is run on the first of some thread counts, then again without preparing (0), and then on each of the others.
static inline int32_t threads_of_run(const int32_t *threads, size_t run) {
    return run == 0 ? threads[0] : run == 1 ? 0 : threads[run - 1];
}

typedef struct Request {
    RequestKind kind;
    int32_t threads;
    uint32_t pinned, is_plain;
    uint64_t first, count, iterations, warm_up;
    uint64_t cold, largest_answer;
    // Each is `count` or 0. A digest is answer_digest, or 0 where two passes have differed.
    uint64_t digests, answers;
    int32_t owner, file; // a process, and its descriptor of the memory that holds the cases
    size_t block_count;
    Block blocks[MAX_BLOCKS + 1]; // whose bytes follow; their addresses mean nothing to the worker
} Request;

// In bytes; -1 where unknown.
typedef struct Footprint {
    int64_t kept, scratch, peak, resident;
    int64_t team;                   // the threads that really ran
    int64_t grown, answered;        // what the queries since the preparation have left allocated, and their number
    int64_t allocations, allocated; // so far, in blocks and in bytes
} Footprint;

#define UNKNOWN_FOOTPRINT ((Footprint){.kept = -1, .scratch = -1, .peak = -1, .resident = -1, .allocations = -1})

typedef struct Reply {
    uint64_t mark; // tells a reply from what a variant may have written to the socket
    uint64_t size; // of what follows
    Footprint footprint;
    Fault fault;
    Elapsed elapsed;
} Reply;

typedef struct QueryTime {
    double nanoseconds;
    double difficulty; // NAN if the problem has none
    uint64_t digest;
} QueryTime;

// The main function of a worker; argv starts at PROBLEM. Callgrind knows it by name.
int isobench_serve(const Problem *problem, char **argv);

#endif
