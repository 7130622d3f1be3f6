#include "datasets/godot/binary.h"

#include "datasets/common/array.h"
#include "datasets/common/number.h"

#include <inttypes.h>
#include <math.h>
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
};

#define TOP_BIT UINT32_C(0x80000000)

// Once `fault` is set, every read gives zero, so that only loops need to look at it.
typedef struct Reader {
    Span whole, rest;
    const char *fault;
    bool is_big_endian;
    uint32_t format, flags;
    uint64_t uid;
    Span type, script_class;
    Array names;
    FILE *text;
} Reader;

static void fail(Reader *reader, const char *fault) {
    reader->fault = reader->fault != NULL ? reader->fault : fault;
}

static Span take_bytes(Reader *reader, uint64_t count) {
    if (count > reader->rest.length) {
        fail(reader, "it ends too early");
    }
    return span_take(&reader->rest, reader->fault == NULL ? (size_t)count : 0);
}

static uint64_t take_integer(Reader *reader, size_t size) {
    const Span bytes = take_bytes(reader, size);
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.length; i++) {
        value = value << 8 | (uint8_t)bytes.text[reader->is_big_endian ? i : size - 1 - i];
    }
    return value;
}

static uint32_t take_u32(Reader *reader) {
    return (uint32_t)take_integer(reader, 4);
}

static Span take_characters(Reader *reader, uint32_t count) {
    Span bytes = take_bytes(reader, count);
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
    if (index >= reader->names.count) {
        fail(reader, "a name is not in its table");
        return take_bytes(reader, 0);
    }
    return ARRAY_AT(&reader->names, Span, index);
}

static void write_string(Reader *reader, const char *before, Span string) {
    // What is cut off here is too long to be taken for a name either way.
    g_autofree char *valid = g_utf8_make_valid(string.text, (gssize)MIN(string.length, GODOT_MAX_STRING + 1));
    fputs(before, reader->text);
    godot_write_string(reader->text, valid);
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
        fprintf(reader->text, " uid=\"%s\"", text);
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

enum {
    TYPE_BOOL = 2,
    TYPE_NODE_PATH = 22,
    TYPE_OBJECT = 24,
};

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
    } wide = {take_integer(reader, is_double ? 8 : 4)};
    const union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)wide.bits};
    const double value = is_double ? wide.value : (double)narrow.value;
    const NumberText number = !isfinite(value)        ? (NumberText){"nan"}
                              : is_double || is_alone ? format_double(value)
                                                      : format_float(narrow.value);
    fputs(number.text, reader->text);
}

static void write_elements(Reader *reader, const struct Type *type, unsigned depth) {
    const uint64_t count = (uint64_t)type->elements * (type->is_list ? take_u32(reader) & ~TOP_BIT : 1);
    const Element element = type->element != REAL ? type->element : reader->flags & HAS_DOUBLES ? DOUBLE : FLOAT;
    const size_t size = element == BYTE ? 1 : element == INT64 || element == DOUBLE ? 8 : 4;
    if (type->open == NULL) {
        take_bytes(reader, (count * size + 3) / 4 * 4);
        fputs("Skipped()", reader->text);
        return;
    }
    fputs(type->open, reader->text);
    for (uint64_t i = 0; i < count && reader->fault == NULL; i++) {
        fputs(i > 0 ? "," : "", reader->text);
        if (element == VALUE) {
            write_value(reader, depth + 1);
        } else if (element == STRING) {
            write_string(reader, "", take_string(reader));
        } else if (element == FLOAT || element == DOUBLE) {
            write_real(reader, element == DOUBLE, type->elements == 1);
        } else {
            const uint64_t bits = take_integer(reader, size);
            fprintf(reader->text, "%" PRId64, element == INT32 ? (int32_t)bits : (int64_t)bits);
        }
    }
    fputs(type->close, reader->text);
}

// As a plain string, and without the part that names a property.
static void write_node_path(Reader *reader) {
    const uint64_t names = take_integer(reader, 2);
    const uint64_t subnames = take_integer(reader, 2) & 0x7fff;
    g_autoptr(GString) path = g_string_new(NULL);
    for (uint64_t i = 0; i < names + subnames && reader->fault == NULL; i++) {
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
        fputs("null", reader->text);
    } else if (kind == 2 || kind == 3) {
        fprintf(reader->text, "%sResource(%" PRIu32 ")", kind == 2 ? "Sub" : "Ext", take_u32(reader));
    } else {
        fail(reader, "a reference is of an unknown kind");
    }
}

