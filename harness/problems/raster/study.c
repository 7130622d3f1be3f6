// The raster problem's exhibits: where aabb goes wrong, how that depends on the scale, and what a map costs in memory.
#include "harness/measure/study.h"
#include "datasets/common/number.h"
#include "harness/problems/raster/raster.h"

#include <string.h>

enum {
    PANEL_SIDE = 768,
    MOST_STUDIED_PIXELS = 9 << 20,
};

static const double studied_scales[] = {0.02, 0.05, 0.1, 0.25, 0.5, 1, 2};

// NULL if the bitmap is empty, or too large to be worth the wait.
static Workload *at_scale(const Study *study, const Workload *workload, double scale) {
    const RasterInput *input = workload->input;
    g_autoptr(Workload) scaled = raster_workload_new(raster_input_new(input->map, scale, NULL));
    const int64_t pixels =
        scaled != NULL ? count_pixels(((const RasterInput *)scaled->input)->sizes[ISO_SIZE_TRUNCATED]) : 0;
    const int64_t most = study_effort(study) == EFFORT_QUICK ? MOST_STUDIED_PIXELS / 4 : MOST_STUDIED_PIXELS;
    return pixels > 0 && pixels <= most ? g_steal_pointer(&scaled) : NULL;
}

static void add_panel(Exhibit *exhibit, Study *study, const char *variant, const Workload *workload,
                      const Answers *exact) {
    g_autoptr(Answers) answers = study_answers(study, variant, workload);
    if (answers == NULL) {
        return;
    }
    const Comparison comparison = {.workload = workload, .answers = answers, .reference = exact};
    Tally tally = {0};
    raster_judge(&comparison, 0, &tally);
    const uint64_t total = tally_total(&tally);
    const uint64_t wrong = total - tally.counts[VERDICT_IDENTICAL];
    g_autofree char *label = g_strdup_printf("%s: %s of %s pixels wrong (%.1f%%)", variant, format_count(wrong).text,
                                             format_count(total).text, 100.0 * (double)wrong / (double)total);
    g_autoptr(Picture) picture = raster_draw(&comparison, PANEL_SIDE, NULL);
    exhibit_add_picture(exhibit, label, picture);
}

// Rounds down, as 0.47 to 0.4.
static double to_one_digit(double value) {
    const double shift = pow(10, ceil(-log10(value)));
    return floor(value * shift + 1e-9) / shift;
}

// `side` is the longer side of the bitmap to show.
static Exhibit *show_both_maps(Study *study, const Workload *workload, double side, const char *caption) {
    const iso_diagram *diagram = &((const RasterInput *)workload->input)->map->diagram;
    const double fitting = side / MAX(diagram->width, diagram->height);
    g_autoptr(Workload) scaled = at_scale(study, workload, to_one_digit(fitting));
    g_autoptr(Answers) exact = scaled != NULL ? study_answers(study, "nearest-site", scaled) : NULL;
    if (exact == NULL) {
        return NULL;
    }
    const iso_bitmap_size size = ((const RasterInput *)scaled->input)->sizes[ISO_SIZE_TRUNCATED];
    g_autofree char *title = g_strdup_printf("Wrong pixels when drawn at %dx%d", size.width, size.height);
    Exhibit *exhibit = exhibit_new(EXHIBIT_PICTURES, title, caption);
    add_panel(exhibit, study, "aabb", scaled, exact);
    add_panel(exhibit, study, "scanline", scaled, exact);
    return exhibit;
}

// Above 0 where some box covers a pixel: aabb of the same polygons, behind an empty cell 0 and without neighbours.
static int32_t *find_coverage(const RasterInput *input, iso_rows rows) {
    iso_diagram shifted = input->map->diagram;
    const size_t starts = (size_t)++shifted.cell_count + 1;
    g_autofree iso_vec2 *sites = try_allocate(shifted.cell_count, sizeof *sites, NULL);
    g_autofree uint32_t *lists = try_allocate(2 * starts, sizeof *lists, NULL);
    g_autofree int32_t *coverage = try_allocate((size_t)rows.width * (size_t)rows.count, sizeof *coverage, NULL);
    if (sites == NULL || lists == NULL || coverage == NULL) {
        return NULL;
    }
    memcpy(lists + 1, shifted.ring_starts, (starts - 1) * sizeof *lists);
    shifted.sites = sites;
    shifted.ring_starts = lists;
    shifted.neighbour_starts = lists + starts;
    const iso_context context = iso_default_context();
    return iso_aabb_render_rows(&shifted, input->scale, rows, &context, coverage) == ISO_OK ? g_steal_pointer(&coverage)
                                                                                            : NULL;
}

