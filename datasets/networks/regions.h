// The navigation regions and links of a Godot scene as one mesh, and warnings about what else steers Godot's routes.
#ifndef DATASETS_NETWORKS_REGIONS_H
#define DATASETS_NETWORKS_REGIONS_H

#include "datasets/networks/mesh.h"
#include "datasets/networks/warnings.h"

// Whether the node is a region or a link.
bool is_navigation_node(const GodotScene *scene, uint32_t node);

// Each fills an empty mesh: from the scene of this file, or from the file's own resource.
bool regions_read_scene(GodotProject *project, const GodotFile *file, const GodotScene *scene, Mesh *mesh,
                        Warnings *warnings, GError **error);
bool regions_read_resource(const GodotFile *file, Mesh *mesh, Warnings *warnings, GError **error);

#endif
