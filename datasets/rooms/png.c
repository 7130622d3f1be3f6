// PNG masks of every colour type and depth, read a row at a time.
#include "datasets/rooms/formats.h"

#include <png.h>

enum {
    DEFLATE_BEST_RATIO = 1032,
};

// Lives outside the function that calls setjmp, so that a jump loses none of it.
typedef struct PngReader {
    const uint8_t *bytes;
    size_t length, at;
    GError **error;
    png_structp png;
    png_infop info;
    uint8_t *samples;
    Room *room;
} PngReader;

typedef struct PixelLayout {
    size_t size, colour_size; // in bytes; alpha comes after the colour
} PixelLayout;

static void on_read_error(png_structp png, const char *message) {
    PngReader *reader = png_get_error_ptr(png);
    set_error(reader->error, "byte %zu: damaged PNG: %s", reader->at, message);
    png_longjmp(png, 1);
}

static void ignore_warning(G_GNUC_UNUSED png_structp png, G_GNUC_UNUSED const char *message) {
}

static void supply_bytes(png_structp png, png_bytep buffer, size_t count) {
    PngReader *reader = png_get_io_ptr(png);
    if (count > reader->length - reader->at) {
        reader->at = reader->length;
        png_error(png, "the file ends too soon");
    }
    memcpy(buffer, reader->bytes + reader->at, count);
    reader->at += count;
}

static bool any_set(const uint8_t *bytes, size_t count) {
    uint8_t any = 0;
    for (size_t i = 0; i < count; i++) {
        any |= bytes[i];
    }
    return any != 0;
}

static uint8_t mask_value(const uint8_t *pixel, PixelLayout layout) {
    if (layout.size == 1) {
        return *pixel;
    }
    const size_t alpha_size = layout.size - layout.colour_size;
    const bool visible = alpha_size == 0 || any_set(pixel + layout.colour_size, alpha_size);
    return visible && any_set(pixel, layout.colour_size) ? WALKABLE_COLOUR : 0;
}

// Asks for whole bytes. A palette's indices stay indices; elsewhere a transparent colour becomes alpha.
static PixelLayout choose_layout(png_structp png, png_infop info) {
    if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE) {
        png_set_packing(png);
    } else {
        png_set_expand(png);
    }
    png_read_update_info(png, info);
    const size_t sample_size = png_get_bit_depth(png, info) / 8U;
    const size_t size = sample_size * png_get_channels(png, info);
    const bool has_alpha = (png_get_color_type(png, info) & PNG_COLOR_MASK_ALPHA) != 0;
    return (PixelLayout){size, has_alpha ? size - sample_size : size};
}

// Each pass of an interlaced image fills a grid of its own.
static void read_grid(PngReader *reader, PixelLayout layout, iso_point first, iso_point stride) {
    const iso_mask mask = reader->room->mask;
    for (int32_t y = first.y; y < mask.height && first.x < mask.width; y += stride.y) {
        uint8_t *row = room_row(reader->room, y);
        if (layout.size == 1 && stride.x == 1) {
            png_read_row(reader->png, row, NULL);
            continue;
        }
        png_read_row(reader->png, reader->samples, NULL);
        const uint8_t *pixel = reader->samples;
        for (int32_t x = first.x; x < mask.width; x += stride.x, pixel += layout.size) {
            row[x] = mask_value(pixel, layout);
        }
    }
}

static bool read_image(PngReader *reader) {
    png_structp png = reader->png;
    png_infop info = reader->info;
    png_set_read_fn(png, reader, supply_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); // text and profiles are not even unpacked
    png_read_info(png, info);
    const png_uint_32 width = png_get_image_width(png, info);
    const png_uint_32 height = png_get_image_height(png, info);
    if (!check_mask_size(width, height, reader->error)) {
        return false;
    }
    if (png_get_rowbytes(png, info) * height / DEFLATE_BEST_RATIO > reader->length) {
        return FAIL(reader->error, "byte %zu: the file ends before its %ux%u pixels do", reader->length, width, height);
    }
    const PixelLayout layout = choose_layout(png, info);
    reader->room = room_new(width, height, reader->error);
    if (reader->room == NULL) {
        return false;
    }
    reader->samples = g_malloc_n(width, layout.size);
    if (png_get_interlace_type(png, info) == PNG_INTERLACE_NONE) {
        read_grid(reader, layout, (iso_point){0, 0}, (iso_point){1, 1});
    } else {
        for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; pass++) {
            read_grid(reader, layout, (iso_point){PNG_PASS_START_COL(pass), PNG_PASS_START_ROW(pass)},
                      (iso_point){PNG_PASS_COL_OFFSET(pass), PNG_PASS_ROW_OFFSET(pass)});
        }
    }
    png_read_end(png, NULL);
    return true;
}

static bool read_guarded(PngReader *reader) {
    if (setjmp(png_jmpbuf(reader->png)) != 0) {
        return false;
    }
    return read_image(reader);
}

Room *decode_png(const uint8_t *bytes, size_t length, GError **error) {
    PngReader reader = {.bytes = bytes, .length = length, .error = error};
    reader.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reader, on_read_error, ignore_warning);
    reader.info = png_create_info_struct(reader.png);
    if (reader.info == NULL) {
        set_error(error, "out of memory");
    } else if (!read_guarded(&reader)) {
        g_clear_pointer(&reader.room, room_free);
    }
    png_destroy_read_struct(&reader.png, &reader.info, NULL);
    g_free(reader.samples);
    return reader.room;
}
