#include "datasets/godot/scene.h"

enum {
    // A few files that instance each other many times over could otherwise take any time and memory.
    MAX_WORK = 1000000,
    WORK_OF_EXCUSE = 1000, // finding its line is slow
};

static guint hash_place(const void *node) {
    return (guint)span_hash(((const GodotNode *)node)->name, g_direct_hash(((const GodotNode *)node)->parent));
}

static gboolean is_same_place(const void *first, const void *second) {
    const GodotNode *a = first;
    const GodotNode *b = second;
    return a->parent == b->parent && span_equal(a->name, b->name);
}

static GodotNode *find_child(const GodotScene *scene, GodotNode *parent, Span name) {
    return g_hash_table_lookup(scene->children, &(GodotNode){.parent = parent, .name = name});
}

static GodotNode *add_node(GodotScene *scene, GodotNode *parent, Span name) {
    GodotNode *node = g_new(GodotNode, 1);
    *node = (GodotNode){parent, name, .is_opaque = parent != NULL && parent->is_opaque};
    g_ptr_array_add(scene->nodes, node);
    g_hash_table_add(scene->children, node);
    return node;
}

static void describe(GodotNode *node, const GodotSection *section, const GodotInstance *instance) {
    node->origin = node->sections == NULL ? instance : node->origin;
    node->sections = g_slist_prepend(node->sections, (void *)section);
}

// NULL if the parent has vanished. `node` is the root of the section's file.
static GodotNode *find_parent(GodotScene *scene, const GodotInstance *instance, const GodotSection *section,
                              GodotNode *node) {
    for (Span rest = godot_description(section, "parent"); rest.length > 0 && node != NULL;) {
        const Span name = take_until(&rest, '/');
        GodotNode *child = span_is(name, ".") ? node : find_child(scene, node, name);
        if (child == NULL && node->is_opaque && ++scene->work < MAX_WORK) {
            // The header has no properties, so it stands for a node of which nothing is known.
            describe(child = add_node(scene, node, name), godot_section(section->file, 0), instance);
        }
        node = child;
    }
    return node;
}

// The node that the section describes, which is new unless the section overrides one. NULL if that has vanished.
static GodotNode *find_node(GodotScene *scene, const GodotInstance *instance, const GodotSection *section,
                            GodotNode *root) {
    if (godot_description(section, "parent").length == 0) {
        godot_fail(section, NO_SPAN, "a second node without a parent");
        return NULL;
    }
    GodotNode *parent = find_parent(scene, instance, section, root);
    const Span name = godot_description(section, "name");
    GodotNode *node = parent != NULL ? find_child(scene, parent, name) : NULL;
    const bool is_override =
        godot_attribute(section, "type").text == NULL && godot_attribute(section, "instance").text == NULL;
    if (node != NULL || (parent != NULL && (!is_override || parent->is_opaque || parent->origin == instance))) {
        return node != NULL ? node : add_node(scene, parent, name);
    }
    g_ptr_array_add(scene->orphans, (void *)section);
    if (!is_override) {
        node = add_node(scene, root, (Span){"/", 1}); // no path leads to this name
        node->is_orphan = true;
    }
    return node;
}

static void add_file(GodotScene *scene, GodotFile *file, const GodotInstance *outer, GodotNode *root);

static void add_instance(GodotScene *scene, const GodotInstance *outer, GodotSection *section, GodotNode *node) {
    const Span reference = godot_attribute(section, "instance");
    const GodotSection *root = godot_follow(section, reference, GODOT_OPTIONAL);
    if (root == NULL || root->tag != GODOT_NODE) {
        node->is_opaque = true;
        g_ptr_array_add(scene->closed, section);
        return;
    }
    size_t depth = 0;
    for (const GodotInstance *instance = outer; instance != NULL; instance = instance->outer) {
        if (instance->file == root->file) {
            godot_fail(section, reference, "a circular reference: %s contains itself", root->file->path);
        } else if (++depth == GODOT_MAX_DEPTH) {
            godot_fail(section, reference, "scenes are nested deeper than the limit of %d", GODOT_MAX_DEPTH);
        }
    }
    add_file(scene, root->file, outer, node);
}

