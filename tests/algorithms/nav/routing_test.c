// landmarks, hierarchy and labels against dijkstra, and the promises of isobench/routing.h.
#include "nav/hierarchy/hierarchy.h"
#include "tests/support/nav_cases.h"
#include "tests/support/route_cases.h"

#include <math.h>

enum {
    ADVERSARIAL_CASES = 200,
    QUERIES = 60,
};

static const iso_variant *const routers[] = {&iso_route_landmarks_variant, &iso_route_hierarchy_variant,
                                             &iso_route_labels_variant};

static Workload *with_random_pairs(Network *network, Random *random, size_t count) {
    Workload *workload = workload_new(&route_problem, network, 1, ARRAY_OF(iso_route_query));
    g_assert_true(route_problem.queries->seeded(workload, random, count, NULL));
    return workload;
}

static void assert_no_node_twice(const Workload *workload, const Answers *answers) {
    g_autofree size_t *last_seen = g_new0(size_t, nav_graph(workload)->node_count);
    for (size_t query = 0; query < workload->queries.count; query++) {
        const Route route = route_answer_at(answers, query);
        for (uint32_t i = 0; i < route.length; i++) {
            g_assert_cmpuint(last_seen[route.nodes[i]], <=, query);
            last_seen[route.nodes[i]] = query + 1;
        }
    }
}

static void check_workload(const Workload *workload, bool on_every_setting) {
    g_autoptr(Answers) exact = nav_answers(&iso_route_dijkstra_variant, workload, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(routers); i++) {
        g_autoptr(Answers) answers = nav_answers(routers[i], workload, NULL);
        const Tally tally = nav_tally(workload, answers, "dijkstra", exact, exact);
        g_assert_cmpuint(tally.counts[VERDICT_IDENTICAL], ==, workload->queries.count);
        assert_no_node_twice(workload, answers);
        iso_context context;
        for (size_t setting = 0; on_every_setting && context_setting(setting, &context); setting++) {
            g_autoptr(Answers) again = nav_answers(routers[i], workload, &context);
            assert_same_bytes(again, answers);
        }
    }
}

static void test_adversarial(void) {
    Random random = {6};
    for (uint32_t number = 0; number < ADVERSARIAL_CASES; number++) {
        g_autoptr(Workload) workload = route_problem.cases->draw(&route_problem, &random, number);
        check_workload(workload, false);
    }
}

// With `-m slow`, this goes through 100 seeds.
static void test_shapes_and_costs(void) {
    Random random = {7};
    for (uint32_t i = 0; i < (g_test_slow() ? 100U : 1U) * RECIPE_KINDS; i++) {
        const ShapeRecipe recipe = numbered_recipe(i, (uint32_t)random_between(&random, 300, 600));
        g_autoptr(Workload) workload = with_random_pairs(shaped_network(&random, &recipe), &random, QUERIES);
        check_workload(workload, false);
    }
}

static void test_every_setting(void) {
    Random random = {8};
    g_autoptr(Workload) worlds = with_random_pairs(network_generate(2000, 12, 1, NULL), &random, QUERIES);
    check_workload(worlds, true);
    const ShapeRecipe recipe = {SHAPE_GRID, COSTS_ROUNDED, true, 500};
    g_autoptr(Workload) one_way = with_random_pairs(shaped_network(&random, &recipe), &random, QUERIES);
    check_workload(one_way, true);
}

// A query crosses the core in one of two ways, and these networks make sure that both are tested.
static void test_both_kinds_of_core(void) {
    const ShapeRecipe recipes[] = {{SHAPE_GRID, COSTS_EQUAL, false, 2000},
                                   {SHAPE_RANDOM, COSTS_ROUNDED, false, 2000},
                                   {SHAPE_RANDOM, COSTS_ROUNDED, true, 2000}};
    const iso_context context = iso_default_context();
    Random random = {9};
    for (const ShapeRecipe *recipe = recipes; recipe < recipes + G_N_ELEMENTS(recipes); recipe++) {
        g_autoptr(Workload) workload = with_random_pairs(shaped_network(&random, recipe), &random, QUERIES);
        iso_hierarchy *hierarchy = NULL;
        g_assert_cmpint(iso_hierarchy_create(nav_graph(workload), &context, &hierarchy), ==, ISO_OK);
        g_assert_cmpuint(hierarchy->core_start, >, 100);
        g_assert_cmpuint(iso_core_size(hierarchy), >, 100);
        g_assert_cmpint(hierarchy->core_costs != NULL, ==, recipe->shape == SHAPE_GRID);
        iso_hierarchy_destroy(hierarchy);
        check_workload(workload, false);
    }
}

