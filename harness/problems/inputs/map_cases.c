// Small maps on which rasterisers go wrong, and ways to simplify a failing one. Their polygons are real, so a method
// that uses them fails on its own merits.
#include "harness/problems/inputs/map.h"
#include "harness/problems/values.h"

enum {
    MOST_SITES = 320,
    IDS_PAST_16_BITS = 65600,
    // A bitmap is first cut down to about this side, which makes the later steps quick and still leaves a picture.
    HANDY_SIDE = 12,
};

typedef struct Scene {
    Random *random;
    double scale;
    int32_t columns, rows; // of the bitmap
    uint32_t count;
    iso_vec2 *sites; // in pixels
} Scene;

// On the bitmap, or up to `margin` pixels off it; a multiple of 1 / `parts`.
static iso_vec2 some_point(const Scene *scene, int32_t margin, int32_t parts) {
    const int32_t x = random_between(scene->random, -margin * parts, (scene->columns + margin) * parts);
    const int32_t y = random_between(scene->random, -margin * parts, (scene->rows + margin) * parts);
    return (iso_vec2){(double)x / parts, (double)y / parts};
}

static void scatter(Scene *scene, int32_t margin, int32_t parts) {
    for (uint32_t i = 0; i < scene->count; i++) {
        scene->sites[i] = some_point(scene, margin, parts);
    }
}

static void on_pixels(Scene *scene) {
    scatter(scene, 0, random_between(scene->random, 1, 2));
}

static void as_in_real_maps(Scene *scene) {
    scatter(scene, 0, 100);
}

static void with_duplicates(Scene *scene) {
    scatter(scene, 1, 4);
    for (uint32_t i = 1; i < scene->count; i++) {
        if (random_chance(scene->random, 0.5)) {
            scene->sites[i] = scene->sites[random_below(scene->random, i)];
        }
    }
}

static void off_the_canvas(Scene *scene) {
    scatter(scene, scene->columns + scene->rows, 2);
}

static void collinear(Scene *scene) {
    static const iso_vec2 steps[] = {{1, 0},   {0, 1},   {1, 1},     {1, -1},  {2, 1},
                                     {0.1, 0}, {0, 0.1}, {0.3, 0.7}, {1e-3, 1}};
    const iso_vec2 origin = some_point(scene, 1, 2);
    const iso_vec2 step = RANDOM_PICK(scene->random, steps);
    for (uint32_t i = 0; i < scene->count; i++) {
        const int32_t along = random_between(scene->random, -(int32_t)scene->count, (int32_t)scene->count);
        scene->sites[i] = (iso_vec2){origin.x + along * step.x, origin.y + along * step.y};
    }
}

// All are 65 units from one pixel. With a unit that is no power of two, rounding alone decides that pixel.
static void cocircular(Scene *scene) {
    static const iso_vec2 offsets[] = {{65, 0}, {63, 16}, {60, 25}, {56, 33}, {52, 39}};
    static const double units[] = {0.2, 0.1, 0.03, 0.01, 0.125, 0.0625, 0.015625};
    const iso_vec2 centre = some_point(scene, 0, 1);
    const double unit = RANDOM_PICK(scene->random, units);
    for (uint32_t i = 0; i < scene->count; i++) {
        iso_vec2 offset = RANDOM_PICK(scene->random, offsets);
        offset = random_chance(scene->random, 0.5) ? (iso_vec2){offset.y, offset.x} : offset;
        scene->sites[i].x = centre.x + offset.x * (random_chance(scene->random, 0.5) ? unit : -unit);
        scene->sites[i].y = centre.y + offset.y * (random_chance(scene->random, 0.5) ? unit : -unit);
    }
}

// Whole rows and columns of ties, or of near ties.
static void on_a_lattice(Scene *scene) {
    static const double steps[] = {2, 4, 3, 1, 0.4, 1.2, 2.2};
    const double step = RANDOM_PICK(scene->random, steps);
    const double shift = random_chance(scene->random, 0.5) ? 0.5 : 0;
    scatter(scene, 0, 1);
    for (uint32_t i = 0; i < scene->count; i++) {
        scene->sites[i].x = (floor(scene->sites[i].x / step) + shift) * step;
        scene->sites[i].y = (floor(scene->sites[i].y / step) + shift) * step;
    }
}

