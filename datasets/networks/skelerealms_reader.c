#include "datasets/networks/skelerealms.h"

typedef enum Kind {
    KIND_NETWORK,
    KIND_POINT,
    KIND_PORTAL,
    KIND_EDGE,
    KIND_LINK,
    KIND_UNKNOWN,
} Kind;

static const struct {
    const char *script, *class_name, *noun;
    const char *list; // the property of a network that holds these
} kinds[] = {
    [KIND_NETWORK] = {"network.gd", "Network", "a network", NULL},
    [KIND_POINT] = {"network_point.gd", "NetworkPoint", "a point", "points"},
    [KIND_PORTAL] = {"network_portal.gd", "NetworkPortal", "a portal", "portals"},
    [KIND_EDGE] = {"network_edge.gd", "NetworkEdge", "an edge", "edges"},
    [KIND_LINK] = {"portal_edge.gd", "PortalEdge", "a portal edge", "portal_edges"},
};

// What stands behind a node. The mark of a point's section is its latest entry, counted from 1.
typedef struct Entry {
    GodotSection *point;
    bool is_portal, has_edge;
    bool names_partner; // its network is of the dialect without portal edges
} Entry;

typedef struct Reader {
    NetworkBuilder *builder;
    Warnings *warnings;
    uint32_t first_node;
    GArray *entries;
} Reader;

static const char dangling_link[] = "a portal link is skipped: one of its ends is in no world that was given";

static Kind kind_of(const GodotSection *object) {
    const Span script = godot_script_name(object->file, godot_property(object, "script"));
    const Span class_name = godot_description(object, "script_class");
    Kind kind = KIND_NETWORK;
    while (kind < KIND_UNKNOWN && !span_is(script, kinds[kind].script) &&
           !span_is(class_name, kinds[kind].class_name)) {
        kind++;
    }
    return kind;
}

static bool is_network(const GodotSection *section) {
    return (section->tag == GODOT_RESOURCE || section->tag == GODOT_SUB_RESOURCE) && kind_of(section) == KIND_NETWORK;
}

static bool has_items(const GodotSection *network, Kind kind) {
    Span items;
    Span item;
    return godot_list(godot_property(network, kinds[kind].list), &items) && godot_next_item(&items, &item);
}

bool skelerealms_is_empty(const GodotFile *file) {
    for (size_t i = 0; i < file->sections->len; i++) {
        const GodotSection *section = godot_section(file, i);
        if (is_network(section) && (has_items(section, KIND_POINT) || has_items(section, KIND_PORTAL))) {
            return false;
        }
    }
    return true;
}

void skelerealms_find_files(GodotFile *file, GPtrArray *files) {
    for (guint i = 0; i < file->sections->len; i++) {
        const GodotSection *section = godot_section(file, i);
        if (section->tag == GODOT_NODE &&
            span_is(godot_script_name(file, godot_property(section, "script")), "network_instance.gd")) {
            section = godot_follow(section, godot_property(section, "network"), GODOT_REQUIRED);
        }
        if (section != NULL && is_network(section)) {
            g_ptr_array_add(files, section->file);
            file->is_idle = false;
        }
    }
}

// An object with a script of the game's own is taken for a subclass.
static bool passes_for(const GodotSection *object, Kind wanted) {
    const Kind kind = object->mark != 0 ? KIND_POINT : kind_of(object);
    if (kind == KIND_UNKNOWN) {
        return object->tag != GODOT_NODE && godot_property(object, "script").text != NULL;
    }
    return kind == wanted || (kind == KIND_POINT && wanted == KIND_PORTAL) ||
           (kind == KIND_PORTAL && wanted == KIND_POINT);
}

static GodotSection *follow(const GodotSection *from, Span value, Kind wanted, GodotNeed need) {
    GodotSection *object = godot_follow(from, value, need);
    if (object != NULL && !passes_for(object, wanted)) {
        godot_fail(from, value, "%.*s is %snot %s", SPAN_EXCERPT(value), object == from ? "a circular reference, " : "",
                   kinds[wanted].noun);
    }
    return godot_has_failed(from) ? NULL : object;
}

// NULL for a point that no network lists.
static Entry *entry_of(const Reader *reader, const GodotSection *point) {
    return point != NULL && point->mark != 0 ? &g_array_index(reader->entries, Entry, point->mark - 1) : NULL;
}

static void add_point(const Reader *reader, const GodotSection *network, GodotSection *point, Kind kind) {
    Entry *earlier = entry_of(reader, point);
    if (earlier != NULL) {
        warnings_add_at(reader->warnings, point, NULL,
                        "a point is listed twice, which makes two nodes; only the later one is connected");
        earlier->is_portal = false;
    }
    g_autoptr(GError) fault = NULL;
    if (!network_add_node(reader->builder, godot_vector(point, "position"), &fault)) {
        godot_fail(point, NO_SPAN, "%s", fault->message);
    }
    const Entry entry = {point, kind == KIND_PORTAL, false, godot_property(network, "portal_edges").text == NULL};
    point->mark = g_array_append_val(reader->entries, entry)->len;
}

// NULL for an end that is not set, or that no network lists.
static Entry *find_end(const Reader *reader, const GodotSection *owner, const char *property) {
    return entry_of(reader, follow(owner, godot_property(owner, property), KIND_POINT, GODOT_OPTIONAL));
}

