// Files from other people and programs give the right answer, or a message that names the cause.
#include "tests/support/support.h"

#define LFS_POINTER "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1234\n"
#define SOLVE_ROUTE "isobench solve route --variant dijkstra "
#define SOLVE_CORNER "printf 'x,y\\n0,0\\n' | isobench solve walkable --variant spiral --queries - "

// `warning` is NULL if there must be none.
static void assert_gives(const char *script, const char *answer, const char *warning) {
    g_autoptr(Run) run = run_shell(script);
    assert_exit(run, 0);
    assert_contains(run->out, answer);
    if (warning != NULL) {
        assert_contains(run->err, warning);
    } else {
        g_assert_cmpstr(run->err, ==, "");
    }
}

static void assert_refuses(const char *script, const char *message) {
    g_autoptr(Run) run = run_shell(script);
    assert_refused(run, message);
}

static void test_scenarios(void) {
    assert_refuses(SOLVE_ROUTE "scenario/field.map --queries scenario/big.scen",
                   "line 2: the row is for a map of 8x4, but this one is 4x2");
    assert_gives(SOLVE_ROUTE "scenario/field.map --queries scenario/blocked.scen", "cost",
                 "line 2: an end lies on a blocked cell");
    assert_gives(SOLVE_ROUTE "scenario/field.map --queries scenario/length.scen", "\n2.414",
                 "line 2: the listed length is not");
    put_text("long.scen", "version 1\n0 field.map 4 2 0 0 3 0 3\n0 field.map 4 2 0 0 2 1 3\n");
    assert_gives(SOLVE_ROUTE "scenario/field.map --queries long.scen", "\n3,", "line 3: the listed length is not");
    assert_gives(SOLVE_ROUTE "scenario/lake.map --queries scenario/lake.map.scen", "\n4,5,", NULL);
    assert_gives("isobench network scenario/lake.map --json", "\"islands\": 2", NULL);
}

