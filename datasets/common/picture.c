#include "datasets/common/picture.h"

#include "datasets/common/output.h"

#include <cairo.h>
#include <math.h>
#include <png.h>

enum {
    FONT_SIZE = 12,
    LINE_HEIGHT = 18,
    TICK_LENGTH = 4,
    LEAST_TICK_SPACING = 48,
    NARROWEST_LEGEND = 420,
};

struct Picture {
    cairo_t *cairo;
};

#if defined(__SANITIZE_ADDRESS__) || defined(__clang__)
// Fontconfig keeps offsets in place of pointers, which LeakSanitizer takes for leaks.
const char *__lsan_default_suppressions(void);  // NOLINT(bugprone-reserved-identifier,cert-dcl*)
const char *__lsan_default_suppressions(void) { // NOLINT(bugprone-reserved-identifier,cert-dcl*)
    return "leak:libfontconfig";
}
const char *__lsan_default_options(void);  // NOLINT(bugprone-reserved-identifier,cert-dcl*)
const char *__lsan_default_options(void) { // NOLINT(bugprone-reserved-identifier,cert-dcl*)
    return "print_suppressions=0";
}
#endif

Colour colour_mix(Colour from, Colour to, double share) {
    share = fmin(fmax(share, 0), 1);
    Colour mixed = 0;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        mixed |= (Colour)lround((from >> shift & 0xff) * (1 - share) + (to >> shift & 0xff) * share) << shift;
    }
    return mixed;
}

Colour colour_of_ink(Ink ink) {
    static const Colour colours[INKS] = {[INK_RECTANGLE] = 0x707070,
                                         [INK_SAME] = 0xbbe1f6,
                                         [INK_TIE] = COLOUR_YELLOW,
                                         [INK_BETTER] = COLOUR_GREEN,
                                         [INK_A_LITTLE_WORSE] = COLOUR_ORANGE,
                                         [INK_WORSE] = 0xb01010,
                                         [INK_INVALID] = COLOUR_PURPLE,
                                         [INK_REFERENCE] = COLOUR_BLUE,
                                         [INK_VARIANT] = COLOUR_VERMILION,
                                         [INK_QUERY] = COLOUR_BLACK};
    return colours[ink];
}

static void use_colour(cairo_t *cairo, Colour colour) {
    cairo_set_source_rgb(cairo, (colour >> 16) / 255.0, (colour >> 8 & 0xff) / 255.0, (colour & 0xff) / 255.0);
}

static cairo_t *new_sheet(int32_t width, int32_t height) {
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    cairo_t *cairo = cairo_create(surface);
    cairo_surface_destroy(surface);
    use_colour(cairo, COLOUR_WHITE);
    cairo_paint(cairo);
    cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    cairo_set_font_size(cairo, FONT_SIZE);
    return cairo;
}

Picture *picture_new(int32_t width, int32_t height) {
    return g_memdup2(&(Picture){new_sheet(MAX(width, 1), MAX(height, 1))}, sizeof(Picture));
}

void picture_free(Picture *picture) {
    if (picture != NULL) {
        cairo_destroy(picture->cairo);
        g_free(picture);
    }
}

static cairo_status_t append_bytes(void *png, const unsigned char *bytes, unsigned count) {
    g_byte_array_append(png, bytes, count);
    return CAIRO_STATUS_SUCCESS;
}

GBytes *picture_encode_png(const Picture *picture, GError **error) {
    g_autoptr(GByteArray) png = g_byte_array_new();
    const cairo_status_t status =
        cairo_surface_write_to_png_stream(cairo_get_target(picture->cairo), append_bytes, png);
    if (status != CAIRO_STATUS_SUCCESS) {
        set_error(error, "cannot make the picture: %s", cairo_status_to_string(status));
        return NULL;
    }
    return g_byte_array_free_to_bytes(g_steal_pointer(&png));
}

