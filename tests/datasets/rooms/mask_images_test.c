// One small pattern, saved in every form of PNG, BMP and PGM, must always give the same mask.
#include "datasets/rooms/formats.h"
#include "tests/support/support.h"

#include <png.h>

enum {
    WIDTH = 11,
    HEIGHT = 9,
};

static bool is_open(int x, int y) {
    return (x * 3 + y * y) % 5 < 2;
}

static void assert_pattern(const GByteArray *file) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Room) room = decode_image(file->data, file->len, &error);
    g_assert_no_error(error);
    g_assert_cmpint(room->mask.width, ==, WIDTH);
    g_assert_cmpint(room->mask.height, ==, HEIGHT);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        g_assert_cmpint(room->pixels[i] != 0, ==, is_open(i % WIDTH, i / WIDTH));
    }
}

static void assert_undecodable(const void *bytes, size_t length, const char *cause) {
    g_autofree uint8_t *exact_copy = g_memdup2(bytes, length);
    g_autoptr(GError) error = NULL;
    g_assert_null(decode_image(exact_copy, length, &error));
    assert_contains(error->message, cause);
}

static void check_and_free(GByteArray *file) {
    assert_pattern(file);
    for (size_t length = 4; length < file->len; length += 3) {
        assert_undecodable(file->data, length, "byte ");
    }
    g_byte_array_unref(file);
}

static void append_to_array(png_structp png, png_bytep bytes, size_t length) {
    g_byte_array_append(png_get_io_ptr(png), bytes, (guint)length);
}

// Walkable is as dark and as faint as the form allows. With alpha or a colour key, half of the blocked pixels are
// transparent but not black.
static void fill_png_pixel(uint8_t *pixel, int type, size_t channels, size_t sample_size, bool keyed, int x, int y) {
    const bool has_alpha = (type & PNG_COLOR_MASK_ALPHA) != 0;
    const bool transparent = !is_open(x, y) && (has_alpha || keyed) && x % 2 == 0;
    const size_t last_colour = channels - (has_alpha ? 1 : 0);
    pixel[last_colour * sample_size - 1] = transparent ? 2 : is_open(x, y);
    if (has_alpha) {
        pixel[channels * sample_size - 1] = !transparent;
    }
}

static GByteArray *make_png(int type, int depth, int interlace, bool keyed) {
    GByteArray *file = g_byte_array_new();
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, file, append_to_array, NULL);
    png_set_IHDR(png, info, WIDTH, HEIGHT, depth, type, interlace, PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    if (type == PNG_COLOR_TYPE_PALETTE) {
        // The colours say the opposite of the indices.
        png_set_PLTE(png, info, (const png_color[]){{255, 255, 255}, {0, 0, 0}}, 2);
        png_set_tRNS(png, info, (const png_byte[]){255, 0}, 2, NULL);
    } else if (keyed) {
        png_set_tRNS(png, info, NULL, 0, &(png_color_16){.gray = 2, .blue = 2});
    }
    png_write_info(png, info);
    png_set_packing(png);
    const size_t channels = png_get_channels(png, info);
    const size_t sample_size = depth == 16 ? 2 : 1;
    uint8_t pixels[HEIGHT][WIDTH * 8] = {{0}};
    png_bytep rows[HEIGHT];
    for (int y = 0; y < HEIGHT; y++) {
        rows[y] = pixels[y];
        for (int x = 0; x < WIDTH; x++) {
            fill_png_pixel(rows[y] + (size_t)x * channels * sample_size, type, channels, sample_size, keyed, x, y);
        }
    }
    png_write_image(png, rows);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    return file;
}

static void test_png(void) {
    for (int interlace = PNG_INTERLACE_NONE; interlace <= PNG_INTERLACE_ADAM7; interlace++) {
        for (int depth = 1; depth <= 16; depth *= 2) {
            check_and_free(make_png(PNG_COLOR_TYPE_GRAY, depth, interlace, false));
            check_and_free(make_png(PNG_COLOR_TYPE_GRAY, MAX(depth, 2), interlace, true));
            check_and_free(make_png(PNG_COLOR_TYPE_PALETTE, MIN(depth, 8), interlace, false));
        }
        for (int depth = 8; depth <= 16; depth *= 2) {
            check_and_free(make_png(PNG_COLOR_TYPE_GRAY_ALPHA, depth, interlace, false));
            check_and_free(make_png(PNG_COLOR_TYPE_RGB, depth, interlace, false));
            check_and_free(make_png(PNG_COLOR_TYPE_RGB, depth, interlace, true));
            check_and_free(make_png(PNG_COLOR_TYPE_RGB_ALPHA, depth, interlace, false));
        }
    }
}

static void set_field(GByteArray *file, size_t at, size_t size, int64_t value) {
    for (size_t i = 0; i < size; i++) {
        file->data[at + i] = (uint8_t)((uint64_t)value >> (8 * i));
    }
}

static GByteArray *bmp_header(guint header_size, int depth, int coding, bool top_down) {
    const guint pixels_at = 14 + header_size + 16;
    GByteArray *file = g_byte_array_new_take(g_malloc0(pixels_at), pixels_at);
    set_field(file, 0, 2, 'B' | 'M' << 8);
    set_field(file, 10, 4, pixels_at);
    set_field(file, 14, 4, header_size);
    const size_t side_size = header_size == 12 ? 2 : 4;
    set_field(file, 18, side_size, WIDTH);
    set_field(file, 18 + side_size, side_size, top_down ? -HEIGHT : HEIGHT);
    set_field(file, 20 + 2 * side_size, 2, depth);
    set_field(file, 30, 4, coding);
    return file;
}

