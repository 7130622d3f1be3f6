#include "datasets/common/picture.h"
#include "tests/support/support.h"

#include <math.h>
#include <png.h>

// Of the frame's area: # for black, and . for any other colour.
static void assert_shows(const Frame *frame, const char *expected) {
    g_assert_true(picture_save_png(frame->picture, "picture.png", NULL));
    png_image image = {.version = PNG_IMAGE_VERSION};
    g_assert_true(png_image_begin_read_from_file(&image, "picture.png"));
    image.format = PNG_FORMAT_GRAY;
    g_autofree uint8_t *grey = g_malloc(PNG_IMAGE_SIZE(image));
    g_assert_true(png_image_finish_read(&image, NULL, grey, 0, NULL));
    g_autoptr(GString) shown = g_string_new(NULL);
    for (size_t y = FRAME_TOP; y < (size_t)frame->area.bottom; y++) {
        g_string_append(shown, y > FRAME_TOP ? " " : "");
        for (size_t x = FRAME_LEFT; x < (size_t)frame->area.right; x++) {
            g_string_append_c(shown, grey[y * image.width + x] == 0 ? '#' : '.');
        }
    }
    g_assert_cmpstr(shown->str, ==, expected);
}

static void test_drawing_stays_in_its_frame(void) {
    const Frame frame = frame_alone((Box){100, 0, 150, 30}, 5, 3);
    frame_fill(&frame, (Box){130, 20, 1e300, INFINITY}, COLOUR_BLACK);
    assert_shows(&frame, "..... ..... ...##");
    frame_fill(&frame, (Box){110, 10, 110.1, 10.1}, COLOUR_BLACK);
    assert_shows(&frame, "..... .#... ...##");
    frame_disc(&frame, (Spot){1e300, -INFINITY, 0}, 0.5, COLOUR_BLACK);
    assert_shows(&frame, "....# .#... ...##");
    picture_free(frame.picture);
}

// Text that is not UTF-8 would stop cairo from drawing anything more.
static void test_any_text_and_range(void) {
    static const Box ranges[] = {{0, 0, 50, 30}, {-1e38, -1e-30, 1e38, 1e-30}, {1e30, 5, 1e30, 5}};
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++) {
        const Frame frame = frame_alone(ranges[i], 5, 3);
        frame_finish(&frame, "caf\xe9 and a title that is far too long", "xy");
        frame_fill(&frame, (Box){-INFINITY, -INFINITY, INFINITY, INFINITY}, COLOUR_BLACK);
        picture_add_legend(frame.picture, &(LegendEntry){COLOUR_SKY, "\xff"}, 1);
        assert_shows(&frame, "##### ##### #####");
        picture_free(frame.picture);
    }
}

static void test_mixing(void) {
    g_assert_cmphex(colour_mix(0x000010, 0xff2030, 0.5), ==, 0x801020);
    g_assert_cmphex(colour_mix(COLOUR_SKY, COLOUR_GREEN, 7), ==, COLOUR_GREEN);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/picture/drawing-stays-in-its-frame", test_drawing_stays_in_its_frame);
    g_test_add_func("/picture/mixing", test_mixing);
    g_test_add_func("/picture/any-text-and-range", test_any_text_and_range);
    return g_test_run();
}
