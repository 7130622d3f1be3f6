// The JSON exports of Fantasy Map Generator, in all its versions. The reader makes one pass, and keeps only what a Map
// holds. Each value in a file has a role, which follows from the role of its container and from its key.
#include "datasets/common/json.h"
#include "datasets/common/array.h"
#include "datasets/common/source.h"
#include "datasets/maps/map.h"

#define WHICH_EXPORT "in Fantasy Map Generator, export the map as JSON, choosing Full or PackCells"

enum {
    MAX_NAME_BYTES = 256,               // longer names are cut
    MAX_LISTED_IDS = 8 * ISO_MAX_CELLS, // in all "v", or all "c"; the cells of a plane average under six sides
    MAX_RECORDS = 1000000,              // of all tables
    INITIALS = 32,
};

typedef enum Role {
    ROLE_FILE,
    ROLE_EXPORT,
    ROLE_INFO,
    ROLE_VERSION,
    ROLE_WIDTH,
    ROLE_HEIGHT,
    ROLE_PACK,
    ROLE_GRID,
    ROLE_GRID_SITES, // a GridCells export lists the sites apart from the cells
    ROLE_GRID_SITE,
    ROLE_BOUNDARY,
    ROLE_BOUNDARY_POINT,
    ROLE_COORDINATE,
    ROLE_CELLS,
    ROLE_CELL,
    ROLE_SITE,
    ROLE_RING,
    ROLE_NEIGHBOURS,
    ROLE_VERTICES,
    ROLE_VERTEX,
    ROLE_VERTEX_POINT,
    ROLE_TABLE,
    ROLE_RECORD,
    ROLE_RECORD_ID,
    ROLE_RECORD_NAME,
    ROLE_RECORD_TYPE,
    ROLE_RECORD_COLOUR,
    ROLE_BIOME_COLUMNS,
    ROLE_BIOME_NAMES,
    ROLE_BIOME_NAME,
    ROLE_BIOME_COLOURS,
    ROLE_BIOME_COLOUR,
    // The whole numbers that make up most of a file.
    ROLE_RING_VERTEX,
    ROLE_NEIGHBOUR,
    ROLE_VALUE,
    ROLE_NUMBER_IN_LIST,
    ROLE_COUNT,
    ROLE_FIRST_ID = ROLE_RING_VERTEX,
} Role;

typedef struct Part {
    const char *key; // NULL for the elements of an array
    Role container, role;
    JsonKind kind;
    iso_map_property property; // of a ROLE_VALUE or a ROLE_TABLE
    // What a value of another kind is told that it should be. Without this, such a value is passed over.
    const char *expected;
} Part;

