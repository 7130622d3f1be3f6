#include "harness/problems/inputs/room.h"

#include <math.h>

enum {
    WIDEST_SKETCH = 48,
    TALLEST_SKETCH = 32,
    MOST_MARGIN = 6,
    MOST_LISTED = 6,
};

static void *load(const Job *job, GError **error) {
    const char *path = job->name;
    Room *room = room_load(path, error);
    if (room == NULL) {
        return NULL;
    }
    const bool inverts = problem_flag(job->problem, "invert") != NULL;
    if (inverts) {
        room_invert(room);
    }
    if (problem_flag(job->problem, "place") != NULL) {
        room_warn_of_geometry(room, path);
    }
    const size_t walkable = room_count_walkable(room);
    if (walkable == 0 || walkable == room_area(room)) {
        warn_user("%s: the mask is all %s; palette index 0, or else black or fully transparent, means %s", path,
                  walkable == 0 ? "blocked" : "walkable", inverts ? "walkable with --invert" : "blocked");
    }
    return room;
}

static uint64_t input_size(const void *input) {
    return room_area(input);
}

static const char *describe_input(const void *input) {
    const Room *room = input;
    const double percent = 100.0 * (double)room_count_walkable(room) / (double)room_area(room);
    const bool tiny_share = percent > 0 && percent < 0.1;
    return textf("%dx%d pixels, %s%.1f%% walkable", room->mask.width, room->mask.height, tiny_share ? "under " : "",
                 tiny_share ? 0.1 : percent);
}

static const char *why_trivial(const void *input) {
    return room_count_walkable(input) == 0 ? "it has no walkable pixel" : NULL;
}

static void write_input(const Workload *workload, FILE *stream) {
    room_write_pgm(workload->input, stream);
}

static size_t pack(const void *input, Block blocks[MAX_BLOCKS]) {
    const Room *room = input;
    blocks[0] = (Block){&room->mask, sizeof room->mask};
    blocks[1] = (Block){room->pixels, room_area(room)};
    return 2;
}

static void *unpack(const Block *blocks) {
    iso_mask *mask = g_memdup2(blocks[0].bytes, sizeof *mask);
    mask->pixels = blocks[1].bytes;
    return mask;
}

static void *generate(const Job *job, uint64_t seed, GError **error) {
    return room_generate(job->generated->recipe, seed, error);
}

static bool box_covers(const Marker *mark, iso_point pixel) {
    return pixel.x >= mark->from.x && pixel.x <= mark->to.x && pixel.y >= mark->from.y && pixel.y <= mark->to.y;
}

static bool line_covers(const Marker *mark, iso_point pixel) {
    const double dx = mark->to.x - mark->from.x;
    const double dy = mark->to.y - mark->from.y;
    const double along = fabs(dx) > fabs(dy) ? (pixel.x - mark->from.x) / dx
                         : dy != 0           ? (pixel.y - mark->from.y) / dy
                                             : 0;
    const double share = fmin(fmax(along, 0), 1);
    return floor(mark->from.x + share * dx + 0.5) == pixel.x && floor(mark->from.y + share * dy + 0.5) == pixel.y;
}

// Lines show only in the ink of `side`.
static char symbol_at(const iso_mask *mask, const Marks *marks, Ink side, iso_point pixel) {
    char letter = '\0';
    bool boxed = false;
    bool stroked = false;
    FOR_VALUES (Marker, mark, marks) {
        boxed = boxed || (mark->shape == MARK_BOX && box_covers(mark, pixel));
        stroked = stroked || (mark->shape == MARK_LINE && mark->ink == side && line_covers(mark, pixel));
        if (mark->letter != '\0' && mark->to.x == pixel.x && mark->to.y == pixel.y) {
            letter = (char)(letter == '\0' ? mark->letter : '@');
        }
    }
    const bool walkable = iso_mask_is_walkable(mask, pixel);
    const bool open = walkable && !boxed;
    if (letter != '\0') {
        return (open ? g_ascii_toupper : g_ascii_tolower)(letter);
    }
    return (char)(iso_rect_contains(iso_mask_bounds(mask), pixel) ? (stroked ? "!!*" : "#+.")[walkable + open] : ' ');
}

