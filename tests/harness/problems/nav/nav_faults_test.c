// The defects of the legacy contracts are found without an input and shrunk, and reductions are well behaved.
#include "datasets/common/source.h"
#include "harness/problems/problems.h"
#include "tests/support/nav_cases.h"

typedef struct Defect {
    const char *problem, *variant;
    uint32_t most_nodes;
} Defect;

static void test_defect_is_found(const void *data) {
    const Defect *defect = data;
    g_autofree char *folder = g_strconcat(defect->problem, "-", defect->variant, NULL);
    g_autoptr(Run) run =
        RUN_ISOBENCH("verify", defect->problem, "--variant", defect->variant, "--against", "exact", "-o", folder);
    assert_exit(run, 1);
    assert_contains(run->out, "world \"a\", with its nodes by number:");
    g_autoptr(GPtrArray) saved = list_folder(folder, NULL);
    g_assert_cmpuint(saved->len, ==, 1);
    g_autofree char *input = g_build_filename(saved->pdata[0], "input.json", NULL);
    g_autofree char *queries = g_build_filename(saved->pdata[0], "queries.csv", NULL);
    g_autoptr(Workload) shrunk = nav_case_from_files(find_problem(defect->problem, NULL), input, queries);
    g_assert_cmpuint(nav_graph(shrunk)->node_count, <=, defect->most_nodes);
    g_assert_cmpuint(shrunk->queries.count, ==, 1);
    g_autoptr(Run) replay = RUN_ISOBENCH("replay", saved->pdata[0]);
    assert_exit(replay, 1);
}

// Applies random reductions, keeping every result that has a few nodes, for longer than any sequence without a circle
// can last.
static void test_reductions_end(const void *data) {
    const Problem *problem = data;
    const Reductions *reductions = problem->cases->reductions;
    Random random = {6};
    for (uint32_t number = 60; number < 100; number++) {
        g_autoptr(Workload) all = problem->cases->draw(problem, &random, number);
        g_autoptr(Workload) workload = workload_slice(all, 0, 1);
        int applied = 0;
        for (int idle = 0; idle < 300; idle++) {
            const unsigned way = random_below(&random, reductions->ways);
            const uint32_t parts = (uint32_t)reductions->count_parts(workload, way);
            const uint32_t first = random_below(&random, parts);
            const uint32_t count = 1 + random_below(&random, MIN(parts - first, 3));
            Workload *simpler = parts > 0 ? reductions->apply(workload, way, first, count) : NULL;
            if (simpler != NULL && nav_graph(simpler)->node_count >= 3) {
                workload_free(workload);
                workload = g_steal_pointer(&simpler);
                const iso_location *end = workload_query(workload, 0);
                g_assert_cmpuint(end->world, <, nav_graph(workload)->world_count);
                g_assert_cmpint(++applied, <, 1000);
                idle = 0;
            }
            workload_free(simpler);
        }
    }
}

static void test_sketch(void) {
    g_autoptr(Workload) workload = nav_case(&route_problem,
                                            "'worlds':[{'name':'a','points':[[0,0,0],[10,1.5,0],[2,0,4]]}],"
                                            "'edges':[[0,1,1]],'arcs':[[1,2,0.5]]",
                                            "a,0,0,0,a,2,0,5");
    g_autoptr(Answers) reference = nav_answers(&iso_route_dijkstra_variant, workload, NULL);
    const Comparison comparison = {
        .workload = workload, .variant_name = "mine", .reference_name = "dijkstra", .reference = reference};
    const char *sketch = comparison_sketch(&comparison);
    g_assert_cmpstr(sketch, ==,
                    "world \"a\", with its nodes by number:\n"
                    "  0: (0, 0, 0)\n"
                    "  1: (10, 1.5, 0)\n"
                    "  2: (2, 0, 4)\n"
                    "0 <-> 1 costs 1\n"
                    "1 -> 2 costs 0.5\n"
                    "query: from (0, 0, 0) in \"a\" to (2, 0, 5) in \"a\"\n"
                    "mine: no answer\n"
                    "dijkstra: nodes 0 1 2, cost 1.5\n");
    g_autoptr(Picture) picture = comparison_picture(&comparison);
    g_assert_nonnull(picture);
}

int main(int argc, char **argv) {
    static const Defect defects[] = {
        {"snap", "skelerealms", 3}, {"route", "skelerealms", 4}, {"route", "node-tree", 5}};
    test_init(&argc, &argv);
    g_test_add_data_func("/nav-faults/snap-skelerealms", &defects[0], test_defect_is_found);
    g_test_add_data_func("/nav-faults/route-skelerealms", &defects[1], test_defect_is_found);
    g_test_add_data_func("/nav-faults/route-hybrid", &defects[2], test_defect_is_found);
    g_test_add_data_func("/nav-faults/snap-reductions-end", &snap_problem, test_reductions_end);
    g_test_add_data_func("/nav-faults/route-reductions-end", &route_problem, test_reductions_end);
    g_test_add_func("/nav-faults/sketch", test_sketch);
    return g_test_run();
}
