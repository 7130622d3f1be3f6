// Windows bitmaps: indexed (1 to 8 bits, plain or run-length coded) and direct colour (16, 24 and 32 bits).
#include "datasets/rooms/formats.h"

enum {
    CORE_HEADER_SIZE = 12,
    INFO_HEADER_SIZE = 40,
    COLOUR_MASKS_SIZE = 12,
};

enum {
    CODING_PLAIN = 0,
    CODING_RUNS_8 = 1,
    CODING_RUNS_4 = 2,
    CODING_MASKS = 3,
    CODING_MASKS_WITH_ALPHA = 6,
};

enum {
    ESCAPE_END_OF_IMAGE = 1,
    ESCAPE_JUMP = 2,
};

typedef struct Bitmap {
    int64_t width, height;
    size_t depth, row_size;
    bool top_down, has_runs;
    uint64_t colour_mask, alpha_mask;
} Bitmap;

static void read_coding(Scanner *file, size_t header_size, Bitmap *bitmap) {
    const size_t depth = bitmap->depth = scan_integer(file, 2);
    const size_t coding = header_size == CORE_HEADER_SIZE ? CODING_PLAIN : scan_integer(file, 4);
    bitmap->has_runs = (coding == CODING_RUNS_8 && depth == 8) || (coding == CODING_RUNS_4 && depth == 4);
    if (depth != 1 && depth != 2 && depth != 4 && depth != 8 && depth != 16 && depth != 24 && depth != 32) {
        scan_fail(file, "the BMP header gives %zu bits a pixel; 1, 2, 4, 8, 16, 24 and 32 can be read", depth);
    } else if (coding == CODING_PLAIN || bitmap->has_runs) {
        bitmap->colour_mask = depth == 16 ? 0x7fff : 0xffffff;
        bitmap->alpha_mask = depth == 32 ? 0xff000000 : 0;
    } else if ((coding == CODING_MASKS || coding == CODING_MASKS_WITH_ALPHA) && depth >= 16) {
        scan_bytes(file, 20); // the rest of the info header
        for (size_t colour = 0; colour < 3; colour++) {
            bitmap->colour_mask |= scan_integer(file, 4);
        }
        const bool has_alpha = coding == CODING_MASKS_WITH_ALPHA || header_size > INFO_HEADER_SIZE + COLOUR_MASKS_SIZE;
        bitmap->alpha_mask = has_alpha ? scan_integer(file, 4) : 0;
    } else {
        scan_fail(file, "BMP compression %zu with %zu bits a pixel cannot be read; save the image uncompressed", coding,
                  depth);
    }
}

static Bitmap read_header(Scanner *file) {
    scan_bytes(file, 10); // the signature, the length and two unused fields
    const size_t pixels_at = scan_integer(file, 4);
    const size_t size = scan_integer(file, 4);
    if (size != CORE_HEADER_SIZE && size < INFO_HEADER_SIZE) {
        scan_fail(file, "no BMP header is %zu bytes long", size);
    }
    const int64_t width = (int32_t)scan_integer(file, size == CORE_HEADER_SIZE ? 2 : 4);
    const int64_t height = (int32_t)scan_integer(file, size == CORE_HEADER_SIZE ? 2 : 4);
    Bitmap bitmap = {width, ABS(height), .top_down = height < 0};
    scan_bytes(file, 2); // the number of planes
    read_coding(file, size, &bitmap);
    bitmap.row_size = ((size_t)width * bitmap.depth + 31) / 32 * 4;
    scan_to(file, pixels_at);
    return bitmap;
}

static uint8_t *row_in_file_order(const Bitmap *bitmap, Room *room, int64_t row) {
    return room_row(room, (int32_t)(bitmap->top_down ? row : bitmap->height - 1 - row));
}

static uint8_t index_at(const char *bytes, size_t position, size_t depth) {
    const size_t bit = position * depth;
    return (uint8_t)((unsigned)(uint8_t)bytes[bit / 8] >> (8 - depth - bit % 8) & ((1U << depth) - 1));
}

// Returns the bits that any direct colour has. A pixel without any of those in `visible` is blocked.
static uint64_t read_rows(Bitmap bitmap, const char *pixels, uint64_t visible, Room *room) {
    const size_t size = bitmap.depth / 8;
    uint64_t used = 0;
    for (int64_t row = 0; row < bitmap.height; row++, pixels += bitmap.row_size) {
        uint8_t *target = row_in_file_order(&bitmap, room, row);
        for (size_t x = 0; x < (size_t)bitmap.width; x++) {
            if (size <= 1) {
                target[x] = index_at(pixels, x, bitmap.depth);
                continue;
            }
            uint64_t pixel = 0;
            for (size_t i = 0; i < size; i++) {
                pixel |= (uint64_t)(uint8_t)pixels[x * size + i] << (8 * i);
            }
            target[x] = (pixel & bitmap.colour_mask) != 0 && (pixel & visible) != 0 ? WALKABLE_COLOUR : 0;
            used |= pixel;
        }
    }
    return used;
}

// A pair of bytes is a count and what to repeat, or a 0 and an escape; escapes above 2 count literal pixels.
static void read_runs(Scanner *file, const Bitmap *bitmap, Room *room) {
    size_t x = 0;
    for (int64_t row = 0; row < bitmap->height && file->error == NULL;) {
        const size_t repeats = scan_integer(file, 1);
        const size_t count = repeats > 0 ? repeats : scan_integer(file, 1);
        if (repeats > 0 || count > ESCAPE_JUMP) {
            const Span indices = scan_bytes(file, repeats > 0 ? 1 : (count * bitmap->depth + 15) / 16 * 2);
            uint8_t *target = row_in_file_order(bitmap, room, row);
            // Some programs code a row's padding too.
            for (size_t i = 0; i < count && x < (size_t)bitmap->width && indices.length > 0; i++) {
                target[x++] = index_at(indices.text, repeats > 0 ? i % (8 / bitmap->depth) : i, bitmap->depth);
            }
        } else if (count == ESCAPE_JUMP) {
            x += scan_integer(file, 1);
            row += (int64_t)scan_integer(file, 1);
        } else {
            x = 0;
            row = count == ESCAPE_END_OF_IMAGE ? bitmap->height : row + 1;
        }
    }
}

Room *decode_bmp(Scanner *file) {
    const Bitmap bitmap = read_header(file);
    const size_t needed = bitmap.has_runs ? 0 : bitmap.row_size * (size_t)bitmap.height;
    Room *room = room_for_pixels(file, bitmap.width, bitmap.height, needed);
    if (room != NULL && bitmap.has_runs) {
        read_runs(file, &bitmap, room);
    } else if (room != NULL) {
        // Many programs leave the fourth byte of every pixel 0, and do not mean an invisible image.
        const uint64_t visible = bitmap.alpha_mask != 0 ? bitmap.alpha_mask : UINT64_MAX;
        if ((read_rows(bitmap, file->rest.text, visible, room) & visible) == 0 && bitmap.alpha_mask != 0) {
            read_rows(bitmap, file->rest.text, UINT64_MAX, room);
        }
    }
    return room;
}
