// The add-on's routes, its walks and its character, in the engine that the variable GODOT names.
#include "datasets/common/number.h"
#include "datasets/common/random.h"
#include "datasets/common/span.h"
#include "datasets/networks/packed/packed.h"
#include "isobench/routing.h"
#include "tests/datasets/networks/network_checks.h"
#include "tests/support/support.h"
#include "tests/support/walks.h"

enum {
    TRIPS = 300,
    SIDE = 40,
    SKIPPED = 77,
};

static Run *run_task(const char *task, const char *network) {
    g_autofree char *path = g_canonicalize_filename(network, NULL);
    g_autofree char *trips = g_canonicalize_filename("trips.csv", NULL);
    g_autofree char *walks = g_canonicalize_filename("walks.txt", NULL);
    Run *run =
        run_program((const char *const[]){"timeout", "200", g_getenv("GODOT"), "--headless", "--path", "project", "--",
                                          task, path, g_str_equal(task, "character") ? NULL : trips, walks, NULL});
    assert_exit(run, 0);
    g_assert_null(strstr(run->err, "SCRIPT ERROR"));
    return run;
}

// The stored samples must go on working when the format changes.
static void test_character(void) {
    g_autoptr(Run) packed = RUN_ISOBENCH("network", source_path("datasets/samples/inn"), "-o", "inn.res");
    assert_exit(packed, 0);
    run_free(run_program((const char *const[]){"cp", source_path("tests/examples/godot/format_1.res"),
                                               source_path("tests/examples/godot/format_2.tres"), ".", NULL}));
    const char *const networks[] = {"inn.res", "format_1.res", "format_2.tres"};
    for (size_t i = 0; i < G_N_ELEMENTS(networks); i++) {
        g_autoptr(Run) run = run_task("character", networks[i]);
        assert_contains(run->out, "entered inn at (0.000000, 3.000000, 0.000000)\n"
                                  "arrived in inn at (0.000000, 3.000000, -5.000000)\n");
    }
}

static iso_location random_spot(const Network *network, Random *random) {
    const iso_network *graph = &network->graph;
    const iso_arc arc = graph->arcs[random_below(random, graph->arc_starts[graph->node_count])];
    const iso_vec3 from = graph->positions[arc.from];
    const float reach = (float)arc.cost * (float)random_below(random, 2);
    iso_location spot = {network_world_of(network, arc.from), from};
    spot.position.x += reach * (float)(random_unit(random) - 0.5);
    spot.position.z += reach * (float)(random_unit(random) - 0.5);
    return spot;
}

static void put_trips(const Network *network, iso_route_query *trips) {
    Random random = {1};
    g_autoptr(GString) text = g_string_new("header\n");
    for (size_t i = 0; i < 2 * (size_t)TRIPS; i++) {
        iso_location *end = i % 2 == 0 ? &trips[i / 2].from : &trips[i / 2].to;
        *end = random_spot(network, &random);
        g_string_append_printf(text, "%s,%.9g,%.9g,%.9g%c", network->world_names[end->world], end->position.x,
                               end->position.y, end->position.z, i % 2 == 0 ? ',' : '\n');
    }
    put_text("trips.csv", text->str);
}

static double take_number(Span *line) {
    const Span word = take_word(line);
    double number = 0;
    g_assert_true(parse_double(word.text, word.length, &number));
    return number;
}

static iso_waypoint take_waypoint(Span *line) {
    double n[5] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(n); i++) {
        n[i] = take_number(line);
    }
    return (iso_waypoint){{(uint32_t)n[0], {(float)n[1], (float)n[2], (float)n[3]}}, n[4] != 0};
}

// The engine finds the nearest point of a thin triangle no better than this.
static const double slack = 0.25;

