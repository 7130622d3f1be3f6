// Godot's binary resources and scenes (.res, .scn): respells them in its text format, and writes resources.
#include "datasets/godot/file.h"

#include "datasets/common/output.h"
#include "datasets/common/scanner.h"

#include <inttypes.h>
#include <zstd.h>

enum {
    MAGIC_BYTES = 4,
    ZSTANDARD_MODE = 2,
    MAX_BLOCK_BYTES = 1 << 16, // Godot writes blocks of 4 KiB
    FIRST_FORMAT = 3,          // Godot 3.0
    LAST_FORMAT = 6,           // Godot 4.3 on
    RESERVED_WORDS = 11,
    HAS_NAMED_IDS = 1,
    HAS_UIDS = 2,
    HAS_DOUBLES = 4,
    HAS_SCRIPT_CLASS = 8,
    TYPE_NULL = 1,
    TYPE_NODE_PATH = 22,
    TYPE_OBJECT = 24,
    INTERNAL = 2, // the kinds of references
    EXTERNAL_BY_INDEX = 3,
};

#define TOP_BIT UINT32_C(0x80000000)

typedef struct Reader {
    Scanner file;
    uint32_t format, flags;
    uint64_t uid;
    Span type, script_class;
    GArray *names; // of Span
    GString *text;
} Reader;

static uint32_t take_u32(Reader *reader) {
    return (uint32_t)scan_integer(&reader->file, 4);
}

static Span take_characters(Reader *reader, uint32_t count) {
    Span bytes = scan_bytes(&reader->file, count);
    return take_until(&bytes, '\0');
}

static Span take_string(Reader *reader) {
    return take_characters(reader, take_u32(reader));
}

// An entry of the file's table of names, or a string in its place.
static Span take_name(Reader *reader) {
    const uint32_t index = take_u32(reader);
    if (index & TOP_BIT) {
        return take_characters(reader, index & ~TOP_BIT);
    }
    if (index >= reader->names->len) {
        scan_fail(&reader->file, "a name is not in its table");
        return scan_bytes(&reader->file, 0);
    }
    return g_array_index(reader->names, Span, index);
}

// A small file can name one long string many times, so the text needs a limit of its own.
static void write_span(Reader *reader, const char *before, Span span) {
    if (reader->text->len + span.length >= INT32_MAX) {
        scan_fail(&reader->file, "as text, it is larger than the limit of 2 GiB");
    } else {
        g_string_append_len(g_string_append(reader->text, before), span.text, (gssize)span.length);
    }
}

static void write_text(Reader *reader, const char *before, const char *text) {
    write_span(reader, before, span_of(text));
}

static void write_string(Reader *reader, const char *before, Span string) {
    // What is cut off here is too long to be taken for a name either way.
    g_autofree char *valid = g_utf8_make_valid(string.text, (gssize)MIN(string.length, GODOT_MAX_STRING + 1));
    g_autofree char *quoted = godot_quoted(valid);
    write_text(reader, before, quoted);
}

// Godot's digits are a to y and 0 to 8.
static char *uid_text(uint64_t uid) {
    if (uid > INT64_MAX) {
        return NULL;
    }
    GString *text = g_string_new(NULL);
    for (; uid > 0; uid /= 34) {
        g_string_prepend_c(text, "abcdefghijklmnopqrstuvwxy012345678"[uid % 34]);
    }
    return g_string_free(g_string_prepend(text, "uid://"), false);
}

static void write_uid(Reader *reader, uint64_t uid) {
    g_autofree char *text = reader->flags & HAS_UIDS ? uid_text(uid) : NULL;
    if (text != NULL) {
        g_string_append_printf(reader->text, " uid=\"%s\"", text);
    }
}

typedef enum Element {
    UNKNOWN,
    NOTHING,
    BYTE,
    INT32,
    INT64,
    FLOAT,
    DOUBLE,
    REAL, // a float or a double, as the engine was built
    STRING,
    VALUE,
} Element;

