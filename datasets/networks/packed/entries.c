#include "datasets/networks/packed/entries.h"

#include "nav/node_heap.h"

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
static bool climb_side(const iso_draft *draft, uint32_t side, const Ways *ways, Entries *entries, GError **error) {
    const size_t first_list = list_of(draft, side, 0);
    bool ok = true;
    for (uint32_t place = 0; ok && place < draft->remaining_count; place++) {
        const size_t list = first_list + draft->remaining[place];
        ways->entry_starts[list + 1] = draft->wants_table;
        entries->firsts[list] = (uint32_t)entries->all.count;
        ok = array_append(&entries->all, &(Entry){0, (int32_t)place, 0}, 1, error);
    }
    for (uint32_t turn = draft->node_count - draft->remaining_count; ok && turn-- > 0;) {
        const size_t list = first_list + draft->contracted[turn];
        ok = choose_entries(ways, side, list, first_list, entries, error);
    }
    return ok;
}

typedef struct ZoneSearch {
    const iso_draft *draft;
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
    const size_t back = list_of(search->draft, 1 - side, node);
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
    const size_t list = list_of(search->draft, side, start);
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
        const int32_t *starts = &ways->starts[list_of(search->draft, side, node)];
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

static bool find_zones(const iso_draft *draft, const uint8_t *zones, const Ways *ways, const Entries *entries,
                       GError **error) {
    iso_arena arena = {.allocator = draft->arena.allocator};
    ZoneSearch search = {draft, ways, entries, iso_node_heap_create(&arena, draft->node_count), NULL, NULL, NULL, NULL};
    search.costs = iso_arena_array(&arena, draft->node_count, sizeof(double));
    search.owners = iso_arena_zeroed(&arena, draft->node_count, sizeof(size_t));
    search.core_costs = iso_arena_array(&arena, ways->core_count, sizeof(double));
    search.core_owners = iso_arena_zeroed(&arena, ways->core_count, sizeof(size_t));
    for (uint32_t side = 0; !arena.failed && side < draft->side_count; side++) {
        for (uint32_t node = 0; node < draft->node_count; node++) {
            ways->zones[list_of(draft, side, node)] =
                draft->wants_table ? search_zones(&search, side, node, zones) : UINT64_MAX;
        }
    }
    iso_arena_free(arena);
    return !arena.failed || FAIL(error, "%s", iso_status_text(ISO_OUT_OF_MEMORY));
}

bool entries_prepare(const iso_draft *draft, const uint8_t *zones, Ways *ways, GError **error) {
    Entries entries = {ARRAY_OF(Entry), ARRAY_OF(Entry), try_allocate(ways->list_count, sizeof(uint32_t), error)};
    ways->entries = ARRAY_OF(int32_t);
    bool ok = entries.firsts != NULL &&
              (ways->entry_starts = try_allocate(ways->list_count + 1, sizeof(int32_t), error)) != NULL &&
              (ways->zones = try_allocate(ways->list_count, sizeof(uint64_t), error)) != NULL;
    for (uint32_t side = 0; ok && side < draft->side_count; side++) {
        ok = climb_side(draft, side, ways, &entries, error);
    }
    ok = ok && find_zones(draft, zones, ways, &entries, error);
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
