// Ways to simplify a failing map. Polygons are made anew from the sites wherever the failure survives that, so that a
// counterexample is a true Voronoi diagram; otherwise they are kept as they are.
#include "harness/problems/inputs/map.h"

#include <math.h>

// A bitmap is first cut down to about this side, which makes the later steps quick and still leaves a picture.
enum {
    HANDY_SIDE = 12
};

static const RasterInput *input_of(const Workload *workload) {
    return workload->input;
}

static const iso_diagram *diagram_of(const Workload *workload) {
    return &input_of(workload)->map->diagram;
}

static Map *copy_map(const Workload *workload) {
    return map_from_diagram(diagram_of(workload));
}

// Takes over the map. A bitmap that is still too large keeps its band, which has moved to `first_row`.
static Workload *derive(const Workload *workload, Map *map, double scale, bool from_sites, int32_t first_row) {
    if (map != NULL && from_sites) {
        g_autoptr(Map) old = map;
        map =
            map_from_sites(old->diagram.sites, old->diagram.cell_count, old->diagram.width, old->diagram.height, NULL);
    }
    RasterInput *input = raster_input_take(map, scale, NULL);
    if (input == NULL) {
        return NULL;
    }
    input->from_sites = from_sites;
    g_autoptr(Workload) derived = raster_workload_new(workload->problem, input);
    const iso_bitmap_size size = input->sizes[ISO_SIZE_TRUNCATED];
    if (count_pixels(size) > MOST_WHOLE_PIXELS) {
        const Band *band = workload_query(workload, 0);
        if (first_row < 0 || first_row >= size.height) {
            return NULL;
        }
        ARRAY_AT(&derived->queries, Band, 0) = (Band){first_row, MIN(band->count, size.height - first_row)};
    }
    return count_pixels(size) > 0 ? g_steal_pointer(&derived) : NULL;
}

static int32_t first_row_of(const Workload *workload) {
    return ((const Band *)workload_query(workload, 0))->first;
}

static void move_points(const iso_vec2 *points, uint32_t count, double factor, iso_vec2 shift) {
    for (uint32_t i = 0; i < count; i++) {
        ((iso_vec2 *)points)[i] = (iso_vec2){points[i].x * factor - shift.x, points[i].y * factor - shift.y};
    }
}

// A copy in pixels, with scale 1: every point is multiplied by the factor and then moved back by the shift. The product
// is the contract's own, so a shift of 0 changes no pixel.
static Workload *reframe(const Workload *workload, double factor, iso_vec2 shift, iso_bitmap_size size) {
    Map *map = copy_map(workload);
    if (map == NULL) {
        return NULL;
    }
    move_points(map->diagram.sites, map->diagram.cell_count, factor * workload->scale, shift);
    move_points(map->diagram.vertices, map->diagram.vertex_count, factor * workload->scale, shift);
    map->diagram.width = size.width;
    map->diagram.height = size.height;
    bool finite = true;
    for (uint32_t i = 0; i < map->diagram.cell_count + map->diagram.vertex_count; i++) {
        const iso_vec2 point =
            i < map->diagram.cell_count ? map->diagram.sites[i] : map->diagram.vertices[i - map->diagram.cell_count];
        finite = finite && isfinite(point.x) && isfinite(point.y);
    }
    if (!finite) {
        map_free(map);
        return NULL;
    }
    return derive(workload, map, 1, input_of(workload)->from_sites,
                  (int32_t)(first_row_of(workload) * factor - shift.y));
}

static iso_bitmap_size size_of(const Workload *workload) {
    return input_of(workload)->sizes[ISO_SIZE_TRUNCATED];
}

// ---- The whole map

static size_t count_scaled(const Workload *workload) {
    return workload->scale != 1;
}

static Workload *remove_scale(const Workload *workload, size_t first, size_t count) {
    (void)first;
    (void)count;
    return reframe(workload, 1, (iso_vec2){0, 0}, size_of(workload));
}

static size_t count_halvings(const Workload *workload) {
    const iso_bitmap_size size = size_of(workload);
    size_t halvings = 0;
    while (MAX(size.width, size.height) >> (halvings + 1) >= HANDY_SIDE) {
        halvings++;
    }
    return halvings;
}

static Workload *halve(const Workload *workload, size_t first, size_t count) {
    const iso_bitmap_size size = size_of(workload);
    const iso_bitmap_size smaller = {MAX(size.width >> count, 1), MAX(size.height >> count, 1)};
    return first == 0 ? reframe(workload, ldexp(1, -(int)count), (iso_vec2){0, 0}, smaller) : NULL;
}

// ---- The canvas. It keeps the scale, as some faults need that.

static size_t count_columns(const Workload *workload) {
    return (size_t)diagram_of(workload)->width;
}