// By the number that Godot gives each type. A list starts with its count of items, each of `elements` elements. The
// types without `open` are skipped.
static const struct Type {
    Element element;
    uint8_t elements;
    bool is_list;
    const char *open, *close;
} types[] = {
    [1] = {NOTHING, 0, false, "null", ""},
    [3] = {INT32, 1, false, "", ""},
    [4] = {REAL, 1, false, "", ""},
    [5] = {STRING, 1, false, "", ""},
    [10] = {REAL, 2, false, "Vector2(", ")"},
    [11] = {REAL, 4, false, NULL, NULL}, // Rect2
    [12] = {REAL, 3, false, "Vector3(", ")"},
    [13] = {REAL, 4, false, NULL, NULL}, // Plane
    [14] = {REAL, 4, false, "Quaternion(", ")"},
    [15] = {REAL, 6, false, NULL, NULL}, // AABB
    [16] = {REAL, 9, false, "Basis(", ")"},
    [17] = {REAL, 12, false, "Transform3D(", ")"},
    [18] = {REAL, 6, false, "Transform2D(", ")"},
    [20] = {FLOAT, 4, false, NULL, NULL}, // Color
    [23] = {INT32, 1, false, NULL, NULL}, // RID
    [26] = {VALUE, 2, true, "Dictionary(", ")"},
    [30] = {VALUE, 1, true, "[", "]"},
    [31] = {BYTE, 1, true, NULL, NULL},
    [32] = {INT32, 1, true, "PackedInt32Array(", ")"},
    [33] = {FLOAT, 1, true, NULL, NULL},
    [34] = {STRING, 1, true, "PackedStringArray(", ")"},
    [35] = {REAL, 3, true, "PackedVector3Array(", ")"},
    [36] = {FLOAT, 4, true, NULL, NULL}, // colours
    [37] = {REAL, 2, true, "PackedVector2Array(", ")"},
    [40] = {INT64, 1, false, "", ""},
    [41] = {DOUBLE, 1, false, "", ""},
    [42] = {NOTHING, 0, false, NULL, NULL}, // Callable
    [43] = {NOTHING, 0, false, NULL, NULL}, // Signal
    [44] = {STRING, 1, false, "", ""},      // StringName
    [45] = {INT32, 2, false, NULL, NULL},   // Vector2i
    [46] = {INT32, 4, false, NULL, NULL},   // Rect2i
    [47] = {INT32, 3, false, NULL, NULL},   // Vector3i
    [48] = {INT64, 1, true, NULL, NULL},
    [49] = {DOUBLE, 1, true, NULL, NULL},
    [50] = {REAL, 4, false, NULL, NULL},  // Vector4
    [51] = {INT32, 4, false, NULL, NULL}, // Vector4i
    [52] = {REAL, 16, false, NULL, NULL}, // Projection
    [53] = {REAL, 4, true, NULL, NULL},   // Vector4s
};

static void write_value(Reader *reader, unsigned depth);

// A lone float is a double to a script, so it gets all the digits of one.
static void write_real(Reader *reader, bool is_double, bool is_alone) {
    const union {
        uint64_t bits;
        double value;
    } wide = {scan_integer(&reader->file, is_double ? 8 : 4)};
    const union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)wide.bits};
    const double value = is_double ? wide.value : (double)narrow.value;
    const NumberText number = !isfinite(value)        ? (NumberText){"nan"}
                              : is_double || is_alone ? format_double(value)
                                                      : format_float(narrow.value);
    g_string_append(reader->text, number.text);
}

static void write_elements(Reader *reader, const struct Type *type, unsigned depth) {
    const uint64_t count = (uint64_t)type->elements * (type->is_list ? take_u32(reader) & ~TOP_BIT : 1);
    const Element element = type->element != REAL ? type->element : reader->flags & HAS_DOUBLES ? DOUBLE : FLOAT;
    const size_t size = element == BYTE ? 1 : element == INT64 || element == DOUBLE ? 8 : 4;
    if (type->open == NULL) {
        scan_bytes(&reader->file, (count * size + 3) / 4 * 4);
        g_string_append(reader->text, "Skipped()");
        return;
    }
    g_string_append(reader->text, type->open);
    for (uint64_t i = 0; i < count && reader->file.error == NULL; i++) {
        g_string_append(reader->text, i > 0 ? "," : "");
        if (element == VALUE) {
            write_value(reader, depth + 1);
        } else if (element == STRING) {
            write_string(reader, "", take_string(reader));
        } else if (element == FLOAT || element == DOUBLE) {
            write_real(reader, element == DOUBLE, type->elements == 1);
        } else {
            const uint64_t bits = scan_integer(&reader->file, size);
            g_string_append(reader->text, format_integer(element == INT32 ? (int32_t)bits : (int64_t)bits).text);
        }
    }
    write_text(reader, "", type->close);
}

