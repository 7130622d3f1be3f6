// route/packed: the hybrid search of node-tree on packed arrays, whose nodes are those of nav/snapper.h.
//
// Nodes are renumbered in the order of the K-D tree, so a search front touches few cache lines, and a world is a range
// of slots. It keeps 22 bytes a node, 3 to 6 an arc and 8 for each distinct cost.
#include "common/allocate.h"
#include "nav/best_first.h"
#include "nav/geometry.h"
#include "nav/network.h"
#include "nav/snapper.h"

// ---- The packed layout of the arcs, between the slots of a snapper. Nothing is rounded: each distinct cost is stored
// once, and an arc is its target and the index of its cost, in as few bytes as hold both.

typedef struct iso_packed_arcs {
    uint32_t *starts; // slot s has the records from starts[s] up to starts[s + 1]
    uint8_t *records; // little-endian, the target in the low bits; padded, so that eight bytes can always be read
    double *costs;    // in order of first use, which keeps a region's costs together
    uint32_t record_bytes, target_bits, cost_bits;
} iso_packed_arcs;

// Compilers make one load of this. The bits above the record's own belong to the next.
static inline uint64_t iso_read_record(const uint8_t *at) {
    return (uint64_t)at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 | (uint64_t)at[3] << 24 |
           (uint64_t)at[4] << 32 | (uint64_t)at[5] << 40 | (uint64_t)at[6] << 48 | (uint64_t)at[7] << 56;
}

// The distinct costs, with an open-addressed hash table of their indices.
typedef struct Dictionary {
    const iso_allocator *allocator;
    double *costs;     // room for half as many as there are buckets
    uint32_t *buckets; // an index plus one, or 0
    uint32_t count, bucket_bits;
} Dictionary;

static void dictionary_release(Dictionary *dictionary) {
    iso_release(dictionary->allocator, dictionary->buckets);
    iso_release(dictionary->allocator, dictionary->costs);
}

// Adds the cost if it is new, for which there must be room.
static uint32_t dictionary_index(Dictionary *dictionary, double cost) {
    uint64_t bits = 0;
    memcpy(&bits, &cost, sizeof bits);
    const uint64_t mask = (UINT64_C(1) << dictionary->bucket_bits) - 1;
    uint64_t at = ((bits ^ bits >> 32) * UINT64_C(0x9e3779b97f4a7c15)) >> (64 - dictionary->bucket_bits);
    while (dictionary->buckets[at] != 0 && dictionary->costs[dictionary->buckets[at] - 1] != cost) {
        at = (at + 1) & mask;
    }
    if (dictionary->buckets[at] == 0) {
        dictionary->costs[dictionary->count++] = cost;
        dictionary->buckets[at] = dictionary->count;
    }
    return dictionary->buckets[at] - 1;
}

static bool dictionary_make_room(Dictionary *dictionary) {
    if (dictionary->count < ((size_t)1 << dictionary->bucket_bits) / 2) {
        return true;
    }
    Dictionary old = *dictionary;
    const size_t buckets = (size_t)1 << ++dictionary->bucket_bits;
    dictionary->count = 0;
    dictionary->costs = iso_allocate(dictionary->allocator, buckets / 2, sizeof(double));
    dictionary->buckets = iso_allocate_zeroed(dictionary->allocator, buckets, sizeof(uint32_t));
    const bool ok = dictionary->costs != NULL && dictionary->buckets != NULL;
    for (uint32_t i = 0; ok && i < old.count; i++) {
        dictionary_index(dictionary, old.costs[i]);
    }
    dictionary_release(&old);
    return ok;
}

// Lays out the slots' ranges of arcs, and gives each arc the index of its cost.
static bool index_costs(iso_packed_arcs *arcs, const iso_network *network, const iso_snapper *snapper,
                        Dictionary *dictionary, uint32_t *cost_indices) {
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < snapper->slot_count; slot++) {
        const uint32_t node = snapper->nodes[slot];
        arcs->starts[slot] = count;
        if (node == ISO_NO_NODE) {
            continue;
        }
        for (uint32_t arc = network->arc_starts[node]; arc < network->arc_starts[node + 1]; arc++) {
            if (!dictionary_make_room(dictionary)) {
                return false;
            }
            cost_indices[count++] = dictionary_index(dictionary, network->arcs[arc].cost);
        }
    }
    arcs->starts[snapper->slot_count] = count;
    return true;
}

static uint32_t bits_to_tell_apart(uint32_t count) {
    return count > 1 ? (uint32_t)iso_highest_bit(count - 1) + 1 : 1;
}

