#include "harness/worker/execution.h"

#include "datasets/common/number.h"
#include "harness/system/pinning.h"
#include "harness/system/stopwatch.h"

#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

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

double command_execute(const char *line, const Request *request, Array *output, Footprint *footprint, Fault *fault) {
    g_auto(GStrv) words = NULL;
    g_shell_parse_argv(line, NULL, &words, NULL);
    g_autofree char *threads = g_strdup_printf("%d", request->threads);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "OMP_NUM_THREADS", threads, TRUE);
    if (request->pinned) {
        pinning_confine(request->threads);
    }
    Execution execution = {words, environment, request->count, output, fault, .usage.ru_maxrss = 0};
    const double nanoseconds = stopwatch_time(execute, NULL, &execution, 1);
    // A child's maximum starts at its parent's size, which is why the small worker starts it.
    footprint->peak = footprint->resident = execution.usage.ru_maxrss * 1024;
    return nanoseconds;
}
