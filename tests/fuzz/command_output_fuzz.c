// What a command prints for walkable and raster. Whatever is accepted must be safe to judge and to draw.
#include "harness/model/job.h"
#include "harness/problems/problems.h"
#include "tests/fuzz/fuzz.h"

static Workload *make_workload(const char *name, const char *text) {
    const Problem *problem = find_problem(name, NULL);
    const Job job = {problem, fuzz_file(problem->kind->file, text, strlen(text)), .scale = 1};
    Workload *workload = job_load_some(&job, NULL, 1, 1, NULL);
    g_assert_nonnull(workload);
    return workload;
}

static void read_output(const Workload *workload, const char *output, size_t length) {
    const Problem *problem = workload->problem;
    g_autoptr(Answers) answers = answers_new();
    GError *error = NULL;
    const bool accepted = problem->answers.read(workload, output, length, answers, &error);
    fuzz_check_outcome(accepted, &error);
    if (accepted && answers_count(answers) == workload->queries.count) {
        const Comparison comparison = {workload, "a", "b", .answers = answers, .reference = answers, .exact = answers};
        Tally tally = {0};
        problem->answers.judge(&comparison, 0, &tally);
        g_assert_cmpuint(tally.counts[VERDICT_IDENTICAL] + tally.counts[VERDICT_INVALID], >, 0);
        comparison_sketch(&comparison);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Workload *room;
    static Workload *map;
    if (room == NULL) {
        room = make_workload("walkable", "P2 3 2 1\n0 1 0\n0 0 1\n");
        map = make_workload("raster", "{\"info\":{\"width\":2,\"height\":2},"
                                      "\"cells\":{\"cells\":[{\"p\":[0,0]},{\"p\":[2,2]}]}}");
    }
    read_output(room, (const char *)data, size);
    read_output(map, (const char *)data, size);
    return 0;
}
