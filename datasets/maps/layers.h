// A rendered map as a picture or as raw cell ids.
#ifndef DATASETS_MAPS_LAYERS_H
#define DATASETS_MAPS_LAYERS_H

#include "datasets/common/error.h"
#include "isobench/map.h"

#include <stdio.h>

// A layer is an iso_map_property, or this.
enum {
    MAP_LAYER_CELLS = ISO_MAP_PROPERTY_COUNT
};

// As PNG. The bitmap must not be empty.
bool map_write_layer(const iso_map *map, uint32_t cell_count, size_t layer, FILE *stream, GError **error);

// As little-endian int32: entry y * width + x, or x * height + y if `by_columns`.
bool map_write_bitmap(const iso_map *map, bool by_columns, FILE *stream, GError **error);

#endif
