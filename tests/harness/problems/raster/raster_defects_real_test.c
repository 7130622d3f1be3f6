// The report's split of aabb's error into unwritten and overwritten pixels, against defects.csv.
#include "datasets/common/csv_table.h"
#include "harness/measure/benchmark.h"
#include "harness/problems/raster.h"
#include "tests/algorithms/raster/rendering.h"
#include "tests/support/support.h"

enum {
    MAP,
    SCALE,
    PIXELS,
    DIFFERENT,
    UNWRITTEN,
};

typedef struct Goldens {
    const char *name;
    const Map *map;
    unsigned checked;
} Goldens;

static Answers *answers_of(const iso_variant *variant, const iso_raster_input *input) {
    const iso_rows rows = all_rows(input, ISO_SIZE_TRUNCATED);
    const iso_context context = iso_default_context();
    Answers *answers = answers_new();
    Bitmap *bitmap = answers_extend(answers, bitmap_bytes(rows), NULL);
    *bitmap = (Bitmap){.rows = rows};
    g_assert_cmpint(render_into(variant, input, rows, &context, bitmap->cells), ==, ISO_OK);
    return answers;
}

static uint64_t count_in(const CsvRow *row, size_t column) {
    return g_ascii_strtoull(csv_text(row, column), NULL, 10);
}

static bool check_row(const CsvRow *row, void *user, GError **error) {
    Goldens *goldens = user;
    const iso_raster_input input = {goldens->map->diagram, g_ascii_strtod(csv_text(row, SCALE), NULL)};
    if (!g_str_equal(csv_text(row, MAP), goldens->name) || input.scale > 1) {
        return true;
    }
    g_autoptr(Workload) workload =
        raster_workload_new(&raster_problem, raster_input_new(goldens->map, input.scale, error));
    g_autoptr(Answers) boxes = answers_of(&iso_raster_aabb_fast_variant, &input);
    g_autoptr(Answers) exact = answers_of(&iso_raster_scanline_variant, &input);
    Defects defects;
    g_assert_true(
        raster_count_defects(&(Comparison){.workload = workload, .answers = boxes, .reference = exact}, &defects));
    g_assert_cmpuint(defects.pixels, ==, count_in(row, PIXELS));
    g_assert_cmpuint(defects.unwritten, ==, count_in(row, UNWRITTEN));
    g_assert_cmpuint(defects.unwritten + defects.overwritten, ==, count_in(row, DIFFERENT));
    goldens->checked++;
    return true;
}

static void test_defects(void) {
    static const char *const columns[] = {"map", "scale", "pixels", "aabb_differs", "unwritten", NULL};
    const CsvLayout layout = {.columns = columns, .required = G_N_ELEMENTS(columns) - 1, .on_row = check_row};
    g_autoptr(GError) error = NULL;
    g_autoptr(Map) map = map_load(real_data_path("maps/fmg-10k.json.gz"), 0, 0, &error);
    g_assert_no_error(error);
    Goldens goldens = {"fmg-10k", map, 0};
    csv_read_file(real_data_path("maps/defects.csv"), &layout, &goldens, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(goldens.checked, ==, 6);
}

int main(int argc, char **argv) {
    require_real_data();
    test_init(&argc, &argv);
    g_test_add_func("/raster/defects", test_defects);
    return g_test_run();
}
