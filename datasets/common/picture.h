// An RGB picture to draw on and to save as PNG. Drawing is clipped to the picture.
#ifndef DATASETS_COMMON_PICTURE_H
#define DATASETS_COMMON_PICTURE_H

#include "datasets/common/error.h"

#include <stdint.h>

// 0xRRGGBB
typedef uint32_t Colour;

// From the palette of Okabe and Ito, which colour-blind readers can tell apart.
enum {
    COLOUR_BLACK = 0x000000,
    COLOUR_WHITE = 0xffffff,
    COLOUR_GREY = 0x999999,
    COLOUR_PALE = 0xdddddd,
    COLOUR_ORANGE = 0xe69f00,
    COLOUR_SKY = 0x56b4e9,
    COLOUR_GREEN = 0x009e73,
    COLOUR_YELLOW = 0xf0e442,
    COLOUR_BLUE = 0x0072b2,
    COLOUR_VERMILION = 0xd55e00,
    COLOUR_PURPLE = 0xcc79a7,
};

typedef struct Picture {
    int32_t width, height;
    uint8_t *rgb; // row-major, three bytes a pixel
} Picture;

Picture *picture_new(int32_t width, int32_t height, Colour background, GError **error);
void picture_free(Picture *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Picture, picture_free)

void picture_set(Picture *picture, int32_t x, int32_t y, Colour colour);
void picture_fill(Picture *picture, int32_t x, int32_t y, int32_t width, int32_t height, Colour colour);
void picture_disc(Picture *picture, double x, double y, double radius, Colour colour);
void picture_line(Picture *picture, double x0, double y0, double x1, double y1, double thickness, Colour colour);
void picture_triangle(Picture *picture, const double x[3], const double y[3], Colour colour);

enum {
    PICTURE_LETTER_DOTS = 4 // from one letter to the next
};

// Black digits and capitals, five dots high. A dot is `dot` pixels a side.
void picture_text(Picture *picture, int32_t left, int32_t top, int32_t dot, const char *text);

// `share` runs from 0 (all `from`) to 1 (all `to`).
Colour colour_mix(Colour from, Colour to, double share);

GBytes *picture_encode_png(const Picture *picture, GError **error);
bool picture_save_png(const Picture *picture, const char *path, GError **error);

#endif
