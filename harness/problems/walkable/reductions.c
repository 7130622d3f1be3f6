// Ways to make a failing case smaller. Each lowers the area, or else the walkable pixels, the options in use, the
// pixel values or the distance of a start from the mask, so that shrinking ends.
#include "harness/problems/walkable/walkable.h"

enum {
    START_BITS = 17,
};

typedef enum Axis {
    AXIS_X,
    AXIS_Y,
} Axis;

static const Room *room_of(const Workload *workload) {
    return workload->input;
}

static iso_walkable_query *query_of(Workload *workload, size_t index) {
    return &ARRAY_AT(&workload->queries, iso_walkable_query, index);
}

// Takes over the room, which may be NULL for want of memory.
static Workload *with_room(const Workload *workload, Room *room) {
    Array queries = ARRAY_OF(iso_walkable_query);
    if (room == NULL || !array_append(&queries, workload->queries.items, workload->queries.count, NULL)) {
        room_free(room);
        return NULL;
    }
    return workload_new(workload->problem, room, workload->scale, queries);
}

// Applies `change` to a copy of each query; NULL if that changes none.
static Workload *with_changed_queries(const Workload *workload, size_t first, size_t count,
                                      void (*change)(const iso_mask *, size_t, size_t, iso_walkable_query *)) {
    g_autoptr(Workload) copy = workload_slice(workload, 0, workload->queries.count);
    for (size_t i = 0; i < copy->queries.count; i++) {
        if (!workload_is_update(copy, i)) {
            change(&room_of(workload)->mask, first, count, query_of(copy, i));
        }
    }
    const size_t size = copy->queries.count * copy->queries.item_size;
    return size > 0 && memcmp(copy->queries.items, workload->queries.items, size) != 0 ? g_steal_pointer(&copy) : NULL;
}

static void close_gap(int32_t *coordinate, int32_t first, int32_t count) {
    if (*coordinate > first) {
        *coordinate = MAX(*coordinate - count, first);
    }
}

// Moves what lies beyond the removed rows or columns along with the pixels there.
static void follow_cut(iso_walkable_query *query, Axis axis, int32_t first, int32_t count) {
    const bool x = axis == AXIS_X;
    const int32_t scale = query->place ? query->room.resolution : 1;
    iso_rect *frame = query->place ? &query->room.edges : &query->limits;
    int32_t *room_length = x ? &query->room.width : &query->room.height;
    close_gap(x ? &query->start.x : &query->start.y, first * scale, count * scale);
    close_gap(x ? &frame->left : &frame->top, first * scale, count * scale);
    close_gap(x ? &frame->right : &frame->bottom, first * scale, count * scale);
    close_gap(room_length, first * scale, count * scale);
    *room_length = MAX(*room_length, 1);
}

static Workload *cut(const Workload *workload, Axis axis, int32_t first, int32_t count) {
    const iso_mask *mask = &room_of(workload)->mask;
    const int32_t columns = axis == AXIS_X ? count : 0;
    const int32_t rows = count - columns;
    Room *room = room_new(mask->width - columns, mask->height - rows, NULL);
    for (int32_t y = 0; room != NULL && y < room->mask.height; y++) {
        const uint8_t *source = iso_mask_row(mask, y < first ? y : y + rows);
        const int32_t kept = axis == AXIS_X ? first : 0;
        memcpy(room_row(room, y), source, (size_t)kept);
        memcpy(room_row(room, y) + kept, source + kept + columns, (size_t)(room->mask.width - kept));
    }
    Workload *smaller = with_room(workload, room);
    for (size_t i = 0; smaller != NULL && i < smaller->queries.count; i++) {
        follow_cut(query_of(smaller, i), axis, first, count);
    }
    return smaller;
}

static size_t count_rows(const Workload *workload) {
    return (size_t)room_of(workload)->mask.height;
}

static Workload *cut_rows(const Workload *workload, size_t first, size_t count) {
    return cut(workload, AXIS_Y, (int32_t)first, (int32_t)count);
}

static size_t count_columns(const Workload *workload) {
    return (size_t)room_of(workload)->mask.width;
}

static Workload *cut_columns(const Workload *workload, size_t first, size_t count) {
    return cut(workload, AXIS_X, (int32_t)first, (int32_t)count);
}

static size_t count_walkable(const Workload *workload) {
    return room_count_walkable(room_of(workload));
}

// Gives a range of the walkable pixels, counted by rows, another value.
static Workload *repaint(const Workload *workload, size_t first, size_t count, uint8_t value) {
    g_autoptr(Room) room = room_copy(room_of(workload), NULL);
    bool changed = false;
    size_t rank = 0;
    for (size_t i = 0; room != NULL && i < room_area(room) && rank < first + count; i++) {
        if (room->pixels[i] != 0 && rank++ >= first) {
            changed = changed || room->pixels[i] != value;
            room->pixels[i] = value;
        }
    }
    return changed ? with_room(workload, g_steal_pointer(&room)) : NULL;
}

