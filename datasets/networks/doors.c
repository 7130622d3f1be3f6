// The doors of scenes, and where each leads: Skelerealms' own, and any node that is marked as one.
#include "datasets/networks/levels.h"

// Well above what saving six digits loses.
static const double stale_distance = 0.05;

// Interned, or NULL if it is empty or no string.
static const char *read_name(Span value) {
    g_autofree char *name = godot_string(value);
    return name != NULL && *name != '\0' ? g_intern_string(name) : NULL;
}

// It is named after its file, if it has one.
static DoorSide read_side(GodotSetting setting, const char *name) {
    // A game's own door.gd may mean something else by these properties.
    const bool is_reference = godot_declaration(setting.section->file, setting.value) != NULL;
    const GodotSection *resource = is_reference ? godot_follow(setting.section, setting.value, GODOT_OPTIONAL) : NULL;
    name = resource != NULL && resource == resource->file->main ? level_name(resource->file->path) : name;
    return resource != NULL ? (DoorSide){read_name(godot_property(resource, "world")), name,
                                         godot_vector(resource, "position"), resource}
                            : (DoorSide){.name = name};
}

static void read_door(const GodotNode *node, GArray *doors, Warnings *warnings) {
    // The script may be a subclass, or stand in a scene that was not found. Other games have a door.gd too.
    const GodotSetting script = godot_setting(node, "script");
    const GodotSetting near = godot_setting(node, "instance");
    const GodotSetting far = godot_setting(node, "destination_instance");
    const GodotSetting mark = godot_setting(node, "metadata/isobench_door");
    Door door = {.node = mark.value.text != NULL ? mark.section : far.section, .is_marked = mark.value.text != NULL};
    if (door.is_marked && (door.near.name = read_name(mark.value)) == NULL) {
        godot_fail(door.node, mark.value, "isobench_door must be a String, the door's name");
    } else if (!door.is_marked && (far.value.text != NULL ||
                                   (near.value.text != NULL &&
                                    span_is(godot_script_name(script.section->file, script.value), "door.gd")))) {
        const char *name = read_name(godot_attribute(door.node, "name"));
        door.near = read_side(near, name != NULL ? name : "");
        door.far = read_side(far, "");
        if (door.far.world == NULL) {
            warnings_add_at(warnings, door.node, NULL,
                            "a door's destination is not set or was not found, so the door is left out");
        }
    }
    if (door.is_marked || door.near.resource != NULL || door.far.resource != NULL) {
        const GodotTransform transform = godot_node_transform(node);
        door.position = godot_transform_point(&transform, (iso_vec3){0, 0, 0}, door.node);
        g_array_append_val(doors, door);
    }
    if (door.near.resource != NULL && network_distance(door.position, door.near.position) > stale_distance) {
        warnings_add_at(warnings, door.node, NULL, "a door's stored position is stale; that of its node is used");
    }
}

void doors_read(const GodotScene *scene, GArray *doors, Warnings *warnings) {
    for (guint i = 0; i < scene->nodes->len; i++) {
        read_door(scene->nodes->pdata[i], doors, warnings);
    }
}

// The sides, each at its door's node, that go by this key. The list starts empty. Frees the key.
static GArray *namesakes(GHashTable *sides, char *key) {
    GArray *list = g_hash_table_lookup(sides, key);
    list = list != NULL ? g_array_ref(list) : NEW_GARRAY(DoorSide);
    g_hash_table_insert(sides, key, list);
    return list;
}

// Scenes that embed their sides have copies of them, which are known only by the position that they store.
static GArray *like_side(GHashTable *sides, const char *world, DoorSide side, bool is_copy) {
    const iso_vec3 at = side.position;
    return namesakes(sides, is_copy ? g_strdup_printf("at %a %a %a in %s", at.x + 0.0, at.y + 0.0, at.z + 0.0, world)
                                    : g_strdup_printf("is %p in %s", (const void *)side.resource, world));
}

static GArray *like_mark(GHashTable *sides, const Door *door) {
    return namesakes(sides, g_strconcat("named ", door->near.name, NULL));
}

// Where a door comes out: at its partner, or else at the stored position. Without a world if it leads nowhere.
static DoorSide find_far_side(GHashTable *sides, const Level *level, const Door *door, Warnings *warnings) {
    if (door->is_marked) {
        const GArray *list = like_mark(sides, door);
        const DoorSide *pair = (DoorSide *)list->data;
        if (list->len == 2 && pair[0].world != pair[1].world) {
            return pair[pair[0].world == level->name];
        }
        warnings_add_at(warnings, door->node, door->near.name,
                        "a door is left out, as there must be two of its name, in two worlds");
    }
    for (int is_copy = 0; door->far.world != NULL && is_copy <= 1; is_copy++) {
        const GArray *partners = like_side(sides, door->far.world, door->far, is_copy);
        if (partners->len == 1) {
            return g_array_index(partners, DoorSide, 0);
        }
    }
    return door->far;
}

void doors_pair(const GPtrArray *levels, GHashTable *networks, Warnings *warnings) {
    g_autoptr(GHashTable) sides = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    for (guint world = 0; world < levels->len; world++) {
        const Level *level = levels->pdata[world];
        for (guint i = 0; i < level->doors->len; i++) {
            Door *door = &g_array_index(level->doors, Door, i);
            const DoorSide placed = {level->name, door->near.name, door->position, NULL};
            if (door->is_marked) {
                g_array_append_val(like_mark(sides, door), placed);
            } else if (door->near.resource != NULL) {
                g_array_append_val(like_side(sides, level->name, door->near, false), placed);
                g_array_append_val(like_side(sides, level->name, door->near, true), placed);
            }
            door->near = placed;
        }
    }
    for (guint world = 0; world < levels->len; world++) {
        const Level *level = levels->pdata[world];
        guint kept = 0;
        for (guint i = 0; i < level->doors->len; i++) {
            Door door = g_array_index(level->doors, Door, i);
            door.far = find_far_side(sides, level, &door, warnings);
            if (door.far.world != NULL && levels_find(levels, door.far.world) >= 0) {
                g_array_index(level->doors, Door, kept++) = door;
            } else if (door.far.world != NULL && door.node != NULL) {
                warnings_add_at(warnings, door.node, door.far.world,
                                g_hash_table_contains(networks, door.far.world)
                                    ? "a door is left out, as it leads to a world with a network instead of a mesh"
                                    : "a door is left out, as it leads to a world that was not given");
            }
        }
        g_array_set_size(level->doors, kept);
    }
}