bool picture_save_png(const Picture *picture, const char *path, GError **error) {
    g_autoptr(GBytes) png = picture_encode_png(picture, error);
    if (png == NULL) {
        g_prefix_error(error, "%s: ", path);
        return false;
    }
    return write_file(path, g_bytes_get_data(png, NULL), g_bytes_get_size(png), error);
}

bool write_pixels_as_png(const uint8_t *pixels, int32_t width, int32_t height, bool is_rgb, FILE *stream,
                         GError **error) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)width,
                       .height = (png_uint_32)height,
                       .format = is_rgb ? PNG_FORMAT_RGB : PNG_FORMAT_GRAY};
    return png_image_write_to_stdio(&image, stream, 0, pixels, 0, NULL) || ferror(stream) ||
           FAIL(error, "cannot encode the PNG: %s", image.message);
}

static void fill(cairo_t *cairo, Box box, Colour colour) {
    use_colour(cairo, colour);
    cairo_rectangle(cairo, box.left, box.top, box.right - box.left, box.bottom - box.top);
    cairo_fill(cairo);
}

static double width_of(cairo_t *cairo, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    cairo_text_extents_t extents;
    cairo_text_extents(cairo, valid, &extents);
    return extents.x_advance;
}

// `before` is the share of the text that lies left of x. Text that is wider than `widest` is written smaller.
static void write_text(cairo_t *cairo, double x, double baseline, double before, double widest, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    const double width = width_of(cairo, valid);
    cairo_set_font_size(cairo, width > widest ? fmax(FONT_SIZE * widest / width, 1) : FONT_SIZE);
    use_colour(cairo, COLOUR_BLACK);
    cairo_move_to(cairo, round(x - before * fmin(width, widest)), round(baseline));
    cairo_show_text(cairo, valid);
    cairo_new_path(cairo);
    cairo_set_font_size(cairo, FONT_SIZE);
}

Box box_with(Box box, Spot spot) {
    return (Box){fmin(box.left, spot.x), fmin(box.top, spot.y), fmax(box.right, spot.x), fmax(box.bottom, spot.y)};
}

Frame frame_alone(Box shown, double width, double height) {
    const Box area = {FRAME_LEFT, FRAME_TOP, FRAME_LEFT + round(width), FRAME_TOP + round(height)};
    return (Frame){picture_new((int32_t)area.right + FRAME_RIGHT, (int32_t)area.bottom + FRAME_BOTTOM), shown, area};
}

// fmax and fmin also turn a NaN into a bound.
static double project_along(double value, double low, double high, double start, double end) {
    return start + (end - start) * fmin(fmax((value - low) / (high - low), 0), 1);
}

static Spot project(const Frame *frame, double x, double y) {
    return (Spot){project_along(x, frame->shown.left, frame->shown.right, frame->area.left, frame->area.right),
                  project_along(y, frame->shown.top, frame->shown.bottom, frame->area.top, frame->area.bottom), 0};
}

void frame_fill(const Frame *frame, Box box, Colour colour) {
    const Spot first = project(frame, box.left, box.top);
    const Spot last = project(frame, box.right, box.bottom);
    const double left = fmin(round(first.x), frame->area.right - 1);
    const double top = fmin(round(first.y), frame->area.bottom - 1);
    fill(frame->picture->cairo, (Box){left, top, fmax(round(last.x), left + 1), fmax(round(last.y), top + 1)}, colour);
}

void frame_disc(const Frame *frame, Spot at, double radius, Colour colour) {
    frame_line(frame, at, at, 2 * radius, colour);
}

