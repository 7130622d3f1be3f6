#include "datasets/maps/map.h"
#include "datasets/common/array.h"
#include "datasets/common/csv_table.h"
#include "datasets/common/output.h"
#include "datasets/common/picture.h"
#include "harness/cli/settings.h"
#include "harness/system/topology.h"
#include "isobench/walkable.h"

#include <math.h>

enum {
    MAP_LAYER_CELLS = ISO_MAP_PROPERTY_COUNT, // any other layer is an iso_map_property
    STRIP_LINES = 16,                         // a cache line's worth of columns
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(iso_map, iso_map_destroy)

typedef struct Order {
    const char *input, *at, *image, *export, *output;
    bool estimate, names, column_major, importer_size;
    double scale;
    size_t layer;
} Order;

// The library's allocator would be granted more than the machine has.
static bool machine_holds_bitmap(size_t pixels, GError **error) {
    g_autofree void *untouched = try_allocate(pixels, sizeof(int32_t), error);
    return untouched != NULL;
}

static iso_map *render(const Order *order, const Map *map, GError **error) {
    iso_bitmap_size size = {0, 0};
    iso_diagram diagram = map->diagram;
    const bool measured =
        iso_measure_bitmap(&diagram, order->scale, order->importer_size ? ISO_SIZE_ROUNDED : ISO_SIZE_TRUNCATED,
                           &size) == ISO_OK;
    if (order->importer_size) {
        // The library truncates, and the canvas decides nothing but the size.
        diagram.width = (size.width + 0.5) / order->scale;
        diagram.height = (size.height + 0.5) / order->scale;
    }
    const int64_t pixels = (int64_t)size.width * size.height;
    iso_map *rendered = NULL;
    if (!measured || pixels > ISO_MAX_BITMAP_PIXELS) {
        set_error(error, "the bitmap is past the limit of 2^31 pixels, or 2^24 a side");
    } else if (machine_holds_bitmap((size_t)pixels, error)) {
        iso_context context = iso_default_context();
        context.threads = topology_hardware_threads();
        const iso_status status = iso_map_create(&diagram, &map->data, order->scale, &context, &rendered);
        if (status != ISO_OK) {
            set_error(error, "%s for a bitmap of %s", iso_status_text(status), format_bytes(4.0 * (double)pixels).text);
        }
    }
    g_prefix_error(error, "%s: at scale %s: ", order->input, format_double(order->scale).text);
    return rendered;
}

static void print_estimate(const iso_diagram *diagram, double scale, FILE *stream) {
    const double words = iso_map_estimate(diagram, 0, 0);
    const double total = iso_map_estimate(diagram, scale, 0);
    const struct {
        const char *part;
        double bytes;
    } rows[] = {
        {"bitmap", total - words},
        {"packed words", words},
        {"total", total},
        {"each optional array", iso_map_estimate(diagram, 0, 1) - words},
        {"total with all four arrays", iso_map_estimate(diagram, scale, 4)},
    };
    fputs("part,bytes,size\n", stream);
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        fprintf(stream, "%s,%.0f,%s\n", rows[i].part, rows[i].bytes, format_bytes(round(rows[i].bytes)).text);
    }
}

static bool add_pixel(const CsvRow *row, void *pixels, GError **error) {
    int64_t x = 0, y = 0;
    return csv_integer(row, 0, INT32_MIN, INT32_MAX, &x, error) &&
           csv_integer(row, 1, INT32_MIN, INT32_MAX, &y, error) &&
           array_append(pixels, &(iso_point){(int32_t)x, (int32_t)y}, 1, error);
}

