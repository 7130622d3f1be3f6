#include "datasets/networks/packed/ways.h"

#include "nav/hierarchy/hierarchy.h"
#include "nav/node_heap.h"

// The table of the core saves most of a search, and is about a quarter of the file.
enum {
    TABLE_BYTES_PER_NODE = 45,
    MOST_TABLE_BYTES = 40 << 20,
};

void ways_clear(Ways *ways) {
    void *arrays[] = {ways->starts, ways->ends,       ways->halves,       ways->core_places,   ways->core_ways,
                      ways->costs,  ways->core_costs, ways->entry_starts, ways->entries.items, ways->zones};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) {
        g_free(arrays[i]);
    }
    *ways = (Ways){0};
}

static size_t list_of(const iso_hierarchy *hierarchy, uint32_t side, uint32_t node) {
    return (size_t)(side % iso_side_count(hierarchy)) * hierarchy->node_count + node;
}

// The way from one rank to another, which exists. A node's ways are in the order of its links.
static int32_t find_way(const iso_hierarchy *hierarchy, const Ways *ways, uint32_t side, uint32_t rank, uint32_t end) {
    const iso_hierarchy_side *links = &hierarchy->sides[side];
    return ways->starts[list_of(hierarchy, side, hierarchy->nodes[rank])] +
           (int32_t)(iso_find_link(links, rank, end) - links->ranges[rank].first_link);
}

static void copy_links(const iso_hierarchy *hierarchy, uint32_t side, uint32_t node, const Ways *ways) {
    const iso_hierarchy_side *links = &hierarchy->sides[side];
    const uint32_t rank = hierarchy->ranks[node];
    size_t way = (size_t)ways->starts[list_of(hierarchy, side, node)];
    for (uint32_t link = links->ranges[rank].first_link; link < links->ranges[rank + 1].first_link; link++, way++) {
        const uint32_t end = links->links[link].node;
        const uint32_t shortcut = iso_shortcut_of(links, rank, link);
        ways->ends[way] = (int32_t)hierarchy->nodes[end];
        ways->costs[way] = iso_link_cost(&links->links[link]);
        ways->halves[2 * way] = ~ways->ends[way];
        ways->halves[2 * way + 1] = ~(int32_t)node;
        if (shortcut != ISO_NO_SHORTCUT) {
            const uint32_t via = hierarchy->ranks[hierarchy->shortcuts[shortcut].via];
            ways->halves[2 * way] = 2 * find_way(hierarchy, ways, 1 - side, via, rank);
            ways->halves[2 * way + 1] = 2 * find_way(hierarchy, ways, side, via, end);
        }
    }
}

// The library goes by ranks, and the add-on by nodes.
static bool list_ways(const iso_hierarchy *hierarchy, Ways *ways, GError **error) {
    const uint32_t nodes = hierarchy->node_count;
    ways->list_count = (size_t)iso_side_count(hierarchy) * nodes;
    if ((ways->starts = try_allocate(ways->list_count + 1, sizeof(int32_t), error)) == NULL) {
        return false;
    }
    for (size_t list = 0; list < ways->list_count; list++) {
        const iso_link_range *range = &hierarchy->sides[list / nodes].ranges[hierarchy->ranks[list % nodes]];
        ways->count += range[1].first_link - range->first_link;
        if (ways->count > INT32_MAX / 2) {
            return FAIL(error, "more than the limit of 2^30 arcs and shortcuts");
        }
        ways->starts[list + 1] = (int32_t)ways->count;
    }
    if ((ways->ends = try_allocate(ways->count, sizeof(int32_t), error)) == NULL ||
        (ways->costs = try_allocate(ways->count, sizeof(double), error)) == NULL ||
        (ways->halves = try_allocate(ways->count, 2 * sizeof(int32_t), error)) == NULL) {
        return false;
    }
    for (size_t list = 0; list < ways->list_count; list++) {
        copy_links(hierarchy, (uint32_t)(list / nodes), (uint32_t)(list % nodes), ways);
    }
    return true;
}

// A core that is too large for a table is searched like the rest.
static bool copy_table(const iso_hierarchy *hierarchy, Ways *ways, GError **error) {
    const size_t size = ways->core_count = hierarchy->core_costs != NULL ? iso_core_size(hierarchy) : 0;
    ways->table_size = size * size;
    if ((ways->core_places = try_allocate(hierarchy->node_count, sizeof(int32_t), error)) == NULL ||
        (ways->core_costs = try_allocate(ways->table_size, sizeof(double), error)) == NULL ||
        (ways->core_ways = try_allocate(ways->table_size, sizeof(int32_t), error)) == NULL) {
        return false;
    }
    for (uint32_t node = 0; node < hierarchy->node_count; node++) {
        const uint32_t place = hierarchy->ranks[node] - hierarchy->core_start;
        ways->core_places[node] = place < size ? (int32_t)place : -1;
    }
    const iso_hierarchy_side *in = &hierarchy->sides[ISO_IN];
    for (size_t cell = 0; cell < ways->table_size; cell++) {
        ways->core_costs[cell] = hierarchy->core_costs[cell];
        if (cell / size != cell % size && isfinite(ways->core_costs[cell])) {
            const uint32_t end = hierarchy->core_start + (uint32_t)(cell % size);
            const uint32_t before = in->links[in->ranges[end].first_link + hierarchy->core_last_links[cell]].node;
            ways->core_ways[cell] = find_way(hierarchy, ways, ISO_OUT, before, end);
        }
    }
    return true;
}

