// aabb-godot, the reference of its contract: aabb with the arithmetic of the Godot importer itself. Vertices round
// halves away from zero, distances are float32 as in a Vector2, and the bitmap has the rounded size. Costs as aabb.
//
// It follows a reading of the importer's GDScript, for a single-precision build. No Godot engine has confirmed it.
#include "raster/cell_box.h"

#include <string.h>

static float squared_distance(iso_vec2 site, double scale, float x, float y) {
    const float dx = x - (float)(site.x * scale);
    const float dy = y - (float)(site.y * scale);
    return dx * dx + dy * dy;
}

static int32_t godot_nearest_listed(const iso_diagram *diagram, double scale, uint32_t cell, float x, float y) {
    uint32_t nearest = cell;
    float least = squared_distance(diagram->sites[cell], scale, x, y);
    for (uint32_t k = diagram->neighbour_starts[cell]; k < diagram->neighbour_starts[cell + 1]; k++) {
        const uint32_t neighbour = diagram->neighbours[k];
        const float distance = squared_distance(diagram->sites[neighbour], scale, x, y);
        if (distance < least) {
            least = distance;
            nearest = neighbour;
        }
    }
    return (int32_t)nearest;
}

static iso_status aabb_godot_render(const void *state, void *scratch, iso_rows rows, const iso_context *context,
                                    int32_t *cells) {
    (void)scratch;
    (void)context;
    const iso_raster_input map = *(const iso_raster_input *)state;
    memset(cells, 0, iso_pixel_count(rows) * sizeof *cells);
    for (uint32_t cell = 0; cell < map.diagram.cell_count; cell++) {
        const iso_cell_box box = iso_box_of_cell(&map.diagram, cell, map.scale, rows, round);
        for (int32_t y = box.top; y < box.bottom; y++) {
            int32_t *row = iso_row_of(cells, rows, y);
            for (int32_t x = box.left; x < box.right; x++) {
                row[x] = godot_nearest_listed(&map.diagram, map.scale, cell, (float)x, (float)y);
            }
        }
    }
    return ISO_OK;
}

static const iso_raster_calls aabb_godot_calls = {.render = aabb_godot_render};

const iso_variant iso_raster_aabb_godot_variant = {
    .problem = "raster",
    .name = "aabb-godot",
    .contract = "aabb-godot",
    .summary = "aabb as the Godot importer computes it, in float32 and at the rounded size",
    .calls = &aabb_godot_calls,
};
