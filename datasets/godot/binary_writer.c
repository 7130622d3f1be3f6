#include "datasets/godot/binary_writer.h"

#include "datasets/common/output.h"

#include <zstd.h>

enum {
    ENGINE_MAJOR = 4,
    FORMAT = 5,
    FLAGS = 1 | 2 | 8, // named ids, uids and a script class
    RESERVED_WORDS = 11,
    TYPE_NULL = 1,
    TYPE_OBJECT = 24,
    INTERNAL = 2,
    EXTERNAL_BY_INDEX = 3,
    ZSTANDARD_MODE = 2,
    ZSTANDARD_LEVEL = 9,
    BLOCK_BYTES = 1 << 16,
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
    const uint32_t words[] = {false /* big-endian */, false /* doubles */, ENGINE_MAJOR, 0, FORMAT};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        put_u32(bytes, words[i]);
    }
    put_string(bytes, "Resource", false);
    put_u64(bytes, 0); // no import data
    put_u32(bytes, FLAGS);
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
    put_u32(file, BLOCK_BYTES);
    put_u32(file, plain->len);
    g_autoptr(GString) blocks = g_string_new(NULL);
    g_autofree char *block = g_malloc(ZSTD_compressBound(BLOCK_BYTES));
    for (size_t first = 0; first <= plain->len; first += BLOCK_BYTES) {
        const size_t size = ZSTD_compress(block, ZSTD_compressBound(BLOCK_BYTES), plain->str + first,
                                          MIN(plain->len - first, BLOCK_BYTES), ZSTANDARD_LEVEL);
        if (ZSTD_isError(size)) {
            return FAIL(error, "%s: %s", path, ZSTD_getErrorName(size));
        }
        g_string_append_len(blocks, block, (gssize)size);
        put_u32(file, size);
    }
    g_string_append(g_string_append_len(file, blocks->str, (gssize)blocks->len), "RSCC");
    return write_file(path, file->str, file->len, error);
}
