#include "datasets/godot/scene.h"

#include "datasets/common/number.h"

#define NONE GODOT_NO_NODE

enum {
    // A few files that instance each other many times over could otherwise take any time and memory.
    MAX_LAYERS = 1000000,
    MAX_EXCUSED = 1000,
};

typedef struct Node {
    uint32_t parent;
    uint32_t top_layer;
    uint32_t origin; // the instance that first describes it
    Span name;
    bool is_opaque; // in an instance that could not be opened, so it may have children that we do not know
} Node;

// One [node] section's say about a node.
typedef struct Layer {
    const GodotSection *section;
    uint32_t below;
} Layer;

// A file in one of its places. The first is the scene's own.
typedef struct Instance {
    const GodotFile *file;
    uint32_t outer, depth;
} Instance;

struct GodotScene {
    GodotProject *project;
    Array nodes, layers, instances, closed_instances, orphans;
    uint32_t *slots; // a hash table of the nodes but the root, by parent and name
    size_t slot_mask;
    uint32_t current; // the instance that is being read
    uint32_t excused;
};

static Node *node_at(const GodotScene *scene, uint32_t node) {
    return &ARRAY_AT(&scene->nodes, Node, node);
}

static const Instance *instance_at(const GodotScene *scene, uint32_t instance) {
    return &ARRAY_AT(&scene->instances, Instance, instance);
}

static uint32_t *child_slot(const GodotScene *scene, uint32_t parent, Span name) {
    for (uint64_t hash = span_hash(name, parent);; hash++) {
        uint32_t *slot = &scene->slots[hash & scene->slot_mask];
        const Node *node = node_at(scene, *slot);
        if (*slot == 0 || (node->parent == parent && span_equal(node->name, name))) {
            return slot;
        }
    }
}

static bool grow_slots(GodotScene *scene, GError **error) {
    g_free(scene->slots);
    scene->slot_mask = scene->slot_mask * 4 + 3;
    scene->slots = try_allocate(scene->slot_mask + 1, sizeof *scene->slots, error);
    for (uint32_t node = 1; scene->slots != NULL && node < scene->nodes.count; node++) {
        *child_slot(scene, node_at(scene, node)->parent, node_at(scene, node)->name) = node;
    }
    return scene->slots != NULL;
}

static bool add_layer(GodotScene *scene, uint32_t node, const GodotSection *section, GError **error) {
    if (scene->layers.count == MAX_LAYERS) {
        return FAIL(error, "with its instances, the scene has more than the limit of %s nodes",
                    format_count(MAX_LAYERS).text);
    }
    const Layer layer = {section, node_at(scene, node)->top_layer};
    if (layer.below == NONE) {
        node_at(scene, node)->origin = scene->current;
    }
    node_at(scene, node)->top_layer = (uint32_t)scene->layers.count;
    return array_append(&scene->layers, &layer, 1, error);
}

static uint32_t find_child(const GodotScene *scene, uint32_t parent, Span name) {
    const uint32_t child = scene->slots != NULL ? *child_slot(scene, parent, name) : 0;
    return child != 0 ? child : NONE;
}

// Moves *node to a new child of it.
static bool add_child(GodotScene *scene, uint32_t *node, Span name, GError **error) {
    const Node child = {*node, NONE, scene->current, name, node_at(scene, *node)->is_opaque};
    if ((scene->nodes.count * 2 > scene->slot_mask && !grow_slots(scene, error)) ||
        !array_append(&scene->nodes, &child, 1, error)) {
        return false;
    }
    *node = *child_slot(scene, child.parent, name) = (uint32_t)scene->nodes.count - 1;
    return true;
}

// Moves *node from the root of the section's file to the section's parent, or to NONE.
static bool enter_parent(GodotScene *scene, const GodotSection *section, uint32_t *node, GError **error) {
    Span rest = godot_description(section, "parent");
    if (rest.length == 0) {
        return FAIL(error, "a second node without a parent");
    }
    while (rest.length > 0 && *node != NONE) {
        const Span name = take_until(&rest, '/');
        const uint32_t child = span_is(name, ".") ? *node : find_child(scene, *node, name);
        if (child != NONE || !node_at(scene, *node)->is_opaque) {
            *node = child;
            continue;
        }
        // The header has no properties, so it stands for a node of which nothing is known.
        if (!add_child(scene, node, name, error) || !add_layer(scene, *node, godot_section(section->file, 0), error)) {
            return false;
        }
    }
    return true;
}

