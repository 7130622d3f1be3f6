// The builder, network JSON, Moving AI maps and the generator.
#include "datasets/common/random.h"
#include "tests/datasets/networks/network_checks.h"
#include "tests/support/support.h"

// JSON with apostrophes for quotes.
static const char *put_json(const char *text) {
    g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"');
    return put_text("network.json", json);
}

static void test_format_1(void) {
    g_auto(Loaded) loaded = LOAD(source_path("tests/datasets/networks/format_1.json"));
    const iso_network expected = {
        3,
        4,
        (const uint32_t[]){0, 2, 2, 4},
        (const iso_vec3[]){{0, 0, 0}, {3, 0, 4}, {1.5f, -2, 0.25f}, {1.5f, -2, 10.25f}},
        (const uint32_t[]){0, 1, 3, 5, 7},
        (const iso_arc[]){{0, 1, 5}, {1, 0, 5}, {1, 2, 0}, {2, 3, 12.5}, {2, 1, 0}, {3, 2, 12.5}, {3, 0, 0.5}}};
    assert_same_graph(loaded.graph, &expected);
    const NetworkSurvey survey = loaded.survey;
    g_assert_true(survey.edges == 4 && survey.one_way == 1 && survey.portals == 2 && survey.islands == 1);
    uint32_t world = 0;
    g_assert_true(network_find_world(loaded.network, "town", &world) && world == 2);
    g_assert_false(network_find_world(loaded.network, "Town", &world));
    g_assert_cmpuint(network_world_of(loaded.network, 2), ==, 2);
}

static void test_format_1_with_mesh(void) {
    g_auto(Loaded) loaded = LOAD(source_path("tests/datasets/networks/format_1_with_mesh.json"));
    g_assert_true(loaded.network->meshes[0].polygon_count == 2 && loaded.network->meshes[1].polygon_count == 0);
    const iso_location foot = iso_walker_project(loaded.network->walker, &(iso_location){0, {4, 7, 1}});
    g_assert_cmpfloat(network_distance(foot.position, (iso_vec3){3, 0, 1}), ==, 0);
    save_json(loaded.network, "copy.json");
    g_auto(Loaded) copy = LOAD("copy.json");
    assert_same_network(loaded.network, copy.network);
    assert_same_meshes(loaded.network, copy.network);
    g_auto(Loaded) joined =
        LOAD(put_json("{'format':1,'worlds':[{'name':'a','points':[],'mesh':'a.obj'}]}"), "copy.json");
    g_assert_true(joined.network->meshes[0].polygon_count == 0 && joined.network->meshes[1].polygon_count == 2);
}

static void test_json_in_any_order(void) {
    g_auto(Loaded) clean = LOAD(source_path("tests/datasets/networks/format_1.json"));
    g_auto(Loaded) other = LOAD(put_json("\xef\xbb\xbf{'arcs':[[1,2.0,5e-1]],'note':{'worlds':[1]},\r\n"
                                         "'edges':[[2,3,9],[0,1,12.5],[3,0,-0],[3,2,5]],'worlds':["
                                         "{'points':[[1.5,-2,0.25],[1.5,-2,10.25]],'tag':[{'name':1}],'name':'town'},"
                                         "{'name':'c\\u0061ve','points':[[0,0,0],[3,0,4]]},{'name':'empty','points':[]}"
                                         "],'format':1.0}"));
    assert_same_network(clean.network, other.network);
}