static void test_dense_graph_is_left_alone(void) {
    enum {
        NODES = 1000,
        EDGES = 44 * NODES
    };
    Random random = {11};
    g_autoptr(NetworkBuilder) builder = network_builder_new();
    g_assert_true(network_add_world(builder, "a", NULL));
    for (uint32_t node = 0; node < NODES; node++) {
        g_assert_true(network_add_node(builder, (iso_vec3){(float)node, 0, 0}, NULL));
    }
    for (uint32_t i = 0; i < EDGES; i++) {
        const uint32_t other = random_below(&random, NODES);
        g_assert_true(network_add_edge(builder, i % NODES, other, random_unit(&random), NULL));
    }
    g_autoptr(Workload) workload = with_random_pairs(network_builder_finish(builder, NULL), &random, QUERIES);
    const iso_context context = iso_default_context();
    iso_hierarchy *hierarchy = NULL;
    g_assert_cmpint(iso_hierarchy_create(nav_graph(workload), &context, &hierarchy), ==, ISO_OK);
    g_assert_cmpuint(iso_core_size(hierarchy), ==, NODES);
    iso_hierarchy_destroy(hierarchy);
    check_workload(workload, false);
}

// Longer than the hierarchy's quick way of unpacking allows, and than the landmarks' distances can count.
static void test_very_long_path(void) {
    enum {
        NODES = 70000
    };
    g_autoptr(NetworkBuilder) builder = network_builder_new();
    g_assert_true(network_add_world(builder, "a", NULL));
    for (uint32_t node = 0; node < NODES; node++) {
        g_assert_true(network_add_node(builder, (iso_vec3){(float)node, 0, 0}, NULL));
        g_assert_true(node == 0 || network_add_edge(builder, node - 1, node, 1, NULL));
    }
    Array queries = ARRAY_OF(iso_route_query);
    g_assert_true(array_append(&queries, &(iso_route_query){.to.position.x = NODES}, 1, NULL));
    g_autoptr(Workload) workload = workload_new(&route_problem, network_builder_finish(builder, NULL), 1, queries);
    check_workload(workload, false);
}

// A one-way triangle, a node that it leads to at a cost that cannot be paid twice, one beyond that, and an island.
typedef struct Tiny {
    iso_arc arcs[5];
    iso_network network;
} Tiny;

static void make_tiny(Tiny *tiny) {
    static const uint32_t world_starts[] = {0, 6};
    static const iso_vec3 positions[6] = {[2] = {50, 0, 0}};
    static const uint32_t arc_starts[] = {0, 1, 2, 4, 5, 5, 5};
    *tiny = (Tiny){{{0, 1, 1}, {1, 2, 2}, {2, 0, 4}, {2, 3, 1e308}, {3, 4, 1e308}},
                   {1, 6, world_starts, positions, arc_starts, tiny->arcs}};
}

static void assert_path(const iso_path *path, const char *expected) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint32_t i = 0; i < path->length; i++) {
        g_string_append_printf(text, "%u ", path->nodes[i]);
    }
    g_string_append_printf(text, "for %g", path->cost);
    g_assert_cmpstr(text->str, ==, expected);
}

