// Arrays from an iso_allocator. Each function returns NULL on failure or overflow, and a block for a count of 0.
#ifndef ISOBENCH_COMMON_ALLOCATE_H
#define ISOBENCH_COMMON_ALLOCATE_H

#include "common/platform.h"
#include "isobench/base.h"

#include <string.h>

enum {
    ISO_CACHE_LINE = 64
};

static inline void *iso_allocate_aligned(const iso_allocator *allocator, size_t count, size_t size, size_t alignment) {
    size_t bytes = 0;
    if (!iso_multiply_sizes(count, size, &bytes)) {
        return NULL;
    }
    return allocator->allocate(allocator->user, bytes > 0 ? bytes : 1, alignment);
}

static inline void *iso_allocate(const iso_allocator *allocator, size_t count, size_t size) {
    return iso_allocate_aligned(allocator, count, size, alignof(iso_most_aligned));
}

static inline void *iso_allocate_zeroed(const iso_allocator *allocator, size_t count, size_t size) {
    void *block = iso_allocate(allocator, count, size);
    return block != NULL ? memset(block, 0, count * size) : NULL;
}

static inline void iso_release(const iso_allocator *allocator, void *block) {
    if (block != NULL) {
        allocator->release(allocator->user, block);
    }
}

#endif
