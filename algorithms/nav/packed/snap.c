// snap/packed: an implicit K-D tree over packed arrays (nav/snapper.h), eight boxes or sixteen points at a step.
//
// The search enters the nearest box first and skips those beyond the best node so far. The boxes are tight, so empty
// space costs little. It keeps 18 bytes a node, is built in O(n log n), and typically reads one or two leaves a query.
// After Friedman, Bentley and Finkel (1977), with the wide nodes of ray tracers' bounding volume hierarchies.
#include "common/platform.h"
#include "nav/geometry.h"
#include "nav/snapper.h"

#include <stdalign.h>
#include <string.h>

// Squared distances are compared by their bits, which floats that are not negative allow. A box's key has its lane in
// the lowest bits: one minimum then finds both, and without them it is still a lower bound.
enum {
    LANE_MASK = ISO_FANOUT - 1,
    INFINITE_BITS = 0x7f800000,
};

enum {
    MAX_TIED_LEAVES = 4
};

typedef struct BoxKeys {
    alignas(32) uint32_t lanes[ISO_FANOUT];
} BoxKeys;

typedef struct Nearest {
    uint32_t distance, slot;
} Nearest;

typedef struct Kernels {
    void (*measure_boxes)(const iso_branch *branch, iso_vec3 to, BoxKeys *keys);
    // Returns the least key and replaces it with UINT32_MAX.
    uint32_t (*take_least)(BoxKeys *keys);
    // The slot counts from the start of the leaf.
    Nearest (*search_leaf)(const iso_leaf *leaf, iso_vec3 to);
} Kernels;

typedef struct Visit {
    BoxKeys keys;
    uint32_t branch, first_leaf;
} Visit;

