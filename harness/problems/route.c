// The problem "route": the path between two positions, across worlds.
#include "harness/problems/columns.h"
#include "harness/problems/nav.h"
#include "isobench/routing.h"

#include <math.h>

#define COST_TOLERANCE 1e-9

enum {
    MOST_NODES_SHOWN = 24
};

// ---- How a route is stored, printed and read back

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

static size_t answer_capacity(const void *view, const void *query) {
    (void)query;
    return stored_size(((const iso_network *)view)->node_count);
}

static iso_status find_route(const Prepared *prepared, void *scratch, const void *query, iso_output *output) {
    const iso_route_calls *calls = prepared->variant->calls;
    StoredRoute *stored = (StoredRoute *)output->data;
    iso_path path = {.nodes = stored->nodes};
    calls->route(prepared->state, scratch, query, &path);
    stored->cost = path.length > 0 ? path.cost : 0;
    stored->claimed_length = path.length;
    output->size = stored_size(path.length <= ((const iso_network *)prepared->view)->node_count ? path.length : 0);
    return ISO_OK;
}

static bool print_answer(const Workload *workload, size_t query, Answer answer, FILE *stream) {
    (void)workload, (void)query;
    const Route route = route_from_answer(answer);
    if (route.claimed_length == 0) {
        return false;
    }
    csv_put(stream, format_double(route.cost), ',');
    csv_put(stream, format_integer(route.claimed_length), ',');
    for (uint32_t i = 0; i < route.length; i++) {
        csv_put(stream, format_integer(route.nodes[i]), i + 1 < route.length ? ' ' : 0);
    }
    return true;
}

static bool take_row(const CsvRow *row, void *answers, GError **error) {
    g_autoptr(GArray) nodes = NEW_GARRAY(uint32_t);
    for (const char *text = csv_text(row, COLUMN_NODES); *(text += strspn(text, " ")) != '\0';
         text += strcspn(text, " ")) {
        const size_t length = strcspn(text, " ");
        double number = 0;
        if (!parse_double(text, length, &number) || number != floor(number)) {
            return FAIL(error, "nodes holds \"%.*s\", not a node number", (int)MIN(length, 40), text);
        }
        g_array_append_vals(nodes, &(uint32_t){nav_node_from_number(number)}, 1);
    }
    double cost = 0;
    int64_t points = 0;
    if ((nodes->len > 0 && !csv_number(row, COLUMN_COST, &cost, error)) ||
        ((nodes->len > 0 || *csv_text(row, COLUMN_POINTS) != '\0') &&
         !csv_integer(row, COLUMN_POINTS, 0, UINT32_MAX, &points, error))) {
        return false;
    }
    g_array_prepend_vals(nodes, &(StoredRoute){cost, (uint32_t)points}, (guint)(stored_size(0) / sizeof(uint32_t)));
    return answers_append(answers, (Answer){nodes->data, nodes->len * sizeof(uint32_t)}, error);
}

static const AnswerColumns columns = {WORDS("cost", "points", "nodes"), COLUMN_COUNT, print_answer, take_row};

// ---- Routes on navigation meshes: where their ends go, and the columns of --straighten

static bool move_ends(Workload *workload, GError **error) {
    const Network *network = workload->input;
    Array *queries = &workload->queries;
    workload->given_queries = ARRAY_OF(iso_route_query);
    if (!array_append(&workload->given_queries, queries->items, queries->count, error)) {
        return false;
    }
    for (size_t i = 0; i < queries->count; i++) {
        ARRAY_AT(queries, iso_route_query, i) = network_move_ends(network, ARRAY_AT(queries, iso_route_query, i));
    }
    return true;
}

static bool write_walk(const Workload *workload, const iso_walker *walker, size_t query, Route route, FILE *stream,
                       GError **error) {
    const Network *network = workload->input;
    const iso_path path = {(uint32_t *)route.nodes, route.length, route.cost};
    iso_walk walk;
    const iso_status status = iso_walker_straighten(walker, &ARRAY_AT(&workload->given_queries, iso_route_query, query),
                                                    &path, network->walk_sides, &walk);
    if (status != ISO_OK) {
        return FAIL(error, "route %zu cannot be straightened: %s", query + 1,
                    status == ISO_INVALID_ARGUMENT ? "it has a node that does not exist" : iso_status_text(status));
    }
    g_autoptr(GString) waypoints = g_string_new(NULL);
    for (uint32_t i = 0; i < walk.count; i++) {
        append_location(waypoints, network, &walk.waypoints[i].location);
    }
    fprintf(stream, ",%s,%s\n", walk.count > 0 ? format_double(walk.length).text : "", waypoints->str);
    iso_walker_destroy_walk(walker, &walk);
    return true;
}

static bool create_bare_walker(const iso_network *graph, iso_walker **walker, GError **error) {
    warn_user("this network has no navigation mesh, so its walks follow the nodes");
    g_autofree iso_navmesh *meshes = g_new0(iso_navmesh, graph->world_count + 1);
    const iso_context context = iso_default_context();
    const iso_status status =
        iso_walker_create(&(iso_navmesh_input){graph->world_count, 0, meshes, NULL, 0}, graph, &context, walker);
    return status == ISO_OK || FAIL(error, "%s", iso_status_text(status));
}

