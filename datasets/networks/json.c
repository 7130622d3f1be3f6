// Network JSON: {"format":1,"worlds":[{"name":"a","points":[[x,y,z]]}],"edges":[[node,node,cost]],"arcs":[...]}
// A world may also have "walk_mesh":{"vertices":[[x,y,z]],"triangles":[[vertex,vertex,vertex]]}
#include "datasets/common/json.h"
#include "datasets/common/array.h"
#include "datasets/networks/survey.h"
#include "nav/navmesh/parts.h"

enum {
    FORMAT_VERSION = 1
};

typedef enum Key {
    KEY_NONE,
    KEY_FORMAT,
    KEY_ORIGIN,
    KEY_WORLDS,
    KEY_EDGES,
    KEY_ARCS,
    KEY_NAME,
    KEY_POINTS,
    KEY_MESH,
    KEY_VERTICES,
    KEY_TRIANGLES,
    KEYS,
} Key;

static const struct {
    const char *name;
    unsigned depth;
    const char *expected;
} keys[KEYS] = {
    [KEY_FORMAT] = {"format", 1, "the number 1"},
    [KEY_ORIGIN] = {"origin", 1, "[x, y, z], all numbers"},
    [KEY_WORLDS] = {"worlds", 1, "a list of objects, each with a \"name\" and \"points\""},
    [KEY_EDGES] = {"edges", 1, "a list of [node, node, cost], all numbers"},
    [KEY_ARCS] = {"arcs", 1, "a list of [node, node, cost], all numbers"},
    [KEY_NAME] = {"name", 3, "text, not empty and without a zero character"},
    [KEY_POINTS] = {"points", 3, "a list of [x, y, z], all numbers"},
    [KEY_MESH] = {"walk_mesh", 3, "an object with \"vertices\" and \"triangles\""},
    [KEY_VERTICES] = {"vertices", 4, "a list of [x, y, z], all numbers"},
    [KEY_TRIANGLES] = {"triangles", 4, "a list of [vertex, vertex, vertex], all numbers"},
};

typedef struct Reader {
    NetworkBuilder *builder;
    Key key; // whose value is being read
    bool seen[KEYS];
    double triple[3], origin[3];
    size_t triple_length;
    // Keys come in any order, so these wait for the end of their world or of the file.
    GArray *points, *vertices, *corners, *edges, *arcs;
    GString *name, *previous_name;
    bool out_of_order;
} Reader;

static bool read_key(Reader *reader, const JsonEvent *event, GError **error) {
    for (Key key = KEY_FORMAT; key < KEYS; key++) {
        if (event->depth == keys[key].depth && json_text_is(event, keys[key].name)) {
            const bool is_new = !reader->seen[key];
            reader->seen[reader->key = key] = true;
            return is_new || FAIL(error, "\"%s\" occurs twice", keys[key].name);
        }
    }
    *event->skip = true;
    return true;
}

static bool keep_point(Reader *reader, GError **error) {
    const iso_vec3 point = {(float)reader->triple[0], (float)reader->triple[1], (float)reader->triple[2]};
    if (!mesh_is_finite(point)) {
        return FAIL(error, "a coordinate is beyond the range of a 32-bit float");
    }
    g_array_append_val(reader->key == KEY_POINTS ? reader->points : reader->vertices, point);
    return network_builder_node_count(reader->builder) + reader->points->len <= ISO_MAX_NODES ||
           FAIL(error, "more than the limit of %s nodes", format_count(ISO_MAX_NODES).text);
}

static bool keep_triple(Reader *reader, GError **error) {
    if (reader->key == KEY_POINTS || reader->key == KEY_VERTICES) {
        return keep_point(reader, error);
    }
    const bool is_triangle = reader->key == KEY_TRIANGLES;
    uint32_t numbers[3];
    for (size_t i = 0; i < (is_triangle ? 3 : 2); i++) {
        const double number = reader->triple[i];
        if (!is_whole_between(number, 0, UINT32_MAX - 1)) {
            return FAIL(error, "%s is not a %s number", format_double(number).text, is_triangle ? "vertex" : "node");
        }
        numbers[i] = (uint32_t)number;
    }
    if (is_triangle) {
        g_array_append_vals(reader->corners, numbers, 3);
    } else {
        const iso_arc arc = {numbers[0], numbers[1], reader->triple[2]};
        g_array_append_val(reader->key == KEY_EDGES ? reader->edges : reader->arcs, arc);
    }
    return true;
}

static bool refuse_value(const Reader *reader, GError **error) {
    return FAIL(error, "\"%s\" must be %s", keys[reader->key].name, keys[reader->key].expected);
}

// `level` is 0 for the brackets of a list of triples, and 1 for those of a triple.
static bool read_triples(Reader *reader, const JsonEvent *event, unsigned level, GError **error) {
    if (level < 2 && (event->kind == JSON_ARRAY_START || (level == 0 && event->kind == JSON_ARRAY_END))) {
        reader->triple_length = 0;
        return true;
    }
    if (level == 1 && event->kind == JSON_ARRAY_END && reader->triple_length == 3) {
        return reader->key == KEY_ORIGIN || keep_triple(reader, error);
    }
    if (level == 2 && event->kind == JSON_NUMBER && reader->triple_length < 3) {
        double *triple = reader->key == KEY_ORIGIN ? reader->origin : reader->triple;
        return parse_double(event->text, event->length, &triple[reader->triple_length++]) ||
               FAIL(error, "%.*s is not a finite number", SPAN_EXCERPT(*event));
    }
    return refuse_value(reader, error);
}

