// Every variant against the reference of its contract, with all options, on every setting.
#include "datasets/rooms/room.h"
#include "harness/problems/walkable.h"
#include "tests/support/support.h"

static const iso_variant *const checked[] = {
    &iso_walkable_spiral_variant,      &iso_walkable_row_sweep_variant,   &iso_walkable_tile_index_variant,
    &iso_walkable_feature_map_variant, &iso_walkable_ags362_fast_variant, &iso_walkable_row_scan_variant,
};

typedef bool (*Search)(const iso_mask *mask, const iso_walkable_query *query, iso_point *found);

static Nearest search(Search function, const iso_mask *mask, const iso_walkable_query *query) {
    Nearest nearest = {0};
    nearest.found = function(mask, query, &nearest.pixel);
    return nearest;
}

static void assert_same(const char *name, const iso_mask *mask, const iso_walkable_query *query, Nearest got,
                        Nearest wanted) {
    if (memcmp(&got, &wanted, sizeof got) != 0) {
        g_error("%s on %dx%d, %s: found %d (%d, %d), not %d (%d, %d)", name, mask->width, mask->height,
                walkable_problem.queries->describe(NULL, query), got.found, got.pixel.x, got.pixel.y, wanted.found,
                wanted.pixel.x, wanted.pixel.y);
    }
}

static iso_rect random_rect(Random *random, int32_t width, int32_t height) {
    const int32_t left = random_between(random, -3, width * 2 / 3);
    const int32_t top = random_between(random, -3, height * 2 / 3);
    const int32_t right = random_between(random, width / 3, width + 3);
    const int32_t bottom = random_between(random, height / 3, height + 3);
    return (iso_rect){left, top, right, bottom};
}

static void add_options(Random *random, const iso_mask *mask, iso_walkable_query *query) {
    query->limited = random_chance(random, 0.5);
    query->limits = random_rect(random, mask->width, mask->height);
    query->range = random_chance(random, 0.3) ? random_between(random, 1, mask->width + mask->height) : 0;
    query->step = random_chance(random, 0.1) ? random_between(random, 2, 5) : 0;
    query->bar_top = random_chance(random, 0.2);
    query->place = random_chance(random, 0.2);
    query->room.resolution = random_between(random, 1, 2);
    query->room.edges =
        random_rect(random, mask->width * query->room.resolution, mask->height * query->room.resolution);
}

static void check_variants(const iso_mask *mask, const iso_walkable_query *queries, size_t count, Search exact,
                           Search legacy) {
    g_autofree Nearest *wanted = g_new(Nearest, 2 * count);
    for (size_t i = 0; i < count; i++) {
        wanted[i] = search(exact, mask, &queries[i]);
        wanted[count + i] = search(legacy, mask, &queries[i]);
    }
    iso_context context;
    for (size_t setting = 0; context_setting(setting, &context); setting++) {
        for (size_t v = 0; v < G_N_ELEMENTS(checked); v++) {
            const iso_variant *variant = checked[v];
            if (variant->prepare == NULL && setting > 0) {
                continue;
            }
            void *state = (void *)mask;
            g_assert_true(variant->prepare == NULL || variant->prepare(mask, &context, &state) == ISO_OK);
            const Nearest *answers = strcmp(variant->contract, "exact") == 0 ? wanted : wanted + count;
            for (size_t i = 0; i < count; i++) {
                Nearest got = {0};
                got.found = ((const iso_walkable_calls *)variant->calls)->nearest(state, NULL, &queries[i], &got.pixel);
                assert_same(variant->name, mask, &queries[i], got, answers[i]);
            }
            if (variant->release != NULL) {
                variant->release(state);
            }
        }
    }
}

static void test_adversarial(void) {
    Random random = {1};
    for (uint32_t number = 0; number < (g_test_thorough() ? 40000 : 600); number++) {
        g_autoptr(Workload) workload = walkable_problem.cases->draw(&walkable_problem, &random, number);
        const iso_mask *mask = &((const Room *)workload->input)->mask;
        iso_walkable_query *queries = workload->queries.items;
        for (size_t i = 1; i < workload->queries.count; i += 2) {
            add_options(&random, mask, &queries[i]);
        }
        check_variants(mask, queries, workload->queries.count, iso_walkable_full_scan, iso_walkable_ags362);
    }
}

