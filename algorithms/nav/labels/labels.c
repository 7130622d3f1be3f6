// route/labels: hub labels (Abraham, Delling, Goldberg and Werneck, 2012) that end at a table, as in transit node
// routing (Bast, Funke, Sanders and Schultes, 2007).
//
// It starts from a hierarchy with a larger table, and stores for each node where a climb from it would lead: the dozen
// nodes by which it enters the core, and the hubs below the core at which a short path can turn. A query looks up each
// pair of entries, and compares the local hubs only if the ends are near each other. Every shortcut's nodes are stored
// too, so the path is some dozens of copies. Where the memory budget runs out, the lowest nodes go without local hubs,
// and then without entries; a query climbs from them to nodes that have some.
//
// Costs: preparation takes up to about twice as long as a hierarchy's. It keeps at most 1,000 bytes a node by default.
#include "nav/labels/labels.h"
#include "nav/router_variant.h"

// ---- Unpacks shortcuts ahead of time, from the top down. The halves of a shortcut point into its run, so most of the
// lower ones need no room of their own.

typedef struct RunWriter {
    const iso_shortcut *shortcuts;
    uint16_t *lengths; // by shortcut + 1; past ISO_MAX_RUN if it is too long
    iso_run *runs;
    uint32_t *nodes; // NULL while the runs are only being placed
} RunWriter;

// Places a shortcut's nodes at `first`, in the direction of `side`.
static void write_run(const RunWriter *writer, uint32_t shortcut, uint32_t side, uint32_t first) {
    if (shortcut == ISO_NO_SHORTCUT) {
        return;
    }
    iso_run *run = &writer->runs[shortcut + 1];
    if (run->length == ISO_NO_RUN) {
        *run = (iso_run){first, writer->lengths[shortcut + 1], (uint16_t)side};
    } else {
        for (uint32_t i = 0; writer->nodes != NULL && i < run->length; i++) {
            writer->nodes[first + i] = writer->nodes[run->first + (run->side == side ? i : run->length - 1U - i)];
        }
        return;
    }
    const iso_shortcut *parts = &writer->shortcuts[shortcut];
    const uint32_t middle = first + writer->lengths[parts->halves[side] + 1];
    write_run(writer, parts->halves[side], ISO_IN, first);
    write_run(writer, parts->halves[1 - side], ISO_OUT, middle + 1);
    if (writer->nodes != NULL) {
        writer->nodes[middle] = parts->via;
    }
}

// The halves of a shortcut belong to a lower rank, so they are measured before it.
static void measure_runs(const iso_hierarchy *hierarchy, uint16_t *lengths) {
    lengths[0] = 0;
    for (uint32_t rank = 0; rank < hierarchy->node_count; rank++) {
        for (uint32_t side = 0; side < iso_side_count(hierarchy); side++) {
            const iso_link_range *range = &hierarchy->sides[side].ranges[rank];
            for (uint32_t i = range->first_shortcut; i < range[1].first_shortcut; i++) {
                const uint32_t *halves = hierarchy->shortcuts[i].halves;
                const uint32_t length = lengths[halves[0] + 1] + 1U + lengths[halves[1] + 1];
                lengths[i + 1] = (uint16_t)(length <= ISO_MAX_RUN ? length : ISO_MAX_RUN + 1);
            }
        }
    }
}

// Returns how many nodes the runs take.
static uint32_t write_runs(const iso_hierarchy *hierarchy, const RunWriter *writer, uint32_t room) {
    writer->runs[0] = (iso_run){0};
    for (uint32_t i = 0; i < hierarchy->shortcut_count; i++) {
        writer->runs[i + 1] = (iso_run){.length = ISO_NO_RUN};
    }
    uint32_t used = 0;
    for (uint32_t rank = hierarchy->node_count; rank-- > 0;) {
        for (uint32_t side = 0; side < iso_side_count(hierarchy); side++) {
            const iso_link_range *range = &hierarchy->sides[side].ranges[rank];
            for (uint32_t i = range->first_shortcut; i < range[1].first_shortcut; i++) {
                const uint32_t length = writer->lengths[i + 1];
                if (writer->runs[i + 1].length == ISO_NO_RUN && length <= ISO_MAX_RUN && length <= room - used) {
                    write_run(writer, i, ISO_OUT, used);
                    used += length;
                }
            }
        }
    }
    return used;
}

