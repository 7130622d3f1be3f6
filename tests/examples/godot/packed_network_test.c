// What can be known of the packed resource without an engine.
#include "datasets/godot/file.h"
#include "datasets/networks/packed/packed.h"
#include "tests/datasets/networks/network_checks.h"
#include "tests/support/support.h"

static void test_inside_a_project(void) {
    run_free(run_program((const char *const[]){"cp", "-r", source_path("datasets/samples/inn"), "game", NULL}));
    g_autoptr(Run) first = RUN_ISOBENCH("network", "game", "-o", "game/network.res");
    assert_exit(first, 0);
    g_autoptr(Run) again = RUN_ISOBENCH("network", "game", "-o", "game/network.res");
    assert_exit(again, 0);
    g_assert_cmpstr(again->out, ==, first->out);
    g_assert_cmpstr(again->err, ==, first->err);
    g_autoptr(GodotFile) file = godot_file_read("game/network.res", NULL);
    assert_contains(file->text, "res://addons/isobench/iso_network.gd");
    assert_contains(file->text, "PackedStringArray(\"inn\",\"yard\")");
}

static void test_other_files_stay(void) {
    g_autoptr(Run) run =
        RUN_ISOBENCH("network", source_path("datasets/samples/inn"), "-o", put_text("mesh.res", "RSRC"));
    assert_refused(run, "is not replaced");
    g_autofree char *text = get_text("mesh.res");
    g_assert_cmpstr(text, ==, "RSRC");
}

static void test_empty_worlds(void) {
    g_autoptr(Run) none = RUN_ISOBENCH("network", put_text("a.json", "{\"format\":1,\"worlds\":[]}"), "-o", "a.res");
    assert_exit(none, 0);
    g_autoptr(Run) one = RUN_ISOBENCH("network", source_path("tests/datasets/networks/format_1.json"), "-o", "a.res");
    assert_exit(one, 0);
}

static void test_read_back(void) {
    static const char *const inputs[] = {"datasets/samples/inn", "tests/datasets/cases/godot/costs",
                                         "tests/datasets/cases/godot/flat",
                                         "tests/harness/problems/nav/meshes/link.tscn"};
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++) {
        g_auto(Loaded) source = LOAD(source_path(inputs[i]));
        g_assert_true(packed_write(source.network, "back.res", NULL));
        g_auto(Loaded) back = LOAD("back.res");
        assert_same_network(source.network, back.network);
    }
    assert_load_fails(source_path("tests/examples/godot/format_1.res"), "give what it was packed from");
}

// The builder wrote this sample from datasets/samples/inn. It must go on working when the format changes.
static void test_format_2(void) {
    g_auto(Loaded) scenes = LOAD(source_path("datasets/samples/inn"));
    g_auto(Loaded) built = LOAD(source_path("tests/examples/godot/format_2.tres"));
    assert_same_network(scenes.network, built.network);
    static const char *const faults[][3] = {
        {"format = 2", "format = 3", "not of a format up to 2"},
        {"\ncorners = PackedInt32Array(0,", "\ncorners = PackedInt32Array(99,", "corners is damaged"},
        {"corner_starts = PackedInt32Array(0, 4,", "corner_starts = PackedInt32Array(0, 1,",
         "corner_starts is damaged"},
        {"door_worlds = PackedInt32Array(0,", "door_worlds = PackedInt32Array(2,", "door_worlds is damaged"},
        {"region_costs =", "other =", "region_costs is damaged"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autofree char *sample = get_text(source_path("tests/examples/godot/format_2.tres"));
        g_autoptr(GString) text = g_string_new(sample);
        g_string_replace(text, faults[i][0], faults[i][1], 1);
        assert_load_fails(put_text("fault.tres", text->str), faults[i][2]);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/packed/inside-a-project", test_inside_a_project);
    g_test_add_func("/packed/other-files-stay", test_other_files_stay);
    g_test_add_func("/packed/empty-worlds", test_empty_worlds);
    g_test_add_func("/packed/read-back", test_read_back);
    g_test_add_func("/packed/format-2", test_format_2);
    return g_test_run();
}
