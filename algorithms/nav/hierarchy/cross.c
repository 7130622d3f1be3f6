// The middle of a query: from where one climb entered the core to where the other did.
#include "nav/hierarchy/query.h"

// Most of the core's nodes that a climb reached are reached as cheaply by way of another. This keeps the nearest, drops
// those that it makes needless, and repeats.
size_t iso_select_entries(const iso_hierarchy *hierarchy, const iso_climb *climb, uint32_t side) {
    const bool by_column = side == ISO_IN && !hierarchy->two_way;
    const size_t row_step = by_column ? 1 : iso_core_size(hierarchy);
    const size_t column_step = by_column ? iso_core_size(hierarchy) : 1;
    iso_core_entry *entries = climb->entries;
    size_t count = climb->reached_count - climb->first_entry;
    for (size_t i = 0; i < count; i++) {
        const uint32_t rank = climb->reached[climb->first_entry + i];
        entries[i] = (iso_core_entry){climb->costs[rank], rank - hierarchy->core_start, true};
    }
    for (size_t kept = 0; kept < count; kept++) {
        size_t nearest = kept;
        double least = INFINITY;
        for (size_t i = kept; i < count; i++) {
            nearest = entries[i].cost < least ? i : nearest;
            least = entries[i].cost < least ? entries[i].cost : least;
        }
        const iso_core_entry entry = entries[nearest];
        entries[nearest] = entries[kept];
        entries[kept] = entry;
        const double *onward = hierarchy->core_costs + entry.place * row_step;
        // In two passes, so that no read of the table waits for the one before it.
        for (size_t i = kept + 1; i < count; i++) {
            entries[i].needed =
                (entry.cost + onward[entries[i].place * column_step]) * ISO_TIE_FACTOR > entries[i].cost;
        }
        size_t end = kept + 1;
        for (size_t i = kept + 1; i < count; i++) {
            const iso_core_entry other = entries[i];
            entries[end] = other;
            end += other.needed;
        }
        count = end;
    }
    return count;
}

static void cross_by_table(const iso_hierarchy *hierarchy, const iso_climb *climbs, iso_meeting *best) {
    const size_t entry_count = iso_select_entries(hierarchy, &climbs[ISO_OUT], ISO_OUT);
    const size_t exit_count = iso_select_entries(hierarchy, &climbs[ISO_IN], ISO_IN);
    const iso_core_entry *entries = climbs[ISO_OUT].entries;
    const iso_core_entry *exits = climbs[ISO_IN].entries;
    for (const iso_core_entry *from = entries; from < entries + entry_count; from++) {
        const double *row = hierarchy->core_costs + (size_t)from->place * iso_core_size(hierarchy);
        for (const iso_core_entry *to = exits; to < exits + exit_count; to++) {
            const double cost = from->cost + row[to->place] + to->cost;
            if (cost < best->cost) {
                *best = (iso_meeting){cost, {hierarchy->core_start + from->place, hierarchy->core_start + to->place}};
            }
        }
    }
}

// Every node that the opposite search has yet to settle is at least `beyond` from its end.
static void expand_in_core(uint32_t core_start, iso_climb *climb, const iso_climb *opposite, double beyond,
                           iso_meeting *best) {
    const uint32_t rank = core_start + iso_node_heap_pop(&climb->heap);
    const iso_link_range *range = &climb->side->ranges[rank];
    const double here = climb->costs[rank];
    for (uint32_t link = range->first_link; link < range[1].first_link; link++) {
        const uint32_t next = climb->side->links[link].node;
        const double cost = here + iso_link_cost(&climb->side->links[link]);
        if (cost < climb->costs[next]) {
            if (climb->costs[next] == INFINITY) {
                climb->reached[climb->reached_count++] = next;
            }
            climb->costs[next] = cost;
            climb->parents[next] = rank;
            if (cost + opposite->costs[next] < best->cost) {
                *best = (iso_meeting){cost + opposite->costs[next], {next, next}};
            }
            if (cost + beyond < best->cost) {
                iso_node_heap_offer(&climb->heap, next - core_start, cost);
            }
        }
    }
}

static void queue_entries(uint32_t core_start, iso_climb *climb) {
    for (uint32_t i = climb->first_entry; i < climb->reached_count; i++) {
        const uint32_t rank = climb->reached[i];
        iso_node_heap_offer(&climb->heap, rank - core_start, climb->costs[rank]);
    }
}

// Dijkstra's search from both sides. The least key of an empty heap is infinite, which ends it.
static void cross_by_search(uint32_t core_start, iso_climb *climbs, iso_meeting *best) {
    queue_entries(core_start, &climbs[ISO_OUT]);
    queue_entries(core_start, &climbs[ISO_IN]);
    while (climbs[ISO_OUT].heap.keys[0] + climbs[ISO_IN].heap.keys[0] < best->cost) {
        const uint32_t side = climbs[ISO_OUT].heap.size <= climbs[ISO_IN].heap.size ? ISO_OUT : ISO_IN;
        expand_in_core(core_start, &climbs[side], &climbs[1 - side], climbs[1 - side].heap.keys[0], best);
    }
    iso_node_heap_clear(&climbs[ISO_OUT].heap);
    iso_node_heap_clear(&climbs[ISO_IN].heap);
}

iso_meeting iso_meet_climbs(const iso_climb *climbs) {
    iso_meeting best = {.cost = INFINITY};
    for (uint32_t i = 0; i < climbs[ISO_OUT].reached_count; i++) {
        const uint32_t rank = climbs[ISO_OUT].reached[i];
        const double cost = climbs[ISO_OUT].costs[rank] + climbs[ISO_IN].costs[rank];
        if (cost < best.cost) {
            best = (iso_meeting){cost, {rank, rank}};
        }
    }
    return best;
}

iso_meeting iso_join_climbs(const iso_hierarchy *hierarchy, iso_climb *climbs) {
    iso_meeting best = iso_meet_climbs(climbs);
    if (hierarchy->core_costs != NULL) {
        cross_by_table(hierarchy, climbs, &best);
    } else {
        cross_by_search(hierarchy->core_start, climbs, &best);
    }
    return best;
}

static void flood_by_table(const iso_hierarchy *hierarchy, const iso_climb *climb, double *restrict costs) {
    const uint32_t size = iso_core_size(hierarchy);
    const size_t entry_count = iso_select_entries(hierarchy, climb, ISO_OUT);
    for (const iso_core_entry *from = climb->entries; from < climb->entries + entry_count; from++) {
        const double *row = hierarchy->core_costs + (size_t)from->place * size;
        const double here = from->cost;
        for (uint32_t place = 0; place < size; place++) {
            costs[place] = here + row[place] < costs[place] ? here + row[place] : costs[place];
        }
    }
}

void iso_flood_core(const iso_hierarchy *hierarchy, iso_climb *climbs, double *costs) {
    if (hierarchy->core_costs == NULL) {
        iso_meeting unused = {.cost = INFINITY};
        queue_entries(hierarchy->core_start, &climbs[ISO_OUT]);
        while (climbs[ISO_OUT].heap.size > 0) {
            expand_in_core(hierarchy->core_start, &climbs[ISO_OUT], &climbs[ISO_IN], 0, &unused);
        }
    }
    memcpy(costs, climbs[ISO_OUT].costs + hierarchy->core_start, iso_core_size(hierarchy) * sizeof *costs);
    if (hierarchy->core_costs != NULL) {
        flood_by_table(hierarchy, &climbs[ISO_OUT], costs);
    }
}
