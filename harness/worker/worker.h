// A variant in a process of its own, as the supervising process sees it, whatever its origin.
// A call that returns false has set the fault and ended the process; the next load starts another.
#ifndef HARNESS_WORKER_WORKER_H
#define HARNESS_WORKER_WORKER_H

#include "harness/model/sample.h"
#include "harness/model/variant.h"
#include "harness/worker/channel.h"

typedef struct Worker Worker;

Worker *worker_new(const Variant *variant, Purpose purpose);
void worker_free(Worker *worker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Worker, worker_free)

const Fault *worker_fault(const Worker *worker);

// For profilers: what the next process runs under (see Channel), and the present one.
void worker_set_launcher(Worker *worker, Words launcher);
pid_t worker_process(const Worker *worker);

// Since the last preparation that was not timed.
Footprint worker_footprint(const Worker *worker);

// The longest wait for one step on this workload: ten seconds, and more for a large input or answer.
double default_timeout(const Workload *workload);

// Whether its times are as it reports them itself. Known once it has answered.
bool worker_reports_own_times(const Worker *worker);

// What to allow for one more request, however little it asks: above 0 where each one starts a program.
double worker_start_seconds(const Worker *worker);

// A hint that these workloads will be loaded next, in this order, and all their queries asked in so many runs (see
// threads_of_run). Both arrays must last until the next hint. Returns whether the variant is a command that answers
// many cases in one start, and then only their first run.
bool worker_expect(Worker *worker, Workload *const *workloads, size_t count, const int32_t *threads, size_t runs);

// The workload must outlast the calls that follow. A timeout of 0 means the default.
bool worker_load(Worker *worker, const Workload *workload, double timeout);

// Prepares once, counting memory.
bool worker_prepare(Worker *worker, int32_t threads);

// Fills in the sample's times, given its iterations.
bool worker_time_preparation(Worker *worker, int32_t threads, Sample *sample);

// Appends the answers to further queries until there are `count`. Stops early, but after one at least, when `budget`
// seconds have passed.
bool worker_answer(Worker *worker, size_t count, double budget, Answers *answers);

// The same, but overdraws the budget where that would leave too few answers to be called a check.
bool worker_answer_sample(Worker *worker, size_t count, double budget, Answers *answers);

// After a fault: how many of the queries that follow the answers may have caused it.
size_t worker_suspects(const Worker *worker);

// After a fault: loads and prepares the workload in a new process, which is then asked one query at a time.
bool worker_resume(Worker *worker, double timeout);

// Ends the process, and forgets the hint unless it is a command's.
void worker_reset(Worker *worker);

typedef struct TimedBatch {
    size_t warm_up;        // other queries that go before it
    bool cold;             // the caches are emptied before each query
    size_t largest_answer; // so that no query pays for the room for it
    uint64_t *digests;     // optional: gets answer_digest for each query, or 0 where two passes have differed
    Answers *answers;      // optional, with the digests: gets the timed answers
} TimedBatch;

// Fills in the sample's times, given its queries and its iterations.
bool worker_time_queries(Worker *worker, const TimedBatch *batch, Sample *sample);

// Not for commands.
bool worker_time_each_query(Worker *worker, size_t count, QueryTime *times);

#endif
