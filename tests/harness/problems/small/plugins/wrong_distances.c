// A field of zeros, and one that measures along the axes.
#include "isobench/problem.h"

#include <stdlib.h>

struct distances;

ISO_PREPARED_VARIANT(distances, zeros, room, scratch, query, output, .summary = NULL) {
    const iso_mask *mask = room;
    const size_t size = (size_t)mask->width * (size_t)mask->height * sizeof(float);
    memset(iso_reserve(output, size), 0, size);
}

ISO_PREPARED_VARIANT(distances, city_block, room, scratch, query, output, .summary = NULL) {
    const iso_mask *mask = room;
    for (int32_t i = 0; i < mask->width * mask->height; i++) {
        const iso_walkable_query at = {.start = {i % mask->width, i / mask->width}};
        iso_point pixel;
        const float distance = iso_walkable_row_sweep(mask, &at, ISO_CPU_PORTABLE, &pixel)
                                   ? (float)(abs(pixel.x - at.start.x) + abs(pixel.y - at.start.y))
                                   : INFINITY;
        ISO_WRITE(output, distance);
    }
}
