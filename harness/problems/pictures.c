// Pictures of inputs with their problems' marks.
#include "datasets/common/number.h"
#include "datasets/networks/drawing.h"
#include "harness/problems/drawn/drawn.h"
#include "harness/problems/inputs/map.h"
#include "harness/problems/inputs/network.h"
#include "harness/problems/inputs/room.h"
#include "harness/problems/problems.h"

enum {
    LONGEST_SIDE = 1000,
    SHORTEST_SIDE = 16, // a thinner strip is stretched
    LARGEST_PIXEL = 48,
    LEAST_RULED_PIXEL = 12,
    MOST_DOTTED_SITES = 200,
};

// Of the largest error.
#define LITTLE 0.1

#define COLOUR_BLOCKED 0xb4b4b4
#define COLOUR_LAND 0xe4dec8
#define COLOUR_SEA 0xcfe0ee

static Frame frame_pixels(iso_rect view) {
    const double columns = view.right - view.left + 1;
    const double rows = view.bottom - view.top + 1;
    const double fit = fmin(LONGEST_SIDE / fmax(columns, rows), LARGEST_PIXEL);
    const double zoom = fit >= 1 ? floor(fit) : fit;
    return frame_alone((Box){view.left - 0.5, view.top - 0.5, view.right + 0.5, view.bottom + 0.5},
                       fmax(columns * zoom, SHORTEST_SIDE), fmax(rows * zoom, SHORTEST_SIDE));
}

// A large mask is shown in squares, each walkable if any of its pixels is, so that thin areas survive.
static void paint_walkable(const Frame *frame, const iso_mask *mask) {
    const int32_t side = (MAX(mask->width, mask->height) + LONGEST_SIDE - 1) / LONGEST_SIDE;
    for (int32_t top = 0; top < mask->height; top += side) {
        bool open[LONGEST_SIDE + 1] = {false};
        for (int32_t y = top; y < MIN(top + side, mask->height); y++) {
            for (int32_t x = 0; x < mask->width; x++) {
                open[x / side] |= iso_mask_row(mask, y)[x] != 0;
            }
        }
        for (int32_t x = 0, left = 0; x <= LONGEST_SIDE; left = open[x] ? left : x + 1, x++) {
            if (!open[x] && x > left) {
                frame_fill(frame, (Box){left * side - 0.5, top - 0.5, x * side - 0.5, top + side - 0.5}, COLOUR_WHITE);
            }
        }
    }
}

static Picture *paint_room(const Room *room, const Marks *marks, GArray *legend) {
    const iso_mask *mask = &room->mask;
    const iso_rect view = room_view(room, marks);
    const Frame frame = frame_pixels(view);
    frame_fill(&frame, frame.shown, COLOUR_PALE);
    frame_fill(&frame, (Box){-0.5, -0.5, mask->width - 0.5, mask->height - 0.5}, COLOUR_BLOCKED);
    paint_walkable(&frame, mask);
    const Box all = frame.shown;
    const int32_t longer = MAX(view.right - view.left, view.bottom - view.top);
    for (int32_t i = 1; longer < LONGEST_SIDE / LEAST_RULED_PIXEL && i <= longer; i++) {
        frame_fill(&frame, (Box){all.left + i, all.top, all.left + i, all.bottom}, COLOUR_PALE);
        frame_fill(&frame, (Box){all.left, all.top + i, all.right, all.top + i}, COLOUR_PALE);
    }
    frame_marks(&frame, marks, 0);
    frame_finish(&frame, "", "xy");
    g_array_append_vals(legend, (LegendEntry[]){{COLOUR_WHITE, "walkable"}, {COLOUR_BLOCKED, "blocked"}}, 2);
    return frame.picture;
}

// Muted, so that the marks stand out.
static Colour colour_of_cell(const Map *map, int32_t cell) {
    const int32_t *heights = map->data.values[ISO_MAP_HEIGHT];
    const double shade = (double)((uint32_t)cell * UINT32_C(0x9e3779b9)) / UINT32_MAX;
    const Colour colour = heights != NULL && heights[cell] >= MAP_SEA_LEVEL ? COLOUR_LAND : COLOUR_SEA;
    return colour_mix(colour_mix(colour, COLOUR_WHITE, 0.4), colour_mix(colour, COLOUR_BLACK, 0.2), shade);
}

