#include "check.h"

#include <math.h>

enum {
    WIDTH = 333,
    HEIGHT = 270,
    ROOMS = 6,
    QUERIES = 60,
};

static uint8_t pixels[WIDTH * HEIGHT];
static iso_mask mask = {.pixels = pixels, .width = WIDTH, .height = HEIGHT};

// From nothing to noise.
static void draw_room(uint32_t number) {
    static const uint32_t patches[ROOMS] = {0, 1, 6, 40, 2000, 40000};
    Random random = {number};
    memset(pixels, 0, sizeof pixels);
    for (uint32_t i = 0; i < patches[number]; i++) {
        const int32_t side = patches[number] > 100 ? 1 : random_between(&random, 1, 40);
        const int32_t left = random_between(&random, 0, WIDTH - side);
        const int32_t top = random_between(&random, 0, HEIGHT - side);
        for (int32_t y = top; y < top + side; y++) {
            memset(&pixels[y * WIDTH + left], (int)(i % 255 + 1), (size_t)side);
        }
    }
}

static uint64_t digest_answers(const iso_variant *variant) {
    uint64_t digest = 0;
    for (uint32_t room = 0; room < ROOMS; room++) {
        draw_room(room);
        const Instance instance = instance_begin(variant, &mask);
        const iso_walkable_calls *calls = variant->calls;
        Random random = {room};
        for (int32_t i = 0; i < QUERIES; i++) {
            iso_walkable_query query = {.limits = {20, 30, 300, 200}, .limited = i % 7 == 0, .bar_top = i % 3 == 0};
            query.start.x = random_between(&random, -20, WIDTH + 20);
            query.start.y = i % 10 == 0 ? 2 * HEIGHT : random_between(&random, -20, HEIGHT + 20);
            query.room = (iso_room){1, WIDTH, HEIGHT, {2, 2, WIDTH, HEIGHT}};
            query.place = i % 4 == 0;
            iso_point found = {-1, -1};
            calls->nearest(instance.state, instance.scratch, &query, &found);
            digest_bytes(&digest, &found, sizeof found);
        }
        instance_end(instance);
    }
    return digest;
}

// Of the left part of each room, upside down and without area 2.
static uint64_t digest_fields(void) {
    static float distances[(WIDTH - 33) * HEIGHT];
    const iso_context context = threaded_context();
    iso_area_set areas = iso_default_areas();
    iso_area_set_switch(&areas, 2, false);
    const iso_mask part = {&pixels[(HEIGHT - 1) * WIDTH], WIDTH - 33, HEIGHT, -WIDTH, &areas};
    uint64_t digest = 0;
    for (uint32_t room = 0; room < ROOMS; room++) {
        draw_room(room);
        CHECK(iso_distance_field(&part, &context, distances) == ISO_OK);
        for (int32_t i = 0; (size_t)i < COUNT(distances); i += 211) {
            const iso_walkable_query query = {.start = {i % part.width, i / part.width}};
            iso_point found;
            const bool exists = iso_walkable_row_sweep(&part, &query, context.cpu, &found);
            CHECK(distances[i] == (exists ? sqrtf((float)iso_squared_distance(query.start, found)) : INFINITY));
        }
        digest_bytes(&digest, distances, sizeof distances);
    }
    return digest;
}

int main(void) {
    // Each contract's reference comes first.
    const iso_variant *const variants[] = {
        &iso_walkable_full_scan_variant, &iso_walkable_row_scan_variant,   &iso_walkable_spiral_variant,
        &iso_walkable_row_sweep_variant, &iso_walkable_tile_index_variant, &iso_walkable_feature_map_variant,
        &iso_walkable_ags361_variant,    &iso_walkable_ags362_variant,     &iso_walkable_ags362_fast_variant,
    };
    check_variants(variants, COUNT(variants), digest_answers);
    print_digest("walkable", "distance-field", digest_fields());
    return 0;
}
