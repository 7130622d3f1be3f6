// Random cases, and the way from a failing one to a simple one.
#include "harness/problems/drawn/drawn.h"
#include "harness/problems/drawn/edits.h"

enum {
    SMALL_SIZE = 100,
    SMALL_ROOM_AREA = 1000,
    MOST_QUERY_BYTES = 1 << 20,
    MOST_SINGLE_PARTS = 4096,
    USUAL_GUIDED_SIZE = 32,
};

// Takes over the input. Either may be NULL with an error.
static Workload *with_queries(DrawnInput *input, double scale, Call call, Block given, GError **error) {
    if (input == NULL) {
        return NULL;
    }
    g_autoptr(Workload) workload = workload_new(&input->definition->problem, input, scale, ARRAY_OF(Record));
    size_t used = 0;
    const size_t most = call.mode == DRAW_HARD ? MOST_QUERY_BYTES : SIZE_MAX;
    return drawn_add_queries(input, call, given, most, &workload->queries, &used, error) ? g_steal_pointer(&workload)
                                                                                         : NULL;
}

static DrawnInput *random_input(Definition *definition, Random *random, uint32_t number, GError **error) {
    const Problem *reader = reader_problem(definition->about.reads);
    if (reader == NULL) {
        const int64_t classic = classic_case_size(number, definition->about.largest_size);
        const int64_t size = classic > 0 ? classic : random_case_size(random, number, definition->about.largest_size);
        return drawn_input_of_size(definition, size, DRAW_HARD, random_next(random), error);
    }
    g_autoptr(Workload) drawn = reader->cases->draw(reader, random, number);
    Workload *read = workload_slice(drawn, 0, MIN(drawn->queries.count, 1));
    return drawn_input_new(definition, read, DRAW_EXACT, 0, NULL, error);
}

static double scale_of(const DrawnInput *input) {
    return input != NULL && input->read != NULL ? input->read->scale : 1;
}

static Workload *draw(const Problem *problem, Random *random, uint32_t number) {
    Definition *definition = problem->definition;
    g_autoptr(GError) error = NULL;
    DrawnInput *input = random_input(definition, random, number, &error);
    const int64_t size = input != NULL ? input->size : 0;
    const bool has_input = definition->about.draws_input || definition->about.reads != ISO_READS_NOTHING;
    uint32_t count = size <= SMALL_SIZE || has_input ? 16 : 3;
    count = definition->about.reads == ISO_READS_ROOM ? (size <= SMALL_ROOM_AREA ? 128 : 32) : count;
    count = definition->about.most_queries > 0 ? MIN(count, definition->about.most_queries) : count;
    const Call call = {.mode = DRAW_HARD, .seed = random_next(random), .count = count};
    Workload *workload = with_queries(input, scale_of(input), call, (Block){0}, &error);
    if (workload == NULL) {
        drawn_give_up(error);
    }
    return workload;
}

// The first bytes choose among the random inputs, or else the size, and the rest are the query's values.
static Workload *from_bytes(const Problem *problem, const uint8_t *bytes, size_t size) {
    Definition *definition = problem->definition;
    const bool has_input = definition->about.draws_input || definition->about.reads != ISO_READS_NOTHING;
    uint32_t seed = 0;
    const size_t head = has_input ? sizeof seed : 1;
    if (size <= head) {
        return NULL;
    }
    memcpy(&seed, bytes, head);
    g_autoptr(GError) error = NULL;
    DrawnInput *input = NULL;
    if (definition->about.reads == ISO_READS_BYTES) {
        const Problem *reader = reader_problem(ISO_READS_BYTES);
        input =
            drawn_input_new(definition, reader->cases->from_bytes(reader, bytes, size), DRAW_EXACT, 0, NULL, &error);
    } else if (has_input) {
        input = random_input(definition, &(Random){seed}, seed % 128, &error);
    } else {
        // Mostly small, as a search needs many cases.
        const int64_t wanted = *bytes < 248 ? USUAL_GUIDED_SIZE : USUAL_GUIDED_SIZE << (*bytes % 8);
        input = drawn_input_of_size(definition, MIN(definition->about.largest_size, wanted), DRAW_EXACT, 0, &error);
    }
    const Call call = {.mode = DRAW_RAW, .count = 1};
    Workload *workload = with_queries(input, scale_of(input), call, (Block){bytes + head, size - head}, &error);
    if (workload == NULL) {
        drawn_give_up(error);
    }
    return workload;
}

