// The decoders behind room_load. They take untrusted bytes, and their errors give the place and the cause.
#ifndef DATASETS_ROOMS_FORMATS_H
#define DATASETS_ROOMS_FORMATS_H

#include "datasets/common/scanner.h"
#include "datasets/rooms/room.h"

enum {
    // For a pixel of an image whose colour does not fit a byte.
    WALKABLE_COLOUR = 255,
};

#define COMPILED_GAME "a compiled game, whose rooms are packed; give the folder of its AGS project, or a .crm file"

Room *decode_image(const uint8_t *bytes, size_t length, GError **error);
Room *decode_crm(const uint8_t *bytes, size_t length, GError **error);

// What decode_image picks from by the first bytes. After a fault, the room is NULL or unfinished.
Room *decode_png(Scanner *file);
Room *decode_bmp(Scanner *file);
Room *decode_pgm(Scanner *file);

// NULL after a fault, such as that fewer bytes are left than the pixels need at least.
Room *room_for_pixels(Scanner *file, int64_t width, int64_t height, size_t least_bytes);

// A Moving AI map, whose reader is with the networks'. Errors start with the path.
Room *room_read_moving_ai(const char *path, GError **error);

// The data.xml of an AGS 4 room.
bool decode_room_xml(const char *text, size_t length, iso_room *geometry, GError **error);
Room *load_room_folder(const char *path, GError **error);

#endif