static void build_runs(iso_labels *labels, uint32_t room) {
    iso_hierarchy *hierarchy = &labels->hierarchy;
    const size_t count = (size_t)hierarchy->shortcut_count + 1;
    RunWriter writer = {.shortcuts = hierarchy->shortcuts};
    writer.runs = labels->runs = iso_arena_array(&hierarchy->arena, count, sizeof(iso_run));
    writer.lengths = iso_arena_array(&hierarchy->arena, count, sizeof(uint16_t));
    if (!hierarchy->arena.failed) {
        measure_runs(hierarchy, writer.lengths);
        labels->run_node_count = write_runs(hierarchy, &writer, room);
    }
    writer.nodes = labels->run_nodes = iso_arena_array(&hierarchy->arena, labels->run_node_count, sizeof(uint32_t));
    if (!hierarchy->arena.failed) {
        write_runs(hierarchy, &writer, room);
    }
    iso_arena_release(&hierarchy->arena, writer.lengths);
}

// ---- Labels the nodes from the top down. A node's label is a climb by the labels of its neighbours, less the hubs
// that another leads to as cheaply. Nodes of one height need nothing of each other, so threads draft a batch of them,
// and the drafts are kept in a fixed order.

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
    int32_t threads;
    iso_hierarchy_scratch **scratches; // by thread
    LabelDraft *drafts;                // of one batch
    uint32_t room;                     // hubs that may yet be kept; 0 once a label did not fit
    uint32_t capacities[2];            // of each side's arrays of hubs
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
        const iso_hierarchy *hierarchy = &labels->hierarchy;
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
    const size_t count = iso_select_entries(&labels->hierarchy, climb, side);
    for (size_t i = 0; i < count && i < ISO_MAX_HUBS; i++) {
        add_hub(draft, climb, rank, labels->hierarchy.core_start + climb->entries[i].place);
    }
}

