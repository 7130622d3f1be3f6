// Judging, writing, reading and showing answers: by the problem's own functions, or else by their element.
#include "datasets/common/csv_table.h"
#include "harness/problems/drawn/drawn.h"
#include "harness/problems/drawn/elements.h"

enum {
    MOST_STEADINESS_CHECKS = 16,
    LONGEST_ROW = 200,
    PRINTED_BYTES_A_CALL = 1 << 17,
};

static const Description *about_of(const Workload *workload) {
    return &drawn_input(workload)->definition->about;
}

static Block block_of(const Answers *answers, size_t query) {
    const Answer answer = answers != NULL ? answers_at(answers, query) : (Answer){NULL, 0};
    return (Block){answer.bytes, answer.size};
}

static GByteArray *ask(const Workload *workload, Call call, size_t query, Block answer, Block reference,
                       Response *response) {
    g_autoptr(GError) error = NULL;
    call.mode = DRAW_EXACT;
    const Block choices = drawn_record(workload->input, workload_query(workload, query));
    GByteArray *reply = drawn_call(workload->input, call, choices, answer, reference, response, &error);
    if (reply == NULL) {
        drawn_give_up(error);
    }
    return reply;
}

static GByteArray *ask_judge(const Comparison *comparison, size_t query, Response *response) {
    Call call = {.kind = CALL_JUDGE, .same_bytes = comparison->same_bytes};
    g_strlcpy(call.contract, comparison->contract != NULL ? comparison->contract->name : "exact", sizeof call.contract);
    return ask(comparison->workload, call, query, block_of(comparison->answers, query),
               block_of(comparison->reference, query), response);
}

void drawn_judge(const Comparison *comparison, size_t query, Tally *tally) {
    Definition *definition = drawn_input(comparison->workload)->definition;
    const Answer answer = answers_at(comparison->answers, query);
    const Answer reference = answers_at(comparison->reference, query);
    if (count_differing_bytes(answer, reference) == 0) {
        tally_add(tally, VERDICT_IDENTICAL, 0);
        return;
    }
    Response response;
    // Two variants that were given different arguments are not to blame.
    if (definition->steadiness_checks < MOST_STEADINESS_CHECKS) {
        definition->steadiness_checks++;
        g_byte_array_unref(
            ask(comparison->workload, (Call){.kind = CALL_STEADY}, query, (Block){0}, (Block){0}, &response));
    }
    if (definition->about.judges) {
        g_byte_array_unref(ask_judge(comparison, query, &response));
    } else {
        response.error = elements_error(definition->about.element, answer, reference);
        response.verdict = response.error == 0 ? ISO_TIE : ISO_WORSE;
    }
    static const Verdict verdicts[] = {VERDICT_IDENTICAL, VERDICT_TIE, VERDICT_BETTER, VERDICT_WORSE, VERDICT_INVALID};
    tally_add(tally, verdicts[response.verdict], fabs(response.error));
}

// What the judge says of it; NULL for nothing.
static char *why_of(const Comparison *comparison, size_t query) {
    if (!about_of(comparison->workload)->judges || comparison->answers == NULL ||
        count_differing_bytes(answers_at(comparison->answers, query), answers_at(comparison->reference, query)) == 0) {
        return NULL;
    }
    Response response;
    g_autoptr(GByteArray) why = ask_judge(comparison, query, &response);
    return why->len > 0 ? g_strndup((const char *)why->data, why->len) : NULL;
}

double drawn_quality(const Workload *workload, const Answers *answers, size_t query) {
    Response response;
    g_byte_array_unref(
        ask(workload, (Call){.kind = CALL_QUALITY}, query, block_of(answers, query), (Block){0}, &response));
    return response.error;
}

