// The checksums of expected.csv. Slow variants skip the large bitmaps, unless the test runs with `-m thorough`.
#include "datasets/common/csv_table.h"
#include "harness/problems/raster.h"
#include "tests/algorithms/raster/rendering.h"
#include "tests/support/support.h"

enum {
    MAP,
    SCALE,
    CONTRACT,
    WIDTH,
    HEIGHT,
    SHA256
};

typedef struct Goldens {
    char *name;
    Map *map;
    unsigned checked;
} Goldens;

static bool is_affordable(const iso_variant *variant, const char *map, size_t pixels) {
    if (g_test_thorough() || pixels < 140000) {
        return true;
    }
    const bool is_reference =
        g_str_equal(find_contract(&raster_problem, variant->contract, NULL)->reference, variant->name);
    return pixels < 2100000 &&
           (g_str_equal(map, "fmg-10k") || (!is_reference && g_str_has_suffix(map, "100k-packcells")) ||
            variant == &iso_raster_scanline_variant);
}

static void assert_checksum(int32_t *cells, size_t pixels, const char *expected) {
    for (size_t i = 0; i < pixels; i++) {
        cells[i] = GINT32_TO_LE(cells[i]);
    }
    g_autofree char *checksum =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)cells, pixels * sizeof *cells);
    g_assert_cmpstr(checksum, ==, expected);
}

static bool check_row(const CsvRow *row, void *user, GError **error) {
    Goldens *goldens = user;
    const char *name = csv_text(row, MAP);
    if (g_strcmp0(goldens->name, name) != 0) {
        g_free(goldens->name);
        map_free(goldens->map);
        goldens->name = g_strdup(name);
        const bool lacks_size = g_str_equal(name, "v190-10k");
        goldens->map =
            map_load(real_data_path("maps/%s.json.gz", name), lacks_size ? 1536 : 0, lacks_size ? 730 : 0, error);
    }
    double scale = 0;
    double width = 0;
    double height = 0;
    if (goldens->map == NULL || !csv_number(row, SCALE, &scale, error) || !csv_number(row, WIDTH, &width, error) ||
        !csv_number(row, HEIGHT, &height, error)) {
        return false;
    }
    const iso_raster_input input = {goldens->map->diagram, scale};
    const char *contract = csv_text(row, CONTRACT);
    const iso_rows rows = all_rows(&input, g_str_equal(contract, "aabb-godot") ? ISO_SIZE_ROUNDED : ISO_SIZE_TRUNCATED);
    g_assert_cmpfloat(rows.width, ==, width);
    g_assert_cmpfloat(rows.count, ==, height);
    for (const iso_variant *const *variant = raster_problem.variants; *variant != NULL; variant++) {
        if (g_str_equal((*variant)->contract, contract) && is_affordable(*variant, name, pixels_in(rows))) {
            g_test_message("%s on %s at scale %g", (*variant)->name, name, scale);
            g_autofree int32_t *cells = render_rows(*variant, &input, rows, NULL);
            assert_checksum(cells, pixels_in(rows), csv_text(row, SHA256));
            goldens->checked++;
        }
    }
    return true;
}

static void test_goldens(void) {
    static const char *const columns[] = {"map", "scale", "variant", "width", "height", "sha256", NULL};
    const CsvLayout layout = {.columns = columns, .required = G_N_ELEMENTS(columns) - 1, .on_row = check_row};
    Goldens goldens = {0};
    g_autoptr(GError) error = NULL;
    csv_read_file(real_data_path("maps/expected.csv"), &layout, &goldens, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(goldens.checked, >, 200);
    g_free(goldens.name);
    map_free(goldens.map);
}

int main(int argc, char **argv) {
    require_real_data();
    test_init(&argc, &argv);
    g_test_add_func("/raster/goldens", test_goldens);
    return g_test_run();
}
