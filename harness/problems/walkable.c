#include "harness/problems/walkable.h"

#include "harness/problems/columns.h"

#include <math.h>

enum {
    // Where fewer than one pixel in so many is blocked, they are listed instead of being guessed.
    RARE_SHARE = 32,
    FAR_OUTSIDE = 1000, // farther than a game is likely to ask from
};

// ---- Queries

static bool asks(const void *step) {
    return !walkable_is_update(step);
}

static bool is_limited(const void *step) {
    return asks(step) && ((const Step *)step)->query.limited;
}

static bool places(const void *step) {
    return asks(step) && ((const Step *)step)->query.place;
}

// A side that neither the row nor --limits gives is the mask's.
static void limit(const void *room, void *step) {
    ((Step *)step)->query.limited = true;
    ((Step *)step)->query.limits = iso_mask_bounds(&((const Room *)room)->mask);
}

static void make_update(const void *room, void *step) {
    (void)room;
    const iso_point corner = ((Step *)step)->query.start;
    walkable_set_update(step, (iso_rect){corner.x, corner.y, corner.x, corner.y}, 0);
}

#define AT(member) offsetof(Step, member)
#define ANY INT32_MIN, INT32_MAX
#define NEAR -ISO_MAX_START, ISO_MAX_START

static const QueryField fields[] = {
    {"x", MEANS_X, AT(query.start.x), NEAR, .counts = NULL},
    {"y", MEANS_Y, AT(query.start.y), NEAR, .counts = NULL},
    {NULL, MEANS_SWITCH, AT(query.limited), .counts = asks,
     .flag = {"limits", "L,T,R,B", "Search only this rectangle, sides included", FLAG_FOR_ALL}},
    {"limit_left", MEANS_X, AT(query.limits.left), ANY, .counts = is_limited, .enable = limit},
    {"limit_top", MEANS_Y, AT(query.limits.top), ANY, .counts = is_limited, .enable = limit},
    {"limit_right", MEANS_X, AT(query.limits.right), ANY, .counts = is_limited, .enable = limit},
    {"limit_bottom", MEANS_Y, AT(query.limits.bottom), ANY, .counts = is_limited, .enable = limit},
    {"range", MEANS_DISTANCE, AT(query.range), 0, INT32_MAX, .counts = asks,
     .flag = {"range", "N", "Search at most this far along each axis (default 0: any distance)", FLAG_FOR_ALL}},
    {"step", MEANS_NUMBER, AT(query.step), 1, INT32_MAX, .usual = 1, .counts = asks,
     .flag = {"step", "N", "Let ags362 look at every Nth pixel only (default 1)", FLAG_FOR_ALL}},
    {"bar_top", MEANS_SWITCH, AT(query.bar_top), 0, 1, .counts = asks,
     .flag = {"bar-top", NULL, "Bar the mask's top 14 rows, as older AGS games do", FLAG_FOR_ALL}},
    {"place", MEANS_SWITCH, AT(query.place), 0, 1, .counts = asks,
     .flag = {"place", NULL, "Place a character: room coordinates, with the room's resolution and edges",
              FLAG_FOR_ALL}},
    {"resolution", MEANS_RESOLUTION, AT(query.room.resolution), 1, ISO_MAX_RESOLUTION, .counts = places},
    {"room_width", MEANS_X, AT(query.room.width), 1, ISO_MAX_MASK_SIDE, .counts = places},
    {"room_height", MEANS_Y, AT(query.room.height), 1, ISO_MAX_MASK_SIDE, .counts = places},
    {"edge_left", MEANS_X, AT(query.room.edges.left), NEAR, .counts = places},
    {"edge_top", MEANS_Y, AT(query.room.edges.top), NEAR, .counts = places},
    {"edge_right", MEANS_X, AT(query.room.edges.right), NEAR, .counts = places},
    {"edge_bottom", MEANS_Y, AT(query.room.edges.bottom), NEAR, .counts = places},
    {"fill", MEANS_NUMBER, AT(value), 0, UINT8_MAX, .counts = walkable_is_update, .enable = make_update},
    {"fill_right", MEANS_X, AT(area.right), NEAR, .counts = walkable_is_update},
    {"fill_bottom", MEANS_Y, AT(area.bottom), NEAR, .counts = walkable_is_update},
    {.high = INT32_MAX,
     .flag = {"max-outside", "N", "Keep the starts of random cases within N pixels of the mask",
              FLAG_FOR_RANDOM_CASES}},
    {0},
};

