// Arrays that are freed together. A failure sticks, so that a run of allocations needs one check.
#ifndef ISOBENCH_NAV_ARENA_H
#define ISOBENCH_NAV_ARENA_H

#include "common/allocate.h"

// Start one as `iso_arena arena = {.allocator = context->allocator};`.
typedef struct iso_arena {
    iso_allocator allocator;
    void *newest; // each block opens with a cache line that points to the block before it
    bool failed;
} iso_arena;

// Aligned to a cache line. NULL once any allocation has failed.
static inline void *iso_arena_array(iso_arena *arena, size_t count, size_t size) {
    size_t bytes = 0;
    void **block = NULL;
    if (!arena->failed && iso_multiply_sizes(count, size, &bytes)) {
        block = iso_allocate_aligned(&arena->allocator, bytes / ISO_CACHE_LINE + 2, ISO_CACHE_LINE, ISO_CACHE_LINE);
    }
    if (block == NULL) {
        arena->failed = true;
        return NULL;
    }
    *block = arena->newest;
    arena->newest = block;
    return (char *)block + ISO_CACHE_LINE;
}

static inline void *iso_arena_zeroed(iso_arena *arena, size_t count, size_t size) {
    void *array = iso_arena_array(arena, count, size);
    return array != NULL ? memset(array, 0, count * size) : NULL;
}

// Takes the arena by value, as it may live in one of its own blocks.
static inline void iso_arena_free(iso_arena arena) {
    for (void **block = arena.newest; block != NULL;) {
        void **older = *block;
        iso_release(&arena.allocator, block);
        block = older;
    }
}

#endif
