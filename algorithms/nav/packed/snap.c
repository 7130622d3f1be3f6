// snap/packed: an implicit K-D tree over packed arrays (nav/snapper.h), eight boxes or sixteen points at a step.
//
// The search enters the nearest box first and skips those beyond the best node so far. The boxes are tight, so empty
// space costs little. It keeps 18 bytes a node, is built in O(n log n), and typically reads one or two leaves a query.
// After Friedman, Bentley and Finkel (1977), with the wide nodes of ray tracers' bounding volume hierarchies.
#include "common/vector.h"
#include "nav/geometry.h"
#include "nav/kd_points.h"
#include "nav/snapper.h"

// ---- Building

typedef struct Subtree {
    iso_kd_point *points;
    uint32_t count;
    uint32_t first_leaf, root, height;
} Subtree;

static uint32_t divide_up(uint32_t count, uint32_t divisor) {
    return (count + divisor - 1) / divisor;
}

iso_world_tree iso_plan_world(iso_snapper *snapper, uint32_t leaves) {
    const uint32_t first_leaf = snapper->slot_count / ISO_LEAF_SLOTS;
    iso_world_tree tree = {.first_leaf = first_leaf, .end_leaf = first_leaf + leaves, .root = snapper->branch_count};
    for (uint32_t level = leaves; level > 1; tree.height++) {
        level = divide_up(level, ISO_FANOUT);
        snapper->branch_count += level;
    }
    snapper->slot_count += leaves * ISO_LEAF_SLOTS;
    return tree;
}

static void fill_leaf(iso_snapper *snapper, const Subtree *tree) {
    iso_leaf *leaf = &snapper->leaves[tree->first_leaf];
    uint32_t *nodes = &snapper->nodes[tree->first_leaf * ISO_LEAF_SLOTS];
    for (uint32_t i = 0; i < ISO_LEAF_SLOTS; i++) {
        const bool spare = i >= tree->count;
        const iso_kd_point *point = &tree->points[spare ? tree->count - 1 : i];
        uint32_t rank = 0;
        for (uint32_t other = 0; other < tree->count; other++) {
            rank += tree->points[other].node < point->node;
        }
        const uint32_t lane = spare ? i : rank;
        nodes[lane] = spare ? ISO_NO_NODE : point->node;
        for (int axis = 0; axis < 3; axis++) {
            leaf->at[axis][lane] = point->at[axis];
        }
    }
}

// Returns the lowest number of its nodes.
static uint32_t build(iso_snapper *snapper, const Subtree *tree) {
    if (tree->height == 0) {
        fill_leaf(snapper, tree);
        return snapper->nodes[tree->first_leaf * ISO_LEAF_SLOTS];
    }
    const uint32_t height = tree->height - 1;
    const uint32_t run = iso_full_leaves(height) * ISO_LEAF_SLOTS;
    iso_kd_split_into_runs(tree->points, tree->count, run);
    iso_branch *branch = &snapper->branches[tree->root];
    uint32_t lowest = ISO_NO_NODE;
    for (uint32_t lane = 0, done = 0; lane < ISO_FANOUT; lane++) {
        const Subtree child = {.points = tree->points + done,
                               .count = tree->count - done < run ? tree->count - done : run,
                               .first_leaf = tree->first_leaf + lane * iso_full_leaves(height),
                               .root = tree->root + 1 + lane * iso_full_branches(height),
                               .height = height};
        const iso_kd_box box = iso_kd_bounds(child.points, child.count);
        for (int axis = 0; axis < 3; axis++) {
            branch->low[axis][lane] = box.low[axis];
            branch->high[axis][lane] = box.high[axis];
        }
        const uint32_t node = child.count > 0 ? build(snapper, &child) : ISO_NO_NODE;
        snapper->lowest_nodes[tree->root * ISO_FANOUT + lane] = node;
        lowest = node < lowest ? node : lowest;
        done += child.count;
    }
    return lowest;
}

