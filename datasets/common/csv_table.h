// Reads CSV by column name, as spreadsheets and people write it: commas, semicolons or tabs, any letter case and column
// order, titles above the header, empty rows, rows of totals, decimal commas. Errors name the file and the line.
#ifndef DATASETS_COMMON_CSV_TABLE_H
#define DATASETS_COMMON_CSV_TABLE_H

#include "datasets/common/error.h"
#include "datasets/common/number.h"

#include <stdint.h>
#include <stdio.h>

typedef struct CsvRow CsvRow;

typedef struct CsvLayout {
    const char *const *columns; // in lower case, ending with NULL; the functions below take indices into this
    size_t required;            // the first so many must be in the header
    bool keep_empty_rows;       // for answers, where a row of empty fields means "none"
    // An error needs only the cause; the file and the line are put before it.
    bool (*on_row)(const CsvRow *row, void *user, GError **error);
} CsvLayout;

bool csv_read_file(const char *path, const CsvLayout *layout, void *user, GError **error);

// `name` stands for the path in errors.
bool csv_read_text(const char *name, const char *text, size_t length, const CsvLayout *layout, void *user,
                   GError **error);

bool csv_has_column(const CsvRow *row, size_t column);

// Without the spaces around it, unless they are quoted; "" for an empty field or an absent column.
const char *csv_text(const CsvRow *row, size_t column);

// Takes a decimal point or comma, and thousands separators. A number such as 1,234 is read as the file's others show
// that it must be, or else refused.
bool csv_number(const CsvRow *row, size_t column, double *value, GError **error);

// Takes "12.0" for 12.
bool csv_integer(const CsvRow *row, size_t column, int64_t low, int64_t high, int64_t *value, GError **error);

// Writes a number and then `after`, unless that is 0. Several times as fast as fprintf.
void csv_put(FILE *stream, NumberText number, char after);

// Writes a field that reads back unchanged if it is UTF-8, in quotes where it needs them. For files that programs read.
void csv_write_field(FILE *stream, const char *text);

// Like csv_write_field, with an apostrophe before text that a spreadsheet would take for a formula.
void csv_write_label(FILE *stream, const char *text);

#endif
