#include "datasets/maps/map.h"
#include "datasets/common/array.h"
#include "datasets/common/csv_table.h"
#include "datasets/common/output.h"
#include "datasets/common/picture.h"
#include "harness/cli/commands/commands.h"
#include "harness/system/topology.h"
#include "isobench/walkable.h"

#include <math.h>

enum {
    MAP_LAYER_CELLS = ISO_MAP_PROPERTY_COUNT, // any other layer is an iso_map_property
    STRIP_LINES = 16,                         // a cache line's worth of columns
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(iso_map, iso_map_destroy)

typedef struct Request {
    const char *input;
    char *scale_text, *size_text, *at, *image, *export, *output;
    gboolean estimate, names, column_major, importer_size;
    double scale;
    size_t layer;
} Request;

static void request_clear(Request *request) {
    g_free(request->scale_text);
    g_free(request->size_text);
    g_free(request->at);
    g_free(request->image);
    g_free(request->export);
    g_free(request->output);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

// The library's allocator would be granted more than the machine has.
static bool machine_holds_bitmap(size_t pixels, GError **error) {
    g_autofree void *untouched = try_allocate(pixels, sizeof(int32_t), error);
    return untouched != NULL;
}

static iso_map *render(const Request *request, const Map *map, GError **error) {
    iso_bitmap_size size = {0, 0};
    iso_diagram diagram = map->diagram;
    const bool measured =
        iso_measure_bitmap(&diagram, request->scale, request->importer_size ? ISO_SIZE_ROUNDED : ISO_SIZE_TRUNCATED,
                           &size) == ISO_OK;
    if (request->importer_size) {
        // The library truncates, and the canvas decides nothing but the size.
        diagram.width = (size.width + 0.5) / request->scale;
        diagram.height = (size.height + 0.5) / request->scale;
    }
    const int64_t pixels = (int64_t)size.width * size.height;
    iso_map *rendered = NULL;
    if (!measured || pixels > ISO_MAX_BITMAP_PIXELS) {
        set_error(error, "the bitmap is past the limit of 2^31 pixels, or 2^24 a side");
    } else if (machine_holds_bitmap((size_t)pixels, error)) {
        iso_context context = iso_default_context();
        context.threads = topology_hardware_threads();
        const iso_status status = iso_map_create(&diagram, &map->data, request->scale, &context, &rendered);
        if (status != ISO_OK) {
            set_error(error, "%s for a bitmap of %s", iso_status_text(status), format_bytes(4.0 * (double)pixels).text);
        }
    }
    g_prefix_error(error, "%s: at scale %s: ", request->input, format_double(request->scale).text);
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

static bool draw(const Request *request, const iso_map *map, uint32_t cell_count, FILE *stream, GError **error) {
    const size_t pixels = (size_t)iso_map_width(map) * (size_t)iso_map_height(map);
    if (pixels == 0) {
        return FAIL(error, "%s: at scale %s the bitmap has no pixels", request->input,
                    format_double(request->scale).text);
    }
    g_autofree Colour *colours = g_new(Colour, cell_count);
    for (uint32_t cell = 0; cell < cell_count; cell++) {
        colours[cell] = GUINT32_TO_BE(colour_of_cell(map, (int32_t)cell, request->layer) << 8);
    }
    g_autofree uint8_t *rgb = try_allocate(pixels, 3, error);
    const int32_t *cells = iso_map_bitmap(map);
    for (size_t i = 0; rgb != NULL && i < pixels; i++) {
        memcpy(rgb + 3 * i, &colours[cells[i]], 3);
    }
    const bool written =
        rgb != NULL && write_pixels_as_png(rgb, iso_map_width(map), iso_map_height(map), true, stream, error);
    g_prefix_error(error, "%s: ", request->output);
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
static bool export_bitmap(const Request *request, const Map *map, const iso_map *rendered, Output *output,
                          GError **error) {
    write_bitmap(rendered, request->column_major, output_stream(output));
    if (!output_commit(output, error)) {
        return false;
    }
    fprintf(stderr, "wrote %d x %d pixels as little-endian int32, %s-major\n", iso_map_width(rendered),
            iso_map_height(rendered), request->column_major ? "column" : "row");
    iso_bitmap_size rounded;
    if (request->column_major &&
        iso_measure_bitmap(&map->diagram, request->scale, ISO_SIZE_ROUNDED, &rounded) == ISO_OK &&
        (rounded.width != iso_map_width(rendered) || rounded.height != iso_map_height(rendered))) {
        warn_user("the Godot importer expects %d x %d pixels, which --importer-size gives", rounded.width,
                  rounded.height);
    }
    return true;
}

static bool answer(const Request *request, const Map *map, GError **error) {
    const char *path = request->export != NULL ? request->export : request->output;
    const bool harmless =
        check_not_overwritten(request->input, path, error) && check_not_overwritten(request->at, path, error);
    g_autoptr(Output) output = harmless ? output_open(path, error) : NULL;
    if (output == NULL) {
        return false;
    }
    FILE *stream = output_stream(output);
    if (request->estimate) {
        print_estimate(&map->diagram, request->scale, stream);
        return output_commit(output, error);
    }
    if (request->image != NULL && request->layer != MAP_LAYER_CELLS && map->data.values[request->layer] == NULL) {
        return FAIL(error, "%s: its cells have no %s", request->input,
                    iso_map_property_name((iso_map_property)request->layer));
    }
    const CsvLayout layout = {.columns = (const char *const[]){"x", "y", NULL}, .required = 2, .on_row = add_pixel};
    g_auto(Array) pixels = ARRAY_OF(iso_point);
    g_autoptr(iso_map) rendered =
        request->at == NULL || csv_read_file(request->at, &layout, &pixels, error) ? render(request, map, error) : NULL;
    if (rendered == NULL) {
        return false;
    }
    if (request->image != NULL) {
        return draw(request, rendered, map->diagram.cell_count, stream, error) && output_commit(output, error);
    }
    if (request->at != NULL) {
        warn_of_cut_values(request->input, map);
        print_header(request->names, stream);
        for (size_t i = 0; i < pixels.count && !ferror(stream); i++) {
            print_pixel(rendered, ARRAY_AT(&pixels, iso_point, i), request->names, stream);
        }
        return output_commit(output, error);
    }
    return export_bitmap(request, map, rendered, output, error);
}

// Takes "state" and "states" alike.
static bool choose_layer(const char *text, size_t *layer, GError **error) {
    const char *names[MAP_LAYER_CELLS + 2] = {NULL};
    for (*layer = 0; *layer <= MAP_LAYER_CELLS; ++*layer) {
        const char *name = *layer == MAP_LAYER_CELLS ? "cell" : iso_map_property_name((iso_map_property)*layer);
        g_autofree char *plural = g_strconcat(name, "s", NULL);
        if (g_ascii_strcasecmp(text, name) == 0 || g_ascii_strcasecmp(text, plural) == 0) {
            return true;
        }
        names[*layer] = *layer == MAP_LAYER_CELLS ? "cells" : name;
    }
    return word_to_choice("layer", text, names, layer, error);
}

static bool check_request(Request *request, GError **error) {
    if ((request->estimate != 0) + (request->at != NULL) + (request->image != NULL) + (request->export != NULL) != 1) {
        return FAIL(error, "map needs exactly one of --estimate, --at FILE, --image LAYER and --export FILE");
    }
    if (request->image != NULL && request->output == NULL) {
        return FAIL(error, "--image needs -o PNG");
    }
    if (request->export != NULL && request->output != NULL) {
        return FAIL(error, "--export names its file itself; leave out -o");
    }
    if (request->names && request->at == NULL) {
        return FAIL(error, "--names goes with --at");
    }
    if (request->column_major && request->export == NULL) {
        return FAIL(error, "--column-major goes with --export");
    }
    return word_to_number("--scale", request->scale_text, 1e-9, 1e9, &request->scale, error) &&
           (request->image == NULL || choose_layer(request->image, &request->layer, error));
}

static ExitCode run_map(const Command *command, int argc, char **argv, GError **error) {
    g_auto(Request) request = {.scale = 1};
    const GOptionEntry entries[] = {
        {"scale", 0, 0, G_OPTION_ARG_FILENAME, &request.scale_text, "Pixels per canvas unit (default 1)", "S"},
        {"size", 0, 0, G_OPTION_ARG_FILENAME, &request.size_text, "Size of the canvas, in place of the file's", "WxH"},
        {"estimate", 0, 0, G_OPTION_ARG_NONE, &request.estimate,
         "Print the Godot importer's estimate of its memory, without rendering", NULL},
        {"at", 0, 0, G_OPTION_ARG_FILENAME, &request.at, "Print the properties at the pixels of a CSV file with x,y",
         "FILE"},
        {"names", 0, 0, G_OPTION_ARG_NONE, &request.names, "With --at: add the names that the ids stand for", NULL},
        {"image", 0, 0, G_OPTION_ARG_FILENAME, &request.image,
         "Draw cells, height, biome, culture, religion, state, burg, province, river or feature", "LAYER"},
        {"export", 0, 0, G_OPTION_ARG_FILENAME, &request.export, "Write the cell ids as little-endian int32, by rows",
         "FILE"},
        {"column-major", 0, 0, G_OPTION_ARG_NONE, &request.column_major,
         "With --export: by columns, as the importer keeps them", NULL},
        {"importer-size", 0, 0, G_OPTION_ARG_NONE, &request.importer_size,
         "Round the bitmap's size, as the Godot importer does (default: truncate it)", NULL},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &request.output, "Where the image or the table goes", "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    int32_t width = 0, height = 0;
    g_auto(GStrv) arguments = cli_parse(command, entries, argc, argv, 1, 1, error);
    if (arguments == NULL || !check_request(&request, error) ||
        !word_to_size("--size", request.size_text, ISO_MAX_BITMAP_SIDE, &width, &height, error)) {
        return EXIT_BAD_INPUT;
    }
    request.input = arguments[0];
    g_autoptr(Map) map = map_load(request.input, width, height, error);
    return map != NULL && answer(&request, map, error) ? EXIT_FINE : EXIT_BAD_INPUT;
}

const Command map_command = {
    .name = "map",
    .arguments = "INPUT [OPTION...] (--estimate | --at FILE | --image LAYER -o PNG | --export FILE)",
    .summary = "Look up, draw or export the cells of a Fantasy Map Generator map",
    .example = "isobench map world.json --at pixels.csv --names\n"
               "isobench map world.json --scale 0.5 --image state -o states.png\n"
               "isobench map world.json --export cells.bin --column-major --importer-size",
    .run = run_map,
};
