// A case for people: its values by name, both answers, and what the problem paints of them.
#include "harness/model/defaults.h"
#include "harness/problems/drawn/drawn.h"
#include "harness/problems/drawn/elements.h"

enum {
    WIDEST_SKETCH = 48,
    TALLEST_SKETCH = 32,
    LONGEST_ROW = 200,
    PICTURE_SIDE = 1000,
    PICTURE_MARGIN = 20,
    LARGEST_PIXEL = 40,
};

typedef struct Stroke {
    double x0, y0, x1, y1;
} Stroke;

static void append_choices(GString *text, const DrawnInput *input, const void *query, const char *end) {
    g_autoptr(Choices) choices = drawn_choices(input, query);
    for (guint i = 0; i < choices->len; i++) {
        const Choice *choice = choices->pdata[i];
        g_autofree char *values = choice_describe(choice);
        if (!g_str_equal(choice->name, SIZE_CHOICE) && (choice->kind != CHOICE_RECT || choice->values->len > 0)) {
            g_string_append_printf(text, "%s = %s%s", choice->name, values, choice->kind == CHOICE_X ? ", " : end);
        }
    }
}

char *drawn_describe_query(const void *input, const void *query) {
    GString *text = g_string_new(NULL);
    append_choices(text, input, query, "; ");
    return g_string_free(g_string_truncate(text, text->len - MIN(text->len, 2)), FALSE);
}

// Of Strokes with finite ends.
static GArray *paint(const Workload *workload, const Answers *answers, size_t query) {
    GArray *strokes = g_array_new(FALSE, FALSE, sizeof(Stroke));
    g_autoptr(GByteArray) bytes = answers != NULL && drawn_input(workload)->definition->about.paints
                                      ? drawn_render(workload, CALL_PAINT, answers, query)
                                      : g_byte_array_new();
    for (size_t at = 0; at + sizeof(Stroke) <= bytes->len; at += sizeof(Stroke)) {
        Stroke stroke;
        memcpy(&stroke, bytes->data + at, sizeof stroke);
        if (fabs(stroke.x0) + fabs(stroke.y0) + fabs(stroke.x1) + fabs(stroke.y1) < 1e15) {
            g_array_append_val(strokes, stroke);
        }
    }
    return strokes;
}

static bool is_in_rects(const Choices *choices, int32_t x, int32_t y) {
    for (guint i = 0; i < choices->len; i++) {
        const Choice *choice = choices->pdata[i];
        for (guint at = 0; choice->kind == CHOICE_RECT && at + 4 <= choice->values->len; at += 4) {
            const int64_t *sides = &g_array_index(choice->values, int64_t, at);
            if (x >= sides[0] && y >= sides[1] && x <= sides[2] && y <= sides[3]) {
                return true;
            }
        }
    }
    return false;
}

static bool is_stroked(const GArray *strokes, int32_t x, int32_t y) {
    for (guint i = 0; i < strokes->len; i++) {
        const Stroke *line = &g_array_index(strokes, Stroke, i);
        const double dx = line->x1 - line->x0;
        const double dy = line->y1 - line->y0;
        const double along = fabs(dx) > fabs(dy) ? (x - line->x0) / dx : dy != 0 ? (y - line->y0) / dy : 0;
        const double share = fmin(fmax(along, 0), 1);
        if (floor(line->x0 + share * dx + 0.5) == x && floor(line->y0 + share * dy + 0.5) == y) {
            return true;
        }
    }
    return false;
}

static char letter_at(const iso_mask *mask, const Choices *choices, const GArray *strokes, int32_t x, int32_t y) {
    const bool walkable = iso_mask_row(mask, y)[x] != 0;
    const bool open = walkable && !is_in_rects(choices, x, y);
    for (guint i = 0; i + 1 < choices->len; i++) {
        const Choice *choice = choices->pdata[i];
        if (choice->kind == CHOICE_X && choice_integer(choice, 0) == x &&
            choice_integer(choices->pdata[i + 1], 0) == y) {
            return (open ? g_ascii_toupper : g_ascii_tolower)(choice->name[0]);
        }
    }
    return (is_stroked(strokes, x, y) ? "!!*" : "#+.")[walkable + open];
}

static void sketch_room(const Comparison *comparison, const iso_mask *mask, GString *text) {
    const Workload *workload = comparison->workload;
    g_autoptr(Choices) choices = drawn_choices(workload->input, workload_query(workload, 0));
    g_autoptr(GArray) left = paint(workload, comparison->reference, 0);
    g_autoptr(GArray) right = paint(workload, comparison->answers, 0);
    const int column = MAX(mask->width, (int)strlen(comparison->reference_name)) + 3;
    const bool both = left->len + right->len > 0;
    if (both) {
        g_string_append_printf(text, "%-*s%s\n", column, comparison->reference_name, comparison->variant_name);
    }
    for (int32_t y = 0; y < mask->height; y++) {
        for (int32_t x = 0; x < (both ? column : 0) + mask->width; x++) {
            g_string_append_c(text, x >= column       ? letter_at(mask, choices, right, x - column, y)
                                    : x < mask->width ? letter_at(mask, choices, left, x, y)
                                                      : ' ');
        }
        g_string_append_c(text, '\n');
    }
    g_string_append_printf(text,
                           ". walkable  # blocked  + in a rectangle%s  letters: the query's pixels, small if blocked\n",
                           both ? "  * the answer, ! where blocked" : "");
}

