// A four-way heap of nodes whose keys can be lowered.
#ifndef ISOBENCH_NAV_NODE_HEAP_H
#define ISOBENCH_NAV_NODE_HEAP_H

#include "common/allocate.h"

#include <math.h>

#define ISO_NOT_QUEUED UINT32_MAX

typedef struct iso_node_heap {
    double *keys; // infinite past the last entry, so that every entry has four children to compare
    uint32_t *nodes;
    uint32_t *places; // by node; ISO_NOT_QUEUED for one that is not in the heap
    uint32_t size;
} iso_node_heap;

static inline iso_node_heap iso_node_heap_create(iso_arena *arena, uint32_t node_count) {
    iso_node_heap heap = {0};
    const size_t key_count = (size_t)node_count + 8;
    double *keys = iso_arena_array(arena, key_count, sizeof(double));
    heap.nodes = iso_arena_array(arena, node_count, sizeof(uint32_t));
    heap.places = iso_arena_array(arena, node_count, sizeof(uint32_t));
    if (!arena->failed) {
        memset(heap.places, 0xff, node_count * sizeof(uint32_t));
        for (size_t i = 0; i < key_count; i++) {
            keys[i] = INFINITY;
        }
        heap.keys = keys + 3; // siblings share a cache line
    }
    return heap;
}

static inline void iso_node_heap_put(iso_node_heap *heap, size_t place, uint32_t node, double key) {
    heap->keys[place] = key;
    heap->nodes[place] = node;
    heap->places[node] = (uint32_t)place;
}

// Adds a node, or lowers its key if it is there already. It goes ahead of equal keys.
static inline void iso_node_heap_offer(iso_node_heap *heap, uint32_t node, double key) {
    size_t place = heap->places[node] != ISO_NOT_QUEUED ? heap->places[node] : heap->size++;
    while (place > 0 && key <= heap->keys[(place - 1) / 4]) {
        const size_t parent = (place - 1) / 4;
        iso_node_heap_put(heap, place, heap->nodes[parent], heap->keys[parent]);
        place = parent;
    }
    iso_node_heap_put(heap, place, node, key);
}

static inline uint32_t iso_node_heap_pop(iso_node_heap *heap) {
    const uint32_t least = heap->nodes[0];
    const size_t size = --heap->size;
    const double key = heap->keys[size];
    heap->keys[size] = INFINITY;
    size_t place = 0;
    for (size_t first = 1; first < size; first = 4 * place + 1) {
        const double *keys = heap->keys + first;
        const size_t left = keys[1] < keys[0];
        const size_t right = 2 + (size_t)(keys[3] < keys[2]);
        const size_t child = left + (right - left) * (size_t)(keys[right] < keys[left]);
        if (keys[child] >= key) {
            break;
        }
        iso_node_heap_put(heap, place, heap->nodes[first + child], keys[child]);
        place = first + child;
    }
    if (size > 0) {
        iso_node_heap_put(heap, place, heap->nodes[size], key);
    }
    heap->places[least] = ISO_NOT_QUEUED;
    return least;
}

static inline void iso_node_heap_clear(iso_node_heap *heap) {
    while (heap->size > 0) {
        heap->keys[--heap->size] = INFINITY;
        heap->places[heap->nodes[heap->size]] = ISO_NOT_QUEUED;
    }
}

#endif
