#include "datasets/maps/map.h"
#include "tests/support/support.h"

typedef struct Sample {
    const char *name;
    uint32_t cells;
    double width, height;
    const char *size; // where the file has none
} Sample;

static const Sample samples[] = {
    {"fmg-1k", 930, 1536, 730, NULL},
    {"fmg-1k-packcells", 930, 1536, 730, NULL},
    {"fmg-5k-manystates", 3820, 1920, 1080, NULL},
    {"fmg-10k", 5547, 1920, 1080, NULL},
    {"fmg-30k", 10156, 3840, 2160, NULL},
    {"fmg-100k-packcells", 51328, 1920, 1080, NULL},
    {"v199-5k", 3061, 1535, 703, NULL},
    {"v197-mones", 877, 1832, 999, NULL},
    {"v190-10k", 5972, 1536, 730, "--size=1536x730"},
};

static const char *sample_path(const char *name) {
    return real_data_path("maps/%s.json.gz", name);
}

// The header and this map's rows, without the first column.
static char *golden_lookups(const char *name) {
    g_autofree char *text = get_text(real_data_path("maps/lookups.csv"));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autofree char *prefix = g_strconcat(name, ",", NULL);
    GString *rows = g_string_new(NULL);
    size_t count = 0;
    for (char **line = lines; *line != NULL; line++) {
        if (line == lines || g_str_has_prefix(*line, prefix)) {
            g_string_append_printf(rows, "%s\n", strchr(*line, ',') + 1);
            count++;
        }
    }
    g_assert_cmpuint(count, ==, 51);
    return g_string_free(rows, false);
}

static void test_lookups(const void *user) {
    const Sample *sample = user;
    g_autofree char *golden = golden_lookups(sample->name);
    g_autoptr(Run) run =
        RUN_ISOBENCH("map", sample_path(sample->name), "--at", put_text("at.csv", golden), sample->size);
    assert_exit(run, 0);
    g_assert_cmpstr(run->out, ==, golden);
    if (g_str_equal(sample->name, "fmg-5k-manystates")) {
        assert_contains(run->err, "religion above 127 in 1107 cells, state above 127 in 547 cells");
    } else {
        g_assert_cmpstr(run->err, ==, "");
    }
}

static void test_contents(const void *user) {
    const Sample *sample = user;
    const bool sized = sample->size != NULL;
    g_autoptr(Map) map =
        map_load(sample_path(sample->name), sized ? sample->width : 0, sized ? sample->height : 0, NULL);
    g_assert_cmpuint(map->diagram.cell_count, ==, sample->cells);
    g_assert_true(map->diagram.width == sample->width && map->diagram.height == sample->height);
    g_assert_cmpuint(map->diagram.ring_starts[sample->cells], >, 5 * sample->cells);

    const iso_context context = iso_default_context();
    iso_map *resource = NULL;
    g_assert_cmpint(iso_map_create(&map->diagram, &map->data, 0.01, &context, &resource), ==, ISO_OK);
    g_assert_cmpstr(iso_map_find(resource, ISO_MAP_BIOME, 1)->name, ==, "Hot desert");
    g_assert_cmphex(iso_map_find(resource, ISO_MAP_BIOME, 1)->colour, ==, 0xfbe79f);
    for (iso_map_property property = 0; property < ISO_MAP_PROPERTY_COUNT; property++) {
        for (int32_t cell = 0; property != ISO_MAP_HEIGHT && cell < (int32_t)sample->cells; cell++) {
            const int32_t id = iso_map_get(resource, cell, property);
            const iso_map_record *record = iso_map_find(resource, property, id);
            if (id != 0 && (record == NULL || record->name[0] == '\0')) {
                g_error("cell %d: %s %d has no name", cell, iso_map_property_name(property), id);
            }
        }
    }
    iso_map_destroy(resource);
}

static void test_other_exports(void) {
    static const char *const cases[][2] = {
        {"fmg-1k-minimal", "Minimal export"},
        {"v190-10k", "add --size WxH"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Run) run = RUN_ISOBENCH("map", sample_path(cases[i][0]), "--estimate");
        assert_refused(run, cases[i][1]);
    }
    g_autoptr(Run) grid =
        RUN_ISOBENCH("verify", "raster", sample_path("fmg-1k-gridcells"), "--variant", "scanline", "--scale", "0.1");
    assert_exit(grid, 0);
}

int main(int argc, char **argv) {
    require_real_data();
    test_init(&argc, &argv);
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autofree char *lookups = g_strconcat("/map-real/lookups/", samples[i].name, NULL);
        g_autofree char *contents = g_strconcat("/map-real/contents/", samples[i].name, NULL);
        g_test_add_data_func(lookups, &samples[i], test_lookups);
        g_test_add_data_func(contents, &samples[i], test_contents);
    }
    g_test_add_func("/map-real/other-exports", test_other_exports);
    return g_test_run();
}
