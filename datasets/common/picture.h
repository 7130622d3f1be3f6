// Pictures for people, drawn with cairo: frames with coordinates, marks in them, and a legend.
#ifndef DATASETS_COMMON_PICTURE_H
#define DATASETS_COMMON_PICTURE_H

#include "datasets/common/error.h"
#include "datasets/common/marks.h"

#include <stdio.h>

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

// `share` runs from 0 (all `from`) to 1 (all `to`).
Colour colour_mix(Colour from, Colour to, double share);
Colour colour_of_ink(Ink ink);

typedef struct Picture Picture;

// White. A picture that could not be made fails when it is encoded.
Picture *picture_new(int32_t width, int32_t height);
void picture_free(Picture *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Picture, picture_free)

GBytes *picture_encode_png(const Picture *picture, GError **error);
bool picture_save_png(const Picture *picture, const char *path, GError **error);

// Pixels by rows, grey or RGB, without cairo and its limit of 32,767 a side. A failure of the stream itself is left to
// whoever closes it, who can name the cause.
bool write_pixels_as_png(const uint8_t *pixels, int32_t width, int32_t height, bool is_rgb, FILE *stream,
                         GError **error);

typedef struct Box {
    double left, top, right, bottom;
} Box;

#define EMPTY_BOX ((Box){G_MAXDOUBLE, G_MAXDOUBLE, -G_MAXDOUBLE, -G_MAXDOUBLE})

Box box_with(Box box, Spot spot);

// A part of a picture that shows a part of a plane. The functions below take places on the plane, and sizes in the
// picture's pixels. What lies outside stays at the frame's edge.
typedef struct Frame {
    Picture *picture;
    Box shown; // of the plane
    Box area;  // of the picture
} Frame;

enum {
    // Around a frame's area, for its title and its coordinates.
    FRAME_LEFT = 56,
    FRAME_TOP = 26,
    FRAME_RIGHT = 24,
    FRAME_BOTTOM = 42,
};

// A new picture, just large enough for a frame of this size.
Frame frame_alone(Box shown, double width, double height);

// Covers whole pixels of the picture, and at least one, so that what is thin survives scaling down.
void frame_fill(const Frame *frame, Box box, Colour colour);
void frame_disc(const Frame *frame, Spot at, double radius, Colour colour);
void frame_line(const Frame *frame, Spot from, Spot to, double thickness, Colour colour);
void frame_triangle(const Frame *frame, const Spot corners[3], Colour inside, Colour outline);
// Beside a spot, and so many lines further down.
void frame_label(const Frame *frame, Spot at, int32_t line, const char *text);
// Those of one world.
void frame_marks(const Frame *frame, const Marks *marks, uint32_t world);
// The border with its coordinates, a bar for the scale, and the title. `axes` names the two, as in "xy".
void frame_finish(const Frame *frame, const char *title, const char *axes);

typedef struct LegendEntry {
    Colour colour;
    const char *meaning;
} LegendEntry;

// Makes the picture larger, for a legend at its foot.
void picture_add_legend(Picture *picture, const LegendEntry *entries, size_t count);

#endif
