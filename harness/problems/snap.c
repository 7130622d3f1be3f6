// The problem "snap": the node of a world that is nearest to a position.
#include "harness/problems/columns.h"
#include "harness/problems/nav.h"

#include <math.h>

static iso_status snap(const Prepared *prepared, void *scratch, const void *query, iso_output *output) {
    const iso_snap_calls *calls = prepared->variant->calls;
    *(uint32_t *)output->data = calls->snap(prepared->state, scratch, query);
    output->size = sizeof(uint32_t);
    return ISO_OK;
}

static bool print_answer(const Workload *workload, size_t query, Answer answer, FILE *stream) {
    (void)query;
    const iso_network *graph = nav_graph(workload);
    const uint32_t node = *(const uint32_t *)answer.bytes;
    if (node < graph->node_count) {
        const iso_vec3 at = graph->positions[node];
        csv_put(stream, format_integer(node), ',');
        csv_put(stream, network_format_coordinate(workload->input, at, 0), ',');
        csv_put(stream, network_format_coordinate(workload->input, at, 1), ',');
        csv_put(stream, network_format_coordinate(workload->input, at, 2), 0);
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

static const AnswerColumns columns = {WORDS("node", "x", "y", "z"), 1, print_answer, take_row};

static void judge(const Comparison *comparison, size_t query, Tally *tally) {
    const iso_network *graph = nav_graph(comparison->workload);
    const iso_location *location = workload_query(comparison->workload, query);
    const uint32_t node = snap_answer_at(comparison->answers, query);
    const uint32_t reference = snap_answer_at(comparison->reference, query);
    if (node != ISO_NO_NODE && !nav_world_has(graph, location->world, node)) {
        tally_add(tally, VERDICT_INVALID, NAN);
    } else if (node == reference) {
        tally_add(tally, VERDICT_IDENTICAL, 0);
    } else if (!nav_world_has(graph, location->world, reference)) { // a user's variant, and faulty too
        const bool world_is_empty = graph->world_starts[location->world] == graph->world_starts[location->world + 1];
        tally_add(tally, node != ISO_NO_NODE || world_is_empty ? VERDICT_BETTER : VERDICT_TIE, NAN);
    } else if (node == ISO_NO_NODE) {
        tally_add(tally, VERDICT_WORSE, NAN);
    } else {
        const double own = nav_squared_distance(graph->positions[node], location->position);
        const double other = nav_squared_distance(graph->positions[reference], location->position);
        tally_add(tally, verdict_of_costs(own, other), fabs(sqrt(own) - sqrt(other)));
    }
}

static void mark(const Comparison *comparison, size_t query, Marks *marks) {
    const iso_network *graph = nav_graph(comparison->workload);
    const iso_location *location = workload_query(comparison->workload, query);
    mark_location(marks, INK_QUERY, *location, 'Q');
    for (Ink ink = INK_REFERENCE; ink <= INK_VARIANT; ink++) {
        const uint32_t node =
            side_of(comparison, ink) != NULL ? snap_answer_at(side_of(comparison, ink), query) : ISO_NO_NODE;
        if (nav_world_has(graph, location->world, node)) {
            marks_add(marks, (Marker){MARK_ARROW, ink, spot_of_position(location->position),
                                      spot_of_position(graph->positions[node]), 0, location->world});
        } else if (node < graph->node_count) {
            mark_location(marks, ink, network_location_of(comparison->workload->input, node), 0);
        }
    }
}

static const char *describe_answer(const Workload *workload, Answer answer) {
    const iso_network *graph = nav_graph(workload);
    const iso_location *location = workload_query(workload, 0);
    const uint32_t node = *(const uint32_t *)answer.bytes;
    if (node == ISO_NO_NODE) {
        return "no node";
    }
    if (!nav_world_has(graph, location->world, node)) {
        return textf("node %u, which %s", node, node < graph->node_count ? "is in another world" : "does not exist");
    }
    const float squared = nav_squared_distance(graph->positions[node], location->position);
    const char *position = describe_position(workload->input, graph->positions[node]);
    return textf("node %u at %s, %.3g away (squared: %s)", node, position, sqrt((double)squared),
                 format_float(squared).text);
}

static const Contract contracts[] = {
    {"exact", "scan", "the least float32 squared distance, then the lowest node number"},
    {"skelerealms", "skelerealms", "what the K-D tree of Skelerealms finds, which is often not the nearest node"},
    {NULL, NULL, NULL},
};

static const iso_variant *const variants[] = {
    &iso_snap_scan_variant, &iso_snap_node_tree_variant, &iso_snap_packed_variant, &iso_snap_skelerealms_variant, NULL,
};

const Problem snap_problem = {
    .name = "snap",
    .summary = "the nearest node in a world",
    .kind = &network_kind,
    .queries = &location_queries,
    .calls = {.revokes_input = true, .answer_size = sizeof(uint32_t), .answer = snap},
    .answers = {.noun = "answers",
                .error_unit = "in distance",
                .write = columns_write_answers,
                .read = columns_read_answers,
                .columns = &columns,
                .judge = judge,
                .mark = mark,
                .describe = describe_answer},
    .cases = &network_cases,
    .suite = network_suite,
    .contracts = contracts,
    .variants = variants,
    .deputies = WORDS("packed", "node-tree"),
    .classic = {"node-tree", "packed"},
};
