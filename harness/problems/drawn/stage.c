#include "harness/problems/drawn/stage.h"

#include "harness/problems/inputs/bytes.h"
#include "harness/problems/inputs/map.h"
#include "harness/problems/inputs/network.h"
#include "harness/problems/inputs/room.h"
#include "harness/worker/lane.h"
#include "harness/worker/plugin.h"

enum {
    MOST_BYTES_A_CALL = 1 << 21
};

const Problem *reader_problem(iso_reader reads) {
    static const QueryField xy[] = {{"x", MEANS_X, offsetof(iso_point, x), .low = INT32_MIN},
                                    {"y", MEANS_Y, offsetof(iso_point, y), .low = INT32_MIN},
                                    {0}};
    static const QueryKind pixels = {sizeof(iso_point), .fields = xy};
    static const QueryKind pieces = {.size = sizeof(size_t)};
    static const QueryKind trips = {.size = sizeof(iso_route_query)};
    static const Problem readers[] = {
        [ISO_READS_BYTES] = {.kind = &bytes_kind, .queries = &pieces, .cases = &bytes_cases, .suite = bytes_suite},
        [ISO_READS_ROOM] = {.kind = &room_kind, .queries = &pixels, .cases = &room_cases, .suite = room_suite},
        [ISO_READS_MAP] = {.kind = &map_kind, .queries = &band_queries, .cases = &map_cases, .suite = map_suite},
        [ISO_READS_NETWORK] = {
            .kind = &network_kind, .queries = &trips, .cases = &network_cases, .suite = network_suite}};
    return readers[reads].kind != NULL ? &readers[reads] : NULL;
}

bool stage_load(Stage *stage, const Problem *problem, const char *library, GError **error) {
    const char *const libraries[] = {library, problem->library};
    const iso_problem *code = NULL;
    for (size_t i = 0; code == NULL && i < G_N_ELEMENTS(libraries); i++) {
        const iso_entry *entries = NULL;
        if (libraries[i] != NULL && !plugin_entries(libraries[i], &entries, error)) {
            return false;
        }
        code = entries_problem(entries, problem->name);
    }
    code = code != NULL ? code : entries_problem(isobench_registry, problem->name);
    if (code == NULL) {
        return FAIL(error, "nothing defines the problem %s", problem->name);
    }
    stage->code = *code;
    stage->code.query_size = MAX(code->query_size, 1);
    return true;
}

GPtrArray *description_texts(Description *about) {
    iso_problem *code = &about->code;
    GPtrArray *texts = g_ptr_array_new();
    const char **const own[] = {&code->summary,      &code->answer_columns, &code->unit,
                                &code->quality_name, &code->classic[0],     &code->classic[1]};
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++) {
        list_add(texts, own[i]);
    }
    for (iso_contract *contract = about->contracts; contract < about->contracts + MOST_CONTRACTS; contract++) {
        list_add(texts, &contract->name);
        list_add(texts, &contract->reference);
        list_add(texts, &contract->summary);
        list_add(texts, &contract->deputy);
    }
    for (iso_sample *sample = about->samples; sample < about->samples + MOST_SAMPLES; sample++) {
        list_add(texts, &sample->style);
        list_add(texts, &sample->left_out);
    }
    return texts;
}

// Returns what is wrong with the problem, or "".
static const char *describe(const iso_problem *code, GByteArray *reply) {
    Description about = {.code = *code};
    for (size_t i = 0; code->contracts != NULL && code->contracts[i].name != NULL; i++) {
        if (i == MOST_CONTRACTS) {
            return "has more than 8 contracts";
        }
        about.contracts[i] = code->contracts[i];
    }
    for (size_t i = 0; code->samples != NULL && code->samples[i].style != NULL; i++) {
        if (i == MOST_SAMPLES) {
            return "has more than 16 samples";
        }
        about.samples[i] = code->samples[i];
    }
    g_byte_array_append(reply, (const uint8_t *)&about, sizeof about);
    g_autoptr(GPtrArray) texts = description_texts(&about);
    for (guint i = 0; i < texts->len; i++) {
        const char *text = *(const char **)texts->pdata[i];
        g_byte_array_append(reply, (const uint8_t *)text, text != NULL ? (guint)strlen(text) + 1 : 0);
    }
    return (unsigned)code->reads > ISO_READS_NETWORK || (unsigned)code->element > ISO_DOUBLES
               ? "has a .reads or an .element that this isobench does not know"
           : code->reads != ISO_READS_NOTHING && code->draw_input != NULL ? "has both .reads and .draw_input"
           : code->contracts != NULL && g_strcmp0(about.contracts[0].name, "exact") != 0
               ? "must have the contract \"exact\" first"
           : (code->quality != NULL) != (code->quality_name != NULL)
               ? "needs both .quality and .quality_name, or neither"
           : (code->print_answer != NULL || code->parse_answer != NULL) && code->answer_columns == NULL
               ? "prints or parses answers, but has no .answer_columns"
               : "";
}

