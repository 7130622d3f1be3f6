// The walkable problem as the harness sees it.
#include "harness/problems/walkable/walkable.h"

#include <math.h>

static bool calls_are_complete(const void *calls) {
    return ((const iso_walkable_calls *)calls)->nearest != NULL;
}

static size_t answer_capacity(const void *view, const void *query) {
    (void)view;
    (void)query;
    return sizeof(Nearest);
}

static iso_status answer(const Prepared *prepared, void *scratch, const void *query, iso_output *output) {
    const iso_walkable_calls *calls = prepared->variant->calls;
    Nearest *nearest = (Nearest *)output->data;
    nearest->pixel = (iso_point){INT32_MIN, INT32_MIN}; // shows if a variant claims a pixel and writes none
    nearest->found = calls->nearest(prepared->state, scratch, query, &nearest->pixel);
    if (!nearest->found) {
        nearest->pixel = (iso_point){0, 0};
    }
    output->size = sizeof *nearest;
    return ISO_OK;
}

static double difficulty(const void *query, Answer given) {
    const Nearest *nearest = given.bytes;
    return nearest->found ? walkable_distance(query, nearest->pixel) : NAN;
}

static const Contract contracts[] = {
    {"exact", "full-scan", "the least squared distance, then the lowest x, then the lowest y"},
    {"ags361", "ags361", "what Adventure Game Studio answers up to 3.6.1"},
    {"ags362", "ags362", "what Adventure Game Studio answers from 3.6.2"},
    {NULL, NULL, NULL},
};

static const iso_variant *const variants[] = {
    &iso_walkable_full_scan_variant,   &iso_walkable_spiral_variant,
    &iso_walkable_row_scan_variant,    &iso_walkable_row_sweep_variant,
    &iso_walkable_tile_index_variant,  &iso_walkable_feature_map_variant,
    &iso_walkable_ags361_variant,      &iso_walkable_ags362_variant,
    &iso_walkable_ags362_fast_variant, NULL,
};

#define ROOM(...) (&(const RoomRecipe){__VA_ARGS__})

static const SuiteInput suite[] = {
    {"islands-320x200", "islands", EFFORT_NORMAL | EFFORT_FULL, 1, false, NULL, ROOM(ROOM_ISLANDS, 320, 200)},
    {"islands-1280x720", "islands", EFFORT_QUICK | EFFORT_NORMAL | EFFORT_FULL, 1, true, NULL,
     ROOM(ROOM_ISLANDS, 1280, 720)},
    {"islands-3840x2160", "islands", EFFORT_NORMAL | EFFORT_FULL, 1, false, NULL, ROOM(ROOM_ISLANDS, 3840, 2160)},
    {"islands-8192x8192", "islands", EFFORT_FULL, 1, false, "full-scan", ROOM(ROOM_ISLANDS, 8192, 8192)},
    {"floor-1920x1080", NULL, EFFORT_NORMAL | EFFORT_FULL, 1, false, NULL, ROOM(ROOM_FLOOR, 1920, 1080)},
    {"noise-1920x1080", NULL, EFFORT_FULL, 1, false, NULL, ROOM(ROOM_NOISE, 1920, 1080)},
    {0},
};

const Problem walkable_problem = {
    .name = "walkable",
    .summary = "the nearest walkable pixel of a room",
    .kind = &room_kind,
    .contracts = contracts,
    .variants = variants,
    .deputies = (const char *const[]){"tile-index", "row-sweep", "ags362-fast", NULL},
    .classic = {"full-scan", "spiral", "row-scan"},
    .answer_noun = "answers",
    .error_unit = "pixels",

    .flags = walkable_flags,
    .check_flags = walkable_check_flags,

    .query_size = sizeof(iso_walkable_query),
    .default_queries = walkable_default_queries,
    .read_queries = walkable_read_queries,
    .write_queries = walkable_write_queries,
    .describe_query = walkable_describe_query,
    .updates = &walkable_updates,

    .calls_are_complete = calls_are_complete,
    .answer_capacity = answer_capacity,
    .answer = answer,

    .write_answers = columns_write_answers,
    .read_answers = columns_read_answers,
    .answer_columns = &walkable_answer_columns,
    .judge = walkable_judge,

    .adversarial = walkable_adversarial,
    .from_bytes = walkable_from_bytes,
    .reductions = walkable_reductions,
    .sketch = walkable_sketch,
    .picture = walkable_picture,
    .picture_legend = walkable_picture_legend,

    .suite = suite,
    .probes = walkable_probes,
    .difficulty_label = "distance to the nearest area, in pixels",
    .difficulty = difficulty,
    .study = walkable_study,
};
