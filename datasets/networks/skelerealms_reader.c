#include "datasets/networks/skelerealms.h"

#include "datasets/common/number.h"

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
    GodotProject *project;
    NetworkBuilder *builder;
    Warnings *warnings;
    uint32_t first_node;
    Array entries;
} Reader;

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

bool skelerealms_holds_network(const GodotFile *file) {
    for (size_t i = file->sections.count; i-- > 0;) {
        if (is_network(godot_section(file, i))) {
            return true;
        }
    }
    return false;
}

static bool has_items(const GodotSection *network, Kind kind) {
    Span items;
    Span item;
    return godot_list(godot_property(network, kinds[kind].list), &items) && godot_next_item(&items, &item);
}

bool skelerealms_is_empty(const GodotFile *file) {
    for (size_t i = 0; i < file->sections.count; i++) {
        const GodotSection *section = godot_section(file, i);
        if (is_network(section) && (has_items(section, KIND_POINT) || has_items(section, KIND_PORTAL))) {
            return false;
        }
    }
    return true;
}

bool skelerealms_add_shown_files(GodotProject *project, const GodotFile *scene, GPtrArray *files, GError **error) {
    for (size_t i = 0; i < scene->sections.count; i++) {
        const GodotSection *node = godot_section(scene, i);
        GodotSection *network = NULL;
        if (node->tag == GODOT_NODE &&
            span_is(godot_script_name(scene, godot_property(node, "script")), "network_instance.gd") &&
            !godot_follow(project, node, godot_property(node, "network"), GODOT_REQUIRED, &network, error)) {
            return false;
        }
        if (network != NULL && is_network(network)) {
            g_ptr_array_add(files, network->file);
        }
    }
    return true;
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

static bool follow(Reader *reader, const GodotSection *from, Span value, Kind wanted, GodotNeed need,
                   GodotSection **object, GError **error) {
    return godot_follow(reader->project, from, value, need, object, error) &&
           (*object == NULL || passes_for(*object, wanted) ||
            GODOT_FAIL(from, value, error, "%.*s is %snot %s", SPAN_EXCERPT(value),
                       *object == from ? "a circular reference, " : "", kinds[wanted].noun));
}

// NULL for a point that no network lists.
static Entry *entry_of(const Reader *reader, const GodotSection *point) {
    const bool is_listed = point != NULL && point->mark != 0 && point->mark <= reader->entries.count;
    return is_listed ? &ARRAY_AT(&reader->entries, Entry, point->mark - 1) : NULL;
}

static bool add_point(Reader *reader, const GodotSection *network, GodotSection *point, Kind kind, GError **error) {
    iso_vec3 position = {0, 0, 0};
    if (!godot_vector(point, "position", &position, error)) {
        return false;
    }
    Entry *earlier = entry_of(reader, point);
    if (earlier != NULL) {
        warnings_add_at(reader->warnings, WARN_LISTED_TWICE, point);
        earlier->is_portal = false;
    }
    const Entry entry = {point, kind == KIND_PORTAL, false, godot_property(network, "portal_edges").text == NULL};
    if (!network_add_node(reader->builder, position, error) || !array_append(&reader->entries, &entry, 1, error)) {
        godot_prefix_error(point, NO_SPAN, error);
        return false;
    }
    point->mark = (uint32_t)reader->entries.count;
    return true;
}

// *entry is NULL for an end that is not set, or that no network lists.
static bool find_end(Reader *reader, const GodotSection *owner, const char *property, Entry **entry, GError **error) {
    GodotSection *point = NULL;
    if (!follow(reader, owner, godot_property(owner, property), KIND_POINT, GODOT_OPTIONAL, &point, error)) {
        return false;
    }
    *entry = entry_of(reader, point);
    return true;
}

static bool connect_entries(Reader *reader, const GodotSection *owner, const Entry *a, const Entry *b, double cost,
                            GError **error) {
    if (!network_add_edge(reader->builder, reader->first_node + a->point->mark - 1,
                          reader->first_node + b->point->mark - 1, cost, error)) {
        godot_prefix_error(owner, godot_property(owner, "cost"), error);
        return false;
    }
    return true;
}

static bool add_edge(Reader *reader, const GodotSection *edge, GError **error) {
    const Span cost_text = godot_property(edge, "cost");
    double cost = 1;
    if (cost_text.text != NULL && !parse_double(cost_text.text, cost_text.length, &cost)) {
        return GODOT_FAIL(edge, cost_text, error, "the cost %.*s is not a finite number", SPAN_EXCERPT(cost_text));
    }
    Entry *a = NULL;
    Entry *b = NULL;
    if (!find_end(reader, edge, "point_a", &a, error) || !find_end(reader, edge, "point_b", &b, error)) {
        return false;
    }
    if (a == NULL || b == NULL) {
        warnings_add_at(reader->warnings, WARN_DANGLING_EDGE, edge);
        return true;
    }
    if (span_is(godot_property(edge, "bidirectional"), "false")) {
        warnings_add_at(reader->warnings, WARN_IGNORED_DIRECTION, edge);
    }
    a->has_edge = b->has_edge = true;
    return connect_entries(reader, edge, a, b, cost, error);
}

static bool link_entries(Reader *reader, const GodotSection *owner, const Entry *a, const Entry *b, GError **error) {
    if (a == NULL || b == NULL) {
        warnings_add_at(reader->warnings, WARN_DANGLING_LINK, owner);
        return true;
    }
    return connect_entries(reader, owner, a, b, 0, error);
}

static bool add_link(Reader *reader, const GodotSection *link, GError **error) {
    Entry *from = NULL;
    Entry *to = NULL;
    return find_end(reader, link, "portal_from", &from, error) && find_end(reader, link, "portal_to", &to, error) &&
           link_entries(reader, link, from, to, error);
}

static bool read_list(Reader *reader, const GodotSection *network, Kind kind, GError **error) {
    const Span list = godot_property(network, kinds[kind].list);
    Span items = NO_SPAN;
    if (list.text != NULL && !span_is(list, "null") && !godot_list(list, &items)) {
        return GODOT_FAIL(network, list, error, "%s must be an array", kinds[kind].list);
    }
    bool ok = true;
    for (Span item; ok && godot_next_item(&items, &item);) {
        GodotSection *object = NULL;
        if (!follow(reader, network, item, kind, GODOT_REQUIRED, &object, error)) {
            return false;
        }
        if (object == NULL) {
            warnings_add_at(reader->warnings, WARN_EMPTY_ENTRY, network);
            continue;
        }
        ok = kind == KIND_EDGE   ? add_edge(reader, object, error)
             : kind == KIND_LINK ? add_link(reader, object, error)
                                 : add_point(reader, network, object, kind, error);
    }
    return ok;
}

static bool lacks(const GodotSection *network, const char *property) {
    return godot_property(network, property).text == NULL;
}

// A file that is cut off between two of its last lines is still well formed. But Godot saves no object to which nothing
// refers, so it shows as objects without their list.
static bool check_complete(const GodotSection *network, GError **error) {
    const bool ends_before_edges = lacks(network, "edges") && lacks(network, "edge_map") && lacks(network, "portals");
    const bool lacks_list[KIND_UNKNOWN + 1] = {[KIND_POINT] = ends_before_edges && lacks(network, "points"),
                                               [KIND_EDGE] = ends_before_edges,
                                               [KIND_LINK] = lacks(network, "portal_edges")};
    for (const GodotSection *object = godot_section(network->file, 0); object < network; object++) {
        const Kind kind = object->tag == GODOT_SUB_RESOURCE ? kind_of(object) : KIND_UNKNOWN;
        if (lacks_list[kind]) {
            return GODOT_FAIL(object, NO_SPAN, error, "this is %s, but the network has no %s: the file is truncated",
                              kinds[kind].noun, kinds[kind].list);
        }
    }
    return true;
}

static bool find_networks(const GodotFile *file, Array *networks, GError **error) {
    for (size_t i = 0; i < file->sections.count; i++) {
        const GodotSection *section = godot_section(file, i);
        if (is_network(section) && !array_append(networks, &section, 1, error)) {
            return false;
        }
    }
    return !is_network(file->main) || check_complete(file->main, error);
}

// Reads one list of each network from `first` on.
static bool read_lists(Reader *reader, const Array *networks, size_t first, Kind kind, GError **error) {
    for (size_t i = first; i < networks->count; i++) {
        if (!read_list(reader, ARRAY_AT(networks, GodotSection *, i), kind, error)) {
            return false;
        }
    }
    return true;
}

static bool finish_entry(Reader *reader, const Entry *entry, GError **error) {
    if (entry->is_portal && !entry->has_edge) {
        warnings_add_at(reader->warnings, WARN_BARE_PORTAL, entry->point);
    }
    const Span named = godot_property(entry->point, "destination_point");
    if (!entry->names_partner || named.text == NULL || span_is(named, "null")) {
        return true;
    }
    Entry *partner = NULL;
    if (!find_end(reader, entry->point, "destination_point", &partner, error)) {
        return false;
    }
    if (partner != NULL && partner->point == entry->point) {
        return GODOT_FAIL(entry->point, named, error, "a circular reference: the portal is its own destination");
    }
    return link_entries(reader, entry->point, entry, partner, error);
}

bool skelerealms_read(GodotProject *project, const GPtrArray *files, NetworkBuilder *builder, Warnings *warnings,
                      GError **error) {
    Reader reader = {project, builder, warnings, network_builder_node_count(builder), ARRAY_OF(Entry)};
    g_auto(Array) networks = ARRAY_OF(GodotSection *);
    bool ok = true;
    for (guint i = 0; ok && i < files->len; i++) {
        const GodotFile *file = g_ptr_array_index(files, i);
        g_autofree char *name = network_world_name(file->path);
        const size_t first = networks.count;
        ok = network_add_world(builder, name, error) && find_networks(file, &networks, error) &&
             read_lists(&reader, &networks, first, KIND_POINT, error) &&
             read_lists(&reader, &networks, first, KIND_PORTAL, error);
    }
    ok = ok && read_lists(&reader, &networks, 0, KIND_EDGE, error) &&
         read_lists(&reader, &networks, 0, KIND_LINK, error);
    for (size_t i = 0; ok && i < reader.entries.count; i++) {
        ok = finish_entry(&reader, &ARRAY_AT(&reader.entries, Entry, i), error);
    }
    array_clear(&reader.entries);
    return ok;
}
