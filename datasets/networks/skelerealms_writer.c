// Writes a network as Skelerealms saves one. A node at which a link ends is a file of its own, so that both worlds can
// refer to it. Ids are made of numbers alone, and a world's name occurs only in file names and quoted paths.
#include "datasets/networks/skelerealms.h"

#include "datasets/common/number.h"
#include "datasets/common/random.h"
#include "datasets/networks/staged_folder.h"
#include "datasets/networks/survey.h"

enum {
    MAX_NAME_BYTES = 200 // leaves room for a portal's suffix in a file name
};

typedef enum Script {
    SCRIPT_POINT,
    SCRIPT_PORTAL,
    SCRIPT_EDGE,
    SCRIPT_PORTAL_EDGE,
    SCRIPT_NETWORK,
    SCRIPTS,
} Script;

static const char *const script_names[SCRIPTS] = {"network_point", "network_portal", "network_edge", "portal_edge",
                                                  "network"};

// As of Skelerealms 0.6.
static const char usual_script_folder[] = "res://addons/skelerealms/scripts/network/Scripts/";

#define NO_END UINT32_MAX

typedef struct Edge {
    uint32_t nodes[2];
    uint32_t next_at_node[2], next_in_world[2]; // chains of ends, where end e is nodes[e % 2] of edge e / 2
    double cost;
    bool is_one_way;
    bool is_link; // a portal edge, which is free; a link with a cost is an ordinary edge between two portals
} Edge;

typedef struct Writer {
    const Network *network;
    StagedFolder *folder;
    char *resource_folder;
    char *script_paths[SCRIPTS];
    FILE *stream;
    Edge *edges;
    uint32_t edge_count;
    uint32_t *first_at_node, *first_in_world;
    uint32_t *portal_numbers; // by node: from 1 in each world, or 0
    uint32_t *declared_in;    // by node: the last world, from 1, whose file refers to it
} Writer;

static bool check_name(const char *folder, const char *name, GError **error) {
    bool is_plain = *name != '\0' && *name != '.' && strpbrk(name, "/\\") == NULL;
    for (const char *c = name; *c != '\0'; c++) {
        is_plain &= !g_ascii_iscntrl(*c);
    }
    return (is_plain && strlen(name) <= MAX_NAME_BYTES && g_utf8_validate(name, -1, NULL)) ||
           FAIL(error,
                "%s: the world \"%.200s\" cannot name a file: that takes up to %d bytes of UTF-8, with no dot first "
                "and no slash, backslash or control character",
                folder, name, MAX_NAME_BYTES);
}

static void keep_edge(const iso_arc *arc, void *user) {
    Writer *writer = user;
    writer->edges[writer->edge_count++] = (Edge){.nodes = {arc->from, arc->to}, .cost = arc->cost};
}

static bool crosses_worlds(const Writer *writer, uint32_t a, uint32_t b) {
    return network_world_of(writer->network, a) != network_world_of(writer->network, b);
}

static void keep_odd_arc(Writer *writer, const iso_arc *arc, const iso_arc *back, Warnings *warnings) {
    if (!arc_stands_for_pair(arc, back)) {
        return;
    }
    keep_edge(arc, writer);
    if (back == NULL) {
        const bool is_door = crosses_worlds(writer, arc->from, arc->to);
        warnings_add_arc(warnings, is_door ? WARN_WRITTEN_ONE_WAY_DOOR : WARN_WRITTEN_ONE_WAY_ARC, writer->network,
                         arc);
        writer->edges[writer->edge_count - 1].is_one_way = true;
    } else if (back->cost != arc->cost) {
        warnings_add_arc(warnings, WARN_WRITTEN_UNEVEN_COSTS, writer->network, arc);
    }
}

static bool collect_edges(Writer *writer, Warnings *warnings, GError **error) {
    const iso_network *graph = &writer->network->graph;
    g_autofree uint32_t *reverse = find_reverse_arcs(graph);
    size_t count = 0;
    for (uint32_t arc = 0; arc < graph->arc_starts[graph->node_count]; arc++) {
        count += reverse[arc] >= arc;
    }
    if ((writer->edges = try_allocate(count, sizeof(Edge), error)) == NULL) {
        return false;
    }
    g_autofree uint32_t *left = visit_ordered_edges(graph, keep_edge, writer);
    for (uint32_t node = 0; node < graph->node_count; node++) {
        for (uint32_t arc = left[node]; arc < graph->arc_starts[node + 1]; arc++) {
            keep_odd_arc(writer, &graph->arcs[arc], reverse[arc] != NO_ARC ? &graph->arcs[reverse[arc]] : NULL,
                         warnings);
        }
    }
    return true;
}