static bool check_flags(const Problem *problem, GError **error) {
    Step step = {.others = ""};
    if (!fields_take_flags(problem, &step, error)) {
        return false;
    }
    if (step.query.place && (step.query.limited || step.query.range > 0 || step.query.step > 1)) {
        warn_user("--limits, --range and --step have no effect with --place, as in AGS");
    } else if (step.query.limited && iso_rect_is_empty(step.query.limits)) {
        warn_user("--limits is empty, so nothing can be found; the order is left,top,right,bottom");
    }
    return true;
}

Step walkable_usual_step(const Problem *problem, const Room *room) {
    Step step = {.others = ""};
    fields_take_flags(problem, &step, NULL);
    step.query.room = room->geometry;
    return step;
}

iso_point walkable_point_on(iso_point pixel, int32_t resolution, Random *random) {
    const int32_t x = pixel.x * resolution + random_between(random, 0, resolution - 1);
    const int32_t y = pixel.y * resolution + random_between(random, 0, resolution - 1);
    return (iso_point){CLAMP(x, -ISO_MAX_START, ISO_MAX_START), CLAMP(y, -ISO_MAX_START, ISO_MAX_START)};
}

// Uniform over the blocked pixels, or over all pixels if none is blocked.
static bool seeded_queries(Workload *workload, Random *random, size_t count, GError **error) {
    const Room *room = workload->input;
    const uint32_t area = (uint32_t)room_area(room);
    const size_t blocked_count = area - room_count_walkable(room);
    g_autoptr(GArray) blocked = NEW_GARRAY(uint32_t);
    for (uint32_t index = 0; blocked_count < area / RARE_SHARE && blocked->len < blocked_count; index++) {
        index = (uint32_t)((const uint8_t *)memchr(room->pixels + index, 0, area - index) - room->pixels);
        g_array_append_val(blocked, index);
    }
    Step step = walkable_usual_step(workload->problem, room);
    for (size_t i = 0; i < count; i++) {
        uint32_t index = 0;
        do {
            index = blocked->len > 0 ? g_array_index(blocked, uint32_t, random_below(random, blocked->len))
                                     : random_below(random, area);
        } while (blocked_count > 0 && room->pixels[index] != 0);
        const iso_point pixel = {(int32_t)index % room->mask.width, (int32_t)index / room->mask.width};
        step.query.start = step.query.place ? walkable_point_on(pixel, room->geometry.resolution, random) : pixel;
        if (!array_append(&workload->queries, &step, 1, error)) {
            return false;
        }
    }
    return true;
}

static bool read_queries(Workload *workload, const char *path, GError **error) {
    const Step usual = walkable_usual_step(workload->problem, workload->input);
    bool fine = fields_read(workload, &usual, path, error);
    for (size_t i = 0; fine && i < workload->queries.count; i++) {
        const Step *step = workload_query(workload, i);
        fine = !step->is_update || !iso_rect_is_empty(step->area) ||
               FAIL(error, "%s: query %zu: fill_right and fill_bottom may not be less than x and y", path, i + 1);
    }
    return fine;
}

static const char *describe_query(const void *input, const void *query) {
    (void)input;
    const Step *step = query;
    if (step->is_update) {
        return textf("update: the pixels from (%d, %d) to (%d, %d) become %d, which is %s", step->area.left,
                     step->area.top, step->area.right, step->area.bottom, step->value,
                     step->value != 0 ? "walkable" : "blocked");
    }
    GString *text = g_string_new(NULL);
    g_string_printf(text, "start S at (%d, %d)", step->query.start.x, step->query.start.y);
    fields_describe(fields + 2, step, text);
    return keep_string(text);
}

static const QueryKind starts = {sizeof(Step), fields,       check_flags,    seeded_queries,
                                 read_queries, fields_write, describe_query, .move = NULL};

// ---- Answers

static iso_status answer(const Prepared *prepared, void *scratch, const void *query, iso_output *output) {
    const iso_walkable_calls *calls = prepared->variant->calls;
    Nearest *nearest = (Nearest *)output->data;
    nearest->pixel = (iso_point){INT32_MIN, INT32_MIN}; // shows if a variant claims a pixel and writes none
    nearest->found = calls->nearest(prepared->state, scratch, query, &nearest->pixel);
    if (!nearest->found) {
        nearest->pixel = (iso_point){0, 0};
    }
    output->size = sizeof *nearest;
    return ISO_OK;
}

