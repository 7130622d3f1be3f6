// One resource or scene of Godot 3 or 4, as a run of sections. Errors name the file and, for text, the line.
#ifndef DATASETS_GODOT_FILE_H
#define DATASETS_GODOT_FILE_H

#include "datasets/common/array.h"
#include "datasets/godot/value.h"
#include "isobench/nav.h"

typedef enum GodotTag {
    GODOT_RESOURCE_HEADER,
    GODOT_SCENE_HEADER,
    GODOT_EXT_RESOURCE,
    GODOT_SUB_RESOURCE,
    GODOT_RESOURCE,
    GODOT_NODE,
    GODOT_OTHER_TAG,
} GodotTag;

typedef struct GodotFile GodotFile;

// Its address is the identity of the object that it describes.
typedef struct GodotSection {
    GodotFile *file;
    GodotTag tag;
    uint32_t offset;                                     // in the text
    uint32_t first_attribute, first_property, entry_end; // in the file's entries
    uint32_t mark;                                       // 0 at first, and free for a reader to use
} GodotSection;

struct GodotFile {
    char *path;
    char *text;
    Array sections; // the first is the header
    Array entries;
    uint32_t *id_slots; // a hash table of section numbers
    size_t id_mask;
    GodotSection *main; // the [resource] of a .tres, or the root node of a scene
    bool is_binary;
    bool is_vital; // false if a fault in it is no reason to stop
};

GodotFile *godot_file_read(const char *path, GError **error);

// The "uid://..." in a file's header, for g_free, or NULL. Quicker than to read the file.
char *godot_file_uid(const char *path);

// Whether the text names anything that becomes part of a network. It need not be well formed.
bool godot_mentions_navigation(Span text);

void godot_file_free(GodotFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GodotFile, godot_file_free)

static inline GodotSection *godot_section(const GodotFile *file, size_t index) {
    return &ARRAY_AT(&file->sections, GodotSection, index);
}

static inline bool godot_is_scene(const GodotFile *file) {
    return file->main->tag == GODOT_NODE;
}

Span godot_attribute(const GodotSection *section, const char *name);
Span godot_property(const GodotSection *section, const char *name);

// The properties in the order of the file. Returns false when `index` is past the last.
bool godot_property_at(const GodotSection *section, uint32_t index, Span *name, Span *value);

// An attribute that describes the object, such as "type", without its quotes. A .tres keeps these in its header.
Span godot_description(const GodotSection *object, const char *name);

// The section that `SubResource(id)` or `ExtResource(id)` stands for in this file, or NULL.
GodotSection *godot_declaration(const GodotFile *file, Span reference);

// The base name of the script that this value of a `script` property refers to, or an empty span.
Span godot_script_name(const GodotFile *file, Span script);

// Leaves *vector alone if the property is absent.
bool godot_vector(const GodotSection *section, const char *name, iso_vec3 *vector, GError **error);

// "PATH: line N" of a value in the section, or of the section if the value is absent. For g_free; it scans the file.
char *godot_place(const GodotSection *section, Span value);

// Puts that place before an error's cause.
void godot_prefix_error(const GodotSection *section, Span value, GError **error);

// `return GODOT_FAIL(section, value, error, ...)`
#define GODOT_FAIL(section, value, error, ...) \
    (set_error(error, __VA_ARGS__), godot_prefix_error(section, value, error), false)

#endif
