// Every raster variant against its reference, and the reference against a search of all sites.
#include "harness/problems/raster.h"
#include "tests/algorithms/raster/rendering.h"
#include "tests/support/support.h"

#include <math.h>

static int32_t *search_all_sites(const iso_raster_input *input, iso_rows rows) {
    int32_t *cells = g_new0(int32_t, pixels_in(rows));
    for (size_t i = 0; i < pixels_in(rows); i++) {
        const int32_t x = (int32_t)(i % (size_t)rows.width);
        const int32_t y = (int32_t)(i / (size_t)rows.width) + rows.first;
        double least = INFINITY;
        for (uint32_t cell = 0; cell < input->diagram.cell_count; cell++) {
            const double dx = x - input->diagram.sites[cell].x * input->scale;
            const double dy = y - input->diagram.sites[cell].y * input->scale;
            if (dx * dx + dy * dy < least) {
                least = dx * dx + dy * dy;
                cells[i] = (int32_t)cell;
            }
        }
    }
    return cells;
}

static void assert_renders(const iso_variant *variant, const iso_raster_input *input, iso_rows rows,
                           const iso_context *context, const int32_t *expected) {
    g_autofree int32_t *cells = render_rows(variant, input, rows, context);
    if (memcmp(cells, expected, pixels_in(rows) * sizeof *cells) != 0) {
        g_error("%s differs on %u cells, %d threads, path %d", variant->name, input->diagram.cell_count,
                context != NULL ? context->threads : 1, context != NULL ? (int)context->cpu : -1);
    }
}

static void assert_on_every_setting(const iso_variant *variant, const iso_raster_input *input, iso_rows rows,
                                    const int32_t *expected) {
    iso_context context;
    for (size_t setting = 0; context_setting(setting, &context); setting++) {
        assert_renders(variant, input, rows, &context, expected);
    }
}

static iso_rows some_rows(iso_rows all, Random *random) {
    const int32_t first = random_between(random, 0, all.count - 1);
    return (iso_rows){all.width, first, random_between(random, 1, all.count - first)};
}

// With `-m thorough`, a long run on a fresh seed.
static void test_adversarial_maps(void) {
    Random random = {g_test_thorough() ? (uint64_t)g_test_rand_int() : 1};
    for (uint32_t number = 0; number < (g_test_thorough() ? 20000U : 600U); number++) {
        g_autoptr(Workload) workload = raster_problem.cases->draw(&raster_problem, &random, number);
        const iso_raster_input input = {((const RasterInput *)workload->input)->map->diagram, workload->scale};
        const iso_rows all = all_rows(&input, ISO_SIZE_TRUNCATED);
        const iso_rows rows = number % 3 == 0 ? some_rows(all, &random) : all;
        g_autofree int32_t *exact = search_all_sites(&input, rows);
        assert_renders(&iso_raster_nearest_site_variant, &input, rows, NULL, exact);
        assert_on_every_setting(&iso_raster_scanline_variant, &input, rows, exact);
        assert_on_every_setting(&iso_raster_scanline_runs_variant, &input, rows, exact);
        g_autofree int32_t *boxes = render_rows(&iso_raster_aabb_variant, &input, all, NULL);
        const int32_t *band = boxes + (size_t)rows.first * (size_t)rows.width;
        assert_renders(&iso_raster_aabb_variant, &input, rows, NULL, band);
        assert_on_every_setting(&iso_raster_aabb_fast_variant, &input, rows, band);
    }
}

static void test_generated_map(void) {
    g_autoptr(Map) map = map_generate(4000, 640, 360, 3, NULL);
    const double scales[] = {0.03, 0.25, 1};
    for (size_t i = 0; i < G_N_ELEMENTS(scales); i++) {
        const iso_raster_input input = {map->diagram, scales[i]};
        const iso_rows rows = all_rows(&input, ISO_SIZE_TRUNCATED);
        g_autofree int32_t *exact = render_rows(&iso_raster_nearest_site_variant, &input, rows, NULL);
        assert_on_every_setting(&iso_raster_nearest_site_variant, &input, rows, exact);
        assert_on_every_setting(&iso_raster_scanline_variant, &input, rows, exact);
        assert_on_every_setting(&iso_raster_scanline_runs_variant, &input, rows, exact);
        g_autofree int32_t *boxes = render_rows(&iso_raster_aabb_variant, &input, rows, NULL);
        assert_on_every_setting(&iso_raster_aabb_fast_variant, &input, rows, boxes);
        g_autofree int32_t *zeros = g_new0(int32_t, pixels_in(rows));
        assert_on_every_setting(&iso_raster_fill_variant, &input, rows, zeros);
    }
}

