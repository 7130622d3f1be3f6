#include "tests/support/support.h"

#include <png.h>

// Two cells on a canvas of 4 x 2: the left half is cell 0, but for the pixel (1, 1).
#define MAP "a map.JSON"
static const char map_text[] =
    "{'info':{'width':4,'height':2},'cells':{'cells':["
    "{'p':[0,0],'biome':9,'culture':0,'religion':0,'state':0,'h':0,'r':0},"
    "{'p':[2,1],'biome':1,'culture':2,'religion':3,'state':130,'h':100,'r':8}],"
    "'biomes':[{'i':1,'name':'Fen, wet','color':'#102030'},{'i':9,'name':'Sea','color':'#0000ff'}],"
    "'states':[{'i':0,'name':'Nobody','color':'#ffffff'},{'i':130,'name':'=1+1','color':'#ff0000'}],"
    "'rivers':[{'i':8,'name':'Éa'}]}}";

#define HEADER "x,y,cell,biome,culture,religion,state,height,burg,province,river,feature,packed"

static void test_at(void) {
    g_autoptr(Run) run = RUN_ISOBENCH("map", MAP, "--at", put_text("at.csv", "Y;X\r\n0;0\r\n1,0;3\r\n0;4\r\n"));
    assert_exit(run, 0);
    g_assert_cmpstr(run->out, ==,
                    HEADER "\n0,0,0,9,0,0,0,0,-1,-1,0,-1,2415919104\n"
                           "3,1,1,1,2,3,130,100,-1,-1,8,-1,272679268\n"
                           "4,0,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1\n");
    assert_contains(run->err, "warning: " MAP ": the packed word cannot hold all ids (state above 127 in 1 cell)");
    g_assert_cmpstr(strchr(run->err, '\n'), ==, "\n");
}

static void test_names(void) {
    g_autoptr(Run) run = RUN_ISOBENCH("map", MAP, "--scale", "10", "--names", "--at", put_text("at.csv", "x,y\n39,19"));
    assert_exit(run, 0);
    assert_contains(run->out, HEADER ",biome_name,culture_name,religion_name,state_name,burg_name,province_name,"
                                     "river_name,feature_name\n");
    assert_contains(run->out, ",\"Fen, wet\",,,'=1+1,,,Éa,\n");
}

static void test_estimate_needs_no_bitmap(void) {
    g_autoptr(Run) run = RUN_ISOBENCH("map", MAP, "--estimate", "--scale", "100000", "--size", "5x3");
    assert_exit(run, 0);
    assert_contains(run->out, "\ntotal,600000000008,559 GiB\n");
    assert_contains(run->out, "\ntotal with all four arrays,600000000040,");
}

static void assert_image(const char *layer, uint32_t left, uint32_t right) {
    g_autoptr(Run) run = RUN_ISOBENCH("map", MAP, "--image", layer, "-o", "layer.png");
    assert_exit(run, 0);
    png_image image = {.version = PNG_IMAGE_VERSION};
    uint8_t rgb[8][3];
    g_assert_true(png_image_begin_read_from_file(&image, "layer.png"));
    g_assert_true(image.width == 4 && image.height == 2 && image.format == PNG_FORMAT_RGB);
    g_assert_true(png_image_finish_read(&image, NULL, rgb, 0, NULL));
    g_assert_cmphex((uint32_t)(rgb[0][0] << 16 | rgb[0][1] << 8 | rgb[0][2]), ==, left);
    g_assert_cmphex((uint32_t)(rgb[7][0] << 16 | rgb[7][1] << 8 | rgb[7][2]), ==, right);
}

static void test_images(void) {
    assert_image("biome", 0x0000ff, 0x102030);
    assert_image("States", 0x000000, 0xff0000);
    assert_image("height", 0x000000, 0xffffff);
    assert_image("river", 0x000000, 0xffffff);
    assert_image("cells", 0x9e3779, 0x3c6ef2);
}

static int32_t *read_cells(const char *path, size_t count) {
    char *bytes = NULL;
    size_t length = 0;
    g_assert_true(g_file_get_contents(path, &bytes, &length, NULL));
    g_assert_cmpuint(length, ==, count * sizeof(int32_t));
    return (int32_t *)(void *)bytes;
}

