#include "datasets/maps/map.h"

// Zeros where there is nothing to copy.
static void *copy_of(const void *items, size_t count, size_t size) {
    void *copy = g_malloc0_n(MAX(count, 1), size);
    return items != NULL ? memcpy(copy, items, count * size) : copy;
}

Map *map_from_diagram(const iso_diagram *diagram) {
    Map *map = g_new0(Map, 1);
    iso_diagram *copy = &map->diagram;
    const size_t cells = diagram->cell_count;
    *copy = *diagram;
    copy->sites = copy_of(diagram->sites, cells, sizeof(iso_vec2));
    copy->vertices = copy_of(diagram->vertices, diagram->vertex_count, sizeof(iso_vec2));
    copy->ring_starts = copy_of(diagram->ring_starts, cells + 1, sizeof(uint32_t));
    copy->rings = copy_of(diagram->rings, copy->ring_starts[cells], sizeof(uint32_t));
    copy->neighbour_starts = copy_of(diagram->neighbour_starts, cells + 1, sizeof(uint32_t));
    copy->neighbours = copy_of(diagram->neighbours, copy->neighbour_starts[cells], sizeof(uint32_t));
    return map;
}

void map_free(Map *map) {
    if (map == NULL) {
        return;
    }
    g_free((void *)map->diagram.sites);
    g_free((void *)map->diagram.vertices);
    g_free((void *)map->diagram.ring_starts);
    g_free((void *)map->diagram.rings);
    g_free((void *)map->diagram.neighbour_starts);
    g_free((void *)map->diagram.neighbours);
    for (size_t property = 0; property < ISO_MAP_PROPERTY_COUNT; property++) {
        const iso_map_table *table = &map->data.tables[property];
        for (uint32_t i = 0; i < table->count; i++) {
            g_free((void *)table->records[i].name);
        }
        g_free((void *)table->records);
        g_free((void *)map->data.values[property]);
    }
    g_free(map);
}