// Returns the length of the add-on's walk.
static double check_walk(const Network *network, Span line, const iso_walk *expected) {
    iso_location here = take_waypoint(&line).location;
    g_assert_cmpfloat(network_distance(here.position, expected->waypoints[0].location.position), <, slack);
    double length = 0;
    while (line.length > 1) {
        const iso_waypoint next = take_waypoint(&line);
        const double step =
            next.location.world == here.world ? network_distance(here.position, next.location.position) : 0;
        g_assert_true(next.is_jump || (next.location.world == here.world &&
                                       line_is_on_mesh(&network->meshes[here.world], here.position,
                                                       next.location.position, slack + 0.0005 * step)));
        length += step;
        here = next.location;
    }
    g_assert_cmpfloat(network_distance(here.position, expected->waypoints[expected->count - 1].location.position), <,
                      slack);
    return length;
}

static void test_walks(const void *path) {
    g_autoptr(Network) network = network_load(path, NULL);
    // As in format 1, the add-on then has only nodes and triangles.
    if (strstr(g_test_get_path(), "/triangles/") != NULL) {
        g_clear_pointer(&network->levels, g_ptr_array_unref);
    }
    g_assert_true(packed_write(network, "network.res", NULL));
    iso_route_query trips[TRIPS];
    put_trips(network, trips);
    run_free(run_task("walks", "network.res"));
    g_autofree char *text = get_text("walks.txt");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_assert_cmpuint(g_strv_length(lines), ==, TRIPS + 1);
    double length = 0;
    double taut_length = 0;
    for (size_t i = 0; i < TRIPS; i++) {
        iso_walk expected = checked_walk(network, trips[i], ISO_SHORTER_SIDES);
        g_assert_true((expected.count == 0) == (lines[i][0] == '\0'));
        length += expected.count > 0 ? check_walk(network, (Span){lines[i], strlen(lines[i])}, &expected) : 0;
        taut_length += expected.length;
        iso_walker_destroy_walk(network->walker, &expected);
    }
    g_test_message("%.4f of the length of the library's walks", length / taut_length);
    g_assert_cmpfloat(length, <, 1.05 * taut_length);
}

// Small whole costs, many of them 0, on a grid of one-way arcs. A tangle has arcs between any nodes instead, so that
// it cannot be contracted far enough for a table.
static Network *odd_network(Random *random, bool is_tangle) {
    g_autoptr(NetworkBuilder) builder = network_builder_new();
    g_assert_true(network_add_world(builder, "odd", NULL));
    for (uint32_t node = 0; node < SIDE * SIDE; node++) {
        const uint32_t row = node / SIDE;
        g_assert_true(network_add_node(builder, (iso_vec3){(float)(node % SIDE), 0, (float)row}, NULL));
    }
    const uint32_t steps[] = {1, SIDE, SIDE * SIDE - 1, SIDE * SIDE - SIDE};
    for (uint32_t i = 0; i < (is_tangle ? 6U : 3U) * SIDE * SIDE; i++) {
        const uint32_t from = random_below(random, SIDE * SIDE);
        const uint32_t step = is_tangle ? random_below(random, SIDE * SIDE) : steps[random_below(random, 4)];
        const uint32_t cost = random_below(random, 4);
        g_assert_true((cost == 0 && !is_tangle ? network_add_edge : network_add_arc)(
            builder, from, (from + step) % (SIDE * SIDE), is_tangle ? cost + 1 : cost, NULL));
    }
    return network_builder_finish(builder, NULL);
}

static void check_route(const iso_network *graph, Span line, const iso_path *expected) {
    g_assert_cmpfloat(take_number(&line), ==, expected->cost);
    bool seen[SIDE * SIDE] = {false};
    uint32_t node = (uint32_t)take_number(&line);
    g_assert_cmpuint(node, ==, expected->nodes[0]);
    double cost = 0;
    while (line.length > 0) {
        seen[node] = true;
        const uint32_t before = (uint32_t)take_number(&line);
        g_assert_true(arc_cost(graph, before, node) >= 0 && !seen[before]);
        cost += arc_cost(graph, before, node);
        node = before;
    }
    g_assert_true(node == expected->nodes[expected->length - 1] && cost == expected->cost);
}