static void test_export(void) {
    g_autoptr(Run) run = RUN_ISOBENCH("map", MAP, "--export", "rows.bin");
    assert_exit(run, 0);
    assert_contains(run->err, "4 x 2");
    g_autofree int32_t *cells = read_cells("rows.bin", 8);
    const int32_t expected[] = {0, 0, 1, 1, 0, 1, 1, 1};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        g_assert_cmpint(GINT32_FROM_LE(cells[i]), ==, expected[i]);
    }
}

static void test_importer_size(void) {
    put_text("tall.json", "{\"info\":{\"width\":4,\"height\":5},\"cells\":{\"cells\":[{\"p\":[2,0]},{\"p\":[2,4]}]}}");
    g_autoptr(Run) truncated = run_shell("isobench map tall.json --scale 0.7 --export tall.bin --column-major");
    assert_contains(truncated->err, "expects 3 x 4 pixels, which --importer-size gives");
    g_autoptr(Run) run =
        run_shell("isobench map tall.json --scale 0.7 --export tall.bin --column-major --importer-size");
    assert_exit(run, 0);
    g_assert_null(strstr(run->err, "warning"));
    g_autofree int32_t *cells = read_cells("tall.bin", 3 * 4);
    for (size_t i = 0; i < 3 * 4; i++) {
        g_assert_cmpint(GINT32_FROM_LE(cells[i]), ==, i % 4 >= 2);
    }
}

static void test_generated_map_by_columns(void) {
    g_autoptr(Run) made = RUN_ISOBENCH("generate", "map", "--cells", "200", "--size", "37x21", "-o", "made.json");
    g_autoptr(Run) by_rows = RUN_ISOBENCH("map", "made.json", "--export", "rows.bin");
    g_autoptr(Run) by_columns = RUN_ISOBENCH("map", "made.json", "--export", "columns.bin", "--column-major");
    assert_exit(made, 0);
    assert_exit(by_rows, 0);
    assert_exit(by_columns, 0);
    g_autofree int32_t *rows = read_cells("rows.bin", 37 * 21);
    g_autofree int32_t *columns = read_cells("columns.bin", 37 * 21);
    for (size_t i = 0; i < 37 * 21; i++) {
        g_assert_cmpint(columns[i % 37 * 21 + i / 37], ==, rows[i]);
    }
}

static void test_refusals(void) {
    put_text("half.csv", "x,y\n1,1\n1.5,1\n");
    const struct {
        Run *run;
        const char *message;
    } cases[] = {
        {RUN_ISOBENCH("map", MAP), "exactly one of"},
        {RUN_ISOBENCH("map", MAP, "--estimate", "--export", "out"), "exactly one of"},
        {RUN_ISOBENCH("map", MAP, "--image", "cells"), "needs -o"},
        {RUN_ISOBENCH("map", MAP, "--image", "town", "-o", "out"), "biome, culture"},
        {RUN_ISOBENCH("map", MAP, "--image", "burg", "-o", "out"), "its cells have no burg"},
        {RUN_ISOBENCH("map", MAP, "--image", "cells", "--scale", "0.1", "-o", "out"), "no pixels"},
        {RUN_ISOBENCH("map", MAP, "--export", "out", "--scale", "0"), "--scale"},
        {RUN_ISOBENCH("map", MAP, "--export", "out", "--scale", "20000"), "limit of 2^31 pixels"},
        {RUN_ISOBENCH("map", MAP, "--export", "/dev/full"), "No space left"},
        {RUN_ISOBENCH("map", MAP, "--at", "half.csv", "-o", "out"), "half.csv: line 3: x is \"1.5\""},
        {RUN_ISOBENCH("map", "absent.map", "--estimate"), "absent.map: No such file"},
        {RUN_ISOBENCH("generate", "map", "--cells", "0", "-o", "out"), "--cells"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_refused(cases[i].run, cases[i].message);
        run_free(cases[i].run);
    }
    g_assert_false(g_file_test("out", G_FILE_TEST_EXISTS));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_autofree char *json = g_strdelimit(g_strdup(map_text), "'", '"');
    put_text(MAP, json);
    g_test_add_func("/map-command/at", test_at);
    g_test_add_func("/map-command/names", test_names);
    g_test_add_func("/map-command/estimate-needs-no-bitmap", test_estimate_needs_no_bitmap);
    g_test_add_func("/map-command/images", test_images);
    g_test_add_func("/map-command/export", test_export);
    g_test_add_func("/map-command/generated-map-by-columns", test_generated_map_by_columns);
    g_test_add_func("/map-command/refusals", test_refusals);
    g_test_add_func("/map-command/importer-size", test_importer_size);
    return g_test_run();
}