static void warn_of_cut_values(const char *path, const Map *map) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (iso_map_property property = 0; property < ISO_MAP_PROPERTY_COUNT; property++) {
        const int32_t *values = map->data.values[property];
        const int32_t limit = iso_map_packed_limit(property);
        uint32_t cut = 0;
        for (uint32_t cell = 0; values != NULL && cell < map->diagram.cell_count; cell++) {
            cut += values[cell] > limit;
        }
        if (cut > 0) {
            g_string_append_printf(list, "%s%s above %d in %u cell%s", list->len > 0 ? ", " : "",
                                   iso_map_property_name(property), limit, cut, cut == 1 ? "" : "s");
        }
    }
    if (list->len > 0) {
        warn_user("%s: the packed word cannot hold all ids (%s); the other columns give them whole", path, list->str);
    }
}

static bool has_names(iso_map_property property) {
    return property != ISO_MAP_HEIGHT;
}

static void print_header(bool names, FILE *stream) {
    fputs("x,y,cell", stream);
    for (iso_map_property property = 0; property < ISO_MAP_PROPERTY_COUNT; property++) {
        fprintf(stream, ",%s", iso_map_property_name(property));
    }
    fputs(",packed", stream);
    for (iso_map_property property = 0; names && property < ISO_MAP_PROPERTY_COUNT; property++) {
        if (has_names(property)) {
            fprintf(stream, ",%s_name", iso_map_property_name(property));
        }
    }
    fputc('\n', stream);
}

static void print_pixel(const iso_map *map, iso_point pixel, bool names, FILE *stream) {
    const int32_t cell = iso_map_cell_at(map, pixel.x, pixel.y);
    fprintf(stream, "%d,%d,%d", pixel.x, pixel.y, cell);
    for (iso_map_property property = 0; property < ISO_MAP_PROPERTY_COUNT; property++) {
        fprintf(stream, ",%d", iso_map_get(map, cell, property));
    }
    fprintf(stream, ",%" G_GINT64_FORMAT, iso_map_packed(map, cell));
    for (iso_map_property property = 0; names && property < ISO_MAP_PROPERTY_COUNT; property++) {
        if (has_names(property)) {
            const iso_map_record *record = iso_map_find(map, property, iso_map_get(map, cell, property));
            fputc(',', stream);
            csv_write_label(stream, record != NULL ? record->name : "");
        }
    }
    fputc('\n', stream);
}

// The factor is odd, so no two ids below 2^24 share a colour.
static Colour colour_of_id(int32_t id) {
    return ((uint32_t)id + 1) * UINT32_C(0x9e3779) & 0xffffff;
}

static Colour colour_of_cell(const iso_map *map, int32_t cell, size_t layer) {
    if (layer == MAP_LAYER_CELLS) {
        return colour_of_id(cell);
    }
    const iso_map_property property = (iso_map_property)layer;
    const int32_t value = iso_map_get(map, cell, property);
    if (property == ISO_MAP_HEIGHT) {
        return colour_mix(COLOUR_BLACK, COLOUR_WHITE, value / 100.0);
    }
    if (value == 0 && property != ISO_MAP_BIOME) {
        return COLOUR_BLACK;
    }
    if (property == ISO_MAP_BURG || property == ISO_MAP_RIVER) {
        return COLOUR_WHITE;
    }
    const iso_map_record *record = iso_map_find(map, property, value);
    return record != NULL && record->colour != ISO_MAP_NO_COLOUR ? record->colour : colour_of_id(value);
}

static bool draw(const Order *order, const iso_map *map, uint32_t cell_count, FILE *stream, GError **error) {
    const size_t pixels = (size_t)iso_map_width(map) * (size_t)iso_map_height(map);
    if (pixels == 0) {
        return FAIL(error, "%s: at scale %s the bitmap has no pixels", order->input, format_double(order->scale).text);
    }
    g_autofree Colour *colours = g_new(Colour, cell_count);
    for (uint32_t cell = 0; cell < cell_count; cell++) {
        colours[cell] = GUINT32_TO_BE(colour_of_cell(map, (int32_t)cell, order->layer) << 8);
    }
    g_autofree uint8_t *rgb = try_allocate(pixels, 3, error);
    const int32_t *cells = iso_map_bitmap(map);
    for (size_t i = 0; rgb != NULL && i < pixels; i++) {
        memcpy(rgb + 3 * i, &colours[cells[i]], 3);
    }
    const bool written =
        rgb != NULL && write_pixels_as_png(rgb, iso_map_width(map), iso_map_height(map), true, stream, error);
    g_prefix_error(error, "%s: ", order->output);
    return written;
}

