// Writes a network as Skelerealms saves one. A node at which a link ends is a file of its own, so that both worlds can
// refer to it. Ids are made of numbers alone, and a world's name occurs only in file names and quoted paths.
#include "datasets/networks/skelerealms.h"

#include "datasets/common/output.h"
#include "datasets/common/random.h"
#include "datasets/common/source.h"
#include "datasets/networks/survey.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

enum {
    MAX_NAME_BYTES = 200 // leaves room for a portal's suffix in a file name
};

// As of Skelerealms 0.6.
static const char usual_script_folder[] = "res://addons/skelerealms/scripts/network/Scripts/";

// A checksum of all else in the folder.
static const char seal_name[] = ".isobench-checksum";

// A link is a portal edge, which is free, and is in both worlds' files. One with a cost is an ordinary edge between two
// portals.
typedef struct Edge {
    uint32_t number, nodes[2];
    double cost;
    bool is_one_way, is_link;
} Edge;

typedef struct Writer {
    const Network *network;
    const char *folder, *resource_folder, *script_folder;
    FILE *stream;
    uint32_t edge_count;
    GArray **edges;           // by world
    uint32_t *portal_numbers; // by node: from 1 in each world, or 0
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

static void keep_edge(Writer *writer, const iso_arc *arc, bool is_one_way) {
    const uint32_t from = network_world_of(writer->network, arc->from);
    const uint32_t to = network_world_of(writer->network, arc->to);
    Edge edge = {writer->edge_count++, {arc->from, arc->to}, arc->cost, is_one_way, from != to && arc->cost == 0};
    g_array_append_val(writer->edges[from], edge);
    edge.nodes[0] = arc->to;
    edge.nodes[1] = arc->from;
    g_array_append_vals(writer->edges[to], &edge, edge.is_link);
    writer->portal_numbers[arc->from] |= from != to;
    writer->portal_numbers[arc->to] |= from != to;
}

static void keep_ordered_edge(const iso_arc *arc, void *writer) {
    keep_edge(writer, arc, false);
}

static void collect_edges(Writer *writer, Warnings *warnings) {
    const Network *network = writer->network;
    const iso_network *graph = &network->graph;
    g_autofree uint32_t *reverse = find_reverse_arcs(graph);
    g_autofree uint32_t *left = visit_ordered_edges(graph, keep_ordered_edge, writer);
    for (uint32_t i = 0; i < graph->arc_starts[graph->node_count]; i++) {
        const iso_arc *arc = &graph->arcs[i];
        const iso_arc *back = reverse[i] != NO_ARC ? &graph->arcs[reverse[i]] : NULL;
        if (i < left[arc->from] || !arc_stands_for_pair(arc, back)) {
            continue;
        }
        keep_edge(writer, arc, back == NULL);
        if (back == NULL) {
            const bool is_door = network_world_of(network, arc->from) != network_world_of(network, arc->to);
            warnings_add_arc(warnings, network, arc,
                             is_door ? "a .tres file cannot express a one-way door, so it now leads both ways"
                                     : "a one-way arc is written as bidirectional = false, which Skelerealms ignores");
        } else if (back->cost != arc->cost) {
            warnings_add_arc(warnings, network, arc,
                             "a .tres file cannot express a cost for each direction, so both get the lower");
        }
    }
    for (uint32_t world = 0; world < graph->world_count; world++) {
        for (uint32_t node = graph->world_starts[world], count = 0; node < graph->world_starts[world + 1]; node++) {
            writer->portal_numbers[node] = writer->portal_numbers[node] != 0 ? ++count : 0;
        }
    }
}

static char *portal_file_name(const Writer *writer, uint32_t node) {
    return g_strdup_printf("portals/%s_door_%02u.tres",
                           writer->network->world_names[network_world_of(writer->network, node)],
                           writer->portal_numbers[node]);
}

static char *join_path(const char *folder, const char *name, const char *extension) {
    return g_strconcat(folder, g_str_has_suffix(folder, "/") ? "" : "/", name, extension, NULL);
}

// By its uid Godot finds a file that was moved. Thirteen digits of base 34 that start with b or c stay below 2^63.
static void write_uid(const Writer *writer, const char *name) {
    g_autofree char *path = join_path(writer->resource_folder, name, "");
    Random random = {span_hash(span_of(path), 0)};
    fprintf(writer->stream, " uid=\"uid://%c", "bc"[random_below(&random, 2)]);
    for (int digit = 0; digit < 12; digit++) {
        fputc("abcdefghijklmnopqrstuvwxy012345678"[random_below(&random, 34)], writer -> stream);
    }
    fputc('"', writer->stream);
}

static void write_path(const Writer *writer, const char *folder, const char *name, const char *extension) {
    g_autofree char *path = join_path(folder, name, extension);
    g_autofree char *quoted = godot_quoted(path);
    fprintf(writer->stream, " path=%s", quoted);
}

static Output *start_file(Writer *writer, const char *name, const char *class_name, const char *const *scripts,
                          GError **error) {
    g_autofree char *path = g_build_filename(writer->folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    Output *output = make_folder(parent, error) ? output_open(path, error) : NULL;
    if (output == NULL) {
        return NULL;
    }
    writer->stream = output_stream(output);
    fprintf(writer->stream, "[gd_resource type=\"Resource\" script_class=\"%s\" format=3", class_name);
    write_uid(writer, name);
    fputs("]\n\n", writer->stream);
    for (; *scripts != NULL; scripts++) {
        fputs("[ext_resource type=\"Script\"", writer->stream);
        write_path(writer, writer->script_folder, *scripts, ".gd");
        fprintf(writer->stream, " id=\"%s\"]\n", *scripts);
    }
    return output;
}

static void write_point_properties(const Writer *writer, const char *script, uint32_t node) {
    const iso_vec3 at = writer->network->graph.positions[node];
    fprintf(writer->stream, "script = ExtResource(\"%s\")\nposition = Vector3(%s, %s, %s)\n", script,
            format_float(at.x).text, format_float(at.y).text, format_float(at.z).text);
}

static bool write_portal(Writer *writer, uint32_t node, GError **error) {
    g_autofree char *name = portal_file_name(writer, node);
    g_autoptr(Output) output =
        start_file(writer, name, "NetworkPortal", (const char *[]){"network_portal", NULL}, error);
    if (output == NULL) {
        return false;
    }
    fputs("\n[resource]\n", writer->stream);
    write_point_properties(writer, "network_portal", node);
    return output_commit(output, error);
}

static void declare_portal(const Writer *writer, uint32_t node, GHashTable *declared) {
    if (writer->portal_numbers[node] != 0 && g_hash_table_add(declared, GUINT_TO_POINTER(node))) {
        g_autofree char *name = portal_file_name(writer, node);
        fputs("[ext_resource type=\"Resource\"", writer->stream);
        write_uid(writer, name);
        write_path(writer, writer->resource_folder, name, "");
        fprintf(writer->stream, " id=\"portal_%u\"]\n", node);
    }
}

static void refer_to_node(const Writer *writer, const char *before, uint32_t node) {
    fprintf(writer->stream,
            writer->portal_numbers[node] != 0 ? "%sExtResource(\"portal_%u\")" : "%sSubResource(\"point_%u\")", before,
            node);
}

static void write_edge(const Writer *writer, const Edge *edge) {
    fprintf(writer->stream, "\n[sub_resource type=\"Resource\" id=\"edge_%u\"]\nscript = ExtResource(\"%s\")",
            edge->number, edge->is_link ? "portal_edge" : "network_edge");
    refer_to_node(writer, edge->is_link ? "\nportal_from = " : "\npoint_a = ", edge->nodes[0]);
    refer_to_node(writer, edge->is_link ? "\nportal_to = " : "\npoint_b = ", edge->nodes[1]);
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

static void list_edges(const Writer *writer, const GArray *edges, bool links) {
    fprintf(writer->stream, "%s = Array[ExtResource(\"%s\")]([", links ? "portal_edges" : "edges",
            links ? "portal_edge" : "network_edge");
    for (guint i = 0, count = 0; i < edges->len; i++) {
        const Edge *edge = &g_array_index(edges, Edge, i);
        if (edge->is_link == links) {
            fprintf(writer->stream, "%sSubResource(\"edge_%u\")", count++ == 0 ? "" : ", ", edge->number);
        }
    }
    fputs("])\n", writer->stream);
}

// The editor needs this index to draw and to change the network.
static void write_edge_map(const Writer *writer, const GArray *edges, uint32_t first, uint32_t end) {
    g_autofree GSList **by_node = g_new0(GSList *, end - first);
    for (guint i = 2 * edges->len; i-- > 0;) {
        Edge *edge = &g_array_index(edges, Edge, i / 2);
        const uint32_t place = edge->nodes[i % 2] - first;
        if (!edge->is_link && place < end - first) {
            by_node[place] = g_slist_prepend(by_node[place], edge);
        }
    }
    fputs("edge_map = {", writer->stream);
    for (uint32_t node = first; node < end; node++) {
        refer_to_node(writer, node == first ? "\n" : ",\n", node);
        fputs(": [", writer->stream);
        g_autoptr(GSList) own = by_node[node - first];
        for (const GSList *link = own; link != NULL; link = link->next) {
            fprintf(writer->stream, "%sSubResource(\"edge_%u\")", link == own ? "" : ", ",
                    ((Edge *)link->data)->number);
        }
        fputc(']', writer->stream);
    }
    fputs("\n}\n", writer->stream);
}

static void write_network_resource(const Writer *writer, const GArray *edges, uint32_t first, uint32_t end) {
    // `portals` is numbered after `points`, so a portal that comes before a point is listed as a point to keep its
    // number.
    uint32_t first_portal = end;
    while (first_portal > first && writer->portal_numbers[first_portal - 1] != 0) {
        first_portal--;
    }
    fputs("\n[resource]\nscript = ExtResource(\"network\")\n", writer->stream);
    list_nodes(writer, "points", "network_point", first, first_portal);
    list_edges(writer, edges, false);
    write_edge_map(writer, edges, first, end);
    list_nodes(writer, "portals", "network_portal", first_portal, end);
    list_edges(writer, edges, true);
}

static bool write_world(Writer *writer, uint32_t world, GError **error) {
    static const char *const scripts[] = {"network_point", "network_portal", "network_edge",
                                          "portal_edge",   "network",        NULL};
    g_autofree char *name = g_strconcat(writer->network->world_names[world], ".tres", NULL);
    g_autoptr(Output) output = start_file(writer, name, "Network", scripts, error);
    if (output == NULL) {
        return false;
    }
    const uint32_t *starts = &writer->network->graph.world_starts[world];
    const GArray *edges = writer->edges[world];
    g_autoptr(GHashTable) declared = g_hash_table_new(NULL, NULL);
    for (uint32_t node = starts[0]; node < starts[1]; node++) {
        declare_portal(writer, node, declared);
    }
    for (guint i = 0; i < edges->len; i++) {
        declare_portal(writer, g_array_index(edges, Edge, i).nodes[1], declared);
    }
    for (uint32_t node = starts[0]; node < starts[1]; node++) {
        if (writer->portal_numbers[node] == 0) {
            fprintf(writer->stream, "\n[sub_resource type=\"Resource\" id=\"point_%u\"]\n", node);
            write_point_properties(writer, "network_point", node);
        }
    }
    for (guint i = 0; i < edges->len; i++) {
        write_edge(writer, &g_array_index(edges, Edge, i));
    }
    write_network_resource(writer, edges, starts[0], starts[1]);
    return output_commit(output, error);
}

// Many games have a network.gd of their own, so two other scripts mark the folder.
static char *find_script_folder(const char *const *places) {
    for (; *places != NULL; places++) {
        g_autoptr(GPtrArray) paths = godot_list_files(*places);
        for (guint i = 0; i < paths->len; i++) {
            g_autofree char *folder = g_path_get_dirname(paths->pdata[i]);
            g_autofree char *neighbour = g_build_filename(folder, "network_edge.gd", NULL);
            if (g_str_has_suffix(paths->pdata[i], "/network_point.gd") && g_file_test(neighbour, G_FILE_TEST_EXISTS)) {
                return godot_resource_path(folder);
            }
        }
    }
    return g_strdup(usual_script_folder);
}

// A link, or a hidden entry of a subfolder, is nothing that we wrote, and changes the checksum.
static void hash_entry(GChecksum *checksum, const char *path, bool is_top) {
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, false, NULL) : NULL;
    g_autoptr(GDir) listing = file == NULL ? g_dir_open(path, 0, NULL) : NULL;
    g_autoptr(GPtrArray) entries = listing != NULL ? list_folder(path, NULL) : NULL;
    bool is_foreign = !is_top && (g_file_test(path, G_FILE_TEST_IS_SYMLINK) || (file == NULL && entries == NULL));
    for (const char *name; !is_top && listing != NULL && (name = g_dir_read_name(listing)) != NULL;) {
        is_foreign |= name[0] == '.';
    }
    if (file != NULL) {
        g_checksum_update(checksum, (guchar *)g_mapped_file_get_contents(file), (gssize)g_mapped_file_get_length(file));
    }
    for (guint i = 0; !is_foreign && entries != NULL && i < entries->len; i++) {
        const char *name = strrchr(entries->pdata[i], '/');
        g_checksum_update(checksum, (const guchar *)name, (gssize)strlen(name) + 1);
        hash_entry(checksum, entries->pdata[i], false);
    }
    if (is_foreign || file == NULL) {
        g_checksum_update(checksum, (const guchar *)(is_foreign ? "?" : ""), 1);
    }
}

static char *seal_of(const char *folder) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    hash_entry(checksum, folder, true);
    return g_strdup(g_checksum_get_string(checksum));
}

bool skelerealms_is_unchanged_output(const char *folder) {
    g_autofree char *seal_path = g_build_filename(folder, seal_name, NULL);
    g_autofree char *stored = NULL;
    g_autofree char *actual = g_file_get_contents(seal_path, &stored, NULL, NULL) ? seal_of(folder) : NULL;
    return actual != NULL && g_str_equal(actual, stored);
}

// Moves what is in the stage up into the folder, in place of an earlier output.
static bool publish(const char *stage, const char *folder, GError **error) {
    g_autoptr(GPtrArray) old = list_folder(folder, error);
    g_autoptr(GPtrArray) fresh = old != NULL ? list_folder(stage, error) : NULL;
    if (fresh != NULL && old->len > 0 && !skelerealms_is_unchanged_output(folder)) {
        return FAIL(error,
                    "%s: the folder holds files that isobench did not write, or that have changed since; choose a "
                    "new or empty one",
                    folder);
    }
    g_autofree char *seal = seal_of(stage);
    g_autofree char *seal_path = g_build_filename(folder, seal_name, NULL);
    bool ok = fresh != NULL && write_file(seal_path, seal, strlen(seal), error);
    for (guint i = 0; ok && i < old->len; i++) {
        remove_folder(old->pdata[i]);
    }
    for (guint i = 0; ok && i < fresh->len; i++) {
        g_autofree char *target = g_build_filename(folder, strrchr(fresh->pdata[i], '/'), NULL);
        ok = rename(fresh->pdata[i], target) == 0 || FAIL(error, "%s: cannot write: %s", target, g_strerror(errno));
    }
    return ok;
}

// The stage is inside the folder, which may be a mount point or the working folder. Signals wait until it is gone.
static bool write_files(Writer *writer, const char *folder, GError **error) {
    const iso_network *graph = &writer->network->graph;
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    const bool is_new = !g_file_test(folder, G_FILE_TEST_EXISTS);
    g_autofree char *stage = g_build_filename(folder, ".isobench-XXXXXX", NULL);
    bool ok = make_folder(folder, error) && ((writer->folder = g_mkdtemp(stage)) != NULL ||
                                             FAIL(error, "%s: cannot write: %s", folder, g_strerror(errno)));
    for (uint32_t world = 0; ok && world < graph->world_count; world++) {
        ok = write_world(writer, world, error);
    }
    for (uint32_t node = 0; ok && node < graph->node_count; node++) {
        ok = writer->portal_numbers[node] == 0 || write_portal(writer, node, error);
    }
    ok = ok && publish(stage, folder, error);
    if (writer->folder != NULL) {
        remove_folder(stage);
    }
    if (is_new) {
        rmdir(folder); // which only an empty one allows
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return ok;
}

bool skelerealms_write(const Network *network, const char *folder, const char *source, Warnings *warnings,
                       GError **error) {
    g_autoptr(GPtrArray) edges = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (char **name = network->world_names; *name != NULL; name++) {
        g_ptr_array_add(edges, NEW_GARRAY(Edge));
        if (!check_name(folder, *name, error)) {
            return false;
        }
    }
    g_autofree char *resource_folder = godot_resource_path(folder);
    g_autofree char *script_folder = find_script_folder((const char *const[]){folder, source, NULL});
    g_autofree uint32_t *portal_numbers = g_new0(uint32_t, network->graph.node_count);
    Writer writer = {network, NULL, resource_folder, script_folder, NULL, 0, (GArray **)edges->pdata, portal_numbers};
    collect_edges(&writer, warnings);
    return write_files(&writer, folder, error);
}
