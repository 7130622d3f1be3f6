// What labels has beyond the other routers: budgets, costs alone, and many goals.
#include "nav/labels/labels.h"
#include "tests/support/route_cases.h"
#include "tests/support/support.h"

enum {
    STARTS = 3,
    PATHS = 60,
    BARE_BYTES = 450,
};

static iso_labels *labels_within(const iso_network *network, size_t bytes_per_node) {
    const iso_context context = iso_default_context();
    iso_labels *labels = NULL;
    g_assert_cmpint(iso_labels_create_within(network, bytes_per_node * network->node_count, &context, &labels), ==,
                    ISO_OK);
    return labels;
}

static void check_many_goals(const iso_labels *labels, iso_labels_scratch *scratch, uint32_t start, const double *least,
                             Random *random, size_t count) {
    const uint32_t node_count = iso_labels_node_count(labels);
    g_autofree uint32_t *goals = g_new(uint32_t, count);
    g_autofree double *costs = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        goals[i] = random_below(random, node_count + 2);
    }
    const size_t nearest = iso_labels_costs(labels, scratch, start, goals, count, costs);
    size_t expected = count;
    for (size_t i = 0; i < count; i++) {
        assert_same_cost(costs[i], goals[i] < node_count ? least[goals[i]] : INFINITY);
        expected = costs[i] < (expected < count ? costs[expected] : INFINITY) ? i : expected;
    }
    g_assert_cmpuint(nearest, ==, expected);
    g_assert_cmpuint(iso_labels_costs(labels, scratch, start, goals, count, NULL), ==, expected);
    g_assert_cmpuint(iso_labels_costs(labels, scratch, ISO_NO_NODE, goals, count, NULL), ==, count);
}

static void check_labels(const iso_network *network, const iso_labels *labels, Random *random) {
    const iso_context context = iso_default_context();
    iso_labels_scratch *scratch = NULL;
    g_assert_cmpint(iso_labels_create_scratch(labels, &context, &scratch), ==, ISO_OK);
    g_autofree uint32_t *nodes = g_new(uint32_t, network->node_count);
    for (uint32_t round = 0; round < STARTS; round++) {
        const uint32_t start = random_below(random, network->node_count);
        g_autofree double *least = plain_costs_from(network, start);
        for (uint32_t goal = 0; goal < network->node_count; goal += 1 + goal % 3) {
            assert_same_cost(iso_labels_cost(labels, scratch, start, goal), least[goal]);
        }
        for (uint32_t i = 0; i < PATHS; i++) {
            // Nodes with near numbers are near, and so meet below the core.
            const uint32_t goal =
                (start + random_below(random, i % 2 ? 64 : network->node_count)) % network->node_count;
            iso_path path = {.nodes = nodes};
            iso_labels_route_nodes(labels, scratch, start, goal, ISO_START_FIRST, &path);
            assert_cheapest_path(network, &path, start, goal, least[goal]);
        }
        check_many_goals(labels, scratch, start, least, random, round);
        check_many_goals(labels, scratch, start, least, random, 200);
    }
    iso_labels_destroy_scratch(scratch);
}

// With `-m slow`, this goes through 50 seeds.
static void test_shapes_and_budgets(void) {
    Random random = {1};
    for (uint32_t i = 0; i < (g_test_slow() ? 50U : 1U) * RECIPE_KINDS; i++) {
        const ShapeRecipe recipe = numbered_recipe(i, (uint32_t)random_between(&random, 400, 700));
        g_autoptr(Network) network = shaped_network(&random, &recipe);
        const size_t budgets[] = {0, (size_t)random_between(&random, 300, 1200), 100000};
        for (size_t budget = 0; budget < G_N_ELEMENTS(budgets); budget++) {
            iso_labels *labels = labels_within(&network->graph, budgets[budget]);
            check_labels(&network->graph, labels, &random);
            iso_labels_destroy(labels);
        }
    }
}

static bool is_partly_kept(const iso_labels *labels, iso_hub_kind kind) {
    uint32_t kept = 0;
    for (uint32_t rank = 0; rank < labels->hierarchy.core_start; rank++) {
        kept += labels->sets[kind][ISO_OUT].labels[rank].is_kept;
    }
    return kept > 0 && kept < labels->hierarchy.core_start;
}

static void test_budget_is_kept(void) {
    g_autoptr(Network) network = network_generate(4000, 4, 1, NULL);
    Random random = {2};
    bool ran_out[2] = {false, false};
    for (size_t bytes = 250; bytes <= 800; bytes += 50) {
        iso_labels *labels = labels_within(&network->graph, bytes);
        g_assert_cmpuint(iso_labels_save(labels, NULL, 0), <=, MAX(bytes, BARE_BYTES) * network->graph.node_count);
        ran_out[ISO_ENTRIES] |= is_partly_kept(labels, ISO_ENTRIES);
        ran_out[ISO_LOCAL_HUBS] |= is_partly_kept(labels, ISO_LOCAL_HUBS);
        check_labels(&network->graph, labels, &random);
        iso_labels_destroy(labels);
    }
    g_assert_true(ran_out[ISO_ENTRIES] && ran_out[ISO_LOCAL_HUBS]);
}

static void test_without_a_table(void) {
    Random random = {3};
    for (int one_way = 0; one_way < 2; one_way++) {
        g_autoptr(Network) network =
            shaped_network(&random, &(ShapeRecipe){SHAPE_RANDOM, COSTS_ROUNDED, one_way, 2000});
        iso_labels *labels = labels_within(&network->graph, 0);
        g_assert_null(labels->hierarchy.core_costs);
        check_labels(&network->graph, labels, &random);
        iso_labels_destroy(labels);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/labels/shapes-and-budgets", test_shapes_and_budgets);
    g_test_add_func("/labels/budget-is-kept", test_budget_is_kept);
    g_test_add_func("/labels/without-a-table", test_without_a_table);
    return g_test_run();
}
