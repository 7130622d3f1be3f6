#include "datasets/common/csv_table.h"

#include "datasets/common/array.h"
#include "datasets/common/source.h"

#include <csv.h>
#include <math.h>

enum {
    MAX_COLUMNS = 32,   // of a layout
    MAX_FIELDS = 65536, // of a row; four times what spreadsheets have
    LAST_HEADER_LINE = 1000,
};

#define ABSENT SIZE_MAX

// The whole text, and what its numbers show of the decimal mark. That is looked into when one is first in doubt.
typedef struct Document {
    Span text;
    bool surveyed, has_quotes, has_decimal_point, has_decimal_comma;
    bool points_are_decimal; // a doubt about one was settled so, and all others would be
} Document;

struct CsvRow {
    const CsvLayout *layout;
    Document *document;
    char separator;
    size_t places[MAX_COLUMNS]; // of each of the layout's columns among the fields
    size_t header_width;
    Array text;   // the fields, each terminated
    Array starts; // of each field in `text`
};

typedef struct Reader {
    CsvRow row;
    const char *name; // for warnings, or NULL for none
    bool header_only; // stop at the header
    size_t header_line, line;
    size_t finished_line; // the last on which a row ended
    size_t most_matched;  // by any would-be header, and the first column that this one lacked
    const char *missing;
    void *user;
    GError *error;
} Reader;

static const char *field_at(const CsvRow *row, size_t place) {
    return place < row->starts.count ? &ARRAY_AT(&row->text, char, ARRAY_AT(&row->starts, size_t, place)) : "";
}

static void on_field(void *text, size_t length, void *data) {
    Reader *reader = data;
    CsvRow *row = &reader->row;
    if (reader->error == NULL && row->starts.count == MAX_FIELDS) {
        set_error(&reader->error, "more fields than the limit of %s", format_count(MAX_FIELDS).text);
    }
    size_t *start = reader->error == NULL ? array_extend(&row->starts, 1, &reader->error) : NULL;
    char *copy = start != NULL ? array_extend(&row->text, length + 1, &reader->error) : NULL;
    if (copy != NULL) {
        *start = row->text.count - length - 1;
        // Fields are too short to be worth a call of memcpy.
        size_t copied = 0;
        for (const char *bytes = text; copied < length && bytes[copied] != '\0'; copied++) {
            copy[copied] = bytes[copied];
        }
        copy[copied] = '\0';
        if (copied < length) {
            set_error(&reader->error, "a zero byte, so this is not text");
        }
    }
}

// Without the empty fields at its end.
static size_t row_width(const CsvRow *row) {
    size_t width = row->starts.count;
    while (width > 0 && *field_at(row, width - 1) == '\0') {
        width--;
    }
    return width;
}

// Spaces of any kind, the no-break ones of pasted text included.
static const char *skip_spaces(const char *text) {
    while (g_unichar_isspace(g_utf8_get_char_validated(text, -1))) {
        text = g_utf8_next_char(text);
    }
    return text;
}

// "From World" and "from_world" are one name.
static bool names_column(const char *field, const char *column) {
    field = skip_spaces(field);
    for (; *column != '\0'; field++, column++) {
        if (g_ascii_tolower(*field) != *column && !(*column == '_' && (*field == ' ' || *field == '-'))) {
            return false;
        }
    }
    return *skip_spaces(field) == '\0';
}

static void try_header(Reader *reader) {
    CsvRow *row = &reader->row;
    const CsvLayout *layout = row->layout;
    const char *missing = NULL;
    const char *repeated = NULL;
    size_t matched = 0;
    for (size_t column = 0; layout->columns[column] != NULL; column++) {
        g_assert(column < MAX_COLUMNS);
        row->places[column] = ABSENT;
        for (size_t place = 0; place < row->starts.count; place++) {
            if (names_column(field_at(row, place), layout->columns[column])) {
                repeated = row->places[column] != ABSENT ? layout->columns[column] : repeated;
                row->places[column] = place;
                matched++;
            }
        }
        if (row->places[column] == ABSENT && column < layout->required && missing == NULL) {
            missing = layout->columns[column];
        }
    }
    if (missing == NULL) {
        reader->header_line = reader->line;
        row->header_width = row->starts.count;
        if (repeated != NULL) {
            set_error(&reader->error, "the header has the column %s twice", repeated);
        }
    } else if (matched > reader->most_matched) {
        reader->most_matched = matched;
        reader->missing = missing;
    }
}