// Ties broken by amounts that float32, or a tolerance, would miss.
static void nudged(Scene *scene) {
    on_a_lattice(scene);
    const int32_t exponent = random_between(scene->random, -50, -16);
    for (uint32_t i = 0; i < scene->count; i++) {
        scene->sites[i].x += ldexp(random_between(scene->random, -2, 2), exponent);
        scene->sites[i].y += ldexp(random_between(scene->random, -2, 2), exponent);
    }
}

// Cells far below a pixel beside nearly empty space.
static void clustered(Scene *scene) {
    static const double widths[] = {3, 1, 0.1, 1e-4, 1e-12};
    const double width = RANDOM_PICK(scene->random, widths);
    iso_vec2 centre = some_point(scene, 0, 1);
    for (uint32_t i = 0; i < scene->count; i++) {
        centre = random_chance(scene->random, 0.1) ? some_point(scene, 2, 1) : centre;
        scene->sites[i].x = centre.x + (random_unit(scene->random) - 0.5) * width;
        scene->sites[i].y = centre.y + (random_unit(scene->random) - 0.5) * width;
    }
}

// Mirror images, so that their edges still cross the bitmap. Squared distances outgrow 16, 32 or 64 bits.
static void far_away(Scene *scene) {
    static const double distances[] = {300, 5e3, 5e4, 1e5, 1e7, 5e9};
    const double distance = RANDOM_PICK(scene->random, distances);
    scatter(scene, 0, 2);
    for (uint32_t i = 0; i + 1 < scene->count; i += 2) {
        const double along = (random_unit(scene->random) * 2 - 1) * distance;
        const iso_vec2 offset =
            random_chance(scene->random, 0.5) ? (iso_vec2){distance, along} : (iso_vec2){along, distance};
        const iso_vec2 centre = scene->sites[i];
        scene->sites[i] = (iso_vec2){centre.x + offset.x, centre.y + offset.y};
        scene->sites[i + 1] = (iso_vec2){centre.x - offset.x, centre.y - offset.y};
    }
    if (scene->count % 2 == 1 && random_chance(scene->random, 0.5)) {
        scene->sites[scene->count - 1].x -= 2 * distance;
    }
}

// Only the first and the last few ids own pixels.
static void with_high_ids(Scene *scene) {
    as_in_real_maps(scene);
    for (uint32_t i = 1; i + 8 < scene->count; i++) {
        scene->sites[i] = scene->sites[0];
    }
}

typedef void Layout(Scene *scene);

static int32_t some_side(Random *random, int32_t most) {
    static const int32_t vector_sizes[] = {4, 8, 16, 32, 64, 128};
    const int32_t size = RANDOM_PICK(random, vector_sizes);
    return size <= most && random_chance(random, 0.4) ? size + random_between(random, -1, 1)
                                                      : random_between(random, 1, MIN(most, 40));
}

// A few cases are large in one way, for counters and coordinates that are too narrow, and for work split over threads.
static Layout *choose_shape(Scene *scene, uint32_t number) {
    static Layout *const layouts[] = {as_in_real_maps, on_pixels,    with_duplicates, off_the_canvas, collinear,
                                      cocircular,      on_a_lattice, nudged,          clustered,      far_away};
    Random *random = scene->random;
    const int32_t growth = (int32_t)MIN(number, 500);
    scene->columns = some_side(random, 6 + growth / 4);
    scene->rows = some_side(random, 5 + growth / 16);
    scene->count = 1 + random_below(random, 3 + (uint32_t)growth / 16);
    if (number % 500 == 449) {
        scene->columns = scene->rows = 4;
        scene->count = IDS_PAST_16_BITS;
        return with_high_ids;
    }
    if (number % 250 == 199 || number % 250 == 249) {
        const int32_t length = random_between(random, 66000, 70000);
        scene->columns = number % 250 == 199 ? length : 1;
        scene->rows = number % 250 == 199 ? 1 : length;
        scene->count = 2 + random_below(random, 3);
        return on_pixels;
    }
    if (number > 100 && number % 47 == 0) {
        scene->columns = random_between(random, 130, 270);
        scene->rows = random_between(random, 65, 140);
    } else if (number > 100 && number % 23 == 0) {
        scene->count = 64 + random_below(random, MOST_SITES - 64);
    }
    return layouts[number % G_N_ELEMENTS(layouts)];
}

