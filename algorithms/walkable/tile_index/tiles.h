// The layout of a tile index, for the code that builds it and the code that searches it.
#ifndef ISOBENCH_WALKABLE_TILES_H
#define ISOBENCH_WALKABLE_TILES_H

#include "walkable/search.h"

#include <stdalign.h>

enum {
    TILE_SIDE = 64,
    NODE_SIDE = 8, // children along one side of a node
    NODE_CHILDREN = NODE_SIDE * NODE_SIDE,
    FEW_CHILDREN = 16,
    MOST_LEVELS = 3, // 64 * 8 * 8 * 8 is ISO_MAX_MASK_SIDE
    NO_DEPTH = 0xff,
};

typedef enum tile_side {
    SIDE_LEFT,
    SIDE_RIGHT,
    SIDE_TOP,
    SIDE_BOTTOM,
} tile_side;

// A tile as it looks from each side: how many blocked pixels come before the first walkable one in each row or
// column, or NO_DEPTH. From outside, no other pixel of the tile can be the nearest.
typedef struct tile_outline {
    uint8_t depths[4][TILE_SIDE];
} tile_outline;

// The halves of a 32-bit lane, as one multiply-add squares and sums them.
typedef struct short_point {
    int16_t x, y;
} short_point;

// The boxes around the walkable pixels of 8x8 tiles or nodes. An empty one runs from INT16_MAX to INT16_MIN.
typedef struct tile_node {
    alignas(32) short_point lows[NODE_CHILDREN];
    short_point highs[NODE_CHILDREN];
    // Most nodes have no more than FEW_CHILDREN with pixels. These list them again, close together, then empty ones.
    short_point few_lows[FEW_CHILDREN], few_highs[FEW_CHILDREN];
    uint8_t few_numbers[FEW_CHILDREN];
    uint64_t occupied;
} tile_node;

typedef struct tile_level {
    tile_node *nodes; // by rows
    int32_t columns, rows;
} tile_level;

// The bits and the outline of an empty tile are neither written nor read, so their pages need never be touched.
struct iso_tile_index {
    iso_mask mask;
    iso_context context;
    int32_t columns, rows;  // of tiles
    uint64_t *bits;         // a word for each row of each tile, one column of tiles after another
    tile_outline *outlines; // by rows
    int32_t level_count;
    tile_level levels[MOST_LEVELS]; // from the parents of tiles up to the root
};

// Indexed by the mask's y.
static inline uint64_t *tile_column_bits(const iso_tile_index *index, int32_t column) {
    return index->bits + (size_t)column * (size_t)index->mask.height;
}

static inline tile_outline *tile_outline_at(const iso_tile_index *index, iso_point tile) {
    return &index->outlines[tile.y * index->columns + tile.x];
}

static inline tile_node *tile_node_at(const iso_tile_index *index, int32_t level, iso_point node) {
    return &index->levels[level].nodes[node.y * index->levels[level].columns + node.x];
}

static inline iso_rect tile_child_box(const tile_node *node, int32_t child) {
    return (iso_rect){node->lows[child].x, node->lows[child].y, node->highs[child].x, node->highs[child].y};
}

typedef struct tile_search {
    pixel_search pixels;
    // The rules of ags362: ties go to the inner ring, and from this row down the wedge below the start is hidden.
    bool inner_ring_wins;
    int32_t first_hidden_row; // INT32_MAX for none
} tile_search;

void iso_tile_search(const iso_tile_index *index, tile_search *search);

// The members of a variant whose state is a tile index.
iso_status iso_tile_prepare(const void *input, const iso_context *context, void **state);
void iso_tile_release(void *state);
void iso_tile_update(void *state, iso_rect changed);

#endif