// As a plain string, and without the part that names a property.
static void write_node_path(Reader *reader) {
    const uint64_t names = scan_integer(&reader->file, 2);
    const uint64_t subnames = scan_integer(&reader->file, 2) & 0x7fff;
    g_autoptr(GString) path = g_string_new(NULL);
    for (uint64_t i = 0; i < names + subnames && reader->file.error == NULL; i++) {
        const Span name = take_name(reader);
        if (i < names && path->len <= GODOT_MAX_STRING) {
            g_string_append_len(g_string_append(path, i > 0 ? "/" : ""), name.text, (gssize)name.length);
        }
    }
    write_string(reader, "", (Span){path->str, path->len});
}

static void write_reference(Reader *reader) {
    const uint32_t kind = take_u32(reader);
    if (kind == 0) {
        g_string_append(reader->text, "null");
    } else if (kind == INTERNAL || kind == EXTERNAL_BY_INDEX) {
        g_string_append_printf(reader->text, "%sResource(%" PRIu32 ")", kind == INTERNAL ? "Sub" : "Ext",
                               take_u32(reader));
    } else {
        scan_fail(&reader->file, "a reference is of an unknown kind");
    }
}

static void write_value(Reader *reader, unsigned depth) {
    const uint32_t type = take_u32(reader);
    if (depth >= GODOT_MAX_DEPTH) {
        scan_fail(&reader->file, "its values are nested too deeply");
    } else if (type == GODOT_BOOL) {
        g_string_append(reader->text, take_u32(reader) != 0 ? "true" : "false");
    } else if (type == TYPE_NODE_PATH) {
        write_node_path(reader);
    } else if (type == TYPE_OBJECT) {
        write_reference(reader);
    } else if (type < G_N_ELEMENTS(types) && types[type].element != UNKNOWN) {
        write_elements(reader, &types[type], depth);
    } else {
        scan_fail(&reader->file, "a value is of an unknown type");
    }
}

// A scene keeps its nodes as one run of integers, which point into tables of names, values and paths.
typedef struct Bundle {
    Reader *reader;
    GArray *names, *values, *parent_paths; // of Span
    Span numbers, base_scene;
    GPtrArray *paths; // of the nodes so far, from the root
} Bundle;

enum {
    NAME_MASK = (1 << 18) - 1, // above it, a node's place among its siblings
    INDEX_MASK = (1 << 24) - 1,
    FLAG = 1 << 30, // a parent is a path, an instance a placeholder, a property a node
    ABSENT = INT32_MAX,
};

static bool require(const Bundle *bundle, bool holds) {
    if (!holds) {
        scan_fail(&bundle->reader->file, "its nodes make no sense");
    }
    return bundle->reader->file.error == NULL;
}

static int32_t take_index(const Bundle *bundle, Span *numbers) {
    const double number = godot_next_number(numbers);
    return !require(bundle, fabs(number) <= INT32_MAX) ? 0 : number < 0 ? ABSENT : (int32_t)number;
}

static Span look_up(const Bundle *bundle, const GArray *table, int32_t index) {
    const guint place = index & INDEX_MASK;
    return require(bundle, place < table->len) ? g_array_index(table, Span, place) : (Span){"", 0};
}

static Span parent_path(const Bundle *bundle, int32_t parent) {
    if (parent & FLAG) {
        return godot_unquoted(look_up(bundle, bundle->parent_paths, parent));
    }
    return span_of(require(bundle, (guint)parent < bundle->paths->len) ? bundle->paths->pdata[parent] : "");
}

