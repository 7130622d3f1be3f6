// A K-D tree of scaled sites, with the bounding box of every node.
#ifndef ISOBENCH_RASTER_SITE_TREE_H
#define ISOBENCH_RASTER_SITE_TREE_H

#include "common/allocate.h"
#include "raster/pixels.h"

enum {
    ISO_LEAF_SITES = 8
};

typedef struct iso_site {
    iso_vec2 at;
    int32_t id;
} iso_site;

typedef struct iso_site_box {
    iso_vec2 low, high;
    int32_t lowest_id;
} iso_site_box;

typedef struct iso_site_tree {
    iso_arena arena;
    int32_t count;
    size_t node_count;
    iso_site *sites;
    iso_site_box *boxes; // by the index of a node
} iso_site_tree;

// A node with more than ISO_LEAF_SITES sites has two children.
typedef struct iso_site_node {
    uint32_t index;
    int32_t first, count;
} iso_site_node;

// The tree starts with only its arena, which says whether this failed.
void iso_site_tree_build(const iso_diagram *diagram, double scale, iso_site_tree *tree);

static inline iso_site_node iso_site_root(const iso_site_tree *tree) {
    return (iso_site_node){1, 0, tree->count};
}

// `which` is 0 or 1.
static inline iso_site_node iso_site_child(iso_site_node node, uint32_t which) {
    const int32_t half = node.count / 2;
    return which == 0 ? (iso_site_node){2 * node.index, node.first, half}
                      : (iso_site_node){2 * node.index + 1, node.first + half, node.count - half};
}

static inline void iso_widen_box(iso_site_box *box, iso_vec2 point) {
    box->low = (iso_vec2){iso_lesser(box->low.x, point.x), iso_lesser(box->low.y, point.y)};
    box->high = (iso_vec2){iso_greater(box->high.x, point.x), iso_greater(box->high.y, point.y)};
}

// Rounding never reverses an order, so this is at most the contract's distance to any site in the box.
static inline double iso_distance_to_box(const iso_site_box *box, double x, double y) {
    const iso_vec2 nearest = {iso_clamped(x, box->low.x, box->high.x), iso_clamped(y, box->low.y, box->high.y)};
    return iso_site_distance(nearest, x, y);
}

#endif
