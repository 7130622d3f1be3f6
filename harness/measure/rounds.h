// Times the variants of a case in interleaved rounds, over several fresh worker processes. Every timed answer is held
// to one that is judged. docs/method.md gives the reasons.
#ifndef HARNESS_MEASURE_ROUNDS_H
#define HARNESS_MEASURE_ROUNDS_H

#include "harness/measure/benchmark.h"

// What variants of like speed share, so that they answer the same queries.
typedef struct Group {
    uint32_t batch, rounds; // queries in a round, and rounds in a process
    uint32_t pool;          // the first so many queries can be judged
    uint32_t first, end;    // the latest batch
    bool rests;             // in this process
    double query_seconds;   // the first estimate of its slowest member
} Group;

// One variant at one thread count.
typedef struct TimedVariant {
    Trial trial;
    Finding finding;
    Fault death;              // while it was timed, after it had passed
    Measurement *measurement; // belongs to the case
    Worker *worker;           // NULL between processes
    GArray *digests;          // uint64_t: of its answers to the first queries
    Answers *answers;         // those answers; NULL if all have been judged
    size_t largest_answer;
    double query_seconds, prepare_seconds; // first estimates
    double wanted_batch;
    Group own_group, *group;
    GArray *preparations, *batches; // Sample
    GArray *openings;               // Sample: how much longer a process's first queries took than they did again
    double opening_ns;              // what they took again
    double opening_untimed_ns;      // and what setting them up and cleaning up took
    GArray *first_passes;           // Sample: over queries that the process had not seen, where rounds repeat them
    GArray *singles;                // QueryTime
} TimedVariant;

typedef struct TimedCase {
    const Benchmark *benchmark;
    const Pace *pace; // the benchmark's
    Case *measured;
    const Workload *workload;
    Referee *referee;
    const char *title; // for progress
    TimedVariant *variants;
    size_t count;
    GError *error; // a fault that was no variant's
} TimedCase;

// Asked whether anything has changed, the user wants the times of other answers too.
static inline bool is_timed(const TimedVariant *timed) {
    return timed->measurement->passed || (timed->trial.standard.same_bytes && finding_can_be_timed(&timed->finding));
}

// Records what a check has found.
void timed_record(TimedVariant *timed);

// Call this once its check has left it the answers.
void timed_digest(const TimedCase *all, TimedVariant *timed);

// Holds an answer to the one that is known. False if the variant has failed, which is then recorded.
bool timed_confirm(const TimedCase *all, TimedVariant *timed, size_t query, uint64_t digest);

// Unless it has this warning already.
void timed_warn(const TimedVariant *timed, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Variants whose wanted batches are within this factor of each other get identical ones.
#define BATCH_SPREAD 16.0

// Gives a group and its batch to those that are timed, comparing only those on as many threads.
void schedule_groups(TimedVariant *variants, size_t count);

// Moves the group on to its next batch. They follow each other through the pool, and then start again.
void schedule_next_batch(Group *group, size_t query_count);

// Which of `count` variants has this turn. A round is followed by its reverse, and then the order rotates, so that a
// drifting machine and a place in the order favour nobody.
size_t schedule_turn(size_t turn, size_t count, uint32_t round);

// Gives samples to the measurements that are timed.
void time_in_rounds(TimedCase *all);

// Gives the measurements their latencies, and the case a chart of time against difficulty, if the problem has that.
void summarise_details(const TimedCase *all);

#endif
