// Where a node's points lie in its scene. The point (x, y) of a 2D scene lies at (x, 0, y).
#ifndef DATASETS_GODOT_TRANSFORM_H
#define DATASETS_GODOT_TRANSFORM_H

#include "datasets/godot/scene.h"

// Each row gives one coordinate: three factors and an offset. They are floats, and are multiplied in
// the engine's order, as rounding decides which sides it merges.
typedef struct GodotTransform {
    float rows[3][4];
} GodotTransform;

#define GODOT_IDENTITY ((GodotTransform){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

// From the node's coordinates to the scene's. Refuses a node whose place is known only when the engine runs.
GodotTransform godot_node_transform(const GodotNode *node);

// A result beyond the range of floats is a fault of the section.
iso_vec3 godot_transform_point(const GodotTransform *transform, iso_vec3 point, const GodotSection *section);

#endif