// A portal edge is in both worlds' chains, and in no node's; any other is in the chain of its first end's world.
static void chain_edge(Writer *writer, uint32_t index) {
    Edge *edge = &writer->edges[index];
    const bool crosses = crosses_worlds(writer, edge->nodes[0], edge->nodes[1]);
    edge->is_link = crosses && edge->cost == 0;
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t node = edge->nodes[side];
        writer->portal_numbers[node] |= crosses;
        if (side == 0 || edge->is_link) {
            uint32_t *first = &writer->first_in_world[network_world_of(writer->network, node)];
            edge->next_in_world[side] = *first;
            *first = 2 * index + side;
        }
        if (!edge->is_link && (side == 0 || !crosses)) {
            edge->next_at_node[side] = writer->first_at_node[node];
            writer->first_at_node[node] = 2 * index + side;
        }
    }
}

static bool index_edges(Writer *writer, GError **error) {
    const iso_network *graph = &writer->network->graph;
    if ((writer->first_at_node = try_allocate(graph->node_count, sizeof(uint32_t), error)) == NULL ||
        (writer->first_in_world = try_allocate(graph->world_count, sizeof(uint32_t), error)) == NULL ||
        (writer->portal_numbers = try_allocate(graph->node_count, sizeof(uint32_t), error)) == NULL ||
        (writer->declared_in = try_allocate(graph->node_count, sizeof(uint32_t), error)) == NULL) {
        return false;
    }
    memset(writer->first_at_node, 0xff, graph->node_count * sizeof(uint32_t));
    memset(writer->first_in_world, 0xff, graph->world_count * sizeof(uint32_t));
    for (uint32_t index = writer->edge_count; index-- > 0;) {
        chain_edge(writer, index);
    }
    for (uint32_t world = 0; world < graph->world_count; world++) {
        for (uint32_t node = graph->world_starts[world], count = 0; node < graph->world_starts[world + 1]; node++) {
            writer->portal_numbers[node] = writer->portal_numbers[node] != 0 ? ++count : 0;
        }
    }
    return true;
}

static uint32_t next_in_world(const Writer *writer, uint32_t end) {
    return writer->edges[end / 2].next_in_world[end % 2];
}

static char *portal_file_name(const Writer *writer, uint32_t node) {
    return g_strdup_printf("portals/%s_door_%02u.tres",
                           writer->network->world_names[network_world_of(writer->network, node)],
                           writer->portal_numbers[node]);
}

static char *resource_path(const Writer *writer, const char *name) {
    return g_strconcat(writer->resource_folder, g_str_has_suffix(writer->resource_folder, "/") ? "" : "/", name, NULL);
}

// By its uid Godot finds a file that was moved. Thirteen digits of base 34 that start with b or c stay below 2^63.
static void write_uid(const Writer *writer, const char *name) {
    g_autofree char *path = resource_path(writer, name);
    Random random = {span_hash((Span){path, strlen(path)}, 0)};
    fprintf(writer->stream, " uid=\"uid://%c", "bc"[random_below(&random, 2)]);
    for (int digit = 0; digit < 12; digit++) {
        fputc("abcdefghijklmnopqrstuvwxy012345678"[random_below(&random, 34)], writer -> stream);
    }
    fputc('"', writer->stream);
}

static bool start_file(Writer *writer, const char *name, const char *class_name, Script first, Script last,
                       GError **error) {
    if ((writer->stream = staged_folder_next_file(writer->folder, name, error)) == NULL) {
        return false;
    }
    fprintf(writer->stream, "[gd_resource type=\"Resource\" script_class=\"%s\" format=3", class_name);
    write_uid(writer, name);
    fputs("]\n\n", writer->stream);
    for (Script script = first; script <= last; script++) {
        fputs("[ext_resource type=\"Script\" path=", writer->stream);
        godot_write_string(writer->stream, writer->script_paths[script]);
        fprintf(writer->stream, " id=\"%s\"]\n", script_names[script]);
    }
    return true;
}

static void write_point_properties(const Writer *writer, const char *script, uint32_t node) {
    const iso_vec3 at = writer->network->graph.positions[node];
    fprintf(writer->stream, "script = ExtResource(\"%s\")\nposition = Vector3(%s, %s, %s)\n", script,
            format_float(at.x).text, format_float(at.y).text, format_float(at.z).text);
}