// Tables are read leniently: real ones hold placeholders such as 0, {} and null.
static const Part parts[] = {
    {NULL, ROLE_FILE, ROLE_EXPORT, JSON_OBJECT_START, 0, "an object"},
    {"info", ROLE_EXPORT, ROLE_INFO, JSON_OBJECT_START, 0, NULL},
    {"pack", ROLE_EXPORT, ROLE_PACK, JSON_OBJECT_START, 0, NULL},
    {"cells", ROLE_EXPORT, ROLE_PACK, JSON_OBJECT_START, 0, NULL}, // PackCells, and Full until 1.93.03
    {"grid", ROLE_EXPORT, ROLE_GRID, JSON_OBJECT_START, 0, NULL},
    {"vertices", ROLE_EXPORT, ROLE_VERTICES, JSON_ARRAY_START, 0, "a list of vertices"}, // until 1.93.03
    {"biomesData", ROLE_EXPORT, ROLE_BIOME_COLUMNS, JSON_OBJECT_START, 0, NULL},         // until 1.139.0
    {"biomes", ROLE_EXPORT, ROLE_BIOME_COLUMNS, JSON_OBJECT_START, 0, NULL},             // its earlier name
    {"version", ROLE_INFO, ROLE_VERSION, JSON_STRING, 0, NULL},
    {"width", ROLE_INFO, ROLE_WIDTH, JSON_NUMBER, 0, NULL},
    {"height", ROLE_INFO, ROLE_HEIGHT, JSON_NUMBER, 0, NULL},
    {"cells", ROLE_PACK, ROLE_CELLS, JSON_ARRAY_START, 0, "a list of cells"},
    {"vertices", ROLE_PACK, ROLE_VERTICES, JSON_ARRAY_START, 0, "a list of vertices"},
    {"points", ROLE_PACK, ROLE_GRID_SITES, JSON_ARRAY_START, 0, NULL},
    {"boundary", ROLE_PACK, ROLE_BOUNDARY, JSON_ARRAY_START, 0, NULL},
    {"features", ROLE_PACK, ROLE_TABLE, JSON_ARRAY_START, ISO_MAP_FEATURE, NULL},
    {"biomes", ROLE_PACK, ROLE_TABLE, JSON_ARRAY_START, ISO_MAP_BIOME, NULL},
    {"cultures", ROLE_PACK, ROLE_TABLE, JSON_ARRAY_START, ISO_MAP_CULTURE, NULL},
    {"burgs", ROLE_PACK, ROLE_TABLE, JSON_ARRAY_START, ISO_MAP_BURG, NULL},
    {"states", ROLE_PACK, ROLE_TABLE, JSON_ARRAY_START, ISO_MAP_STATE, NULL},
    {"provinces", ROLE_PACK, ROLE_TABLE, JSON_ARRAY_START, ISO_MAP_PROVINCE, NULL},
    {"religions", ROLE_PACK, ROLE_TABLE, JSON_ARRAY_START, ISO_MAP_RELIGION, NULL},
    {"rivers", ROLE_PACK, ROLE_TABLE, JSON_ARRAY_START, ISO_MAP_RIVER, NULL},
    {"boundary", ROLE_GRID, ROLE_BOUNDARY, JSON_ARRAY_START, 0, NULL},
    {NULL, ROLE_GRID_SITES, ROLE_GRID_SITE, JSON_ARRAY_START, 0, NULL},
    {NULL, ROLE_BOUNDARY, ROLE_BOUNDARY_POINT, JSON_ARRAY_START, 0, "a point [x, y]"},
    {NULL, ROLE_CELLS, ROLE_CELL, JSON_OBJECT_START, 0, "an object"},
    {"i", ROLE_CELL, ROLE_NUMBER_IN_LIST, JSON_NUMBER, 0, "a number for \"i\""},
    {"v", ROLE_CELL, ROLE_RING, JSON_ARRAY_START, 0, "a list for \"v\""},
    {"c", ROLE_CELL, ROLE_NEIGHBOURS, JSON_ARRAY_START, 0, "a list for \"c\""},
    {"p", ROLE_CELL, ROLE_SITE, JSON_ARRAY_START, 0, "a point [x, y] for \"p\""},
    {"h", ROLE_CELL, ROLE_VALUE, JSON_NUMBER, ISO_MAP_HEIGHT, "a number for each property"},
    {"f", ROLE_CELL, ROLE_VALUE, JSON_NUMBER, ISO_MAP_FEATURE, "a number for each property"},
    {"r", ROLE_CELL, ROLE_VALUE, JSON_NUMBER, ISO_MAP_RIVER, "a number for each property"},
    {"biome", ROLE_CELL, ROLE_VALUE, JSON_NUMBER, ISO_MAP_BIOME, "a number for each property"},
    {"culture", ROLE_CELL, ROLE_VALUE, JSON_NUMBER, ISO_MAP_CULTURE, "a number for each property"},
    {"burg", ROLE_CELL, ROLE_VALUE, JSON_NUMBER, ISO_MAP_BURG, "a number for each property"},
    {"state", ROLE_CELL, ROLE_VALUE, JSON_NUMBER, ISO_MAP_STATE, "a number for each property"},
    {"religion", ROLE_CELL, ROLE_VALUE, JSON_NUMBER, ISO_MAP_RELIGION, "a number for each property"},
    {"province", ROLE_CELL, ROLE_VALUE, JSON_NUMBER, ISO_MAP_PROVINCE, "a number for each property"},
    {NULL, ROLE_RING, ROLE_RING_VERTEX, JSON_NUMBER, 0, "only numbers in \"v\""},
    {NULL, ROLE_NEIGHBOURS, ROLE_NEIGHBOUR, JSON_NUMBER, 0, "only numbers in \"c\""},
    {NULL, ROLE_VERTICES, ROLE_VERTEX, JSON_OBJECT_START, 0, "an object"},
    {"i", ROLE_VERTEX, ROLE_NUMBER_IN_LIST, JSON_NUMBER, 0, "a number for \"i\""},
    {"p", ROLE_VERTEX, ROLE_VERTEX_POINT, JSON_ARRAY_START, 0, "a point [x, y] for \"p\""},
    {NULL, ROLE_SITE, ROLE_COORDINATE, JSON_NUMBER, 0, "a number as a coordinate"},
    {NULL, ROLE_VERTEX_POINT, ROLE_COORDINATE, JSON_NUMBER, 0, "a number as a coordinate"},
    {NULL, ROLE_GRID_SITE, ROLE_COORDINATE, JSON_NUMBER, 0, "a number as a coordinate"},
    {NULL, ROLE_BOUNDARY_POINT, ROLE_COORDINATE, JSON_NUMBER, 0, "a number as a coordinate"},
    {NULL, ROLE_TABLE, ROLE_RECORD, JSON_OBJECT_START, 0, NULL},
    {"i", ROLE_RECORD, ROLE_RECORD_ID, JSON_NUMBER, 0, NULL},
    {"name", ROLE_RECORD, ROLE_RECORD_NAME, JSON_STRING, 0, NULL},
    {"type", ROLE_RECORD, ROLE_RECORD_TYPE, JSON_STRING, 0, NULL},
    {"color", ROLE_RECORD, ROLE_RECORD_COLOUR, JSON_STRING, 0, NULL},
    {"name", ROLE_BIOME_COLUMNS, ROLE_BIOME_NAMES, JSON_ARRAY_START, 0, NULL},
    {"color", ROLE_BIOME_COLUMNS, ROLE_BIOME_COLOURS, JSON_ARRAY_START, 0, NULL},
    {NULL, ROLE_BIOME_NAMES, ROLE_BIOME_NAME, JSON_STRING, 0, NULL},
    {NULL, ROLE_BIOME_COLOURS, ROLE_BIOME_COLOUR, JSON_STRING, 0, NULL},
};
_Static_assert(G_N_ELEMENTS(parts) <= 64, "a set of parts is a 64-bit word");

