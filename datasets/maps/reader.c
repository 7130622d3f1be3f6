// Reads an export in one pass and keeps only what a Map holds.
#include "datasets/maps/reader.h"

#include "datasets/common/number.h"
#include "datasets/common/source.h"

#include <math.h>

enum {
    MAX_NAME_BYTES = 256,               // longer names are cut
    MAX_LISTED_IDS = 8 * ISO_MAX_CELLS, // in all "v", or all "c"; the cells of a plane average under six sides
    MAX_QUOTED_BYTES = 40,              // of a bad number, in a message
};

// An open container, and the value that is being read in it.
typedef struct Level {
    Role role; // of the container
    Member current;
    uint32_t position;     // of the current value
    uint32_t members_seen; // a bit for each
} Level;

typedef struct Reader {
    MapExport *found;
    Level levels[JSON_MAX_DEPTH + 1];             // by the depth of their values
    uint16_t members_by_initial[ROLE_COUNT][256]; // a bit for each; most keys are then settled at a glance
    const char *item;                             // "cell" or "vertex" inside their lists, for messages
    unsigned item_depth;
    iso_vec2 point;
    iso_map_property table;
    iso_map_record record;
    char name[MAX_NAME_BYTES];
} Reader;

static void copy_text(char *buffer, size_t size, const JsonEvent *event) {
    const size_t length = MIN(event->length, size - 1);
    memcpy(buffer, event->text, length);
    buffer[length] = '\0';
}

static bool read_number(const JsonEvent *event, double *value, GError **error) {
    return parse_double(event->text, event->length, value) ||
           FAIL(error, "%.*s is too large a number", (int)MIN(event->length, MAX_QUOTED_BYTES), event->text);
}