static bool write_portal(Writer *writer, uint32_t node, GError **error) {
    g_autofree char *name = portal_file_name(writer, node);
    if (!start_file(writer, name, "NetworkPortal", SCRIPT_PORTAL, SCRIPT_PORTAL, error)) {
        return false;
    }
    fputs("\n[resource]\n", writer->stream);
    write_point_properties(writer, "network_portal", node);
    return true;
}

static void declare_portal(Writer *writer, uint32_t world, uint32_t node) {
    if (writer->portal_numbers[node] == 0 || writer->declared_in[node] == world + 1) {
        return;
    }
    writer->declared_in[node] = world + 1;
    g_autofree char *name = portal_file_name(writer, node);
    g_autofree char *path = resource_path(writer, name);
    fputs("[ext_resource type=\"Resource\"", writer->stream);
    write_uid(writer, name);
    fputs(" path=", writer->stream);
    godot_write_string(writer->stream, path);
    fprintf(writer->stream, " id=\"portal_%u\"]\n", node);
}

static void refer_to_node(const Writer *writer, const char *before, uint32_t node) {
    fprintf(writer->stream,
            writer->portal_numbers[node] != 0 ? "%sExtResource(\"portal_%u\")" : "%sSubResource(\"point_%u\")", before,
            node);
}

static void refer_to_edge(const Writer *writer, bool is_first, uint32_t end) {
    fprintf(writer->stream, "%sSubResource(\"edge_%u\")", is_first ? "" : ", ", end / 2);
}

static void write_edge(const Writer *writer, uint32_t end) {
    const Edge *edge = &writer->edges[end / 2];
    fprintf(writer->stream, "\n[sub_resource type=\"Resource\" id=\"edge_%u\"]\nscript = ExtResource(\"%s\")", end / 2,
            edge->is_link ? "portal_edge" : "network_edge");
    refer_to_node(writer, edge->is_link ? "\nportal_from = " : "\npoint_a = ", edge->nodes[end % 2]);
    refer_to_node(writer, edge->is_link ? "\nportal_to = " : "\npoint_b = ", edge->nodes[1 - end % 2]);
    if (!edge->is_link) {
        const NumberText cost = format_double(edge->cost);
        fprintf(writer->stream, "\ncost = %s%s\nbidirectional = %s", cost.text, strpbrk(cost.text, ".e") ? "" : ".0",
                edge->is_one_way ? "false" : "true");
    }
    fputc('\n', writer->stream);
}

static void list_nodes(const Writer *writer, const char *property, const char *script, uint32_t first, uint32_t end) {
    fprintf(writer->stream, "%s = Array[ExtResource(\"%s\")]([", property, script);
    for (uint32_t node = first; node < end; node++) {
        refer_to_node(writer, node == first ? "" : ", ", node);
    }
    fputs("])\n", writer->stream);
}

static void list_edges(const Writer *writer, uint32_t world, bool links) {
    fprintf(writer->stream, "%s = Array[ExtResource(\"%s\")]([", links ? "portal_edges" : "edges",
            links ? "portal_edge" : "network_edge");
    size_t count = 0;
    for (uint32_t end = writer->first_in_world[world]; end != NO_END; end = next_in_world(writer, end)) {
        if (writer->edges[end / 2].is_link == links) {
            refer_to_edge(writer, count++ == 0, end);
        }
    }
    fputs("])\n", writer->stream);
}

// The editor needs this index to draw and to change the network.
static void write_edge_map(const Writer *writer, uint32_t first, uint32_t end_node) {
    fputs("edge_map = {", writer->stream);
    for (uint32_t node = first; node < end_node; node++) {
        refer_to_node(writer, node == first ? "\n" : ",\n", node);
        fputs(": [", writer->stream);
        for (uint32_t end = writer->first_at_node[node]; end != NO_END;
             end = writer->edges[end / 2].next_at_node[end % 2]) {
            refer_to_edge(writer, end == writer->first_at_node[node], end);
        }
        fputc(']', writer->stream);
    }
    fputs("\n}\n", writer->stream);
}

