// From a meeting to the nodes of its path: follows the labels to it, and copies the run of each hop.
#include "nav/labels/labels.h"

// A path that is this close to the cheapest has no room for a cycle that costs more than this part of it.
#define CYCLE_SHARE 0x1p-28

// The way from a labelled rank up to one of its hubs. The next node's label has that hub too.
typedef struct Trail {
    const iso_hierarchy_side *links;
    const iso_label_set *set;
    uint32_t side, rank, hub;
    iso_hops hops;
} Trail;

static ISO_ALWAYS_INLINE void fetch_step(const Trail *trail) {
    const iso_link *links = trail->links->links + trail->links->ranges[trail->rank].first_link;
    const iso_label label = trail->set->labels[trail->rank];
    ISO_PREFETCH(trail->set->keys + label.first);
    ISO_PREFETCH(trail->set->keys + label.first + label.count);
    ISO_PREFETCH(links);
    ISO_PREFETCH(trail->links->links + trail->links->ranges[trail->rank + 1].first_link);
}

static ISO_ALWAYS_INLINE uint32_t find_step(const Trail *trail) {
    const iso_label label = trail->set->labels[trail->rank];
    const uint32_t *keys = trail->set->keys + label.first;
    uint32_t key = 0;
    for (uint32_t i = 0; i < label.count; i++) {
        key |= iso_hub_of(keys[i]) == trail->hub ? keys[i] : 0;
    }
    return trail->links->ranges[trail->rank].first_link + (key & ((1U << ISO_SLOT_BITS) - 1));
}

static ISO_ALWAYS_INLINE void take_step(const iso_labels *labels, Trail *trail) {
    const iso_hierarchy *hierarchy = labels->hierarchy;
    const uint32_t rank = trail->rank;
    if (rank == trail->hub) {
        return;
    }
    const uint32_t link = find_step(trail);
    if (link >= trail->links->ranges[rank + 1].first_link || rank >= hierarchy->core_start) {
        iso_lose_hops(&trail->hops);
        trail->hub = rank;
        return;
    }
    trail->rank = trail->links->links[link].node;
    const uint32_t shortcut = iso_shortcut_of(trail->links, rank, link);
    ISO_PREFETCH(&labels->runs[shortcut + 1]);
    iso_add_hop(&trail->hops,
                (iso_hop){shortcut, trail->side, hierarchy->nodes[trail->side == ISO_OUT ? trail->rank : rank]});
    fetch_step(trail);
}

static ISO_ALWAYS_INLINE Trail start_trail(const iso_labels *labels, iso_hub_kind kind, const iso_climb *climbs,
                                           uint32_t side, uint32_t end, uint32_t hub, iso_hops hops) {
    Trail trail = {&labels->hierarchy->sides[side], &labels->sets[kind][side], side, end, hub, hops};
    if (climbs != NULL) {
        const uint32_t parent = climbs[side].parents[hub];
        trail.rank = parent != ISO_NO_NODE && trail.set->labels[parent].is_kept ? parent : hub;
        iso_trace_climb(labels->hierarchy, &climbs[side], side, trail.rank, &trail.hops);
        iso_reverse_hops(&trail.hops, 0);
    }
    fetch_step(&trail);
    return trail;
}

static inline void add_reversed(iso_hops part, iso_hops *hops) {
    if (iso_hops_are_lost(&part)) {
        iso_lose_hops(hops);
    }
    while (part.count > 0) {
        iso_add_hop(hops, part.items[--part.count]);
    }
}

void iso_trace_labels(const iso_labels *labels, iso_hub_kind kind, const uint32_t ends[2], const iso_climb *climbs,
                      const iso_meeting *meeting, const iso_labels_scratch *scratch, iso_hops *hops) {
    Trail up =
        start_trail(labels, kind, climbs, ISO_OUT, ends[ISO_OUT], meeting->ranks[ISO_OUT], scratch->search->hops);
    Trail down = start_trail(labels, kind, climbs, ISO_IN, ends[ISO_IN], meeting->ranks[ISO_IN], scratch->goal_hops);
    iso_meeting rest = *meeting;
    iso_hops across = scratch->core_hops;
    // Each step waits for memory several times. The three parts take turns, so that their waits overlap.
    while (up.rank != up.hub || down.rank != down.hub || rest.ranks[ISO_IN] != rest.ranks[ISO_OUT]) {
        if (rest.ranks[ISO_IN] != rest.ranks[ISO_OUT]) {
            iso_step_back_in_core(labels->hierarchy, &rest, &across);
        }
        take_step(labels, &up);
        take_step(labels, &down);
    }
    *hops = up.hops;
    add_reversed(across, hops);
    add_reversed(down.hops, hops);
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
