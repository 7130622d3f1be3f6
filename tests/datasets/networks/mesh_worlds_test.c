#include "tests/datasets/godot/godot_text.h"
#include "tests/datasets/networks/network_checks.h"
#include "tests/support/walks.h"

#define SQUARE "vertices = PackedVector3Array(0,0,0, 4,0,0, 4,0,4, 0,0,4)\npolygons = [PackedInt32Array(0, 1, 2, 3)]\n"
#define MESH_FILE "[gd_resource type='NavigationMesh']\n[resource]\n"
#define AT(x, z) "transform = Transform3D(1,0,0, 0,1,0, 0,0,1, " x ",0," z ")\n"
#define REGION(name) "[node name='" name "' type='NavigationRegion3D' parent='.']\nnavigation_mesh = ExtResource('m')\n"
#define SIDE(world, x, z) "world = &'" world "'\nposition = Vector3(" x ", 0, " z ")\n"
#define SCENE TSCN EXTERNAL("m", "square.tres") EXTERNAL("s", "door.gd")
#define DOOR(near, far) \
    "[node name='Door' parent='.']\nscript = ExtResource('s')\ninstance = " near "\ndestination_instance = " far "\n"
#define EMBEDDED_DOOR(near, far)                                                          \
    SCENE "[sub_resource id=1]\n" near "[sub_resource id=2]\n" far "[node]\n" REGION("R") \
        DOOR("SubResource(1)", "SubResource(2)")

// Each square has two triangles and their diagonal, and then come its doors.
static void assert_door_at(const Loaded *loaded, uint32_t world, float x, float z) {
    g_assert_cmpuint(loaded->graph->world_starts[world + 1] - loaded->graph->world_starts[world], ==, 4);
    const iso_vec3 at = loaded->graph->positions[loaded->graph->world_starts[world] + 3];
    g_assert_cmpfloat(network_distance(at, (iso_vec3){x, 0, z}), ==, 0);
}

static void test_regions_and_instances(void) {
    put_godot("tiles/square.tres", MESH_FILE SQUARE);
    put_godot("tiles/tile.tscn", SCENE "[node]\n" REGION("R"));
    put_godot("tiles/level.tscn", SCENE EXTERNAL("t", "tile.tscn") EXTERNAL("x", "gone.tscn") "[node]\n" REGION(
                                      "R") "[node name='T' parent='.' instance=ExtResource('t')]\n" AT("4", "0")
                                      REGION("Off") "enabled = false\n" REGION("Apart")
                                          AT("9", "4") "[node name='X' parent='.' instance=ExtResource('x')]");
    put_text("tiles/models/rock.obj", "v 0 0 0\n");
    g_auto(Loaded) loaded = LOAD("tiles");
    g_assert_cmpstrv(loaded.network->world_names, ((const char *const[]){"level", NULL}));
    g_assert_true(loaded.graph->node_count == 10 && loaded.survey.islands == 2);
    ASSERT_WARNINGS(loaded, {"not enabled", 1}, {"instanced scene", 1});
}

// Across the margin, at a corner, in one cell or in two, and from a long side to a mirrored short one.
static void test_joins(void) {
    put_godot("square.tres", MESH_FILE SQUARE);
#define PAIR(place) SCENE "[node]\n" REGION("A") REGION("B") place
    static const struct {
        const char *scene;
        uint32_t islands, one_way;
        float goal_z;
        double length;
    } cases[] = {
        {PAIR(AT("4", "1")), 1, 0, 2.5F, 4},
        {PAIR(AT("4.2", "1")), 1, 0, 2.5F, 4},
        {PAIR(AT("4.3", "1")), 2, 0, 2.5F, 0},
        {PAIR(AT("4", "4")), 1, 0, 5, 4.77},
        {PAIR(AT("4.2", "1") "use_edge_connections = false"), 2, 0, 2.5F, 0},
        {PAIR(AT("4.01", "0") "use_edge_connections = false"), 1, 0, 2.5F, 4},
        {PAIR(AT("3.9999", "0") "use_edge_connections = false"), 2, 0, 2.5F, 0},
        {PAIR("transform = Transform3D(-1,0,0, 0,1,0, 0,0,0.5, 8,0,1.5)"), 1, 1, 2.5F, 4},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Loaded) pair = LOAD(put_godot("pair.tscn", cases[i].scene));
        g_assert_cmpuint(pair.survey.islands, ==, cases[i].islands);
        g_assert_cmpuint(pair.survey.one_way, ==, cases[i].one_way);
        const iso_route_query across = {{0, {1, 0, 2.5F}}, {0, {5, 0, cases[i].goal_z}}};
        iso_walk walk = checked_walk(pair.network, across, ISO_SHORTER_SIDES);
        g_assert_cmpfloat_with_epsilon(walk.length, cases[i].length, 0.01);
        iso_walker_destroy_walk(pair.network->walker, &walk);
    }
}

