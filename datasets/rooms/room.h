// A walkable mask with the geometry of its room, from an image, an AGS room file or an AGS 4 room folder.
#ifndef DATASETS_ROOMS_ROOM_H
#define DATASETS_ROOMS_ROOM_H

#include "datasets/common/error.h"
#include "isobench/walkable.h"

#include <stdio.h>

typedef struct Room {
    iso_mask mask;     // views `pixels`
    iso_room geometry; // for a bare image: resolution 1, and the image's size and borders
    uint8_t *pixels;
} Room;

// All blocked. Refuses sides outside 1 to ISO_MAX_MASK_SIDE.
Room *room_new(int64_t width, int64_t height, GError **error);
Room *room_copy(const Room *room, GError **error);
void room_free(Room *room);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Room, room_free)

static inline size_t room_area(const Room *room) {
    return (size_t)room->mask.width * (size_t)room->mask.height;
}

static inline uint8_t *room_row(Room *room, int32_t y) {
    return room->pixels + (size_t)y * (size_t)room->mask.width;
}

size_t room_count_walkable(const Room *room);
// Swaps walkable and blocked.
void room_invert(Room *room);
// Clipped to the mask.
void room_fill(Room *room, iso_rect rect, uint8_t value);

// Warns if the mask has another size than its room calls for, or lies wholly beyond the edges.
void room_warn_of_geometry(const Room *room, const char *path);

// A PNG, BMP or PGM image, a Moving AI .map, a .crm file, or an AGS 4 room folder or its data.xml. Errors start with
// the path.
Room *room_load(const char *path, GError **error);

// The rooms of a game's folder, or the images of a folder that has no rooms, in natural order; any other path itself.
GPtrArray *room_find_all(const char *path, GError **error);

// Keeps the value of each pixel, and drops the geometry.
void room_write_pgm(const Room *room, FILE *stream);

typedef enum RoomStyle {
    ROOM_FLOOR,   // a floor in perspective, with furniture and doorways
    ROOM_ISLANDS, // scattered patches and a few thin paths
    ROOM_PATHS,   // winding paths, one to three pixels wide
    ROOM_SPARSE,  // nearly empty: three specks
    ROOM_NOISE,   // each pixel by the toss of a coin
} RoomStyle;

// In the order of RoomStyle; ends with NULL.
extern const char *const room_style_names[];

typedef struct RoomRecipe {
    RoomStyle style;
    int32_t width, height;
} RoomRecipe;

// A seed gives the same pixels on every machine, and the same layout at every size.
Room *room_generate(const RoomRecipe *recipe, uint64_t seed, GError **error);

#endif