static iso_bytes bytes_of(Block block) {
    return (iso_bytes){block.bytes, block.size};
}

// The blocks must last as long as the input.
static void set_input(Stage *stage, const Block *blocks, GByteArray *made) {
    const InputHeader *header = blocks[BLOCK_HEADER].bytes;
    const Problem *reader = reader_problem(header->reads);
    Block read[MAX_BLOCKS] = {blocks[0]};
    memcpy(read + 1, blocks + BLOCK_MORE_READ, (header->block_count - BLOCK_MORE_READ) * sizeof *read);
    g_free(stage->view);
    stage->view = reader != NULL ? reader->kind->unpack(read) : NULL;
    iso_bytes record = bytes_of(blocks[BLOCK_RECORD]);
    stage->drawer.calls.input = stage->view;
    stage->drawer.calls.size = MAX(header->size, 1);
    stage->drawer.mask = header->reads == ISO_READS_ROOM ? stage->view : NULL;
    Drawer *drawer = &stage->drawer;
    drawer_begin(drawer, choices_take(&record));
    if (reader == NULL) {
        drawer->calls.size = iso_draw_int(&drawer->calls, SIZE_CHOICE, 1, INT32_MAX);
        drawer->calls.input = stage->code.draw_input != NULL ? stage->code.draw_input(&drawer->calls) : NULL;
    }
    drawer_end(drawer, made);
}

// Into `query`, or with NULL into new memory.
static void *draw_query(Stage *stage, iso_bytes *sets, void *query, GByteArray *made) {
    Drawer *drawer = &stage->drawer;
    query = query != NULL ? query : drawer_allocate(drawer, stage->code.query_size);
    drawer_begin(drawer, drawer->mode <= DRAW_NEAR ? choices_take(sets) : (iso_bytes){NULL, 0});
    stage->code.draw_query(&drawer->calls, query);
    drawer_end(drawer, made);
    return query;
}

static void take_input(Stage *stage, const Block *given, GByteArray *reply) {
    arena_clear(&stage->arena);
    stage->drawer.arena = &stage->arena;
    Block blocks[MAX_BLOCKS];
    const size_t count = ((const InputHeader *)given[BLOCK_HEADER].bytes)->block_count;
    g_assert(count >= BLOCK_MORE_READ);
    for (size_t i = 0; i < count; i++) {
        void *copy = drawer_allocate(&stage->drawer, given[i].size);
        blocks[i] = (Block){given[i].size > 0 ? memcpy(copy, given[i].bytes, given[i].size) : copy, given[i].size};
    }
    set_input(stage, blocks, reply);
    arena_seal(&stage->arena);
}

static void draw_queries(Stage *stage, const Call *call, iso_bytes given, GByteArray *reply) {
    Drawer *drawer = &stage->drawer;
    drawer->raw = drawer->mode == DRAW_RAW ? given : (iso_bytes){NULL, 0};
    for (uint32_t i = 0; i < call->count && drawer->arena->used < MOST_BYTES_A_CALL && !*drawer->complaint.text; i++) {
        drawer->dropped = call->dropped.count > 0 && call->dropped.query == i ? &call->dropped : NULL;
        draw_query(stage, &given, NULL, reply);
    }
}

static void parse(const iso_problem *code, Block text, iso_output *answer) {
    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    for (size_t at = 0; at < text.size; at += strlen((const char *)text.bytes + at) + 1) {
        list_add(fields, text.bytes + at);
    }
    code->parse_answer((const char *const *)fields->pdata, answer);
}

