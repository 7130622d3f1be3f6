// Saves and reads `hierarchy` and `labels`. Any change to what is passed here, or to the structures in those arrays,
// needs a new version of the archive and a reader for the old one.
//
// The checksum finds damage. The checks here, with a few in the queries, keep a query within its memory and finite even
// on bytes that were forged to match it.
#include "nav/labels/labels.h"
#include "nav/saved/archive.h"
#include "nav/snapper.h"

_Static_assert(sizeof(iso_link) == 12 && sizeof(iso_shortcut) == 12 && sizeof(iso_link_range) == 8 &&
                   sizeof(iso_label) == 8 && sizeof(iso_run) == 8 && sizeof(iso_world_tree) == 16,
               "the saved layout has no padding");

#define PASS_NUMBER(MEMBER) (MEMBER) = iso_archive_number(archive, MEMBER)
#define PASS_ARRAY(MEMBER, COUNT) (MEMBER) = iso_archive_array(archive, MEMBER, COUNT, sizeof *(MEMBER))

static void pass_snapper(iso_archive *archive, iso_snapper *snapper) {
    PASS_NUMBER(snapper->world_count);
    PASS_NUMBER(snapper->slot_count);
    PASS_NUMBER(snapper->branch_count);
    PASS_ARRAY(snapper->worlds, snapper->world_count);
    PASS_ARRAY(snapper->branches, snapper->branch_count);
    PASS_ARRAY(snapper->lowest_nodes, (uint64_t)snapper->branch_count * ISO_FANOUT);
    PASS_ARRAY(snapper->leaves, snapper->slot_count / ISO_LEAF_SLOTS);
    PASS_ARRAY(snapper->nodes, snapper->slot_count);
}

static void pass_hierarchy(iso_archive *archive, iso_hierarchy *hierarchy) {
    PASS_NUMBER(hierarchy->node_count);
    PASS_NUMBER(hierarchy->core_start);
    PASS_NUMBER(hierarchy->depth);
    PASS_NUMBER(hierarchy->shortcut_count);
    hierarchy->two_way = iso_archive_number(archive, hierarchy->two_way) != 0;
    const bool has_table = iso_archive_number(archive, hierarchy->core_costs != NULL) != 0;
    const uint32_t node_count = hierarchy->node_count;
    archive->failed |=
        node_count > ISO_MAX_NODES || hierarchy->core_start > node_count || hierarchy->depth > ISO_MAX_ROUNDS;
    pass_snapper(archive, hierarchy->snapper);
    PASS_ARRAY(hierarchy->islands, node_count);
    PASS_ARRAY(hierarchy->ranks, node_count);
    PASS_ARRAY(hierarchy->nodes, node_count);
    for (iso_hierarchy_side *side = hierarchy->sides; side < hierarchy->sides + iso_side_count(hierarchy); side++) {
        PASS_ARRAY(side->ranges, (uint64_t)node_count + 1);
        PASS_ARRAY(side->links, archive->failed ? 0 : side->ranges[node_count].first_link);
    }
    hierarchy->sides[ISO_IN] = hierarchy->sides[iso_side_count(hierarchy) - 1];
    PASS_ARRAY(hierarchy->shortcuts, hierarchy->shortcut_count);
    if (has_table && !archive->failed) {
        const uint64_t size = iso_core_size(hierarchy);
        PASS_ARRAY(hierarchy->core_costs, size * size);
        PASS_ARRAY(hierarchy->core_last_links, size * size);
    }
}

static void pass_label_set(iso_archive *archive, iso_label_set *set, uint32_t node_count) {
    PASS_NUMBER(set->hub_count);
    PASS_ARRAY(set->labels, node_count);
    PASS_ARRAY(set->keys, set->hub_count);
    PASS_ARRAY(set->costs, set->hub_count);
}

// Those that follow its hierarchy.
static void pass_labels(iso_archive *archive, iso_labels *labels) {
    const iso_hierarchy *hierarchy = labels->hierarchy;
    labels->cheapest_arc = iso_archive_real(archive, labels->cheapest_arc);
    PASS_NUMBER(labels->run_node_count);
    PASS_ARRAY(labels->runs, (uint64_t)hierarchy->shortcut_count + 1);
    PASS_ARRAY(labels->run_nodes, labels->run_node_count);
    const uint32_t side_count = iso_side_count(hierarchy);
    for (uint32_t side = 0; side < side_count; side++) {
        PASS_ARRAY(labels->regions[side], hierarchy->node_count);
        pass_label_set(archive, &labels->sets[ISO_ENTRIES][side], hierarchy->node_count);
        pass_label_set(archive, &labels->sets[ISO_LOCAL_HUBS][side], hierarchy->node_count);
    }
    labels->regions[ISO_IN] = labels->regions[side_count - 1];
    labels->sets[ISO_ENTRIES][ISO_IN] = labels->sets[ISO_ENTRIES][side_count - 1];
    labels->sets[ISO_LOCAL_HUBS][ISO_IN] = labels->sets[ISO_LOCAL_HUBS][side_count - 1];
}

