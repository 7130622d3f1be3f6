// A small case as text: the mask, the start and both answers.
#include "harness/problems/walkable/walkable.h"

enum {
    MOST_COLUMNS = 48,
    MOST_ROWS = 32,
    MOST_MARGIN = 6, // a start farther outside the mask is only named
    MOST_LISTED = 6,
    FAR_OUTSIDE = 1000, // farther than a game is likely to ask from
};

typedef struct Mark {
    char letter;
    iso_point pixel;
} Mark;

static char symbol_at(const iso_mask *mask, const Mark *marks, size_t mark_count, iso_point pixel) {
    char symbol = '\0';
    for (size_t i = 0; i < mark_count; i++) {
        if (iso_squared_distance(marks[i].pixel, pixel) == 0) {
            symbol = (char)(symbol == '\0' ? marks[i].letter : '*');
        }
    }
    if (symbol != '\0' || !iso_rect_contains(iso_mask_bounds(mask), pixel)) {
        return (char)(symbol != '\0' ? symbol : ' ');
    }
    return iso_mask_is_walkable(mask, pixel) ? '#' : '.';
}

static iso_rect with_margin(const iso_mask *mask) {
    return (iso_rect){-MOST_MARGIN, -MOST_MARGIN, mask->width - 1 + MOST_MARGIN, mask->height - 1 + MOST_MARGIN};
}

static void draw_grid(GString *text, const iso_mask *mask, const Mark *marks, size_t mark_count) {
    iso_rect view = iso_mask_bounds(mask);
    for (size_t i = 0; i < mark_count; i++) {
        const iso_point at = marks[i].pixel;
        view = (iso_rect){MIN(view.left, at.x), MIN(view.top, at.y), MAX(view.right, at.x), MAX(view.bottom, at.y)};
    }
    g_string_append(text, "   ");
    for (int32_t x = view.left; x < mask->width; x++) {
        g_string_append_printf(text, " %c", x >= 0 ? '0' + x % 10 : ' ');
    }
    for (int32_t y = view.top; y <= view.bottom; y++) {
        g_string_append_printf(text, "\n%3d", y);
        for (int32_t x = view.left; x <= view.right; x++) {
            g_string_append_printf(text, " %c", symbol_at(mask, marks, mark_count, (iso_point){x, y}));
        }
    }
    g_string_append(text, "\n# walkable  . blocked  * several letters\n");
}

static void summarise_mask(GString *text, const Room *room) {
    const size_t count = room_count_walkable(room);
    g_string_append_printf(text, "a mask of %dx%d, too large to draw, with %zu walkable", room->mask.width,
                           room->mask.height, count);
    for (int32_t i = 0; count <= MOST_LISTED && (size_t)i < room_area(room); i++) {
        if (room->pixels[i] != 0) {
            g_string_append_printf(text, " (%d, %d)", i % room->mask.width, i / room->mask.width);
        }
    }
    g_string_append_c(text, '\n');
}

static void describe_answer(GString *text, char letter, const char *name, const Workload *workload,
                            const Answers *answers) {
    const iso_mask *mask = &((const Room *)workload->input)->mask;
    const iso_walkable_query *query = workload_query(workload, 0);
    const Nearest *nearest = answers != NULL ? nearest_at(answers, 0) : NULL;
    g_string_append_printf(text, "%c %s: ", letter, name);
    if (nearest == NULL || !nearest->found) {
        g_string_append(text, nearest == NULL ? "no answer\n" : "nothing found\n");
        return;
    }
    const iso_point pixel = nearest->pixel;
    const double distance = walkable_distance(query, pixel);
    g_string_append_printf(text, "(%d, %d), %.6g away (squared: %.0f)", pixel.x, pixel.y, distance,
                           distance * distance);
    const char *flaw = walkable_flaw(mask, query, pixel);
    const uint8_t value = flaw == NULL && !query->place ? iso_mask_row(mask, pixel.y)[pixel.x] : UINT8_MAX;
    if (flaw != NULL) {
        g_string_append_printf(text, ", %s", flaw);
    } else if (value != UINT8_MAX) {
        g_string_append_printf(text, ", a pixel of value %u", value);
    }
    g_string_append_c(text, '\n');
}

// Adds the mark if it is near enough to draw.
static void add_mark(const Workload *workload, char letter, iso_point point, Mark *marks, size_t *count) {
    const iso_point pixel = walkable_on_mask(workload_query(workload, 0), point);
    if (iso_rect_contains(with_margin(&((const Room *)workload->input)->mask), pixel)) {
        marks[(*count)++] = (Mark){letter, pixel};
    }
}

char *walkable_sketch(const Comparison *comparison) {
    const Workload *workload = comparison->workload;
    const Room *room = workload->input;
    const iso_walkable_query *query = workload->queries.count > 0 ? workload_query(workload, 0) : NULL;
    Mark marks[3];
    size_t mark_count = 0;
    if (query != NULL) {
        add_mark(workload, 'S', query->start, marks, &mark_count);
        const Answers *const both[] = {comparison->answers, comparison->reference};
        for (size_t i = 0; i < G_N_ELEMENTS(both); i++) {
            if (both[i] != NULL && nearest_at(both[i], 0)->found) {
                add_mark(workload, "VR"[i], nearest_at(both[i], 0) -> pixel, marks, &mark_count);
            }
        }
    }
    GString *text = g_string_new(NULL);
    if (room->mask.width <= MOST_COLUMNS && room->mask.height <= MOST_ROWS) {
        draw_grid(text, &room->mask, marks, mark_count);
    } else {
        summarise_mask(text, room);
    }
    if (query != NULL) {
        g_autofree char *start = walkable_describe_query(room, query);
        g_string_append_printf(text, "S %s\n", start);
        describe_answer(text, 'V', comparison->variant_name, workload, comparison->answers);
        describe_answer(text, 'R', comparison->reference_name, workload, comparison->reference);
        const iso_point at = iso_walkable_start(query);
        if (MAX(MAX(-at.x, at.x - room->mask.width), MAX(-at.y, at.y - room->mask.height)) > FAR_OUTSIDE) {
            g_string_append(text, "The start is far outside the mask. If yours never are, --max-outside N keeps random "
                                  "ones within N pixels of it.\n");
        }
    }
    return g_string_free(text, FALSE);
}