// An open container, and the value that is being read in it.
typedef struct Level {
    Role container;
    uint32_t position; // of the current value
    const Part *current;
    uint64_t parts_seen;
} Level;

typedef struct Reader {
    Level levels[JSON_MAX_DEPTH + 1];                // by the depth of their values
    uint64_t parts_by_initial[ROLE_COUNT][INITIALS]; // most keys are then settled at a glance
    const Part *elements[ROLE_COUNT];
    bool seen[ROLE_COUNT]; // ROLE_SITE and ROLE_VERTEX_POINT tell of the latest cell and vertex
    const Level *items;    // inside the list of cells or of vertices, for messages
    iso_vec2 point, canvas, boundary_low, boundary_high;
    char version[16];
    iso_map_property table;
    iso_map_record record;
    char name[MAX_NAME_BYTES];
    uint32_t cell_count, record_count;
    GArray *sites, *grid_sites, *vertices;                       // iso_vec2
    GArray *ring_starts, *rings, *neighbour_starts, *neighbours; // uint32_t
    GArray *values[ISO_MAP_PROPERTY_COUNT];                      // int32_t; may stop short of the last cell
    GArray *tables[ISO_MAP_PROPERTY_COUNT];                      // iso_map_record
    GArray *biome_colours; // iso_map_record without names, which old files list apart
} Reader;

static void copy_text(char *buffer, size_t size, const JsonEvent *event) {
    const size_t length = MIN(event->length, size - 1);
    memcpy(buffer, event->text, length);
    buffer[length] = '\0';
}

static bool read_number(const JsonEvent *event, double *value, GError **error) {
    return parse_double(event->text, event->length, value) ||
           FAIL(error, "%.*s is too large a number", SPAN_EXCERPT(*event));
}

