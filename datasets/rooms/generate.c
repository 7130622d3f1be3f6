// Seeded rooms, in integer arithmetic.
#include "datasets/common/random.h"
#include "datasets/rooms/formats.h"

#include <math.h>

const char *const room_style_names[] = {"floor", "islands", "paths", "sparse", "noise", NULL};

// A length between two shares of a side, which are in thousandths.
static int32_t share_of(Random *random, int32_t side, int32_t low, int32_t high) {
    return side * random_between(random, low, high) / 1000;
}

static iso_point random_pixel(const Room *room, Random *random) {
    const int32_t x = share_of(random, room->mask.width, 0, 999);
    const int32_t y = share_of(random, room->mask.height, 0, 999);
    return (iso_point){x, y};
}

// A square root is correctly rounded everywhere, unlike the other functions of libm.
static void fill_ellipse(Room *room, iso_point centre, int32_t half_width, int32_t half_height, uint8_t value) {
    const int64_t tall = half_height + 1;
    for (int32_t dy = -half_height; dy <= half_height; dy++) {
        const int64_t squared = (int64_t)half_width * half_width * (tall * tall - (int64_t)dy * dy) / (tall * tall);
        const int32_t reach = (int32_t)sqrt((double)squared);
        room_fill(room, (iso_rect){centre.x - reach, centre.y + dy, centre.x + reach, centre.y + dy}, value);
    }
}

static void draw_line(Room *room, iso_point from, iso_point to, int32_t thickness) {
    const int32_t steps = MAX(1, MAX(ABS(to.x - from.x), ABS(to.y - from.y)));
    for (int32_t step = 0; step <= steps; step++) {
        const int32_t x = from.x + (to.x - from.x) * step / steps;
        const int32_t y = from.y + (to.y - from.y) * step / steps;
        room_fill(room, (iso_rect){x, y, x + thickness - 1, y + thickness - 1}, WALKABLE_COLOUR);
    }
}

static void draw_path(Room *room, Random *random, int legs, int32_t thickness) {
    iso_point from = random_pixel(room, random);
    for (int leg = 0; leg < legs; leg++) {
        const int32_t x = from.x + share_of(random, room->mask.width, -120, 120);
        const int32_t y = from.y + share_of(random, room->mask.height, -120, 120);
        const iso_point to = {CLAMP(x, 0, room->mask.width - 1), CLAMP(y, 0, room->mask.height - 1)};
        draw_line(room, from, to, thickness);
        from = to;
    }
}

static void draw_patches(Room *room, Random *random, int count, int32_t smallest, int32_t largest) {
    for (int patch = 0; patch < count; patch++) {
        const iso_point centre = random_pixel(room, random);
        const int32_t half_width = share_of(random, room->mask.width, smallest, largest);
        const int32_t half_height = share_of(random, room->mask.height, smallest, largest);
        fill_ellipse(room, centre, half_width, half_height, WALKABLE_COLOUR);
    }
}

static void draw_floor(Room *room, Random *random) {
    const int32_t width = room->mask.width;
    const int32_t height = room->mask.height;
    const int32_t back = share_of(random, height, 550, 700);
    const int32_t front = share_of(random, height, 920, 990);
    const int32_t left_inset = share_of(random, width, 100, 250);
    const int32_t right_inset = share_of(random, width, 100, 250);
    const int32_t depth = MAX(front - back, 1);
    for (int32_t y = back; y <= front; y++) {
        const iso_rect row = {left_inset * (front - y) / depth, y, width - 1 - right_inset * (front - y) / depth, y};
        room_fill(room, row, WALKABLE_COLOUR);
    }
    for (int furniture = 0; furniture < 5; furniture++) {
        const int32_t x = share_of(random, width, 50, 950);
        const int32_t y = back + share_of(random, depth, 0, 900);
        const int32_t half_width = share_of(random, width, 20, 70);
        fill_ellipse(room, (iso_point){x, y}, half_width, share_of(random, height, 15, 40), 0);
    }
    for (int doorway = 0; doorway < 2; doorway++) {
        const int32_t x = share_of(random, width, 280, 680);
        room_fill(room, (iso_rect){x, back - height / 16, x + width / 24, back}, WALKABLE_COLOUR);
    }
}

Room *room_generate(const RoomRecipe *recipe, uint64_t seed, GError **error) {
    Room *room = room_new(recipe->width, recipe->height, error);
    if (room == NULL) {
        return NULL;
    }
    Random random = {seed};
    switch (recipe->style) {
    case ROOM_FLOOR:
        draw_floor(room, &random);
        break;
    case ROOM_ISLANDS:
        draw_patches(room, &random, 10, 10, 50);
        for (int path = 0; path < 3; path++) {
            draw_path(room, &random, 2, 1);
        }
        break;
    case ROOM_PATHS:
        for (int path = 0; path < 6; path++) {
            draw_path(room, &random, 6, 1 + path % 3);
        }
        break;
    case ROOM_SPARSE:
        draw_patches(room, &random, 3, 1, 5);
        break;
    case ROOM_NOISE:
        for (size_t i = 0; i < room_area(room); i++) {
            room->pixels[i] = random_below(&random, 2) != 0 ? WALKABLE_COLOUR : 0;
        }
        break;
    }
    return room;
}
