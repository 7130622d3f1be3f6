#include "harness/worker/program.h"

#include "harness/worker/command.h"

#include <math.h>

#define LEAST_START_SECONDS 0.5
// Of the time-out, for a start with many cases. Those that it does not reach get another start.
#define MANY_CASES_PATIENCE 3

#define MOST_OUTPUT ((size_t)1 << 31)

typedef struct Expected {
    Workload *workload; // NULL once it has been taken
    Answers *answers;   // NULL if it gave none
    bool was_run;
    Fault *suspicion; // if the program ended on it, or its answers were rubbish
} Expected;

struct Program {
    const Variant *variant;
    Channel *channel;
    GArray *files;    // CaseFiles
    GArray *expected; // Expected
    int32_t threads;  // for those
    double timeout;
    Fault suspicion; // of the case that is run alone next
};

// The shortest run so far of any command. The shrinker's new workers need it before they have run one.
static GHashTable *shortest_runs;

static void expected_clear(void *data) {
    Expected *expected = data;
    g_clear_pointer(&expected->workload, workload_free);
    g_clear_pointer(&expected->answers, answers_free);
    g_clear_pointer(&expected->suspicion, g_free);
}

Program *program_new(const Variant *variant, Channel *channel) {
    Program *program = g_new(Program, 1);
    *program = (Program){variant, channel, g_array_new(FALSE, TRUE, sizeof(CaseFiles)),
                         .expected = g_array_new(FALSE, TRUE, sizeof(Expected))};
    g_array_set_clear_func(program->files, (GDestroyNotify)case_files_clear);
    g_array_set_clear_func(program->expected, expected_clear);
    shortest_runs = shortest_runs != NULL ? shortest_runs : g_hash_table_new(NULL, NULL);
    return program;
}

void program_free(Program *program) {
    g_array_unref(program->files);
    g_array_unref(program->expected);
    g_free(program);
}

static unsigned shortest_milliseconds(const Program *program) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(shortest_runs, program->variant));
}

double program_start_seconds(const Program *program) {
    return fmax(LEAST_START_SECONDS, 2e-3 * shortest_milliseconds(program));
}

static CaseFiles *files_at(const Program *program, size_t index) {
    return &g_array_index(program->files, CaseFiles, index);
}

static bool start(Program *program, Workload *const *cases, size_t count, Request request, Reply *reply) {
    Channel *channel = program->channel;
    g_array_set_size(program->files, MAX(program->files->len, (guint)count));
    g_autoptr(GError) error = NULL;
    for (size_t i = 0; i < count && case_files_write(files_at(program, i), cases[i], &error); i++) {
    }
    g_autofree char *line =
        error == NULL ? command_line_for(program->variant->source, files_at(program, 0), count, &error) : NULL;
    if (line == NULL) {
        return channel_abandon(channel, FAULT_HARNESS, error != NULL ? error->message : "");
    }
    request.kind = REQUEST_COMMAND;
    request.pinned = channel->purpose == PURPOSE_TIME;
    if ((channel->process == 0 && !channel_open(channel, program->variant->problem, "", "")) ||
        !channel_ask(channel, &request, &(Block){line, strlen(line)}, 1, reply)) {
        return false;
    }
    const unsigned milliseconds = 1 + (unsigned)(reply->nanoseconds / 1e6);
    if (shortest_milliseconds(program) == 0 || milliseconds < shortest_milliseconds(program)) {
        g_hash_table_insert(shortest_runs, (Variant *)program->variant, GUINT_TO_POINTER(milliseconds));
    }
    return true;
}

// `output` is NULL if the answers are in their file.
static FaultKind collect(const CaseFiles *files, const Workload *workload, const char *output, size_t length,
                         Answers *answers, GError **error) {
    if (!case_files_untouched(files)) {
        set_error(error, "wrote to its input files");
        return FAULT_WROTE_INPUT;
    }
    g_autofree char *written = NULL;
    if (output == NULL && !g_file_get_contents(files->answer, &written, &length, NULL)) {
        set_error(error, "left no file of answers");
        return workload->problem->sets_aside ? FAULT_REJECTED : FAULT_RUBBISH;
    }
    const size_t before = answers_count(answers);
    if (workload->problem->answers.read(workload, output != NULL ? output : written, length, answers, error)) {
        if (answers_count(answers) - before == workload->queries.count) {
            return FAULT_NONE;
        }
        set_error(error, "%zu answers to %zu queries", answers_count(answers) - before, workload->queries.count);
    }
    g_prefix_error(error, "%s rubbish: ", output != NULL ? "printed" : "wrote");
    return FAULT_RUBBISH;
}

