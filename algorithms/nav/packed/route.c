// route/packed: the hybrid search of node-tree on packed arrays, whose nodes are those of nav/snapper.h.
//
// Nodes are renumbered in the order of the K-D tree, so a search front touches few cache lines, and a world is a range
// of slots. It keeps 22 bytes a node, 3 to 6 an arc and 8 for each distinct cost.
#include "nav/best_first.h"
#include "nav/geometry.h"
#include "nav/router_variant.h"
#include "nav/snapper.h"

// ---- The packed layout of the arcs, between the slots of a snapper. Nothing is rounded: each distinct cost is stored
// once, and an arc is its target and the index of its cost, in as few bytes as hold both.

typedef struct iso_packed_arcs {
    uint32_t *starts; // slot s has the records from starts[s] up to starts[s + 1]
    uint8_t *records; // little-endian, the target in the low bits; padded, so that eight bytes can always be read
    double *costs;    // in order of first use, which keeps a region's costs together
    uint32_t record_bytes, target_bits, cost_bits;
} iso_packed_arcs;

// The distinct costs, with an open-addressed hash table of their indices.
typedef struct Dictionary {
    iso_arena arena;
    double *costs;     // room for half as many as there are buckets
    uint32_t *buckets; // an index plus one, or 0
    uint32_t count, bucket_bits;
} Dictionary;

// The bucket that has the cost, or else the free one for it.
static uint32_t *dictionary_bucket(const Dictionary *dictionary, double cost) {
    uint64_t bits = 0;
    memcpy(&bits, &cost, sizeof bits);
    const uint64_t mask = (UINT64_C(1) << dictionary->bucket_bits) - 1;
    uint64_t at = ((bits ^ bits >> 32) * UINT64_C(0x9e3779b97f4a7c15)) >> (64 - dictionary->bucket_bits);
    while (dictionary->buckets[at] != 0 && dictionary->costs[dictionary->buckets[at] - 1] != cost) {
        at = (at + 1) & mask;
    }
    return &dictionary->buckets[at];
}

// Returns false without memory.
static bool dictionary_grow(Dictionary *dictionary) {
    iso_arena *arena = &dictionary->arena;
    const size_t size = (size_t)1 << ++dictionary->bucket_bits;
    iso_arena_release(arena, dictionary->buckets);
    dictionary->costs =
        iso_arena_resize(arena, dictionary->costs, dictionary->count * sizeof(double), size / 2, sizeof(double));
    dictionary->buckets = iso_arena_zeroed(arena, size, sizeof(uint32_t));
    for (uint32_t i = 0; !arena->failed && i < dictionary->count; i++) {
        *dictionary_bucket(dictionary, dictionary->costs[i]) = i + 1;
    }
    return !arena->failed;
}

// Lays out the slots' ranges of arcs, and gives each arc the index of its cost.
static void index_costs(iso_packed_arcs *arcs, const iso_network *network, const iso_snapper *snapper,
                        Dictionary *dictionary, uint32_t *cost_indices) {
    for (uint32_t slot = 0, count = 0; slot < snapper->slot_count; arcs->starts[++slot] = count) {
        const uint32_t node = snapper->nodes[slot];
        if (node == ISO_NO_NODE) {
            continue;
        }
        for (uint32_t arc = network->arc_starts[node]; arc < network->arc_starts[node + 1]; arc++) {
            if (dictionary->count == ((size_t)1 << dictionary->bucket_bits) / 2 && !dictionary_grow(dictionary)) {
                return;
            }
            uint32_t *bucket = dictionary_bucket(dictionary, network->arcs[arc].cost);
            if (*bucket == 0) {
                dictionary->costs[dictionary->count++] = network->arcs[arc].cost;
                *bucket = dictionary->count;
            }
            cost_indices[count++] = *bucket - 1;
        }
    }
}

static uint32_t bits_to_tell_apart(uint32_t count) {
    return count > 1 ? (uint32_t)iso_highest_bit(count - 1) + 1 : 1;
}

static void write_records(iso_packed_arcs *arcs, const iso_network *network, const iso_snapper *snapper,
                          const uint32_t *cost_indices, uint32_t *slots) {
    for (uint32_t slot = 0; slot < snapper->slot_count; slot++) {
        if (snapper->nodes[slot] != ISO_NO_NODE) {
            slots[snapper->nodes[slot]] = slot;
        }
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
}

static void pack_arcs(iso_packed_arcs *arcs, const iso_network *network, const iso_snapper *snapper, iso_arena *arena) {
    const size_t arc_count = iso_arc_count(network);
    arcs->starts = iso_arena_zeroed(arena, (size_t)snapper->slot_count + 1, sizeof(uint32_t));
    uint32_t *cost_indices = iso_arena_array(arena, arc_count, sizeof *cost_indices);
    Dictionary dictionary = {.arena.allocator = arena->allocator};
    if (!arena->failed) {
        index_costs(arcs, network, snapper, &dictionary, cost_indices);
    }
    arena->failed |= dictionary.arena.failed;
    arcs->costs = iso_arena_copy(arena, dictionary.costs, dictionary.count, sizeof(double));
    iso_arena_free(dictionary.arena);
    arcs->cost_bits = bits_to_tell_apart(dictionary.count);
    arcs->target_bits = bits_to_tell_apart(snapper->slot_count);
    arcs->record_bytes = (arcs->target_bits + arcs->cost_bits + 7) / 8;
    arcs->records = iso_arena_zeroed(arena, arc_count + sizeof(uint64_t), arcs->record_bytes);
    uint32_t *slots = iso_arena_array(arena, network->node_count, sizeof *slots);
    if (!arena->failed) {
        write_records(arcs, network, snapper, cost_indices, slots);
    }
    iso_arena_release(arena, slots);
    iso_arena_release(arena, cost_indices);
}

// ---- The search.

struct iso_hybrid {
    iso_arena arena;
    iso_snapper snapper;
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
        const uint64_t record = iso_load_little_64(at); // with bits of the next ones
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
    const iso_snapper *snapper = &router->snapper;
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
    iso_hybrid *made = iso_object_create(context, sizeof *made);
    iso_status status =
        made != NULL ? iso_router_begin(network, context->cpu, &made->arena, &made->snapper) : ISO_OUT_OF_MEMORY;
    if (status == ISO_OK) {
        pack_arcs(&made->arcs, network, &made->snapper, &made->arena);
    }
    *router = iso_object_finish(made, &status);
    return status;
}

void iso_hybrid_destroy(iso_hybrid *router) {
    iso_object_destroy(router);
}

// An iso_hybrid_scratch is an iso_best_first under a public name.
iso_status iso_hybrid_create_scratch(const iso_hybrid *router, const iso_context *context,
                                     iso_hybrid_scratch **scratch) {
    void *search = NULL;
    const iso_status status = iso_best_create_scratch(router->snapper.slot_count, 0, context, &search);
    *scratch = search;
    return status;
}

void iso_hybrid_destroy_scratch(iso_hybrid_scratch *scratch) {
    iso_object_destroy(scratch);
}

ISO_DEFINE_ROUTER(packed, hybrid, "hybrid",
                  "the search of node-tree on packed arrays, with narrow indices and a dictionary of costs");
