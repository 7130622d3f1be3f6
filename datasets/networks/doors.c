#include "datasets/networks/doors.h"

#include "datasets/networks/network.h"

#include <stdlib.h>

// Well above what saving six digits loses.
static const double stale_distance = 0.05;

static bool read_side(GodotProject *project, GodotSetting setting, DoorSide *side, GError **error) {
    GodotSection *resource = NULL;
    // A game's own door.gd may mean something else by these names.
    const bool is_reference = godot_declaration(setting.section->file, setting.value) != NULL;
    if (is_reference && !godot_follow(project, setting.section, setting.value, GODOT_OPTIONAL, &resource, error)) {
        return false;
    }
    *side = (DoorSide){resource, {0, 0, 0}};
    return resource == NULL || godot_vector(resource, "position", &side->stored_position, error);
}

// After the file of a side that has one, and else after the node.
static const char *name_of(const GodotSection *side, Span otherwise) {
    const bool is_file = side != NULL && side == side->file->main;
    g_autofree char *name = is_file ? network_world_name(side->file->path) : godot_string(otherwise);
    return g_intern_string(name != NULL ? name : "");
}

bool door_read(GodotProject *project, const GodotScene *scene, uint32_t node, Array *doors, Warnings *warnings,
               GError **error) {
    // The script may be a subclass, or stand in a scene that was not found. Other games have a door.gd too.
    const GodotSetting script = godot_node_property(scene, node, "script");
    const GodotSetting near = godot_node_property(scene, node, "instance");
    const GodotSetting far = godot_node_property(scene, node, "destination_instance");
    const GodotSetting mark = godot_node_property(scene, node, "metadata/isobench_door");
    Door door = {.is_marked = mark.value.text != NULL};
    if (!door.is_marked && far.value.text == NULL &&
        (near.value.text == NULL || !span_is(godot_script_name(script.section->file, script.value), "door.gd"))) {
        return true;
    }
    door.node = door.is_marked ? mark.section : far.section;
    GodotTransform transform;
    if ((!door.is_marked &&
         !(read_side(project, near, &door.near, error) && read_side(project, far, &door.far, error))) ||
        !godot_node_transform(scene, node, &transform, error)) {
        return false;
    }
    if (!godot_transform_point(&transform, (const double[]){0, 0, 0}, &door.position)) {
        return GODOT_FAIL(door.node, NO_SPAN, error, "the door lies beyond the range of a 32-bit float");
    }
    door.name = name_of(door.near.resource, door.is_marked ? mark.value : godot_attribute(door.node, "name"));
    if (door.is_marked) {
        return *door.name != '\0'
                   ? array_append(doors, &door, 1, error)
                   : GODOT_FAIL(door.node, mark.value, error, "isobench_door must be a String, the door's name");
    }
    g_autofree char *world = door_side_world(&door.far);
    if (world == NULL) {
        warnings_add_at(warnings, WARN_DOOR_WITHOUT_DESTINATION, door.node);
    }
    if (door.near.resource != NULL && network_distance(door.position, door.near.stored_position) > stale_distance) {
        warnings_add_at(warnings, WARN_STALE_DOOR, door.node);
    }
    return (door.near.resource == NULL && door.far.resource == NULL) || array_append(doors, &door, 1, error);
}

char *door_side_world(const DoorSide *side) {
    g_autofree char *name = side->resource != NULL ? godot_string(godot_property(side->resource, "world")) : NULL;
    return name != NULL && *name != '\0' ? g_steal_pointer(&name) : NULL;
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

// Doors without a near side come last, and equal no other.
static int compare_stored_positions(const void *a, const void *b) {
    const DoorSide *p = &((const Door *)a)->near;
    const DoorSide *q = &((const Door *)b)->near;
    const int orders[] = {
        COMPARE(p->resource == NULL, q->resource == NULL), COMPARE(p->stored_position.x, q->stored_position.x),
        COMPARE(p->stored_position.y, q->stored_position.y), COMPARE(p->stored_position.z, q->stored_position.z)};
    size_t i = 0;
    while (i + 1 < G_N_ELEMENTS(orders) && orders[i] == 0) {
        i++;
    }
    return orders[i];
}

// By place in the files, not by address, so that the network is the same on every run.
static int compare_sections(const GodotSection *a, const GodotSection *b) {
    return a->file != b->file ? strcmp(a->file->path, b->file->path) : COMPARE(a->offset, b->offset);
}

static int compare_near_sides(const void *a, const void *b) {
    const GodotSection *p = ((const Door *)a)->near.resource;
    const int order = compare_stored_positions(a, b);
    return order != 0 || p == NULL ? order : compare_sections(p, ((const Door *)b)->near.resource);
}

void doors_sort(Array *doors) {
    if (doors->count > 0) {
        qsort(doors->items, doors->count, sizeof(Door), compare_near_sides);
    }
}

// The partner has the door's far side as its near one. Scenes that embed their sides have copies instead; then it is
// the only door that stores this position.
Door door_arrival(const Door *door, const Array *far_doors) {
    const Door wanted = {.near = door->far};
    const Door *doors = far_doors->items;
    const size_t count = far_doors->count;
    for (size_t i = 0; door->is_marked && i < count; i++) {
        if (doors[i].is_marked && doors[i].name == door->name) {
            return doors[i];
        }
    }
    const Door stored = {.name = name_of(door->far.resource, NO_SPAN), .position = door->far.stored_position};
    if (count == 0) {
        return stored;
    }
    const Door *partner = bsearch(&wanted, doors, count, sizeof *doors, compare_near_sides);
    if (partner != NULL) {
        return *partner;
    }
    partner = bsearch(&wanted, doors, count, sizeof *doors, compare_stored_positions);
    const bool is_unique = partner != NULL &&
                           (partner == doors || compare_stored_positions(partner - 1, partner) != 0) &&
                           (partner + 1 == doors + count || compare_stored_positions(partner, partner + 1) != 0);
    return is_unique ? *partner : stored;
}