// Moves *node from the root of the section's file to the node that the section describes, or to NONE.
static bool enter_node(GodotScene *scene, const GodotSection *section, uint32_t *node, GError **error) {
    const uint32_t root = *node;
    if (!enter_parent(scene, section, node, error)) {
        return false;
    }
    const Span name = godot_description(section, "name");
    const uint32_t known = *node != NONE ? find_child(scene, *node, name) : NONE;
    if (known != NONE) {
        *node = known;
        return true;
    }
    const bool is_override =
        godot_attribute(section, "type").text == NULL && godot_attribute(section, "instance").text == NULL;
    const Node *parent = *node != NONE ? node_at(scene, *node) : NULL;
    if (parent != NULL && (!is_override || parent->is_opaque || parent->origin == scene->current)) {
        return add_child(scene, node, name, error);
    }
    // No path leads to a node of this name.
    *node = is_override ? NONE : root;
    return (scene->orphans.count == MAX_LAYERS ? FAIL(error, "too many nodes have lost their parents")
                                               : array_append(&scene->orphans, &section, 1, error)) &&
           (is_override || add_child(scene, node, (Span){"/", 1}, error));
}

static bool add_file(GodotScene *scene, const GodotFile *file, uint32_t root, GError **error);

static bool add_instance(GodotScene *scene, const GodotSection *section, uint32_t node, GError **error) {
    const Span instance = godot_attribute(section, "instance");
    GodotSection *root = NULL;
    if (instance.text == NULL || !godot_follow(scene->project, section, instance, GODOT_OPTIONAL, &root, error)) {
        return instance.text == NULL;
    }
    if (root == NULL || root->tag != GODOT_NODE) {
        node_at(scene, node)->is_opaque = true;
        return array_append(&scene->closed_instances, &section, 1, error);
    }
    for (uint32_t i = scene->current; i != NONE; i = instance_at(scene, i)->outer) {
        if (instance_at(scene, i)->file == root->file) {
            return GODOT_FAIL(section, instance, error, "a circular reference: %s contains itself", root->file->path);
        }
    }
    if (instance_at(scene, scene->current)->depth == GODOT_MAX_DEPTH) {
        return GODOT_FAIL(section, instance, error, "scenes are nested deeper than the limit of %d", GODOT_MAX_DEPTH);
    }
    return add_file(scene, root->file, node, error);
}

// Even after an error, every node has a layer, unless the scene is full.
static bool add_section(GodotScene *scene, const GodotSection *section, uint32_t node, GError **error) {
    if (section != section->file->main && !enter_node(scene, section, &node, error)) {
        godot_prefix_error(section, NO_SPAN, error);
        return false;
    }
    if (node == NONE) {
        return true;
    }
    const bool is_instanced = add_instance(scene, section, node, error);
    if (!add_layer(scene, node, section, is_instanced ? error : NULL) && is_instanced) {
        godot_prefix_error(section, NO_SPAN, error);
        return false;
    }
    return is_instanced;
}

static bool add_file(GodotScene *scene, const GodotFile *file, uint32_t root, GError **error) {
    const Instance instance = {file, scene->current,
                               scene->current != NONE ? instance_at(scene, scene->current)->depth + 1 : 1};
    if (!array_append(&scene->instances, &instance, 1, error)) {
        return false;
    }
    scene->current = (uint32_t)scene->instances.count - 1;
    bool ok = true;
    for (const GodotSection *section = file->main; ok && section < godot_section(file, file->sections.count);
         section++) {
        g_autoptr(GError) fault = NULL;
        if (section->tag != GODOT_NODE || add_section(scene, section, root, &fault)) {
            continue;
        }
        // An error that starts with another path comes from an instance, where it was no trifle.
        ok = !file->is_vital && g_str_has_prefix(fault->message, file->path) && scene->layers.count < MAX_LAYERS &&
             ++scene->excused < MAX_EXCUSED;
        if (ok) {
            godot_project_excuse(scene->project, fault);
        } else {
            set_error(error, "%s", fault->message);
        }
    }
    scene->current = instance.outer;
    return ok;
}