static bool print_answer(const Workload *workload, size_t query, Answer answer, FILE *stream) {
    (void)workload, (void)query;
    const Nearest *nearest = answer.bytes;
    if (nearest->found) {
        csv_put(stream, format_integer(nearest->pixel.x), ',');
        csv_put(stream, format_integer(nearest->pixel.y), 0);
    }
    return nearest->found;
}

static bool read_answer(const CsvRow *row, void *answers, GError **error) {
    const bool found = *csv_text(row, 0) != '\0' || *csv_text(row, 1) != '\0';
    int64_t x = 0;
    int64_t y = 0;
    if (found && !(csv_integer(row, 0, INT32_MIN, INT32_MAX, &x, error) &&
                   csv_integer(row, 1, INT32_MIN, INT32_MAX, &y, error))) {
        return false;
    }
    return answers_append(answers, (Answer){&(Nearest){found, {(int32_t)x, (int32_t)y}}, sizeof(Nearest)}, error);
}

static const AnswerColumns columns = {WORDS("x", "y"), 2, print_answer, read_answer};

// The sum is exact for any pixel of a mask, so equal distances compare equal.
static double distance_to(const iso_walkable_query *query, iso_point answer) {
    const iso_point start = iso_walkable_start(query);
    const iso_point pixel = walkable_on_mask(query, answer);
    const double dx = (double)pixel.x - start.x;
    const double dy = (double)pixel.y - start.y;
    return sqrt(dx * dx + dy * dy);
}

// From the nearest to the exact answer to the farthest.
typedef enum Standing {
    STANDING_ALLOWED,   // a pixel that the exact contract considers, or rightly none
    STANDING_STRAY,     // beyond the range or the edges, which the legacy contracts read in their own ways
    STANDING_MISSING,   // none, though there is one
    STANDING_FORBIDDEN, // outside the limits, or in the barred rows
    STANDING_BLOCKED,
} Standing;

static Standing pixel_standing(const iso_mask *mask, const iso_walkable_query *query, iso_point answer) {
    const iso_point pixel = walkable_on_mask(query, answer);
    if (!iso_mask_is_walkable(mask, pixel)) {
        return STANDING_BLOCKED;
    }
    if (iso_rect_contains(iso_walkable_window(mask, query), pixel)) {
        return STANDING_ALLOWED;
    }
    const bool off_limits = query->limited && !query->place && !iso_rect_contains(query->limits, pixel);
    return off_limits || (query->bar_top && pixel.y < ISO_BARRED_ROWS) ? STANDING_FORBIDDEN : STANDING_STRAY;
}

// What is wrong with an answer whatever the distance; NULL if nothing is.
static const char *flaw_of(const iso_mask *mask, const iso_walkable_query *query, iso_point answer) {
    const bool on_mask = iso_rect_contains(iso_mask_bounds(mask), walkable_on_mask(query, answer));
    const char *const flaws[] = {[STANDING_STRAY] = query->place ? "not inside the edges" : "out of range",
                                 [STANDING_FORBIDDEN] = "outside the limits or in the barred rows",
                                 [STANDING_BLOCKED] = on_mask ? "blocked" : "outside the mask"};
    return flaws[pixel_standing(mask, query, answer)];
}

// Only "none" needs the exact answer, and only when it differs from the other; that is too rare to be worth a full
// scan of every query.
static Standing standing(const iso_mask *mask, const iso_walkable_query *query, const Nearest *nearest) {
    if (nearest->found) {
        return pixel_standing(mask, query, nearest->pixel);
    }
    iso_point exact;
    return iso_walkable_row_sweep(mask, query, ISO_CPU_PORTABLE, &exact) ? STANDING_MISSING : STANDING_ALLOWED;
}

static void judge(const Comparison *comparison, size_t query, Tally *tally) {
    const iso_mask *mask = mask_of(comparison->workload);
    const iso_walkable_query *asked = workload_query(comparison->workload, query);
    const Nearest *given = answers_at(comparison->answers, query).bytes;
    const Nearest *wanted = answers_at(comparison->reference, query).bytes;
    if (memcmp(given, wanted, sizeof *given) == 0) {
        tally_add(tally, VERDICT_IDENTICAL, 0);
        return;
    }
    const Standing given_standing = standing(mask, asked, given);
    const Standing wanted_standing = standing(mask, asked, wanted);
    if (given_standing == STANDING_BLOCKED ||
        (given_standing == STANDING_FORBIDDEN && wanted_standing != STANDING_FORBIDDEN)) {
        tally_add(tally, VERDICT_INVALID, NAN);
        return;
    }
    const double excess =
        given->found && wanted->found ? distance_to(asked, given->pixel) - distance_to(asked, wanted->pixel) : NAN;
    tally_add(tally,
              given_standing != wanted_standing ? verdict_of_costs(given_standing, wanted_standing)
                                                : verdict_of_costs(excess, 0),
              fabs(excess));
}

