// Small cases aimed at the usual faults of a search: borders, ties, the tails of vectors and tiles, stopping too soon,
// narrow integers and floats, and pixel values other than 1 or 255. Queries have only the options that flags give them.
#include "harness/problems/values.h"
#include "harness/problems/walkable.h"
#include "harness/system/words.h"

enum {
    STEPS_FROM_BYTES = 4,
    FEWEST_STEPS = 16, // of a sequence with updates
    MOST_STEPS = 256,
    PIXEL_BUDGET = 200000, // for all the queries of a case
    MOST_QUERIES = 32,
    FEWEST_QUERIES = 4,
    // A spiral's time can grow with the square of the longer side, so most masks beyond this get near answers.
    LONGEST_SPARSE_SIDE = 2049,
};

typedef struct Draft {
    Random *random;
    const Problem *problem;
    Room *room;
    iso_point focus; // the start that the pattern was drawn for
    bool far_starts; // in few cases, as they are slow for a spiral
} Draft;

static size_t longer_side(const Room *room) {
    return (size_t)MAX(room->mask.width, room->mask.height);
}

// A power of two, give or take one.
static int32_t awkward_length(Random *random, int32_t least_power, int32_t most_power) {
    const int32_t power = 1 << random_between(random, least_power, most_power);
    const int32_t length = power + random_between(random, -1, 1);
    return MIN(length, ISO_MAX_MASK_SIDE);
}

static bool is_strip(uint32_t number) {
    return number % 100 == 98;
}

// Wide enough for a search by tiles to stop too soon, and for the region that a pixel wins to be a long sliver.
static bool is_field(uint32_t number) {
    return number % 25 == 24 && number > 50;
}

static iso_point choose_size(Random *random, uint32_t number) {
    if (is_strip(number)) {
        const int32_t length = number < 200 ? random_between(random, 4100, 4400) : random_between(random, 1100, 2200);
        return number % 200 < 100 ? (iso_point){length, 2} : (iso_point){2, length};
    }
    if (is_field(number)) {
        const int32_t side = random_between(random, 300, 520);
        return (iso_point){side, side};
    }
    const int32_t most = (int32_t)MIN(1 + number / 4, 40);
    const uint32_t kind = number < 64 ? 0 : random_below(random, 100);
    iso_point size = {0, 0};
    size.x = random_between(random, 1, most);
    size.y = random_between(random, 1, most);
    if (kind >= 97) {
        size.x = random_between(random, 130, 600);
        size.y = random_between(random, 130, 300);
    } else if (kind >= 92) {
        size.x = kind == 92 ? awkward_length(random, 12, 15) : awkward_length(random, 9, 11);
        size.y = 1 + size.y % 3;
    } else if (kind >= 80) {
        size.x = awkward_length(random, 4, 7);
        size.y = awkward_length(random, 3, 6);
    } else if (kind >= 50) {
        size.x = awkward_length(random, 3, 8);
        size.y = 1 + size.y % 20;
    }
    return random_chance(random, 0.35) ? (iso_point){size.y, size.x} : size;
}

// Often at an end, or beside the border of a vector or a tile.
static int32_t inside_coordinate(Random *random, int32_t length) {
    const int32_t any = random_between(random, 0, length - 1);
    const int32_t border = (any & -(8 << random_below(random, 4))) - random_between(random, 0, 1);
    const int32_t choices[] = {0, length - 1, MAX(border, 0), any, any, any};
    return RANDOM_PICK(random, choices);
}

static int32_t outside_coordinate(const Draft *draft, int32_t length) {
    // Where squares overflow 16 bits, floats lose units, and 16-bit offsets and 32-bit squares overflow.
    static const int32_t thresholds[] = {182, 256, 4097, 20000, 32768, 46341, 46341, 60000, ISO_MAX_START};
    Random *random = draft->random;
    const bool before = random_chance(random, 0.5);
    if (draft->far_starts) {
        // Measured from inside the mask, so that some pixels are past the threshold and some are not.
        const int32_t from = random_between(random, 0, length - 1);
        const int32_t distance = RANDOM_PICK(random, thresholds);
        return before ? from - distance : MIN(from + distance, ISO_MAX_START);
    }
    const int32_t gap = random_between(random, 1, random_chance(random, 0.5) ? 2 : MIN(2 * length, 80));
    return before ? -gap : length - 1 + gap;
}