// ---- Shrinking. The sets of choices are the input's, and then each query's.

static GPtrArray *sets_of(const Workload *workload) {
    GPtrArray *sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_ptr_array_add(sets, drawn_choices(workload->input, NULL));
    for (size_t i = 0; i < workload->queries.count; i++) {
        g_ptr_array_add(sets, drawn_choices(workload->input, workload_query(workload, i)));
    }
    return sets;
}

// The addresses of the x and the y of each drawn pixel and corner.
static GPtrArray *find_coordinates(const GPtrArray *sets) {
    GPtrArray *found = g_ptr_array_new();
    for (guint set = 0; set < sets->len; set++) {
        const Choices *choices = sets->pdata[set];
        for (guint i = 0; i < choices->len; i++) {
            const Choice *choice = choices->pdata[i];
            const Choice *next = choices->pdata[MIN(i + 1, choices->len - 1)];
            for (guint at = 0; at < choice->values->len; at++) {
                if (choice->kind == CHOICE_RECT || choice->kind == CHOICE_X) {
                    g_ptr_array_add(found, &g_array_index(choice->values, int64_t, at));
                }
                if (choice->kind == CHOICE_X) {
                    g_ptr_array_add(found, &g_array_index(next->values, int64_t, at));
                }
            }
        }
    }
    return found;
}

// The drawn pixels move as a room's rows and columns are cut.
static Workload *reduce_read_input(const DrawnInput *input, const ChoiceEdit *edit, const GPtrArray *sets) {
    const Reduction *reduction = &input->read->problem->cases->reductions[edit->choice];
    if (input->header.reads != ISO_READS_ROOM) {
        return reduction->apply(input->read, edit->first, edit->count);
    }
    g_autoptr(GPtrArray) found = find_coordinates(sets);
    int64_t **coordinates = (int64_t **)found->pdata;
    const size_t count = found->len / 2;
    iso_point *starts = g_new0(iso_point, count + 1);
    for (size_t i = 0; i < count; i++) {
        starts[i] = (iso_point){(int32_t)*coordinates[2 * i], (int32_t)*coordinates[2 * i + 1]};
    }
    g_autoptr(Workload) room = workload_with_queries(input->read, (Array){starts, count, count + 1, sizeof *starts});
    Workload *reduced = reduction->apply(room, edit->first, edit->count);
    for (size_t i = 0; reduced != NULL && i < count; i++) {
        const iso_point start = *(const iso_point *)workload_query(reduced, i);
        *coordinates[2 * i] = start.x;
        *coordinates[2 * i + 1] = start.y;
    }
    return reduced;
}

static const GArray *edits_of(const Workload *workload) {
    DrawnInput *input = (DrawnInput *)workload->input;
    g_autoptr(GBytes) queries = g_bytes_new(workload->queries.items, workload->queries.count * sizeof(Record));
    if (input->edits != NULL && g_bytes_equal(queries, input->edited_queries)) {
        return input->edits;
    }
    g_clear_pointer(&input->edits, g_array_unref);
    g_bytes_unref(input->edited_queries);
    input->edited_queries = g_steal_pointer(&queries);
    input->edits = g_array_new(FALSE, FALSE, sizeof(ChoiceEdit));
    const Reduction *reductions = input->read != NULL ? input->read->problem->cases->reductions : NULL;
    for (guint i = 0; reductions != NULL && reductions[i].apply != NULL; i++) {
        const size_t parts = reductions[i].count_parts(input->read);
        edits_add_ranges(input->edits, (ChoiceEdit){.kind = EDIT_READ_INPUT, .choice = i}, parts);
        for (size_t part = 0; parts > EDITS_FINEST_RANGES && parts <= MOST_SINGLE_PARTS && part < parts; part++) {
            const ChoiceEdit single = {EDIT_READ_INPUT, EDITS_FINEST + 1, 0, i, part, 1};
            g_array_append_val(input->edits, single);
        }
    }
    g_autoptr(GPtrArray) sets = sets_of(workload);
    edits_complete(input->edits, sets);
    return input->edits;
}

