// The exhibits of `run` on where the legacy variants go wrong.
#include "harness/measure/benchmark.h"

#include "datasets/common/number.h"
#include "harness/problems/nav.h"
#include "harness/problems/problems.h"
#include "harness/problems/raster.h"
#include "harness/problems/walkable.h"
#include "harness/worker/roster.h"

#include <math.h>

enum {
    STEP_PIXEL_BUDGET = 200 * 1000 * 1000, // queries times the area of the room
    FEWEST_STEP_QUERIES = 16,
    MOST_STEP_QUERIES = 400,
    HEAT_MAP_STARTS = 20000,
    SNAP_SAMPLE = 2000,
    ROUTE_SAMPLE = 200,
    PICTURE_SIDE = 768,
    MOST_STUDIED_PIXELS = 9 << 20,
};

typedef struct Study {
    const GPtrArray *roster;
    Effort effort;
    const Workload *workload;
    Case *measured;
} Study;

static const Measurement *find_measurement(const Study *study, const char *variant) {
    FOR_EACH (Measurement, measurement, study->measured->measurements) {
        if (measurement->passed && g_str_equal(measurement->variant, variant)) {
            return measurement;
        }
    }
    return NULL;
}

// NULL, after a warning, if the variant fails.
static Answers *study_answers(const Study *study, const char *variant, const Workload *workload) {
    g_autoptr(Worker) worker = worker_new(roster_find(study->roster, variant, NULL), PURPOSE_CHECK);
    g_autoptr(Answers) answers = answers_new();
    if (!worker_load(worker, workload, 0) || !worker_prepare(worker, 1) ||
        !worker_answer(worker, workload->queries.count, INFINITY, answers)) {
        warn_user("the report lacks an exhibit: %s: %s", variant, worker_fault(worker)->detail);
        return NULL;
    }
    return g_steal_pointer(&answers);
}

// ---- Pictures of a contract against the exact one

// Blocked starts on an even grid, without options.
static Workload *grid_of_starts(const Study *study) {
    const iso_mask *mask = mask_of(study->workload);
    const int32_t spacing = (int32_t)ceil(sqrt((double)mask->width * mask->height / HEAT_MAP_STARTS));
    Array queries = ARRAY_OF(Step);
    Step step = walkable_usual_step(&walkable_problem, study->workload->input);
    for (iso_point *at = &step.query.start; at->y < mask->height; at->y += spacing) {
        for (at->x = 0; at->x < mask->width; at->x += spacing) {
            array_append(&queries, &step, !iso_mask_is_walkable(mask, *at), NULL);
        }
    }
    return workload_with_queries(study->workload, queries);
}

static Workload *first_queries(const Study *study) {
    const size_t most = nav_ends(&study->workload->queries) == 1 ? SNAP_SAMPLE : ROUTE_SAMPLE;
    return workload_slice(study->workload, 0, MIN(study->workload->queries.count, most));
}

// NULL if the bitmap is empty, or too large to be worth the wait.
static Workload *at_scale(const Study *study, double scale) {
    const RasterInput *input = study->workload->input;
    g_autoptr(Workload) scaled = raster_workload_new(&raster_problem, raster_input_new(input->map, scale, NULL));
    const int64_t pixels =
        scaled != NULL ? count_pixels(((const RasterInput *)scaled->input)->sizes[ISO_SIZE_TRUNCATED]) : 0;
    const int64_t most = study->effort == EFFORT_QUICK ? MOST_STUDIED_PIXELS / 4 : MOST_STUDIED_PIXELS;
    return pixels > 0 && pixels <= most ? g_steal_pointer(&scaled) : NULL;
}

// At a scale of one digit, at which the bitmap's longer side is about so long.
static Workload *with_side(const Study *study, double side) {
    const iso_diagram *diagram = &((const RasterInput *)study->workload->input)->map->diagram;
    const double scale = side / MAX(diagram->width, diagram->height);
    const double shift = pow(10, ceil(-log10(scale)));
    return at_scale(study, floor(scale * shift + 1e-9) / shift);
}

