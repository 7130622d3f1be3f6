// Finds costs: from two labels if both ends have one, or else by climbing to nodes that do.
//
// Reading saved bytes does not check each hub, so a hub is held within bounds wherever it serves as an index.
#include "nav/labels/labels.h"

enum {
    PLACES_PER_GOAL = 64,      // flooding this many places of the table takes as long as one query
    GOALS_PER_CORE_SEARCH = 4, // and without a table, flooding the core takes as long as this many
};

static inline void leap_to_hubs(const void *data, const iso_hierarchy_scratch *scratch, const iso_climb *climb,
                                uint32_t rank) {
    const iso_labels *labels = data;
    const iso_label_side *side = &labels->sides[climb - scratch->climbs];
    const iso_label label = side->labels[rank];
    if (label.count == 0) {
        iso_follow_links(scratch, climb, rank);
        return;
    }
    // The label that led here has covered all that lies beyond.
    if (climb->parents[rank] != ISO_NO_NODE && side->labels[climb->parents[rank]].count > 0) {
        return;
    }
    const uint32_t higher_count = labels->hierarchy->node_count - rank - 1;
    const double here = climb->costs[rank];
    for (size_t first = (size_t)label.first + 1, end = (size_t)label.first + label.count; first < end; first += 64) {
        const uint32_t *keys = side->keys + first;
        const double *costs = side->costs + first;
        uint64_t better = 0; // as bits, since a branch could not be predicted
        for (size_t i = end - first < 64 ? end - first : 64; i-- > 0;) {
            const uint32_t hub = iso_hub_of(keys[i]);
            better = 2 * better + (hub - rank - 1 < higher_count && here + costs[i] < climb->costs[hub]);
        }
        for (; better != 0; better &= better - 1) {
            const int32_t i = iso_lowest_bit(better);
            const uint32_t hub = iso_hub_of(keys[i]);
            climb->costs[hub] = here + costs[i];
            climb->parents[hub] = rank;
            iso_mark_pending(scratch, hub);
        }
    }
}

void iso_climb_by_labels(const iso_labels *labels, iso_hierarchy_scratch *scratch, uint32_t side, uint32_t origin) {
    iso_climb_to_core(labels->hierarchy, scratch, side, origin, leap_to_hubs, labels);
}

// The label of one end of a query.
typedef struct Hubs {
    const uint32_t *keys;
    const double *costs;
    uint32_t local_count, count;
} Hubs;

static inline Hubs hubs_of(const iso_labels *labels, uint32_t side, uint32_t node) {
    const iso_label_side *all = &labels->sides[side];
    const iso_label label = all->labels[labels->hierarchy->ranks[node]];
    return (Hubs){all->keys + label.first, all->costs + label.first, label.local_count, label.count};
}

static inline void meet_below_core(Hubs from, Hubs to, iso_meeting *best) {
    for (uint32_t i = 0, j = 0; i < from.local_count && j < to.local_count;) {
        const uint32_t ours = iso_hub_of(from.keys[i]);
        const uint32_t theirs = iso_hub_of(to.keys[j]);
        if (ours == theirs && from.costs[i] + to.costs[j] < best->cost) {
            *best = (iso_meeting){from.costs[i] + to.costs[j], {ours, ours}};
        }
        i += ours <= theirs;
        j += theirs <= ours;
    }
}

static inline uint32_t place_in_core(const iso_hierarchy *hierarchy, uint32_t key) {
    const uint32_t place = iso_hub_of(key) - hierarchy->core_start;
    return place < iso_core_size(hierarchy) ? place : 0;
}

// No branch depends on the table, so that all of its cache misses overlap.
static inline iso_meeting meet_in_core(const iso_hierarchy *hierarchy, Hubs from, Hubs to, uint32_t *exits) {
    const uint32_t exit_count = to.count - to.local_count;
    const double *exit_costs = to.costs + to.local_count;
    for (uint32_t j = 0; j < exit_count; j++) {
        exits[j] = place_in_core(hierarchy, to.keys[to.local_count + j]);
    }
    double best = INFINITY;
    uint32_t best_entry = 0;
    for (uint32_t i = from.local_count; i < from.count; i++) {
        const double *row =
            hierarchy->core_costs + (size_t)place_in_core(hierarchy, from.keys[i]) * iso_core_size(hierarchy);
        double least = INFINITY;
        for (uint32_t j = 0; j < exit_count; j++) {
            const double cost = from.costs[i] + row[exits[j]] + exit_costs[j];
            least = cost < least ? cost : least;
        }
        best_entry = least < best ? i : best_entry;
        best = least < best ? least : best;
    }
    iso_meeting meeting = {.cost = best};
    if (best < INFINITY) {
        const uint32_t place = place_in_core(hierarchy, from.keys[best_entry]);
        const double *row = hierarchy->core_costs + (size_t)place * iso_core_size(hierarchy);
        uint32_t exit = exits[0];
        for (uint32_t j = 1; j < exit_count; j++) {
            exit = from.costs[best_entry] + row[exits[j]] + exit_costs[j] <= best ? exits[j] : exit;
        }
        meeting = (iso_meeting){best, {hierarchy->core_start + place, hierarchy->core_start + exit}};
    }
    return meeting;
}

