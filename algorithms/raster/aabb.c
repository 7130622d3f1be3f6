// aabb, the reference of its contract: the Python model that the author of the Godot importer for Fantasy Map Generator
// maps published. Each cell in turn fills the bounding box of its polygon with the nearest of itself and its listed
// neighbours. About seven distances per pixel of each box, on one thread; no memory.
//
// It is not exact: a pixel in no box stays 0, and a box that reaches past the neighbours overwrites right answers.
#include "common/platform.h"
#include "raster/pixels.h"

#include <math.h>
#include <string.h>

// Scaling and rounding keep the order of coordinates, so only the extremes need them. A cell without vertices gets an
// empty box.
static inline iso_cell_box box_of_cell(const iso_diagram *diagram, uint32_t cell, double scale, iso_rows rows,
                                       double (*rounded)(double)) {
    iso_vec2 low = {INFINITY, INFINITY};
    iso_vec2 high = {-INFINITY, -INFINITY};
    for (uint32_t k = diagram->ring_starts[cell]; k < diagram->ring_starts[cell + 1]; k++) {
        const iso_vec2 vertex = diagram->vertices[diagram->rings[k]];
        low = (iso_vec2){iso_lesser(low.x, vertex.x), iso_lesser(low.y, vertex.y)};
        high = (iso_vec2){iso_greater(high.x, vertex.x), iso_greater(high.y, vertex.y)};
    }
    const int32_t end = rows.first + rows.count;
    return (iso_cell_box){
        .left = (int32_t)rounded(iso_clamped(low.x * scale, 0, rows.width)),
        .top = (int32_t)rounded(iso_clamped(low.y * scale, rows.first, end)),
        .right = (int32_t)rounded(iso_clamped(high.x * scale, 0, rows.width)),
        .bottom = (int32_t)rounded(iso_clamped(high.y * scale, rows.first, end)),
    };
}

// From a scaled site to a pixel.
typedef double distance_rule(iso_vec2 site, double x, double y);

static ISO_ALWAYS_INLINE int32_t nearest_listed(const iso_diagram *diagram, double scale, distance_rule *measure,
                                                uint32_t cell, int32_t x, int32_t y) {
    uint32_t nearest = cell;
    double least = measure(iso_scaled(diagram->sites[cell], scale), x, y);
    for (uint32_t k = diagram->neighbour_starts[cell]; k < diagram->neighbour_starts[cell + 1]; k++) {
        const uint32_t neighbour = diagram->neighbours[k];
        const double distance = measure(iso_scaled(diagram->sites[neighbour], scale), x, y);
        if (distance < least) {
            least = distance;
            nearest = neighbour;
        }
    }
    return (int32_t)nearest;
}

static ISO_ALWAYS_INLINE iso_status fill_boxes(iso_raster_input map, iso_rows rows, double (*rounded)(double),
                                               distance_rule *measure, int32_t *cells) {
    memset(cells, 0, iso_pixel_count(rows) * sizeof *cells);
    for (uint32_t cell = 0; cell < map.diagram.cell_count; cell++) {
        const iso_cell_box box = box_of_cell(&map.diagram, cell, map.scale, rows, rounded);
        for (int32_t y = box.top; y < box.bottom; y++) {
            int32_t *row = iso_row_of(cells, rows, y);
            for (int32_t x = box.left; x < box.right; x++) {
                row[x] = nearest_listed(&map.diagram, map.scale, measure, cell, x, y);
            }
        }
    }
    return ISO_OK;
}

static iso_status aabb_render(const void *state, void *scratch, iso_rows rows, const iso_context *context,
                              int32_t *cells) {
    (void)scratch;
    (void)context;
    // rint takes halves to even, as Python's round does.
    return fill_boxes(*(const iso_raster_input *)state, rows, rint, iso_site_distance, cells);
}

const iso_variant iso_raster_aabb_variant = {
    .problem = "raster",
    .name = "aabb",
    .contract = "aabb",
    .summary = "each cell fills its bounding box with the nearest of its neighbours",
    .calls = &(const iso_raster_calls){.render = aabb_render},
};

// ---- aabb-godot, the reference of its contract: aabb with the arithmetic of the Godot importer itself. Vertices round
// halves away from zero, distances are float32 as in a Vector2, and the bitmap has the rounded size. Costs as aabb.

static double godot_distance(iso_vec2 site, double x, double y) {
    const float dx = (float)x - (float)site.x;
    const float dy = (float)y - (float)site.y;
    return dx * dx + dy * dy;
}

static iso_status aabb_godot_render(const void *state, void *scratch, iso_rows rows, const iso_context *context,
                                    int32_t *cells) {
    (void)scratch;
    (void)context;
    return fill_boxes(*(const iso_raster_input *)state, rows, round, godot_distance, cells);
}

const iso_variant iso_raster_aabb_godot_variant = {
    .problem = "raster",
    .name = "aabb-godot",
    .contract = "aabb-godot",
    .summary = "aabb as the Godot importer computes it, in float32 and at the rounded size",
    .calls = &(const iso_raster_calls){.render = aabb_godot_render},
};
