#include "harness/worker/command.h"

#include "datasets/common/csv_table.h"
#include "datasets/common/number.h"
#include "datasets/common/output.h"
#include "harness/system/pinning.h"
#include "harness/system/words.h"

#include <math.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utime.h>

// Files get this date, so that any write shows, however soon it comes.
#define STAMP ((time_t)1000000000)
// A shell's ${input} is not one.
#define PLACEHOLDER(names) "(?<!\\$)\\{(" names ")\\}"
#define LEAST_START_SECONDS 0.5
// Of the time-out, for a start with many cases. Those that it does not reach get another start.
#define MANY_CASES_PATIENCE 3
#define MOST_OUTPUT ((size_t)1 << 31)

// One case's, in a folder of their own. The command writes the last two.
typedef struct CaseFiles {
    const char *folder, *input, *queries, *answer, *times; // no queries where the input implies them
    Workload *written;                                     // a large input is not written again for more queries
} CaseFiles;

bool command_mentions(const char *line, const char *name) {
    return matches(textf(PLACEHOLDER("%s"), name), line);
}

bool write_case_file(const char *path, void (*write)(const Workload *, FILE *), const Workload *workload,
                     GError **error) {
    g_autoptr(Output) output = output_open(path, error);
    if (output != NULL) {
        write(workload, output_stream(output));
    }
    return output != NULL && output_commit(output, error);
}

static bool stamp(const char *path, GError **error) {
    return utime(path, &(struct utimbuf){STAMP, STAMP}) == 0 || FAIL(error, "%s: cannot set its date", path);
}

static bool is_untouched(const char *path) {
    struct stat status;
    return path == NULL || (stat(path, &status) == 0 && status.st_mtime == STAMP);
}

// Reuses files that are not all zero.
static bool case_files_write(CaseFiles *files, const Workload *workload, GError **error) {
    const Problem *problem = workload->problem;
    if (files->folder == NULL) {
        const char *folder = process_scratch_folder(error);
        if (folder == NULL) {
            return false;
        }
        *files = (CaseFiles){folder,
                             PATH(folder, problem->kind->file),
                             has_query_files(problem) ? PATH(folder, "queries.csv") : NULL,
                             PATH(folder, has_query_files(problem) ? "answer.csv" : "answer.bin"),
                             PATH(folder, "times.csv"),
                             NULL};
    }
    remove(files->answer);
    remove(files->times);
    if (files->written == NULL || files->written->input != workload->input || !is_untouched(files->input)) {
        g_clear_pointer(&files->written, workload_free);
        if (!write_case_file(files->input, problem->kind->write, workload, error) || !stamp(files->input, error)) {
            return false;
        }
        files->written = workload_slice(workload, 0, 0);
    }
    return !has_query_files(problem) ||
           (write_case_file(files->queries, problem->queries->write, workload, error) && stamp(files->queries, error));
}

static void case_files_clear(void *data) {
    CaseFiles *files = data;
    if (files->folder != NULL) {
        remove_folder(files->folder);
    }
    workload_free(files->written);
}

// Beside the first case's files.
static bool write_list(const CaseFiles *cases, size_t count, GError **error) {
    g_autoptr(Output) output = output_open(PATH(cases->folder, "cases.csv"), error);
    if (output == NULL) {
        return false;
    }
    FILE *stream = output_stream(output);
    fputs("input,queries,scale,answer,times\n", stream);
    for (const CaseFiles *files = cases; files < cases + count; files++) {
        const NumberText scale = format_double(files->written->scale);
        const char *fields[] = {files->input, files->queries != NULL ? files->queries : "", scale.text, files->answer,
                                files->times};
        for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
            csv_write_field(stream, fields[i]);
            fputc(i + 1 < G_N_ELEMENTS(fields) ? ',' : '\n', stream);
        }
    }
    return output_commit(output, error);
}

static gboolean fill_in(const GMatchInfo *match, GString *word, void *user) {
    const CaseFiles *files = user;
    const char *name = keep_text(g_match_info_fetch(match, 1));
    const NumberText scale = format_double(files->written->scale);
    g_string_append(word, *name == 'i'   ? files->input
                          : *name == 'q' ? files->queries
                          : *name == 's' ? scale.text
                          : *name == 'a' ? files->answer
                          : *name == 't' ? files->times
                                         : files->folder);
    return FALSE;
}