static bool read_spelled_id(const JsonEvent *event, int32_t *id, GError **error) {
    const double value = span_number((Span){event->text, event->length});
    if (!is_whole_between(value, 0, INT32_MAX)) {
        return FAIL(error, "%.*s is not a whole number from 0 to %d", SPAN_EXCERPT(*event), INT32_MAX);
    }
    *id = (int32_t)value;
    return true;
}

// Most of a file is short runs of digits.
static inline bool read_id(const JsonEvent *event, int32_t *id, GError **error) {
    uint32_t value = 0;
    bool plain = event->length <= 9;
    for (size_t i = 0; i < event->length; i++) {
        const uint32_t digit = (uint32_t)(event->text[i] - '0');
        plain &= digit <= 9;
        value = value * 10 + digit;
    }
    *id = (int32_t)value;
    return plain || read_spelled_id(event, id, error);
}

G_GNUC_NO_INLINE static bool take_id(Reader *reader, const Level *level, const JsonEvent *event, GError **error) {
    const Role role = level->current->role;
    int32_t id = 0;
    if (!read_id(event, &id, error)) {
        return false;
    }
    if (role == ROLE_NUMBER_IN_LIST) {
        return (uint32_t)id == level[-1].position || FAIL(error, "\"i\" is %d, not the position in the list", id);
    }
    if (role == ROLE_VALUE) {
        // Fills the gap of any cells without a value with zeros.
        g_array_insert_val(reader->values[level->current->property], reader->cell_count - 1, id);
        return true;
    }
    return g_array_append_val(role == ROLE_NEIGHBOUR ? reader->neighbours : reader->rings, id)->len <= MAX_LISTED_IDS ||
           FAIL(error, "the cells list more vertices or neighbours than the limit of 40 million");
}

