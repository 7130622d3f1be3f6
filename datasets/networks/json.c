// Network JSON: {"format":1,"worlds":[{"name":"a","points":[[x,y,z]]}],"edges":[[node,node,cost]],"arcs":[...]}
// A world may also have "walk_mesh":{"vertices":[[x,y,z]],"triangles":[[vertex,vertex,vertex]]}
#include "datasets/networks/readers.h"

#include "datasets/common/array.h"
#include "datasets/common/json_reader.h"
#include "datasets/common/json_writer.h"
#include "datasets/common/number.h"
#include "datasets/networks/edges.h"

#include <math.h>

enum {
    FORMAT_VERSION = 1
};

typedef enum Key {
    KEY_FORMAT,
    KEY_WORLDS,
    KEY_EDGES,
    KEY_ARCS,
    KEY_NAME,
    KEY_POINTS,
    KEY_MESH,
    KEY_VERTICES,
    KEY_TRIANGLES,
    KEY_OTHER,
} Key;

static const char *const key_names[] = {"format", "worlds",    "edges",    "arcs",     "name",
                                        "points", "walk_mesh", "vertices", "triangles"};

typedef struct Reader {
    NetworkBuilder *builder;
    Key key, world_key, mesh_key;
    bool seen[KEY_OTHER];
    double triple[3];
    size_t triple_length;
    // Keys come in any order, so these wait for the end of their world or of the file.
    Array name, points, vertices, corners, edges, arcs;
    Array previous_name;
    bool out_of_order;
} Reader;

static bool read_key(Reader *reader, const JsonEvent *event, Key first, Key last, Key *key, GError **error) {
    *key = KEY_OTHER;
    for (Key known = first; known <= last; known++) {
        if (json_text_is(event, key_names[known])) {
            if (reader->seen[known]) {
                return FAIL(error, "\"%s\" occurs twice", key_names[known]);
            }
            reader->seen[known] = true;
            *key = known;
        }
    }
    return true;
}

static bool keep_point(Reader *reader, Array *list, GError **error) {
    const iso_vec3 point = {(float)reader->triple[0], (float)reader->triple[1], (float)reader->triple[2]};
    if (!isfinite(point.x) || !isfinite(point.y) || !isfinite(point.z)) {
        return FAIL(error, "a coordinate is beyond the range of a 32-bit float");
    }
    if (network_builder_node_count(reader->builder) + reader->points.count == ISO_MAX_NODES &&
        list == &reader->points) {
        return FAIL(error, "more than the limit of %s nodes", format_count(ISO_MAX_NODES).text);
    }
    return array_append(list, &point, 1, error);
}

static bool keep_triangle(Reader *reader, GError **error) {
    uint32_t corners[3];
    for (size_t i = 0; i < 3; i++) {
        const double vertex = reader->triple[i];
        if (vertex < 0 || vertex >= UINT32_MAX || vertex != floor(vertex)) {
            return FAIL(error, "%s is not a vertex number", format_double(vertex).text);
        }
        corners[i] = (uint32_t)vertex;
    }
    return array_append(&reader->corners, corners, 3, error);
}

static bool keep_connection(Reader *reader, Array *list, GError **error) {
    for (size_t end = 0; end < 2; end++) {
        const double node = reader->triple[end];
        if (node < 0 || node >= UINT32_MAX || node != floor(node)) {
            return FAIL(error, "%s is not a node number", format_double(node).text);
        }
    }
    const iso_arc arc = {(uint32_t)reader->triple[0], (uint32_t)reader->triple[1], reader->triple[2]};
    return array_append(list, &arc, 1, error);
}

static bool keep_triple(Reader *reader, Key key, GError **error) {
    if (key == KEY_POINTS || key == KEY_VERTICES) {
        return keep_point(reader, key == KEY_POINTS ? &reader->points : &reader->vertices, error);
    }
    return key == KEY_TRIANGLES ? keep_triangle(reader, error)
                                : keep_connection(reader, key == KEY_EDGES ? &reader->edges : &reader->arcs, error);
}

// All lists but that of the worlds hold three numbers an entry. `level` is 0 for the list's own brackets.
static bool read_triples(Reader *reader, const JsonEvent *event, Key key, unsigned level, GError **error) {
    if (level < 2 && event->kind == JSON_ARRAY_START) {
        reader->triple_length = 0;
        return true;
    }
    if (level == 0 && event->kind == JSON_ARRAY_END) {
        return true;
    }
    if (level == 1 && event->kind == JSON_ARRAY_END && reader->triple_length == 3) {
        return keep_triple(reader, key, error);
    }
    if (level == 2 && event->kind == JSON_NUMBER && reader->triple_length < 3) {
        return parse_double(event->text, event->length, &reader->triple[reader->triple_length++]) ||
               FAIL(error, "%.*s is not a finite number", (int)MIN(event->length, 40), event->text);
    }
    return FAIL(error, "\"%s\" must be a list of %s, all numbers", key_names[key],
                key == KEY_POINTS || key == KEY_VERTICES ? "[x, y, z]"
                : key == KEY_TRIANGLES                   ? "[vertex, vertex, vertex]"
                                                         : "[node, node, cost]");
}

