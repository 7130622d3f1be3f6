// Judging, writing, reading and showing answers: by the problem's own functions, or else by their element.
#include "datasets/common/csv_table.h"
#include "harness/problems/drawn/drawn.h"

enum {
    LONGEST_ROW = 200,
    PRINTED_BYTES_A_CALL = 1 << 17,
};

static const iso_problem *about_of(const Workload *workload) {
    return drawn_input(workload)->definition->about;
}

static GByteArray *ask(const Workload *workload, Call call, Operands operands, Response *response) {
    g_autoptr(GError) error = NULL;
    GByteArray *reply = drawn_call(workload->input, call, operands, response, &error);
    if (reply == NULL) {
        drawn_give_up(error);
    }
    return reply;
}

static Operands operands_of(const Workload *workload, const Answers *answers, size_t query) {
    return (Operands){drawn_set(workload->input, workload_query(workload, query)),
                      .answer = answers_at(answers, query)};
}

static GByteArray *ask_judge(const Comparison *comparison, size_t query, Response *response) {
    Call call = {CALL_JUDGE, .same_bytes = comparison->same_bytes};
    g_strlcpy(call.contract, comparison->contract != NULL ? comparison->contract->name : "exact", sizeof call.contract);
    Operands operands = operands_of(comparison->workload, comparison->answers, query);
    operands.reference = answers_at(comparison->reference, query);
    return ask(comparison->workload, call, operands, response);
}

// As iso_element defines it; NAN if that has no size.
static double error_of_elements(iso_element element, Answer answer, Answer reference) {
    if (element == ISO_BYTES) {
        return (double)count_differing_bytes(answer, reference);
    }
    const Choice values = choice_of_answer(element, answer);
    const Choice rights = choice_of_answer(element, reference);
    double error = answer.size == reference.size && values.kind != CHOICE_BYTE ? 0 : NAN;
    for (size_t i = 0; !isnan(error) && i < values.count; i++) {
        const double value = choice_real(&values, i);
        const double right = choice_real(&rights, i);
        if (value != right && !(isnan(value) && isnan(right))) {
            const double off = fabs(value - right) / (element == ISO_INT32S ? 1 : fmax(fabs(right), 1));
            error = isfinite(off) ? fmax(error, off) : NAN;
        }
    }
    return error;
}

static void judge(const Comparison *comparison, size_t query, Tally *tally) {
    const iso_problem *about = about_of(comparison->workload);
    const Answer answer = answers_at(comparison->answers, query);
    const Answer reference = answers_at(comparison->reference, query);
    if (count_differing_bytes(answer, reference) == 0) {
        tally_add(tally, VERDICT_IDENTICAL, 0);
        return;
    }
    Response response;
    if (about->judge != NULL) {
        g_byte_array_unref(ask_judge(comparison, query, &response));
    } else {
        response.error = error_of_elements(about->element, answer, reference);
        response.verdict = response.error == 0 ? ISO_TIE : ISO_WORSE;
    }
    static const Verdict verdicts[] = {VERDICT_IDENTICAL, VERDICT_TIE, VERDICT_BETTER, VERDICT_WORSE, VERDICT_INVALID};
    tally_add(tally, verdicts[response.verdict], fabs(response.error));
}

static double quality(const Workload *workload, const Answers *answers, size_t query) {
    Response response;
    g_byte_array_unref(ask(workload, (Call){.kind = CALL_QUALITY}, operands_of(workload, answers, query), &response));
    return response.error;
}

// A line for each of some answers from *next on, which moves past them.
static GByteArray *print_some(const Workload *workload, const Answers *answers, size_t *next, size_t end) {
    g_autoptr(GByteArray) queries = g_byte_array_new();
    g_autoptr(GArray) padded = g_array_new(TRUE, TRUE, 1);
    g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (; *next < end && queries->len + padded->len < PRINTED_BYTES_A_CALL; ++*next) {
        const Operands one = operands_of(workload, answers, *next);
        g_byte_array_append(queries, one.sets.data, (guint)one.sets.size);
        g_array_append_vals(padded, one.answer.bytes, (guint)one.answer.size);
        g_array_set_size(padded, (guint)padded_size(padded->len));
        g_array_append_val(sizes, one.answer.size);
    }
    const Operands operands = {
        bytes_of_array(queries), {padded->data, padded->len}, {sizes->data, sizes->len * sizeof(size_t)}};
    return ask(workload, (Call){CALL_PRINT, .count = sizes->len}, operands, &(Response){0});
}

