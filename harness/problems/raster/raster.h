// What the files of the raster adapter share.
#ifndef HARNESS_PROBLEMS_RASTER_RASTER_H
#define HARNESS_PROBLEMS_RASTER_RASTER_H

#include "harness/problems/inputs/map.h"

#include <math.h>

extern const Problem raster_problem;

// A query: these rows, as far as the variant's bitmap has them.
typedef struct Band {
    int32_t first, count;
} Band;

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

static inline const int32_t *bitmap_row(const Bitmap *bitmap, int32_t y) {
    return bitmap->cells + (size_t)(y - bitmap->rows.first) * (size_t)bitmap->rows.width;
}

static inline iso_rows rows_of_band(Band band, iso_bitmap_size size) {
    const int32_t first = MIN(band.first, size.height);
    return (iso_rows){size.width, first, MIN(band.count, size.height - first)};
}

static inline bool is_cell(const RasterInput *input, int32_t cell) {
    return cell >= 0 && (uint32_t)cell < input->map->diagram.cell_count;
}

// As the exact contract has it; infinite if there is no such cell.
static inline double squared_distance_to_cell(const RasterInput *input, int32_t cell, int32_t x, int32_t y) {
    if (!is_cell(input, cell)) {
        return INFINITY;
    }
    const double dx = x - input->map->diagram.sites[cell].x * input->scale;
    const double dy = y - input->map->diagram.sites[cell].y * input->scale;
    return dx * dx + dy * dy;
}

// ---- input.c

// Takes over the input, and asks for its whole bitmap. A NULL input gives NULL.
Workload *raster_workload_new(RasterInput *input);
bool raster_default_queries(const Problem *problem, const void *input, Random *random, size_t count, Array *queries,
                            GError **error);

// ---- worker.c

size_t raster_answer_capacity(const void *view, const void *query);
iso_status raster_answer(const Prepared *prepared, void *scratch, const void *query, iso_output *output);
extern const Probe raster_probes[];

// ---- answers.c

// A pixel that is not identical.
typedef struct Difference {
    int32_t x, y;
    bool missing; // the variant's bitmap is too small to have it
    int32_t cell, expected;
    Verdict verdict;
    double error; // in pixels; not finite unless both are cells
} Difference;

// NULL if there are no answers, or if the bytes are no bitmap of this query.
const Bitmap *raster_bitmap_at(const Workload *workload, const Answers *answers, size_t query);
// Visits a query's differences in row-major order. Returns the number of pixels compared.
uint64_t raster_find_differences(const Comparison *comparison, size_t query,
                                 void (*visit)(const Difference *difference, void *user), void *user);
void raster_judge(const Comparison *comparison, size_t query, Tally *tally);
bool raster_write_answers(const Workload *workload, const Answers *answers, FILE *stream, GError **error);
bool raster_read_answers(const Workload *workload, const char *output, size_t length, Answers *answers, GError **error);

// ---- A file each

Workload *raster_adversarial(const Problem *problem, Random *random, uint32_t number);
Workload *raster_from_bytes(const Problem *problem, const uint8_t *bytes, size_t size);
extern const Reduction raster_reductions[];
char *raster_sketch(const Comparison *comparison);
// The variant's map with its differences marked, about `side` pixels on its longer side.
Picture *raster_draw(const Comparison *comparison, int32_t side, GError **error);

// ---- study.c

typedef struct Defects {
    uint64_t pixels, unwritten, overwritten;
} Defects;

// Splits the differences between a whole bitmap of aabb and the exact one by their cause.
bool raster_count_defects(const Comparison *comparison, Defects *defects);
void raster_study(Study *study, const Workload *workload);

#endif
