// AGS 4 room folders, and the folders of whole games. These come from Windows, so names match in any letter case.
#include "datasets/common/source.h"
#include "datasets/rooms/formats.h"

#define MASK_NAME "walkableareas.png"

enum {
    AGS_AREAS = 16,
    PNG_COLOUR_TYPE_AT = 25,
    PNG_INDEXED = 3,
    MAX_XML_DEPTH = 256,
};

// `name` is in lower case.
static const char *find_entry(const GPtrArray *entries, const char *name) {
    g_autofree char *ending = g_strconcat("/", name, NULL);
    for (guint i = 0; i < entries->len; i++) {
        if (has_extension(entries->pdata[i], ending)) {
            return entries->pdata[i];
        }
    }
    return NULL;
}

typedef struct XmlField {
    const char *name;
    int32_t *value;
    int32_t low, high;
    bool seen;
} XmlField;

static guint depth_of(GMarkupParseContext *context) {
    return g_slist_length((GSList *)g_markup_parse_context_get_element_stack(context));
}

static void on_start(GMarkupParseContext *context, const char *name, G_GNUC_UNUSED const char **keys,
                     G_GNUC_UNUSED const char **values, G_GNUC_UNUSED void *user, GError **error) {
    if (depth_of(context) == 1 && strcmp(name, "Room") != 0) {
        set_error(error, "the root element is <%.40s>, not <Room>", name);
    } else if (depth_of(context) > MAX_XML_DEPTH) {
        set_error(error, "elements are nested past the limit of %d", MAX_XML_DEPTH);
    }
}

// Objects and hotspots use the same element names further down.
static void on_text(GMarkupParseContext *context, const char *text, gsize length, void *fields, GError **error) {
    for (XmlField *field = fields; field->name != NULL && depth_of(context) == 2; field++) {
        if (strcmp(g_markup_parse_context_get_element(context), field->name) != 0) {
            continue;
        }
        g_autofree char *number = g_strndup(text, length);
        gint64 value = 0;
        if (*g_strstrip(number) == '\0') {
            return;
        }
        if (!g_ascii_string_to_signed(number, 10, field->low, field->high, &value, NULL)) {
            set_error(error, "%s is not a whole number from %d to %d", field->name, field->low, field->high);
            return;
        }
        *field->value = (int32_t)value;
        field->seen = true;
    }
}

bool decode_room_xml(const char *text, size_t length, iso_room *geometry, GError **error) {
    XmlField fields[] = {
        {"Width", &geometry->width, 1, ISO_MAX_MASK_SIDE, false},
        {"Height", &geometry->height, 1, ISO_MAX_MASK_SIDE, false},
        {"MaskResolution", &geometry->resolution, 1, ISO_MAX_RESOLUTION, false},
        {"LeftEdgeX", &geometry->edges.left, -ISO_MAX_START, ISO_MAX_START, false},
        {"TopEdgeY", &geometry->edges.top, -ISO_MAX_START, ISO_MAX_START, false},
        {"RightEdgeX", &geometry->edges.right, -ISO_MAX_START, ISO_MAX_START, false},
        {"BottomEdgeY", &geometry->edges.bottom, -ISO_MAX_START, ISO_MAX_START, false},
        {0},
    };
    static const GMarkupParser parser = {.start_element = on_start, .text = on_text};
    g_autoptr(GMarkupParseContext) context =
        g_markup_parse_context_new(&parser, G_MARKUP_PREFIX_ERROR_POSITION, fields, NULL);
    if (!g_markup_parse_context_parse(context, text, (gssize)length, error) ||
        !g_markup_parse_context_end_parse(context, error)) {
        return false;
    }
    for (const XmlField *field = fields; field->name != NULL; field++) {
        if (!field->seen) {
            return FAIL(error, "<Room> has no %s", field->name);
        }
    }
    return true;
}

static bool load_geometry(const char *path, iso_room *geometry, GError **error) {
    size_t length = 0;
    g_autofree char *text = read_text(path, &length, error);
    if (text == NULL) {
        return false;
    }
    const bool is_read = decode_room_xml(text, length, geometry, error);
    g_prefix_error(error, "%s: ", path);
    return is_read;
}

