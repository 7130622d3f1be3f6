// The JSON exports of Fantasy Map Generator, in all its versions. The reader makes one pass, and keeps only what a Map
// holds.
#include "datasets/common/json.h"
#include "datasets/common/array.h"
#include "datasets/common/source.h"
#include "datasets/maps/map.h"

#define WHICH_EXPORT "in Fantasy Map Generator, export the map as JSON, choosing Full or PackCells"

enum {
    MAX_NAME_BYTES = 255,               // longer names are cut
    MAX_LISTED_IDS = 8 * ISO_MAX_CELLS, // in all "v", or all "c"; the cells of a plane average under six sides
    MAX_RECORDS = 1000000,              // of all tables
};

typedef struct Property {
    iso_map_property id;
    const char *key;
} Property;

// Each in the order of an export.
static const Property in_cells[] = {
    {ISO_MAP_HEIGHT, "h"},    {ISO_MAP_FEATURE, "f"},         {ISO_MAP_RIVER, "r"},
    {ISO_MAP_BIOME, "biome"}, {ISO_MAP_CULTURE, "culture"},   {ISO_MAP_BURG, "burg"},
    {ISO_MAP_STATE, "state"}, {ISO_MAP_RELIGION, "religion"}, {ISO_MAP_PROVINCE, "province"}};
static const Property in_tables[] = {{ISO_MAP_FEATURE, "features"},   {ISO_MAP_BIOME, "biomes"},
                                     {ISO_MAP_CULTURE, "cultures"},   {ISO_MAP_BURG, "burgs"},
                                     {ISO_MAP_STATE, "states"},       {ISO_MAP_PROVINCE, "provinces"},
                                     {ISO_MAP_RELIGION, "religions"}, {ISO_MAP_RIVER, "rivers"}};

typedef struct Reader {
    bool has_cells, has_vertices, has_tables;
    iso_vec2 canvas, boundary_low, boundary_high; // NaN until the file gives them
    char version[16];
    uint32_t cell_count, record_count;
    GArray *sites, *vertices;                                    // iso_vec2
    GArray *ring_starts, *rings, *neighbour_starts, *neighbours; // uint32_t
    GArray *values[ISO_MAP_PROPERTY_COUNT];                      // int32_t; may stop short of the last cell
    GArray *tables[ISO_MAP_PROPERTY_COUNT];                      // iso_map_record
} Reader;

// Where versions differ, or hold placeholders such as 0 and null, a value of another kind is passed over.
static bool is_member(Json *member, const char *key, JsonKind kind) {
    return member->kind == kind && json_key_is(member, key);
}

static void copy_text(char *buffer, size_t size, const Json *value) {
    g_snprintf(buffer, size, "%.*s", (int)MIN(value->text.length, size), value->text.text);
}

static iso_vec2 read_point(const Json *point) {
    double xy[2] = {0, 0};
    json_numbers(point, xy, 2);
    return (iso_vec2){xy[0], xy[1]};
}

static void add_point(GArray *points, const Json *value) {
    const iso_vec2 point = read_point(value);
    g_array_append_val(points, point);
}

static void add_ids(GArray *ids, const Json *list) {
    for (Json item = json_enter(list, JSON_ARRAY); json_next(&item);) {
        const uint32_t id = json_whole(&item, INT32_MAX);
        if (g_array_append_val(ids, id)->len > MAX_LISTED_IDS) {
            json_fail(list, "is past the limit of 40 million vertices or neighbours in all");
        }
    }
}

static void check_position(const Json *id) {
    if (json_whole(id, INT32_MAX) != id->parent->index) {
        json_fail(id, "is not the position in the list");
    }
}

static void read_property(Reader *reader, Json *member) {
    for (const Property *property = in_cells; property < in_cells + G_N_ELEMENTS(in_cells); property++) {
        if (json_key_is(member, property->key)) {
            // Fills the gap of any cells without a value with zeros.
            const uint32_t value = json_whole(member, INT32_MAX);
            g_array_insert_val(reader->values[property->id], reader->cell_count, value);
            return;
        }
    }
}

