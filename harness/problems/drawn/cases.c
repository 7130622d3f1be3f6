// Random cases, and the way from a failing one to a simple one.
#include "harness/problems/drawn/drawn.h"
#include "harness/problems/values.h"

enum {
    SMALL_SIZE = 100,
    SMALL_ROOM_AREA = 1000,
    MOST_QUERY_BYTES = 1 << 20,
    MOST_READERS_WAYS = 16,
    USUAL_GUIDED_SIZE = 32,
};

// Takes over the input. Either may be NULL with an error.
static Workload *with_queries(DrawnInput *input, Call call, iso_bytes given, GError **error) {
    if (input == NULL) {
        return NULL;
    }
    const double scale = input->read != NULL ? input->read->scale : 1;
    g_autoptr(Workload) workload = workload_new(&input->definition->problem, input, scale, ARRAY_OF(Extent));
    int64_t *room = call.mode == DRAW_HARD ? &(int64_t){MOST_QUERY_BYTES} : NULL;
    return drawn_add_queries(workload, call, given, room, error) ? g_steal_pointer(&workload) : NULL;
}

static Workload *or_give_up(Workload *workload, GError *const *error) {
    if (workload == NULL) {
        drawn_give_up(*error);
    }
    return workload;
}

static bool has_input(const Definition *definition) {
    return definition->about->draw_input != NULL || definition->reader != NULL;
}

static DrawnInput *random_input(Definition *definition, Random *random, uint32_t number, GError **error) {
    const Problem *reader = definition->reader;
    if (reader == NULL) {
        const int64_t classic = classic_case_size(number, definition->about->largest_size);
        const int64_t size = classic > 0 ? classic : random_case_size(random, number, definition->about->largest_size);
        return drawn_input_of_size(definition, size, DRAW_HARD, random_next(random), error);
    }
    g_autoptr(Workload) drawn = reader->cases->draw(reader, random, number);
    return drawn_input_read(definition, workload_slice(drawn, 0, MIN(drawn->queries.count, 1)), error);
}

static Workload *draw(const Problem *problem, Random *random, uint32_t number) {
    Definition *definition = problem->definition;
    g_autoptr(GError) error = NULL;
    DrawnInput *input = random_input(definition, random, number, &error);
    const int64_t size = input != NULL ? input->size : 0;
    uint32_t count = size <= SMALL_SIZE || has_input(definition) ? 16 : 3;
    count = definition->about->reads == ISO_READS_ROOM ? (size <= SMALL_ROOM_AREA ? 128 : 32) : count;
    count = definition->about->most_queries > 0 ? MIN(count, definition->about->most_queries) : count;
    const Call call = {.mode = DRAW_HARD, .seed = random_next(random), .count = count};
    return or_give_up(with_queries(input, call, (iso_bytes){NULL, 0}, &error), &error);
}

// The first bytes choose among the random inputs, or else the size, and the rest are the query's values.
static Workload *from_bytes(const Problem *problem, const uint8_t *bytes, size_t size) {
    Definition *definition = problem->definition;
    uint32_t seed = 0;
    const size_t head = has_input(definition) ? sizeof seed : 1;
    if (size <= head) {
        return NULL;
    }
    memcpy(&seed, bytes, head);
    g_autoptr(GError) error = NULL;
    DrawnInput *input = NULL;
    if (definition->about->reads == ISO_READS_BYTES) {
        input = drawn_input_read(definition, definition->reader->cases->from_bytes(definition->reader, bytes, size),
                                 &error);
    } else if (has_input(definition)) {
        input = random_input(definition, &(Random){seed}, seed % 128, &error);
    } else {
        // Mostly small, as a search needs many cases.
        const int64_t wanted = *bytes < 248 ? USUAL_GUIDED_SIZE : USUAL_GUIDED_SIZE << (*bytes % 8);
        input = drawn_input_of_size(definition, MIN(definition->about->largest_size, wanted), DRAW_EXACT, 0, &error);
    }
    const Call call = {.mode = DRAW_RAW, .count = 1};
    return or_give_up(with_queries(input, call, (iso_bytes){bytes + head, size - head}, &error), &error);
}

// ---- Shrinking. The first ways are those of an input that was read, and the last are edits of the record.

// The input's set, and then each query's.
static void record_workload(const Workload *workload, GByteArray *record) {
    for (size_t i = 0; i <= workload->queries.count; i++) {
        const iso_bytes set = drawn_set(workload->input, i > 0 ? workload_query(workload, i - 1) : NULL);
        g_byte_array_append(record, set.data, (guint)set.size);
    }
}

