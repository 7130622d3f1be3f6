// Calls to the stage, and the inputs and queries that they make.
#include "harness/problems/drawn/drawn.h"
#include "harness/system/terminal.h"

#define LEAST_TIMEOUT 10.0
#define TIMEOUT_PER_BYTE 1e-6

enum {
    QUERIES_A_CALL = 256,
    EXIT_BROKEN_PROBLEM = 2, // as for any bad input
};

static void blame(const Definition *definition, CallKind kind, const char *detail, GError **error) {
    static const char *const parts[] = {
        [CALL_DESCRIBE] = "definition", [CALL_INPUT] = "generator",     [CALL_QUERIES] = "generator",
        [CALL_JUDGE] = "judge",         [CALL_PRINT] = ".print_answer", [CALL_PAINT] = ".paint",
        [CALL_PARSE] = ".parse_answer", [CALL_QUALITY] = ".quality"};
    set_error(error, "%s: the %s of %s %s", definition->source, parts[kind], definition->problem.name, detail);
}

GByteArray *definition_call(Definition *definition, const Block *blocks, size_t count, Response *response,
                            GError **error) {
    const CallKind kind = ((const Call *)blocks[0].bytes)->kind;
    g_autoptr(GByteArray) reply = NULL;
    if (definition->is_here) {
        reply = g_byte_array_new();
        definition->problem.calls.serve(&definition->problem, blocks, reply);
    } else {
        definition->channel.timeout = LEAST_TIMEOUT;
        for (size_t i = 0; i < count; i++) {
            definition->channel.timeout += TIMEOUT_PER_BYTE * (double)blocks[i].size;
        }
        reply = service_call(&definition->channel, &definition->problem, blocks, count);
    }
    if (reply == NULL || reply->len < sizeof *response) {
        definition->input_on_stage = 0;
        blame(definition, kind, reply == NULL ? definition->channel.fault.detail : "cannot be loaded", error);
        return NULL;
    }
    memcpy(response, reply->data + reply->len - sizeof *response, sizeof *response);
    g_byte_array_set_size(reply, reply->len - (guint)sizeof *response);
    const Complaint *complaint = &response->complaint;
    if (complaint->of_generator || (unsigned)response->verdict > ISO_INVALID) {
        blame(definition, kind, complaint->of_generator ? complaint->text : "gives a verdict of no known kind", error);
        return NULL;
    }
    return g_steal_pointer(&reply);
}

void drawn_give_up(const GError *error) {
    progress_clear();
    print_notice("error", error->message);
    exit(EXIT_BROKEN_PROBLEM);
}

size_t drawn_pack(const void *data, Block blocks[MAX_BLOCKS]) {
    const DrawnInput *input = data;
    Block read[MAX_BLOCKS] = {{NULL, 0}};
    const size_t count = input->read != NULL ? input->read->problem->kind->pack(input->read->input, read) : 1;
    g_assert(BLOCK_MORE_READ + count - 1 <= MAX_BLOCKS);
    blocks[0] = read[0];
    blocks[BLOCK_HEADER] = (Block){&input->header, sizeof input->header};
    blocks[BLOCK_RECORD] = (Block){input->record->data, input->record->len};
    memcpy(blocks + BLOCK_MORE_READ, read + 1, (count - 1) * sizeof *read);
    return BLOCK_MORE_READ + count - 1;
}

static GByteArray *put_on_stage(const DrawnInput *input, DrawMode mode, uint64_t seed, Response *response,
                                GError **error) {
    const Call call = {.kind = CALL_INPUT, .mode = mode, .seed = seed};
    Block blocks[MAX_BLOCKS + 1] = {{&call, sizeof call}};
    const size_t count = drawn_pack(input, blocks + 1);
    blocks[1 + BLOCK_RECORD].size = input->own_size;
    input->definition->input_on_stage = input->number;
    return definition_call(input->definition, blocks, 1 + count, response, error);
}

GByteArray *drawn_call(const DrawnInput *input, Call call, Operands operands, Response *response, GError **error) {
    if (input->definition->input_on_stage != input->number) {
        g_autoptr(GByteArray) same_choices = put_on_stage(input, DRAW_EXACT, 0, response, error);
        if (same_choices == NULL) {
            return NULL;
        }
    }
    const Block blocks[] = {{&call, sizeof call},
                            {operands.sets.data, operands.sets.size},
                            {operands.answer.bytes, operands.answer.size},
                            {operands.reference.bytes, operands.reference.size}};
    return definition_call(input->definition, blocks, G_N_ELEMENTS(blocks), response, error);
}

