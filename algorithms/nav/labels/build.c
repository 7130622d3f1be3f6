// Labels the nodes from the top down. A node's label is a climb by the labels of its neighbours, less the hubs that
// another leads to as cheaply. Nodes of one height need nothing of each other, so threads draft a batch of them, and
// the drafts are kept in a fixed order.
#include "nav/labels/labels.h"

enum {
    LABEL_BATCH = 256,
    MIN_PARALLEL_LABELS = 32,
    HEIGHT_COUNT = 1 << 11,
};

typedef struct LabelDraft {
    iso_label label;
    uint32_t keys[ISO_MAX_HUBS];
    double costs[ISO_MAX_HUBS];
} LabelDraft;

typedef struct Labeller {
    iso_labels *labels;
    iso_hub_kind kind;
    iso_allocator allocator;
    int32_t threads;
    iso_hierarchy_scratch **scratches; // by thread
    LabelDraft *drafts;                // of one batch
    uint32_t room;                     // hubs that may yet be kept; 0 once a label did not fit
    uint32_t capacities[2];            // of each side's arrays, which grow outside the arena
} Labeller;

static bool neighbours_are_labelled(const iso_hierarchy_side *links, const iso_label_set *set, uint32_t rank) {
    bool labelled = true;
    for (uint32_t link = links->ranges[rank].first_link; link < links->ranges[rank + 1].first_link; link++) {
        labelled &= set->labels[links->links[link].node].is_kept;
    }
    return labelled;
}

// Whether the climb reaches a hub as cheaply by way of a higher one below the core.
static bool is_bypassed(const iso_label_set *opposite, const iso_climb *climb, uint32_t hub) {
    const iso_label label = opposite->labels[hub];
    const double cost = climb->costs[hub];
    bool bypassed = false;
    for (size_t i = (size_t)label.first + 1; i < (size_t)label.first + label.count && !bypassed; i++) {
        bypassed = (climb->costs[iso_hub_of(opposite->keys[i])] + opposite->costs[i]) * ISO_TIE_FACTOR <= cost;
    }
    return bypassed;
}

// The cost between a node and a node of the core, which `known` remembers.
static double cost_to_core(const iso_labels *labels, uint32_t side, uint32_t origin, uint32_t rank, iso_climb *known) {
    if (known->costs[rank] == INFINITY) {
        const iso_hierarchy *hierarchy = labels->hierarchy;
        const iso_label_set *entries = &labels->sets[ISO_ENTRIES][side];
        const iso_label label = entries->labels[origin];
        const bool by_column = side == ISO_IN;
        const size_t size = iso_core_size(hierarchy);
        const double *costs = hierarchy->core_costs + (rank - hierarchy->core_start) * (by_column ? size : 1);
        double least = INFINITY;
        for (size_t i = label.first; i < (size_t)label.first + label.count; i++) {
            const size_t place = iso_hub_of(entries->keys[i]) - hierarchy->core_start;
            const double cost = entries->costs[i] + costs[place * (by_column ? 1 : size)];
            least = cost < least ? cost : least;
        }
        known->costs[rank] = least;
        known->reached[known->reached_count] = rank;
        known->reached_count += least < INFINITY;
    }
    return known->costs[rank];
}

// Whether a way through the core is as cheap as the climb's to a hub.
static bool is_bypassed_in_core(const iso_labels *labels, iso_climb *climbs, uint32_t side, uint32_t origin,
                                uint32_t hub) {
    const iso_label_set *opposite = &labels->sets[ISO_ENTRIES][1 - side];
    const iso_label label = opposite->labels[hub];
    double least = INFINITY;
    for (size_t i = label.first; i < (size_t)label.first + label.count; i++) {
        const double cost =
            cost_to_core(labels, side, origin, iso_hub_of(opposite->keys[i]), &climbs[1 - side]) + opposite->costs[i];
        least = cost < least ? cost : least;
    }
    return least * ISO_TIE_FACTOR <= climbs[side].costs[hub];
}

static void add_hub(LabelDraft *draft, const iso_climb *climb, uint32_t origin, uint32_t hub) {
    uint32_t slot = 0;
    if (hub != origin) {
        const uint32_t neighbour = climb->parents[hub] == origin ? hub : climb->parents[hub];
        slot = iso_find_link(climb->side, origin, neighbour) - climb->side->ranges[origin].first_link;
    }
    draft->keys[draft->label.count] = hub << ISO_SLOT_BITS | slot;
    draft->costs[draft->label.count++] = climb->costs[hub];
}

