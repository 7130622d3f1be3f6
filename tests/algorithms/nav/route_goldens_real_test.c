#include "datasets/networks/scenario.h"
#include "isobench/routing.h"
#include "tests/support/nav_cases.h"

#include <math.h>

typedef struct Goldens {
    const Answers *exact, *shipped;
    size_t row;
} Goldens;

static void assert_cost(const CsvRow *row, size_t column, Route route) {
    double cost = 0;
    g_assert_cmpint(csv_number(row, column, &cost, NULL), ==, route.length > 0);
    g_assert_cmpfloat_with_epsilon(route.cost, cost, 1e-6);
}

static bool check_golden(const CsvRow *row, void *user, GError **error) {
    Goldens *goldens = user;
    const Route shipped = route_answer_at(goldens->shipped, goldens->row);
    assert_cost(row, 0, route_answer_at(goldens->exact, goldens->row++));
    assert_cost(row, 1, shipped);
    int64_t points = 0;
    g_assert_true(csv_integer(row, 2, 0, ISO_MAX_NODES, &points, error));
    g_assert_cmpint(shipped.length, ==, points);
    return true;
}

static void test_goldens(const void *name) {
    const char *table = real_data_path("nav/networks/%s.expected.csv", (const char *)name);
    g_autoptr(Workload) workload =
        nav_case_from_files(&route_problem, real_data_path("nav/networks/%s", (const char *)name), table);
    g_autoptr(Answers) shipped = nav_answers(&iso_route_skelerealms_variant, workload, NULL);
    const CsvLayout layout = {(const char *const[]){"exact_cost", "shipped_cost", "shipped_points", NULL}, 3,
                              .on_row = check_golden};
    const iso_variant *routers[] = {&iso_route_dijkstra_variant, &iso_route_landmarks_variant,
                                    &iso_route_hierarchy_variant, &iso_route_labels_variant};
    for (size_t i = 0; i < G_N_ELEMENTS(routers); i++) {
        g_autoptr(Answers) exact = nav_answers(routers[i], workload, NULL);
        Goldens goldens = {exact, shipped, 0};
        g_assert_true(csv_read_file(table, &layout, &goldens, NULL));
        g_assert_cmpuint(goldens.row, ==, 200);
    }
}

static bool collect_length(const ScenarioRow *row, void *lengths, GError **error) {
    return array_append(lengths, &row->length, 1, error);
}

static void assert_lengths(const iso_variant *variant, const Workload *all, const Array *lengths, size_t step) {
    Array queries = ARRAY_OF(iso_route_query);
    for (size_t row = 0; row < lengths->count; row += step) {
        array_append(&queries, workload_query(all, row), 1, NULL);
    }
    g_autoptr(Workload) sample = workload_with_queries(all, queries);
    g_autoptr(Answers) answers = nav_answers(variant, sample, NULL);
    for (size_t query = 0, row = 0; row < lengths->count; query++, row += step) {
        const double length = ARRAY_AT(lengths, double, row);
        g_assert_cmpuint(route_answer_at(answers, query).length, >, 0);
        g_assert_cmpfloat(fabs(route_answer_at(answers, query).cost - length), <=, 1e-5 * length);
    }
}

// No cost on a grid is below its length, so the hybrid search is exact there. With `-m slow`, every row is run.
static void test_scenario(const void *name) {
    const char *path = real_data_path("nav/movingai/%s.map.scen", (const char *)name);
    g_autoptr(Workload) all =
        nav_case_from_files(&route_problem, real_data_path("nav/movingai/%s.map", (const char *)name), path);
    g_auto(Array) lengths = ARRAY_OF(double);
    g_assert_true(scenario_read(path, collect_length, &lengths, NULL));
    g_assert_cmpuint(lengths.count, >=, 100);
    const size_t step = g_test_slow() ? 1 : 1 + nav_graph(all)->node_count / 1000;
    assert_lengths(&iso_route_dijkstra_variant, all, &lengths, step);
    assert_lengths(&iso_route_node_tree_variant, all, &lengths, step);
    assert_lengths(&iso_route_packed_variant, all, &lengths, step);
    assert_lengths(&iso_route_landmarks_variant, all, &lengths, step);
    assert_lengths(&iso_route_hierarchy_variant, all, &lengths, 1);
    assert_lengths(&iso_route_labels_variant, all, &lengths, 1);
}

// The original hangs on three of the 20 ordered pairs of this network's five points.
static void test_real_self_loop(void) {
    Network *network = network_load(real_data_path("nav/skelerealms/portal_edges/test_network_1.tres"), NULL);
    g_assert_nonnull(network);
    Array queries = ARRAY_OF(iso_route_query);
    for (uint32_t pair = 0; pair < 25; pair++) {
        if (pair / 5 != pair % 5) {
            const iso_route_query query = {network_location_of(network, pair / 5),
                                           network_location_of(network, pair % 5)};
            array_append(&queries, &query, 1, NULL);
        }
    }
    g_autoptr(Workload) workload = workload_new(&route_problem, network, 1, queries);
    g_autoptr(Answers) exact = nav_answers(&iso_route_dijkstra_variant, workload, NULL);
    g_autoptr(Answers) shipped = nav_answers(&iso_route_skelerealms_variant, workload, NULL);
    int lost = 0;
    for (size_t query = 0; query < workload->queries.count; query++) {
        lost += route_answer_at(exact, query).length > 0 && route_answer_at(shipped, query).length == 0;
    }
    g_assert_cmpint(lost, ==, 3);
}

int main(int argc, char **argv) {
    require_real_data();
    test_init(&argc, &argv);
    g_test_add_data_func("/route/scenario/arena", "arena", test_scenario);
    g_test_add_data_func("/route/scenario/lak303d", "lak303d", test_scenario);
    g_test_add_data_func("/route/scenario/brc202d", "brc202d", test_scenario);
    if (g_test_slow()) {
        g_test_add_data_func("/route/scenario/ost100d", "ost100d", test_scenario);
    }
    g_test_add_data_func("/route/goldens/hamlet", "hamlet", test_goldens);
    g_test_add_data_func("/route/goldens/town", "town", test_goldens);
    g_test_add_data_func("/route/goldens/province", "province", test_goldens);
    g_test_add_func("/route/real-self-loop", test_real_self_loop);
    return g_test_run();
}