// What spreadsheets call a row that sums up the others.
static bool is_summary_label(const char *field) {
    static const char *const labels[] = {
        "total",    "totals",         "grand_total", "subtotal", "sum",    "average", "mean",  "summe", "gesamt",
        "ergebnis", "gesamtergebnis", "somme",       "suma",     "totale", "totaal",  "Итого", "合計",  "合计"};
    g_autofree char *label = g_strndup(field, strcspn(field, ":"));
    size_t i = 0;
    while (i < G_N_ELEMENTS(labels) && !names_column(label, labels[i])) {
        i++;
    }
    return i < G_N_ELEMENTS(labels);
}

static bool is_read(const CsvRow *row, size_t place) {
    size_t column = 0;
    while (row->layout->columns[column] != NULL && row->places[column] != place) {
        column++;
    }
    return row->layout->columns[column] != NULL;
}

// The label of a row of totals, among the columns that are read or among the others; or NULL.
static const char *find_summary_label(const CsvRow *row, bool in_read_columns) {
    for (size_t place = 0; place < row->starts.count && !row->layout->keep_empty_rows; place++) {
        const char *field = field_at(row, place);
        if ((g_ascii_isalpha(*field) || (unsigned char)*field >= 0x80) && is_read(row, place) == in_read_columns &&
            is_summary_label(field)) {
            return field;
        }
    }
    return NULL;
}

static void take_row(Reader *reader) {
    const CsvRow *row = &reader->row;
    const size_t width = row_width(row);
    const char *label = find_summary_label(row, false);
    if (label == NULL && width > row->header_width) {
        set_error(&reader->error, "%zu fields, but the header has %zu%s", width, row->header_width,
                  row->separator == ',' ? "; with decimal commas, separate the fields by semicolons" : "");
    } else if (label == NULL && (width > 0 || row->layout->keep_empty_rows) &&
               !row->layout->on_row(row, reader->user, &reader->error)) {
        // Only now, as a world may be called "total".
        label = find_summary_label(row, true);
    }
    if (label != NULL) {
        g_clear_error(&reader->error);
    }
    if (label != NULL && reader->name != NULL) {
        warn_user("%s: line %zu: the row \"%.40s\" is taken for a summary of the others, and skipped", reader->name,
                  reader->line, label);
    }
}

static void on_row_end(G_GNUC_UNUSED int terminator, void *data) {
    Reader *reader = data;
    if (reader->error == NULL && reader->header_line == 0) {
        try_header(reader);
    } else if (reader->error == NULL && !reader->header_only) {
        take_row(reader);
    }
    reader->finished_line = reader->line;
    reader->row.text.count = 0;
    reader->row.starts.count = 0;
}

static int is_space(unsigned char byte) {
    return byte == ' ';
}

static bool wants_more(const Reader *reader) {
    const bool header_is_settled = reader->header_line > 0 || reader->line == LAST_HEADER_LINE;
    return reader->error == NULL && !(reader->header_only && header_is_settled);
}

// In pieces, as the parser cannot be stopped in the middle of one.
static void parse_line(Reader *reader, struct csv_parser *parser, Span line) {
    while (line.length > 0 && reader->error == NULL) {
        const Span piece = span_take(&line, MIN(line.length, MAX_FIELDS));
        if (csv_parse(parser, piece.text, piece.length, on_field, on_row_end, reader) != piece.length &&
            reader->error == NULL) {
            set_error(&reader->error, "%s", csv_strerror(csv_error(parser)));
        }
    }
}

// Feeds the parser line by line, as it does not count lines.
static void parse(Reader *reader, Span text) {
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)reader->row.separator);
    csv_set_blk_size(&parser, MAX(text.length / 8, 128));
    if (reader->row.separator == '\t') {
        csv_set_space_func(&parser, is_space);
    }
    reader->row.text = ARRAY_OF(char);
    reader->row.starts = ARRAY_OF(size_t);
    for (Span rest = text; rest.length > 0 && wants_more(reader);) {
        reader->line++;
        parse_line(reader, &parser, take_whole_line(&rest));
    }
    // Only now, so that a stray quote inside a field stays text. An open one would swallow all later rows.
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    if (reader->error == NULL && csv_fini(&parser, on_field, on_row_end, reader) != 0) {
        reader->line = reader->finished_line + 1;
        set_error(&reader->error, "a quote is never closed");
    }
    csv_free(&parser);
    array_clear(&reader->row.text);
    array_clear(&reader->row.starts);
}

