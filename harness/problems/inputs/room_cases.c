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

// In the order of trying.
enum {
    DROP_OPTIONS,
    HALVE, // keeps proportions, which cutting rows or columns does not
    CUT_ROWS,
    CUT_COLUMNS,
    BLOCK_PIXELS,
    MOVE_STARTS,
    WHITEN_PIXELS, // so that a value other than white remains only where it matters
    WAYS,
};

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

// Gives a range of the walkable pixels, counted by rows, another value.
static Room *repaint(const Room *old, size_t first, size_t count, uint8_t value) {
    g_autoptr(Room) room = room_copy(old, NULL);
    bool changed = false;
    for (size_t i = 0, rank = 0; room != NULL && i < room_area(room) && rank < first + count; i++) {
        if (room->pixels[i] != 0 && rank++ >= first) {
            changed = changed || room->pixels[i] != value;
            room->pixels[i] = value;
        }
    }
    return changed ? g_steal_pointer(&room) : NULL;
}

static Room *halve(const iso_mask *mask) {
    Room *room =
        mask->width > 1 || mask->height > 1 ? room_new((mask->width + 1) / 2, (mask->height + 1) / 2, NULL) : NULL;
    for (int32_t y = 0; room != NULL && y < mask->height; y++) {
        uint8_t *target = room_row(room, y / 2);
        const uint8_t *source = iso_mask_row(mask, y);
        for (int32_t x = 0; x < mask->width; x++) {
            target[x / 2] = MAX(target[x / 2], source[x]);
        }
    }
    return room;
}

static Room *reduce_room(const Room *room, unsigned way, size_t first, size_t count) {
    if (way == CUT_ROWS || way == CUT_COLUMNS) {
        return cut(&room->mask, (int32_t)first, way == CUT_COLUMNS ? (int32_t)count : 0,
                   way == CUT_ROWS ? (int32_t)count : 0);
    }
    return way == HALVE ? halve(&room->mask) : repaint(room, first, count, way == BLOCK_PIXELS ? 0 : UINT8_MAX);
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

static void scale_down(const QueryField *fields, int32_t divisor, void *query) {
    for (const QueryField *field = fields, *end = fields + fields_count(fields); field < end; field++) {
        if (field->meaning >= MEANS_X && field->meaning <= MEANS_DISTANCE && field_counts(field, query)) {
            const int32_t value = field_get(field, query);
            // A distance of 0 switches its option off.
            const int32_t least = field->meaning == MEANS_DISTANCE ? MIN(value, 1) : field->low;
            field_set(field, query, MAX(value / divisor, least));
        }
    }
}

// From the back, as a switch comes before the fields that it makes count.
static void reset_fields(const QueryField *fields, int32_t first, int32_t count, void *query) {
    for (int32_t i = first + count - 1; i >= first; i--) {
        const QueryField *field = &fields[i];
        if (field->meaning == MEANS_RESOLUTION && field_counts(field, query)) {
            scale_down(fields, field_get(field, query), query);
            field_set(field, query, 1);
        } else if (field->flag.name != NULL && field_counts(field, query)) {
            field_set(field, query, field->usual);
        }
    }
}

// Each part moves a start towards the mask by a power of two, the largest first: the x bits, then the y bits.
static void approach_mask(const Workload *workload, int32_t first, int32_t count, void *query) {
    const Updates *updates = workload->problem->updates;
    const QueryField *fields = workload->problem->queries->fields;
    const iso_mask *mask = mask_of(workload);
    const int32_t scale = resolution_of(fields, query);
    for (int32_t part = first; part < first + count && (updates == NULL || !updates->is_update(query)); part++) {
        const QueryField *field = &fields[part / START_BITS];
        const int32_t value = field_get(field, query);
        const int32_t last = (field->meaning == MEANS_X ? mask->width : mask->height) * scale - 1;
        const int32_t stride = 1 << (START_BITS - 1 - part % START_BITS);
        field_set(field, query, value + stride <= 0 ? value + stride : value - stride >= last ? value - stride : value);
    }
}

static void reduce_query(const Workload *workload, unsigned way, int32_t first, int32_t count, void *query) {
    const QueryField *fields = workload->problem->queries->fields;
    if (way == DROP_OPTIONS) {
        reset_fields(fields, first, count, query);
    } else if (way == HALVE) {
        scale_down(fields, 2, query);
    } else if (way == CUT_ROWS || way == CUT_COLUMNS) {
        close_gap(fields, way == CUT_ROWS ? MEANS_Y : MEANS_X, first, count, query);
    } else if (way == MOVE_STARTS) {
        approach_mask(workload, first, count, query);
    }
}

static size_t count_parts(const Workload *workload, unsigned way) {
    const size_t parts[WAYS] = {[DROP_OPTIONS] = fields_count(workload->problem->queries->fields),
                                [HALVE] = 1,
                                [CUT_ROWS] = (size_t)mask_of(workload)->height,
                                [CUT_COLUMNS] = (size_t)mask_of(workload)->width,
                                [MOVE_STARTS] = 2 * (size_t)START_BITS};
    return way == BLOCK_PIXELS || way == WHITEN_PIXELS ? room_count_walkable(workload->input) : parts[way];
}

static Workload *reduce(const Workload *workload, unsigned way, size_t first, size_t count) {
    g_autoptr(Workload) copy = workload_copy(workload);
    for (size_t i = 0; i < copy->queries.count; i++) {
        reduce_query(workload, way, (int32_t)first, (int32_t)count, (void *)workload_query(copy, i));
    }
    if (way == DROP_OPTIONS || way == MOVE_STARTS) {
        const size_t size = copy->queries.count * copy->queries.item_size;
        return size > 0 && memcmp(copy->queries.items, workload->queries.items, size) != 0 ? g_steal_pointer(&copy)
                                                                                           : NULL;
    }
    Room *room = reduce_room(workload->input, way, first, count);
    return room != NULL ? workload_with_input(copy, room) : NULL;
}

const Reductions room_reductions = {WAYS, count_parts, reduce};
const CaseKind room_cases = {.draw = draw, .reductions = &room_reductions};