static void list_walkable(const Room *room, GString *text) {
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

// Only what the grids show.
static void explain_symbols(const char *grids, GString *text) {
    static const char *const symbols[][2] = {{".", ". walkable"},
                                             {"#", "# blocked"},
                                             {"+", "+ in a rectangle"},
                                             {"*", "* the answer"},
                                             {"!", "! the answer, where blocked"},
                                             {"@", "@ several letters"},
                                             {G_CSET_a_2_z, "small letters are on blocked pixels"}};
    const char *separator = "";
    for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++) {
        if (strpbrk(grids, symbols[i][0]) != NULL) {
            g_string_append_printf(text, "%s%s", separator, symbols[i][1]);
            separator = "  ";
        }
    }
    g_string_append_c(text, '\n');
}

// Answers that are lines get a grid each, side by side.
static void sketch(const Workload *workload, const Marks *marks, GString *text) {
    const void *input = workload->input;
    const iso_mask *mask = &((const Room *)input)->mask;
    if (mask->width > WIDEST_SKETCH || mask->height > TALLEST_SKETCH) {
        list_walkable(input, text);
        return;
    }
    const iso_rect view = room_view(input, marks);
    Ink last = INK_REFERENCE;
    FOR_VALUES (Marker, mark, marks) {
        last = mark->shape == MARK_LINE ? INK_VARIANT : last;
    }
    g_autoptr(GString) grids = g_string_new(NULL);
    for (int32_t y = view.top - 1; y <= view.bottom; y++) {
        g_string_append_printf(grids, y < view.top ? "   " : "%3d", y);
        for (Ink side = INK_REFERENCE; side <= last; side++) {
            g_string_append(grids, side > INK_REFERENCE ? "    " : last > INK_REFERENCE ? " " : "");
            for (int32_t x = view.left; x <= view.right; x++) {
                const char ruler = (char)(x >= 0 ? '0' + x % 10 : ' ');
                g_string_append_printf(grids, last > INK_REFERENCE ? "%c" : " %c",
                                       y < view.top ? ruler : symbol_at(mask, marks, side, (iso_point){x, y}));
            }
        }
        g_string_append_c(grids, '\n');
    }
    g_string_append_printf(text, "%s%s", last > INK_REFERENCE ? "the reference's answer, and the variant's:\n" : "",
                           grids->str);
    explain_symbols(grids->str, text);
}

iso_rect room_view(const Room *room, const Marks *marks) {
    const iso_rect bounds = iso_mask_bounds(&room->mask);
    const iso_rect near = {-MOST_MARGIN, -MOST_MARGIN, bounds.right + MOST_MARGIN, bounds.bottom + MOST_MARGIN};
    iso_rect view = bounds;
    FOR_VALUES (Marker, mark, marks) {
        if (mark->letter != '\0' && mark->to.x >= near.left && mark->to.x <= near.right && mark->to.y >= near.top &&
            mark->to.y <= near.bottom) {
            const iso_point at = {(int32_t)mark->to.x, (int32_t)mark->to.y};
            view = (iso_rect){MIN(view.left, at.x), MIN(view.top, at.y), MAX(view.right, at.x), MAX(view.bottom, at.y)};
        }
    }
    return view;
}

#define ROOM(...) (&(const RoomRecipe){__VA_ARGS__})

const SuiteInput room_suite[] = {
    {"islands-320x200", "islands", USUAL_EFFORTS, 1, false, NULL, ROOM(ROOM_ISLANDS, 320, 200)},
    {"islands-1280x720", "islands", EFFORT_QUICK | USUAL_EFFORTS, 1, true, NULL, ROOM(ROOM_ISLANDS, 1280, 720)},
    {"islands-3840x2160", "islands", USUAL_EFFORTS, 1, false, NULL, ROOM(ROOM_ISLANDS, 3840, 2160)},
    {"islands-8192x8192", "islands", EFFORT_FULL, 1, false, "full-scan", ROOM(ROOM_ISLANDS, 8192, 8192)},
    {"floor-1920x1080", NULL, USUAL_EFFORTS, 1, false, NULL, ROOM(ROOM_FLOOR, 1920, 1080)},
    {"noise-1920x1080", NULL, EFFORT_FULL, 1, false, NULL, ROOM(ROOM_NOISE, 1920, 1080)},
    {0},
};

static const Flag flags[] = {{"invert", NULL, "Swap walkable and blocked in a room", FLAG_FOR_ALL}, {0}};

const InputKind room_kind = {
    .size_unit = "pixel",
    .file = "input.pgm",
    .flags = flags,
    .sketch = sketch,
    .expand_path = room_find_all,
    .load = load,
    .generate = generate,
    .release = (GDestroyNotify)room_free,
    .why_trivial = why_trivial,
    .pack = pack,
    .unpack = unpack,
    .size = input_size,
    .describe = describe_input,
    .write = write_input,
};
