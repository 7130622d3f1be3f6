// From an export to a map. Keys may come in any order, so whatever relates one part of a file to another is done here.
#include "datasets/maps/reader.h"

#include <math.h>

static bool check_cells(const MapExport *found, GError **error) {
    if (has_seen(found, ROLE_CELLS)) {
        return has_seen(found, ROLE_CELL) || FAIL(error, "the list of cells is empty");
    }
    if (has_seen(found, ROLE_TABLE)) {
        return FAIL(error, "this is a Minimal export, which has no cells; " WHICH_EXPORT);
    }
    return FAIL(error, "this JSON holds no map cells; " WHICH_EXPORT);
}

static bool find_sites(MapExport *found, GError **error) {
    Array *sites = &found->draft.sites;
    if (found->cells_with_site > 0) {
        return true;
    }
    if (found->grid_sites.count != sites->count) {
        return has_seen(found, ROLE_GRID_SITES)
                   ? FAIL(error, "there are %zu cells, but %zu points", sites->count, found->grid_sites.count)
                   : FAIL(error, "the site \"p\" is missing (in cell 0)");
    }
    memcpy(sites->items, found->grid_sites.items, sites->count * sites->item_size);
    return true;
}

static bool find_canvas(const MapExport *found, iso_vec2 *canvas, GError **error) {
    if (canvas->x > 0 && canvas->y > 0) {
        return true;
    }
    if (has_seen(found, ROLE_WIDTH) && has_seen(found, ROLE_HEIGHT)) {
        *canvas = (iso_vec2){found->width, found->height};
    } else if (has_seen(found, ROLE_BOUNDARY_POINT)) {
        // The boundary runs round the canvas at the same distance from each side.
        *canvas =
            (iso_vec2){found->boundary_low.x + found->boundary_high.x, found->boundary_low.y + found->boundary_high.y};
    } else {
        return FAIL(error, "the file gives no canvas size; add --size WxH");
    }
    if (!(canvas->x > 0 && canvas->y > 0 && isfinite(canvas->x) && isfinite(canvas->y))) {
        return FAIL(error, "the canvas size is %g x %g; correct it, or add --size WxH", canvas->x, canvas->y);
    }
    return true;
}

static bool check_indices(const uint32_t *starts, const uint32_t *indices, uint32_t cells, const char *what,
                          uint32_t count, GError **error) {
    for (uint32_t cell = 0; cell < cells; cell++) {
        for (uint32_t i = starts[cell]; i < starts[cell + 1]; i++) {
            if (indices[i] >= count) {
                return FAIL(error, "cell %u: %s %u is out of range: the file has %u", cell, what, indices[i], count);
            }
        }
    }
    return true;
}

// Early exports have no vertices, and those from 1.93.03 until 1.93.12 have the wrong ones. Their sites are still good.
static void drop_unusable_polygons(MapExport *found, const char *path) {
    const bool misnumbered = strverscmp(found->version, "1.93.03") >= 0 && strverscmp(found->version, "1.93.12") < 0;
    MapDraft *draft = &found->draft;
    if (draft->rings.count > 0 && (misnumbered || !has_seen(found, ROLE_VERTICES))) {
        warn_user("%s: this export has no usable vertices, so methods that draw polygons will draw nothing; a Full "
                  "export from a current Fantasy Map Generator has them",
                  path);
        draft->rings.count = 0;
        memset(draft->ring_starts.items, 0, draft->ring_starts.count * sizeof(uint32_t));
    }
}

// Both lists are in order of id.
static void colour_old_biomes(MapExport *found) {
    const Array *biomes = &found->draft.tables[ISO_MAP_BIOME];
    size_t next = 0;
    for (size_t i = 0; i < found->biome_colours.count; i++) {
        const iso_map_record *colour = &ARRAY_AT(&found->biome_colours, iso_map_record, i);
        for (; next < biomes->count && ARRAY_AT(biomes, iso_map_record, next).id <= colour->id; next++) {
            ARRAY_AT(biomes, iso_map_record, next).colour = colour->colour;
        }
    }
}

static Map *assemble(MapExport *found, iso_vec2 canvas, const char *path, GError **error) {
    if (!check_cells(found, error) || !find_sites(found, error) || !find_canvas(found, &canvas, error)) {
        return NULL;
    }
    drop_unusable_polygons(found, path);
    colour_old_biomes(found);
    g_autoptr(Map) map = map_draft_take_diagram(&found->draft, canvas.x, canvas.y, error);
    if (map == NULL || !map_draft_take_data(&found->draft, map, error)) {
        return NULL;
    }
    const iso_diagram *diagram = &map->diagram;
    const uint32_t cells = diagram->cell_count;
    if (!check_indices(diagram->ring_starts, diagram->rings, cells, "vertex", diagram->vertex_count, error) ||
        !check_indices(diagram->neighbour_starts, diagram->neighbours, cells, "neighbour", cells, error)) {
        return NULL;
    }
    return g_steal_pointer(&map);
}

Map *map_load(const char *path, double width, double height, GError **error) {
    g_auto(MapExport) found = {0};
    if (!map_export_read(&found, path, error)) {
        return NULL;
    }
    Map *map = assemble(&found, (iso_vec2){width, height}, path, error);
    if (map == NULL) {
        g_prefix_error(error, "%s: ", path);
    }
    return map;
}
