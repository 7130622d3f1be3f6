#include "datasets/common/picture.h"

#include "datasets/common/array.h"
#include "datasets/common/output.h"

#include <math.h>
#include <png.h>

Picture *picture_new(int32_t width, int32_t height, Colour background, GError **error) {
    width = MAX(width, 1);
    height = MAX(height, 1);
    uint8_t *rgb = try_allocate((size_t)width * (size_t)height, 3, error);
    if (rgb == NULL) {
        return NULL;
    }
    Picture *picture = g_new(Picture, 1);
    *picture = (Picture){width, height, rgb};
    picture_fill(picture, 0, 0, width, height, background);
    return picture;
}

void picture_free(Picture *picture) {
    if (picture != NULL) {
        g_free(picture->rgb);
        g_free(picture);
    }
}

void picture_set(Picture *picture, int32_t x, int32_t y, Colour colour) {
    if (x >= 0 && y >= 0 && x < picture->width && y < picture->height) {
        uint8_t *pixel = picture->rgb + ((size_t)y * (size_t)picture->width + (size_t)x) * 3;
        pixel[0] = (uint8_t)(colour >> 16);
        pixel[1] = (uint8_t)(colour >> 8);
        pixel[2] = (uint8_t)colour;
    }
}

void picture_fill(Picture *picture, int32_t x, int32_t y, int32_t width, int32_t height, Colour colour) {
    const int64_t right = MIN((int64_t)x + width, picture->width);
    const int64_t bottom = MIN((int64_t)y + height, picture->height);
    for (int32_t row = MAX(y, 0); row < bottom; row++) {
        for (int32_t column = MAX(x, 0); column < right; column++) {
            picture_set(picture, column, row, colour);
        }
    }
}

// fmax and fmin also turn a NaN into a bound.
static int32_t clip(double coordinate, int32_t size) {
    return (int32_t)fmin(fmax(floor(coordinate), 0), size - 1);
}

void picture_disc(Picture *picture, double x, double y, double radius, Colour colour) {
    radius = fmax(radius, M_SQRT1_2); // reaches some pixel's centre from anywhere
    for (int32_t row = clip(y - radius, picture->height); row <= clip(y + radius, picture->height); row++) {
        for (int32_t column = clip(x - radius, picture->width); column <= clip(x + radius, picture->width); column++) {
            const double dx = column + 0.5 - x;
            const double dy = row + 0.5 - y;
            if (dx * dx + dy * dy <= radius * radius) {
                picture_set(picture, column, row, colour);
            }
        }
    }
}

void picture_line(Picture *picture, double x0, double y0, double x1, double y1, double thickness, Colour colour) {
    // The cap keeps a line to a far point quick; it then shows as dots.
    const int32_t steps = 1 + clip(fmax(fabs(x1 - x0), fabs(y1 - y0)), 1 << 15);
    for (int32_t step = 0; step <= steps; step++) {
        const double share = (double)step / steps;
        picture_disc(picture, x0 + (x1 - x0) * share, y0 + (y1 - y0) * share, thickness / 2, colour);
    }
}

void picture_triangle(Picture *picture, const double x[3], const double y[3], Colour colour) {
    const int32_t bottom = clip(fmax(y[0], fmax(y[1], y[2])), picture->height);
    for (int32_t row = clip(fmin(y[0], fmin(y[1], y[2])), picture->height); row <= bottom; row++) {
        double left = INFINITY;
        double right = -INFINITY;
        for (size_t a = 0, b = 2; a < 3; b = a++) {
            if ((y[a] < row + 0.5) != (y[b] < row + 0.5)) {
                const double crossing = x[a] + (x[b] - x[a]) * (row + 0.5 - y[a]) / (y[b] - y[a]);
                left = fmin(left, crossing);
                right = fmax(right, crossing);
            }
        }
        const int32_t first = clip(left + 0.5, picture->width + 1);
        picture_fill(picture, first, row, clip(right + 0.5, picture->width + 1) - first, 1, colour);
    }
}

// Three dots by five, an octal digit for each row.
static uint16_t glyph_of(char letter) {
    static const char letters[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ -_.";
    static const uint16_t glyphs[] = {075557, 026227, 071747, 071717, 055711, 074717, 074757, 071111, 075757, 075717,
                                      025755, 065656, 034443, 065556, 074647, 074644, 034553, 055755, 072227, 011152,
                                      055655, 044447, 057755, 065555, 025552, 065644, 025563, 065655, 034216, 072222,
                                      055557, 055552, 055775, 055255, 055222, 071247, 0,      000700, 000007, 000002};
    const uint16_t question_mark = 061202;
    const char *found = strchr(letters, g_ascii_toupper(letter));
    return found != NULL ? glyphs[found - letters] : question_mark;
}

void picture_text(Picture *picture, int32_t left, int32_t top, int32_t dot, const char *text) {
    for (; *text != '\0'; text++, left += PICTURE_LETTER_DOTS * dot) {
        for (int32_t i = 0; i < 15; i++) {
            if (glyph_of(*text) >> (14 - i) & 1) {
                picture_fill(picture, left + i % 3 * dot, top + i / 3 * dot, dot, dot, COLOUR_BLACK);
            }
        }
    }
}

Colour colour_mix(Colour from, Colour to, double share) {
    share = fmin(fmax(share, 0), 1);
    Colour mixed = 0;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        mixed |= (Colour)lround((from >> shift & 0xff) * (1 - share) + (to >> shift & 0xff) * share) << shift;
    }
    return mixed;
}

GBytes *picture_encode_png(const Picture *picture, GError **error) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)picture->width,
                       .height = (png_uint_32)picture->height,
                       .format = PNG_FORMAT_RGB};
    // The pixels, a filter byte per row, and room for deflate's and PNG's framing.
    const size_t raw = ((size_t)picture->width * 3 + 1) * (size_t)picture->height;
    png_alloc_size_t size = raw + raw / 4 + 1024;
    g_autofree void *png = try_allocate(size, 1, error);
    if (png == NULL) {
        return NULL;
    }
    if (!png_image_write_to_memory(&image, png, &size, 0, picture->rgb, 0, NULL)) {
        set_error(error, "cannot encode the picture: %s", image.message);
        return NULL;
    }
    return g_bytes_new_take(g_realloc(g_steal_pointer(&png), size), size);
}

bool picture_save_png(const Picture *picture, const char *path, GError **error) {
    g_autoptr(GBytes) png = picture_encode_png(picture, error);
    if (png == NULL) {
        g_prefix_error(error, "%s: ", path);
        return false;
    }
    return write_file(path, g_bytes_get_data(png, NULL), g_bytes_get_size(png), error);
}