static size_t count_rows(const Workload *workload) {
    return (size_t)diagram_of(workload)->height;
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
static Workload *crop(const Workload *workload, bool columns, size_t first, size_t count) {
    const size_t units = columns ? count_columns(workload) : count_rows(workload);
    if ((first > 0 && first + count < units) || count >= units) {
        return NULL;
    }
    g_autoptr(Map) map = copy_map(workload);
    if (map == NULL) {
        return NULL;
    }
    const double cut = first == 0 ? (double)count : 0;
    const iso_vec2 shift = columns ? (iso_vec2){cut, 0} : (iso_vec2){0, cut};
    move_points(map->diagram.sites, map->diagram.cell_count, 1, shift);
    move_points(map->diagram.vertices, map->diagram.vertex_count, 1, shift);
    double *side = columns ? &map->diagram.width : &map->diagram.height;
    *side -= (double)count;
    if (*side * workload->scale < HANDY_SIDE &&
        count_sites_on_canvas(&map->diagram) < count_sites_on_canvas(diagram_of(workload))) {
        return NULL;
    }
    return derive(workload, g_steal_pointer(&map), workload->scale, input_of(workload)->from_sites,
                  first_row_of(workload) - (int32_t)(shift.y * workload->scale));
}

static Workload *crop_columns(const Workload *workload, size_t first, size_t count) {
    return crop(workload, true, first, count);
}

static Workload *crop_rows(const Workload *workload, size_t first, size_t count) {
    return crop(workload, false, first, count);
}

// ---- Cells

static size_t count_cells(const Workload *workload) {
    return diagram_of(workload)->cell_count;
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

static bool drop_unused_vertices(iso_diagram *diagram) {
    g_autofree uint32_t *numbers = try_allocate(diagram->vertex_count, sizeof *numbers, NULL);
    if (numbers == NULL) {
        return false;
    }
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
    return true;
}

static Workload *without_cells(const Workload *workload, size_t first, size_t count, bool from_sites) {
    g_autoptr(Map) map = count < count_cells(workload) ? copy_map(workload) : NULL;
    if (map == NULL) {
        return NULL;
    }
    iso_diagram *diagram = &map->diagram;
    const uint32_t cells = diagram->cell_count;
    const uint32_t end = (uint32_t)(first + count);
    memmove((iso_vec2 *)diagram->sites + first, diagram->sites + end, (cells - end) * sizeof(iso_vec2));
    drop_lists((uint32_t *)diagram->ring_starts, (uint32_t *)diagram->rings, cells, (uint32_t)first, end, false);
    drop_lists((uint32_t *)diagram->neighbour_starts, (uint32_t *)diagram->neighbours, cells, (uint32_t)first, end,
               true);
    diagram->cell_count -= (uint32_t)count;
    if (!drop_unused_vertices(diagram)) {
        return NULL;
    }
    return derive(workload, g_steal_pointer(&map), workload->scale, from_sites, first_row_of(workload));
}

static Workload *remove_sites(const Workload *workload, size_t first, size_t count) {
    return without_cells(workload, first, count, true);
}

static size_t count_given_cells(const Workload *workload) {
    return input_of(workload)->from_sites ? 0 : count_cells(workload);
}

static Workload *remove_given_cells(const Workload *workload, size_t first, size_t count) {
    return without_cells(workload, first, count, false);
}

// ---- Coordinates

// Gives x and y of a site fewer decimals: to whole numbers if `parts` is 1, and to hundredths if it is 100.
static Workload *round_sites(const Workload *workload, size_t first, size_t count, double parts) {
    g_autoptr(Map) map = copy_map(workload);
    bool changed = false;
    for (size_t i = first; map != NULL && i < first + count; i++) {
        iso_vec2 *site = (iso_vec2 *)&map->diagram.sites[i / 2];
        double *coordinate = i % 2 == 0 ? &site->x : &site->y;
        const double rounded = fabs(*coordinate) < 1e12 ? round(*coordinate * parts) / parts + 0.0 : *coordinate;
        changed = changed || rounded != *coordinate;
        *coordinate = rounded;
    }
    if (!changed) {
        return NULL;
    }
    return derive(workload, g_steal_pointer(&map), workload->scale, input_of(workload)->from_sites,
                  first_row_of(workload));
}

static size_t count_coordinates(const Workload *workload) {
    return 2 * count_cells(workload);
}

static Workload *round_to_units(const Workload *workload, size_t first, size_t count) {
    return round_sites(workload, first, count, 1);
}

static Workload *round_to_hundredths(const Workload *workload, size_t first, size_t count) {
    return round_sites(workload, first, count, 100);
}

const Reduction map_reductions[] = {
    {count_halvings, halve},
    {count_scaled, remove_scale},
    {count_rows, crop_rows},
    {count_columns, crop_columns},
    {count_cells, remove_sites},
    {count_given_cells, remove_given_cells},
    {count_coordinates, round_to_units},
    {count_coordinates, round_to_hundredths},
    {0},
};
