// Child processes that never outlive this one, whether it exits, is interrupted or is killed.
#ifndef HARNESS_SYSTEM_PROCESS_H
#define HARNESS_SYSTEM_PROCESS_H

#include "harness/system/keep.h"
#include <stdbool.h>
#include <sys/types.h>

enum {
    WORKER_SOCKET = 3,
    // How often to ask whether a silent process still lives.
    PROCESS_CHECK_MILLISECONDS = 50
};

// Call this early in main. At exit and on Ctrl-C or a like signal, all descendants are then ended and unfinished files
// removed.
void process_guard_descendants(void);

// Makes a new private folder, which is removed with all that it holds at exit and on those signals.
const char *process_scratch_folder(GError **error);

// Runs a program in `folder` (NULL for the current one) to its end, and fails unless it exits with 0. Its errors show
// as they are. So does what it prints, on standard error too, unless `output` takes that, without its last line end.
bool process_run(Words argv, const char *folder, const char **output, GError **error);

// What it prints; NULL if it fails.
const char *process_output(Words argv, const char *folder, GError **error);

// Runs commands (ending with NULL), about one for each processor at a time, and returns whether all exit with 0.
// Nothing that they start outlasts the call or this process.
bool process_run_jobs(const Words *commands, const char *folder, GStrv environment, int output);

// Starts a process as the leader of its own group, with `socket` as WORKER_SOCKET and `chatter` as both outputs.
// Returns 0 with an error.
pid_t process_start(Words argv, Words environment, int socket, int chatter, GError **error);

// The next process to start takes the place of this one, where a debugger sees it. The caller goes on in a child.
void process_give_place(void);

// For g_spawn: makes a child die when its parent does.
void process_end_with_parent(void *unused);

// Leaves the process to be waited for.
bool process_has_ended(pid_t process);

// Kills the process's group and returns the leader's wait status.
int process_stop(pid_t process);

#endif