static void write_node(Bundle *bundle) {
    Reader *reader = bundle->reader;
    Span *numbers = &bundle->numbers;
    const int32_t parent = take_index(bundle, numbers);
    take_index(bundle, numbers); // the owner
    const int32_t type = take_index(bundle, numbers);
    const Span name = look_up(bundle, bundle->names, take_index(bundle, numbers) & NAME_MASK);
    int32_t instance = take_index(bundle, numbers);
    write_span(reader, "\n[node name=", name);
    if (type != ABSENT) {
        write_span(reader, " type=", look_up(bundle, bundle->names, type));
    }
    if (parent != ABSENT) {
        const Span above = parent_path(bundle, parent);
        const Span own = godot_unquoted(name);
        g_string_append_printf(reader->text, " parent=\"%.*s\"", (int)above.length, above.text);
        g_ptr_array_add(bundle->paths,
                        g_strdup_printf("%.*s/%.*s", (int)above.length, above.text, (int)own.length, own.text));
        require(bundle, above.length + own.length <= (size_t)4 * GODOT_MAX_STRING);
    } else {
        g_ptr_array_add(bundle->paths, g_strdup("."));
        instance = bundle->base_scene.length > 0 ? take_index(bundle, &bundle->base_scene) : instance;
    }
    if (instance != ABSENT) {
        write_span(reader, instance & FLAG ? " instance_placeholder=" : " instance=",
                   look_up(bundle, bundle->values, instance));
    }
    g_string_append_c(reader->text, ']');
    for (int32_t left = take_index(bundle, numbers); left > 0 && reader->file.error == NULL; left--) {
        write_span(reader, "\n", look_up(bundle, bundle->names, take_index(bundle, numbers)));
        write_span(reader, "=", look_up(bundle, bundle->values, take_index(bundle, numbers)));
    }
    for (int32_t groups = take_index(bundle, numbers); groups > 0 && reader->file.error == NULL; groups--) {
        take_index(bundle, numbers);
    }
}

// `entries` are keys and values in turn.
static Span find_value(Span entries, const char *wanted) {
    for (Span key, value; godot_next_item(&entries, &key) && godot_next_item(&entries, &value);) {
        if (span_is(godot_unquoted(key), wanted)) {
            return value;
        }
    }
    return NO_SPAN;
}

static GArray *read_table(Span list) {
    GArray *table = NEW_GARRAY(Span);
    Span items = NO_SPAN;
    if (godot_list(list, &items) || godot_call(list, "PackedStringArray", &items)) {
        for (Span item; godot_next_item(&items, &item);) {
            g_array_append_val(table, item);
        }
    }
    return table;
}

static void write_scene(Reader *reader) {
    GString *text = reader->text;
    g_autoptr(GString) dictionary = reader->text = g_string_new(NULL);
    write_value(reader, 0);
    reader->text = text;
    Span entries = NO_SPAN;
    if (!godot_call((Span){dictionary->str, dictionary->len}, "Dictionary", &entries)) {
        scan_fail(&reader->file, "its scene is no dictionary");
    }
    g_autoptr(GArray) names = read_table(find_value(entries, "names"));
    g_autoptr(GArray) values = read_table(find_value(entries, "variants"));
    g_autoptr(GArray) parent_paths = read_table(find_value(entries, "node_paths"));
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    Bundle bundle = {reader, names, values, parent_paths, NO_SPAN, find_value(entries, "base_scene"), paths};
    godot_call(find_value(entries, "nodes"), "PackedInt32Array", &bundle.numbers);
    while (reader->file.error == NULL && bundle.numbers.length > 0) {
        write_node(&bundle);
    }
}

// Meshes, textures and animations are most of a game's bytes.
static bool bears_on_navigation(Span type) {
    return span_is(type, "Resource") || span_is(type, "NavigationMesh") || span_is(type, "NavigationPolygon") ||
           span_is(type, "TileSet") || span_is(type, "TileSetAtlasSource");
}

// `id` is absent for the main object.
static void write_object(Reader *reader, Span id) {
    const Span type = take_string(reader);
    const bool is_scene = id.text == NULL && span_is(reader->type, "PackedScene");
    if (id.text != NULL) {
        write_string(reader, "\n[sub_resource type=", type);
        write_string(reader, " id=", id);
    }
    g_string_append(reader->text, id.text != NULL ? "]" : "\n[resource]");
    const uint32_t count = is_scene || bears_on_navigation(type) ? take_u32(reader) : 0;
    for (uint32_t i = 0; i < count && reader->file.error == NULL; i++) {
        const Span name = take_name(reader);
        if (is_scene && span_is(name, "_bundled")) {
            write_scene(reader);
            return;
        }
        write_string(reader, "\n", name);
        g_string_append_c(reader->text, '=');
        write_value(reader, 0);
    }
}

typedef struct Listing {
    Span id;
    uint64_t offset;
} Listing;