// The true cells, as finely as the picture can show them.
static void paint_cells(const Frame *frame, const RasterInput *input) {
    const Box all = frame->shown;
    const double zoom = LONGEST_SIDE / fmax(all.right - all.left, all.bottom - all.top);
    const iso_rows rows = {(int32_t)ceil((all.right - all.left) * zoom), 0,
                           (int32_t)ceil((all.bottom - all.top) * zoom)};
    iso_diagram moved = input->map->diagram;
    g_autofree iso_vec2 *sites = g_new(iso_vec2, moved.cell_count);
    for (uint32_t i = 0; i < moved.cell_count; i++) {
        sites[i] = (iso_vec2){(moved.sites[i].x * input->scale - all.left) * zoom - 0.5,
                              (moved.sites[i].y * input->scale - all.top) * zoom - 0.5};
    }
    moved.sites = sites;
    g_autofree int32_t *cells = g_new(int32_t, (size_t)rows.width * (size_t)rows.count);
    const iso_context context = iso_default_context();
    if (iso_scanline_render_rows(&moved, 1, rows, &context, cells) != ISO_OK) {
        return;
    }
    for (int32_t y = 0; y < rows.count; y++) {
        const int32_t *row = cells + (size_t)y * (size_t)rows.width;
        for (int32_t x = 1, left = 0; x <= rows.width; x++) {
            if (x == rows.width || row[x] != row[left]) {
                const Box run = {all.left + left / zoom, all.top + y / zoom, all.left + x / zoom,
                                 all.top + (y + 1) / zoom};
                frame_fill(frame, run, colour_of_cell(input->map, row[left]));
                left = x;
            }
        }
    }
}

static Picture *paint_map(const RasterInput *input, const Marks *marks, GArray *legend) {
    const iso_diagram *diagram = &input->map->diagram;
    const iso_bitmap_size size = input->sizes[ISO_SIZE_ROUNDED];
    // Sites may lie on the far edges, just past the last pixels.
    const Frame frame = frame_pixels((iso_rect){0, 0, size.width, size.height});
    paint_cells(&frame, input);
    frame_marks(&frame, marks, 0);
    for (uint32_t cell = 0; diagram->cell_count <= MOST_DOTTED_SITES && cell < diagram->cell_count; cell++) {
        const Spot site = {diagram->sites[cell].x * input->scale, diagram->sites[cell].y * input->scale, 0};
        if (site.x >= 0 && site.y >= 0 && site.x <= size.width && site.y <= size.height) {
            frame_disc(&frame, site, 3, COLOUR_BLACK);
            frame_label(&frame, site, 0, count_text(cell));
        }
    }
    frame_finish(&frame, "", "xy");
    const bool has_land = input->map->data.values[ISO_MAP_HEIGHT] != NULL;
    const LegendEntry entries[] = {{COLOUR_SEA, has_land ? "sea" : "cells"}, {COLOUR_LAND, "land"}};
    g_array_append_vals(legend, entries, 1 + has_land);
    return frame.picture;
}

static Picture *paint_plane(const Marks *marks) {
    Box box = marks->len > 0 ? EMPTY_BOX : (Box){0, 0, 1, 1};
    FOR_VALUES (Marker, mark, marks) {
        box = box_with(box_with(box, mark->from), mark->to);
    }
    const double extent = fmax(box.right - box.left, box.bottom - box.top);
    const double margin = extent > 0 ? extent / 20 : 1;
    const double zoom = LONGEST_SIDE / (extent + 2 * margin);
    box = (Box){box.left - margin, box.top - margin, box.right + margin, box.bottom + margin};
    const Frame frame = frame_alone(box, (box.right - box.left) * zoom, (box.bottom - box.top) * zoom);
    frame_marks(&frame, marks, 0);
    frame_finish(&frame, "", "xy");
    return frame.picture;
}

