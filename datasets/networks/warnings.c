#include "datasets/networks/warnings.h"

#include "datasets/common/number.h"

enum {
    MAX_NAMES = 10
};

static const char *const texts[WARNING_KINDS] = {
    [WARN_UNUSED_FILE] = "the file holds no network, navigation mesh or door",
    [WARN_EXCUSED_FAULT] = "left out, as it says nothing of navigation",
    [WARN_MISSING_SCENE] = "an instanced scene was not found, so whatever it holds is left out",
    [WARN_VANISHED_NODE] = "a node, or its parent, is no longer in the scene that it refers to",
    [WARN_FLAT_BESIDE_SPATIAL] = "2D navigation is left out of a scene that also has 3D navigation",
    [WARN_RENAMED_WORLDS] = "several worlds have this name, so they are called by their paths",
    [WARN_UNBAKED_MESH] = "a navigation mesh is not baked: it has no polygons",
    [WARN_DISABLED_REGION] = "a navigation region or link is not enabled, and is left out",
    [WARN_LOOSE_LINK] =
        "a navigation link is left out: an end is farther from the mesh than the link connection radius",
    [WARN_MESH_BESIDE_NETWORK] =
        "this world has a network, so its mesh and doors are left out; isobench network --from-meshes prefers them",
    [WARN_DOOR_WITHOUT_DESTINATION] = "a door's destination is not set or was not found, so the door is left out",
    [WARN_DOOR_TO_UNKNOWN_WORLD] = "a door is left out, as it leads to a world that was not given",
    [WARN_DOOR_TO_NETWORK] = "a door is left out, as it leads to a world with a network instead of a mesh",
    [WARN_UNPAIRED_DOOR] = "a door is left out, as there must be two of its name, in two worlds",
    [WARN_STALE_DOOR] = "a door's stored position is stale; that of its node is used",
    [WARN_EMPTY_ENTRY] = "a list has a null entry, which is skipped",
    [WARN_LISTED_TWICE] = "a point is listed twice, which makes two nodes; only the later one is connected",
    [WARN_DANGLING_EDGE] = "a dangling edge is skipped: no network lists one of its ends",
    [WARN_DANGLING_LINK] = "a portal link is skipped: one of its ends is in no world that was given",
    [WARN_BARE_PORTAL] = "a portal has no edges, so no route passes through it",
    [WARN_IGNORED_DIRECTION] = "a one-way flag (bidirectional = false) is ignored, as in Skelerealms",
    [WARN_SELF_LOOP] = "a self-loop, on which the search of Skelerealms can hang",
    [WARN_COST_BELOW_LENGTH] = "a cost is below its edge's length, so A* can miss the shortest route",
    [WARN_UNREACHABLE_WORLD] = "a world is unreachable from here",
    [WARN_WRITTEN_ONE_WAY_DOOR] = "a .tres file cannot express a one-way door, so it now leads both ways",
    [WARN_WRITTEN_ONE_WAY_ARC] = "a one-way arc is written as bidirectional = false, which Skelerealms ignores",
    [WARN_WRITTEN_UNEVEN_COSTS] = "a .tres file cannot express a cost for each direction, so both get the lower",
};

void warnings_add(Warnings *warnings, WarningKind kind, const char *place_format, ...) {
    if (warnings->counts[kind]++ == 0) {
        va_list arguments;
        va_start(arguments, place_format);
        warnings->first_places[kind] = g_strdup_vprintf(place_format, arguments);
        va_end(arguments);
    }
}

void warnings_add_at(Warnings *warnings, WarningKind kind, const GodotSection *section) {
    if (warnings->counts[kind]++ == 0) {
        warnings->first_places[kind] = godot_place(section, NO_SPAN);
    }
}

void warnings_name_world(Warnings *warnings, WarningKind kind, const char *name) {
    if (warnings->names[kind] == NULL) {
        warnings->names[kind] = g_ptr_array_new_with_free_func(g_free);
    }
    GPtrArray *names = warnings->names[kind];
    if (names->len <= MAX_NAMES && !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL)) {
        g_ptr_array_add(names, g_strndup(name, GODOT_MAX_STRING));
    }
}

void warnings_add_named(Warnings *warnings, WarningKind kind, const GodotSection *section, const char *name) {
    warnings_add_at(warnings, kind, section);
    if (name != NULL) {
        warnings_name_world(warnings, kind, name);
    }
}

void warnings_add_node(Warnings *warnings, WarningKind kind, const GodotSection *node) {
    g_autofree char *name = godot_string(godot_attribute(node, "name"));
    warnings_add_named(warnings, kind, node, name);
}

char *warnings_line(const Warnings *warnings, WarningKind kind) {
    if (warnings->counts[kind] == 0) {
        return NULL;
    }
    GString *line = g_string_new(NULL);
    g_string_printf(line, "%s: %s", warnings->first_places[kind], texts[kind]);
    const GPtrArray *names = warnings->names[kind];
    for (guint i = 0; names != NULL && i < names->len; i++) {
        g_string_append(line, i == 0 ? ": " : ", ");
        g_string_append_printf(line, i < MAX_NAMES ? "\"%s\"" : "...", (char *)g_ptr_array_index(names, i));
    }
    if (warnings->counts[kind] > 1) {
        g_string_append_printf(line, " (%s in all)", format_count(warnings->counts[kind]).text);
    }
    return g_string_free(line, false);
}

void warnings_show(const Warnings *warnings) {
    for (size_t kind = 0; kind < WARNING_KINDS; kind++) {
        g_autofree char *line = warnings_line(warnings, (WarningKind)kind);
        if (line != NULL) {
            warn_user("%s", line);
        }
    }
}

void warnings_clear(Warnings *warnings) {
    for (size_t kind = 0; kind < WARNING_KINDS; kind++) {
        g_free(warnings->first_places[kind]);
        g_clear_pointer(&warnings->names[kind], g_ptr_array_unref);
    }
    *warnings = (Warnings){0};
}
