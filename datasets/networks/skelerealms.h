// The network resources of Skelerealms. They are read as its loader does, but with portals that work.
#ifndef DATASETS_NETWORKS_SKELEREALMS_H
#define DATASETS_NETWORKS_SKELEREALMS_H

#include "datasets/godot/project.h"
#include "datasets/networks/network.h"
#include "datasets/networks/warnings.h"

// Adds to `files` this one if it holds networks, and those with networks that the nodes of its scene show.
void skelerealms_find_files(GodotFile *file, GPtrArray *files);

// Whether no network in the file has a point or a portal.
bool skelerealms_is_empty(const GodotFile *file);

// Each file becomes a world. They must hold networks, and be in the order of their worlds' names.
void skelerealms_read(const GPtrArray *files, NetworkBuilder *builder, Warnings *warnings);

// Writes a folder with a .tres file for each world and each portal. It appears whole or not at all, and must be new,
// empty or an unchanged output; hidden entries do not count, and stay. The scripts are looked for in the project around
// the folder, and then in that around `source`, which may be NULL.
bool skelerealms_write(const Network *network, const char *folder, const char *source, Warnings *warnings,
                       GError **error);

// Whether the folder is just as skelerealms_write left it.
bool skelerealms_is_unchanged_output(const char *folder);

#endif