static void test_bad_json(void) {
#define TWO_NODES "{'format':1,'worlds':[{'name':'a','points':[[0,0,0],[1,0,0]]}],"
#define MESH(text) "{'format':1,'worlds':[{'name':'a','points':[[1,1,1]],'walk_mesh':" text "}]}"
    static const char *const cases[][2] = {
        {MESH("[]"), "must be an object"},
        {MESH("{'vertices':[]}"), "walk_mesh.triangles is missing"},
        {MESH("{'vertices':[[0,0,0]],'triangles':[[0,0,1]]}"), "has no vertex 1"},
        {MESH("{'vertices':[[0,0,0]],'triangles':[[0,0,-1]]}"), "-1, which is not a vertex number"},
        {MESH("{'vertices':[[0,0,0]],'triangles':[[0,0,0]]}"), "do not start with the middles"},
        {"[]", "not network JSON"},
        {"{'format':1}", "worlds is missing"},
        {"{'worlds':[]}", "format is missing"},
        {"{'format':2}", "format 2 is unknown"},
        {"{'format':1,'worlds':{}}", "worlds must be a list"},
        {"{'worlds':[{'name':'a'}]}", "worlds[0].points is missing"},
        {"{'worlds':[{'name':'a\\u0000b'}]}", "zero character"},
        {"{'worlds':[{'points':[[0,0]]}]}", "points[0] must be a list of 3 numbers"},
        {"{'worlds':[{'points':[[0,0,null]]}]}", "points[0][2] must be a finite number"},
        {"{'worlds':[{'points':[[0,0,1e39]]}]}", "32-bit float"},
        {"{'format':1,'worlds':[{'name':'a','points':[]},{'name':'a','points':[]}]}", "two worlds are named \"a\""},
        {TWO_NODES "'edges':[[0,1,1],[0,2,1]]}", "edges[1]: there is no node 2"},
        {TWO_NODES "'arcs':[[0,1,-1]]}", "arcs[0]: the cost -1 is negative"},
        {TWO_NODES "'edges':[[0,0.5,1]]}", "0.5, which is not a node number"},
        {TWO_NODES "'edges':[[-1,0,1]]}", "-1, which is not a node number"},
        {TWO_NODES "'edges':[[0,1,1e999]]}", "edges[0][2] must be a finite number"},
        {TWO_NODES "'edges':[[0,1,1,1]]}", "edges[0] must be a list of 3 numbers"},
        {TWO_NODES "'edges':[],'edges':[]}", "edges appears twice"},
        {TWO_NODES "'edges':[[0,", "line 1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_load_fails(put_json(cases[i][0]), cases[i][1]);
    }
}

static Network *tangled_network(Random *random, double one_way_share) {
    g_autoptr(NetworkBuilder) builder = network_builder_new();
    for (uint32_t node = 0; node < 8; node++) {
        g_assert_true(node % 4 != 0 || network_add_world(builder, node == 0 ? "\"Zoë\"" : "\\", NULL));
        g_assert_true(network_add_node(builder, (iso_vec3){(float)random_unit(random), 1e-30f, -3e38f}, NULL));
    }
    for (int i = 0; i < 20; i++) {
        const uint32_t from = random_below(random, 8);
        const uint32_t to = random_below(random, 8);
        const bool is_one_way = random_chance(random, one_way_share);
        g_assert_true((is_one_way ? network_add_arc : network_add_edge)(builder, from, to, random_unit(random), NULL));
    }
    return network_builder_finish(builder, NULL);
}

static void test_json_keeps_the_order_of_arcs(void) {
    for (uint64_t seed = 0; seed < 200; seed++) {
        g_autoptr(Network) network = tangled_network(&(Random){seed}, seed % 2 == 0 ? 0 : 0.2);
        save_json(network, "copy.json");
        g_auto(Loaded) copy = LOAD("copy.json");
        assert_same_network(network, copy.network);
        g_autofree char *text = get_text("copy.json");
        g_assert_true(seed % 2 != 0 || strstr(text, "arcs") == NULL);
    }
}

static void test_moving_ai(void) {
    g_auto(Loaded) map = LOAD(put_text("Den.MAP", "type octile\nheight 3\nwidth 3\nmap\n.G@\nS..\nTW.\n"));
    g_assert_cmpstr(map.network->world_names[0], ==, "Den");
    g_assert_cmpuint(map.graph->node_count, ==, 7);
    g_assert_cmpfloat(network_distance(map.graph->positions[4], (iso_vec3){2, 0, 1}), ==, 0);
    g_assert_cmpuint(map.survey.edges, ==, 8);
    g_assert_cmpfloat(arc_cost(map.graph, 0, 3), ==, sqrt(2));
    g_assert_cmpfloat(arc_cost(map.graph, 1, 4), ==, -1);
    g_auto(Loaded) typed = LOAD(
        put_text("Den.map", "\xef\xbb\xbftype  octile\r\nwidth\t3 \r\nheight 3\r\nmap\r\n.G@\rS.. \r\nTW.\r\n\r\n"));
    assert_same_network(map.network, typed.network);
    static const char *const cases[][2] = {
        {"", "line 1: the file ends"},
        {"type hex\n", "\"hex\""},
        {"version 1\n", "not a Moving AI map"},
        {"height -1\n", "whole number"},
        {"height 1\nmap\n", "the width must come before"},
        {"height 2000000000\nwidth 2\nmap\n..\n", "ends after 1 of 2000000000 rows"},
        {"height 1\nwidth 2\nmap\n.\n", "line 4: the row has 1 cells"},
        {"height 1\nwidth 2\nmap\n.x\n", "line 4: column 2"},
        {"height 1\nwidth 2\nmap\n..\n..\n", "line 5: more rows"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_load_fails(put_text("bad.map", cases[i][0]), cases[i][1]);
    }
}

static void check_generated(uint32_t nodes, uint32_t interiors, uint64_t seed) {
    g_autoptr(Network) network = network_generate(nodes, interiors, seed, NULL);
    const iso_network *graph = &network->graph;
    assert_well_formed(graph);
    g_assert_cmpuint(graph->node_count, ==, nodes);
    g_assert_cmpuint(graph->world_count, ==, interiors + 1);
    g_auto(Warnings) warnings = {0};
    const NetworkSurvey survey = network_survey(network, &warnings);
    g_assert_true(survey.islands == 1 && survey.one_way == 0 && survey.portals >= interiors);
    for (const iso_arc *arc = graph->arcs; arc < graph->arcs + graph->arc_starts[nodes]; arc++) {
        const bool is_link = network_world_of(network, arc->from) != network_world_of(network, arc->to);
        const double length = network_distance(graph->positions[arc->from], graph->positions[arc->to]);
        g_assert_true(is_link ? arc->cost == 0 : arc->cost >= length && arc->cost < length + 1e-4);
    }
}

static void test_generated_sizes(void) {
    for (uint32_t nodes = 1; nodes < 120; nodes++) {
        check_generated(nodes, 0, nodes);
        check_generated(nodes, nodes / 7, nodes);
        check_generated(nodes, nodes - 1, nodes);
    }
    check_generated(30001, 43, 5);
    g_assert_null(network_generate(5, 5, 1, NULL));
    g_assert_null(network_generate(NETWORK_MAX_GENERATED_NODES + 1, 5, 1, NULL));
}

static void test_generated_tunnel_is_a_shortcut(void) {
    g_autoptr(Network) network = network_generate(20000, 1, 3, NULL);
    const iso_network *graph = &network->graph;
    g_assert_cmpstr(network->world_names[1], ==, "tunnel_001");
    const uint32_t front = graph->node_count - 2;
    const uint32_t back = graph->node_count - 1;
    const iso_vec3 entrance = graph->positions[graph->arcs[graph->arc_starts[front + 1] - 1].to];
    const iso_vec3 exit = graph->positions[graph->arcs[graph->arc_starts[back + 1] - 1].to];
    g_assert_cmpfloat(network_distance(entrance, exit), >,
                      2 * network_distance(graph->positions[front], graph->positions[back]));
}

// Published results name their networks by size and seed, so these bytes must never change.
static void test_generated_bytes(void) {
    g_autoptr(Run) run =
        RUN_ISOBENCH("generate", "network", "--nodes", "5000", "--interiors", "12", "--seed", "7", "-o", "-");
    assert_exit(run, 0);
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_MD5, run->out, -1);
    g_assert_cmpstr(checksum, ==, "d5da7eeb8c7fb851998043b0f225be5a");
    g_autoptr(Run) crowded = RUN_ISOBENCH("generate", "network", "--nodes", "5", "--interiors", "5", "-o", "-");
    assert_refused(crowded, "--interiors");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/network/format-1", test_format_1);
    g_test_add_func("/network/format-1-with-mesh", test_format_1_with_mesh);
    g_test_add_func("/network/json-in-any-order", test_json_in_any_order);
    g_test_add_func("/network/bad-json", test_bad_json);
    g_test_add_func("/network/json-keeps-the-order-of-arcs", test_json_keeps_the_order_of_arcs);
    g_test_add_func("/network/moving-ai", test_moving_ai);
    g_test_add_func("/network/generated-sizes", test_generated_sizes);
    g_test_add_func("/network/generated-tunnel-is-a-shortcut", test_generated_tunnel_is_a_shortcut);
    g_test_add_func("/network/generated-bytes", test_generated_bytes);
    return g_test_run();
}
