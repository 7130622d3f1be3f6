#include "datasets/godot/file.h"

#include "datasets/common/source.h"
#include "datasets/godot/binary.h"

#include <math.h>

// An attribute or a property, as places in a text that is at most 2 GiB long.
typedef struct Entry {
    uint32_t name, name_length, value, value_length;
} Entry;

static const char *const tag_names[] = {"gd_resource", "gd_scene", "ext_resource", "sub_resource", "resource", "node"};

static char *place_at(const GodotFile *file, const char *at) {
    return file->is_binary ? g_strdup(file->path)
                           : g_strdup_printf("%s: line %zu", file->path, line_number(file->text, at));
}

char *godot_place(const GodotSection *section, Span value) {
    return place_at(section->file, value.text != NULL ? value.text : section->file->text + section->offset);
}

void godot_prefix_error(const GodotSection *section, Span value, GError **error) {
    g_autofree char *place = godot_place(section, value);
    g_prefix_error(error, "%s: ", place);
}

static bool take_character(Span *rest, char c) {
    return rest->length > 0 && rest->text[0] == c && span_take(rest, 1).length == 1;
}

static void skip_indentation(Span *rest) {
    while (take_character(rest, ' ') || take_character(rest, '\t') || take_character(rest, '\r')) {
    }
}

static Span take_name(Span *rest) {
    Span name;
    if (rest->length > 0 && rest->text[0] == '"' && godot_take_value(rest, &name, NULL)) {
        return godot_unquoted(name);
    }
    size_t length = 0;
    while (length < rest->length && !is_blank(rest->text[length]) && rest->text[length] != '=' &&
           rest->text[length] != ']') {
        length++;
    }
    return span_take(rest, length);
}

static bool parse_entry(GodotFile *file, Span *rest, const char *expected, GError **error) {
    const Span name = take_name(rest);
    skip_indentation(rest);
    if (name.length == 0 || !take_character(rest, '=')) {
        return FAIL(error, "expected %s", expected);
    }
    skip_indentation(rest);
    Span value;
    if (!godot_take_value(rest, &value, error)) {
        return false;
    }
    const Entry entry = {(uint32_t)(name.text - file->text), (uint32_t)name.length, (uint32_t)(value.text - file->text),
                         (uint32_t)value.length};
    return array_append(&file->entries, &entry, 1, error);
}

static bool parse_properties(GodotFile *file, Span *rest, GError **error) {
    for (godot_skip_space(rest); rest->length > 0 && rest->text[0] != '['; godot_skip_space(rest)) {
        if (!parse_entry(file, rest, "name = value, or a [section]", error)) {
            return false;
        }
    }
    return true;
}

static GodotTag take_tag(Span *rest) {
    if (!take_character(rest, '[')) {
        return GODOT_OTHER_TAG;
    }
    const Span name = take_name(rest);
    GodotTag tag = GODOT_RESOURCE_HEADER;
    while (tag < GODOT_OTHER_TAG && !span_is(name, tag_names[tag])) {
        tag++;
    }
    return tag;
}

static bool parse_section(GodotFile *file, Span *rest, GError **error) {
    GodotSection section = {.file = file, .offset = (uint32_t)(rest->text - file->text)};
    section.tag = take_tag(rest);
    if (file->sections.count == 0 && section.tag > GODOT_SCENE_HEADER) {
        return FAIL(error, "not a Godot file, which is binary or starts with [gd_resource or [gd_scene");
    }
    section.first_attribute = (uint32_t)file->entries.count;
    for (godot_skip_space(rest); !take_character(rest, ']'); godot_skip_space(rest)) {
        if (!parse_entry(file, rest, "key=value, or the ] of a section", error)) {
            return false;
        }
    }
    section.first_property = (uint32_t)file->entries.count;
    if (!parse_properties(file, rest, error)) {
        return false;
    }
    section.entry_end = (uint32_t)file->entries.count;
    return array_append(&file->sections, &section, 1, error);
}

