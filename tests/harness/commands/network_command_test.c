#include "datasets/common/output.h"
#include "datasets/common/picture.h"
#include "tests/support/support.h"

#include <png.h>

static const char *inn(void) {
    return source_path("datasets/samples/inn");
}

static void convert(const char *input, const char *output) {
    g_autoptr(Run) run = RUN_ISOBENCH("network", input, "-o", output);
    assert_exit(run, 0);
    g_assert_cmpstr(run->err, ==, "");
}

static char *solve(const char *input) {
    g_autoptr(Run) run = RUN_ISOBENCH("solve", "route", input, "--variant", "dijkstra", "--queries",
                                      source_path("datasets/samples/inn/routes.csv"));
    assert_exit(run, 0);
    return g_steal_pointer(&run->out);
}

static void test_known_route_in_every_form(void) {
    g_autofree char *direct = solve(inn());
    assert_contains(direct, "\n16,");
    assert_contains(direct, "\n6,");
    convert(inn(), "inn.JSON");
    convert("inn.JSON", "new/dörr folder/");
    g_autofree char *from_json = solve("inn.JSON");
    g_autofree char *from_folder = solve("new/dörr folder");
    g_assert_cmpstr(from_json, ==, direct);
    g_assert_cmpstr(from_folder, ==, direct);
}

static void test_counts(void) {
    g_autoptr(Run) run = RUN_ISOBENCH("network", inn(), "--json");
    assert_exit(run, 0);
    static const char *const counts[] = {"\"worlds\": 2,", "\"nodes\": 36,", "\"edges\": 51,", "\"portals\": 1,",
                                         "\"islands\": 1,"};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        assert_contains(run->out, counts[i]);
    }
    g_autoptr(Run) piped = RUN_ISOBENCH("network", inn(), "-o", "-");
    g_assert_true(g_str_has_prefix(piped->out, "{\"format\":1,") && strstr(piped->out, "islands") == NULL);
}

static void test_each_warning_once(void) {
    put_text("odd.json", "{\"format\":1,\"worlds\":[{\"name\":\"b\",\"points\":[[0,0,0],[1,0,0]]},"
                         "{\"name\":\"a\",\"points\":[[0,0,0]]}],\"edges\":[[0,0,1],[1,1,1]],\"arcs\":[[2,0,0]]}");
    g_autoptr(Run) run = RUN_ISOBENCH("network", "odd.json", "-o", "odd");
    assert_exit(run, 0);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(run->err), "\n", -1);
    g_assert_cmpuint(g_strv_length(lines), ==, 4);
    assert_contains(lines[0], "not in the order of their names");
    assert_contains(lines[1], "self-loop, on which the search of Skelerealms can hang (2 in all)");
    assert_contains(lines[2], "unreachable from here: \"a\"");
    assert_contains(lines[3], "one-way door");
}

static void test_names_stay_in_the_folder(void) {
    static const char *const names[] = {"../out", "a/b", "..", ".hidden", "a\\\\b", "a\\nb"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *text =
            g_strdup_printf("{\"format\":1,\"worlds\":[{\"name\":\"%s\",\"points\":[]}]}", names[i]);
        g_autoptr(Run) run = RUN_ISOBENCH("network", put_text("names.json", text), "-o", "named");
        assert_refused(run, "cannot name a file");
        g_assert_false(g_file_test("named", G_FILE_TEST_EXISTS) || g_file_test("out.tres", G_FILE_TEST_EXISTS));
    }
}

static void test_only_untouched_output_is_replaced(void) {
    put_text("again/.gitkeep", "");
    convert(inn(), "again");
    convert(put_text("cell.map", "height 1\nwidth 1\nmap\n."), "again");
    g_assert_false(g_file_test("again/yard.tres", G_FILE_TEST_EXISTS));
    g_assert_true(g_file_test("again/.gitkeep", G_FILE_TEST_EXISTS));

    static const char *const touched[] = {"again/yard.tres", "again/notes.txt", "again/portals/.notes"};
    for (size_t i = 0; i < G_N_ELEMENTS(touched); i++) {
        remove_folder("again");
        convert(inn(), "again");
        put_text(touched[i], "mine");
        g_autoptr(Run) run = RUN_ISOBENCH("network", inn(), "-o", "again");
        assert_refused(run, "choose a new or empty one");
        g_autofree char *kept = get_text(touched[i]);
        g_assert_cmpstr(kept, ==, "mine");
    }
    g_autoptr(Run) onto_file = RUN_ISOBENCH("network", inn(), "-o", "cell.map");
    assert_refused(onto_file, "-o takes a .json file, or a folder");
}

