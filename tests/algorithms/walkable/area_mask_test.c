// Masks with a pitch and a set of areas against the same pixels in a plain mask, and the whole distance field.
#include "datasets/common/random.h"
#include "datasets/rooms/room.h"
#include "tests/support/support.h"

#include <math.h>

typedef struct Bitmap {
    uint8_t *memory;
    iso_area_set *set;
    iso_mask areas;
} Bitmap;

// The room in random area numbers, of which a random set is enabled. Its padding is walkable, and must never count.
static Bitmap disguise(const Room *room, Random *random) {
    const int32_t width = room->mask.width;
    const int32_t height = room->mask.height;
    const ptrdiff_t pitch = width + random_between(random, 0, 70);
    const size_t size = (size_t)(pitch * (height - 1) + width);
    const bool bottom_up = random_chance(random, 0.5);
    uint8_t *memory = g_malloc(size);
    uint8_t *top = bottom_up ? memory + pitch * (height - 1) : memory;
    iso_area_set *set = g_new(iso_area_set, 1);
    *set = iso_default_areas();
    const Bitmap bitmap = {memory, set, {top, width, height, bottom_up ? -pitch : pitch, set}};
    uint8_t numbers[2][4] = {{0, 0, 0, 0}, {1, 7, 128, 255}};
    if (random_chance(random, 0.7)) {
        const uint32_t first = random_chance(random, 0.5) ? 0 : random_below(random, 256);
        const uint32_t flip = random_below(random, 2);
        for (uint32_t i = 0; i < 8; i++) {
            numbers[(i + flip) % 2][i / 2] = (uint8_t)(first + i * 37);
            iso_area_set_switch(set, (uint8_t)(first + i * 37), (i + flip) % 2 == 1);
        }
    }
    memset(memory, numbers[1][0], size);
    for (int32_t y = 0; y < height; y++) {
        for (int32_t x = 0; x < width; x++) {
            top[y * bitmap.areas.pitch + x] = numbers[iso_mask_row(&room->mask, y)[x] != 0][(x / 90 + y / 20) % 4];
        }
    }
    return bitmap;
}

static void assert_answer(bool found, const iso_point *pixel, bool wanted, const iso_point *wanted_pixel) {
    g_assert_cmpint(found, ==, wanted);
    g_assert_true(!found || (pixel->x == wanted_pixel->x && pixel->y == wanted_pixel->y));
}

static void check_searches(const iso_mask *mask, const iso_mask *areas, const iso_context *context, Random *random) {
    iso_tile_index *index = NULL;
    iso_feature_map *map = NULL;
    g_assert_cmpint(iso_tile_index_create(areas, context, &index), ==, ISO_OK);
    g_assert_cmpint(iso_feature_map_create(areas, context, &map), ==, ISO_OK);
    for (int i = 0; i < 24; i++) {
        iso_walkable_query query = {.bar_top = i % 3 == 0, .place = i % 4 == 0, .step = i % 5};
        query.room = (iso_room){1, mask->width, mask->height, {2, 2, mask->width, mask->height}};
        query.start.x = random_between(random, -5, mask->width + 5);
        query.start.y = random_between(random, -5, mask->height + 5);
        iso_point wanted = {0};
        iso_point got = {0};
        bool exists = iso_walkable_row_scan(mask, &query, &wanted);
        assert_answer(iso_walkable_row_sweep(areas, &query, context->cpu, &got), &got, exists, &wanted);
        assert_answer(iso_tile_index_nearest(index, &query, &got), &got, exists, &wanted);
        if (i < 3) {
            assert_answer(iso_walkable_full_scan(areas, &query, &got), &got, exists, &wanted);
            assert_answer(iso_walkable_row_scan(areas, &query, &got), &got, exists, &wanted);
            assert_answer(iso_walkable_spiral(areas, &query, &got), &got, exists, &wanted);
        }
        assert_answer(iso_feature_map_nearest(map, &query, &got), &got, exists, &wanted);
        exists = iso_walkable_ags361(mask, &query, &wanted);
        assert_answer(iso_walkable_ags361(areas, &query, &got), &got, exists, &wanted);
        if (MAX(mask->width, mask->height) == ISO_MAX_MASK_SIDE) {
            continue; // ags362 takes the square of the longer side there
        }
        exists = iso_walkable_ags362(mask, &query, &wanted);
        assert_answer(iso_walkable_ags362(areas, &query, &got), &got, exists, &wanted);
        assert_answer(iso_tile_index_nearest_ags362(index, &query, &got), &got, exists, &wanted);
    }
    iso_feature_map_destroy(map);
    iso_tile_index_destroy(index);
}