// Passes copies, since passing assigns. `labels` may be NULL.
static size_t write_router(const iso_hierarchy *hierarchy, const iso_labels *labels, void *bytes) {
    iso_archive archive = iso_archive_writer(bytes);
    iso_snapper snapper = *hierarchy->snapper;
    iso_hierarchy hierarchy_copy = *hierarchy;
    hierarchy_copy.snapper = &snapper;
    pass_hierarchy(&archive, &hierarchy_copy);
    if (labels != NULL) {
        iso_labels labels_copy = *labels;
        pass_labels(&archive, &labels_copy);
    }
    return iso_archive_finish(&archive, labels != NULL ? ISO_ARCHIVE_LABELS : ISO_ARCHIVE_HIERARCHY);
}

static size_t save_router(const iso_hierarchy *hierarchy, const iso_labels *labels, void *bytes, size_t capacity) {
    const size_t size = write_router(hierarchy, labels, NULL);
    return size > 0 && size <= capacity ? write_router(hierarchy, labels, bytes) : size;
}

size_t iso_hierarchy_save(const iso_hierarchy *hierarchy, void *bytes, size_t capacity) {
    return save_router(hierarchy, NULL, bytes, capacity);
}

size_t iso_labels_save(const iso_labels *labels, void *bytes, size_t capacity) {
    return save_router(labels->hierarchy, labels, bytes, capacity);
}

static bool all_are_below(const uint32_t *numbers, size_t count, uint32_t limit) {
    uint32_t beyond = 0;
    for (size_t i = 0; i < count; i++) {
        beyond |= numbers[i] >= limit;
    }
    return beyond == 0;
}

static bool snapper_is_sound(const iso_snapper *snapper) {
    iso_snapper planned = {0};
    for (const iso_world_tree *tree = snapper->worlds; tree < snapper->worlds + snapper->world_count; tree++) {
        const uint32_t leaves = tree->end_leaf - tree->first_leaf;
        if (leaves > ISO_MAX_NODES / ISO_LEAF_SLOTS ||
            leaves * ISO_LEAF_SLOTS > snapper->slot_count - planned.slot_count) {
            return false;
        }
        const iso_world_tree expected = iso_plan_world(&planned, leaves);
        if (memcmp(tree, &expected, sizeof expected) != 0) {
            return false;
        }
    }
    return planned.branch_count == snapper->branch_count;
}

static bool links_are_sound(const iso_hierarchy *hierarchy, const iso_hierarchy_side *side) {
    const uint32_t node_count = hierarchy->node_count;
    const iso_link_range last = side->ranges[node_count];
    bool sound = last.first_shortcut <= hierarchy->shortcut_count;
    for (uint32_t rank = 0; sound && rank < node_count; rank++) {
        const iso_link_range *range = &side->ranges[rank];
        const uint32_t lowest = rank < hierarchy->core_start ? rank + 1 : hierarchy->core_start;
        sound = range->first_link <= range[1].first_link && range[1].first_link <= last.first_link &&
                range->first_shortcut <= range[1].first_shortcut;
        for (uint32_t link = range->first_link, end = sound ? range[1].first_link : 0; link < end; link++) {
            sound &= (side->links[link].node - lowest < node_count - lowest) & (iso_link_cost(&side->links[link]) >= 0);
        }
    }
    return sound;
}

static bool hierarchy_is_sound(const iso_hierarchy *hierarchy, const iso_snapper *snapper) {
    const uint32_t node_count = hierarchy->node_count;
    bool sound = snapper_is_sound(snapper) && all_are_below(hierarchy->ranks, node_count, node_count) &&
                 all_are_below(hierarchy->nodes, node_count, node_count);
    for (uint32_t slot = 0; slot < snapper->slot_count; slot++) {
        sound &= snapper->nodes[slot] + 1 <= node_count; // ISO_NO_NODE passes
    }
    for (uint32_t side = 0; side < iso_side_count(hierarchy); side++) {
        sound &= links_are_sound(hierarchy, &hierarchy->sides[side]);
    }
    for (uint32_t i = 0, count = hierarchy->shortcut_count; i < count; i++) {
        const iso_shortcut shortcut = hierarchy->shortcuts[i];
        sound &= (shortcut.via < node_count) & (shortcut.halves[0] + 1 <= count) & (shortcut.halves[1] + 1 <= count);
    }
    return sound;
}