// The generator runs again on the changed choices, so that the result is a case that it could have drawn.
static Workload *redraw_near(const Workload *workload, Workload *read, const GPtrArray *sets) {
    g_autoptr(GByteArray) given = g_byte_array_new();
    for (guint i = 1; i < sets->len; i++) {
        choices_pack(sets->pdata[i], given);
    }
    g_autoptr(GError) error = NULL;
    DrawnInput *input = drawn_input_new(drawn_input(workload)->definition, read, DRAW_NEAR, 0, sets->pdata[0], &error);
    const Call call = {.mode = DRAW_NEAR, .count = sets->len - 1};
    Workload *redrawn = with_queries(input, scale_of(input), call, (Block){given->data, given->len}, &error);
    if (redrawn == NULL) {
        warn_user("while shrinking: %s", error->message);
    }
    return redrawn;
}

// Also lowers the count of the loop, if one was drawn before it.
static void drop_turns(const Workload *workload, const ChoiceEdit *edit, GPtrArray *sets) {
    const Choice *leader = ((const Choices *)sets->pdata[edit->set])->pdata[edit->choice];
    const int64_t turns = leader->values->len;
    Call call = {CALL_QUERIES, DRAW_NEAR, .count = 1, .dropped = {.first = (guint)edit->first, (guint)edit->count}};
    g_strlcpy(call.dropped.name, leader->name, sizeof call.dropped.name);
    const Block record = drawn_record(workload->input, workload_query(workload, edit->set - 1));
    Response response;
    g_autoptr(GByteArray) rest = drawn_call(workload->input, call, record, (Block){0}, (Block){0}, &response, NULL);
    if (rest == NULL) {
        return;
    }
    g_ptr_array_unref(sets->pdata[edit->set]);
    const Choices *choices = sets->pdata[edit->set] = choices_unpack(&(iso_bytes){rest->data, rest->len});
    for (guint i = MIN(edit->choice, choices->len); i-- > 0;) {
        Choice *count = choices->pdata[i];
        if (count->kind == CHOICE_INTEGER && count->values->len == 1 && choice_integer(count, 0) == turns) {
            choice_set_integer(count, 0, turns - (int64_t)edit->count);
            return;
        }
    }
}

static Workload *apply_edit(const Workload *workload, const ChoiceEdit *edit) {
    const DrawnInput *input = workload->input;
    g_autoptr(GPtrArray) sets = sets_of(workload);
    Workload *read = NULL;
    if (edit->kind != EDIT_READ_INPUT) {
        if (edit->kind == EDIT_DROP_TURNS) {
            drop_turns(workload, edit, sets);
        } else {
            edit_apply(edit, sets);
        }
        read = input->read != NULL ? workload_slice(input->read, 0, input->read->queries.count) : NULL;
    } else if ((read = reduce_read_input(input, edit, sets)) == NULL) {
        return NULL;
    }
    const bool reads_less = read != NULL &&
                            (read->input != input->read->input || input->header.reads != ISO_READS_ROOM) &&
                            edit->kind == EDIT_READ_INPUT;
    g_autoptr(Workload) redrawn = redraw_near(workload, read, sets);
    if (redrawn == NULL || reads_less) {
        return g_steal_pointer(&redrawn);
    }
    g_autoptr(GPtrArray) before = sets_of(workload);
    g_autoptr(GPtrArray) after = sets_of(redrawn);
    return choices_are_simpler(after, before) ? g_steal_pointer(&redrawn) : NULL;
}

DEFINE_EDIT_REDUCTIONS(drawn_reductions, edits_of, apply_edit);

const CaseKind drawn_cases = {.draw = draw, .from_bytes = from_bytes, .reductions = drawn_reductions};