static void draft_entries(const iso_labels *labels, const iso_climb *climb, uint32_t side, uint32_t rank,
                          LabelDraft *draft) {
    const size_t count = iso_select_entries(labels->hierarchy, climb, side);
    for (size_t i = 0; i < count && i < ISO_MAX_HUBS; i++) {
        add_hub(draft, climb, rank, labels->hierarchy->core_start + climb->entries[i].place);
    }
}

static void draft_local_hubs(const iso_labels *labels, iso_climb *climbs, uint32_t side, uint32_t rank,
                             LabelDraft *draft) {
    const iso_label_set *opposite = &labels->sets[ISO_LOCAL_HUBS][labels->hierarchy->two_way ? side : 1 - side];
    const iso_climb *climb = &climbs[side];
    climbs[1 - side].reached_count = 0;
    for (uint32_t i = 0; i < climb->first_entry && draft->label.count < ISO_MAX_HUBS; i++) {
        const uint32_t hub = climb->reached[i];
        if (i == 0 || !(is_bypassed_in_core(labels, climbs, side, rank, hub) || is_bypassed(opposite, climb, hub))) {
            add_hub(draft, climb, rank, hub);
        }
    }
    iso_forget_climb(&climbs[1 - side]);
}

static void draft_label(const iso_labels *labels, iso_hub_kind kind, iso_hierarchy_scratch *scratch, uint32_t side,
                        uint32_t rank, LabelDraft *draft) {
    const iso_hierarchy *hierarchy = labels->hierarchy;
    draft->label = (iso_label){0};
    if (rank < hierarchy->core_start &&
        !neighbours_are_labelled(&hierarchy->sides[side], &labels->sets[kind][side], rank)) {
        return;
    }
    iso_climb_by_labels(labels, kind, scratch, side, rank);
    if (kind == ISO_ENTRIES) {
        draft_entries(labels, &scratch->climbs[side], side, rank, draft);
    } else {
        draft_local_hubs(labels, scratch->climbs, side, rank, draft);
    }
    draft->label.is_kept = draft->label.count < ISO_MAX_HUBS;
    iso_forget_climb(&scratch->climbs[side]);
}

// Moves a side's hubs to new arrays and frees the old ones. If either new one is NULL, it only frees.
static bool move_hubs(const iso_allocator *allocator, iso_label_set *side, uint32_t *keys, double *costs) {
    const bool possible = keys != NULL && costs != NULL;
    if (possible && side->hub_count > 0) {
        memcpy(keys, side->keys, side->hub_count * sizeof *keys);
        memcpy(costs, side->costs, side->hub_count * sizeof *costs);
    }
    iso_release(allocator, side->keys);
    iso_release(allocator, side->costs);
    side->keys = keys;
    side->costs = costs;
    return possible;
}

static bool keep_label(Labeller *labeller, uint32_t side, uint32_t rank, const LabelDraft *draft) {
    iso_label_set *kept = &labeller->labels->sets[labeller->kind][side];
    const uint32_t count = draft->label.count;
    if (!draft->label.is_kept || count > labeller->room) {
        labeller->room = draft->label.is_kept ? 0 : labeller->room;
        return true;
    }
    if (kept->hub_count + count > labeller->capacities[side]) {
        const uint32_t growth =
            3 * (uint64_t)kept->hub_count + count < labeller->room ? 3 * kept->hub_count + count : labeller->room;
        const uint32_t capacity = labeller->capacities[side] = kept->hub_count + growth;
        uint32_t *keys = iso_allocate(&labeller->allocator, capacity, sizeof *keys);
        if (!move_hubs(&labeller->allocator, kept, keys,
                       iso_allocate(&labeller->allocator, capacity, sizeof(double)))) {
            return false;
        }
    }
    if (count > 0) {
        memcpy(kept->keys + kept->hub_count, draft->keys, count * sizeof *kept->keys);
        memcpy(kept->costs + kept->hub_count, draft->costs, count * sizeof *kept->costs);
    }
    kept->labels[rank] = (iso_label){kept->hub_count, draft->label.count, true};
    kept->hub_count += count;
    labeller->room -= count;
    return true;
}

static bool label_batch(Labeller *labeller, uint32_t side, const uint32_t *ranks, uint32_t count) {
    ISO_OMP(parallel for schedule(dynamic, 8) num_threads(count >= MIN_PARALLEL_LABELS ? labeller->threads : 1))
    for (int64_t i = 0; i < count; i++) {
        draft_label(labeller->labels, labeller->kind, labeller->scratches[ISO_THREAD_NUMBER()], side, ranks[i],
                    &labeller->drafts[i]);
    }
    bool kept = true;
    for (uint32_t i = 0; kept && i < count; i++) {
        kept = keep_label(labeller, side, ranks[i], &labeller->drafts[i]);
    }
    return kept;
}