void drawn_input_free(void *data) {
    DrawnInput *input = data;
    workload_free(input->read);
    g_byte_array_unref(input->record);
    g_free(input);
}

DrawnInput *drawn_input_new(Definition *definition, Workload *read, DrawMode mode, uint64_t seed, iso_bytes set,
                            GError **error) {
    DrawnInput *input = g_new(DrawnInput, 1);
    *input = (DrawnInput){definition, ++definition->inputs_made, .read = read,
                          .record = g_byte_array_append(g_byte_array_new(), set.data, (guint)set.size)};
    input->own_size = input->record->len;
    input->size = read != NULL ? (int64_t)workload_size(read) : 0;
    input->header = (InputHeader){definition->about->reads, (uint32_t)drawn_pack(input, (Block[MAX_BLOCKS]){{NULL, 0}}),
                                  input->size};
    Response response;
    GByteArray *made = put_on_stage(input, mode, seed, &response, error);
    if (made == NULL) {
        drawn_input_free(input);
        return NULL;
    }
    g_byte_array_unref(input->record);
    input->record = made;
    input->own_size = made->len;
    input->used = response.used;
    const Choice size = choices_find(drawn_set(input, NULL), SIZE_CHOICE);
    input->size = size.count > 0 ? choice_integer(&size, 0) : input->size;
    if (response.complaint.text[0] != '\0') {
        set_error(error, "%s", response.complaint.text);
        g_clear_pointer(&input, drawn_input_free);
    }
    return input;
}

DrawnInput *drawn_input_read(Definition *definition, Workload *read, GError **error) {
    return read != NULL ? drawn_input_new(definition, read, DRAW_EXACT, 0, (iso_bytes){NULL, 0}, error) : NULL;
}

DrawnInput *drawn_input_of_size(Definition *definition, int64_t size, DrawMode mode, uint64_t seed, GError **error) {
    g_autoptr(GByteArray) set = g_byte_array_new();
    choice_pack((Choice){SIZE_CHOICE, strlen(SIZE_CHOICE), CHOICE_INTEGER, 1, (uint8_t *)&size}, set);
    return drawn_input_new(definition, NULL, mode, seed, bytes_of_array(set), error);
}

bool drawn_add_queries(Workload *workload, Call call, iso_bytes given, int64_t *room, GError **error) {
    const DrawnInput *input = workload->input;
    Array *queries = &workload->queries;
    const size_t end = queries->count + call.count;
    const bool has_sets = call.mode <= DRAW_NEAR;
    Random seeds = {call.seed};
    call.kind = CALL_QUERIES;
    while (queries->count < end && (room == NULL || *room > 0)) {
        call.count = (uint32_t)MIN(end - queries->count, QUERIES_A_CALL);
        call.seed = random_next(&seeds);
        iso_bytes after = given;
        for (uint32_t i = 0; has_sets && i < call.count; i++) {
            choices_take(&after);
        }
        const Operands operands = {.sets = {given.data, has_sets ? given.size - after.size : given.size}};
        Response response;
        g_autoptr(GByteArray) made = drawn_call(input, call, operands, &response, error);
        if (made == NULL ||
            (made->len > UINT32_MAX / 2 - input->record->len && !FAIL(error, "the queries are too large"))) {
            return false;
        }
        for (iso_bytes sets = bytes_of_array(made); sets.size > 0;) {
            const uint32_t offset = input->record->len + made->len - (uint32_t)sets.size;
            if (!array_append(queries, &(Extent){offset, (uint32_t)choices_take(&sets).size}, 1, error)) {
                return false;
            }
            if (has_sets) {
                choices_take(&given);
            }
        }
        g_byte_array_append(input->record, made->data, made->len);
        if (room != NULL) {
            *room -= (int64_t)response.used;
        }
        if (response.complaint.text[0] != '\0') {
            return FAIL(error, "query %zu: %s", queries->count, response.complaint.text);
        }
    }
    return true;
}