static void read_cell(Reader *reader, const Json *cell) {
    Json member = json_enter(cell, JSON_OBJECT);
    while (json_next(&member)) {
        if (json_key_is(&member, "i")) {
            check_position(&member);
        } else if (json_key_is(&member, "v")) {
            add_ids(reader->rings, &member);
        } else if (json_key_is(&member, "c")) {
            add_ids(reader->neighbours, &member);
        } else if (json_key_is(&member, "p")) {
            add_point(reader->sites, &member);
        } else {
            read_property(reader, &member);
        }
    }
    // A GridCells export lists the sites apart from the cells.
    if (reader->sites->len > 0 && reader->sites->len == reader->cell_count) {
        json_require(&member, "p");
    }
    g_array_append_val(reader->ring_starts, reader->rings->len);
    g_array_append_val(reader->neighbour_starts, reader->neighbours->len);
    if (++reader->cell_count > ISO_MAX_CELLS) {
        json_fail(cell, "is past the limit of 5 million cells");
    }
}

static void read_vertex(Reader *reader, const Json *vertex) {
    Json member = json_enter(vertex, JSON_OBJECT);
    while (json_next(&member)) {
        if (json_key_is(&member, "i")) {
            check_position(&member);
        } else if (json_key_is(&member, "p")) {
            add_point(reader->vertices, &member);
        }
    }
    json_require(&member, "p");
}

static void read_list(Reader *reader, const Json *list, void (*read_item)(Reader *, const Json *), bool *is_read) {
    if (*is_read) {
        json_fail(list, "is a second list of %s", list->key);
    }
    *is_read = true;
    for (Json item = json_enter(list, JSON_ARRAY); json_next(&item);) {
        read_item(reader, &item);
    }
}

static void read_boundary(Reader *reader, const Json *list) {
    for (Json item = json_enter(list, JSON_ARRAY); json_next(&item);) {
        const iso_vec2 point = read_point(&item), low = reader->boundary_low, high = reader->boundary_high;
        reader->boundary_low = (iso_vec2){fmin(low.x, point.x), fmin(low.y, point.y)};
        reader->boundary_high = (iso_vec2){fmax(high.x, point.x), fmax(high.y, point.y)};
    }
}

// "#rrggbb", "#rgb" or "rgb(r, g, b)". Anything else, such as a hatching pattern, is no colour.
static uint32_t parse_colour(const Json *value) {
    char text[32];
    copy_text(text, sizeof text, value);
    const size_t digits = text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if (digits == 6 || digits == 8) {
        return (uint32_t)(g_ascii_strtoull(text + 1, NULL, 16) >> (digits == 8 ? 8 : 0));
    }
    if (digits == 3) {
        const uint32_t rgb = (uint32_t)g_ascii_strtoull(text + 1, NULL, 16);
        return ((rgb & 0xf00) << 8 | (rgb & 0xf0) << 4 | (rgb & 0xf)) * 0x11;
    }
    unsigned red = 0, green = 0, blue = 0;
    if (sscanf(text, "rgb(%3u ,%3u ,%3u", &red, &green, &blue) == 3 && (red | green | blue) < 256) {
        return red << 16 | green << 8 | blue;
    }
    return ISO_MAP_NO_COLOUR;
}

// Without a name or a colour, and with its position as its id.
static iso_map_record *add_record(Reader *reader, GArray *table, const Json *item) {
    if (++reader->record_count > MAX_RECORDS) {
        json_fail(item, "is past the limit of 1 million table entries");
    }
    const iso_map_record record = {(int32_t)item->index, ISO_MAP_NO_COLOUR, g_strdup("")};
    return &g_array_index(g_array_append_val(table, record), iso_map_record, table->len - 1);
}

// Cutting a long name may split a character.
static void set_name(iso_map_record *record, const Json *name) {
    g_free((void *)record->name);
    record->name = g_utf8_make_valid(name->text.text, (gssize)MIN(name->text.length, MAX_NAME_BYTES));
}

static void read_record(Reader *reader, iso_map_property property, const Json *item) {
    GArray *table = reader->tables[property];
    iso_map_record *record = add_record(reader, table, item);
    Json member = json_enter(item, JSON_OBJECT);
    while (json_next(&member)) {
        // Oceans and most islands have no name, and go by their type.
        const bool takes_type = property == ISO_MAP_FEATURE && record->name[0] == '\0';
        if (is_member(&member, "i", JSON_NUMBER)) {
            record->id = (int32_t)json_whole(&member, INT32_MAX);
        } else if (is_member(&member, "color", JSON_STRING)) {
            record->colour = parse_colour(&member);
        } else if (member.text.length > 0 && (is_member(&member, "name", JSON_STRING) ||
                                              (takes_type && is_member(&member, "type", JSON_STRING)))) {
            set_name(record, &member);
        }
    }
    if (member.index == 0) { // a placeholder
        g_free((void *)record->name);
        g_array_set_size(table, table->len - 1);
    }
}

