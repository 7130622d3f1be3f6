// What can be known of the packed resource without an engine.
#include "datasets/godot/file.h"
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

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/packed/inside-a-project", test_inside_a_project);
    g_test_add_func("/packed/other-files-stay", test_other_files_stay);
    g_test_add_func("/packed/empty-worlds", test_empty_worlds);
    return g_test_run();
}
