#include "tests/support/nav_cases.h"

#include <stdlib.h>

Workload *nav_case_from_files(const Problem *problem, const char *network, const char *queries) {
    g_autoptr(GError) error = NULL;
    void *input = problem->kind->load(&(Job){problem, network, .scale = 1}, &error);
    g_assert_no_error(error);
    Workload *workload = workload_new(problem, input, 1, (Array){.item_size = problem->queries->size});
    problem->queries->read(workload, queries, &error);
    g_assert_no_error(error);
    return workload;
}

Workload *nav_case(const Problem *problem, const char *members, const char *rows) {
    const char *header =
        problem == &snap_problem ? "world,x,y,z\n" : "from_world,from_x,from_y,from_z,to_world,to_x,to_y,to_z\n";
    g_autofree char *json = g_strdelimit(g_strconcat("{'format':1,", members, "}", NULL), "'", '"');
    g_autofree char *csv = g_strconcat(header, rows, NULL);
    return nav_case_from_files(problem, put_text("case.json", json), put_text("case.csv", csv));
}

Answers *nav_answers(const iso_variant *variant, const Workload *workload, const iso_context *context) {
    const iso_context usual = iso_default_context();
    Prepared prepared = {variant, context != NULL ? context : &usual, nav_graph(workload), NULL};
    void *scratch = NULL;
    g_assert_cmpint(variant->prepare(prepared.view, prepared.context, &prepared.state), ==, ISO_OK);
    if (variant->create_scratch != NULL) {
        g_assert_cmpint(variant->create_scratch(prepared.state, prepared.context, &scratch), ==, ISO_OK);
    }
    Answers *answers = answers_new();
    g_autofree void *answer = g_malloc(answer_capacity_of(workload->problem, prepared.view, NULL));
    for (size_t query = 0; query < workload->queries.count; query++) {
        iso_output output = {.data = answer};
        workload->problem->calls.answer(&prepared, scratch, workload_query(workload, query), &output);
        answers_append(answers, (Answer){answer, output.size}, NULL);
    }
    if (scratch != NULL) {
        variant->release_scratch(scratch);
    }
    variant->release(prepared.state);
    return answers;
}

static const Contract *contract_of(const Problem *problem, const char *name) {
    const iso_variant *const *variant = problem->variants;
    while (!g_str_equal((*variant)->name, name)) {
        variant++;
    }
    return find_contract(problem, (*variant)->contract, NULL);
}

Tally nav_tally(const Workload *workload, const Answers *answers, const char *reference_name, const Answers *reference,
                const Answers *exact) {
    const Comparison comparison = {.workload = workload,
                                   .reference_name = reference_name,
                                   .answers = answers,
                                   .reference = reference,
                                   .exact = exact,
                                   .contract = contract_of(workload->problem, reference_name)};
    Tally tally = {0};
    for (size_t query = 0; query < workload->queries.count; query++) {
        workload->problem->answers.judge(&comparison, query, &tally);
    }
    return tally;
}

void assert_same_bytes(const Answers *answers, const Answers *reference) {
    for (size_t query = 0; query < answers_count(reference); query++) {
        const Answer own = answers_at(answers, query);
        const Answer other = answers_at(reference, query);
        g_assert_true(own.size == other.size && memcmp(own.bytes, other.bytes, own.size) == 0);
    }
}

void assert_nav_rows(const iso_variant *variant, const Workload *workload, const char *rows) {
    g_autoptr(Answers) answers = nav_answers(variant, workload, NULL);
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    g_assert_true(workload->problem->answers.write(workload, answers, stream, NULL));
    fclose(stream);
    g_assert_cmpstr(strchr(text, '\n') + 1, ==, rows);
    free(text);
}

typedef struct Attempt {
    const iso_variant *variant;
    const iso_network *network;
} Attempt;

static iso_status attempt_preparation(const iso_context *context, void *user) {
    const Attempt *attempt = user;
    const iso_variant *variant = attempt->variant;
    void *state = NULL;
    iso_status status = variant->prepare(attempt->network, context, &state);
    if (status != ISO_OK) {
        return status;
    }
    if (variant->create_scratch != NULL) {
        void *scratch = NULL;
        status = variant->create_scratch(state, context, &scratch);
        if (status == ISO_OK) {
            variant->release_scratch(scratch);
        }
    }
    variant->release(state);
    return status;
}

void assert_survives_failed_allocations(const iso_variant *variant, const iso_network *network) {
    fail_each_allocation(attempt_preparation, &(Attempt){variant, network});
}