static void write_bitmap(const iso_map *map, bool by_columns, FILE *stream) {
    const size_t width = (size_t)iso_map_width(map), height = (size_t)iso_map_height(map);
    const size_t lines = by_columns ? width : height, line_step = by_columns ? 1 : width;
    const size_t length = by_columns ? height : width, step = by_columns ? width : 1;
    const size_t strip_lines = by_columns ? MIN(STRIP_LINES, lines) : 1;
    g_autofree int32_t *strip = g_new(int32_t, strip_lines * length);
    const int32_t *cells = iso_map_bitmap(map);
    for (size_t first = 0; first < lines && !ferror(stream); first += strip_lines) {
        const size_t count = MIN(strip_lines, lines - first);
        for (size_t along = 0; along < length; along++) {
            for (size_t line = 0; line < count; line++) {
                strip[line * length + along] = GINT32_TO_LE(cells[(first + line) * line_step + along * step]);
            }
        }
        fwrite(strip, sizeof *strip, count * length, stream);
    }
}

// A raw bitmap does not say its size, so that goes to standard error.
static bool export_bitmap(const Order *order, const Map *map, const iso_map *rendered, Output *output, GError **error) {
    write_bitmap(rendered, order->column_major, output_stream(output));
    if (!output_commit(output, error)) {
        return false;
    }
    fprintf(stderr, "wrote %d x %d pixels as little-endian int32, %s-major\n", iso_map_width(rendered),
            iso_map_height(rendered), order->column_major ? "column" : "row");
    iso_bitmap_size rounded;
    if (order->column_major && iso_measure_bitmap(&map->diagram, order->scale, ISO_SIZE_ROUNDED, &rounded) == ISO_OK &&
        (rounded.width != iso_map_width(rendered) || rounded.height != iso_map_height(rendered))) {
        warn_user("the Godot importer expects %d x %d pixels, which --importer-size gives", rounded.width,
                  rounded.height);
    }
    return true;
}

static bool answer(const Order *order, const Map *map, GError **error) {
    const char *path = order->export != NULL ? order->export : order->output;
    const bool harmless =
        check_not_overwritten(order->input, path, error) && check_not_overwritten(order->at, path, error);
    g_autoptr(Output) output = harmless ? output_open(path, error) : NULL;
    if (output == NULL) {
        return false;
    }
    FILE *stream = output_stream(output);
    if (order->estimate) {
        print_estimate(&map->diagram, order->scale, stream);
        return output_commit(output, error);
    }
    if (order->image != NULL && order->layer != MAP_LAYER_CELLS && map->data.values[order->layer] == NULL) {
        return FAIL(error, "%s: its cells have no %s", order->input,
                    iso_map_property_name((iso_map_property)order->layer));
    }
    const CsvLayout layout = {.columns = WORDS("x", "y"), .required = 2, .on_row = add_pixel};
    g_auto(Array) pixels = ARRAY_OF(iso_point);
    g_autoptr(iso_map) rendered =
        order->at == NULL || csv_read_file(order->at, &layout, &pixels, error) ? render(order, map, error) : NULL;
    if (rendered == NULL) {
        return false;
    }
    if (order->image != NULL) {
        return draw(order, rendered, map->diagram.cell_count, stream, error) && output_commit(output, error);
    }
    if (order->at != NULL) {
        warn_of_cut_values(order->input, map);
        print_header(order->names, stream);
        for (size_t i = 0; i < pixels.count && !ferror(stream); i++) {
            print_pixel(rendered, ARRAY_AT(&pixels, iso_point, i), order->names, stream);
        }
        return output_commit(output, error);
    }
    return export_bitmap(order, map, rendered, output, error);
}