static void assert_no_room(const char *output) {
    g_autoptr(Run) run = run_program((const char *const[]){"sh", "-c", "ulimit -f 2 && exec \"$@\"", "sh",
                                                           program_path(), "network", inn(), "-o", output, NULL});
    assert_refused(run, "cannot write");
}

static void test_failed_write_leaves_all_as_it_was(void) {
    assert_no_room("full");
    g_assert_false(g_file_test("full", G_FILE_TEST_EXISTS));
    convert(inn(), "full");
    assert_no_room("full");
    g_autofree char *routes = solve("full");
    assert_contains(routes, "\n16,");
}

static size_t count_pixels(const char *path, Colour colour) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    g_assert_true(png_image_begin_read_from_file(&image, path));
    image.format = PNG_FORMAT_RGB;
    const size_t bytes = (size_t)image.width * image.height * 3;
    g_autofree uint8_t *rgb = g_malloc(bytes);
    g_assert_true(png_image_finish_read(&image, NULL, rgb, 0, NULL));
    size_t count = 0;
    for (size_t i = 0; i < bytes; i += 3) {
        count += ((Colour)rgb[i] << 16 | (Colour)rgb[i + 1] << 8 | rgb[i + 2]) == colour;
    }
    return count;
}

static void test_picture(void) {
    // Two islands, whose areas are as 4 to 1.
    convert(put_text("two.obj", "v 0 0 0\nv 8 0 0\nv 8 0 4\nv 0 0 4\nv 0 0 6\nv 4 0 6\nv 0 0 10\nf 1 2 3 4\nf 5 6 7\n"),
            "two.PNG");
    const double largest = (double)count_pixels("two.PNG", colour_mix(COLOUR_SKY, COLOUR_WHITE, 0.5));
    const double other = (double)count_pixels("two.PNG", colour_mix(COLOUR_ORANGE, COLOUR_WHITE, 0.5));
    g_assert_cmpfloat_with_epsilon(largest / other, 4, 0.1);
    g_assert_cmpuint(count_pixels("two.PNG", COLOUR_VERMILION), ==, 0);

    const char *routes = source_path("datasets/samples/inn/routes.csv");
    g_autoptr(Run) run = RUN_ISOBENCH("network", inn(), "--queries", routes, "-o", "inn.png");
    assert_exit(run, 0);
    g_assert_cmpuint(count_pixels("inn.png", COLOUR_VERMILION), >, 1000);
    g_assert_cmpuint(count_pixels("inn.png", colour_mix(COLOUR_ORANGE, COLOUR_WHITE, 0.5)), ==, 0);
    g_autoptr(Run) no_picture = RUN_ISOBENCH("network", inn(), "--queries", routes);
    assert_refused(no_picture, "needs -o NAME.png");

    put_text("split.map", "height 1\nwidth 3\nmap\n.@.\n");
    put_text("split.csv", "from_world,from_x,from_y,from_z,to_world,to_x,to_y,to_z\nsplit,0,0,0,split,2,0,1e30\nsplit,"
                          "0,0,0,split,2,0,0\n");
    g_autoptr(Run) split = RUN_ISOBENCH("network", "split.map", "--queries", "split.csv", "-o", "split.png");
    assert_exit(split, 0);
    assert_contains(split->err, "there is no route for 1 of the 2 queries");
    convert(put_text("none.json", "{\"format\":1,\"worlds\":[]}"), "none.png");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/network-command/known-route-in-every-form", test_known_route_in_every_form);
    g_test_add_func("/network-command/counts", test_counts);
    g_test_add_func("/network-command/each-warning-once", test_each_warning_once);
    g_test_add_func("/network-command/names-stay-in-the-folder", test_names_stay_in_the_folder);
    g_test_add_func("/network-command/only-untouched-output-is-replaced", test_only_untouched_output_is_replaced);
    g_test_add_func("/network-command/failed-write-leaves-all-as-it-was", test_failed_write_leaves_all_as_it_was);
    g_test_add_func("/network-command/picture", test_picture);
    return g_test_run();
}