static Workload *large_cells(const Study *study) {
    return with_side(study, PICTURE_SIDE);
}

static Workload *small_cells(const Study *study) {
    return with_side(study, MIN(1.5 * sqrt((double)workload_size(study->workload)), PICTURE_SIDE / 4.0));
}

typedef struct Defect {
    const Problem *problem;
    const char *contract;
    const char *legacy, *exact; // quick variants that keep the two contracts
    Workload *(*sample)(const Study *study);
    const char *title, *caption;
} Defect;

static const Defect legacy_defects[] = {
    {&walkable_problem, "ags362", "ags362-fast", "tile-index", grid_of_starts, "Where ags362 misses the nearest pixel",
     "Each dot is a start."},
    {&raster_problem, "aabb", "aabb", "scanline", large_cells, "Where aabb gives pixels the wrong cell",
     "The rim lies in no cell's box."},
    {&raster_problem, "aabb", "aabb", "scanline", small_cells, "The same map with cells of about a pixel",
     "Small boxes collapse, and a larger one decides."},
    {&snap_problem, "skelerealms", "skelerealms", "packed", first_queries, "Where Skelerealms misses the nearest node",
     "Each frame is a world, seen from above, and each dot is a query."},
    {&route_problem, "skelerealms", "skelerealms", "dijkstra", first_queries,
     "Where Skelerealms misses the shortest route",
     "Each frame is a world, seen from above. Dots are the ends of queries, and rings are doors. Where there is no "
     "comparable answer, the search found no path, or one between other nodes than the nearest."},
    {&route_problem, "hybrid", "packed", "dijkstra", first_queries, "Where the hybrid search misses the shortest route",
     "The same queries, for the search that the Skelerealms wiki describes."},
};

static void show_defect(const Study *study, const Defect *defect) {
    g_autoptr(Workload) sample = defect->sample(study);
    g_autoptr(Answers) legacy = sample != NULL ? study_answers(study, defect->legacy, sample) : NULL;
    g_autoptr(Answers) exact = legacy != NULL ? study_answers(study, defect->exact, sample) : NULL;
    if (exact == NULL) {
        return;
    }
    const AnswerKind *answers = &defect->problem->answers;
    const Comparison comparison = {
        sample, defect->contract, "exact", legacy, exact, exact, .contract = defect->problem->contracts};
    Tally tally = {0};
    for (size_t query = 0; query < sample->queries.count; query++) {
        answers->judge(&comparison, query, &tally);
    }
    const char *label = tally_describe(&tally, answers->noun, answers->error_unit);
    g_autoptr(Picture) picture = comparison_picture(&comparison);
    exhibit_add_picture(case_add_exhibit(study->measured, EXHIBIT_PICTURES, defect->title, defect->caption), label,
                        picture);
}

// ---- The steps of ags362

static Workload *with_step(const Workload *workload, int32_t step) {
    const size_t wanted = CLAMP(STEP_PIXEL_BUDGET / room_area(workload->input), FEWEST_STEP_QUERIES, MOST_STEP_QUERIES);
    Workload *stepped = workload_slice(workload, 0, MIN(wanted, workload->queries.count));
    for (size_t i = 0; i < stepped->queries.count; i++) {
        ARRAY_AT(&stepped->queries, Step, i).query.step = step;
    }
    return stepped;
}

static void add_step_row(Exhibit *table, int32_t step, const Comparison *comparison) {
    Tally all = {0};
    size_t misses = 0;
    const size_t count = comparison->workload->queries.count;
    for (size_t i = 0; i < count; i++) {
        Tally one = {0};
        walkable_problem.answers.judge(comparison, i, &one);
        tally_merge(&all, &one);
        misses += tally_verdict(&one) == VERDICT_WORSE && (one.sized == 0 || one.error_max > 2 * step);
    }
    const char *farther = textf("%.1f%%", 100.0 * (double)all.counts[VERDICT_WORSE] / (double)count);
    const char *largest = textf("%.1f pixels", all.error_max);
    exhibit_add_row(table, WORDS(count_text((unsigned)step), farther, textf("%zu of %zu", misses, count), largest));
}