// The last of a name counts, as in Godot.
static Span find_entry(const GodotFile *file, uint32_t first, uint32_t end, const char *name) {
    for (uint32_t i = end; i-- > first;) {
        const Entry *entry = &ARRAY_AT(&file->entries, Entry, i);
        if (span_is((Span){file->text + entry->name, entry->name_length}, name)) {
            return (Span){file->text + entry->value, entry->value_length};
        }
    }
    return NO_SPAN;
}

Span godot_attribute(const GodotSection *section, const char *name) {
    return find_entry(section->file, section->first_attribute, section->first_property, name);
}

Span godot_property(const GodotSection *section, const char *name) {
    return find_entry(section->file, section->first_property, section->entry_end, name);
}

bool godot_property_at(const GodotSection *section, uint32_t index, Span *name, Span *value) {
    if (index >= section->entry_end - section->first_property) {
        return false;
    }
    const Entry *entry = &ARRAY_AT(&section->file->entries, Entry, section->first_property + index);
    *name = (Span){section->file->text + entry->name, entry->name_length};
    *value = (Span){section->file->text + entry->value, entry->value_length};
    return true;
}

Span godot_description(const GodotSection *object, const char *name) {
    return godot_unquoted(
        godot_attribute(object->tag == GODOT_RESOURCE ? godot_section(object->file, 0) : object, name));
}

// The slot of the section with this tag and id, or else the empty one where it belongs.
static uint32_t *id_slot(const GodotFile *file, GodotTag tag, Span id) {
    for (uint64_t hash = span_hash(id, tag);; hash++) {
        uint32_t *slot = &file->id_slots[hash & file->id_mask];
        const GodotSection *section = godot_section(file, *slot);
        if (*slot == 0 || (section->tag == tag && span_equal(godot_description(section, "id"), id))) {
            return slot;
        }
    }
}

static bool index_id(GodotFile *file, uint32_t index, GError **error) {
    const GodotSection *section = godot_section(file, index);
    const Span id = godot_description(section, "id");
    if (id.length == 0) {
        return GODOT_FAIL(section, NO_SPAN, error, "[%s] has no id", tag_names[section->tag]);
    }
    uint32_t *slot = id_slot(file, section->tag, id);
    if (*slot != 0) {
        return GODOT_FAIL(section, NO_SPAN, error, "the id \"%.*s\" is used twice", SPAN_EXCERPT(id));
    }
    *slot = index;
    return true;
}

static bool index_sections(GodotFile *file, GError **error) {
    file->id_mask = ((size_t)2 << g_bit_storage(file->sections.count)) - 1;
    file->id_slots = try_allocate(file->id_mask + 1, sizeof *file->id_slots, error);
    if (file->id_slots == NULL) {
        g_prefix_error(error, "%s: ", file->path);
        return false;
    }
    const GodotTag main_tag = godot_section(file, 0)->tag == GODOT_SCENE_HEADER ? GODOT_NODE : GODOT_RESOURCE;
    for (uint32_t i = 1; i < file->sections.count; i++) {
        GodotSection *section = godot_section(file, i);
        if ((section->tag == GODOT_EXT_RESOURCE || section->tag == GODOT_SUB_RESOURCE) && !index_id(file, i, error)) {
            return false;
        }
        if (section->tag == main_tag && file->main == NULL) {
            file->main = section;
        }
    }
    return file->main != NULL || GODOT_FAIL(godot_section(file, file->sections.count - 1), NO_SPAN, error,
                                            "the file ends without a [%s] section", tag_names[main_tag]);
}

static bool check_format(const GodotSection *header, GError **error) {
    const Span format = godot_attribute(header, "format");
    return format.text == NULL || span_is(format, "2") || span_is(format, "3") || span_is(format, "4") ||
           GODOT_FAIL(header, format, error, "Godot's format %.*s is unknown; 2, 3 and 4 can be read",
                      SPAN_EXCERPT(format));
}

bool godot_mentions_navigation(Span text) {
    static const char *const words[] = {
        "NavigationMesh", "NavigationPolygon", "NavigationRegion", "NavigationLink", "destination_instance",
        "isobench_door",  "\"Network",         "/network.gd",      "/network_",      "/portal_edge.gd"};
    size_t i = 0;
    while (i < G_N_ELEMENTS(words) && memmem(text.text, text.length, words[i], strlen(words[i])) == NULL) {
        i++;
    }
    return i < G_N_ELEMENTS(words);
}

