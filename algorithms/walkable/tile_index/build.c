// Tiles of 64x64 bits, each with its outline from four sides, under a pyramid of bounding boxes with 64 children a
// node. This file builds and updates it; search.c searches it.
// Building reads the mask once, and an update only the tiles that it touches. Memory is 0.19 bytes a pixel: 1/8 for
// the bits and 1/16 for the outlines.
#include "common/allocate.h"
#include "common/pixel_bits.h"
#include "walkable/tile_index/tiles.h"

static const iso_rect empty_box = {INT16_MAX, INT16_MAX, INT16_MIN, INT16_MIN};

static void store_box(tile_node *node, int32_t child, iso_rect box) {
    node->lows[child] = (short_point){(int16_t)box.left, (int16_t)box.top};
    node->highs[child] = (short_point){(int16_t)box.right, (int16_t)box.bottom};
}

// Of a tile for level 0, or else of a node on the level below.
static void set_box(iso_tile_index *index, int32_t level, iso_point child, iso_rect box) {
    tile_node *node = tile_node_at(index, level, (iso_point){child.x / NODE_SIDE, child.y / NODE_SIDE});
    store_box(node, child.y % NODE_SIDE * NODE_SIDE + child.x % NODE_SIDE, box);
}

// Notes `depth` for the columns that this row is the first to reach, and returns all that have been reached.
static uint64_t mark_columns(uint8_t *depths, uint64_t reached, uint64_t row, int32_t depth) {
    const uint64_t fresh = row & ~reached;
    if (fresh == UINT64_MAX) {
        memset(depths, depth, TILE_SIDE);
    } else {
        for (uint64_t rest = fresh; rest != 0; rest &= rest - 1) {
            depths[iso_lowest_bit(rest)] = (uint8_t)depth;
        }
    }
    return reached | row;
}

// Returns the box of a tile that is not empty, relative to its corner.
static iso_rect trace_outline(tile_outline *outline, const uint64_t *rows, int32_t height) {
    uint64_t columns = 0;
    uint64_t full_columns = height == TILE_SIDE ? UINT64_MAX : 0;
    for (int32_t y = 0; y < height; y++) {
        columns |= rows[y];
        full_columns &= rows[y];
    }
    if (full_columns == UINT64_MAX) {
        memset(outline, 0, sizeof *outline);
        return (iso_rect){0, 0, TILE_SIDE - 1, TILE_SIDE - 1};
    }
    iso_rect box = {iso_lowest_bit(columns), 0, iso_highest_bit(columns), height - 1};
    while (rows[box.top] == 0) {
        box.top++;
    }
    while (rows[box.bottom] == 0) {
        box.bottom--;
    }
    memset(outline, NO_DEPTH, sizeof *outline);
    for (int32_t y = box.top; y <= box.bottom; y++) {
        if (rows[y] != 0) {
            outline->depths[SIDE_LEFT][y] = (uint8_t)iso_lowest_bit(rows[y]);
            outline->depths[SIDE_RIGHT][y] = (uint8_t)(TILE_SIDE - 1 - iso_highest_bit(rows[y]));
        }
    }
    uint64_t reached = 0;
    for (int32_t y = box.top; reached != columns; y++) {
        reached = mark_columns(outline->depths[SIDE_TOP], reached, rows[y], y);
    }
    reached = 0;
    for (int32_t y = box.bottom; reached != columns; y--) {
        reached = mark_columns(outline->depths[SIDE_BOTTOM], reached, rows[y], TILE_SIDE - 1 - y);
    }
    return box;
}

// One row of tiles while it is read. Only blocks with walkable pixels are packed, straight into the index.
typedef struct tile_row {
    int32_t top, height;                           // in pixels
    int32_t first, last;                           // columns of tiles
    uint8_t packed[ISO_MAX_MASK_SIDE / TILE_SIDE]; // for each tile, a bit for each block
} tile_row;

// The blocks of these columns of tiles that start at row y.
static ISO_ALWAYS_INLINE void pack_band(iso_tile_index *index, tile_row *row, block_reader reader, int32_t y,
                                        int32_t first, int32_t last) {
    const ptrdiff_t pitch = iso_mask_pitch(&index->mask);
    const uint8_t *band = iso_mask_row(&index->mask, y);
    for (int32_t column = first; column <= last; column++) {
        column += skip_blocked(reader, band + column * TILE_SIDE, pitch, last - column + 1, 0);
        if (column > last) {
            return;
        }
        const uint8_t *pixels = band + column * TILE_SIDE;
        uint64_t *bits = tile_column_bits(index, column) + y;
        uint64_t any = 0;
        for (int32_t i = 0; i < reader.size.y; i++) {
            bits[i] = read_bits(reader, pixels + i * pitch);
            any |= bits[i];
        }
        row->packed[column] |= (uint8_t)((unsigned)(any != 0) << ((y - row->top) / BLOCK_ROWS));
    }
}