enum {
    SHAPES = 11
};

// Site `i` of `count`, for a canvas of 48x200. Most shapes have far more cells in a row than pixels.
static iso_vec2 site_of_shape(int shape, uint32_t i, uint32_t count, Random *random) {
    const double along = (double)i / count;
    const iso_vec2 any = {random_unit(random), random_unit(random)};
    const iso_vec2 sites[SHAPES] = {
        {48 * along, 20.5},
        {48 * along, 90 + 30 * along},
        {17, 200 * along},
        {24 + 20 * cos(along * 2 * G_PI), 100 + 20 * sin(along * 2 * G_PI)},
        {(i % 24) * 2, (i / 24 % 100) * 2},
        {any.x * 1e-13, any.y * 1e-13},
        {30 + any.x * 1e-6, 70 + any.y * 1e-6},
        {i % 2 == 0 ? 5 : 40, 99},
        {48 * along, i % 1000 == 0 ? 1e300 : 50 + any.y * 1e-3},
        {1e17 + any.x * 1e3, -1e17 * any.y},
        {i == 1 ? 24.3 : 48 * along, i == 1 ? 100 : 160 - (along - 0.5) * (along - 0.5)},
    };
    return sites[shape];
}

static iso_vec2 *sites_of_shape(int shape, uint32_t count) {
    Random random = {(uint64_t)shape};
    iso_vec2 *sites = g_new(iso_vec2, count);
    for (uint32_t i = 0; i < count; i++) {
        sites[i] = site_of_shape(shape, i, count, &random);
    }
    return sites;
}

static void test_degenerate_shapes(void) {
    const uint32_t count = 2500;
    for (int shape = 0; shape < SHAPES; shape++) {
        g_autofree iso_vec2 *sites = sites_of_shape(shape, count);
        const iso_raster_input input = {{.width = 48, .height = 200, .cell_count = count, .sites = sites}, 1};
        const iso_rows rows = all_rows(&input, ISO_SIZE_TRUNCATED);
        g_autofree int32_t *exact = search_all_sites(&input, rows);
        assert_renders(&iso_raster_nearest_site_variant, &input, rows, NULL, exact);
        assert_on_every_setting(&iso_raster_scanline_variant, &input, rows, exact);
        assert_renders(&iso_raster_scanline_runs_variant, &input, rows, NULL, exact);
    }
}

// Lines and arcs of every slope, size and roughness, with fewer sites than would make the map dense.
static void test_thin_cells(void) {
    Random random = {g_test_thorough() ? (uint64_t)g_test_rand_int() : 5};
    for (int round = 0; round < (g_test_thorough() ? 3000 : 60); round++) {
        const double radius = ldexp(1, random_between(&random, 5, 48));
        const double angle = random_chance(&random, 0.3) ? G_PI_4 * random_below(&random, 8) : 7 * random_unit(&random);
        const double noise = random_chance(&random, 0.5) ? 0 : ldexp(1, random_between(&random, -40, 0));
        const iso_vec2 centre = {random_between(&random, -8, 40), random_between(&random, -8, 140)};
        iso_vec2 sites[1000];
        for (size_t i = 0; i < G_N_ELEMENTS(sites); i++) {
            const double share = round % 4 < 2 ? (double)i / 1000 : random_unit(&random);
            const double turn = round % 2 == 0 ? angle : 2 * G_PI * share;
            const double away = round % 2 == 0 ? 60 * share - 30 : radius;
            sites[i] =
                (iso_vec2){centre.x + away * cos(turn), centre.y + away * sin(turn) + noise * random_unit(&random)};
        }
        const iso_raster_input input = {{.width = 37, .height = 130, .cell_count = 1000, .sites = sites}, 1};
        const iso_rows rows = {37, round % 3, 127};
        g_autofree int32_t *exact = search_all_sites(&input, rows);
        assert_on_every_setting(&iso_raster_scanline_variant, &input, rows, exact);
    }
}

