// The references of route against searches that have no heap, and packed against its reference.
#include "nav/best_first.h"
#include "tests/support/nav_cases.h"

#include <math.h>

enum {
    CASES = 490,
    MOST_NODES = 200, // for the slow searches here
};

// One query, and what a slow search knows of each node.
typedef struct Search {
    const iso_network *graph;
    uint32_t start, goal, goal_world;
    double costs[MOST_NODES], priorities[MOST_NODES];
    uint32_t parents[MOST_NODES];
    int copies[MOST_NODES]; // in the open list
    bool closed[MOST_NODES];
} Search;

typedef void (*Check)(Search *search, const Route *route);

static const iso_arc *first_arc(const Search *search, uint32_t node) {
    return &search->graph->arcs[search->graph->arc_starts[node]];
}

static void assert_follows_parents(const Search *search, const Route *route) {
    g_assert_cmpuint(route->length, >, 0);
    g_assert_cmpfloat(route->cost, ==, search->costs[search->goal]);
    uint32_t node = search->goal;
    for (uint32_t i = route->length; i-- > 0; node = search->parents[node]) {
        g_assert_cmpuint(route->nodes[i], ==, node);
    }
    g_assert_cmpuint(node, ==, ISO_NO_NODE);
}

static void check_by_bellman_ford(Search *search, const Route *route) {
    for (bool changed = true; changed;) {
        changed = false;
        for (const iso_arc *arc = first_arc(search, 0); arc < first_arc(search, search->graph->node_count); arc++) {
            if (search->costs[arc->from] + arc->cost < search->costs[arc->to]) {
                search->costs[arc->to] = search->costs[arc->from] + arc->cost;
                changed = true;
            }
        }
    }
    g_assert_cmpfloat(route->length > 0 ? route->cost : INFINITY, ==, search->costs[search->goal]);
    g_assert_true(route->length == 0 ||
                  (route->nodes[0] == search->start && route->nodes[route->length - 1] == search->goal));
}

static uint32_t remove_least(Search *search, bool cost_breaks_ties) {
    uint32_t least = ISO_NO_NODE;
    for (uint32_t node = 0; node < search->graph->node_count; node++) {
        if (search->copies[node] > 0 && (least == ISO_NO_NODE || search->priorities[node] < search->priorities[least] ||
                                         (cost_breaks_ties && search->priorities[node] == search->priorities[least] &&
                                          search->costs[node] < search->costs[least]))) {
            least = node;
        }
    }
    if (least != ISO_NO_NODE) {
        search->copies[least]--;
    }
    return least;
}

static float squared_distance_or(const Search *search, uint32_t node, float elsewhere) {
    const iso_vec3 *positions = search->graph->positions;
    return nav_world_has(search->graph, search->goal_world, node)
               ? nav_squared_distance(positions[node], positions[search->goal])
               : elsewhere;
}

static void check_by_plain_hybrid(Search *search, const Route *route) {
    for (uint32_t node = remove_least(search, false); node != ISO_NO_NODE; node = remove_least(search, false)) {
        if (node == search->goal) {
            assert_follows_parents(search, route);
            return;
        }
        search->closed[node] = true;
        for (const iso_arc *arc = first_arc(search, node); arc < first_arc(search, node + 1); arc++) {
            if (!search->closed[arc->to] && search->costs[node] + arc->cost < search->costs[arc->to]) {
                search->costs[arc->to] = search->costs[node] + arc->cost;
                search->priorities[arc->to] = search->costs[arc->to] + sqrtf(squared_distance_or(search, arc->to, 0));
                search->parents[arc->to] = node;
                search->copies[arc->to] = 1;
            }
        }
    }
    g_assert_cmpuint(route->length, ==, 0);
}

static bool parents_loop(const Search *search) {
    uint32_t node = search->goal;
    for (int step = 0; step <= MOST_NODES && node != ISO_NO_NODE; step++) {
        node = search->parents[node];
    }
    return node != ISO_NO_NODE;
}

static bool run_plain_skelerealms(Search *search) {
    search->priorities[search->start] = squared_distance_or(search, search->start, 1000);
    for (uint32_t node = remove_least(search, true); node != ISO_NO_NODE; node = remove_least(search, true)) {
        for (const iso_arc *arc = first_arc(search, node); arc < first_arc(search, node + 1); arc++) {
            if (search->closed[arc->to]) {
                continue;
            }
            const bool is_new = isinf(search->costs[arc->to]);
            search->parents[arc->to] = node;
            search->costs[arc->to] = search->costs[node] + arc->cost;
            if (arc->to == search->goal) {
                return !parents_loop(search);
            }
            if (is_new) {
                search->priorities[arc->to] = search->costs[arc->to] + squared_distance_or(search, arc->to, 1000);
            }
            search->copies[arc->to] = MIN(search->copies[arc->to] + 1, 2);
        }
        search->closed[node] = true;
    }
    return false;
}

static void check_by_plain_skelerealms(Search *search, const Route *route) {
    if (run_plain_skelerealms(search)) {
        assert_follows_parents(search, route);
    } else {
        g_assert_cmpuint(route->length, ==, 0);
    }
}