// Memory is much faster along rows than down a tile.
static ISO_ALWAYS_INLINE void pack_blocks(iso_tile_index *index, tile_row *row, block_reader whole) {
    const iso_mask mask = index->mask;
    const int32_t last_wide = least(row->last, mask.width / TILE_SIDE - 1);
    for (int32_t y = row->top; y < row->top + row->height; y += BLOCK_ROWS) {
        const int32_t rows = least(BLOCK_ROWS, mask.height - y);
        if (rows == BLOCK_ROWS) {
            pack_band(index, row, whole, y, row->first, last_wide);
        } else {
            pack_band(index, row, portable_reader(TILE_SIDE, rows, whole.enabled), y, row->first, last_wide);
        }
        pack_band(index, row, portable_reader(mask.width % TILE_SIDE, rows, whole.enabled), y, last_wide + 1,
                  row->last);
    }
}

#if ISO_HAS_AVX2
static ISO_AVX2 void pack_blocks_avx2(iso_tile_index *index, tile_row *row, const iso_area_set *enabled) {
    pack_blocks(index, row, avx2_reader(enabled));
}
#endif

static void pack_tile_row(iso_tile_index *index, tile_row *row) {
    const iso_area_set *enabled = unusual_areas(&index->mask);
#if ISO_HAS_AVX2
    if (index->context.cpu == ISO_CPU_AVX2) {
        pack_blocks_avx2(index, row, enabled);
        return;
    }
#endif
    pack_blocks(index, row, portable_reader(BLOCK_WIDTH, BLOCK_ROWS, enabled));
}

// Returns the tile's box.
static iso_rect finish_tile(iso_tile_index *index, const tile_row *row, int32_t column) {
    if (row->packed[column] == 0) {
        return empty_box;
    }
    uint64_t *bits = tile_column_bits(index, column) + row->top;
    for (int32_t y = 0; y < row->height; y += BLOCK_ROWS) {
        if ((row->packed[column] >> (y / BLOCK_ROWS) & 1) == 0) {
            memset(bits + y, 0, (size_t)least(BLOCK_ROWS, row->height - y) * sizeof *bits);
        }
    }
    const iso_rect box =
        trace_outline(tile_outline_at(index, (iso_point){column, row->top / TILE_SIDE}), bits, row->height);
    const int32_t left = column * TILE_SIDE;
    return (iso_rect){left + box.left, row->top + box.top, left + box.right, row->top + box.bottom};
}

static void read_tile_row(iso_tile_index *index, int32_t number, int32_t first_column, int32_t last_column) {
    const int32_t top = number * TILE_SIDE;
    tile_row row = {top, least(TILE_SIDE, index->mask.height - top), first_column, last_column, {0}};
    pack_tile_row(index, &row);
    for (int32_t column = first_column; column <= last_column; column++) {
        set_box(index, 0, (iso_point){column, number}, finish_tile(index, &row, column));
    }
}

static void list_few(tile_node *node) {
    uint64_t rest = node->occupied;
    for (int32_t i = 0; i < FEW_CHILDREN; i++, rest &= rest - 1) {
        const int32_t child = iso_lowest_bit(rest != 0 ? rest : ~node->occupied);
        node->few_lows[i] = node->lows[child];
        node->few_highs[i] = node->highs[child];
        node->few_numbers[i] = (uint8_t)child;
    }
}

// Brings the rest of a node up to date with its boxes, and returns the box around all children.
static iso_rect summarise(tile_node *node) {
    iso_rect all = empty_box;
    uint64_t occupied = 0;
    for (int32_t child = 0; child < NODE_CHILDREN; child++) {
        const iso_rect box = tile_child_box(node, child);
        all = (iso_rect){least(all.left, box.left), least(all.top, box.top), greatest(all.right, box.right),
                         greatest(all.bottom, box.bottom)};
        occupied |= (uint64_t)(box.right >= 0) << child;
    }
    node->occupied = occupied;
    list_few(node);
    return all;
}

static iso_rect coarsen(iso_rect rect, int32_t factor) {
    return (iso_rect){rect.left / factor, rect.top / factor, rect.right / factor, rect.bottom / factor};
}

static void refresh_pyramid(iso_tile_index *index, iso_rect tiles) {
    iso_rect nodes = tiles;
    for (int32_t level = 0; level < index->level_count; level++) {
        nodes = coarsen(nodes, NODE_SIDE);
        for (iso_point at = {0, nodes.top}; at.y <= nodes.bottom; at.y++) {
            for (at.x = nodes.left; at.x <= nodes.right; at.x++) {
                const iso_rect box = summarise(tile_node_at(index, level, at));
                if (level + 1 < index->level_count) {
                    set_box(index, level + 1, at, box);
                }
            }
        }
    }
}