// A line for each of some answers from *next on, which moves past them.
static GByteArray *print_some(const Workload *workload, const Answers *answers, size_t *next, size_t end) {
    g_autoptr(GByteArray) queries = g_byte_array_new();
    g_autoptr(GArray) padded = g_array_new(TRUE, TRUE, 1);
    g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (; *next < end && queries->len + padded->len < PRINTED_BYTES_A_CALL; ++*next) {
        const Block record = drawn_record(workload->input, workload_query(workload, *next));
        const Answer answer = answers_at(answers, *next);
        g_byte_array_append(queries, record.bytes, (guint)record.size);
        g_array_append_vals(padded, answer.bytes, (guint)answer.size);
        g_array_set_size(padded, (guint)padded_size(padded->len));
        g_array_append_val(sizes, answer.size);
    }
    g_autoptr(GError) error = NULL;
    Response response;
    GByteArray *lines = drawn_call(workload->input, (Call){CALL_PRINT, DRAW_EXACT, .count = sizes->len},
                                   (Block){queries->data, queries->len}, (Block){padded->data, padded->len},
                                   (Block){sizes->data, sizes->len * sizeof(size_t)}, &response, &error);
    if (lines == NULL) {
        drawn_give_up(error);
    }
    return lines;
}

static const char *columns_of(const Description *about) {
    return about->prints || about->parses ? about->answer_columns : "answer";
}

bool drawn_write_answers(const Workload *workload, const Answers *answers, FILE *stream, GError **error) {
    (void)error;
    const Description *about = about_of(workload);
    fprintf(stream, "%s\n", about->prints ? about->answer_columns : "answer");
    for (size_t query = 0; query < answers_count(answers);) {
        if (about->prints) {
            g_autoptr(GByteArray) lines = print_some(workload, answers, &query, answers_count(answers));
            fwrite(lines->data, 1, lines->len, stream);
        } else {
            g_autoptr(Choices) values = elements_as_choices(about->element, answers_at(answers, query++));
            g_autofree char *field = choice_to_field(values->pdata[0]);
            fprintf(stream, "%s\n", *field != '\0' ? field : "\"\"");
        }
    }
    return true;
}

typedef struct Reading {
    const Workload *workload;
    Answers *answers;
    size_t columns;
} Reading;

static bool read_row(const CsvRow *row, void *user, GError **error) {
    const Reading *reading = user;
    const Description *about = about_of(reading->workload);
    if (!about->parses) {
        return elements_parse(about->element, csv_text(row, 0), reading->answers, error);
    }
    g_autoptr(GString) fields = g_string_new(NULL);
    for (size_t i = 0; i < reading->columns; i++) {
        g_string_append_c(g_string_append(fields, csv_text(row, i)), '\0');
    }
    Response response;
    g_autoptr(GByteArray) answer =
        ask(reading->workload, (Call){.kind = CALL_PARSE}, 0, (Block){fields->str, fields->len}, (Block){0}, &response);
    return response.verdict == ISO_INVALID
               ? FAIL(error, "that is no answer of the form %s", about->answer_columns)
               : answers_append(reading->answers, (Answer){answer->data, answer->len}, error);
}

bool drawn_read_answers(const Workload *workload, const char *output, size_t length, Answers *answers, GError **error) {
    const Description *about = about_of(workload);
    if (about->prints && !about->parses) {
        drawn_give_up(
            g_error_new(G_FILE_ERROR, 0, "%s has no .parse_answer, which --command needs", workload->problem->name));
    }
    g_autofree char *header = g_ascii_strdown(columns_of(about), -1);
    g_auto(GStrv) columns = g_strsplit(header, ",", -1);
    const CsvLayout layout = {(const char *const *)columns, g_strv_length(columns), true, read_row};
    return csv_read_text("output", output, length, &layout, &(Reading){workload, answers, layout.required}, error);
}

// ---- A case for people: its values by name, both answers, and what the problem paints of them

static void append_choices(GString *text, const DrawnInput *input, const void *query, const char *end) {
    g_autoptr(Choices) choices = drawn_choices(input, query);
    for (guint i = 0; i < choices->len; i++) {
        const Choice *choice = choices->pdata[i];
        g_autofree char *values = choice_describe(choice);
        if (!g_str_equal(choice->name, SIZE_CHOICE) && (choice->kind != CHOICE_RECT || choice->values->len > 0)) {
            g_string_append_printf(text, "%s = %s%s", choice->name, values, choice->kind == CHOICE_X ? ", " : end);
        }
    }
}