GodotScene *godot_scene_new(GodotProject *project, const GodotFile *file, GError **error) {
    g_autoptr(GodotScene) scene = g_new(GodotScene, 1);
    *scene = (GodotScene){.project = project,
                          .nodes = ARRAY_OF(Node),
                          .layers = ARRAY_OF(Layer),
                          .instances = ARRAY_OF(Instance),
                          .closed_instances = ARRAY_OF(GodotSection *),
                          .orphans = ARRAY_OF(GodotSection *),
                          .current = NONE};
    const Node root = {NONE, NONE, 0, NO_SPAN, false};
    return array_append(&scene->nodes, &root, 1, error) && add_file(scene, file, 0, error) ? g_steal_pointer(&scene)
                                                                                           : NULL;
}

void godot_scene_free(GodotScene *scene) {
    array_clear(&scene->nodes);
    array_clear(&scene->layers);
    array_clear(&scene->instances);
    array_clear(&scene->closed_instances);
    array_clear(&scene->orphans);
    g_free(scene->slots);
    g_free(scene);
}

uint32_t godot_node_count(const GodotScene *scene) {
    return (uint32_t)scene->nodes.count;
}

uint32_t godot_node_parent(const GodotScene *scene, uint32_t node) {
    return node_at(scene, node)->parent;
}

GPtrArray *godot_node_sections(const GodotScene *scene, uint32_t node) {
    GPtrArray *sections = g_ptr_array_new();
    const Layer *layers = scene->layers.items;
    for (uint32_t layer = node_at(scene, node)->top_layer; layer != NONE; layer = layers[layer].below) {
        g_ptr_array_add(sections, (void *)layers[layer].section);
    }
    return sections;
}

bool godot_node_comes_with(const GodotScene *scene, uint32_t node, GHashTable *files) {
    uint32_t instance = node_at(scene, node)->origin;
    while (instance != 0 && !g_hash_table_contains(files, instance_at(scene, instance)->file)) {
        instance = instance_at(scene, instance)->outer;
    }
    return instance != 0;
}

const Array *godot_closed_instances(const GodotScene *scene) {
    return &scene->closed_instances;
}

const Array *godot_orphans(const GodotScene *scene) {
    return &scene->orphans;
}

static GodotSetting find_setting(const GodotScene *scene, uint32_t node, const char *name,
                                 Span (*get)(const GodotSection *, const char *)) {
    const Layer *layers = scene->layers.items;
    const uint32_t top = node_at(scene, node)->top_layer;
    for (uint32_t layer = top; layer != NONE; layer = layers[layer].below) {
        const Span value = get(layers[layer].section, name);
        if (value.text != NULL) {
            return (GodotSetting){layers[layer].section, value};
        }
    }
    return (GodotSetting){layers[top].section, NO_SPAN};
}

GodotSetting godot_node_property(const GodotScene *scene, uint32_t node, const char *name) {
    return find_setting(scene, node, name, godot_property);
}

Span godot_node_type(const GodotScene *scene, uint32_t node) {
    return find_setting(scene, node, "type", godot_description).value;
}

bool godot_node_is(const GodotScene *scene, uint32_t node, const char *patterns) {
    const Span name = godot_node_type(scene, node);
    g_autofree char *type = g_strndup(name.length > 0 ? name.text : "", name.length);
    g_auto(GStrv) list = g_strsplit(patterns, " ", -1);
    char **pattern = list;
    while (*pattern != NULL && !g_pattern_match_simple(*pattern, type)) {
        pattern++;
    }
    return *pattern != NULL;
}

bool godot_node_is_orphan(const GodotScene *scene, uint32_t node) {
    return span_is(node_at(scene, node)->name, "/");
}

bool godot_refuse(const GodotSection *node, const char *cause, GError **error) {
    const Span name = godot_description(node, "name");
    return GODOT_FAIL(node, NO_SPAN, error,
                      "the node \"%.*s\" %s, so only the engine knows its routes; make network.res with the add-on's "
                      "builder (IsoBuilder, in docs/godot.md), and give that file instead",
                      SPAN_EXCERPT(name), cause);
}

bool godot_refuse_node(const GodotScene *scene, uint32_t node, const char *cause, GError **error) {
    return godot_refuse(ARRAY_AT(&scene->layers, Layer, node_at(scene, node)->top_layer).section, cause, error);
}