// A node of the core through which some cheapest route leaves a node, or comes to it.
typedef struct Entry {
    double cost;
    int32_t place, code;
} Entry;

typedef struct Entries {
    Array all, candidates;
    uint32_t *firsts; // by list, into `all`; until the end, Ways.entry_starts[list + 1] has the count
} Entries;

static int compare_entries(const void *first, const void *second) {
    const Entry *a = first;
    const Entry *b = second;
    return a->cost != b->cost ? (a->cost > b->cost) - (a->cost < b->cost) : a->code - b->code;
}

// On the side of the goal, routes run the other way.
static double core_cost(const Ways *ways, uint32_t side, int32_t near, int32_t far) {
    return ways->core_costs[(size_t)(side == ISO_OUT ? near : far) * ways->core_count +
                            (size_t)(side == ISO_OUT ? far : near)];
}

static bool is_needless(const Ways *ways, uint32_t side, const Entry *kept, int32_t count, Entry entry) {
    for (int32_t i = 0; i < count; i++) {
        if ((kept[i].cost + core_cost(ways, side, kept[i].place, entry.place)) * ISO_TIE_FACTOR <= entry.cost) {
            return true;
        }
    }
    return false;
}

// A node's entries are among those of the ends of its ways.
static bool choose_entries(const Ways *ways, uint32_t side, size_t list, size_t first_list, Entries *entries,
                           GError **error) {
    entries->candidates.count = 0;
    for (int32_t way = ways->starts[list]; way < ways->starts[list + 1]; way++) {
        const size_t above = first_list + (size_t)ways->ends[way];
        for (int32_t i = 0; i < ways->entry_starts[above + 1]; i++) {
            const Entry far = ARRAY_AT(&entries->all, Entry, entries->firsts[above] + (uint32_t)i);
            const Entry entry = {ways->costs[way] + far.cost, far.place, i << 16 | (way - ways->starts[list])};
            if (!array_append(&entries->candidates, &entry, 1, error)) {
                return false;
            }
        }
    }
    Entry *candidates = entries->candidates.items;
    int32_t kept = 0;
    if (entries->candidates.count > 0) {
        qsort(candidates, entries->candidates.count, sizeof(Entry), compare_entries);
    }
    for (size_t i = 0; i < entries->candidates.count; i++) {
        if (!is_needless(ways, side, candidates, kept, candidates[i])) {
            candidates[kept++] = candidates[i];
        }
    }
    entries->firsts[list] = (uint32_t)entries->all.count;
    ways->entry_starts[list + 1] = kept;
    return array_append(&entries->all, candidates, (size_t)kept, error) &&
           (entries->all.count <= INT32_MAX || FAIL(error, "the network is too large to be packed"));
}

// The most important nodes first, as each builds on those above it.
static bool climb_side(const iso_hierarchy *hierarchy, uint32_t side, const Ways *ways, Entries *entries,
                       GError **error) {
    const size_t first_list = list_of(hierarchy, side, 0);
    bool ok = true;
    for (uint32_t rank = hierarchy->node_count; ok && rank-- > 0;) {
        const size_t list = first_list + hierarchy->nodes[rank];
        if (rank < hierarchy->core_start) {
            ok = choose_entries(ways, side, list, first_list, entries, error);
        } else {
            ways->entry_starts[list + 1] = ways->core_count > 0;
            entries->firsts[list] = (uint32_t)entries->all.count;
            ok = array_append(&entries->all, &(Entry){0, (int32_t)(rank - hierarchy->core_start), 0}, 1, error);
        }
    }
    return ok;
}

typedef struct ZoneSearch {
    const iso_hierarchy *hierarchy;
    const Ways *ways;
    const Entries *entries;
    iso_node_heap heap;
    // By node, and by place in the core. They hold for the list that is in `owners`, counted from 1.
    double *costs, *core_costs;
    size_t *owners, *core_owners;
} ZoneSearch;

static const Entry *entries_of(const ZoneSearch *search, size_t list) {
    return &ARRAY_AT(&search->entries->all, Entry, search->entries->firsts[list]);
}

static double cost_to_core(const ZoneSearch *search, uint32_t side, size_t list, int32_t place) {
    if (search->core_owners[place] != list + 1) {
        double least = INFINITY;
        for (int32_t i = 0; i < search->ways->entry_starts[list + 1]; i++) {
            const Entry entry = entries_of(search, list)[i];
            least = MIN(least, entry.cost + core_cost(search->ways, side, entry.place, place));
        }
        search->core_owners[place] = list + 1;
        search->core_costs[place] = least;
    }
    return search->core_costs[place];
}

