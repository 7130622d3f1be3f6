// What a network's arcs show: its edges, its islands and its oddities.
#ifndef DATASETS_NETWORKS_SURVEY_H
#define DATASETS_NETWORKS_SURVEY_H

#include "datasets/networks/network.h"
#include "datasets/networks/warnings.h"

#define NO_ARC UINT32_MAX

typedef void (*EdgeVisitor)(const iso_arc *arc, void *user);

// Visits one arc of each edge, in an order in which adding the edges gives every node its arcs in their present order.
// That order can end early at a node, as at a one-way arc. Returns the first arc of each node that is left, for g_free.
uint32_t *visit_ordered_edges(const iso_network *graph, EdgeVisitor visit, void *user);

// For each arc, the one that leads back, whatever its cost, or NO_ARC. For g_free.
uint32_t *find_reverse_arcs(const iso_network *graph);

// Whether `arc` is the one of the two that stands for their pair of nodes: the cheaper. `back` may be NULL.
static inline bool arc_stands_for_pair(const iso_arc *arc, const iso_arc *back) {
    return back == NULL || arc->cost < back->cost || (arc->cost == back->cost && arc->from <= arc->to);
}

typedef struct NetworkSurvey {
    uint32_t edges;   // pairs of nodes that are connected in either direction, portal links included
    uint32_t one_way; // those of them without a way back
    uint32_t portals; // those of them between two worlds
    uint32_t islands; // parts that no edge joins
} NetworkSurvey;

// Warns of self-loops, costs below length and unreachable worlds.
NetworkSurvey network_survey(const Network *network, Warnings *warnings);

// The place is the arc's worlds and nodes.
void warnings_add_arc(Warnings *warnings, const Network *network, const iso_arc *arc, const char *text);

#endif