// Returns the cost between two nodes of one island, and writes the path unless that is NULL.
static ISO_ALWAYS_INLINE double find_route(const iso_labels *labels, iso_labels_scratch *scratch,
                                           const uint32_t ends[2], iso_path *path) {
    const iso_hierarchy *hierarchy = labels->hierarchy;
    const Hubs from = hubs_of(labels, ISO_OUT, ends[ISO_OUT]);
    const Hubs to = hubs_of(labels, ISO_IN, ends[ISO_IN]);
    iso_climb *climbs = NULL;
    iso_meeting meeting;
    if (from.count > 0 && to.count > 0) {
        uint32_t exits[ISO_MAX_HUBS];
        meeting = meet_in_core(hierarchy, from, to, exits);
        meet_below_core(from, to, &meeting);
    } else {
        climbs = scratch->search->climbs;
        iso_climb_by_labels(labels, scratch->search, ISO_OUT, hierarchy->ranks[ends[ISO_OUT]]);
        iso_climb_by_labels(labels, scratch->search, ISO_IN, hierarchy->ranks[ends[ISO_IN]]);
        meeting = iso_join_climbs(hierarchy, climbs);
    }
    if (path != NULL && meeting.cost < INFINITY) {
        iso_write_labelled_path(labels, scratch, ends, climbs, &meeting, path);
    }
    if (climbs != NULL) {
        iso_forget_climb(&climbs[ISO_OUT]);
        iso_forget_climb(&climbs[ISO_IN]);
    }
    return meeting.cost;
}

void iso_labels_route_nodes(const iso_labels *labels, iso_labels_scratch *scratch, uint32_t start, uint32_t goal,
                            iso_path_order order, iso_path *path) {
    if (!iso_route_is_trivial(labels->hierarchy->islands, labels->hierarchy->node_count, start, goal, path)) {
        find_route(labels, scratch, (const uint32_t[]){start, goal}, path);
        if (order == ISO_GOAL_FIRST) {
            iso_reverse_path(path);
        }
    }
}

double iso_labels_cost(const iso_labels *labels, iso_labels_scratch *scratch, uint32_t start, uint32_t goal) {
    const iso_hierarchy *hierarchy = labels->hierarchy;
    if (!iso_share_an_island(hierarchy->islands, hierarchy->node_count, start, goal)) {
        return INFINITY;
    }
    return start == goal ? 0 : find_route(labels, scratch, (const uint32_t[]){start, goal}, NULL);
}

// The cost to a goal, once the start's climb has the costs to its own hubs and to the whole core.
static double cost_after_flood(const iso_labels *labels, iso_hierarchy_scratch *search, uint32_t goal) {
    const double *from_start = search->climbs[ISO_OUT].costs;
    const uint32_t node_count = labels->hierarchy->node_count;
    const Hubs hubs = hubs_of(labels, ISO_IN, goal);
    double least = INFINITY;
    for (uint32_t i = 0; i < hubs.count; i++) {
        const uint32_t hub = iso_hub_of(hubs.keys[i]);
        const double cost = from_start[hub < node_count ? hub : 0] + hubs.costs[i];
        least = cost < least ? cost : least;
    }
    if (hubs.count == 0) {
        const iso_climb *climb = &search->climbs[ISO_IN];
        iso_climb_by_labels(labels, search, ISO_IN, labels->hierarchy->ranks[goal]);
        for (uint32_t i = 0; i < climb->reached_count; i++) {
            const double cost = from_start[climb->reached[i]] + climb->costs[climb->reached[i]];
            least = cost < least ? cost : least;
        }
        iso_forget_climb(climb);
    }
    return least;
}

size_t iso_labels_costs(const iso_labels *labels, iso_labels_scratch *scratch, uint32_t start, const uint32_t *goals,
                        size_t goal_count, double *costs) {
    const iso_hierarchy *hierarchy = labels->hierarchy;
    iso_hierarchy_scratch *search = scratch->search;
    const size_t few =
        hierarchy->core_costs != NULL ? iso_core_size(hierarchy) / PLACES_PER_GOAL : GOALS_PER_CORE_SEARCH;
    const bool floods = goal_count > few && start < hierarchy->node_count;
    if (floods) {
        iso_climb_by_labels(labels, search, ISO_OUT, hierarchy->ranks[start]);
        iso_flood_core(hierarchy, search->climbs);
    }
    size_t nearest = goal_count;
    double least = INFINITY;
    for (size_t i = 0; i < goal_count; i++) {
        const double cost = !floods                            ? iso_labels_cost(labels, scratch, start, goals[i])
                            : goals[i] < hierarchy->node_count ? cost_after_flood(labels, search, goals[i])
                                                               : INFINITY;
        nearest = cost < least ? i : nearest;
        least = cost < least ? cost : least;
        if (costs != NULL) {
            costs[i] = cost;
        }
    }
    if (floods) {
        iso_forget_climb(&search->climbs[ISO_OUT]);
    }
    return nearest;
}