static bool label_set_is_sound(const iso_label_set *set, uint32_t node_count) {
    bool sound = true;
    for (uint32_t rank = 0; rank < node_count; rank++) {
        const iso_label label = set->labels[rank];
        sound &= ((uint64_t)label.first + label.count <= set->hub_count) & (label.count <= ISO_MAX_HUBS);
    }
    return sound;
}

static bool labels_are_sound(const iso_labels *labels) {
    const iso_hierarchy *hierarchy = labels->hierarchy;
    bool sound =
        labels->runs[0].length == 0 && all_are_below(labels->run_nodes, labels->run_node_count, hierarchy->node_count);
    for (size_t i = 0; i <= hierarchy->shortcut_count; i++) {
        const iso_run run = labels->runs[i];
        sound &= (uint64_t)run.first + (run.length != ISO_NO_RUN ? run.length : 0) <= labels->run_node_count;
    }
    for (uint32_t side = 0; side < iso_side_count(hierarchy); side++) {
        const iso_label_set *entries = &labels->sets[ISO_ENTRIES][side];
        sound &= entries->hub_count == 0 || (hierarchy->core_costs != NULL && iso_core_size(hierarchy) > 0);
        sound &= label_set_is_sound(entries, hierarchy->node_count) &&
                 label_set_is_sound(&labels->sets[ISO_LOCAL_HUBS][side], hierarchy->node_count);
    }
    return sound;
}

// Starts an archive, on a copy of the bytes if the router is to own them, and reads the hierarchy in it.
static iso_status read_hierarchy(const void *bytes, size_t size, iso_bytes_use use, iso_archive_kind kind,
                                 const iso_context *context, iso_archive *archive, iso_hierarchy **hierarchy) {
    *hierarchy = NULL;
    iso_arena arena = {.allocator = context->allocator};
    if (use == ISO_COPY_BYTES && size > 0) {
        void *copy = iso_arena_array(&arena, size, 1);
        bytes = copy != NULL ? memcpy(copy, bytes, size) : NULL;
    }
    iso_snapper *snapper = iso_arena_array(&arena, 1, sizeof *snapper);
    iso_hierarchy *made = iso_arena_array(&arena, 1, sizeof *made);
    if (arena.failed) {
        iso_arena_free(arena);
        return ISO_OUT_OF_MEMORY;
    }
    *snapper = (iso_snapper){.cpu = context->cpu};
    *made = (iso_hierarchy){.arena = arena, .snapper = snapper, .was_read = true};
    *archive = iso_archive_reader(bytes, size, kind);
    pass_hierarchy(archive, made);
    const bool is_whole = kind == ISO_ARCHIVE_HIERARCHY ? iso_archive_was_read(archive) : !archive->failed;
    if (!is_whole || !hierarchy_is_sound(made, snapper)) {
        iso_arena_free(arena);
        return ISO_INVALID_ARGUMENT;
    }
    *hierarchy = made;
    return ISO_OK;
}

iso_status iso_hierarchy_read(const void *bytes, size_t size, iso_bytes_use use, const iso_context *context,
                              iso_hierarchy **hierarchy) {
    iso_archive archive;
    return read_hierarchy(bytes, size, use, ISO_ARCHIVE_HIERARCHY, context, &archive, hierarchy);
}

iso_status iso_labels_read(const void *bytes, size_t size, iso_bytes_use use, const iso_context *context,
                           iso_labels **labels) {
    *labels = NULL;
    iso_archive archive;
    iso_hierarchy *hierarchy = NULL;
    const iso_status status = read_hierarchy(bytes, size, use, ISO_ARCHIVE_LABELS, context, &archive, &hierarchy);
    if (status != ISO_OK) {
        return status;
    }
    iso_labels *made = iso_labels_around(hierarchy, context);
    if (made == NULL) {
        return ISO_OUT_OF_MEMORY;
    }
    pass_labels(&archive, made);
    if (!iso_archive_was_read(&archive) || !labels_are_sound(made)) {
        iso_labels_destroy(made);
        return ISO_INVALID_ARGUMENT;
    }
    *labels = made;
    return ISO_OK;
}
