#include "datasets/godot/binary_writer.h"

#include "datasets/common/output.h"

#include <stdint.h>
#include <zstd.h>

enum {
    ENGINE_MAJOR = 4,
    FORMAT = 5,
    FLAGS = 1 | 2 | 8, // named ids, uids and a script class
    RESERVED_WORDS = 11,
    TYPE_OBJECT = 24,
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
    if (property->type != GODOT_INTEGER) {
        put_u32(bytes, property->count);
    }
    for (size_t i = 0; i < property->count * (property->type == GODOT_VECTOR3_ARRAY ? 3 : 1); i++) {
        if (property->type == GODOT_STRING_ARRAY) {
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

// The tables of names, of other files and of objects, and then the object. Its script must come first.
static void put_object(Bytes *bytes, const char *script, const GodotProperty *properties, size_t count) {
    put_u32(bytes, count + 1);
    for (size_t i = 0; i <= count; i++) {
        put_string(bytes, i < count ? properties[i].name : "script");
    }
    put_u32(bytes, 1);
    put_string(bytes, "Script");
    put_string(bytes, script);
    put_u64(bytes, NO_UID);
    put_u32(bytes, 1);
    put_string(bytes, "local://main");
    put_u64(bytes, bytes->array.count + sizeof(uint64_t));

    put_string(bytes, "Resource");
    const size_t words[] = {count + 1, count, TYPE_OBJECT, EXTERNAL_BY_INDEX, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        put_u32(bytes, words[i]);
    }
    for (size_t i = 0; i < count; i++) {
        put_u32(bytes, i);
        put_value(bytes, &properties[i]);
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

bool godot_write_resource(const char *path, const char *script, const char *class_name, const GodotProperty *properties,
                          size_t count, GError **error) {
    Bytes plain = {ARRAY_OF(char), NULL};
    Bytes file = {ARRAY_OF(char), NULL};
    put_header(&plain, class_name);
    put_object(&plain, script, properties, count);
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