static iso_point inside_point(const Draft *draft) {
    const int32_t x = inside_coordinate(draft->random, draft->room->mask.width);
    const int32_t y = inside_coordinate(draft->random, draft->room->mask.height);
    return (iso_point){x, y};
}

// Moves a made-up start to where --max-outside allows.
static iso_point bound_start(const Problem *problem, const iso_mask *mask, iso_point start) {
    int64_t most = ISO_MAX_START;
    word_to_integer("", problem_flag(problem, "max-outside"), 0, INT32_MAX, &most, NULL);
    const int32_t reach = (int32_t)MIN(most, ISO_MAX_START);
    return (iso_point){CLAMP(start.x, -reach, MIN(mask->width - 1 + reach, ISO_MAX_START)),
                       CLAMP(start.y, -reach, MIN(mask->height - 1 + reach, ISO_MAX_START))};
}

static iso_point any_start(const Draft *draft) {
    iso_point start = inside_point(draft);
    const uint32_t kind = random_below(draft->random, 10);
    if (kind == 0 || kind == 1) {
        start.x = outside_coordinate(draft, draft->room->mask.width);
    }
    if (kind == 1 || kind == 2) {
        start.y = outside_coordinate(draft, draft->room->mask.height);
    }
    return bound_start(draft->problem, &draft->room->mask, start);
}

static uint8_t any_area(Random *random) {
    static const uint8_t areas[] = {1, 1, 2, 15, 16, 127, 128, 255, 255};
    return RANDOM_PICK(random, areas);
}

static void open_pixel(Draft *draft, iso_point pixel) {
    room_fill(draft->room, (iso_rect){pixel.x, pixel.y, pixel.x, pixel.y}, any_area(draft->random));
}

static void draw_specks(Draft *draft) {
    for (int32_t left = random_between(draft->random, 1, 6); left > 0; left--) {
        open_pixel(draft, inside_point(draft));
    }
}

static void draw_noise(Draft *draft) {
    static const double shares[] = {0.02, 0.1, 0.5, 0.95};
    const double share = RANDOM_PICK(draft->random, shares);
    for (size_t i = 0; i < room_area(draft->room); i++) {
        draft->room->pixels[i] = random_chance(draft->random, share) ? any_area(draft->random) : 0;
    }
}

// Lines and blocks, and now and then a hole in them.
static void draw_blocks(Draft *draft) {
    for (int32_t left = random_between(draft->random, 1, 4); left > 0; left--) {
        const iso_point a = inside_point(draft);
        iso_point b = inside_point(draft);
        const uint32_t kind = random_below(draft->random, 4);
        b = (iso_point){kind == 0 ? a.x : b.x, kind == 1 ? a.y : b.y};
        const iso_rect block = {MIN(a.x, b.x), MIN(a.y, b.y), MAX(a.x, b.x), MAX(a.y, b.y)};
        room_fill(draft->room, block, left == 2 && kind == 2 ? 0 : any_area(draft->random));
    }
}

// Some of the pixels at one distance from the focus, or at nearly that distance, and nothing nearer.
static void draw_ring(Draft *draft) {
    static const int64_t many_ways[] = {1, 2, 5, 25, 50, 65, 100, 169, 325, 625, 1105};
    const iso_mask *mask = &draft->room->mask;
    int64_t d2 = RANDOM_PICK(draft->random, many_ways);
    if (d2 * 2 > (int64_t)mask->width * mask->height || random_chance(draft->random, 0.4)) {
        d2 = iso_squared_distance(draft->focus, inside_point(draft));
    }
    const int64_t thickness[] = {0, 0, 2, 8, d2 / 8, INT32_MAX};
    const int64_t outer = d2 + RANDOM_PICK(draft->random, thickness);
    const double share = random_chance(draft->random, 0.3) ? 1 : 0.5;
    for (int32_t y = 0; y < mask->height; y++) {
        for (int32_t x = 0; x < mask->width; x++) {
            const int64_t here = iso_squared_distance(draft->focus, (iso_point){x, y});
            if (here >= d2 && here <= outer && random_chance(draft->random, share)) {
                room_row(draft->room, y)[x] = any_area(draft->random);
            }
        }
    }
}

