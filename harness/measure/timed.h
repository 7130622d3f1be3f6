// A case and its variants while they are timed. Every timed answer is held to one that is judged.
#ifndef HARNESS_MEASURE_TIMED_H
#define HARNESS_MEASURE_TIMED_H

#include "harness/check/trial.h"
#include "harness/measure/pace.h"
#include "harness/results/results.h"

// What variants of like speed share, so that they answer the same queries.
typedef struct Group {
    uint32_t batch, rounds; // queries in a round, and rounds in a process
    uint32_t pool;          // the first so many queries can be judged
    uint32_t first, end;    // the latest batch
    bool rests;             // in this process
} Group;

// One variant at one thread count.
typedef struct TimedVariant {
    Trial trial;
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
    GArray *first_passes;           // Sample: over queries that the process had not seen, where rounds repeat them
    GArray *singles;                // QueryTime
} TimedVariant;

typedef struct TimedCase {
    Case *measured;
    const Workload *workload;
    Referee *referee;
    const Pace *pace;
    const char *title; // for progress
    const Limits *limits;
    size_t comparisons;
    bool cold;
    TimedVariant *variants;
    size_t count;
    GError *error; // a fault that was no variant's
} TimedCase;

TimedVariant timed_variant_new(const Variant *variant, Measurement *measurement);
void timed_variant_clear(void *data);

// Records what a check has found.
void timed_record(TimedVariant *timed, const Outcome *outcome);
Judgement judgement_of(const Outcome *outcome, const Trial *trial);

// Call this once its check has left it the answers.
void timed_digest(const TimedCase *all, TimedVariant *timed);

// How many of the first queries can be judged. Tries to make that `wanted`.
size_t timed_extend_pool(const TimedCase *all, const TimedVariant *timed, size_t wanted);

// Times the sample's queries. A batch that leaves a gap after the known answers is not checked, and gives no figure.
// In a cold run, only a batch with a warm-up is cold. False if the variant has failed, which is then recorded.
bool timed_batch(TimedCase *all, TimedVariant *timed, size_t warm_up, Sample *sample);

// The same for an answer that was timed on its own.
bool timed_confirm(const TimedCase *all, TimedVariant *timed, size_t query, uint64_t digest);

// Records the fault of its worker. Returns false.
bool timed_fail(TimedCase *all, TimedVariant *timed);

// Judges the answers that were first given while it was timed.
void timed_judge(const TimedCase *all, TimedVariant *timed);

// Unless it has this warning already.
void timed_warn(const TimedVariant *timed, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