static void write_value(Reader *reader, unsigned depth) {
    const uint32_t type = take_u32(reader);
    if (depth >= GODOT_MAX_DEPTH || !godot_check_text_size(reader->text, NULL)) {
        fail(reader, "its values are too large, or nested too deeply");
    } else if (type == TYPE_BOOL) {
        fputs(take_u32(reader) != 0 ? "true" : "false", reader->text);
    } else if (type == TYPE_NODE_PATH) {
        write_node_path(reader);
    } else if (type == TYPE_OBJECT) {
        write_reference(reader);
    } else if (type < G_N_ELEMENTS(types) && types[type].element != UNKNOWN) {
        write_elements(reader, &types[type], depth);
    } else {
        fail(reader, "a value is of an unknown type");
    }
}

bool godot_check_text_size(FILE *text, GError **error) {
    return (!ferror(text) && ftell(text) < INT32_MAX) ||
           FAIL(error, "as text, it is larger than the memory or than the limit of 2 GiB");
}

static bool write_scene(Reader *reader, GError **error) {
    FILE *text = reader->text;
    g_autofree char *bundle = NULL;
    size_t length = 0;
    if ((reader->text = open_memstream(&bundle, &length)) == NULL) {
        reader->text = text;
        return FAIL(error, "out of memory");
    }
    write_value(reader, 0);
    fclose(reader->text);
    reader->text = text;
    Span items = NO_SPAN;
    if (bundle == NULL || !godot_call((Span){bundle, length}, "Dictionary", &items)) {
        fail(reader, "its scene is no dictionary");
    }
    return reader->fault != NULL || godot_write_bundle(text, items, error);
}

// Meshes, textures and animations are most of a game's bytes.
static bool bears_on_navigation(Span type) {
    return span_is(type, "Resource") || span_is(type, "NavigationMesh") || span_is(type, "NavigationPolygon") ||
           span_is(type, "TileSet") || span_is(type, "TileSetAtlasSource");
}

// `id` is absent for the main object.
static bool write_object(Reader *reader, Span id, GError **error) {
    const Span type = take_string(reader);
    const bool is_scene = id.text == NULL && span_is(reader->type, "PackedScene");
    if (id.text != NULL) {
        write_string(reader, "\n[sub_resource type=", type);
        write_string(reader, " id=", id);
    }
    fputs(id.text != NULL ? "]" : "\n[resource]", reader->text);
    const uint32_t count = is_scene || bears_on_navigation(type) ? take_u32(reader) : 0;
    for (uint32_t i = 0; i < count && reader->fault == NULL; i++) {
        const Span name = take_name(reader);
        if (is_scene && span_is(name, "_bundled")) {
            return write_scene(reader, error);
        }
        write_string(reader, "\n", name);
        fputc('=', reader->text);
        write_value(reader, 0);
    }
    return true;
}

static bool write_objects(Reader *reader, GError **error) {
    const uint32_t count = take_u32(reader);
    Reader table = *reader;
    for (uint32_t i = 0; i < count && reader->fault == NULL; i++) {
        // Godot 4 refers to an object by its place in this table, and Godot 3 by the number in "local://N".
        Span path = take_string(&table);
        span_take(&path, MIN(path.length, strlen("local://")));
        const NumberText place = format_double(i);
        const Span id = reader->flags & HAS_NAMED_IDS ? (Span){place.text, strlen(place.text)} : path;
        // Going only forwards bounds the work.
        const uint64_t offset = take_integer(&table, 8);
        fail(reader, table.fault);
        take_bytes(reader, offset - (uint64_t)(reader->rest.text - reader->whole.text));
        if (!write_object(reader, i + 1 < count ? id : NO_SPAN, error)) {
            return false;
        }
    }
    return true;
}

static void read_header(Reader *reader) {
    reader->is_big_endian = take_u32(reader) != 0;
    take_bytes(reader, 12); // an unused flag and the engine's version
    reader->format = take_u32(reader);
    reader->type = take_string(reader);
    take_bytes(reader, 8);
    reader->flags = take_u32(reader);
    reader->uid = take_integer(reader, 8);
    reader->script_class = reader->flags & HAS_SCRIPT_CLASS ? take_string(reader) : take_bytes(reader, 0);
    take_bytes(reader, RESERVED_WORDS * sizeof(uint32_t));
}

