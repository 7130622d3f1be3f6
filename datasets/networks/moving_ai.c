// The grid maps of the Moving AI benchmarks (Sturtevant, 2012): eight moves, and no cutting of corners.
#include "datasets/networks/readers.h"

#include "datasets/common/array.h"
#include "datasets/common/number.h"
#include "datasets/common/source.h"
#include "datasets/common/span.h"
#include "datasets/rooms/formats.h"

#include <math.h>

typedef struct Grid {
    Span rest;
    size_t line; // the last one taken
    size_t width, height;
    size_t open_cells;
} Grid;

static Span next_line(Grid *grid) {
    grid->line++;
    return take_line(&grid->rest);
}

static bool read_side(Span key, Span value, size_t *side, GError **error) {
    double number = 0;
    if (!parse_double(value.text, value.length, &number) || number < 1 || number > INT32_MAX ||
        number != floor(number)) {
        return FAIL(error, "the %.*s must be a whole number from 1 to %d, not \"%.*s\"", SPAN_EXCERPT(key), INT32_MAX,
                    SPAN_EXCERPT(value));
    }
    *side = (size_t)number;
    return true;
}

static bool read_header(Grid *grid, GError **error) {
    while (grid->rest.length > 0) {
        Span line = next_line(grid);
        const Span key = take_word(&line);
        const Span value = take_word(&line);
        if (span_is(key, "map")) {
            return (grid->width > 0 && grid->height > 0) ||
                   FAIL(error, "the %s must come before \"map\"", grid->width > 0 ? "height" : "width");
        }
        if (span_is(key, "width") || span_is(key, "height")) {
            if (!read_side(key, value, span_is(key, "width") ? &grid->width : &grid->height, error)) {
                return false;
            }
        } else if (span_is(key, "type")) {
            if (!span_is(value, "octile")) {
                return FAIL(error, "the type is \"%.*s\", and only \"octile\" is known", SPAN_EXCERPT(value));
            }
        } else if (key.length > 0) {
            return FAIL(error, "not a Moving AI map: expected \"type\", \"height\", \"width\" or \"map\"");
        }
    }
    grid->line++;
    return FAIL(error, "the file ends before the line \"map\"");
}

// Water is open too, but only from other water.
static bool is_open(char cell) {
    return cell == '.' || cell == 'G' || cell == 'S' || cell == 'W';
}

static bool is_blocked(char cell) {
    return cell == '@' || cell == 'O' || cell == 'T';
}

// A pass of its own, so that a wrong or oversized map is refused before any memory is spent on it.
static bool check_rows(Grid *grid, GError **error) {
    for (size_t y = 0; y < grid->height; y++) {
        if (grid->rest.length == 0) {
            return FAIL(error, "the file ends after %zu of %zu rows", y, grid->height);
        }
        const Span row = next_line(grid);
        for (size_t x = 0; x < row.length; x++) {
            if (!is_open(row.text[x]) && !is_blocked(row.text[x])) {
                return FAIL(error, "column %zu is not one of the terrains . G S @ O T W", x + 1);
            }
            grid->open_cells += is_open(row.text[x]);
        }
        if (row.length != grid->width) {
            return FAIL(error, "the row has %zu cells, but the width is %zu", row.length, grid->width);
        }
        if (grid->open_cells > ISO_MAX_NODES) {
            return FAIL(error, "more open cells than the limit of %s nodes", format_count(ISO_MAX_NODES).text);
        }
    }
    while (grid->rest.length > 0) {
        if (next_line(grid).length > 0) {
            return FAIL(error, "more rows than the height of %zu", grid->height);
        }
    }
    return true;
}

typedef struct Cell {
    uint32_t node; // ISO_NO_NODE for blocked cells, and beyond both ends of a row
    bool is_water;
} Cell;

static uint32_t node_from(Cell cell, Cell from) {
    return cell.is_water == from.is_water ? cell.node : ISO_NO_NODE;
}

