// The library's contraction hierarchy, laid out for few steps of an interpreter. A way is an arc or a shortcut. The
// library goes by ranks, and the add-on by lists: one for each node, and a second one if the ways back differ.
#include "datasets/networks/packed/packed.h"

#include "nav/hierarchy/hierarchy.h"
#include "nav/node_heap.h"

// The table of the core saves most of a search, and is about a quarter of the file.
enum {
    TABLE_BYTES_PER_NODE = 45,
    MOST_TABLE_BYTES = 40 << 20,
};

// A node of the core through which some cheapest route leaves a node, or comes to it.
typedef struct Entry {
    double cost;
    uint32_t place, code;
} Entry;

typedef struct Packer {
    const iso_hierarchy *hierarchy;
    GodotObject *resource;
    uint32_t core_size; // 0 if the core is too large for a table; it is then searched like the rest
    uint32_t *starts;   // of ways, by list
    GArray **entries;   // by list
    iso_node_heap heap;
    // For the search of zones: by node, and by place in the core. They hold for the list that is in `owners`, from 1.
    double *costs, *core_costs;
    size_t *owners, *core_owners;
} Packer;

static size_t list_of(const iso_hierarchy *hierarchy, uint32_t side, uint32_t node) {
    return (size_t)(side % iso_side_count(hierarchy)) * hierarchy->node_count + node;
}

// A node's ways are in the order of its links.
static uint32_t way_of(const Packer *packer, uint32_t side, uint32_t rank, uint32_t link) {
    const iso_hierarchy *hierarchy = packer->hierarchy;
    return packer->starts[list_of(hierarchy, side, hierarchy->nodes[rank])] + link -
           hierarchy->sides[side].ranges[rank].first_link;
}

// The way from one rank to another, which exists.
static uint32_t find_way(const Packer *packer, uint32_t side, uint32_t rank, uint32_t end) {
    return way_of(packer, side, rank, iso_find_link(&packer->hierarchy->sides[side], rank, end));
}

static void pack_ways(const Packer *packer, uint32_t side, uint32_t node) {
    const iso_hierarchy *hierarchy = packer->hierarchy;
    const iso_hierarchy_side *links = &hierarchy->sides[side];
    const uint32_t rank = hierarchy->ranks[node];
    for (uint32_t link = links->ranges[rank].first_link; link < links->ranges[rank + 1].first_link; link++) {
        const uint32_t end = links->links[link].node;
        const uint32_t shortcut = iso_shortcut_of(links, rank, link);
        uint32_t halves[] = {~hierarchy->nodes[end], ~node};
        if (shortcut != ISO_NO_SHORTCUT) {
            const uint32_t via = hierarchy->ranks[hierarchy->shortcuts[shortcut].via];
            halves[0] = 2 * find_way(packer, 1 - side, via, rank);
            halves[1] = 2 * find_way(packer, side, via, end);
        }
        godot_put_int(packer->resource, "way_ends", hierarchy->nodes[end]);
        godot_put(packer->resource, "way_costs", GODOT_FLOAT64_ARRAY, &(double){iso_link_cost(&links->links[link])}, 1);
        godot_put(packer->resource, "way_halves", GODOT_INT32_ARRAY, halves, 2);
    }
}

static void pack_table(const Packer *packer) {
    const iso_hierarchy *hierarchy = packer->hierarchy;
    const size_t size = packer->core_size;
    for (uint32_t node = 0; node < hierarchy->node_count; node++) {
        const uint32_t place = hierarchy->ranks[node] - hierarchy->core_start;
        godot_put_int(packer->resource, "core_places", place < size ? (int64_t)place : -1);
    }
    godot_put(packer->resource, "core_costs", GODOT_FLOAT64_ARRAY, hierarchy->core_costs, size * size);
    const iso_hierarchy_side *in = &hierarchy->sides[ISO_IN];
    for (size_t cell = 0; cell < size * size; cell++) {
        uint32_t way = 0;
        if (cell / size != cell % size && isfinite(hierarchy->core_costs[cell])) {
            const uint32_t end = hierarchy->core_start + (uint32_t)(cell % size);
            const uint32_t before = in->links[in->ranges[end].first_link + hierarchy->core_last_links[cell]].node;
            way = find_way(packer, ISO_OUT, before, end);
        }
        godot_put_int(packer->resource, "core_ways", way);
    }
}

