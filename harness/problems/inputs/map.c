#include "harness/problems/inputs/map.h"

#include "datasets/common/number.h"
#include "harness/system/words.h"

enum {
    SAMPLED_BANDS = 16,
    PIXELS_PER_BAND = 1 << 18,
    LISTED_SITES = 12,
};

RasterInput *raster_input_new(const Map *map, double scale, GError **error) {
    RasterInput input = {.map = map, .scale = scale};
    iso_bitmap_size *rounded = &input.sizes[ISO_SIZE_ROUNDED];
    iso_measure_bitmap(&map->diagram, scale, ISO_SIZE_TRUNCATED, &input.sizes[ISO_SIZE_TRUNCATED]);
    const iso_status status = iso_measure_bitmap(&map->diagram, scale, ISO_SIZE_ROUNDED, rounded);
    if (status == ISO_OK && count_pixels(*rounded) > 0) {
        return g_memdup2(&input, sizeof input);
    }
    set_error(error, "at scale %s, the bitmap of the %sx%s canvas %s", format_double(scale).text,
              format_double(map->diagram.width).text, format_double(map->diagram.height).text,
              status == ISO_TOO_LARGE ? "is past the limit of 2^24 pixels a side" : "has no pixels");
    return NULL;
}

RasterInput *raster_input_take(Map *map, double scale, GError **error) {
    RasterInput *input = map != NULL ? raster_input_new(map, scale, error) : NULL;
    if (input == NULL) {
        map_free(map);
        return NULL;
    }
    input->owned_map = map;
    return input;
}

static void free_input(void *input) {
    map_free(((RasterInput *)input)->owned_map);
    g_free(input);
}

// The rows in each sample of a bitmap past MOST_WHOLE_PIXELS.
static int32_t raster_band_height(iso_bitmap_size size) {
    return CLAMP(PIXELS_PER_BAND / size.width, 1, size.height / SAMPLED_BANDS);
}

