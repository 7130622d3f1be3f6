// Saves and reads `hierarchy` and `labels`: a header, and then numbers and arrays as they lie in memory, all
// little-endian.
//
//   0  "isoroute"    8  version    12  kind    16  size of the whole    24  checksum of all from 64 on    32  zeros
//
// Each array starts at a multiple of 64, and so ends the whole. One list of calls measures, writes or reads them, so
// that the three cannot disagree.
#include "nav/labels/labels.h"

// ---- The bytes

enum {
    ISO_ARCHIVE_VERSION = 1,
};

typedef enum iso_archive_kind {
    ISO_ARCHIVE_HIERARCHY = 1,
    ISO_ARCHIVE_LABELS = 2,
} iso_archive_kind;

// With neither `in` nor `out`, it only measures.
typedef struct iso_archive {
    const uint8_t *in;
    uint8_t *out;
    uint64_t size, used;
    bool failed; // it sticks: numbers are then 0, and arrays NULL
} iso_archive;

typedef struct ArchiveHeader {
    char magic[8];
    uint32_t version, kind;
    uint64_t size, checksum;
    uint64_t zeros[4];
} ArchiveHeader;

_Static_assert(sizeof(ArchiveHeader) == ISO_ARCHIVE_BLOCK, "the header is one block");

static bool is_little_endian(void) {
    const uint32_t one = 1;
    return iso_load_little_32((const uint8_t *)&one) == 1;
}

// One-to-one in each argument, so that no change within a word goes unnoticed.
static inline uint64_t stir_word(uint64_t sum, uint64_t word) {
    sum += word * UINT64_C(0xbf58476d1ce4e5b9);
    return (sum << 29 | sum >> 35) * UINT64_C(0x9e3779b97f4a7c15);
}

// Four sums side by side keep up with memory.
uint64_t iso_archive_checksum(const uint8_t *bytes, size_t size) {
    uint64_t a = 1, b = 2, c = 3, d = 4;
    for (size_t at = 0; at < size; at += 32) {
        ISO_PREFETCH(bytes + (size - at > 2048 ? at + 2048 : at));
        a = stir_word(a, iso_load_little_64(bytes + at));
        b = stir_word(b, iso_load_little_64(bytes + at + 8));
        c = stir_word(c, iso_load_little_64(bytes + at + 16));
        d = stir_word(d, iso_load_little_64(bytes + at + 24));
    }
    return stir_word(stir_word(stir_word(a, b), c), d);
}

static ArchiveHeader header_for(iso_archive_kind kind, size_t size) {
    return (ArchiveHeader){
        .magic = {'i', 's', 'o', 'r', 'o', 'u', 't', 'e'}, .version = ISO_ARCHIVE_VERSION, .kind = kind, .size = size};
}

// Moves past `size` bytes at the next multiple of `alignment`, writing them if it is to. Returns where they start.
static size_t pass_bytes(iso_archive *archive, const void *bytes, uint64_t size, uint64_t alignment) {
    const uint64_t start = (archive->used + alignment - 1) / alignment * alignment;
    archive->failed |= archive->in != NULL && start + size > archive->size;
    if (archive->out != NULL) {
        memset(archive->out + archive->used, 0, (size_t)(start - archive->used));
        if (size > 0) {
            memcpy(archive->out + start, bytes, (size_t)size);
        }
    }
    archive->used = archive->failed ? archive->used : start + size;
    return (size_t)start;
}

// Writes the header, unless it only measures. Returns the size; 0 if that is too large, or on a big-endian processor.
static size_t finish_archive(iso_archive *archive, iso_archive_kind kind) {
    const size_t size = pass_bytes(archive, NULL, 0, ISO_ARCHIVE_BLOCK);
    if (size != archive->used || (archive->out != NULL && !is_little_endian())) {
        return 0;
    }
    if (archive->out != NULL) {
        ArchiveHeader header = header_for(kind, size);
        header.checksum = iso_archive_checksum(archive->out + sizeof header, size - sizeof header);
        memcpy(archive->out, &header, sizeof header);
    }
    return size;
}

// Has failed already unless the header and the checksum are right, and the bytes start at a multiple of 8.
static iso_archive open_archive(const void *bytes, size_t size, iso_archive_kind kind) {
    iso_archive archive = {.in = bytes, .size = size, .used = ISO_ARCHIVE_BLOCK, .failed = true};
    if (size >= ISO_ARCHIVE_BLOCK && size % ISO_ARCHIVE_BLOCK == 0 && (uintptr_t)bytes % sizeof(double) == 0) {
        ArchiveHeader header = header_for(kind, size);
        if (memcmp(bytes, &header, offsetof(ArchiveHeader, checksum)) == 0) {
            header.checksum = iso_archive_checksum(archive.in + sizeof header, size - sizeof header);
            archive.failed = memcmp(bytes, &header, sizeof header) != 0;
        }
    }
    return archive;
}

static void pass_value(iso_archive *archive, void *value, size_t size) {
    const size_t start = pass_bytes(archive, value, size, size);
    if (archive->failed) {
        memset(value, 0, size);
    } else if (archive->in != NULL) {
        memcpy(value, archive->in + start, size);
    }
}

// Returns the array, which when reading points into the bytes.
static void *pass_array(iso_archive *archive, void *array, uint64_t count, uint32_t item_size) {
    const size_t start = pass_bytes(archive, array, count * item_size, ISO_ARCHIVE_BLOCK);
    return archive->failed ? NULL : archive->in != NULL ? (void *)(archive->in + start) : array;
}