// The line that runs these cases. More than one needs {cases}.
static const char *command_line_for(const char *line, const CaseFiles *cases, size_t count, GError **error) {
    const char *added = cases->queries != NULL                  ? " {input} {queries}"
                        : cases->written->problem->kind->scaled ? " {input} {scale}"
                                                                : " {input}";
    g_auto(GStrv) words = NULL;
    // After a line break, as the line may end in a comment.
    const char *whole = JOIN(line, "\n", command_mentions(line, "input|queries|scale|answer|cases") ? "" : added);
    if ((command_mentions(line, "cases") && !write_list(cases, count, error)) ||
        !g_shell_parse_argv(whole, NULL, &words, error)) {
        return NULL;
    }
    GRegex *placeholder = regex(PLACEHOLDER("input|queries|scale|answer|times|cases"));
    g_autoptr(GPtrArray) filled = g_ptr_array_new();
    for (char **word = words; *word != NULL; word++) {
        list_add(filled, keep_text(g_regex_replace_eval(placeholder, *word, -1, 0, 0, fill_in, (void *)cases, NULL)));
    }
    return quote_words(words_of(filled));
}

// The shortest run so far of any command. The shrinker's new workers need it before they have run one.
static GHashTable *shortest_runs;

Program *program_new(const Variant *variant, Channel *channel) {
    Program *program = g_new(Program, 1);
    *program = (Program){variant, channel, NEW_GARRAY(CaseFiles),
                         g_ptr_array_new_with_free_func((GDestroyNotify)answers_free), .queries_ns = NAN};
    g_array_set_clear_func(program->files, case_files_clear);
    shortest_runs = shortest_runs != NULL ? shortest_runs : g_hash_table_new(NULL, NULL);
    return program;
}

