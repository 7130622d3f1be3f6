// The fast variants against the plain ones, and all of them at the edges of what they take.
#include "datasets/common/random.h"
#include "datasets/rooms/room.h"
#include "tests/algorithms/path/walks.h"

static iso_path_function *const variants[] = {iso_path_flood, iso_path_jump, iso_path_jump_steps, iso_path_ags,
                                              iso_path_ags_fast};

// The keeper may keep the mask.
static void check_query(iso_path_finder *finder, iso_path_finder *keeper, const iso_mask *mask,
                        const iso_path_query *query) {
    g_autofree char *legacy = walk_text(walk_with(iso_path_ags, finder, mask, query));
    assert_walk(walk_with(iso_path_ags_fast, finder, mask, query), legacy);
    g_assert_cmpint(iso_path_is_clear(mask, query, query->from, query->to), ==,
                    is_clear(mask, query, query->from, query->to));
    const iso_waypoints plain = walk_with(iso_path_flood, finder, mask, query);
    iso_point last;
    const bool starts = iso_path_last_clear(mask, query, query->from, query->to, &last);
    g_assert_cmpint(starts, ==, is_open(mask, query, query->from.x, query->from.y));
    if (!starts) {
        assert_walk(plain, "");
        assert_walk(walk_with(iso_path_jump, finder, mask, query), "");
        return;
    }
    g_assert_cmpint(iso_squared_distance(last, last_clear(mask, query, query->from, query->to)), ==, 0);
    const iso_point end = plain.points[plain.count - 1];
    const double longest = iso_path_length(plain) + 1e-9;
    assert_exact(mask, query, plain, end, longest);
    const iso_waypoints steps = walk_with(iso_path_jump_steps, finder, mask, query);
    assert_exact(mask, query, steps, end, longest);
    g_assert_cmpfloat(iso_path_length(steps), >=, longest - 2e-9);
    assert_exact(mask, query, walk_with(iso_path_jump, finder, mask, query), end, longest);
    assert_exact(mask, query, walk_with(iso_path_jump, keeper, mask, query), end, longest);
}

static iso_point pixel_near(const iso_mask *mask, Random *random, int32_t margin) {
    const int32_t x = random_between(random, -margin, mask->width - 1 + margin);
    return (iso_point){x, random_between(random, -margin, mask->height - 1 + margin)};
}

static iso_rect rect_near(const iso_mask *mask, Random *random) {
    const iso_point corner = pixel_near(mask, random, 3);
    const int32_t right = corner.x + random_between(random, -1, mask->width / 3);
    return (iso_rect){corner.x, corner.y, right, corner.y + random_between(random, -1, mask->height / 3)};
}

static void check_room(iso_path_finder *finder, const iso_mask *mask, Random *random, int count) {
    g_autoptr(iso_path_finder) keeper = new_finder(ISO_CPU_AVX2);
    g_assert_cmpint(iso_path_finder_keep(keeper, mask), ==, ISO_OK);
    for (int i = 0; i < count; i++) {
        iso_rect blocked[3];
        iso_path_query query = {pixel_near(mask, random, 1), {0, 0}, blocked, i % 2 == 0 ? 0 : random_below(random, 4)};
        for (int tries = 0; i > 0 && tries < 1000 && !iso_mask_is_walkable(mask, query.from); tries++) {
            query.from = pixel_near(mask, random, 0);
        }
        query.to = pixel_near(mask, random, i % 16 == 15 ? 30000 : i % 4);
        if (i % 3 == 1) { // short enough for a window
            query.to.x = query.from.x + random_between(random, -12, 12);
            query.to.y = query.from.y + random_between(random, -12, 12);
        }
        for (size_t k = 0; k < query.blocked_count; k++) {
            blocked[k] = rect_near(mask, random);
        }
        check_query(finder, keeper, mask, &query);
    }
}

