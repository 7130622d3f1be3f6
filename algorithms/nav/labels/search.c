// Finds costs, through the core and, if the ends are near each other, below it. Each takes two labels, or where an end
// has none, two climbs to nodes that do.
//
// Reading saved bytes does not check each hub, so a hub is held within bounds wherever it serves as an index.
#include "nav/labels/labels.h"

// ---- From a meeting to the nodes of its path: follows the labels to it, and copies the run of each hop.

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
    const iso_hierarchy *hierarchy = &labels->hierarchy;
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
    Trail trail = {&labels->hierarchy.sides[side], &labels->sets[kind][side], side, end, hub, hops};
    if (climbs != NULL) {
        const uint32_t parent = climbs[side].parents[hub];
        trail.rank = parent != ISO_NO_NODE && trail.set->labels[parent].is_kept ? parent : hub;
        iso_trace_climb(&labels->hierarchy, &climbs[side], side, trail.rank, &trail.hops);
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

// Lists the hops between two ranks by way of a meeting. `climbs` is NULL if the labels of those two gave it.
static void trace_labels(const iso_labels *labels, iso_hub_kind kind, const uint32_t ends[2], const iso_climb *climbs,
                         const iso_meeting *meeting, const iso_labels_scratch *scratch, iso_hops *hops) {
    Trail up =
        start_trail(labels, kind, climbs, ISO_OUT, ends[ISO_OUT], meeting->ranks[ISO_OUT], scratch->search->hops);
    Trail down = start_trail(labels, kind, climbs, ISO_IN, ends[ISO_IN], meeting->ranks[ISO_IN], scratch->goal_hops);
    iso_meeting rest = *meeting;
    iso_hops across = scratch->core_hops;
    // Each step waits for memory several times. The three parts take turns, so that their waits overlap.
    while (up.rank != up.hub || down.rank != down.hub || rest.ranks[ISO_IN] != rest.ranks[ISO_OUT]) {
        if (rest.ranks[ISO_IN] != rest.ranks[ISO_OUT]) {
            iso_step_back_in_core(&labels->hierarchy, &rest, &across);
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
    const iso_hierarchy *hierarchy = &labels->hierarchy;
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

// Writes the nodes of a path whose cost is set, start first.
static void write_path(const iso_labels *labels, const iso_hierarchy_scratch *search, uint32_t start,
                       const iso_hops *hops, iso_path *path) {
    path->nodes[path->length++] = start;
    const bool may_cycle = labels->cheapest_arc <= path->cost * CYCLE_SHARE;
    if (!copy_runs(labels, search->stack, hops, path) || (may_cycle && iso_repeats_a_node(search, path))) {
        iso_unpack(&labels->hierarchy, search, start, hops->items, hops->count, path);
    }
}

// ---- Costs, and the whole query.

enum {
    PLACES_PER_GOAL = 64,      // flooding this many places of the table takes as long as one query
    GOALS_PER_CORE_SEARCH = 4, // and without a table, flooding the core takes as long as this many
};

typedef struct Leap {
    const iso_label_set *set;
    uint32_t node_count;
} Leap;

static inline void leap_to_hubs(const void *data, const iso_hierarchy_scratch *scratch, const iso_climb *climb,
                                uint32_t rank) {
    const Leap *leap = data;
    const iso_label_set *set = leap->set;
    const iso_label label = set->labels[rank];
    if (!label.is_kept) {
        iso_follow_links(NULL, scratch, climb, rank);
        return;
    }
    // The label that led here has covered all that lies beyond.
    if (climb->parents[rank] != ISO_NO_NODE && set->labels[climb->parents[rank]].is_kept) {
        return;
    }
    const uint32_t higher_count = leap->node_count - rank - 1;
    const double here = climb->costs[rank];
    for (size_t i = label.first, end = i + label.count; i < end; i++) {
        const uint32_t hub = iso_hub_of(set->keys[i]);
        if (hub - rank - 1 < higher_count && here + set->costs[i] < climb->costs[hub]) {
            climb->costs[hub] = here + set->costs[i];
            climb->parents[hub] = rank;
            iso_mark_pending(scratch, hub);
        }
    }
}

void iso_climb_by_labels(const iso_labels *labels, iso_hub_kind kind, iso_hierarchy_scratch *scratch, uint32_t side,
                         uint32_t origin) {
    const Leap leap = {&labels->sets[kind][side], labels->hierarchy.node_count};
    iso_climb_to_core(&labels->hierarchy, scratch, side, origin, leap_to_hubs, &leap);
}

// A label of one end of a query.
typedef struct Hubs {
    const uint32_t *keys;
    const double *costs;
    uint32_t count;
    bool is_kept;
} Hubs;

static inline Hubs hubs_of(const iso_label_set *set, uint32_t rank) {
    const iso_label label = set->labels[rank];
    return (Hubs){set->keys + label.first, set->costs + label.first, label.count, label.is_kept != 0};
}

static iso_meeting meet_below_core(Hubs from, Hubs to) {
    iso_meeting best = {.cost = INFINITY};
    for (uint32_t i = 0, j = 0; i < from.count && j < to.count;) {
        const uint32_t ours = iso_hub_of(from.keys[i]);
        const uint32_t theirs = iso_hub_of(to.keys[j]);
        if (ours == theirs && from.costs[i] + to.costs[j] < best.cost) {
            best = (iso_meeting){from.costs[i] + to.costs[j], {ours, ours}};
        }
        i += ours <= theirs;
        j += theirs <= ours;
    }
    return best;
}

static inline uint32_t place_in_core(const iso_hierarchy *hierarchy, uint32_t key) {
    const uint32_t place = iso_hub_of(key) - hierarchy->core_start;
    return place < iso_core_size(hierarchy) ? place : 0;
}

// No branch depends on the table, so that all of its cache misses overlap.
static ISO_ALWAYS_INLINE iso_meeting meet_in_core(const iso_hierarchy *hierarchy, Hubs from, Hubs to,
                                                  bool wants_ranks) {
    uint32_t exits[ISO_MAX_HUBS];
    for (uint32_t j = 0; j < to.count; j++) {
        exits[j] = place_in_core(hierarchy, to.keys[j]);
    }
    double best = INFINITY;
    uint32_t best_entry = 0;
    for (uint32_t i = 0; i < from.count; i++) {
        const double *row =
            hierarchy->core_costs + (size_t)place_in_core(hierarchy, from.keys[i]) * iso_core_size(hierarchy);
        double least = INFINITY;
        for (uint32_t j = 0; j < to.count; j++) {
            const double cost = row[exits[j]] + to.costs[j];
            least = cost < least ? cost : least;
        }
        least += from.costs[i];
        best_entry = least < best ? i : best_entry;
        best = least < best ? least : best;
    }
    if (!wants_ranks || !(best < INFINITY)) {
        return (iso_meeting){.cost = best};
    }
    const uint32_t place = place_in_core(hierarchy, from.keys[best_entry]);
    const double *row = hierarchy->core_costs + (size_t)place * iso_core_size(hierarchy);
    uint32_t exit = place_in_core(hierarchy, to.keys[0]);
    for (uint32_t j = 1; j < to.count; j++) {
        exit = row[exits[j]] + to.costs[j] + from.costs[best_entry] <= best ? exits[j] : exit;
    }
    return (iso_meeting){best, {hierarchy->core_start + place, hierarchy->core_start + exit}};
}

static inline bool may_share_a_hub(const iso_labels *labels, uint32_t start, uint32_t goal) {
    uint64_t shared = 0;
    for (size_t i = 0; i < ISO_REGION_WORDS; i++) {
        shared |= labels->regions[ISO_OUT][start].words[i] & labels->regions[ISO_IN][goal].words[i];
    }
    return shared != 0;
}

static iso_meeting meet_by_climbing(const iso_labels *labels, iso_hub_kind kind, iso_hierarchy_scratch *search,
                                    const uint32_t ends[2]) {
    iso_climb_by_labels(labels, kind, search, ISO_OUT, ends[ISO_OUT]);
    iso_climb_by_labels(labels, kind, search, ISO_IN, ends[ISO_IN]);
    const iso_meeting meeting =
        kind == ISO_ENTRIES ? iso_join_climbs(&labels->hierarchy, search->climbs) : iso_meet_climbs(search->climbs);
    iso_forget_climb(&search->climbs[ISO_OUT]);
    iso_forget_climb(&search->climbs[ISO_IN]);
    return meeting;
}

// Lowers a cost by way of hubs of one kind, if it can. It then lists the hops of that way, unless they are NULL.
static ISO_ALWAYS_INLINE double improve_by_hubs(const iso_labels *labels, iso_hub_kind kind,
                                                const iso_labels_scratch *scratch, const uint32_t ends[2], double cost,
                                                iso_hops *hops) {
    iso_hierarchy_scratch *search = scratch->search;
    const Hubs from = hubs_of(&labels->sets[kind][ISO_OUT], ends[ISO_OUT]);
    const Hubs to = hubs_of(&labels->sets[kind][ISO_IN], ends[ISO_IN]);
    const bool climbs = !from.is_kept || !to.is_kept || labels->hierarchy.core_costs == NULL;
    const iso_meeting meeting = climbs                ? meet_by_climbing(labels, kind, search, ends)
                                : kind == ISO_ENTRIES ? meet_in_core(&labels->hierarchy, from, to, hops != NULL)
                                                      : meet_below_core(from, to);
    if (hops != NULL && meeting.cost < cost) {
        trace_labels(labels, kind, ends, climbs ? search->climbs : NULL, &meeting, scratch, hops);
    }
    return meeting.cost < cost ? meeting.cost : cost;
}

// Between two nodes of one island. Without a table there are no labels, and the first two climbs find all.
static ISO_ALWAYS_INLINE double find_cost(const iso_labels *labels, const iso_labels_scratch *scratch, uint32_t start,
                                          uint32_t goal, iso_hops *hops) {
    const iso_hierarchy *hierarchy = &labels->hierarchy;
    const uint32_t ends[2] = {hierarchy->ranks[start], hierarchy->ranks[goal]};
    const bool near = may_share_a_hub(labels, start, goal) && hierarchy->core_costs != NULL;
    const double cost = near ? improve_by_hubs(labels, ISO_LOCAL_HUBS, scratch, ends, INFINITY, hops) : INFINITY;
    return improve_by_hubs(labels, ISO_ENTRIES, scratch, ends, cost, hops);
}

void iso_labels_route_nodes(const iso_labels *labels, iso_labels_scratch *scratch, uint32_t start, uint32_t goal,
                            iso_path_order order, iso_path *path) {
    if (iso_route_is_trivial(labels->hierarchy.islands, labels->hierarchy.node_count, start, goal, path)) {
        return;
    }
    iso_hops hops = {0};
    const double cost = find_cost(labels, scratch, start, goal, &hops);
    if (!iso_hops_are_lost(&hops)) {
        path->cost = cost;
        write_path(labels, scratch->search, start, &hops, path);
    }
    if (order == ISO_GOAL_FIRST) {
        iso_reverse_path(path);
    }
}

double iso_labels_cost(const iso_labels *labels, iso_labels_scratch *scratch, uint32_t start, uint32_t goal) {
    const iso_hierarchy *hierarchy = &labels->hierarchy;
    if (!iso_share_an_island(hierarchy->islands, hierarchy->node_count, start, goal)) {
        return INFINITY;
    }
    return start == goal ? 0 : find_cost(labels, scratch, start, goal, NULL);
}

static void flood_from(const iso_labels *labels, const iso_labels_scratch *scratch, uint32_t start) {
    const iso_hierarchy *hierarchy = &labels->hierarchy;
    iso_climb_by_labels(labels, ISO_ENTRIES, scratch->search, ISO_OUT, hierarchy->ranks[start]);
    iso_flood_core(hierarchy, scratch->search->climbs, scratch->core_costs);
    iso_forget_climb(&scratch->search->climbs[ISO_OUT]);
}

static double cost_from_flood(const iso_labels *labels, const iso_labels_scratch *scratch, uint32_t goal_rank) {
    const iso_hierarchy *hierarchy = &labels->hierarchy;
    const Hubs exits = hubs_of(&labels->sets[ISO_ENTRIES][ISO_IN], goal_rank);
    double least = INFINITY;
    for (uint32_t i = 0; i < exits.count; i++) {
        const double cost = scratch->core_costs[place_in_core(hierarchy, exits.keys[i])] + exits.costs[i];
        least = cost < least ? cost : least;
    }
    if (!exits.is_kept) {
        const iso_climb *climb = &scratch->search->climbs[ISO_IN];
        iso_climb_by_labels(labels, ISO_ENTRIES, scratch->search, ISO_IN, goal_rank);
        for (uint32_t i = climb->first_entry; i < climb->reached_count; i++) {
            const uint32_t rank = climb->reached[i];
            const double cost = scratch->core_costs[rank - hierarchy->core_start] + climb->costs[rank];
            least = cost < least ? cost : least;
        }
        iso_forget_climb(climb);
    }
    return least;
}

static double cost_after_flood(const iso_labels *labels, const iso_labels_scratch *scratch, uint32_t start,
                               uint32_t goal) {
    const iso_hierarchy *hierarchy = &labels->hierarchy;
    if (goal >= hierarchy->node_count) {
        return INFINITY;
    }
    const uint32_t ends[2] = {hierarchy->ranks[start], hierarchy->ranks[goal]};
    const double cost = cost_from_flood(labels, scratch, ends[ISO_IN]);
    return may_share_a_hub(labels, start, goal) ? improve_by_hubs(labels, ISO_LOCAL_HUBS, scratch, ends, cost, NULL)
                                                : cost;
}

size_t iso_labels_costs(const iso_labels *labels, iso_labels_scratch *scratch, uint32_t start, const uint32_t *goals,
                        size_t goal_count, double *costs) {
    const iso_hierarchy *hierarchy = &labels->hierarchy;
    const size_t few =
        hierarchy->core_costs != NULL ? iso_core_size(hierarchy) / PLACES_PER_GOAL : GOALS_PER_CORE_SEARCH;
    const bool floods = goal_count > few && start < hierarchy->node_count;
    if (floods) {
        flood_from(labels, scratch, start);
    }
    size_t nearest = goal_count;
    double least = INFINITY;
    for (size_t i = 0; i < goal_count; i++) {
        const double cost = floods ? cost_after_flood(labels, scratch, start, goals[i])
                                   : iso_labels_cost(labels, scratch, start, goals[i]);
        nearest = cost < least ? i : nearest;
        least = cost < least ? cost : least;
        if (costs != NULL) {
            costs[i] = cost;
        }
    }
    return nearest;
}
