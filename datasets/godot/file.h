// One resource or scene of Godot 3 or 4, as a run of sections. Errors name the file and, for text, the line.
#ifndef DATASETS_GODOT_FILE_H
#define DATASETS_GODOT_FILE_H

#include "datasets/common/array.h"
#include "datasets/common/span.h"

// ---- Values stay text until somebody asks for a type; an absent one has no text.

enum {
    GODOT_MAX_DEPTH = 256,
    GODOT_MAX_STRING = 4096, // bytes of a name or a path
};

// Skips blanks, line ends and comments.
void godot_skip_space(Span *rest);

// What is between the quotes of "text" or &"text", escapes and all. Any other value is returned as it is.
Span godot_unquoted(Span value);

// The text of a string, for g_free. NULL for any other value, and for one too long to be a name.
char *godot_string(Span value);

// The text in quotes, for g_free. It must be UTF-8.
char *godot_quoted(const char *text);

// Whether the value is `name(...)`. If so, *items is what the brackets hold.
bool godot_call(Span value, const char *name, Span *items);

// The same for `[...]` and `Array[T]([...])`.
bool godot_list(Span value, Span *items);

// Takes the next item and its comma, or returns false at the end. Malformed text is returned whole as the last item,
// which no type accepts.
bool godot_next_item(Span *items, Span *item);

// The same for a finite number. NaN at the end, and for any other item.
double godot_next_number(Span *items);

// Whether the value is `type(...)` of exactly `count` finite numbers. Without a type, it is the bare numbers.
bool godot_floats(Span value, const char *type, float *numbers, size_t count);

// Whether the value is a Vector3, or a Vector2, which sets x and z alone.
bool godot_point(Span value, float xyz[3]);

// ---- Binary files are respelled in the text format, so that one parser serves both.

bool godot_is_binary(Span bytes);

// The text, for g_free. Objects and values of types that have no bearing on navigation come out empty. Errors are the
// cause alone.
char *godot_binary_to_text(Span bytes, size_t *length, GError **error);

// The file's "uid://...", for g_free, or NULL.
char *godot_binary_uid(Span bytes);

// ---- Writes a compressed binary resource, as Godot 4 loads it: objects with scripts, numbers and packed arrays.

// By Godot's own numbers.
typedef enum GodotType {
    GODOT_BOOL = 2,    // one int32_t
    GODOT_INTEGER = 3, // the same
    GODOT_FLOAT = 4,
    GODOT_OBJECT_ARRAY = 30, // of int32_t: the numbers of earlier objects, or -1 for null
    GODOT_INT32_ARRAY = 32,  // of int32_t
    GODOT_STRING_ARRAY = 34, // of char *, in UTF-8
    GODOT_VECTOR3_ARRAY = 35,
    GODOT_VECTOR2_ARRAY = 37,
    GODOT_INT64_ARRAY = 48,
    GODOT_FLOAT64_ARRAY = 49,
} GodotType;

// Its properties, in the order in which they were first put.
typedef GPtrArray GodotObject;

GodotObject *godot_object_new(void);

// Appends to the property of that name, and returns how many items it then has.
uint32_t godot_put(GodotObject *object, const char *name, GodotType type, const void *items, size_t count);
void godot_put_int(GodotObject *object, const char *name, int64_t item);

// The last of the objects is the resource, and the others are its parts. `scripts` has the res:// paths of the
// resource's script and of the parts', and `class_name` is the class that the former declares.
bool godot_write_resource(const char *path, const char *const scripts[2], const char *class_name,
                          const GPtrArray *objects, GError **error);

// ---- Sections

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

// An attribute or a property.
typedef struct GodotEntry {
    Span name, value;
} GodotEntry;

// Its address is the identity of the object that it describes.
typedef struct GodotSection {
    GodotFile *file;
    GodotTag tag;
    uint32_t mark;                                       // 0 at first, and free for a reader to use
    uint32_t offset;                                     // in the text
    uint32_t first_attribute, first_property, entry_end; // in the file's entries
    Span id;
} GodotSection;

struct GodotFile {
    char *path, *text;
    GArray *sections; // the first is the header
    GArray *entries;
    GHashTable *declarations; // the sections with an id
    GodotSection *main;       // the [resource] of a .tres, or the root node of a scene
    struct GodotProject *project;
    bool is_binary;
    bool is_vital; // false if a fault in it is no reason to stop
    bool is_used;  // a reference from another file has led to it
    bool is_idle;  // it was given by name, and has not yet proved useful
};

GodotFile *godot_file_read(const char *path, GError **error);

// The "uid://..." in a file's header, for g_free, or NULL. Quicker than to read the file.
char *godot_file_uid(const char *path);

// Whether the text names anything that becomes part of a network. It need not be well formed.
bool godot_mentions_navigation(Span text);

void godot_file_free(GodotFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GodotFile, godot_file_free)

static inline GodotSection *godot_section(const GodotFile *file, size_t index) {
    return &g_array_index(file->sections, GodotSection, index);
}

static inline bool godot_is_scene(const GodotFile *file) {
    return file->main->tag == GODOT_NODE;
}

Span godot_attribute(const GodotSection *section, const char *name);
Span godot_property(const GodotSection *section, const char *name);

// In the order of the file, and then NULL.
const GodotEntry *godot_property_at(const GodotSection *section, uint32_t index);

// An attribute that describes the object, such as "type", without its quotes. A .tres keeps these in its header.
Span godot_description(const GodotSection *object, const char *name);

// The section that `SubResource(id)` or `ExtResource(id)` stands for in this file, or NULL.
GodotSection *godot_declaration(const GodotFile *file, Span reference);

// The base name of the script that this value of a `script` property refers to, or an empty span.
Span godot_script_name(const GodotFile *file, Span script);

// "PATH: line N" of a value in the section, or of the section if the value is absent. For g_free; it scans the file.
char *godot_place(const GodotSection *section, Span value);

#endif
