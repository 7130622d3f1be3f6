// The working memory that all variants share, and what each call starts and ends with.
#ifndef ISOBENCH_PATH_FINDER_H
#define ISOBENCH_PATH_FINDER_H

#include "common/allocate.h"
#include "isobench/path.h"

typedef struct path_node {
    int16_t x, y;
    uint32_t parent;
    int64_t cost; // INT64_MAX in a new node
} path_node;

typedef struct path_node_store {
    iso_list array, slots;
} path_node_store;

// The nodes of a search that visits few of a mask's pixels: an array, and a hash table of its indices. Start with the
// store alone.
typedef struct path_nodes {
    path_node_store *store;
    path_node *array; // from index 1, as a slot with 0 is free
    uint32_t *slots;
    uint32_t count, capacity;
    int32_t shift; // from a hash to a slot
} path_nodes;

// The memory of a path_region.
typedef struct path_region_store {
    iso_list bits, spans, rows;
} path_region_store;

// What iso_path_finder_keep has read, and what `jump` has seen of it since.
typedef struct path_kept {
    iso_mask mask; // without pixels if there is none
    iso_area_set areas;
    path_region_store region;
    iso_list parts; // the box around each connected part
    path_node_store corner_store;
    path_nodes corners;
    iso_list views, sights;
} path_kept;

struct iso_path_finder {
    // Once it has failed, a call only has to stay within its buffers and come to an end; its answer is dropped.
    iso_arena arena;
    iso_cpu cpu;
    iso_list waypoints, pixels, queue, places;
    // Of the plain variants.
    iso_list mask_copy, costs, diagonal_queue, pixel_nodes;
    uint16_t search_number; // the latest in pixel_nodes
    // Of the fast ones.
    path_region_store region;
    iso_list columns, ties, notes;
    path_node_store nodes;
    path_kept kept;
};

static inline bool path_reserve(iso_path_finder *finder, iso_list *list, size_t count, size_t size) {
    return iso_list_reserve(&finder->arena, list, count, size);
}

static inline void path_append(iso_path_finder *finder, iso_list *points, iso_point point) {
    iso_list_append(&finder->arena, points, &point, sizeof point);
}

static inline iso_point *path_array(const iso_list *points) {
    return points->items;
}

void iso_path_reverse(iso_list *points);

// Makes room for more nodes, or for the first ones. It may move the array.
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

// Fills in finder->waypoints, which start empty, for an open start.
typedef void path_method(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query);

// Checks the arguments, runs the method and doubles a single waypoint.
iso_status iso_path_answer(path_method *method, iso_path_finder *finder, const iso_mask *mask,
                           const iso_path_query *query, iso_waypoints *walk);

// For the plain variants: the open pixels, as a copy unless the mask is just that.
iso_mask iso_path_cut_out(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query);

#endif