static void write_objects(Reader *reader) {
    // Godot 4 refers to an object by its place in this table, and Godot 3 by the number in "local://N".
    g_autoptr(GArray) table = NEW_GARRAY(Listing);
    for (uint32_t left = take_u32(reader); left > 0 && reader->file.error == NULL; left--) {
        Listing listing = {.id = take_string(reader)};
        span_skip(&listing.id, "local://");
        listing.offset = scan_integer(&reader->file, 8);
        g_array_append_val(table, listing);
    }
    for (guint i = 0; i < table->len && reader->file.error == NULL; i++) {
        const Listing listing = g_array_index(table, Listing, i);
        const NumberText place = format_integer(i);
        scan_to(&reader->file, listing.offset); // going only forwards bounds the work
        write_object(reader, i + 1 == table->len             ? NO_SPAN
                             : reader->flags & HAS_NAMED_IDS ? span_of(place.text)
                                                             : listing.id);
    }
}

static void write_sections(Reader *reader) {
    write_string(reader, span_is(reader->type, "PackedScene") ? "[gd_scene type=" : "[gd_resource type=", reader->type);
    write_string(reader, " script_class=", reader->script_class);
    write_uid(reader, reader->uid);
    g_string_append_c(reader->text, ']');
    for (uint32_t left = take_u32(reader); left > 0 && reader->file.error == NULL; left--) {
        const Span name = take_string(reader);
        g_array_append_val(reader->names, name);
    }
    const uint32_t externals = take_u32(reader);
    for (uint32_t i = 0; i < externals && reader->file.error == NULL; i++) {
        write_string(reader, "\n[ext_resource type=", take_string(reader));
        write_string(reader, " path=", take_string(reader));
        write_uid(reader, scan_integer(&reader->file, reader->flags & HAS_UIDS ? 8 : 0));
        g_string_append_printf(reader->text, " id=%" PRIu32 "]", i);
    }
    write_objects(reader);
}

// A compressed file is a table of sizes and then its blocks. Stops once it has the `wanted` bytes.
static void unpack(Reader *reader, size_t wanted, GString *bytes) {
    if (take_u32(reader) != ZSTANDARD_MODE) {
        scan_fail(&reader->file, "it is compressed, and not with Zstandard; save it again in Godot");
    }
    const uint32_t block_size = take_u32(reader);
    const uint32_t total = take_u32(reader);
    if (block_size == 0 || block_size > MAX_BLOCK_BYTES || total == 0 || total > INT32_MAX) {
        scan_fail(&reader->file, "its sizes make no sense");
        return;
    }
    const Span table = scan_bytes(&reader->file, ((uint64_t)total / block_size + 1) * sizeof(uint32_t));
    Scanner sizes = scanner_of(table.text, table.length);
    while (reader->file.error == NULL && bytes->len < MIN(total, wanted)) {
        const Span block = scan_bytes(&reader->file, scan_integer(&sizes, 4));
        const size_t size = MIN(block_size, total - bytes->len);
        g_string_set_size(bytes, bytes->len + size);
        if (ZSTD_decompress(bytes->str + bytes->len - size, size, block.text, block.length) != size) {
            scan_fail(&reader->file, "it cannot be unpacked");
        }
    }
    // Offsets count from here, as they do from the start of a plain file.
    reader->file.whole = reader->file.rest = (Span){bytes->str, bytes->len};
}

static void read_header(Reader *reader, size_t wanted, GString *unpacked) {
    if (span_is(scan_bytes(&reader->file, MAGIC_BYTES), "RSCC")) {
        unpack(reader, wanted, unpacked);
    }
    reader->file.is_big_endian = take_u32(reader) != 0;
    scan_bytes(&reader->file, 12); // an unused flag and the engine's version
    reader->format = take_u32(reader);
    reader->type = take_string(reader);
    scan_bytes(&reader->file, 8);
    reader->flags = take_u32(reader);
    reader->uid = scan_integer(&reader->file, 8);
    reader->script_class = reader->flags & HAS_SCRIPT_CLASS ? take_string(reader) : scan_bytes(&reader->file, 0);
    scan_bytes(&reader->file, RESERVED_WORDS * sizeof(uint32_t));
}

bool godot_is_binary(Span bytes) {
    return span_starts_with(bytes, "RSRC") || span_starts_with(bytes, "RSCC");
}