// Blocked pixels take their two values in turn.
static GByteArray *with_rows(GByteArray *file, int depth, bool top_down, uint32_t open, const uint32_t blocked[2]) {
    for (int row = 0; row < HEIGHT; row++) {
        uint8_t bytes[WIDTH * 4] = {0};
        for (int x = 0; x < WIDTH; x++) {
            const uint32_t value = is_open(x, top_down ? row : HEIGHT - 1 - row) ? open : blocked[x % 2];
            for (int byte = 0; byte < (depth + 7) / 8; byte++) {
                bytes[x * depth / 8 + byte] |=
                    (uint8_t)(depth < 8 ? value << (8 - depth - x * depth % 8) : value >> (8 * byte));
            }
        }
        g_byte_array_append(file, bytes, (guint)(WIDTH * depth + 31) / 32 * 4);
    }
    return file;
}

static void test_bmp(void) {
    static const int depths[] = {1, 2, 4, 8, 16, 24, 32};
    static const uint32_t black[] = {0, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(depths); i++) {
        check_and_free(with_rows(bmp_header(12, depths[i], 0, false), depths[i], false, 1, black));
        check_and_free(with_rows(bmp_header(40, depths[i], 0, false), depths[i], false, 1, black));
        check_and_free(with_rows(bmp_header(124, depths[i], 0, true), depths[i], true, 1, black));
    }
    check_and_free(with_rows(bmp_header(40, 32, 0, false), 32, false, 0x01010000, (uint32_t[]){0xff000000, 0xffffff}));

    GByteArray *alpha_first = bmp_header(108, 32, 3, false);
    for (size_t channel = 0; channel < 4; channel++) {
        set_field(alpha_first, 54 + 4 * channel, 4, 0xff000000 >> (8 * channel));
    }
    check_and_free(with_rows(alpha_first, 32, false, 0x101, (uint32_t[]){0xff, 0xffffff00}));
}

// Each row is three literal pixels, and then a run of one or a jump for each other pixel.
static void test_bmp_runs(void) {
    for (int depth = 4; depth <= 8; depth += 4) {
        GByteArray *file = bmp_header(40, depth, depth == 8 ? 1 : 2, false);
        for (int y = HEIGHT - 1; y >= 0; y--) {
            const uint8_t wide[] = {0, 3, is_open(0, y), is_open(1, y), is_open(2, y), 0};
            const uint8_t narrow[] = {0, 3, (uint8_t)(wide[2] << 4 | wide[3]), (uint8_t)(wide[4] << 4)};
            g_byte_array_append(file, depth == 8 ? wide : narrow, depth == 8 ? sizeof wide : sizeof narrow);
            for (int x = 3; x < WIDTH; x++) {
                const bool open = is_open(x, y);
                g_byte_array_append(file, open ? (uint8_t[]){1, 0x10} : (uint8_t[]){0, 2, 1, 0}, open ? 2 : 4);
            }
            g_byte_array_append(file, (uint8_t[]){0, y == 0}, 2);
        }
        check_and_free(file);
    }
}

static GByteArray *make_pgm(const char *header, const char *open, const char *blocked, guint size) {
    GByteArray *file = g_byte_array_append(g_byte_array_new(), (const uint8_t *)header, (guint)strlen(header));
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        g_byte_array_append(file, (const uint8_t *)(is_open(i % WIDTH, i / WIDTH) ? open : blocked), size);
    }
    return file;
}

static void test_pgm(void) {
    check_and_free(make_pgm("P5\n11 9\n255\n", "\n", "\0", 1));
    check_and_free(make_pgm("P5 # made by hand\n11\t9 65535 ", "\1\0", "\0\0", 2));
    check_and_free(make_pgm("P2\r\n# plain\r\n11 9\r\n7", " 7", "\n0", 2));
    g_autoptr(GByteArray) crlf = make_pgm("P5\r\n11 9\r\n1\r\n", "\1", "\0", 1);
    assert_pattern(crlf);
}

static void test_refusals(void) {
    static const char *const texts[][2] = {
        {"GIF89a", "PNG, BMP or PGM"},          {"P5 0 4 255 ", "no pixels"},
        {"P5 32769 1 255 ", "limit of 32,768"}, {"P5 32768 32768 255 x", "ends before"},
        {"P5 1 1 0 x", "grey value is 0"},      {"P5 1 -1 255 x", "expected the height"},
        {"P2 1 1 3 4", "a pixel is above 3"},   {"P5 99999999999999999999 1 1 ", "the width is above"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        assert_undecodable(texts[i][0], strlen(texts[i][0]), texts[i][1]);
    }
    assert_undecodable("", 0, "empty");

    g_autoptr(GByteArray) bmp = bmp_header(40, 24, 4, false);
    assert_undecodable(bmp->data, bmp->len, "compression 4");
    set_field(bmp, 30, 4, 0);
    set_field(bmp, 22, 4, INT32_MIN);
    assert_undecodable(bmp->data, bmp->len, "limit of 32,768");

    g_autoptr(GByteArray) png = make_png(PNG_COLOR_TYPE_GRAY, 8, PNG_INTERLACE_NONE, false);
    png->data[png->len - 24] ^= 0x55;
    assert_undecodable(png->data, png->len, "damaged PNG");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/masks/png", test_png);
    g_test_add_func("/masks/bmp", test_bmp);
    g_test_add_func("/masks/bmp-runs", test_bmp_runs);
    g_test_add_func("/masks/pgm", test_pgm);
    g_test_add_func("/masks/refusals", test_refusals);
    return g_test_run();
}
