// Godot projects are read as the engine reads them.
#include "datasets/networks/skelerealms.h"
#include "tests/datasets/godot/godot_text.h"
#include "tests/datasets/networks/network_checks.h"

#define CASE(name) source_path("tests/datasets/cases/godot/" name)

static void assert_names(const Loaded *loaded, const char *names) {
    g_autofree char *joined = g_strjoinv(" ", loaded->network->world_names);
    g_assert_cmpstr(joined, ==, names);
}

static void test_binary_files(void) {
    g_auto(Loaded) text = LOAD(CASE("binary/text.tres"));
    g_auto(Loaded) plain = LOAD(CASE("binary/plain.res"));
    g_auto(Loaded) compressed = LOAD(CASE("binary/compressed.res"));
    assert_same_graph(text.graph, plain.graph);
    assert_same_graph(text.graph, compressed.graph);
    g_auto(Loaded) text_scene = LOAD(CASE("binary/scene.tscn"));
    g_auto(Loaded) binary_scene = LOAD(CASE("binary/scene.scn"));
    assert_same_network(text_scene.network, binary_scene.network);
    g_auto(Loaded) outer =
        LOAD(put_godot("outer.tscn", TSCN EXTERNAL("1", "scene.scn") "[node name='a' instance=ExtResource('1')]"),
             CASE("binary/scene.scn"));
    assert_same_graph(text_scene.graph, outer.graph);
}

static void test_godot_3(void) {
    g_auto(Loaded) text = LOAD(CASE("godot-3/flat.tscn"), CASE("godot-3/spatial.tscn"));
    g_auto(Loaded) binary = LOAD(CASE("godot-3/flat.scn"), CASE("godot-3/spatial.scn"));
    assert_names(&binary, "flat spatial");
    assert_same_network(text.network, binary.network);
}

static void test_cut_binary_files(void) {
    static const char *const names[] = {"plain.res", "compressed.res", "scene.scn"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_build_filename(CASE("binary"), names[i], NULL);
        g_autofree char *bytes = NULL;
        size_t length = 0;
        g_assert_true(g_file_get_contents(path, &bytes, &length, NULL));
        // The file ends with its signature, which nothing needs.
        for (size_t kept = 4; kept < length - 8; kept += 3) {
            assert_load_fails(put_bytes(names[i], bytes, kept), "the binary file is damaged");
        }
    }
}

static void test_flat_polygon(void) {
    g_auto(Loaded) flat = LOAD(CASE("flat"));
    g_auto(Loaded) same = LOAD(put_text("flat.obj", "v 610 0 20\nv 610 0 420\nv 410 0 420\nv 410 0 140\nv 10 0 20\n"
                                                    "v 10 0 140\nf 1 2 3 4\nf 5 1 4 6\n"));
    assert_same_network(flat.network, same.network);
}

static void test_polygons_without_area(void) {
    g_auto(Loaded) flat =
        LOAD(put_godot("short.tres", "[gd_resource type='NavigationPolygon' format=3]\n[resource]\n"
                                     "vertices=PackedVector2Array(0,0,3,0,0,3)\n"
                                     "polygons=[PackedInt32Array(),PackedInt32Array(1,2),PackedInt32Array(0,1,2)]"));
    g_assert_cmpuint(flat.graph->node_count, ==, 1);
}

static void test_middle_of_triangle(void) {
    const struct {
        const char *path;
        float x;
    } cases[] = {{CASE("plain-parent"), 1}, {CASE("position"), 101}, {CASE("uid-first/level.tscn"), 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Loaded) loaded = LOAD(cases[i].path);
        g_assert_cmpuint(loaded.graph->node_count, ==, 1);
        g_assert_cmpfloat(network_distance(loaded.graph->positions[0], (iso_vec3){cases[i].x, 0, 1}), ==, 0);
    }
}

static void test_start_scene(void) {
    g_auto(Loaded) game = LOAD(CASE("start-scene/game"));
    assert_names(&game, "shed yard");
    ASSERT_WARNINGS(game, {0});
    g_autoptr(Run) run = RUN_ISOBENCH("solve", "route", CASE("start-scene/game"), "--variant", "dijkstra", "--queries",
                                      CASE("start-scene/q.csv"));
    assert_contains(run->out, "\n2,");
}

