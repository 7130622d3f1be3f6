// A query: climb from both ends to the core, cross it, and unpack the path.
#include "nav/hierarchy/query.h"

// ---- The middle of a query: from where one climb entered the core to where the other did.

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

// ---- Replaces the shortcuts of a path by the nodes that they pass.

enum {
    MAX_BEADS = 1 << 16
};

static uint32_t bead_room(const iso_hierarchy *hierarchy) {
    return hierarchy->node_count < MAX_BEADS ? hierarchy->node_count : MAX_BEADS;
}

// Queues a shortcut, or nothing for a plain arc, without a branch. Returns the new length of the queue.
static size_t queue_gap(iso_gap *gaps, size_t count, const iso_shortcut *shortcuts, iso_gap gap) {
    const bool real = gap.shortcut != ISO_NO_SHORTCUT;
    ISO_PREFETCH(&shortcuts[gap.shortcut * real]);
    gaps[count] = gap;
    return count + real;
}

// Opens shortcuts breadth first, so that many of their cache misses overlap. Returns how many beads there are, or 0 if
// they do not fit.
static uint32_t string_beads(const iso_hierarchy *hierarchy, const iso_hierarchy_scratch *scratch, uint32_t start,
                             const iso_hop *hops, uint32_t hop_count) {
    const iso_shortcut *shortcuts = hierarchy->shortcuts;
    iso_bead *beads = scratch->beads;
    iso_gap *gaps = scratch->gaps;
    const uint32_t room = bead_room(hierarchy);
    if (hop_count >= room) {
        return 0;
    }
    size_t gap_count = 0;
    beads[0] = (iso_bead){start, 1};
    for (uint32_t i = 0; i < hop_count; i++) {
        beads[i + 1] = (iso_bead){hops[i].node, i + 2};
        gap_count =
            queue_gap(gaps, gap_count, shortcuts, (iso_gap){hops[i].shortcut, (uint16_t)i, (uint16_t)hops[i].side});
    }
    uint32_t count = hop_count + 1;
    for (size_t i = 0; i < gap_count; i++, count++) {
        if (count == room) {
            return 0;
        }
        const iso_gap gap = gaps[i];
        const iso_shortcut *shortcut = &shortcuts[gap.shortcut];
        beads[count] = (iso_bead){shortcut->via, beads[gap.after].next};
        beads[gap.after].next = count;
        gap_count = queue_gap(gaps, gap_count, shortcuts, (iso_gap){shortcut->halves[gap.side], gap.after, ISO_IN});
        gap_count =
            queue_gap(gaps, gap_count, shortcuts, (iso_gap){shortcut->halves[1 - gap.side], (uint16_t)count, ISO_OUT});
    }
    return count;
}

bool iso_repeats_a_node(const iso_hierarchy_scratch *scratch, const iso_path *path) {
    uint64_t *seen = scratch->seen;
    bool repeats = false;
    for (const uint32_t *node = path->nodes; node < path->nodes + path->length; node++) {
        repeats |= iso_has_bit(seen, *node);
        iso_set_bit(seen, *node);
    }
    for (const uint32_t *node = path->nodes; node < path->nodes + path->length; node++) {
        seen[*node / 64] = 0;
    }
    return repeats;
}

// Shortcuts can hide cycles that cost nothing, even exponentially many. This notes where each node is first reached
// from, and skips any hop to a node that it has seen, so it opens no shortcut twice in one direction. Only forged
// bytes can reach the limits on opening.
static void unpack_without_cycles(const iso_hierarchy *hierarchy, const iso_hierarchy_scratch *scratch, uint32_t start,
                                  const iso_hop *hops, uint32_t hop_count, iso_path *path) {
    iso_hop *stack = scratch->stack;
    uint32_t here = start;
    uint64_t may_open = 2 * (uint64_t)hierarchy->shortcut_count;
    iso_set_bit(scratch->seen, start);
    for (uint32_t i = 0; i < hop_count; i++) {
        stack[0] = hops[i];
        for (size_t depth = 1; depth > 0;) {
            const iso_hop hop = stack[--depth];
            if (iso_has_bit(scratch->seen, hop.node)) {
                here = hop.node;
            } else if (hop.shortcut == ISO_NO_SHORTCUT) {
                iso_set_bit(scratch->seen, hop.node);
                scratch->predecessors[hop.node] = here;
                here = hop.node;
            } else if (depth < hierarchy->depth && may_open > 0) {
                may_open--;
                const iso_shortcut *shortcut = &hierarchy->shortcuts[hop.shortcut];
                stack[depth++] = (iso_hop){shortcut->halves[1 - hop.side], ISO_OUT, hop.node};
                stack[depth++] = (iso_hop){shortcut->halves[hop.side], ISO_IN, shortcut->via};
            }
        }
    }
    memset(scratch->seen, 0, (hierarchy->node_count / 64 + 1) * sizeof(uint64_t));
    for (path->length = 0; here != start; here = scratch->predecessors[here]) {
        path->nodes[path->length++] = here;
    }
    path->nodes[path->length++] = start;
    iso_reverse_path(path);
}

