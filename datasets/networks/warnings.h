// What would surprise the author of a network. Each kind is told once, with its first place and its count.
#ifndef DATASETS_NETWORKS_WARNINGS_H
#define DATASETS_NETWORKS_WARNINGS_H

#include "datasets/godot/file.h"

typedef enum WarningKind {
    WARN_UNUSED_FILE,
    WARN_EXCUSED_FAULT,
    WARN_MISSING_SCENE,
    WARN_VANISHED_NODE,
    WARN_FLAT_BESIDE_SPATIAL,
    WARN_RENAMED_WORLDS,
    WARN_UNBAKED_MESH,
    WARN_DISABLED_REGION,
    WARN_LOOSE_LINK,
    WARN_MESH_BESIDE_NETWORK,
    WARN_DOOR_WITHOUT_DESTINATION,
    WARN_DOOR_TO_UNKNOWN_WORLD,
    WARN_DOOR_TO_NETWORK,
    WARN_UNPAIRED_DOOR,
    WARN_STALE_DOOR,
    WARN_EMPTY_ENTRY,
    WARN_LISTED_TWICE,
    WARN_DANGLING_EDGE,
    WARN_DANGLING_LINK,
    WARN_BARE_PORTAL,
    WARN_IGNORED_DIRECTION,
    WARN_SELF_LOOP,
    WARN_COST_BELOW_LENGTH,
    WARN_UNREACHABLE_WORLD,
    WARN_WRITTEN_ONE_WAY_DOOR,
    WARN_WRITTEN_ONE_WAY_ARC,
    WARN_WRITTEN_UNEVEN_COSTS,
    WARNING_KINDS,
} WarningKind;

// Start it zeroed. Warnings wait here until the work has succeeded, so that a failure is one line.
typedef struct Warnings {
    size_t counts[WARNING_KINDS];
    char *first_places[WARNING_KINDS];
    GPtrArray *names[WARNING_KINDS];
} Warnings;

void warnings_add(Warnings *warnings, WarningKind kind, const char *place_format, ...) G_GNUC_PRINTF(3, 4);

void warnings_add_at(Warnings *warnings, WarningKind kind, const GodotSection *section);

// Adds to the names that end the warning.
void warnings_name_world(Warnings *warnings, WarningKind kind, const char *name);

// Both a place and a name. That of a [node] section is the node's.
void warnings_add_named(Warnings *warnings, WarningKind kind, const GodotSection *section, const char *name);
void warnings_add_node(Warnings *warnings, WarningKind kind, const GodotSection *node);

// For g_free. NULL if there is none of this kind.
char *warnings_line(const Warnings *warnings, WarningKind kind);

void warnings_show(const Warnings *warnings);

void warnings_clear(Warnings *warnings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Warnings, warnings_clear)

#endif
