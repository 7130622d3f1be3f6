// Answers as CSV with a row for each query: what `solve` prints, and what a command must.
#ifndef HARNESS_PROBLEMS_COLUMNS_H
#define HARNESS_PROBLEMS_COLUMNS_H

#include "datasets/common/csv_table.h"
#include "harness/model/problem.h"

struct AnswerColumns {
    Words names;     // ends with NULL
    size_t required; // the first so many are read back
    // A row of empty fields stands for no answer. `print` returns false for that, and writes no line end.
    bool (*print)(const Workload *workload, size_t query, Answer answer, FILE *stream);
    bool (*parse)(const CsvRow *row, void *answers, GError **error);
};

// AnswerKind.write and AnswerKind.read, for a problem with `columns`.
bool columns_write_answers(const Workload *workload, const Answers *answers, FILE *stream, GError **error);
bool columns_read_answers(const Workload *workload, const char *output, size_t length, Answers *answers,
                          GError **error);

void columns_write_header(Words names, FILE *stream);

#endif
