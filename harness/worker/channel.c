#include "harness/worker/channel.h"

#include "harness/system/clock.h"
#include "harness/system/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

static GStrv worker_environment(Purpose purpose) {
    // The harness alone decides about pinning and about the timing loop.
    static const char *const overruled[] = {
        "OMP_PROC_BIND=", "OMP_PLACES=", "OMP_DYNAMIC=", "GOMP_CPU_AFFINITY=", "BENCHMARK_"};
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **variable = environ; *variable != NULL; variable++) {
        bool kept = true;
        for (size_t i = 0; i < G_N_ELEMENTS(overruled); i++) {
            kept = kept && !g_str_has_prefix(*variable, overruled[i]);
        }
        if (kept) {
            g_strv_builder_add(builder, *variable);
        }
    }
    GStrv environment = g_strv_builder_end(builder);
    // Checks use more threads than there may be cores, in several workers; spinning ones would starve the rest.
    return purpose == PURPOSE_TIME ? environment : g_environ_setenv(environment, "OMP_WAIT_POLICY", "passive", TRUE);
}

bool channel_open(Channel *channel, const Problem *problem, const char *variant, const char *plugin) {
    *channel = (Channel){.purpose = channel->purpose, .launcher = channel->launcher, .timeout = channel->timeout};
    int sockets[2];
    int chatter[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0 || pipe2(chatter, O_CLOEXEC) != 0) {
        return fault_set(&channel->fault, FAULT_HARNESS, "cannot start a worker: %s", g_strerror(errno));
    }
    const char *const alone[] = {"/proc/self/exe", "isobench", NULL};
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)(channel->launcher != NULL ? channel->launcher : alone));
    g_strv_builder_add_many(words, WORKER_FLAG, problem->name, variant, plugin,
                            problem->library != NULL ? problem->library : "", NULL);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    const char *runtime =
        sanitizer_runtime(plugin) != NULL ? sanitizer_runtime(plugin) : sanitizer_runtime(problem->library);
    g_auto(GStrv) environment =
        sanitizer_environment(worker_environment(channel->purpose), runtime, channel->purpose != PURPOSE_SHRINK);
    g_autoptr(GError) error = NULL;
    channel->process =
        process_start((const char *const *)argv, (const char *const *)environment, sockets[1], chatter[1], &error);
    channel->socket = sockets[0];
    channel->chatter = chatter[0];
    close(sockets[1]);
    close(chatter[1]);
    if (channel->process == 0) {
        close(channel->socket);
        close(channel->chatter);
        return fault_set(&channel->fault, FAULT_HARNESS, "cannot start a worker: %s", error->message);
    }
    fcntl(channel->chatter, F_SETFL, O_NONBLOCK);
    return true;
}

// Returns whether there was anything to read.
static bool listen_to_chatter(Channel *channel) {
    char chunk[1 << 16];
    const ssize_t length = read(channel->chatter, chunk, sizeof chunk);
    if (length > 0 && channel->purpose == PURPOSE_SHOW) {
        fwrite(chunk, 1, (size_t)length, stderr);
    }
    for (ssize_t i = 0; i < length; i++) {
        if (chunk[i] == '\n' || chunk[i] == '\r' || chunk[i] == '\0') {
            sanitizer_hear(&channel->report, channel->last_words);
            channel->line_ended = true;
            continue;
        }
        channel->last_words_length = channel->line_ended ? 0 : channel->last_words_length;
        channel->line_ended = false;
        if (channel->last_words_length + 1 < sizeof channel->last_words) {
            channel->last_words[channel->last_words_length++] = chunk[i];
            channel->last_words[channel->last_words_length] = '\0';
        }
    }
    return length > 0;
}

// Returns the wait status.
static int end_process(Channel *channel) {
    const int status = process_stop(channel->process);
    listen_to_chatter(channel);
    close(channel->socket);
    close(channel->chatter);
    channel->process = 0;
    return status;
}

void channel_close(Channel *channel) {
    if (channel->process != 0) {
        end_process(channel);
    }
}