static bool write_answers(const Workload *workload, const Answers *answers, FILE *stream, GError **error) {
    (void)error;
    const iso_problem *about = about_of(workload);
    fprintf(stream, "%s\n", about->print_answer != NULL ? about->answer_columns : "answer");
    for (size_t query = 0; query < answers_count(answers);) {
        if (about->print_answer != NULL) {
            g_autoptr(GByteArray) lines = print_some(workload, answers, &query, answers_count(answers));
            fwrite(lines->data, 1, lines->len, stream);
        } else {
            const Choice values = choice_of_answer(about->element, answers_at(answers, query++));
            choice_write(&values, stream);
            fputs(values.count > 0 ? "\n" : "\"\"\n", stream);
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
    const iso_problem *about = about_of(reading->workload);
    if (about->parse_answer == NULL) {
        static const char *const forms[] = {"bytes in hexadecimal", "whole numbers of 32 bits with spaces between",
                                            "numbers with spaces between", "numbers with spaces between"};
        g_autoptr(GByteArray) values = g_byte_array_new();
        return choice_parse(choice_of_answer(about->element, (Answer){NULL, 0}).kind, csv_text(row, 0), values)
                   ? answers_append(reading->answers, (Answer){values->data, values->len}, error)
                   : FAIL(error, "\"%.40s\" is not %s", csv_text(row, 0), forms[about->element]);
    }
    g_autoptr(GString) fields = g_string_new(NULL);
    for (size_t i = 0; i < reading->columns; i++) {
        g_string_append_c(g_string_append(fields, csv_text(row, i)), '\0');
    }
    Response response;
    const Operands operands = {drawn_set(reading->workload->input, workload_query(reading->workload, 0)),
                               .answer = {fields->str, fields->len}};
    g_autoptr(GByteArray) answer = ask(reading->workload, (Call){.kind = CALL_PARSE}, operands, &response);
    return response.verdict == ISO_INVALID
               ? FAIL(error, "that is no answer of the form %s", about->answer_columns)
               : answers_append(reading->answers, (Answer){answer->data, answer->len}, error);
}

static bool read_answers(const Workload *workload, const char *output, size_t length, Answers *answers,
                         GError **error) {
    const iso_problem *about = about_of(workload);
    if (about->print_answer != NULL && about->parse_answer == NULL) {
        drawn_give_up(
            g_error_new(G_FILE_ERROR, 0, "%s has no .parse_answer, which --command needs", workload->problem->name));
    }
    const char *header = keep_text(g_ascii_strdown(about->parse_answer != NULL ? about->answer_columns : "answer", -1));
    g_auto(GStrv) columns = g_strsplit(header, ",", -1);
    const CsvLayout layout = {(const char *const *)columns, g_strv_length(columns), true, read_row};
    return csv_read_text("output", output, length, &layout, &(Reading){workload, answers, layout.required}, error);
}

// ---- A case for people: its values by name, both answers, and what the problem paints of them

static void append_choices(GString *text, const DrawnInput *input, const void *query, const char *end) {
    iso_bytes set = drawn_set(input, query);
    for (Choice choice; choice_take(&set, &choice);) {
        if (!choice_is_named(&choice, SIZE_CHOICE) && (choice.kind != CHOICE_RECT || choice.count > 0)) {
            g_string_append_printf(text, "%.*s = ", (int)choice.name_length, choice.name);
            choice_describe(&choice, text);
            g_string_append(text, choice.kind == CHOICE_X ? ", " : end);
        }
    }
}

const char *drawn_describe_query(const void *input, const void *query) {
    GString *text = g_string_new(NULL);
    append_choices(text, input, query, "; ");
    return keep_string(g_string_truncate(text, text->len - MIN(text->len, 2)));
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
    return (Spot){choice_real(x, x_index), choice_real(y, y_index), 0};
}

static void mark(const Comparison *comparison, size_t query, Marks *marks) {
    const Workload *workload = comparison->workload;
    iso_bytes set = drawn_set(workload->input, workload_query(workload, query));
    for (Choice x = {0}, choice; choice_take(&set, &choice); x = choice) {
        for (size_t at = 0; choice.kind == CHOICE_Y && at < MIN(x.count, choice.count); at++) {
            const Spot pixel = spot_of_choices(&x, &choice, at, at);
            marks_add(marks, (Marker){MARK_DOT, INK_QUERY, .to = pixel, .letter = g_ascii_toupper(choice.name[0])});
        }
        for (size_t at = 0; choice.kind == CHOICE_RECT && at + 4 <= choice.count; at += 4) {
            marks_add(marks, (Marker){MARK_BOX, INK_RECTANGLE, spot_of_choices(&choice, &choice, at, at + 1),
                                      .to = spot_of_choices(&choice, &choice, at + 2, at + 3)});
        }
    }
    for (Ink ink = INK_REFERENCE; about_of(workload)->paint != NULL && ink <= INK_VARIANT; ink++) {
        const Answers *answers = side_of(comparison, ink);
        g_autoptr(GByteArray) strokes = answers != NULL ? ask(workload, (Call){.kind = CALL_PAINT},
                                                              operands_of(workload, answers, query), &(Response){0})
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

static void explain(const Comparison *comparison, GString *text) {
    const Workload *workload = comparison->workload;
    const iso_problem *about = about_of(workload);
    append_choices(text, workload->input, workload_query(workload, 0), "\n");
    if (about->print_answer != NULL) {
        g_string_append_printf(text, "As %s:\n", about->answer_columns);
        sketch_row(workload, comparison->reference_name, comparison->reference, text);
        sketch_row(workload, comparison->variant_name, comparison->answers, text);
    } else {
        describe_elements(about->element, comparison, text);
    }
    if (about->judge != NULL && comparison->answers != NULL &&
        count_differing_bytes(answers_at(comparison->answers, 0), answers_at(comparison->reference, 0)) > 0) {
        g_autoptr(GByteArray) why = ask_judge(comparison, 0, &(Response){0});
        if (why->len > 0) {
            g_string_append_printf(text, "The judge says: %.*s\n", (int)why->len, (const char *)why->data);
        }
    }
}

const AnswerKind drawn_answers = {.noun = "answers",
                                  .write = write_answers,
                                  .read = read_answers,
                                  .judge = judge,
                                  .mark = mark,
                                  .explain = explain,
                                  .quality = quality};
