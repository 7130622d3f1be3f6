#include "harness/worker/in_process.h"

#include "harness/worker/host.h"
#include "harness/worker/plugin.h"
#include "harness/worker/sanitizer.h"

static void keep_answer(size_t query, Answer answer, void *answers) {
    (void)query;
    answers_append(answers, answer, NULL);
}

// Where abandon_answers can find them.
static Host host_here;
static Answers *answers_here;

Answers *answer_with_code(const char *library, const iso_variant *code, const Workload *workload, int32_t threads,
                          Fault *fault) {
    Host *host = &host_here;
    host_init(host, workload->problem, library, code);
    answers_here = answers_new();
    double untimed = 0;
    Block blocks[MAX_BLOCKS + 1];
    bool answered =
        host_load(host, blocks, workload_pack(workload, blocks)) && host_prepare(host, threads, false, 0, &untimed);
    for (size_t query = 0; answered && query < workload->queries.count; query++) {
        answered = host_answer(host, query, 1, keep_answer, answers_here) &&
                   (answers_count(answers_here) > query || fault_set(&host->fault, FAULT_HARNESS, "out of memory"));
    }
    *fault = host->fault;
    Answers *answers = answered ? g_steal_pointer(&answers_here) : NULL;
    abandon_answers();
    return answers;
}

void abandon_answers(void) {
    host_clear(&host_here);
    g_clear_pointer(&answers_here, answers_free);
}

Answers *answer_in_process(const Variant *variant, const Workload *workload, int32_t threads, Fault *fault) {
    g_autoptr(GError) error = NULL;
    const char *library = variant->plugin != NULL ? variant->plugin->library : NULL;
    const char *runtime = sanitizer_runtime(library);
    const char *preloaded = g_getenv("LD_PRELOAD");
    if (!runs_in_process(variant)) {
        set_error(&error, "a command is a process of its own; give it the counterexample's files");
    } else if (runtime != NULL && (preloaded == NULL || strstr(preloaded, "asan") == NULL)) {
        set_error(&error, "to load it here, start isobench with LD_PRELOAD=%s ASAN_OPTIONS=detect_leaks=0", runtime);
    }
    const iso_variant *code = error == NULL ? load_variant(variant->problem, variant->own_name, library, &error) : NULL;
    if (code == NULL) {
        fault_set(fault, FAULT_HARNESS, "%s", error->message);
        return NULL;
    }
    return answer_with_code(library, code, workload, threads, fault);
}