static void read_table(Reader *reader, iso_map_property property, const Json *list) {
    reader->has_tables = true;
    for (Json item = json_enter(list, JSON_ARRAY); json_next(&item);) {
        if (item.kind == JSON_OBJECT) {
            read_record(reader, property, &item);
        }
    }
}

// Until 1.139.0, the names and the colours of biomes are two lists.
static void read_biome_columns(Reader *reader, const Json *columns) {
    GArray *table = reader->tables[ISO_MAP_BIOME];
    const guint first = table->len;
    for (Json column = json_enter(columns, JSON_OBJECT); json_next(&column);) {
        const bool has_names = is_member(&column, "name", JSON_ARRAY);
        if (!has_names && !is_member(&column, "color", JSON_ARRAY)) {
            continue;
        }
        for (Json item = json_enter(&column, JSON_ARRAY); json_next(&item);) {
            iso_map_record *record = first + item.index < table->len
                                         ? &g_array_index(table, iso_map_record, first + item.index)
                                         : add_record(reader, table, &item);
            if (item.kind == JSON_STRING && has_names) {
                set_name(record, &item);
            } else if (item.kind == JSON_STRING) {
                record->colour = parse_colour(&item);
            }
        }
    }
}

static void read_pack(Reader *reader, const Json *pack) {
    for (Json member = json_enter(pack, JSON_OBJECT); json_next(&member);) {
        if (json_key_is(&member, "cells")) {
            read_list(reader, &member, read_cell, &reader->has_cells);
        } else if (json_key_is(&member, "vertices")) {
            read_list(reader, &member, read_vertex, &reader->has_vertices);
        } else if (is_member(&member, "boundary", JSON_ARRAY)) {
            read_boundary(reader, &member);
        } else if (is_member(&member, "points", JSON_ARRAY) && reader->sites->len == 0) {
            for (Json item = json_enter(&member, JSON_ARRAY); json_next(&item);) {
                add_point(reader->sites, &item);
            }
        }
        for (size_t i = 0; i < G_N_ELEMENTS(in_tables); i++) {
            if (is_member(&member, in_tables[i].key, JSON_ARRAY)) {
                read_table(reader, in_tables[i].id, &member);
            }
        }
    }
}

// "info" gives the size of the canvas, and before 1.97.08 only "grid" shows it.
static void read_canvas(Reader *reader, const Json *object) {
    for (Json member = json_enter(object, JSON_OBJECT); json_next(&member);) {
        if (is_member(&member, "version", JSON_STRING)) {
            copy_text(reader->version, sizeof reader->version, &member);
        } else if (is_member(&member, "width", JSON_NUMBER)) {
            reader->canvas.x = json_number(&member);
        } else if (is_member(&member, "height", JSON_NUMBER)) {
            reader->canvas.y = json_number(&member);
        } else if (is_member(&member, "boundary", JSON_ARRAY)) {
            read_boundary(reader, &member);
        }
    }
}

static void read_export(Reader *reader, const Json *root) {
    if (root->kind != JSON_OBJECT) {
        // A save starts with its version, which reads as a number.
        json_fail(root, "%s; " WHICH_EXPORT, root->kind == JSON_NUMBER ? "looks like a .map save" : "is no map export");
    }
    for (Json member = json_enter(root, JSON_OBJECT); json_next(&member);) {
        if (is_member(&member, "info", JSON_OBJECT) || is_member(&member, "grid", JSON_OBJECT)) {
            read_canvas(reader, &member);
        } else if (is_member(&member, "pack", JSON_OBJECT) || is_member(&member, "cells", JSON_OBJECT)) {
            read_pack(reader, &member); // the latter in PackCells, and in Full until 1.93.03
        } else if (json_key_is(&member, "vertices")) {
            read_list(reader, &member, read_vertex, &reader->has_vertices); // until 1.93.03
        } else if (is_member(&member, "biomesData", JSON_OBJECT) || is_member(&member, "biomes", JSON_OBJECT)) {
            read_biome_columns(reader, &member);
        }
    }
}

// Keys may come in any order, so whatever relates one part of a file to another waits for its end.
static bool check_cells(const Reader *reader, GError **error) {
    if (!reader->has_cells) {
        return FAIL(error, "%s; " WHICH_EXPORT,
                    reader->has_tables ? "this is a Minimal export, which has no cells"
                                       : "this JSON holds no map cells");
    }
    if (reader->sites->len != reader->cell_count) {
        return FAIL(error, "there are %u cells, but %u points for their sites \"p\"", reader->cell_count,
                    reader->sites->len);
    }
    return reader->cell_count > 0 || FAIL(error, "the list of cells is empty");
}

