// Builds the packed layout.
#include "nav/snapper.h"

#include "nav/kd_points.h"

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

// Halves the points again and again, until each run of `run` points is a cell of a K-D tree.
static void split_into_runs(iso_kd_point *points, uint32_t count, uint32_t run) {
    if (count > run) {
        const uint32_t half = divide_up(count, run) / 2 * run;
        iso_kd_split(points, count, half);
        split_into_runs(points, half, run);
        split_into_runs(points + half, count - half, run);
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
    split_into_runs(tree->points, tree->count, run);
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
