// Makes a workload of snap or route from a changed copy of another.
#ifndef HARNESS_PROBLEMS_NAV_EDIT_H
#define HARNESS_PROBLEMS_NAV_EDIT_H

#include "harness/problems/inputs/network.h"

// Nodes and arcs keep their old numbers until the change is over. `graph` is the unchanged original.
typedef struct Edit {
    const Workload *workload;
    const iso_network *graph;
    iso_vec3 *positions;
    bool *removed;   // by node
    uint32_t *heirs; // by node: the one that absorbs it, itself if it absorbs another, or ISO_NO_NODE
    bool *merged;    // by world: it becomes part of the one before it
    iso_arc *arcs;   // one to ISO_NO_NODE or to a removed node is dropped
    Array queries;
    iso_location *ends;
    size_t arc_count, end_count;
    bool changed;
} Edit;

// Changes the parts from `first` up to `end`, and sets `changed` if that did anything.
typedef void (*Change)(Edit *edit, uint32_t first, uint32_t end);

// NULL if nothing changed or memory ran out.
Workload *edit_workload(const Workload *workload, size_t first, size_t count, Change change);

#endif
