// The raster problem: Voronoi cells to a bitmap of cell ids.
#include "datasets/common/number.h"
#include "harness/problems/raster/raster.h"
#include "harness/system/words.h"

static const Contract contracts[] = {
    {"exact", "nearest-site", "the nearest site of all, and the lowest id among equals"},
    {"aabb", "aabb", "the published bounding-box method, with its holes and overwritten pixels"},
    {"aabb-godot", "aabb-godot", "that method as the Godot importer computes it, at the rounded size"},
    {0},
};

static const iso_variant *const variants[] = {
    &iso_raster_nearest_site_variant,  &iso_raster_scanline_variant,
    &iso_raster_scanline_runs_variant, &iso_raster_aabb_variant,
    &iso_raster_aabb_fast_variant,     &iso_raster_aabb_godot_variant,
    &iso_raster_fill_variant,          NULL,
};

static const Flag flags[] = {{"size", "WxH", "Size of a map's canvas, in place of the file's"}, {0}};

static void *load(const Problem *problem, const char *path, double scale, GError **error) {
    int32_t width = 0;
    int32_t height = 0;
    if (!word_to_size("--size", problem_flag(problem, "size"), ISO_MAX_BITMAP_SIDE, &width, &height, error)) {
        return NULL;
    }
    Map *map = map_load(path, width, height, error);
    if (map == NULL) {
        return NULL;
    }
    RasterInput *input = raster_input_take(map, scale, error);
    if (input == NULL) {
        g_prefix_error(error, "%s: ", path);
    }
    return input;
}

static uint64_t input_size(const void *input) {
    return ((const RasterInput *)input)->map->diagram.cell_count;
}

static const char *why_trivial(const void *input) {
    const bool bare = ((const RasterInput *)input)->map->diagram.vertex_count == 0;
    return bare ? "its cells have no vertices, so variants that fill polygons draw nothing" : NULL;
}

static char *describe_input(const void *input) {
    const iso_bitmap_size size = ((const RasterInput *)input)->sizes[ISO_SIZE_TRUNCATED];
    const uint64_t cells = input_size(input);
    g_autofree char *whole = g_strdup_printf("%s cell%s, %dx%d pixels", format_count(cells).text, cells == 1 ? "" : "s",
                                             size.width, size.height);
    if (count_pixels(size) <= MOST_WHOLE_PIXELS) {
        return g_steal_pointer(&whole);
    }
    return g_strdup_printf("%s, sampled and timed in bands of %dx%d", whole, size.width, raster_band_height(size));
}

static void write_input(const void *input, FILE *stream) {
    map_write_json(((const RasterInput *)input)->map, stream);
}

static char *describe_query(const void *input, const void *query) {
    const Band *band = query;
    if (band->count >= ((const RasterInput *)input)->sizes[ISO_SIZE_TRUNCATED].height) {
        return g_strdup("the whole bitmap");
    }
    return g_strdup_printf("rows %d to %d", band->first, band->first + band->count - 1);
}

static bool calls_are_complete(const void *calls) {
    return ((const iso_raster_calls *)calls)->render != NULL;
}

static Picture *picture(const Comparison *comparison, GError **error) {
    const iso_bitmap_size size = ((const RasterInput *)comparison->workload->input)->sizes[ISO_SIZE_ROUNDED];
    return raster_draw(comparison, CLAMP(MAX(size.width, size.height), 600, 1200), error);
}

#define USUAL (EFFORT_NORMAL | EFFORT_FULL)
#define SEARCHES "nearest-site,nanoflann"

// A recipe is the number of cells, on a canvas of 1920x1080.
#define CELLS(count) (&(const uint32_t){count})

// A search per pixel takes most of a case's time, so the reference is timed only on the smallest bitmaps.
static const SuiteInput suite[] = {
    {"map-5k", NULL, EFFORT_QUICK, 0.5, true, SEARCHES, CELLS(5000)},
    {"map-5k", NULL, EFFORT_QUICK, 0.1, false, NULL, CELLS(5000)},
    {"map-10k", "map", USUAL, 1, true, "nearest-site", CELLS(10000)},
    {"map-1k", "map", USUAL, 1, false, SEARCHES, CELLS(1000)},
    {"map-100k", "map", USUAL, 1, false, SEARCHES, CELLS(100000)},
    {"map-1m", "map", EFFORT_FULL, 1, false, SEARCHES, CELLS(1000000)},
    {"map-10k", NULL, USUAL, 0.1, false, NULL, CELLS(10000)},
    {"map-10k", NULL, EFFORT_FULL, 4, false, SEARCHES ",aabb-godot", CELLS(10000)},
    {0},
};

static void *generate(const Problem *problem, const SuiteInput *entry, uint64_t seed, GError **error) {
    (void)problem;
    return raster_input_take(map_generate(*(const uint32_t *)entry->recipe, 1920, 1080, seed, error), entry->scale,
                             error);
}

const Problem raster_problem = {
    .name = "raster",
    .summary = "Voronoi cells to a bitmap of cell ids",
    .contracts = contracts,
    .variants = variants,
    .classic = {"aabb", "scanline"},
    .size_unit = "cell",
    .answer_noun = "pixels",
    .error_unit = "pixels",
    .scaled = true,
    .query_uses_team = true,
    .single_use = true,

    .flags = flags,
    .load = load,
    .free_input = raster_input_free,
    .input_size = input_size,
    .describe_input = describe_input,
    .input_file = "input.json",
    .write_input = write_input,

    .query_size = sizeof(Band),
    .default_queries = raster_default_queries,
    .describe_query = describe_query,

    .pack = raster_pack,
    .unpack = raster_unpack,
    .calls_are_complete = calls_are_complete,
    .answer_capacity = raster_answer_capacity,
    .answer = raster_answer,

    .write_answers = raster_write_answers,
    .read_answers = raster_read_answers,
    .judge = raster_judge,

    .adversarial = raster_adversarial,
    .from_bytes = raster_from_bytes,
    .reductions = raster_reductions,
    .sketch = raster_sketch,
    .picture = picture,
    .picture_legend =
        "The variant's map. Red pixels have a farther site than in the reference, green ones a nearer site, "
        "yellow ones an equally near one, and purple ones no cell at all. Dots are sites.",

    .why_trivial = why_trivial,
    .suite = suite,
    .generate = generate,
    .probes = raster_probes,
    .study = raster_study,
};