// A node is higher than all that link to it, and the core is highest. Lists the ranks by falling height.
static void sort_by_height(const iso_hierarchy *hierarchy, uint16_t *heights, uint32_t *order) {
    uint32_t starts[HEIGHT_COUNT + 1] = {0};
    for (uint32_t rank = 0; rank < hierarchy->node_count; rank++) {
        for (uint32_t side = 0; rank < hierarchy->core_start && side < iso_side_count(hierarchy); side++) {
            const iso_link_range *range = &hierarchy->sides[side].ranges[rank];
            for (uint32_t link = range->first_link; link < range[1].first_link; link++) {
                uint16_t *height = &heights[hierarchy->sides[side].links[link].node];
                *height = *height > heights[rank] ? *height : (uint16_t)(heights[rank] + 1);
            }
        }
        heights[rank] = rank < hierarchy->core_start ? heights[rank] : HEIGHT_COUNT - 1;
        starts[HEIGHT_COUNT - heights[rank]]++;
    }
    for (uint32_t i = 0; i < HEIGHT_COUNT; i++) {
        starts[i + 1] += starts[i];
    }
    for (uint32_t rank = 0; rank < hierarchy->node_count; rank++) {
        order[starts[HEIGHT_COUNT - 1 - heights[rank]]++] = rank;
    }
}

_Static_assert((int)ISO_MAX_ROUNDS < HEIGHT_COUNT - 1, "a node's height is at most the number of rounds");

static bool label_by_height(Labeller *labeller, iso_arena *temporary) {
    const iso_hierarchy *hierarchy = labeller->labels->hierarchy;
    const uint32_t node_count = hierarchy->node_count;
    uint16_t *heights = iso_arena_zeroed(temporary, node_count, sizeof(uint16_t));
    uint32_t *order = iso_arena_array(temporary, node_count, sizeof(uint32_t));
    bool working = !temporary->failed;
    if (working) {
        sort_by_height(hierarchy, heights, order);
    }
    for (uint32_t first = 0, end = 0; working && first < node_count && labeller->room > 0; first = end) {
        while (end < node_count && end - first < LABEL_BATCH && heights[order[end]] == heights[order[first]]) {
            end++;
        }
        for (uint32_t side = 0; working && side < iso_side_count(hierarchy); side++) {
            working = label_batch(labeller, side, order + first, end - first);
        }
    }
    return working;
}

static bool label_on_threads(iso_labels *labels, iso_hub_kind kind, uint32_t room, const iso_context *context) {
    const uint32_t node_count = labels->hierarchy->node_count;
    iso_arena temporary = {.allocator = context->allocator};
    Labeller labeller = {.labels = labels, .kind = kind, .allocator = context->allocator, .room = room};
    labeller.threads = node_count >= MIN_PARALLEL_LABELS ? context->threads : 1;
    labeller.drafts =
        iso_arena_array(&temporary, node_count < LABEL_BATCH ? node_count : LABEL_BATCH, sizeof(LabelDraft));
    labeller.scratches = iso_arena_zeroed(&temporary, (size_t)labeller.threads, sizeof(iso_hierarchy_scratch *));
    bool working = !temporary.failed;
    for (int32_t thread = 0; working && thread < labeller.threads; thread++) {
        working = iso_hierarchy_create_scratch(labels->hierarchy, context, &labeller.scratches[thread]) == ISO_OK;
    }
    working = working && label_by_height(&labeller, &temporary);
    for (int32_t thread = 0; labeller.scratches != NULL && thread < labeller.threads; thread++) {
        iso_hierarchy_destroy_scratch(labeller.scratches[thread]);
    }
    iso_arena_free(temporary);
    return working;
}

iso_status iso_build_labels(iso_labels *labels, iso_hub_kind kind, uint32_t room, const iso_context *context) {
    const iso_hierarchy *hierarchy = labels->hierarchy;
    const uint32_t side_count = iso_side_count(hierarchy);
    iso_label_set *sets = labels->sets[kind];
    for (uint32_t side = 0; side < side_count; side++) {
        sets[side].labels = iso_arena_zeroed(&labels->arena, hierarchy->node_count, sizeof(iso_label));
    }
    if (!labels->arena.failed && hierarchy->core_costs != NULL && !label_on_threads(labels, kind, room, context)) {
        labels->arena.failed = true;
    }
    for (iso_label_set *set = sets; set < sets + side_count; set++) {
        uint32_t *keys = iso_arena_array(&labels->arena, set->hub_count, sizeof *keys);
        move_hubs(&context->allocator, set, keys, iso_arena_array(&labels->arena, set->hub_count, sizeof(double)));
    }
    sets[ISO_IN] = sets[side_count - 1];
    return labels->arena.failed ? ISO_OUT_OF_MEMORY : ISO_OK;
}