void iso_tile_index_update(iso_tile_index *index, iso_rect changed) {
    changed = iso_rect_intersect(changed, iso_mask_bounds(&index->mask));
    if (iso_rect_is_empty(changed)) {
        return;
    }
    const iso_rect tiles = coarsen(changed, TILE_SIDE);
    for (int32_t row = tiles.top; row <= tiles.bottom; row++) {
        read_tile_row(index, row, tiles.left, tiles.right);
    }
    refresh_pyramid(index, tiles);
}

static bool allocate_pyramid(iso_tile_index *index) {
    tile_level level = {NULL, index->columns, index->rows};
    do {
        level.columns = parts_for(level.columns, NODE_SIDE);
        level.rows = parts_for(level.rows, NODE_SIDE);
        const int32_t count = level.columns * level.rows;
        level.nodes =
            iso_allocate_aligned(&index->context.allocator, (size_t)count, sizeof(tile_node), alignof(tile_node));
        if (level.nodes == NULL) {
            return false;
        }
        for (int32_t child = 0; child < count * NODE_CHILDREN; child++) {
            store_box(&level.nodes[child / NODE_CHILDREN], child % NODE_CHILDREN, empty_box);
        }
        index->levels[index->level_count++] = level;
    } while (level.columns > 1 || level.rows > 1);
    return true;
}

iso_status iso_tile_index_create(const iso_mask *mask, const iso_context *context, iso_tile_index **index) {
    *index = NULL;
    const iso_status status = check_mask(mask);
    if (status != ISO_OK) {
        return status;
    }
    const iso_allocator *allocator = &context->allocator;
    iso_tile_index *made = iso_allocate(allocator, 1, sizeof *made);
    if (made == NULL) {
        return ISO_OUT_OF_MEMORY;
    }
    const int32_t columns = parts_for(mask->width, TILE_SIDE);
    const int32_t rows = parts_for(mask->height, TILE_SIDE);
    *made = (iso_tile_index){.mask = *mask, .context = *context, .columns = columns, .rows = rows};
    made->bits = iso_allocate(allocator, (size_t)columns * (size_t)mask->height, sizeof(uint64_t));
    made->outlines = iso_allocate_aligned(allocator, (size_t)columns * (size_t)rows, sizeof(tile_outline), TILE_SIDE);
    if (made->bits == NULL || made->outlines == NULL || !allocate_pyramid(made)) {
        iso_tile_index_destroy(made);
        return ISO_OUT_OF_MEMORY;
    }
    ISO_OMP(parallel for schedule(dynamic, 2) num_threads(context->threads))
    for (int32_t row = 0; row < rows; row++) {
        read_tile_row(made, row, 0, columns - 1);
    }
    refresh_pyramid(made, (iso_rect){0, 0, columns - 1, rows - 1});
    *index = made;
    return ISO_OK;
}

void iso_tile_index_destroy(iso_tile_index *index) {
    if (index == NULL) {
        return;
    }
    const iso_allocator allocator = index->context.allocator;
    for (int32_t level = 0; level < index->level_count; level++) {
        iso_release(&allocator, index->levels[level].nodes);
    }
    iso_release(&allocator, index->outlines);
    iso_release(&allocator, index->bits);
    iso_release(&allocator, index);
}

bool iso_tile_index_nearest(const iso_tile_index *index, const iso_walkable_query *query, iso_point *found) {
    tile_search search = {.pixels = search_begin(&index->mask, query), .first_hidden_row = INT32_MAX};
    iso_tile_search(index, &search);
    return search_end(&search.pixels, query, found);
}

iso_status iso_tile_prepare(const void *input, const iso_context *context, void **state) {
    iso_tile_index *index = NULL;
    const iso_status status = iso_tile_index_create(input, context, &index);
    *state = index;
    return status;
}

void iso_tile_release(void *state) {
    iso_tile_index_destroy(state);
}

void iso_tile_update(void *state, iso_rect changed) {
    iso_tile_index_update(state, changed);
}

static bool tile_index_nearest(const void *state, void *scratch, const iso_walkable_query *query, iso_point *found) {
    (void)scratch;
    return iso_tile_index_nearest(state, query, found);
}

const iso_variant iso_walkable_tile_index_variant = {
    .problem = "walkable",
    .name = "tile-index",
    .contract = "exact",
    .summary = "bit tiles with outlines under a pyramid of boxes; can be updated",
    .calls = &(const iso_walkable_calls){.nearest = tile_index_nearest, .update = iso_tile_update},
    .prepare = iso_tile_prepare,
    .release = iso_tile_release,
};