static bool read_name(Reader *reader, const JsonEvent *event, GError **error) {
    if (event->kind != JSON_STRING || event->length == 0 || memchr(event->text, '\0', event->length) != NULL) {
        return FAIL(error, "a world's \"name\" must be text, not empty and without a zero character");
    }
    return array_append(&reader->name, event->text, event->length, error) && array_append(&reader->name, "", 1, error);
}

static bool read_mesh(Reader *reader, const JsonEvent *event, GError **error) {
    if (event->depth == 3) {
        return event->kind == JSON_OBJECT_START || event->kind == JSON_OBJECT_END ||
               FAIL(error, "a \"walk_mesh\" must be an object with \"vertices\" and \"triangles\"");
    }
    if (event->depth == 4 && event->kind == JSON_KEY) {
        return read_key(reader, event, KEY_VERTICES, KEY_TRIANGLES, &reader->mesh_key, error);
    }
    return reader->mesh_key == KEY_OTHER || read_triples(reader, event, reader->mesh_key, event->depth - 4, error);
}

static bool end_mesh(Reader *reader, GError **error) {
    if (reader->seen[KEY_MESH] && !(reader->seen[KEY_VERTICES] && reader->seen[KEY_TRIANGLES])) {
        return FAIL(error, "a mesh has no \"%s\"", reader->seen[KEY_VERTICES] ? "triangles" : "vertices");
    }
    if (MAX(reader->vertices.count, reader->corners.count) > 3 * (size_t)ISO_MAX_NODES) {
        return FAIL(error, "a mesh needs more than the limit of %s nodes", format_count(ISO_MAX_NODES).text);
    }
    const iso_navmesh mesh = {(uint32_t)reader->vertices.count, (uint32_t)(reader->corners.count / 3),
                              reader->vertices.items, NULL, reader->corners.items};
    for (size_t i = 0; i < reader->corners.count; i++) {
        if (mesh.corners[i] >= mesh.vertex_count) {
            return FAIL(error, "there is no vertex %u: the mesh has %u, numbered from 0", mesh.corners[i],
                        mesh.vertex_count);
        }
    }
    reader->vertices.count = reader->corners.count = 0;
    reader->seen[KEY_MESH] = reader->seen[KEY_VERTICES] = reader->seen[KEY_TRIANGLES] = false;
    return network_add_mesh(reader->builder, &mesh, error);
}

static bool end_world(Reader *reader, GError **error) {
    if (!reader->seen[KEY_NAME] || !reader->seen[KEY_POINTS]) {
        return FAIL(error, "a world has no \"%s\"", reader->seen[KEY_NAME] ? "points" : "name");
    }
    bool ok = network_add_world(reader->builder, reader->name.items, error) && end_mesh(reader, error);
    for (size_t i = 0; ok && i < reader->points.count; i++) {
        ok = network_add_node(reader->builder, ARRAY_AT(&reader->points, iso_vec3, i), error);
    }
    const Array previous = reader->previous_name;
    reader->out_of_order |= previous.count > 0 && strcmp(previous.items, reader->name.items) > 0;
    reader->previous_name = reader->name;
    reader->name = previous;
    reader->name.count = reader->points.count = 0;
    reader->seen[KEY_NAME] = reader->seen[KEY_POINTS] = false;
    return ok;
}

static bool read_worlds(Reader *reader, const JsonEvent *event, GError **error) {
    if (event->depth == 3 && event->kind == JSON_KEY) {
        return read_key(reader, event, KEY_NAME, KEY_MESH, &reader->world_key, error);
    }
    if (event->depth >= 3) {
        return reader->world_key == KEY_NAME     ? read_name(reader, event, error)
               : reader->world_key == KEY_POINTS ? read_triples(reader, event, KEY_POINTS, event->depth - 3, error)
                                                 : reader->world_key != KEY_MESH || read_mesh(reader, event, error);
    }
    if (event->depth == 2 && event->kind == JSON_OBJECT_END) {
        return end_world(reader, error);
    }
    const bool is_list = event->kind == JSON_ARRAY_START || event->kind == JSON_ARRAY_END;
    return (event->depth == 1 ? is_list : event->kind == JSON_OBJECT_START) ||
           FAIL(error, "\"worlds\" must be a list of objects, each with a \"name\" and \"points\"");
}

static bool read_format(const JsonEvent *event, GError **error) {
    double version = 0;
    if (event->kind != JSON_NUMBER || !parse_double(event->text, event->length, &version)) {
        return FAIL(error, "\"format\" must be the number %d", FORMAT_VERSION);
    }
    return version == FORMAT_VERSION || FAIL(error, "network format %s is unknown; this isobench reads format %d",
                                             format_double(version).text, FORMAT_VERSION);
}

