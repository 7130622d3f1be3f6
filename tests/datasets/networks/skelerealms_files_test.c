#include "datasets/networks/skelerealms.h"
#include "tests/datasets/godot/godot_text.h"
#include "tests/datasets/networks/network_checks.h"

#include <unistd.h>

#define SCRIPTS EXTERNAL("n", "network.gd") EXTERNAL("p", "network_point.gd") EXTERNAL("e", "network_edge.gd")
#define POINT(id, x) "[sub_resource id='" id "']\nscript = ExtResource('p')\nposition = Vector3(" x ", 0, 0)\n"
#define EDGE(id, a, b) "[sub_resource id='" id "']\nscript = ExtResource('e')\npoint_a = " a "\npoint_b = " b "\n"
#define SUB(id) "SubResource('" id "')"
#define NETWORK "[resource]\nscript = ExtResource('n')\n"
#define ROOM(portal)                                                                                   \
    TRES SCRIPTS EXTERNAL("d", portal) POINT("1", "1") EDGE("2", SUB("1"), "ExtResource('d')") NETWORK \
        "portals = [ExtResource('d')]\npoints = [" SUB("1") "]\nedges = [" SUB("2") "]\n"
#define PORTAL(partner)                                      \
    "[gd_resource script_class='NetworkPortal']\n" EXTERNAL( \
        "1", partner) "[resource]\ndestination_point = ExtResource('1')"

static void test_untidy_network(void) {
    g_auto(Loaded) loaded =
        LOAD(put_godot("untidy.TRES", TRES SCRIPTS POINT("a", "0") POINT("b", "3") POINT("c", "4") POINT("lost", "9")
                                          EDGE("1", SUB("a"), SUB("b")) "cost = 7\n" EDGE("2", SUB("b"), SUB("b"))
                                              EDGE("3", SUB("b"), SUB("a")) "bidirectional = false\n" EDGE(
                                                  "4", SUB("a"), SUB("lost")) EDGE("5", SUB("a"), "null") NETWORK
                       "points = [" SUB("b") ", null, " SUB("a") "]\nportals = [" SUB("b") "," SUB(
                           "c") "]\n"
                                "edges = [" SUB("1") "," SUB("2") "," SUB("3") "," SUB("4") "," SUB("5") "]"));
    const iso_network expected = {1,
                                  4,
                                  (const uint32_t[]){0, 4},
                                  (const iso_vec3[]){{3, 0, 0}, {0, 0, 0}, {3, 0, 0}, {4, 0, 0}},
                                  (const uint32_t[]){0, 0, 1, 3, 3},
                                  (const iso_arc[]){{1, 2, 1}, {2, 1, 1}, {2, 2, 1}}};
    assert_same_graph(loaded.graph, &expected);
    ASSERT_WARNINGS(loaded, {"null", 1}, {"twice", 1}, {"dangling", 2}, {"no edges", 1}, {"one-way flag", 1},
                    {"self-loop", 1}, {"below", 1});
}

static void test_portals_that_name_each_other(void) {
    put_godot("old/a.tres", ROOM("doors/p.tres"));
    put_godot("old/a-b.tres", ROOM("doors/q.tres"));
    put_godot("old/doors/p.tres", PORTAL("doors/q.tres"));
    put_godot("old/doors/q.tres", PORTAL("doors/p.tres"));
    g_assert_cmpint(symlink("..", "old/doors/up"), ==, 0);
    g_auto(Loaded) both = LOAD("old", "old/a.tres");
    g_assert_cmpstrv(both.network->world_names, ((const char *const[]){"a", "a-b", NULL}));
    g_assert_true(arc_cost(both.graph, 1, 3) == 0 && arc_cost(both.graph, 3, 1) == 0);
    ASSERT_WARNINGS(both, {0});
    g_auto(Loaded) one = LOAD("old/a.tres");
    ASSERT_WARNINGS(one, {"portal link", 1});

    put_godot("old/a.tres", ROOM("doors/p.tres") "portal_edges = []");
    put_godot("old/a-b.tres", ROOM("doors/q.tres") "portal_edges = []");
    g_auto(Loaded) newer = LOAD("old");
    ASSERT_WARNINGS(newer, {"unreachable", 1});

    put_godot("old/doors/a.tres", ROOM("doors/p.tres"));
    assert_load_fails("old", "two worlds are named \"a\"");
}

static void test_network_shown_by_a_scene(void) {
    put_godot("shown/paths.tres", TRES SCRIPTS POINT("a", "0") NETWORK "points = [" SUB("a") "]");
    put_godot("shown/scene.tscn",
              TSCN EXTERNAL("1", "paths.tres")
                  EXTERNAL("2", "network_instance.gd") "[node]\nscript = ExtResource('2')\nnetwork = ExtResource('1')");
    g_auto(Loaded) scene = LOAD("shown/scene.tscn");
    g_auto(Loaded) folder = LOAD("shown");
    g_assert_cmpstr(scene.network->world_names[0], ==, "paths");
    assert_same_network(scene.network, folder.network);
    ASSERT_WARNINGS(scene, {0});
}

