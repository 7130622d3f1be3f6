#include "datasets/common/array.h"

#include "datasets/common/number.h"

#include <stdint.h>
#include <unistd.h>

// Linux grants more than it has and kills the process later, so ask first.
static bool is_plausible(size_t count, size_t size) {
    const double bytes = (double)count * (double)size;
    return bytes <= 0x1p24 || bytes < (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
}

static void *refuse(size_t count, size_t size, GError **error) {
    set_error(error, "out of memory: %s more is needed", format_bytes((double)count * (double)size).text);
    return NULL;
}

void *try_allocate(size_t count, size_t size, GError **error) {
    void *block = is_plausible(count, size) ? g_try_malloc0_n(MAX(count, 1), MAX(size, 1)) : NULL;
    return block != NULL ? block : refuse(count, size, error);
}

void *array_extend(Array *array, size_t count, GError **error) {
    if (count > array->capacity - array->count || array->items == NULL) {
        if (count > SIZE_MAX / 4) {
            return refuse(count, array->item_size, error);
        }
        const size_t capacity = MAX(array->count + count, array->capacity + array->capacity / 2 + 8);
        void *items =
            is_plausible(capacity, array->item_size) ? g_try_realloc_n(array->items, capacity, array->item_size) : NULL;
        if (items == NULL) {
            return refuse(capacity - array->capacity, array->item_size, error);
        }
        array->items = items;
        array->capacity = capacity;
    }
    array->count += count;
    return (char *)array->items + (array->count - count) * array->item_size;
}

bool array_append(Array *array, const void *items, size_t count, GError **error) {
    void *room = array_extend(array, count, error);
    if (room != NULL && count > 0) {
        memcpy(room, items, count * array->item_size);
    }
    return room != NULL;
}

void array_clear(Array *array) {
    g_free(array->items);
    *array = (Array){.item_size = array->item_size};
}

static void *allocate(void *blocks, size_t size, size_t alignment) {
    char *block = g_malloc(size + alignment);
    g_ptr_array_add(blocks, block);
    return block + -(uintptr_t)block % alignment;
}

static void keep(G_GNUC_UNUSED void *blocks, G_GNUC_UNUSED void *block) {
}

Pool pool_new(void) {
    return (Pool){allocate, keep, g_ptr_array_new_with_free_func(g_free)};
}

void pool_clear(Pool *pool) {
    g_ptr_array_unref(pool->user);
}
