#include "harness/worker/worker.h"

#include "harness/system/clock.h"
#include "harness/system/heap.h"
#include "harness/system/terminal.h"
#include "harness/worker/batch.h"
#include "harness/worker/command.h"

#include <math.h>

#define LEAST_TIMEOUT 10.0
#define TIMEOUT_PER_BYTE 5e-6
#define SMALL_INPUT_BYTES 65536
// A very slow variant may take this many budgets to reach the least sample.
#define OVERDRAFT 8
#define LEAST_SAMPLE 32U

enum {
    MOST_QUERIES_AT_ONCE = 16384
};

// The cases of worker_expect. They are run many at a time, and the calls about each then find its answers.
typedef struct Expectation {
    Workload *const *cases;
    size_t count, next;
    const int32_t *threads;
    size_t runs;
    CaseBatch *batch;
    size_t first, end; // the cases that it has run
    size_t runs_ended;
    Fault fault;    // that came after those
    bool is_loaded; // the case before `next`
    size_t run;     // of that
} Expectation;

struct Worker {
    const Variant *variant;
    Channel channel;
    const Workload *workload;
    size_t input_bytes, answer_capacity;
    size_t asked; // in the latest request
    bool asks_singly;
    int32_t threads;
    Footprint footprint;
    Program *program; // of a command
    Expectation expected;
};

Worker *worker_new(const Variant *variant, Purpose purpose) {
    if (purpose == PURPOSE_TIME && variant->origin == ORIGIN_PLUGIN && !BUILT_WITH_SANITIZER &&
        variant->plugin->sanitized) {
        warn_user("%s was built with a sanitizer, so its times say little", variant->name);
    }
    Worker *worker = g_new(Worker, 1);
    *worker = (Worker){.variant = variant, .channel.purpose = purpose, .footprint = UNKNOWN_FOOTPRINT};
    worker->program = variant->origin == ORIGIN_COMMAND ? program_new(variant, &worker->channel) : NULL;
    return worker;
}

void worker_free(Worker *worker) {
    if (worker == NULL) {
        return;
    }
    channel_close(&worker->channel);
    const Channel *channel = &worker->channel;
    if (channel->last_words_length > 0 && channel->fault.kind == FAULT_NONE && channel->purpose != PURPOSE_SHOW) {
        warn_user("%s prints as it runs; `solve` and `replay` show what", worker->variant->name);
    }
    g_clear_pointer(&worker->program, program_free);
    g_clear_pointer(&worker->expected.batch, batch_free);
    g_free(worker);
}

const Fault *worker_fault(const Worker *worker) {
    return &worker->channel.fault;
}

void worker_set_launcher(Worker *worker, Words launcher) {
    worker->channel.launcher = launcher;
}

pid_t worker_process(const Worker *worker) {
    return worker->channel.process;
}

Footprint worker_footprint(const Worker *worker) {
    return worker->footprint;
}

static bool is_command(const Worker *worker) {
    return worker->program != NULL;
}

double worker_start_seconds(const Worker *worker) {
    return is_command(worker) ? program_start_seconds(worker->program) : 0;
}

bool worker_reports_own_times(const Worker *worker) {
    return is_command(worker) && !isnan(worker->program->queries_ns);
}

bool worker_expect(Worker *worker, Workload *const *workloads, size_t count, const int32_t *threads, size_t runs) {
    CaseBatch *batch = worker->expected.batch != NULL || is_command(worker) ? worker->expected.batch : batch_new();
    const bool takes_many = is_command(worker) && count > 0 && command_mentions(worker->variant->source, "cases");
    worker->expected =
        (Expectation){workloads, batch != NULL || takes_many ? count : 0, 0, threads, runs, .batch = batch};
    return takes_many;
}

// The sizes of the input and of the answer to the first query.
static void weigh(const Workload *workload, size_t *input_bytes, size_t *answer_capacity) {
    const Problem *problem = workload->problem;
    Block blocks[MAX_BLOCKS];
    *input_bytes = 0;
    for (size_t i = problem->kind->pack(workload->input, blocks); i-- > 0;) {
        *input_bytes += blocks[i].size;
    }
    g_autofree void *view = problem->kind->unpack(blocks);
    *answer_capacity = workload->queries.count > 0 ? answer_capacity_of(problem, view, workload_query(workload, 0)) : 0;
}