// More sites than pixels, on a lattice that makes ties, around holes of every size.
static void test_dense_maps(void) {
    Random random = {g_test_thorough() ? (uint64_t)g_test_rand_int() : 6};
    for (int round = 0; round < (g_test_thorough() ? 3000 : 40); round++) {
        const iso_vec2 hole = {random_between(&random, 0, 50), random_between(&random, 0, 45)};
        const double radius = 16 * random_unit(&random);
        const int32_t steps = 1 << random_between(&random, 0, 8);
        const double shift = round % 2 == 0 ? 0 : -0x1p-53;
        iso_vec2 sites[3000];
        for (size_t i = 0; i < G_N_ELEMENTS(sites);) {
            sites[i].x = (double)random_between(&random, -4 * steps, 54 * steps) / steps + shift;
            sites[i].y = (double)random_between(&random, -4 * steps, 49 * steps) / steps + shift;
            i += hypot(sites[i].x - hole.x, sites[i].y - hole.y) > radius;
        }
        const iso_raster_input input = {{.width = 50, .height = 45, .cell_count = 3000, .sites = sites}, 1};
        const iso_rows rows = some_rows((iso_rows){47 + round % 4, 0, 45}, &random);
        g_autofree int32_t *exact = search_all_sites(&input, rows);
        assert_on_every_setting(&iso_raster_scanline_variant, &input, rows, exact);
    }
}

// Distances overflow to infinity, where all cells tie, or underflow to zero.
static void test_extreme_coordinates(void) {
    const double values[] = {0, -0.0, 3, 5e-324, -1e-170, 1e-160, 1e15, -1e29, 1e31, 1e154, -1e155, DBL_MAX, -DBL_MAX};
    Random random = {7};
    for (int round = 0; round < 2000; round++) {
        iso_vec2 sites[10];
        const uint32_t count = 1 + random_below(&random, G_N_ELEMENTS(sites));
        for (uint32_t i = 0; i < count; i++) {
            sites[i].x = values[random_below(&random, G_N_ELEMENTS(values))];
            sites[i].y = values[random_below(&random, G_N_ELEMENTS(values))];
        }
        const iso_raster_input input = {{.width = 3, .height = 3, .cell_count = count, .sites = sites}, 2};
        const iso_rows rows = all_rows(&input, ISO_SIZE_TRUNCATED);
        g_autofree int32_t *exact = search_all_sites(&input, rows);
        assert_renders(&iso_raster_nearest_site_variant, &input, rows, NULL, exact);
        assert_on_every_setting(&iso_raster_scanline_variant, &input, rows, exact);
    }
}

// Sites on circles around pixels, off them by about what floats or fixed point can resolve. Wider bitmaps and larger
// circles leave the vector code fewer bits.
static void test_near_ties(void) {
    Random random = {g_test_thorough() ? (uint64_t)g_test_rand_int() : 11};
    for (int round = 0; round < (g_test_thorough() ? 300000 : 6000); round++) {
        const int32_t width = 1 << random_between(&random, 3, 12);
        const iso_rows rows = {width, random_between(&random, 0, 100), 3};
        const iso_vec2 centre = {random_between(&random, 0, width - 1), rows.first + random_between(&random, 0, 2)};
        const double radius = ldexp(1 + random_unit(&random), random_between(&random, -12, 21));
        const double noise = ldexp(1, random_between(&random, -36, -14));
        const double arc = ldexp(2 * G_PI, -random_between(&random, 0, 12));
        const double start = random_unit(&random) * 2 * G_PI;
        iso_vec2 sites[12];
        const uint32_t count = 2 + random_below(&random, G_N_ELEMENTS(sites) - 1);
        for (uint32_t i = 0; i < count; i++) {
            const double angle = start + random_unit(&random) * arc;
            const double distance = radius * (1 + noise * random_unit(&random));
            sites[i] = (iso_vec2){centre.x + distance * cos(angle), centre.y + distance * sin(angle)};
        }
        const iso_raster_input input = {{.width = width, .height = 103, .cell_count = count, .sites = sites}, 1};
        g_autofree int32_t *exact = search_all_sites(&input, rows);
        assert_renders(&iso_raster_scanline_variant, &input, rows, NULL, exact);
    }
}