static Workload *block_pixels(const Workload *workload, size_t first, size_t count) {
    return repaint(workload, first, count, 0);
}

// So that a value other than white remains only where it matters.
static Workload *whiten_pixels(const Workload *workload, size_t first, size_t count) {
    return repaint(workload, first, count, UINT8_MAX);
}

static iso_rect divide_rect(iso_rect rect, int32_t divisor) {
    return (iso_rect){rect.left / divisor, rect.top / divisor, rect.right / divisor, rect.bottom / divisor};
}

static void scale_down(iso_walkable_query *query, int32_t divisor) {
    query->start = (iso_point){query->start.x / divisor, query->start.y / divisor};
    query->limits = divide_rect(query->limits, divisor);
    if (query->range > 0 && !walkable_is_update(query)) {
        query->range = MAX(query->range / divisor, 1);
    }
    query->room.width = MAX(query->room.width / divisor, 1);
    query->room.height = MAX(query->room.height / divisor, 1);
    query->room.edges = divide_rect(query->room.edges, divisor);
}

static size_t count_one(const Workload *workload) {
    (void)workload;
    return 1;
}

// Keeps proportions, which cutting rows or columns does not.
static Workload *halve(const Workload *workload, size_t first, size_t count) {
    (void)first;
    (void)count;
    const iso_mask *mask = &room_of(workload)->mask;
    Room *room =
        room_area(room_of(workload)) > 1 ? room_new((mask->width + 1) / 2, (mask->height + 1) / 2, NULL) : NULL;
    for (int32_t y = 0; room != NULL && y < mask->height; y++) {
        uint8_t *target = room_row(room, y / 2);
        const uint8_t *source = iso_mask_row(mask, y);
        for (int32_t x = 0; x < mask->width; x++) {
            target[x / 2] = MAX(target[x / 2], source[x]);
        }
    }
    Workload *smaller = with_room(workload, room);
    for (size_t i = 0; smaller != NULL && i < smaller->queries.count; i++) {
        scale_down(query_of(smaller, i), 2);
    }
    return smaller;
}

typedef enum Option {
    OPTION_RESOLUTION,
    OPTION_PLACE,
    OPTION_LIMITS,
    OPTION_RANGE,
    OPTION_STEP,
    OPTION_BAR_TOP,
    OPTION_COUNT,
} Option;

static void drop_options_of(const iso_mask *mask, size_t first, size_t count, iso_walkable_query *query) {
    (void)mask;
    for (size_t option = first; option < first + count; option++) {
        if (query->place && option <= OPTION_PLACE) {
            scale_down(query, query->room.resolution);
            query->room.resolution = 1;
        }
        query->place = query->place && option != OPTION_PLACE;
        query->limited = query->limited && option != OPTION_LIMITS;
        query->range = option == OPTION_RANGE ? 0 : query->range;
        query->step = option == OPTION_STEP ? 1 : query->step;
        query->bar_top = query->bar_top && option != OPTION_BAR_TOP;
    }
}

static size_t count_options(const Workload *workload) {
    (void)workload;
    return OPTION_COUNT;
}

static Workload *drop_options(const Workload *workload, size_t first, size_t count) {
    return with_changed_queries(workload, first, count, drop_options_of);
}

// Each part moves a start towards the mask by a power of two, the largest first: the x bits, then the y bits.
static void approach_mask(const iso_mask *mask, size_t first, size_t count, iso_walkable_query *query) {
    const int32_t scale = query->place ? query->room.resolution : 1;
    for (size_t part = first; part < first + count; part++) {
        int32_t *coordinate = part < START_BITS ? &query->start.x : &query->start.y;
        const int32_t last = (part < START_BITS ? mask->width : mask->height) * scale - 1;
        const int32_t stride = 1 << (START_BITS - 1 - part % START_BITS);
        if (*coordinate + stride <= 0) {
            *coordinate += stride;
        } else if (*coordinate - stride >= last) {
            *coordinate -= stride;
        }
    }
}

static size_t count_start_bits(const Workload *workload) {
    (void)workload;
    return 2 * START_BITS;
}

static Workload *move_starts(const Workload *workload, size_t first, size_t count) {
    return with_changed_queries(workload, first, count, approach_mask);
}

const Reduction walkable_reductions[] = {
    {count_options, drop_options},   {count_one, halve},
    {count_rows, cut_rows},          {count_columns, cut_columns},
    {count_walkable, block_pixels},  {count_start_bits, move_starts},
    {count_walkable, whiten_pixels}, {NULL, NULL},
};