static bool join_to_earlier_cells(NetworkBuilder *builder, const Cell *above, const Cell *here, GError **error) {
    const uint32_t up = node_from(above[0], *here);
    const uint32_t left = node_from(here[-1], *here);
    const uint32_t right = node_from(here[1], *here);
    const uint32_t neighbours[] = {
        up != ISO_NO_NODE && left != ISO_NO_NODE ? node_from(above[-1], *here) : ISO_NO_NODE, up,
        up != ISO_NO_NODE && right != ISO_NO_NODE ? node_from(above[1], *here) : ISO_NO_NODE, left};
    const double costs[] = {M_SQRT2, 1, M_SQRT2, 1};
    for (size_t i = 0; i < G_N_ELEMENTS(neighbours); i++) {
        if (neighbours[i] != ISO_NO_NODE && !network_add_edge(builder, neighbours[i], here->node, costs[i], error)) {
            return false;
        }
    }
    return true;
}

static bool add_cells(NetworkBuilder *builder, Span rows, size_t width, size_t height, GError **error) {
    const size_t stride = width + 2;
    g_autofree Cell *cells = try_allocate(2 * stride, sizeof *cells, error);
    if (cells == NULL) {
        return false;
    }
    for (size_t i = 0; i < 2 * stride; i++) {
        cells[i].node = ISO_NO_NODE;
    }
    bool ok = true;
    for (size_t y = 0; ok && y < height; y++) {
        const Span row = take_line(&rows);
        Cell *here = cells + y % 2 * stride + 1;
        const Cell *above = cells + (y + 1) % 2 * stride + 1;
        for (size_t x = 0; ok && x < width; x++) {
            here[x] =
                (Cell){is_open(row.text[x]) ? network_builder_node_count(builder) : ISO_NO_NODE, row.text[x] == 'W'};
            ok = here[x].node == ISO_NO_NODE || network_add_node(builder, (iso_vec3){(float)x, 0, (float)y}, error);
        }
        for (size_t x = 0; ok && x < width; x++) {
            ok = here[x].node == ISO_NO_NODE || join_to_earlier_cells(builder, above + x, here + x, error);
        }
    }
    return ok;
}

// Returns the file's text, of which `rows` is a part.
static char *read_grid(const char *path, Grid *grid, Span *rows, GError **error) {
    size_t length = 0;
    g_autofree char *text = read_text(path, &length, error);
    if (text == NULL) {
        return NULL;
    }
    *grid = (Grid){.rest = {text, length}};
    const bool has_header = read_header(grid, error);
    *rows = grid->rest;
    if (!has_header || !check_rows(grid, error)) {
        g_prefix_error(error, "%s: line %zu: ", path, grid->line);
        return NULL;
    }
    return g_steal_pointer(&text);
}

// A mask has no terrains, so water, which cannot be entered from land, is blocked.
Room *room_read_moving_ai(const char *path, GError **error) {
    Grid grid;
    Span rows;
    g_autofree char *text = read_grid(path, &grid, &rows, error);
    if (text == NULL) {
        return NULL;
    }
    Room *room = room_new((int64_t)grid.width, (int64_t)grid.height, error);
    for (int32_t y = 0; room != NULL && y < room->mask.height; y++) {
        const Span row = take_line(&rows);
        for (size_t x = 0; x < grid.width; x++) {
            room_row(room, y)[x] = is_open(row.text[x]) && row.text[x] != 'W' ? WALKABLE_COLOUR : 0;
        }
    }
    if (room == NULL) {
        g_prefix_error(error, "%s: ", path);
    }
    return room;
}

Network *network_read_moving_ai(const char *path, GError **error) {
    Grid grid;
    Span rows;
    g_autofree char *text = read_grid(path, &grid, &rows, error);
    if (text == NULL) {
        return NULL;
    }
    g_autofree char *name = network_world_name(path);
    g_autoptr(NetworkBuilder) builder = network_builder_new();
    Network *network = NULL;
    if (!network_add_world(builder, name, error) || !add_cells(builder, rows, grid.width, grid.height, error) ||
        (network = network_builder_finish(builder, error)) == NULL) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    network->grid_width = (uint32_t)grid.width;
    network->grid_height = (uint32_t)grid.height;
    return network;
}
