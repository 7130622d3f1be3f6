// A worker's side of the protocol.
#include "harness/system/heap.h"
#include "harness/worker/batch.h"
#include "harness/worker/execution.h"
#include "harness/worker/plugin.h"
#include "harness/worker/timing.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

typedef struct Server {
    const Problem *problem;
    const char *variant_name, *plugin;
    FILE *requests, *replies;
    Host host;
} Server;

// The signal handler needs it.
static Server server;

// The system's, or a sanitizer's.
static struct sigaction usual_actions[NSIG];

static void end_with_fault(FaultKind kind, const char *detail) {
    Reply reply = {.mark = REPLY_MARK, .fault.kind = kind};
    memcpy(reply.fault.detail, detail, strlen(detail) + 1);
    if (write(WORKER_SOCKET, &reply, sizeof reply) == sizeof reply) {
        _exit(EXIT_FAILURE);
    }
}

// Whatever a variant does once the user's limit has refused it memory, that is no verdict on it.
static void excuse_refusal(void) {
    if (errno == ENOMEM && memory_is_limited()) {
        end_with_fault(FAULT_HARNESS, OVER_THE_LIMIT);
    }
}

static void explain_signal(int number, siginfo_t *access, void *context) {
    static atomic_flag explaining = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&explaining)) {
        pause(); // another thread is ending the process
    }
    const char *detail = NULL;
    const FaultKind kind = number == SIGSEGV ? host_explain_access(&server.host, access->si_addr, &detail) : FAULT_NONE;
    if (kind != FAULT_NONE) {
        end_with_fault(kind, detail);
    }
    excuse_refusal();
    signal(SIGABRT, SIG_DFL);
    signal(number, SIG_DFL);
    if ((usual_actions[number].sa_flags & SA_SIGINFO) != 0) {
        usual_actions[number].sa_sigaction(number, access, context);
    }
    raise(number);
}

static void send_bytes(const void *bytes, size_t size) {
    if (size > 0) {
        fwrite_unlocked(bytes, 1, size, server.replies);
    }
}

// A worker whose supervisor is gone has nothing left to do.
static void receive_bytes(void *bytes, size_t size) {
    if (size > 0 && fread(bytes, 1, size, server.requests) != size) {
        _exit(g_getenv(FAILED_VARIABLE) != NULL ? EXIT_FAILURE : EXIT_SUCCESS);
    }
}

// After a fault, nothing follows the reply.
static bool send_reply(double nanoseconds, size_t size) {
    const bool fine = server.host.fault.kind == FAULT_NONE;
    const Reply reply = {REPLY_MARK,        fine ? size : 0,    nanoseconds, server.host.footprint,
                         server.host.fault, server.host.elapsed};
    isobench_counted_end();
    fflush(stdout); // what the variant printed
    send_bytes(&reply, sizeof reply);
    return fine;
}

static void refuse(const GError *error) {
    fault_set(&server.host.fault, FAULT_HARNESS, "%s", error->message);
    send_reply(0, 0);
}

static void describe(const Request *request) {
    (void)request;
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) variants = plugin_variants(server.problem, server.plugin, &error);
    if (variants == NULL) {
        refuse(error);
        return;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < variants->len; i++) {
        const iso_variant *variant = variants->pdata[i];
        const char *fields[DESCRIPTION_FIELDS] = {variant->name, variant->contract, variant->summary,
                                                  offers_updates(server.problem, variant) ? "updates" : NULL};
        for (size_t field = 0; field < DESCRIPTION_FIELDS; field++) {
            g_string_append_c(g_string_append(text, fields[field] != NULL ? fields[field] : ""), '\0');
        }
    }
    send_reply(0, text->len);
    send_bytes(text->str, text->len);
}