static void *load(const Job *job, GError **error) {
    int32_t width = 0, height = 0;
    if (!word_to_size("--size", problem_flag(job->problem, "size"), ISO_MAX_BITMAP_SIDE, &width, &height, error)) {
        return NULL;
    }
    Map *map = map_load(job->name, width, height, error);
    RasterInput *input = raster_input_take(map, job->scale, error);
    if (map != NULL && input == NULL) {
        g_prefix_error(error, "%s: ", job->name);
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

static const char *describe_input(const void *input) {
    const iso_bitmap_size size = ((const RasterInput *)input)->sizes[ISO_SIZE_TRUNCATED];
    const bool is_whole = count_pixels(size) <= MOST_WHOLE_PIXELS;
    return textf("%s, %dx%d pixels%s", counted(input_size(input), "cell"), size.width, size.height,
                 is_whole ? "" : textf(", sampled and timed in bands of %dx%d", size.width, raster_band_height(size)));
}

static void write_input(const Workload *workload, FILE *stream) {
    map_write_json(((const RasterInput *)workload->input)->map, stream);
}

static void *generate(const Job *job, uint64_t seed, GError **error) {
    Map *map = map_generate(*(const uint32_t *)job->generated->recipe, 1920, 1080, seed, error);
    return raster_input_take(map, job->scale, error);
}

static size_t pack(const void *input, Block blocks[MAX_BLOCKS]) {
    const RasterInput *raster = input;
    const iso_diagram *diagram = &raster->map->diagram;
    const size_t cells = diagram->cell_count;
    const Block all[] = {
        {&raster->scale, sizeof raster->scale},
        {&diagram->width, sizeof diagram->width},
        {&diagram->height, sizeof diagram->height},
        {diagram->sites, cells * sizeof(iso_vec2)},
        {diagram->vertices, diagram->vertex_count * sizeof(iso_vec2)},
        {diagram->ring_starts, (cells + 1) * sizeof(uint32_t)},
        {diagram->rings, diagram->ring_starts[cells] * sizeof(uint32_t)},
        {diagram->neighbour_starts, (cells + 1) * sizeof(uint32_t)},
        {diagram->neighbours, diagram->neighbour_starts[cells] * sizeof(uint32_t)},
    };
    memcpy(blocks, all, sizeof all);
    return G_N_ELEMENTS(all);
}

static void *unpack(const Block *blocks) {
    MapView *view = g_new(MapView, 1);
    view->input.scale = *(const double *)blocks[0].bytes;
    view->input.diagram = (iso_diagram){
        .width = *(const double *)blocks[1].bytes,
        .height = *(const double *)blocks[2].bytes,
        .cell_count = (uint32_t)(blocks[3].size / sizeof(iso_vec2)),
        .vertex_count = (uint32_t)(blocks[4].size / sizeof(iso_vec2)),
        .sites = blocks[3].bytes,
        .vertices = blocks[4].bytes,
        .ring_starts = blocks[5].bytes,
        .rings = blocks[6].bytes,
        .neighbour_starts = blocks[7].bytes,
        .neighbours = blocks[8].bytes,
    };
    for (iso_size_rule rule = ISO_SIZE_TRUNCATED; rule <= ISO_SIZE_ROUNDED; rule++) {
        iso_measure_bitmap(&view->input.diagram, view->input.scale, rule, &view->sizes[rule]);
    }
    return view;
}

char symbol_of_cell(uint32_t cell) {
    static const char symbols[] = G_CSET_DIGITS G_CSET_a_2_z G_CSET_A_2_Z;
    return symbols[cell % (sizeof symbols - 1)];
}

static void sketch(const Workload *workload, const Marks *marks, GString *text) {
    (void)marks;
    const RasterInput *input = workload->input;
    const iso_diagram *diagram = &input->map->diagram;
    g_string_append_printf(text, "canvas %sx%s at scale %s, %s\n", format_double(diagram->width).text,
                           format_double(diagram->height).text, format_double(input->scale).text,
                           counted(diagram->cell_count, "site"));
    for (uint32_t cell = 0; diagram->cell_count <= LISTED_SITES && cell < diagram->cell_count; cell++) {
        g_string_append_printf(text, "  %c: (%s, %s)\n", symbol_of_cell(cell),
                               format_double(diagram->sites[cell].x).text, format_double(diagram->sites[cell].y).text);
    }
}

#define SEARCHES "nearest-site,nanoflann"

// A recipe is the number of cells, on a canvas of 1920x1080.
#define CELLS(count) (&(const uint32_t){count})

// A search per pixel takes most of a case's time, so the reference is timed only on the smallest bitmaps.
const SuiteInput map_suite[] = {
    {"map-5k", NULL, EFFORT_QUICK, 0.5, true, SEARCHES, CELLS(5000)},
    {"map-5k", NULL, EFFORT_QUICK, 0.1, false, NULL, CELLS(5000)},
    {"map-10k", "map", USUAL_EFFORTS, 1, true, "nearest-site", CELLS(10000)},
    {"map-1k", "map", USUAL_EFFORTS, 1, false, SEARCHES, CELLS(1000)},
    {"map-100k", "map", USUAL_EFFORTS, 1, false, SEARCHES, CELLS(100000)},
    {"map-1m", "map", EFFORT_FULL, 1, false, SEARCHES, CELLS(1000000)},
    {"map-10k", NULL, USUAL_EFFORTS, 0.1, false, NULL, CELLS(10000)},
    {"map-10k", NULL, EFFORT_FULL, 4, false, SEARCHES ",aabb-godot", CELLS(10000)},
    {0},
};

static const Flag flags[] = {{"size", "WxH", "Size of a map's canvas, in place of the file's", FLAG_FOR_ALL}, {0}};

const InputKind map_kind = {
    .size_unit = "cell",
    .file = "input.json",
    .scaled = true,
    .flags = flags,
    .sketch = sketch,
    .load = load,
    .generate = generate,
    .release = free_input,
    .why_trivial = why_trivial,
    .pack = pack,
    .unpack = unpack,
    .size = input_size,
    .describe = describe_input,
    .write = write_input,
};

// ---- The rows to ask for

Workload *raster_workload_new(const Problem *problem, RasterInput *input) {
    if (input == NULL) {
        return NULL;
    }
    const Band band = {0, input->sizes[ISO_SIZE_ROUNDED].height};
    return workload_new(problem, input, input->scale, (Array){g_memdup2(&band, sizeof band), 1, 1, sizeof band});
}

// The first rows, the last rows, and some rows of each stretch between them.
static bool sample_bands(iso_bitmap_size size, Random *random, Array *queries, GError **error) {
    const int32_t stretch = size.height / SAMPLED_BANDS;
    const int32_t rows = raster_band_height(size);
    Band *bands = array_extend(queries, SAMPLED_BANDS, error);
    if (bands == NULL) {
        return false;
    }
    for (int32_t i = 0; i < SAMPLED_BANDS; i++) {
        bands[i] = (Band){i * stretch + random_between(random, 0, stretch - rows), rows};
    }
    bands[0].first = 0;
    bands[SAMPLED_BANDS - 1].first = size.height - rows;
    return true;
}

static bool seeded_queries(Workload *workload, Random *random, size_t count, GError **error) {
    const RasterInput *raster = workload->input;
    const iso_bitmap_size size = raster->sizes[ISO_SIZE_TRUNCATED];
    if (count > 0 && count_pixels(size) > MOST_WHOLE_PIXELS) {
        return sample_bands(size, random, &workload->queries, error);
    }
    if (count_pixels(size) > ISO_MAX_BITMAP_PIXELS) {
        return FAIL(error, "at scale %s, the bitmap of %dx%d is past the limit of 2^31 pixels",
                    format_double(raster->scale).text, size.width, size.height);
    }
    return array_append(&workload->queries, &(Band){0, raster->sizes[ISO_SIZE_ROUNDED].height}, 1, error);
}

static const char *describe_query(const void *input, const void *query) {
    const Band *band = query;
    if (band->count >= ((const RasterInput *)input)->sizes[ISO_SIZE_TRUNCATED].height) {
        return "the whole bitmap";
    }
    return textf("rows %d to %d", band->first, band->first + band->count - 1);
}

const QueryKind band_queries = {sizeof(Band), .seeded = seeded_queries, .describe = describe_query, .implied = true};
