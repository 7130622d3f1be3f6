// How a route is stored, printed and read back.
#include "datasets/common/number.h"
#include "harness/problems/nav/answers.h"

#include <math.h>

// As many nodes follow as the answer's size has room for.
typedef struct StoredRoute {
    double cost;
    uint32_t claimed_length;
    uint32_t nodes[];
} StoredRoute;

enum {
    COLUMN_COST,
    COLUMN_POINTS,
    COLUMN_NODES,
    COLUMN_COUNT
};

static size_t stored_size(size_t length) {
    return offsetof(StoredRoute, nodes) + length * sizeof(uint32_t);
}

Route route_from_answer(Answer answer) {
    const StoredRoute *stored = answer.bytes;
    const size_t length = (answer.size - stored_size(0)) / sizeof(uint32_t);
    return (Route){stored->nodes, (uint32_t)length, stored->claimed_length, stored->cost};
}

size_t route_answer_capacity(const void *view, const void *query) {
    (void)query;
    return stored_size(((const iso_network *)view)->node_count);
}

iso_status route_answer(const Prepared *prepared, void *scratch, const void *query, iso_output *output) {
    const iso_route_calls *calls = prepared->variant->calls;
    StoredRoute *stored = (StoredRoute *)output->data;
    iso_path path = {.nodes = stored->nodes};
    calls->route(prepared->state, scratch, query, &path);
    stored->cost = path.length > 0 ? path.cost : 0;
    stored->claimed_length = path.length;
    output->size = stored_size(path.length <= ((const iso_network *)prepared->view)->node_count ? path.length : 0);
    return ISO_OK;
}

static bool print_answer(const Workload *workload, Answer answer, FILE *stream) {
    (void)workload;
    const Route route = route_from_answer(answer);
    if (route.claimed_length == 0) {
        return false;
    }
    fprintf(stream, "%s,%u,", format_double(route.cost).text, route.claimed_length);
    for (uint32_t i = 0; i < route.length; i++) {
        fprintf(stream, i > 0 ? " %u" : "%u", route.nodes[i]);
    }
    return true;
}

bool route_write_answers(const Workload *workload, const Answers *answers, FILE *stream, GError **error) {
    const bool straightens = problem_flag(workload->problem, "straighten") != NULL;
    return (straightens ? route_write_walks : columns_write_answers)(workload, answers, stream, error);
}

static bool parse_nodes(const char *text, Array *nodes, GError **error) {
    for (text += strspn(text, " "); *text != '\0'; text += strspn(text, " ")) {
        const size_t length = strcspn(text, " ");
        double number = 0;
        if (!parse_double(text, length, &number) || number != floor(number)) {
            return FAIL(error, "nodes holds \"%.*s\", not a node number", (int)MIN(length, 40), text);
        }
        const uint32_t node = nav_node_from_number(number);
        if (!array_append(nodes, &node, 1, error)) {
            return false;
        }
        text += length;
    }
    return true;
}

static bool take_row(const CsvRow *row, void *answers, GError **error) {
    g_auto(Array) nodes = ARRAY_OF(uint32_t);
    if (!parse_nodes(csv_text(row, COLUMN_NODES), &nodes, error)) {
        return false;
    }
    const bool found = nodes.count > 0;
    double cost = 0;
    int64_t points = 0;
    if ((found && !csv_number(row, COLUMN_COST, &cost, error)) ||
        ((found || *csv_text(row, COLUMN_POINTS) != '\0') &&
         !csv_integer(row, COLUMN_POINTS, 0, UINT32_MAX, &points, error))) {
        return false;
    }
    StoredRoute *stored = answers_extend(answers, stored_size(nodes.count), error);
    if (stored == NULL) {
        return false;
    }
    stored->cost = cost;
    stored->claimed_length = (uint32_t)points;
    if (found) {
        memcpy(stored->nodes, nodes.items, nodes.count * sizeof(uint32_t));
    }
    return true;
}

const AnswerColumns route_answer_columns = {(const char *const[]){"cost", "points", "nodes", NULL}, COLUMN_COUNT,
                                            print_answer, take_row};
