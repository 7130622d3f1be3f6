#include "harness/worker/in_process.h"

#include "harness/worker/host.h"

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