// "#rrggbb", "#rgb" or "rgb(r, g, b)". Anything else, such as a hatching pattern, is no colour.
static uint32_t parse_colour(const JsonEvent *event) {
    char text[32];
    copy_text(text, sizeof text, event);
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

static bool add_record(Reader *reader, iso_map_property table, iso_map_record record, GError **error) {
    // Cutting a long name may have split a character.
    record.name = g_utf8_make_valid(reader->name, -1);
    g_array_append_val(reader->tables[table], record);
    return ++reader->record_count <= MAX_RECORDS || FAIL(error, "more table entries than the limit of 1 million");
}

// A value of the kind that its role expects begins.
static bool take_value(Reader *reader, const Level *level, const JsonEvent *event, GError **error) {
    const Role role = level->current->role;
    const iso_map_record unnamed = {(int32_t)level->position, ISO_MAP_NO_COLOUR, NULL};
    switch (role) {
    case ROLE_COORDINATE:
        return read_number(event, level->position == 0 ? &reader->point.x : &reader->point.y, error);
    case ROLE_CELL:
        reader->seen[ROLE_SITE] = false;
        return ++reader->cell_count <= ISO_MAX_CELLS || FAIL(error, "more cells than the limit of 5 million");
    case ROLE_VERTEX:
        reader->seen[ROLE_VERTEX_POINT] = false;
        return true;
    case ROLE_CELLS:
    case ROLE_VERTICES:
        reader->items = reader->seen[role] ? NULL : level + 1;
        return reader->items != NULL || FAIL(error, "a second list of %s", level->current->key);
    case ROLE_WIDTH:
    case ROLE_HEIGHT:
        return read_number(event, role == ROLE_WIDTH ? &reader->canvas.x : &reader->canvas.y, error);
    case ROLE_VERSION:
        copy_text(reader->version, sizeof reader->version, event);
        return true;
    case ROLE_TABLE:
        reader->table = level->current->property;
        return true;
    case ROLE_RECORD:
        reader->record = unnamed;
        reader->name[0] = '\0';
        return true;
    case ROLE_RECORD_ID:
        return read_id(event, &reader->record.id, error);
    case ROLE_RECORD_NAME:
    case ROLE_RECORD_TYPE:
        // Oceans and most islands have no name, and go by their type.
        if (role == ROLE_RECORD_NAME ? event->length > 0
                                     : reader->table == ISO_MAP_FEATURE && reader->name[0] == '\0') {
            copy_text(reader->name, sizeof reader->name, event);
        }
        return true;
    case ROLE_RECORD_COLOUR:
        reader->record.colour = parse_colour(event);
        return true;
    case ROLE_BIOME_NAME:
        copy_text(reader->name, sizeof reader->name, event);
        return add_record(reader, ISO_MAP_BIOME, unnamed, error);
    case ROLE_BIOME_COLOUR:
        g_array_append_vals(reader->biome_colours, (&(iso_map_record){unnamed.id, parse_colour(event), NULL}), 1);
        return true;
    default:
        return true;
    }
}

static bool close_container(Reader *reader, const Level *inside, GError **error) {
    const iso_vec2 point = reader->point;
    if (inside->current != NULL && inside->current->role == ROLE_COORDINATE && inside->position != 2) {
        return FAIL(error, "a point needs 2 coordinates, not %u", inside->position);
    }
    switch (inside->container) {
    case ROLE_SITE:
        g_array_append_val(reader->sites, point);
        return true;
    case ROLE_GRID_SITE:
        g_array_append_val(reader->grid_sites, point);
        return true;
    case ROLE_VERTEX_POINT:
        g_array_append_val(reader->vertices, point);
        return true;
    case ROLE_BOUNDARY_POINT:
        reader->boundary_low = (iso_vec2){MIN(reader->boundary_low.x, point.x), MIN(reader->boundary_low.y, point.y)};
        reader->boundary_high =
            (iso_vec2){MAX(reader->boundary_high.x, point.x), MAX(reader->boundary_high.y, point.y)};
        return true;
    case ROLE_CELL:
        g_array_append_val(reader->ring_starts, reader->rings->len);
        g_array_append_val(reader->neighbour_starts, reader->neighbours->len);
        return reader->sites->len == 0 || reader->sites->len == reader->cell_count ||
               FAIL(error, "the site \"p\" is missing%s", reader->seen[ROLE_SITE] ? " from the cells before" : "");
    case ROLE_VERTEX:
        return reader->seen[ROLE_VERTEX_POINT] || FAIL(error, "the point \"p\" is missing");
    case ROLE_CELLS:
    case ROLE_VERTICES:
        reader->items = NULL;
        return true;
    case ROLE_RECORD:
        return inside->parts_seen == 0 || add_record(reader, reader->table, reader->record, error);
    default:
        return true;
    }
}

static bool is_key(const JsonEvent *event, const char *key) {
    size_t same = 0;
    while (same < event->length && key[same] != '\0' && key[same] == event->text[same]) {
        same++;
    }
    return same == event->length && key[same] == '\0';
}

static bool take_key(const Reader *reader, Level *level, const JsonEvent *event, GError **error) {
    const size_t initial = event->length > 0 ? (unsigned char)event->text[0] % INITIALS : 0;
    for (uint64_t left = reader->parts_by_initial[level->container][initial]; left != 0; left &= left - 1) {
        const int index = __builtin_ctzll(left);
        if (is_key(event, parts[index].key)) {
            const bool is_new = (level->parts_seen >> index & 1) == 0;
            level->parts_seen |= UINT64_C(1) << index;
            level->current = &parts[index];
            return is_new || FAIL(error, "the key \"%s\" comes twice", parts[index].key);
        }
    }
    *event->skip = true;
    return true;
}

// Out of line, as is take_id, so that the many keys do not pay for its registers.
G_GNUC_NO_INLINE static bool take_event(Reader *reader, Level *level, const JsonEvent *event, GError **error) {
    const Part *part = level->current;
    const bool is_start = event->kind == JSON_OBJECT_START || event->kind == JSON_ARRAY_START;
    if (event->kind == part->kind) {
        if (is_start) {
            level[1] = (Level){.container = part->role, .current = reader->elements[part->role]};
        }
        if (!take_value(reader, level, event, error)) {
            return false;
        }
        reader->seen[part->role] = true;
    } else if (event->kind == JSON_OBJECT_END || event->kind == JSON_ARRAY_END) {
        if (!close_container(reader, level + 1, error)) {
            return false;
        }
    } else if (part->role == ROLE_EXPORT) {
        // A save starts with its version, which reads as a number.
        return FAIL(error, "%s; " WHICH_EXPORT,
                    event->kind == JSON_NUMBER ? "this looks like a .map save" : "this is no map export");
    } else if (part->expected != NULL) {
        return FAIL(error, "expected %s", part->expected);
    } else {
        *event->skip = is_start;
    }
    level->position += !is_start || *event->skip;
    return true;
}

static bool on_event(const JsonEvent *event, void *user, GError **error) {
    Reader *reader = user;
    Level *level = &reader->levels[event->depth];
    if (event->kind == JSON_KEY) {
        return take_key(reader, level, event, error);
    }
    if (event->kind == JSON_NUMBER && level->current->role >= ROLE_FIRST_ID) {
        return take_id(reader, level, event, error);
    }
    return take_event(reader, level, event, error);
}

static bool read_export(Reader *reader, const char *path, GError **error) {
    for (const Part *part = parts; part < parts + G_N_ELEMENTS(parts); part++) {
        if (part->key != NULL) {
            reader->parts_by_initial[part->container][part->key[0] % INITIALS] |= UINT64_C(1) << (part - parts);
        } else {
            reader->elements[part->container] = part;
        }
    }
    reader->levels[0].current = reader->elements[ROLE_FILE];
    g_autoptr(GError) cause = NULL;
    if (json_read_events(path, on_event, reader, &cause)) {
        return true;
    }
    if (!reader->seen[ROLE_EXPORT] && !has_extension(path, ".json") && is_other_than_json(path)) {
        return FAIL(error, "%s: %s; " WHICH_EXPORT, path,
                    has_extension(path, ".map") ? "a .map save cannot be read" : "this is no map export");
    }
    if (reader->items != NULL) {
        return FAIL(error, "%s (in %s %u)", cause->message, reader->items->container == ROLE_CELLS ? "cell" : "vertex",
                    reader->items->position);
    }
    return FAIL(error, "%s", cause->message);
}

// Keys may come in any order, so whatever relates one part of a file to another waits for its end.
static bool check_cells(const Reader *reader, GError **error) {
    if (!reader->seen[ROLE_CELLS]) {
        return FAIL(error, "%s; " WHICH_EXPORT,
                    reader->seen[ROLE_TABLE] ? "this is a Minimal export, which has no cells"
                                             : "this JSON holds no map cells");
    }
    if (reader->sites->len == 0 && reader->cell_count > 0 && reader->grid_sites->len != reader->cell_count) {
        return reader->seen[ROLE_GRID_SITES]
                   ? FAIL(error, "there are %u cells, but %u points", reader->cell_count, reader->grid_sites->len)
                   : FAIL(error, "the site \"p\" is missing (in cell 0)");
    }
    return reader->cell_count > 0 || FAIL(error, "the list of cells is empty");
}

static bool find_canvas(const Reader *reader, iso_diagram *diagram, GError **error) {
    if (diagram->width > 0 && diagram->height > 0) {
        return true;
    }
    const bool is_given = reader->seen[ROLE_WIDTH] && reader->seen[ROLE_HEIGHT];
    if (!is_given && !reader->seen[ROLE_BOUNDARY_POINT]) {
        return FAIL(error, "the file gives no canvas size; add --size WxH");
    }
    // The boundary runs round the canvas at the same distance from each side.
    diagram->width = is_given ? reader->canvas.x : reader->boundary_low.x + reader->boundary_high.x;
    diagram->height = is_given ? reader->canvas.y : reader->boundary_low.y + reader->boundary_high.y;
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
    if (reader->rings->len > 0 && (misnumbered || !reader->seen[ROLE_VERTICES])) {
        warn_user("%s: this export has no usable vertices, so methods that draw polygons will draw nothing; a Full "
                  "export from a current Fantasy Map Generator has them",
                  path);
        g_array_set_size(reader->rings, 0);
        memset(reader->ring_starts->data, 0, reader->ring_starts->len * sizeof(uint32_t));
    }
}

// Both lists are in order of id.
static void colour_old_biomes(GArray *biomes, const GArray *colours) {
    for (guint i = 0, next = 0; i < colours->len; i++) {
        const iso_map_record *colour = &g_array_index(colours, iso_map_record, i);
        for (; next < biomes->len && g_array_index(biomes, iso_map_record, next).id <= colour->id; next++) {
            g_array_index(biomes, iso_map_record, next).colour = colour->colour;
        }
    }
}

static int compare_records(const void *left, const void *right) {
    const iso_map_record *a = left;
    const iso_map_record *b = right;
    return a->id != b->id ? (a->id > b->id) - (a->id < b->id) : strcmp(a->name, b->name);
}

// Also after a failure, as the map then frees the names.
static void fill_map(Reader *reader, Map *map) {
    iso_diagram *diagram = &map->diagram;
    diagram->cell_count = reader->cell_count;
    diagram->vertex_count = reader->vertices->len;
    diagram->sites = garray_steal(reader->sites->len > 0 ? reader->sites : reader->grid_sites);
    diagram->vertices = garray_steal(reader->vertices);
    diagram->ring_starts = garray_steal(reader->ring_starts);
    diagram->rings = garray_steal(reader->rings);
    diagram->neighbour_starts = garray_steal(reader->neighbour_starts);
    diagram->neighbours = garray_steal(reader->neighbours);
    colour_old_biomes(reader->tables[ISO_MAP_BIOME], reader->biome_colours);
    for (size_t property = 0; property < ISO_MAP_PROPERTY_COUNT; property++) {
        GArray *values = reader->values[property];
        map->data.values[property] = garray_steal(g_array_set_size(values, values->len > 0 ? reader->cell_count : 0));
        g_array_sort(reader->tables[property], compare_records);
        map->data.tables[property].count = reader->tables[property]->len;
        map->data.tables[property].records = garray_steal(reader->tables[property]);
    }
}

static GArray *add_array(GPtrArray *owner, guint item_size) {
    g_ptr_array_add(owner, g_array_new(FALSE, TRUE, item_size));
    return owner->pdata[owner->len - 1];
}

Map *map_load(const char *path, double width, double height, GError **error) {
    g_autoptr(GPtrArray) arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    Reader reader = {.boundary_low = {INFINITY, INFINITY},
                     .boundary_high = {-INFINITY, -INFINITY},
                     .sites = add_array(arrays, sizeof(iso_vec2)),
                     .grid_sites = add_array(arrays, sizeof(iso_vec2)),
                     .vertices = add_array(arrays, sizeof(iso_vec2)),
                     .ring_starts = g_array_set_size(add_array(arrays, sizeof(uint32_t)), 1),
                     .rings = add_array(arrays, sizeof(uint32_t)),
                     .neighbour_starts = g_array_set_size(add_array(arrays, sizeof(uint32_t)), 1),
                     .neighbours = add_array(arrays, sizeof(uint32_t)),
                     .biome_colours = add_array(arrays, sizeof(iso_map_record))};
    for (size_t property = 0; property < ISO_MAP_PROPERTY_COUNT; property++) {
        reader.values[property] = add_array(arrays, sizeof(int32_t));
        reader.tables[property] = add_array(arrays, sizeof(iso_map_record));
    }
    g_autoptr(Map) map = g_new0(Map, 1);
    iso_diagram *diagram = &map->diagram;
    *diagram = (iso_diagram){.width = width, .height = height};
    const bool is_read = read_export(&reader, path, error);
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
    }
    return NULL;
}

static void write_point(JsonWriter *json, iso_vec2 point) {
    json_open_array(json, "p");
    json_write_double(json, NULL, point.x);
    json_write_double(json, NULL, point.y);
    json_close_array(json);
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
        for (const Part *part = parts; part < parts + G_N_ELEMENTS(parts); part++) {
            if (part->role == ROLE_VALUE && map->data.values[part->property] != NULL) {
                json_write_integer(json, part->key, map->data.values[part->property][cell]);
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

static void write_table(JsonWriter *json, const Part *part, const iso_map_table *table) {
    json_open_array(json, part->key);
    // Other programs fetch records by position, so a table that starts at 1 gets the usual placeholder.
    if (table->records[0].id == 1 && part->property != ISO_MAP_RIVER) {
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
    for (const Part *part = parts; part < parts + G_N_ELEMENTS(parts); part++) {
        if (part->role == ROLE_TABLE && map->data.tables[part->property].count > 0) {
            write_table(json, part, &map->data.tables[part->property]);
        }
    }
    json_close_object(json);
    json_close_object(json);
}
