#include "harness/model/fields.h"

#include "datasets/common/csv_table.h"
#include "harness/model/problem.h"
#include "harness/system/words.h"

enum {
    MOST_FIELDS = 31,
    REQUIRED_COLUMNS = 2,
};

size_t fields_count(const QueryField *fields) {
    size_t count = 0;
    while (fields != NULL && (fields[count].column != NULL || fields[count].flag.name != NULL)) {
        count++;
    }
    g_assert(count <= MOST_FIELDS);
    return count;
}

int32_t field_get(const QueryField *field, const void *query) {
    const void *place = (const char *)query + field->offset;
    return field->meaning == MEANS_SWITCH ? *(const bool *)place : *(const int32_t *)place;
}

void field_set(const QueryField *field, void *query, int32_t value) {
    void *place = (char *)query + field->offset;
    if (field->meaning == MEANS_SWITCH) {
        *(bool *)place = value != 0;
    } else {
        *(int32_t *)place = value;
    }
}

static bool is_in_use(const QueryField *field, const void *query) {
    return field->column != NULL && field_counts(field, query) &&
           (field->flag.name == NULL || field_get(field, query) != field->usual);
}

static bool take_flag(const QueryField *field, const char *text, void *query, GError **error) {
    const char *name = JOIN("--", field->flag.name);
    g_auto(GStrv) wanted = g_strsplit(field->flag.placeholder != NULL ? field->flag.placeholder : "", ",", -1);
    const guint count = g_strv_length(wanted);
    g_auto(GStrv) given = g_strsplit(text, ",", count > 1 ? -1 : 1);
    if (count > 1 && g_strv_length(given) != count) {
        return FAIL(error, "%s takes %u numbers with commas between: %s", name, count, field->flag.placeholder);
    }
    if (field->meaning == MEANS_SWITCH) {
        field_set(field++, query, 1);
    }
    for (guint i = 0; i < count; i++, field++) {
        int64_t value = 0;
        if (!word_to_integer(name, *text != '\0' ? g_strstrip(given[i]) : "", field->low, field->high, &value, error)) {
            return false;
        }
        if (field->meaning != MEANS_NOTHING) {
            field_set(field, query, (int32_t)value);
        }
    }
    return true;
}

bool fields_take_flags(const Problem *problem, void *query, GError **error) {
    const QueryField *fields = problem->queries->fields;
    for (const QueryField *field = fields, *end = fields + fields_count(fields); field < end; field++) {
        const char *text = field->flag.name != NULL ? problem_flag(problem, field->flag.name) : NULL;
        if (field->flag.name != NULL && field->meaning != MEANS_NOTHING) {
            field_set(field, query, field->usual);
        }
        if (text != NULL && !take_flag(field, text, query, error)) {
            return false;
        }
    }
    return true;
}

typedef struct Reading {
    const void *input, *usual;
    Array *queries;
    const QueryField *fields[MOST_FIELDS]; // by column
    size_t count;
    const char *columns[MOST_FIELDS + 1];
} Reading;

static bool read_row(const CsvRow *row, void *user, GError **error) {
    Reading *reading = user;
    if (!array_append(reading->queries, reading->usual, 1, error)) {
        return false;
    }
    void *query = (char *)reading->queries->items + (reading->queries->count - 1) * reading->queries->item_size;
    while (reading->count > REQUIRED_COLUMNS && !csv_has_column(row, reading->count - 1)) {
        reading->count--; // most files have only the first few
    }
    for (size_t column = 0; column < reading->count; column++) {
        const QueryField *field = reading->fields[column];
        if (column >= REQUIRED_COLUMNS && *csv_text(row, column) == '\0') {
            continue;
        }
        if (!field_counts(field, query) && field->enable != NULL) {
            field->enable(reading->input, query);
        }
        int64_t value = 0;
        if (field_counts(field, query)) {
            if (!csv_integer(row, column, field->low, field->high, &value, error)) {
                reading->queries->count--;
                return false;
            }
            field_set(field, query, (int32_t)value);
        }
    }
    return true;
}

bool fields_read(Workload *workload, const void *usual, const char *path, GError **error) {
    const QueryField *fields = workload->problem->queries->fields;
    Reading reading = {workload->input, usual, &workload->queries, .count = 0};
    for (const QueryField *field = fields, *end = fields + fields_count(fields); field < end; field++) {
        if (field->column != NULL) {
            reading.columns[reading.count] = field->column;
            reading.fields[reading.count++] = field;
        }
    }
    return csv_read_file(path, &(CsvLayout){reading.columns, REQUIRED_COLUMNS, .on_row = read_row}, &reading, error);
}

void fields_write(const Workload *workload, FILE *stream) {
    const QueryField *fields = workload->problem->queries->fields;
    const QueryField *written[MOST_FIELDS];
    size_t count = 0;
    for (const QueryField *field = fields, *end = fields + fields_count(fields); field < end; field++) {
        bool used = field < fields + REQUIRED_COLUMNS;
        for (size_t i = 0; i < workload->queries.count && !used; i++) {
            used = is_in_use(field, workload_query(workload, i));
        }
        if (used) {
            fprintf(stream, "%s%s", count > 0 ? "," : "", field->column);
            written[count++] = field;
        }
    }
    fputc('\n', stream);
    for (size_t i = 0; i < workload->queries.count; i++) {
        const void *query = workload_query(workload, i);
        for (size_t column = 0; column < count; column++) {
            const QueryField *field = written[column];
            csv_put(stream, is_in_use(field, query) ? format_integer(field_get(field, query)) : (NumberText){""},
                    column + 1 < count ? ',' : '\n');
        }
    }
}

void fields_describe(const QueryField *fields, const void *query, GString *text) {
    for (const QueryField *field = fields, *end = fields + fields_count(fields); field < end; field++) {
        if (is_in_use(field, query)) {
            g_string_append_printf(text, ", %s = %d", field->column, field_get(field, query));
        }
    }
}
