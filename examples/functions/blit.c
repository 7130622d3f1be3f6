// Drawn arguments: isobench verify blit --plugin blit.c
#include <isobench/problem.h>

// The code under test copies a sprite, in which colour 0 is transparent.
static void blit_plain(uint8_t *to, size_t to_pitch, const uint8_t *from, size_t pitch, size_t width, size_t height) {
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++) {
            if (from[y * pitch + x] != 0) {
                to[y * to_pitch + x] = from[y * pitch + x];
            }
        }
    }
}

static void blit_words(uint8_t *to, size_t to_pitch, const uint8_t *from, size_t pitch, size_t width, size_t height) {
    const uint64_t low_bits = UINT64_C(0x7f7f7f7f7f7f7f7f);
    for (size_t y = 0; y < height; y++, to += to_pitch, from += pitch) {
        size_t x = 0;
        for (uint64_t sprite, screen; x + 8 <= width; x += 8) {
            memcpy(&sprite, from + x, 8);
            memcpy(&screen, to + x, 8);
            const uint64_t clear = ~(((sprite & low_bits) + low_bits) | sprite | low_bits) >> 7;
            screen = sprite | (screen & clear * 0xff);
            memcpy(to + x, &screen, 8);
        }
        blit_plain(to + x, to_pitch, from + x, pitch, width - x, 1);
    }
}

struct blit {
    size_t width, height, sprite_pitch, screen_pitch, offset, screen_size;
    const uint8_t *sprite, *screen;
};

ISO_PROBLEM(blit, args, draw) {
    args->width = iso_draw_int(draw, "width", 1, iso_draw_size(draw));
    args->height = iso_draw_int(draw, "height", 1, iso_draw_size(draw));
    args->sprite_pitch = args->width + iso_draw_int(draw, "sprite_padding", 0, 15);
    args->screen_pitch = args->width + iso_draw_int(draw, "screen_padding", 0, 15);
    args->offset = iso_draw_int(draw, "misalignment", 0, 15);
    args->screen_size = args->offset + args->screen_pitch * args->height;
    args->sprite = iso_draw_bytes(draw, "sprite", args->sprite_pitch * args->height);
    args->screen = iso_draw_bytes(draw, "screen", args->screen_size);
}

ISO_VARIANT(blit, plain, args, output) {
    uint8_t *screen = iso_write(output, args->screen, args->screen_size);
    blit_plain(screen + args->offset, args->screen_pitch, args->sprite, args->sprite_pitch, args->width, args->height);
}

ISO_VARIANT(blit, words, args, output) {
    uint8_t *screen = iso_write(output, args->screen, args->screen_size);
    blit_words(screen + args->offset, args->screen_pitch, args->sprite, args->sprite_pitch, args->width, args->height);
}