char *drawn_describe_query(const void *input, const void *query) {
    GString *text = g_string_new(NULL);
    append_choices(text, input, query, "; ");
    return g_string_free(g_string_truncate(text, text->len - MIN(text->len, 2)), FALSE);
}

void drawn_sketch_input(const Workload *workload, const Marks *marks, GString *text) {
    const DrawnInput *input = workload->input;
    if (input->read != NULL) {
        g_autoptr(Marks) none = marks_new();
        input->read->problem->kind->sketch(input->read, drawn_room(input) != NULL ? marks : none, text);
    }
    append_choices(text, input, NULL, "\n");
}

static Spot spot_of_choices(const Choice *x, const Choice *y, size_t x_index, size_t y_index) {
    return (Spot){(double)choice_integer(x, x_index), (double)choice_integer(y, y_index), 0};
}

void drawn_mark(const Comparison *comparison, size_t query, Marks *marks) {
    const Workload *workload = comparison->workload;
    g_autoptr(Choices) choices = drawn_choices(workload->input, workload_query(workload, query));
    for (guint i = 0; i < choices->len; i++) {
        const Choice *choice = choices->pdata[i];
        for (guint at = 0; choice->kind == CHOICE_X && at < choice->values->len; at++) {
            const Spot pixel = spot_of_choices(choice, choices->pdata[i + 1], at, at);
            marks_add(marks, (Marker){MARK_DOT, INK_QUERY, .to = pixel, .letter = g_ascii_toupper(choice->name[0])});
        }
        for (guint at = 0; choice->kind == CHOICE_RECT && at + 4 <= choice->values->len; at += 4) {
            marks_add(marks, (Marker){MARK_BOX, INK_RECTANGLE, spot_of_choices(choice, choice, at, at + 1),
                                      .to = spot_of_choices(choice, choice, at + 2, at + 3)});
        }
    }
    for (Ink ink = INK_REFERENCE; drawn_input(workload)->definition->about.paints && ink <= INK_VARIANT; ink++) {
        const Answers *answers = side_of(comparison, ink);
        Response response;
        g_autoptr(GByteArray) strokes = answers != NULL ? ask(workload, (Call){.kind = CALL_PAINT}, query,
                                                              block_of(answers, query), (Block){0}, &response)
                                                        : g_byte_array_new();
        double ends[4];
        for (size_t at = 0; at + sizeof ends <= strokes->len; at += sizeof ends) {
            memcpy(ends, strokes->data + at, sizeof ends);
            if (fabs(ends[0]) + fabs(ends[1]) + fabs(ends[2]) + fabs(ends[3]) < 1e15) {
                marks_add(marks, (Marker){MARK_LINE, ink, {ends[0], ends[1], 0}, .to = {ends[2], ends[3], 0}});
            }
        }
    }
}

static void sketch_row(const Workload *workload, const char *name, const Answers *answers, GString *text) {
    if (answers != NULL) {
        g_autoptr(GByteArray) row = print_some(workload, answers, &(size_t){0}, 1);
        g_string_append_printf(text, "%s: %.*s%s\n", name, (int)MIN(row->len - 1, LONGEST_ROW), (const char *)row->data,
                               row->len - 1 > LONGEST_ROW ? " ..." : "");
    }
}

void drawn_explain(const Comparison *comparison, GString *text) {
    const Workload *workload = comparison->workload;
    const Description *about = &drawn_input(workload)->definition->about;
    append_choices(text, workload->input, workload_query(workload, 0), "\n");
    if (about->prints) {
        g_string_append_printf(text, "As %s:\n", about->answer_columns);
        sketch_row(workload, comparison->reference_name, comparison->reference, text);
        sketch_row(workload, comparison->variant_name, comparison->answers, text);
    } else {
        elements_sketch(about->element, comparison, text);
    }
    g_autofree char *why = why_of(comparison, 0);
    if (why != NULL) {
        g_string_append_printf(text, "The judge says: %s\n", why);
    }
}