// One pixel, and all that are only just farther. Hardly any start but the focus has it for its answer, which defeats
// tables that pass answers on from neighbour to neighbour.
static void draw_near_misses(Draft *draft) {
    const iso_mask *mask = &draft->room->mask;
    draft->focus = inside_point(draft);
    const iso_point winner = inside_point(draft);
    const int64_t d2 = iso_squared_distance(draft->focus, winner);
    for (int32_t y = 0; y < mask->height; y++) {
        for (int32_t x = 0; x < mask->width; x++) {
            const int64_t excess = iso_squared_distance(draft->focus, (iso_point){x, y}) - d2;
            room_row(draft->room, y)[x] = excess > 0 && excess * excess <= 4 * d2;
        }
    }
    open_pixel(draft, winner);
}

// A pixel on a diagonal, which a search by squares meets first, and a rival near an axis at about the same distance.
static void draw_decoy_at(Draft *draft, iso_point focus, int32_t radius) {
    const iso_mask *mask = &draft->room->mask;
    const iso_point towards = {2 * focus.x < mask->width ? 1 : -1, 2 * focus.y < mask->height ? 1 : -1};
    const int32_t along = radius * 1414 / 1000 + random_between(draft->random, -1, 1);
    const int32_t across = random_between(draft->random, -1, 1);
    draft->focus = focus;
    open_pixel(draft, (iso_point){focus.x + towards.x * radius, focus.y + towards.y * radius});
    open_pixel(draft, random_chance(draft->random, 0.5) ? (iso_point){focus.x + towards.x * along, focus.y + across}
                                                        : (iso_point){focus.x + across, focus.y + towards.y * along});
}

static void draw_decoy(Draft *draft) {
    const iso_mask *mask = &draft->room->mask;
    const iso_point focus = inside_point(draft);
    draw_decoy_at(draft, focus, random_between(draft->random, 1, MAX(1, MIN(mask->width, mask->height) / 2)));
}

// From near a corner, as far away as fits.
static void draw_far_decoy(Draft *draft) {
    const int32_t side = draft->room->mask.width;
    const int32_t inset = random_between(draft->random, 1, 8);
    const int32_t x = random_chance(draft->random, 0.5) ? inset : side - 1 - inset;
    const int32_t y = random_chance(draft->random, 0.5) ? inset : side - 1 - inset;
    draw_decoy_at(draft, (iso_point){x, y}, side * 2 / 3);
}

// The only pixels lie at one end of a long strip, and the start at the other.
static void draw_far_end(Draft *draft) {
    const iso_point ends[] = {{0, 0}, {draft->room->mask.width - 1, draft->room->mask.height - 1}};
    const uint32_t end = random_below(draft->random, 2);
    open_pixel(draft, ends[end]);
    draft->focus = ends[1 - end];
}

static void draw_pattern(Draft *draft, uint32_t number) {
    static void (*const patterns[])(Draft *) = {draw_specks, draw_specks, draw_specks, draw_noise,      draw_blocks,
                                                draw_ring,   draw_ring,   draw_decoy,  draw_near_misses};
    if (is_strip(number)) {
        draw_far_end(draft);
    } else if (is_field(number)) {
        (number % 2 == 0 ? draw_far_decoy : draw_near_misses)(draft);
    } else if (longer_side(draft->room) > LONGEST_SPARSE_SIDE) {
        draw_noise(draft);
    } else if (number % 32 == 1) {
        room_fill(draft->room, iso_mask_bounds(&draft->room->mask), any_area(draft->random));
    } else if (number % 32 != 0) {
        RANDOM_PICK(draft->random, patterns)(draft);
    }
}

