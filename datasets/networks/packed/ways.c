// The library's hierarchy and labels, laid out for few steps of an interpreter. A way is an arc or a shortcut. The
// library goes by ranks, and the add-on by lists: one for each node, and a second one if the ways back differ.
#include "datasets/networks/packed/packed.h"

#include "nav/labels/labels.h"

// In bytes. The table of the core saves most of a search, and is about a quarter of the file.
enum {
    TABLE_PER_NODE = 45,
    MOST_TABLE = 40 << 20,
    BUDGET_PER_NODE = 500,
    LEAST_BUDGET = 1 << 24,
};

typedef struct Packer {
    const iso_labels *labels;
    GodotObject *resource;
    uint32_t *starts;   // of ways, by list
    uint32_t core_size; // 0 if the library has no table, or not every node's entries; the core is then searched too
} Packer;

// The way from one rank to another, which exists. A node's ways are in the order of its links.
static uint32_t find_way(const Packer *packer, uint32_t side, uint32_t rank, uint32_t end) {
    const iso_hierarchy *hierarchy = &packer->labels->hierarchy;
    const iso_hierarchy_side *links = &hierarchy->sides[side];
    const uint32_t list = side % iso_side_count(hierarchy) * hierarchy->node_count + hierarchy->nodes[rank];
    return packer->starts[list] + iso_find_link(links, rank, end) - links->ranges[rank].first_link;
}

static void pack_ways(const Packer *packer, uint32_t side, uint32_t node) {
    const iso_hierarchy *hierarchy = &packer->labels->hierarchy;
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
    const iso_hierarchy *hierarchy = &packer->labels->hierarchy;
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

// Each entry is the way by which it is reached, and its place among the entries at the end of that way.
static uint32_t pack_entries(const Packer *packer, uint32_t side, uint32_t rank) {
    const iso_hierarchy *hierarchy = &packer->labels->hierarchy;
    const iso_label_set *set = &packer->labels->sets[ISO_ENTRIES][side];
    const iso_link *links = &hierarchy->sides[side].links[hierarchy->sides[side].ranges[rank].first_link];
    const uint32_t count = packer->core_size > 0 ? set->labels[rank].count : 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t key = set->keys[set->labels[rank].first + i];
        const uint32_t way = key % (1 << ISO_SLOT_BITS);
        uint32_t place = 0;
        while (rank < hierarchy->core_start &&
               iso_hub_of(set->keys[set->labels[links[way].node].first + place]) != iso_hub_of(key)) {
            place++;
        }
        godot_put_int(packer->resource, "entries", place << 16 | way);
    }
    return count;
}

// A zone is a run of the library's regions.
static void pack_zones(const Packer *packer, const iso_regions *regions) {
    uint64_t zones = packer->core_size > 0 ? 0 : UINT64_MAX;
    for (size_t region = 0; region < 64 * ISO_REGION_WORDS; region++) {
        zones |= (regions->words[region / 64] >> region % 64 & 1) << region / ISO_REGION_WORDS;
    }
    godot_put(packer->resource, "zones", GODOT_INT64_ARRAY, &zones, 1);
}

bool pack_hierarchy(const iso_network *graph, GodotObject *resource, GError **error) {
    const iso_context context = iso_default_context();
    const uint32_t nodes = graph->node_count;
    iso_labels *labels = NULL;
    const iso_status status =
        iso_labels_create_with_table(graph, LEAST_BUDGET + (double)BUDGET_PER_NODE * nodes,
                                     fmin((double)TABLE_PER_NODE * nodes, MOST_TABLE), &context, &labels);
    if (status != ISO_OK) {
        return FAIL(error, "%s", iso_status_text(status));
    }
    const iso_hierarchy *hierarchy = &labels->hierarchy;
    const uint32_t lists = iso_side_count(hierarchy) * nodes;
    g_autofree uint32_t *starts = g_new0(uint32_t, lists + 1);
    Packer packer = {labels, resource, starts, iso_core_size(hierarchy)};
    for (uint32_t list = 0; list < lists; list++) {
        const uint32_t rank = hierarchy->ranks[list % nodes];
        const iso_link_range *range = &hierarchy->sides[list / nodes].ranges[rank];
        starts[list + 1] = starts[list] + range[1].first_link - range->first_link;
        packer.core_size *= labels->sets[ISO_ENTRIES][list / nodes].labels[rank].is_kept;
    }
    godot_put(resource, "way_starts", GODOT_INT32_ARRAY, starts, lists + 1);
    godot_put_int(resource, "entry_starts", 0);
    for (uint32_t list = 0, entry_count = 0; list < lists; list++) {
        pack_ways(&packer, list / nodes, list % nodes);
        entry_count += pack_entries(&packer, list / nodes, hierarchy->ranks[list % nodes]);
        godot_put_int(resource, "entry_starts", entry_count);
        pack_zones(&packer, &labels->regions[list / nodes][list % nodes]);
    }
    pack_table(&packer);
    iso_labels_destroy(labels);
    return true;
}
