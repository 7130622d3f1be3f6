// snap/node-tree: a balanced K-D tree with a heap object for each node (nav/node_tree/node_tree.h).
//
// The search takes the query's side of each split first, and the other side only if its cell may hold a node that is
// as near as the best. It keeps 48 bytes a node and the allocator's overhead, and is built in O(n log n). After
// Friedman, Bentley and Finkel (1977), with the distance to the whole cell of Arya and Mount (1993).
#include "nav/geometry.h"
#include "nav/node_tree/node_tree.h"

typedef struct Search {
    iso_vec3 to;
    float cell_offsets[3]; // from the query to the cell being searched
    const iso_tree_node *best;
    float least;
} Search;

static void search_subtree(Search *search, const iso_tree_node *node) {
    const float distance = iso_squared_distance(node->position, search->to);
    if (distance < search->least || (distance == search->least && node->number < search->best->number)) {
        search->least = distance;
        search->best = node;
    }
    const uint32_t axis = node->axis;
    const float offset = iso_coordinate(node->position, axis) - iso_coordinate(search->to, axis);
    const iso_tree_node *near_side = node->children[offset < 0];
    const iso_tree_node *far_side = node->children[!(offset < 0)];
    if (near_side != NULL) {
        search_subtree(search, near_side);
    }
    if (far_side != NULL) {
        float *offsets = search->cell_offsets;
        const float outer = offsets[axis];
        offsets[axis] = offset;
        if (iso_squared_length(offsets[0], offsets[1], offsets[2]) <= search->least) {
            search_subtree(search, far_side);
        }
        offsets[axis] = outer;
    }
}

const iso_tree_node *iso_node_tree_nearest(const iso_node_tree *tree, const iso_location *location) {
    if (location->world >= tree->world_count || tree->roots[location->world] == NULL) {
        return NULL;
    }
    Search search = {.to = location->position, .best = tree->roots[location->world], .least = INFINITY};
    search_subtree(&search, search.best);
    return search.best;
}

static uint32_t snap(const void *state, void *scratch, const iso_location *location) {
    (void)scratch;
    const iso_tree_node *node = iso_node_tree_nearest(state, location);
    return node != NULL ? node->number : ISO_NO_NODE;
}

static iso_status prepare(const void *input, const iso_context *context, void **state) {
    return iso_node_tree_create(input, false, context, state);
}

const iso_variant iso_snap_node_tree_variant = {
    .problem = "snap",
    .name = "node-tree",
    .contract = "exact",
    .summary = "a balanced K-D tree with a heap object for each node",
    .calls = &(const iso_snap_calls){snap},
    .prepare = prepare,
    .release = iso_node_tree_free,
};