static void handle_answers(Stage *stage, const Block *blocks, Response *response, GByteArray *reply) {
    const Call *call = blocks[0].bytes;
    const iso_problem *code = &stage->code;
    iso_bytes packed = bytes_of(blocks[1]);
    iso_case about = {sizeof about,        stage->drawer.calls.input, draw_query(stage, &packed, NULL, NULL),
                      bytes_of(blocks[2]), bytes_of(blocks[3]),       call->contract,
                      call->same_bytes};
    if (call->kind == CALL_JUDGE) {
        const iso_verdict verdict = code->judge(&about);
        response->verdict = verdict.kind;
        response->error = verdict.error;
        g_byte_array_append(reply, (const uint8_t *)verdict.why, verdict.why != NULL ? (guint)strlen(verdict.why) : 0);
        return;
    }
    if (call->kind == CALL_QUALITY) {
        response->error = code->quality(&about);
        return;
    }
    Lane lane;
    if (!lane_open(&lane, 0)) {
        g_error("failed to allocate a page");
    }
    if (call->kind == CALL_PARSE) {
        parse(code, blocks[2], &lane.output);
    } else if (call->kind == CALL_PAINT) {
        code->paint(&about, &lane.output);
    }
    g_byte_array_append(reply, lane.output.data, (guint)lane.output.size);
    about.reference = (iso_bytes){NULL, 0};
    for (uint32_t i = 0; call->kind == CALL_PRINT && i < call->count; i++) {
        about.query = i > 0 ? draw_query(stage, &packed, NULL, NULL) : about.query;
        about.answer.size = ((const size_t *)blocks[3].bytes)[i];
        lane.output.size = 0;
        code->print_answer(&about, &lane.output);
        iso_write(&lane.output, "\n", 1);
        g_byte_array_append(reply, lane.output.data, (guint)lane.output.size);
        about.answer.data += padded_size(about.answer.size);
    }
    response->verdict = lane.output.rejected ? ISO_INVALID : ISO_IDENTICAL;
    fence_close(&lane.buffer);
}

void stage_serve(Stage *stage, const Block *blocks, GByteArray *reply) {
    const Call *call = blocks[0].bytes;
    g_auto(Arena) arena = {.used = 0};
    Drawer *drawer = &stage->drawer;
    *drawer = (Drawer){drawer->calls, call->mode, {call->seed}, .mask = drawer->mask, &arena, .names = drawer->names};
    Response response = {.used = 0};
    if (call->kind == CALL_DESCRIBE) {
        Complaint *flaw = &drawer->complaint;
        flaw->of_generator = g_strlcpy(flaw->text, describe(&stage->code, reply), sizeof flaw->text) > 0;
    } else if (call->kind == CALL_INPUT) {
        take_input(stage, blocks + 1, reply);
    } else if (call->kind == CALL_QUERIES) {
        draw_queries(stage, call, bytes_of(blocks[1]), reply);
    } else {
        handle_answers(stage, blocks, &response, reply);
    }
    response.used = drawer->arena->used;
    response.complaint = drawer->complaint;
    drawer->arena = NULL;
    g_byte_array_append(reply, (const uint8_t *)&response, sizeof response);
}

void *stage_unpack(const Block *blocks) {
    return g_memdup2(blocks, ((const InputHeader *)blocks[BLOCK_HEADER].bytes)->block_count * sizeof *blocks);
}

bool stage_redraw(Stage *stage, Arena *arena, Arguments *arguments, GError **error) {
    Drawer *drawer = &stage->drawer;
    *drawer = (Drawer){.mode = DRAW_EXACT, .arena = arena, .names = drawer->names};
    set_input(stage, arguments->input, NULL);
    const uint8_t *record = ((const Block *)arguments->input)[BLOCK_RECORD].bytes;
    const size_t size = stage->code.query_size;
    char *queries = drawer_allocate(drawer, arguments->query_count * size);
    const Extent *sets = (const Extent *)arguments->queries;
    for (size_t i = 0; i < arguments->query_count; i++) {
        draw_query(stage, &(iso_bytes){record + sets[i].offset, sets[i].size}, queries + i * size, NULL);
    }
    *arguments = (Arguments){drawer->calls.input, queries, size, arguments->query_count};
    return drawer->complaint.text[0] == '\0' ||
           FAIL(error, "the generator of %s does not repeat its draws, or is not the same in every plug-in: %s",
                stage->code.name, drawer->complaint.text);
}