static void test_stale_doors(void) {
    put_godot("stale/square.tres", MESH_FILE SQUARE);
    put_godot("stale/in_a.tres", TRES "[resource]\n" SIDE("a", "0", "0"));
    put_godot("stale/in_b.tres", TRES "[resource]\n" SIDE("b", "0", "0"));
    put_godot("stale/door.tscn", SCENE "[node]\nscript = ExtResource('s')");
#define SIDES EXTERNAL("a", "in_a.tres") EXTERNAL("b", "in_b.tres") EXTERNAL("d", "door.tscn") "[node]\n" REGION("R")
    put_godot("stale/a.tscn", SCENE SIDES DOOR("ExtResource('a')", "ExtResource('b')") AT("9", "1"));
    put_godot("stale/b.tscn", SCENE SIDES "[node name='D' parent='.' instance=ExtResource('d')]\n" AT(
                                  "1", "3") "instance = ExtResource('b')\ndestination_instance = ExtResource('a')");
    g_auto(Loaded) loaded = LOAD("stale");
    assert_door_at(&loaded, 0, 4, 1);
    assert_door_at(&loaded, 1, 1, 3);
    g_assert_true(loaded.survey.portals == 1 && loaded.survey.one_way == 0);
    ASSERT_WARNINGS(loaded, {"stale", 2});
    g_auto(Loaded) reversed = LOAD("stale/b.tscn", "stale/a.tscn");
    assert_same_network(loaded.network, reversed.network);
    g_auto(Loaded) alone = LOAD("stale/a.tscn", "stale/door.tscn");
    ASSERT_WARNINGS(alone, {"stale", 1}, {"not given", 1}, {"holds no", 1});
    put_godot("stale/half.tscn", SCENE SIDES DOOR("ExtResource('a')", "null"));
    g_auto(Loaded) half = LOAD("stale/half.tscn");
    ASSERT_WARNINGS(half, {"destination", 1});
}

static void test_doors_to_other_inputs(void) {
    put_godot("square.tres", MESH_FILE SQUARE);
    put_godot("a.tscn", EMBEDDED_DOOR(SIDE("a", "1", "1"), SIDE("b", "2", "-5")) AT("1", "1"));
    put_text("b.OBJ",
             "# caf\xe9\r\nv 0 0 0\r\nv 4 0 0 1\r\nvn 0 1 0\r\n\tv 4 0 4\r\nv 0 0 4\r\nf 1/1/1 2//1 -2 -1 # floor");
    g_auto(Loaded) one_way = LOAD("a.tscn", "b.OBJ");
    assert_door_at(&one_way, 1, 2, 0);
    g_assert_true(arc_cost(one_way.graph, 3, 7) == 0 && arc_cost(one_way.graph, 7, 3) == -1);

    put_godot("b.tscn", EMBEDDED_DOOR(SIDE("b", "2", "-5"), SIDE("a", "1", "1")) AT("3", "3"));
    g_auto(Loaded) copies = LOAD("a.tscn", "b.tscn");
    assert_door_at(&copies, 1, 3, 3);
    g_assert_cmpuint(copies.survey.one_way, ==, 0);

    g_auto(Loaded) mixed = LOAD("a.tscn", "b.tscn", put_text("b.map", "height 1\nwidth 1\nmap\n."));
    ASSERT_WARNINGS(mixed, {"--from-meshes", 1}, {"instead of a mesh", 1}, {"stale", 1}, {"unreachable", 1});
}

static void test_bad_meshes(void) {
#define CORNERS "vertices = PoolVector3Array( 0, 0, 0, 1, 0, 0, 0, 0, 1 )\npolygons = "
#define VERTICES "v 0 0 0\nv 1 0 0\nv 0 0 1\n"
    put_godot("square.tres", MESH_FILE SQUARE);
    static const char *const cases[][3] = {
        {"bad.tres", MESH_FILE, "not baked"},
        {"bad.tres", MESH_FILE "vertices = PackedVector3Array(0, 0)", "line 3: a vertex has fewer"},
        {"bad.tres", MESH_FILE "vertices = PackedVector3Array(0, 0, nan)", "nan is not a finite number"},
        {"bad.tres", MESH_FILE CORNERS "[PoolIntArray(0, 1, 3)]", "line 4: polygon 0: the index 3 is out of range"},
        {"bad.tres", MESH_FILE CORNERS "[PoolIntArray(0, 1, -1)]", "out of range"},
        {"bad.tres", MESH_FILE CORNERS "[PoolIntArray(0, 1 2)]", "not the number of a vertex"},
        {"bad.obj", "v 0 0 0\nv 1 0 0\nf 1 2", "2 corners"},
        {"bad.tscn", SCENE "[node]\n" REGION("R") "transform = Transform3D(1)", "transform must be of its usual type"},
        {"bad.tscn", SCENE "[node]\n" REGION("R") AT("1e39", "0"), "32-bit float"},
        {"bad.tscn", TSCN EXTERNAL("m", "mesh.res") "[node]\n" REGION("R"), "cannot find res://mesh.res"},
        {"bad.obj", VERTICES, "no line starts with \"f\""},
        {"bad.obj", VERTICES "f 0 1 2", "line 4: the index 0 is out of range"},
        {"bad.obj", VERTICES "f 1 2 -4", "out of range"},
        {"bad.obj", "v 0,5 0 0", "0,5 is not a finite number"},
        {"bad.res", "RSRC", "binary"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(network_load(put_godot(cases[i][0], cases[i][1]), &error));
        assert_contains(error->message, cases[i][2]);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/mesh-worlds/regions-and-instances", test_regions_and_instances);
    g_test_add_func("/mesh-worlds/joins", test_joins);
    g_test_add_func("/mesh-worlds/stale-doors", test_stale_doors);
    g_test_add_func("/mesh-worlds/doors-to-other-inputs", test_doors_to_other_inputs);
    g_test_add_func("/mesh-worlds/bad-meshes", test_bad_meshes);
    return g_test_run();
}
