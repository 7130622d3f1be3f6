#include "datasets/maps/schema.h"

static const Member export_members[] = {
    {.key = "info", .role = ROLE_INFO},
    {.key = "pack", .role = ROLE_PACK},
    {.key = "cells", .role = ROLE_PACK}, // PackCells, and Full until 1.93.03
    {.key = "grid", .role = ROLE_GRID},
    {.key = "vertices", .role = ROLE_VERTICES},        // until 1.93.03
    {.key = "biomesData", .role = ROLE_BIOME_COLUMNS}, // until 1.139.0
    {.key = "biomes", .role = ROLE_BIOME_COLUMNS},     // its earlier name
    {0},
};

static const Member info_members[] = {
    {.key = "version", .role = ROLE_VERSION},
    {.key = "width", .role = ROLE_WIDTH},
    {.key = "height", .role = ROLE_HEIGHT},
    {0},
};

static const Member pack_members[] = {
    {.key = "cells", .role = ROLE_CELLS},
    {.key = "vertices", .role = ROLE_VERTICES},
    {.key = "points", .role = ROLE_GRID_SITES},
    {.key = "boundary", .role = ROLE_BOUNDARY},
    {"features", ROLE_TABLE, ISO_MAP_FEATURE},
    {"biomes", ROLE_TABLE, ISO_MAP_BIOME},
    {"cultures", ROLE_TABLE, ISO_MAP_CULTURE},
    {"burgs", ROLE_TABLE, ISO_MAP_BURG},
    {"states", ROLE_TABLE, ISO_MAP_STATE},
    {"provinces", ROLE_TABLE, ISO_MAP_PROVINCE},
    {"religions", ROLE_TABLE, ISO_MAP_RELIGION},
    {"rivers", ROLE_TABLE, ISO_MAP_RIVER},
    {0},
};

static const Member grid_members[] = {{.key = "boundary", .role = ROLE_BOUNDARY}, {0}};

static const Member cell_members[] = {
    {.key = "i", .role = ROLE_NUMBER_IN_LIST},  {.key = "v", .role = ROLE_RING},
    {.key = "c", .role = ROLE_NEIGHBOURS},      {.key = "p", .role = ROLE_SITE},
    {"h", ROLE_VALUE, ISO_MAP_HEIGHT},          {"f", ROLE_VALUE, ISO_MAP_FEATURE},
    {"r", ROLE_VALUE, ISO_MAP_RIVER},           {"biome", ROLE_VALUE, ISO_MAP_BIOME},
    {"culture", ROLE_VALUE, ISO_MAP_CULTURE},   {"burg", ROLE_VALUE, ISO_MAP_BURG},
    {"state", ROLE_VALUE, ISO_MAP_STATE},       {"religion", ROLE_VALUE, ISO_MAP_RELIGION},
    {"province", ROLE_VALUE, ISO_MAP_PROVINCE}, {0},
};

static const Member vertex_members[] = {
    {.key = "i", .role = ROLE_NUMBER_IN_LIST},
    {.key = "p", .role = ROLE_VERTEX_POINT},
    {0},
};

static const Member record_members[] = {
    {.key = "i", .role = ROLE_RECORD_ID},
    {.key = "name", .role = ROLE_RECORD_NAME},
    {.key = "type", .role = ROLE_RECORD_TYPE},
    {.key = "color", .role = ROLE_RECORD_COLOUR},
    {0},
};

static const Member biome_columns_members[] = {
    {.key = "name", .role = ROLE_BIOME_NAMES},
    {.key = "color", .role = ROLE_BIOME_COLOURS},
    {0},
};

