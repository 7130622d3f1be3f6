#include "check.h"

enum {
    WIDTH = 150,
    HEIGHT = 90,
    WALKS = 60,
};

static uint8_t pixels[WIDTH * HEIGHT];

// A floor with boxes and thin walls.
static void draw_room(void) {
    Random random = {1};
    memset(pixels, 1, sizeof pixels);
    for (int32_t i = 0; i < 60; i++) {
        const int32_t width = i % 3 == 0 ? 1 : random_between(&random, 1, 20);
        const int32_t height = i % 3 == 1 ? 1 : random_between(&random, 1, 20);
        const int32_t left = random_between(&random, 0, WIDTH - width);
        const int32_t top = random_between(&random, 0, HEIGHT - height);
        for (int32_t y = top; y < top + height; y++) {
            memset(&pixels[y * WIDTH + left], 0, (size_t)width);
        }
    }
}

// Returns the digest of all waypoints, and sets that of the walks' ends.
static uint64_t digest_walks(const char *name, iso_path_function *find, uint64_t *ends) {
    const iso_context context = iso_default_context();
    const iso_mask mask = {.pixels = pixels, .width = WIDTH, .height = HEIGHT};
    const iso_rect character = {70, 40, 80, 44};
    iso_path_finder *finder = NULL;
    CHECK(iso_path_finder_create(&context, &finder) == ISO_OK);
    Random random = {2};
    uint64_t digest = *ends = 0;
    for (uint32_t i = 0; i < WALKS; i++) {
        iso_path_query query = {.blocked = &character, .blocked_count = i % 2};
        query.from.x = random_between(&random, 0, WIDTH - 1);
        query.from.y = random_between(&random, 0, HEIGHT - 1);
        query.to.x = random_between(&random, -9, WIDTH + 9);
        query.to.y = random_between(&random, -9, HEIGHT + 9);
        iso_waypoints walk;
        CHECK(find(finder, &mask, &query, &walk) == ISO_OK);
        if (walk.count > 0) {
            digest_bytes(&digest, walk.points, walk.count * sizeof *walk.points);
            digest_bytes(ends, &walk.points[walk.count - 1], sizeof *walk.points);
        }
    }
    iso_path_finder_destroy(finder);
    print_digest("path", name, digest);
    return digest;
}

int main(void) {
    draw_room();
    uint64_t ends[2];
    digest_walks("flood", iso_path_flood, &ends[0]);
    digest_walks("jump", iso_path_jump, &ends[1]);
    CHECK(ends[0] == ends[1]);
    const uint64_t legacy = digest_walks("ags", iso_path_ags, &ends[0]);
    CHECK(digest_walks("ags-fast", iso_path_ags_fast, &ends[1]) == legacy);
    return 0;
}
