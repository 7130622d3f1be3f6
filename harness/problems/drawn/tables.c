// Choices as CSV: a column for each name, and a row for each query, or one for an input.
#include "datasets/common/csv_table.h"
#include "datasets/common/number.h"
#include "datasets/networks/scenario.h"
#include "harness/problems/drawn/drawn.h"

// Keeps a row from being empty, which would make it no row.
#define ROW_COLUMN "row"

enum {
    LONGEST_NUMBER = 40
};

// Adds the names that are new in any number of sets.
static void add_names(GPtrArray *names, iso_bytes packed) {
    for (guint guess = 0; packed.size > 0;) {
        Choice choice;
        if (!choice_take(&packed, &choice)) {
            guess = 0;
            continue;
        }
        guint tried = 0;
        while (tried < names->len && !choice_is_named(&choice, names->pdata[(guess + tried) % names->len])) {
            tried++;
        }
        if (tried == names->len) {
            list_add(names, keep_text(g_ascii_strdown(choice.name, (gssize)choice.name_length)));
        }
        guess += tried + 1;
    }
}

static iso_bytes record_from(const DrawnInput *input, guint start) {
    return (iso_bytes){input->record->data + start, input->record->len - start};
}

// `queries` is NULL for the input's one row.
static void write_table(const DrawnInput *input, const Extent *queries, size_t count, FILE *stream) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    bool numbered = false;
    for (size_t row = 0; row < count; row++) {
        iso_bytes set = drawn_set(input, queries != NULL ? &queries[row] : NULL);
        add_names(names, set);
        Choice choice;
        while (choice_take(&set, &choice) && choice.count == 0) {
        }
        numbered = numbered || choice.count == 0;
    }
    for (guint i = 0; i < names->len; i++) {
        fprintf(stream, "%s%s", (char *)names->pdata[i], i + 1 < names->len || numbered ? "," : "");
    }
    fputs(numbered ? ROW_COLUMN "\n" : "\n", stream);
    for (size_t row = 0; row < count; row++) {
        for (guint i = 0; i < names->len; i++) {
            const Choice choice =
                choices_find(drawn_set(input, queries != NULL ? &queries[row] : NULL), names->pdata[i]);
            choice_write(&choice, stream);
            fputs(i + 1 < names->len || numbered ? "," : "", stream);
        }
        fprintf(stream, numbered ? "%zu\n" : "\n", row + 1);
    }
}

void drawn_write_input(const Workload *workload, FILE *stream) {
    const DrawnInput *input = workload->input;
    if (input->read != NULL) {
        input->read->problem->kind->write(input->read, stream);
    } else {
        write_table(input, NULL, 1, stream);
    }
}

void drawn_write_queries(const Workload *workload, FILE *stream) {
    write_table(workload->input, workload->queries.items, workload->queries.count, stream);
}

typedef struct Table {
    const GPtrArray *names;
    GByteArray *rows; // packed choices of text
    uint32_t count;
    GString *field;
    const iso_mask *mask;  // if the input is a room
    uint32_t blocked_rows; // of a scenario
} Table;

// As CHOICE_TEXT has it. What a point or a comma means in a lone number is for the whole file to say.
static bool read_field(const CsvRow *row, size_t column, GString *field, GError **error) {
    const char *text = csv_text(row, column);
    const bool has_mark = strpbrk(text, ".,") != NULL && strpbrk(text, " :") == NULL;
    double number = 0;
    const bool is_number = (has_mark || (strlen(text) < LONGEST_NUMBER && text[strspn(text, G_CSET_DIGITS)] != '\0')) &&
                           csv_number(row, column, &number, has_mark ? error : NULL);
    const NumberText meant = is_number ? format_double(number) : (NumberText){""};
    g_string_append(g_string_append_c(g_string_assign(field, has_mark ? meant.text : text), '\0'), meant.text);
    return is_number || !has_mark;
}

static bool read_row(const CsvRow *row, void *user, GError **error) {
    Table *table = user;
    for (guint i = 0; i < table->names->len; i++) {
        const char *name = table->names->pdata[i];
        const char *text = csv_text(row, i);
        if (*text != '\0') {
            if (!read_field(row, i, table->field, error)) {
                return false;
            }
            choice_pack((Choice){name, strlen(name), CHOICE_TEXT, table->field->len + 1, (uint8_t *)table->field->str},
                        table->rows);
        }
    }
    choice_pack((Choice){.kind = CHOICE_END}, table->rows);
    table->count++;
    return true;
}