// The sizes give pyramids of one, two and three levels. The spiral, checked above, stands in for the slow full scan.
static void test_generated(void) {
    static const iso_point sizes[] = {{320, 200}, {701, 530}, {4200, 70}, {40, 4100}};
    Random random = {2};
    for (RoomStyle style = 0; room_style_names[style] != NULL; style++) {
        for (size_t s = 0; s < G_N_ELEMENTS(sizes); s++) {
            g_autoptr(Room) room = room_generate(&(RoomRecipe){style, sizes[s].x, sizes[s].y}, s, NULL);
            iso_walkable_query queries[64] = {0};
            for (size_t i = 0; i < G_N_ELEMENTS(queries); i++) {
                queries[i].start.x = random_between(&random, -20, sizes[s].x + 20);
                queries[i].start.y = random_between(&random, -20, sizes[s].y + 20);
                if (i % 2 == 1) {
                    add_options(&random, &room->mask, &queries[i]);
                }
            }
            check_variants(&room->mask, queries, G_N_ELEMENTS(queries), iso_walkable_spiral, iso_walkable_ags362);
        }
    }
}

// The feature map prunes by bands and columns, so a fault could hide in a few pixels.
static void test_every_pixel(void) {
    const iso_context context = iso_default_context();
    for (RoomStyle style = 0; room_style_names[style] != NULL; style++) {
        g_autoptr(Room) room = room_generate(&(RoomRecipe){style, 300, 210}, 5, NULL);
        iso_feature_map *map = NULL;
        iso_tile_index *index = NULL;
        g_assert_cmpint(iso_feature_map_create(&room->mask, &context, &map), ==, ISO_OK);
        g_assert_cmpint(iso_tile_index_create(&room->mask, &context, &index), ==, ISO_OK);
        for (int32_t i = 0; (size_t)i < room_area(room); i++) {
            const iso_walkable_query query = {.start = {i % room->mask.width, i / room->mask.width}};
            Nearest from_map = {0};
            Nearest from_index = {0};
            from_map.found = iso_feature_map_nearest(map, &query, &from_map.pixel);
            from_index.found = iso_tile_index_nearest(index, &query, &from_index.pixel);
            assert_same("feature-map", &room->mask, &query, from_map, from_index);
        }
        iso_tile_index_destroy(index);
        iso_feature_map_destroy(map);
    }
}

// ags362 would take seconds here, and cannot miss a lone pixel in a corner.
static void test_longest_masks(void) {
    static const iso_point starts[] = {{0, 0},     {1, 1},           {-1, 2},       {16384, 1},
                                       {32767, 0}, {-65536, -65536}, {65536, 65536}};
    for (int32_t far_end = 0; far_end < 4; far_end++) {
        const bool tall = far_end >= 2;
        g_autoptr(Room) room = room_new(tall ? 3 : ISO_MAX_MASK_SIDE, tall ? ISO_MAX_MASK_SIDE : 3, NULL);
        room->pixels[far_end % 2 == 1 ? room_area(room) - 1 : 0] = 1;
        iso_walkable_query queries[G_N_ELEMENTS(starts)] = {0};
        for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
            queries[i].start = tall ? (iso_point){starts[i].y, starts[i].x} : starts[i];
        }
        queries[1].range = INT32_MAX;
        check_variants(&room->mask, queries, G_N_ELEMENTS(queries), iso_walkable_full_scan, iso_walkable_full_scan);
    }
}

static void test_updates(void) {
    iso_context context;
    for (size_t setting = 0; context_setting(setting, &context); setting++) {
        Random random = {setting};
        g_autoptr(Room) room = room_new(setting % 2 == 0 ? 600 : 4200, setting % 2 == 0 ? 530 : 70, NULL);
        const iso_mask *mask = &room->mask;
        iso_tile_index *index = NULL;
        g_assert_cmpint(iso_tile_index_create(mask, &context, &index), ==, ISO_OK);
        for (int round = 0; round < 30; round++) {
            iso_rect area = random_rect(&random, mask->width, mask->height);
            if (round % 3 != 2) {
                area = (iso_rect){area.right - random_between(&random, 0, 90), area.top, area.right, area.top + round};
            }
            area = round == 20 ? (iso_rect){INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX} : area;
            room_fill(room, area, round % 3 != 2);
            iso_tile_index_update(index, area);
            for (int i = 0; i < 6; i++) {
                iso_walkable_query query = {.start.x = random_between(&random, 0, mask->width)};
                query.start.y = random_between(&random, 0, mask->height);
                Nearest got = {0};
                got.found = iso_tile_index_nearest(index, &query, &got.pixel);
                assert_same("an updated index", mask, &query, got, search(iso_walkable_spiral, mask, &query));
            }
        }
        iso_tile_index_destroy(index);
    }
}