static void write_network_resource(const Writer *writer, uint32_t world, uint32_t first, uint32_t end) {
    // `portals` is numbered after `points`, so a portal that comes before a point is listed as a point to keep its
    // number.
    uint32_t first_portal = end;
    while (first_portal > first && writer->portal_numbers[first_portal - 1] != 0) {
        first_portal--;
    }
    fputs("\n[resource]\nscript = ExtResource(\"network\")\n", writer->stream);
    list_nodes(writer, "points", "network_point", first, first_portal);
    list_edges(writer, world, false);
    write_edge_map(writer, first, end);
    list_nodes(writer, "portals", "network_portal", first_portal, end);
    list_edges(writer, world, true);
}

static bool write_world(Writer *writer, uint32_t world, GError **error) {
    g_autofree char *name = g_strconcat(writer->network->world_names[world], ".tres", NULL);
    if (!start_file(writer, name, "Network", SCRIPT_POINT, SCRIPT_NETWORK, error)) {
        return false;
    }
    const uint32_t *starts = &writer->network->graph.world_starts[world];
    for (uint32_t node = starts[0]; node < starts[1]; node++) {
        declare_portal(writer, world, node);
    }
    for (uint32_t end = writer->first_in_world[world]; end != NO_END; end = next_in_world(writer, end)) {
        declare_portal(writer, world, writer->edges[end / 2].nodes[1 - end % 2]);
    }
    for (uint32_t node = starts[0]; node < starts[1]; node++) {
        if (writer->portal_numbers[node] == 0) {
            fprintf(writer->stream, "\n[sub_resource type=\"Resource\" id=\"point_%u\"]\n", node);
            write_point_properties(writer, "network_point", node);
        }
    }
    for (uint32_t end = writer->first_in_world[world]; end != NO_END; end = next_in_world(writer, end)) {
        write_edge(writer, end);
    }
    write_network_resource(writer, world, starts[0], starts[1]);
    return true;
}

// Many games have a network.gd of their own, so two other scripts mark the folder.
static void find_script_folder(const char *path, void *found) {
    if (*(char **)found == NULL && g_str_has_suffix(path, "/network_point.gd")) {
        g_autofree char *folder = g_path_get_dirname(path);
        g_autofree char *neighbour = g_build_filename(folder, "network_edge.gd", NULL);
        *(char **)found = g_file_test(neighbour, G_FILE_TEST_EXISTS) ? godot_resource_path(folder) : NULL;
    }
}

static void find_scripts(Writer *writer, const char *const *places) {
    g_autofree char *folder = NULL;
    for (; folder == NULL && *places != NULL; places++) {
        g_autofree char *root = godot_root(*places);
        if (root != NULL) {
            godot_visit_files(root, find_script_folder, (void *)&folder);
        }
    }
    const char *chosen = folder != NULL ? folder : usual_script_folder;
    for (Script script = 0; script < SCRIPTS; script++) {
        writer->script_paths[script] =
            g_strconcat(chosen, g_str_has_suffix(chosen, "/") ? "" : "/", script_names[script], ".gd", NULL);
    }
}

static bool write_files(Writer *writer, const char *path, GError **error) {
    const iso_network *graph = &writer->network->graph;
    g_autoptr(StagedFolder) folder = writer->folder = staged_folder_open(path, error);
    writer->resource_folder = godot_resource_path(path);
    bool ok = folder != NULL;
    for (uint32_t world = 0; ok && world < graph->world_count; world++) {
        ok = write_world(writer, world, error);
    }
    for (uint32_t node = 0; ok && node < graph->node_count; node++) {
        ok = writer->portal_numbers[node] == 0 || write_portal(writer, node, error);
    }
    return ok && staged_folder_commit(folder, error);
}

bool skelerealms_write(const Network *network, const char *folder, const char *source, Warnings *warnings,
                       GError **error) {
    for (char **name = network->world_names; *name != NULL; name++) {
        if (!check_name(folder, *name, error)) {
            return false;
        }
    }
    Writer writer = {.network = network};
    find_scripts(&writer, (const char *const[]){folder, source, NULL});
    const bool is_prepared = collect_edges(&writer, warnings, error) && index_edges(&writer, error);
    if (!is_prepared) {
        g_prefix_error(error, "%s: ", folder);
    }
    const bool ok = is_prepared && write_files(&writer, folder, error);
    for (Script script = 0; script < SCRIPTS; script++) {
        g_free(writer.script_paths[script]);
    }
    g_free(writer.resource_folder);
    g_free(writer.edges);
    g_free(writer.first_at_node);
    g_free(writer.first_in_world);
    g_free(writer.portal_numbers);
    g_free(writer.declared_in);
    return ok;
}