char *godot_binary_to_text(Span bytes, size_t *length, GError **error) {
    g_autoptr(GString) unpacked = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GArray) names = NEW_GARRAY(Span);
    Reader reader = {.file = scanner_of(bytes.text, bytes.length), .names = names, .text = text};
    read_header(&reader, SIZE_MAX, unpacked);
    if (reader.file.error == NULL && (reader.format < FIRST_FORMAT || reader.format > LAST_FORMAT)) {
        set_error(error, "Godot's binary format %" PRIu32 " is unknown; %d to %d can be read, and text files",
                  reader.format, FIRST_FORMAT, LAST_FORMAT);
        return NULL;
    }
    write_sections(&reader);
    if (!scan_close(&reader.file, error)) {
        g_prefix_error(error, "the binary file is damaged: ");
        return NULL;
    }
    *length = text->len;
    return g_string_free(g_steal_pointer(&text), false);
}

char *godot_binary_uid(Span bytes) {
    g_autoptr(GString) unpacked = g_string_new(NULL);
    Reader reader = {.file = scanner_of(bytes.text, bytes.length)};
    read_header(&reader, GODOT_MAX_STRING, unpacked);
    return scan_close(&reader.file, NULL) && reader.flags & HAS_UIDS ? uid_text(reader.uid) : NULL;
}

// ---- Writing

enum {
    ENGINE_MAJOR = 4,
    WRITTEN_FORMAT = 5,
    ZSTANDARD_LEVEL = 9,
};

#define NO_UID UINT64_MAX

typedef struct Property {
    const char *name;
    GodotType type;
    size_t count;
    GString *items; // as the file has them
} Property;

static void put_u32(GString *bytes, size_t value) {
    g_string_append_len(bytes, (const char *)&(uint32_t){GUINT32_TO_LE((uint32_t)value)}, sizeof(uint32_t));
}

static void put_u64(GString *bytes, uint64_t value) {
    g_string_append_len(bytes, (const char *)&(uint64_t){GUINT64_TO_LE(value)}, sizeof value);
}

// The top bit of a name's length says that it stands here, and not in the file's table of names.
static void put_string(GString *bytes, const char *text, bool is_name) {
    put_u32(bytes, (size_t)is_name << 31 | (strlen(text) + 1));
    g_string_append_c(g_string_append(bytes, text), '\0');
}

static void put_item(GString *bytes, GodotType type, const void *items, size_t i) {
    uint32_t word = 0;
    uint64_t wide = 0;
    if (type == GODOT_STRING_ARRAY) {
        put_string(bytes, ((const char *const *)items)[i], false);
    } else if (type == GODOT_INT64_ARRAY || type == GODOT_FLOAT64_ARRAY) {
        memcpy(&wide, (const char *)items + i * sizeof wide, sizeof wide);
        put_u64(bytes, wide);
    } else if (type != GODOT_OBJECT_ARRAY) {
        memcpy(&word, (const char *)items + i * sizeof word, sizeof word);
        put_u32(bytes, word);
    } else if (((const int32_t *)items)[i] < 0) {
        put_u32(bytes, TYPE_NULL);
    } else {
        put_u32(bytes, TYPE_OBJECT);
        put_u32(bytes, INTERNAL);
        put_u32(bytes, ((const uint32_t *)items)[i]);
    }
}

static void free_property(void *property) {
    g_string_free(((Property *)property)->items, true);
    g_free(property);
}

GodotObject *godot_object_new(void) {
    return g_ptr_array_new_with_free_func(free_property);
}

uint32_t godot_put(GodotObject *object, const char *name, GodotType type, const void *items, size_t count) {
    guint end = object->len; // the latest are the likeliest
    while (end > 0 && !g_str_equal(((Property *)object->pdata[end - 1])->name, name)) {
        end--;
    }
    if (end == 0) {
        g_ptr_array_add(object, g_memdup2(&(Property){name, type, 0, g_string_new(NULL)}, sizeof(Property)));
    }
    Property *property = object->pdata[(end > 0 ? end : object->len) - 1];
    const size_t width = type == GODOT_VECTOR3_ARRAY ? 3 : type == GODOT_VECTOR2_ARRAY ? 2 : 1;
    for (size_t i = 0; i < count * width; i++) {
        put_item(property->items, type, items, i);
    }
    property->count += count;
    return (uint32_t)property->count;
}

