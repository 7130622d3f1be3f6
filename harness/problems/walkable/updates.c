// Updates among the queries: each fills a rectangle of the mask with one value, and tells the variant.
#include "harness/problems/walkable/walkable.h"

enum {
    FEWEST_STEPS = 16,
    MOST_STEPS = 256,
};

void walkable_init_update(iso_walkable_query *update, iso_rect area, uint8_t value) {
    memset(update, 0, sizeof *update);
    update->step = WALKABLE_UPDATE_STEP;
    update->limits = area;
    update->range = value;
}

static bool is_update(const void *query) {
    return walkable_is_update(query);
}

static void change_view(void *view, const void *query) {
    const iso_mask *mask = view;
    const iso_walkable_query *update = query;
    room_fill(&(Room){.mask = *mask, .pixels = (uint8_t *)mask->pixels}, update->limits, (uint8_t)update->range);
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
    const iso_walkable_query *update = query;
    const iso_rect area = iso_rect_intersect(update->limits, iso_mask_bounds(prepared->view));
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
static void draw_update(Random *random, Room *room, const iso_walkable_query *query, iso_walkable_query *update) {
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
    walkable_init_update(update, area, blocks ? 0 : walkable_any_area(random));
    change_view(&room->mask, update);
}

// In rounds: some starts are asked, each gets an update, and all are asked again. So a variant meets updates without a
// query between them, and starts whose answers it may remember.
static Workload *draw_sequence(const Workload *workload, Random *random) {
    g_autoptr(Room) room = room_copy(workload->input, NULL);
    g_assert(room != NULL);
    Array steps = ARRAY_OF(iso_walkable_query);
    while (steps.count < CLAMP(workload->queries.count, FEWEST_STEPS, MOST_STEPS)) {
        const size_t starts = 1 + (size_t)random_below(random, 3);
        iso_walkable_query *round = array_extend(&steps, 3 * starts, NULL);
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

const Updates walkable_updates = {is_update, draw_sequence, changed_copy, is_offered, change_view, tell_variant};
