#include "harness/system/process.h"

#include "datasets/common/output.h"
#include "harness/system/terminal.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *scratch_root;
static pid_t scratch_owner;

// Through rm, as a signal handler may start a program but not read a folder.
static void remove_scratch(void) {
    const pid_t child = scratch_owner == getpid() ? fork() : -1;
    if (child == 0) {
        execl("/bin/rm", "rm", "-rf", "--", scratch_root, (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    if (child > 0) {
        waitpid(child, NULL, 0);
    }
}

// Returns whether there were any. Uses only what a signal handler may.
static bool end_children(void) {
    char list[4096];
    const int file = open("/proc/thread-self/children", O_RDONLY);
    const ssize_t length = file >= 0 ? read(file, list, sizeof list) : 0;
    close(file);
    pid_t child = 0;
    for (ssize_t i = 0; i < length; i++) {
        if (list[i] != ' ') {
            child = child * 10 + (list[i] - '0');
        } else if (child > 0) {
            process_stop(child);
            child = 0;
        }
    }
    return length > 0;
}

// Orphans become children of this process, also those that left their group, so the rounds reach them all.
static void end_descendants(void) {
    for (int generation = 0; generation < 100 && end_children(); generation++) {
    }
}

static void end_on_signal(int number) {
    end_descendants();
    output_abandon_all();
    remove_scratch();
    signal(number, SIG_DFL);
    raise(number);
}

static void clear_scratch(void) {
    if (scratch_owner == getpid()) {
        end_descendants();
        remove_folder(scratch_root);
    }
}

const char *process_scratch_folder(GError **error) {
    static unsigned count;
    if (scratch_root == NULL) {
        const char *made = keep_text(g_dir_make_tmp("isobench-XXXXXX", error));
        if (made == NULL) {
            return NULL;
        }
        scratch_root = real_path(made); // builds are held to it by their real paths
        scratch_owner = getpid();
        atexit(clear_scratch);
    }
    const char *folder = textf("%s/%05u", scratch_root, ++count);
    return make_folder(folder, error) ? folder : NULL;
}

void process_guard_descendants(void) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGCHLD, SIG_DFL); // if inherited as ignored, no child could be waited for
    struct sigaction action = {.sa_handler = end_on_signal};
    sigfillset(&action.sa_mask);
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction inherited;
        sigaction(numbers[i], NULL, &inherited);
        if (numbers[i] != SIGHUP || inherited.sa_handler != SIG_IGN) { // as under nohup
            sigaction(numbers[i], &action, NULL);
        }
    }
    atexit(end_descendants);
    atexit(output_abandon_all);
}

void process_end_with_parent(void *unused) {
    (void)unused;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

// For g_spawn. With 0, the child leads a new one.
static void join_group(void *group) {
    setpgid(0, GPOINTER_TO_INT(group));
    signal(SIGTTOU, SIG_IGN); // its group is in the background, and may write to the terminal
    signal(SIGPIPE, SIG_DFL);
}

static void set_up_child(void *unused) {
    process_end_with_parent(unused);
    join_group(GINT_TO_POINTER(0));
    // Shrinking a crash repeats it hundreds of times.
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

static void set_up_tool(void *output) {
    process_end_with_parent(NULL);
    signal(SIGPIPE, SIG_DFL);
    if (output == NULL) {
        dup2(STDERR_FILENO, STDOUT_FILENO);
    }
}

bool process_run(Words argv, const char *folder, const char **output, GError **error) {
    g_autofree char *printed = NULL;
    progress_clear();
    int status = 0;
    g_autoptr(GError) cause = NULL;
    if (!g_spawn_sync(folder, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, set_up_tool, output,
                      output != NULL ? &printed : NULL, NULL, &status, &cause)) {
        return cause->code == G_SPAWN_ERROR_NOENT ? FAIL(error, "%s is not installed", argv[0])
                                                  : FAIL(error, "%s", cause->message);
    }
    if (output != NULL) {
        *output = text_start(printed, strlen(printed) - (g_str_has_suffix(printed, "\n") ? 1 : 0));
    }
    return status == 0 || FAIL(error, "%s %s %d", argv[0], WIFEXITED(status) ? "exited with" : "was ended by signal",
                               WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
}

const char *process_output(Words argv, const char *folder, GError **error) {
    const char *output = NULL;
    return process_run(argv, folder, &output, error) ? output : NULL;
}

// The leader of a new group, which it kills when this process ends, however that does.
static pid_t start_watcher(void) {
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    const pid_t parent = getpid(), watcher = fork();
    if (watcher == 0) {
        setpgid(0, 0);
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        while (getppid() == parent) {
            sigwaitinfo(&all, NULL);
        }
        kill(0, SIGKILL);
    }
    setpgid(watcher, watcher);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return watcher;
}

bool process_run_jobs(const Words *commands, const char *folder, GStrv environment, int output) {
    progress_clear();
    const pid_t watcher = start_watcher();
    g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(GPid));
    output = fcntl(output, F_DUPFD_CLOEXEC, 3); // GLib would close standard error, if given that twice
    bool fine = watcher > 0;
    for (guint ended = 0; ended < jobs->len || (fine && commands[jobs->len] != NULL);) {
        if (fine && commands[jobs->len] != NULL && jobs->len - ended <= g_get_num_processors()) {
            GPid job = 0;
            fine = g_spawn_async_with_fds(folder, (char **)commands[jobs->len], environment,
                                          G_SPAWN_SEARCH_PATH_FROM_ENVP | G_SPAWN_DO_NOT_REAP_CHILD, join_group,
                                          GINT_TO_POINTER(watcher), &job, -1, output, output, NULL);
            g_array_append_vals(jobs, &job, fine);
        } else {
            int status = 0;
            fine = waitpid(g_array_index(jobs, GPid, ended++), &status, 0) > 0 && status == 0 && fine;
        }
    }
    close(output);
    if (watcher > 0) {
        process_stop(watcher);
    }
    return fine;
}

// The process that a worker has taken over: -1 while that is still to come, and otherwise 0.
static pid_t given_up;

void process_give_place(void) {
    given_up = -1;
}

static pid_t start_in_place(Words argv, Words environment, int socket) {
    fflush(NULL);
    given_up = getpid();
    if (fork() == 0) {
        scratch_owner = scratch_root != NULL ? getpid() : 0;
        return given_up;
    }
    dup2(socket, WORKER_SOCKET);
    fcntl(WORKER_SOCKET, F_SETFD, 0);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    execve(argv[0], (char **)argv, (char **)environment);
    _exit(EXIT_FAILURE);
}

pid_t process_start(Words argv, Words environment, int socket, int chatter, GError **error) {
    if (given_up < 0) {
        return start_in_place(argv, environment, socket);
    }
    GPid process = 0;
    const bool started = g_spawn_async_with_pipes_and_fds(
        NULL, argv, environment, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH, set_up_child, NULL, -1, chatter,
        chatter, &socket, &(int){WORKER_SOCKET}, 1, &process, NULL, NULL, NULL, error);
    return started ? process : 0;
}

bool process_has_ended(pid_t process) {
    if (process == given_up) {
        return getppid() != process;
    }
    siginfo_t end = {0};
    return waitid(P_PID, (id_t)process, &end, WEXITED | WNOHANG | WNOWAIT) != 0 || end.si_pid != 0;
}

int process_stop(pid_t process) {
    if (process == given_up) {
        return 0; // it ends when its socket closes
    }
    kill(-process, SIGKILL);
    kill(process, SIGKILL);
    int status = 0;
    waitpid(process, &status, 0);
    while (waitpid(-process, NULL, 0) > 0) {
    }
    return status;
}