// Takes "state" and "states" alike.
static bool choose_layer(const char *text, size_t *layer, GError **error) {
    const char *names[MAP_LAYER_CELLS + 2] = {NULL};
    for (*layer = 0; *layer <= MAP_LAYER_CELLS; ++*layer) {
        const char *name = *layer == MAP_LAYER_CELLS ? "cell" : iso_map_property_name((iso_map_property)*layer);
        if (g_ascii_strcasecmp(text, name) == 0 || g_ascii_strcasecmp(text, JOIN(name, "s")) == 0) {
            return true;
        }
        names[*layer] = *layer == MAP_LAYER_CELLS ? "cells" : name;
    }
    return word_to_choice("layer", text, names, layer, error);
}

static bool check_order(Order *order, GError **error) {
    if (order->estimate + (order->at != NULL) + (order->image != NULL) + (order->export != NULL) != 1) {
        return FAIL(error, "map needs exactly one of --estimate, --at FILE, --image LAYER and --export FILE");
    }
    if (order->image != NULL && order->output == NULL) {
        return FAIL(error, "--image needs -o PNG");
    }
    if (order->export != NULL && order->output != NULL) {
        return FAIL(error, "--export names its file itself; leave out -o");
    }
    if (order->names && order->at == NULL) {
        return FAIL(error, "--names goes with --at");
    }
    if (order->column_major && order->export == NULL) {
        return FAIL(error, "--column-major goes with --export");
    }
    return order->image == NULL || choose_layer(order->image, &order->layer, error);
}

static ExitCode run_map(Settings *settings, GError **error) {
    Order order = {settings->arguments[0],
                   flag_value(settings, "at"),
                   flag_value(settings, "image"),
                   flag_value(settings, "export"),
                   flag_value(settings, "output"),
                   settings_has(settings, "estimate"),
                   settings_has(settings, "names"),
                   settings_has(settings, "column-major"),
                   settings_has(settings, "importer-size"),
                   .scale = 1};
    int32_t width = 0, height = 0;
    if (!check_order(&order, error) ||
        !word_to_number("--scale", flag_value(settings, "scale"), LEAST_SCALE, MOST_SCALE, &order.scale, error) ||
        !word_to_size("--size", flag_value(settings, "size"), ISO_MAX_BITMAP_SIDE, &width, &height, error)) {
        return EXIT_BAD_INPUT;
    }
    g_autoptr(Map) map = map_load(order.input, width, height, error);
    return map != NULL && answer(&order, map, error) ? EXIT_FINE : EXIT_BAD_INPUT;
}

static const Flag flags[] = {
    {"scale", "S", .help = "Pixels per canvas unit (default 1)"},
    {"size", "WxH", .help = "Size of the canvas, in place of the file's"},
    {"estimate", .help = "Print the Godot importer's estimate of its memory, without rendering"},
    {"at", "FILE", .help = "Print the properties at the pixels of a CSV file with x,y"},
    {"names", .help = "With --at: add the names that the ids stand for"},
    {"image", "LAYER", .help = "Draw cells, height, biome, culture, religion, state, burg, province, river or feature"},
    {"export", "FILE", .help = "Write the cell ids as little-endian int32, by rows"},
    {"column-major", .help = "With --export: by columns, as the importer keeps them"},
    {"importer-size", .help = "Round the bitmap's size, as the Godot importer does (default: truncate it)"},
    {"output", "FILE", .help = "Where the image or the table goes"},
    {0},
};

const Command map_command = {
    .name = "map",
    .arguments = "INPUT [OPTION...] (--estimate | --at FILE | --image LAYER -o PNG | --export FILE)",
    .summary = "Look up, draw or export the cells of a Fantasy Map Generator map",
    .example = "isobench map world.json --at pixels.csv --names\n"
               "isobench map world.json --scale 0.5 --image state -o states.png\n"
               "isobench map world.json --export cells.bin --column-major --importer-size",
    .run = run_map,
    .count = {1, 1},
    .flags = flags,
};
