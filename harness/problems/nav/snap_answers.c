#include "datasets/common/number.h"
#include "harness/problems/nav/answers.h"
#include "harness/problems/nav/queries.h"

#include <math.h>

size_t snap_answer_capacity(const void *view, const void *query) {
    (void)view;
    (void)query;
    return sizeof(uint32_t);
}

iso_status snap_answer(const Prepared *prepared, void *scratch, const void *query, iso_output *output) {
    const iso_snap_calls *calls = prepared->variant->calls;
    *(uint32_t *)output->data = calls->snap(prepared->state, scratch, query);
    output->size = sizeof(uint32_t);
    return ISO_OK;
}

static bool print_answer(const Workload *workload, Answer answer, FILE *stream) {
    const iso_network *graph = nav_graph(workload);
    const uint32_t node = *(const uint32_t *)answer.bytes;
    if (node < graph->node_count) {
        const iso_vec3 at = graph->positions[node];
        fprintf(stream, "%u,%s,%s,%s", node, format_float(at.x).text, format_float(at.y).text, format_float(at.z).text);
    } else if (node != ISO_NO_NODE) {
        fprintf(stream, "%u,,,", node);
    }
    return node != ISO_NO_NODE;
}

static bool take_row(const CsvRow *row, void *answers, GError **error) {
    const bool found = *csv_text(row, 0) != '\0';
    int64_t number = 0;
    if (found && !csv_integer(row, 0, INT32_MIN, UINT32_MAX, &number, error)) {
        return false;
    }
    const uint32_t node = found ? nav_node_from_number((double)number) : ISO_NO_NODE;
    return answers_append(answers, (Answer){&node, sizeof node}, error);
}

const AnswerColumns snap_answer_columns = {(const char *const[]){"node", "x", "y", "z", NULL}, 1, print_answer,
                                           take_row};

Judgement snap_compare(const Comparison *comparison, size_t query) {
    const iso_network *graph = nav_graph(comparison->workload);
    const iso_location *location = workload_query(comparison->workload, query);
    const uint32_t node = snap_answer_at(comparison->answers, query);
    const uint32_t reference = snap_answer_at(comparison->reference, query);
    if (node != ISO_NO_NODE && !nav_world_has(graph, location->world, node)) {
        return (Judgement){VERDICT_INVALID, NAN};
    }
    if (node == reference) {
        return (Judgement){VERDICT_IDENTICAL, 0};
    }
    // The reference may be a user's variant, and so be faulty too.
    if (!nav_world_has(graph, location->world, reference)) {
        const bool world_is_empty = graph->world_starts[location->world] == graph->world_starts[location->world + 1];
        return (Judgement){node != ISO_NO_NODE || world_is_empty ? VERDICT_BETTER : VERDICT_TIE, NAN};
    }
    if (node == ISO_NO_NODE) {
        return (Judgement){VERDICT_WORSE, NAN};
    }
    const float own = nav_squared_distance(graph->positions[node], location->position);
    const float other = nav_squared_distance(graph->positions[reference], location->position);
    if (own == other) {
        return (Judgement){VERDICT_TIE, 0};
    }
    return (Judgement){own < other ? VERDICT_BETTER : VERDICT_WORSE, fabs(sqrt((double)own) - sqrt((double)other))};
}

char *snap_describe_answer(const Workload *workload, const Answers *answers, size_t query) {
    const iso_network *graph = nav_graph(workload);
    const iso_location *location = workload_query(workload, query);
    const uint32_t node = snap_answer_at(answers, query);
    if (node == ISO_NO_NODE) {
        return g_strdup("no node");
    }
    if (!nav_world_has(graph, location->world, node)) {
        return g_strdup_printf("node %u, which %s", node,
                               node < graph->node_count ? "is in another world" : "does not exist");
    }
    const float squared = nav_squared_distance(graph->positions[node], location->position);
    g_autofree char *position = nav_describe_position(graph->positions[node]);
    return g_strdup_printf("node %u at %s, %.3g away (squared: %s)", node, position, sqrt((double)squared),
                           format_float(squared).text);
}