static Picture *paint(const Workload *workload, const Marks *marks, GArray *legend) {
    const InputKind *kind = workload->problem->kind;
    // The strokes of a user's problem are on its input only if that is a room.
    if (workload->problem->definition != NULL) {
        const Room *room = drawn_room(workload->input);
        return room != NULL ? paint_room(room, marks, legend) : paint_plane(marks);
    }
    return kind == &room_kind  ? paint_room(workload->input, marks, legend)
           : kind == &map_kind ? paint_map(workload->input, marks, legend)
                               : network_draw_marks(workload->input, marks);
}

// Gives each dot of a query the ink of its verdict.
static void mark_verdict(const Workload *workload, size_t query, const Tally *tally, double largest_error,
                         Marks *marks) {
    g_autoptr(Marks) own = marks_new();
    workload->problem->answers.mark(&(Comparison){.workload = workload}, query, own);
    Ink ink = ink_of_verdict(tally_verdict(tally));
    if (ink == INK_WORSE) {
        ink = tally->sized == 0 ? INK_INVALID : tally->error_max <= LITTLE * largest_error ? INK_A_LITTLE_WORSE : ink;
    }
    FOR_VALUES (Marker, mark, own) {
        if (mark->shape == MARK_DOT) {
            marks_add(marks, (Marker){MARK_DOT, ink, .to = mark->to, .world = mark->world});
        }
    }
}

static const char *worse_by(double error, const char *unit) {
    return error > 0 ? textf("worse by up to %.*g %s", error < 999 ? 3 : 6, error < 999 ? error : ceil(error), unit)
                     : "worse";
}

static void add_legend(Picture *picture, const Comparison *comparison, const Marks *marks, double largest_error,
                       GArray *legend) {
    const char *unit = comparison->workload->problem->answers.error_unit;
    const char *a_little = worse_by(LITTLE * largest_error, unit);
    const char *worse = worse_by(largest_error, unit);
    const char *const meanings[INKS] = {[INK_RECTANGLE] = "a rectangle of the query",
                                        [INK_SAME] = "the same answer",
                                        [INK_TIE] = "a tie",
                                        [INK_BETTER] = "better",
                                        [INK_A_LITTLE_WORSE] = a_little,
                                        [INK_WORSE] = worse,
                                        [INK_INVALID] = "invalid, or no comparable answer",
                                        [INK_REFERENCE] = comparison->reference_name,
                                        [INK_VARIANT] = comparison->variant_name,
                                        [INK_QUERY] =
                                            comparison->workload->queries.count > 1 ? "the worst query" : "the query"};
    bool used[INKS] = {false};
    FOR_VALUES (Marker, mark, marks) {
        used[mark->ink] = true;
    }
    for (Ink ink = 0; ink < INKS; ink++) {
        g_array_append_vals(legend, &(LegendEntry){colour_of_ink(ink), meanings[ink]}, used[ink]);
    }
    picture_add_legend(picture, (const LegendEntry *)(void *)legend->data, legend->len);
}

Picture *comparison_picture(const Comparison *comparison) {
    const Workload *workload = comparison->workload;
    const AnswerKind *answers = &workload->problem->answers;
    if (answers->mark == NULL || workload->queries.count == 0) {
        return NULL;
    }
    const size_t count = comparison->answers != NULL ? workload->queries.count : 0;
    g_autofree Tally *tallies = g_new0(Tally, count);
    size_t gravest = 0;
    double largest_error = 0;
    for (size_t query = 0; query < count; query++) {
        answers->judge(comparison, query, &tallies[query]);
        const int graver = (int)tally_verdict(&tallies[query]) - (int)tally_verdict(&tallies[gravest]);
        gravest =
            graver > 0 || (graver == 0 && tallies[query].error_max > tallies[gravest].error_max) ? query : gravest;
        largest_error = fmax(largest_error, tallies[query].error_max);
    }
    g_autoptr(Marks) marks = marks_new();
    for (size_t query = 0; count > 1 && query < count; query++) {
        mark_verdict(workload, query, &tallies[query], largest_error, marks);
    }
    answers->mark(comparison, gravest, marks);
    g_autoptr(GArray) legend = g_array_new(FALSE, FALSE, sizeof(LegendEntry));
    Picture *picture = paint(workload, marks, legend);
    add_legend(picture, comparison, marks, largest_error, legend);
    return picture;
}