static bool write_walks(const Workload *workload, const Answers *answers, FILE *stream, GError **error) {
    const Network *network = workload->input;
    iso_walker *bare = NULL;
    bool ok = network->walker != NULL || create_bare_walker(&network->graph, &bare, error);
    fputs("cost,points,nodes,length,waypoints\n", stream);
    for (size_t query = 0; ok && query < answers_count(answers); query++) {
        const Route route = route_answer_at(answers, query);
        fputs(print_answer(workload, query, answers_at(answers, query), stream) ? "" : ",,", stream);
        ok = write_walk(workload, bare != NULL ? bare : network->walker, query, route, stream, error);
    }
    iso_walker_destroy(bare);
    return ok;
}

static bool write_answers(const Workload *workload, const Answers *answers, FILE *stream, GError **error) {
    const bool straightens = problem_flag(workload->problem, "straighten") != NULL;
    return (straightens ? write_walks : columns_write_answers)(workload, answers, stream, error);
}

// ---- The judge checks a route arc by arc, and weighs it against the reference's by how near each is to the exact one.

// What a route is, seen from the exact one; nearest first.
typedef enum Standing {
    STANDING_SAME_ENDS, // or no path where there is none
    STANDING_OTHER_ENDS,
    STANDING_MISSING,
} Standing;

static bool same_cost(double a, double b) {
    return a == b || fabs(a - b) <= COST_TOLERANCE * fmin(a, b);
}

// What makes a route invalid; or NULL.
static const char *find_fault(const iso_network *graph, const Route *route) {
    if (route->claimed_length != route->length) {
        return textf("it claims %u points", route->claimed_length);
    }
    double cost = 0;
    for (uint32_t i = 0; i < route->length; i++) {
        if (route->nodes[i] >= graph->node_count) {
            return textf("node %u does not exist", route->nodes[i]);
        }
        if (i > 0) {
            const iso_arc *arc = nav_find_arc(graph, route->nodes[i - 1], route->nodes[i]);
            if (arc == NULL) {
                return textf("no arc leads from %u to %u", route->nodes[i - 1], route->nodes[i]);
            }
            cost += arc->cost;
        }
    }
    return same_cost(cost, route->cost) ? NULL : textf("its arcs cost %s", format_double(cost).text);
}

static bool is_valid(const iso_network *graph, const Route *route) {
    const char *fault = find_fault(graph, route);
    return fault == NULL;
}

static bool same_ends(const Route *a, const Route *b) {
    if (a->length == 0 || b->length == 0) {
        return a->length == b->length;
    }
    return a->nodes[0] == b->nodes[0] && a->nodes[a->length - 1] == b->nodes[b->length - 1];
}

static bool same_nodes(const Route *a, const Route *b) {
    return a->length == b->length && memcmp(a->nodes, b->nodes, a->length * sizeof(uint32_t)) == 0;
}

static Standing standing_of(const Route *route, const Route *exact) {
    if (same_ends(route, exact)) {
        return STANDING_SAME_ENDS;
    }
    return route->length > 0 ? STANDING_OTHER_ENDS : STANDING_MISSING;
}

static double distance_to_node(const iso_network *graph, const iso_location *location, uint32_t node) {
    return nav_world_has(graph, location->world, node) ? network_distance(graph->positions[node], location->position)
                                                       : INFINITY;
}

static double distance_of_ends(const iso_network *graph, const iso_route_query *query, const Route *route) {
    return distance_to_node(graph, &query->from, route->nodes[0]) +
           distance_to_node(graph, &query->to, route->nodes[route->length - 1]);
}

// Under `exact` every cheapest path is the answer. The other contracts break their ties, and so name one path.
static bool any_cheapest_path_will_do(const Comparison *comparison) {
    return !comparison->same_bytes && comparison->contract != NULL && g_str_equal(comparison->contract->name, "exact");
}

static void judge(const Comparison *comparison, size_t query, Tally *tally) {
    const iso_network *graph = nav_graph(comparison->workload);
    const Route route = route_answer_at(comparison->answers, query);
    const Route reference = route_answer_at(comparison->reference, query);
    if (!is_valid(graph, &route)) {
        tally_add(tally, VERDICT_INVALID, NAN);
    } else if (!is_valid(graph, &reference)) { // a user's variant, and faulty too
        tally_add(tally, VERDICT_BETTER, NAN);
    } else if (same_nodes(&route, &reference)) {
        tally_add(tally, VERDICT_IDENTICAL, 0);
    } else if (!same_ends(&route, &reference)) {
        const Route exact = route_answer_at(comparison->exact, query);
        const Standing own = standing_of(&route, &exact);
        const Standing other = standing_of(&reference, &exact);
        const iso_route_query *ends = workload_query(comparison->workload, query);
        tally_add(tally,
                  own != other ? verdict_of_costs(own, other)
                               : verdict_of_costs(distance_of_ends(graph, ends, &route),
                                                  distance_of_ends(graph, ends, &reference)),
                  NAN);
    } else if (same_cost(route.cost, reference.cost)) {
        tally_add(tally, any_cheapest_path_will_do(comparison) ? VERDICT_IDENTICAL : VERDICT_TIE, 0);
    } else {
        tally_add(tally, verdict_of_costs(route.cost, reference.cost), fabs(route.cost - reference.cost));
    }
}

