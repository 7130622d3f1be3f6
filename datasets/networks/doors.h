// The door nodes of Skelerealms scenes, and where each leads.
#ifndef DATASETS_NETWORKS_DOORS_H
#define DATASETS_NETWORKS_DOORS_H

#include "datasets/godot/transform.h"
#include "datasets/networks/warnings.h"

// A door_instance.gd resource.
typedef struct DoorSide {
    const GodotSection *resource; // NULL if it is not set or was not found
    iso_vec3 stored_position;
} DoorSide;

typedef struct Door {
    const GodotSection *node;
    iso_vec3 position; // of the node
    DoorSide near, far;
} Door;

// Appends the node to `doors` if it is a door with at least one side.
bool door_read(GodotProject *project, const GodotScene *scene, uint32_t node, Array *doors, Warnings *warnings,
               GError **error);

// The name of the world on that side of a door, for g_free, or NULL.
char *door_side_world(const DoorSide *side);

static inline char *door_destination(const Door *door) {
    return door_side_world(&door->far);
}

// Sorts the doors of one world for door_arrival.
void doors_sort(Array *doors);

// Where the door comes out, given the doors of its destination: at its partner's node, or else at the stored position.
iso_vec3 door_arrival(const Door *door, const Array *far_doors);

#endif
