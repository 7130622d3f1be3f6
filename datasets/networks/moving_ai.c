// The grid maps of the Moving AI benchmarks (Sturtevant, 2012): eight moves, and no cutting of corners.
#include "datasets/networks/network.h"
#include "datasets/rooms/formats.h"

// Water is open too, but only from other water.
enum {
    BLOCKED = 1,
    LAND,
    WATER
};

static const uint8_t grounds[256] = {
    ['.'] = LAND, ['G'] = LAND, ['S'] = LAND, ['W'] = WATER, ['@'] = BLOCKED, ['O'] = BLOCKED, ['T'] = BLOCKED};

typedef struct Grid {
    size_t width, height;
    GByteArray *cells; // letters, by rows
} Grid;

static void read_header(Scanner *file, Grid *grid) {
    while (scan_line(file)) {
        const Span key = take_word(&file->line);
        if (span_is(key, "width")) {
            grid->width = scan_whole(file, "the width", 1, INT32_MAX);
        } else if (span_is(key, "height")) {
            grid->height = scan_whole(file, "the height", 1, INT32_MAX);
        } else if (span_is(key, "type")) {
            const Span type = take_word(&file->line);
            if (!span_is(type, "octile")) {
                scan_fail(file, "the type is \"%.*s\", and only \"octile\" is known", SPAN_EXCERPT(type));
            }
        } else if (span_is(key, "map") && grid->width > 0 && grid->height > 0) {
            return;
        } else if (span_is(key, "map")) {
            scan_fail(file, "the %s must come before \"map\"", grid->width > 0 ? "height" : "width");
        } else if (key.length > 0) {
            scan_fail(file, "not a Moving AI map: expected \"type\", \"height\", \"width\" or \"map\"");
        }
    }
    scan_fail(file, "the file ends before the line \"map\"");
}

static bool read_grid(const char *path, Grid *grid, GError **error) {
    Scanner file = scan_open(path);
    read_header(&file, grid);
    size_t open_cells = 0;
    for (size_t row = 0; row < grid->height && file.error == NULL; row++) {
        if (!scan_line(&file)) {
            scan_fail(&file, "the file ends after %zu of %zu rows", row, grid->height);
        }
        for (size_t x = 0; x < file.line.length; x++) {
            const uint8_t ground = grounds[(uint8_t)file.line.text[x]];
            if (ground == 0) {
                scan_fail(&file, "column %zu is not one of the terrains . G S @ O T W", x + 1);
            }
            open_cells += ground != BLOCKED;
        }
        if (file.line.length != grid->width) {
            scan_fail(&file, "the row has %zu cells, but the width is %zu", file.line.length, grid->width);
        } else if (open_cells > ISO_MAX_NODES) {
            scan_fail(&file, "more open cells than the limit of %s nodes", format_count(ISO_MAX_NODES).text);
        }
        g_byte_array_append(grid->cells, (const uint8_t *)file.line.text, (guint)file.line.length);
    }
    while (scan_line(&file)) {
        if (file.line.length > 0) {
            scan_fail(&file, "more rows than the height of %zu", grid->height);
        }
    }
    return scan_close(&file, error);
}

// -1 wraps round, and is outside too.
static uint8_t ground_at(const Grid *grid, size_t x, size_t y) {
    return x < grid->width && y < grid->height ? grounds[grid->cells->data[y * grid->width + x]] : BLOCKED;
}

// A mask has no terrains, so water, which cannot be entered from land, is blocked.
Room *room_read_moving_ai(const char *path, GError **error) {
    g_autoptr(GByteArray) cells = g_byte_array_new();
    Grid grid = {.cells = cells};
    if (!read_grid(path, &grid, error)) {
        return NULL;
    }
    Room *room = room_new((int64_t)grid.width, (int64_t)grid.height, error);
    for (size_t i = 0; room != NULL && i < cells->len; i++) {
        room->pixels[i] = grounds[cells->data[i]] == LAND ? WALKABLE_COLOUR : 0;
    }
    g_prefix_error(error, "%s: ", path);
    return room;
}

// Joins the cell to those before it. `above` and `here` hold the nodes of two rows. The limits have been checked.
static void add_cell(NetworkBuilder *builder, const Grid *grid, size_t x, size_t y, const uint32_t *above,
                     uint32_t *here) {
    const uint8_t ground = ground_at(grid, x, y);
    const bool up = ground_at(grid, x, y - 1) == ground, left = ground_at(grid, x - 1, y) == ground;
    here[x] = network_builder_node_count(builder);
    network_add_node(builder, (iso_vec3){(float)x, 0, (float)y}, NULL);
    if (up && left && ground_at(grid, x - 1, y - 1) == ground) {
        network_add_edge(builder, above[x - 1], here[x], M_SQRT2, NULL);
    }
    if (up) {
        network_add_edge(builder, above[x], here[x], 1, NULL);
    }
    if (up && ground_at(grid, x + 1, y) == ground && ground_at(grid, x + 1, y - 1) == ground) {
        network_add_edge(builder, above[x + 1], here[x], M_SQRT2, NULL);
    }
    if (left) {
        network_add_edge(builder, here[x - 1], here[x], 1, NULL);
    }
}

Network *network_read_moving_ai(const char *path, GError **error) {
    g_autoptr(GByteArray) cells = g_byte_array_new();
    Grid grid = {.cells = cells};
    g_autofree char *name = network_world_name(path);
    g_autoptr(NetworkBuilder) builder = network_builder_new();
    if (!read_grid(path, &grid, error) || !network_add_world(builder, name, error)) {
        return NULL;
    }
    g_autofree uint32_t *nodes = g_new0(uint32_t, 2 * grid.width);
    for (size_t y = 0; y < grid.height; y++) {
        for (size_t x = 0; x < grid.width; x++) {
            if (ground_at(&grid, x, y) != BLOCKED) {
                add_cell(builder, &grid, x, y, nodes + (y + 1) % 2 * grid.width, nodes + y % 2 * grid.width);
            }
        }
    }
    Network *network = network_builder_finish(builder, NULL);
    network->grid_width = (uint32_t)grid.width;
    network->grid_height = (uint32_t)grid.height;
    return network;
}