// As in exported maps: some neighbours are missing, their order is arbitrary, and old versions floor the vertices.
static void wear_down(Map *map, Random *random) {
    uint32_t *starts = (uint32_t *)map->diagram.neighbour_starts;
    uint32_t *neighbours = (uint32_t *)map->diagram.neighbours;
    for (uint32_t cell = 0, next = 0, kept = 0; cell < map->diagram.cell_count; cell++) {
        for (; next < starts[cell + 1]; next++) {
            if (random_chance(random, 0.8)) {
                const uint32_t neighbour = neighbours[next];
                const uint32_t place = starts[cell] + random_below(random, kept - starts[cell] + 1);
                neighbours[kept++] = neighbours[place];
                neighbours[place] = neighbour;
            }
        }
        starts[cell + 1] = kept;
    }
    iso_vec2 *vertices = (iso_vec2 *)map->diagram.vertices;
    const bool floored = random_chance(random, 0.5);
    for (uint32_t i = 0; floored && i < map->diagram.vertex_count; i++) {
        vertices[i] = (iso_vec2){floor(vertices[i].x), floor(vertices[i].y)};
    }
}

// Takes over the map. NULL if there is none, or if its bitmap would be empty or too large.
static Workload *make_case(const Problem *problem, Map *map, double scale, bool from_sites) {
    RasterInput *input = raster_input_take(map, scale, NULL);
    if (input != NULL) {
        input->from_sites = from_sites;
    }
    return raster_workload_new(problem, input);
}

static Workload *draw(const Problem *problem, Random *random, uint32_t number) {
    static const double scales[] = {1, 1, 1, 1, 0.5, 0.5, 2, 4, 0.25, 0.1, 0.3, 0.02, 1.5, 3, 0.7};
    Scene scene = {.random = random, .scale = number < 30 ? 1 : RANDOM_PICK(random, scales)};
    Layout *layout = choose_shape(&scene, number);
    g_autofree iso_vec2 *sites = scene.sites = g_new(iso_vec2, scene.count);
    layout(&scene);
    for (uint32_t i = 0; i < scene.count; i++) {
        sites[i] = (iso_vec2){sites[i].x / scene.scale, sites[i].y / scene.scale};
    }
    // Canvases are whole numbers, as in exported maps. Scales then leave a part of a pixel over.
    const double spare = scene.scale < 1 ? random_unit(random) * 0.9 : 0;
    const double width = ceil((scene.columns + spare) / scene.scale);
    const double height = ceil((scene.rows + spare) / scene.scale);
    Map *map = map_from_sites(sites, scene.count, width, height, NULL);
    g_assert(map != NULL);
    const bool from_sites = number < 60 || random_chance(random, 0.7);
    if (!from_sites) {
        wear_down(map, random);
    }
    return make_case(problem, map, scene.scale, from_sites);
}

// The canvas, the scale, and then the sites.
static Workload *from_bytes(const Problem *problem, const uint8_t *bytes, size_t size) {
    static const double scales[] = {1, 0.5, 2, 0.3};
    iso_bytes unread = {bytes, size};
    const double width = 4 + take_below(&unread, 68);
    const double height = 4 + take_below(&unread, 20);
    const double scale = scales[take_below(&unread, G_N_ELEMENTS(scales))];
    iso_vec2 sites[MOST_SITES];
    uint32_t count = 0;
    do {
        sites[count].x = take_real(&unread);
        sites[count].y = take_real(&unread);
    } while (++count < MOST_SITES && unread.size > 0);
    return make_case(problem, map_from_sites(sites, count, width, height, NULL), scale, true);
}

// ---- Shrinking. Polygons are made anew from the sites wherever the failure survives that, so that a counterexample is
// a true Voronoi diagram; otherwise they are kept as they are.

// In the order of trying.
enum {
    HALVE,
    REMOVE_SCALE,
    CROP_ROWS, // of the canvas. That keeps the scale, as some faults need it
    CROP_COLUMNS,
    REMOVE_SITES,
    REMOVE_GIVEN_CELLS,
    ROUND_TO_UNITS,
    ROUND_TO_HUNDREDTHS,
    WAYS,
};

// The changes below are to a copy of the map. They return false if they cannot be made.
typedef struct Copy {
    Map *map;
    double scale;
    bool from_sites;
    double first_row; // of the query's band, which matters while the bitmap is too large to ask for whole
} Copy;