// Edges inside and outside the room, and a room that does not always match its mask.
static iso_room any_geometry(const Draft *draft) {
    const iso_mask *mask = &draft->room->mask;
    Random *random = draft->random;
    iso_room room = {.resolution = random_between(random, 1, 3)};
    const int32_t slack = random_chance(random, 0.2) ? random_between(random, -3, 6) : 0;
    room.width = CLAMP(mask->width * room.resolution + slack, 1, ISO_MAX_MASK_SIDE);
    room.height = CLAMP(mask->height * room.resolution + slack, 1, ISO_MAX_MASK_SIDE);
    room.edges.left = random_between(random, -2, room.width / 3);
    room.edges.top = random_between(random, -2, room.height / 3);
    room.edges.right = random_between(random, room.width * 2 / 3, room.width + 2);
    room.edges.bottom = random_between(random, room.height * 2 / 3, room.height + 2);
    return room;
}

static Workload *draw(const Problem *problem, Random *random, uint32_t number) {
    const iso_point size = choose_size(random, number);
    Draft draft = {.random = random, .problem = problem, .room = room_new(size.x, size.y, NULL)};
    g_assert(draft.room != NULL);
    draft.far_starts = number % 8 == 7;
    draft.focus = any_start(&draft);
    draw_pattern(&draft, number);

    const Step usual = walkable_usual_step(problem, draft.room);
    const size_t work = room_area(draft.room) + longer_side(draft.room) * longer_side(draft.room) / 4;
    const size_t count = CLAMP(PIXEL_BUDGET / work, FEWEST_QUERIES, MOST_QUERIES);
    Step *steps = g_new(Step, count);
    for (size_t i = 0; i < count; i++) {
        iso_walkable_query *query = memcpy(&steps[i], &usual, sizeof usual);
        query->start = i == 0 ? draft.focus : any_start(&draft);
        if (query->place) {
            query->room = any_geometry(&draft);
            query->start = walkable_point_on(query->start, query->room.resolution, random);
        }
    }
    return workload_new(problem, draft.room, 1, (Array){steps, count, count, sizeof *steps});
}

// The width, some steps of nine bytes each, and then the pixels.
static Workload *from_bytes(const Problem *problem, const uint8_t *bytes, size_t size) {
    iso_bytes unread = {bytes, size};
    const int32_t width = 1 + (int32_t)take_below(&unread, 256);
    const size_t pixels = unread.size - MIN(unread.size, (size_t)STEPS_FROM_BYTES * 9);
    Room *room =
        room_new(width, (int32_t)CLAMP((pixels + (size_t)width - 1) / (size_t)width, 1, ISO_MAX_MASK_SIDE), NULL);
    g_assert(room != NULL);
    Step *steps = g_new(Step, STEPS_FROM_BYTES);
    for (size_t i = 0; i < STEPS_FROM_BYTES; i++) {
        const uint32_t kind = take_below(&unread, 256);
        const int32_t x = take_integer(&unread, ISO_MAX_START, width);
        const int32_t y = take_integer(&unread, ISO_MAX_START, room->mask.height);
        if (kind >= 224 && i + 1 < STEPS_FROM_BYTES) {
            const int32_t reach = (int32_t)(kind / 2 % 16);
            walkable_set_update(
                &steps[i], (iso_rect){x, y, MIN(x + reach, ISO_MAX_START), MIN(y + reach, ISO_MAX_START)}, kind % 2);
        } else {
            steps[i] = walkable_usual_step(problem, room);
            steps[i].query.start = bound_start(problem, &room->mask, (iso_point){x, y});
        }
    }
    take_bytes(&unread, room->pixels, room_area(room));
    return workload_new(problem, room, 1, (Array){steps, STEPS_FROM_BYTES, STEPS_FROM_BYTES, sizeof *steps});
}

