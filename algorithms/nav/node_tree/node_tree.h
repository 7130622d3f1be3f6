// The pointer layout: a balanced K-D tree per world, with a heap object for each node.
#ifndef ISOBENCH_NAV_NODE_TREE_H
#define ISOBENCH_NAV_NODE_TREE_H

#include "isobench/nav.h"

typedef struct iso_tree_node iso_tree_node;

typedef struct iso_tree_connection {
    const iso_tree_node *to;
    double cost;
} iso_tree_connection;

struct iso_tree_node {
    iso_vec3 position;
    uint32_t number;
    iso_tree_node *children[2]; // at or below this node on its axis, and at or above it
    iso_tree_connection *connections;
    uint32_t world;
    unsigned connection_count : 30;
    unsigned axis : 2;
};

typedef struct iso_node_tree {
    iso_allocator allocator;
    uint32_t world_count, node_count;
    iso_tree_node **roots; // NULL for an empty world
} iso_node_tree;

// Makes an iso_node_tree, as an iso_variant's state. Only routing needs the nodes connected.
iso_status iso_node_tree_create(const iso_network *network, bool connected, const iso_context *context, void **state);
void iso_node_tree_free(void *state);

// NULL if the world has no nodes.
const iso_tree_node *iso_node_tree_nearest(const iso_node_tree *tree, const iso_location *location);

#endif
