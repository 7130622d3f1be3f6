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

// Frees one array early, or nothing for NULL. This and the next have the types of an iso_allocator's functions.
static inline void iso_arena_release(void *user, void *array) {
    if (array != NULL) {
        iso_arena *arena = user;
        iso_arena_block *block = (iso_arena_block *)((char *)array - ISO_CACHE_LINE);
        *(block->newer != NULL ? &block->newer->older : &arena->newest) = block->older;
        if (block->older != NULL) {
            block->older->newer = block->newer;
        }
        iso_release(&arena->allocator, block);
    }
}

static inline void *iso_arena_allocate(void *user, size_t size, size_t alignment) {
    (void)alignment; // at most a cache line
    return iso_arena_array(user, size, 1);
}

// For one thread at a time. What is not released goes with the arena.
static inline iso_allocator iso_arena_allocator(iso_arena *arena) {
    return (iso_allocator){iso_arena_allocate, iso_arena_release, arena};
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