static void mark(const Comparison *comparison, size_t query, Marks *marks) {
    const Network *network = comparison->workload->input;
    const iso_route_query *ends = workload_query(comparison->workload, query);
    mark_location(marks, INK_QUERY, ends->from, 'S');
    mark_location(marks, INK_QUERY, ends->to, 'G');
    for (Ink ink = INK_REFERENCE; ink <= INK_VARIANT; ink++) {
        const Route route =
            side_of(comparison, ink) != NULL ? route_answer_at(side_of(comparison, ink), query) : (Route){0};
        for (uint32_t i = 0; i < route.length && route.nodes[i] < network->graph.node_count; i++) {
            mark_step(marks, ink, network_location_of(network, route.nodes[i > 0 ? i - 1 : 0]),
                      network_location_of(network, route.nodes[i]));
        }
    }
}

static const char *describe_answer(const Workload *workload, Answer answer) {
    const Route route = route_from_answer(answer);
    GString *text = g_string_new(route.length == 0 ? "no path" : route.length == 1 ? "node" : "nodes");
    for (uint32_t i = 0; i < route.length; i++) {
        if (route.length > MOST_NODES_SHOWN && i == MOST_NODES_SHOWN / 2) {
            g_string_append(text, " ...");
            i = route.length - MOST_NODES_SHOWN / 2;
        }
        g_string_append_printf(text, " %u", route.nodes[i]);
    }
    if (route.length > 0) {
        g_string_append_printf(text, ", cost %s", format_double(route.cost).text);
    }
    const char *fault = find_fault(nav_graph(workload), &route);
    if (fault != NULL) {
        g_string_append_printf(text, ", but %s", fault);
    }
    return keep_string(text);
}

static double difficulty(const void *query, Answer answer) {
    (void)query;
    const uint32_t length = route_from_answer(answer).length;
    return length > 0 ? (double)length : NAN;
}

static const Contract contracts[] = {
    {"exact", "dijkstra", "any cheapest path between the nearest nodes"},
    {"hybrid", "node-tree", "A* in the goal's world and Dijkstra elsewhere, as the Skelerealms wiki describes it"},
    {"skelerealms", "skelerealms", "the search that Skelerealms ships, which seldom finds the cheapest path"},
    {NULL, NULL, NULL},
};

static const iso_variant *const variants[] = {
    &iso_route_dijkstra_variant,    &iso_route_landmarks_variant,
    &iso_route_hierarchy_variant,   &iso_route_labels_variant,
    &iso_route_node_tree_variant,   &iso_route_packed_variant,
    &iso_route_skelerealms_variant, NULL,
};

static const SuiteInput suite[] = {
    {"network-2k", "network", EFFORT_QUICK | USUAL_EFFORTS, 1, true, NULL, &(NetworkRecipe){2000, 12}},
    {"network-8k", "network", USUAL_EFFORTS, 1, false, NULL, &(NetworkRecipe){8000, 20}},
    {"network-30k", "network", USUAL_EFFORTS, 1, false, NULL, &(NetworkRecipe){30000, 40}},
    {"network-250k", "network", EFFORT_FULL, 1, false, NULL, &(NetworkRecipe){250000, 200}},
    {"network-2m", "network", EFFORT_FULL, 1, false, "labels", &(NetworkRecipe){2000000, 1000}},
    {.name = NULL},
};

static const QueryField fields[] = {
    {.flag = {"straighten", NULL, "With solve, add each route as a taut walk on the mesh", FLAG_FOR_SOLVE}},
    {0},
};

static const QueryKind trips = {sizeof(iso_route_query), fields,          NULL,          seeded_trips,
                                read_locations,          write_locations, describe_trip, .move = move_ends};

const Problem route_problem = {
    .name = "route",
    .summary = "the path between two positions, across worlds",
    .kind = &network_kind,
    .queries = &trips,
    .calls = {.revokes_input = true, .answer_capacity = answer_capacity, .answer = find_route},
    .answers = {.noun = "routes",
                .error_unit = "in cost",
                .write = write_answers,
                .read = columns_read_answers,
                .columns = &columns,
                .judge = judge,
                .needs_exact = true,
                .mark = mark,
                .describe = describe_answer,
                .difficulty_label = "points on the route",
                .difficulty = difficulty},
    .cases = &network_cases,
    .suite = suite,
    .contracts = contracts,
    .variants = variants,
    .deputies = WORDS("landmarks", "hierarchy", "packed"),
    .classic = {"node-tree", "packed"},
};