static void tabulate_steps(const Study *study) {
    static const int32_t steps[] = {1, 2, 3, 5, 8};
    Exhibit *table = case_add_exhibit(
        study->measured, EXHIBIT_TABLE, "What a step misses",
        "ags362 at each step against itself at step 1. A wide area moves an answer by a step or so. An answer that is "
        "lost, or over two steps farther, counts as a thin area missed. The flag --step shows what a step saves.");
    exhibit_add_row(table, WORDS("Step", "Worse answers", "Thin areas missed", "Largest error"));
    g_autoptr(Answers) unstepped = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        g_autoptr(Workload) stepped = with_step(study->workload, steps[i]);
        g_autoptr(Answers) answers = study_answers(study, "ags362", stepped);
        if (answers == NULL) {
            g_ptr_array_remove(study->measured->exhibits, table);
            return;
        }
        const Comparison comparison = {
            .workload = stepped, .answers = answers, .reference = i == 0 ? answers : unstepped};
        add_step_row(table, steps[i], &comparison);
        if (i == 0) {
            unstepped = g_steal_pointer(&answers);
        }
    }
}

// ---- The causes of aabb's wrong pixels, and what a map costs in memory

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

static void chart_error(const Study *study) {
    static const double scales[] = {0.02, 0.05, 0.1, 0.25, 0.5, 1, 2};
    Exhibit *exhibit =
        case_add_exhibit(study->measured, EXHIBIT_CHART, "Error of aabb against scale",
                         "Pixels that differ from the exact bitmap. Unwritten ones lie in no cell's box and read "
                         "as cell 0; overwritten ones got a wrong cell from the last box that covered them.");
    exhibit_set_axes(exhibit, "scale", true, "wrong pixels (%)", false);
    for (size_t i = 0; i < G_N_ELEMENTS(scales); i++) {
        g_autoptr(Workload) scaled = at_scale(study, scales[i]);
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
}

static void add_bytes(Exhibit *exhibit, const char *what, double bytes) {
    exhibit_add_row(exhibit, WORDS(what, count_text((unsigned long long)llround(bytes)), format_bytes(bytes).text));
}

static void tabulate_memory(const Study *study) {
    const RasterInput *input = study->workload->input;
    const Map *map = input->map;
    uint32_t arrays = 0;
    for (size_t property = ISO_MAP_BURG; property < ISO_MAP_PROPERTY_COUNT; property++) {
        arrays += map->data.values[property] != NULL;
    }
    const char *caption =
        textf("At scale %g, with %u of the four optional arrays. The Godot importer's "
              "formula leaves out the tables of names and colours; the measured resource includes them.",
              input->scale, arrays);
    Exhibit *exhibit = case_add_exhibit(study->measured, EXHIBIT_TABLE, "Memory of the map resource", caption);
    exhibit_add_row(exhibit, WORDS("what", "bytes", "size"));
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
    const Measurement *runs = find_measurement(study, "scanline-runs");
    if (runs != NULL && runs->kept_bytes >= 0) {
        add_bytes(exhibit, "scanline-runs in place of the bitmap, measured", (double)runs->kept_bytes);
    }
}

void study_case(const Benchmark *benchmark, const Workload *workload, Case *measured) {
    const Study study = {benchmark->selection->roster, benchmark->pace.effort, workload, measured};
    const char *problem = workload->problem->name;
    for (const Defect *defect = legacy_defects; defect < legacy_defects + G_N_ELEMENTS(legacy_defects); defect++) {
        if (g_str_equal(problem, defect->problem->name) && find_measurement(&study, defect->legacy) != NULL) {
            show_defect(&study, defect);
        }
    }
    if (g_str_equal(problem, walkable_problem.name) && find_measurement(&study, "ags362") != NULL) {
        tabulate_steps(&study);
    }
    if (g_str_equal(problem, raster_problem.name) && find_measurement(&study, "aabb") != NULL) {
        chart_error(&study);
        tabulate_memory(&study);
    }
}