static bool find_canvas(const Reader *reader, iso_diagram *diagram, GError **error) {
    if (diagram->width > 0 && diagram->height > 0) {
        return true;
    }
    // The boundary runs round the canvas at the same distance from each side.
    const bool is_given = !isnan(reader->canvas.x) && !isnan(reader->canvas.y);
    diagram->width = is_given ? reader->canvas.x : reader->boundary_low.x + reader->boundary_high.x;
    diagram->height = is_given ? reader->canvas.y : reader->boundary_low.y + reader->boundary_high.y;
    if (isnan(diagram->width)) {
        return FAIL(error, "the file gives no canvas size; add --size WxH");
    }
    return (diagram->width > 0 && diagram->height > 0 && isfinite(diagram->width) && isfinite(diagram->height)) ||
           FAIL(error, "the canvas size is %g x %g; correct it, or add --size WxH", diagram->width, diagram->height);
}

static bool check_indices(const uint32_t *starts, const uint32_t *indices, uint32_t cells, const char *what,
                          uint32_t count, GError **error) {
    for (uint32_t cell = 0; cell < cells; cell++) {
        for (uint32_t i = starts[cell]; i < starts[cell + 1]; i++) {
            if (indices[i] >= count) {
                return FAIL(error, "cell %u: %s %u is out of range: the file has %u", cell, what, indices[i], count);
            }
        }
    }
    return true;
}

// Early exports have no vertices, and those from 1.93.03 until 1.93.12 have the wrong ones. Their sites are still good.
static void drop_unusable_polygons(Reader *reader, const char *path) {
    const bool misnumbered = strverscmp(reader->version, "1.93.03") >= 0 && strverscmp(reader->version, "1.93.12") < 0;
    if (reader->rings->len > 0 && (misnumbered || !reader->has_vertices)) {
        warn_user("%s: this export has no usable vertices, so methods that draw polygons will draw nothing; a Full "
                  "export from a current Fantasy Map Generator has them",
                  path);
        g_array_set_size(reader->rings, 0);
        memset(reader->ring_starts->data, 0, reader->ring_starts->len * sizeof(uint32_t));
    }
}

static int compare_records(const void *left, const void *right) {
    const iso_map_record *a = left;
    const iso_map_record *b = right;
    return a->id != b->id ? (a->id > b->id) - (a->id < b->id) : strcmp(a->name, b->name);
}

// The map takes the reader's arrays, also after a failure.
static void fill_map(Reader *reader, Map *map) {
    iso_diagram *diagram = &map->diagram;
    diagram->cell_count = reader->cell_count;
    diagram->vertex_count = reader->vertices->len;
    diagram->sites = garray_finish(reader->sites);
    diagram->vertices = garray_finish(reader->vertices);
    diagram->ring_starts = garray_finish(reader->ring_starts);
    diagram->rings = garray_finish(reader->rings);
    diagram->neighbour_starts = garray_finish(reader->neighbour_starts);
    diagram->neighbours = garray_finish(reader->neighbours);
    for (size_t property = 0; property < ISO_MAP_PROPERTY_COUNT; property++) {
        GArray *values = reader->values[property];
        map->data.values[property] = garray_finish(g_array_set_size(values, values->len > 0 ? reader->cell_count : 0));
        g_array_sort(reader->tables[property], compare_records);
        map->data.tables[property].count = reader->tables[property]->len;
        map->data.tables[property].records = garray_finish(reader->tables[property]);
    }
}

Map *map_load(const char *path, double width, double height, GError **error) {
    Reader reader = {.canvas = {NAN, NAN},
                     .boundary_low = {NAN, NAN},
                     .boundary_high = {NAN, NAN},
                     .sites = NEW_GARRAY(iso_vec2),
                     .vertices = NEW_GARRAY(iso_vec2),
                     .ring_starts = g_array_set_size(NEW_GARRAY(uint32_t), 1),
                     .rings = NEW_GARRAY(uint32_t),
                     .neighbour_starts = g_array_set_size(NEW_GARRAY(uint32_t), 1),
                     .neighbours = NEW_GARRAY(uint32_t)};
    for (size_t property = 0; property < ISO_MAP_PROPERTY_COUNT; property++) {
        reader.values[property] = NEW_GARRAY(int32_t);
        reader.tables[property] = NEW_GARRAY(iso_map_record);
    }
    g_autoptr(Map) map = g_new0(Map, 1);
    iso_diagram *diagram = &map->diagram;
    *diagram = (iso_diagram){.width = width, .height = height};
    Json root = json_open(path);
    read_export(&reader, &root);
    const bool is_read = json_close(&root, error);
    const bool is_whole = is_read && check_cells(&reader, error) && find_canvas(&reader, diagram, error);
    if (is_whole) {
        drop_unusable_polygons(&reader, path);
    }
    fill_map(&reader, map);
    const uint32_t cells = diagram->cell_count;
    if (is_whole &&
        check_indices(diagram->ring_starts, diagram->rings, cells, "vertex", diagram->vertex_count, error) &&
        check_indices(diagram->neighbour_starts, diagram->neighbours, cells, "neighbour", cells, error)) {
        return g_steal_pointer(&map);
    }
    if (is_read) {
        g_prefix_error(error, "%s: ", path);
    } else if (!has_extension(path, ".json") && is_other_than_json(path)) {
        g_clear_error(error);
        set_error(error, "%s: %s; " WHICH_EXPORT, path,
                  has_extension(path, ".map") ? "a .map save cannot be read" : "this is no map export");
    }
    return NULL;
}