static iso_status prepare_and_release(const iso_context *context, void *user) {
    const iso_variant *variant = user;
    g_autoptr(Room) room = room_generate(&(RoomRecipe){ROOM_ISLANDS, 4200, 40}, 1, NULL);
    void *state = NULL;
    const iso_status status = variant->prepare(&room->mask, context, &state);
    if (status == ISO_OK) {
        variant->release(state);
    }
    return status;
}

static void test_allocation_failure(void) {
    for (size_t v = 0; v < G_N_ELEMENTS(checked); v++) {
        if (checked[v]->prepare != NULL) {
            fail_each_allocation(prepare_and_release, (void *)checked[v]);
        }
    }
}

static void test_bad_masks(void) {
    const iso_context context = iso_default_context();
    const uint8_t pixel = 1;
    iso_tile_index *index = NULL;
    iso_feature_map *map = NULL;
    g_assert_cmpint(iso_tile_index_create(&(iso_mask){.pixels = &pixel, .width = 0, .height = 1}, &context, &index), ==,
                    ISO_INVALID_ARGUMENT);
    g_assert_cmpint(iso_tile_index_create(&(iso_mask){.pixels = &pixel, .width = 1, .height = 32769}, &context, &index),
                    ==, ISO_TOO_LARGE);
    g_assert_cmpint(iso_feature_map_create(&(iso_mask){.pixels = NULL, .width = 1, .height = 1}, &context, &map), ==,
                    ISO_INVALID_ARGUMENT);
    g_assert_cmpint(iso_feature_map_create(&(iso_mask){.pixels = &pixel, .width = 32769, .height = 1}, &context, &map),
                    ==, ISO_TOO_LARGE);
}

// The ring walk at its full length, without the two shortcuts of the reference. Takes limits and a step.
static bool walk_all_rings(const iso_mask *mask, const iso_walkable_query *query, iso_point *found) {
    const iso_rect box = iso_rect_intersect(iso_mask_bounds(mask), query->limits);
    const iso_point start = query->start;
    if (iso_rect_contains(box, start) && iso_mask_is_walkable(mask, start)) {
        *found = start;
        return true;
    }
    const int32_t first_reach =
        MAX(MAX(start.x - box.left, box.right - start.x), MAX(start.y - box.top, box.bottom - start.y));
    int64_t best = INT64_MAX;
    for (int32_t r = 1; best == INT64_MAX ? r <= first_reach : r * r <= best; r += query->step) {
        const iso_rect ring = iso_rect_intersect(box, (iso_rect){start.x - r, start.y - r, start.x + r, start.y + r});
        for (iso_point at = {ring.left, 0}; at.x <= ring.right; at.x += query->step) {
            const bool side = at.x == ring.left || at.x == ring.right;
            for (at.y = ring.top; at.y <= ring.bottom; at.y += side ? query->step : 2 * r) {
                if (iso_mask_is_walkable(mask, at) && iso_squared_distance(start, at) < best) {
                    best = iso_squared_distance(start, at);
                    *found = at;
                }
            }
        }
    }
    return best != INT64_MAX;
}

static void test_ags362_shortcuts(void) {
    Random random = {3};
    for (uint32_t number = 0; number < 1500; number++) {
        g_autoptr(Workload) workload = walkable_problem.cases->draw(&walkable_problem, &random, number % 64);
        const iso_mask *mask = &((const Room *)workload->input)->mask;
        for (int i = 0; i < 16; i++) {
            iso_walkable_query query = {.limited = true, .limits = random_rect(&random, mask->width, mask->height)};
            query.start.x = random_between(&random, -25, 40);
            query.start.y = random_between(&random, -25, 40);
            query.step = 1 + i % 4;
            assert_same("ags362", mask, &query, search(iso_walkable_ags362, mask, &query),
                        search(walk_all_rings, mask, &query));
        }
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/walkable/adversarial", test_adversarial);
    g_test_add_func("/walkable/generated", test_generated);
    g_test_add_func("/walkable/every-pixel", test_every_pixel);
    g_test_add_func("/walkable/longest-masks", test_longest_masks);
    g_test_add_func("/walkable/updates", test_updates);
    g_test_add_func("/walkable/allocation-failure", test_allocation_failure);
    g_test_add_func("/walkable/bad-masks", test_bad_masks);
    g_test_add_func("/walkable/ags362-shortcuts", test_ags362_shortcuts);
    return g_test_run();
}