static void test_lfs_pointers(void) {
    static const char *const inputs[][2] = {
        {"walkable", "a.crm"}, {"walkable", "a.png"}, {"raster", "a.json"}, {"raster", "a.json.gz"},
        {"raster", "a.map"},   {"route", "a.json"},   {"route", "a.map"},   {"route", "a.res"},
        {"route", "a.tscn"},   {"route", "a.obj"},    {"route", "a.gr"},    {"snap", "a.bin"},
        {"path", "a.map"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++) {
        g_autoptr(Run) run = RUN_ISOBENCH("verify", inputs[i][0], put_text(inputs[i][1], LFS_POINTER));
        assert_refused(run, "a Git LFS pointer");
    }
    assert_refuses(SOLVE_ROUTE "scenario/field.map --queries a.bin", "a Git LFS pointer");
    put_text("copy.c",
             "#include <isobench/function.h>\nISO_FUNCTION(a, in, out) { iso_write(out, in.data, in.size); }\n"
             "ISO_FUNCTION(b, in, out) { iso_write(out, in.data, in.size); }\n");
    assert_refuses("isobench verify function a.bin --plugin copy.c", "a Git LFS pointer");
}

static void test_bad_file_spares_its_folder(void) {
    put_text("masks/a.pgm", "P2 2 1 1\n0 1\n");
    put_text("masks/b.png", LFS_POINTER);
    put_text("masks/c.pgm", "P2 2 1 1\n1 0\n");
    put_text("masks/d.bmp", "BM");
    g_autoptr(Run) run = RUN_ISOBENCH("verify", "walkable", "masks", "--variant", "spiral", "--json");
    assert_exit(run, 2);
    assert_contains(run->err, "masks/b.png: this is a Git LFS pointer");
    assert_contains(run->err, "masks/d.bmp: ");
    assert_contains(run->out, "masks/a.pgm");
    assert_contains(run->out, "masks/c.pgm");
}

static void test_dimacs(void) {
    put_text("trip.csv", "from_world,from_x,from_y,from_z,to_world,to_x,to_y,to_z\nroad,0,0,0,road,5,0,7\n");
    assert_gives(SOLVE_ROUTE "unknown/road.gr --queries trip.csv", "\n12,3,0 1 2\n", NULL);
    assert_refuses("isobench network unknown/road.co", "the network is the .gr file");
    assert_refuses("cp unknown/road.gr . && isobench network road.gr", "needs its coordinates beside it");
    put_text("road.CO", "p aux sp co 2\r\nv 2 5 7\r\nv 1 0 0\r\n");
    put_text("road.gr", "p sp 2 3\na 1 2 9\na 1 2 4\na 1 2 30\n");
    assert_gives(SOLVE_ROUTE "road.gr --queries trip.csv", "\n4,2,0 1\n", NULL);
    static const char *const bad[][2] = {
        {"p sp 2 1\na 1 3 1\n", "line 2: the node is 3, not a whole number from 1 to 2"},
        {"p sp 2 2\na 1 2 1\n", "announces 2 rows, but there are 1"},
        {"p sp 2 1\na 1 2 -1\n", "negative"},
        {"p sp 3 0\n", "another number of nodes"},
        {"a 1 2 1\n", "line 1: not a DIMACS file"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        put_text("road.gr", bad[i][0]);
        assert_refuses("isobench network road.gr", bad[i][1]);
    }
}

// As floats, the first two nodes would be one.
static void test_large_coordinates(void) {
    put_text("road.gr", "p sp 3 4\na 1 2 4\na 2 1 4\na 2 3 900\na 3 2 900\n");
    put_text("road.co", "p aux sp co 3\nv 1 -73990001 40750000\nv 2 -73990003 40750001\nv 3 -73990901 40750000\n");
    put_text("trip.csv", "from_world,from_x,from_y,from_z,to_world,to_x,to_y,to_z\n"
                         "road,-73990003,0,40750001,road,-73990901,0,40750000\n");
    put_text("spot.csv", "world,x,y,z\nroad,-73990004,0,40750001\n");
    assert_gives(SOLVE_ROUTE "road.gr --queries trip.csv", "\n900,2,1 2\n", NULL);
    assert_gives(
        "isobench network road.gr -o road.json && isobench solve snap road.json --variant scan --queries spot.csv",
        "\n1,-73990003,0,40750001\n", NULL);
    assert_gives("isobench network road.gr -o road.labels", "road", "count from (-73990451, 0, 40750001)");
    assert_refuses("isobench network road.gr scenario/field.map", "give it alone");
    put_text("road.co", "p aux sp co 3\nv 1 -73990001 0\nv 2 -73990003 0\nv 3 73990901 0\n");
    assert_gives("isobench network road.gr", "road", "close nodes may coincide");
}

static void test_unknown_kinds(void) {
    const char *const paths[] = {"unknown/one.mesh", "unknown/tiles.tmx", "unknown/cube.3dmap",
                                 source_path("tests/fuzz/seeds/room_files/version-33.crm")};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(Run) as_network = RUN_ISOBENCH("network", paths[i]);
        assert_refused(as_network, "unknown kind of file; a network is network JSON, a Godot");
        g_autoptr(Run) as_map = RUN_ISOBENCH("map", paths[i], "--estimate");
        assert_refused(as_map, "this is no map export");
    }
}

static void test_compiled_game(void) {
    put_text("game/game.ags", "CLIB\x1a");
    put_text("game/cover.pgm", "P2 2 1 1\n0 1\n");
    assert_refuses("isobench verify walkable game", "a compiled game, whose rooms are packed; give the folder");
    assert_refuses("isobench verify walkable game/game.ags", "a compiled game");
}

static void test_room_geometry(void) {
    assert_gives(SOLVE_CORNER "geometry/oldmask --place", "x,y", "does not fit its room of 320x200");
    assert_gives("gzip geometry/oldmask/* && " SOLVE_CORNER "geometry/oldmask --place", "x,y", "its room of 320x200");
    assert_gives(SOLVE_CORNER "geometry/stale --place", "x,y", "all of the walkable area lies beyond the room's edges");
    assert_gives(SOLVE_CORNER "geometry/stale", "x,y", NULL);
}

static void test_area_numbers(void) {
    assert_gives(SOLVE_CORNER "area-200/Rooms/1", "\n7,0\n", "area numbers from 16 up are blocked");
    assert_gives(SOLVE_CORNER "area-200/Rooms/1/walkableareas.png", "\n1,0\n", NULL);
}

static void test_pgm_comment(void) {
    static const char image[] = "P5\n2 1\n255#c\n\0\1";
    put_bytes("comment.pgm", image, sizeof image - 1);
    assert_gives(SOLVE_CORNER "comment.pgm", "\n1,0\n", NULL);
}

static void test_maps(void) {
    put_text("pixels.csv", "x,y\n0,0\n7,0\n");
    assert_gives("isobench map grid-cells/grid.json --at pixels.csv | cut -d, -f3,8", "\n0,5\n1,30\n", NULL);
    assert_gives("isobench map surrogate/map.json --at pixels.csv --names", ",A\uFFFDB\uFFFDC,", NULL);
}

static void test_latin1_name(void) {
    put_text("caf\xe9.pgm", "P2 2 1 1\n0 1\n");
    g_autoptr(Run) run = run_shell("isobench bench walkable caf*.pgm --variant spiral --threads 1 --quick -o latin1 >&2"
                                   " && cat latin1/*.csv latin1/*.json latin1/*.md");
    assert_exit(run, 0);
    assert_contains(run->out, "caf\uFFFD");
    g_assert_true(g_utf8_validate(run->out, -1, NULL));
    put_text("caf\xe9.map", "height 1\nwidth 1\nmap\n.\n");
    assert_gives("isobench network caf*.map -o -", "\"caf\uFFFD\"", NULL);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_autoptr(Run) copy =
        run_program((const char *const[]){"cp", "-R", source_path("tests/datasets/cases/other/."), ".", NULL});
    assert_exit(copy, 0);
    g_test_add_func("/other-files/scenarios", test_scenarios);
    g_test_add_func("/other-files/lfs-pointers", test_lfs_pointers);
    g_test_add_func("/other-files/bad-file-spares-its-folder", test_bad_file_spares_its_folder);
    g_test_add_func("/other-files/dimacs", test_dimacs);
    g_test_add_func("/other-files/large-coordinates", test_large_coordinates);
    g_test_add_func("/other-files/unknown-kinds", test_unknown_kinds);
    g_test_add_func("/other-files/compiled-game", test_compiled_game);
    g_test_add_func("/other-files/room-geometry", test_room_geometry);
    g_test_add_func("/other-files/area-numbers", test_area_numbers);
    g_test_add_func("/other-files/pgm-comment", test_pgm_comment);
    g_test_add_func("/other-files/maps", test_maps);
    g_test_add_func("/other-files/latin1-name", test_latin1_name);
    return g_test_run();
}