// The separator is the one under which a header appears first.
static bool find_separator(Span text, const CsvLayout *layout, char *separator, GError **error) {
    Reader trial = {.row.layout = layout, .header_only = true};
    size_t earliest = SIZE_MAX;
    for (const char *candidate = ",;\t"; *candidate != '\0'; candidate++) {
        trial.row.separator = *candidate;
        trial.line = trial.header_line = 0;
        parse(&trial, text);
        g_clear_error(&trial.error);
        if (trial.header_line > 0 && trial.header_line < earliest) {
            earliest = trial.header_line;
            *separator = *candidate;
        }
    }
    if (earliest != SIZE_MAX) {
        return true;
    }
    g_autoptr(GString) wanted = g_string_new(NULL);
    for (size_t column = 0; column < layout->required; column++) {
        g_string_append_printf(wanted, "%s%s", column > 0 ? "," : "", layout->columns[column]);
    }
    if (trial.missing != NULL) {
        return FAIL(error, "the header lacks the column %s; it needs %s", trial.missing, wanted->str);
    }
    return FAIL(error, "no header row with the columns %s", wanted->str);
}

bool csv_read_text(const char *name, const char *text, size_t length, const CsvLayout *layout, void *user,
                   GError **error) {
    Document document = {.text = {text, length}};
    span_skip(&document.text, "\xef\xbb\xbf"); // as a command may print a byte-order mark
    Reader reader = {.row = {.layout = layout, .document = &document}, .name = name, .user = user};
    if (!find_separator(document.text, layout, &reader.row.separator, error)) {
        g_prefix_error(error, "%s: ", name);
        return false;
    }
    parse(&reader, document.text);
    if (reader.error != NULL) {
        g_propagate_prefixed_error(error, reader.error, "%s: line %zu: ", name, reader.line);
        return false;
    }
    return true;
}

bool csv_read_file(const char *path, const CsvLayout *layout, void *user, GError **error) {
    size_t length = 0;
    g_autofree char *text = read_text(path, &length, error);
    return text != NULL && csv_read_text(path, text, length, layout, user, error);
}

bool csv_has_column(const CsvRow *row, size_t column) {
    return row->places[column] < row->header_width;
}

const char *csv_text(const CsvRow *row, size_t column) {
    return field_at(row, row->places[column]);
}

// A field's value if the decimal mark is a point, and if it is a comma; NaN where it would be no number.
typedef struct Readings {
    double with_point, with_comma;
} Readings;

static Readings read_both_ways(const char *field) {
    double value = 0;
    char text[400];
    field = skip_spaces(field);
    size_t length = g_strlcpy(text, field, sizeof text);
    Readings readings = {NAN, NAN};
    if (length >= sizeof text) {
        return readings;
    }
    while (length > 0 && !g_ascii_isgraph(text[length - 1])) {
        length--;
    }
    if (*skip_spaces(text + length) == '\0') {
        text[length] = '\0';
    }
    readings.with_point = parse_written_number(text, '.', &value) ? value : NAN;
    readings.with_comma = parse_written_number(text, ',', &value) ? value : NAN;
    return readings;
}

static bool note_decimal_marks(const CsvRow *row, void *user, GError **error) {
    Document *document = user;
    for (size_t column = 0; row->layout->columns[column] != NULL; column++) {
        const Readings readings = read_both_ways(csv_text(row, column));
        document->has_decimal_point |= !isnan(readings.with_point) && isnan(readings.with_comma);
        document->has_decimal_comma |= isnan(readings.with_point) && !isnan(readings.with_comma);
    }
    // Between commas, a decimal comma needs quotes. Without any, no later row can raise a doubt.
    return !(document->has_decimal_point && row->separator == ',' && !document->has_quotes) || FAIL(error, "settled");
}

