// Where things are in the JSON exports of Fantasy Map Generator, in all its versions. Each value in a file has a role,
// which follows from the role of its container and from its key.
#ifndef DATASETS_MAPS_SCHEMA_H
#define DATASETS_MAPS_SCHEMA_H

#include "datasets/common/json_reader.h"
#include "isobench/map.h"

typedef enum Role {
    ROLE_NONE,
    ROLE_EXPORT,
    ROLE_INFO,
    ROLE_VERSION,
    ROLE_WIDTH,
    ROLE_HEIGHT,
    ROLE_PACK,
    ROLE_GRID,
    ROLE_GRID_SITES, // a GridCells export lists the sites apart from the cells
    ROLE_GRID_SITE,
    ROLE_BOUNDARY,
    ROLE_BOUNDARY_POINT,
    ROLE_COORDINATE,
    ROLE_CELLS,
    ROLE_CELL,
    ROLE_SITE,
    ROLE_RING,
    ROLE_NEIGHBOURS,
    ROLE_VERTICES,
    ROLE_VERTEX,
    ROLE_VERTEX_POINT,
    ROLE_TABLE,
    ROLE_RECORD,
    ROLE_RECORD_ID,
    ROLE_RECORD_NAME,
    ROLE_RECORD_TYPE,
    ROLE_RECORD_COLOUR,
    ROLE_BIOME_COLUMNS,
    ROLE_BIOME_NAMES,
    ROLE_BIOME_NAME,
    ROLE_BIOME_COLOURS,
    ROLE_BIOME_COLOUR,
    // The whole numbers that make up most of a file.
    ROLE_RING_VERTEX,
    ROLE_NEIGHBOUR,
    ROLE_VALUE,
    ROLE_NUMBER_IN_LIST,
    ROLE_COUNT,
    ROLE_FIRST_ID = ROLE_RING_VERTEX,
} Role;

typedef struct Member {
    const char *key;
    Role role;
    iso_map_property property; // of a ROLE_VALUE or a ROLE_TABLE
} Member;

typedef struct Shape {
    JsonKind kind;
    Role elements; // of an array
    // What a value of another kind is told that it should be. Without this, such a value is passed over.
    const char *expected;
    const Member *members; // of an object: at most 16, and then one without a key
} Shape;

extern const Shape map_shapes[ROLE_COUNT];

#endif
