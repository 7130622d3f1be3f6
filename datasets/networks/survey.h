// Counts what a network holds, and finds the oddities that show in its graph.
#ifndef DATASETS_NETWORKS_SURVEY_H
#define DATASETS_NETWORKS_SURVEY_H

#include "datasets/networks/network.h"
#include "datasets/networks/warnings.h"

typedef struct NetworkSurvey {
    uint32_t edges;   // pairs of nodes that are connected in either direction, portal links included
    uint32_t one_way; // those of them without a way back
    uint32_t portals; // those of them between two worlds
    uint32_t islands; // parts that no edge joins
} NetworkSurvey;

// Warns of self-loops, costs below length and unreachable worlds.
bool network_survey(const Network *network, NetworkSurvey *survey, Warnings *warnings, GError **error);

// Counts the islands, and gives each node the lowest node of its island.
uint32_t network_find_islands(const iso_network *graph, uint32_t *roots);

// The place is the arc's worlds and nodes.
void warnings_add_arc(Warnings *warnings, WarningKind kind, const Network *network, const iso_arc *arc);

#endif
