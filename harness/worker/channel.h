// The supervising process's end of a worker process: requests and replies with a deadline. Every failure sets the
// fault, and ends the process.
#ifndef HARNESS_WORKER_CHANNEL_H
#define HARNESS_WORKER_CHANNEL_H

#include "harness/worker/protocol.h"
#include "harness/worker/sanitizer.h"

#include <sys/types.h>

typedef enum Purpose {
    PURPOSE_CHECK,  // what the variant prints is kept only to explain a fault
    PURPOSE_SHRINK, // likewise, but a sanitizer saves the time of naming places
    PURPOSE_PLAIN,  // as a check, but new blocks of memory are as they come, like those of the timed run that it judges
    PURPOSE_SHOW,   // what it prints goes to standard error
    PURPOSE_TIME,   // its threads are pinned, and it is stopped between requests
} Purpose;

typedef struct Channel {
    pid_t process; // 0 while there is none
    int socket, chatter;
    Purpose purpose;
    Words launcher;                    // optional: the words before the worker's
    double timeout, deadline;          // in seconds
    const volatile uint64_t *progress; // optional: whenever it changes, the time-out begins anew
    char last_words[600];              // the last line that the variant printed
    size_t last_words_length;
    bool line_ended;
    SanitizerReport report;
    Reply reply; // the latest
    Fault fault;
    size_t taken, buffered; // a reply of many small parts is received in few system calls
    char buffer[1 << 14];
} Channel;

// Starts a worker, unless there is one.
bool channel_open(Channel *channel, const Problem *problem, const char *variant, const char *plugin);
void channel_close(Channel *channel);

// Sends the request with its blocks, and waits for the reply. Then receive what follows it, and rest.
bool channel_ask(Channel *channel, Request request);
bool channel_receive(Channel *channel, void *bytes, size_t size);
void channel_rest(Channel *channel);

// Ends the process over a fault that was found on this side. Returns false.
bool channel_abandon(Channel *channel, FaultKind kind, const char *detail);

// A user's code other than variants runs in workers too: what a plug-in does as it loads, and a problem's generators
// and judge. These are the strings of a REQUEST_DESCRIBE or a REQUEST_PROBLEMS. Errors leave out the path.
Words service_list(RequestKind kind, const Problem *problem, const char *plugin, GError **error);

// What Caller.serve replies to these blocks; NULL with the channel's fault set. Starts a worker if there is none.
GByteArray *service_call(Channel *channel, const Problem *problem, const Block *blocks, size_t count);

#endif
