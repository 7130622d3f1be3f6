// A variant that is a program of its own: its line, the files of its cases, and its runs. Failures set the channel's
// fault.
#ifndef HARNESS_WORKER_COMMAND_H
#define HARNESS_WORKER_COMMAND_H

#include "harness/model/variant.h"
#include "harness/worker/channel.h"

// Whether the line has this placeholder: "cases" for {cases}.
bool command_mentions(const char *line, const char *name);

typedef struct Program {
    const Variant *variant;
    Channel *channel;
    GArray *files;                     // for each case of a start
    GPtrArray *ahead;                  // Answers of the cases that were run ahead; empty for a rejection
    Fault fault;                       // of the case after those, if the program ended on it, or wrote rubbish
    Fault suspicion;                   // of the case that is run alone next
    double preparation_ns, queries_ns; // of the latest run, as the program reports them, or NAN
} Program;

Program *program_new(const Variant *variant, Channel *channel);
void program_free(Program *program);

// Runs it once, and appends an answer for each query. `answer_bytes` is the most that one takes, or 0 if unknown.
bool program_answer(Program *program, const Workload *workload, int32_t threads, size_t answer_bytes, Answers *answers);

double program_start_seconds(const Program *program);

// Starts a program that takes {cases} once for all of them. Returns their number, up to the first that went wrong.
size_t program_run_ahead(Program *program, Workload *const *cases, size_t count, int32_t threads, double timeout);

// Appends what one of those got: its answers, a rejection, or nothing if it has to be run alone.
bool program_take(Program *program, size_t number, Answers *answers);

// The worker's part. Runs the line without a shell, and returns its times.
Elapsed command_execute(const char *line, const Request *request, Array *output, Footprint *footprint, Fault *fault);

// One of the files of a case, here and in a counterexample.
bool write_case_file(const char *path, void (*write)(const Workload *, FILE *), const Workload *workload,
                     GError **error);

#endif