static void mark(const Comparison *comparison, size_t query, Marks *marks) {
    const iso_walkable_query *asked = workload_query(comparison->workload, query);
    const Spot start = spot_of_pixel(iso_walkable_start(asked));
    marks_add(marks, (Marker){MARK_DOT, INK_QUERY, .to = start, .letter = 'S'});
    for (Ink ink = INK_REFERENCE; ink <= INK_VARIANT; ink++) {
        const Nearest *nearest =
            side_of(comparison, ink) != NULL ? answers_at(side_of(comparison, ink), query).bytes : NULL;
        if (nearest != NULL && nearest->found) {
            const Spot end = spot_of_pixel(walkable_on_mask(asked, nearest->pixel));
            marks_add(marks, (Marker){MARK_ARROW, ink, start, end, .letter = ink == INK_VARIANT ? 'V' : 'R'});
        }
    }
}

static const char *describe_answer(const Workload *workload, Answer given) {
    const iso_walkable_query *query = workload_query(workload, 0);
    const Nearest *nearest = given.bytes;
    if (!nearest->found) {
        return "nothing found";
    }
    const iso_point pixel = nearest->pixel;
    const double distance = distance_to(query, pixel);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "(%d, %d), %.6g away (squared: %.0f)", pixel.x, pixel.y, distance, distance * distance);
    const char *flaw = flaw_of(mask_of(workload), query, pixel);
    const uint8_t value = flaw == NULL && !query->place ? iso_mask_row(mask_of(workload), pixel.y)[pixel.x] : UINT8_MAX;
    if (flaw != NULL) {
        g_string_append_printf(text, ", %s", flaw);
    } else if (value != UINT8_MAX) {
        g_string_append_printf(text, ", a pixel of value %u", value);
    }
    return keep_string(text);
}

static void explain(const Comparison *comparison, GString *text) {
    const iso_mask *mask = mask_of(comparison->workload);
    const iso_point at = iso_walkable_start(workload_query(comparison->workload, 0));
    if (MAX(MAX(-at.x, at.x - mask->width), MAX(-at.y, at.y - mask->height)) > FAR_OUTSIDE) {
        g_string_append(text, "The start is far outside the mask. If yours never are, --max-outside N keeps random "
                              "ones within N pixels of it.\n");
    }
}

static double difficulty(const void *query, Answer given) {
    const Nearest *nearest = given.bytes;
    return nearest->found ? distance_to(query, nearest->pixel) : NAN;
}

static const Contract contracts[] = {
    {"exact", "full-scan", "the least squared distance, then the lowest x, then the lowest y"},
    {"ags361", "ags361", "what Adventure Game Studio answers up to 3.6.1"},
    {"ags362", "ags362", "what Adventure Game Studio answers from 3.6.2"},
    {NULL, NULL, NULL},
};

static const iso_variant *const variants[] = {
    &iso_walkable_full_scan_variant,   &iso_walkable_spiral_variant,
    &iso_walkable_row_scan_variant,    &iso_walkable_row_sweep_variant,
    &iso_walkable_tile_index_variant,  &iso_walkable_feature_map_variant,
    &iso_walkable_ags361_variant,      &iso_walkable_ags362_variant,
    &iso_walkable_ags362_fast_variant, NULL,
};

const Problem walkable_problem = {
    .name = "walkable",
    .summary = "the nearest walkable pixel of a room",
    .kind = &room_kind,
    .queries = &starts,
    .updates = &walkable_updates,
    .calls = {.answer_size = sizeof(Nearest), .answer = answer},
    .answers = {.noun = "answers",
                .error_unit = "pixels",
                .write = columns_write_answers,
                .read = columns_read_answers,
                .columns = &columns,
                .judge = judge,
                .mark = mark,
                .describe = describe_answer,
                .explain = explain,
                .difficulty_label = "distance to the nearest area, in pixels",
                .difficulty = difficulty},
    .cases = &walkable_cases,
    .suite = room_suite,
    .contracts = contracts,
    .variants = variants,
    .deputies = WORDS("tile-index", "row-sweep", "ags362-fast"),
    .classic = {"full-scan", "spiral", "row-scan"},
};