static bool read_spelled_id(const JsonEvent *event, int32_t *id, GError **error) {
    double value = 0;
    if (!parse_double(event->text, event->length, &value) || value < 0 || value > INT32_MAX ||
        value != (int32_t)value) {
        return FAIL(error, "%.*s is not a whole number from 0 to %d", (int)MIN(event->length, MAX_QUOTED_BYTES),
                    event->text, INT32_MAX);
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

G_GNUC_NO_INLINE static bool take_id(Reader *reader, Level *level, const JsonEvent *event, GError **error) {
    MapDraft *draft = &reader->found->draft;
    const Role role = level->current.role;
    int32_t id = 0;
    if (!read_id(event, &id, error)) {
        return false;
    }
    if (role == ROLE_VALUE) {
        return map_draft_add_value(draft, level->current.property, draft->sites.count - 1, id, error);
    }
    if (role == ROLE_NUMBER_IN_LIST) {
        return (uint32_t)id == level[-1].position || FAIL(error, "\"i\" is %d, not the position in the list", id);
    }
    Array *ids = role == ROLE_NEIGHBOUR ? &draft->neighbours : &draft->rings;
    if (ids->count == MAX_LISTED_IDS) {
        return FAIL(error, "the cells list more vertices or neighbours than the limit of 40 million");
    }
    int32_t *slot = array_extend(ids, 1, error);
    if (slot != NULL) {
        *slot = id;
    }
    return slot != NULL;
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
    g_autofree char *name = g_utf8_make_valid(reader->name, -1);
    record.name = name;
    return map_draft_add_record(&reader->found->draft, table, record, error);
}

static bool take_table_text(Reader *reader, const Level *level, const JsonEvent *event, GError **error) {
    switch (level->current.role) {
    case ROLE_RECORD_TYPE:
        // Oceans and most islands have no name.
        if (reader->table == ISO_MAP_FEATURE && reader->name[0] == '\0') {
            copy_text(reader->name, sizeof reader->name, event);
        }
        return true;
    case ROLE_RECORD_NAME:
        if (event->length > 0) {
            copy_text(reader->name, sizeof reader->name, event);
        }
        return true;
    case ROLE_RECORD_COLOUR:
        reader->record.colour = parse_colour(event);
        return true;
    case ROLE_BIOME_NAME:
        copy_text(reader->name, sizeof reader->name, event);
        return add_record(reader, ISO_MAP_BIOME, (iso_map_record){(int32_t)level->position, ISO_MAP_NO_COLOUR, NULL},
                          error);
    case ROLE_BIOME_COLOUR: {
        const iso_map_record colour = {(int32_t)level->position, parse_colour(event), NULL};
        return array_append(&reader->found->biome_colours, &colour, 1, error);
    }
    default:
        return true;
    }
}

// A value of the kind that its role expects begins.
static bool take_value(Reader *reader, const Level *level, const JsonEvent *event, GError **error) {
    MapDraft *draft = &reader->found->draft;
    switch (level->current.role) {
    case ROLE_COORDINATE:
        return read_number(event, level->position == 0 ? &reader->point.x : &reader->point.y, error);
    case ROLE_CELL:
        reader->found->roles_seen &= ~role_bit(ROLE_SITE);
        return map_draft_add_cell(draft, (iso_vec2){0, 0}, error);
    case ROLE_VERTEX:
        reader->found->roles_seen &= ~role_bit(ROLE_VERTEX_POINT);
        return true;
    case ROLE_CELLS:
    case ROLE_VERTICES:
        if (has_seen(reader->found, level->current.role)) {
            return FAIL(error, "a second list of %s", level->current.key);
        }
        reader->item = level->current.role == ROLE_CELLS ? "cell" : "vertex";
        reader->item_depth = event->depth + 1;
        return true;
    case ROLE_WIDTH:
        return read_number(event, &reader->found->width, error);
    case ROLE_HEIGHT:
        return read_number(event, &reader->found->height, error);
    case ROLE_VERSION:
        copy_text(reader->found->version, sizeof reader->found->version, event);
        return true;
    case ROLE_TABLE:
        reader->table = level->current.property;
        return true;
    case ROLE_RECORD:
        reader->record = (iso_map_record){(int32_t)level->position, ISO_MAP_NO_COLOUR, NULL};
        reader->name[0] = '\0';
        return true;
    case ROLE_RECORD_ID:
        return read_id(event, &reader->record.id, error);
    default:
        return event->kind != JSON_STRING || take_table_text(reader, level, event, error);
    }
}

static bool take_point(Reader *reader, Role role, uint32_t coordinates, GError **error) {
    const iso_vec2 point = reader->point;
    if (coordinates != 2) {
        return FAIL(error, "a point needs 2 coordinates, not %u", coordinates);
    }
    if (role == ROLE_VERTEX_POINT) {
        return array_append(&reader->found->draft.vertices, &point, 1, error);
    }
    if (role == ROLE_GRID_SITE) {
        return array_append(&reader->found->grid_sites, &point, 1, error);
    }
    if (role == ROLE_SITE) {
        reader->found->cells_with_site++;
        ARRAY_AT(&reader->found->draft.sites, iso_vec2, reader->found->draft.sites.count - 1) = point;
    } else {
        reader->found->boundary_low =
            (iso_vec2){MIN(reader->found->boundary_low.x, point.x), MIN(reader->found->boundary_low.y, point.y)};
        reader->found->boundary_high =
            (iso_vec2){MAX(reader->found->boundary_high.x, point.x), MAX(reader->found->boundary_high.y, point.y)};
    }
    return true;
}

static bool close_container(Reader *reader, Role role, const Level *inside, GError **error) {
    switch (role) {
    case ROLE_SITE:
    case ROLE_VERTEX_POINT:
    case ROLE_BOUNDARY_POINT:
    case ROLE_GRID_SITE:
        return take_point(reader, role, inside->position, error);
    case ROLE_CELL:
        return reader->found->cells_with_site == 0 ||
               reader->found->cells_with_site == reader->found->draft.sites.count ||
               FAIL(error, "the site \"p\" is missing%s",
                    has_seen(reader->found, ROLE_SITE) ? " from the cells before" : "");
    case ROLE_VERTEX:
        return has_seen(reader->found, ROLE_VERTEX_POINT) || FAIL(error, "the point \"p\" is missing");
    case ROLE_CELLS:
    case ROLE_VERTICES:
        reader->item = NULL;
        return true;
    case ROLE_RECORD:
        return inside->members_seen == 0 || add_record(reader, reader->table, reader->record, error);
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
    const unsigned char initial = event->length > 0 ? (unsigned char)event->text[0] : 0;
    for (unsigned left = reader->members_by_initial[level->role][initial]; left != 0; left &= left - 1) {
        const int index = __builtin_ctz(left);
        const Member *member = &map_shapes[level->role].members[index];
        if (is_key(event, member->key)) {
            if ((level->members_seen >> index & 1) != 0) {
                return FAIL(error, "the key \"%s\" comes twice", member->key);
            }
            level->members_seen |= 1U << index;
            level->current = *member;
            return true;
        }
    }
    *event->skip = true;
    return true;
}

static bool refuse_value(Role role, const JsonEvent *event, GError **error) {
    if (role == ROLE_EXPORT) {
        // A save starts with its version, which reads as a number.
        return FAIL(error, "%s; " WHICH_EXPORT,
                    event->kind == JSON_NUMBER ? "this looks like a .map save" : "this is no map export");
    }
    return FAIL(error, "expected %s", map_shapes[role].expected);
}

static bool is_start(const JsonEvent *event) {
    return event->kind == JSON_OBJECT_START || event->kind == JSON_ARRAY_START;
}

// Out of line, as is take_id, so that the many keys do not pay for its registers.
G_GNUC_NO_INLINE static bool take_event(Reader *reader, Level *level, const JsonEvent *event, GError **error) {
    const Role role = level->current.role;
    const Shape *shape = &map_shapes[role];
    if (event->kind == shape->kind) {
        if (!take_value(reader, level, event, error)) {
            return false;
        }
        reader->found->roles_seen |= role_bit(role);
        if (is_start(event)) {
            level[1] = (Level){.role = role, .current.role = shape->elements};
            return true;
        }
    } else if (event->kind == JSON_OBJECT_END || event->kind == JSON_ARRAY_END) {
        if (!close_container(reader, role, level + 1, error)) {
            return false;
        }
    } else if (shape->expected != NULL) {
        return refuse_value(role, event, error);
    } else {
        *event->skip = is_start(event);
    }
    level->position++;
    return true;
}

static bool on_event(const JsonEvent *event, void *user, GError **error) {
    Reader *reader = user;
    Level *level = &reader->levels[event->depth];
    if (event->kind == JSON_KEY) {
        return take_key(reader, level, event, error);
    }
    if (event->kind == JSON_NUMBER && level->current.role >= ROLE_FIRST_ID) {
        return take_id(reader, level, event, error);
    }
    return take_event(reader, level, event, error);
}

static void index_members(Reader *reader) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const Member *members = map_shapes[role].members;
        for (unsigned i = 0; members != NULL && members[i].key != NULL; i++) {
            reader->members_by_initial[role][(unsigned char)members[i].key[0]] |= (uint16_t)(1U << i);
        }
    }
}

bool map_export_read(MapExport *found, const char *path, GError **error) {
    *found = (MapExport){.draft = map_draft_new(),
                         .boundary_low = {INFINITY, INFINITY},
                         .boundary_high = {-INFINITY, -INFINITY},
                         .grid_sites = ARRAY_OF(iso_vec2),
                         .biome_colours = ARRAY_OF(iso_map_record)};
    Reader reader = {.found = found, .levels[0].current.role = ROLE_EXPORT};
    index_members(&reader);
    if (json_read_events(path, on_event, &reader, error)) {
        return true;
    }
    if (!has_seen(found, ROLE_EXPORT) && has_extension(path, ".map") && is_other_than_json(path)) {
        g_clear_error(error);
        set_error(error, "%s: a .map save cannot be read; " WHICH_EXPORT, path);
    } else if (!has_seen(found, ROLE_EXPORT) && !has_extension(path, ".json") && is_other_than_json(path)) {
        g_clear_error(error);
        set_error(error, "%s: this is no map export; " WHICH_EXPORT, path);
    } else if (reader.item != NULL && error != NULL) {
        g_autoptr(GError) cause = g_steal_pointer(error);
        set_error(error, "%s (in %s %u)", cause->message, reader.item, reader.levels[reader.item_depth].position);
    }
    return false;
}

void map_export_clear(MapExport *found) {
    map_draft_clear(&found->draft);
    array_clear(&found->grid_sites);
    array_clear(&found->biome_colours);
}
