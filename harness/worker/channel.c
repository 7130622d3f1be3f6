#include "harness/worker/channel.h"

#include "harness/system/build_info.h"
#include "harness/system/clock.h"
#include "harness/worker/build.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#define LOADING_TIMEOUT 10.0

static GStrv worker_environment(const Channel *channel, const Plugin *code) {
    // The harness alone decides about pinning and about the timing loop.
    static const char *const overruled[] = {
        "OMP_PROC_BIND=", "OMP_PLACES=", "OMP_DYNAMIC=", "GOMP_CPU_AFFINITY=", "BENCHMARK_", "GCOV_"};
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
    g_strv_builder_add_many(builder, code != NULL && code->site->counts_lines ? COUNTING_VARIABLE "=1" : NULL, NULL);
    // A launcher would load the libraries too.
    const char *preloaded = code != NULL && channel->launcher == NULL ? code->preloaded : NULL;
    GStrv environment = sanitizer_environment(g_strv_builder_end(builder), code != NULL && code->sanitized, preloaded,
                                              channel->purpose != PURPOSE_SHRINK);
    // Checks use more threads than there may be cores, in several workers; spinning ones would starve the rest.
    return channel->purpose == PURPOSE_TIME ? environment
                                            : g_environ_setenv(environment, "OMP_WAIT_POLICY", "passive", TRUE);
}

// Returns 0 with an error.
static pid_t start_worker(const Channel *channel, const Problem *problem, const char *variant, const char *plugin,
                          int socket, int chatter, GError **error) {
    const Plugin *definer = plugin_at(problem->library), *code = *plugin != '\0' ? plugin_at(plugin) : definer;
    const char *program = code != NULL && code->is_program ? code->library : own_file("worker");
    const char *definition = definer == NULL                            ? ""
                             : definer != code && definer->twin != NULL ? definer->twin
                                                                        : definer->library;
    Words argv = channel->launcher;
    ADD_WORDS(&argv, program, WORKER_FLAG, problem->name, variant, plugin, definition);
    g_auto(GStrv) environment = worker_environment(channel, code);
    return process_start(argv, (Words)environment, socket, chatter, error);
}

bool channel_open(Channel *channel, const Problem *problem, const char *variant, const char *plugin) {
    if (channel->process != 0) {
        return true;
    }
    *channel = (Channel){.purpose = channel->purpose, .launcher = channel->launcher, .timeout = channel->timeout};
    int sockets[2];
    int chatter[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0 || pipe2(chatter, O_CLOEXEC) != 0) {
        return fault_set(&channel->fault, FAULT_HARNESS, "cannot start a worker: %s", g_strerror(errno));
    }
    g_autoptr(GError) error = NULL;
    channel->process = start_worker(channel, problem, variant, plugin, sockets[1], chatter[1], &error);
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
    for (uint64_t seen = 0;;) {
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
        if (channel->progress != NULL && *channel->progress != seen) {
            seen = *channel->progress;
            channel->deadline = clock_seconds() + channel->timeout;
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
        if (channel->taken < channel->buffered) {
            const size_t length = MIN(size - done, channel->buffered - channel->taken);
            memcpy((char *)bytes + done, channel->buffer + channel->taken, length);
            channel->taken += length;
            done += length;
            continue;
        }
        struct iovec parts[] = {{(char *)bytes + done, size - done}, {channel->buffer, sizeof channel->buffer}};
        const ssize_t length =
            recvmsg(channel->socket, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, MSG_DONTWAIT);
        if (length > 0) {
            channel->taken = 0;
            channel->buffered = (size_t)length - MIN((size_t)length, size - done);
            done += (size_t)length - channel->buffered;
        } else if (length == 0 || errno != EAGAIN) {
            return lose_process(channel);
        } else if (!await_socket(channel, POLLIN)) {
            return false;
        }
    }
    return true;
}

// Stops early, and without a fault, if the worker has replied or ended: reading the reply tells which.
static void send_request(Channel *channel, Request *request) {
    struct iovec parts[MAX_BLOCKS + 2] = {{request, sizeof *request}};
    for (size_t i = 0; i < request->block_count; i++) {
        parts[i + 1] = (struct iovec){(void *)request->blocks[i].bytes, request->blocks[i].size};
    }
    for (struct msghdr rest = {.msg_iov = parts, .msg_iovlen = request->block_count + 1}; rest.msg_iovlen > 0;) {
        const ssize_t length = sendmsg(channel->socket, &rest, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (length < 0 && (errno != EAGAIN || !await_socket(channel, POLLOUT))) {
            return;
        }
        size_t sent = (size_t)MAX(length, 0);
        for (; rest.msg_iovlen > 0 && sent >= rest.msg_iov->iov_len; rest.msg_iov++, rest.msg_iovlen--) {
            sent -= rest.msg_iov->iov_len;
        }
        if (sent > 0) {
            *rest.msg_iov = (struct iovec){(char *)rest.msg_iov->iov_base + sent, rest.msg_iov->iov_len - sent};
        }
    }
}

bool channel_ask(Channel *channel, Request request) {
    Reply *reply = &channel->reply;
    request.pinned = channel->purpose == PURPOSE_TIME;
    request.is_plain = request.pinned || channel->purpose == PURPOSE_PLAIN;
    if (request.pinned) {
        kill(-channel->process, SIGCONT);
    }
    channel->deadline = clock_seconds() + channel->timeout;
    send_request(channel, &request);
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
    return reply->fault.kind == FAULT_NONE || channel_abandon(channel, reply->fault.kind, reply->fault.detail);
}

// Idle OpenMP threads spin for a while, and would take a core from the next variant's round.
void channel_rest(Channel *channel) {
    if (channel->purpose == PURPOSE_TIME && channel->process != 0) {
        kill(-channel->process, SIGSTOP);
    }
}

static GByteArray *ask_for_bytes(Channel *channel, const Problem *problem, const char *plugin, Request request) {
    if (!channel_open(channel, problem, "", plugin) || !channel_ask(channel, request)) {
        return NULL;
    }
    g_autoptr(GByteArray) bytes = g_byte_array_set_size(g_byte_array_new(), (guint)channel->reply.size);
    return channel_receive(channel, bytes->data, bytes->len) ? g_steal_pointer(&bytes) : NULL;
}

Words service_list(RequestKind kind, const Problem *problem, const char *plugin, GError **error) {
    Channel channel = {.purpose = PURPOSE_CHECK, .timeout = LOADING_TIMEOUT};
    g_autoptr(GByteArray) text = ask_for_bytes(&channel, problem, plugin, (Request){.kind = kind});
    channel_close(&channel);
    if (text == NULL) {
        set_error(error, "%s%s", channel.fault.kind == FAULT_HARNESS ? "" : "while being loaded, it ",
                  channel.fault.detail);
        return NULL;
    }
    GPtrArray *strings = kept_list();
    for (size_t at = 0; at < text->len; at += strlen((char *)text->data + at) + 1) {
        list_add(strings, keep_copy((char *)text->data + at));
    }
    return words_of(strings);
}

GByteArray *service_call(Channel *channel, const Problem *problem, const Block *blocks, size_t count) {
    Request request = {.kind = REQUEST_SERVE, .block_count = count};
    for (size_t i = 0; i < count; i++) {
        request.blocks[i] = blocks[i];
    }
    return ask_for_bytes(channel, problem, "", request);
}