// One finder serves all sizes, so each walk starts among the leavings of others.
static void test_random_masks(void) {
    static const int32_t sides[] = {1, 2, 3, 5, 8, 13, 21, 34, 62, 63, 64, 65, 127, 128, 130};
    Random random = {1};
    for (iso_cpu cpu = ISO_CPU_PORTABLE; cpu <= ISO_CPU_SIMD128; cpu++) {
        g_autoptr(iso_path_finder) finder = new_finder(cpu);
        for (int round = 0; round < (g_test_thorough() ? 20000 : 200); round++) {
            const int32_t width = sides[random_below(&random, G_N_ELEMENTS(sides))];
            g_autoptr(Room) room = room_new(width, sides[random_below(&random, G_N_ELEMENTS(sides))], NULL);
            const double rubble = pow(random_unit(&random), 1 + round % 4) / 2;
            for (size_t i = 0; i < room_area(room); i++) {
                room->pixels[i] = (uint8_t)(random_chance(&random, rubble) ? 0 : 1U << i % 8);
            }
            for (int i = 0; i < round % 7; i++) {
                room_fill(room, rect_near(&room->mask, &random), i % 3 == 2);
            }
            check_room(finder, &room->mask, &random, 16);
        }
    }
}

static void test_generated_rooms(void) {
    g_autoptr(iso_path_finder) finder = new_finder(ISO_CPU_AVX2);
    Random random = {2};
    for (uint64_t seed = 0; seed < (g_test_thorough() ? 500 : 15); seed++) {
        g_autoptr(Room) room = room_generate(&(RoomRecipe){(RoomStyle)(seed % 5), 400, 250}, seed, NULL);
        if (seed % 3 == 2) {
            room_invert(room);
        }
        check_room(finder, &room->mask, &random, 32);
    }
}

// Padded rows, either way up, with some areas switched off and perhaps area 0 on.
static void test_engine_masks(void) {
    Random random = {4};
    for (int round = 0; round < 200; round++) {
        g_autoptr(iso_path_finder) finder = new_finder((iso_cpu)(round / 2 % 2));
        g_autoptr(Room) plain = room_new(1 + round, 20, NULL);
        const ptrdiff_t pitch = plain->mask.width + round % 3;
        g_autofree uint8_t *bytes = g_malloc0((size_t)pitch * 20);
        iso_area_set areas = iso_default_areas();
        const iso_mask mask = {bytes + round % 2 * 19 * pitch, 1 + round, 20, round % 2 ? -pitch : pitch, &areas};
        for (int i = 0; i < round % 5 * 20; i++) {
            iso_area_set_switch(&areas, (uint8_t)random_below(&random, 256), false);
        }
        iso_area_set_switch(&areas, 0, round % 7 == 6);
        for (ptrdiff_t i = 0; i < pitch * 20; i++) {
            bytes[i] = random_chance(&random, 0.1) ? 0 : (uint8_t)random_below(&random, 256);
        }
        for (int32_t i = 0; i < 20 * mask.width; i++) {
            plain->pixels[i] = iso_mask_is_walkable(&mask, (iso_point){i % mask.width, i / mask.width});
        }
        iso_path_query query = {.from = pixel_near(&plain->mask, &random, 0)};
        query.to = pixel_near(&plain->mask, &random, 1);
        for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
            g_autofree char *wanted = walk_text(walk_with(variants[i], finder, &plain->mask, &query));
            iso_waypoints walk;
            g_assert_cmpint(variants[i](finder, &mask, &query, &walk), ==, ISO_OK);
            assert_walk(walk, wanted);
        }
    }
}

static double distance(iso_point a, iso_point b) {
    return sqrt((double)iso_squared_distance(a, b));
}