static int compare_entries(const void *first, const void *second) {
    const Entry *a = first;
    const Entry *b = second;
    return a->cost != b->cost ? (a->cost > b->cost) - (a->cost < b->cost) : (a->code > b->code) - (a->code < b->code);
}

// The least cost through these entries to a place in the core. On the side of the goal, routes run the other way.
static double cost_through(const Packer *packer, uint32_t side, const GArray *entries, size_t place) {
    double least = INFINITY;
    for (guint i = 0; packer->core_size > 0 && i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        const size_t size = packer->core_size;
        const size_t cell = side == ISO_OUT ? entry->place * size + place : place * size + entry->place;
        least = MIN(least, entry->cost + packer->hierarchy->core_costs[cell]);
    }
    return least;
}

// A node's entries are among those of the ends of its ways, which must be known.
static void choose_entries(const Packer *packer, uint32_t side, uint32_t rank) {
    const iso_hierarchy *hierarchy = packer->hierarchy;
    GArray *kept = packer->entries[list_of(hierarchy, side, hierarchy->nodes[rank])];
    if (rank >= hierarchy->core_start) {
        g_array_append_vals(kept, &(Entry){0, rank - hierarchy->core_start, 0}, packer->core_size > 0);
        return;
    }
    g_autoptr(GArray) candidates = NEW_GARRAY(Entry);
    const iso_link_range *range = &hierarchy->sides[side].ranges[rank];
    for (uint32_t way = 0; way < range[1].first_link - range->first_link; way++) {
        const iso_link *link = &hierarchy->sides[side].links[range->first_link + way];
        const GArray *above = packer->entries[list_of(hierarchy, side, hierarchy->nodes[link->node])];
        for (guint i = 0; i < above->len; i++) {
            const Entry far = g_array_index(above, Entry, i);
            g_array_append_vals(candidates, &(Entry){iso_link_cost(link) + far.cost, far.place, i << 16 | way}, 1);
        }
    }
    g_array_sort(candidates, compare_entries);
    for (guint i = 0; i < candidates->len; i++) {
        const Entry entry = g_array_index(candidates, Entry, i);
        if (cost_through(packer, side, kept, entry.place) * ISO_TIE_FACTOR > entry.cost) {
            g_array_append_val(kept, entry);
        }
    }
}

static bool is_as_cheap_through_core(const Packer *packer, uint32_t side, size_t list, uint32_t node) {
    const GArray *exits = packer->entries[list_of(packer->hierarchy, 1 - side, node)];
    for (guint i = 0; i < exits->len; i++) {
        const Entry exit = g_array_index(exits, Entry, i);
        if (packer->core_owners[exit.place] != list + 1) {
            packer->core_owners[exit.place] = list + 1;
            packer->core_costs[exit.place] = cost_through(packer, side, packer->entries[list], exit.place);
        }
        if ((packer->core_costs[exit.place] + exit.cost) * ISO_TIE_FACTOR <= packer->costs[node]) {
            return true;
        }
    }
    return false;
}

// The zones of the nodes above this one to which every route through the core costs more.
static uint64_t search_zones(Packer *packer, uint32_t side, uint32_t start, const uint8_t *zones) {
    const iso_hierarchy *hierarchy = packer->hierarchy;
    const size_t list = list_of(hierarchy, side, start);
    uint64_t found = 0;
    packer->costs[start] = 0;
    packer->owners[start] = list + 1;
    iso_node_heap_offer(&packer->heap, start, 0);
    while (packer->heap.size > 0) {
        const uint32_t node = iso_node_heap_pop(&packer->heap);
        if (is_as_cheap_through_core(packer, side, list, node)) {
            continue;
        }
        found |= UINT64_C(1) << zones[node];
        const iso_link_range *range = &hierarchy->sides[side].ranges[hierarchy->ranks[node]];
        for (uint32_t i = range->first_link; i < range[1].first_link; i++) {
            const iso_link *link = &hierarchy->sides[side].links[i];
            const uint32_t next = hierarchy->nodes[link->node];
            const double cost = packer->costs[node] + iso_link_cost(link);
            if (link->node < hierarchy->core_start &&
                (packer->owners[next] != list + 1 || cost < packer->costs[next])) {
                packer->owners[next] = list + 1;
                packer->costs[next] = cost;
                iso_node_heap_offer(&packer->heap, next, cost);
            }
        }
    }
    return found;
}