void frame_line(const Frame *frame, Spot from, Spot to, double thickness, Colour colour) {
    cairo_t *cairo = frame->picture->cairo;
    const Spot a = project(frame, from.x, from.y);
    const Spot b = project(frame, to.x, to.y);
    // A large network has millions of these, and a stroke takes ten times as long.
    if (thickness < 2 && fabs(a.x - b.x) + fabs(a.y - b.y) < 3) {
        frame_fill(frame, box_with(box_with(EMPTY_BOX, from), to), colour);
        return;
    }
    use_colour(cairo, colour);
    cairo_set_line_width(cairo, thickness);
    cairo_move_to(cairo, a.x, a.y);
    cairo_line_to(cairo, b.x, b.y);
    cairo_stroke(cairo);
}

void frame_triangle(const Frame *frame, const Spot corners[3], Colour inside, Colour outline) {
    cairo_t *cairo = frame->picture->cairo;
    for (size_t i = 0; i < 3; i++) {
        const Spot corner = project(frame, corners[i].x, corners[i].y);
        cairo_line_to(cairo, corner.x, corner.y);
    }
    cairo_close_path(cairo);
    use_colour(cairo, inside);
    cairo_fill_preserve(cairo);
    use_colour(cairo, outline);
    cairo_set_line_width(cairo, 1);
    cairo_stroke(cairo);
}

void frame_label(const Frame *frame, Spot at, int32_t line, const char *text) {
    const Spot spot = project(frame, at.x, at.y);
    write_text(frame->picture->cairo, spot.x + 8, spot.y - 6 + line * FONT_SIZE, 0, INFINITY, text);
}

static void draw_mark(const Frame *frame, const Marker *mark, double verdict_radius) {
    const Colour colour = colour_of_ink(mark->ink);
    // The reference's is the wider, so that both show where they coincide.
    const double thickness = mark->ink == INK_REFERENCE ? 7 : 3;
    if (mark->shape == MARK_BOX) {
        frame_fill(frame, (Box){mark->from.x - 0.5, mark->from.y - 0.5, mark->to.x + 0.5, mark->to.y + 0.5}, colour);
    } else if (mark->ink < INK_REFERENCE) {
        frame_disc(frame, mark->to, verdict_radius, colour);
    } else {
        frame_line(frame, mark->from, mark->to, thickness, colour);
        frame_disc(frame, mark->to, thickness / 2 + (mark->shape == MARK_LINE ? 1 : 4), colour);
    }
    if (mark->ink == INK_QUERY && mark->letter != '\0') {
        frame_label(frame, mark->to, 1, (char[]){mark->letter, '\0'});
    }
}

void frame_marks(const Frame *frame, const Marks *marks, uint32_t world) {
    const double pixels = (frame->area.right - frame->area.left) * (frame->area.bottom - frame->area.top);
    const double radius = CLAMP(0.45 * sqrt(pixels / (marks->len + 1)), 1, 4);
    for (Ink ink = 0; ink < INKS; ink++) {
        for (guint i = 0; i < marks->len; i++) {
            const Marker *mark = marks_at(marks, i);
            if (mark->ink == ink && mark->world == world) {
                draw_mark(frame, mark, radius);
            }
        }
    }
}

