#include "datasets/godot/binary_writer.h"

#include "datasets/common/output.h"

#include <stdint.h>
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

// A failure sticks, so that a run of additions needs one check.
typedef struct Bytes {
    Array array;
    GError *error;
} Bytes;

static void put_bytes(Bytes *bytes, const void *data, size_t size) {
    if (bytes->error == NULL && size > 0) {
        array_append(&bytes->array, data, size, &bytes->error);
    }
}

static void put_u32(Bytes *bytes, size_t value) {
    put_bytes(bytes, &(uint32_t){GUINT32_TO_LE((uint32_t)value)}, sizeof(uint32_t));
}

static void put_u64(Bytes *bytes, uint64_t value) {
    put_bytes(bytes, &(uint64_t){GUINT64_TO_LE(value)}, sizeof value);
}

static void put_string(Bytes *bytes, const char *text) {
    put_u32(bytes, strlen(text) + 1);
    put_bytes(bytes, text, strlen(text) + 1);
}

static void put_value(Bytes *bytes, const GodotProperty *property) {
    put_u32(bytes, property->type);
    if (property->type > GODOT_FLOAT) {
        put_u32(bytes, property->count);
    }
    const size_t width = property->type == GODOT_VECTOR3_ARRAY ? 3 : property->type == GODOT_VECTOR2_ARRAY ? 2 : 1;
    for (size_t i = 0; i < property->count * width; i++) {
        if (property->type == GODOT_OBJECT_ARRAY) {
            const int32_t object = ((const int32_t *)property->items)[i];
            put_u32(bytes, object < 0 ? TYPE_NULL : TYPE_OBJECT);
            if (object >= 0) {
                put_u32(bytes, INTERNAL);
                put_u32(bytes, (size_t)object);
            }
        } else if (property->type == GODOT_STRING_ARRAY) {
            put_string(bytes, ((const char *const *)property->items)[i]);
        } else if (property->type == GODOT_INT64_ARRAY || property->type == GODOT_FLOAT64_ARRAY) {
            uint64_t bits = 0;
            memcpy(&bits, (const char *)property->items + i * sizeof bits, sizeof bits);
            put_u64(bytes, bits);
        } else {
            uint32_t bits = 0;
            memcpy(&bits, (const char *)property->items + i * sizeof bits, sizeof bits);
            put_u32(bytes, bits);
        }
    }
}

static void put_header(Bytes *bytes, const char *class_name) {
    const uint32_t words[] = {false /* big-endian */, false /* doubles */, ENGINE_MAJOR, 0, FORMAT};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        put_u32(bytes, words[i]);
    }
    put_string(bytes, "Resource");
    put_u64(bytes, 0); // no import data
    put_u32(bytes, FLAGS);
    put_u64(bytes, NO_UID);
    put_string(bytes, class_name);
    for (int i = 0; i < RESERVED_WORDS; i++) {
        put_u32(bytes, 0);
    }
}

// In its place, and not in the file's table of names.
static void put_name(Bytes *bytes, const char *name) {
    put_u32(bytes, UINT32_C(0x80000000) | (strlen(name) + 1));
    put_bytes(bytes, name, strlen(name) + 1);
}

// Its script must come first.
static void put_object(Bytes *bytes, size_t script, GodotObject object) {
    put_string(bytes, "Resource");
    put_u32(bytes, object.count + 1);
    put_name(bytes, "script");
    put_u32(bytes, TYPE_OBJECT);
    put_u32(bytes, EXTERNAL_BY_INDEX);
    put_u32(bytes, script);
    for (size_t i = 0; i < object.count; i++) {
        put_name(bytes, object.properties[i].name);
        put_value(bytes, &object.properties[i]);
    }
}

// The tables of names, of other files and of objects, and then the objects.
static void put_objects(Bytes *bytes, const char *const scripts[2], const GodotObject *objects, size_t count) {
    put_u32(bytes, 0);
    put_u32(bytes, 2);
    for (size_t i = 0; i < 2; i++) {
        put_string(bytes, "Script");
        put_string(bytes, scripts[i]);
        put_u64(bytes, NO_UID);
    }
    put_u32(bytes, count);
    g_autofree size_t *offsets = g_new(size_t, count);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *id = g_strdup_printf("local://%zu", i);
        put_string(bytes, id);
        offsets[i] = bytes->array.count;
        put_u64(bytes, 0);
    }
    for (size_t i = 0; i < count && bytes->error == NULL; i++) {
        memcpy((char *)bytes->array.items + offsets[i], &(uint64_t){GUINT64_TO_LE(bytes->array.count)},
               sizeof(uint64_t));
        put_object(bytes, i + 1 < count, objects[i]);
    }
    put_bytes(bytes, "RSRC", 4);
}

// The sizes of all blocks come before the blocks. The last block may be empty.
static bool compress_blocks(const Array *plain, Bytes *file, GError **error) {
    if (plain->count > INT32_MAX) {
        return FAIL(error, "the resource is past Godot's limit of 2 GiB");
    }
    put_bytes(file, "RSCC", 4);
    put_u32(file, ZSTANDARD_MODE);
    put_u32(file, BLOCK_BYTES);
    put_u32(file, plain->count);
    g_auto(Array) blocks = ARRAY_OF(char);
    g_autofree char *block = g_malloc(ZSTD_compressBound(BLOCK_BYTES));
    for (size_t first = 0; first <= plain->count; first += BLOCK_BYTES) {
        const size_t size = ZSTD_compress(block, ZSTD_compressBound(BLOCK_BYTES), (const char *)plain->items + first,
                                          MIN(plain->count - first, BLOCK_BYTES), ZSTANDARD_LEVEL);
        if (ZSTD_isError(size)) {
            return FAIL(error, "%s", ZSTD_getErrorName(size));
        }
        if (!array_append(&blocks, block, size, error)) {
            return false;
        }
        put_u32(file, size);
    }
    put_bytes(file, blocks.items, blocks.count);
    put_bytes(file, "RSCC", 4);
    return true;
}

static bool is_whole(Bytes *bytes, GError **error) {
    if (bytes->error == NULL) {
        return true;
    }
    g_propagate_error(error, g_steal_pointer(&bytes->error));
    return false;
}

bool godot_write_resource(const char *path, const char *const scripts[2], const char *class_name,
                          const GodotObject *objects, size_t count, GError **error) {
    Bytes plain = {ARRAY_OF(char), NULL};
    Bytes file = {ARRAY_OF(char), NULL};
    put_header(&plain, class_name);
    put_objects(&plain, scripts, objects, count);
    bool ok = is_whole(&plain, error) && compress_blocks(&plain.array, &file, error) && is_whole(&file, error);
    if (!ok) {
        g_prefix_error(error, "%s: ", path);
    }
    ok = ok && write_file(path, file.array.items, file.array.count, error);
    g_clear_error(&file.error);
    array_clear(&plain.array);
    array_clear(&file.array);
    return ok;
}