void godot_put_int(GodotObject *object, const char *name, int64_t item) {
    godot_put(object, name, GODOT_INT32_ARRAY, &(uint32_t){(uint32_t)item}, 1);
}

static void put_header(GString *bytes, const char *class_name) {
    const uint32_t words[] = {false /* big-endian */, false /* doubles */, ENGINE_MAJOR, 0, WRITTEN_FORMAT};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        put_u32(bytes, words[i]);
    }
    put_string(bytes, "Resource", false);
    put_u64(bytes, 0); // no import data
    put_u32(bytes, HAS_NAMED_IDS | HAS_UIDS | HAS_SCRIPT_CLASS);
    put_u64(bytes, NO_UID);
    put_string(bytes, class_name, false);
    for (int i = 0; i < RESERVED_WORDS; i++) {
        put_u32(bytes, 0);
    }
}

// Its script must come first.
static void put_object(GString *bytes, size_t script, const GodotObject *object) {
    put_string(bytes, "Resource", false);
    put_u32(bytes, object->len + 1);
    put_string(bytes, "script", true);
    put_u32(bytes, TYPE_OBJECT);
    put_u32(bytes, EXTERNAL_BY_INDEX);
    put_u32(bytes, script);
    for (guint i = 0; i < object->len; i++) {
        const Property *property = object->pdata[i];
        put_string(bytes, property->name, true);
        put_u32(bytes, property->type);
        if (property->type > GODOT_FLOAT) {
            put_u32(bytes, property->count);
        }
        g_string_append_len(bytes, property->items->str, (gssize)property->items->len);
    }
}

// The tables of names, of other files and of objects, and then the objects.
static void put_objects(GString *bytes, const char *const scripts[2], const GPtrArray *objects) {
    put_u32(bytes, 0);
    put_u32(bytes, 2);
    for (size_t i = 0; i < 2; i++) {
        put_string(bytes, "Script", false);
        put_string(bytes, scripts[i], false);
        put_u64(bytes, NO_UID);
    }
    put_u32(bytes, objects->len);
    g_autofree size_t *offsets = g_new(size_t, objects->len);
    for (guint i = 0; i < objects->len; i++) {
        g_autofree char *id = g_strdup_printf("local://%u", i);
        put_string(bytes, id, false);
        offsets[i] = bytes->len;
        put_u64(bytes, 0);
    }
    for (guint i = 0; i < objects->len; i++) {
        memcpy(bytes->str + offsets[i], &(uint64_t){GUINT64_TO_LE(bytes->len)}, sizeof(uint64_t));
        put_object(bytes, i + 1 < objects->len, objects->pdata[i]);
    }
    g_string_append(bytes, "RSRC");
}

bool godot_write_resource(const char *path, const char *const scripts[2], const char *class_name,
                          const GPtrArray *objects, GError **error) {
    g_autoptr(GString) plain = g_string_new(NULL);
    put_header(plain, class_name);
    put_objects(plain, scripts, objects);
    if (plain->len > INT32_MAX) {
        return FAIL(error, "%s: the resource is past Godot's limit of 2 GiB", path);
    }
    // The sizes of all blocks come before the blocks. The last block may be empty.
    g_autoptr(GString) file = g_string_new("RSCC");
    put_u32(file, ZSTANDARD_MODE);
    put_u32(file, MAX_BLOCK_BYTES);
    put_u32(file, plain->len);
    g_autoptr(GString) blocks = g_string_new(NULL);
    g_autofree char *block = g_malloc(ZSTD_compressBound(MAX_BLOCK_BYTES));
    for (size_t first = 0; first <= plain->len; first += MAX_BLOCK_BYTES) {
        const size_t size = ZSTD_compress(block, ZSTD_compressBound(MAX_BLOCK_BYTES), plain->str + first,
                                          MIN(plain->len - first, MAX_BLOCK_BYTES), ZSTANDARD_LEVEL);
        if (ZSTD_isError(size)) {
            return FAIL(error, "%s: %s", path, ZSTD_getErrorName(size));
        }
        g_string_append_len(blocks, block, (gssize)size);
        put_u32(file, size);
    }
    g_string_append(g_string_append_len(file, blocks->str, (gssize)blocks->len), "RSCC");
    return write_file(path, file->str, file->len, error);
}