static void pack_lists(Packer *packer, const uint8_t *zones) {
    const iso_hierarchy *hierarchy = packer->hierarchy;
    const uint32_t nodes = hierarchy->node_count;
    const size_t lists = (size_t)iso_side_count(hierarchy) * nodes;
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (size_t list = 0; list < lists; list++) {
        const iso_link_range *range = &hierarchy->sides[list / nodes].ranges[hierarchy->ranks[list % nodes]];
        packer->starts[list + 1] = packer->starts[list] + range[1].first_link - range->first_link;
        g_ptr_array_add(entries, NEW_GARRAY(Entry));
    }
    packer->entries = (GArray **)entries->pdata;
    for (size_t i = lists; i-- > 0;) {
        choose_entries(packer, (uint32_t)(i / nodes), (uint32_t)(i % nodes));
    }
    godot_put(packer->resource, "way_starts", GODOT_INT32_ARRAY, packer->starts, lists + 1);
    godot_put_int(packer->resource, "entry_starts", 0);
    for (size_t list = 0, entry_count = 0; list < lists; list++) {
        const uint32_t side = (uint32_t)(list / nodes);
        const uint32_t node = (uint32_t)(list % nodes);
        pack_ways(packer, side, node);
        for (guint i = 0; i < packer->entries[list]->len; i++, entry_count++) {
            godot_put_int(packer->resource, "entries", g_array_index(packer->entries[list], Entry, i).code);
        }
        godot_put_int(packer->resource, "entry_starts", (int64_t)entry_count);
        const uint64_t found = packer->core_size > 0 ? search_zones(packer, side, node, zones) : UINT64_MAX;
        godot_put(packer->resource, "zones", GODOT_INT64_ARRAY, &found, 1);
    }
}

bool pack_hierarchy(const iso_network *graph, const uint8_t *zones, GodotObject *resource, GError **error) {
    const iso_context context = iso_default_context();
    const uint32_t nodes = graph->node_count;
    const iso_table_budget budget = {fmin((double)TABLE_BYTES_PER_NODE * nodes, MOST_TABLE_BYTES), 0};
    iso_hierarchy *hierarchy = NULL;
    const iso_status status = iso_hierarchy_create_within(graph, budget, &context, &hierarchy);
    if (status != ISO_OK) {
        return FAIL(error, "%s", iso_status_text(status));
    }
    iso_arena arena = {.allocator = context.allocator};
    Packer packer = {hierarchy, resource, .core_size = hierarchy->core_costs != NULL ? iso_core_size(hierarchy) : 0};
    packer.starts = iso_arena_zeroed(&arena, 2 * (size_t)nodes + 1, sizeof(uint32_t));
    packer.heap = iso_node_heap_create(&arena, nodes);
    packer.costs = iso_arena_array(&arena, nodes, sizeof(double));
    packer.owners = iso_arena_zeroed(&arena, nodes, sizeof(size_t));
    packer.core_costs = iso_arena_array(&arena, packer.core_size, sizeof(double));
    packer.core_owners = iso_arena_zeroed(&arena, packer.core_size, sizeof(size_t));
    if (!arena.failed) {
        pack_lists(&packer, zones);
        pack_table(&packer);
    }
    iso_arena_free(arena);
    iso_hierarchy_destroy(hierarchy);
    return !arena.failed || FAIL(error, "%s", iso_status_text(ISO_OUT_OF_MEMORY));
}
