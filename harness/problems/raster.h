// The problem "raster": Voronoi cells to a bitmap of cell ids.
#ifndef HARNESS_PROBLEMS_RASTER_H
#define HARNESS_PROBLEMS_RASTER_H

#include "harness/problems/inputs/map.h"

extern const Problem raster_problem;

// An answer.
typedef struct Bitmap {
    iso_rows rows;
    int32_t overran; // 1 if the variant wrote just outside its buffer
    int32_t padding[12];
    int32_t cells[];
} Bitmap;

static inline size_t bitmap_bytes(iso_rows rows) {
    return sizeof(Bitmap) + (size_t)rows.width * (size_t)rows.count * sizeof(int32_t);
}

// NULL if there are no answers, or if the bytes are no bitmap of this query.
const Bitmap *raster_bitmap_at(const Workload *workload, const Answers *answers, size_t query);

#endif