static void add_file(GodotScene *scene, GodotFile *file, const GodotInstance *outer, GodotNode *root) {
    GodotInstance *instance = g_memdup2(&(GodotInstance){file, outer}, sizeof *instance);
    g_ptr_array_add(scene->instances, instance);
    GError **fault = &file->project->error;
    const GodotSection *end = godot_section(file, file->sections->len);
    for (GodotSection *section = file->main; *fault == NULL && section < end; section++) {
        GodotNode *node = section == file->main        ? root
                          : section->tag == GODOT_NODE ? find_node(scene, instance, section, root)
                                                       : NULL;
        if (node != NULL) {
            if (godot_attribute(section, "instance").text != NULL) {
                add_instance(scene, instance, section, node);
            }
            describe(node, section, instance);
        }
        if (++scene->work > MAX_WORK) {
            godot_fail(section, NO_SPAN, "with its instances, the scene has more than the limit of %s nodes",
                       format_count(MAX_WORK).text);
        } else if (*fault != NULL && !file->is_vital && g_str_has_prefix((*fault)->message, file->path)) {
            // A fault that starts with another path comes from an instance, where it was no trifle.
            godot_excuse(file->project, fault);
            scene->work += WORK_OF_EXCUSE;
        }
    }
}

static void free_node(void *node) {
    g_slist_free(((GodotNode *)node)->sections);
    g_free(node);
}

GodotScene *godot_scene_new(GodotFile *file) {
    GodotScene *scene = g_new(GodotScene, 1);
    *scene = (GodotScene){g_ptr_array_new_with_free_func(free_node),
                          g_ptr_array_new_with_free_func(g_free),
                          g_hash_table_new(hash_place, is_same_place),
                          g_ptr_array_new(),
                          g_ptr_array_new(),
                          0};
    if (file->project->error == NULL) {
        add_file(scene, file, NULL, add_node(scene, NULL, NO_SPAN));
    }
    return scene;
}

void godot_scene_free(GodotScene *scene) {
    g_ptr_array_unref(scene->nodes);
    g_ptr_array_unref(scene->instances);
    g_hash_table_unref(scene->children);
    g_ptr_array_unref(scene->closed);
    g_ptr_array_unref(scene->orphans);
    g_free(scene);
}

static GodotSetting find_setting(const GodotNode *node, const char *name,
                                 Span (*get)(const GodotSection *, const char *)) {
    const GSList *link = node->sections;
    Span value;
    while ((value = get(link->data, name)).text == NULL && link->next != NULL) {
        link = link->next;
    }
    return (GodotSetting){(value.text != NULL ? link : node->sections)->data, value};
}

GodotSetting godot_setting(const GodotNode *node, const char *name) {
    return find_setting(node, name, godot_property);
}

Span godot_node_type(const GodotNode *node) {
    return find_setting(node, "type", godot_description).value;
}

bool godot_node_is(const GodotNode *node, const char *patterns) {
    const Span name = godot_node_type(node);
    g_autofree char *type = g_strndup(name.length > 0 ? name.text : "", name.length);
    g_auto(GStrv) list = g_strsplit(patterns, " ", -1);
    char **pattern = list;
    while (*pattern != NULL && !g_pattern_match_simple(*pattern, type)) {
        pattern++;
    }
    return *pattern != NULL;
}

void godot_refuse(const GodotSection *node, const char *cause) {
    const Span name = godot_description(node, "name");
    godot_fail(node, NO_SPAN,
               "the node \"%.*s\" %s, so only the engine knows its routes; make network.res with the add-on's builder "
               "(IsoBuilder, in docs/godot.md), and give that file instead",
               SPAN_EXCERPT(name), cause);
}