// Tables are read leniently: real ones hold placeholders such as 0, {} and null.
const Shape map_shapes[ROLE_COUNT] = {
    [ROLE_EXPORT] = {.kind = JSON_OBJECT_START, .expected = "an object", .members = export_members},
    [ROLE_INFO] = {.kind = JSON_OBJECT_START, .members = info_members},
    [ROLE_VERSION] = {.kind = JSON_STRING},
    [ROLE_WIDTH] = {.kind = JSON_NUMBER},
    [ROLE_HEIGHT] = {.kind = JSON_NUMBER},
    [ROLE_PACK] = {.kind = JSON_OBJECT_START, .members = pack_members},
    [ROLE_GRID] = {.kind = JSON_OBJECT_START, .members = grid_members},
    [ROLE_GRID_SITES] = {.kind = JSON_ARRAY_START, .elements = ROLE_GRID_SITE},
    [ROLE_GRID_SITE] = {.kind = JSON_ARRAY_START, .elements = ROLE_COORDINATE},
    [ROLE_BOUNDARY] = {.kind = JSON_ARRAY_START, .elements = ROLE_BOUNDARY_POINT},
    [ROLE_BOUNDARY_POINT] = {.kind = JSON_ARRAY_START, .expected = "a point [x, y]", .elements = ROLE_COORDINATE},
    [ROLE_COORDINATE] = {.kind = JSON_NUMBER, .expected = "a number as a coordinate"},
    [ROLE_CELLS] = {.kind = JSON_ARRAY_START, .expected = "a list of cells", .elements = ROLE_CELL},
    [ROLE_CELL] = {.kind = JSON_OBJECT_START, .expected = "an object", .members = cell_members},
    [ROLE_NUMBER_IN_LIST] = {.kind = JSON_NUMBER, .expected = "a number for \"i\""},
    [ROLE_SITE] = {.kind = JSON_ARRAY_START, .expected = "a point [x, y] for \"p\"", .elements = ROLE_COORDINATE},
    [ROLE_RING] = {.kind = JSON_ARRAY_START, .expected = "a list for \"v\"", .elements = ROLE_RING_VERTEX},
    [ROLE_RING_VERTEX] = {.kind = JSON_NUMBER, .expected = "only numbers in \"v\""},
    [ROLE_NEIGHBOURS] = {.kind = JSON_ARRAY_START, .expected = "a list for \"c\"", .elements = ROLE_NEIGHBOUR},
    [ROLE_NEIGHBOUR] = {.kind = JSON_NUMBER, .expected = "only numbers in \"c\""},
    [ROLE_VALUE] = {.kind = JSON_NUMBER, .expected = "a number for each property"},
    [ROLE_VERTICES] = {.kind = JSON_ARRAY_START, .expected = "a list of vertices", .elements = ROLE_VERTEX},
    [ROLE_VERTEX] = {.kind = JSON_OBJECT_START, .expected = "an object", .members = vertex_members},
    [ROLE_VERTEX_POINT] = {.kind = JSON_ARRAY_START,
                           .expected = "a point [x, y] for \"p\"",
                           .elements = ROLE_COORDINATE},
    [ROLE_TABLE] = {.kind = JSON_ARRAY_START, .elements = ROLE_RECORD},
    [ROLE_RECORD] = {.kind = JSON_OBJECT_START, .members = record_members},
    [ROLE_RECORD_ID] = {.kind = JSON_NUMBER},
    [ROLE_RECORD_NAME] = {.kind = JSON_STRING},
    [ROLE_RECORD_TYPE] = {.kind = JSON_STRING},
    [ROLE_RECORD_COLOUR] = {.kind = JSON_STRING},
    [ROLE_BIOME_COLUMNS] = {.kind = JSON_OBJECT_START, .members = biome_columns_members},
    [ROLE_BIOME_NAMES] = {.kind = JSON_ARRAY_START, .elements = ROLE_BIOME_NAME},
    [ROLE_BIOME_NAME] = {.kind = JSON_STRING},
    [ROLE_BIOME_COLOURS] = {.kind = JSON_ARRAY_START, .elements = ROLE_BIOME_COLOUR},
    [ROLE_BIOME_COLOUR] = {.kind = JSON_STRING},
};
