#include "harness/worker/command.h"

#include "datasets/common/number.h"
#include "datasets/common/output.h"
#include "harness/system/process.h"
#include "harness/system/stopwatch.h"
#include "harness/system/topology.h"
#include "harness/system/words.h"

#include <poll.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utime.h>

// Files get this date, so that any write shows, however soon it comes.
#define STAMP ((time_t)1000000000)

struct CommandFiles {
    char *folder, *input, *queries; // no queries where the input implies them
};

static bool write_stamped(const char *path, const Workload *workload, bool queries, GError **error) {
    g_autoptr(Output) output = output_open(path, error);
    if (output == NULL) {
        return false;
    }
    if (queries) {
        workload->problem->write_queries(workload, output_stream(output));
    } else {
        workload->problem->write_input(workload->input, output_stream(output));
    }
    return output_commit(output, error) &&
           (utime(path, &(struct utimbuf){STAMP, STAMP}) == 0 || FAIL(error, "%s: cannot set its date", path));
}

CommandFiles *command_files_new(const Workload *workload, GError **error) {
    char *folder = g_dir_make_tmp("isobench-XXXXXX", error);
    if (folder == NULL) {
        return NULL;
    }
    CommandFiles *files = g_new(CommandFiles, 1);
    *files =
        (CommandFiles){folder, g_build_filename(folder, workload->problem->input_file, NULL),
                       workload->problem->write_queries == NULL ? NULL : g_build_filename(folder, "queries.csv", NULL)};
    process_remove_on_signal(files->folder, true);
    process_remove_on_signal(files->input, true);
    process_remove_on_signal(files->queries, true);
    if (!write_stamped(files->input, workload, false, error)) {
        g_clear_pointer(&files, command_files_free);
    }
    return files;
}

void command_files_free(CommandFiles *files) {
    remove_folder(files->folder);
    char *paths[] = {files->queries, files->input, files->folder};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        process_remove_on_signal(paths[i], false);
        g_free(paths[i]);
    }
    g_free(files);
}

char *command_files_stage(CommandFiles *files, const char *command, const Workload *batch, GError **error) {
    if (files->queries != NULL && !write_stamped(files->queries, batch, true, error)) {
        return NULL;
    }
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(command, NULL, &words, error)) {
        return NULL;
    }
    const NumberText scale = format_double(batch->scale);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)words);
    g_strv_builder_add_many(builder, files->input, files->queries != NULL ? files->queries : scale.text, NULL);
    g_auto(GStrv) all_words = g_strv_builder_end(builder);
    return quote_words((const char *const *)all_words);
}

static bool is_untouched(const char *path) {
    struct stat status;
    return path == NULL || (stat(path, &status) == 0 && status.st_mtime == STAMP);
}

bool command_files_untouched(const CommandFiles *files) {
    return is_untouched(files->input) && is_untouched(files->queries);
}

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
        if (execution->output->count > execution->output_limit ||
            !array_append(execution->output, chunk, (size_t)length, NULL)) {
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

double command_execute(const char *line, const Request *request, Array *output, Footprint *footprint, Fault *fault) {
    g_auto(GStrv) words = NULL;
    g_shell_parse_argv(line, NULL, &words, NULL);
    g_autofree char *threads = g_strdup_printf("%d", request->threads);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "OMP_NUM_THREADS", threads, TRUE);
    if (request->pinned) {
        topology_confine(request->threads);
    }
    Execution execution = {words, environment, request->count, output, fault, .usage.ru_maxrss = 0};
    const double nanoseconds = stopwatch_time(execute, NULL, &execution, 1);
    // A child's maximum starts at its parent's size, which is why the small worker starts it.
    footprint->peak = footprint->resident = execution.usage.ru_maxrss * 1024;
    return nanoseconds;
}