static const Document *survey(const CsvRow *row) {
    Document *document = row->document;
    if (!document->surveyed) {
        document->has_quotes = memchr(document->text.text, '"', document->text.length) != NULL;
        CsvLayout layout = *row->layout;
        layout.on_row = note_decimal_marks;
        Reader reader = {.row = {.layout = &layout, .separator = row->separator}, .user = document};
        parse(&reader, document->text);
        g_clear_error(&reader.error); // the real pass will come to it
        document->surveyed = true;
    }
    return document;
}

// 1.234 and 1,234 are either a little over one or over a thousand. The file's other numbers decide; failing them, only
// a point in a comma-separated file is beyond doubt.
static bool settle_doubt(const CsvRow *row, size_t column, Readings readings, double *value, GError **error) {
    const Document *document = survey(row);
    const char *text = csv_text(row, column);
    if (document->has_decimal_point != document->has_decimal_comma) {
        *value = document->has_decimal_point ? readings.with_point : readings.with_comma;
        return true;
    }
    if (row->separator == ',' && strchr(text, '.') != NULL) {
        *value = readings.with_point;
        return true;
    }
    return FAIL(error,
                "%s is \"%.40s\", which is ambiguous: it may be %s or %s; leave out thousands separators, or write a "
                "fourth decimal",
                row->layout->columns[column], text, format_double(readings.with_point).text,
                format_double(readings.with_comma).text);
}

// Whether three digits, and no more, follow a point.
static bool may_group_digits(const char *text) {
    const char *point = strchr(text, '.');
    return point != NULL && g_ascii_isdigit(point[1]) && g_ascii_isdigit(point[2]) && g_ascii_isdigit(point[3]) &&
           !g_ascii_isdigit(point[4]);
}

bool csv_number(const CsvRow *row, size_t column, double *value, GError **error) {
    const char *name = row->layout->columns[column];
    const char *text = csv_text(row, column);
    if (parse_double(text, strlen(text), value) && (row->document->points_are_decimal || !may_group_digits(text))) {
        return true;
    }
    const Readings readings = read_both_ways(text);
    if (isnan(readings.with_point) && isnan(readings.with_comma)) {
        return *skip_spaces(text) == '\0' ? FAIL(error, "%s is empty", name)
                                          : FAIL(error, "%s is \"%.40s\", not a finite number", name, text);
    }
    if (islessgreater(readings.with_point, readings.with_comma)) {
        const bool settled = settle_doubt(row, column, readings, value, error);
        row->document->points_are_decimal |= settled && *value == readings.with_point && may_group_digits(text);
        return settled;
    }
    *value = isnan(readings.with_point) ? readings.with_comma : readings.with_point;
    return true;
}

bool csv_integer(const CsvRow *row, size_t column, int64_t low, int64_t high, int64_t *value, GError **error) {
    double number = 0;
    if (!csv_number(row, column, &number, error)) {
        return false;
    }
    if (fabs(number) > 0x1p53 || !is_whole_between(number, (double)low, (double)high)) {
        return FAIL(error, "%s is \"%.40s\", not a whole number from %lld to %lld", row->layout->columns[column],
                    csv_text(row, column), (long long)low, (long long)high);
    }
    *value = (int64_t)number;
    return true;
}

void csv_put(FILE *stream, NumberText number, char after) {
    for (const char *c = number.text; *c != '\0'; c++) {
        putc_unlocked(*c, stream);
    }
    if (after != '\0') {
        putc_unlocked(after, stream);
    }
}

void csv_write_field(FILE *stream, const char *text) {
    g_autofree char *repaired = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
    text = repaired != NULL ? repaired : text;
    const size_t length = strlen(text);
    if (strpbrk(text, ",;\t\"\r\n") != NULL || (length > 0 && (text[0] == ' ' || text[length - 1] == ' '))) {
        csv_fwrite(stream, text, length);
    } else {
        fputs(text, stream);
    }
}

void csv_write_label(FILE *stream, const char *text) {
    const char first = text[strspn(text, " ")];
    g_autofree char *label = g_strconcat(first != '\0' && strchr("=+-@\t\r\n", first) != NULL ? "'" : "", text, NULL);
    csv_write_field(stream, label);
}
