// Bad input and failed writes get one line and exit code 2 from the commands, and nothing is lost.
#include "tests/support/support.h"

#define NETWORK(points, edges) \
    "{\"format\":1,\"worlds\":[{\"name\":\"a\",\"points\":[" points "]}],\"edges\":[" edges "]}"
#define MAP(cells) "{\"info\":{\"width\":100,\"height\":100},\"cells\":{\"cells\":[" cells "]}}"

static void assert_script_refused(const char *script, const char *message) {
    g_autoptr(Run) run = run_shell(script);
    assert_refused(run, message);
}

static void put_good_inputs(void) {
    put_text("room.pgm", "P2 2 1 1\n0 1\n");
    put_text("map.json", MAP("{\"p\":[1,1]},{\"p\":[50,50]}"));
    put_text("clicks.csv", "x,y\n0,0\n");
}

static void test_bad_files(void) {
    static const struct {
        const char *problem, *name, *text, *message;
    } files[] = {
        {"walkable", "a.pgm", "P5 32768 32768 255\n12", "a.pgm: byte 21: the file ends before its 32768x32768 pixels"},
        {"walkable", "a.pgm", "P5 32769 1 255\n", "past the limit of 32,768 pixels a side"},
        {"walkable", "a.png", "\x89PNG\r\n\x1a\n", "a.png: byte 8: damaged PNG"},
        {"walkable", "a.crm", "\x1d", "a.crm: byte 0, in the version"},
        {"raster", "a.json", MAP("{\"p\":[1,NaN]}"),
         "a.json: line 1, column 62: cells.cells[0].p[1] is not valid JSON at `NaN]"},
        {"raster", "a.json", MAP("{\"p\":[1,1],\"c\":[7]}"), "a.json: cell 0: neighbour 7 is out of range"},
        {"snap", "a.json", "{\"format\":1,\"wor", "a.json: line 1, column 16: the file ends too early"},
        {"snap", "a.json", "\xff\xfe{", "a.json: this is UTF-16 text; save the file as UTF-8"},
        {"route", "a.json", NETWORK("[0,0,0]", "[0,1,1]"), "a.json: edges[0]: there is no node 1"},
        {"route", "a.json", NETWORK("[0,0,0]", "[0,0,-1]"), "a.json: edges[0]: the cost -1 is negative"},
        {"route", "a.map", "height 2\rwidth 1\rmap\r.\r\xe9", "a.map: line 5: column 1 is not one of the terrains"},
        {"route", "a.obj", "v 0 0 0\nf 1 2 3\n", "a.obj: line 2: the index 2 is out of range"},
        {"route", "a.tscn",
         "[gd_scene format=3]\n[ext_resource path=\"a.tscn\" id=\"1\"]\n[node name=\"a\" instance=ExtResource(\"1\")]",
         "a.tscn: line 3: a circular reference"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        const char *path = put_text(files[i].name, files[i].text);
        g_autoptr(Run) verify = RUN_ISOBENCH("verify", files[i].problem, path);
        assert_refused(verify, files[i].message);
        g_autoptr(Run) bench = RUN_ISOBENCH("bench", files[i].problem, path, "-o", "results");
        assert_refused(bench, files[i].message);
        g_assert_false(g_file_test("results", G_FILE_TEST_EXISTS));
    }
}

static void test_little_memory(void) {
    put_good_inputs();
    g_autoptr(Run) start = run_shell("ulimit -v 1048576; isobench --version");
    if (strstr(start->err, "Sanitizer") != NULL) {
        g_test_skip("a sanitizer needs more address space");
        return;
    }
    assert_exit(start, 0);
    assert_script_refused("ulimit -v 1048576; isobench solve raster map.json --variant scanline --scale 400 -o out",
                          "out of memory");
    assert_script_refused("ulimit -v 1048576; isobench map map.json --scale 400 --export out", "out of memory");
    assert_script_refused("ulimit -v 1048576; isobench generate room --size 32768x32768 -o -", "out of memory");
    assert_script_refused("ulimit -v 131072; isobench solve walkable /dev/zero --variant spiral", "out of memory");
    assert_script_refused("isobench generate room --size 8192x8192 --style floor -o large.pgm; ulimit -v 131072;"
                          "isobench verify walkable large.pgm --variant feature-map --queries clicks.csv --threads 1",
                          "out of memory");
    assert_script_refused("ulimit -s 8192 -v 1048576; isobench verify raster map.json --variant scanline --scale 50"
                          " --threads 256",
                          "out of memory");
    g_assert_false(g_file_test("out", G_FILE_TEST_EXISTS));
    g_autoptr(Run) ordinary = run_shell("ulimit -v 1048576; isobench verify raster map.json --variant scanline");
    assert_exit(ordinary, 0);
}

static void test_inputs_are_not_overwritten(void) {
    put_good_inputs();
    assert_script_refused("isobench solve walkable room.pgm --variant spiral -o ./room.pgm", "also an input");
    assert_script_refused("isobench solve walkable room.pgm --variant spiral --queries clicks.csv -o clicks.csv",
                          "also an input");
    assert_script_refused("isobench map map.json --export map.json", "also an input");
    assert_script_refused("isobench map map.json --at clicks.csv -o clicks.csv", "also an input");
}

static void test_full_disk(void) {
    static const char *const commands[] = {
        "solve walkable room.pgm --variant spiral -o disk/old.pgm",
        "map map.json --export disk/old.pgm",
        "generate room -o disk/old.pgm",
        "generate map --cells 100 -o disk/new.json.gz",
        "generate network --nodes 100 -o disk/new.json",
    };
    put_good_inputs();
    put_text("disk/old.pgm", "old");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autofree char *script = g_strconcat("ulimit -f 1; isobench ", commands[i], NULL);
        g_autoptr(Run) run = run_shell(script); // it also warns of peers, which find no room for their copies
        assert_exit(run, 2);
        assert_contains(run->err, "isobench: error: disk/");
        g_assert_true(g_str_has_suffix(run->err, "cannot write: File too large\n"));
    }
    g_autoptr(Run) left = run_shell("ls -A disk; cat disk/old.pgm");
    g_assert_cmpstr(left->out, ==, "old.pgm\nold");
    // verify prints as it goes, so the failure lies far back when it is reported.
    assert_script_refused("isobench verify walkable room.pgm --variant spiral --queries clicks.csv >/dev/full",
                          "standard output: cannot write: No space left on device");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/bad-input/bad-files", test_bad_files);
    g_test_add_func("/bad-input/little-memory", test_little_memory);
    g_test_add_func("/bad-input/inputs-are-not-overwritten", test_inputs_are_not_overwritten);
    g_test_add_func("/bad-input/full-disk", test_full_disk);
    return g_test_run();
}