// By steps, both ways round a post are often equally short, though one is a detour once it is pulled tight.
static void test_jump_takes_the_better_side(void) {
    g_autoptr(iso_path_finder) finder = new_finder(ISO_CPU_AVX2);
    g_autoptr(Room) room = room_new(200, 200, NULL);
    room_invert(room);
    Random random = {3};
    for (int round = 0; round < 300; round++) {
        const iso_point corner = pixel_near(&room->mask, &random, -50);
        const iso_rect post = {corner.x, corner.y, corner.x + round % 30, corner.y + round % 23};
        const iso_point from = {round % 40, random_between(&random, 0, 199)};
        const iso_path_query query = {from, {199, 199 - from.y}, &post, 1};
        const iso_point outside[] = {{post.left - 1, post.top - 1},
                                     {post.right + 1, post.top - 1},
                                     {post.right + 1, post.bottom + 1},
                                     {post.left - 1, post.bottom + 1}};
        double shortest = INFINITY;
        for (size_t i = 0; i < 16; i++) {
            const iso_point a = outside[i / 4];
            const iso_point b = outside[i % 4];
            if (is_clear(&room->mask, &query, from, a) && is_clear(&room->mask, &query, a, b) &&
                is_clear(&room->mask, &query, b, query.to)) {
                shortest = fmin(shortest, distance(from, a) + distance(a, b) + distance(b, query.to));
            }
        }
        g_assert_true(isfinite(shortest));
        assert_exact(&room->mask, &query, walk_with(iso_path_jump, finder, &room->mask, &query), query.to,
                     shortest + 0.5);
    }
}

static Room *room_of(int32_t width, const char *pixels) {
    Room *room = room_new(width, (int32_t)strlen(pixels) / width, NULL);
    for (size_t i = 0; i < room_area(room); i++) {
        room->pixels[i] = pixels[i] == '.';
    }
    return room;
}

static void test_examples(void) {
    g_autoptr(iso_path_finder) finder = new_finder(ISO_CPU_AVX2);
    g_autoptr(Room) room = room_of(5, "..#.."
                                      "..#.."
                                      "...#."
                                      "...#.");
    const iso_rect character = {1, 0, 1, 2};
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        const bool exact = i < 3;
        const struct {
            iso_path_query query;
            const char *walk;
        } examples[] = {
            {{{0, 0}, {0, 3}, NULL, 0}, "0:0 0:3"},
            {{{0, 0}, {0, 0}, NULL, 0}, "0:0 0:0"},
            {{{2, 0}, {0, 0}, NULL, 0}, ""},
            {{{1, 0}, {0, 0}, &character, 1}, ""},
            {{{0, 2}, {4, 2}, NULL, 0}, "0:2 2:2"}, // a wall, though its pixels touch only diagonally
            {{{0, 0}, {2, 2}, &character, 1}, "0:0 0:2 1:3 2:2"},
            {{{0, 0}, {-9, -9}, NULL, 0}, exact ? "0:0 0:0" : ""},
        };
        for (size_t k = 0; k < G_N_ELEMENTS(examples); k++) {
            assert_walk(walk_with(variants[i], finder, &room->mask, &examples[k].query), examples[k].walk);
        }
    }
}