double default_timeout(const Workload *workload) {
    size_t input_bytes = 0;
    size_t answer_capacity = 0;
    weigh(workload, &input_bytes, &answer_capacity);
    return LEAST_TIMEOUT + floor(TIMEOUT_PER_BYTE * (double)(input_bytes + answer_capacity));
}

static bool ask(Worker *worker, Request request) {
    request.threads = worker->threads;
    if (!channel_ask(&worker->channel, request)) {
        // Our own variants give up only for want of memory, which is the input's size and nobody's mistake.
        if (worker->channel.fault.kind == FAULT_GAVE_UP && !variant_is_guest(worker->variant)) {
            worker->channel.fault.kind = FAULT_HARNESS;
        }
        return false;
    }
    worker->footprint = worker->channel.reply.footprint;
    if (worker->channel.reply.size == 0) {
        channel_rest(&worker->channel);
    }
    return true;
}

static bool start_process(Worker *worker) {
    const Variant *variant = worker->variant;
    return channel_open(&worker->channel, variant->problem, variant->own_name,
                        variant->plugin != NULL ? variant->plugin->library : "");
}

// Runs the expected cases from this one on, and returns how many one request has reached.
static size_t run_expected(Worker *worker, size_t first, double timeout) {
    Expectation *expected = &worker->expected;
    Workload *const *cases = expected->cases + first;
    if (is_command(worker)) {
        return program_run_ahead(worker->program, cases, expected->count - first, expected->threads[0],
                                 timeout > 0 ? timeout : default_timeout(expected->cases[expected->count - 1]));
    }
    Request request;
    const size_t count =
        batch_fill(expected->batch, cases, expected->count - first, expected->threads, expected->runs, &request);
    const Workload *largest = cases[0];
    for (size_t i = 1; i < count; i++) {
        largest = workload_size(cases[i]) > workload_size(largest) ? cases[i] : largest;
    }
    // Starting is the harness's work, and a short time-out is not meant for it.
    Request of_none = request;
    of_none.count = 0;
    worker->channel.timeout = fmax(timeout, LEAST_TIMEOUT);
    bool fine = worker->channel.process != 0 || (start_process(worker) && ask(worker, of_none));
    worker->channel.timeout = timeout > 0 ? timeout : default_timeout(largest);
    worker->channel.progress = batch_progress(expected->batch);
    fine = fine && ask(worker, request);
    worker->channel.progress = NULL;
    const uint64_t ended = *batch_progress(expected->batch);
    expected->runs_ended = MIN(ended, count * expected->runs - (count > 0 && !fine));
    expected->fault = worker->channel.fault;
    return MIN(expected->runs_ended / expected->runs + !fine, count);
}

static bool load_expected(Worker *worker, const Workload *workload, double timeout) {
    Expectation *expected = &worker->expected;
    size_t index = expected->next;
    while (index < expected->count && expected->cases[index] != workload) {
        index++;
    }
    if (index == expected->count) {
        return false;
    }
    if (index >= expected->end) {
        expected->first = index;
        expected->end = index + run_expected(worker, index, timeout);
    }
    expected->next = index + 1;
    expected->run = 0;
    return index < expected->end;
}

static bool take_expected(Worker *worker, Answers *answers) {
    Expectation *expected = &worker->expected;
    const size_t number = expected->next - 1 - expected->first;
    if (is_command(worker)) {
        expected->is_loaded = false; // any further run starts it again
        return program_take(worker->program, number, answers);
    }
    const size_t run = expected->run++;
    g_assert(run < expected->runs);
    if (!batch_read(expected->batch, number, run, answers)) {
        return channel_abandon(&worker->channel, FAULT_HARNESS, "out of memory for its answers");
    }
    if (number * expected->runs + run >= expected->runs_ended) {
        worker->channel.fault = expected->fault;
        return false;
    }
    return answers_count(answers) == worker->workload->queries.count ||
           channel_abandon(&worker->channel, FAULT_STRAY_ACCESS, "overwrote memory that is not its own");
}

