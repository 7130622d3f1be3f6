// Reads the network resources of Skelerealms as its loader does, but with portals that work.
#ifndef DATASETS_NETWORKS_SKELEREALMS_H
#define DATASETS_NETWORKS_SKELEREALMS_H

#include "datasets/godot/project.h"
#include "datasets/networks/network.h"
#include "datasets/networks/warnings.h"

bool skelerealms_holds_network(const GodotFile *file);

// Whether no network in the file has a point or a portal.
bool skelerealms_is_empty(const GodotFile *file);

// Adds to `files` those with networks that the nodes of this scene show.
bool skelerealms_add_shown_files(GodotProject *project, const GodotFile *scene, GPtrArray *files, GError **error);

// Each file becomes a world. They must hold networks, and be in the order of their worlds' names.
bool skelerealms_read(GodotProject *project, const GPtrArray *files, NetworkBuilder *builder, Warnings *warnings,
                      GError **error);

// Writes a folder with a .tres file for each world and each portal. It appears whole or not at all. The scripts are
// looked for in the project around the folder, and then in that around `source`, which may be NULL.
bool skelerealms_write(const Network *network, const char *folder, const char *source, Warnings *warnings,
                       GError **error);

#endif