static bool keep_costs(iso_packed_arcs *arcs, const Dictionary *dictionary) {
    arcs->cost_bits = bits_to_tell_apart(dictionary->count);
    arcs->costs = iso_allocate(dictionary->allocator, dictionary->count, sizeof(double));
    for (uint32_t i = 0; arcs->costs != NULL && i < dictionary->count; i++) {
        arcs->costs[i] = dictionary->costs[i];
    }
    return arcs->costs != NULL;
}

static uint32_t *slots_by_node(const iso_snapper *snapper, uint32_t node_count) {
    uint32_t *slots = iso_allocate(&snapper->allocator, node_count, sizeof *slots);
    for (uint32_t slot = 0; slots != NULL && slot < snapper->slot_count; slot++) {
        if (snapper->nodes[slot] != ISO_NO_NODE) {
            slots[snapper->nodes[slot]] = slot;
        }
    }
    return slots;
}

static bool write_records(iso_packed_arcs *arcs, const iso_network *network, const iso_snapper *snapper,
                          const uint32_t *cost_indices) {
    arcs->target_bits = bits_to_tell_apart(snapper->slot_count);
    arcs->record_bytes = (arcs->target_bits + arcs->cost_bits + 7) / 8;
    arcs->records =
        iso_allocate_zeroed(&snapper->allocator, iso_arc_count(network) + sizeof(uint64_t), arcs->record_bytes);
    uint32_t *slots = arcs->records != NULL ? slots_by_node(snapper, network->node_count) : NULL;
    if (slots == NULL) {
        return false;
    }
    uint8_t *out = arcs->records;
    for (uint32_t slot = 0; slot < snapper->slot_count; slot++) {
        const uint32_t first = arcs->starts[slot];
        for (uint32_t i = first; i < arcs->starts[slot + 1]; i++) {
            const iso_arc *arc = &network->arcs[network->arc_starts[snapper->nodes[slot]] + (i - first)];
            const uint64_t record = slots[arc->to] | (uint64_t)cost_indices[i] << arcs->target_bits;
            for (uint32_t byte = 0; byte < arcs->record_bytes; byte++) {
                *out++ = (uint8_t)(record >> (8 * byte));
            }
        }
    }
    iso_release(&snapper->allocator, slots);
    return true;
}

// Release the arcs after a failure too.
static bool iso_pack_arcs(iso_packed_arcs *arcs, const iso_network *network, const iso_snapper *snapper) {
    const iso_allocator *allocator = &snapper->allocator;
    *arcs = (iso_packed_arcs){.starts = iso_allocate(allocator, snapper->slot_count + (size_t)1, sizeof(uint32_t))};
    uint32_t *cost_indices = iso_allocate(allocator, iso_arc_count(network), sizeof *cost_indices);
    Dictionary dictionary = {.allocator = allocator};
    bool ok = arcs->starts != NULL && cost_indices != NULL &&
              index_costs(arcs, network, snapper, &dictionary, cost_indices) && keep_costs(arcs, &dictionary);
    dictionary_release(&dictionary);
    ok = ok && write_records(arcs, network, snapper, cost_indices);
    iso_release(allocator, cost_indices);
    return ok;
}

static void iso_release_packed_arcs(iso_packed_arcs *arcs, const iso_allocator *allocator) {
    iso_release(allocator, arcs->costs);
    iso_release(allocator, arcs->records);
    iso_release(allocator, arcs->starts);
}

// ---- The search.

struct iso_hybrid {
    iso_allocator allocator;
    iso_snapper *snapper;
    iso_packed_arcs arcs;
};

// The network as one query sees it.
typedef struct Graph {
    const iso_snapper *snapper;
    iso_packed_arcs arcs;
    uint64_t target_mask, cost_mask;
    iso_vec3 goal;
    uint32_t first_slot, slot_count; // of the goal's world
} Graph;

static inline void expand(iso_best_first *search, uint32_t slot, const void *user) {
    const Graph *graph = user;
    const iso_packed_arcs *arcs = &graph->arcs;
    const double here = search->labels[slot].cost;
    const size_t step = arcs->record_bytes;
    const uint8_t *end = arcs->records + arcs->starts[slot + 1] * step;
    for (const uint8_t *at = arcs->records + arcs->starts[slot] * step; at < end; at += step) {
        const uint64_t record = iso_read_record(at);
        const uint32_t next = (uint32_t)(record & graph->target_mask);
        const double cost = here + arcs->costs[record >> arcs->target_bits & graph->cost_mask];
        if (iso_best_improves(search, next, cost)) {
            const bool in_goal_world = next - graph->first_slot < graph->slot_count;
            const float estimate =
                in_goal_world ? iso_distance(iso_slot_position(graph->snapper, next), graph->goal) : 0;
            iso_best_reach(search, slot, cost, (iso_best_entry){cost + estimate, graph->snapper->nodes[next], next});
        }
    }
}

