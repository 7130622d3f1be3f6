// Random rooms, and ways to make a failing one smaller. Each of those lowers the area, or else the walkable pixels, the
// options in use, the pixel values or the distance of a start from the mask, so that shrinking ends.
#include "harness/problems/inputs/room.h"
#include "harness/problems/values.h"

enum {
    LARGEST_ROOM_SIDE = 300,
    START_BITS = 17,
};

// Specks of noise make the corners and narrow gaps where searches go wrong; blocks and real styles make long runs.
static Workload *draw(const Problem *problem, Random *random, uint32_t number) {
    const int32_t side = (int32_t)random_case_size(random, number, LARGEST_ROOM_SIDE);
    const int32_t width = random_between(random, 1 + side / 4, side + 2);
    const int32_t height = random_between(random, 1 + side / 4, side + 2);
    const uint32_t kind = random_below(random, 8);
    const RoomRecipe recipe = {(RoomStyle)random_below(random, ROOM_NOISE), width, height};
    Room *room = kind == 0 ? room_generate(&recipe, random_next(random), NULL) : room_new(width, height, NULL);
    g_assert(room != NULL);
    const double blocked = kind < 3 ? 0 : kind < 6 ? 0.02 + 0.1 * random_unit(random) : 0.5 * random_unit(random);
    for (size_t i = 0; kind > 0 && i < room_area(room); i++) {
        room->pixels[i] = random_chance(random, blocked) ? 0 : UINT8_MAX;
    }
    for (int32_t blocks = kind > 0 && kind < 4 ? random_between(random, 1, 12) : 0; blocks > 0; blocks--) {
        iso_rect block = {.left = random_between(random, 0, width - 1)};
        block.top = random_between(random, 0, height - 1);
        block.right = block.left + random_between(random, 0, random_chance(random, 0.5) ? width / 2 : 1);
        block.bottom = block.top + random_between(random, 0, random_chance(random, 0.5) ? height / 2 : 1);
        room_fill(room, block, random_chance(random, 0.8) ? 0 : (uint8_t)random_below(random, 256));
    }
    return workload_new(problem, room, 1, (Array){.item_size = problem->queries->size});
}

static const Room *room_of(const Workload *workload) {
    return workload->input;
}

static const QueryField *fields_of(const Workload *workload) {
    return workload->problem->queries->fields;
}

// Changes a query, for the parts of a reduction from `first` on.
typedef void Change(const Workload *workload, int32_t first, int32_t count, void *query);

static void change_queries(Workload *workload, Change *change, size_t first, size_t count) {
    for (size_t i = 0; change != NULL && i < workload->queries.count; i++) {
        change(workload, (int32_t)first, (int32_t)count, (void *)workload_query(workload, i));
    }
}

// Takes over the room, which may be NULL for want of memory.
static Workload *with_room(const Workload *workload, Room *room, Change *change, size_t first, size_t count) {
    Array queries = {.item_size = workload->queries.item_size};
    if (room == NULL || !array_append(&queries, workload->queries.items, workload->queries.count, NULL)) {
        room_free(room);
        return NULL;
    }
    Workload *changed = workload_new(workload->problem, room, workload->scale, queries);
    change_queries(changed, change, first, count);
    return changed;
}

// NULL if that changes none.
static Workload *with_changed_queries(const Workload *workload, Change *change, size_t first, size_t count) {
    g_autoptr(Workload) copy = workload_slice(workload, 0, workload->queries.count);
    change_queries(copy, change, first, count);
    const size_t size = copy->queries.count * copy->queries.item_size;
    return size > 0 && memcmp(copy->queries.items, workload->queries.items, size) != 0 ? g_steal_pointer(&copy) : NULL;
}

static int32_t resolution_of(const QueryField *fields, const void *query) {
    for (const QueryField *field = fields, *end = fields + fields_count(fields); field < end; field++) {
        if (field->meaning == MEANS_RESOLUTION && field_counts(field, query)) {
            return field_get(field, query);
        }
    }
    return 1;
}

// Moves what lies beyond the removed rows or columns along with the pixels there.
static void close_gap(const QueryField *fields, Meaning axis, int32_t first, int32_t count, void *query) {
    const int32_t scale = resolution_of(fields, query);
    for (const QueryField *field = fields, *end = fields + fields_count(fields); field < end; field++) {
        if (field->meaning == axis && field_counts(field, query) && field_get(field, query) > first * scale) {
            field_set(field, query, MAX(MAX(field_get(field, query) - count * scale, first * scale), field->low));
        }
    }
}

static void close_rows(const Workload *workload, int32_t first, int32_t count, void *query) {
    close_gap(fields_of(workload), MEANS_Y, first, count, query);
}

