#include "datasets/networks/skelerealms.h"
#include "tests/datasets/godot/godot_text.h"
#include "tests/datasets/networks/network_checks.h"
#include "tests/support/support.h"

typedef struct Sample {
    const char *path;
    uint32_t worlds, nodes, portals, islands; // nodes is 0 where no source says
} Sample;

static const Sample samples[] = {
    {"navmesh/sponza.tres", 1, 0, 0, 6},
    {"navmesh/ld57.tres", 1, 0, 0, 340},
    {"navmesh/agent_example.tscn", 1, 0, 0, 4},
    {"navmesh/gamedemo_map.tscn", 1, 0, 0, 8},
    {"navmesh/pipeline_format4.tscn", 1, 0, 0, 1},
    {"navmesh/demo_3.5.tscn", 1, 0, 0, 1},
    {"navmesh/demo_2d.res", 1, 0, 0, 1},
    {"navmesh/demo_3d.res", 1, 0, 0, 1},
    {"navmesh/level.nav.obj", 1, 0, 0, 24},
    {"movingai/arena.map", 1, 2054, 0, 1},
    {"networks/hamlet", 5, 50, 5, 2},
    {"networks/town", 11, 501, 13, 2},
    {"networks/province", 26, 3005, 33, 2},
    {"skelerealms/portal_edges", 2, 13, 1, 3},
    {"skelerealms/destination_point", 2, 13, 1, 3},
    {"skelerealms/embedded/test_scene.tscn", 1, 8, 0, 2},
    {"skelerealms/single/test_network2_july.tres", 1, 6, 0, 1},
    {"skelerealms/doors", 2, 2, 1, 1},
};

static void assert_same_with_crlf(const char *path, const Network *network) {
    g_autofree char *text = get_text(path);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autofree char *windows = g_strjoinv("\r\n", lines);
    g_autofree char *name = g_ascii_strup(strrchr(path, '/') + 1, -1);
    g_auto(Loaded) copy = LOAD(put_text(name, windows));
    assert_same_graph(&network->graph, copy.graph);
}

static void test_sample(const void *data) {
    const Sample *sample = data;
    const char *path = real_data_path("nav/%s", sample->path);
    g_auto(Loaded) loaded = LOAD(path);
    g_assert_cmpuint(loaded.graph->world_count, ==, sample->worlds);
    g_assert_true(sample->nodes == 0 || loaded.graph->node_count == sample->nodes);
    g_assert_cmpuint(loaded.survey.portals, ==, sample->portals);
    g_assert_cmpuint(loaded.survey.islands, ==, sample->islands);

    save_json(loaded.network, "copy.json");
    g_auto(Loaded) json = LOAD("copy.json");
    assert_same_network(loaded.network, json.network);
    g_assert_true(skelerealms_write(loaded.network, "copy", NULL, &loaded.warnings, NULL));
    g_auto(Loaded) folder = LOAD("copy");
    assert_same_network(loaded.network, folder.network);
    if (!g_file_test(path, G_FILE_TEST_IS_DIR) && !g_str_has_suffix(path, ".res")) {
        assert_same_with_crlf(path, loaded.network);
    }
}

static void test_moved_binary_file(void) {
    put_text("demo/project.godot", "");
    g_autoptr(Run) copy =
        run_program((const char *const[]){"cp", real_data_path("nav/navmesh/demo_2d.res"), "demo/moved.res", NULL});
    assert_exit(copy, 0);
    g_auto(Loaded) scene = LOAD(put_godot(
        "demo/level.tscn", TSCN "[ext_resource uid='uid://prlt4stfk6uh' path='res://gone.res' id='1']\n"
                                "[node name='a' type='NavigationRegion2D']\nnavigation_polygon=ExtResource('1')"));
    g_auto(Loaded) polygon = LOAD("demo/moved.res");
    assert_same_graph(scene.graph, polygon.graph);
}

static void test_open_cells(void) {
    static const char *const names[] = {"lak303d", "brc202d", "ost100d"};
    static const uint32_t counts[] = {14784, 43151, 137375};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_auto(Loaded) map = LOAD(real_data_path("nav/movingai/%s.map", names[i]));
        g_assert_cmpuint(map.graph->node_count, ==, counts[i]);
    }
}

static void test_warnings(void) {
    g_auto(Loaded) newer = LOAD(real_data_path("nav/skelerealms/portal_edges"));
    g_auto(Loaded) older = LOAD(real_data_path("nav/skelerealms/destination_point"));
    assert_same_network(newer.network, older.network);
    ASSERT_WARNINGS(newer, {"self-loop", 1}, {"dangling", 1}, {"no edges", 2}, {"unreachable", 1}, {"below", 11});
    ASSERT_WARNINGS(older, {"self-loop", 1}, {"dangling", 1}, {"no edges", 2}, {"unreachable", 1}, {"below", 11});
    g_auto(Loaded) embedded = LOAD(real_data_path("nav/skelerealms/embedded"));
    ASSERT_WARNINGS(embedded, {"self-loop", 2}, {"twice", 1}, {"below", 1});
    g_auto(Loaded) tidy = LOAD(real_data_path("nav/networks/province"));
    ASSERT_WARNINGS(tidy, {"unreachable", 1});
}

int main(int argc, char **argv) {
    require_real_data();
    test_init(&argc, &argv);
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autofree char *name = g_strconcat("/network-files/", samples[i].path, NULL);
        g_test_add_data_func(name, &samples[i], test_sample);
    }
    g_test_add_func("/network-files/moved-binary-file", test_moved_binary_file);
    g_test_add_func("/network-files/open-cells", test_open_cells);
    g_test_add_func("/network-files/warnings", test_warnings);
    return g_test_run();
}