static void test_bad_networks(void) {
#define WITH_EDGE(edge) TRES SCRIPTS POINT("a", "0") edge NETWORK "points = [" SUB("a") "]\nedges = [" SUB("1") "]"
    static const char *const cases[][2] = {
        {TRES "[resource]", "found no Skelerealms network"},
        {ROOM("gone.tres"), "line 5: cannot find res://gone.tres"},
        {ROOM("door.res"), "cannot find res://door.res"},
        {ROOM("bad.tres"), "a circular reference"},
        {TRES SCRIPTS NETWORK "points = 3", "must be an array"},
        {TRES SCRIPTS NETWORK "points = [" SUB("a") "]", "line 7: SubResource(\"a\") is not a resource"},
        {TRES SCRIPTS POINT("a", "nan") NETWORK "points = [" SUB("a") "]", "line 7: position must be"},
        {TRES SCRIPTS POINT("a", "1e39") NETWORK "points = [" SUB("a") "]", "32-bit float"},
        {TRES SCRIPTS POINT("a", "0") NETWORK, "has no points: the file is truncated"},
        {WITH_EDGE(POINT("1", "0")), "is not an edge"},
        {WITH_EDGE(EDGE("1", SUB("a"), SUB("1"))), "a circular reference"},
        {WITH_EDGE(EDGE("1", SUB("a"), SUB("a")) "cost = -2.0\n"), "line 12: the cost -2 is negative"},
        {WITH_EDGE(EDGE("1", SUB("a"), SUB("a")) "cost = inf\n"), "not a finite number"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_load_fails(put_godot("bad.tres", cases[i][0]), cases[i][1]);
    }
}

static void test_written_folder_reads_back(void) {
    g_autoptr(Network) network = network_generate(3000, 25, 2, NULL);
    g_auto(Warnings) warnings = {0};
    g_assert_true(skelerealms_write(network, "generated", NULL, &warnings, NULL));
    g_assert_cmpint(rename("generated", "moved"), ==, 0);
    g_auto(Loaded) copy = LOAD("moved");
    ASSERT_WARNINGS(copy, {0});
    // Only the order of a node's links may differ, and no answer depends on that.
    const iso_network *graph = &network->graph;
    g_assert_cmpuint(copy.graph->node_count, ==, 3000);
    g_assert_cmpuint(graph->arc_starts[3000], ==, copy.graph->arc_starts[3000]);
    for (uint32_t i = 0; i < graph->arc_starts[3000]; i++) {
        const iso_arc arc = graph->arcs[i];
        g_assert_cmpfloat(network_distance(graph->positions[arc.from], copy.graph->positions[arc.from]), ==, 0);
        g_assert_cmpfloat(arc_cost(copy.graph, arc.from, arc.to), ==, arc.cost);
        g_assert_true(arc.cost == 0 || copy.graph->arcs[i].to == arc.to);
    }
}

// Wherever a file with all four lists is cut off, it is refused.
static void test_truncated_files(void) {
    g_autoptr(Network) network = network_generate(10, 1, 2, NULL);
    g_auto(Warnings) warnings = {0};
    g_assert_true(skelerealms_write(network, "cut", NULL, &warnings, NULL));
    g_autofree char *text = get_text("cut/tunnel_001.tres");
    for (size_t length = 0; length + 1 < strlen(text); length++) {
        if (length % 97 == 0 || text[length] == '\n') {
            assert_load_fails(put_bytes("cut/tunnel_001.tres", text, length), "");
        }
    }
}

static void test_writing_what_tres_lacks(void) {
    g_auto(Loaded) odd = LOAD(
        put_godot("odd.json", "{'format':1,'worlds':[{'name':'a \\'é\\' [b];%s','points':[[0,0,0],[1,0,0],[2,0,0]]},"
                              "{'name':'portals','points':[[0,0,0],[1,0,0]]},{'name':'z.tres','points':[]}],"
                              "'edges':[[0,3,0.1],[1,2,9]],'arcs':[[4,0,0],[0,1,1],[2,1,8]]}"));
    Loaded written = {0};
    g_assert_true(skelerealms_write(odd.network, "odd", NULL, &written.warnings, NULL));
    ASSERT_WARNINGS(written, {"one-way door", 1}, {"one-way arc", 1}, {"each direction", 1});
    loaded_clear(&written);
    g_auto(Loaded) copy = LOAD("odd");
    g_assert_cmpstrv(copy.network->world_names, odd.network->world_names);
    g_assert_true(copy.survey.edges == 4 && copy.survey.one_way == 0);
    g_assert_true(arc_cost(copy.graph, 3, 0) == 0.1 && arc_cost(copy.graph, 0, 4) == 0 &&
                  arc_cost(copy.graph, 1, 2) == 8);
    g_assert_cmpuint(count_warnings(&copy.warnings, "one-way flag"), ==, 1);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/skelerealms/untidy-network", test_untidy_network);
    g_test_add_func("/skelerealms/portals-that-name-each-other", test_portals_that_name_each_other);
    g_test_add_func("/skelerealms/network-shown-by-a-scene", test_network_shown_by_a_scene);
    g_test_add_func("/skelerealms/bad-networks", test_bad_networks);
    g_test_add_func("/skelerealms/written-folder-reads-back", test_written_folder_reads_back);
    g_test_add_func("/skelerealms/truncated-files", test_truncated_files);
    g_test_add_func("/skelerealms/writing-what-tres-lacks", test_writing_what_tres_lacks);
    return g_test_run();
}