// Two strings are equally short, and the one that a search may meet first leaves a longer walk.
static void test_jump_tries_equal_strings(void) {
    const struct {
        int32_t width;
        const char *pixels;
        iso_path_query query;
        const char *walk;
    } examples[] = {
        {12,
         ".....#......"
         "......#.#.#."
         "#.##........"
         "............"
         "#..##...##.#",
         {.from = {3, 1}, .to = {10, 0}},
         "3:1 8:2 10:0"},
        {14,
         ".............."
         "......#......."
         ".............."
         "......#..#...."
         "##.#..........",
         {.from = {0, 1}, .to = {12, 4}},
         "0:1 6:2 10:4 12:4"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_autoptr(iso_path_finder) finder = new_finder(ISO_CPU_AVX2);
        g_autoptr(Room) room = room_of(examples[i].width, examples[i].pixels);
        assert_walk(walk_with(iso_path_jump, finder, &room->mask, &examples[i].query), examples[i].walk);
        g_assert_cmpint(iso_path_finder_keep(finder, &room->mask), ==, ISO_OK);
        assert_walk(walk_with(iso_path_jump, finder, &room->mask, &examples[i].query), examples[i].walk);
    }
}

// AGS stores no distance above 32,767 pixels, and stops short of a goal that is farther.
static void test_long_walks(void) {
    g_autoptr(iso_path_finder) finder = new_finder(ISO_CPU_AVX2);
    g_autoptr(Room) maze = room_new(100, 801, NULL);
    room_invert(maze);
    for (int32_t y = 1; y < 801; y += 2) {
        room_fill(maze, (iso_rect){y % 4 == 1 ? 0 : 1, y, y % 4 == 1 ? 98 : 99, y}, 0);
    }
    const iso_path_query query = {.from = {0, 0}, .to = {50, 800}};
    check_query(finder, finder, &maze->mask, &query);
    const iso_waypoints legacy = walk_with(iso_path_ags_fast, finder, &maze->mask, &query);
    g_assert_true(legacy.count == 0 || legacy.points[legacy.count - 1].y < 700);
    g_assert_cmpfloat(iso_path_length(walk_with(iso_path_jump, finder, &maze->mask, &query)), >, 39000);

    for (int tall = 0; tall < 2; tall++) {
        const iso_point last = {tall ? 2 : ISO_MAX_MASK_SIDE - 1, tall ? ISO_MAX_MASK_SIDE - 1 : 2};
        g_autoptr(Room) strip = room_new(last.x + 1, last.y + 1, NULL);
        room_invert(strip);
        check_query(finder, finder, &strip->mask, &(iso_path_query){.to = {ISO_MAX_START, ISO_MAX_START}});
        check_query(finder, finder, &strip->mask,
                    &(iso_path_query){.from = last, .to = {-ISO_MAX_START, -ISO_MAX_START}});
        const iso_rect post = {last.x / 2, last.y / 2, last.x / 2, last.y / 2};
        const iso_path_query past = {{0, 0}, last, &post, 1};
        assert_exact(&strip->mask, &past, walk_with(iso_path_jump, finder, &strip->mask, &past), last, 32768);
    }
}

static void test_search_numbers_wrap(void) {
    g_autoptr(iso_path_finder) finder = new_finder(ISO_CPU_AVX2);
    g_autoptr(Room) room = room_of(7, "...#..."
                                      ".#.#.#."
                                      ".#.#.#.");
    const iso_path_query left = {.from = {0, 2}, .to = {2, 2}};
    const iso_path_query right = {.from = {4, 2}, .to = {6, 2}};
    g_autofree char *first = walk_text(walk_with(iso_path_ags, finder, &room->mask, &left));
    for (int i = 0; i < UINT16_MAX - 1; i++) {
        walk_with(iso_path_ags, finder, &room->mask, &right);
    }
    assert_walk(walk_with(iso_path_ags, finder, &room->mask, &left), first);
}

// Neither earlier walks nor a mask kept earlier change an answer, and a switched area is noticed.
static void test_keeping(void) {
    g_autoptr(iso_path_finder) old = new_finder(ISO_CPU_AVX2);
    g_autoptr(iso_path_finder) young = new_finder(ISO_CPU_AVX2);
    g_autoptr(Room) room = room_new(150, 100, NULL);
    iso_area_set areas = iso_default_areas();
    iso_mask mask = room->mask;
    mask.areas = &areas;
    Random random = {5};
    for (int round = 0; round < 4; round++) {
        for (size_t i = 0; i < room_area(room); i++) {
            room->pixels[i] = (uint8_t)(random_chance(&random, 0.02 * (1 << round)) ? 2 * (i % 2) : 1);
        }
        g_assert_cmpint(iso_path_finder_keep(old, &mask), ==, ISO_OK);
        for (int i = 0; i < 60; i++) {
            iso_path_query query = {.from = pixel_near(&mask, &random, 0)};
            query.to = pixel_near(&mask, &random, 2);
            iso_area_set_switch(&areas, 2, i % 3 != 1);
            g_assert_cmpint(iso_path_finder_keep(young, i % 3 != 1 ? &mask : NULL), ==, ISO_OK);
            g_autofree char *wanted = walk_text(walk_with(iso_path_jump, young, &mask, &query));
            assert_walk(walk_with(iso_path_jump, old, &mask, &query), wanted);
        }
    }
    mask.width = 0;
    g_assert_cmpint(iso_path_finder_keep(old, &mask), ==, ISO_INVALID_ARGUMENT);
}

static void test_bad_arguments(void) {
    g_autoptr(iso_path_finder) finder = new_finder(ISO_CPU_AVX2);
    const uint8_t pixel = 1;
    const iso_rect everything = {INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX};
    const iso_path_query query = {.to = {1, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        iso_waypoints walk;
        const iso_mask masks[] = {
            {&pixel, 0, 1, 1, NULL}, {&pixel, 2, 2, -1, NULL}, {&pixel, 1, 32769, 1, NULL}, {&pixel, 1, 1, 1, NULL}};
        g_assert_cmpint(variants[i](finder, &masks[0], &query, &walk), ==, ISO_INVALID_ARGUMENT);
        g_assert_cmpint(variants[i](finder, &masks[1], &query, &walk), ==, ISO_INVALID_ARGUMENT);
        g_assert_cmpint(variants[i](finder, &masks[2], &query, &walk), ==, ISO_TOO_LARGE);
        g_assert_cmpint(variants[i](finder, &masks[3], &(iso_path_query){.to = {INT32_MIN, 0}}, &walk), ==,
                        ISO_INVALID_ARGUMENT);
        const iso_mask mask = {.pixels = &pixel, .width = 1, .height = 1};
        assert_walk(walk, "");
        assert_walk(walk_with(variants[i], finder, &mask, &(iso_path_query){{0, 0}, {0, 0}, &everything, 1}), "");
    }
}

static iso_status attempt_walks(const iso_context *context, void *user) {
    const iso_mask mask = ((const Room *)user)->mask;
    const iso_rect wall = {30, 0, 30, 50};
    iso_status status = ISO_OK;
    for (size_t i = 0; i < G_N_ELEMENTS(variants) && status == ISO_OK; i++) {
        g_autoptr(iso_path_finder) finder = NULL;
        iso_waypoints walk;
        status = iso_path_finder_create(context, &finder);
        if (status == ISO_OK) {
            status = variants[i](finder, &mask, &(iso_path_query){{0, 0}, {55, 5}, &wall, 1}, &walk);
            g_assert_cmpint(walk.count > 2, ==, status == ISO_OK);
        }
    }
    g_autoptr(iso_path_finder) keeper = NULL;
    iso_waypoints walk;
    status = status == ISO_OK ? iso_path_finder_create(context, &keeper) : status;
    status = status == ISO_OK ? iso_path_finder_keep(keeper, &mask) : status;
    return status == ISO_OK ? iso_path_jump(keeper, &mask, &(iso_path_query){.to = {55, 5}}, &walk) : status;
}

static void test_out_of_memory(void) {
    g_autoptr(Room) room = room_new(60, 60, NULL);
    for (size_t i = 0; i < room_area(room); i++) {
        room->pixels[i] = i % 7 != 5;
    }
    room_fill(room, (iso_rect){55, 5, 55, 5}, 0);
    fail_each_allocation(attempt_walks, room);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/path/examples", test_examples);
    g_test_add_func("/path/random-masks", test_random_masks);
    g_test_add_func("/path/generated-rooms", test_generated_rooms);
    g_test_add_func("/path/jump-takes-the-better-side", test_jump_takes_the_better_side);
    g_test_add_func("/path/jump-tries-equal-strings", test_jump_tries_equal_strings);
    g_test_add_func("/path/engine-masks", test_engine_masks);
    g_test_add_func("/path/long-walks", test_long_walks);
    g_test_add_func("/path/search-numbers-wrap", test_search_numbers_wrap);
    g_test_add_func("/path/keeping", test_keeping);
    g_test_add_func("/path/bad-arguments", test_bad_arguments);
    g_test_add_func("/path/out-of-memory", test_out_of_memory);
    return g_test_run();
}
