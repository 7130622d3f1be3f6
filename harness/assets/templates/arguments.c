// Old against new, for a function that takes sizes, pitches or modes. Put your own arguments and code in place of
// these.
//
//     isobench verify NEW_NAME --plugin @NAME@.c
//     isobench bench NEW_NAME --plugin @NAME@.c -o results
//
// Other sources and libraries go into --cflags, as in --cflags 'src/fill.c -Isrc'.
#include <isobench/problem.h>

struct NEW_NAME {
    size_t width, height, pitch;
    uint8_t colour;
    const uint8_t *pixels;
};

// Draws one call's arguments, outside the timed region. A failure is shrunk, and printed, by these names.
ISO_PROBLEM(NEW_NAME, args, draw) {
    args->width = (size_t)iso_draw_int(draw, "width", 0, iso_draw_size(draw));
    args->height = (size_t)iso_draw_int(draw, "height", 1, iso_draw_size(draw));
    args->pitch = args->width + (size_t)iso_draw_int(draw, "padding", 0, 15);
    args->colour = (uint8_t)iso_draw_int(draw, "colour", 0, 255);
    args->pixels = iso_draw_bytes(draw, "pixels", args->pitch * args->height);
}

// The first is the reference. Arguments are read-only, so a function that works in place gets a copy in the output.
ISO_VARIANT(NEW_NAME, old_code, args, output) {
    uint8_t *pixels = iso_write(output, args->pixels, args->pitch * args->height);
    for (size_t x = 0; x < args->width; x++) {
        for (size_t y = 0; y < args->height; y++) {
            pixels[y * args->pitch + x] = args->colour;
        }
    }
}

ISO_VARIANT(NEW_NAME, new_code, args, output) {
    uint8_t *pixels = iso_write(output, args->pixels, args->pitch * args->height);
    for (size_t y = 0; y < args->height; y++) {
        memset(pixels + y * args->pitch, args->colour, args->width);
    }
}