// Multiplies every point by the factor, and then moves it back by the shift.
static bool move_points(const iso_diagram *diagram, double factor, iso_vec2 shift) {
    bool finite = true;
    for (size_t i = 0; i < (size_t)diagram->cell_count + diagram->vertex_count; i++) {
        iso_vec2 *point =
            (iso_vec2 *)(i < diagram->cell_count ? &diagram->sites[i] : &diagram->vertices[i - diagram->cell_count]);
        *point = (iso_vec2){point->x * factor - shift.x, point->y * factor - shift.y};
        finite = finite && isfinite(point->x) && isfinite(point->y);
    }
    return finite;
}

// To pixels, at scale 1. The product is the contract's own, so without halvings no pixel changes.
static bool reframe(Copy *copy, iso_bitmap_size size, int halvings) {
    const double factor = ldexp(copy->scale, -halvings);
    copy->map->diagram.width = MAX(size.width >> halvings, 1);
    copy->map->diagram.height = MAX(size.height >> halvings, 1);
    copy->scale = 1;
    copy->first_row = ldexp(copy->first_row, -halvings);
    return move_points(&copy->map->diagram, factor, (iso_vec2){0, 0});
}

static uint32_t count_sites_on_canvas(const iso_diagram *diagram) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < diagram->cell_count; i++) {
        const iso_vec2 site = diagram->sites[i];
        count += site.x >= 0 && site.x <= diagram->width && site.y >= 0 && site.y <= diagram->height;
    }
    return count;
}

// Cuts canvas units off one end. Below the handy side it leaves the sites on the canvas, where a drawing shows them.
static bool crop(Copy *copy, bool columns, size_t first, size_t count) {
    iso_diagram *diagram = &copy->map->diagram;
    double *side = columns ? &diagram->width : &diagram->height;
    const uint32_t shown = count_sites_on_canvas(diagram);
    const double cut = first == 0 ? (double)count : 0;
    move_points(diagram, 1, columns ? (iso_vec2){cut, 0} : (iso_vec2){0, cut});
    *side -= (double)count;
    copy->first_row -= columns ? 0 : floor(cut * copy->scale);
    return *side >= 1 && (*side * copy->scale >= HANDY_SIDE || count_sites_on_canvas(diagram) >= shown);
}

// Drops the lists of the cells from `first` up to `end`. If the items are cells, it also drops and renumbers those.
static void drop_lists(uint32_t *starts, uint32_t *items, uint32_t cells, uint32_t first, uint32_t end, bool of_cells) {
    uint32_t kept = 0;
    for (uint32_t cell = 0, kept_cells = 0, next = 0; cell < cells; cell++) {
        const bool stays = cell < first || cell >= end;
        for (; next < starts[cell + 1]; next++) {
            const uint32_t item = items[next];
            if (stays && (!of_cells || item < first || item >= end)) {
                items[kept++] = of_cells && item >= end ? item - (end - first) : item;
            }
        }
        if (stays) {
            starts[++kept_cells] = kept;
        }
    }
}

static void drop_unused_vertices(iso_diagram *diagram) {
    g_autofree uint32_t *numbers = g_new0(uint32_t, diagram->vertex_count + 1);
    uint32_t *rings = (uint32_t *)diagram->rings;
    const uint32_t corners = diagram->ring_starts[diagram->cell_count];
    for (uint32_t i = 0; i < corners; i++) {
        numbers[rings[i]] = 1;
    }
    uint32_t kept = 0;
    for (uint32_t vertex = 0; vertex < diagram->vertex_count; vertex++) {
        if (numbers[vertex] != 0) {
            ((iso_vec2 *)diagram->vertices)[kept] = diagram->vertices[vertex];
            numbers[vertex] = kept++;
        }
    }
    for (uint32_t i = 0; i < corners; i++) {
        rings[i] = numbers[rings[i]];
    }
    diagram->vertex_count = kept;
}

static bool remove_cells(iso_diagram *diagram, uint32_t first, uint32_t end) {
    const uint32_t cells = diagram->cell_count;
    memmove((iso_vec2 *)diagram->sites + first, diagram->sites + end, (cells - end) * sizeof(iso_vec2));
    drop_lists((uint32_t *)diagram->ring_starts, (uint32_t *)diagram->rings, cells, first, end, false);
    drop_lists((uint32_t *)diagram->neighbour_starts, (uint32_t *)diagram->neighbours, cells, first, end, true);
    diagram->cell_count -= end - first;
    drop_unused_vertices(diagram);
    return diagram->cell_count > 0;
}

