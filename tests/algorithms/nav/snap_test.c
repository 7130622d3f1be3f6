#include "tests/support/nav_cases.h"

#include <math.h>

static const iso_variant *const exact_variants[] = {&iso_snap_scan_variant, &iso_snap_node_tree_variant,
                                                    &iso_snap_packed_variant};

static void assert_trees_agree_with_scan(const Workload *workload) {
    g_autoptr(Answers) reference = nav_answers(&iso_snap_scan_variant, workload, NULL);
    iso_context context;
    for (size_t setting = 0; context_setting(setting, &context); setting++) {
        for (size_t i = 1; i < G_N_ELEMENTS(exact_variants); i++) {
            g_autoptr(Answers) answers = nav_answers(exact_variants[i], workload, &context);
            for (size_t query = 0; query < workload->queries.count; query++) {
                g_assert_cmpuint(snap_answer_at(answers, query), ==, snap_answer_at(reference, query));
            }
        }
    }
}

static void assert_exact_rows(const char *members, const char *queries, const char *rows) {
    g_autoptr(Workload) workload = nav_case(&snap_problem, members, queries);
    assert_nav_rows(&iso_snap_scan_variant, workload, rows);
    assert_trees_agree_with_scan(workload);
}

static void test_adversarial(void) {
    Random random = {1};
    for (uint32_t number = 0; number < 490; number++) {
        g_autoptr(Workload) workload = snap_problem.cases->draw(&snap_problem, &random, number);
        assert_trees_agree_with_scan(workload);
    }
}

// Around the sizes at which the packed tree gains a level, also where every distance overflows or underflows,
// and where many nodes share each position.
static void test_tree_sizes(void) {
    static const uint32_t sizes[] = {1, 15, 16, 17, 128, 129, 1024, 1025, 8192, 8193};
    static const float scales[] = {1, 1e30F, 1e-30F, 2};
    Random random = {2};
    for (size_t round = 0; round < G_N_ELEMENTS(sizes) * G_N_ELEMENTS(scales); round++) {
        const float scale = scales[round % G_N_ELEMENTS(scales)];
        const uint32_t places = scale == 2 ? 4 : 200;
        g_autoptr(NetworkBuilder) builder = network_builder_new();
        network_add_world(builder, "a", NULL);
        for (uint32_t node = 0; node < sizes[round / G_N_ELEMENTS(scales)]; node++) {
            const float x = (float)random_below(&random, places) * scale;
            network_add_node(builder, (iso_vec3){x, 0, (float)random_below(&random, places) * scale}, NULL);
        }
        Network *network = network_builder_finish(builder, NULL);
        g_autoptr(Workload) workload = workload_new(&snap_problem, network, 1, ARRAY_OF(iso_location));
        g_assert_true(snap_problem.queries->seeded(workload, &random, 100, NULL));
        assert_trees_agree_with_scan(workload);
    }
}

static void test_ties_and_worlds(void) {
    assert_exact_rows("'worlds':[{'name':'a','points':[[2,0,0],[-2,0,0],[0,2,0],[2,0,0]]},{'name':'b','points':[]},"
                      "{'name':'c','points':[[9,9,9]]}],'edges':[]",
                      "a,0,0,0\na,-1,1,0\na,0,1,0\nb,0,0,0\nc,0,0,0\n", "0,2,0,0\n1,-2,0,0\n2,0,2,0\n,,,\n4,9,9,9\n");
}

// In doubles the second node is nearer; in float32 both are 16,777,216 away, squared.
static void test_float32_decides(void) {
    assert_exact_rows("'worlds':[{'name':'a','points':[[4096,1,0],[4096,0,0]]}],'edges':[]", "a,0,0,0\n",
                      "0,4096,1,0\n");
}

static void test_skelerealms_misses(void) {
    g_autoptr(Workload) workload =
        nav_case(&snap_problem, "'worlds':[{'name':'a','points':[[0,0,0],[1,0,5]]}],'edges':[]", "a,-1,0,5\na,0,0,5\n");
    assert_nav_rows(&iso_snap_scan_variant, workload, "1,1,0,5\n1,1,0,5\n");
    assert_nav_rows(&iso_snap_skelerealms_variant, workload, "0,0,0,0\n1,1,0,5\n");
}

static void test_unknown_world(void) {
    const iso_network networks[] = {
        {0},
        {.world_count = 1, .node_count = 1, .world_starts = (uint32_t[]){0, 1}, .positions = &(iso_vec3){0, 0, 0}}};
    const iso_context context = iso_default_context();
    for (const iso_variant *const *variant = snap_problem.variants; *variant != NULL; variant++) {
        for (size_t i = 0; i < G_N_ELEMENTS(networks); i++) {
            const iso_snap_calls *calls = (*variant)->calls;
            void *state = NULL;
            g_assert_cmpint((*variant)->prepare(&networks[i], &context, &state), ==, ISO_OK);
            g_assert_cmpuint(calls->snap(state, NULL, &(iso_location){.world = 1}), ==, ISO_NO_NODE);
            g_assert_cmpuint(calls->snap(state, NULL, &(iso_location){.world = UINT32_MAX}), ==, ISO_NO_NODE);
            (*variant)->release(state);
        }
    }
}

static void test_snapper_refuses(void) {
    const iso_context context = iso_default_context();
    const iso_vec3 positions[] = {{0, 0, 0}, {0, NAN, 0}};
    iso_network network = {
        .world_count = 1, .node_count = 2, .world_starts = (uint32_t[]){0, 2}, .positions = positions};
    iso_snapper *snapper = NULL;
    g_assert_cmpint(iso_snapper_create(&network, &context, &snapper), ==, ISO_INVALID_ARGUMENT);
    network.node_count = 1;
    g_assert_cmpint(iso_snapper_create(&network, &context, &snapper), ==, ISO_INVALID_ARGUMENT);
    network.node_count = ISO_MAX_NODES + 1;
    g_assert_cmpint(iso_snapper_create(&network, &context, &snapper), ==, ISO_TOO_LARGE);
    g_assert_null(snapper);
}

static void test_out_of_memory(void) {
    g_autoptr(Network) network = network_generate(60, 2, 1, NULL);
    for (const iso_variant *const *variant = snap_problem.variants; *variant != NULL; variant++) {
        assert_survives_failed_allocations(*variant, &network->graph);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/snap/adversarial", test_adversarial);
    g_test_add_func("/snap/tree-sizes", test_tree_sizes);
    g_test_add_func("/snap/ties-and-worlds", test_ties_and_worlds);
    g_test_add_func("/snap/float32-decides", test_float32_decides);
    g_test_add_func("/snap/skelerealms-misses", test_skelerealms_misses);
    g_test_add_func("/snap/unknown-world", test_unknown_world);
    g_test_add_func("/snap/snapper-refuses", test_snapper_refuses);
    g_test_add_func("/snap/out-of-memory", test_out_of_memory);
    return g_test_run();
}
