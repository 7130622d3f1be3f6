#include "datasets/common/source.h"
#include "tests/support/support.h"

#include <unistd.h>
#include <zlib.h>

static void assert_unreadable(const char *path, const char *cause) {
    g_autoptr(GError) error = NULL;
    size_t length = 0;
    g_assert_null(read_text(path, &length, &error));
    g_assert_true(g_str_has_prefix(error->message, path));
    assert_contains(error->message, cause);
}

static void put_gzip(const char *path, const char *text) {
    gzFile file = gzopen(path, "wb");
    gzputs(file, text);
    g_assert_cmpint(gzclose(file), ==, Z_OK);
}

static void test_plain_and_gzipped(void) {
    static const size_t lengths[] = {0, 1, 65535, 65536, 65537};
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        g_autofree char *text = g_strnfill(lengths[i], 'a');
        put_gzip("packed", text);
        size_t plain_length = 1, packed_length = 1;
        g_autofree char *plain = read_text(put_text("plain é.txt", text), &plain_length, NULL);
        g_autofree char *packed = read_text("packed", &packed_length, NULL);
        g_assert_true(plain_length == lengths[i] && g_strcmp0(plain, text) == 0);
        g_assert_true(packed_length == lengths[i] && g_strcmp0(packed, text) == 0);
    }
    size_t length = 0;
    g_autofree char *marked = read_text(put_text("marked", "\xef\xbb\xbfxy"), &length, NULL);
    g_assert_true(length == 2 && g_strcmp0(marked, "xy") == 0);
}

static void test_unreadable_files(void) {
    assert_unreadable("absent", "No such file");
    assert_unreadable(".", "Is a directory");
    assert_unreadable(put_text("latin", "a\nb\xe9\n"), "line 2: not UTF-8");
    g_assert_cmpint(truncate(put_text("huge", ""), (off_t)3 << 30), ==, 0);
    assert_unreadable("huge", "limit of 2 GiB");

    put_gzip("whole", "some text that is long enough to cut");
    g_autofree char *bytes = NULL;
    size_t length = 0;
    g_assert_true(g_file_get_contents("whole", &bytes, &length, NULL));
    assert_unreadable(put_bytes("cut", bytes, length - 10), "truncated");
    bytes[length - 6] ^= 1;
    assert_unreadable(put_bytes("flipped", bytes, length), "corrupt");
}

static void test_names(void) {
    g_assert_true(has_extension("a/B.JSON.Gz", ".json"));
    g_assert_false(has_extension("a.json/b", ".json"));
    put_text("folder/b", "");
    put_text("folder/.hidden", "");
    put_text("folder/Z", "");
    g_autoptr(GPtrArray) paths = list_folder("folder", NULL);
    g_assert_cmpuint(paths->len, ==, 2);
    g_assert_cmpstr(paths->pdata[0], ==, "folder/Z");
    g_assert_null(list_folder("folder/b", NULL));
}

static void test_relative_paths(void) {
    static const char *const cases[][3] = {{"/no/a/b", "/no/a", "b"},
                                           {"/no/a", "/no/a/b/c", "../.."},
                                           {"/no/ab", "/no/a", "../ab"},
                                           {"/no/a", "/no/a/", "."},
                                           {"/no", "/", "no"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *way = relative_path(cases[i][0], cases[i][1]);
        g_assert_cmpstr(way, ==, cases[i][2]);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/source/plain-and-gzipped", test_plain_and_gzipped);
    g_test_add_func("/source/unreadable-files", test_unreadable_files);
    g_test_add_func("/source/names", test_names);
    g_test_add_func("/source/relative-paths", test_relative_paths);
    return g_test_run();
}
