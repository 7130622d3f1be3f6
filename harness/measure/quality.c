#include "harness/measure/quality.h"

#include "datasets/common/number.h"

enum {
    MOST_QUERIES = 2000
};

void add_quality_table(const Workload *workload, const GPtrArray *answers, Case *measured) {
    const Problem *problem = workload->problem;
    size_t shared = MOST_QUERIES;
    for (guint i = 0; i < answers->len; i++) {
        shared = answers->pdata[i] != NULL ? MIN(shared, answers_count(answers->pdata[i])) : shared;
    }
    if (problem->quality == NULL || shared == 0) {
        return;
    }
    g_autofree char *title = g_strconcat("Mean ", problem->quality_name, NULL);
    g_autofree char *caption =
        g_strdup_printf("In %s, over the same %s queries.", problem->error_unit, format_count(shared).text);
    g_autoptr(Exhibit) table = exhibit_new(EXHIBIT_TABLE, title, caption);
    exhibit_add_row(table, "variant", problem->quality_name, NULL);
    for (guint i = 0; i < answers->len; i++) {
        if (answers->pdata[i] != NULL) {
            double sum = 0;
            for (size_t query = 0; query < shared; query++) {
                sum += problem->quality(workload, answers->pdata[i], query);
            }
            g_autofree char *mean = g_strdup_printf("%.7g", sum / (double)shared);
            exhibit_add_row(table, ((const Measurement *)measured->measurements->pdata[i])->variant, mean, NULL);
        }
    }
    if (table->rows->len > 1) {
        g_ptr_array_add(measured->exhibits, g_steal_pointer(&table));
    }
}
