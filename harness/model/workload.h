// An input with its queries, and the answers to them. Only the problem's adapter knows what the bytes mean.
#ifndef HARNESS_MODEL_WORKLOAD_H
#define HARNESS_MODEL_WORKLOAD_H

#include "datasets/common/array.h"
#include "harness/system/words.h"

#include <stdint.h>
#include <stdio.h>

typedef struct Problem Problem;

typedef struct Workload {
    const Problem *problem;
    const void *input;   // the adapter's own type; never changed
    double scale;        // 1 for a problem without scales
    Array queries;       // plain data without pointers, and with any padding zeroed
    GBytes *owner;       // releases the input once no workload shares it
    Array given_queries; // see QueryKind.move; empty in a workload that is made from another
} Workload;

// Takes over the input and the queries.
Workload *workload_new(const Problem *problem, void *input, double scale, Array queries);

// The same input, shared, with other queries, which it takes over.
Workload *workload_with_queries(const Workload *workload, Array queries);

// A copy of the queries, on another input, which it takes over.
Workload *workload_with_input(const Workload *workload, void *input);

// The same input, shared, with a copy of some of the queries.
Workload *workload_slice(const Workload *workload, size_t first, size_t count);

void workload_free(Workload *workload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workload, workload_free)

// An empty list of Workloads, which owns them.
GPtrArray *workloads_new(void);

static inline Workload *workloads_last(const GPtrArray *workloads) {
    return workloads->pdata[workloads->len - 1];
}

// The same input, shared, with a copy of all the queries.
static inline Workload *workload_copy(const Workload *workload) {
    return workload_slice(workload, 0, workload->queries.count);
}

static inline const void *workload_query(const Workload *workload, size_t index) {
    return (const char *)workload->queries.items + index * workload->queries.item_size;
}

// In the unit of the kind of input.
uint64_t workload_size(const Workload *workload);
// The input, and one query, in a few words.
const char *workload_describe(const Workload *workload);
const char *workload_describe_query(const Workload *workload, size_t index);

// See Problem.updates. They change the worker's input, until the workload is loaded again.
bool workload_is_update(const Workload *workload, size_t index);
bool workload_has_updates(const Workload *workload);

// The same queries, on the input as it is after the updates among some of them.
Workload *workload_updated(const Workload *workload, size_t first, size_t count);

// A stretch of an input's memory. A worker gets a read-only copy of each, aligned to 64 bytes.
typedef struct Block {
    const void *bytes;
    size_t size;
} Block;

enum {
    MAX_BLOCKS = 14
};

// The input's blocks and, as the last one, the queries. Returns their number.
size_t workload_pack(const Workload *workload, Block blocks[MAX_BLOCKS + 1]);

// SHA-256 of those, in hexadecimal.
const char *workload_checksum(const Workload *workload);

// Plain data with any padding zeroed, aligned to 8 bytes: equal answers are equal bytes.
typedef Block Answer;

// At the same place. Those that only the longer one has count too.
size_t count_differing_bytes(Answer first, Answer second);

// Tells answers apart by chance, not by proof. Never 0.
uint64_t answer_digest(Answer answer);

// One answer per query, in order.
typedef struct Answers Answers;

Answers *answers_new(void);
// Adds an answer of `size` bytes and returns them, uninitialised, for the caller to fill. NULL with an error.
void *answers_extend(Answers *answers, size_t size, GError **error);
bool answers_append(Answers *answers, Answer answer, GError **error);
size_t answers_count(const Answers *answers);
Answer answers_at(const Answers *answers, size_t index);
void answers_free(Answers *answers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Answers, answers_free)

#endif
