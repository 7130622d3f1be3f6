// tile-index: tiles of 64x64 bits, each with its outline from four sides, under a pyramid of bounding boxes with 64
// children a node. Building reads the mask once, and an update only the tiles that it touches. Memory is 0.19 bytes a
// pixel: 1/8 for the bits and 1/16 for the outlines.
//
// A search is branch and bound: children are visited by the distance to their boxes, nearest first, until the next lies
// beyond the best pixel. With vectors, a tile that is seen from outside and counts as a whole is settled by the 64
// pixels of one outline. Any other is settled by its rows of bits.
#include "walkable/search.h"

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
    uint32_t few_numbers[FEW_CHILDREN];
    uint64_t occupied;
} tile_node;

typedef struct tile_level {
    tile_node *nodes; // by rows
    int32_t columns, rows;
} tile_level;

// The bits and the outline of an empty tile are neither written nor read, so their pages need never be touched.
struct iso_tile_index {
    iso_arena arena;
    iso_mask mask;
    iso_cpu cpu;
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

// ---- Building and updating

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
static ISO_ALWAYS_INLINE void pack_blocks(iso_cpu cpu, iso_tile_index *index, tile_row *row) {
    const iso_area_set *areas = unusual_areas(&index->mask);
    const iso_mask mask = index->mask;
    const int32_t last_wide = least(row->last, mask.width / TILE_SIDE - 1);
    for (int32_t y = row->top; y < row->top + row->height; y += BLOCK_ROWS) {
        const int32_t rows = least(BLOCK_ROWS, mask.height - y);
        if (rows == BLOCK_ROWS) {
            pack_band(index, row, (block_reader){cpu, areas, {TILE_SIDE, BLOCK_ROWS}, 1}, y, row->first, last_wide);
        } else {
            pack_band(index, row, (block_reader){ISO_CPU_PORTABLE, areas, {TILE_SIDE, rows}, 1}, y, row->first,
                      last_wide);
        }
        pack_band(index, row, (block_reader){ISO_CPU_PORTABLE, areas, {mask.width % TILE_SIDE, rows}, 1}, y,
                  last_wide + 1, row->last);
    }
}

ISO_COMPILE_FOR_EACH_CPU(pack_blocks, (iso_tile_index * index, tile_row *row), index, row)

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
    ISO_FOR_CPU(index->cpu, pack_blocks)(index, &row);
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
        node->few_numbers[i] = (uint32_t)child;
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

static void allocate_index(iso_tile_index *index) {
    const size_t columns = (size_t)index->columns;
    index->bits = iso_arena_array(&index->arena, columns * (size_t)index->mask.height, sizeof(uint64_t));
    index->outlines = iso_arena_array(&index->arena, columns * (size_t)index->rows, sizeof(tile_outline));
    tile_level level = {NULL, index->columns, index->rows};
    do {
        level.columns = parts_for(level.columns, NODE_SIDE);
        level.rows = parts_for(level.rows, NODE_SIDE);
        const int32_t count = level.columns * level.rows;
        level.nodes = iso_arena_array(&index->arena, (size_t)count, sizeof(tile_node));
        for (int32_t child = 0; level.nodes != NULL && child < count * NODE_CHILDREN; child++) {
            store_box(&level.nodes[child / NODE_CHILDREN], child % NODE_CHILDREN, empty_box);
        }
        index->levels[index->level_count++] = level;
    } while (level.columns > 1 || level.rows > 1);
}

iso_status iso_tile_index_create(const iso_mask *mask, const iso_context *context, iso_tile_index **index) {
    iso_status status = check_mask(mask);
    iso_tile_index *made = iso_object_create(context, sizeof *made);
    if (made != NULL && status == ISO_OK) {
        made->mask = *mask;
        made->cpu = context->cpu;
        made->columns = parts_for(mask->width, TILE_SIDE);
        made->rows = parts_for(mask->height, TILE_SIDE);
        allocate_index(made);
    }
    *index = made = iso_object_finish(made, &status);
    if (made != NULL) {
        ISO_OMP(parallel for schedule(dynamic, 2) num_threads(context->threads))
        for (int32_t row = 0; row < made->rows; row++) {
            read_tile_row(made, row, 0, made->columns - 1);
        }
        refresh_pyramid(made, (iso_rect){0, 0, made->columns - 1, made->rows - 1});
    }
    return status;
}

void iso_tile_index_destroy(iso_tile_index *index) {
    iso_object_destroy(index);
}

// ---- Searching

typedef struct tile_search {
    pixel_search pixels;
    // The rules of ags362: ties go to the inner ring, and from this row down the wedge below the start is hidden.
    bool inner_ring_wins;
    int32_t first_hidden_row; // INT32_MAX for none
} tile_search;

// A key is a lower bound of the squared distance, with a child's number in place of the lowest bits.
#define CHILD_BITS (NODE_CHILDREN - 1)

static ISO_ALWAYS_INLINE void offer_pixel(tile_search *search, iso_point pixel) {
    pixel_search *pixels = &search->pixels;
    const int64_t d2 = iso_squared_distance(pixels->start, pixel);
    if (d2 == pixels->best_d2) {
        const int32_t rings_out = search->inner_ring_wins
                                      ? ring_between(pixels->start, pixel) - ring_between(pixels->start, pixels->best)
                                      : 0;
        if (rings_out < 0 || (rings_out == 0 && comes_before(pixel, pixels->best))) {
            pixels->best = pixel;
        }
    } else if (d2 < pixels->best_d2) {
        pixels->best = pixel;
        pixels->best_d2 = d2;
    }
}

// The hidden part of a row, which is often empty. It only grows from row to row.
static ISO_ALWAYS_INLINE iso_rect hidden_span(const tile_search *search, int32_t y) {
    const pixel_search *pixels = &search->pixels;
    const int32_t depth = y < search->first_hidden_row ? 0 : y - pixels->start.y;
    return (iso_rect){greatest(pixels->start.x - depth, pixels->window.left) + 1, y,
                      least(pixels->start.x + depth, pixels->window.right) - 1, y};
}

static ISO_ALWAYS_INLINE bool is_wholly_hidden(const tile_search *search, iso_rect box) {
    if (box.top < search->first_hidden_row) {
        return false;
    }
    const iso_rect span = hidden_span(search, box.top);
    return span.left <= box.left && box.right <= span.right;
}

static ISO_ALWAYS_INLINE bool encloses(iso_rect outer, iso_rect inner) {
    return (outer.left <= inner.left) & (outer.top <= inner.top) & (inner.right <= outer.right) &
           (inner.bottom <= outer.bottom);
}

// The rows of a tile's box within the window, as the search sees them.
typedef struct tile_rows {
    const uint64_t *bits;
    int32_t left;           // of the tile
    uint64_t before, after; // the columns that count, up to the start and beyond it
    int64_t least_dx2;      // over those columns
} tile_rows;

// Returns false if this row, and so every row beyond it, is too far.
static ISO_ALWAYS_INLINE bool scan_tile_row(tile_search *search, const tile_rows *rows, int32_t y) {
    const iso_point start = search->pixels.start;
    if (rows->least_dx2 + square(y - start.y) > search->pixels.best_d2) {
        return false;
    }
    uint64_t bits = rows->bits[y];
    if (bits != 0 && y >= search->first_hidden_row) {
        const iso_rect span = hidden_span(search, y);
        const int32_t low = greatest(span.left - rows->left, 0);
        const int32_t high = least(span.right - rows->left, TILE_SIDE - 1);
        bits &= low <= high ? ~bit_span(low, high) : UINT64_MAX;
    }
    if ((bits & rows->before) != 0) {
        offer_pixel(search, (iso_point){rows->left + iso_highest_bit(bits & rows->before), y});
    }
    if ((bits & rows->after) != 0) {
        offer_pixel(search, (iso_point){rows->left + iso_lowest_bit(bits & rows->after), y});
    }
    return true;
}

static void scan_rows(const iso_tile_index *index, tile_search *search, int32_t column, iso_rect box) {
    box = iso_rect_intersect(box, search->pixels.window);
    const iso_point near = nearest_in_rect(box, search->pixels.start);
    const int32_t left = column * TILE_SIDE;
    const uint64_t before = bit_span(box.left - left, near.x - left);
    const tile_rows rows = {tile_column_bits(index, column), left, before,
                            bit_span(box.left - left, box.right - left) & ~before,
                            square(near.x - search->pixels.start.x)};
    bool upwards = true;
    bool downwards = true;
    for (int32_t up = near.y, down = near.y + 1; upwards || downwards; up--, down++) {
        upwards = upwards && up >= box.top && scan_tile_row(search, &rows, up);
        downwards = downwards && down <= box.bottom && scan_tile_row(search, &rows, down);
    }
}

static ISO_ALWAYS_INLINE iso_point child_position(iso_point node, int32_t child) {
    return (iso_point){node.x * NODE_SIDE + child % NODE_SIDE, node.y * NODE_SIDE + child / NODE_SIDE};
}

static void search_node_portable(const iso_tile_index *index, tile_search *search, int32_t level, iso_point at) {
    const tile_node *node = tile_node_at(index, level, at);
    const iso_point start = search->pixels.start;
    uint64_t keys[NODE_CHILDREN];
    int32_t count = 0;
    for (uint64_t rest = node->occupied; rest != 0; rest &= rest - 1) {
        const int32_t child = iso_lowest_bit(rest);
        const iso_rect box = iso_rect_intersect(tile_child_box(node, child), search->pixels.window);
        const int64_t bound = iso_squared_distance(start, nearest_in_rect(box, start));
        keys[count] = (uint64_t)((bound & ~CHILD_BITS) | child);
        count += !iso_rect_is_empty(box) && bound <= search->pixels.best_d2;
    }
    while (count > 0) {
        int32_t next = 0;
        for (int32_t i = 1; i < count; i++) {
            next = keys[i] < keys[next] ? i : next;
        }
        const uint64_t key = keys[next];
        if ((int64_t)key - CHILD_BITS > search->pixels.best_d2) {
            return;
        }
        keys[next] = keys[--count];
        const int32_t child = (int32_t)(key & CHILD_BITS);
        const iso_rect box = tile_child_box(node, child);
        if (is_wholly_hidden(search, box)) {
            continue;
        }
        if (level > 0) {
            search_node_portable(index, search, level - 1, child_position(at, child));
        } else {
            scan_rows(index, search, child_position(at, child).x, box);
        }
    }
}

static void search_plainly_portable(const iso_tile_index *index, tile_search *search, int32_t level, iso_point at) {
    search_node_portable(index, search, level, at);
}

// Vector lanes hold 16-bit offsets, of which INT16_MAX stands for "nothing here". While no real offset is above
// SHORT_REACH, every real squared distance is below FAR_D2.
enum {
    SHORT_REACH = 23000,
    FAR_D2 = 32700 * 32700,
};

#ifdef ISO_128
static ISO_ALWAYS_INLINE bool is_partly_hidden(const tile_search *search, iso_rect box) {
    return box.bottom >= search->first_hidden_row &&
           !iso_rect_is_empty(iso_rect_intersect(box, hidden_span(search, box.bottom)));
}

// One outline as the start sees it: pixel i lies `across + depth` away on one axis and `along + i` on the other.
typedef struct outline_view {
    const uint8_t *depths;
    tile_side side;
    int32_t across, along;
} outline_view;

// Returns false if no outline will do for this tile. A plain search has the whole mask for its window, and hides none.
static ISO_ALWAYS_INLINE bool view_outline(const iso_tile_index *index, const tile_search *search, iso_point tile,
                                           iso_rect box, bool plain, outline_view *view) {
    const iso_point start = search->pixels.start;
    const unsigned sides = (unsigned)(start.x <= box.left) << SIDE_LEFT |
                           (unsigned)(start.x >= box.right) << SIDE_RIGHT | (unsigned)(start.y <= box.top) << SIDE_TOP |
                           (unsigned)(start.y >= box.bottom) << SIDE_BOTTOM;
    if (sides == 0 || (!plain && (!encloses(search->pixels.window, box) || is_partly_hidden(search, box)))) {
        return false;
    }
    const tile_side side = (tile_side)iso_lowest_bit(sides);
    const iso_point offset = {tile.x * TILE_SIDE - start.x, tile.y * TILE_SIDE - start.y};
    const int32_t across[] = {offset.x, 1 - TILE_SIDE - offset.x, offset.y, 1 - TILE_SIDE - offset.y};
    const int32_t along[] = {offset.y, offset.y, offset.x, offset.x};
    *view = (outline_view){tile_outline_at(index, tile)->depths[side], side, across[side], along[side]};
    return true;
}

// A table, as a branch on the side could not be predicted.
static ISO_ALWAYS_INLINE iso_point outline_pixel(const outline_view *view, iso_point start, int32_t i) {
    const int32_t across = view->across + view->depths[i];
    const int32_t along = view->along + i;
    const iso_point offsets[] = {{across, along}, {-across, along}, {along, across}, {along, -across}};
    return (iso_point){start.x + offsets[view->side].x, start.y + offsets[view->side].y};
}

// Constant arguments, which give each kind of search and of node its own copy of the code.
typedef struct node_walk {
    void (*visit)(const iso_tile_index *index, tile_search *search, int32_t level, iso_point at);
    bool plain;
    int children; // NODE_CHILDREN, or FEW_CHILDREN for the node's short list
} node_walk;
#endif

#define ISO_KERNELS "walkable/tile_index_vectors.h"
#include "common/each_width.h"

// For a pixel of the mask. Unsigned division is a single shift.
static bool is_walkable(const iso_tile_index *index, uint32_t x, uint32_t y) {
    const uint32_t column = x / TILE_SIDE;
    const uint32_t row = y / TILE_SIDE;
    const tile_node *node = tile_node_at(index, 0, (iso_point){(int32_t)column / NODE_SIDE, (int32_t)row / NODE_SIDE});
    return (node->occupied >> (row % NODE_SIDE * NODE_SIDE + column % NODE_SIDE) & 1) != 0 &&
           (tile_column_bits(index, (int32_t)column)[y] >> (x % TILE_SIDE) & 1) != 0;
}

static void search_index(const iso_tile_index *index, tile_search *search) {
    const iso_rect window = search->pixels.window;
    const iso_point start = search->pixels.start;
    const iso_point root = {0, 0};
    if (iso_rect_is_empty(window)) {
        return;
    }
    if (iso_rect_contains(window, start) && is_walkable(index, (uint32_t)start.x, (uint32_t)start.y)) {
        offer_pixel(search, start);
        return;
    }
    const iso_rect bounds = iso_mask_bounds(&index->mask);
    const iso_cpu cpu = last_ring(bounds, start) <= SHORT_REACH ? index->cpu : ISO_CPU_PORTABLE;
    if (encloses(window, bounds) && search->first_hidden_row > bounds.bottom) {
        ISO_FOR_CPU(cpu, search_plainly)(index, search, index->level_count - 1, root);
    } else {
        ISO_FOR_CPU(cpu, search_node)(index, search, index->level_count - 1, root);
    }
}

bool iso_tile_index_nearest(const iso_tile_index *index, const iso_walkable_query *query, iso_point *found) {
    tile_search search = {.pixels = search_begin(&index->mask, query), .first_hidden_row = INT32_MAX};
    search_index(index, &search);
    return search_end(&search.pixels, query, found);
}

static iso_status tile_index_prepare(const void *input, const iso_context *context, void **state) {
    iso_tile_index *index = NULL;
    const iso_status status = iso_tile_index_create(input, context, &index);
    *state = index;
    return status;
}

static void tile_index_update(void *state, iso_rect changed) {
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
    .calls = &(const iso_walkable_calls){.nearest = tile_index_nearest, .update = tile_index_update},
    .prepare = tile_index_prepare,
    .release = iso_object_destroy,
};

// ---- ags362-fast

// The answers of ags362 from a tile index. At step 1 its rings see every pixel but those of one wedge: below the start,
// strictly between the diagonals and strictly between the window's sides, from the depth at which rings are cut by the
// window's top. So its answer is the nearest pixel outside that wedge, with ties going to the inner ring.
// Costs are those of the tile index. Larger steps have no such form, and walk the rings.
bool iso_tile_index_nearest_ags362(const iso_tile_index *index, const iso_walkable_query *query, iso_point *found) {
    if (ags362_step(query) > 1) {
        return iso_walkable_ags362(&index->mask, query, found);
    }
    tile_search search = {.pixels = ags362_begin(&index->mask, query), .inner_ring_wins = true};
    if (iso_rect_is_empty(search.pixels.window)) {
        return false;
    }
    const int32_t top = search.pixels.window.top;
    search.first_hidden_row = greatest(2 * search.pixels.start.y - top, top) + 1;
    search_index(index, &search);
    return search_end(&search.pixels, query, found);
}

static bool ags362_fast_nearest(const void *state, void *scratch, const iso_walkable_query *query, iso_point *found) {
    (void)scratch;
    return iso_tile_index_nearest_ags362(state, query, found);
}

const iso_variant iso_walkable_ags362_fast_variant = {
    .problem = "walkable",
    .name = "ags362-fast",
    .contract = "ags362",
    .summary = "the answers of ags362, defects included, from a tile index",
    .calls = &(const iso_walkable_calls){.nearest = ags362_fast_nearest, .update = tile_index_update},
    .prepare = tile_index_prepare,
    .release = iso_object_destroy,
};
