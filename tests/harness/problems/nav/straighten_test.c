// Routes on meshes, from the command line.
#include "tests/support/support.h"

#include <string.h>

static const char *mesh_path(const char *name) {
    g_autofree char *relative = g_strconcat("tests/harness/problems/nav/meshes/", name, NULL);
    return source_path(relative);
}

static const char *put_trip(const char *trip) {
    g_autofree char *text = g_strconcat("from_world,from_x,from_y,from_z,to_world,to_x,to_y,to_z\n", trip, "\n", NULL);
    return put_text("trips.csv", text);
}

static void assert_walk(const char *input, const char *trip, const char *end_of_row, const char *warning) {
    g_autoptr(Run) run =
        RUN_ISOBENCH("solve", "route", input, "--variant", "hierarchy", "--queries", put_trip(trip), "--straighten");
    assert_exit(run, 0);
    g_assert_true(g_str_has_prefix(run->out, "cost,points,nodes,length,waypoints\n"));
    assert_contains(run->out, end_of_row);
    assert_contains(run->err, warning);
}

static void test_ends_stay_on_their_side_of_a_wall(void) {
    g_autoptr(Run) saved = RUN_ISOBENCH("network", mesh_path("wall.tscn"), "-o", "wall.json");
    assert_exit(saved, 0);
    const char *const inputs[] = {mesh_path("wall.tscn"), "wall.json"};
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++) {
        assert_walk(inputs[i], "wall,19,0,10,wall,2,0,10", ",17,wall:19:0:10 wall:2:0:10\n", "");
        assert_walk(inputs[i], "wall,19,0,10,wall,23,0,10", "\n,,,,\n", "");
    }
}

static void test_commands_get_moved_ends_and_no_mesh(void) {
    put_text("spy.sh", "cp \"$1\" seen.json; cp \"$2\" seen.csv; printf 'cost,points,nodes\\n,,\\n'\n");
    g_autoptr(Run) run = RUN_ISOBENCH("solve", "route", mesh_path("wall.tscn"), "--command", "bash spy.sh", "--queries",
                                      put_trip("wall,19,0,10,wall,2,0,10"));
    assert_exit(run, 0);
    g_autofree char *input = get_text("seen.json");
    g_assert_true(g_str_has_prefix(input, "{\"format\":1,") && strstr(input, "mesh") == NULL);
    g_autoptr(Run) bare = RUN_ISOBENCH("solve", "route", "seen.json", "--variant", "dijkstra", "--queries", "seen.csv");
    g_autoptr(Run) meshed =
        RUN_ISOBENCH("solve", "route", mesh_path("wall.tscn"), "--variant", "dijkstra", "--queries", "trips.csv");
    g_assert_null(strstr(bare->out, ",,"));
    g_assert_cmpstr(bare->out, ==, meshed->out);
}

static void test_floors_links_and_gaps(void) {
    assert_walk(mesh_path("floor.tres"), "floor,1,0,1,floor,4,0,5", ",5,floor:1:0:1 floor:4:0:5\n", "");
    assert_walk(mesh_path("link.tscn"), "link,1,0,1,link,6,0,1", ",5,link:1:0:1 link:6:0:1\n", "");
    assert_walk(mesh_path("gap.tscn"), "gap,1,0,1,gap,3,0,1", ",2,gap:1:0:1 gap:3:0:1\n", "");
    g_autofree char *text = get_text(mesh_path("link.tscn"));
    g_autoptr(GString) loose = g_string_new(text);
    g_string_replace(loose, "Vector3(6, 0, 1)", "Vector3(6, 2, 1)", 1);
    assert_walk(put_text("link.tscn", loose->str), "link,1,0,1,link,6,0,1", "\n,,,,\n", "link is left out");
    g_autofree char *one_way = g_strconcat(text, "bidirectional = false\n", NULL);
    assert_walk(put_text("link.tscn", one_way), "link,6,0,1,link,1,0,1", "\n,,,,\n", "");
}

static void test_without_a_mesh(void) {
    put_text("odd.json", "{\"format\":1,\"worlds\":[{\"name\":\"-a b:c\",\"points\":[[0,0,0],[3,0,4]]}],"
                         "\"edges\":[[0,1,9]]}");
    assert_walk("odd.json", "-a b:c,0,0,1,-a b:c,3,0,3", "9,2,0 1,5,%2Da%20b%3Ac:0:0:0 %2Da%20b%3Ac:3:0:4\n",
                "no navigation mesh");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/straighten/ends-stay-on-their-side-of-a-wall", test_ends_stay_on_their_side_of_a_wall);
    g_test_add_func("/straighten/commands-get-moved-ends-and-no-mesh", test_commands_get_moved_ends_and_no_mesh);
    g_test_add_func("/straighten/floors-links-and-gaps", test_floors_links_and_gaps);
    g_test_add_func("/straighten/without-a-mesh", test_without_a_mesh);
    return g_test_run();
}
