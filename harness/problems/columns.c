#include "harness/problems/columns.h"

void columns_write_header(Words names, FILE *stream) {
    for (; *names != NULL; names++) {
        fprintf(stream, "%s%c", *names, names[1] != NULL ? ',' : '\n');
    }
}

bool columns_write_answers(const Workload *workload, const Answers *answers, FILE *stream, GError **error) {
    (void)error;
    const AnswerColumns *columns = workload->problem->answers.columns;
    columns_write_header(columns->names, stream);
    for (size_t query = 0; query < answers_count(answers); query++) {
        const bool printed = columns->print(workload, query, answers_at(answers, query), stream);
        for (size_t column = 1; !printed && columns->names[column] != NULL; column++) {
            putc_unlocked(',', stream);
        }
        putc_unlocked('\n', stream);
    }
    return true;
}

bool columns_read_answers(const Workload *workload, const char *output, size_t length, Answers *answers,
                          GError **error) {
    const AnswerColumns *columns = workload->problem->answers.columns;
    const CsvLayout layout = {columns->names, columns->required, .keep_empty_rows = true, .on_row = columns->parse};
    return csv_read_text("output", output, length, &layout, answers, error);
}
