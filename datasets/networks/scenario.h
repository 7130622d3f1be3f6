// Reads Moving AI scenarios (.scen): pairs of cells on a grid map, with the length of the shortest path between them.
#ifndef DATASETS_NETWORKS_SCENARIO_H
#define DATASETS_NETWORKS_SCENARIO_H

#include "datasets/networks/network.h"

typedef struct ScenarioRow {
    const char *world;    // the map's file name without its folders and ".map"; gone after the call
    iso_vec3 start, goal; // cell (x, y) is at (x, 0, y), as in the map's network
    double width, height; // of the map that the row was made for
    size_t line;
    double length; // as published, to about six digits
} ScenarioRow;

// An error needs only the cause; the file and the line are put before it.
typedef bool (*ScenarioHandler)(const ScenarioRow *row, void *user, GError **error);

// By the extension .scen or .csv, or else, as for a pipe, by the first line.
bool is_scenario(const char *path);

bool scenario_read(const char *path, ScenarioHandler handler, void *user, GError **error);

// Refuses a scenario for a map of another size, and warns of blocked ends and wrong lengths. Does nothing unless the
// network is a Moving AI map.
bool scenario_check(const char *path, const Network *network, GError **error);

#endif