// Large enough for streaming stores, with rows that start at every alignment. Small bands take the other path.
static void test_streamed_bitmap(void) {
    g_autoptr(Map) map = map_generate(3000, 2731, 2400, 5, NULL);
    const iso_raster_input input = {map->diagram, 1};
    const iso_rows all = all_rows(&input, ISO_SIZE_TRUNCATED);
    g_autofree int32_t *whole = render_rows(&iso_raster_scanline_variant, &input, all, NULL);
    for (iso_rows band = {all.width, 0, 300}; band.first < all.count; band.first += band.count) {
        const int32_t *expected = whole + (size_t)band.first * (size_t)all.width;
        assert_renders(&iso_raster_scanline_variant, &input, band, NULL, expected);
        assert_renders(&iso_raster_nearest_site_variant, &input, (iso_rows){all.width, band.first, 2}, NULL, expected);
    }
    assert_on_every_setting(&iso_raster_scanline_variant, &input, all, whole);
    assert_renders(&iso_raster_scanline_runs_variant, &input, all, NULL, whole);
    for (size_t i = 0; i < pixels_in(all); i++) {
        whole[i] = (int32_t)input.diagram.cell_count - 1;
    }
    assert_on_every_setting(&iso_raster_fill_variant, &input, all, whole);
}

static void test_runs_past_the_bitmap_limit(void) {
    g_autoptr(Map) map = map_generate(1000, 4000, 100, 9, NULL);
    const iso_raster_input input = {map->diagram, 100};
    const iso_context context = iso_default_context();
    g_assert_cmpint(iso_scanline_render(&input.diagram, input.scale, &context, NULL), ==, ISO_TOO_LARGE);
    iso_runs *runs = NULL;
    g_assert_cmpint(iso_runs_create(&input.diagram, input.scale, &context, &runs), ==, ISO_OK);
    const iso_bitmap_size size = iso_runs_size(runs);
    g_assert_cmpint(size.width, ==, 400000);
    const int32_t y = size.height - 1;
    g_autofree int32_t *row = render_rows(&iso_raster_nearest_site_variant, &input, (iso_rows){size.width, y, 1}, NULL);
    for (int32_t x = 0; x < size.width; x++) {
        g_assert_cmpint(iso_runs_cell_at(runs, x, y), ==, row[x]);
    }
    g_assert_cmpint(iso_runs_cell_at(runs, -1, 0), ==, -1);
    g_assert_cmpint(iso_runs_cell_at(runs, 0, -1), ==, -1);
    g_assert_cmpint(iso_runs_cell_at(runs, size.width, 0), ==, -1);
    g_assert_cmpint(iso_runs_cell_at(runs, 0, size.height), ==, -1);
    g_assert_cmpint(iso_runs_render_rows(runs, (iso_rows){size.width, y, 2}, &context, row), ==, ISO_INVALID_ARGUMENT);
    iso_runs_destroy(runs);
}

// The two legacy contracts round halves differently: the box from 0.5 to 2.5 is columns 0-1 or columns 1-2.
static void test_legacy_rounding(void) {
    const iso_raster_input input = {
        .diagram = {.width = 3.5,
                    .height = 1,
                    .cell_count = 2,
                    .vertex_count = 2,
                    .sites = (const iso_vec2[]){{9, 9}, {1, 0}},
                    .vertices = (const iso_vec2[]){{0.5, -3}, {2.5, 1e300}},
                    .ring_starts = (const uint32_t[]){0, 0, 2},
                    .rings = (const uint32_t[]){0, 1},
                    .neighbour_starts = (const uint32_t[]){0, 0, 0}},
        .scale = 1,
    };
    assert_renders(&iso_raster_aabb_variant, &input, all_rows(&input, ISO_SIZE_TRUNCATED), NULL,
                   (const int32_t[]){1, 1, 0});
    const iso_rows rounded = all_rows(&input, ISO_SIZE_ROUNDED);
    g_assert_cmpint(rounded.width, ==, 4);
    assert_renders(&iso_raster_aabb_godot_variant, &input, rounded, NULL, (const int32_t[]){0, 1, 1, 0});
}