// AGS 4 does so when it compiles the room. Only a palette index is an area number.
static void block_unknown_areas(Room *room, const char *path) {
    uint8_t start[PNG_COLOUR_TYPE_AT + 1];
    if (read_start(path, start, sizeof start) < sizeof start || start[PNG_COLOUR_TYPE_AT] != PNG_INDEXED) {
        return;
    }
    size_t count = 0;
    for (uint8_t *pixel = room->pixels, *end = pixel + room_area(room); pixel < end; pixel++) {
        count += *pixel >= AGS_AREAS;
        *pixel = *pixel < AGS_AREAS ? *pixel : 0;
    }
    if (count > 0) {
        warn_user("%s: area numbers from %d up are blocked, as in AGS (%zu in all)", path, AGS_AREAS, count);
    }
}

Room *load_room_folder(const char *path, GError **error) {
    g_autoptr(GPtrArray) entries = list_folder(path, error);
    if (entries == NULL) {
        return NULL;
    }
    const char *mask = find_entry(entries, MASK_NAME);
    const char *data = find_entry(entries, "data.xml");
    if (mask == NULL || data == NULL || g_file_test(mask, G_FILE_TEST_IS_DIR)) {
        set_error(error, "%s: not the folder of one AGS 4 room: it has no %s", path,
                  mask != NULL && data == NULL ? "data.xml" : MASK_NAME);
        return NULL;
    }
    g_autoptr(Room) room = room_load(mask, error);
    if (room == NULL || !load_geometry(data, &room->geometry, error)) {
        return NULL;
    }
    block_unknown_areas(room, mask);
    return g_steal_pointer(&room);
}

static bool is_room_folder(const char *path) {
    g_autoptr(GPtrArray) entries = g_file_test(path, G_FILE_TEST_IS_DIR) ? list_folder(path, NULL) : NULL;
    return entries != NULL && find_entry(entries, MASK_NAME) != NULL;
}

// The editor keeps the templates for new rooms under names such as _blank.crm.
static bool is_room(const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    return (has_extension(name, ".crm") && name[0] != '_') || is_room_folder(path);
}

static bool is_image(const char *path) {
    return has_extension(path, ".png") || has_extension(path, ".bmp") || has_extension(path, ".pgm") ||
           has_extension(path, ".map");
}

static bool is_compiled_game(const GPtrArray *entries) {
    bool found = find_entry(entries, "acsetup.cfg") != NULL || find_entry(entries, "ac2game.dat") != NULL;
    for (guint i = 0; i < entries->len; i++) {
        found |= has_extension(entries->pdata[i], ".ags");
    }
    return found;
}

// Does nothing once something has been found.
static void look_for(bool (*is_wanted)(const char *path), const GPtrArray *entries, GPtrArray *found) {
    const bool needed = entries != NULL && found->len == 0;
    for (guint i = 0; needed && i < entries->len; i++) {
        if (is_wanted(entries->pdata[i])) {
            g_ptr_array_add(found, g_strdup(entries->pdata[i]));
        }
    }
}

static int compare_naturally(const void *a, const void *b) {
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

GPtrArray *room_find_all(const char *path, GError **error) {
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    if (!g_file_test(path, G_FILE_TEST_IS_DIR) || is_room_folder(path)) {
        g_ptr_array_add(found, g_strdup(path));
        return g_steal_pointer(&found);
    }
    g_autoptr(GPtrArray) entries = list_folder(path, error);
    if (entries == NULL) {
        return NULL;
    }
    // An AGS 4 project also holds compiled copies of its rooms, and any project holds images that are no masks.
    const char *rooms_folder = find_entry(entries, "rooms");
    g_autoptr(GPtrArray) in_rooms_folder = rooms_folder != NULL ? list_folder(rooms_folder, NULL) : NULL;
    look_for(is_room, in_rooms_folder, found);
    look_for(is_room, entries, found);
    if (found->len == 0 && is_compiled_game(entries)) {
        set_error(error, "%s: this is " COMPILED_GAME, path);
        return NULL;
    }
    look_for(is_image, entries, found);
    if (found->len == 0) {
        set_error(error, "%s: the folder has no .crm file, no room folder with a " MASK_NAME " and no mask image",
                  path);
        return NULL;
    }
    g_ptr_array_sort(found, compare_naturally);
    return g_steal_pointer(&found);
}
