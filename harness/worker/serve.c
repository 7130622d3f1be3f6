// A worker's side of the protocol.
#include "harness/system/heap.h"
#include "harness/worker/batch.h"
#include "harness/worker/command.h"
#include "harness/worker/plugin.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

// The signal handler needs it.
static Host host;
static const char *variant_name;
static FILE *requests, *replies;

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
    const FaultKind kind = number == SIGSEGV ? host_explain_access(&host, access->si_addr, &detail) : FAULT_NONE;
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
        fwrite_unlocked(bytes, 1, size, replies);
    }
}

// A worker whose supervisor is gone has nothing left to do.
static void receive_bytes(void *bytes, size_t size) {
    if (size > 0 && fread(bytes, 1, size, requests) != size) {
        _exit(g_getenv(FAILED_VARIABLE) != NULL ? EXIT_FAILURE : EXIT_SUCCESS);
    }
}

// After a fault, nothing follows the reply.
static bool begin_reply(size_t size) {
    const bool fine = host.fault.kind == FAULT_NONE;
    const Reply reply = {REPLY_MARK, fine ? size : 0, host.footprint, host.fault, host.elapsed};
    isobench_counted_end();
    fflush(stdout); // what the variant printed
    send_bytes(&reply, sizeof reply);
    return fine;
}

static void send_reply(const void *bytes, size_t size) {
    if (begin_reply(size)) {
        send_bytes(bytes, size);
    }
}

static void add_string(GString *text, const char *string) {
    g_string_append_c(g_string_append(text, string != NULL ? string : ""), '\0');
}

static void list_variants(GString *text, GError **error) {
    g_autoptr(GPtrArray) variants = plugin_variants(host.problem, host.library, error);
    for (guint i = 0; variants != NULL && i < variants->len; i++) {
        const iso_variant *variant = variants->pdata[i];
        add_string(text, variant->name);
        add_string(text, variant->contract);
        add_string(text, variant->summary);
        add_string(text, offers_updates(host.problem, variant) ? "updates" : "");
    }
}

static void list_problems(GString *text, GError **error) {
    const iso_entry *entry = NULL;
    for (bool loaded = plugin_entries(host.library, &entry, error); loaded && entry != NULL; entry = entry->next) {
        if (entry->problem != NULL) {
            add_string(text, entry->problem->name);
        }
    }
}

static void describe(const Request *request) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    (request->kind == REQUEST_DESCRIBE ? list_variants : list_problems)(text, &error);
    if (error != NULL) {
        fault_set(&host.fault, FAULT_HARNESS, "%s", error->message);
    }
    send_reply(text->str, text->len);
}

static void serve_problem(const Request *request) {
    Block blocks[MAX_BLOCKS + 1];
    for (size_t i = 0; i < request->block_count; i++) {
        const size_t size = request->blocks[i].size;
        blocks[i] = (Block){g_aligned_alloc0(size + 1, 1, FENCE_ALIGNMENT), size};
        receive_bytes((void *)blocks[i].bytes, size);
    }
    g_autoptr(GByteArray) reply = g_byte_array_new();
    host.problem->calls.serve(host.problem, blocks, reply);
    send_reply(reply->data, reply->len);
    for (size_t i = 0; i < request->block_count; i++) {
        g_aligned_free((void *)blocks[i].bytes);
    }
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
static Collection collection_new(const Request *request) {
    static uint64_t *tables;
    static size_t room;
    const size_t answers = request->answers, digests = request->digests;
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
    for (size_t i = 0; i < count && host.fault.kind == FAULT_NONE; i++) {
        if (collection->answers[i] == NULL && collection->sizes[i] > 0) {
            fault_set(&host.fault, FAULT_HARNESS, "out of memory for its answers");
        }
    }
    const bool fine = begin_reply((digests + count) * sizeof(uint64_t));
    send_bytes(collection->digests, fine ? digests * sizeof(uint64_t) : 0);
    send_bytes(collection->sizes, fine ? count * sizeof(uint64_t) : 0);
    for (size_t i = 0; i < count; i++) {
        send_bytes(collection->answers[i], fine ? collection->sizes[i] : 0);
        g_free(collection->borrows ? NULL : (void *)collection->answers[i]);
    }
}

static void answer(const Request *request) {
    Collection collection = collection_new(request);
    if (request->kind == REQUEST_TIME) {
        time_batch(&host, request, request->digests > 0 ? collect_digest : NULL, &collection);
    } else {
        collection.borrows = request->count == 1;
        host_answer(&host, request->first, request->count, collect, &collection);
        host_save_lines(&host);
        host.footprint.resident = host.pinned ? resident_peak_bytes() : -1;
    }
    send_collection(&collection, request->digests);
}

static void time_latency(const Request *request) {
    g_autofree QueryTime *times = g_new(QueryTime, request->count);
    time_each_query(&host, request->count, times);
    send_reply(times, request->count * sizeof *times);
}

static void serve_command(const Request *request) {
    g_autofree char *line = g_malloc0(request->blocks->size + 1);
    receive_bytes(line, request->blocks->size);
    g_auto(Array) output = ARRAY_OF(char);
    host.elapsed = command_execute(line, request, &output, &host.footprint, &host.fault);
    send_reply(output.items, output.count);
}

static void serve_variant(const Request *request) {
    host.is_plain = request->is_plain;
    g_autoptr(GError) error = NULL;
    if (host.prepared.variant == NULL) {
        host.prepared.variant = load_variant(host.problem, variant_name, host.library, &error);
    }
    if (error != NULL) {
        fault_set(&host.fault, FAULT_HARNESS, "%s", error->message);
    } else if (request->kind == REQUEST_LOAD) {
        host_load(&host, request->blocks, request->block_count, receive_bytes);
    } else if (request->kind == REQUEST_PREPARE) {
        host_prepare(&host, request->threads, request->pinned, request->iterations);
    } else {
        batch_serve(&host, request);
    }
    send_reply(NULL, 0);
}

int isobench_serve(const Problem *problem, char **argv) {
    static void (*const handlers[])(const Request *request) = {
        [REQUEST_DESCRIBE] = describe,     [REQUEST_PROBLEMS] = describe,     [REQUEST_SERVE] = serve_problem,
        [REQUEST_LOAD] = serve_variant,    [REQUEST_PREPARE] = serve_variant, [REQUEST_CASES] = serve_variant,
        [REQUEST_ANSWER] = answer,         [REQUEST_TIME] = answer,           [REQUEST_LATENCY] = time_latency,
        [REQUEST_COMMAND] = serve_command,
    };
    variant_name = argv[1];
    requests = fdopen(WORKER_SOCKET, "r");
    replies = fdopen(WORKER_SOCKET, "w");
    if (problem == NULL || requests == NULL || replies == NULL) {
        return EXIT_FAILURE;
    }
    fcntl(WORKER_SOCKET, F_SETFD, FD_CLOEXEC);
    setvbuf(stdout, NULL, _IOLBF, 0); // keeps a variant's last words before a crash
    host_init(&host, problem, *argv[2] != '\0' ? argv[2] : NULL, NULL);
    host.counts_lines = g_getenv(COUNTING_VARIABLE) != NULL;
    const struct sigaction action = {.sa_sigaction = explain_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(SIGSEGV, &action, &usual_actions[SIGSEGV]);
    sigaction(SIGABRT, &action, &usual_actions[SIGABRT]);
    atexit(excuse_refusal);
    while (host.fault.kind == FAULT_NONE) {
        Request request;
        receive_bytes(&request, sizeof request);
        handlers[request.kind](&request);
        fflush(replies);
    }
    _exit(EXIT_FAILURE);
}