// By the tile index, which shares no code with the field.
static float *wanted_field(const Room *room) {
    const iso_context context = iso_default_context();
    iso_tile_index *index = NULL;
    g_assert_cmpint(iso_tile_index_create(&room->mask, &context, &index), ==, ISO_OK);
    float *field = g_new(float, room_area(room));
    for (int32_t i = 0; (size_t)i < room_area(room); i++) {
        const iso_walkable_query query = {.start = {i % room->mask.width, i / room->mask.width}};
        iso_point pixel = {0};
        field[i] = iso_tile_index_nearest(index, &query, &pixel)
                       ? sqrtf((float)iso_squared_distance(query.start, pixel))
                       : INFINITY;
    }
    iso_tile_index_destroy(index);
    return field;
}

static void check_room(const Room *room, Random *random) {
    g_autofree float *wanted = wanted_field(room);
    g_autofree float *field = g_new(float, room_area(room));
    iso_context context;
    for (size_t setting = 0; context_setting(setting, &context); setting++) {
        const Bitmap bitmap = disguise(room, random);
        check_searches(&room->mask, &bitmap.areas, &context, random);
        memset(field, 0xff, room_area(room) * sizeof *field);
        g_assert_cmpint(iso_distance_field(&bitmap.areas, &context, field), ==, ISO_OK);
        g_assert_true(memcmp((void *)field, (void *)wanted, room_area(room) * sizeof *field) == 0);
        g_free(bitmap.set);
        g_free(bitmap.memory);
    }
}

static void test_generated(void) {
    static const iso_point sizes[] = {{1, 1}, {63, 7}, {64, 33}, {5, 300}, {333, 270}};
    Random random = {1};
    for (RoomStyle style = 0; room_style_names[style] != NULL; style++) {
        for (size_t s = 0; s < G_N_ELEMENTS(sizes); s++) {
            g_autoptr(Room) room = room_generate(&(RoomRecipe){style, sizes[s].x, sizes[s].y}, s, NULL);
            check_room(room, &random);
        }
    }
}

// From none to all, with holes in which a row has to change its method.
static void test_densities(void) {
    static const double densities[] = {0, 0.0003, 0.003, 0.03, 0.3, 1};
    Random random = {2};
    for (size_t round = 0; round < 2 * G_N_ELEMENTS(densities); round++) {
        g_autoptr(Room) room = room_new(500, 290, NULL);
        for (size_t i = 0; i < room_area(room); i++) {
            room->pixels[i] = random_chance(&random, densities[round / 2]);
        }
        if (round % 2 == 1) {
            room_fill(room, (iso_rect){100, 10, 360, 280}, 0);
        }
        check_room(room, &random);
    }
}

static void test_longest_masks(void) {
    Random random = {3};
    for (int corner = 0; corner < 4; corner++) {
        g_autoptr(Room) room = room_new(corner < 2 ? ISO_MAX_MASK_SIDE : 2, corner < 2 ? 2 : ISO_MAX_MASK_SIDE, NULL);
        room->pixels[corner % 2 == 0 ? 0 : room_area(room) - 1] = 1;
        check_room(room, &random);
    }
}

static void test_switching(void) {
    static const uint8_t pixels[] = {3, 0, 0, 200, 0, 0, 0, 0};
    const iso_context context = iso_default_context();
    iso_area_set areas = iso_default_areas();
    const iso_mask mask = {.pixels = pixels, .width = 8, .height = 1, .areas = &areas};
    const iso_walkable_query query = {.start = {7, 0}};
    iso_tile_index *index = NULL;
    iso_point pixel = {0};
    g_assert_cmpint(iso_tile_index_create(&mask, &context, &index), ==, ISO_OK);
    assert_answer(iso_tile_index_nearest(index, &query, &pixel), &pixel, true, &(iso_point){3, 0});
    iso_area_set_switch(&areas, 200, false);
    iso_tile_index_update(index, (iso_rect){3, 0, 3, 0});
    assert_answer(iso_tile_index_nearest(index, &query, &pixel), &pixel, true, &(iso_point){0, 0});
    iso_area_set_switch(&areas, 3, false);
    iso_tile_index_update(index, (iso_rect){0, 0, 7, 0});
    g_assert_false(iso_tile_index_nearest(index, &query, &pixel));
    iso_tile_index_destroy(index);
}

static iso_status write_field(const iso_context *context, void *mask) {
    float field[4];
    return iso_distance_field(mask, context, field);
}

static void test_failures(void) {
    static const uint8_t pixels[] = {1, 0, 0, 0};
    const iso_context context = iso_default_context();
    iso_mask mask = {.pixels = pixels, .width = 2, .height = 2};
    fail_each_allocation(write_field, &mask);
    for (mask.pitch = -1; mask.pitch <= 1; mask.pitch += 2) {
        g_assert_cmpint(write_field(&context, &mask), ==, ISO_INVALID_ARGUMENT);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/areas/generated", test_generated);
    g_test_add_func("/areas/densities", test_densities);
    g_test_add_func("/areas/longest-masks", test_longest_masks);
    g_test_add_func("/areas/switching", test_switching);
    g_test_add_func("/areas/failures", test_failures);
    return g_test_run();
}