static void lay_out(const iso_network *network, iso_arena *arena, iso_snapper *snapper) {
    snapper->world_count = network->world_count;
    snapper->worlds = iso_arena_array(arena, network->world_count, sizeof(iso_world_tree));
    for (uint32_t world = 0; !arena->failed && world < network->world_count; world++) {
        const uint32_t nodes = network->world_starts[world + 1] - network->world_starts[world];
        snapper->worlds[world] = iso_plan_world(snapper, divide_up(nodes, ISO_LEAF_SLOTS));
    }
    snapper->branches = iso_arena_array(arena, snapper->branch_count, sizeof(iso_branch));
    snapper->leaves = iso_arena_array(arena, snapper->slot_count / ISO_LEAF_SLOTS, sizeof(iso_leaf));
    snapper->nodes = iso_arena_array(arena, snapper->slot_count, sizeof(uint32_t));
    snapper->lowest_nodes = iso_arena_array(arena, snapper->branch_count, ISO_FANOUT * sizeof(uint32_t));
}

iso_status iso_snapper_build(const iso_network *network, iso_cpu cpu, iso_arena *arena, iso_snapper *snapper) {
    iso_kd_point *points = NULL;
    const iso_status status = iso_kd_points_create(network, &arena->allocator, &points);
    if (status != ISO_OK) {
        return status;
    }
    snapper->cpu = cpu;
    lay_out(network, arena, snapper);
    for (uint32_t world = 0; !arena->failed && world < network->world_count; world++) {
        const iso_world_tree *tree = &snapper->worlds[world];
        const uint32_t first = network->world_starts[world];
        const uint32_t count = network->world_starts[world + 1] - first;
        if (count > 0) {
            build(snapper, &(Subtree){points + first, count, tree->first_leaf, tree->root, tree->height});
        }
    }
    iso_release(&arena->allocator, points);
    return arena->failed ? ISO_OUT_OF_MEMORY : ISO_OK;
}

iso_status iso_snapper_create(const iso_network *network, const iso_context *context, iso_snapper **snapper) {
    iso_snapper *made = iso_object_create(context, sizeof *made);
    iso_status status = made != NULL ? iso_snapper_build(network, context->cpu, &made->arena, made) : ISO_OUT_OF_MEMORY;
    *snapper = iso_object_finish(made, &status);
    return status;
}

void iso_snapper_destroy(iso_snapper *snapper) {
    iso_object_destroy(snapper);
}

// ---- Searching

// Squared distances are compared by their bits, which floats that are not negative allow. A box's key has its lane in
// the lowest bits: one minimum then finds both, and without them it is still a lower bound.
enum {
    LANE_MASK = ISO_FANOUT - 1,
    INFINITE_BITS = 0x7f800000,
    MAX_TIED_LEAVES = 4, // before the search among ties takes over
};

typedef struct BoxKeys {
    alignas(32) uint32_t lanes[ISO_FANOUT];
} BoxKeys;

typedef struct Nearest {
    uint32_t distance, slot;
} Nearest;

typedef struct Visit {
    BoxKeys keys;
    uint32_t branch, first_leaf;
} Visit;