static void test_bad_arguments(void) {
    const iso_context context = iso_default_context();
    iso_diagram diagram = {.width = 4, .height = 4, .cell_count = 1, .sites = &(iso_vec2){1, 1}};
    const double bad_scales[] = {0, -1, NAN};
    iso_runs *runs = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(bad_scales); i++) {
        g_assert_cmpint(iso_scanline_render(&diagram, bad_scales[i], &context, NULL), ==, ISO_INVALID_ARGUMENT);
        g_assert_cmpint(iso_runs_create(&diagram, bad_scales[i], &context, &runs), ==, ISO_INVALID_ARGUMENT);
    }
    g_assert_cmpint(iso_scanline_render(&diagram, 1e30, &context, NULL), ==, ISO_TOO_LARGE);
    g_assert_cmpint(iso_scanline_render(&diagram, 0.1, &context, NULL), ==, ISO_OK);
    g_assert_cmpint(iso_scanline_render_rows(&diagram, 1, (iso_rows){4, -1, 2}, &context, NULL), ==,
                    ISO_INVALID_ARGUMENT);
    g_assert_cmpint(iso_scanline_render_rows(&diagram, 1, (iso_rows){4, INT32_MAX, 2}, &context, NULL), ==,
                    ISO_TOO_LARGE);
    g_assert_cmpint(iso_aabb_render_rows(&diagram, 1, (iso_rows){4, 0, 4}, &context, NULL), ==, ISO_INVALID_ARGUMENT);
    diagram.cell_count = 0;
    g_assert_cmpint(iso_scanline_render(&diagram, 1, &context, NULL), ==, ISO_INVALID_ARGUMENT);
}

typedef struct Attempt {
    const iso_variant *variant;
    iso_raster_input input;
} Attempt;

static iso_status attempt_rendering(const iso_context *context, void *user) {
    const Attempt *attempt = user;
    const iso_rows rows = all_rows(&attempt->input, ISO_SIZE_TRUNCATED);
    g_autofree int32_t *cells = g_new(int32_t, pixels_in(rows));
    return render_into(attempt->variant, &attempt->input, rows, context, cells);
}

static void test_allocation_failure(void) {
    g_autoptr(Map) map = map_generate(1000, 80, 40, 1, NULL);
    for (const iso_variant *const *variant = raster_problem.variants; *variant != NULL; variant++) {
        fail_each_allocation(attempt_rendering, &(Attempt){*variant, {map->diagram, 1}});
    }
    // A line of sites takes the paths for thin cells.
    g_autofree iso_vec2 *line = sites_of_shape(0, 1500);
    const iso_diagram thin = {.width = 2, .height = 64, .cell_count = 1500, .sites = line};
    for (uint32_t i = 0; i < thin.cell_count; i++) {
        line[i].x /= 24;
    }
    fail_each_allocation(attempt_rendering, &(Attempt){&iso_raster_scanline_runs_variant, {thin, 1}});
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/raster/adversarial-maps", test_adversarial_maps);
    g_test_add_func("/raster/generated-map", test_generated_map);
    g_test_add_func("/raster/degenerate-shapes", test_degenerate_shapes);
    g_test_add_func("/raster/thin-cells", test_thin_cells);
    g_test_add_func("/raster/dense-maps", test_dense_maps);
    g_test_add_func("/raster/extreme-coordinates", test_extreme_coordinates);
    g_test_add_func("/raster/near-ties", test_near_ties);
    g_test_add_func("/raster/streamed-bitmap", test_streamed_bitmap);
    g_test_add_func("/raster/runs-past-the-bitmap-limit", test_runs_past_the_bitmap_limit);
    g_test_add_func("/raster/legacy-rounding", test_legacy_rounding);
    g_test_add_func("/raster/bad-arguments", test_bad_arguments);
    g_test_add_func("/raster/allocation-failure", test_allocation_failure);
    return g_test_run();
}
