// A case for people: its values by name, both answers, and what the problem paints of them.
#include "harness/problems/drawn/drawn.h"
#include "harness/problems/drawn/elements.h"

enum {
    LONGEST_ROW = 200,
};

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
        g_autoptr(GByteArray) strokes = answers != NULL ? drawn_paint(workload, answers, query) : g_byte_array_new();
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
        g_autoptr(GByteArray) row = drawn_print(workload, answers, &(size_t){0}, 1);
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
    g_autofree char *why = drawn_why(comparison, 0);
    if (why != NULL) {
        g_string_append_printf(text, "The judge says: %s\n", why);
    }
}
