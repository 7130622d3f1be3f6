// Network JSON: {"format":1,"worlds":[{"name":"a","points":[[x,y,z]]}],"edges":[[node,node,cost]],"arcs":[...]}
// A world may also have "walk_mesh":{"vertices":[[x,y,z]],"triangles":[[vertex,vertex,vertex]]}
#include "datasets/common/json.h"
#include "datasets/common/array.h"
#include "datasets/networks/survey.h"
#include "nav/navmesh/parts.h"

enum {
    FORMAT_VERSION = 1
};

typedef struct Reader {
    NetworkBuilder *builder;
    double origin[3];
    GArray *edges, *arcs; // keys come in any order, so these wait for the end of the file
    char *last_name;
    bool out_of_order;
} Reader;

static void read_points(const Json *list, GArray *points, size_t most) {
    for (Json item = json_enter(list, JSON_ARRAY); json_next(&item);) {
        double xyz[3] = {0, 0, 0};
        json_numbers(&item, xyz, 3);
        const iso_vec3 point = {(float)xyz[0], (float)xyz[1], (float)xyz[2]};
        if (!mesh_is_finite(point)) {
            json_fail(&item, "is beyond the range of a 32-bit float");
        } else if (g_array_append_val(points, point)->len > most) {
            json_fail(&item, "is past the limit of %s nodes", format_count(ISO_MAX_NODES).text);
        }
    }
}

static uint32_t to_index(const Json *triple, double number, const char *noun) {
    if (!is_whole_between(number, 0, UINT32_MAX - 1)) {
        json_fail(triple, "has %s, which is not a %s number", format_double(number).text, noun);
        return 0;
    }
    return (uint32_t)number;
}

static void read_triangles(const Json *list, GArray *corners) {
    for (Json item = json_enter(list, JSON_ARRAY); json_next(&item);) {
        double numbers[3] = {0, 0, 0};
        json_numbers(&item, numbers, 3);
        for (size_t i = 0; i < 3; i++) {
            g_array_append_vals(corners, &(uint32_t){to_index(&item, numbers[i], "vertex")}, 1);
        }
        if (item.index == ISO_MAX_NODES) {
            json_fail(&item, "is past the limit of %s nodes", format_count(ISO_MAX_NODES).text);
        }
    }
}

static void read_mesh(const Json *object, GArray *vertices, GArray *corners) {
    Json member = json_enter(object, JSON_OBJECT);
    while (json_next(&member)) {
        if (json_key_is(&member, "vertices")) {
            read_points(&member, vertices, 3 * (size_t)ISO_MAX_NODES);
        } else if (json_key_is(&member, "triangles")) {
            read_triangles(&member, corners);
        }
    }
    json_require(&member, "vertices");
    json_require(&member, "triangles");
    for (guint i = 0; i < corners->len; i++) {
        if (g_array_index(corners, uint32_t, i) >= vertices->len) {
            json_fail(object, "has no vertex %u: it has %u, numbered from 0", g_array_index(corners, uint32_t, i),
                      vertices->len);
        }
    }
}

static void read_world(Reader *reader, const Json *world) {
    g_autoptr(GArray) points = NEW_GARRAY(iso_vec3), vertices = NEW_GARRAY(iso_vec3), corners = NEW_GARRAY(uint32_t);
    g_autofree char *name = NULL;
    Json member = json_enter(world, JSON_OBJECT);
    while (json_next(&member)) {
        if (json_key_is(&member, "name")) {
            name = g_strndup(member.text.text, member.text.length);
            if (member.kind != JSON_STRING || *name == '\0' || strlen(name) < member.text.length) {
                json_fail(&member, "must be text, not empty and without a zero character");
            }
        } else if (json_key_is(&member, "points")) {
            read_points(&member, points, ISO_MAX_NODES - network_builder_node_count(reader->builder));
        } else if (json_key_is(&member, "walk_mesh")) {
            read_mesh(&member, vertices, corners);
        }
    }
    json_require(&member, "name");
    json_require(&member, "points");
    if (!network_add_world(reader->builder, name, NULL)) {
        json_fail(world, "is past the limit of %s worlds", format_count(ISO_MAX_NODES).text);
    }
    network_add_mesh(reader->builder, &(iso_navmesh){vertices->len, corners->len / 3, (const void *)vertices->data,
                                                     NULL, (const void *)corners->data});
    for (guint i = 0; i < points->len; i++) {
        network_add_node(reader->builder, g_array_index(points, iso_vec3, i), NULL); // read_points has checked it
    }
    reader->out_of_order |= g_strcmp0(reader->last_name, name) > 0;
    g_free(reader->last_name);
    reader->last_name = g_steal_pointer(&name);
}

static void read_connections(const Json *list, GArray *arcs) {
    for (Json item = json_enter(list, JSON_ARRAY); json_next(&item);) {
        double numbers[3] = {0, 0, 0};
        json_numbers(&item, numbers, 3);
        const iso_arc arc = {to_index(&item, numbers[0], "node"), to_index(&item, numbers[1], "node"), numbers[2]};
        g_array_append_val(arcs, arc);
    }
}

