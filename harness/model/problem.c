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

// After the letter of its marks, if they have one.
static void describe_side(const Comparison *comparison, const Marks *marks, Ink ink, GString *text) {
    const Answers *answers = side_of(comparison, ink);
    FOR_VALUES (Marker, mark, marks) {
        if (mark->ink == ink && mark->letter != '\0') {
            g_string_append_printf(text, "%c ", mark->letter);
        }
    }
    const char *answer =
        answers != NULL ? comparison->workload->problem->answers.describe(comparison->workload, answers_at(answers, 0))
                        : "no answer";
    g_string_append_printf(text, "%s: %s\n", ink == INK_VARIANT ? comparison->variant_name : comparison->reference_name,
                           answer);
}

const char *comparison_sketch(const Comparison *comparison) {
    const Problem *problem = comparison->workload->problem;
    g_autoptr(Marks) marks = marks_new();
    if (problem->answers.mark != NULL) {
        problem->answers.mark(comparison, 0, marks);
    }
    GString *text = g_string_new(NULL);
    problem->kind->sketch(comparison->workload, marks, text);
    if (problem->answers.describe != NULL) {
        g_string_append_printf(text, "query: %s\n", workload_describe_query(comparison->workload, 0));
        describe_side(comparison, marks, INK_VARIANT, text);
        describe_side(comparison, marks, INK_REFERENCE, text);
    }
    if (problem->answers.explain != NULL) {
        problem->answers.explain(comparison, text);
    }
    return keep_string(text);
}

const Contract *find_contract(const Problem *problem, const char *name, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Contract *contract = problem->contracts; contract->name != NULL; contract++) {
        list_add(names, contract->name);
    }
    const size_t own = names->len;
    list_add(names, no_contract.name);
    size_t index = 0;
    if (!word_to_choice("contract", name, words_of(names), &index, error)) {
        return NULL;
    }
    return index < own ? &problem->contracts[index] : &no_contract;
}