static void name_problems(const Request *request) {
    (void)request;
    g_autoptr(GError) error = NULL;
    const iso_entry *entry = NULL;
    if (!plugin_entries(server.plugin, &entry, &error)) {
        refuse(error);
        return;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    for (; entry != NULL; entry = entry->next) {
        if (entry->problem != NULL) {
            g_string_append_c(g_string_append(text, entry->problem->name), '\0');
        }
    }
    send_reply(0, text->len);
    send_bytes(text->str, text->len);
}

static void serve_problem(const Request *request) {
    Block blocks[MAX_BLOCKS + 1];
    for (size_t i = 0; i < request->count; i++) {
        void *bytes = g_aligned_alloc0(request->sizes[i] + 1, 1, FENCE_ALIGNMENT);
        receive_bytes(bytes, request->sizes[i]);
        blocks[i] = (Block){bytes, request->sizes[i]};
    }
    g_autoptr(GByteArray) reply = g_byte_array_new();
    server.problem->calls.serve(server.problem, blocks, reply);
    send_reply(0, reply->len);
    send_bytes(reply->data, reply->len);
    for (size_t i = 0; i < request->count; i++) {
        g_aligned_free((void *)blocks[i].bytes);
    }
}

static bool find_variant(Host *host) {
    g_autoptr(GError) error = NULL;
    if (host->prepared.variant == NULL) {
        host->prepared.variant = load_variant(server.problem, server.variant_name, server.plugin, &error);
    }
    return error == NULL || fault_set(&host->fault, FAULT_HARNESS, "%s", error->message);
}

static void run_cases(const Request *request) {
    if (find_variant(&server.host)) {
        batch_serve(&server.host, request);
    }
    send_reply(0, 0);
}

static void load(const Request *request) {
    Host *host = &server.host;
    if (find_variant(host) && host_open_input(host, request->sizes, request->count)) {
        for (size_t i = 0; i < host->block_count; i++) {
            receive_bytes(host->blocks[i].bytes, host->blocks[i].size);
        }
        host_seal_input(host);
    }
    send_reply(0, 0);
}

static void prepare(const Request *request) {
    double nanoseconds = 0;
    host_prepare(&server.host, request->threads, request->pinned, request->iterations, &nanoseconds);
    send_reply(nanoseconds, 0);
}

typedef struct Collection {
    size_t first, count;
    bool borrows; // a lone answer may be a large bitmap, and is sent from where it is
    uint64_t *sizes;
    const void **answers;
    uint64_t *digests;
    bool *seen;
} Collection;

// The tables are never freed. After a large free, the C library keeps memory that it would give back in a user's
// program, and a variant that allocates would be spared its page faults.
static Collection collection_new(const Request *request, size_t answers, size_t digests) {
    static uint64_t *tables;
    static size_t room;
    const size_t words = 2 * answers + digests + digests / 8 + 1;
    tables = tables == NULL || words > room ? g_renew(uint64_t, tables, room = words) : tables;
    memset(tables, 0, words * sizeof *tables);
    return (Collection){request->first,       answers,
                        .sizes = tables,      (const void **)(tables + answers),
                        tables + 2 * answers, (bool *)(tables + 2 * answers + digests)};
}

static void collect(size_t query, Answer answer, void *user) {
    const Collection *collection = user;
    collection->sizes[query - collection->first] = answer.size;
    void *copy = collection->borrows ? NULL : g_try_malloc(answer.size);
    collection->answers[query - collection->first] = collection->borrows ? answer.bytes : copy;
    if (copy != NULL) {
        memcpy(copy, answer.bytes, answer.size);
    }
}

static void collect_digest(size_t query, Answer answer, void *user) {
    const Collection *collection = user;
    const size_t at = query - collection->first;
    const uint64_t digest = answer_digest(answer);
    if (!collection->seen[at] && collection->count > 0) {
        collect(query, answer, user);
    }
    collection->digests[at] = !collection->seen[at] || collection->digests[at] == digest ? digest : 0;
    collection->seen[at] = true;
}

// And frees its answers.
static void send_collection(const Collection *collection, size_t digests) {
    const size_t count = collection->count;
    for (size_t i = 0; i < count && server.host.fault.kind == FAULT_NONE; i++) {
        if (collection->answers[i] == NULL && collection->sizes[i] > 0) {
            fault_set(&server.host.fault, FAULT_HARNESS, "out of memory for its answers");
        }
    }
    const bool fine = send_reply(0, (digests + count) * sizeof(uint64_t));
    send_bytes(collection->digests, fine ? digests * sizeof(uint64_t) : 0);
    send_bytes(collection->sizes, fine ? count * sizeof(uint64_t) : 0);
    for (size_t i = 0; i < count; i++) {
        send_bytes(collection->answers[i], fine ? collection->sizes[i] : 0);
        g_free(collection->borrows ? NULL : (void *)collection->answers[i]);
    }
}

static void answer(const Request *request) {
    Collection collection = collection_new(request, request->count, 0);
    collection.borrows = request->count == 1;
    host_answer(&server.host, request->first, request->count, collect, &collection);
    host_save_lines(&server.host);
    server.host.footprint.resident = server.host.pinned ? resident_peak_bytes() : -1;
    send_collection(&collection, 0);
}

static void time_queries(const Request *request) {
    const size_t digests = request->proof != PROOF_NONE ? request->count : 0;
    Collection collection = collection_new(request, request->proof == PROOF_ANSWERS ? digests : 0, digests);
    time_batch(&server.host, request, digests > 0 ? collect_digest : NULL, &collection);
    send_collection(&collection, digests);
}

static void time_latency(const Request *request) {
    g_autofree QueryTime *times = g_new(QueryTime, request->count);
    time_each_query(&server.host, request, times);
    if (send_reply(0, request->count * sizeof *times)) {
        send_bytes(times, request->count * sizeof *times);
    }
}

static void serve_command(const Request *request) {
    g_autofree char *line = g_malloc0(request->sizes[0] + 1);
    receive_bytes(line, request->sizes[0]);
    g_auto(Array) output = ARRAY_OF(char);
    const double nanoseconds = command_execute(line, request, &output, &server.host.footprint, &server.host.fault);
    if (send_reply(nanoseconds, output.count)) {
        send_bytes(output.items, output.count);
    }
}

int isobench_serve(const Problem *problem, char **argv) {
    static void (*const handlers[])(const Request *request) = {
        [REQUEST_DESCRIBE] = describe,     [REQUEST_LOAD] = load,
        [REQUEST_PREPARE] = prepare,       [REQUEST_ANSWER] = answer,
        [REQUEST_TIME] = time_queries,     [REQUEST_LATENCY] = time_latency,
        [REQUEST_COMMAND] = serve_command, [REQUEST_PROBLEMS] = name_problems,
        [REQUEST_SERVE] = serve_problem,   [REQUEST_CASES] = run_cases,
    };
    server = (Server){.problem = problem, .variant_name = argv[1], .plugin = argv[2]};
    server.requests = fdopen(WORKER_SOCKET, "r");
    server.replies = fdopen(WORKER_SOCKET, "w");
    if (server.problem == NULL || server.requests == NULL || server.replies == NULL) {
        return EXIT_FAILURE;
    }
    fcntl(WORKER_SOCKET, F_SETFD, FD_CLOEXEC);
    setvbuf(stdout, NULL, _IOLBF, 0); // keeps a variant's last words before a crash
    host_init(&server.host, server.problem, *server.plugin != '\0' ? server.plugin : NULL, NULL);
    server.host.counts_lines = g_getenv(COUNTING_VARIABLE) != NULL;
    const struct sigaction action = {.sa_sigaction = explain_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(SIGSEGV, &action, &usual_actions[SIGSEGV]);
    sigaction(SIGABRT, &action, &usual_actions[SIGABRT]);
    atexit(excuse_refusal);
    while (server.host.fault.kind == FAULT_NONE) {
        Request request;
        receive_bytes(&request, sizeof request);
        handlers[request.kind](&request);
        fflush(server.replies);
    }
    _exit(EXIT_FAILURE);
}