static inline uint32_t bits_of(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float gap(float low, float high, float value) {
    const float above_low = low > value ? low : value;
    return (high < above_low ? high : above_low) - value;
}

static inline uint32_t measure_box(const iso_branch *branch, uint32_t lane, iso_vec3 to) {
    return bits_of(iso_squared_length(gap(branch->low[0][lane], branch->high[0][lane], to.x),
                                      gap(branch->low[1][lane], branch->high[1][lane], to.y),
                                      gap(branch->low[2][lane], branch->high[2][lane], to.z)));
}

static inline void measure_boxes_portable(const iso_branch *branch, iso_vec3 to, BoxKeys *restrict keys) {
    for (uint32_t lane = 0; lane < ISO_FANOUT; lane++) {
        keys->lanes[lane] = (measure_box(branch, lane, to) & ~(uint32_t)LANE_MASK) | lane;
    }
}

// Returns the least key and replaces it with UINT32_MAX.
static inline uint32_t take_least_portable(BoxKeys *keys) {
    uint32_t least = UINT32_MAX;
    for (uint32_t lane = 0; lane < ISO_FANOUT; lane++) {
        least = keys->lanes[lane] < least ? keys->lanes[lane] : least;
    }
    keys->lanes[least & LANE_MASK] = UINT32_MAX;
    return least;
}

// The slot counts from the start of the leaf.
static inline Nearest search_leaf_portable(const iso_leaf *leaf, iso_vec3 to) {
    float distances[ISO_LEAF_SLOTS];
    for (uint32_t lane = 0; lane < ISO_LEAF_SLOTS; lane++) {
        distances[lane] = iso_squared_distance((iso_vec3){leaf->at[0][lane], leaf->at[1][lane], leaf->at[2][lane]}, to);
    }
    uint64_t least = UINT64_MAX;
    for (uint32_t lane = 0; lane < ISO_LEAF_SLOTS; lane++) {
        const uint64_t key = (uint64_t)bits_of(distances[lane]) << 32 | lane;
        least = key < least ? key : least;
    }
    return (Nearest){(uint32_t)(least >> 32), (uint32_t)least};
}

#define ISO_KERNELS "nav/packed/snap_vectors.h"
#include "common/each_width.h"

// Returns whether the leaf tied with the best so far.
static ISO_ALWAYS_INLINE bool consider_leaf(const iso_snapper *snapper, uint32_t leaf, iso_vec3 to, iso_cpu cpu,
                                            Nearest *best) {
    Nearest found = ISO_FOR_CPU(cpu, search_leaf)(&snapper->leaves[leaf], to);
    found.slot += leaf * ISO_LEAF_SLOTS;
    if (found.distance == best->distance) {
        if (best->slot == ISO_NO_NODE || snapper->nodes[found.slot] < snapper->nodes[best->slot]) {
            *best = found;
        }
        return true;
    }
    best->slot = found.distance < best->distance ? found.slot : best->slot;
    best->distance = found.distance < best->distance ? found.distance : best->distance;
    return false;
}

static void search_among_ties(const iso_snapper *snapper, iso_world_tree tree, iso_vec3 to, Nearest *best);

static ISO_ALWAYS_INLINE void search_tree(iso_cpu cpu, const iso_snapper *snapper, const iso_world_tree *tree,
                                          iso_vec3 to, uint32_t *slot) {
    Nearest best = {INFINITE_BITS, ISO_NO_NODE};
    if (tree->height == 0) {
        consider_leaf(snapper, tree->first_leaf, to, cpu, &best);
        *slot = best.slot;
        return;
    }
    Visit visits[ISO_MAX_TREE_HEIGHT]; // by the height of the branch's subtrees
    uint32_t height = tree->height - 1;
    uint32_t tied_leaves = 0;
    visits[height].branch = tree->root;
    visits[height].first_leaf = tree->first_leaf;
    ISO_FOR_CPU(cpu, measure_boxes)(&snapper->branches[tree->root], to, &visits[height].keys);
    while (height < tree->height) {
        Visit *visit = &visits[height];
        const uint32_t key = ISO_FOR_CPU(cpu, take_least)(&visit->keys);
        const uint32_t lane = key & LANE_MASK;
        const uint32_t first_leaf = visit->first_leaf + lane * iso_full_leaves(height);
        // An unused lane is infinitely far, and so comes after all the others.
        if (key - lane > best.distance || first_leaf >= tree->end_leaf) {
            height++;
        } else if (height == 0) {
            if (consider_leaf(snapper, first_leaf, to, cpu, &best) && ++tied_leaves == MAX_TIED_LEAVES) {
                Nearest found = best;
                search_among_ties(snapper, *tree, to, &found);
                *slot = found.slot;
                return;
            }
        } else {
            Visit *child = visit - 1;
            child->branch = visit->branch + 1 + lane * iso_full_branches(height);
            child->first_leaf = first_leaf;
            ISO_FOR_CPU(cpu, measure_boxes)(&snapper->branches[child->branch], to, &child->keys);
            height--;
        }
    }
    *slot = best.slot;
}

ISO_COMPILE_FOR_EACH_CPU(search_tree,
                         (const iso_snapper *snapper, const iso_world_tree *tree, iso_vec3 to, uint32_t *slot), snapper,
                         tree, to, slot)

// Where nodes share a position, or are so far away that their distances round alike, no box is beyond the best node.
// This slower search orders boxes as the answer is ordered: by distance, and then by node number.
static ISO_NEVER_INLINE void search_among_ties(const iso_snapper *snapper, iso_world_tree tree, iso_vec3 to,
                                               Nearest *best) {
    if (tree.height == 0) {
        consider_leaf(snapper, tree.first_leaf, to, ISO_CPU_PORTABLE, best);
        return;
    }
    uint64_t keys[ISO_FANOUT];
    for (uint32_t lane = 0; lane < ISO_FANOUT; lane++) {
        keys[lane] = (uint64_t)measure_box(&snapper->branches[tree.root], lane, to) << 32 |
                     snapper->lowest_nodes[tree.root * ISO_FANOUT + lane];
    }
    for (;;) {
        uint32_t lane = 0;
        for (uint32_t other = 1; other < ISO_FANOUT; other++) {
            lane = keys[other] < keys[lane] ? other : lane;
        }
        const iso_world_tree child = {.first_leaf = tree.first_leaf + lane * iso_full_leaves(tree.height - 1),
                                      .end_leaf = tree.end_leaf,
                                      .root = tree.root + 1 + lane * iso_full_branches(tree.height - 1),
                                      .height = tree.height - 1};
        if (keys[lane] >= ((uint64_t)best->distance << 32 | snapper->nodes[best->slot]) ||
            child.first_leaf >= tree.end_leaf) {
            return;
        }
        keys[lane] = UINT64_MAX;
        search_among_ties(snapper, child, to, best);
    }
}

uint32_t iso_snapper_nearest_slot(const iso_snapper *snapper, const iso_location *location) {
    if (location->world >= snapper->world_count) {
        return ISO_NO_NODE;
    }
    const iso_world_tree *tree = &snapper->worlds[location->world];
    if (tree->first_leaf == tree->end_leaf) {
        return ISO_NO_NODE;
    }
    uint32_t slot = ISO_NO_NODE;
    ISO_FOR_CPU(snapper->cpu, search_tree)(snapper, tree, location->position, &slot);
    return slot;
}

uint32_t iso_snapper_nearest(const iso_snapper *snapper, const iso_location *location) {
    const uint32_t slot = iso_snapper_nearest_slot(snapper, location);
    return slot == ISO_NO_NODE ? ISO_NO_NODE : snapper->nodes[slot];
}

static iso_status prepare(const void *input, const iso_context *context, void **state) {
    iso_snapper *snapper = NULL;
    const iso_status status = iso_snapper_create(input, context, &snapper);
    *state = snapper;
    return status;
}

static uint32_t snap(const void *state, void *scratch, const iso_location *location) {
    (void)scratch;
    return iso_snapper_nearest(state, location);
}

const iso_variant iso_snap_packed_variant = {
    .problem = "snap",
    .name = "packed",
    .contract = "exact",
    .summary = "an implicit K-D tree over packed arrays, searched with vectors",
    .calls = &(const iso_snap_calls){snap},
    .prepare = prepare,
    .release = iso_object_destroy,
};