bool program_answer(Program *program, const Workload *workload, int32_t threads, size_t answer_bytes, Answers *answers,
                    ProgramTimes *times, Footprint *footprint) {
    Channel *channel = program->channel;
    const Fault suspicion = program->suspicion;
    program->suspicion.kind = FAULT_NONE;
    const bool prints = !command_mentions(program->variant->source, "answer|cases");
    // As text, an answer takes a few times its bytes.
    const size_t most = answer_bytes > 0 ? workload->queries.count * (4 * answer_bytes + 256) + (1 << 20) : MOST_OUTPUT;
    Reply reply = {.nanoseconds = NAN};
    if (!start(program, (Workload *const *)&workload, 1, (Request){.threads = threads, .count = prints ? most : 0},
               &reply)) {
        return false;
    }
    g_autoptr(GError) error = NULL;
    g_autofree char *output = try_allocate(reply.size + 1, 1, &error);
    if (output == NULL) {
        return channel_abandon(channel, FAULT_HARNESS, error->message);
    }
    if (!channel_receive(channel, output, reply.size)) {
        return false;
    }
    channel_rest(channel);
    *footprint = reply.footprint;
    times->process = reply.nanoseconds;
    FaultKind kind = collect(files_at(program, 0), workload, prints ? output : NULL, reply.size, answers, &error);
    if (kind == FAULT_NONE &&
        !case_files_read_times(files_at(program, 0), &times->preparation, &times->queries, &error)) {
        g_prefix_error(&error, "wrote rubbish for its times: ");
        kind = FAULT_RUBBISH;
    }
    if (kind == FAULT_NONE && suspicion.kind != FAULT_NONE && suspicion.kind != FAULT_HANG) {
        char detail[sizeof suspicion.detail];
        g_snprintf(detail, sizeof detail, "among many cases, but not on this one alone, %.300s", suspicion.detail);
        return channel_abandon(channel, FAULT_UNREPEATABLE, detail);
    }
    return kind == FAULT_NONE || channel_abandon(channel, kind, error->message);
}

// Runs the expected cases from this one on, and keeps the answers up to the first that went wrong.
static void run_expected(Program *program, guint first) {
    Expected *expected = &g_array_index(program->expected, Expected, first);
    const size_t count = program->expected->len - first;
    g_autofree Workload **cases = g_new(Workload *, count);
    for (size_t i = 0; i < count; i++) {
        cases[i] = expected[i].workload;
    }
    Channel *channel = program->channel;
    const double timeout = channel->timeout;
    channel->timeout = program->timeout * MANY_CASES_PATIENCE;
    Reply reply;
    const bool ended_well = start(program, cases, count, (Request){.threads = program->threads}, &reply);
    channel->timeout = timeout;
    for (size_t i = 0; i < count; i++) {
        g_autoptr(Answers) answers = answers_new();
        g_autoptr(GError) error = NULL;
        const FaultKind kind = channel->fault.kind == FAULT_HARNESS
                                   ? FAULT_HARNESS
                                   : collect(files_at(program, i), cases[i], NULL, 0, answers, &error);
        expected[i].was_run = true;
        if (ended_well ? kind != FAULT_NONE && kind != FAULT_REJECTED : kind != FAULT_NONE || i + 1 == count) {
            expected[i].suspicion = g_memdup2(&channel->fault, sizeof(Fault));
            if (ended_well && error != NULL) {
                fault_set(expected[i].suspicion, kind, "%s", error->message);
            }
            return;
        }
        expected[i].answers = kind == FAULT_NONE ? g_steal_pointer(&answers) : NULL;
    }
}

bool program_expect(Program *program, Workload *const *workloads, size_t count, int32_t threads, double timeout) {
    g_array_set_size(program->expected, 0);
    const bool takes_many = command_mentions(program->variant->source, "cases");
    for (size_t i = 0; takes_many && i < count; i++) {
        const Expected expected = {.workload = workload_slice(workloads[i], 0, workloads[i]->queries.count)};
        g_array_append_val(program->expected, expected);
    }
    program->threads = threads;
    program->timeout = timeout;
    return program->expected->len > 0;
}

ExpectedAnswers program_take_expected(Program *program, const Workload *workload, size_t first, size_t count,
                                      Answers *answers) {
    guint index = 0;
    Expected *expected = (Expected *)(void *)program->expected->data;
    for (; index < program->expected->len; index++, expected++) {
        const Workload *held = expected->workload;
        if (held != NULL && held->input == workload->input && held->queries.count == workload->queries.count &&
            memcmp(held->queries.items, workload->queries.items, held->queries.count * held->queries.item_size) == 0) {
            break;
        }
    }
    if (index == program->expected->len) {
        return EXPECTED_NONE;
    }
    if (!expected->was_run) {
        run_expected(program, index);
    }
    if (expected->suspicion != NULL) {
        program->suspicion = *expected->suspicion;
    }
    const ExpectedAnswers held_answers = expected->suspicion != NULL ? EXPECTED_NONE
                                         : expected->answers != NULL ? EXPECTED_GIVEN
                                                                     : EXPECTED_FAILED;
    for (size_t i = first; held_answers == EXPECTED_GIVEN && i < first + count; i++) {
        if (!answers_append(answers, answers_at(expected->answers, i), NULL)) {
            channel_abandon(program->channel, FAULT_HARNESS, "out of memory for its answers");
            return EXPECTED_FAILED;
        }
    }
    if (held_answers == EXPECTED_FAILED) {
        fault_set(&program->channel->fault, FAULT_REJECTED, "left no file of answers");
    }
    if (held_answers != EXPECTED_GIVEN || first + count == workload->queries.count) {
        expected_clear(expected);
    }
    return held_answers;
}