bool worker_load(Worker *worker, const Workload *workload, double timeout) {
    worker->workload = workload;
    worker->asked = 1;
    worker->asks_singly = workload->problem->calls.query_uses_team;
    worker->expected.is_loaded = load_expected(worker, workload, timeout);
    if (worker->expected.is_loaded && !is_command(worker)) {
        return true;
    }
    weigh(workload, &worker->input_bytes, &worker->answer_capacity);
    worker->channel.timeout = timeout > 0 ? timeout : default_timeout(workload);
    if (is_command(worker)) {
        return !workload_has_updates(workload) ||
               channel_abandon(&worker->channel, FAULT_REJECTED, "is a command, and cannot follow updates");
    }
    if (!start_process(worker)) {
        return false;
    }
    Request request = {.kind = REQUEST_LOAD};
    request.block_count = workload_pack(workload, request.blocks);
    // Starting and copying are the harness's work, and a short time-out is not meant for them.
    const double variants_timeout = worker->channel.timeout;
    worker->channel.timeout = fmax(variants_timeout, default_timeout(workload));
    const bool loaded = ask(worker, request);
    worker->channel.timeout = variants_timeout;
    return loaded;
}

// Runs the command on some of the queries, and appends its answers.
static bool ask_command(Worker *worker, size_t first, size_t count, Answers *answers) {
    g_autoptr(Workload) batch = workload_slice(worker->workload, first, count);
    const bool ran = program_answer(worker->program, batch, worker->threads, worker->answer_capacity, answers);
    if (ran || worker_fault(worker)->kind == FAULT_REJECTED) {
        worker->footprint = worker->channel.reply.footprint;
    }
    return ran;
}

static void set_times(Sample *sample, Elapsed elapsed) {
    sample->nanoseconds = elapsed.charged;
    sample->wall_ns = elapsed.wall;
    sample->cpu_ns = elapsed.cpu;
    sample->faults = elapsed.faults;
    sample->untimed_ns = elapsed.untimed;
}

bool worker_time_preparation(Worker *worker, int32_t threads, Sample *sample) {
    worker->threads = threads;
    if (worker->expected.is_loaded) {
        return true;
    }
    if (worker_reports_own_times(worker) && sample->iterations > 0) {
        g_autoptr(Answers) answers = answers_new();
        const bool ran = ask_command(worker, 0, 1, answers);
        set_times(sample, (Elapsed){worker->program->preparation_ns, worker->program->preparation_ns, .cpu = NAN});
        sample->iterations = 1;
        return ran;
    }
    const Request request = {.kind = REQUEST_PREPARE, .iterations = sample->iterations};
    const bool prepared = is_command(worker) || ask(worker, request);
    set_times(sample, is_command(worker) ? (Elapsed){0} : worker->channel.reply.elapsed);
    return prepared;
}

bool worker_prepare(Worker *worker, int32_t threads) {
    return worker_time_preparation(worker, threads, &(Sample){.iterations = 0});
}

static bool receive_answers(Worker *worker, size_t count, Answers *answers) {
    g_autofree uint64_t *sizes = g_new(uint64_t, count);
    if (!channel_receive(&worker->channel, sizes, count * sizeof *sizes)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        g_autoptr(GError) error = NULL;
        void *bytes = answers_extend(answers, sizes[i], &error);
        if (bytes == NULL) {
            return channel_abandon(&worker->channel, FAULT_HARNESS, error->message);
        }
        if (!channel_receive(&worker->channel, bytes, sizes[i])) {
            return false;
        }
    }
    channel_rest(&worker->channel);
    return true;
}

static bool answer_some(Worker *worker, size_t first, size_t count, Answers *answers) {
    if (is_command(worker)) {
        return ask_command(worker, first, count, answers) ||
               (worker_fault(worker)->kind == FAULT_REJECTED &&
                answers_append(answers, fault_answer(FAULT_REJECTED), NULL));
    }
    return ask(worker, (Request){.kind = REQUEST_ANSWER, .first = first, .count = count, .answers = count}) &&
           receive_answers(worker, count, answers);
}

