// Maps as inputs. An input is a RasterInput, a recipe is a number of cells, and variants get an iso_raster_input.
#ifndef HARNESS_PROBLEMS_INPUTS_MAP_H
#define HARNESS_PROBLEMS_INPUTS_MAP_H

#include "datasets/maps/map.h"
#include "harness/model/problem.h"

extern const InputKind map_kind;
extern const SuiteInput map_suite[];
extern const CaseKind map_cases;
// The whole bitmap, or a sample of its rows.
extern const QueryKind band_queries;

// A larger bitmap is checked and timed on a sample of its rows.
#define MOST_WHOLE_PIXELS (INT64_C(1) << 28)

// A query: these rows, as far as the variant's bitmap has them.
typedef struct Band {
    int32_t first, count;
} Band;

typedef struct RasterInput {
    const Map *map;
    Map *owned_map; // NULL if the map is borrowed
    double scale;
    iso_bitmap_size sizes[2]; // by iso_size_rule
    bool from_sites;          // the polygons and neighbours are just what map_from_sites gives
} RasterInput;

typedef struct MapView {
    iso_raster_input input;
    iso_bitmap_size sizes[2];
} MapView;

static inline int64_t count_pixels(iso_bitmap_size size) {
    return (int64_t)size.width * size.height;
}

// Borrows the map. NULL with an error if the bitmap would be empty or past ISO_MAX_BITMAP_SIDE.
RasterInput *raster_input_new(const Map *map, double scale, GError **error);
// Takes over the map, also on failure. A NULL map gives NULL.
RasterInput *raster_input_take(Map *map, double scale, GError **error);
// Takes over the input, and asks for its whole bitmap. A NULL input gives NULL.
Workload *raster_workload_new(const Problem *problem, RasterInput *input);

// A character for a cell, in a sketch.
char symbol_of_cell(uint32_t cell);

#endif