static void sketch_row(const Workload *workload, const char *name, const Answers *answers, GString *text) {
    if (answers != NULL) {
        g_autoptr(GByteArray) row = drawn_render(workload, CALL_PRINT, answers, 0);
        g_string_append_printf(text, "%s: %.*s%s\n", name, (int)MIN(row->len, LONGEST_ROW),
                               row->len > 0 ? (const char *)row->data : "", row->len > LONGEST_ROW ? " ..." : "");
    }
}

char *drawn_sketch(const Comparison *comparison) {
    const Workload *workload = comparison->workload;
    const DrawnInput *input = workload->input;
    const Description *about = &input->definition->about;
    GString *text = g_string_new(NULL);
    if (about->reads == ISO_READS_BYTES) {
        elements_sketch_input(input->read->input, text);
    }
    append_choices(text, input, NULL, "\n");
    append_choices(text, input, workload_query(workload, 0), "\n");
    const iso_mask *mask = drawn_mask(input);
    if (mask != NULL && mask->width <= WIDEST_SKETCH && mask->height <= TALLEST_SKETCH) {
        sketch_room(comparison, mask, text);
    }
    if (about->prints) {
        g_string_append_printf(text, "As %s:\n", about->answer_columns);
        sketch_row(workload, comparison->reference_name, comparison->reference, text);
        sketch_row(workload, comparison->variant_name, comparison->answers, text);
    } else {
        elements_sketch(about->element, comparison, text);
    }
    g_autofree char *why = drawn_why(comparison, 0);
    if (why != NULL) {
        g_string_append_printf(text, "The judge says: %s\n", why);
    }
    return g_string_free(text, FALSE);
}

// ---- The picture shows the first query with the gravest verdict.

static size_t gravest_query(const Comparison *comparison) {
    const size_t count =
        comparison->answers != NULL ? MIN(answers_count(comparison->answers), answers_count(comparison->reference)) : 0;
    size_t gravest = 0;
    Tally all = {.sized = 0};
    for (size_t query = 0; query < count; query++) {
        const Verdict before = tally_verdict(&all);
        drawn_judge(comparison, query, &all);
        gravest = tally_verdict(&all) > before ? query : gravest;
    }
    return gravest;
}

static Stroke bounds_of(GArray *const sides[2]) {
    Stroke bounds = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (size_t side = 0; side < 2; side++) {
        for (guint i = 0; i < sides[side]->len; i++) {
            const Stroke *line = &g_array_index(sides[side], Stroke, i);
            bounds = (Stroke){fmin(bounds.x0, fmin(line->x0, line->x1)), fmin(bounds.y0, fmin(line->y0, line->y1)),
                              fmax(bounds.x1, fmax(line->x0, line->x1)), fmax(bounds.y1, fmax(line->y0, line->y1))};
        }
    }
    return bounds.x0 <= bounds.x1 ? bounds : (Stroke){0, 0, 1, 1};
}

static void paint_room(Picture *picture, const iso_mask *mask, const Choices *choices, double zoom) {
    for (int32_t y = 0; y < picture->height - 2 * PICTURE_MARGIN; y++) {
        for (int32_t x = 0; x < picture->width - 2 * PICTURE_MARGIN; x++) {
            const iso_point pixel = {MIN((int32_t)(x / zoom), mask->width - 1),
                                     MIN((int32_t)(y / zoom), mask->height - 1)};
            const bool open = iso_mask_row(mask, pixel.y)[pixel.x] != 0 && !is_in_rects(choices, pixel.x, pixel.y);
            picture_set(picture, x + PICTURE_MARGIN, y + PICTURE_MARGIN, open ? COLOUR_WHITE : COLOUR_GREY);
        }
    }
}

Picture *drawn_picture(const Comparison *comparison, GError **error) {
    const Workload *workload = comparison->workload;
    const size_t query = gravest_query(comparison);
    g_autoptr(GArray) reference = paint(workload, comparison->reference, query);
    g_autoptr(GArray) answer = paint(workload, comparison->answers, query);
    GArray *const sides[] = {reference, answer};
    const iso_mask *mask = drawn_mask(workload->input);
    const Stroke bounds = mask != NULL ? (Stroke){-0.5, -0.5, mask->width - 0.5, mask->height - 0.5} : bounds_of(sides);
    const double width = bounds.x1 - bounds.x0;
    const double height = bounds.y1 - bounds.y0;
    const double zoom = fmin(PICTURE_SIDE / fmax(fmax(width, height), 1e-9), mask != NULL ? LARGEST_PIXEL : INFINITY);
    Picture *picture = picture_new((int32_t)ceil(width * zoom) + 2 * PICTURE_MARGIN,
                                   (int32_t)ceil(height * zoom) + 2 * PICTURE_MARGIN, COLOUR_PALE, error);
    if (picture != NULL && mask != NULL) {
        g_autoptr(Choices) choices = drawn_choices(workload->input, workload_query(workload, query));
        paint_room(picture, mask, choices, zoom);
    }
    for (size_t side = 0; picture != NULL && side < 2; side++) {
        for (guint i = 0; i < sides[side]->len; i++) {
            const Stroke *line = &g_array_index(sides[side], Stroke, i);
            const Stroke at = {
                (line->x0 - bounds.x0) * zoom + PICTURE_MARGIN, (line->y0 - bounds.y0) * zoom + PICTURE_MARGIN,
                (line->x1 - bounds.x0) * zoom + PICTURE_MARGIN, (line->y1 - bounds.y0) * zoom + PICTURE_MARGIN};
            const Colour colour = side == 0 ? COLOUR_BLUE : COLOUR_ORANGE;
            picture_line(picture, at.x0, at.y0, at.x1, at.y1, side == 0 ? 7 : 3, colour);
            picture_disc(picture, at.x1, at.y1, side == 0 ? 7 : 4, colour);
        }
    }
    return picture;
}