// The least of 1, 2, 5, 10 and so on, or of their tenths, that is as much.
static double round_step(double least) {
    const double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

// Returns the step from one to the next.
static double draw_ticks(const Frame *frame, bool across) {
    cairo_t *cairo = frame->picture->cairo;
    const Box area = frame->area;
    const double low = across ? frame->shown.left : frame->shown.top;
    const double high = across ? frame->shown.right : frame->shown.bottom;
    const double most = fmax((across ? area.right - area.left : area.bottom - area.top) / LEAST_TICK_SPACING, 1);
    // Where only a few pixels are shown, the ticks stay on them.
    const double step = round_step(fmax((high - low) / most, high - low >= 1 ? 1 : 0));
    for (int32_t i = 0; i <= (int32_t)most && (ceil(low / step) + i) * step <= high; i++) {
        const double value = (ceil(low / step) + i) * step + 0;
        const Spot at = project(frame, value, value);
        g_autofree char *text = g_strdup_printf("%.9g", value);
        if (across) {
            fill(cairo, (Box){floor(at.x), area.bottom, floor(at.x) + 1, area.bottom + TICK_LENGTH}, COLOUR_BLACK);
            write_text(cairo, at.x, area.bottom + TICK_LENGTH + FONT_SIZE, 0.5, LEAST_TICK_SPACING - 4, text);
        } else {
            fill(cairo, (Box){area.left - TICK_LENGTH, floor(at.y), area.left, floor(at.y) + 1}, COLOUR_BLACK);
            write_text(cairo, area.left - TICK_LENGTH - 2, at.y + 4, 1, FRAME_LEFT - 2 * TICK_LENGTH, text);
        }
    }
    return step;
}

void frame_finish(const Frame *frame, const char *title, const char *axes) {
    cairo_t *cairo = frame->picture->cairo;
    const Box area = frame->area;
    use_colour(cairo, COLOUR_GREY);
    cairo_set_line_width(cairo, 1);
    cairo_rectangle(cairo, area.left - 0.5, area.top - 0.5, area.right - area.left + 1, area.bottom - area.top + 1);
    cairo_stroke(cairo);
    write_text(cairo, area.left, area.top - 8, 0, area.right + FRAME_RIGHT - area.left, title);
    draw_ticks(frame, false);
    const double step = draw_ticks(frame, true);
    const double baseline = area.bottom + FRAME_BOTTOM - 8;
    const double bar = project(frame, frame->shown.left + step, 0).x;
    g_autofree char *length = g_strdup_printf("%.9g", step);
    fill(cairo, (Box){area.left, baseline - 6, bar, baseline - 3}, COLOUR_BLACK);
    write_text(cairo, bar + 4, baseline, 0, INFINITY, length);
    write_text(cairo, area.right + FRAME_RIGHT - 4, baseline, 1, INFINITY, (char[]){axes[0], '\0'});
    write_text(cairo, area.left - FRAME_LEFT / 2.0, area.top - 8, 0, INFINITY, (char[]){axes[1], '\0'});
}

// Returns the baseline of the last line. Without `draws`, it only measures.
static double lay_out_legend(cairo_t *cairo, double top, double width, const LegendEntry *entries, size_t count,
                             bool draws) {
    Spot at = {FONT_SIZE, top + FONT_SIZE, 0};
    for (const LegendEntry *entry = entries; entry < entries + count; entry++) {
        const double needed = width_of(cairo, entry->meaning) + 2 * LINE_HEIGHT;
        if (at.x > FONT_SIZE && at.x + needed > width) {
            at = (Spot){FONT_SIZE, at.y + LINE_HEIGHT, 0};
        }
        if (draws) {
            fill(cairo, (Box){at.x - 1, at.y - 11, at.x + FONT_SIZE + 1, at.y + 2}, COLOUR_GREY);
            fill(cairo, (Box){at.x, at.y - 10, at.x + FONT_SIZE, at.y + 1}, entry->colour);
            write_text(cairo, at.x + LINE_HEIGHT, at.y, 0, width - at.x - LINE_HEIGHT, entry->meaning);
        }
        at.x += round(needed);
    }
    return at.y;
}

void picture_add_legend(Picture *picture, const LegendEntry *entries, size_t count) {
    cairo_t *old = picture->cairo;
    const int32_t width = MAX(cairo_image_surface_get_width(cairo_get_target(old)), NARROWEST_LEGEND);
    const int32_t top = cairo_image_surface_get_height(cairo_get_target(old));
    picture->cairo = new_sheet(width, (int32_t)lay_out_legend(old, top, width, entries, count, false) + FONT_SIZE);
    cairo_set_source_surface(picture->cairo, cairo_get_target(old), 0, 0);
    cairo_paint(picture->cairo);
    lay_out_legend(picture->cairo, top, width, entries, count, true);
    cairo_destroy(old);
}
