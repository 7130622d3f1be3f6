// aabb, the reference of its contract: the Python model that the author of the Godot importer for Fantasy Map Generator
// maps published. Each cell in turn fills the bounding box of its polygon with the nearest of itself and its listed
// neighbours. About seven distances per pixel of each box, on one thread; no memory.
//
// It is not exact: a pixel in no box stays 0, and a box that reaches past the neighbours overwrites right answers.
#include "raster/cell_box.h"

#include <string.h>

static int32_t nearest_listed(const iso_diagram *diagram, double scale, uint32_t cell, double x, double y) {
    uint32_t nearest = cell;
    double least = iso_site_distance(iso_scaled(diagram->sites[cell], scale), x, y);
    for (uint32_t k = diagram->neighbour_starts[cell]; k < diagram->neighbour_starts[cell + 1]; k++) {
        const uint32_t neighbour = diagram->neighbours[k];
        const double distance = iso_site_distance(iso_scaled(diagram->sites[neighbour], scale), x, y);
        if (distance < least) {
            least = distance;
            nearest = neighbour;
        }
    }
    return (int32_t)nearest;
}

static iso_status aabb_render(const void *state, void *scratch, iso_rows rows, const iso_context *context,
                              int32_t *cells) {
    (void)scratch;
    (void)context;
    const iso_raster_input map = *(const iso_raster_input *)state;
    memset(cells, 0, iso_pixel_count(rows) * sizeof *cells);
    for (uint32_t cell = 0; cell < map.diagram.cell_count; cell++) {
        // rint takes halves to even, as Python's round does.
        const iso_cell_box box = iso_box_of_cell(&map.diagram, cell, map.scale, rows, rint);
        for (int32_t y = box.top; y < box.bottom; y++) {
            int32_t *row = iso_row_of(cells, rows, y);
            for (int32_t x = box.left; x < box.right; x++) {
                row[x] = nearest_listed(&map.diagram, map.scale, cell, x, y);
            }
        }
    }
    return ISO_OK;
}

static const iso_raster_calls aabb_calls = {.render = aabb_render};

const iso_variant iso_raster_aabb_variant = {
    .problem = "raster",
    .name = "aabb",
    .contract = "aabb",
    .summary = "each cell fills its bounding box with the nearest of its neighbours",
    .calls = &aabb_calls,
};
