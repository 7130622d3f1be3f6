// PNG masks of every colour type and depth, read a row at a time.
#include "datasets/rooms/formats.h"

#include <png.h>

enum {
    DEFLATE_BEST_RATIO = 1032,
};

static void on_read_error(png_structp png, const char *message) {
    scan_fail(png_get_error_ptr(png), "damaged PNG: %s", message);
    png_longjmp(png, 1);
}

static void ignore_warning(G_GNUC_UNUSED png_structp png, G_GNUC_UNUSED const char *message) {
}

static void supply_bytes(png_structp png, png_bytep buffer, size_t count) {
    Scanner *file = png_get_io_ptr(png);
    if (count > file->rest.length) {
        png_error(png, "the file ends too early");
    }
    memcpy(buffer, scan_bytes(file, count).text, count);
}

static bool any_set(const uint8_t *bytes, size_t count) {
    uint8_t any = 0;
    for (size_t i = 0; i < count; i++) {
        any |= bytes[i];
    }
    return any != 0;
}

// Makes one byte of each pixel that has more. Alpha comes after the colour.
static void reduce_row(G_GNUC_UNUSED png_structp png, png_row_infop row, png_bytep bytes) {
    const size_t size = row->pixel_depth / 8U, width = row->width;
    const size_t alpha_size = row->color_type & PNG_COLOR_MASK_ALPHA ? row->bit_depth / 8U : 0;
    for (size_t x = 0; size > 1 && x < width; x++) {
        const uint8_t *pixel = bytes + x * size;
        const bool visible = alpha_size == 0 || any_set(pixel + size - alpha_size, alpha_size);
        bytes[x] = visible && any_set(pixel, size - alpha_size) ? WALKABLE_COLOUR : 0;
    }
}

// The room is the caller's, so that a jump does not lose it.
static void read_image(png_structp png, png_infop info, Scanner *file, Room **room) {
    if (setjmp(png_jmpbuf(png)) != 0) {
        return;
    }
    png_set_read_fn(png, file, supply_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); // text and profiles are not even unpacked
    png_read_info(png, info);
    const png_uint_32 width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    *room = room_for_pixels(file, width, height, png_get_rowbytes(png, info) * height / DEFLATE_BEST_RATIO);
    if (*room == NULL) {
        return;
    }
    // Whole bytes. A palette's indices stay indices; elsewhere a transparent colour becomes alpha.
    if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE) {
        png_set_packing(png);
    } else {
        png_set_expand(png);
    }
    png_set_read_user_transform_fn(png, reduce_row);
    png_set_user_transform_info(png, NULL, 8, 1);
    for (int passes = png_set_interlace_handling(png); passes > 0; passes--) {
        for (int32_t y = 0; y < (int32_t)height; y++) {
            png_read_row(png, room_row(*room, y), NULL);
        }
    }
    png_read_end(png, NULL);
}

Room *decode_png(Scanner *file) {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, file, on_read_error, ignore_warning);
    png_infop info = png_create_info_struct(png);
    Room *room = NULL;
    if (info != NULL) {
        read_image(png, info, file, &room);
    } else {
        scan_fail(file, "out of memory");
    }
    png_destroy_read_struct(&png, &info, NULL);
    return room;
}
