// Memory that may be refused, for sizes that a few bytes of input can claim. When one of GLib's own allocations fails,
// the whole program ends with "out of memory".
#ifndef DATASETS_COMMON_ARRAY_H
#define DATASETS_COMMON_ARRAY_H

#include "datasets/common/error.h"
#include "isobench/base.h"

// Zeroed memory for g_free, also for a count of 0. Refuses what the machine cannot hold, with "out of memory: ...".
void *try_allocate(size_t count, size_t size, GError **error);

typedef struct Array {
    void *items; // for g_free
    size_t count, capacity, item_size;
} Array;

#define ARRAY_OF(type) ((Array){.item_size = sizeof(type)})
#define ARRAY_AT(array, type, index) (((type *)(array)->items)[index])

// Adds `count` uninitialised items and returns the first, or NULL with an error.
void *array_extend(Array *array, size_t count, GError **error);

bool array_append(Array *array, const void *items, size_t count, GError **error);

void array_clear(Array *array);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Array, array_clear)

#define NEW_GARRAY(type) g_array_new(FALSE, TRUE, sizeof(type))

// Frees the array, and hands over its items, trimmed to their count. NULL if there were none.
static inline void *garray_finish(GArray *array) {
    const size_t size = (size_t)array->len * g_array_get_element_size(array);
    return g_realloc(g_array_free(array, FALSE), size);
}

// For the library's parts. Like GLib's own allocator it never fails, and its blocks are freed together.
typedef iso_allocator Pool;
Pool pool_new(void);
void pool_clear(Pool *pool);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pool, pool_clear)

#endif