void iso_unpack(const iso_hierarchy *hierarchy, const iso_hierarchy_scratch *scratch, uint32_t start,
                const iso_hop *hops, uint32_t hop_count, iso_path *path) {
    const uint32_t count = path->length = string_beads(hierarchy, scratch, start, hops, hop_count);
    for (uint32_t i = 0, bead = 0; i < count; i++, bead = scratch->beads[bead].next) {
        path->nodes[i] = scratch->beads[bead].node;
    }
    if (count == 0 || iso_repeats_a_node(scratch, path)) {
        unpack_without_cycles(hierarchy, scratch, start, hops, hop_count, path);
    }
}

// ---- The climbs, and the whole query.

iso_hierarchy_scratch *iso_scratch_in(const iso_hierarchy *hierarchy, iso_arena *arena) {
    const uint32_t node_count = hierarchy->node_count;
    iso_hierarchy_scratch made = {0};
    for (uint32_t side = 0; side < 2; side++) {
        iso_climb *climb = &made.climbs[side];
        climb->side = &hierarchy->sides[side];
        climb->opposite = &hierarchy->sides[1 - side];
        climb->reached = iso_arena_array(arena, node_count, sizeof(uint32_t));
        climb->heap = iso_node_heap_create(arena, hierarchy->core_costs == NULL ? iso_core_size(hierarchy) : 0);
        climb->entries = iso_arena_array(arena, hierarchy->core_costs != NULL ? iso_core_size(hierarchy) : 0,
                                         sizeof(iso_core_entry));
        climb->parents = iso_arena_array(arena, node_count, sizeof(uint32_t));
        climb->costs = iso_arena_array(arena, node_count, sizeof(double));
        for (uint32_t rank = 0; climb->costs != NULL && rank < node_count; rank++) {
            climb->costs[rank] = INFINITY;
        }
    }
    made.pending = iso_arena_zeroed(arena, node_count / 64 + 1, sizeof(uint64_t));
    made.pending_words = iso_arena_zeroed(arena, node_count / 4096 + 1, sizeof(uint64_t));
    made.hops.room = 2 * (hierarchy->depth + iso_core_size(hierarchy)) + 1;
    made.hops.items = iso_arena_array(arena, (size_t)made.hops.room + 1, sizeof(iso_hop));
    made.beads = iso_arena_array(arena, bead_room(hierarchy), sizeof(iso_bead));
    made.gaps = iso_arena_array(arena, 2 * (size_t)bead_room(hierarchy), sizeof(iso_gap));
    made.seen = iso_arena_zeroed(arena, node_count / 64 + 1, sizeof(uint64_t));
    made.predecessors = iso_arena_array(arena, node_count, sizeof(uint32_t));
    made.stack = iso_arena_array(arena, (size_t)hierarchy->depth + 1, sizeof(iso_hop));
    return iso_arena_copy(arena, &made, 1, sizeof made);
}

iso_status iso_hierarchy_create_scratch(const iso_hierarchy *hierarchy, const iso_context *context,
                                        iso_hierarchy_scratch **scratch) {
    iso_arena arena = {.allocator = context->allocator};
    *scratch = iso_scratch_in(hierarchy, &arena);
    if (*scratch == NULL) {
        iso_arena_free(arena);
        return ISO_OUT_OF_MEMORY;
    }
    (*scratch)->arena = arena;
    return ISO_OK;
}

void iso_hierarchy_destroy_scratch(iso_hierarchy_scratch *scratch) {
    iso_object_destroy(scratch);
}

