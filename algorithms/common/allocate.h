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

// ---- Arrays that are freed together. A failure sticks, so that a run of allocations needs one check.

// The cache line before each array.
typedef struct iso_arena_block {
    struct iso_arena_block *older, *newer;
} iso_arena_block;

// Start one as `iso_arena arena = {.allocator = context->allocator};`.
typedef struct iso_arena {
    iso_allocator allocator;
    iso_arena_block *newest;
    bool failed;
} iso_arena;

// Aligned to a cache line. NULL once any allocation has failed.
static inline void *iso_arena_array(iso_arena *arena, size_t count, size_t size) {
    size_t bytes = 0;
    iso_arena_block *block = NULL;
    if (!arena->failed && iso_multiply_sizes(count, size, &bytes)) {
        block = iso_allocate_aligned(&arena->allocator, bytes / ISO_CACHE_LINE + 2, ISO_CACHE_LINE, ISO_CACHE_LINE);
    }
    if (block == NULL) {
        arena->failed = true;
        return NULL;
    }
    *block = (iso_arena_block){.older = arena->newest};
    if (block->older != NULL) {
        block->older->newer = block;
    }
    arena->newest = block;
    return (char *)block + ISO_CACHE_LINE;
}

static inline void *iso_arena_zeroed(iso_arena *arena, size_t count, size_t size) {
    void *array = iso_arena_array(arena, count, size);
    return array != NULL ? memset(array, 0, count * size) : NULL;
}

static inline void *iso_arena_copy(iso_arena *arena, const void *items, size_t count, size_t size) {
    void *array = iso_arena_array(arena, count, size);
    return array != NULL && count > 0 ? memcpy(array, items, count * size) : array;
}

// Frees one array early, or nothing for NULL.
static inline void iso_arena_release(iso_arena *arena, void *array) {
    if (array != NULL) {
        iso_arena_block *block = (iso_arena_block *)((char *)array - ISO_CACHE_LINE);
        *(block->newer != NULL ? &block->newer->older : &arena->newest) = block->older;
        if (block->older != NULL) {
            block->older->newer = block->newer;
        }
        iso_release(&arena->allocator, block);
    }
}

// A new array that starts with `kept` bytes of the old one, which may be NULL. That is freed, unless this fails.
static inline void *iso_arena_resize(iso_arena *arena, void *old, size_t kept, size_t count, size_t size) {
    void *array = iso_arena_array(arena, count, size);
    if (array != NULL && old != NULL) {
        memcpy(array, old, kept);
        iso_arena_release(arena, old);
    }
    return array;
}

// Takes the arena by value, as it may live in one of its own blocks.
static inline void iso_arena_free(iso_arena arena) {
    for (iso_arena_block *block = arena.newest; block != NULL;) {
        iso_arena_block *older = block->older;
        iso_release(&arena.allocator, block);
        block = older;
    }
}

// ---- A list is an array of an arena that grows. Start one as zeros.

typedef struct iso_list {
    void *items;
    size_t count; // for its user to keep, unless that only appends
    size_t bytes;
} iso_list;

// Keeps the contents and adds zeros.
static ISO_NEVER_INLINE bool iso_list_grow(iso_arena *arena, iso_list *list, size_t count, size_t size) {
    const size_t doubled = list->bytes / size * 2 + 16;
    count = count > doubled ? count : doubled;
    char *items = iso_arena_resize(arena, list->items, list->bytes, count, size);
    if (items != NULL) {
        memset(items + list->bytes, 0, count * size - list->bytes);
        *list = (iso_list){items, list->count, count * size};
    }
    return items != NULL;
}

// Makes room for `count` items in all. Returns false without memory.
static inline bool iso_list_reserve(iso_arena *arena, iso_list *list, size_t count, size_t size) {
    return ISO_LIKELY(count <= list->bytes / size) || iso_list_grow(arena, list, count, size);
}

// Without memory, the item is dropped.
static inline void iso_list_append(iso_arena *arena, iso_list *list, const void *item, size_t size) {
    if (iso_list_reserve(arena, list, list->count + 1, size)) {
        memcpy((char *)list->items + list->count++ * size, item, size);
    }
}

// ---- An object is a structure that starts with the arena that holds it and its arrays.

// Zeroed, or NULL.
static inline void *iso_object_create(const iso_context *context, size_t size) {
    iso_arena arena = {.allocator = context->allocator};
    void *object = iso_arena_zeroed(&arena, 1, size);
    return object != NULL ? memcpy(object, &arena, sizeof arena) : NULL;
}

// Accepts NULL.
static inline void iso_object_destroy(void *object) {
    if (object != NULL) {
        iso_arena_free(*(iso_arena *)object);
    }
}

// Returns the object, or destroys it if the status or an allocation has failed. The status then says which.
static inline void *iso_object_finish(void *object, iso_status *status) {
    *status = object == NULL || ((iso_arena *)object)->failed ? ISO_OUT_OF_MEMORY : *status;
    iso_object_destroy(*status != ISO_OK ? object : NULL);
    return *status == ISO_OK ? object : NULL;
}

#endif
