// A Fantasy Map Generator map in memory.
#ifndef DATASETS_MAPS_MAP_H
#define DATASETS_MAPS_MAP_H

#include "datasets/common/error.h"
#include "isobench/map.h"

#include <stdio.h>

enum {
    MAP_SEA_LEVEL = 20 // the lowest height of land
};

typedef struct Map {
    iso_diagram diagram; // owns its arrays; the two `starts` arrays are never NULL
    iso_map_data data;   // likewise owned; holds the properties that the file has
} Map;

// `width` and `height` replace the file's canvas size; 0 takes it from the file.
Map *map_load(const char *path, double width, double height, GError **error);

// A map with the Voronoi polygons and neighbours of these sites, closed by boundary points outside the canvas. Any
// finite sites will do: duplicate, collinear, cocircular or off the canvas. A later duplicate gets an empty polygon,
// as may a site that is closer to another than about 1e-7 of the whole extent.
Map *map_from_sites(const iso_vec2 *sites, uint32_t count, double width, double height, GError **error);

// A map with a copy of this diagram.
Map *map_from_diagram(const iso_diagram *diagram);

// Dense on land and sparse at sea, with exactly `cells` cells. The same on every machine.
Map *map_generate(uint32_t cells, int32_t width, int32_t height, uint64_t seed, GError **error);

// In the PackCells shape. map_load gives the same diagram back.
void map_write_json(const Map *map, FILE *stream);

void map_free(Map *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Map, map_free)

#endif