static bool end_mesh(Reader *reader, GError **error) {
    if (reader->seen[KEY_MESH] && !(reader->seen[KEY_VERTICES] && reader->seen[KEY_TRIANGLES])) {
        return FAIL(error, "a mesh has no \"%s\"", reader->seen[KEY_VERTICES] ? "triangles" : "vertices");
    }
    if (MAX(reader->vertices->len, reader->corners->len) > 3 * (size_t)ISO_MAX_NODES) {
        return FAIL(error, "a mesh needs more than the limit of %s nodes", format_count(ISO_MAX_NODES).text);
    }
    const iso_navmesh mesh = {reader->vertices->len, reader->corners->len / 3, (const void *)reader->vertices->data,
                              NULL, (const void *)reader->corners->data};
    for (size_t i = 0; i < reader->corners->len; i++) {
        if (mesh.corners[i] >= mesh.vertex_count) {
            return FAIL(error, "there is no vertex %u: the mesh has %u, numbered from 0", mesh.corners[i],
                        mesh.vertex_count);
        }
    }
    network_add_mesh(reader->builder, &mesh);
    return true;
}

static bool end_world(Reader *reader, GError **error) {
    if (!reader->seen[KEY_NAME] || !reader->seen[KEY_POINTS]) {
        return FAIL(error, "a world has no \"%s\"", reader->seen[KEY_NAME] ? "points" : "name");
    }
    bool ok = network_add_world(reader->builder, reader->name->str, error) && end_mesh(reader, error);
    for (size_t i = 0; ok && i < reader->points->len; i++) {
        ok = network_add_node(reader->builder, g_array_index(reader->points, iso_vec3, i), error);
    }
    reader->out_of_order |= strcmp(reader->previous_name->str, reader->name->str) > 0;
    g_string_assign(reader->previous_name, reader->name->str);
    g_array_set_size(reader->points, 0);
    g_array_set_size(reader->vertices, 0);
    g_array_set_size(reader->corners, 0);
    memset(reader->seen + KEY_NAME, false, KEYS - KEY_NAME);
    reader->key = KEY_WORLDS;
    return ok;
}

static bool read_event(const JsonEvent *event, void *user, GError **error) {
    Reader *reader = user;
    if (event->kind == JSON_KEY) {
        return read_key(reader, event, error);
    }
    if (event->kind == JSON_OBJECT_END) {
        return event->depth != 2 || end_world(reader, error);
    }
    const unsigned level = event->depth - keys[reader->key].depth;
    double version = 0;
    switch (reader->key) {
    case KEY_NONE:
        return event->kind == JSON_OBJECT_START ||
               FAIL(error, "not network JSON, which is an object with \"format\", \"worlds\" and \"edges\"");
    case KEY_FORMAT:
        if (event->kind != JSON_NUMBER || !parse_double(event->text, event->length, &version)) {
            return refuse_value(reader, error);
        }
        return version == FORMAT_VERSION || FAIL(error, "network format %s is unknown; this isobench reads format %d",
                                                 format_double(version).text, FORMAT_VERSION);
    case KEY_WORLDS:
        return event->kind == (level == 0 ? JSON_ARRAY_START : JSON_OBJECT_START) || event->kind == JSON_ARRAY_END ||
               refuse_value(reader, error);
    case KEY_NAME:
        g_string_append_len(g_string_truncate(reader->name, 0), event->text, (gssize)event->length);
        return (event->kind == JSON_STRING && event->length > 0 && strlen(reader->name->str) == event->length) ||
               refuse_value(reader, error);
    case KEY_MESH:
        return event->kind == JSON_OBJECT_START || refuse_value(reader, error);
    default:
        return read_triples(reader, event, level + (reader->key == KEY_ORIGIN), error);
    }
}

static bool add_connections(NetworkBuilder *builder, GArray *list, Key key, GError **error) {
    const size_t count = list->len;
    g_autofree iso_arc *arcs = g_array_steal(list, NULL); // freed before the builder needs its own room
    for (size_t i = 0; i < count; i++) {
        if (!(key == KEY_EDGES ? network_add_edge : network_add_arc)(builder, arcs[i].from, arcs[i].to, arcs[i].cost,
                                                                     error)) {
            g_prefix_error(error, "%s[%zu]: ", keys[key].name, i);
            return false;
        }
    }
    return true;
}

Network *network_read_json(const char *path, GError **error) {
    g_autoptr(NetworkBuilder) builder = network_builder_new();
    g_autoptr(GArray) points = NEW_GARRAY(iso_vec3), vertices = NEW_GARRAY(iso_vec3), corners = NEW_GARRAY(uint32_t);
    g_autoptr(GArray) edges = NEW_GARRAY(iso_arc), arcs = NEW_GARRAY(iso_arc);
    g_autoptr(GString) name = g_string_new(NULL), previous_name = g_string_new(NULL);
    Reader reader = {builder, .points = points, vertices, corners, edges, arcs, name, previous_name};
    if (!json_read_events(path, read_event, &reader, error)) {
        return NULL;
    }
    const bool is_whole = (reader.seen[KEY_WORLDS] || FAIL(error, "not network JSON: it has no \"worlds\"")) &&
                          (reader.seen[KEY_FORMAT] || FAIL(error, "not network JSON: it has no \"format\": 1")) &&
                          add_connections(builder, edges, KEY_EDGES, error) &&
                          add_connections(builder, arcs, KEY_ARCS, error);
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

static void write_points(JsonWriter *writer, Key key, const iso_vec3 *points, uint32_t first, uint32_t end) {
    json_open_array(writer, keys[key].name);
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
    if (network_mesh_of(network, world).polygon_count > 0) {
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
    if (network_has_origin(network)) {
        json_open_array(writer, "origin");
        for (size_t axis = 0; axis < 3; axis++) {
            json_write_double(writer, NULL, network->origin[axis]);
        }
        json_close_array(writer);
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
