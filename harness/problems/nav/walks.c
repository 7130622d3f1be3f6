// Routes on navigation meshes: where their ends go, and the columns of --straighten.
#include "datasets/common/number.h"
#include "harness/problems/nav/answers.h"

bool route_move_queries(Workload *workload, GError **error) {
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

static void append_waypoint(GString *text, const Network *network, const iso_location *location) {
    g_string_append(text, text->len > 0 ? " " : "");
    // A spreadsheet would take a leading minus for a formula.
    const char *name = network->world_names[location->world];
    g_string_append(text, name[0] == '-' ? "%2D" : "");
    g_string_append_uri_escaped(text, name + (name[0] == '-'), "/", true);
    g_string_append_printf(text, ":%s:%s:%s", format_float(location->position.x).text,
                           format_float(location->position.y).text, format_float(location->position.z).text);
}

static bool write_walk(const Workload *workload, const iso_walker *walker, size_t query, Route route, FILE *stream,
                       GError **error) {
    const Network *network = workload->input;
    const iso_path path = {(uint32_t *)route.nodes, route.length, route.cost};
    iso_walk walk;
    const iso_status status = iso_walker_straighten(walker, &ARRAY_AT(&workload->given_queries, iso_route_query, query),
                                                    &path, ISO_SHORTER_SIDES, &walk);
    if (status != ISO_OK) {
        return FAIL(error, "route %zu cannot be straightened: %s", query + 1,
                    status == ISO_INVALID_ARGUMENT ? "it has a node that does not exist" : iso_status_text(status));
    }
    g_autoptr(GString) waypoints = g_string_new(NULL);
    for (uint32_t i = 0; i < walk.count; i++) {
        append_waypoint(waypoints, network, &walk.waypoints[i].location);
    }
    fprintf(stream, ",%s,", walk.count > 0 ? format_double(walk.length).text : "");
    csv_write_field(stream, waypoints->str);
    fputc('\n', stream);
    iso_walker_destroy_walk(walker, &walk);
    return true;
}

static bool create_bare_walker(const iso_network *graph, iso_walker **walker, GError **error) {
    warn_user("this network has no navigation mesh, so its walks follow the nodes");
    g_autofree iso_navmesh *meshes = try_allocate(graph->world_count, sizeof *meshes, error);
    if (meshes == NULL) {
        return false;
    }
    const iso_context context = iso_default_context();
    const iso_status status =
        iso_walker_create(&(iso_navmesh_input){graph->world_count, 0, meshes, NULL, 0}, graph, &context, walker);
    return status == ISO_OK || FAIL(error, "%s", iso_status_text(status));
}

bool route_write_walks(const Workload *workload, const Answers *answers, FILE *stream, GError **error) {
    const Network *network = workload->input;
    iso_walker *bare = NULL;
    bool ok = network->walker != NULL || create_bare_walker(&network->graph, &bare, error);
    fputs("cost,points,nodes,length,waypoints\n", stream);
    for (size_t query = 0; ok && query < answers_count(answers); query++) {
        const Route route = route_answer_at(answers, query);
        columns_write_row(workload, answers_at(answers, query), stream);
        ok = write_walk(workload, bare != NULL ? bare : network->walker, query, route, stream, error);
    }
    iso_walker_destroy(bare);
    return ok;
}
