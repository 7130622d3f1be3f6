#include "harness/worker/in_process.h"

#include "harness/worker/host.h"
#include "harness/worker/plugin.h"

static void keep_answer(size_t query, Answer answer, void *answers) {
    (void)query;
    answers_append(answers, answer, NULL);
}

static bool load(Host *host, const Workload *workload) {
    Block blocks[MAX_BLOCKS + 1];
    uint64_t sizes[MAX_BLOCKS + 1];
    const size_t count = workload_pack(workload, blocks);
    for (size_t i = 0; i < count; i++) {
        sizes[i] = blocks[i].size;
    }
    if (!host_open_input(host, sizes, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (blocks[i].size > 0) {
            memcpy(host->blocks[i].bytes, blocks[i].bytes, blocks[i].size);
        }
    }
    return host_seal_input(host);
}

Answers *answer_in_process(const Variant *variant, const Workload *workload, int32_t threads, Fault *fault) {
    g_autoptr(GError) error = NULL;
    const char *library = variant->plugin != NULL ? variant->plugin->library : NULL;
    const iso_variant *code = load_variant(variant->problem, variant->own_name, library, &error);
    if (code == NULL) {
        fault_set(fault, FAULT_HARNESS, "%s", error->message);
        return NULL;
    }
    Host host;
    host_init(&host, variant->problem, library, code);
    g_autoptr(Answers) answers = answers_new();
    double untimed = 0;
    bool answered = load(&host, workload) && host_prepare(&host, threads, false, 0, &untimed);
    for (size_t query = 0; answered && query < workload->queries.count; query++) {
        answered = host_answer(&host, query, 1, keep_answer, answers) &&
                   (answers_count(answers) > query || fault_set(&host.fault, FAULT_HARNESS, "out of memory"));
    }
    *fault = host.fault;
    host_clear(&host);
    return answered ? g_steal_pointer(&answers) : NULL;
}
