// Finds which shortcuts the contraction of a node needs.
#ifndef ISOBENCH_NAV_HIERARCHY_WITNESS_H
#define ISOBENCH_NAV_HIERARCHY_WITNESS_H

#include "nav/hierarchy/contract.h"

// One thread's working memory.
typedef struct iso_witness iso_witness;

iso_witness *iso_witness_create(iso_arena *arena, uint32_t node_count, iso_cpu cpu);

// A zero for each node, to be borrowed between searches and left as found.
uint32_t *iso_witness_places(iso_witness *witness);

typedef struct iso_forecast {
    uint32_t added, removed; // arcs
} iso_forecast;

// A quick look at what contracting a node would do. Returns false if it has too many neighbours.
bool iso_forecast_contraction(iso_witness *witness, const iso_draft *draft, uint32_t node, iso_forecast *forecast);

// The plan of a node with `in` arcs arriving and `out` leaving is a row of flags: for each pair of them, incoming
// first, whether it needs a shortcut; then for each outgoing and each incoming arc whether a shortest path needs it. In
// a two-way graph only the pairs in ascending order are flagged.
static inline size_t iso_plan_size(size_t in, size_t out) {
    return in * out + out + in;
}

// A thorough look at a chosen node, for which the forecast was true.
void iso_plan_contraction(iso_witness *witness, const iso_draft *draft, uint32_t node, bool *plan);

// Of all its searches so far, in steps of a few nanoseconds. Unlike their time, it is the same on every run.
uint64_t iso_witness_work(const iso_witness *witness);

#endif