// Godot, too, goes by the first bytes.
static bool starts_as_binary(const char *path) {
    char start[4];
    return godot_is_binary((Span){start, read_start(path, start, sizeof start)});
}

static char *read_binary(const char *path, size_t *length, GError **error) {
    Span bytes = NO_SPAN;
    g_autofree char *owned = read_bytes(path, &bytes.length, error);
    char *text = (bytes.text = owned) != NULL ? godot_binary_to_text(bytes, length, error) : NULL;
    if (owned != NULL && text == NULL) {
        g_prefix_error(error, "%s: ", path);
    }
    return text;
}

char *godot_file_uid(const char *path) {
    if (starts_as_binary(path)) {
        size_t length = 0;
        g_autofree char *bytes = read_bytes(path, &length, NULL);
        return bytes != NULL ? godot_binary_uid((Span){bytes, length}) : NULL;
    }
    char start[GODOT_MAX_STRING];
    start[read_start(path, start, sizeof start - 1)] = '\0';
    const char *uid = strstr(start, "uid://");
    return uid != NULL && uid < strchrnul(start, ']') ? g_strndup(uid, strcspn(uid, "\"")) : NULL;
}

GodotFile *godot_file_read(const char *path, GError **error) {
    g_autoptr(GodotFile) file = g_new(GodotFile, 1);
    *file = (GodotFile){.path = g_strdup(path), .sections = ARRAY_OF(GodotSection), .entries = ARRAY_OF(Entry)};
    Span rest = NO_SPAN;
    file->is_binary = starts_as_binary(path);
    if ((rest.text = file->text = (file->is_binary ? read_binary : read_text)(path, &rest.length, error)) == NULL) {
        return NULL;
    }
    file->is_vital = godot_mentions_navigation(rest);
    godot_skip_space(&rest);
    do {
        if (!parse_section(file, &rest, error)) {
            g_autofree char *place = place_at(file, rest.text);
            g_prefix_error(error, "%s: ", place);
            return NULL;
        }
    } while (rest.length > 0);
    return check_format(godot_section(file, 0), error) && index_sections(file, error) ? g_steal_pointer(&file) : NULL;
}

void godot_file_free(GodotFile *file) {
    if (file != NULL) {
        g_free(file->path);
        g_free(file->text);
        array_clear(&file->sections);
        array_clear(&file->entries);
        g_free(file->id_slots);
        g_free(file);
    }
}

GodotSection *godot_declaration(const GodotFile *file, Span reference) {
    Span arguments;
    Span id;
    const bool is_internal = godot_call(reference, "SubResource", &arguments);
    if (!(is_internal || godot_call(reference, "ExtResource", &arguments)) || !godot_next_item(&arguments, &id)) {
        return NULL;
    }
    const uint32_t index = *id_slot(file, is_internal ? GODOT_SUB_RESOURCE : GODOT_EXT_RESOURCE, godot_unquoted(id));
    return index != 0 ? godot_section(file, index) : NULL;
}

Span godot_script_name(const GodotFile *file, Span script) {
    const GodotSection *declaration = godot_declaration(file, script);
    Span path = declaration != NULL ? godot_description(declaration, "path") : NO_SPAN;
    const char *slash = path.length > 0 ? memrchr(path.text, '/', path.length) : NULL;
    if (slash != NULL) {
        span_take(&path, (size_t)(slash - path.text) + 1);
    }
    return path;
}

bool godot_vector(const GodotSection *section, const char *name, iso_vec3 *vector, GError **error) {
    const Span value = godot_property(section, name);
    if (value.text == NULL) {
        return true;
    }
    double xyz[3] = {0, 0, 0};
    if (!godot_point(value, xyz)) {
        return GODOT_FAIL(section, value, error, "%s must be a Vector3 of three finite numbers", name);
    }
    *vector = (iso_vec3){(float)xyz[0], (float)xyz[1], (float)xyz[2]};
    return (isfinite(vector->x) && isfinite(vector->y) && isfinite(vector->z)) ||
           GODOT_FAIL(section, value, error, "a coordinate is beyond the range of a 32-bit float");
}