// A Moving AI scenario gives the first two pixels that a query draws.
static bool read_scenario_row(const ScenarioRow *row, void *user, GError **error) {
    Table *table = user;
    if (row->width != table->mask->width || row->height != table->mask->height) {
        return FAIL(error, "the scenario is for a map of %.0fx%.0f, but this one is %dx%d", row->width, row->height,
                    table->mask->width, table->mask->height);
    }
    const int64_t values[] = {(int64_t)row->start.x, (int64_t)row->start.z, (int64_t)row->goal.x, (int64_t)row->goal.z};
    table->blocked_rows += !iso_mask_is_walkable(table->mask, (iso_point){(int32_t)values[0], (int32_t)values[1]}) ||
                           !iso_mask_is_walkable(table->mask, (iso_point){(int32_t)values[2], (int32_t)values[3]});
    for (guint i = 0; i < MIN(G_N_ELEMENTS(values), table->names->len); i++) {
        const char *name = table->names->pdata[i];
        choice_pack((Choice){name, strlen(name), i % 2 == 0 ? CHOICE_X : CHOICE_Y, 1, (uint8_t *)&values[i]},
                    table->rows);
    }
    choice_pack((Choice){.kind = CHOICE_END}, table->rows);
    table->count++;
    return true;
}

static bool read_table(const char *path, Table *table, GError **error) {
    g_autoptr(GPtrArray) columns = g_ptr_array_copy((GPtrArray *)table->names, NULL, NULL);
    list_add(columns, ROW_COLUMN);
    g_byte_array_set_size(table->rows, 0);
    table->count = table->blocked_rows = 0;
    if (table->mask != NULL && is_scenario(path)) {
        return scenario_read(path, read_scenario_row, table, error);
    }
    g_autoptr(GString) field = g_string_new(NULL);
    table->field = field;
    return csv_read_file(path, &(CsvLayout){.columns = words_of(columns), .required = 1, .on_row = read_row}, table,
                         error);
}

// Which names a generator draws may depend on the values before them. So a file is read with the names known so far,
// and again for as long as drawing from it brings up new ones.

void *drawn_read_input(Definition *definition, const char *path, GError **error) {
    GPtrArray *names = kept_list();
    list_add(names, SIZE_CHOICE);
    g_autoptr(GByteArray) rows = g_byte_array_new();
    Table table = {.names = names, .rows = rows};
    while (read_table(path, &table, error)) {
        if (table.count != 1) {
            set_error(error, "%s: an input has one row, not %u", path, table.count);
            break;
        }
        DrawnInput *near = drawn_input_new(definition, NULL, DRAW_NEAR, 0, bytes_of_array(rows), error);
        if (near == NULL) {
            break;
        }
        const guint known = names->len;
        add_names(names, record_from(near, 0));
        drawn_input_free(near);
        if (names->len == known) {
            DrawnInput *input = drawn_input_new(definition, NULL, DRAW_EXACT, 0, bytes_of_array(rows), error);
            g_prefix_error(error, "%s: ", path);
            return input;
        }
    }
    return NULL;
}

bool drawn_read_queries(Workload *workload, const char *path, GError **error) {
    const DrawnInput *input = workload->input;
    const guint recorded = input->record->len;
    GPtrArray *names = kept_list();
    g_autoptr(GByteArray) rows = g_byte_array_new();
    Table table = {.names = names, .rows = rows, .mask = drawn_room(input) != NULL ? &drawn_room(input)->mask : NULL};
    GError *cause = NULL;
    if (!drawn_add_queries(workload, (Call){.mode = DRAW_EVEN, .count = 1}, (iso_bytes){NULL, 0}, NULL, error)) {
        return false;
    }
    add_names(names, record_from(input, recorded));
    for (guint known = G_MAXUINT; known != names->len; add_names(names, record_from(input, recorded))) {
        known = names->len;
        g_clear_error(&cause);
        g_byte_array_set_size(input->record, recorded);
        workload->queries.count = 0;
        if (!read_table(path, &table, error)) {
            return false;
        }
        drawn_add_queries(workload, (Call){.mode = DRAW_EXACT, .count = table.count}, bytes_of_array(rows), NULL,
                          &cause);
    }
    if (cause != NULL) {
        g_propagate_prefixed_error(error, cause, "%s: ", path);
    } else if (table.blocked_rows > 0) {
        warn_user("%s: %u of %u rows start or end on a blocked cell, or on water", path, table.blocked_rows,
                  table.count);
    }
    return cause == NULL;
}