static void write_point(JsonWriter *json, iso_vec2 point) {
    json_write_doubles(json, "p", (double[]){point.x, point.y}, 2);
}

static void write_list(JsonWriter *json, const char *key, const uint32_t *starts, const uint32_t *items,
                       uint32_t cell) {
    json_open_array(json, key);
    for (uint32_t i = starts[cell]; i < starts[cell + 1]; i++) {
        json_write_integer(json, NULL, items[i]);
    }
    json_close_array(json);
}

static void write_cells(JsonWriter *json, const Map *map) {
    const iso_diagram *diagram = &map->diagram;
    json_open_array(json, "cells");
    for (uint32_t cell = 0; cell < diagram->cell_count; cell++) {
        json_open_object(json, NULL);
        json_write_integer(json, "i", cell);
        write_list(json, "v", diagram->ring_starts, diagram->rings, cell);
        write_list(json, "c", diagram->neighbour_starts, diagram->neighbours, cell);
        write_point(json, diagram->sites[cell]);
        for (size_t i = 0; i < G_N_ELEMENTS(in_cells); i++) {
            if (map->data.values[in_cells[i].id] != NULL) {
                json_write_integer(json, in_cells[i].key, map->data.values[in_cells[i].id][cell]);
            }
        }
        json_close_object(json);
    }
    json_close_array(json);
}

static void write_vertices(JsonWriter *json, const iso_diagram *diagram) {
    json_open_array(json, "vertices");
    for (uint32_t vertex = 0; vertex < diagram->vertex_count; vertex++) {
        json_open_object(json, NULL);
        json_write_integer(json, "i", vertex);
        write_point(json, diagram->vertices[vertex]);
        json_close_object(json);
    }
    json_close_array(json);
}

static void write_table(JsonWriter *json, const Property *property, const iso_map_table *table) {
    json_open_array(json, property->key);
    // Other programs fetch records by position, so a table that starts at 1 gets the usual placeholder.
    if (table->records[0].id == 1 && property->id != ISO_MAP_RIVER) {
        json_write_integer(json, NULL, 0);
    }
    for (uint32_t i = 0; i < table->count; i++) {
        const iso_map_record *record = &table->records[i];
        json_open_object(json, NULL);
        json_write_integer(json, "i", record->id);
        json_write_string(json, "name", record->name);
        if (record->colour != ISO_MAP_NO_COLOUR) {
            char colour[16];
            g_snprintf(colour, sizeof colour, "#%06x", record->colour);
            json_write_string(json, "color", colour);
        }
        json_close_object(json);
    }
    json_close_array(json);
}

void map_write_json(const Map *map, FILE *stream) {
    g_autoptr(JsonWriter) json = json_writer_new(stream, false);
    json_open_object(json, NULL);
    json_open_object(json, "info");
    json_write_string(json, "version", "1.147.1"); // the release whose PackCells export has this shape
    json_write_string(json, "description", "Written by isobench in the shape of a PackCells export");
    json_write_double(json, "width", map->diagram.width);
    json_write_double(json, "height", map->diagram.height);
    json_close_object(json);

    json_open_object(json, "cells");
    write_cells(json, map);
    write_vertices(json, &map->diagram);
    for (size_t i = 0; i < G_N_ELEMENTS(in_tables); i++) {
        if (map->data.tables[in_tables[i].id].count > 0) {
            write_table(json, &in_tables[i], &map->data.tables[in_tables[i].id]);
        }
    }
    json_close_object(json);
    json_close_object(json);
}