// Returns whether the leaf tied with the best so far.
static ISO_ALWAYS_INLINE bool consider_leaf(const iso_snapper *snapper, uint32_t leaf, iso_vec3 to, Kernels kernels,
                                            Nearest *best) {
    Nearest found = kernels.search_leaf(&snapper->leaves[leaf], to);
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

static ISO_ALWAYS_INLINE uint32_t search(const iso_snapper *snapper, const iso_world_tree *tree, iso_vec3 to,
                                         Kernels kernels) {
    Nearest best = {INFINITE_BITS, ISO_NO_NODE};
    if (tree->height == 0) {
        consider_leaf(snapper, tree->first_leaf, to, kernels, &best);
        return best.slot;
    }
    Visit visits[ISO_MAX_TREE_HEIGHT]; // by the height of the branch's subtrees
    uint32_t height = tree->height - 1;
    uint32_t tied_leaves = 0;
    visits[height].branch = tree->root;
    visits[height].first_leaf = tree->first_leaf;
    kernels.measure_boxes(&snapper->branches[tree->root], to, &visits[height].keys);
    while (height < tree->height) {
        Visit *visit = &visits[height];
        const uint32_t key = kernels.take_least(&visit->keys);
        const uint32_t lane = key & LANE_MASK;
        const uint32_t first_leaf = visit->first_leaf + lane * iso_full_leaves(height);
        // An unused lane is infinitely far, and so comes after all the others.
        if (key - lane > best.distance || first_leaf >= tree->end_leaf) {
            height++;
        } else if (height == 0) {
            if (consider_leaf(snapper, first_leaf, to, kernels, &best) && ++tied_leaves == MAX_TIED_LEAVES) {
                Nearest found = best;
                search_among_ties(snapper, *tree, to, &found);
                return found.slot;
            }
        } else {
            Visit *child = visit - 1;
            child->branch = visit->branch + 1 + lane * iso_full_branches(height);
            child->first_leaf = first_leaf;
            kernels.measure_boxes(&snapper->branches[child->branch], to, &child->keys);
            height--;
        }
    }
    return best.slot;
}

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

static inline uint32_t take_least_portable(BoxKeys *keys) {
    uint32_t least = UINT32_MAX;
    for (uint32_t lane = 0; lane < ISO_FANOUT; lane++) {
        least = keys->lanes[lane] < least ? keys->lanes[lane] : least;
    }
    keys->lanes[least & LANE_MASK] = UINT32_MAX;
    return least;
}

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

// Where nodes share a position, or are so far away that their distances round alike, no box is beyond the best node.
// This slower search orders boxes as the answer is ordered: by distance, and then by node number.
static ISO_NEVER_INLINE void search_among_ties(const iso_snapper *snapper, iso_world_tree tree, iso_vec3 to,
                                               Nearest *best) {
    if (tree.height == 0) {
        consider_leaf(snapper, tree.first_leaf, to, (Kernels){.search_leaf = search_leaf_portable}, best);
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

static uint32_t search_portable(const iso_snapper *snapper, const iso_world_tree *tree, iso_vec3 to) {
    return search(snapper, tree, to, (Kernels){measure_boxes_portable, take_least_portable, search_leaf_portable});
}

#if ISO_HAS_AVX2
ISO_AVX2 static inline __m256i squared_lengths(__m256 x, __m256 y, __m256 z) {
    const __m256 planar = _mm256_add_ps(_mm256_mul_ps(x, x), _mm256_mul_ps(y, y));
    return _mm256_castps_si256(_mm256_add_ps(planar, _mm256_mul_ps(z, z)));
}

ISO_AVX2 static inline __m256i least_in_every_lane(__m256i values) {
    values = _mm256_min_epu32(values, _mm256_shuffle_epi32(values, _MM_SHUFFLE(2, 3, 0, 1)));
    values = _mm256_min_epu32(values, _mm256_shuffle_epi32(values, _MM_SHUFFLE(1, 0, 3, 2)));
    return _mm256_min_epu32(values, _mm256_permute2x128_si256(values, values, 1));
}

ISO_AVX2 static inline __m256 gaps(const iso_branch *branch, int axis, float value) {
    const __m256 values = _mm256_set1_ps(value);
    const __m256 above_low = _mm256_max_ps(_mm256_loadu_ps(branch->low[axis]), values);
    return _mm256_sub_ps(_mm256_min_ps(_mm256_loadu_ps(branch->high[axis]), above_low), values);
}

ISO_AVX2 static inline void measure_boxes_avx2(const iso_branch *branch, iso_vec3 to, BoxKeys *keys) {
    const __m256i distances = squared_lengths(gaps(branch, 0, to.x), gaps(branch, 1, to.y), gaps(branch, 2, to.z));
    const __m256i bounds = _mm256_andnot_si256(_mm256_set1_epi32(LANE_MASK), distances);
    _mm256_store_si256((__m256i *)keys->lanes, _mm256_or_si256(bounds, _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7)));
}

ISO_AVX2 static inline uint32_t take_least_avx2(BoxKeys *keys) {
    const __m256i all = _mm256_load_si256((const __m256i *)keys->lanes);
    const __m256i least = least_in_every_lane(all);
    _mm256_store_si256((__m256i *)keys->lanes, _mm256_or_si256(all, _mm256_cmpeq_epi32(all, least)));
    return (uint32_t)_mm256_cvtsi256_si32(least);
}

ISO_AVX2 static inline __m256i measure_points(const iso_leaf *leaf, int first, iso_vec3 to) {
    return squared_lengths(_mm256_sub_ps(_mm256_loadu_ps(&leaf->at[0][first]), _mm256_set1_ps(to.x)),
                           _mm256_sub_ps(_mm256_loadu_ps(&leaf->at[1][first]), _mm256_set1_ps(to.y)),
                           _mm256_sub_ps(_mm256_loadu_ps(&leaf->at[2][first]), _mm256_set1_ps(to.z)));
}

ISO_AVX2 static inline uint32_t equal_lanes(__m256i a, __m256i b) {
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(a, b)));
}

ISO_AVX2 static inline Nearest search_leaf_avx2(const iso_leaf *leaf, iso_vec3 to) {
    const __m256i front = measure_points(leaf, 0, to);
    const __m256i back = measure_points(leaf, 8, to);
    const __m256i least = least_in_every_lane(_mm256_min_epu32(front, back));
    const uint32_t lanes = equal_lanes(front, least) | equal_lanes(back, least) << 8;
    return (Nearest){(uint32_t)_mm256_cvtsi256_si32(least), _tzcnt_u32(lanes)};
}

ISO_AVX2 static uint32_t search_avx2(const iso_snapper *snapper, const iso_world_tree *tree, iso_vec3 to) {
    return search(snapper, tree, to, (Kernels){measure_boxes_avx2, take_least_avx2, search_leaf_avx2});
}
#endif

uint32_t iso_snapper_nearest_slot(const iso_snapper *snapper, const iso_location *location) {
    if (location->world >= snapper->world_count) {
        return ISO_NO_NODE;
    }
    const iso_world_tree *tree = &snapper->worlds[location->world];
    if (tree->first_leaf == tree->end_leaf) {
        return ISO_NO_NODE;
    }
#if ISO_HAS_AVX2
    if (snapper->cpu == ISO_CPU_AVX2) {
        return search_avx2(snapper, tree, location->position);
    }
#endif
    return search_portable(snapper, tree, location->position);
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

static void release(void *state) {
    iso_snapper_destroy(state);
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
    .release = release,
};
