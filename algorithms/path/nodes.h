// The nodes of a search that visits few of a mask's pixels: an array in finder->nodes, and a hash table of its indices
// in finder->slots.
#ifndef ISOBENCH_PATH_NODES_H
#define ISOBENCH_PATH_NODES_H

#include "path/finder.h"

typedef struct path_node {
    int16_t x, y;
    uint32_t parent;
    int64_t cost; // INT64_MAX in a new node
} path_node;

typedef struct path_nodes {
    path_node *array; // from index 1, as a slot with 0 is free
    uint32_t *slots;
    uint32_t count, capacity;
    int32_t shift; // from a hash to a slot
} path_nodes;

// Makes room for more nodes, or for the first ones if the structure is zeroed. It may move the array.
bool iso_path_grow_nodes(iso_path_finder *finder, path_nodes *nodes);

static inline iso_point path_node_pixel(const path_nodes *nodes, uint32_t index) {
    return (iso_point){nodes->array[index].x, nodes->array[index].y};
}

static inline uint32_t *path_node_slot(const path_nodes *nodes, iso_point pixel) {
    uint32_t slot =
        ((uint32_t)pixel.x * UINT32_C(0xc13fa9a9) + (uint32_t)pixel.y * UINT32_C(0x91e10da5)) >> nodes->shift;
    for (; nodes->slots[slot] != 0; slot = (slot + 1) & UINT32_MAX >> nodes->shift) {
        const path_node *node = &nodes->array[nodes->slots[slot]];
        if (node->x == pixel.x && node->y == pixel.y) {
            break;
        }
    }
    return &nodes->slots[slot];
}

// Finds or adds a pixel's node. Returns 0 without memory.
static inline uint32_t path_node_at(iso_path_finder *finder, path_nodes *nodes, iso_point pixel) {
    if (!ISO_LIKELY(nodes->count < nodes->capacity) && !iso_path_grow_nodes(finder, nodes)) {
        return 0;
    }
    uint32_t *slot = path_node_slot(nodes, pixel);
    if (*slot == 0) {
        *slot = ++nodes->count;
        nodes->array[*slot] = (path_node){(int16_t)pixel.x, (int16_t)pixel.y, *slot, INT64_MAX};
    }
    return *slot;
}

#endif