static void read_network(Reader *reader, const Json *root) {
    if (root->kind != JSON_OBJECT) {
        json_fail(root, "is not network JSON, which is an object with \"format\", \"worlds\" and \"edges\"");
    }
    Json member = json_enter(root, JSON_OBJECT);
    while (json_next(&member)) {
        if (json_key_is(&member, "format") && json_number(&member) != FORMAT_VERSION) {
            json_fail(&member, "%.*s is unknown; this isobench reads network format %d", SPAN_EXCERPT(member.text),
                      FORMAT_VERSION);
        } else if (json_key_is(&member, "origin")) {
            json_numbers(&member, reader->origin, 3);
        } else if (json_key_is(&member, "edges")) {
            read_connections(&member, reader->edges);
        } else if (json_key_is(&member, "arcs")) {
            read_connections(&member, reader->arcs);
        } else if (json_key_is(&member, "worlds")) {
            for (Json world = json_enter(&member, JSON_ARRAY); json_next(&world);) {
                read_world(reader, &world);
            }
        }
    }
    json_require(&member, "worlds");
    json_require(&member, "format");
}

static bool add_connections(NetworkBuilder *builder, GArray *list, bool are_edges, GError **error) {
    const size_t count = list->len;
    g_autofree iso_arc *arcs = g_array_steal(list, NULL); // freed before the builder needs its own room
    for (size_t i = 0; i < count; i++) {
        if (!(are_edges ? network_add_edge : network_add_arc)(builder, arcs[i].from, arcs[i].to, arcs[i].cost, error)) {
            g_prefix_error(error, "%s[%zu]: ", are_edges ? "edges" : "arcs", i);
            return false;
        }
    }
    return true;
}

Network *network_read_json(const char *path, GError **error) {
    g_autoptr(NetworkBuilder) builder = network_builder_new();
    g_autoptr(GArray) edges = NEW_GARRAY(iso_arc), arcs = NEW_GARRAY(iso_arc);
    Reader reader = {builder, .edges = edges, .arcs = arcs};
    Json root = json_open(path);
    read_network(&reader, &root);
    g_free(reader.last_name);
    if (!json_close(&root, error)) {
        return NULL;
    }
    const bool is_whole = add_connections(builder, edges, true, error) && add_connections(builder, arcs, false, error);
    Network *network = is_whole ? network_builder_finish(builder, error) : NULL;
    if (network == NULL) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    if (reader.out_of_order) {
        warn_user("%s: the worlds are not in the order of their names; its edges are read as counting the points in "
                  "file order, but answers count them in name order",
                  path);
    }
    memcpy(network->origin, reader.origin, sizeof reader.origin);
    return network;
}

static void write_points(JsonWriter *writer, const char *key, const iso_vec3 *points, uint32_t first, uint32_t end) {
    json_open_array(writer, key);
    for (uint32_t i = first; i < end; i++) {
        json_open_array(writer, NULL);
        json_write_float(writer, NULL, points[i].x);
        json_write_float(writer, NULL, points[i].y);
        json_write_float(writer, NULL, points[i].z);
        json_close_array(writer);
    }
    json_close_array(writer);
}

static void write_mesh(JsonWriter *writer, const iso_navmesh *mesh) {
    json_open_object(writer, "walk_mesh");
    write_points(writer, "vertices", mesh->vertices, 0, mesh->vertex_count);
    json_open_array(writer, "triangles");
    for (const uint32_t *corners = mesh->corners; corners < mesh->corners + 3 * mesh->polygon_count; corners += 3) {
        json_write_doubles(writer, NULL, (double[]){corners[0], corners[1], corners[2]}, 3);
    }
    json_close_array(writer);
    json_close_object(writer);
}

static void write_world(JsonWriter *writer, const Network *network, uint32_t world) {
    const iso_network *graph = &network->graph;
    json_open_object(writer, NULL);
    json_write_string(writer, "name", network->world_names[world]);
    write_points(writer, "points", graph->positions, graph->world_starts[world], graph->world_starts[world + 1]);
    if (network_mesh_of(network, world).polygon_count > 0) {
        write_mesh(writer, &network->meshes[world]);
    }
    json_close_object(writer);
}

static void write_connection(const iso_arc *arc, void *writer) {
    json_write_doubles(writer, NULL, (double[]){arc->from, arc->to, arc->cost}, 3);
}

// Writes each node's arcs from `firsts` on, if there are any.
static void write_arcs(JsonWriter *writer, const iso_network *graph, const uint32_t *firsts) {
    size_t written = 0;
    for (uint32_t node = 0; node < graph->node_count; node++) {
        for (uint32_t arc = firsts[node]; arc < graph->arc_starts[node + 1]; arc++) {
            if (written++ == 0) {
                json_open_array(writer, "arcs");
            }
            write_connection(&graph->arcs[arc], writer);
        }
    }
    if (written > 0) {
        json_close_array(writer);
    }
}

void network_write_json(const Network *network, FILE *stream) {
    const iso_network *graph = &network->graph;
    g_autoptr(JsonWriter) writer = json_writer_new(stream, false);
    json_open_object(writer, NULL);
    json_write_integer(writer, "format", FORMAT_VERSION);
    if (network_has_origin(network)) {
        json_write_doubles(writer, "origin", network->origin, 3);
    }
    json_open_array(writer, "worlds");
    for (uint32_t world = 0; world < graph->world_count; world++) {
        write_world(writer, network, world);
    }
    json_close_array(writer);
    json_open_array(writer, "edges");
    g_autofree uint32_t *left = visit_ordered_edges(graph, write_connection, writer);
    json_close_array(writer);
    write_arcs(writer, graph, left);
    json_close_object(writer);
}