// Makes x and y of sites multiples of 1 / `parts`.
static bool round_sites(const iso_diagram *diagram, size_t first, size_t count, double parts) {
    bool changed = false;
    for (size_t i = first; i < first + count; i++) {
        iso_vec2 *site = (iso_vec2 *)&diagram->sites[i / 2];
        double *coordinate = i % 2 == 0 ? &site->x : &site->y;
        const double rounded = fabs(*coordinate) < 1e12 ? round(*coordinate * parts) / parts + 0.0 : *coordinate;
        changed = changed || rounded != *coordinate;
        *coordinate = rounded;
    }
    return changed;
}

static size_t count_parts(const Workload *workload, unsigned way) {
    const RasterInput *input = workload->input;
    const iso_diagram *diagram = &input->map->diagram;
    const iso_bitmap_size size = input->sizes[ISO_SIZE_TRUNCATED];
    const size_t cells = diagram->cell_count;
    const size_t parts[WAYS] = {[HALVE] = g_bit_storage((gulong)MAX(size.width, size.height) / HANDY_SIDE) - 1,
                                [REMOVE_SCALE] = workload->scale != 1,
                                [CROP_ROWS] = (size_t)diagram->height,
                                [CROP_COLUMNS] = (size_t)diagram->width,
                                [REMOVE_SITES] = cells,
                                [REMOVE_GIVEN_CELLS] = input->from_sites ? 0 : cells,
                                [ROUND_TO_UNITS] = 2 * cells,
                                [ROUND_TO_HUNDREDTHS] = 2 * cells};
    return parts[way];
}

static bool change(Copy *copy, iso_bitmap_size size, unsigned way, size_t first, size_t count) {
    if (way == HALVE || way == REMOVE_SCALE) {
        return first == 0 && reframe(copy, size, way == HALVE ? (int)count : 0);
    }
    if (way == CROP_ROWS || way == CROP_COLUMNS) {
        return crop(copy, way == CROP_COLUMNS, first, count);
    }
    if (way == REMOVE_SITES || way == REMOVE_GIVEN_CELLS) {
        copy->from_sites = way == REMOVE_SITES;
        return remove_cells(&copy->map->diagram, (uint32_t)first, (uint32_t)(first + count));
    }
    return round_sites(&copy->map->diagram, first, count, way == ROUND_TO_UNITS ? 1 : 100);
}

static Workload *reduce(const Workload *workload, unsigned way, size_t first, size_t count) {
    if ((way == CROP_ROWS || way == CROP_COLUMNS) && first > 0 && first + count < count_parts(workload, way)) {
        return NULL; // only the ends can go
    }
    const RasterInput *old = workload->input;
    const Band band = *(const Band *)workload_query(workload, 0);
    g_autoptr(Map) map = map_from_diagram(&old->map->diagram);
    Copy copy = {map, workload->scale, old->from_sites, band.first};
    if (!change(&copy, old->sizes[ISO_SIZE_TRUNCATED], way, first, count)) {
        return NULL;
    }
    const iso_diagram *diagram = &map->diagram;
    Map *changed = copy.from_sites
                       ? map_from_sites(diagram->sites, diagram->cell_count, diagram->width, diagram->height, NULL)
                       : g_steal_pointer(&map);
    g_autoptr(Workload) reduced = make_case(workload->problem, changed, copy.scale, copy.from_sites);
    if (reduced == NULL) {
        return NULL;
    }
    const iso_bitmap_size size = ((const RasterInput *)reduced->input)->sizes[ISO_SIZE_TRUNCATED];
    const int32_t row = count_pixels(size) > MOST_WHOLE_PIXELS ? (int32_t)copy.first_row : 0;
    if (count_pixels(size) > MOST_WHOLE_PIXELS) {
        ARRAY_AT(&reduced->queries, Band, 0) = (Band){row, MIN(band.count, size.height - row)};
    }
    return count_pixels(size) > 0 && row >= 0 && row < size.height ? g_steal_pointer(&reduced) : NULL;
}

const CaseKind map_cases = {
    .draw = draw, .from_bytes = from_bytes, .reductions = &(const Reductions){WAYS, count_parts, reduce}};
