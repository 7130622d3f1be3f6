// The walkable problem as the harness sees it.
#include "datasets/rooms/generate.h"
#include "harness/problems/walkable/walkable.h"

#include <math.h>

static void *load(const Problem *problem, const char *path, double scale, GError **error) {
    (void)scale;
    Room *room = room_load(path, error);
    if (room == NULL) {
        return NULL;
    }
    const bool inverts = problem_flag(problem, "invert") != NULL;
    if (inverts) {
        room_invert(room);
    }
    if (problem_flag(problem, "place") != NULL) {
        room_warn_of_geometry(room, path);
    }
    const size_t walkable = room_count_walkable(room);
    if (walkable == 0 || walkable == room_area(room)) {
        warn_user("%s: the mask is all %s; palette index 0, or else black or fully transparent, means %s", path,
                  walkable == 0 ? "blocked" : "walkable", inverts ? "walkable with --invert" : "blocked");
    }
    return room;
}

static void free_input(void *input) {
    room_free(input);
}

static uint64_t input_size(const void *input) {
    return room_area(input);
}

static char *describe_input(const void *input) {
    const Room *room = input;
    const double percent = 100.0 * (double)room_count_walkable(room) / (double)room_area(room);
    const bool tiny_share = percent > 0 && percent < 0.1;
    return g_strdup_printf("%dx%d pixels, %s%.1f%% walkable", room->mask.width, room->mask.height,
                           tiny_share ? "under " : "", tiny_share ? 0.1 : percent);
}

static const char *why_trivial(const void *input) {
    return room_count_walkable(input) == 0 ? "it has no walkable pixel" : NULL;
}

static void write_input(const void *input, FILE *stream) {
    room_write_pgm(input, stream);
}

static size_t pack(const void *input, Block blocks[MAX_BLOCKS]) {
    const Room *room = input;
    blocks[0] = (Block){&room->mask, sizeof room->mask};
    blocks[1] = (Block){room->pixels, room_area(room)};
    return 2;
}

static void *unpack(const Block *blocks) {
    iso_mask *mask = g_memdup2(blocks[0].bytes, sizeof *mask);
    mask->pixels = blocks[1].bytes;
    return mask;
}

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

static void *generate(const Problem *problem, const SuiteInput *entry, uint64_t seed, GError **error) {
    (void)problem;
    return room_generate(entry->recipe, seed, error);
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
    .contracts = contracts,
    .variants = variants,
    .deputies = (const char *const[]){"tile-index", "row-sweep", "ags362-fast", NULL},
    .classic = {"full-scan", "spiral", "row-scan"},
    .size_unit = "pixel",
    .answer_noun = "answers",
    .error_unit = "pixels",

    .flags = walkable_flags,
    .check_flags = walkable_check_flags,
    .expand_path = room_find_all,
    .load = load,
    .free_input = free_input,
    .input_size = input_size,
    .describe_input = describe_input,
    .input_file = "input.pgm",
    .write_input = write_input,

    .query_size = sizeof(iso_walkable_query),
    .default_queries = walkable_default_queries,
    .read_queries = walkable_read_queries,
    .write_queries = walkable_write_queries,
    .describe_query = walkable_describe_query,
    .updates = &walkable_updates,

    .pack = pack,
    .unpack = unpack,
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

    .why_trivial = why_trivial,
    .suite = suite,
    .generate = generate,
    .probes = walkable_probes,
    .difficulty_label = "distance to the nearest area, in pixels",
    .difficulty = difficulty,
    .study = walkable_study,
};
