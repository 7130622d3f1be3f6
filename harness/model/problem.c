#include "harness/model/problem.h"

#include "harness/system/words.h"

const Contract no_contract = {.name = "none", .summary = "approximations and limits: measured, never failed"};

const Contract plain_contracts[] = {{"exact", FIRST_CLAIMANT, "the answers of the first variant"}, {0}};

const Flag *problem_flag_at(const Problem *problem, size_t index) {
    for (const Flag *flag = problem->kind->flags; flag != NULL && flag->name != NULL; flag++) {
        if (index-- == 0) {
            return flag;
        }
    }
    const QueryField *fields = problem->queries->fields;
    for (size_t i = 0; i < fields_count(fields); i++) {
        if (fields[i].flag.name != NULL && index-- == 0) {
            return &fields[i].flag;
        }
    }
    return NULL;
}

Ink ink_of_verdict(Verdict verdict) {
    static const Ink inks[] = {[VERDICT_IDENTICAL] = INK_SAME,
                               [VERDICT_TIE] = INK_TIE,
                               [VERDICT_BETTER] = INK_BETTER,
                               [VERDICT_WORSE] = INK_WORSE};
    return verdict < G_N_ELEMENTS(inks) ? inks[verdict] : INK_INVALID;
}

char *comparison_sketch(const Comparison *comparison) {
    const Problem *problem = comparison->workload->problem;
    g_autoptr(Marks) marks = marks_new();
    if (problem->answers.mark != NULL) {
        problem->answers.mark(comparison, 0, marks);
    }
    GString *text = g_string_new(NULL);
    problem->kind->sketch(comparison->workload, marks, text);
    problem->answers.explain(comparison, text);
    return g_string_free(text, FALSE);
}

void explain_sides(const Comparison *comparison, char *(*describe)(const Workload *, Answer), GString *text) {
    const Workload *workload = comparison->workload;
    g_autofree char *query = workload_describe_query(workload, 0);
    g_autofree char *answer =
        comparison->answers != NULL ? describe(workload, answers_at(comparison->answers, 0)) : g_strdup("no answer");
    g_autofree char *reference = describe(workload, answers_at(comparison->reference, 0));
    g_string_append_printf(text, "query: %s\n%s: %s\n%s: %s\n", query, comparison->variant_name, answer,
                           comparison->reference_name, reference);
}

const Contract *find_contract(const Problem *problem, const char *name, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Contract *contract = problem->contracts; contract->name != NULL; contract++) {
        g_ptr_array_add(names, (char *)contract->name);
    }
    const size_t own = names->len;
    g_ptr_array_add(names, (char *)no_contract.name);
    g_ptr_array_add(names, NULL);
    size_t index = 0;
    if (!word_to_choice("contract", name, (const char *const *)names->pdata, &index, error)) {
        return NULL;
    }
    return index < own ? &problem->contracts[index] : &no_contract;
}
