// The text that snap and route read: Moving AI scenarios, query CSV, and what a command prints.
#include "harness/problems/nav.h"
#include "tests/fuzz/fuzz.h"

static Network *make_network(void) {
    g_autoptr(NetworkBuilder) builder = network_builder_new();
    network_add_world(builder, "café, \"old\"", NULL);
    network_add_node(builder, (iso_vec3){0, 0, 0}, NULL);
    network_add_world(builder, "yard", NULL);
    network_add_node(builder, (iso_vec3){1, 0, 0}, NULL);
    network_add_edge(builder, 0, 1, 1, NULL);
    Network *network = network_builder_finish(builder, NULL);
    network->grid_width = 8; // as in the seeds, so that scenarios are checked
    network->grid_height = 6;
    return network;
}

static void read_queries(const Problem *problem, const Network *network, const char *path) {
    Workload workload = {problem, network, .queries.item_size = problem->queries->size};
    GError *error = NULL;
    fuzz_check_outcome(problem->queries->read(&workload, path, &error), &error);
    g_auto(Array) queries = workload.queries;
    for (size_t i = 0; i < queries.count * nav_ends(&queries); i++) {
        g_assert_cmpuint(ARRAY_AT(&queries, iso_location, i).world, <, network->graph.world_count);
    }
}

// Whatever is accepted must be safe to judge and to draw.
static void read_answers(const Problem *problem, const char *output, size_t length) {
    const Array queries = {g_malloc0(problem->queries->size), 1, 1, problem->queries->size};
    g_autoptr(Workload) workload = workload_new(problem, make_network(), 1, queries);
    g_autoptr(Answers) answers = answers_new();
    GError *error = NULL;
    const bool accepted = problem->answers.read(workload, output, length, answers, &error);
    fuzz_check_outcome(accepted, &error);
    if (accepted && answers_count(answers) == 1) { // the harness refuses any other count
        const Comparison comparison = {workload, "a", "b", .answers = answers, .reference = answers, .exact = answers};
        Tally tally = {0};
        problem->answers.judge(&comparison, 0, &tally);
        g_assert_cmpuint(tally.counts[VERDICT_IDENTICAL] + tally.counts[VERDICT_INVALID], ==, 1);
        comparison_sketch(&comparison);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(Network) network = make_network();
    read_queries(&route_problem, network, fuzz_file("queries.scen", data, size));
    const char *csv = fuzz_file("queries.csv", data, size);
    read_queries(&route_problem, network, csv);
    read_queries(&snap_problem, network, csv);
    read_queries(&route_problem, network, fuzz_file("piped", data, size));
    read_answers(&route_problem, (const char *)data, size);
    read_answers(&snap_problem, (const char *)data, size);
    return 0;
}