static bool is_as_cheap_through_core(const ZoneSearch *search, uint32_t side, size_t list, uint32_t node) {
    const size_t back = list_of(search->hierarchy, 1 - side, node);
    for (int32_t i = 0; i < search->ways->entry_starts[back + 1]; i++) {
        const Entry exit = entries_of(search, back)[i];
        if ((cost_to_core(search, side, list, exit.place) + exit.cost) * ISO_TIE_FACTOR <= search->costs[node]) {
            return true;
        }
    }
    return false;
}

// The zones of the nodes above this one to which every route through the core costs more.
static uint64_t search_zones(ZoneSearch *search, uint32_t side, uint32_t start, const uint8_t *zones) {
    const Ways *ways = search->ways;
    const size_t list = list_of(search->hierarchy, side, start);
    uint64_t found = 0;
    search->costs[start] = 0;
    search->owners[start] = list + 1;
    iso_node_heap_offer(&search->heap, start, 0);
    while (search->heap.size > 0) {
        const uint32_t node = iso_node_heap_pop(&search->heap);
        if (is_as_cheap_through_core(search, side, list, node)) {
            continue;
        }
        found |= UINT64_C(1) << zones[node];
        const int32_t *starts = &ways->starts[list_of(search->hierarchy, side, node)];
        for (int32_t way = starts[0]; way < starts[1]; way++) {
            const uint32_t next = (uint32_t)ways->ends[way];
            const double cost = search->costs[node] + ways->costs[way];
            if (ways->core_places[next] < 0 && (search->owners[next] != list + 1 || cost < search->costs[next])) {
                search->owners[next] = list + 1;
                search->costs[next] = cost;
                iso_node_heap_offer(&search->heap, next, cost);
            }
        }
    }
    return found;
}

static bool find_zones(const iso_hierarchy *hierarchy, const uint8_t *zones, const Ways *ways, const Entries *entries,
                       GError **error) {
    iso_arena arena = {.allocator = hierarchy->arena.allocator};
    ZoneSearch search = {hierarchy, ways, entries, iso_node_heap_create(&arena, hierarchy->node_count),
                         NULL,      NULL, NULL,    NULL};
    search.costs = iso_arena_array(&arena, hierarchy->node_count, sizeof(double));
    search.owners = iso_arena_zeroed(&arena, hierarchy->node_count, sizeof(size_t));
    search.core_costs = iso_arena_array(&arena, ways->core_count, sizeof(double));
    search.core_owners = iso_arena_zeroed(&arena, ways->core_count, sizeof(size_t));
    for (uint32_t side = 0; !arena.failed && side < iso_side_count(hierarchy); side++) {
        for (uint32_t node = 0; node < hierarchy->node_count; node++) {
            ways->zones[list_of(hierarchy, side, node)] =
                ways->core_count > 0 ? search_zones(&search, side, node, zones) : UINT64_MAX;
        }
    }
    iso_arena_free(arena);
    return !arena.failed || FAIL(error, "%s", iso_status_text(ISO_OUT_OF_MEMORY));
}

// What lets a query skip the search: each node's entries into the core, and the zones that it reaches without it.
static bool prepare_entries(const iso_hierarchy *hierarchy, const uint8_t *zones, Ways *ways, GError **error) {
    Entries entries = {ARRAY_OF(Entry), ARRAY_OF(Entry), try_allocate(ways->list_count, sizeof(uint32_t), error)};
    ways->entries = ARRAY_OF(int32_t);
    bool ok = entries.firsts != NULL &&
              (ways->entry_starts = try_allocate(ways->list_count + 1, sizeof(int32_t), error)) != NULL &&
              (ways->zones = try_allocate(ways->list_count, sizeof(uint64_t), error)) != NULL;
    for (uint32_t side = 0; ok && side < iso_side_count(hierarchy); side++) {
        ok = climb_side(hierarchy, side, ways, &entries, error);
    }
    ok = ok && find_zones(hierarchy, zones, ways, &entries, error);
    for (size_t list = 0; ok && list < ways->list_count; list++) {
        for (uint32_t i = 0; ok && i < (uint32_t)ways->entry_starts[list + 1]; i++) {
            ok = array_append(&ways->entries, &ARRAY_AT(&entries.all, Entry, entries.firsts[list] + i).code, 1, error);
        }
        ways->entry_starts[list + 1] = (int32_t)ways->entries.count;
    }
    array_clear(&entries.all);
    array_clear(&entries.candidates);
    g_free(entries.firsts);
    return ok;
}

bool ways_prepare(const iso_network *graph, const uint8_t *zones, Ways *ways, GError **error) {
    const iso_context context = iso_default_context();
    const iso_table_budget budget = {fmin((double)TABLE_BYTES_PER_NODE * graph->node_count, MOST_TABLE_BYTES), 0};
    iso_hierarchy *hierarchy = NULL;
    const iso_status status = iso_hierarchy_create_within(graph, budget, &context, &hierarchy);
    const bool ok = (status == ISO_OK || FAIL(error, "%s", iso_status_text(status))) &&
                    list_ways(hierarchy, ways, error) && copy_table(hierarchy, ways, error) &&
                    prepare_entries(hierarchy, zones, ways, error);
    iso_hierarchy_destroy(hierarchy);
    return ok;
}