static void test_routes(const void *is_tangle) {
    Random random = {1};
    g_autoptr(Network) network = odd_network(&random, *(const bool *)is_tangle);
    g_assert_true(packed_write(network, "network.res", NULL));
    uint32_t ends[TRIPS][2];
    g_autoptr(GString) trips = g_string_new(NULL);
    for (size_t i = 0; i < TRIPS; i++) {
        ends[i][0] = random_below(&random, SIDE * SIDE);
        ends[i][1] = (ends[i][0] + random_below(&random, i % 2 == 0 ? 4 : SIDE * SIDE)) % (SIDE * SIDE);
        g_string_append_printf(trips, "%u,%u\n", ends[i][0], ends[i][1]);
    }
    put_text("trips.csv", trips->str);
    run_free(run_task("routes", "network.res"));
    g_autofree char *text = get_text("walks.txt");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_assert_cmpuint(g_strv_length(lines), ==, TRIPS + 1);
    const iso_context context = iso_default_context();
    iso_landmarks *router = NULL;
    iso_landmarks_scratch *scratch = NULL;
    g_assert_cmpint(iso_landmarks_create(&network->graph, &context, &router), ==, ISO_OK);
    g_assert_cmpint(iso_landmarks_create_scratch(router, &context, &scratch), ==, ISO_OK);
    for (size_t i = 0; i < TRIPS; i++) {
        iso_path expected = {.nodes = (uint32_t[SIDE * SIDE]){0}};
        iso_landmarks_route_nodes(router, scratch, ends[i][0], ends[i][1], ISO_GOAL_FIRST, &expected);
        g_assert_true((expected.length == 0) == (lines[i][0] == '\0'));
        if (expected.length > 0) {
            check_route(&network->graph, (Span){lines[i], strlen(lines[i])}, &expected);
        }
    }
    iso_landmarks_destroy_scratch(scratch);
    iso_landmarks_destroy(router);
}

int main(int argc, char **argv) {
    if (g_getenv("GODOT") == NULL) {
        puts("Skipped: GODOT does not name a Godot 4 engine");
        return SKIPPED;
    }
    if (g_getenv("ISOBENCH_REAL_DATA") != NULL) {
        require_real_data();
    }
    test_init(&argc, &argv);
    run_free(run_program((const char *const[]){"cp", "-r", source_path("examples/godot"), "project", NULL}));
    g_autofree char *script = get_text(source_path("tests/examples/godot/main.gd"));
    put_text("project/bench/main.gd", script);
    g_test_add_func("/addon/character", test_character);
    g_test_add_data_func("/addon/routes/grid", &(bool){false}, test_routes);
    g_test_add_data_func("/addon/routes/tangle", &(bool){true}, test_routes);
    g_test_add_data_func("/addon/walks/doors", source_path("datasets/samples/inn"), test_walks);
    g_test_add_data_func("/addon/walks/triangles/wall", source_path("tests/harness/problems/nav/meshes/wall.tscn"),
                         test_walks);
    g_test_add_data_func("/addon/walks/triangles/link", source_path("tests/harness/problems/nav/meshes/link.tscn"),
                         test_walks);
    g_test_add_data_func("/addon/walks/link", source_path("tests/harness/problems/nav/meshes/link.tscn"), test_walks);
    g_test_add_data_func("/addon/walks/triangles/floor", source_path("tests/harness/problems/nav/meshes/floor.tres"),
                         test_walks);
    if (g_getenv("ISOBENCH_REAL_DATA") != NULL) {
        g_test_add_data_func("/addon/walks/demo-2d", real_data_path("nav/navmesh/demo_2d.res"), test_walks);
        g_test_add_data_func("/addon/walks/demo-3d", real_data_path("nav/navmesh/demo_3d.res"), test_walks);
        g_test_add_data_func("/addon/walks/ld57", real_data_path("nav/navmesh/ld57.tres"), test_walks);
    }
    return g_test_run();
}