void program_free(Program *program) {
    g_array_unref(program->files);
    g_ptr_array_unref(program->ahead);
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

static bool start(Program *program, Workload *const *cases, size_t count, int32_t threads, size_t most_output) {
    Channel *channel = program->channel;
    g_array_set_size(program->files, MAX(program->files->len, (guint)count));
    g_autoptr(GError) error = NULL;
    bool written = true;
    for (size_t i = 0; written && i < count; i++) {
        written = case_files_write(files_at(program, i), cases[i], &error);
    }
    const char *line = written ? command_line_for(program->variant->source, files_at(program, 0), count, &error) : NULL;
    if (line == NULL) {
        return channel_abandon(channel, FAULT_HARNESS, error != NULL ? error->message : "");
    }
    const Request request = {REQUEST_COMMAND, threads, .count = most_output, .block_count = 1, {{line, strlen(line)}}};
    if (!channel_open(channel, program->variant->problem, "", "") || !channel_ask(channel, request)) {
        return false;
    }
    const unsigned milliseconds = 1 + (unsigned)(channel->reply.elapsed.charged / 1e6);
    if (shortest_milliseconds(program) == 0 || milliseconds < shortest_milliseconds(program)) {
        g_hash_table_insert(shortest_runs, (Variant *)program->variant, GUINT_TO_POINTER(milliseconds));
    }
    return true;
}

// `output` is NULL if the answers are in their file.
static FaultKind collect(const CaseFiles *files, const Workload *workload, const char *output, size_t length,
                         Answers *answers, GError **error) {
    if (!is_untouched(files->input) || !is_untouched(files->queries)) {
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

static bool read_times(const CsvRow *row, void *user, GError **error) {
    Program *program = user;
    return csv_number(row, 0, &program->preparation_ns, error) && csv_number(row, 1, &program->queries_ns, error) &&
           (fmin(program->preparation_ns, program->queries_ns) >= 0 || FAIL(error, "a time is negative"));
}

static FaultKind collect_times(Program *program, const char *path, GError **error) {
    const CsvLayout layout = {WORDS("prepare_ns", "queries_ns"), 2, false, read_times};
    program->preparation_ns = program->queries_ns = NAN;
    const bool read = !g_file_test(path, G_FILE_TEST_EXISTS) || csv_read_file(path, &layout, program, error);
    g_prefix_error(error, "wrote rubbish for its times: ");
    return read ? FAULT_NONE : FAULT_RUBBISH;
}

bool program_answer(Program *program, const Workload *workload, int32_t threads, size_t answer_bytes,
                    Answers *answers) {
    Channel *channel = program->channel;
    const Fault suspicion = program->suspicion;
    program->suspicion.kind = FAULT_NONE;
    const bool prints = !command_mentions(program->variant->source, "answer|cases");
    // As text, an answer takes a few times its bytes.
    const size_t most = answer_bytes > 0 ? workload->queries.count * (4 * answer_bytes + 256) + (1 << 20) : MOST_OUTPUT;
    if (!start(program, (Workload *const *)&workload, 1, threads, prints ? most : 0)) {
        return false;
    }
    const size_t length = channel->reply.size;
    g_autoptr(GError) error = NULL;
    g_autofree char *output = try_allocate(length + 1, 1, &error);
    if (output == NULL) {
        return channel_abandon(channel, FAULT_HARNESS, error->message);
    }
    if (!channel_receive(channel, output, length)) {
        return false;
    }
    channel_rest(channel);
    FaultKind kind = collect(files_at(program, 0), workload, prints ? output : NULL, length, answers, &error);
    kind = kind != FAULT_NONE ? kind : collect_times(program, files_at(program, 0)->times, &error);
    if (kind == FAULT_NONE && suspicion.kind != FAULT_NONE && suspicion.kind != FAULT_HANG) {
        char detail[sizeof suspicion.detail];
        g_snprintf(detail, sizeof detail, "among many cases, but not on this one alone, %.300s", suspicion.detail);
        return channel_abandon(channel, FAULT_UNREPEATABLE, detail);
    }
    return kind == FAULT_NONE || channel_abandon(channel, kind, error->message);
}

size_t program_run_ahead(Program *program, Workload *const *cases, size_t count, int32_t threads, double timeout) {
    program->channel->timeout = timeout * MANY_CASES_PATIENCE;
    const bool ended_well = start(program, cases, count, threads, 0);
    program->fault = program->channel->fault;
    g_ptr_array_set_size(program->ahead, 0);
    for (size_t i = 0; i < count; i++) {
        g_autoptr(Answers) answers = answers_new();
        g_autoptr(GError) error = NULL;
        const FaultKind kind = program->fault.kind == FAULT_HARNESS
                                   ? FAULT_HARNESS
                                   : collect(files_at(program, i), cases[i], NULL, 0, answers, &error);
        if (ended_well ? kind != FAULT_NONE && kind != FAULT_REJECTED : kind != FAULT_NONE || i + 1 == count) {
            if (ended_well && error != NULL) {
                fault_set(&program->fault, kind, "%s", error->message);
            }
            return i + 1;
        }
        list_add(program->ahead, g_steal_pointer(&answers));
    }
    return count;
}

bool program_take(Program *program, size_t number, Answers *answers) {
    if (number == program->ahead->len) {
        program->suspicion = program->fault;
        return true;
    }
    const Answers *given = program->ahead->pdata[number];
    bool taken = answers_count(given) > 0 || answers_append(answers, fault_answer(FAULT_REJECTED), NULL);
    for (size_t i = 0; taken && i < answers_count(given); i++) {
        taken = answers_append(answers, answers_at(given, i), NULL);
    }
    return taken || channel_abandon(program->channel, FAULT_HARNESS, "out of memory for its answers");
}

// In the worker.

typedef struct Execution {
    GStrv words, environment;
    size_t output_limit;
    Array *output;
    Fault *fault;
    struct rusage usage;
} Execution;

// Reads to the end of the output, or of the command: a child that it left behind may hold the pipe open.
static void read_output(Execution *execution, pid_t command, int pipe) {
    for (bool ended = false;;) {
        if (poll(&(struct pollfd){.fd = pipe, .events = POLLIN}, 1, ended ? 0 : PROCESS_CHECK_MILLISECONDS) <= 0) {
            if (ended) {
                return;
            }
            ended = process_has_ended(command);
            continue;
        }
        char chunk[1 << 16];
        const ssize_t length = read(pipe, chunk, sizeof chunk);
        if (length <= 0) {
            return;
        }
        if (execution->output_limit > 0 && (execution->output->count > execution->output_limit ||
                                            !array_append(execution->output, chunk, (size_t)length, NULL))) {
            fault_set(execution->fault, FAULT_RUBBISH, "printed rubbish: over %s, far more than its answers take",
                      format_bytes((double)execution->output->count).text);
            kill(command, SIGKILL);
            return;
        }
    }
}

static void execute(void *data) {
    Execution *execution = data;
    GPid command = 0;
    int pipe = -1;
    g_autoptr(GError) error = NULL;
    if (!g_spawn_async_with_pipes(NULL, execution->words, execution->environment,
                                  G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, process_end_with_parent, NULL,
                                  &command, NULL, &pipe, NULL, &error)) {
        fault_set(execution->fault, FAULT_HARNESS, "%s", error->message);
        return;
    }
    read_output(execution, command, pipe);
    int status = 0;
    wait4(command, &status, 0, &execution->usage);
    close(pipe);
    if (status != 0 && execution->fault->kind == FAULT_NONE) {
        fault_set_from_exit(execution->fault, status);
    }
}

Elapsed command_execute(const char *line, const Request *request, Array *output, Footprint *footprint, Fault *fault) {
    g_auto(GStrv) words = NULL;
    g_shell_parse_argv(line, NULL, &words, NULL);
    const char *threads = textf("%d", request->threads);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "OMP_NUM_THREADS", threads, TRUE);
    if (request->pinned) {
        pinning_confine(request->threads);
    }
    Execution execution = {words, environment, request->count, output, fault, .usage.ru_maxrss = 0};
    const Elapsed elapsed = stopwatch_read(&(Work){execute, .user = &execution, .iterations = 1, .cores = 1});
    // A child's maximum starts at its parent's size, which is why the small worker starts it.
    footprint->peak = footprint->resident = execution.usage.ru_maxrss * 1024;
    return elapsed;
}