static void test_by_node_in_either_order(void) {
    static const struct {
        uint32_t start, goal;
        iso_path_order order;
        const char *path;
    } cases[] = {
        {1, 0, ISO_START_FIRST, "1 2 0 for 6"},     {1, 0, ISO_GOAL_FIRST, "0 2 1 for 6"},
        {2, 2, ISO_GOAL_FIRST, "2 for 0"},          {3, 0, ISO_GOAL_FIRST, "for 0"},
        {2, 3, ISO_START_FIRST, "2 3 for 1e+308"},  {2, 4, ISO_START_FIRST, "for 0"},
        {0, 5, ISO_START_FIRST, "for 0"},           {0, 6, ISO_START_FIRST, "for 0"},
        {ISO_NO_NODE, 0, ISO_START_FIRST, "for 0"},
    };
    Tiny tiny;
    make_tiny(&tiny);
    const iso_context context = iso_default_context();
    iso_landmarks *landmarks = NULL;
    iso_landmarks_scratch *landmarks_scratch = NULL;
    iso_hierarchy *hierarchy = NULL;
    iso_hierarchy_scratch *hierarchy_scratch = NULL;
    g_assert_cmpint(iso_landmarks_create(&tiny.network, &context, &landmarks), ==, ISO_OK);
    g_assert_cmpint(iso_landmarks_create_scratch(landmarks, &context, &landmarks_scratch), ==, ISO_OK);
    g_assert_cmpint(iso_hierarchy_create(&tiny.network, &context, &hierarchy), ==, ISO_OK);
    g_assert_cmpint(iso_hierarchy_create_scratch(hierarchy, &context, &hierarchy_scratch), ==, ISO_OK);
    g_assert_cmpuint(iso_landmarks_node_count(landmarks), ==, tiny.network.node_count);
    g_assert_cmpuint(iso_hierarchy_node_count(hierarchy), ==, tiny.network.node_count);
    const iso_location near_third = {.position.x = 49};
    g_assert_cmpuint(iso_landmarks_nearest_node(landmarks, &near_third), ==, 2);
    g_assert_cmpuint(iso_hierarchy_nearest_node(hierarchy, &near_third), ==, 2);
    memset(&tiny, 0xff, sizeof tiny);
    uint32_t nodes[6];
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        iso_path path = {nodes, 5, -1};
        iso_landmarks_route_nodes(landmarks, landmarks_scratch, cases[i].start, cases[i].goal, cases[i].order, &path);
        assert_path(&path, cases[i].path);
        path = (iso_path){nodes, 5, -1};
        iso_hierarchy_route_nodes(hierarchy, hierarchy_scratch, cases[i].start, cases[i].goal, cases[i].order, &path);
        assert_path(&path, cases[i].path);
    }
    iso_landmarks_destroy_scratch(landmarks_scratch);
    iso_landmarks_destroy(landmarks);
    iso_hierarchy_destroy_scratch(hierarchy_scratch);
    iso_hierarchy_destroy(hierarchy);
}

static void test_bad_arcs(void) {
    const iso_arc bad_arcs[] = {{2, 6, 1}, {9, 0, 1}, {2, 3, 1}, {2, 0, -1}, {2, 0, NAN}, {2, 0, INFINITY}};
    const iso_context context = iso_default_context();
    for (size_t i = 0; i < G_N_ELEMENTS(bad_arcs); i++) {
        Tiny tiny;
        make_tiny(&tiny);
        tiny.arcs[2] = bad_arcs[i];
        for (size_t router = 0; router < G_N_ELEMENTS(routers); router++) {
            void *state = &tiny;
            g_assert_cmpint(routers[router]->prepare(&tiny.network, &context, &state), ==, ISO_INVALID_ARGUMENT);
            g_assert_null(state);
        }
    }
}

static void test_out_of_memory(void) {
    Random random = {10};
    g_autoptr(Network) two_way = network_generate(100, 2, 1, NULL);
    g_autoptr(Network) one_way = shaped_network(&random, &(ShapeRecipe){SHAPE_RANDOM, COSTS_ROUNDED, true, 120});
    for (size_t i = 0; i < G_N_ELEMENTS(routers); i++) {
        assert_survives_failed_allocations(routers[i], &two_way->graph);
        assert_survives_failed_allocations(routers[i], &one_way->graph);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/routing/adversarial", test_adversarial);
    g_test_add_func("/routing/shapes-and-costs", test_shapes_and_costs);
    g_test_add_func("/routing/every-setting", test_every_setting);
    g_test_add_func("/routing/both-kinds-of-core", test_both_kinds_of_core);
    g_test_add_func("/routing/dense-graph-is-left-alone", test_dense_graph_is_left_alone);
    g_test_add_func("/routing/very-long-path", test_very_long_path);
    g_test_add_func("/routing/by-node-in-either-order", test_by_node_in_either_order);
    g_test_add_func("/routing/bad-arcs", test_bad_arcs);
    g_test_add_func("/routing/out-of-memory", test_out_of_memory);
    return g_test_run();
}