static bool read_event(const JsonEvent *event, void *user, GError **error) {
    Reader *reader = user;
    if (event->depth == 0) {
        return event->kind == JSON_OBJECT_START || event->kind == JSON_OBJECT_END ||
               FAIL(error, "not network JSON, which is an object with \"format\", \"worlds\" and \"edges\"");
    }
    if (event->depth == 1 && event->kind == JSON_KEY) {
        return read_key(reader, event, KEY_FORMAT, KEY_ARCS, &reader->key, error);
    }
    switch (reader->key) {
    case KEY_FORMAT:
        return read_format(event, error);
    case KEY_WORLDS:
        return read_worlds(reader, event, error);
    case KEY_EDGES:
    case KEY_ARCS:
        return read_triples(reader, event, reader->key, event->depth - 1, error);
    default:
        return true;
    }
}

static bool add_connections(NetworkBuilder *builder, Array *list, Key key, GError **error) {
    for (size_t i = 0; i < list->count; i++) {
        const iso_arc arc = ARRAY_AT(list, iso_arc, i);
        if (!(key == KEY_EDGES ? network_add_edge : network_add_arc)(builder, arc.from, arc.to, arc.cost, error)) {
            g_prefix_error(error, "%s[%zu]: ", key_names[key], i);
            return false;
        }
    }
    array_clear(list);
    return true;
}

static Network *finish(Reader *reader, GError **error) {
    if (!reader->seen[KEY_WORLDS] || !reader->seen[KEY_FORMAT]) {
        set_error(error, "not network JSON: it has no %s", reader->seen[KEY_WORLDS] ? "\"format\": 1" : "\"worlds\"");
        return NULL;
    }
    if (!add_connections(reader->builder, &reader->edges, KEY_EDGES, error) ||
        !add_connections(reader->builder, &reader->arcs, KEY_ARCS, error)) {
        return NULL;
    }
    return network_builder_finish(reader->builder, error);
}

Network *network_read_json(const char *path, GError **error) {
    g_autoptr(NetworkBuilder) builder = network_builder_new();
    Reader reader = {.builder = builder,
                     .name = ARRAY_OF(char),
                     .points = ARRAY_OF(iso_vec3),
                     .vertices = ARRAY_OF(iso_vec3),
                     .corners = ARRAY_OF(uint32_t),
                     .edges = ARRAY_OF(iso_arc),
                     .arcs = ARRAY_OF(iso_arc),
                     .previous_name = ARRAY_OF(char)};
    Network *network = NULL;
    if (json_read_events(path, read_event, &reader, error) && (network = finish(&reader, error)) == NULL) {
        g_prefix_error(error, "%s: ", path);
    }
    if (network != NULL && reader.out_of_order) {
        warn_user("%s: the worlds are not in the order of their names; its edges are read as counting the points in "
                  "file order, but answers count them in name order",
                  path);
    }
    array_clear(&reader.name);
    array_clear(&reader.points);
    array_clear(&reader.vertices);
    array_clear(&reader.corners);
    array_clear(&reader.edges);
    array_clear(&reader.arcs);
    array_clear(&reader.previous_name);
    return network;
}

static void write_points(JsonWriter *writer, Key key, const iso_vec3 *points, uint32_t first, uint32_t end) {
    json_open_array(writer, key_names[key]);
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
    write_points(writer, KEY_VERTICES, mesh->vertices, 0, mesh->vertex_count);
    json_open_array(writer, "triangles");
    for (uint32_t first = 0; first < 3 * mesh->polygon_count; first += 3) {
        json_open_array(writer, NULL);
        for (uint32_t corner = first; corner < first + 3; corner++) {
            json_write_integer(writer, NULL, mesh->corners[corner]);
        }
        json_close_array(writer);
    }
    json_close_array(writer);
    json_close_object(writer);
}

static void write_world(JsonWriter *writer, const Network *network, uint32_t world) {
    const iso_network *graph = &network->graph;
    json_open_object(writer, NULL);
    json_write_string(writer, "name", network->world_names[world]);
    write_points(writer, KEY_POINTS, graph->positions, graph->world_starts[world], graph->world_starts[world + 1]);
    if (network->meshes != NULL && network->meshes[world].polygon_count > 0) {
        write_mesh(writer, &network->meshes[world]);
    }
    json_close_object(writer);
}

static void write_connection(const iso_arc *arc, void *writer) {
    json_open_array(writer, NULL);
    json_write_integer(writer, NULL, arc->from);
    json_write_integer(writer, NULL, arc->to);
    json_write_double(writer, NULL, arc->cost);
    json_close_array(writer);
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
    json_open_array(writer, "worlds");
    for (uint32_t world = 0; world < graph->world_count; world++) {
        write_world(writer, network, world);
    }
    json_close_array(writer);
    json_open_array(writer, "edges");
    g_autofree uint32_t *left = visit_ordered_edges(graph, write_connection, writer, NULL);
    json_close_array(writer);
    // Without the memory to pair them, all are written as arcs, which is the same network.
    write_arcs(writer, graph, left != NULL ? left : graph->arc_starts);
    json_close_object(writer);
}
