// The doors of scenes, and where each leads: Skelerealms' own, and any node that is marked as one.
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
    const char *name;  // interned
    bool is_marked;    // it then has no sides, and leads to the other door of its name
    iso_vec3 position; // of the node
    DoorSide near, far;
} Door;

// Appends the node to `doors` if it is marked as a door, or has at least one side.
bool door_read(GodotProject *project, const GodotScene *scene, uint32_t node, Array *doors, Warnings *warnings,
               GError **error);

// The name of the world on that side of a door, for g_free, or NULL.
char *door_side_world(const DoorSide *side);

// Sorts the doors of one world for door_arrival.
void doors_sort(Array *doors);

// Where the door comes out, given the doors of its destination: at its partner, or else at the stored position.
Door door_arrival(const Door *door, const Array *far_doors);

#endif