static void check_workload(const Workload *workload, const iso_variant *router, const iso_variant *snapper,
                           Check check) {
    const iso_network *graph = nav_graph(workload);
    const size_t count = workload->queries.count;
    const Workload ends = {.problem = &snap_problem,
                           .input = workload->input,
                           .queries = {workload->queries.items, 2 * count, 2 * count, sizeof(iso_location)}};
    g_autoptr(Answers) nodes = nav_answers(snapper, &ends, NULL);
    g_autoptr(Answers) routes = nav_answers(router, workload, NULL);
    g_assert_cmpuint(nav_tally(workload, routes, router->name, routes, routes).counts[VERDICT_INVALID], ==, 0);
    for (size_t query = 0; query < count; query++) {
        const Route route = route_answer_at(routes, query);
        Search search = {.graph = graph,
                         .start = snap_answer_at(nodes, 2 * query),
                         .goal = snap_answer_at(nodes, 2 * query + 1),
                         .goal_world = ((const iso_route_query *)workload_query(workload, query))->to.world};
        if (search.start == ISO_NO_NODE || search.goal == ISO_NO_NODE) {
            g_assert_cmpuint(route.length, ==, 0);
            continue;
        }
        for (uint32_t node = 0; node < graph->node_count; node++) {
            search.costs[node] = node == search.start ? 0 : INFINITY;
            search.parents[node] = ISO_NO_NODE;
        }
        search.copies[search.start] = 1;
        check(&search, &route);
    }
}

static void test_references(void) {
    Random random = {3};
    for (uint32_t number = 0; number < CASES; number++) {
        g_autoptr(Workload) workload = route_problem.cases->draw(&route_problem, &random, number);
        if (nav_graph(workload)->node_count <= MOST_NODES) {
            check_workload(workload, &iso_route_dijkstra_variant, &iso_snap_scan_variant, check_by_bellman_ford);
            check_workload(workload, &iso_route_node_tree_variant, &iso_snap_scan_variant, check_by_plain_hybrid);
            check_workload(workload, &iso_route_skelerealms_variant, &iso_snap_skelerealms_variant,
                           check_by_plain_skelerealms);
        }
    }
}

static void test_packed_on_every_setting(void) {
    Random random = {4};
    for (uint32_t number = 0; number < CASES; number++) {
        g_autoptr(Workload) workload = route_problem.cases->draw(&route_problem, &random, number);
        g_autoptr(Answers) reference = nav_answers(&iso_route_node_tree_variant, workload, NULL);
        iso_context context;
        for (size_t setting = 0; context_setting(setting, &context); setting++) {
            g_autoptr(Answers) answers = nav_answers(&iso_route_packed_variant, workload, &context);
            assert_same_bytes(answers, reference);
        }
    }
}

// Enough nodes and distinct costs that an arc's record takes more than 32 bits.
static void test_packed_wide_records(void) {
    Random random = {5};
    Network *network = network_generate(70000, 30, 1, NULL);
    g_autoptr(Workload) workload = workload_new(&route_problem, network, 1, ARRAY_OF(iso_route_query));
    g_assert_true(route_problem.queries->seeded(workload, &random, 8, NULL));
    g_autoptr(Answers) reference = nav_answers(&iso_route_node_tree_variant, workload, NULL);
    g_autoptr(Answers) answers = nav_answers(&iso_route_packed_variant, workload, NULL);
    assert_same_bytes(answers, reference);
}

static void test_marks_wrap_round(void) {
    g_autoptr(Network) network = network_generate(200, 2, 1, NULL);
    const iso_variant *variant = &iso_route_dijkstra_variant;
    const iso_route_calls *calls = variant->calls;
    const iso_context context = iso_default_context();
    const iso_route_query query = {network_location_of(network, 0), network_location_of(network, 199)};
    void *state = NULL;
    void *scratch = NULL;
    g_assert_cmpint(variant->prepare(&network->graph, &context, &state), ==, ISO_OK);
    g_assert_cmpint(variant->create_scratch(state, &context, &scratch), ==, ISO_OK);
    uint32_t nodes[200];
    iso_path path = {.nodes = nodes};
    calls->route(state, scratch, &query, &path);
    const double cost = path.cost;
    g_assert_cmpfloat(cost, >, 0);
    iso_best_first *search = scratch;
    search->removed = UINT32_MAX - 400;
    for (int round = 0; round < 400; round++) {
        calls->route(state, scratch, &query, &path);
        g_assert_cmpfloat(path.cost, ==, cost);
    }
    g_assert_cmpuint(search->removed, <, UINT32_MAX / 2);
    variant->release_scratch(scratch);
    variant->release(state);
}

static void test_out_of_memory(void) {
    g_autoptr(Network) network = network_generate(60, 2, 1, NULL);
    assert_survives_failed_allocations(&iso_route_dijkstra_variant, &network->graph);
    assert_survives_failed_allocations(&iso_route_node_tree_variant, &network->graph);
    assert_survives_failed_allocations(&iso_route_packed_variant, &network->graph);
    assert_survives_failed_allocations(&iso_route_skelerealms_variant, &network->graph);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/route/references", test_references);
    g_test_add_func("/route/packed-on-every-setting", test_packed_on_every_setting);
    g_test_add_func("/route/packed-wide-records", test_packed_wide_records);
    g_test_add_func("/route/marks-wrap-round", test_marks_wrap_round);
    g_test_add_func("/route/out-of-memory", test_out_of_memory);
    return g_test_run();
}
