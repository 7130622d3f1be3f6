// Builds the pointer layout. Objects are allocated in the order of the tree, which is the kindest to the cache.
#include "nav/node_tree/node_tree.h"

#include "common/allocate.h"
#include "nav/kd_points.h"

typedef struct Builder {
    const iso_network *network;
    const iso_allocator *allocator;
    iso_tree_node **by_number;
} Builder;

// Each node is linked in before its children are made, so that a failure leaves a tree that can be freed.
static bool grow(const Builder *builder, uint32_t world, iso_kd_point *points, uint32_t count, iso_tree_node **link) {
    if (count == 0) {
        return true;
    }
    iso_tree_node *node = iso_allocate(builder->allocator, 1, sizeof *node);
    if (node == NULL) {
        return false;
    }
    const uint32_t middle = count / 2;
    const uint32_t axis = iso_kd_split(points, count, middle);
    const iso_kd_point *median = &points[middle];
    *node = (iso_tree_node){.position = {median->at[0], median->at[1], median->at[2]},
                            .number = median->node,
                            .world = world,
                            .axis = axis & 3U};
    *link = builder->by_number[node->number] = node;
    return grow(builder, world, points, middle, &node->children[0]) &&
           grow(builder, world, points + middle + 1, count - middle - 1, &node->children[1]);
}

static bool connect(const Builder *builder, iso_tree_node *node) {
    if (node == NULL) {
        return true;
    }
    const iso_network *network = builder->network;
    const uint32_t first = network->arc_starts[node->number];
    const uint32_t count = network->arc_starts[node->number + 1] - first;
    if (count > 0) {
        node->connections = iso_allocate(builder->allocator, count, sizeof(iso_tree_connection));
        if (node->connections == NULL) {
            return false;
        }
        node->connection_count = count & 0x3fffffffU;
        for (uint32_t i = 0; i < count; i++) {
            const iso_arc *arc = &network->arcs[first + i];
            node->connections[i] = (iso_tree_connection){builder->by_number[arc->to], arc->cost};
        }
    }
    return connect(builder, node->children[0]) && connect(builder, node->children[1]);
}

static bool fill(iso_node_tree *tree, const iso_network *network, iso_kd_point *points, bool connected) {
    tree->roots = iso_allocate_zeroed(&tree->allocator, network->world_count, sizeof(iso_tree_node *));
    if (tree->roots == NULL) {
        return false;
    }
    tree->world_count = network->world_count;
    const Builder builder = {network, &tree->allocator,
                             iso_allocate(&tree->allocator, network->node_count, sizeof(iso_tree_node *))};
    bool ok = builder.by_number != NULL;
    for (uint32_t world = 0; ok && world < network->world_count; world++) {
        const uint32_t first = network->world_starts[world];
        ok = grow(&builder, world, points + first, network->world_starts[world + 1] - first, &tree->roots[world]);
    }
    for (uint32_t world = 0; ok && connected && world < network->world_count; world++) {
        ok = connect(&builder, tree->roots[world]);
    }
    iso_release(&tree->allocator, builder.by_number);
    return ok;
}

iso_status iso_node_tree_create(const iso_network *network, bool connected, const iso_context *context, void **state) {
    iso_kd_point *points = NULL;
    const iso_status status = iso_kd_points_create(network, &context->allocator, &points);
    if (status != ISO_OK) {
        return status;
    }
    iso_node_tree *tree = iso_allocate(&context->allocator, 1, sizeof *tree);
    if (tree != NULL) {
        *tree = (iso_node_tree){.allocator = context->allocator, .node_count = network->node_count};
        if (!fill(tree, network, points, connected)) {
            iso_node_tree_free(tree);
            tree = NULL;
        }
    }
    iso_release(&context->allocator, points);
    *state = tree;
    return tree != NULL ? ISO_OK : ISO_OUT_OF_MEMORY;
}

static void free_subtree(const iso_allocator *allocator, iso_tree_node *node) {
    if (node != NULL) {
        free_subtree(allocator, node->children[0]);
        free_subtree(allocator, node->children[1]);
        iso_release(allocator, node->connections);
        iso_release(allocator, node);
    }
}

void iso_node_tree_free(void *state) {
    iso_node_tree *tree = state;
    const iso_allocator allocator = tree->allocator;
    for (uint32_t world = 0; world < tree->world_count; world++) {
        free_subtree(&allocator, tree->roots[world]);
    }
    iso_release(&allocator, tree->roots);
    iso_release(&allocator, tree);
}