static void close_columns(const Workload *workload, int32_t first, int32_t count, void *query) {
    close_gap(fields_of(workload), MEANS_X, first, count, query);
}

static Room *cut(const iso_mask *mask, int32_t first, int32_t columns, int32_t rows) {
    Room *room = room_new(mask->width - columns, mask->height - rows, NULL);
    for (int32_t y = 0; room != NULL && y < room->mask.height; y++) {
        const uint8_t *source = iso_mask_row(mask, y < first ? y : y + rows);
        const int32_t kept = columns > 0 ? first : 0;
        memcpy(room_row(room, y), source, (size_t)kept);
        memcpy(room_row(room, y) + kept, source + kept + columns, (size_t)(room->mask.width - kept));
    }
    return room;
}

static size_t count_rows(const Workload *workload) {
    return (size_t)room_of(workload)->mask.height;
}

static Workload *cut_rows(const Workload *workload, size_t first, size_t count) {
    return with_room(workload, cut(mask_of(workload), (int32_t)first, 0, (int32_t)count), close_rows, first, count);
}

static size_t count_columns(const Workload *workload) {
    return (size_t)room_of(workload)->mask.width;
}

static Workload *cut_columns(const Workload *workload, size_t first, size_t count) {
    return with_room(workload, cut(mask_of(workload), (int32_t)first, (int32_t)count, 0), close_columns, first, count);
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
    return changed ? with_room(workload, g_steal_pointer(&room), NULL, 0, 0) : NULL;
}

static Workload *block_pixels(const Workload *workload, size_t first, size_t count) {
    return repaint(workload, first, count, 0);
}

// So that a value other than white remains only where it matters.
static Workload *whiten_pixels(const Workload *workload, size_t first, size_t count) {
    return repaint(workload, first, count, UINT8_MAX);
}

static void scale_down(const Workload *workload, int32_t first, int32_t divisor, void *query) {
    (void)first;
    const QueryField *fields = fields_of(workload);
    for (const QueryField *field = fields, *end = fields + fields_count(fields); field < end; field++) {
        if (field->meaning >= MEANS_X && field->meaning <= MEANS_DISTANCE && field_counts(field, query)) {
            const int32_t value = field_get(field, query);
            // A distance of 0 switches its option off.
            const int32_t least = field->meaning == MEANS_DISTANCE ? MIN(value, 1) : field->low;
            field_set(field, query, MAX(value / divisor, least));
        }
    }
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
    return with_room(workload, room, scale_down, 0, 2);
}

// From the back, as a switch comes before the fields that it makes count.
static void reset_fields(const Workload *workload, int32_t first, int32_t count, void *query) {
    for (int32_t i = first + count - 1; i >= first; i--) {
        const QueryField *field = &fields_of(workload)[i];
        if (field->meaning == MEANS_RESOLUTION && field_counts(field, query)) {
            scale_down(workload, 0, field_get(field, query), query);
            field_set(field, query, 1);
        } else if (field->flag.name != NULL && field_counts(field, query)) {
            field_set(field, query, field->usual);
        }
    }
}

static size_t count_fields(const Workload *workload) {
    return fields_count(fields_of(workload));
}

static Workload *drop_options(const Workload *workload, size_t first, size_t count) {
    return with_changed_queries(workload, reset_fields, first, count);
}

// Each part moves a start towards the mask by a power of two, the largest first: the x bits, then the y bits.
static void approach_mask(const Workload *workload, int32_t first, int32_t count, void *query) {
    const Updates *updates = workload->problem->updates;
    const iso_mask *mask = mask_of(workload);
    const int32_t scale = resolution_of(fields_of(workload), query);
    for (int32_t part = first; part < first + count && (updates == NULL || !updates->is_update(query)); part++) {
        const QueryField *field = &fields_of(workload)[part / START_BITS];
        const int32_t value = field_get(field, query);
        const int32_t last = (field->meaning == MEANS_X ? mask->width : mask->height) * scale - 1;
        const int32_t stride = 1 << (START_BITS - 1 - part % START_BITS);
        field_set(field, query, value + stride <= 0 ? value + stride : value - stride >= last ? value - stride : value);
    }
}

static size_t count_start_bits(const Workload *workload) {
    (void)workload;
    return 2 * START_BITS;
}

static Workload *move_starts(const Workload *workload, size_t first, size_t count) {
    return with_changed_queries(workload, approach_mask, first, count);
}

const Reduction room_reductions[] = {
    {count_fields, drop_options},    {count_one, halve},
    {count_rows, cut_rows},          {count_columns, cut_columns},
    {count_walkable, block_pixels},  {count_start_bits, move_starts},
    {count_walkable, whiten_pixels}, {NULL, NULL},
};

const CaseKind room_cases = {.draw = draw, .reductions = room_reductions};