static size_t count_parts(const Workload *workload, unsigned way) {
    if (way >= MOST_READERS_WAYS) {
        return edits_count(workload, record_workload, way - MOST_READERS_WAYS);
    }
    const Workload *read = drawn_input(workload)->read;
    const Reductions *reductions = read != NULL ? read->problem->cases->reductions : NULL;
    return reductions != NULL && way < reductions->ways ? reductions->count_parts(read, way) : 0;
}

// Copies the drawn pixels and corners of a record to `points`, or else back from there.
static void exchange_points(const GByteArray *record, Array *points, bool back) {
    size_t taken = 0;
    for (iso_bytes rest = bytes_of_array(record); rest.size > 0;) {
        Choice x;
        choice_take(&rest, &x);
        Choice y = x;
        if (x.kind == CHOICE_X) {
            choice_take(&rest, &y);
        }
        const size_t apart = x.kind == CHOICE_RECT;
        for (size_t i = 0; (x.kind == CHOICE_X || apart) && i + apart < MIN(x.count, y.count); i += 1 + apart) {
            if (!back) {
                const iso_point point = {(int32_t)choice_integer(&x, i), (int32_t)choice_integer(&y, i + apart)};
                array_append(points, &point, 1, NULL);
            } else if (taken < points->count) {
                choice_set_integer(&x, i, ARRAY_AT(points, iso_point, taken).x);
                choice_set_integer(&y, i + apart, ARRAY_AT(points, iso_point, taken++).y);
            }
        }
    }
}

// The drawn pixels are a room's queries meanwhile, and so move as its rows and columns are cut.
static Workload *reduce_read(const DrawnInput *input, unsigned way, size_t first, size_t count, GByteArray *record) {
    const Reductions *reductions = input->read->problem->cases->reductions;
    if (drawn_room(input) == NULL) {
        return reductions->apply(input->read, way, first, count);
    }
    Array points = ARRAY_OF(iso_point);
    exchange_points(record, &points, false);
    g_autoptr(Workload) room = workload_with_queries(input->read, points);
    Workload *reduced = reductions->apply(room, way, first, count);
    if (reduced != NULL) {
        exchange_points(record, &reduced->queries, true);
    }
    return reduced;
}

// The generator runs again on the changed record, so that the result is a case that it could have drawn. Takes over
// `read`; with NULL, what was read stays.
static Workload *redraw_near(const Workload *workload, Workload *read, const GByteArray *record, Turns dropped) {
    const DrawnInput *old = workload->input;
    read = read == NULL && old->read != NULL ? workload_copy(old->read) : read;
    iso_bytes sets = bytes_of_array(record);
    const iso_bytes own = choices_take(&sets);
    g_autoptr(GError) error = NULL;
    DrawnInput *input = drawn_input_new(old->definition, read, DRAW_NEAR, 0, own, &error);
    const Call call = {.mode = DRAW_NEAR, .count = (uint32_t)workload->queries.count, dropped};
    Workload *redrawn = with_queries(input, call, sets, &error);
    if (redrawn == NULL) {
        warn_user("while shrinking: %s", error->message);
    }
    return redrawn;
}

static Workload *reduce(const Workload *workload, unsigned way, size_t first, size_t count) {
    const Turns none = {.count = 0};
    Turns dropped = none;
    g_autoptr(GByteArray) record = NULL;
    if (way < MOST_READERS_WAYS) {
        record_workload(workload, record = g_byte_array_new());
        Workload *read = reduce_read(workload->input, way, first, count, record);
        return read != NULL ? redraw_near(workload, read, record, none) : NULL;
    }
    record = edits_apply(workload, record_workload, way - MOST_READERS_WAYS, first, count, &dropped);
    g_autoptr(Workload) redrawn = record != NULL ? redraw_near(workload, NULL, record, dropped) : NULL;
    if (redrawn != NULL && dropped.count > 0) { // what is left of the turns has not been drawn as it stands yet
        record_workload(redrawn, g_byte_array_set_size(record, 0));
        workload_free(redrawn);
        redrawn = redraw_near(workload, NULL, record, none);
    }
    return redrawn != NULL && is_simpler(redrawn, workload, record_workload) ? g_steal_pointer(&redrawn) : NULL;
}

const CaseKind drawn_cases = {.draw = draw,
                              .from_bytes = from_bytes,
                              .reductions = &(const Reductions){MOST_READERS_WAYS + EDIT_BANDS, count_parts, reduce}};