bool raster_count_defects(const Comparison *comparison, Defects *defects) {
    const Bitmap *bitmap = raster_bitmap_at(comparison->workload, comparison->answers, 0);
    const Bitmap *exact = raster_bitmap_at(comparison->workload, comparison->reference, 0);
    g_autofree int32_t *coverage =
        bitmap != NULL && exact != NULL ? find_coverage(comparison->workload->input, exact->rows) : NULL;
    if (coverage == NULL) {
        return false;
    }
    *defects = (Defects){.pixels = (uint64_t)exact->rows.width * (uint64_t)exact->rows.count};
    for (size_t i = 0; i < defects->pixels; i++) {
        const bool wrong = bitmap->cells[i] != exact->cells[i];
        defects->unwritten += wrong && coverage[i] == 0;
        defects->overwritten += wrong && coverage[i] != 0;
    }
    return true;
}

static Exhibit *chart_error(Study *study, const Workload *workload) {
    Exhibit *exhibit =
        exhibit_new(EXHIBIT_CHART, "Error of aabb against scale",
                    "Pixels that differ from the exact bitmap. Unwritten ones lie in no cell's box and read "
                    "as cell 0; overwritten ones got a wrong cell from the last box that covered them.");
    exhibit_set_axes(exhibit, "scale", true, "wrong pixels (%)", false);
    for (size_t i = 0; i < G_N_ELEMENTS(studied_scales); i++) {
        g_autoptr(Workload) scaled = at_scale(study, workload, studied_scales[i]);
        if (scaled == NULL) {
            continue;
        }
        g_autoptr(Answers) answers = study_answers(study, "aabb", scaled);
        g_autoptr(Answers) exact = study_answers(study, "scanline", scaled);
        Defects defects;
        if (raster_count_defects(&(Comparison){.workload = scaled, .answers = answers, .reference = exact}, &defects)) {
            const double percent = 100.0 / (double)defects.pixels;
            exhibit_add_point(exhibit, "all", scaled->scale,
                              (double)(defects.unwritten + defects.overwritten) * percent);
            exhibit_add_point(exhibit, "unwritten", scaled->scale, (double)defects.unwritten * percent);
            exhibit_add_point(exhibit, "overwritten", scaled->scale, (double)defects.overwritten * percent);
        }
    }
    return exhibit;
}

static void add_bytes(Exhibit *exhibit, const char *what, double bytes) {
    exhibit_add_row(exhibit, what, format_count((unsigned long long)llround(bytes)).text, format_bytes(bytes).text,
                    NULL);
}

static Exhibit *tabulate_memory(const Study *study, const RasterInput *input) {
    const Map *map = input->map;
    uint32_t arrays = 0;
    for (size_t property = ISO_MAP_BURG; property < ISO_MAP_PROPERTY_COUNT; property++) {
        arrays += map->data.values[property] != NULL;
    }
    g_autofree char *caption =
        g_strdup_printf("At scale %g, with %u of the four optional arrays. The Godot importer's "
                        "formula leaves out the tables of names and colours; the measured resource includes them.",
                        input->scale, arrays);
    Exhibit *exhibit = exhibit_new(EXHIBIT_TABLE, "Memory of the map resource", caption);
    exhibit_add_row(exhibit, "what", "bytes", "size", NULL);
    add_bytes(exhibit, "the importer's estimate", iso_map_estimate(&map->diagram, input->scale, arrays));
    const int64_t pixels = count_pixels(input->sizes[ISO_SIZE_TRUNCATED]);
    const iso_context context = iso_default_context();
    iso_map *resource = NULL;
    if (pixels <= MOST_WHOLE_PIXELS &&
        iso_map_create(&map->diagram, &map->data, input->scale, &context, &resource) == ISO_OK) {
        add_bytes(exhibit, "the map resource, measured", (double)iso_map_bytes(resource));
        iso_map_destroy(resource);
    }
    add_bytes(exhibit, "the bitmap alone", (double)pixels * sizeof(int32_t));
    const int64_t runs = study_kept_bytes(study, "scanline-runs");
    if (runs >= 0) {
        add_bytes(exhibit, "scanline-runs in place of the bitmap, measured", (double)runs);
    }
    return exhibit;
}

void raster_study(Study *study, const Workload *workload) {
    if (study_includes(study, "aabb") && study_includes(study, "scanline")) {
        const double cells = ((const RasterInput *)workload->input)->map->diagram.cell_count;
        study_add(study, show_both_maps(study, workload, PANEL_SIDE,
                                        "Red pixels have a site that is not the nearest, and yellow ones another of "
                                        "equally near sites. Land is beige and sea is blue."));
        study_add(study,
                  show_both_maps(study, workload, MIN(1.5 * sqrt(cells), PANEL_SIDE / 4.0),
                                 "The same map with cells of about a pixel or less, enlarged. Small boxes collapse, "
                                 "and a larger one decides."));
        study_add(study, chart_error(study, workload));
    }
    if (study_includes(study, "scanline") || study_includes(study, "scanline-runs")) {
        study_add(study, tabulate_memory(study, workload->input));
    }
}