static bool quote_last_words(Channel *channel) {
    Fault *fault = &channel->fault;
    // OpenMP has no other way to report this than to exit.
    if (fault->kind == FAULT_EXIT && strstr(channel->last_words, "libgomp: Thread creation failed") != NULL) {
        return fault_set(fault, FAULT_HARNESS, "out of memory for threads, or past the limit on their number");
    }
    if (channel->last_words_length > 0 && (fault->kind == FAULT_CRASH || fault->kind == FAULT_EXIT)) {
        g_strlcat(fault->detail, " after printing: ", sizeof fault->detail);
        g_strlcat(fault->detail, channel->last_words, sizeof fault->detail);
    }
    return false;
}

bool channel_abandon(Channel *channel, FaultKind kind, const char *detail) {
    channel_close(channel);
    fault_set(&channel->fault, kind, "%s", detail);
    return quote_last_words(channel);
}

static bool lose_process(Channel *channel) {
    fault_set_from_exit(&channel->fault, end_process(channel));
    sanitizer_explain(&channel->report, &channel->fault);
    return quote_last_words(channel);
}

static bool await_socket(Channel *channel, short event) {
    struct pollfd watched[] = {{.fd = channel->socket, .events = event}, {.fd = channel->chatter, .events = POLLIN}};
    for (;;) {
        watched[0].revents = watched[1].revents = 0;
        poll(watched, G_N_ELEMENTS(watched), PROCESS_CHECK_MILLISECONDS);
        if (watched[1].revents != 0 && !listen_to_chatter(channel)) {
            watched[1].fd = -1;
        }
        if (watched[0].revents != 0) {
            return true;
        }
        // A child of the variant may hold the socket open.
        if (process_has_ended(channel->process) && poll(watched, 1, 0) == 0) {
            return lose_process(channel);
        }
        if (clock_seconds() > channel->deadline) {
            channel_close(channel);
            return fault_set(&channel->fault, FAULT_HANG, "hung, or is too slow: no answer within %.3g s",
                             channel->timeout);
        }
    }
}

bool channel_receive(Channel *channel, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t length = recv(channel->socket, (char *)bytes + done, size - done, MSG_DONTWAIT);
        if (length > 0) {
            done += (size_t)length;
        } else if (length == 0 || errno != EAGAIN) {
            return lose_process(channel);
        } else if (!await_socket(channel, POLLIN)) {
            return false;
        }
    }
    return true;
}

// Stops early, and without a fault, if the worker has replied or ended: reading the reply tells which.
static bool send_block(Channel *channel, Block block) {
    for (size_t done = 0; done < block.size;) {
        const ssize_t length =
            send(channel->socket, (const char *)block.bytes + done, block.size - done, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (length > 0) {
            done += (size_t)length;
        } else if (errno != EAGAIN || !await_socket(channel, POLLOUT)) {
            return false;
        }
    }
    return true;
}

bool channel_ask(Channel *channel, const Request *request, const Block *blocks, size_t block_count, Reply *reply) {
    if (channel->purpose == PURPOSE_TIME) {
        kill(-channel->process, SIGCONT);
    }
    channel->deadline = clock_seconds() + channel->timeout;
    bool sending = send_block(channel, (Block){request, sizeof *request});
    for (size_t i = 0; sending && i < block_count; i++) {
        sending = send_block(channel, blocks[i]);
    }
    if (channel->process == 0 || !channel_receive(channel, &reply->mark, sizeof reply->mark)) {
        return false;
    }
    if (reply->mark != REPLY_MARK) {
        return channel_abandon(channel, FAULT_RUBBISH, "wrote rubbish to a file descriptor that is not its own");
    }
    if (!channel_receive(channel, (char *)reply + sizeof reply->mark, sizeof *reply - sizeof reply->mark)) {
        return false;
    }
    reply->fault.detail[sizeof reply->fault.detail - 1] = '\0';
    if ((unsigned)reply->fault.kind >= FAULT_KINDS) {
        return channel_abandon(channel, FAULT_STRAY_ACCESS, "overwrote memory that is not its own");
    }
    channel->fault = reply->fault;
    return fault_ends_worker(reply->fault.kind) ? channel_abandon(channel, reply->fault.kind, reply->fault.detail)
                                                : reply->fault.kind == FAULT_NONE;
}

// Idle OpenMP threads spin for a while, and would take a core from the next variant's round.
void channel_rest(Channel *channel) {
    if (channel->purpose == PURPOSE_TIME && channel->process != 0) {
        kill(-channel->process, SIGSTOP);
    }
}