// Whether a higher node leads to this one as cheaply as the climb did. Whatever lies beyond is then reached from that
// higher node too, so the climb need not go on from here. Ranks only rise in that argument, so ties are safe.
static bool is_stalled(const iso_climb *climb, uint32_t rank) {
    const iso_hierarchy_side *side = climb->opposite;
    double least = INFINITY;
    for (size_t link = side->ranges[rank].first_link, end = side->ranges[rank + 1].first_link; link < end; link++) {
        const double cost = climb->costs[side->links[link].node] + iso_link_cost(&side->links[link]);
        least = least < cost ? least : cost;
    }
    return least * ISO_TIE_FACTOR <= climb->costs[rank];
}

// A bit for each of up to 64 links: whether it lowers a cost. That cannot be predicted, so no branch depends on it.
static uint64_t find_better(const iso_link *links, size_t count, double here, const double *costs) {
    uint64_t better = 0;
    for (size_t i = count; i-- > 0;) {
        better = 2 * better + (here + iso_link_cost(&links[i]) < costs[links[i].node]);
    }
    return better;
}

static void climb_from(const iso_hierarchy_scratch *scratch, const iso_climb *climb, uint32_t rank) {
    const iso_link_range *ranges = climb->side->ranges;
    const iso_link *links = climb->side->links;
    double *costs = climb->costs;
    const double here = costs[rank];
    for (size_t first = ranges[rank].first_link, end = ranges[rank + 1].first_link; first < end; first += 64) {
        uint64_t better = find_better(links + first, end - first < 64 ? end - first : 64, here, costs);
        for (; better != 0; better &= better - 1) {
            const iso_link link = links[first + (size_t)iso_lowest_bit(better)];
            costs[link.node] = here + iso_link_cost(&link);
            climb->parents[link.node] = rank;
            iso_mark_pending(scratch, link.node);
        }
    }
}

void iso_follow_links(const void *unused, const iso_hierarchy_scratch *scratch, const iso_climb *climb, uint32_t rank) {
    (void)unused;
    if (!is_stalled(climb, rank)) {
        climb_from(scratch, climb, rank);
    }
}

void iso_trace_climb(const iso_hierarchy *hierarchy, const iso_climb *climb, uint32_t side, uint32_t rank,
                     iso_hops *hops) {
    for (const uint32_t *parents = climb->parents; parents[rank] != ISO_NO_NODE; rank = parents[rank]) {
        const uint32_t shortcut = iso_shortcut_between(climb->side, parents[rank], rank);
        iso_add_hop(hops, (iso_hop){shortcut, side, hierarchy->nodes[side == ISO_OUT ? rank : parents[rank]]});
    }
}

void iso_hierarchy_route_nodes(const iso_hierarchy *hierarchy, iso_hierarchy_scratch *scratch, uint32_t start,
                               uint32_t goal, iso_path_order order, iso_path *path) {
    if (iso_route_is_trivial(hierarchy->islands, hierarchy->node_count, start, goal, path)) {
        return;
    }
    iso_climb *climbs = scratch->climbs;
    const uint32_t ends[2] = {start, goal};
    for (uint32_t side = 0; side < 2; side++) {
        iso_climb_to_core(hierarchy, scratch, side, hierarchy->ranks[ends[side]], iso_follow_links, NULL);
    }
    const iso_meeting meeting = iso_join_climbs(hierarchy, climbs);
    if (meeting.cost < INFINITY) {
        iso_hops hops = scratch->hops;
        for (iso_meeting rest = meeting; rest.ranks[ISO_IN] != rest.ranks[ISO_OUT];) {
            iso_step_back_in_core(hierarchy, &rest, &hops);
        }
        iso_trace_climb(hierarchy, &climbs[ISO_OUT], ISO_OUT, meeting.ranks[ISO_OUT], &hops);
        iso_reverse_hops(&hops, 0);
        iso_trace_climb(hierarchy, &climbs[ISO_IN], ISO_IN, meeting.ranks[ISO_IN], &hops);
        if (!iso_hops_are_lost(&hops)) {
            iso_unpack(hierarchy, scratch, start, hops.items, hops.count, path);
            path->cost = meeting.cost;
        }
    }
    if (order == ISO_GOAL_FIRST) {
        iso_reverse_path(path);
    }
    iso_forget_climb(&climbs[ISO_OUT]);
    iso_forget_climb(&climbs[ISO_IN]);
}