static void connect_ends(const Reader *reader, const GodotSection *owner, const Entry *a, const Entry *b, double cost,
                         const char *dangling) {
    g_autoptr(GError) fault = NULL;
    if (a == NULL || b == NULL) {
        warnings_add_at(reader->warnings, owner, NULL, dangling);
    } else if (!network_add_edge(reader->builder, reader->first_node + a->point->mark - 1,
                                 reader->first_node + b->point->mark - 1, cost, &fault)) {
        godot_fail(owner, godot_property(owner, "cost"), "%s", fault->message);
    }
}

static void add_edge(const Reader *reader, const GodotSection *edge) {
    const Span cost_text = godot_property(edge, "cost");
    double cost = 1;
    if (cost_text.text != NULL && !parse_double(cost_text.text, cost_text.length, &cost)) {
        godot_fail(edge, cost_text, "the cost %.*s is not a finite number", SPAN_EXCERPT(cost_text));
    }
    Entry *a = find_end(reader, edge, "point_a");
    Entry *b = find_end(reader, edge, "point_b");
    connect_ends(reader, edge, a, b, cost, "a dangling edge is skipped: no network lists one of its ends");
    if (a != NULL && b != NULL) {
        a->has_edge = b->has_edge = true;
        if (span_is(godot_property(edge, "bidirectional"), "false")) {
            warnings_add_at(reader->warnings, edge, NULL,
                            "a one-way flag (bidirectional = false) is ignored, as in Skelerealms");
        }
    }
}

static void read_list(const Reader *reader, const GodotSection *network, Kind kind) {
    const Span list = godot_property(network, kinds[kind].list);
    Span items = NO_SPAN;
    if (list.text != NULL && !span_is(list, "null") && !godot_list(list, &items)) {
        godot_fail(network, list, "%s must be an array", kinds[kind].list);
    }
    for (Span item; !godot_has_failed(network) && godot_next_item(&items, &item);) {
        GodotSection *object = follow(network, item, kind, GODOT_REQUIRED);
        if (object == NULL) {
            warnings_add_at(reader->warnings, network, NULL, "a list has a null entry, which is skipped");
        } else if (kind == KIND_EDGE) {
            add_edge(reader, object);
        } else if (kind == KIND_LINK) {
            const Entry *from = find_end(reader, object, "portal_from");
            connect_ends(reader, object, from, find_end(reader, object, "portal_to"), 0, dangling_link);
        } else {
            add_point(reader, network, object, kind);
        }
    }
}

static bool lacks(const GodotSection *network, const char *property) {
    return godot_property(network, property).text == NULL;
}

// A file that is cut off between two of its last lines is still well formed. But Godot saves no object to which nothing
// refers, so it shows as objects without their list.
static void check_complete(const GodotSection *network) {
    const bool ends_before_edges = lacks(network, "edges") && lacks(network, "edge_map") && lacks(network, "portals");
    const bool lacks_list[KIND_UNKNOWN + 1] = {[KIND_POINT] = ends_before_edges && lacks(network, "points"),
                                               [KIND_EDGE] = ends_before_edges,
                                               [KIND_LINK] = lacks(network, "portal_edges")};
    for (const GodotSection *object = godot_section(network->file, 0); object < network; object++) {
        const Kind kind = object->tag == GODOT_SUB_RESOURCE ? kind_of(object) : KIND_UNKNOWN;
        if (lacks_list[kind]) {
            godot_fail(object, NO_SPAN, "this is %s, but the network has no %s: the file is truncated",
                       kinds[kind].noun, kinds[kind].list);
        }
    }
}

static void finish_entry(const Reader *reader, const Entry *entry) {
    if (entry->is_portal && !entry->has_edge) {
        warnings_add_at(reader->warnings, entry->point, NULL, "a portal has no edges, so no route passes through it");
    }
    const Span named = godot_property(entry->point, "destination_point");
    if (entry->names_partner && named.text != NULL && !span_is(named, "null")) {
        const Entry *partner = find_end(reader, entry->point, "destination_point");
        if (partner != NULL && partner->point == entry->point) {
            godot_fail(entry->point, named, "a circular reference: the portal is its own destination");
        }
        connect_ends(reader, entry->point, entry, partner, 0, dangling_link);
    }
}

// Reads two lists of each network from `first` on: `kind` and the next.
static void read_lists(const Reader *reader, const GPtrArray *networks, guint first, Kind kind) {
    for (Kind list = kind; list <= kind + 1; list++) {
        for (guint i = first; i < networks->len; i++) {
            read_list(reader, networks->pdata[i], list);
        }
    }
}

void skelerealms_read(const GPtrArray *files, NetworkBuilder *builder, Warnings *warnings) {
    g_autoptr(GArray) entries = NEW_GARRAY(Entry);
    g_autoptr(GPtrArray) networks = g_ptr_array_new();
    const Reader reader = {builder, warnings, network_builder_node_count(builder), entries};
    for (guint i = 0; i < files->len; i++) {
        const GodotFile *file = files->pdata[i];
        g_autofree char *name = network_world_name(file->path);
        if (godot_has_failed(file->main) || !network_add_world(builder, name, &file->project->error)) {
            return;
        }
        const guint first = networks->len;
        for (guint k = 0; k < file->sections->len; k++) {
            if (is_network(godot_section(file, k))) {
                g_ptr_array_add(networks, godot_section(file, k));
            }
        }
        if (is_network(file->main)) {
            check_complete(file->main);
        }
        read_lists(&reader, networks, first, KIND_POINT);
    }
    read_lists(&reader, networks, 0, KIND_EDGE);
    for (guint i = 0; i < entries->len; i++) {
        finish_entry(&reader, &g_array_index(entries, Entry, i));
    }
}
