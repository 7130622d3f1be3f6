// The problem `distances`: each pixel's distance to the nearest walkable one, as floats, row after row. A room is one
// query. Like path.c, it uses only what a user's own problem can.
#include "isobench/problem.h"

struct distances {
    char unused;
};

static const iso_sample samples[] = {
    {"islands", 1280, 720, .quick = true, .usual = true},
    {"islands", 3840, 2160, .usual = false},
    {"noise", 1920, 1080, .usual = false},
    {0},
};

// The tolerance is for libraries that work in floats.
ISO_PROBLEM(distances, query, draw, .summary = "every pixel's distance to the nearest walkable one",
            .reads = ISO_READS_ROOM, .element = ISO_FLOATS, .tolerance = 1e-4, .samples = samples, .most_queries = 1) {
}

static float *reserve_field(const iso_mask *mask, iso_output *output) {
    return (float *)(void *)iso_reserve(output, (size_t)mask->width * (size_t)mask->height * sizeof(float));
}

ISO_PREPARED_VARIANT(distances, searches, room, scratch, query, output, .summary = "asks a tile index for each pixel") {
    const iso_mask *mask = room;
    const iso_context context = iso_default_context();
    float *distance = reserve_field(mask, output);
    iso_tile_index *index = NULL;
    output->status = iso_tile_index_create(mask, &context, &index);
    for (iso_walkable_query at = {.start = {0, 0}}; index != NULL && at.start.y < mask->height; at.start.y++) {
        for (at.start.x = 0; at.start.x < mask->width; at.start.x++) {
            iso_point pixel;
            *distance++ = iso_tile_index_nearest(index, &at, &pixel)
                              ? sqrtf((float)iso_squared_distance(at.start, pixel))
                              : INFINITY;
        }
    }
    iso_tile_index_destroy(index);
}

ISO_PREPARED_VARIANT(distances, field, room, scratch, query, output, .summary = "iso_distance_field, on one thread") {
    iso_context context = iso_default_context();
    context.threads = 1;
    output->status = iso_distance_field(room, &context, reserve_field(room, output));
}