void iso_hybrid_route(const iso_hybrid *router, iso_hybrid_scratch *scratch, const iso_route_query *query,
                      iso_path_order order, iso_path *path) {
    const iso_snapper *snapper = router->snapper;
    const uint32_t start = iso_snapper_nearest_slot(snapper, &query->from);
    const uint32_t goal = iso_snapper_nearest_slot(snapper, &query->to);
    iso_clear_path(path);
    if (start == ISO_NO_NODE || goal == ISO_NO_NODE) {
        return;
    }
    const iso_world_tree *world = &snapper->worlds[query->to.world];
    const Graph graph = {.snapper = snapper,
                         .arcs = router->arcs,
                         .target_mask = (UINT64_C(1) << router->arcs.target_bits) - 1,
                         .cost_mask = (UINT64_C(1) << router->arcs.cost_bits) - 1,
                         .goal = iso_slot_position(snapper, goal),
                         .first_slot = world->first_leaf * ISO_LEAF_SLOTS,
                         .slot_count = (world->end_leaf - world->first_leaf) * ISO_LEAF_SLOTS};
    iso_best_run((iso_best_first *)scratch, start, goal, expand, &graph, path);
    for (uint32_t i = 0; i < path->length; i++) {
        path->nodes[i] = snapper->nodes[path->nodes[i]];
    }
    if (order == ISO_GOAL_FIRST) {
        iso_reverse_path(path);
    }
}

iso_status iso_hybrid_create(const iso_network *network, const iso_context *context, iso_hybrid **router) {
    *router = NULL;
    iso_hybrid *made = iso_allocate_zeroed(&context->allocator, 1, sizeof *made);
    if (made == NULL) {
        return ISO_OUT_OF_MEMORY;
    }
    made->allocator = context->allocator;
    iso_status status = iso_snapper_create(network, context, &made->snapper);
    if (status == ISO_OK && !iso_arcs_are_valid(network)) {
        status = ISO_INVALID_ARGUMENT;
    }
    if (status == ISO_OK && !iso_pack_arcs(&made->arcs, network, made->snapper)) {
        status = ISO_OUT_OF_MEMORY;
    }
    if (status != ISO_OK) {
        iso_hybrid_destroy(made);
        return status;
    }
    *router = made;
    return ISO_OK;
}

void iso_hybrid_destroy(iso_hybrid *router) {
    if (router != NULL) {
        const iso_allocator allocator = router->allocator;
        iso_release_packed_arcs(&router->arcs, &allocator);
        iso_snapper_destroy(router->snapper);
        iso_release(&allocator, router);
    }
}

static iso_status create_scratch(const void *state, const iso_context *context, void **scratch) {
    const iso_hybrid *router = state;
    return iso_best_create_scratch(router->snapper->slot_count, 0, context, scratch);
}

// An iso_hybrid_scratch is an iso_best_first under a public name.
iso_status iso_hybrid_create_scratch(const iso_hybrid *router, const iso_context *context,
                                     iso_hybrid_scratch **scratch) {
    void *search = NULL;
    const iso_status status = create_scratch(router, context, &search);
    *scratch = search;
    return status;
}

void iso_hybrid_destroy_scratch(iso_hybrid_scratch *scratch) {
    if (scratch != NULL) {
        iso_best_release_scratch(scratch);
    }
}

static iso_status prepare(const void *input, const iso_context *context, void **state) {
    iso_hybrid *router = NULL;
    const iso_status status = iso_hybrid_create(input, context, &router);
    *state = router;
    return status;
}

static void release(void *state) {
    iso_hybrid_destroy(state);
}

static void route(const void *state, void *scratch, const iso_route_query *query, iso_path *path) {
    iso_hybrid_route(state, scratch, query, ISO_START_FIRST, path);
}

const iso_variant iso_route_packed_variant = {
    .problem = "route",
    .name = "packed",
    .contract = "hybrid",
    .summary = "the search of node-tree on packed arrays, with narrow indices and a dictionary of costs",
    .calls = &(const iso_route_calls){route},
    .prepare = prepare,
    .release = release,
    .create_scratch = create_scratch,
    .release_scratch = iso_best_release_scratch,
};