// ---- The routers. Any change to what is passed here, or to the structures in those arrays,
// needs a new version of the archive and a reader for the old one.
//
// The checksum finds damage. The checks here, with a few in the queries, keep a query within its memory and finite even
// on bytes that were forged to match it.

_Static_assert(sizeof(iso_link) == 12 && sizeof(iso_shortcut) == 12 && sizeof(iso_link_range) == 8 &&
                   sizeof(iso_label) == 8 && sizeof(iso_run) == 8 && sizeof(iso_world_tree) == 16,
               "the saved layout has no padding");

#define PASS_NUMBER(MEMBER) pass_value(archive, &(MEMBER), sizeof(MEMBER))
#define PASS_ARRAY(MEMBER, COUNT) (MEMBER) = pass_array(archive, MEMBER, COUNT, sizeof *(MEMBER))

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
    uint32_t two_way = hierarchy->two_way;
    uint32_t has_table = hierarchy->core_costs != NULL;
    PASS_NUMBER(two_way);
    PASS_NUMBER(has_table);
    hierarchy->two_way = two_way != 0;
    const uint32_t node_count = hierarchy->node_count;
    archive->failed |=
        node_count > ISO_MAX_NODES || hierarchy->core_start > node_count || hierarchy->depth > ISO_MAX_ROUNDS;
    pass_snapper(archive, &hierarchy->snapper);
    PASS_ARRAY(hierarchy->islands, node_count);
    PASS_ARRAY(hierarchy->ranks, node_count);
    PASS_ARRAY(hierarchy->nodes, node_count);
    for (iso_hierarchy_side *side = hierarchy->sides; side < hierarchy->sides + iso_side_count(hierarchy); side++) {
        PASS_ARRAY(side->ranges, (uint64_t)node_count + 1);
        PASS_ARRAY(side->links, archive->failed ? 0 : side->ranges[node_count].first_link);
    }
    hierarchy->sides[ISO_IN] = hierarchy->sides[iso_side_count(hierarchy) - 1];
    PASS_ARRAY(hierarchy->shortcuts, hierarchy->shortcut_count);
    if (has_table != 0 && !archive->failed) {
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
    const iso_hierarchy *hierarchy = &labels->hierarchy;
    PASS_NUMBER(labels->cheapest_arc);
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

// Takes a copy, since passing assigns. A hierarchy is the part of labels that they start with.
static size_t write_router(iso_labels router, iso_archive_kind kind, void *bytes) {
    iso_archive archive = {.out = bytes, .used = ISO_ARCHIVE_BLOCK};
    pass_hierarchy(&archive, &router.hierarchy);
    if (kind == ISO_ARCHIVE_LABELS) {
        pass_labels(&archive, &router);
    }
    return finish_archive(&archive, kind);
}

static size_t save_router(const iso_labels *router, iso_archive_kind kind, void *bytes, size_t capacity) {
    const size_t size = write_router(*router, kind, NULL);
    return size > 0 && size <= capacity ? write_router(*router, kind, bytes) : size;
}

size_t iso_hierarchy_save(const iso_hierarchy *hierarchy, void *bytes, size_t capacity) {
    return save_router(&(iso_labels){.hierarchy = *hierarchy}, ISO_ARCHIVE_HIERARCHY, bytes, capacity);
}

size_t iso_labels_save(const iso_labels *labels, void *bytes, size_t capacity) {
    return save_router(labels, ISO_ARCHIVE_LABELS, bytes, capacity);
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

static bool hierarchy_is_sound(const iso_hierarchy *hierarchy) {
    const iso_snapper *snapper = &hierarchy->snapper;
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
    const iso_hierarchy *hierarchy = &labels->hierarchy;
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

// Returns labels, of which a hierarchy uses only the start, or NULL.
static void *read_router(const void *bytes, size_t size, iso_bytes_use use, iso_archive_kind kind,
                         const iso_context *context, iso_status *status) {
    iso_labels *router = iso_object_create(context, sizeof *router);
    if (router != NULL && use == ISO_COPY_BYTES) {
        bytes = iso_arena_copy(&router->hierarchy.arena, bytes, size, 1);
    }
    if (router != NULL && !router->hierarchy.arena.failed) {
        iso_archive archive = open_archive(bytes, size, kind);
        router->hierarchy.snapper.cpu = context->cpu;
        pass_hierarchy(&archive, &router->hierarchy);
        if (kind == ISO_ARCHIVE_LABELS) {
            pass_labels(&archive, router);
        }
        const bool is_sound = !archive.failed && size - archive.used < ISO_ARCHIVE_BLOCK &&
                              hierarchy_is_sound(&router->hierarchy) &&
                              (kind != ISO_ARCHIVE_LABELS || labels_are_sound(router));
        *status = is_sound ? ISO_OK : ISO_INVALID_ARGUMENT;
    }
    return iso_object_finish(router, status);
}

iso_status iso_hierarchy_read(const void *bytes, size_t size, iso_bytes_use use, const iso_context *context,
                              iso_hierarchy **hierarchy) {
    iso_status status = ISO_OK;
    *hierarchy = read_router(bytes, size, use, ISO_ARCHIVE_HIERARCHY, context, &status);
    return status;
}

iso_status iso_labels_read(const void *bytes, size_t size, iso_bytes_use use, const iso_context *context,
                           iso_labels **labels) {
    iso_status status = ISO_OK;
    *labels = read_router(bytes, size, use, ISO_ARCHIVE_LABELS, context, &status);
    return status;
}