static bool write_file(Reader *reader, GError **error) {
    read_header(reader);
    if (reader->fault == NULL && (reader->format < FIRST_FORMAT || reader->format > LAST_FORMAT)) {
        return FAIL(error, "Godot's binary format %" PRIu32 " is unknown; %d to %d can be read, and text files",
                    reader->format, FIRST_FORMAT, LAST_FORMAT);
    }
    write_string(reader, span_is(reader->type, "PackedScene") ? "[gd_scene type=" : "[gd_resource type=", reader->type);
    write_string(reader, " script_class=", reader->script_class);
    write_uid(reader, reader->uid);
    fputc(']', reader->text);
    for (uint32_t left = take_u32(reader); left > 0 && reader->fault == NULL; left--) {
        const Span name = take_string(reader);
        if (!array_append(&reader->names, &name, 1, error)) {
            return false;
        }
    }
    const uint32_t externals = take_u32(reader);
    for (uint32_t i = 0; i < externals && reader->fault == NULL; i++) {
        write_string(reader, "\n[ext_resource type=", take_string(reader));
        write_string(reader, " path=", take_string(reader));
        write_uid(reader, take_integer(reader, reader->flags & HAS_UIDS ? 8 : 0));
        fprintf(reader->text, " id=%" PRIu32 "]", i);
    }
    return write_objects(reader, error) &&
           (reader->fault == NULL || FAIL(error, "the binary file is damaged: %s", reader->fault)) &&
           godot_check_text_size(reader->text, error);
}

// A compressed file is a table of sizes and then its blocks. Stops once it has the `wanted` bytes.
static bool unpack(Reader *packed, size_t wanted, Array *bytes, GError **error) {
    const uint32_t mode = take_u32(packed);
    const uint32_t block_size = take_u32(packed);
    const uint32_t total = take_u32(packed);
    if (packed->fault == NULL && mode != ZSTANDARD_MODE) {
        return FAIL(error, "the binary file is compressed, and not with Zstandard; save it again in Godot");
    }
    if (block_size == 0 || block_size > MAX_BLOCK_BYTES || total == 0 || total > INT32_MAX) {
        return FAIL(error, "the binary file is damaged: its sizes make no sense");
    }
    Reader sizes = {.rest = take_bytes(packed, ((uint64_t)total / block_size + 1) * sizeof(uint32_t))};
    while (bytes->count < MIN(total, wanted)) {
        const Span block = take_bytes(packed, take_u32(&sizes));
        const size_t size = MIN(block_size, total - bytes->count);
        char *room = array_extend(bytes, size, error);
        if (room == NULL) {
            return false;
        }
        if (ZSTD_decompress(room, size, block.text, block.length) != size) {
            return FAIL(error, "the binary file is damaged: %s",
                        packed->fault != NULL ? packed->fault : "it cannot be unpacked");
        }
    }
    return true;
}

// Offsets count from the start of a plain file, or of the unpacked bytes.
static bool start_reader(Reader *reader, Span file, size_t wanted, Array *unpacked, GError **error) {
    *reader = (Reader){.whole = file, .rest = file, .names = ARRAY_OF(Span)};
    if (span_is(take_bytes(reader, MAGIC_BYTES), "RSCC")) {
        if (!unpack(reader, wanted, unpacked, error)) {
            return false;
        }
        reader->whole = reader->rest = (Span){unpacked->items, unpacked->count};
    }
    return true;
}

bool godot_is_binary(Span bytes) {
    const Span magic = span_take(&bytes, MIN(bytes.length, MAGIC_BYTES));
    return span_is(magic, "RSRC") || span_is(magic, "RSCC");
}

char *godot_binary_to_text(Span bytes, size_t *length, GError **error) {
    g_auto(Array) unpacked = ARRAY_OF(char);
    Reader reader;
    if (!start_reader(&reader, bytes, SIZE_MAX, &unpacked, error)) {
        return NULL;
    }
    g_autofree char *text = NULL;
    if ((reader.text = open_memstream(&text, length)) == NULL) {
        set_error(error, "out of memory");
        return NULL;
    }
    const bool is_written = write_file(&reader, error);
    fclose(reader.text);
    array_clear(&reader.names);
    return is_written && (text != NULL || FAIL(error, "out of memory")) ? g_steal_pointer(&text) : NULL;
}

char *godot_binary_uid(Span bytes) {
    g_auto(Array) unpacked = ARRAY_OF(char);
    Reader reader;
    if (!start_reader(&reader, bytes, GODOT_MAX_STRING, &unpacked, NULL)) {
        return NULL;
    }
    read_header(&reader);
    return reader.fault == NULL && reader.flags & HAS_UIDS ? uid_text(reader.uid) : NULL;
}
