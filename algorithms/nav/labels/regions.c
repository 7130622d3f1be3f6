// Tells most pairs of nodes that they have no local hub in common, like the locality filter of transit node routing. A
// region is a stretch of the K-D tree's order, and so is compact.
#include "nav/labels/labels.h"
#include "nav/snapper.h"

enum {
    REGION_COUNT = 64 * ISO_REGION_WORDS
};

_Static_assert(REGION_COUNT <= UINT8_MAX + 1, "a region's number is a byte");

static void add_region(iso_regions *regions, uint8_t region) {
    regions->words[region / 64] |= UINT64_C(1) << (region % 64);
}

// A node without a label has no local hub but itself and those of the nodes that it links to.
static iso_regions regions_of(const iso_labels *labels, uint32_t side, uint32_t rank, const uint8_t *homes) {
    const iso_hierarchy *hierarchy = labels->hierarchy;
    const iso_label_set *set = &labels->sets[ISO_LOCAL_HUBS][side];
    const iso_label label = set->labels[rank];
    const iso_hierarchy_side *links = &hierarchy->sides[side];
    iso_regions regions = {{0}};
    add_region(&regions, homes[rank]);
    for (size_t i = label.first; i < (size_t)label.first + label.count; i++) {
        add_region(&regions, homes[iso_hub_of(set->keys[i])]);
    }
    for (uint32_t i = links->ranges[rank].first_link; !label.is_kept && i < links->ranges[rank + 1].first_link; i++) {
        const iso_regions *above = &labels->regions[side][hierarchy->nodes[links->links[i].node]];
        for (size_t word = 0; word < ISO_REGION_WORDS; word++) {
            regions.words[word] |= above->words[word];
        }
    }
    return regions;
}

iso_status iso_mark_regions(iso_labels *labels) {
    const iso_hierarchy *hierarchy = labels->hierarchy;
    const iso_snapper *snapper = hierarchy->snapper;
    const uint32_t side_count = iso_side_count(hierarchy);
    for (uint32_t side = 0; side < side_count; side++) {
        labels->regions[side] = iso_arena_zeroed(&labels->arena, hierarchy->node_count, sizeof(iso_regions));
    }
    labels->regions[ISO_IN] = labels->regions[side_count - 1];
    uint8_t *homes = labels->arena.failed ? NULL : iso_allocate(&labels->arena.allocator, hierarchy->node_count, 1);
    if (homes == NULL) {
        return ISO_OUT_OF_MEMORY;
    }
    for (uint32_t slot = 0; slot < snapper->slot_count; slot++) {
        if (snapper->nodes[slot] != ISO_NO_NODE) {
            homes[hierarchy->ranks[snapper->nodes[slot]]] =
                (uint8_t)((uint64_t)slot * REGION_COUNT / snapper->slot_count);
        }
    }
    for (uint32_t side = 0; side < side_count; side++) {
        for (uint32_t rank = hierarchy->core_start; rank-- > 0;) {
            labels->regions[side][hierarchy->nodes[rank]] = regions_of(labels, side, rank, homes);
        }
    }
    iso_release(&labels->arena.allocator, homes);
    return ISO_OK;
}
