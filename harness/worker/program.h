// A variant that is a program of its own, as the supervising process runs it. Failures set the channel's fault.
#ifndef HARNESS_WORKER_PROGRAM_H
#define HARNESS_WORKER_PROGRAM_H

#include "harness/model/variant.h"
#include "harness/worker/channel.h"

typedef struct Program Program;

Program *program_new(const Variant *variant, Channel *channel);
void program_free(Program *program);

// In nanoseconds. The last two are as the program reports them, or NAN.
typedef struct ProgramTimes {
    double process, preparation, queries;
} ProgramTimes;

// Runs it once, and appends an answer for each query. `answer_bytes` is the most that one takes, or 0 if unknown.
bool program_answer(Program *program, const Workload *workload, int32_t threads, size_t answer_bytes, Answers *answers,
                    ProgramTimes *times, Footprint *footprint);

double program_start_seconds(const Program *program);

// As worker_expect. One start of a program that takes {cases} answers them all.
bool program_expect(Program *program, Workload *const *workloads, size_t count, int32_t threads, double timeout);

typedef enum ExpectedAnswers {
    EXPECTED_NONE, // the workload has to be run alone
    EXPECTED_GIVEN,
    EXPECTED_FAILED,
} ExpectedAnswers;

// Appends some of an expected workload's answers. Once the last is taken, the workload is no longer expected.
ExpectedAnswers program_take_expected(Program *program, const Workload *workload, size_t first, size_t count,
                                      Answers *answers);

#endif