const CaseKind walkable_cases = {.draw = draw, .from_bytes = from_bytes, .reductions = &room_reductions};

// ---- Updates among the queries: each fills a rectangle of the mask with one value, and tells the variant.

static void change_view(void *view, const void *query) {
    const iso_mask *mask = view;
    const Step *update = query;
    room_fill(&(Room){.mask = *mask, .pixels = (uint8_t *)mask->pixels}, update->area, (uint8_t)update->value);
}

static void *changed_copy(const void *input, const void *update) {
    Room *room = room_copy(input, NULL);
    g_assert(room != NULL);
    change_view(&room->mask, update);
    return room;
}

static bool is_offered(const void *calls) {
    return ((const iso_walkable_calls *)calls)->update != NULL;
}

static void tell_variant(const Prepared *prepared, const void *query) {
    const Step *update = query;
    const iso_rect area = iso_rect_intersect(update->area, iso_mask_bounds(prepared->view));
    if (!iso_rect_is_empty(area)) {
        ((const iso_walkable_calls *)prepared->variant->calls)->update(prepared->state, area);
    }
}

// Mostly a few pixels, and at times enough to cross many tiles.
static int32_t any_reach(Random *random, int32_t length) {
    const int32_t power = 1 << random_below(random, 10);
    return random_between(random, 0, MIN(power, length) - 1);
}

static iso_rect area_around(Random *random, const iso_mask *mask, iso_point pixel) {
    const int32_t x = CLAMP(pixel.x, 0, mask->width - 1);
    const int32_t y = CLAMP(pixel.y, 0, mask->height - 1);
    iso_rect area = {x, y, x, y};
    area.left -= any_reach(random, mask->width);
    area.top -= any_reach(random, mask->height);
    area.right += any_reach(random, mask->width);
    area.bottom += any_reach(random, mask->height);
    return iso_rect_intersect(area, iso_mask_bounds(mask));
}

// One that is likely to change the query's answer: it blocks that, or opens pixels on the way to it.
static void draw_update(Random *random, Room *room, const iso_walkable_query *query, Step *update) {
    iso_point pixel = iso_walkable_start(query);
    iso_point answer;
    const bool found = iso_walkable_row_sweep(&room->mask, query, ISO_CPU_PORTABLE, &answer);
    const bool blocks = found && random_chance(random, 0.6);
    if (found) {
        const iso_point end = walkable_on_mask(query, answer);
        const double share = blocks ? 1 : random_unit(random);
        pixel =
            (iso_point){pixel.x + (int32_t)(share * (end.x - pixel.x)), pixel.y + (int32_t)(share * (end.y - pixel.y))};
    }
    const iso_rect area = area_around(random, &room->mask, pixel);
    walkable_set_update(update, area, blocks ? 0 : any_area(random));
    change_view(&room->mask, update);
}

// In rounds: some starts are asked, each gets an update, and all are asked again. So a variant meets updates without a
// query between them, and starts whose answers it may remember.
static Workload *draw_sequence(const Workload *workload, Random *random) {
    g_autoptr(Room) room = room_copy(workload->input, NULL);
    g_assert(room != NULL);
    Array steps = ARRAY_OF(Step);
    while (steps.count < CLAMP(workload->queries.count, FEWEST_STEPS, MOST_STEPS)) {
        const size_t starts = 1 + (size_t)random_below(random, 3);
        Step *round = array_extend(&steps, 3 * starts, NULL);
        g_assert(round != NULL);
        for (size_t i = 0; i < starts; i++) {
            const void *query = workload_query(workload, random_below(random, (uint32_t)workload->queries.count));
            memcpy(&round[i], query, sizeof *round);
            draw_update(random, room, query, &round[starts + i]);
            memcpy(&round[2 * starts + i], query, sizeof *round);
        }
    }
    return workload_with_queries(workload, steps);
}

const Updates walkable_updates = {walkable_is_update, draw_sequence, changed_copy,
                                  is_offered,         change_view,   tell_variant};