static void test_network_beside_mesh(void) {
    g_auto(Loaded) empty = LOAD(CASE("has-network"));
    g_assert_cmpuint(empty.graph->node_count, ==, 3);
    put_text("both/w.obj", "v 0 0 0\nv 3 0 0\nv 0 0 3\nf 1 2 3\n");
    put_godot(
        "both/w.tres",
        TRES EXTERNAL("n", "network.gd") EXTERNAL(
            "s", "network_point.gd") "[sub_resource type='Resource' id='p']\nscript=ExtResource('s')\n"
                                     "[sub_resource type='Resource' id='q']\nscript=ExtResource('s')\n"
                                     "[resource]\nscript=ExtResource('n')\npoints=[SubResource('p'),SubResource('q')]");
    g_autoptr(Run) stored = RUN_ISOBENCH("network", "both", "--json");
    assert_contains(stored->out, "\"nodes\": 2,");
    assert_contains(stored->err, "--from-meshes");
    g_autoptr(Run) built = RUN_ISOBENCH("network", "both", "--json", "--from-meshes");
    assert_contains(built->out, "\"nodes\": 1,");
}

static void test_other_scenes_never_fail_the_folder(void) {
    g_auto(Loaded) menu = LOAD(CASE("vanished-parent"));
    assert_names(&menu, "level");
    ASSERT_WARNINGS(menu, {"no longer in", 1});
    static const char *const faults[][2] = {
        {"empty.tscn", ""},
        {"merged.tscn", TSCN "<<<<<<< HEAD\n[node name='a']\n=======\n"},
        {"loop.tscn", TSCN EXTERNAL("1", "loop.tscn") "[node name='a' instance=ExtResource('1')]"},
        {"roots.tscn", TSCN "[node name='a']\n[node name='b']"},
        {"undeclared.tscn", TSCN "[node name='a' instance=ExtResource('7')]"},
        {"future.tres", "[gd_resource format=9]\n[resource]"},
        {"latin1.tres", TRES "[resource]\ntext='\xe9'"},
        {"windows.res", "\x01\x02\x03"},
        {"cut.scn", "RSRC"},
        {"pointer.res", "version https://git-lfs.github.com/spec/v1\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autofree char *folder = g_strdup_printf("game%zu", i);
        g_autofree char *path = g_build_filename(folder, faults[i][0], NULL);
        put_godot(path, faults[i][1]);
        g_auto(Loaded) game = LOAD(folder, CASE("position"));
        assert_names(&game, "level");
        ASSERT_WARNINGS(game, {"nothing of navigation", 1});
        assert_contains(((Warning *)game.warnings.list->data)->place, path);
    }
    put_godot("vital/level.tscn", TSCN "[node name='a' type='NavigationRegion3D']\nnavigation_mesh=(");
    assert_load_fails("vital", "level.tscn: line 3");
}

static void test_same_name(void) {
    g_auto(Loaded) game = LOAD(CASE("same-name/game"));
    assert_names(&game, "cave-level forest-level");
    g_assert_cmpuint(count_warnings(&game.warnings, "called by their paths"), ==, 2);
}

static void assert_needs_builder(const char *path, const char *node) {
    assert_load_fails(path, node);
    assert_load_fails(path, "builder");
}

static void test_what_only_the_engine_knows(void) {
    assert_needs_builder(CASE("obj-walls/room.obj"), "walls");
    assert_needs_builder(CASE("subviewport"), "\"V\" has a navigation map of its own");
    assert_needs_builder(CASE("tilemap"), "\"Floor\" is a tile map");
    assert_needs_builder(CASE("placed/cases/container.tscn"), "\"C\" is placed by a container");
    assert_needs_builder(CASE("placed/cases/parallax2d.tscn"), "\"P\" moves its children");
    assert_needs_builder(CASE("placed/cases/static_scaled.tscn"), "\"S\" takes the scale off");
    assert_needs_builder(CASE("placed/cases/unique_id.tscn"), "\"B\" has a parent that was renamed");
    put_godot("grid/field.tscn", TSCN "[node name='Decor' type='GridMap']\n"
                                      "[node name='Grid' type='GridMap' parent='.']\nbake_navigation=true\n");
    assert_needs_builder("grid", "\"Grid\" is a tile map or grid map");
    put_text("model/project.godot", "");
    put_text("model/cave.gltf", "{\"nodes\":[{\"name\":\"Floor-navmesh\"}]}");
    put_godot("model/cave.tscn", TSCN EXTERNAL("1", "cave.gltf") "[node name='a' instance=ExtResource('1')]");
    assert_needs_builder("model", "\"a\" is a model");
}

// The length of the walk for a case's own query, or -1.
static double walk_length(const char *name, const char *input, const char *layers) {
    g_autofree char *folder = g_build_filename(CASE(""), name, NULL);
    g_autofree char *queries = g_build_filename(folder, "q.csv", NULL);
    g_autoptr(Run) run = RUN_ISOBENCH("solve", "route", input != NULL ? input : folder, "--variant", "dijkstra",
                                      "--straighten", "--queries", queries, "--layers", layers);
    assert_exit(run, 0);
    g_assert_cmpstr(run->err, ==, "");
    g_auto(GStrv) fields = g_strsplit(strchr(run->out, '\n'), ",", -1);
    return *fields[3] != '\0' ? g_ascii_strtod(fields[3], NULL) : -1;
}

// The lengths are those of Godot 4.6.
static void test_walks(void) {
    static const struct {
        const char *name, *layers;
        double length;
    } cases[] = {{"seam", "1", 10},          {"layers", "1", 41.62},       {"layers", "0b11", 20},
                 {"link-layers", "1", -1},   {"link-layers", "0x3", 20},   {"costs", "1", 41.62},
                 {"marked-doors", "1", 12},  {"foreign-door", "1", 11.31}, {"tilemap-false-warning", "1", 63.64},
                 {"wrong-side", "1", 43.34}, {"world-renamed", "1", 11.31}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_assert_cmpfloat_with_epsilon(walk_length(cases[i].name, NULL, cases[i].layers), cases[i].length, 0.01);
    }
    run_free(RUN_ISOBENCH("network", CASE("costs"), "-o", "costs.json"));
    g_assert_cmpfloat_with_epsilon(walk_length("costs", "costs.json", "1"), 41.62, 0.01);
    g_autoptr(Run) none = RUN_ISOBENCH("network", CASE("seam"), "--layers", "4");
    assert_refused(none, "no navigation region is on the layers 4");
    g_autoptr(Run) bad = RUN_ISOBENCH("network", CASE("seam"), "--layers", "1,2");
    assert_refused(bad, "--layers takes a bit mask");
}

static void test_places(void) {
    g_auto(Loaded) merged = LOAD(CASE("placed/cases/merge_2d.tscn"));
    g_assert_cmpuint(merged.survey.islands, ==, 1);
    g_auto(Loaded) lift = LOAD(CASE("placed/cases/script_variable.tscn"));
    g_assert_cmpuint(lift.survey.islands, ==, 1);
    for (uint32_t node = 0; node < lift.graph->node_count; node++) {
        g_assert_cmpfloat(lift.graph->positions[node].y, ==, 0);
    }
}

static void test_scene_that_shows_both_sides(void) {
    run_free(run_program((const char *const[]){"cp", "-r", CASE("marked-doors"), "shown", NULL}));
    put_godot("shown/game.tscn",
              TSCN EXTERNAL("1", "yard.tscn")
                  EXTERNAL("2", "cellar.tscn") "[node name='Game']\n"
                                               "[node name='a' parent='.' instance=ExtResource('1')]\n[node name='b' "
                                               "parent='.' instance=ExtResource('2')]");
    g_auto(Loaded) game = LOAD("shown");
    assert_names(&game, "cellar yard");
    g_assert_cmpuint(game.survey.portals, ==, 1);
    g_auto(Loaded) alone = LOAD("shown/yard.tscn");
    ASSERT_WARNINGS(alone, {"two of its name", 1});
}

static void test_scenes_that_show_one_side(void) {
    run_free(run_program((const char *const[]){"cp", "-r", CASE("marked-doors"), "started", NULL}));
    for (size_t i = 0; i < 2; i++) {
        put_godot(i == 0 ? "started/main.tscn" : "started/trial.tscn",
                  TSCN EXTERNAL("1", "yard.tscn") "[node name='Game']\n"
                                                  "[node name='a' parent='.' instance=ExtResource('1')]");
    }
    g_auto(Loaded) game = LOAD("started");
    assert_names(&game, "cellar yard");
    ASSERT_WARNINGS(game, {0});
    uint32_t world = 0;
    g_assert_true(game.survey.portals == 1 && network_find_world(game.network, "main", &world) && world == 1);
}

static void test_own_output_hides_no_mesh(void) {
    put_text("edited/w.obj", "v 0 0 0\nv 3 0 0\nv 0 0 3\nf 1 2 3\n");
    run_free(RUN_ISOBENCH("network", "edited", "-o", "edited/networks"));
    put_text("edited/w.obj", "v 0 0 0\nv 3 0 0\nv 0 0 3\nv 3 0 3\nf 1 2 4 3\n");
    g_auto(Loaded) edited = LOAD("edited");
    g_assert_cmpuint(edited.graph->node_count, ==, 3);
    g_auto(Loaded) output = LOAD("edited/networks");
    g_assert_cmpuint(output.graph->node_count, ==, 1);
}

static void assert_scripts_in(const char *output, const char *source, const char *path) {
    g_auto(Loaded) level = LOAD(CASE("position"));
    g_assert_true(skelerealms_write(level.network, output, source, &level.warnings, NULL));
    g_autofree char *file = g_build_filename(output, "level.tres", NULL);
    g_autofree char *text = get_text(file);
    assert_contains(text, path);
}

static void test_script_paths(void) {
    assert_scripts_in("alone", NULL, "\"res://addons/skelerealms/scripts/network/Scripts/network.gd\"");
    put_text("mine/project.godot", "");
    put_text("mine/multiplayer/network.gd", "");
    put_text("mine/lib/net/network_point.gd", "");
    put_text("mine/lib/net/network_edge.gd", "");
    assert_scripts_in("mine/networks", NULL, "\"res://lib/net/network.gd\"");
    assert_scripts_in("outside", "mine/lib", "\"res://lib/net/network.gd\"");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/godot-projects/binary-files", test_binary_files);
    g_test_add_func("/godot-projects/godot-3", test_godot_3);
    g_test_add_func("/godot-projects/cut-binary-files", test_cut_binary_files);
    g_test_add_func("/godot-projects/flat-polygon", test_flat_polygon);
    g_test_add_func("/godot-projects/polygons-without-area", test_polygons_without_area);
    g_test_add_func("/godot-projects/middle-of-triangle", test_middle_of_triangle);
    g_test_add_func("/godot-projects/start-scene", test_start_scene);
    g_test_add_func("/godot-projects/network-beside-mesh", test_network_beside_mesh);
    g_test_add_func("/godot-projects/other-scenes-never-fail-the-folder", test_other_scenes_never_fail_the_folder);
    g_test_add_func("/godot-projects/same-name", test_same_name);
    g_test_add_func("/godot-projects/what-only-the-engine-knows", test_what_only_the_engine_knows);
    g_test_add_func("/godot-projects/walks", test_walks);
    g_test_add_func("/godot-projects/places", test_places);
    g_test_add_func("/godot-projects/scene-that-shows-both-sides", test_scene_that_shows_both_sides);
    g_test_add_func("/godot-projects/scenes-that-show-one-side", test_scenes_that_show_one_side);
    g_test_add_func("/godot-projects/own-output-hides-no-mesh", test_own_output_hides_no_mesh);
    g_test_add_func("/godot-projects/script-paths", test_script_paths);
    return g_test_run();
}
