// From a meeting to the nodes of its path: follows the labels to it, and copies the run of each hop.
#include "nav/labels/labels.h"

// A path that is this close to the cheapest has no room for a cycle that costs more than this part of it.
#define CYCLE_SHARE 0x1p-28

// Adds the links from a labelled rank up to one of its hubs. The next node's label has that hub too.
static void trace_label(const iso_hierarchy *hierarchy, const iso_label_set *all, uint32_t side, uint32_t rank,
                        uint32_t hub, iso_hops *hops) {
    const iso_hierarchy_side *links = &hierarchy->sides[side];
    while (rank != hub) {
        const iso_link_range *range = &links->ranges[rank];
        ISO_PREFETCH(&links->links[range->first_link]);
        const uint32_t *keys = all->keys + all->labels[rank].first;
        uint32_t count = all->labels[rank].count;
        while (count > 0 && iso_hub_of(keys[count - 1]) != hub) {
            count--;
        }
        const uint32_t link =
            count > 0 ? range->first_link + (keys[count - 1] & ((1U << ISO_SLOT_BITS) - 1)) : UINT32_MAX;
        if (link >= range[1].first_link || rank >= hierarchy->core_start) {
            iso_lose_hops(hops);
            return;
        }
        const uint32_t next = links->links[link].node;
        iso_add_hop(
            hops, (iso_hop){iso_shortcut_of(links, rank, link), side, hierarchy->nodes[side == ISO_OUT ? next : rank]});
        rank = next;
    }
}

// Adds the links between a hub and one end of the query, from the hub down.
static void trace_end(const iso_hierarchy *hierarchy, const iso_label_set *set, const iso_climb *climbs, uint32_t side,
                      uint32_t end, uint32_t hub, iso_hops *hops) {
    uint32_t labelled = end;
    if (climbs != NULL) {
        const uint32_t parent = climbs[side].parents[hub];
        labelled = parent != ISO_NO_NODE && set->labels[parent].is_kept ? parent : hub;
    }
    const uint32_t first = hops->count;
    trace_label(hierarchy, set, side, labelled, hub, hops);
    iso_reverse_hops(hops, first);
    if (climbs != NULL && !iso_hops_are_lost(hops)) {
        iso_trace_climb(hierarchy, &climbs[side], side, labelled, hops);
    }
}

void iso_trace_labels(const iso_labels *labels, iso_hub_kind kind, const uint32_t ends[2], const iso_climb *climbs,
                      const iso_meeting *meeting, iso_hops *hops) {
    const iso_hierarchy *hierarchy = labels->hierarchy;
    const iso_label_set *sets = labels->sets[kind];
    iso_trace_core(hierarchy, meeting, hops);
    trace_end(hierarchy, &sets[ISO_OUT], climbs, ISO_OUT, ends[ISO_OUT], meeting->ranks[ISO_OUT], hops);
    iso_reverse_hops(hops, 0);
    trace_end(hierarchy, &sets[ISO_IN], climbs, ISO_IN, ends[ISO_IN], meeting->ranks[ISO_IN], hops);
}

static inline void copy_run(const uint32_t *restrict run, size_t length, bool forwards, uint32_t *restrict nodes) {
    if (forwards) {
        memcpy(nodes, run, length * sizeof *nodes);
    } else {
        for (size_t i = 0; i < length; i++) {
            nodes[i] = run[length - 1 - i];
        }
    }
}

// Returns false if the path has more nodes than the network, which takes a cycle.
static bool copy_runs(const iso_labels *labels, iso_hop *stack, const iso_hops *hops, iso_path *path) {
    const iso_hierarchy *hierarchy = labels->hierarchy;
    uint32_t length = path->length;
    for (uint32_t i = 0; i < hops->count; i++) {
        ISO_PREFETCH(labels->run_nodes + labels->runs[hops->items[i].shortcut + 1].first);
    }
    for (uint32_t i = 0; i < hops->count; i++) {
        stack[0] = hops->items[i];
        for (uint32_t depth = 1; depth > 0;) {
            const iso_hop hop = stack[--depth];
            const iso_run run = labels->runs[hop.shortcut + 1];
            if (run.length != ISO_NO_RUN && run.length < hierarchy->node_count - length) {
                copy_run(labels->run_nodes + run.first, run.length, run.side == hop.side, path->nodes + length);
                length += run.length;
                path->nodes[length++] = hop.node;
            } else if (run.length == ISO_NO_RUN && depth < hierarchy->depth) {
                const iso_shortcut *shortcut = &hierarchy->shortcuts[hop.shortcut];
                stack[depth++] = (iso_hop){shortcut->halves[1 - hop.side], ISO_OUT, hop.node};
                stack[depth++] = (iso_hop){shortcut->halves[hop.side], ISO_IN, shortcut->via};
            } else {
                return false;
            }
        }
    }
    path->length = length;
    return true;
}

void iso_write_runs(const iso_labels *labels, const iso_labels_scratch *scratch, uint32_t start, const iso_hops *hops,
                    iso_path *path) {
    iso_unpacker *unpacker = scratch->search->unpacker;
    path->nodes[path->length++] = start;
    const bool may_cycle = labels->cheapest_arc <= path->cost * CYCLE_SHARE;
    if (!copy_runs(labels, scratch->stack, hops, path) || (may_cycle && iso_repeats_a_node(unpacker, path))) {
        iso_unpack(unpacker, labels->hierarchy->shortcuts, start, hops->items, hops->count, path);
    }
}
