// The raster problem: Voronoi cells to a bitmap of cell ids.
#include "harness/problems/raster/raster.h"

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

static const Flag flags[] = {{"size", "WxH", "Size of a map's canvas, in place of the file's", FLAG_FOR_ALL}, {0}};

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

const Problem raster_problem = {
    .name = "raster",
    .summary = "Voronoi cells to a bitmap of cell ids",
    .kind = &map_kind,
    .contracts = contracts,
    .variants = variants,
    .classic = {"aabb", "scanline"},
    .answer_noun = "pixels",
    .error_unit = "pixels",
    .query_uses_team = true,
    .single_use = true,

    .flags = flags,

    .query_size = sizeof(Band),
    .default_queries = raster_default_queries,
    .describe_query = describe_query,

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

    .suite = suite,
    .probes = raster_probes,
    .study = raster_study,
};