static void draft_local_hubs(const iso_labels *labels, iso_climb *climbs, uint32_t side, uint32_t rank,
                             LabelDraft *draft) {
    const iso_label_set *opposite = &labels->sets[ISO_LOCAL_HUBS][labels->hierarchy.two_way ? side : 1 - side];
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
    const iso_hierarchy *hierarchy = &labels->hierarchy;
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

// Returns false without memory.
static bool resize_hubs(iso_arena *arena, iso_label_set *set, uint32_t capacity) {
    set->keys = iso_arena_resize(arena, set->keys, set->hub_count * sizeof(uint32_t), capacity, sizeof(uint32_t));
    set->costs = iso_arena_resize(arena, set->costs, set->hub_count * sizeof(double), capacity, sizeof(double));
    return !arena->failed;
}

static void keep_label(Labeller *labeller, uint32_t side, uint32_t rank, const LabelDraft *draft) {
    iso_label_set *kept = &labeller->labels->sets[labeller->kind][side];
    const uint32_t count = draft->label.count;
    if (!draft->label.is_kept || count > labeller->room) {
        labeller->room = draft->label.is_kept ? 0 : labeller->room;
        return;
    }
    if (kept->hub_count + count > labeller->capacities[side]) {
        const uint32_t growth =
            3 * (uint64_t)kept->hub_count + count < labeller->room ? 3 * kept->hub_count + count : labeller->room;
        labeller->capacities[side] = kept->hub_count + growth;
        if (!resize_hubs(&labeller->labels->hierarchy.arena, kept, labeller->capacities[side])) {
            return;
        }
    }
    if (count > 0) {
        memcpy(kept->keys + kept->hub_count, draft->keys, count * sizeof *kept->keys);
        memcpy(kept->costs + kept->hub_count, draft->costs, count * sizeof *kept->costs);
    }
    kept->labels[rank] = (iso_label){kept->hub_count, draft->label.count, true};
    kept->hub_count += count;
    labeller->room -= count;
}

static void label_batch(Labeller *labeller, uint32_t side, const uint32_t *ranks, uint32_t count) {
    ISO_OMP(parallel for schedule(dynamic, 8) num_threads(count >= MIN_PARALLEL_LABELS ? labeller->threads : 1))
    for (int64_t i = 0; i < count; i++) {
        draft_label(labeller->labels, labeller->kind, labeller->scratches[ISO_THREAD_NUMBER()], side, ranks[i],
                    &labeller->drafts[i]);
    }
    for (uint32_t i = 0; !labeller->labels->hierarchy.arena.failed && i < count; i++) {
        keep_label(labeller, side, ranks[i], &labeller->drafts[i]);
    }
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

static void label_by_height(iso_labels *labels, iso_hub_kind kind, uint32_t room, const iso_context *context) {
    iso_hierarchy *hierarchy = &labels->hierarchy;
    iso_arena *arena = &hierarchy->arena;
    const uint32_t node_count = hierarchy->node_count;
    iso_arena temporary = {.allocator = context->allocator};
    Labeller labeller = {.labels = labels, .kind = kind, .room = room};
    labeller.threads = node_count >= MIN_PARALLEL_LABELS ? context->threads : 1;
    labeller.drafts =
        iso_arena_array(&temporary, node_count < LABEL_BATCH ? node_count : LABEL_BATCH, sizeof(LabelDraft));
    labeller.scratches = iso_arena_zeroed(&temporary, (size_t)labeller.threads, sizeof(iso_hierarchy_scratch *));
    for (int32_t thread = 0; !temporary.failed && thread < labeller.threads; thread++) {
        labeller.scratches[thread] = iso_scratch_in(hierarchy, &temporary);
    }
    uint16_t *heights = iso_arena_zeroed(&temporary, node_count, sizeof(uint16_t));
    uint32_t *order = iso_arena_array(&temporary, node_count, sizeof(uint32_t));
    arena->failed |= temporary.failed;
    if (!arena->failed) {
        sort_by_height(hierarchy, heights, order);
    }
    for (uint32_t first = 0, end = 0; !arena->failed && first < node_count && labeller.room > 0; first = end) {
        while (end < node_count && end - first < LABEL_BATCH && heights[order[end]] == heights[order[first]]) {
            end++;
        }
        for (uint32_t side = 0; !arena->failed && side < iso_side_count(hierarchy); side++) {
            label_batch(&labeller, side, order + first, end - first);
        }
    }
    iso_arena_free(temporary);
}

static void build_labels(iso_labels *labels, iso_hub_kind kind, uint32_t room, const iso_context *context) {
    iso_hierarchy *hierarchy = &labels->hierarchy;
    const uint32_t side_count = iso_side_count(hierarchy);
    iso_label_set *sets = labels->sets[kind];
    for (uint32_t side = 0; side < side_count; side++) {
        sets[side].labels = iso_arena_zeroed(&hierarchy->arena, hierarchy->node_count, sizeof(iso_label));
    }
    if (hierarchy->core_costs != NULL) {
        label_by_height(labels, kind, room, context);
    }
    for (uint32_t side = 0; side < side_count; side++) {
        resize_hubs(&hierarchy->arena, &sets[side], sets[side].hub_count);
    }
    sets[ISO_IN] = sets[side_count - 1];
}

// ---- Tells most pairs of nodes that they have no local hub in common, like the locality filter of transit node
// routing. A region is a stretch of the K-D tree's order, and so is compact.

enum {
    REGION_COUNT = 64 * ISO_REGION_WORDS
};

_Static_assert(REGION_COUNT <= UINT8_MAX + 1, "a region's number is a byte");

// A node without a label has no local hub but itself and those of the nodes that it links to.
static iso_regions regions_of(const iso_labels *labels, uint32_t side, uint32_t rank, const uint8_t *homes) {
    const iso_hierarchy *hierarchy = &labels->hierarchy;
    const iso_label_set *set = &labels->sets[ISO_LOCAL_HUBS][side];
    const iso_label label = set->labels[rank];
    const iso_hierarchy_side *links = &hierarchy->sides[side];
    iso_regions regions = {{0}};
    iso_set_bit(regions.words, homes[rank]);
    for (size_t i = label.first; i < (size_t)label.first + label.count; i++) {
        iso_set_bit(regions.words, homes[iso_hub_of(set->keys[i])]);
    }
    for (uint32_t i = links->ranges[rank].first_link; !label.is_kept && i < links->ranges[rank + 1].first_link; i++) {
        const iso_regions *above = &labels->regions[side][hierarchy->nodes[links->links[i].node]];
        for (size_t word = 0; word < ISO_REGION_WORDS; word++) {
            regions.words[word] |= above->words[word];
        }
    }
    return regions;
}

static void mark_regions(iso_labels *labels) {
    iso_hierarchy *hierarchy = &labels->hierarchy;
    const iso_snapper *snapper = &hierarchy->snapper;
    const uint32_t side_count = iso_side_count(hierarchy);
    for (uint32_t side = 0; side < side_count; side++) {
        labels->regions[side] = iso_arena_zeroed(&hierarchy->arena, hierarchy->node_count, sizeof(iso_regions));
    }
    labels->regions[ISO_IN] = labels->regions[side_count - 1];
    uint8_t *homes = iso_arena_array(&hierarchy->arena, hierarchy->node_count, 1);
    if (homes == NULL) {
        return;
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
    iso_arena_release(&hierarchy->arena, homes);
}

// ---- The router.

enum {
    DEFAULT_BYTES_PER_NODE = 1000,
    DEFAULT_LEAST_BYTES = 1 << 16,
    DEFAULT_MOST_BYTES = 1 << 30,
    UNSAVED_BYTES = 1 << 13, // structures, and the padding of arrays
    HUB_BYTES = sizeof(uint32_t) + sizeof(double),
};

// How the budget is shared, in bytes a node: the table gets a part of what a bare hierarchy usually leaves.
enum {
    USUAL_BARE_BYTES = 200,
    TABLE_PERCENT = 40,
    MOST_TABLE_BYTES = 500, // more takes longer to fill than it is worth
    RUN_PERCENT = 30,       // of what is left then
};

static double find_cheapest_arc(const iso_network *network) {
    double cheapest = INFINITY;
    for (uint32_t i = 0, count = iso_arc_count(network); i < count; i++) {
        const iso_arc arc = network->arcs[i];
        cheapest = arc.from != arc.to && arc.cost < cheapest ? arc.cost : cheapest;
    }
    return cheapest;
}

// How many items of this size fit in a percentage of what is left of the budget.
static uint32_t items_that_fit(const iso_labels *labels, double budget, double percent, double size) {
    const double left = budget - UNSAVED_BYTES - (double)iso_labels_save(labels, NULL, 0);
    return (uint32_t)fmin(fmax(left * percent / 100 / size, 0), INT32_MAX);
}

iso_status iso_labels_create_with_table(const iso_network *network, double budget, double table,
                                        const iso_context *context, iso_labels **labels) {
    iso_labels *made = iso_object_create(context, sizeof *made);
    iso_status status =
        iso_hierarchy_build(network, (iso_table_budget){.table = table}, context, (iso_hierarchy *)made);
    if (status == ISO_OK) {
        made->cheapest_arc = find_cheapest_arc(network);
        build_runs(made, items_that_fit(made, budget, RUN_PERCENT, sizeof(uint32_t)));
        build_labels(made, ISO_ENTRIES, items_that_fit(made, budget, 100, HUB_BYTES), context);
        build_labels(made, ISO_LOCAL_HUBS, items_that_fit(made, budget, 100, HUB_BYTES), context);
        mark_regions(made);
    }
    *labels = iso_object_finish(made, &status);
    return status;
}

iso_status iso_labels_create_within(const iso_network *network, size_t bytes, const iso_context *context,
                                    iso_labels **labels) {
    const double nodes = network->node_count;
    const double share = ((double)bytes - USUAL_BARE_BYTES * nodes) * TABLE_PERCENT / 100;
    const double table = fmin(fmax(share, ISO_LEAST_TABLE_PER_NODE * nodes), MOST_TABLE_BYTES * nodes);
    return iso_labels_create_with_table(network, (double)bytes, table, context, labels);
}

iso_status iso_labels_create(const iso_network *network, const iso_context *context, iso_labels **labels) {
    const double bytes = (double)DEFAULT_BYTES_PER_NODE * network->node_count;
    return iso_labels_create_within(network, (size_t)fmin(fmax(bytes, DEFAULT_LEAST_BYTES), DEFAULT_MOST_BYTES),
                                    context, labels);
}

void iso_labels_destroy(iso_labels *labels) {
    iso_object_destroy(labels);
}

uint32_t iso_labels_node_count(const iso_labels *labels) {
    return labels->hierarchy.node_count;
}

uint32_t iso_labels_nearest_node(const iso_labels *labels, const iso_location *location) {
    return iso_snapper_nearest(&labels->hierarchy.snapper, location);
}

iso_status iso_labels_create_scratch(const iso_labels *labels, const iso_context *context,
                                     iso_labels_scratch **scratch) {
    iso_status status = ISO_OK;
    iso_labels_scratch *made = iso_object_create(context, sizeof *made);
    if (made != NULL && (made->search = iso_scratch_in(&labels->hierarchy, &made->arena)) != NULL) {
        made->core_hops = made->goal_hops = made->search->hops;
        made->core_hops.items = iso_arena_array(&made->arena, (size_t)made->core_hops.room + 1, sizeof(iso_hop));
        made->goal_hops.items = iso_arena_array(&made->arena, (size_t)made->goal_hops.room + 1, sizeof(iso_hop));
        made->core_costs = iso_arena_array(&made->arena, iso_core_size(&labels->hierarchy), sizeof(double));
    }
    *scratch = iso_object_finish(made, &status);
    return status;
}

void iso_labels_destroy_scratch(iso_labels_scratch *scratch) {
    iso_object_destroy(scratch);
}

void iso_labels_route(const iso_labels *labels, iso_labels_scratch *scratch, const iso_route_query *query,
                      iso_path_order order, iso_path *path) {
    const uint32_t start = iso_labels_nearest_node(labels, &query->from);
    const uint32_t goal = iso_labels_nearest_node(labels, &query->to);
    iso_labels_route_nodes(labels, scratch, start, goal, order, path);
}

ISO_DEFINE_ROUTER(labels, labels, "exact",
                  "hub labels that end at a table, with every shortcut unpacked; the most memory");
