#include "harness/problems/inputs/room.h"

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

static void *generate(const Problem *problem, const SuiteInput *entry, uint64_t seed, GError **error) {
    (void)problem;
    return room_generate(entry->recipe, seed, error);
}

const InputKind room_kind = {
    .size_unit = "pixel",
    .file = "input.pgm",
    .expand_path = room_find_all,
    .load = load,
    .generate = generate,
    .release = free_input,
    .why_trivial = why_trivial,
    .pack = pack,
    .unpack = unpack,
    .size = input_size,
    .describe = describe_input,
    .write = write_input,
};