// Asks in growing portions, so that the time-out catches a hang but not a long list of queries.
bool worker_answer(Worker *worker, size_t count, double budget, Answers *answers) {
    if (worker->expected.is_loaded && answers_count(answers) < count && !take_expected(worker, answers)) {
        return false;
    }
    const double start = clock_seconds();
    // A budget may come with slow queries, and then only so many are known to end in time.
    const size_t proven =
        budget < INFINITY && !is_command(worker) && answers_count(answers) > 0 ? answers_count(answers) : SIZE_MAX;
    double portion = worker->input_bytes < SMALL_INPUT_BYTES ? (double)MIN(proven, 256) : worker->threads;
    while (answers_count(answers) < count) {
        const size_t first = answers_count(answers);
        const size_t asked = worker->asked =
            worker->asks_singly ? 1 : (size_t)fmin(fmin(portion, MOST_QUERIES_AT_ONCE), (double)(count - first));
        const double before = clock_seconds();
        if (!answer_some(worker, first, asked, answers)) {
            return false;
        }
        const double now = clock_seconds();
        const double affordable = (double)asked * (budget - (now - start)) / (now - before);
        if (affordable < 1) {
            break;
        }
        const double growth = fmin(fmax(worker->channel.timeout / 16 / (now - before), 1), 8);
        portion = fmin((double)asked * growth, affordable);
        if (now - start > 1) {
            progress_show("%s: %zu of %zu queries", worker->variant->name, answers_count(answers), count);
        }
    }
    return true;
}

bool worker_answer_sample(Worker *worker, size_t count, double budget, Answers *answers) {
    const double start = clock_seconds();
    if (budget < INFINITY && !worker_answer(worker, MIN(count, LEAST_SAMPLE), budget * OVERDRAFT, answers)) {
        return false;
    }
    const double left = budget - (clock_seconds() - start);
    return (left <= 0 && answers_count(answers) > 0) || worker_answer(worker, count, left, answers);
}

size_t worker_suspects(const Worker *worker) {
    return worker->asked;
}

bool worker_resume(Worker *worker, double timeout) {
    const bool ready =
        worker_load(worker, worker->workload, timeout) && worker_prepare(worker, MAX(worker->threads, 1));
    worker->asks_singly = true;
    return ready;
}

void worker_reset(Worker *worker) {
    channel_close(&worker->channel);
    worker->expected = is_command(worker) ? worker->expected : (Expectation){.batch = worker->expected.batch};
}

static bool time_command(Worker *worker, const TimedBatch *batch, Sample *sample) {
    g_autoptr(Answers) own = answers_new();
    Answers *answers = batch->answers != NULL ? batch->answers : own;
    const size_t before = answers_count(answers);
    if (!ask_command(worker, sample->first_query, sample->queries, answers)) {
        return false;
    }
    for (size_t i = 0; batch->digests != NULL && i < sample->queries; i++) {
        batch->digests[i] = answer_digest(answers_at(answers, before + i));
    }
    const double all =
        worker_reports_own_times(worker) ? worker->program->queries_ns : worker->channel.reply.elapsed.charged;
    sample->wall_ns = sample->nanoseconds = all / sample->queries;
    sample->cpu_ns = NAN;
    sample->iterations = 1;
    return true;
}

bool worker_time_queries(Worker *worker, const TimedBatch *batch, Sample *sample) {
    if (is_command(worker)) {
        return time_command(worker, batch, sample);
    }
    const Request request = {.kind = REQUEST_TIME,
                             .first = sample->first_query,
                             .count = sample->queries,
                             .iterations = sample->iterations,
                             .warm_up = batch->warm_up,
                             .digests = batch->digests != NULL ? sample->queries : 0,
                             .answers = batch->answers != NULL ? sample->queries : 0,
                             .cold = batch->cold,
                             .largest_answer = batch->largest_answer};
    if (!ask(worker, request)) {
        return false;
    }
    set_times(sample, worker->channel.reply.elapsed);
    return channel_receive(&worker->channel, batch->digests, request.digests * sizeof(uint64_t)) &&
           receive_answers(worker, request.answers, batch->answers);
}

bool worker_time_each_query(Worker *worker, size_t count, QueryTime *times) {
    const bool timed = ask(worker, (Request){.kind = REQUEST_LATENCY, .count = count}) &&
                       channel_receive(&worker->channel, times, count * sizeof *times);
    channel_rest(&worker->channel);
    return timed;
}
