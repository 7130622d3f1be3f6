// The decoders behind room_load. They take untrusted bytes, and their errors give the place and the cause.
#ifndef DATASETS_ROOMS_FORMATS_H
#define DATASETS_ROOMS_FORMATS_H

#include "datasets/rooms/room.h"

enum {
    // For a pixel of an image whose colour does not fit a byte.
    WALKABLE_COLOUR = 255,
};

#define COMPILED_GAME "a compiled game, whose rooms are packed; give the folder of its AGS project, or a .crm file"

bool check_mask_size(int64_t width, int64_t height, GError **error);

// Picks one of the next three by the first bytes.
Room *decode_image(const uint8_t *bytes, size_t length, GError **error);
Room *decode_png(const uint8_t *bytes, size_t length, GError **error);
Room *decode_bmp(const uint8_t *bytes, size_t length, GError **error);
Room *decode_pgm(const uint8_t *bytes, size_t length, GError **error);

Room *decode_crm(const uint8_t *bytes, size_t length, GError **error);

// A Moving AI map, whose reader is with the networks'. Errors start with the path.
Room *room_read_moving_ai(const char *path, GError **error);

// The data.xml of an AGS 4 room.
bool decode_room_xml(const char *text, size_t length, iso_room *geometry, GError **error);
Room *load_room_folder(const char *path, GError **error);

// Up to 8 bytes, least significant first.
static inline uint64_t little_endian(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++) {
        value |= (uint64_t)bytes[i] << (8 * i);
    }
    return value;
}

#endif
